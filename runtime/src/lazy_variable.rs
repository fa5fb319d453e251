//! The storage of a package's variable, which [`variable!`](crate::variable) declares.

use std::cell::Cell;
use std::thread::LocalKey;

use crate::{Ptr, Value, Var};

/// The variable is never freed, so a pointer to it needs no reference count.
pub struct LazyVariable<T: 'static>(Cell<Option<&'static Var<T>>>);

impl<T: Value> LazyVariable<T> {
    #[expect(clippy::new_without_default, reason = "it is only used in constants")]
    pub const fn new() -> Self {
        LazyVariable(Cell::new(None))
    }

    #[inline(always)]
    pub fn get_pointer(key: &'static LocalKey<Self>, create_value: fn() -> T) -> Ptr<T> {
        // Unlike `with`, `try_with` is inlined into every module.
        let variable = key.try_with(|it| it.0.get()).ok().flatten();
        let variable = variable.unwrap_or_else(|| Self::initialize(key, create_value));
        // SAFETY: the variable lives for ever.
        unsafe { Ptr::within(None, variable) }.clone()
    }

    #[cold]
    #[inline(never)]
    fn initialize(key: &'static LocalKey<Self>, create_value: fn() -> T) -> &'static Var<T> {
        let variable = Box::leak(Box::new(Var::new(create_value())));
        key.with(|it| it.0.set(Some(variable)));
        variable
    }
}
