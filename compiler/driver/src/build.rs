//! From a path to an executable in the cache, doing only what has become necessary.

mod executable;
mod flags;
mod libraries;
mod linker;
mod opt_level;
mod prebuilt;
mod rejection;
mod rustc;

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::executable::Job;
use self::libraries::Libraries;
pub use self::opt_level::OptLevel;
use self::opt_level::RunHistory;
pub use self::prebuilt::Prebuilt;
use self::rustc::Rustc;
use crate::cache::{Entry, Shelf};
use crate::compile::{Aim, compile};
use crate::error::Report;
use crate::files;
use crate::inputs::{Digest, Input, Inputs};
use crate::project::{self, Purpose};
use crate::session::Session;

const EXECUTABLE_PREFIX: &str = "program-";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    /// Quick to build, and needs the cache and the toolchain when it runs. Without a level, earlier
    /// runs decide.
    Quick(Option<OptLevel>),
    /// Self-contained, and optimised.
    Release,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub path: &'a Path,
    pub purpose: Purpose,
    pub profile: Profile,
}

pub struct Built {
    pub executable: PathBuf,
    /// The executable stays in place for as long as this is held.
    pub lock: fs::File,
}

#[derive(Serialize, Deserialize)]
struct Record {
    executable: PathBuf,
    /// Covers the emitted Rust and the libraries.
    code: Digest,
    level: OptLevel,
    /// The files in the cache that the program needs.
    products: Inputs,
    /// The user's files, the toolchain and gopr itself.
    sources: Inputs,
    /// The entry of the libraries, which is in use whenever the program is.
    libraries: PathBuf,
    native_libraries: Vec<PathBuf>,
}

impl Request<'_> {
    fn entry(&self, session: &Session) -> Entry {
        // Messages at run time name the files as the user did.
        let location = (env::current_dir().ok(), self.path.as_os_str().as_bytes());
        session.cache.entry(Shelf::Programs, Digest::of((location, self.purpose, self.profile)))
    }

    /// The last build, if nothing that it was made from has changed. Starts no tool.
    pub fn cached(&self, session: &Session) -> Option<PathBuf> {
        let entry = self.entry(session);
        let record: Record = entry.read()?;
        let was_mispredicted = record.level == OptLevel::Unoptimised
            && RunHistory::in_directory(&entry.path).was_last_run_long();
        (!was_mispredicted && record.sources.are_unchanged() && record.products.are_unchanged())
            .then(|| {
                Entry { path: record.libraries }.touch();
                session.inputs.include(&record.sources);
                record.executable
            })
    }

    /// The shared libraries that build scripts made for the last build.
    pub fn get_native_libraries(&self, session: &Session) -> Vec<PathBuf> {
        self.entry(session).read().map(|record: Record| record.native_libraries).unwrap_or_default()
    }

    /// Builds the program. `show` is given the warnings before the slow part starts.
    pub fn build(
        &self,
        session: &Session,
        report: &mut Report,
        show: impl FnOnce(&mut Report),
    ) -> Result<Built> {
        project::folder_of(self.path)?;
        session.cache.enter()?;
        let entry = self.entry(session);
        let lock = entry.lock()?;
        // A missing toolchain is reported after the program's own errors.
        let rustc = session.toolchain().map(|it| Rustc::warm_up(it, &entry.path, &lock));
        session.inputs.note(Input::Gopr);

        let is_standalone = self.profile == Profile::Release;
        let aim = if is_standalone { Aim::Standalone } else { Aim::Patching };
        let mut compiled = compile(session, self.path, self.purpose, aim, report)?;
        show(report);
        let rustc = rustc?;
        let libraries = Libraries::provide(session, &compiled)?;
        let code = Digest::of((&compiled.listing, libraries.digest()));
        let level = match self.profile {
            Profile::Release => OptLevel::Optimised,
            Profile::Quick(Some(level)) => level,
            Profile::Quick(None) => {
                RunHistory::in_directory(&entry.path).choose_level(&mut compiled.listing)?
            }
        };
        let last = entry.read::<Record>();
        let is_edit = last.is_some() && !is_standalone;
        let is_reusable = |last: &Record| {
            last.code == code && last.level >= level && last.products.are_unchanged()
        };
        let (executable, level) = match last.filter(is_reusable) {
            Some(last) => {
                drop(rustc);
                (last.executable, last.level)
            }
            None => {
                let (listing, libraries) = (&compiled.listing, &libraries);
                let built =
                    Job { rustc, listing, libraries, level, is_standalone, is_edit }.run()?;
                (replace_executable(&entry.path, &built, Digest::of((code, level)))?, level)
            }
        };

        let products = Inputs::default();
        let shared = libraries.shared().filter(|_| !is_standalone);
        for file in shared.iter().chain(&libraries.native_libraries).chain([&executable]) {
            products.note(Input::Size(file.clone()));
        }
        let record = Record {
            executable,
            code,
            level,
            products,
            sources: session.inputs.clone(),
            libraries: libraries.entry,
            native_libraries: libraries.native_libraries,
        };
        // Paths that are not UTF-8 cannot be recorded, which costs only time.
        let _ = entry.write(&record);
        session.cache.trim(&[&entry.path, &record.libraries])?;
        Ok(Built { executable: record.executable, lock })
    }
}

/// Moves `built` into `directory` under a name made of `digest`, and removes older executables.
fn replace_executable(directory: &Path, built: &Path, digest: Digest) -> Result<PathBuf> {
    let executable = directory.join(format!("{EXECUTABLE_PREFIX}{}", digest.hex()));
    fs::rename(built, &executable)?;
    let mut old = files::names_in(directory)?;
    old.retain(|name| name.starts_with(EXECUTABLE_PREFIX) && !executable.ends_with(name));
    old.iter().try_for_each(|name| fs::remove_file(directory.join(name)))?;
    Ok(executable)
}
