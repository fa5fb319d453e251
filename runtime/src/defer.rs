//! `defer` and `recover`.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use crate::panic::{Panic, Payload, catch, caught, is_raised, take_raised};
use crate::{Any, Func, Ptr, Slice};

/// The calls that a function has deferred, oldest first. It is an ordinary value, so that the
/// body of a loop over an iterator, which is a closure, can capture it.
pub type Defers = Ptr<Slice<Func<(), ()>>>;

/// The panic that a deferred call may recover.
type Recoverable = Rc<Cell<Option<Panic>>>;

thread_local! {
    /// Set just before a deferred call, for the function that it enters to claim.
    static OFFERED: ManuallyDrop<Cell<Option<Recoverable>>> = const { ManuallyDrop::new(Cell::new(None)) };
}

/// Keeps an offer from the other goroutines while the one that made it waits.
#[inline]
pub(crate) fn swap_offer(offer: Option<Recoverable>) -> Option<Recoverable> {
    OFFERED.with(|offered| offered.replace(offer))
}

/// Runs a function's body and then, however it ends, the calls that it has deferred.
pub fn with_defers(defers: &Defers, body: &mut dyn FnMut()) {
    let mut ending = Ending::new(catch(body));
    while !defers.is_empty() {
        let calls = defers.take();
        let call = calls.at(calls.len() - 1).take();
        defers.set(calls.slice(0, calls.len() - 1));
        ending.run(&|| call.call(()));
    }
    ending.resume();
}

/// Runs `body` and then, however it ends, one deferred call, whose parts are those of a [`Func`].
/// Unless the body panics, it allocates nothing.
#[inline]
pub fn deferring<C>(captures: C, call: fn(&C, ()), body: impl FnOnce()) {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(()) if !is_raised() => {
            swap_offer(None);
            call(&captures, ());
        }
        outcome => call_while_panicking(outcome.err(), &|| call(&captures, ())),
    }
}

#[cold]
fn call_while_panicking(payload: Option<Payload>, call: &dyn Fn()) {
    let mut ending = Ending::new(payload.and_then(caught));
    ending.run(call);
    ending.resume();
}

/// How a function is ending, while its deferred calls run.
struct Ending {
    panicking: Option<Panic>,
    /// `runtime.Goexit` cannot be recovered, and outlasts a panic that is.
    exiting: Option<Panic>,
    /// Whether the panic came by returning, and so may continue in that way.
    is_raised: bool,
}

impl Ending {
    fn new(unwinding: Option<Panic>) -> Ending {
        Ending { is_raised: is_raised(), panicking: unwinding.or_else(take_raised), exiting: None }
    }

    fn run(&mut self, call: &dyn Fn()) {
        if let Some(exit) = self.panicking.take_if(|panic| panic.is_goexit()) {
            self.exiting = Some(exit);
        }
        let offer = self.panicking.take().map(|panic| Rc::new(Cell::new(Some(panic))));
        swap_offer(offer.clone());
        let raised = catch(call);
        swap_offer(None);
        self.panicking = offer.and_then(|offer| offer.take());
        if let Some(mut raised) = raised {
            raised.earlier = raised.earlier.or(self.panicking.take().map(Box::new));
            self.panicking = Some(raised);
        }
    }

    fn resume(self) {
        match self.panicking.or(self.exiting) {
            Some(panic) if self.is_raised => panic.raise(),
            Some(panic) => panic.resume(),
            None => {}
        }
    }
}

/// A function's right to recover, which it has only if it is itself the deferred call.
pub struct Recovery(Option<Recoverable>);

impl Recovery {
    /// The first step of every function that calls `recover`. A deferred function that does not,
    /// but calls one that might, claims the right only to keep it from that one.
    pub fn claim() -> Recovery {
        Recovery(swap_offer(None))
    }

    /// `recover()`
    pub fn recover(&self) -> Any {
        self.0.as_ref().and_then(|offer| offer.take()).map_or(Any::NIL, |panic| panic.value)
    }
}
