//! Child processes, which end when gopr is told to.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{self, Command, ExitStatus, Output, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

/// What a tool is fed, as a file that it can be told to read.
pub(crate) const STANDARD_INPUT: &str = "/dev/stdin";

pub fn find_program(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    let is_program = |path: &PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    let name = name.as_ref();
    let found = if name.as_encoded_bytes().contains(&b'/') {
        Some(PathBuf::from(name)).filter(is_program)
    } else {
        env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(is_program)
    };
    std::path::absolute(found?).ok()
}

static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Pid>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Signals a child, with its own children if it leads a group.
fn signal(child: Pid, signal: Signal) {
    let _ = kill_process_group(child, signal).or_else(|_| kill_process(child, signal));
}

fn pass_on_signals() {
    // `nohup` takes the terminal away, and a handler would undo its work.
    let of_terminal = [SIGHUP, SIGQUIT].into_iter().filter(|_| io::stderr().is_terminal());
    let Ok(mut signals) = Signals::new(of_terminal.chain([SIGINT, SIGTERM])) else { return };
    thread::spawn(move || {
        if let Some(number) = signals.forever().next() {
            // Held to the end, so that no further child starts.
            let running = running();
            running.iter().for_each(|child| signal(*child, Signal::TERM));
            let _ = signal_hook::low_level::emulate_default_handler(number);
        }
    });
}

/// A child that is killed when dropped, or when gopr is interrupted, terminated or hung up on.
pub struct Child(process::Child);

impl Child {
    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(pass_on_signals);
        let mut running = running();
        let child = command.spawn()?;
        running.push(Pid::from_child(&child));
        Ok(Child(child))
    }

    /// Starts a tool in a process group of its own, with pipes for all three streams.
    pub(crate) fn tool(command: &mut Command) -> io::Result<Child> {
        Child::in_own_group(command.stdout(Stdio::piped()))
    }

    /// Starts a tool that prints nothing, with a lock for its stdout. Should gopr be killed, the
    /// lock is held until the tool has stopped writing files.
    pub(crate) fn tool_holding(command: &mut Command, lock: &File) -> io::Result<Child> {
        Child::in_own_group(command.stdout(lock.try_clone()?))
    }

    fn in_own_group(command: &mut Command) -> io::Result<Child> {
        Child::spawn(command.stdin(Stdio::piped()).stderr(Stdio::piped()).process_group(0))
    }

    /// Gives a tool all of its input.
    pub(crate) fn feed(&mut self, input: &[u8]) -> io::Result<()> {
        self.0.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input))
    }

    /// Waits for a tool, passing on each line of its stderr as it comes.
    pub(crate) fn finish(mut self, mut on_line: impl FnMut(&str)) -> io::Result<Output> {
        self.feed(b"")?;
        let (out, err) =
            (self.0.stdout.take(), self.0.stderr.take().expect("a tool's stderr is piped"));
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        thread::scope(|scope| {
            if let Some(mut out) = out {
                let stdout = &mut stdout;
                scope.spawn(move || out.read_to_end(stdout));
            }
            for line in io::BufRead::split(io::BufReader::new(err), b'\n').map_while(Result::ok) {
                on_line(&String::from_utf8_lossy(&line));
                stderr.extend(line);
                stderr.push(b'\n');
            }
        });
        Ok(Output { status: self.0.wait()?, stdout, stderr })
    }

    pub fn wait(mut self) -> io::Result<ExitStatus> {
        self.0.wait()
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let id = Pid::from_child(&self.0);
        if let Ok(None) = self.0.try_wait() {
            signal(id, Signal::KILL);
            let _ = self.0.wait();
        }
        running().retain(|other| *other != id);
    }
}

/// Runs a tool to its end.
pub(crate) fn output(command: &mut Command) -> io::Result<Output> {
    Child::tool(command)?.finish(|_| ())
}
