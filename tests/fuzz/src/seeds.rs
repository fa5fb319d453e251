//! The repository's own programs, manifests and packages.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The path and text of each file below `folders` whose name has one of `endings`.
pub fn files(folders: &[&str], endings: &[&str]) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries =
        folders.iter().flat_map(|folder| WalkDir::new(root.join(folder)).sort_by_file_name());
    let paths = entries.map(|entry| entry.expect("the repository is readable").into_path());
    paths
        .filter(|path| endings.iter().any(|ending| path.to_string_lossy().ends_with(ending)))
        .filter_map(|path| Some((path.clone(), std::fs::read_to_string(path).ok()?)))
        .collect()
}

pub fn texts(folders: &[&str], endings: &[&str]) -> Vec<String> {
    files(folders, endings).into_iter().map(|(_, text)| text).collect()
}

/// The fenced blocks of one language in the manual.
pub fn snippets(language: &str) -> Vec<String> {
    let fence = format!("```{language}\n");
    let pages = texts(&["docs"], &[".md"]);
    let blocks = pages.iter().flat_map(|page| page.split(&fence).skip(1));
    blocks.filter_map(|block| Some(block.split_once("```")?.0.to_owned())).collect()
}
