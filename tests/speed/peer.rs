//! The two sides of a comparison, each with a folder that holds the program.

use std::process::Command;
use std::time::SystemTime;

use crate::measure::{Cost, cost};
use crate::support::Sandbox;

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    Xgo,
    Go,
}

impl Peer {
    pub fn find() -> Peer {
        let is_there = |peer: &Peer| Command::new(peer.name()).arg("version").output().is_ok();
        [Peer::Xgo, Peer::Go].into_iter().find(is_there).expect("xgo or go is on PATH")
    }

    pub fn name(self) -> &'static str {
        if self == Peer::Xgo { "xgo" } else { "go" }
    }
}

/// gopr, where there is no peer.
pub struct Side {
    peer: Option<Peer>,
    file: &'static str,
    /// What the tool is given: the file, or its folder.
    target: &'static str,
    folder: Sandbox,
}

/// A number that no earlier edit has had.
pub fn create_stamp() -> String {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_micros().to_string()
}

impl Side {
    pub fn of(peer: Peer) -> Side {
        Side::new(Some(peer), if peer == Peer::Xgo { "main.xgo" } else { "main.go" })
    }

    pub fn gopr(file: &'static str) -> Side {
        Side::new(None, file)
    }

    /// A file that the peer runs outside any module.
    pub fn without_module(peer: Peer, file: &'static str) -> Side {
        Side { peer: Some(peer), ..Side::gopr(file) }
    }

    /// A folder of classes, with this main file.
    pub fn classes(peer: Option<Peer>, file: &'static str) -> Side {
        Side { target: ".", ..Side::new(peer, file) }
    }

    fn new(peer: Option<Peer>, file: &'static str) -> Side {
        let module = peer.map(|_| ("go.mod", "module speed\n\ngo 1.24\n"));
        Side { peer, file, target: file, folder: Sandbox::with(module.as_slice()) }
    }

    /// With other files in its folder.
    pub fn beside(self, files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Side {
        files.iter().for_each(|(name, text)| self.folder.write(name.as_ref(), text.as_ref()));
        self
    }

    /// Saves the program with a new number for each `EDIT`, so that no cache has seen it.
    pub fn edit(&self, source: &str) -> &Side {
        self.folder.write(self.file, source.replace("EDIT", &create_stamp()));
        self
    }

    pub fn get_directory(&self) -> std::path::PathBuf {
        self.folder.path("")
    }

    fn tool(&self, line: &str) -> Command {
        let line = format!("{line} {}", self.target);
        let Some(peer) = self.peer else { return self.folder.command("", &line) };
        let mut command = Command::new(peer.name());
        command.args(line.split(' ')).current_dir(self.folder.path(""));
        command
    }

    pub fn run(&self, expected: Option<&str>) -> Cost {
        cost(&mut self.tool("run"), expected)
    }

    /// Runs the program after an edit of the imported `package`. `xgo run` alone would use the Go
    /// that it generated from the package's previous text.
    pub fn run_with_package(&self, package: &str, expected: &str) -> Cost {
        let Some(peer) = self.peer else { return self.run(Some(expected)) };
        let mut command = Command::new(peer.name());
        let generation =
            cost(command.args(["go", package]).current_dir(self.get_directory()), None);
        let Cost { wall, cpu, memory } = self.run(Some(expected));
        Cost {
            wall: generation.wall + wall,
            cpu: generation.cpu + cpu,
            memory: generation.memory.max(memory),
        }
    }

    /// The peer always optimises.
    pub fn run_optimised(&self) -> Cost {
        cost(&mut self.tool(if self.peer.is_some() { "run" } else { "run --opt=on" }), None)
    }

    /// With nothing in the tool's cache.
    pub fn run_first(&self) -> Cost {
        let cache = Sandbox::with(&[]);
        let variable = if self.peer.is_some() { "GOCACHE" } else { "GOPR_CACHE" };
        cost(self.tool("run").env(variable, cache.path("cache")), None)
    }

    /// Go has no step that only checks, so its compiler stands in, without optimising or linking.
    pub fn check(&self) -> Cost {
        let line = match self.peer {
            None => "check",
            Some(Peer::Xgo) => "go",
            Some(Peer::Go) => "list -export -gcflags=-N",
        };
        cost(&mut self.tool(line), None)
    }

    pub fn measure_build(&self) -> Cost {
        cost(&mut self.tool("build -o built"), None)
    }

    pub fn build(&self) -> Command {
        self.measure_build();
        Command::new(self.folder.path("built"))
    }
}
