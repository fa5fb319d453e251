//! Paths, and writing files so that nobody sees half of one.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// A path as messages show it.
pub fn shown(path: &Path) -> String {
    let path = path.strip_prefix(".").ok().filter(|rest| !rest.is_empty()).unwrap_or(path);
    path.display().to_string()
}

/// The sorted names in a folder.
pub fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let names =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.is_empty()).unwrap_or(Path::new("."))
}

/// An absolute path without `..`, as cargo reports paths. It need not exist.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    let mut clean = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            clean = clean.canonicalize().unwrap_or(clean);
            clean.pop();
        } else {
            clean.push(component);
        }
    }
    Ok(clean)
}

/// The way from one absolute folder to another absolute path.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(to.components().skip(shared)).collect();
    if way == Path::new("") { ".".into() } else { way }
}

pub fn write_atomically(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".gopr").permissions(Permissions::from_mode(mode));
        let mut file = builder.tempfile_in(folder_of(path))?;
        file.as_file_mut().write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", shown(path)))
}

/// Replaces the text of a user's file, keeping its permissions and any link that leads to it.
pub fn rewrite(path: &Path, text: &str) -> Result<()> {
    let target = path.canonicalize().unwrap_or(path.to_owned());
    let permissions = fs::metadata(&target).map(|file| file.permissions());
    write_atomically(&target, text.as_bytes(), 0o666)?;
    if let Ok(permissions) = permissions {
        fs::set_permissions(&target, permissions)?;
    }
    Ok(())
}

/// Makes `folder` hold these files. One that is right already keeps its modification time.
pub fn write_all<'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|old| old == bytes) {
            fs::create_dir_all(folder_of(&path))
                .and_then(|()| fs::write(&path, bytes))
                .with_context(|| format!("cannot write {}", shown(&path)))?;
        }
    }
    Ok(())
}

/// Writes a bundled crate to `folder`, and removes the Rust files of other versions of it.
pub fn unpack(krate: &gopr_bundle::Crate, folder: &Path) -> Result<()> {
    write_all(folder, krate.files.iter().copied())?;
    let wanted: BTreeSet<PathBuf> = krate.files.iter().map(|(name, _)| folder.join(name)).collect();
    let present =
        WalkDir::new(folder.join("src")).into_iter().flatten().map(|entry| entry.into_path());
    for path in present.chain([folder.join("build.rs")]) {
        if path.is_file() && !wanted.contains(&path) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
