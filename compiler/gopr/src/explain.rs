//! `gopr explain`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use gopr_driver::analysis::{Analysis, Goal, analyse, shown_rust_file};
use gopr_driver::files::{self, shown};
use gopr_driver::project::Purpose;
use gopr_driver::{Failure, Report, Session, output, refuse};
use gopr_explain::{Explainer, Line};

use crate::arguments::ExplainOptions;
use crate::console;

pub fn run(session: &Session, options: &ExplainOptions, report: &mut Report) -> Result<()> {
    let (path, line) = split_line(&options.path);
    let goal = match &options.html {
        Some(page) => check_page_name(page).map(|()| Goal::Rust)?,
        None if options.tokens || options.ast => Goal::Syntax,
        None => Goal::Names,
    };
    let analysis = analyse(session, &path, Purpose::Check, goal, report)?;
    let explainer = Explainer {
        sources: &report.sources,
        input: &analysis.input,
        options: &analysis.options,
        record: &analysis.record,
        show: &|file| shown_rust_file(session, file),
        only: line.map(|line| find_line(&analysis, report, &path, line)).transpose()?,
    };
    match &options.html {
        Some(page) => {
            let emitted = analysis.emitted.as_ref().ok_or(Failure::Reported)?;
            let html = explainer.page(&output::program_name(&path), emitted);
            files::rewrite(page, &html)?;
        }
        None if goal == Goal::Names => console::print(&explainer.text())?,
        None => {
            let tokens = options.tokens.then(|| explainer.tokens());
            let parts = tokens.into_iter().chain(options.ast.then(|| explainer.trees()));
            console::print(&Vec::from_iter(parts).join("\n"))?;
        }
    }
    report.stop_on_errors()
}

/// `PATH:LINE`, unless a file has that very name.
fn split_line(target: &Path) -> (PathBuf, Option<usize>) {
    let parts = target.to_str().filter(|_| !target.exists()).and_then(|it| it.rsplit_once(':'));
    match parts.and_then(|(path, line)| Some((path, line.parse().ok()?))) {
        Some((path, line)) => (path.into(), Some(line)),
        None => (target.to_owned(), None),
    }
}

fn find_line(analysis: &Analysis, report: &Report, path: &Path, line: usize) -> Result<Line> {
    let Some(file) = analysis.file(path, report) else {
        let message =
            format!("{} is not one of the program's files, so it has no lines", shown(path));
        return Err(refuse(message, format!("name a source file, as in `main.xgo:{line}`")));
    };
    let count = report.sources.file(file).text.lines().count();
    if !(1..=count).contains(&line) {
        let message = format!("{} has no line {line}", shown(path));
        return Err(refuse(message, format!("lines count from 1, and it has {count}")));
    }
    Ok((file, line))
}

/// Keeps a slip such as `--html main.plot` from costing a file.
fn check_page_name(page: &Path) -> Result<()> {
    let is_html = page.extension().is_some_and(|it| it == "html" || it == "htm");
    if page.exists() && !is_html {
        let message = format!("{} exists, and is not a page", shown(page));
        return Err(refuse(message, "give `--html` a name that ends in `.html`"));
    }
    Ok(())
}
