//! Go's `os/signal`: hearing of signals on channels.

use gopr_runtime::signal::{Response, next_caught, respond};
use gopr_runtime::{Any, Chan, Func, Map, Rest, SendOnly, Slice, go, select, variable};
use gopr_std_base::support::error;
use gopr_std_time::context::{CancelFunc, Context, ContextMethods, WithCancelCause};

use crate::os::{Signal, SignalMethods};
use crate::syscall::{self, SIGNAL};

const MAX_SIGNAL: syscall::Signal = 64;

/// The channels that want each signal, by its number.
fn listeners() -> Map<syscall::Signal, Slice<Chan<Signal>>> {
    variable!(Map<syscall::Signal, Slice<Chan<Signal>>>, Map::make()).get()
}

/// None means all.
fn numbers(signals: &[Signal]) -> Vec<syscall::Signal> {
    if signals.is_empty() {
        return (1..=MAX_SIGNAL).collect();
    }
    let numbers = signals.iter().filter_map(|signal| signal.get(&SIGNAL).copied());
    numbers.filter(|number| (1..=MAX_SIGNAL).contains(number)).collect()
}

fn set_response(number: syscall::Signal, response: Response) {
    if let Err(failure) = respond(number as i32, response) {
        gopr_runtime::stop(&failure);
    }
}

fn deliver() {
    while let Ok(number) = next_caught().map(i64::from) {
        for channel in listeners().get(&number).iter() {
            channel.try_send(Any::new(&SIGNAL, number));
        }
    }
}

/// Sends these signals, or all if none is named, on `c`. One that `c` has no room for is lost.
#[track_caller]
pub fn Notify(c: &SendOnly<Signal>, sig: Rest<Signal>) {
    if c.is_nil() {
        gopr_runtime::panic_text("os/signal: Notify using nil channel");
    }
    for number in numbers(sig) {
        set_response(number, Response::Catch);
        if !listeners().get(&number).iter().any(|channel| channel == *c) {
            listeners().update(&number, |channels| channels.push(c.clone()));
        }
    }
    if !variable!(bool, false).replace(true) {
        go(Func::new((), |(), ()| deliver()));
    }
}

/// Sends no more signals on `c`.
pub fn Stop(c: &SendOnly<Signal>) {
    for (number, channels) in listeners().iter() {
        match channels.iter().filter(|channel| channel != c).collect::<Slice<_>>() {
            others if others.is_empty() => release(number, Response::Usual),
            others => listeners().set(&number, others),
        }
    }
}

fn release(number: syscall::Signal, response: Response) {
    listeners().delete(&number);
    set_response(number, response);
}

/// Makes these signals, or all if none is named, do nothing.
pub fn Ignore(sig: Rest<Signal>) {
    numbers(sig).into_iter().for_each(|number| release(number, Response::Ignore));
}

/// Undoes `Notify` for these signals, or for all if none is named. An ignored signal stays ignored.
pub fn Reset(sig: Rest<Signal>) {
    let caught = numbers(sig).into_iter().filter(|number| !listeners().get(number).is_empty());
    caught.for_each(|number| release(number, Response::Usual));
}

/// A context that also ends when one of the signals comes. The function stops listening.
#[track_caller]
pub fn NotifyContext(parent: &Context, signals: Rest<Signal>) -> (Context, CancelFunc) {
    let ((context, cancel), caught) = (WithCancelCause(parent), Chan::make(1));
    Notify(&caught, signals);
    go(Func::new(
        (caught.clone(), context.Done(), cancel.clone()),
        |(caught, done, cancel), ()| {
            let signal = caught.receiving();
            if select(&[&signal, &done.receiving()], false) == 0 {
                cancel.call((error(format!("{} signal received", signal.received().0.String())),));
            }
        },
    ));
    let stop = Func::new((caught, cancel), |(caught, cancel), ()| {
        cancel.call((Any::NIL,));
        Stop(caught);
    });
    (context, stop)
}
