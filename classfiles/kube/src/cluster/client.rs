//! The HTTP client for a kubeconfig's settings.

use std::cell::RefCell;

use hyper_util::client::legacy::{self, connect::HttpConnector};
use hyper_util::rt::TokioExecutor;
use k8s_openapi::jiff::Timestamp;
use kube_client::client::ConfigExt;
use kube_client::{Client, Config};
use tower::{BoxError, ServiceBuilder};

use super::credentials::resolve_credentials;
use super::errors::describe_error;

/// Holds a client, and replaces it when its credentials expire.
pub struct ClientCache {
    config: Config,
    current: RefCell<AuthenticatedClient>,
}

struct AuthenticatedClient {
    client: Client,
    expiration: Option<Timestamp>,
}

impl ClientCache {
    pub fn new(config: Config) -> Result<ClientCache, String> {
        Ok(ClientCache { current: RefCell::new(authenticate_client(config.clone())?), config })
    }

    pub fn get_client(&self) -> Result<Client, String> {
        let mut current = self.current.borrow_mut();
        if current.expiration.is_some_and(|expiration| expiration <= Timestamp::now()) {
            *current = authenticate_client(self.config.clone())?;
        }
        Ok(current.client.clone())
    }
}

fn authenticate_client(mut config: Config) -> Result<AuthenticatedClient, String> {
    let add_context = |reason| format!("cannot use the kubeconfig's settings: {reason}");
    let expiration = resolve_credentials(&mut config).map_err(add_context)?;
    let client = build_client(config).map_err(|error| match describe_error(&error) {
        // rustls exposes this cause only as text.
        reason if reason.contains("UnsupportedCertVersion") => add_context(
            "the client certificate is X.509 version 1, and only version 3 is supported; \
             reissue it with an extension, such as `extendedKeyUsage = clientAuth`"
                .into(),
        ),
        reason => add_context(reason),
    })?;
    Ok(AuthenticatedClient { client, expiration })
}

/// kube's own client, which knows the proxies, leaves Nagle's algorithm on. That holds the first
/// request of each connection until the end of the handshake is acknowledged: 40 ms on Linux.
fn build_client(config: Config) -> kube_client::Result<Client> {
    if config.proxy_url.is_some() {
        return Client::try_from(config);
    }
    let mut sockets = HttpConnector::new();
    sockets.enforce_http(false);
    sockets.set_nodelay(true);
    let connector = config.rustls_https_connector_with_connector(sockets)?;
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(legacy::Client::builder(TokioExecutor::new()).build(connector));
    Ok(Client::new(service, config.default_namespace))
}
