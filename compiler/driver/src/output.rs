//! What gopr writes among the user's files: executables and Cargo projects.
//!
//! Both carry a signature, by which a later run knows what it may replace.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gopr_source::Diagnostic;

use crate::cargo::manifest::{self, Origin};
use crate::cargo::pins::Pins;
use crate::compile::Compiled;
use crate::error::refuse;
use crate::files::{self, shown};

const PROJECT_HEADER: &str =
    "# Written by `gopr emit`, which replaces this folder's files when run again.\n";

/// Where a project keeps its copy of the bundled crates.
const BUNDLE: &str = "gopr";

/// Put together here, or gopr itself would carry it.
fn signature() -> String {
    "\0a program built by gopr\0".to_uppercase()
}

/// The Rust that puts the signature in an executable.
pub(crate) fn signature_item() -> String {
    let bytes = signature().into_bytes();
    format!("#[used]\nstatic GOPR_SIGNATURE: [u8; {}] = {bytes:?};\n", bytes.len())
}

fn is_signed(path: &Path) -> bool {
    let is_file = path.symlink_metadata().is_ok_and(|file| file.is_file());
    is_file
        && fs::read(path)
            .is_ok_and(|bytes| memchr::memmem::find(&bytes, signature().as_bytes()).is_some())
}

/// A program's name: its file's stem, or its folder's name.
pub fn program_name(path: &Path) -> String {
    let path = files::absolute(path).unwrap_or(path.to_owned());
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.map_or("main".into(), |name| name.to_string_lossy().into_owned())
}

/// Where an executable goes, and the path that it had to leave to somebody else's file.
pub fn executable_path(name: &str, wanted: Option<&Path>) -> Result<(PathBuf, Option<PathBuf>)> {
    let is_folder =
        |path: &Path| path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/");
    if let Some(file) = wanted.filter(|path| !is_folder(path)) {
        if holds_data(&files::absolute(file)?) {
            return Err(refuse(
                format!("{} is not a compiled program, and would be overwritten", shown(file)),
                "give `-o` another name",
            ));
        }
        return Ok((file.to_owned(), None));
    }
    let folder = wanted.unwrap_or(Path::new("."));
    let first = folder.join(name);
    let numbered = (2..).map(|number| folder.join(format!("{name}-{number}")));
    let mut candidates = [first.clone()].into_iter().chain(numbered);
    let free = candidates
        .find(|path| path.symlink_metadata().is_err() || is_signed(path))
        .context("no name is free")?;
    let taken = (free != first).then_some(first);
    Ok((free, taken))
}

/// Anything but an empty file or a compiled program. A script may be run, but has no zero byte.
fn holds_data(path: &Path) -> bool {
    let Some(file) = path.metadata().ok().filter(|file| file.is_file() && file.len() > 0) else {
        return false;
    };
    file.permissions().mode() & 0o111 == 0 || !fs::read(path).is_ok_and(|bytes| bytes.contains(&0))
}

pub fn install(executable: &Path, destination: &Path) -> Result<()> {
    let bytes = fs::read(executable).context("cannot read the program from the cache")?;
    // Renaming over a device such as /dev/null would replace it.
    if destination.metadata().is_ok_and(|file| !file.is_file()) {
        return fs::write(destination, bytes)
            .with_context(|| format!("cannot write {}", shown(destination)));
    }
    let folder = files::folder_of(destination);
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", shown(folder)))?;
    files::write_atomically(destination, &bytes, 0o777)
}

/// A warning for each of `libraries` that `executable`, installed as `destination`, loads.
pub fn warn_of_native_libraries(
    executable: &Path,
    destination: &Path,
    libraries: &[PathBuf],
) -> Result<Vec<Diagnostic>> {
    let mut warnings = Vec::new();
    for library in libraries {
        let name = library.file_name().unwrap_or_default();
        if memchr::memmem::find(&fs::read(executable)?, name.as_encoded_bytes()).is_some() {
            let message = format!(
                "{} needs the shared library {}, which a package's build script made",
                shown(destination),
                name.display()
            );
            let help = format!("copy {} to the executable's directory", library.display());
            warnings.push(Diagnostic::warning(None, message).help(help));
        }
    }
    Ok(warnings)
}

/// Writes a project that plain `cargo build` builds.
pub fn write_project(compiled: &Compiled, name: &str, folder: &Path) -> Result<()> {
    let is_ours = fs::read_to_string(folder.join("Cargo.toml"))
        .is_ok_and(|text| text.starts_with(PROJECT_HEADER));
    if !is_ours {
        require_unused(folder)?;
    }
    let manifest =
        manifest::write(&package_name(name, compiled), &compiled.dependencies, Path::new(BUNDLE))?;
    let manifest = format!("{PROJECT_HEADER}{manifest}");
    let lock = compiled.pins.clone().over(Pins::bundled()).to_lock_file();
    files::write_all(
        folder,
        [("Cargo.toml", manifest.as_bytes()), ("Cargo.lock", lock.as_bytes())],
    )?;
    let rust = compiled.listing.files();
    let sources = rust.iter().map(|file| (file.name.as_str(), file.text.as_bytes()));
    files::write_all(&folder.join("src"), sources)?;
    for krate in manifest::bundled(&compiled.dependencies) {
        files::unpack(krate, &folder.join(BUNDLE).join(krate.folder))?;
    }
    Ok(())
}

/// Refuses a path that is anything but absent or an empty folder.
pub fn require_unused(folder: &Path) -> Result<()> {
    // `typo/..` leads nowhere yet, but would once `typo` has been made.
    let place = files::absolute(folder)?;
    if place.symlink_metadata().is_ok()
        && !files::names_in(&place).is_ok_and(|names| names.is_empty())
    {
        return Err(refuse(
            format!("{} exists already, and is not an empty folder", shown(folder)),
            "choose another name",
        ));
    }
    Ok(())
}

/// A name that cargo takes for a program, and that none of its dependencies has.
fn package_name(name: &str, compiled: &Compiled) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let is_reserved = ["build", "deps", "examples", "incremental"].contains(&name.as_str());
    let is_taken = compiled
        .dependencies
        .iter()
        .any(|one| one.package == name && !matches!(one.origin, Origin::Registry(_)));
    match name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_reserved && !is_taken {
        true => name,
        false => format!("program-{name}"),
    }
}
