//! Programs on PATH as commands: `tool-NAME` for `tool NAME`, `tool-book-NAME` for `tool book NAME`.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::route::Route;
use crate::tool::{NodeId, Tool};

/// Becomes the plugin that the first argument names, if there is one. It gets all other words.
pub fn run_if_named(tool: &Tool, route: &Route) -> Outcome {
    let word = route.arguments.first().filter(|_| route.may_name_command);
    let name = word.and_then(|word| word.to_str()).filter(|name| !name.contains('/'));
    let Some((name, prefix)) = name.zip(prefix(tool, route.node)) else { return Ok(()) };
    let mut paths = folders().into_iter().map(|folder| folder.join(format!("{prefix}{name}")));
    let Some(program) = paths.find(|path| is_program(path)) else { return Ok(()) };

    let (before, after) = route.rest.split_at(route.first_argument_at);
    let error = gopr_runtime::replace_process(
        std::process::Command::new(&program).args(before).args(&after[1..]),
    );
    Err(Failure::Command(format!("cannot run the plugin {}: {error}", program.display())))
}

/// The plugins directly under a command.
pub fn names(tool: &Tool, node: NodeId) -> BTreeSet<String> {
    let Some(prefix) = prefix(tool, node) else { return BTreeSet::new() };
    let is_deeper = |name: &str| {
        let first = name.split('-').next().unwrap_or(name);
        tool.child(node, first.as_ref()).is_some_and(|it| first == name || tool.has_commands(it))
    };
    let entries = folders().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    entries
        .filter_map(|entry| {
            let name = entry.file_name().to_str()?.strip_prefix(&prefix)?.to_owned();
            (!is_deeper(&name) && is_program(&entry.path())).then_some(name)
        })
        .collect()
}

/// How the names of a command's plugins start, if it can have any.
fn prefix(tool: &Tool, node: NodeId) -> Option<String> {
    (tool.app.has_plugins && tool.has_commands(node)).then(|| tool.joined_names(node, "-") + "-")
}

/// As in Go, a relative entry of PATH is not trusted: it would run whatever lies in the current folder.
fn folders() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
