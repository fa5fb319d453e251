//! What gopr itself writes to the terminal.

use std::io::{self, IsTerminal, Write};
use std::{env, panic};

use anyhow::{Context, Result};
use gopr_driver::Report;

/// Prints the diagnostics gathered so far, and forgets them.
pub fn show(report: &mut Report) {
    let colour =
        io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let diagnostics = report.diagnostics.drain(..);
    let text: String =
        diagnostics.map(|diagnostic| diagnostic.render(&report.sources, colour)).collect();
    // With nowhere to complain, the exit status must do.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Does a piece of work, prints whatever is left to say about it, and tells whether it succeeded.
pub fn attempt(work: impl FnOnce(&mut Report) -> Result<()>) -> bool {
    let mut report = Report::default();
    let outcome = work(&mut report);
    let succeeded = outcome.is_ok();
    report.diagnostics.extend(outcome.err().and_then(gopr_driver::diagnostic_of));
    show(&mut report);
    succeeded
}

/// Writes to stdout. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the output"),
    }
}

pub fn own_up_to_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        eprintln!(
            "error: gopr crashed. This is a bug in gopr, not a mistake in your program; please report it."
        );
        usual(info);
    }));
}
