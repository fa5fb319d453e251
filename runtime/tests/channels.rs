//! Goroutines, channels and `select`, as emitted code uses them.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::rc::Rc;

use gopr_runtime::goroutine::{self, Readiness, sleep, yield_now};
use gopr_runtime::prelude::*;
use gopr_runtime::{
    Defers, Handle, Recovery, checkpoint, collect_cycles, panic_text, record, select, with_defers,
};

const MILLISECOND: i64 = 1_000_000;

fn go(body: impl Fn() + 'static) {
    gopr_runtime::go(Func::from_fn(move |()| body()));
}

/// Runs `body` with one deferred call.
fn deferring(deferred: impl Fn() + 'static, mut body: impl FnMut()) {
    let defers = Defers::new(Slice::new([Func::from_fn(move |()| deferred())]));
    with_defers(&defers, &mut body);
}

/// The message of the panic that `body` ends in.
fn panic_of(body: impl FnMut()) -> String {
    let recovered = Ptr::<Any>::zeroed();
    let shared = recovered.clone();
    deferring(move || shared.set(Recovery::claim().recover()), body);
    recovered.get().description().unwrap_or_default().to_string()
}

fn drain<T: gopr_runtime::Value>(channel: &Chan<T>, count: usize) -> Vec<T> {
    (0..count).map(|_| channel.receive()).collect()
}

#[test]
fn values_arrive_in_order_whatever_the_capacity() {
    for capacity in [0, 1, 3, 1000] {
        let channel = Chan::<Str>::make(capacity);
        let sender = channel.clone();
        go(move || {
            (0..100).for_each(|number| sender.send(format!("#{number}").into()));
            sender.close();
        });
        let expected: Vec<Str> = (0..100).map(|number| format!("#{number}").into()).collect();
        assert_eq!(drain(&channel, 100), expected);
        assert_eq!(channel.receive_ok(), (Str::EMPTY, false));
    }
}

#[test]
fn the_newest_goroutine_runs_first_and_the_rest_in_order() {
    let order = Chan::<i64>::make(5);
    for number in 0..5 {
        let order = order.clone();
        go(move || order.send(number));
    }
    yield_now();
    assert_eq!(drain(&order, 5), [4, 0, 1, 2, 3]);
}

#[test]
fn misuse_panics_with_the_messages_of_go() {
    let channel = Chan::<Str>::make(0);
    let closer = channel.clone();
    go(move || closer.close());
    assert_eq!(panic_of(|| channel.send("blocked".into())), "send on closed channel");
    assert_eq!(panic_of(|| channel.close()), "close of closed channel");
    assert_eq!(panic_of(|| Chan::<i64>::default().close()), "close of nil channel");
    assert_eq!(panic_of(|| _ = Chan::<i64>::make(-1)), "makechan: size out of range");
}

#[test]
fn select_picks_evenly_among_ready_cases() {
    let (closed, never) = (Chan::<()>::make(0), Chan::<()>::default());
    closed.close();
    let mut counts = [0; 4];
    for _ in 0..6000 {
        let [a, b, c, d] = [&closed, &never, &closed, &closed].map(Chan::receiving);
        counts[select(&[&a, &b, &c, &d], true)] += 1;
    }
    assert!(counts[1] == 0 && [0, 2, 3].iter().all(|&case| counts[case] > 1500), "{counts:?}");
    assert_eq!(select(&[&never.receiving()], true), 1);
}

#[test]
fn a_waiting_select_performs_only_one_case() {
    let (input, output) = (Chan::<i64>::make(0), Chan::<Str>::make(0));
    let sender = input.clone();
    go(move || (1..=100).for_each(|number| sender.send(number)));
    for number in 1..=100 {
        let (receiving, sending) = (input.receiving(), output.sending("unwanted".into()));
        assert_eq!(select(&[&sending, &receiving], false), 1);
        assert_eq!(receiving.received(), (number, true));
    }
    assert_eq!(output.try_receive(), None);
}

