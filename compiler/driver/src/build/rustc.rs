//! Runs rustc and the linker directly, in the program's entry of the cache.
//!
//! rustc and lld each spend milliseconds loading LLVM. So each is started a step early, and then
//! waits on a pipe: rustc for its arguments, lld for the names of the object files.

use std::fs::File;
use std::path::Path;
use std::process::Output;

use anyhow::{Context, Result};
use gopr_emit::EmittedFile;

use super::linker::Linker;
use super::rejection;
use crate::process::{Child, STANDARD_INPUT};
use crate::toolchain::{self, Toolchain};

pub struct Rustc<'a> {
    pub toolchain: &'a Toolchain,
    pub directory: &'a Path,
    lock: &'a File,
    standby: Option<Child>,
}

impl<'a> Rustc<'a> {
    pub fn warm_up(toolchain: &'a Toolchain, directory: &'a Path, lock: &'a File) -> Rustc<'a> {
        let mut rustc = Rustc { toolchain, directory, lock, standby: None };
        // A wrapper expects real arguments.
        if toolchain::wrapper().is_none() && Path::new(STANDARD_INPUT).exists() {
            rustc.standby = rustc.spawn(&[format!("@{STANDARD_INPUT}")]).ok();
        }
        rustc
    }

    fn spawn(&self, arguments: &[String]) -> Result<Child> {
        let mut command = self.toolchain.rustc();
        let started =
            Child::tool_holding(command.current_dir(self.directory).args(arguments), self.lock);
        started.with_context(|| format!("cannot start {}", command.get_program().display()))
    }

    fn start(&mut self, arguments: &[String]) -> Result<Child> {
        if let Some(mut standby) = self.standby.take()
            && standby.feed(arguments.join("\n").as_bytes()).is_ok()
        {
            return Ok(standby);
        }
        self.spawn(arguments)
    }

    /// Compiles `files`; rustc links an executable through `cc`.
    pub fn compile(&mut self, arguments: &[String], files: &[EmittedFile]) -> Result<()> {
        let output = self.start(arguments)?.finish(|_| ())?;
        self.check_status(output, files)
    }

    /// Compiles `files` to objects, and returns whether `linker` made `executable` of them.
    pub fn compile_and_link(
        &mut self,
        arguments: &[String],
        files: &[EmittedFile],
        linker: &Linker,
        base: Option<&Path>,
        executable: &Path,
    ) -> Result<bool> {
        let object_only = ["--emit=obj", "--json=artifacts"].map(String::from);
        let rustc = self.start(&[arguments, &object_only].concat())?;
        let Some(mut lld) = linker.start(executable, base, self.lock) else { return Ok(false) };
        // rustc announces the objects once all are written, well before its process exits.
        let mut is_fed = false;
        let output = rustc.finish(|line| {
            if !is_fed && line.contains(r#""emit":"obj""#) {
                is_fed = Linker::feed(&mut lld, executable).is_ok();
            }
        })?;
        self.check_status(output, files)?;
        let output = lld.finish(|_| ())?;
        if rejection::is_debugging() {
            eprint!("{}", String::from_utf8_lossy(&output.stderr));
        }
        Ok(output.status.success())
    }

    fn check_status(&self, output: Output, files: &[EmittedFile]) -> Result<()> {
        match output.status.success() {
            true => Ok(()),
            false => Err(rejection::explain(&output, files, self.directory)),
        }
    }
}
