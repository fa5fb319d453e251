//! Missing settings, and servers that misbehave. These servers are stand-ins on the loopback
//! interface.

use std::net::TcpListener;

use expect_test::expect;
use serde_json::json;

use crate::mock_server::{MockServer, Response, format_kubeconfig, run_with_kubeconfig};
use crate::{bare, config_map, fed, outcome, shown};

/// Runs a command against a `MockServer`, and returns its output and the number of requests.
fn run_against_mock(
    line: &str,
    input: &str,
    respond: fn(&str, usize) -> Response,
) -> (String, usize) {
    let server = MockServer::start(respond);
    (run_against_address(&server.address, line, input), server.get_requests().len())
}

fn run_against_address(address: &str, line: &str, input: &str) -> String {
    let kubeconfig = format_kubeconfig(&format!("server: 'http://{address}'"), "");
    run_with_kubeconfig(&kubeconfig, line, input).replace(address, "ADDRESS")
}

fn stored(version: usize) -> Response {
    let metadata = json!({"name": "a", "resourceVersion": version.to_string()});
    Response::Json(200, json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}))
}

#[test]
fn without_a_kubeconfig_it_says_so() {
    expect![[r#"
        exit 2
        error: there is no kubeconfig, so no cluster to ask; KUBECONFIG names no file that exists
    "#]]
    .assert_eq(&shown(outcome(bare("diff -f create/multi.yaml"))));
    expect![[r#"
        exit 1
        absent: error: cannot read this kubeconfig: No such file or directory (os error 2)
    "#]]
    .assert_eq(&shown(outcome(bare("apply -f create/multi.yaml --kubeconfig absent"))));
    expect![[r#"
        exit 1
        error: the kubeconfig has no context `other`; choose one with --context: c
    "#]]
    .assert_eq(
        &run_against_mock("apply --context other", &config_map("a", "{}"), |_, _| {
            Response::Shutdown
        })
        .0,
    );
}

#[test]
fn a_server_that_stops_in_mid_run_is_one_error() {
    let pod = "---\n{apiVersion: v1, kind: Pod, metadata: {generateName: p}}\n";
    let input = config_map("a", "{}") + &pod.repeat(40);
    let (printed, _) = run_against_mock("create", &input, |_, before| {
        if before == 0 { stored(1) } else { Response::Shutdown }
    });
    let (start, rest) = printed.split_once("ADDRESS: ").unwrap();
    assert_eq!(start, "exit 1\nconfigmap/a created\nerror: cannot reach the server at http://");
    expect![[r#"
        it had answered for 1 of 41 objects; a few more may have arrived, and `apply` will finish the job
    "#]].assert_eq(rest.split_once("\n  ").unwrap().1);
}

#[test]
fn a_server_that_never_answers_is_given_up() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    expect![[r#"
        exit 2
        error: cannot reach the server at http://ADDRESS: no answer within 1 s
    "#]]
    .assert_eq(&run_against_address(&address, "diff --timeout 1", &config_map("a", "{}")));
}

#[test]
fn retries_are_bounded() {
    let input = config_map("a", "{}");
    let (printed, requests) = run_against_mock("diff", &input, |_, before| stored(before));
    expect![[r#"
        exit 0
        <stdin>:2: warning: configmap/a: it keeps changing, so some of the differences may be another's doing
        10 requests"#]].assert_eq(&format!("{printed}{requests} requests"));
    let (printed, requests) = run_against_mock("apply", &input, |method, _| match method {
        "GET" => stored(1),
        _ => Response::Json(409, json!({"message": "the object has been modified"})),
    });
    expect![[r#"
        exit 1
        <stdin>:2: error: configmap/a: the object has been modified
        10 requests"#]]
    .assert_eq(&format!("{printed}{requests} requests"));
    let (printed, requests) = run_against_mock("create", &input, |_, _| {
        Response::WithHeader(429, "retry-after: 0".into())
    });
    expect![[r#"
        exit 1
        <stdin>:2: error: configmap/a: status 429
        11 requests"#]]
    .assert_eq(&format!("{printed}{requests} requests"));
}

#[test]
fn only_a_get_is_retried_after_a_dropped_connection() {
    let input = config_map("a", "{}");
    let drop_first = |_: &str, index| if index == 0 { Response::Disconnect } else { stored(1) };
    let result = run_against_mock("apply", &input, drop_first);
    assert_eq!(result, ("exit 0\nconfigmap/a unchanged\n".into(), 3));
    let (output, request_count) = run_against_mock("create", &input, drop_first);
    assert!(output.contains("cannot reach the server") && request_count == 1, "{output}");
}

#[test]
fn a_request_succeeds_on_its_tenth_retry() {
    let result = run_against_mock("create", &config_map("a", "{}"), |_, index| match index {
        0..5 => Response::WithHeader(429, "retry-after: 0".into()),
        5..10 => Response::WithHeader(503, "retry-after: 0".into()),
        _ => stored(1),
    });
    assert_eq!(result, ("exit 0\nconfigmap/a created\n".into(), 11));
}

#[test]
fn warnings_and_parse_errors_contain_no_secret_value() {
    let secret = |value: &str| {
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData:\n  k: {value}\n")
    };
    let (output, _) = run_against_mock("diff", &secret("new"), |method, _| match method {
        "GET" => Response::Json(200, json!({"data": {"k": "ZHVtbXktb2xk"}})),
        _ => Response::WithHeader(400, r#"warning: 299 - "replaces dummy-old""#.into()),
    });
    assert!(output.contains("warning: secret/s: replaces ***"), "{output}");
    for value in
        ["*dummy", "{dummy: 1, dummy: 2}", "!!int dummy", "!!dummy [", "@dummy", "dummy: x"]
    {
        let errors = outcome(fed(bare("-f -"), secret(value))).errors();
        assert!(errors.starts_with("<stdin>:5: ") && !errors.contains("dummy"), "{errors}");
    }
}

#[test]
fn no_message_quotes_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {k: dummy-new}\n";
    let (printed, _) = run_against_mock("diff", secret, |method, _| match method {
        "GET" => Response::Json(200, json!({"data": {"k": "ZHVtbXktb2xk"}})),
        _ => {
            Response::Json(400, json!({"message": "denied: dummy-old to dummy-new (ZHVtbXktbmV3)"}))
        }
    });
    expect![[r#"
        exit 2
        <stdin>:1: error: secret/s: denied: *** to *** (***)
    "#]]
    .assert_eq(&printed);
    let wrong = secret.replace("dummy-new}", "12345678}\ndata: {k: dummy!}");
    expect![[r#"
        <stdin>:5: error: secret/s: `data.k` is not base64; plain text belongs under `stringData`
    "#]]
    .assert_eq(&outcome(fed(bare("--validate server -f -"), wrong)).errors());
}
