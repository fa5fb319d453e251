//! A plain HTTP server on the loopback interface that imitates an API server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{bare, fed, outcome, shown};

pub enum Response {
    Json(u16, Value),
    /// A status and one header line, with a `message` as the body.
    WithHeader(u16, String),
    /// Closes the connection without a response.
    Disconnect,
    /// Closes the connection and stops listening.
    Shutdown,
}

pub struct MockServer {
    pub address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl MockServer {
    /// The server answers discovery itself. For any other request, it calls `respond` with the
    /// method and the number of earlier such requests.
    pub fn start(respond: impl Fn(&str, usize) -> Response + Send + 'static) -> MockServer {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap().to_string();
        let server = MockServer { address, requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming() {
                let mut stream = BufReader::new(stream.unwrap());
                let lines = stream.by_ref().lines().map_while(Result::ok);
                let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
                let length = head
                    .iter()
                    .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
                stream.read_exact(&mut vec![0; length.unwrap_or(0)]).unwrap();
                let response = match head[0].split_once(' ').unwrap() {
                    (_, "/api/v1 HTTP/1.1") => Response::Json(200, list_resources()),
                    (method, _) => {
                        let mut requests = requests.lock().unwrap();
                        requests.push(head.join("\n"));
                        respond(method, requests.len() - 1)
                    }
                };
                let (status, header, body) = match response {
                    Response::Json(status, body) => (status, String::new(), body),
                    Response::WithHeader(status, header) => {
                        (status, header + "\r\n", json!({"message": format!("status {status}")}))
                    }
                    Response::Disconnect => continue,
                    Response::Shutdown => break,
                };
                let head = format!("HTTP/1.1 {status} -\r\n{header}connection: close");
                write!(stream.get_mut(), "{head}\r\n\r\n{body}").unwrap();
            }
        });
        server
    }

    /// The request line and headers of each request other than discovery.
    pub fn get_requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn list_resources() -> Value {
    let kinds = [("configmaps", "ConfigMap"), ("secrets", "Secret"), ("pods", "Pod")];
    let kinds = kinds.map(|(name, kind)| json!({"name": name, "kind": kind, "namespaced": true}));
    json!({"resources": kinds})
}

/// A kubeconfig with one context. `cluster` and `user` are the entries of YAML flow mappings.
pub fn format_kubeconfig(cluster: &str, user: &str) -> String {
    format!(
        "current-context: c\ncontexts: [{{name: c, context: {{cluster: c, user: c}}}}]\n\
         clusters: [{{name: c, cluster: {{{cluster}}}}}]\nusers: [{{name: c, user: {{{user}}}}}]\n"
    )
}

/// Runs the command `line` on the manifest `input`, and returns its exit status and output.
pub fn run_with_kubeconfig(kubeconfig: &str, line: &str, input: &str) -> String {
    let sandbox = Sandbox::with(&[("kubeconfig", kubeconfig)]);
    let mut command = fed(bare(&format!("{line} -f -")), input);
    command.env("KUBECONFIG", sandbox.path("kubeconfig"));
    shown(outcome(command)).replace(sandbox.path("").to_str().unwrap(), "")
}
