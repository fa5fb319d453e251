//! How a command reports diagnostics and fails.

use std::fmt;

use anyhow::Result;
use gopr_source::{Diagnostic, Sources};

/// The texts that a command has read, and what it has to say about them.
#[derive(Default)]
pub struct Report {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Fails with [`Failure::Reported`] if there is an error among the diagnostics.
    pub fn stop_on_errors(&self) -> Result<()> {
        match gopr_source::has_errors(&self.diagnostics) {
            true => Err(Failure::Reported.into()),
            false => Ok(()),
        }
    }
}

/// An error that is the user's to mend, as opposed to a failure of the system.
#[derive(Debug)]
pub enum Failure {
    /// The errors are in the command's [`Report`].
    Reported,
    Diagnostic(Diagnostic),
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Reported => formatter.write_str("there are errors"),
            Failure::Diagnostic(diagnostic) => formatter.write_str(&diagnostic.message),
        }
    }
}

impl std::error::Error for Failure {}

/// Stops a command with one message and the way out.
pub fn refuse(message: impl Into<String>, help: impl AsRef<str>) -> anyhow::Error {
    fail(Diagnostic::error(None, message).help(help))
}

pub fn fail(diagnostic: Diagnostic) -> anyhow::Error {
    Failure::Diagnostic(diagnostic).into()
}

/// An error of any kind as the user is shown it; `None` if it is in the [`Report`] already.
pub fn diagnostic_of(error: anyhow::Error) -> Option<Diagnostic> {
    match error.downcast() {
        Ok(Failure::Reported) => None,
        Ok(Failure::Diagnostic(diagnostic)) => Some(diagnostic),
        Err(other) => Some(Diagnostic::error(None, format!("{other:#}"))),
    }
}
