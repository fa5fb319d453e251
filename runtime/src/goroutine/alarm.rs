//! Things to do at a time: the ends of sleeps, and what `time` and `context` schedule.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::LazyLock;
use std::time::Instant;

use super::{Waker, current, idle_checkpoint, queue_next};
use crate::panic;

pub trait Alarm {
    /// Runs between goroutines, so it must not block.
    fn ring(self: Box<Self>);

    /// Whether ringing could wake a goroutine. If no alarm could, the program is deadlocked.
    fn is_awaited(&self) -> bool {
        true
    }

    /// Whether the program can no longer observe it, so that it may be dropped before it fires.
    fn is_abandoned(&self) -> bool {
        false
    }
}

/// Abandoned alarms are dropped once there are this many, and then whenever the count doubles.
const MIN_PRUNED_COUNT: usize = 256;

/// Names an alarm that has been set. Those with one deadline ring in the order they were set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AlarmId {
    deadline: i64,
    serial: u64,
}

thread_local! {
    static ALARMS: ManuallyDrop<RefCell<BTreeMap<AlarmId, Box<dyn Alarm>>>> =
        const { ManuallyDrop::new(RefCell::new(BTreeMap::new())) };
    static SERIAL: Cell<u64> = const { Cell::new(0) };
    static NEXT_PRUNED_COUNT: Cell<usize> = const { Cell::new(MIN_PRUNED_COUNT) };
    static IS_RINGING: Cell<bool> = const { Cell::new(false) };
}

/// Nanoseconds on a clock that is never set back. It is always positive.
pub fn monotonic_time() -> i64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos() as i64 + 1
}

/// `deadline` is a [`monotonic_time`].
pub fn set_alarm(deadline: i64, alarm: Box<dyn Alarm>) -> AlarmId {
    let id = AlarmId { deadline, serial: SERIAL.replace(SERIAL.get() + 1) };
    ALARMS.with(|alarms| {
        let mut alarms = alarms.borrow_mut();
        if alarms.len() >= NEXT_PRUNED_COUNT.get() {
            alarms.retain(|_, alarm| !alarm.is_abandoned());
            NEXT_PRUNED_COUNT.set(MIN_PRUNED_COUNT.max(2 * alarms.len()));
        }
        alarms.insert(id, alarm);
    });
    id
}

/// Says whether the alarm had yet to ring.
pub fn cancel_alarm(id: AlarmId) -> bool {
    ALARMS.with(|alarms| alarms.borrow_mut().remove(&id)).is_some()
}

/// Suspends the calling goroutine.
pub fn sleep(nanoseconds: i64) {
    if nanoseconds <= 0 {
        return idle_checkpoint();
    }
    let me = current();
    set_alarm(monotonic_time().saturating_add(nanoseconds), Box::new(me.waker()));
    me.park();
}

impl Alarm for Waker {
    fn ring(self: Box<Self>) {
        self.wake(0);
    }
}

pub(super) fn next_deadline() -> Option<i64> {
    ALARMS.with(|alarms| alarms.borrow().first_key_value().map(|(id, _)| id.deadline))
}

pub(super) fn is_any_awaited() -> bool {
    ALARMS.with(|alarms| alarms.borrow().values().any(|alarm| alarm.is_awaited()))
}

pub(super) fn is_ringing() -> bool {
    IS_RINGING.get()
}

/// Rings every alarm whose time has come.
pub fn ring_due() {
    if next_deadline().is_some() && !is_ringing() {
        let now = monotonic_time();
        while ring_first(now) {}
    }
}

/// Rings the earliest alarm, if it is due.
pub(super) fn ring_first(now: i64) -> bool {
    let due = ALARMS.with(|alarms| {
        let mut alarms = alarms.borrow_mut();
        alarms.first_entry().filter(|first| first.key().deadline <= now).map(|first| first.remove())
    });
    let Some(alarm) = due else { return false };
    queue_next();
    IS_RINGING.set(true);
    if let Some(panic) = panic::catch(|| alarm.ring()) {
        panic.report();
    }
    IS_RINGING.set(false);
    queue_next();
    true
}
