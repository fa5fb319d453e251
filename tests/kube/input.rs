//! Reading, selecting and checking files, with no cluster.

use expect_test::expect;
use serde_json::{Value, json};

use crate::{bare, config_map, fed, outcome, shown};

fn objects(input: impl AsRef<[u8]>) -> Value {
    crate::json(&outcome(fed(bare("-o json -f -"), input)).output())["items"].take()
}

fn errors(input: impl AsRef<[u8]>) -> String {
    outcome(fed(bare("-f -"), input)).errors()
}

fn names(line: &str) -> String {
    let printed = outcome(bare(&format!("create --dry-run {line}"))).output();
    printed.replace(" created (dry run)\n", " ").replace("configmap/", "").trim().to_owned()
}

#[test]
fn folders_are_read_in_name_order_and_deeper_only_when_asked() {
    assert_eq!(names("-f create/tree"), "tree-a tree-b tree-z");
    assert_eq!(names("-R -f create/tree"), "tree-a tree-b tree-nested tree-z");
    assert_eq!(names("-f create/tree/skipped.txt -f create/stream.json"), "tree-txt json-a json-b");
}

#[test]
fn selectors_drop_other_objects() {
    let selected = |selector: &str| {
        let mut command = bare("create --dry-run -f create/multi.yaml -f create/list.yaml -l");
        command.arg(selector);
        let printed = outcome(command).output();
        Vec::from_iter(printed.lines().map(|line| line.split(['/', ' ']).nth(1).unwrap())).join(" ")
    };
    assert_eq!(selected("tier=web"), "multi-a list-a");
    assert_eq!(selected("tier != web"), "multi-b multi-c list-b");
    assert_eq!(selected("tier in (db, web),tier notin (db)"), "multi-a list-a");
    assert_eq!(selected("!tier"), "multi-c list-b");
    assert_eq!(selected("tier"), "multi-a multi-b list-a");
    assert!(outcome(bare("-f create/multi.yaml -l a=(b")).errors().contains("cannot read `a=(b`"));
}

