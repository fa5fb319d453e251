//! `apply` removes only the fields that its own manifest has dropped.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{CLUSTER, Space, config_map, fed, isolated, outcome, shown};

const KUBECTL_MODES: [(&str, &str); 2] = [("client", "apply"), ("server", "apply --server-side")];

fn format_account(metadata: &str, fields: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: app, {metadata}}}, {fields}}}\n"
    )
}

#[test]
#[ignore = "needs a cluster"]
fn fields_added_to_an_object_that_has_only_a_name_are_kept() {
    for (mode, kubectl_apply) in KUBECTL_MODES {
        let space = Space::new(&format!("name-only-{mode}"));
        space.ours_with("apply", &format_account("", "")).output();
        let added = format_account("labels: {admin: a}", "imagePullSecrets: [{name: registry}]");
        space.kubectl_with(kubectl_apply, &added).output();
        let before = space.get("serviceaccount/app");
        assert_eq!(shown(space.ours_with("diff", &format_account("", ""))), "exit 0\n");
        let output = shown(space.ours_with("apply", &format_account("", "")));
        assert_eq!(output, "exit 0\nserviceaccount/app unchanged\n");

        let replacement = format_account("", "imagePullSecrets: [{name: other}]");
        assert!(space.ours_with("apply", &replacement).errors().contains("conflict with"));
        for metadata in ["labels: {ours: b, admin: a}", "labels: {}", "labels: null", ""] {
            space.ours_with("apply", &format_account(metadata, "")).output();
            let account = space.get("serviceaccount/app");
            assert_eq!(account["metadata"]["labels"]["admin"], "a", "{metadata}");
            assert_eq!(account["imagePullSecrets"], before["imagePullSecrets"], "{metadata}");
        }
        assert_eq!(space.get("serviceaccount/app")["metadata"]["labels"], json!({"admin": "a"}));
    }
}

#[test]
#[ignore = "needs a cluster"]
fn kubectl_s_fields_are_removed_only_with_adopt() {
    for (mode, kubectl_apply) in KUBECTL_MODES {
        let space = Space::new(&format!("adopt-{mode}"));
        space.kubectl_with(kubectl_apply, &config_map("c", "{a: x, b: x}")).output();
        assert!(space.ours_with("apply", &config_map("c", "{a: z}")).errors().contains("--adopt"));
        let manifest = config_map("c", "{a: x}");
        expect![[r#"
            exit 0
            configmap/c unchanged
            <stdin>:2: warning: configmap/c: the fields that `kubectl apply` has set are kept even if this manifest omits them; if it replaces kubectl's manifest, pass --adopt once
        "#]].assert_eq(&shown(space.ours_with("apply", &manifest)));
        assert_eq!(shown(space.ours_with("apply", &manifest)), "exit 0\nconfigmap/c unchanged\n");
        assert_eq!(space.get("configmap/c")["data"], json!({"a": "x", "b": "x"}));
        let output = shown(space.ours_with("apply --adopt", &manifest));
        assert_eq!(output, "exit 0\nconfigmap/c configured\n");
        assert_eq!(space.get("configmap/c")["data"], json!({"a": "x"}));
    }
}

#[test]
#[ignore = "needs a cluster"]
fn the_first_apply_after_create_keeps_kubectl_s_fields() {
    for (mode, kubectl_apply) in KUBECTL_MODES {
        let space = Space::new(&format!("after-create-{mode}"));
        space.ours_with("create", &config_map("c", "{kept: x, dropped: x}")).output();
        space.kubectl_with(kubectl_apply, &config_map("c", "{admin: x}")).output();
        space.ours_with("apply", &config_map("c", "{kept: z}")).output();
        assert_eq!(space.get("configmap/c")["data"], json!({"kept": "z", "admin": "x"}));
    }
}

#[test]
#[ignore = "needs a cluster"]
fn the_stack_s_namespace_keeps_its_labels_when_its_manifest_is_filtered_or_invalid() {
    let sandbox = Sandbox::with(&[("main.kube", "namespace \"labelled\"\n")]);
    let apply = |flags: &str, manifest: &str| {
        let mut command =
            isolated(sandbox.command("", format!("run . apply -f - {flags}").trim_end()));
        command.env("KUBECONFIG", CLUSTER.kubeconfig());
        outcome(fed(command, manifest))
    };
    let get_label = || -> Value {
        Space("labelled".into()).get("namespace/labelled")["metadata"]["labels"]["level"].take()
    };
    let namespace =
        "{apiVersion: v1, kind: Namespace, metadata: {name: labelled, labels: {level: high}}}\n";
    let manifest = namespace.to_owned() + &format_account("labels: {tier: web}", "");
    let invalid = manifest.replace("high}", "high");
    assert!(apply("", &invalid).stdout.contains("namespace/labelled created"));
    apply("", &manifest).output();
    apply("-l tier=web", &manifest).output();
    assert_eq!(get_label(), "high");
    assert_eq!(apply("", &invalid).status, 1);
    assert_eq!(get_label(), "high");
}
