//! This process, and others.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use gopr_runtime::goroutine::offload;
use gopr_runtime::{Any, Error, Ptr, Str, Var, Variable, interface, lit, record, variable};
use gopr_std_base::support::error;
use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, WaitId, WaitIdOptions, WaitOptions};

use crate::native::results;
use crate::syscall::{self, ESRCH, Gopt_Signal_String, SIGINT, SIGKILL, SIGNAL, errno, error_of};

interface! {
    /// A signal, such as a `syscall.Signal`.
    pub trait SignalMethods for Signal {
        fn String() -> Str;
        fn Signal();
    }
}

/// The signal of Control-C.
pub fn Interrupt() -> Variable<Signal> {
    variable!(Signal, Any::new(&SIGNAL, SIGINT))
}

/// The signal that cannot be caught.
pub fn Kill() -> Variable<Signal> {
    variable!(Signal, Any::new(&SIGNAL, SIGKILL))
}

/// The process has ended.
pub fn ErrProcessDone() -> Variable<Error> {
    variable!(Error, error("os: process already finished"))
}

/// Ends the program at once, without running deferred calls.
pub fn Exit(code: i64) {
    gopr_runtime::exit(code as i32)
}

/// The id of this process.
pub fn Getpid() -> i64 {
    std::process::id().into()
}

/// The id of the process that started this one.
pub fn Getppid() -> i64 {
    std::os::unix::process::parent_id().into()
}

/// The id of the user who started the program.
pub fn Getuid() -> i64 {
    process::getuid().as_raw().into()
}

/// The id of the user whose rights the program has.
pub fn Geteuid() -> i64 {
    process::geteuid().as_raw().into()
}

/// The id of the user's group.
pub fn Getgid() -> i64 {
    process::getgid().as_raw().into()
}

/// A process that can be signalled, and waited for if this one started it.
pub struct Process {
    pub Pid: Var<i64>,
    /// Once it has been waited for, its id may be another's.
    is_done: Var<bool>,
}
record!(Process { Pid, is_done });

/// The process with an id, whether or not there is one.
pub fn FindProcess(pid: i64) -> (Ptr<Process>, Error) {
    (Ptr::new(Process { Pid: pid.into(), is_done: false.into() }), Any::NIL)
}

impl Process {
    fn id(&self) -> Result<Pid, Error> {
        if self.is_done.get() {
            return Err(ErrProcessDone().get());
        }
        let positive = i32::try_from(self.Pid.get()).ok().filter(|&pid| pid > 0);
        positive.and_then(Pid::from_raw).ok_or_else(|| error("os: process not initialized"))
    }

    /// Sends it a signal.
    pub fn Signal(&self, sig: &Signal) -> Error {
        match (self.id(), sig.get(&SIGNAL)) {
            (Err(failure), _) => failure,
            (_, None) => error("os: unsupported signal type"),
            (Ok(_), Some(&number)) => match syscall::Kill(self.Pid.get(), number) {
                failure if failure == errno(ESRCH) => ErrProcessDone().get(),
                failure => failure,
            },
        }
    }

    /// Ends it at once.
    pub fn Kill(&self) -> Error {
        self.Signal(&Any::new(&SIGNAL, SIGKILL))
    }

    /// Waits for it to end.
    pub fn Wait(&self) -> (Ptr<ProcessState>, Error) {
        results(self.id().and_then(|id| self.reap(id).map_err(|failure| error_of(&failure))))
    }

    fn reap(&self, id: Pid) -> std::io::Result<Ptr<ProcessState>> {
        // The id stays taken until this goroutine runs again, so no signal can go astray.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        offload(|| retry_on_intr(|| process::waitid(WaitId::Pid(id), options)).map(drop))??;
        let ended = process::waitpid(Some(id), WaitOptions::empty())?;
        self.is_done.set(true);
        let status = ended.map_or(0, |(_, status)| status.as_raw()).into();
        Ok(Ptr::new(ProcessState { pid: self.Pid.clone(), status }))
    }
}

/// How a process ended.
pub struct ProcessState {
    pid: Var<i64>,
    status: Var<i32>,
}
record!(ProcessState { pid, status });

impl ProcessState {
    fn status(&self) -> ExitStatus {
        ExitStatus::from_raw(self.status.get())
    }

    /// The id that it had.
    pub fn Pid(&self) -> i64 {
        self.pid.get()
    }

    /// Whether it ended by itself, and not by a signal.
    pub fn Exited(&self) -> bool {
        self.status().code().is_some()
    }

    /// Whether its exit code was 0.
    pub fn Success(&self) -> bool {
        self.status().success()
    }

    /// -1 if it has not ended, or a signal ended it.
    pub fn ExitCode(this: &Ptr<Self>) -> i64 {
        if this.is_nil() { -1 } else { this.status().code().unwrap_or(-1).into() }
    }

    /// In the form `exit status 1` or `signal: killed`.
    pub fn String(this: &Ptr<Self>) -> Str {
        if this.is_nil() {
            return lit("<nil>");
        }
        let dump = if this.status().core_dumped() { " (core dumped)" } else { "" };
        match this.status().signal() {
            Some(signal) => format!("signal: {}{dump}", Gopt_Signal_String(signal.into())).into(),
            None => format!("exit status {}", ProcessState::ExitCode(this)).into(),
        }
    }
}
