//! Builds shared through sccache, with a server of the test's own.

use std::net::TcpListener;
use std::process::Command;

use crate::support::{self, Outcome, Sandbox};

struct Sccache {
    sandbox: Sandbox,
    port: u16,
}

impl Sccache {
    fn run(&self, command: &mut Command) -> Outcome {
        command.env("SCCACHE_DIR", self.sandbox.path("shared"));
        support::run(command.env("SCCACHE_SERVER_PORT", self.port.to_string()))
    }

    /// How many crates sccache finds and misses while a program is built in an empty cache.
    fn hits_and_misses(&self, cache: &str) -> [u64; 2] {
        self.run(Command::new("sccache").arg("--zero-stats"));
        let mut gopr = self.sandbox.command("", "run a.p");
        gopr.env("RUSTC_WRAPPER", "sccache").env("GOPR_CACHE", self.sandbox.path(cache));
        assert_eq!(self.run(&mut gopr).output(), "hi\n");
        std::fs::remove_dir_all(self.sandbox.path(cache)).unwrap();
        let report =
            self.run(Command::new("sccache").args(["--show-stats", "--stats-format=json"]));
        let report: serde_json::Value = serde_json::from_str(&report.output()).unwrap();
        ["cache_hits", "cache_misses"]
            .map(|kind| report["stats"][kind]["counts"]["Rust"].as_u64().unwrap_or(0))
    }
}

impl Drop for Sccache {
    fn drop(&mut self) {
        self.run(Command::new("sccache").arg("--stop-server"));
    }
}

#[test]
#[ignore = "needs sccache"]
fn caches_at_one_path_share_every_crate_and_others_those_of_the_registry() {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let sccache = Sccache { sandbox: Sandbox::with(&[("a.p", "say \"hi\"")]), port };
    let [_, all] = sccache.hits_and_misses("first");
    assert_eq!(sccache.hits_and_misses("first"), [all, 0]);
    let [hits, _] = sccache.hits_and_misses("second");
    assert!(hits > all / 2, "{hits} of {all}");
}
