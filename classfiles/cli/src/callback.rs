//! The lambdas that a command stores: its hooks and its completers.

use std::rc::Rc;

use gopr_runtime::{Error, Func, Slice, Str};

use crate::failure::{Outcome, attempt, fail__1};

/// Maps the preceding arguments and the prefix being completed to completion candidates.
pub(crate) type Completer = Rc<dyn Fn(Slice<Str>, Str) -> Slice<Str>>;

pub(crate) type Plain = Func<(), ()>;
pub(crate) type WithArgs = Func<(Slice<Str>,), ()>;
pub(crate) type Fallible = Func<(), Error>;
pub(crate) type FallibleWithArgs = Func<(Slice<Str>,), Error>;

#[derive(Clone)]
pub(crate) enum Hook {
    Plain(Plain),
    WithArgs(WithArgs),
    Fallible(Fallible),
    FallibleWithArgs(FallibleWithArgs),
}

#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub persistent_pre_run: Option<Hook>,
    pub pre_run: Option<Hook>,
    pub run: Option<Hook>,
    pub post_run: Option<Hook>,
    pub persistent_post_run: Option<Hook>,
}

impl Hook {
    pub fn takes_arguments(&self) -> bool {
        matches!(self, Hook::WithArgs(_) | Hook::FallibleWithArgs(_))
    }

    pub fn call(&self, arguments: &Slice<Str>) -> Outcome {
        attempt(|| match self {
            Hook::Plain(action) => action.call(()),
            Hook::WithArgs(action) => action.call((arguments.clone(),)),
            Hook::Fallible(action) => fail__1(action.call(())),
            Hook::FallibleWithArgs(action) => fail__1(action.call((arguments.clone(),))),
        })
    }
}
