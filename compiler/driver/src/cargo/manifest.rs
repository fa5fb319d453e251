//! Writes the Cargo.toml of a generated package.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gopr_manifest::Word;
use toml::{Table, Value};

use crate::inputs::Digest;

/// The profile of the cache's libraries. The user's settings for `release` do not reach it.
pub const PROFILE: &str = "gopr";

#[derive(Clone)]
pub struct Dependency {
    /// What the depending code calls it.
    pub name: String,
    pub package: String,
    pub origin: Origin,
    pub features: Vec<String>,
    pub default_features: bool,
    /// Where gop.mod asks for it.
    pub module: Option<Word>,
}

#[derive(Clone)]
pub enum Origin {
    Bundle(&'static gopr_bundle::Crate),
    Folder(PathBuf),
    /// With a version requirement.
    Registry(String),
    Git {
        url: String,
        reference: GitReference,
    },
}

#[derive(Clone)]
pub enum GitReference {
    DefaultBranch,
    Branch(String),
    Tag(String),
    /// A commit or a tag.
    Revision(String),
}

impl GitReference {
    /// As cargo spells it.
    pub fn as_pair(&self) -> Option<(&'static str, &str)> {
        match self {
            GitReference::DefaultBranch => None,
            GitReference::Branch(name) => Some(("branch", name)),
            GitReference::Tag(name) => Some(("tag", name)),
            GitReference::Revision(name) => Some(("rev", name)),
        }
    }
}

impl Dependency {
    pub fn new(name: &str, package: &str, origin: Origin) -> Dependency {
        let (name, package) = (name.to_owned(), package.to_owned());
        Dependency {
            name,
            package,
            origin,
            features: Vec::new(),
            default_features: true,
            module: None,
        }
    }

    pub fn bundled(krate: &'static gopr_bundle::Crate) -> Dependency {
        Dependency::new(krate.name, krate.package, Origin::Bundle(krate))
    }

    fn to_toml(&self, bundle: &Path) -> Result<Value> {
        let mut table = Table::new();
        let mut set = |key: &str, value: Value| table.insert(key.to_owned(), value);
        set("package", self.package.as_str().into());
        match &self.origin {
            Origin::Bundle(krate) => set("path", path_value(&bundle.join(krate.folder))?),
            Origin::Folder(folder) => set("path", path_value(folder)?),
            Origin::Registry(version) => set("version", version.as_str().into()),
            Origin::Git { url, reference } => {
                set("git", url.as_str().into());
                reference.as_pair().and_then(|(kind, name)| set(kind, name.into()))
            }
        };
        if !self.default_features {
            set("default-features", false.into());
        }
        if !self.features.is_empty() {
            set("features", self.features.clone().into());
        }
        Ok(table.into())
    }
}

fn path_value(path: &Path) -> Result<Value> {
    Ok(path.to_str().with_context(|| format!("cargo cannot use {path:?}: it is not UTF-8"))?.into())
}

/// The bundled crates that a package with these dependencies needs.
pub fn bundled(dependencies: &[Dependency]) -> Vec<&'static gopr_bundle::Crate> {
    gopr_bundle::closure(dependencies.iter().filter_map(|dependency| match dependency.origin {
        Origin::Bundle(krate) => Some(krate),
        _ => None,
    }))
}

/// Covers the dependencies, the sources of the bundled ones, and the versions that those prefer.
pub fn digest(dependencies: &[Dependency]) -> Result<Digest> {
    let sources: Vec<u128> = bundled(dependencies).iter().map(|krate| krate.digest).collect();
    Ok(Digest::of((write("", dependencies, Path::new(""))?, sources, gopr_bundle::LOCK)))
}

/// A package that depends on the runtime and `dependencies`, with the bundled crates in `bundle`.
pub fn write(name: &str, dependencies: &[Dependency], bundle: &Path) -> Result<String> {
    let runtime = Dependency::bundled(gopr_bundle::runtime());
    let all = write_dependencies(dependencies.iter().chain([&runtime]), bundle)?;
    let patch = write_dependencies([&runtime], bundle)?;
    let excluded = path_value(bundle)?;
    // Go's integers wrap, and `defer` and `recover` rest on unwinding.
    let manifest = toml::toml! {
        dependencies = all

        [package]
        name = name
        version = "0.1.0"
        edition = "2024"

        [workspace]
        exclude = [excluded]

        [patch]
        crates-io = patch

        [lints.cargo]
        unused_dependencies = "allow"

        [profile.dev]
        overflow-checks = false

        [profile.gopr]
        inherits = "release"
        opt-level = 3
        debug = false
        incremental = false
        lto = false
        overflow-checks = false
        debug-assertions = false
        panic = "unwind"

        // Across units, the accessors of its thread-locals are not inlined. One unit also takes
        // less CPU time, and the crates that depend on it compile meanwhile.
        [profile.gopr.package.gopr-runtime]
        codegen-units = 1

        [profile.gopr.build-override]
        opt-level = 0
    };
    Ok(manifest.to_string())
}

/// The package `name`, whose `library` has this name and this file as its root.
pub fn write_for_file(
    name: &str,
    library: (&str, &Path),
    dependencies: &[Dependency],
) -> Result<String> {
    let all = write_dependencies(dependencies, Path::new(""))?;
    let (library, path) = (library.0, path_value(library.1)?);
    let manifest = toml::toml! {
        dependencies = all

        [package]
        name = name
        version = "0.1.0"
        edition = "2024"

        [lib]
        name = library
        path = path

        [lints.cargo]
        unused_dependencies = "allow"
    };
    Ok(manifest.to_string())
}

fn write_dependencies<'a>(
    dependencies: impl IntoIterator<Item = &'a Dependency>,
    bundle: &Path,
) -> Result<Table> {
    dependencies.into_iter().map(|one| Ok((one.name.clone(), one.to_toml(bundle)?))).collect()
}
