//! Resolves a kubeconfig user's token file or exec plugin to a token or a client certificate.
//!
//! kube-client would run a plugin up to three times, and include its output in errors.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::HeaderValue;
use http::uri::Scheme;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube_client::Config;
use kube_client::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use secrecy::ExposeSecret;
use serde_json::{Value, json};

use crate::object::text;
use crate::options::given;

/// How long a token from `tokenFile` is used before the file is read again.
const TOKEN_FILE_LIFETIME: SignedDuration = SignedDuration::from_secs(60);

/// Leaves only static credentials in `config`, and returns their expiration time, if any.
pub fn resolve_credentials(config: &mut Config) -> Result<Option<Timestamp>, String> {
    let user = &mut config.auth_info;
    if config.cluster_url.scheme() != Some(&Scheme::HTTPS) {
        // As in kubectl, credentials are sent only over TLS. Impersonation is not a credential.
        let AuthInfo {
            impersonate,
            impersonate_uid,
            impersonate_groups,
            impersonate_user_extra,
            ..
        } = std::mem::take(user);
        *user = AuthInfo {
            impersonate,
            impersonate_uid,
            impersonate_groups,
            impersonate_user_extra,
            ..AuthInfo::default()
        };
        return Ok(None);
    }
    let (token_file, plugin) = (user.token_file.take(), user.exec.take());
    let has_other_credentials = user.username.is_some()
        || user.client_certificate.is_some()
        || user.client_certificate_data.is_some();
    let mut expiration = None;
    if let Some(token) = user.token.take() {
        set_token(user, token.expose_secret())?;
    } else if let Some(path) = token_file {
        let token = std::fs::read_to_string(path)
            .map_err(|error| format!("cannot read `tokenFile`: {error}"))?;
        set_token(user, &token)?;
        expiration = Some(Timestamp::now() + TOKEN_FILE_LIFETIME);
    } else if let Some(plugin) = plugin.filter(|_| !has_other_credentials) {
        let program = plugin.command.as_deref().ok_or("`exec` has no `command`")?;
        expiration = run_plugin(program, &plugin)
            .and_then(|status| set_plugin_credentials(user, &status))
            .map_err(|reason| format!("exec plugin `{program}`: {reason}"))?;
    }
    Ok(expiration)
}

fn set_token(user: &mut AuthInfo, token: &str) -> Result<(), String> {
    let token = given(token.trim()).ok_or("the token is empty")?;
    HeaderValue::from_str(token).map_err(|_| "the token contains a control character")?;
    user.token = Some(token.into());
    Ok(())
}

/// Returns the `status` of the ExecCredential that `program` prints. Its stderr is inherited.
fn run_plugin(program: &str, plugin: &ExecConfig) -> Result<Value, String> {
    let is_interactive = match (&plugin.interactive_mode, io::stdin().is_terminal()) {
        (Some(ExecInteractiveMode::Never), _) => false,
        (Some(ExecInteractiveMode::Always), false) => {
            return Err("`interactiveMode` is `Always`, but stdin is not a terminal".into());
        }
        (_, is_terminal) => is_terminal,
    };
    let mut spec = json!({"interactive": is_interactive});
    if let Some(cluster) = &plugin.cluster {
        spec["cluster"] = json!(cluster);
    }
    let request = json!({"apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec});
    let variables = plugin.env.iter().flatten();
    let output = Command::new(program)
        .args(plugin.args.iter().flatten())
        .envs(variables.filter_map(|variable| variable.get("name").zip(variable.get("value"))))
        .env("KUBERNETES_EXEC_INFO", request.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| match plugin.install_hint.as_deref().and_then(given) {
            Some(hint) => format!("{error}\n{}", hint.trim_end()),
            None => error.to_string(),
        })?;
    if !output.status.success() {
        return Err(format!("failed with {}", output.status));
    }
    let response = serde_saphyr::from_slice::<Value>(&output.stdout).ok();
    let status = response.and_then(|response| response.get("status").cloned());
    status.ok_or("its stdout is not an ExecCredential with a `status`".into())
}

/// Copies the credentials in `status` to `user`, and returns their expiration time, if any.
fn set_plugin_credentials(
    user: &mut AuthInfo,
    status: &Value,
) -> Result<Option<Timestamp>, String> {
    let get_field = |name| given(text(&status[name]));
    match (get_field("clientCertificateData"), get_field("clientKeyData")) {
        (Some(certificate), Some(key)) => {
            user.client_certificate_data = Some(BASE64_STANDARD.encode(certificate));
            user.client_key_data = Some(BASE64_STANDARD.encode(key).into());
        }
        (None, None) if get_field("token").is_some() => {}
        _ => return Err("it must return a token, or a client certificate and key".into()),
    }
    if let Some(token) = get_field("token") {
        set_token(user, token)?;
    }
    let expiration = get_field("expirationTimestamp").map(str::parse).transpose();
    expiration.map_err(|_| "`expirationTimestamp` is not an RFC 3339 time".into())
}
