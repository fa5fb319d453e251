//! The methods of `Command` that register argument validators, which `validate` applies.

use gopr_runtime::{Error, Func, Slice, Str, Variadic, stop};

use crate::command::{Command, Validator};

impl Command {
    /// Refuses any argument.
    pub fn no_args(&mut self) {
        self.exact_args(0);
    }

    /// Accepts any arguments, even one that looks like a mistyped subcommand.
    pub fn arbitrary_args(&mut self) {
        self.minimum_n_args(0);
    }

    /// Needs just so many arguments.
    pub fn exact_args(&mut self, count: usize) {
        self.range_args(count, count);
    }

    /// Needs at least so many arguments.
    pub fn minimum_n_args(&mut self, least: usize) {
        self.range_args(least, usize::MAX);
    }

    /// Takes at most so many arguments.
    pub fn maximum_n_args(&mut self, most: usize) {
        self.range_args(0, most);
    }

    /// Needs from `least` to `most` arguments.
    pub fn range_args(&mut self, least: usize, most: usize) {
        if least > most {
            stop(&format!("no command can have at least {least} and at most {most} arguments"));
        }
        self.validators.push(Validator::Count(least..=most));
    }

    /// The arguments that completion offers. A tab in one starts its description.
    pub fn valid_args(&mut self, words: Variadic<String>) {
        self.ValidArgs.extend(words);
    }

    /// Refuses an argument that is not among the `validArgs`.
    pub fn only_valid_args(&mut self) {
        self.validators.push(Validator::OnlyValid);
    }

    /// Refuses the arguments if the lambda returns an error.
    pub fn check_args(&mut self, check: Func<(Slice<Str>,), Error>) {
        self.validators.push(Validator::Custom(check));
    }

    /// How many arguments the validators allow at most.
    pub(crate) fn most_arguments(&self) -> usize {
        let limits = self.validators.iter().filter_map(|validator| match validator {
            Validator::Count(allowed) => Some(*allowed.end()),
            _ => None,
        });
        limits.min().unwrap_or(usize::MAX)
    }
}