#[test]
fn a_cycle_through_a_buffer_is_freed() {
    struct Letter {
        reply: Var<Chan<Letter>>,
        witness: Var<Handle<Rc<()>>>,
    }
    record!(Letter { reply, witness });

    let (alive, channel) = (Rc::new(()), Chan::make(2));
    let witness = Handle::new(alive.clone()).into();
    channel.send(Letter { reply: channel.clone().into(), witness });
    collect_cycles();
    assert_eq!(Rc::strong_count(&alive), 2);
    drop(channel);
    collect_cycles();
    assert_eq!(Rc::strong_count(&alive), 1);
}

#[test]
fn more_goroutines_than_the_system_allows_mappings_can_wait_at_once() {
    let count = if cfg!(feature = "system-allocator") { 20 } else { 100_000 };
    let (start, results) = (Chan::<()>::make(0), Chan::<i64>::make(0));
    for number in 0..count {
        let (start, results) = (start.clone(), results.clone());
        go(move || {
            start.receive();
            results.send(number);
        });
    }
    yield_now();
    assert_eq!(goroutine::count() as i64, count + 1);
    start.close();
    assert_eq!(drain(&results, count as usize).iter().sum::<i64>(), count * (count - 1) / 2);
}

#[test]
fn a_goroutine_recurses_a_million_deep() {
    fn depth(left: i64) -> i64 {
        if left == 0 { 0 } else { std::hint::black_box(depth(left - 1)) + 1 }
    }
    let result = Chan::make(0);
    let sender = result.clone();
    go(move || sender.send(depth(1_000_000)));
    assert_eq!(result.receive(), 1_000_000);
}

#[test]
fn sleepers_wake_in_the_order_of_their_deadlines() {
    let order = Chan::<i64>::make(0);
    for delay in [400, 1, 200] {
        let order = order.clone();
        go(move || {
            sleep(delay * MILLISECOND);
            order.send(delay);
        });
    }
    assert_eq!(drain(&order, 3), [1, 200, 400]);
}

#[test]
fn neither_a_spin_nor_a_rally_starves_a_sleeper() {
    let (has_woken, ball) = (Ptr::new(false), Chan::<()>::make(0));
    let (flag, partner) = (has_woken.clone(), ball.clone());
    go(move || while partner.receive_ok().1 {});
    go(move || {
        for _ in 0..2 {
            sleep(MILLISECOND);
            flag.set(true);
        }
    });
    while !has_woken.take() {
        checkpoint();
    }
    while !has_woken.take() {
        ball.send(());
    }
    ball.close();
    yield_now();
    assert_eq!(goroutine::count(), 1);
}

#[test]
fn a_read_lets_the_writer_run() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let writer = RefCell::new(writer);
    go(move || {
        sleep(MILLISECOND);
        writer.borrow_mut().write_all(b"!").unwrap();
    });
    assert!(goroutine::wait_until(reader.as_raw_fd(), Readiness::Readable));
    assert_eq!(reader.read(&mut [0; 8]).unwrap(), 1);
}

#[test]
fn a_goroutine_cannot_recover_the_panic_of_another() {
    let stolen = Chan::<Any>::make(0);
    let thief = stolen.clone();
    go(move || thief.send(Recovery::claim().recover()));
    let wait = move || assert!(stolen.receive().is_nil());
    let still_panicking = || deferring(wait.clone(), || gopr_runtime::runtime_error("mine"));
    assert_eq!(panic_of(still_panicking), "runtime error: mine");
}

#[test]
fn goexit_runs_deferred_calls_and_cannot_be_recovered() {
    let steps = Chan::<Str>::make(3);
    let log = steps.clone();
    go(move || {
        let deferred_log = log.clone();
        let deferred = move || {
            if !Recovery::claim().recover().is_nil() {
                panic_text("recovered an exit");
            }
            deferred_log.send(lit("deferred"));
        };
        deferring(deferred, || goroutine::exit());
        log.send(lit("went on"));
    });
    yield_now();
    assert_eq!((steps.receive(), steps.len(), goroutine::count()), (lit("deferred"), 0, 1));
}
