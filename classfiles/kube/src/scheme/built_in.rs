//! The kinds that are checked without a cluster. The server checks the others.

use k8s_openapi::Resource;
use k8s_openapi::api::{
    apps, autoscaling, batch, core, networking, policy, rbac, scheduling, storage,
};
use serde::de::DeserializeOwned;

use super::{KnownType, Registration, Scheme};
use crate::{CustomResourceDefinition, Status};

pub fn scheme() -> Scheme {
    let scheme = Scheme::default();
    scheme.0.replace(vec![
        Registration { is_unversioned: true, ..kind::<Status>() },
        kind::<CustomResourceDefinition>(),
        kind::<apps::v1::DaemonSet>(),
        kind::<apps::v1::Deployment>(),
        kind::<apps::v1::ReplicaSet>(),
        kind::<apps::v1::StatefulSet>(),
        kind::<autoscaling::v2::HorizontalPodAutoscaler>(),
        kind::<batch::v1::CronJob>(),
        kind::<batch::v1::Job>(),
        kind::<core::v1::ConfigMap>(),
        kind::<core::v1::LimitRange>(),
        kind::<core::v1::Namespace>(),
        kind::<core::v1::PersistentVolume>(),
        kind::<core::v1::PersistentVolumeClaim>(),
        kind::<core::v1::Pod>(),
        kind::<core::v1::ResourceQuota>(),
        kind::<core::v1::Secret>(),
        kind::<core::v1::Service>(),
        kind::<core::v1::ServiceAccount>(),
        kind::<networking::v1::Ingress>(),
        kind::<networking::v1::IngressClass>(),
        kind::<networking::v1::NetworkPolicy>(),
        kind::<policy::v1::PodDisruptionBudget>(),
        kind::<rbac::v1::ClusterRole>(),
        kind::<rbac::v1::ClusterRoleBinding>(),
        kind::<rbac::v1::Role>(),
        kind::<rbac::v1::RoleBinding>(),
        kind::<scheduling::v1::PriorityClass>(),
        kind::<storage::v1::StorageClass>(),
    ]);
    scheme
}

fn kind<K: Resource + DeserializeOwned + 'static>() -> Registration {
    let (api_version, kind) = (K::API_VERSION.to_owned(), K::KIND.to_owned());
    Registration { api_version, kind, ty: KnownType::of::<K>(), is_unversioned: false }
}
