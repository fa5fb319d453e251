//! Resolves requirements to a graph with `cargo metadata`, which compiles nothing.

use std::fs;
use std::process::Output;
use std::time::SystemTime;

use anyhow::Result;
use gopr_source::Diagnostic;

use super::graph::{Graph, Package};
use super::manifest::{self, Dependency, GitReference, Origin};
use super::pins::Pins;
use super::workspace::{Cargo, PACKAGE, Workspace, cached, run};
use crate::cache::Shelf;
use crate::error::fail;
use crate::files;
use crate::inputs::Digest;
use crate::session::Session;

impl Graph {
    pub fn resolve(session: &Session, dependencies: &[Dependency], pins: &Pins) -> Result<Graph> {
        let key = Digest::of((manifest::digest(dependencies)?, pins));
        let entry = session.cache.entry(Shelf::Graphs, key);
        // Cargo removes the sources that it has not used for a while.
        let is_here = |package: &Package| package.source.is_none() || package.folder.is_dir();
        let holds = |graph: &Graph| {
            graph.inputs.are_unchanged()
                && graph.packages.iter().all(is_here)
                && (!session.wants_newest.get() || pins.cover(&graph.pins_of_modules()))
        };
        let graph = cached(session, Workspace::Resolver, &entry, holds, |cargo| {
            cargo.resolve(dependencies, pins)
        })?;
        session.inputs.include(&graph.inputs);
        Ok(graph)
    }
}

impl Cargo<'_> {
    /// Chooses and downloads versions, keeping to `pins` where they fit.
    pub fn resolve(&self, dependencies: &[Dependency], pins: &Pins) -> Result<Graph> {
        let bundle = &self.bundle;
        for krate in manifest::bundled(dependencies) {
            files::unpack(krate, &bundle.join(krate.folder))?;
        }
        let mut dependencies = dependencies.to_vec();
        let pins = pins.clone().over(Pins::bundled());
        // Each git dependency may need its package's name and its kind of revision corrected.
        let mut corrections = 2 * dependencies.len();
        loop {
            let start = SystemTime::now();
            let (output, locked) = self.metadata(&dependencies, &pins)?;
            if output.status.success() {
                return Graph::from_metadata(&output.stdout, locked, bundle, start);
            }
            let complaint = String::from_utf8_lossy(&output.stderr);
            if corrections == 0 || !dependencies.iter_mut().any(|one| self.correct(one, &complaint))
            {
                return Err(fail(explain(&complaint, &dependencies)));
            }
            corrections -= 1;
        }
    }

    /// Stays off the network if the pins settle everything and their crates are here.
    fn metadata(&self, dependencies: &[Dependency], pins: &Pins) -> Result<(Output, Pins)> {
        let attempt = |network: &[&str]| -> Result<(Output, Pins)> {
            self.write_package(dependencies, pins)?;
            let mut command = self.command("metadata");
            command.args([
                "--format-version=1",
                "--color=never",
                "--filter-platform",
                &self.toolchain.host,
            ]);
            let output = run(command.args(network), &self.own_target(), |line| {
                if line.starts_with("  Downloaded") || line.starts_with("    Updating") {
                    eprintln!("{line}");
                }
            })?;
            let lock = fs::read_to_string(self.folder.join("Cargo.lock"))?;
            Ok((output, Pins::parse(&lock)?))
        };
        let offline = attempt(&["--offline"])?;
        if offline.0.status.success() && pins.cover(&offline.1) {
            return Ok(offline);
        }
        let online = attempt(&[])?;
        // Without a network, what is on this machine will do for whatever has no pin.
        let will_do = offline.0.status.success() && !pins.contradict(&offline.1);
        if !online.0.status.success() && will_do {
            return attempt(&["--offline"]);
        }
        Ok(online)
    }

    /// Mends a guess about a git repository, if that is what cargo complains of.
    fn correct(&self, dependency: &mut Dependency, complaint: &str) -> bool {
        let Origin::Git { url, reference } = &mut dependency.origin else { return false };
        if let GitReference::Revision(name) = reference
            && complaint.contains(&format!("revspec '{name}' not found"))
        {
            *reference = GitReference::Branch(name.clone());
            return true;
        }
        if !complaint.contains(&format!("`{}`", dependency.package))
            || !complaint.contains("no matching package")
        {
            return false;
        }
        // Only `cargo add` tells what the package in a repository is called.
        let mut command = self.command("add");
        command.args(["--dry-run", "--color=never", "--git", url]);
        command.args(reference.as_pair().map(|(kind, name)| format!("--{kind}={name}")));
        let Ok(output) = run(&mut command, &self.own_target(), |_| ()) else { return false };
        let said = String::from_utf8_lossy(&output.stderr);
        match said.split_whitespace().skip_while(|word| *word != "Adding").nth(1) {
            Some(name) if name != dependency.package => dependency.package = name.to_owned(),
            _ => return false,
        }
        true
    }
}

/// Cargo's complaint, at the line of gop.mod that it is about.
fn explain(complaint: &str, dependencies: &[Dependency]) -> Diagnostic {
    let complaint =
        complaint.find("error: ").map_or(complaint, |at| &complaint[at + "error: ".len()..]);
    let is_ours = |line: &&str| line.contains(PACKAGE) && !line.starts_with("failed");
    let lines =
        complaint.lines().map(str::trim).filter(|line| !line.is_empty() && *line != "Caused by:");
    let lines = lines.filter(|line| !is_ours(line));
    let lines: Vec<&str> =
        lines.map(|line| line.split(" as a dependency of").next().unwrap_or(line)).collect();

    let mentions = |one: &&Dependency| {
        complaint.contains(&format!("`{}`", one.package))
            || complaint.contains(&format!("`{} =", one.package))
    };
    let blamed = dependencies.iter().filter(mentions).find_map(|one| one.module.as_ref());
    let message = match blamed {
        Some(module) => format!("cannot get the module `{}`", module.text),
        None => "cannot get the crates that this program needs".to_owned(),
    };
    let lower = complaint.to_lowercase();
    let network =
        ["network", "resolve host", "resolve proxy", "connect", "timed out", "offline", "download"];
    let blames_wrapper = crate::toolchain::wrapper()
        .is_some_and(|it| complaint.contains(&format!("exit successfully: `{}", it.display())));
    let help = if blames_wrapper {
        "the wrapper could not run rustc: mend RUSTC_WRAPPER, or unset it"
    } else if blamed.is_none() && lower.contains("permission denied (os error") {
        "cargo must be able to write to its own folder: set CARGO_HOME to one of yours"
    } else if network.iter().any(|sign| lower.contains(sign)) {
        "the first use of a crate needs the network: check the connection and any proxy, then try again"
    } else {
        "check the name, version and place in gop.mod, and the crate's Cargo.toml"
    };
    let error = Diagnostic::error(blamed.map(|module| module.span), message);
    error.note(format!("cargo says: {}", lines.join("\n"))).help(help)
}
