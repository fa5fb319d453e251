//! Sleeping, timers and tickers.

use std::cell::Cell;

use gopr_runtime::goroutine::{self, Alarm, AlarmId, cancel_alarm, monotonic_time, set_alarm};
use gopr_runtime::{Chan, Func, Ptr, ReceiveOnly, Shared, Untraced, Var, go, panic_text, record};

use super::{Duration, Now, Time};

/// Pauses this goroutine, and lets the others run.
pub fn Sleep(d: Duration) {
    goroutine::sleep(d);
}

/// What a timer or a ticker does, and when it next will.
struct Schedule {
    /// Either the time is sent on this, or `call` starts in a goroutine.
    channel: Var<Chan<Time>>,
    call: Var<Func<(), ()>>,
    /// Zero for a timer.
    period: Var<Duration>,
    deadline: Var<i64>,
    alarm: Var<Shared<Untraced<Cell<Option<AlarmId>>>>>,
}
record!(Schedule { channel, call, period, deadline, alarm });

struct Scheduled(Ptr<Schedule>);

impl Alarm for Scheduled {
    fn ring(self: Box<Self>) {
        if self.is_abandoned() {
            return;
        }
        let schedule = self.0;
        let (period, late) = (schedule.period.get(), monotonic_time() - schedule.deadline.get());
        match schedule.call.get() {
            call if call.is_nil() => _ = schedule.channel.get().try_send(Now().Add(-late)),
            call => go(call),
        }
        if period > 0 {
            // Ticks that were missed are dropped.
            let skipped = (late / period + 1).saturating_mul(period);
            Schedule::arm(&schedule, schedule.deadline.get().saturating_add(skipped));
        }
    }

    fn is_awaited(&self) -> bool {
        !self.0.call.get().is_nil() || self.0.channel.get().is_awaited()
    }

    /// Only a `Timer` or a `Ticker` shares the schedule, and each of those holds the channel too.
    fn is_abandoned(&self) -> bool {
        let channel = self.0.channel.take();
        let is_abandoned = channel.is_unique();
        self.0.channel.set(channel);
        is_abandoned
    }
}

impl Schedule {
    fn start(
        channel: Chan<Time>,
        call: Func<(), ()>,
        delay: Duration,
        period: Duration,
    ) -> Ptr<Self> {
        let alarm = Shared::new(Untraced(Cell::new(None))).into();
        let (channel, call) = (channel.into(), call.into());
        let schedule = Ptr::new(Schedule { channel, call, alarm, ..Schedule::default() });
        Schedule::restart(&schedule, delay, period);
        schedule
    }

    fn restart(this: &Ptr<Self>, delay: Duration, period: Duration) -> bool {
        let was_pending = this.stop();
        this.period.set(period);
        Schedule::arm(this, monotonic_time().saturating_add(delay.max(0)));
        was_pending
    }

    fn arm(this: &Ptr<Self>, deadline: i64) {
        this.deadline.set(deadline);
        this.swap_alarm(Some(set_alarm(deadline, Box::new(Scheduled(this.clone())))));
    }

    /// A time that was sent but not yet received is taken back, and counts as pending.
    fn stop(&self) -> bool {
        let was_unread = self.channel.get().try_receive().is_some();
        self.swap_alarm(None).is_some_and(cancel_alarm) || was_unread
    }

    fn swap_alarm(&self, alarm: Option<AlarmId>) -> Option<AlarmId> {
        self.alarm.get().get()?.0.replace(alarm)
    }
}

/// A single event: the time is sent on `C`, or a function is called.
pub struct Timer {
    pub C: Var<ReceiveOnly<Time>>,
    schedule: Var<Ptr<Schedule>>,
}
record!(Timer { C, schedule });

/// A timer that sends the time after `d`.
pub fn NewTimer(d: Duration) -> Ptr<Timer> {
    let channel = Chan::make(1);
    let schedule = Schedule::start(channel.clone(), Func::default(), d, 0).into();
    Ptr::new(Timer { C: channel.into(), schedule })
}

/// A channel that gets the time after `d`.
pub fn After(d: Duration) -> ReceiveOnly<Time> {
    NewTimer(d).C.get()
}

/// A timer that calls `f` in a new goroutine after `d`.
pub fn AfterFunc(d: Duration, f: Func<(), ()>) -> Ptr<Timer> {
    let schedule = Schedule::start(Chan::default(), f, d, 0).into();
    Ptr::new(Timer { C: Var::default(), schedule })
}

impl Timer {
    /// Calls the event off, and says whether it was still to come.
    #[track_caller]
    pub fn Stop(&self) -> bool {
        self.schedule("Stop").stop()
    }

    /// Sets the event for `d` from now, and says whether it was still to come.
    #[track_caller]
    pub fn Reset(&self, d: Duration) -> bool {
        Schedule::restart(&self.schedule("Reset"), d, 0)
    }

    #[track_caller]
    fn schedule(&self, method: &str) -> Ptr<Schedule> {
        if self.schedule.get().is_nil() {
            panic_text(&format!("time: {method} called on uninitialized Timer"));
        }
        goroutine::ring_due();
        self.schedule.get()
    }
}

/// Sends the time on `C` at intervals, skipping those that a slow receiver misses.
pub struct Ticker {
    pub C: Var<ReceiveOnly<Time>>,
    schedule: Var<Ptr<Schedule>>,
}
record!(Ticker { C, schedule });

/// A ticker with the interval `d`.
#[track_caller]
pub fn NewTicker(d: Duration) -> Ptr<Ticker> {
    if d <= 0 {
        panic_text("non-positive interval for NewTicker");
    }
    let channel = Chan::make(1);
    let schedule = Schedule::start(channel.clone(), Func::default(), d, d).into();
    Ptr::new(Ticker { C: channel.into(), schedule })
}

/// The channel of a new ticker; nil unless `d` is positive.
pub fn Tick(d: Duration) -> ReceiveOnly<Time> {
    if d > 0 { NewTicker(d).C.get() } else { Chan::default() }
}

impl Ticker {
    /// Ends the ticks, without closing `C`.
    pub fn Stop(&self) {
        let schedule = self.schedule.get();
        if !schedule.is_nil() {
            schedule.stop();
        }
    }

    /// Starts again with the interval `d`.
    #[track_caller]
    pub fn Reset(&self, d: Duration) {
        if d <= 0 {
            panic_text("non-positive interval for Ticker.Reset");
        }
        Schedule::restart(&self.schedule.get(), d, d);
    }
}
