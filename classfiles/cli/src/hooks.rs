//! The steps of a command. Each takes a lambda that may have the arguments, and may return an error.

use crate::callback::{Fallible, FallibleWithArgs, Hook, Plain, WithArgs};
use crate::command::Command;

impl Command {
    /// The command's work. A command without any prints its help.
    pub fn run__0(&mut self, action: Plain) {
        self.hooks.run = Some(Hook::Plain(action));
    }

    pub fn run__1(&mut self, action: WithArgs) {
        self.hooks.run = Some(Hook::WithArgs(action));
    }

    pub fn run__2(&mut self, action: Fallible) {
        self.hooks.run = Some(Hook::Fallible(action));
    }

    pub fn run__3(&mut self, action: FallibleWithArgs) {
        self.hooks.run = Some(Hook::FallibleWithArgs(action));
    }
}

impl Command {
    /// Runs first, for this command and for each subcommand that has no nearer one.
    pub fn persistent_pre_run__0(&mut self, action: Plain) {
        self.hooks.persistent_pre_run = Some(Hook::Plain(action));
    }

    pub fn persistent_pre_run__1(&mut self, action: WithArgs) {
        self.hooks.persistent_pre_run = Some(Hook::WithArgs(action));
    }

    pub fn persistent_pre_run__2(&mut self, action: Fallible) {
        self.hooks.persistent_pre_run = Some(Hook::Fallible(action));
    }

    pub fn persistent_pre_run__3(&mut self, action: FallibleWithArgs) {
        self.hooks.persistent_pre_run = Some(Hook::FallibleWithArgs(action));
    }
}

impl Command {
    /// Runs before `run`, and before the required flags are checked.
    pub fn pre_run__0(&mut self, action: Plain) {
        self.hooks.pre_run = Some(Hook::Plain(action));
    }

    pub fn pre_run__1(&mut self, action: WithArgs) {
        self.hooks.pre_run = Some(Hook::WithArgs(action));
    }

    pub fn pre_run__2(&mut self, action: Fallible) {
        self.hooks.pre_run = Some(Hook::Fallible(action));
    }

    pub fn pre_run__3(&mut self, action: FallibleWithArgs) {
        self.hooks.pre_run = Some(Hook::FallibleWithArgs(action));
    }
}

impl Command {
    /// Runs after a `run` that succeeded.
    pub fn post_run__0(&mut self, action: Plain) {
        self.hooks.post_run = Some(Hook::Plain(action));
    }

    pub fn post_run__1(&mut self, action: WithArgs) {
        self.hooks.post_run = Some(Hook::WithArgs(action));
    }

    pub fn post_run__2(&mut self, action: Fallible) {
        self.hooks.post_run = Some(Hook::Fallible(action));
    }

    pub fn post_run__3(&mut self, action: FallibleWithArgs) {
        self.hooks.post_run = Some(Hook::FallibleWithArgs(action));
    }
}

impl Command {
    /// Runs last, for this command and for each subcommand that has no nearer one.
    pub fn persistent_post_run__0(&mut self, action: Plain) {
        self.hooks.persistent_post_run = Some(Hook::Plain(action));
    }

    pub fn persistent_post_run__1(&mut self, action: WithArgs) {
        self.hooks.persistent_post_run = Some(Hook::WithArgs(action));
    }

    pub fn persistent_post_run__2(&mut self, action: Fallible) {
        self.hooks.persistent_post_run = Some(Hook::Fallible(action));
    }

    pub fn persistent_post_run__3(&mut self, action: FallibleWithArgs) {
        self.hooks.persistent_post_run = Some(Hook::FallibleWithArgs(action));
    }
}
