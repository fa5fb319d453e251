//! The files and environment variables that one step of a cargo build read.
//!
//! Cargo's JSON messages do not list them. rustc writes them to a dep-info file beside each
//! artifact, and cargo keeps each build script's stdout in a location that it does not document.
//! Both functions return `None` if their file is not found, and the caller then caches nothing.

use std::fs;
use std::path::{Path, PathBuf};

#[derive(Debug, Default, PartialEq)]
pub struct DependencyInfo {
    /// Files and directories; a relative path starts at the package's directory.
    pub paths: Vec<PathBuf>,
    pub variables: Vec<String>,
}

impl DependencyInfo {
    /// What rustc read to compile `artifact`.
    pub fn read_for_artifact(artifact: &Path) -> Option<DependencyInfo> {
        let stem = artifact.file_stem()?.to_str()?;
        let stem = if artifact.extension().is_some() { stem.strip_prefix("lib")? } else { stem };
        let text = fs::read_to_string(artifact.with_file_name(format!("{stem}.d"))).ok()?;
        Some(parse_dep_info(&text)).filter(|info| !info.paths.is_empty())
    }

    /// What the build script with this `OUT_DIR` declared.
    pub fn read_for_build_script(out_dir: &Path) -> Option<DependencyInfo> {
        let stdout = fs::read(out_dir.with_file_name("run").join("stdout")).ok()?;
        Some(parse_build_script_output(&String::from_utf8_lossy(&stdout)))
    }
}

fn parse_dep_info(text: &str) -> DependencyInfo {
    let mut info = DependencyInfo::default();
    for line in text.lines() {
        if let Some(variable) = line.strip_prefix("# env-dep:") {
            info.variables.push(variable.split_once('=').map_or(variable, |(name, _)| name).into());
        } else if let Some(path) = line.strip_suffix(':') {
            info.paths.push(path.replace("\\ ", " ").into());
        }
    }
    info
}

fn parse_build_script_output(text: &str) -> DependencyInfo {
    let mut info = DependencyInfo::default();
    let instructions = text.lines().map(str::trim).filter_map(|line| {
        line.strip_prefix("cargo::").or_else(|| line.strip_prefix("cargo:"))?.split_once('=')
    });
    for instruction in instructions {
        match instruction {
            ("rerun-if-changed", path) => info.paths.push(path.into()),
            ("rerun-if-env-changed", name) => info.variables.push(name.into()),
            _ => {}
        }
    }
    // Cargo's rule for a script that declares nothing: it depends on the whole package.
    if info == DependencyInfo::default() {
        info.paths.push(PathBuf::new());
    }
    info
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_info(paths: &[&str], variables: &[&str]) -> DependencyInfo {
        DependencyInfo {
            paths: paths.iter().map(PathBuf::from).collect(),
            variables: variables.iter().map(|name| name.to_string()).collect(),
        }
    }

    #[test]
    fn dep_info_lists_sources_and_both_set_and_unset_variables() {
        let text = "a.d: src/lib.rs my\\ file\n\nsrc/lib.rs:\nmy\\ file:\n\n# env-dep:UNSET\n# env-dep:URL=a=b:\n";
        assert_eq!(parse_dep_info(text), make_info(&["src/lib.rs", "my file"], &["UNSET", "URL"]));
    }

    #[test]
    fn build_script_instructions_have_one_or_two_colons() {
        let text = "cargo:rerun-if-changed=a=b\nnoise\ncargo::rerun-if-env-changed=CC\n";
        assert_eq!(parse_build_script_output(text), make_info(&["a=b"], &["CC"]));
        assert_eq!(parse_build_script_output("cargo::rustc-cfg=x\n"), make_info(&[""], &[]));
    }

    #[test]
    fn a_missing_file_is_not_an_empty_list() {
        let directory = Path::new("/nonexistent/out");
        assert_eq!(DependencyInfo::read_for_build_script(directory), None);
        assert_eq!(DependencyInfo::read_for_artifact(&directory.join("liba.rlib")), None);
    }
}
