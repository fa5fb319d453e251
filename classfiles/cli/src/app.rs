//! The root command, with the settings that apply to the whole tool.

use std::ops::{Deref, DerefMut};

use gopr_runtime::Func;

use crate::command::Command;
use crate::failure::{Outcome, attempt};

/// The base class of an `_app.gox` file: a [`Command`], with the settings of the whole tool.
#[derive(Clone, Default)]
pub struct App {
    command: Command,
    initializers: Vec<Func<(), ()>>,
    finalizers: Vec<Func<(), ()>>,
    pub(crate) traverses_hooks: bool,
    pub(crate) has_plugins: bool,
}

impl App {
    /// Runs once the flags are read, before any command's hooks.
    pub fn on_initialize(&mut self, action: Func<(), ()>) {
        self.initializers.push(action);
    }

    /// Runs after a command's hooks, even if one of them failed.
    pub fn on_finalize(&mut self, action: Func<(), ()>) {
        self.finalizers.push(action);
    }

    /// Runs the persistent hooks of every parent, instead of the nearest one alone.
    pub fn traverse_run_hooks(&mut self) {
        self.traverses_hooks = true;
    }

    /// Lets `tool NAME` run the program `tool-NAME` on PATH, where there is no such command.
    pub fn plugins(&mut self) {
        self.has_plugins = true;
    }

    /// Runs the initializers, then `action` if they succeed, then the finalizers in either case.
    /// Returns the first failure.
    pub(crate) fn run_with_lifecycle_hooks(&self, action: impl FnOnce() -> Outcome) -> Outcome {
        let run_hooks =
            |hooks: &[Func<(), ()>]| hooks.iter().try_for_each(|hook| attempt(|| hook.call(())));
        let outcome = run_hooks(&self.initializers).and_then(|()| action());
        outcome.and(run_hooks(&self.finalizers))
    }
}

impl Deref for App {
    type Target = Command;

    fn deref(&self) -> &Command {
        &self.command
    }
}

impl DerefMut for App {
    fn deref_mut(&mut self) -> &mut Command {
        &mut self.command
    }
}
