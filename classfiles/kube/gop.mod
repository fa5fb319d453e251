module kube

gop 1.0

project main.kube Stack kube
class .kube Manifest

// Its build script turns the feature `v1_37` into this.
cfg k8s-openapi k8s_openapi_enabled_version=1.37