#[test]
fn every_error_has_its_file_and_line_and_hides_no_later_document() {
    let files = "-f create/bad-syntax.yaml -f create/missing-kind.yaml -f create/list-nested.yaml \
        -f create/unknown-field.yaml -f yaml/bool-value.yaml -f yaml/duplicate-key.yaml \
        -f yaml/anchor-across-documents.yaml -f create/namespace-pinned.yaml";
    expect![[r#"
        exit 1
        configmap/syntax-before created (dry run)
        configmap/syntax-after created (dry run)
        configmap/kind-before created (dry run)
        configmap/kind-after created (dry run)
        configmap/anchor-a created (dry run)
        configmap/ns-before created (dry run)
        configmap/ns-after created (dry run)
        create/bad-syntax.yaml:6: error: unclosed bracket '['
        create/list-nested.yaml:4: error: list: a list cannot hold another list
        yaml/duplicate-key.yaml:4: error: duplicate mapping key `k` is not allowed here
        yaml/anchor-across-documents.yaml:8: error: reference to unknown value
        create/missing-kind.yaml:6: error: this object has no `kind`
        create/unknown-field.yaml:4: error: configmap/typo: unknown field `datta`; did you mean `data`?
        yaml/bool-value.yaml:4: error: configmap/bool-value: `data.country` must be a string, but is a boolean; put it in quotes
        create/namespace-pinned.yaml:8: error: configmap/ns-pinned: its namespace is `kube-public`, but -n says `here`
    "#]].assert_eq(&shown(outcome(bare(&format!("create --dry-run -n here {files}")))));
}

#[test]
fn all_mistakes_in_one_object_are_found() {
    let manifest = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, lables: {}}
spec:
  replicas: three
  template:
    spec:
      containers:
      - name: web
        imagePullPolicy: [Always]
        env:
        - name: DEBUG
          value: 1
        port: []
";
    expect![[r#"
        <stdin>:3: error: deployment.apps/web: unknown field `metadata.lables`; did you mean `labels`?
        <stdin>:5: error: deployment.apps/web: `spec.replicas` must be a whole number, but is a string
        <stdin>:10: error: deployment.apps/web: `spec.template.spec.containers[0].imagePullPolicy` must be a string, but is a list
        <stdin>:13: error: deployment.apps/web: `spec.template.spec.containers[0].env[0].value` must be a string, but is a number; put it in quotes
        <stdin>:14: error: deployment.apps/web: unknown field `spec.template.spec.containers[0].port`; did you mean `ports`?
    "#]].assert_eq(&errors(manifest));
}

#[test]
fn what_is_no_object_is_refused() {
    let inputs = [
        "",
        "[{\"kind\": \"ConfigMap\"}]",
        "just words",
        "kind: ConfigMap",
        "{apiVersion: v1, kind: ConfigMap}",
        "{apiVersion: ../v1, kind: ConfigMap}",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a/b}}",
        "{apiVersion: v1, kind: ConfigMap, metadata: []}",
        "{apiVersion: v1, kind: List, itmes: []}",
        "{apiVersion: x.io/v1, kind: Any, metadata: {name: a, label: {}}}",
        &config_map("twice", "{}").repeat(2),
        &"[".repeat(100_000),
    ];
    expect![[r#"
        error: there are no objects; declare some, or name files with -f
        <stdin>:1: error: this is a list, not an object; make it the `items` of a `kind: List`
        <stdin>:1: error: this is not an object, which is a map with `apiVersion` and `kind`
        <stdin>:1: error: configmap: this object has no `apiVersion`
        <stdin>:1: error: configmap: it has no `metadata.name`
        <stdin>:1: error: configmap...: `../v1` is no API version; those look like `v1` or `apps/v1`
        <stdin>:1: error: configmap/a/b: the name `a/b` is not valid: it cannot be `.` or `..`, nor hold `/` or `%`
        <stdin>:1: error: configmap: `metadata` must be a map
        <stdin>:1: error: list: unknown field `itmes`; did you mean `items`?
        <stdin>:1: error: any.x.io/a: unknown field `metadata.label`; did you mean `labels`?
        <stdin>:7: error: configmap/twice: it is at <stdin>:2 already
        <stdin>:1: error: recursion limit exceeded
    "#]].assert_eq(&String::from_iter(inputs.map(errors)));
}

#[test]
fn aliases_that_multiply_are_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let bomb = format!("a0: &a0 [x]\n{}", String::from_iter((1..12).map(level)));
    assert!(errors(bomb).starts_with("<stdin>:"));
}

#[test]
fn a_field_is_dropped_only_with_a_warning() {
    expect![[r#"
        exit 0
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: typo
        create/unknown-field.yaml:4: warning: configmap/typo: dropped the unknown field `datta`; did you mean `data`?
    "#]].assert_eq(&shown(outcome(bare("--validate warn -f create/unknown-field.yaml"))));
    assert!(
        outcome(bare("--validate server -f create/unknown-field.yaml")).output().contains("datta")
    );
    assert!(
        outcome(bare("--validate ignore -f create/multi.yaml")).errors().contains("choose from")
    );
}

#[test]
fn scalars_follow_the_rules_of_yaml_1_1() {
    let manifest = include_str!("manifests/yaml/scalars.yaml").replace("ConfigMap", "Unchecked");
    let expected = json!({
        "bools": [true, false, true, false, true, false, true, "yes", "yEs"],
        "numbers": [493, 493, 31, 3, 1000, 89, 1000, 1.1, 1],
        "others": ["12:30", "2024-01-02", null, null, "100m"],
        "true": "key",
        "493": "key",
    });
    assert_eq!(objects(manifest)[0]["data"], expected);
}

#[test]
fn underscores_are_ignored_only_in_plain_numbers() {
    let manifest = "apiVersion: x.io/v1\nkind: Any\nmetadata: {name: é}\n\
        numbers: [1__0, 0_8, 1_, 0X1f, 0x_1, -1_0.5, &a 2__0, *a]\n\
        strings:\n- _1\n- '1__0'\n- !!str 1__0\n- 1e5000\n- 1_a\n- |-\n  1__0\n";
    let object = &objects(manifest)[0];
    assert_eq!(object["numbers"], json!([10, 8, 1, 31, 1, -10.5, 20, 20]));
    assert_eq!(object["strings"], json!(["_1", "1__0", "1__0", "1e5000", "1_a", "1__0"]));
    assert!(errors(config_map("a", "{k: -.inf}")).contains("cannot represent infinity"));
}

#[test]
fn an_integer_of_more_than_64_bits_is_a_float() {
    let manifest = "{apiVersion: x.io/v1, kind: Any, metadata: {name: a}, \
        numbers: [100000000000000000000, -100000000000000000000]}";
    assert_eq!(objects(manifest)[0]["numbers"], json!([1e20, -1e20]));
}

#[test]
fn a_comment_may_directly_follow_a_quote_or_bracket() {
    let data = "\n  é: \"4\"# one\n  b: 'x#y'# two\n  c: x#y\nbinaryData: {}# three";
    assert_eq!(
        objects(config_map("a", data))[0]["data"],
        json!({"é": "4", "b": "x#y", "c": "x#y"})
    );
}

#[test]
fn base64_may_contain_line_breaks() {
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  k: |\n    aGVs\n    bG8=\n";
    assert_eq!(objects(secret)[0]["data"]["k"], "aGVs\nbG8=\n");
    assert!(errors(secret.replace("aGVs", "aG Vs")).contains("is not base64"));
}

#[test]
fn utf_16_and_json_with_tabs_and_escapes_are_read() {
    let manifest = format!("\u{feff}{}", config_map("wide", "{k: é}")).replace('\n', "\r\n");
    let wide = Vec::from_iter(manifest.encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(objects(wide)[0]["data"]["k"], "é");
    let text = "{\n\t\"apiVersion\":\"v1\",\n\t\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"j\"},\n\
        \t\"data\":{\"k\":\"\\ud83d\\ude00\\/\u{7f}\u{85}\"}\n}";
    assert_eq!(objects(text)[0]["data"]["k"], "😀/\u{7f}\u{85}");
}

/// A ConfigMap of strings that YAML could take for something else, as JSON.
pub fn awkward_strings() -> Value {
    let words = "y n on Off yEs null ~ 0755 0o7 089 1_0 1__0 0_8 1_ 0X1f 1e5000 1e3 0x1F .inf 12:30 2024-01-02 = << *a &a !a \
        - --- ... ? : # @ ` ' \" % | > {} [] \\ \u{7f} \u{1} \u{feff} 😀";
    let long = "word ".repeat(60);
    let spaced = [
        "",
        " ",
        " a",
        "a ",
        "a: b",
        "a #b",
        "\n",
        "a\n",
        "a\n\n",
        " a\nb",
        "a\r\nb",
        "\ta\n",
        "a \nb",
        "a\n---\nb",
        "a\u{85}b",
        "a\u{2028}b",
        "\n\na",
        "a\n\u{2029}\nb\u{85}\n",
        &long,
        long.trim(),
    ];
    let all = words.split(' ').chain(spaced).enumerate();
    let mut data = Value::from_iter(all.map(|(index, text)| (format!("k{index}"), text)));
    ["on", "y", "1__0", "0755", "1e3", "null"].into_iter().for_each(|key| data[key] = key.into());
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "awkward"}, "data": data})
}

#[test]
fn what_is_rendered_reads_back_the_same() {
    let rendered = outcome(fed(bare("-f -"), awkward_strings().to_string())).output();
    assert_eq!(objects(rendered)[0], awkward_strings());
}
