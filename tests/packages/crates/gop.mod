module example.com/crates

require (
	base64 0.22
	chrono 0.4
	heck 0.5
	hex 0.4
	humantime 2
	image 0.25
	indexmap 2
	num-complex 0.4
	rand 0.10
	regex 1
	semver 1
	serde_json 1
	strsim 0.11
	url 2
	uuid 1
)

features image -default
