//! Go's `os/exec`: running other programs.

mod capture;
mod errors;
mod plumbing;

use std::collections::HashSet;
use std::os::unix::process::CommandExt;

use gopr_runtime::{self as rt, Any, Func, Ptr, Rest, Slice, Str, Var, console, lit, record};
use gopr_std_base::io::{self, ReadCloser, WriteCloser};
use gopr_std_base::support::error;
use gopr_std_time::context::{self, Context, ContextMethods};
use rustix::fs::{Access, AtFlags, CWD, accessat};

use self::capture::{Capture, Excerpt};
pub use self::errors::*;
use self::plumbing::Plumbing;
use crate::file_limit::with_original_limit;
use crate::filepath::{Abs, IsAbs, Join, SplitList};
use crate::native::{checked, failure, native, on_path, results, succeeded};
use crate::os::{self, File};
use crate::syscall::{EISDIR, errno, error_of};

/// A program to run. Streams that are left nil are empty, or thrown away.
pub struct Cmd {
    pub Path: Var<Str>,
    pub Args: Var<Slice<Str>>,
    pub Env: Var<Slice<Str>>,
    pub Dir: Var<Str>,
    pub Stdin: Var<io::Reader>,
    pub Stdout: Var<io::Writer>,
    pub Stderr: Var<io::Writer>,
    pub Process: Var<Ptr<os::Process>>,
    pub ProcessState: Var<Ptr<os::ProcessState>>,
    pub Err: Var<rt::Error>,
    context: Var<Context>,
    /// Ends the watch on the context.
    stop_watching: Var<Func<(), bool>>,
    /// The context's error, once the process has been killed because of it.
    context_error: Var<Ptr<rt::Error>>,
    is_start_called: Var<bool>,
    plumbing: Var<Plumbing>,
}
record!(Cmd {
    Path,
    Args,
    Env,
    Dir,
    Stdin,
    Stdout,
    Stderr,
    Process,
    ProcessState,
    Err,
    context,
    stop_watching,
    context_error,
    is_start_called,
    plumbing
});

/// The file that a shell would run for this name.
pub fn LookPath(file: &Str) -> (Str, rt::Error) {
    if matches!(file.as_bytes(), b"" | b"." | b"..") {
        return (Str::EMPTY, lookup_error(file, ErrNotFound().get()));
    }
    let found = if file.contains(&b'/') { executable(file.clone()) } else { search(file) };
    match found {
        Ok(path) if !file.contains(&b'/') && !IsAbs(&path) => {
            (path, lookup_error(file, ErrDot().get()))
        }
        found => results(found.map_err(|cause| lookup_error(file, cause))),
    }
}

fn search(name: &Str) -> Result<Str, rt::Error> {
    let directories = SplitList(&os::Getenv(&lit("PATH")));
    let mut candidates = directories.iter().map(|directory| Join(&[directory, name.clone()]));
    candidates.find_map(|path| executable(path).ok()).ok_or_else(|| ErrNotFound().get())
}

fn executable(path: Str) -> Result<Str, rt::Error> {
    if on_path("stat", &path, std::fs::metadata)?.is_dir() {
        return Err(errno(EISDIR));
    }
    let access = accessat(CWD, native(&path), Access::EXEC_OK, AtFlags::EACCESS);
    access.map(|()| path).map_err(|error| error_of(&error.into()))
}

/// The program `name`, found through `$PATH` unless it has a slash, with these arguments.
pub fn Command(name: &Str, arg: Rest<Str>) -> Ptr<Cmd> {
    let command = Ptr::<Cmd>::zeroed();
    command.Args.set([name].into_iter().chain(arg).cloned().collect());
    command.Path.set(name.clone());
    if !name.is_empty() && !name.contains(&b'/') {
        // With `ErrDot` there is a path too, which a program may accept by clearing `Err`.
        let (path, lookup_error) = LookPath(name);
        if !path.is_empty() {
            command.Path.set(path);
        }
        command.Err.set(lookup_error);
    }
    command
}

/// Like `Command`, and the process is killed when the context ends.
#[track_caller]
pub fn CommandContext(ctx: Context, name: &Str, arg: Rest<Str>) -> Ptr<Cmd> {
    if ctx.is_nil() {
        rt::panic_text("nil Context");
    }
    let command = Command(name, arg);
    command.context.set(ctx);
    command
}

impl Cmd {
    /// Starts the program, and waits for it.
    pub fn Run(&self) -> rt::Error {
        failure(succeeded(self.Start()).and_then(|()| succeeded(self.Wait())))
    }

    /// Runs the program, and returns its standard output.
    pub fn Output(&self) -> (Slice<u8>, rt::Error) {
        let (output, error_output) = (Capture::new(), Excerpt::new());
        if let Err(taken) = claim(&self.Stdout, "Stdout", output.to_writer()) {
            return (Slice::NIL, taken);
        }
        if self.Stderr.get().is_nil() {
            self.Stderr.set(error_output.to_writer());
        }
        let failure = self.Run();
        if let Some(exit) = failure.downcast::<Ptr<ExitError>>() {
            exit.Stderr.set(error_output.to_bytes());
        }
        (output.to_bytes(), failure)
    }

    /// Runs the program, and returns its standard output and standard error as one.
    pub fn CombinedOutput(&self) -> (Slice<u8>, rt::Error) {
        let output = Capture::new();
        let failure = claim(&self.Stdout, "Stdout", output.to_writer())
            .and_then(|()| claim(&self.Stderr, "Stderr", output.to_writer()))
            .map_or_else(|taken| taken, |()| self.Run());
        (output.to_bytes(), failure)
    }

    /// Starts the program. `Wait` must follow.
    pub fn Start(&self) -> rt::Error {
        if self.is_start_called.replace(true) {
            return error("exec: already started");
        }
        let outcome = self.spawn();
        self.plumbing.started(outcome.is_ok());
        failure(outcome)
    }

    fn spawn(&self) -> Result<(), rt::Error> {
        succeeded(self.Err.get())?;
        let (path, context, directory) = (self.Path.get(), self.context.get(), self.Dir.get());
        if path.is_empty() {
            return Err(error("exec: no command"));
        }
        if !context.is_nil() {
            succeeded(context.Err())?;
        }
        // Rust would search for a bare name again.
        let prefix: &[u8] = if path.contains(&b'/') { b"" } else { b"./" };
        let mut command = std::process::Command::new(native(&[prefix, &path].concat()));
        if let Some((name, arguments)) = self.Args.get().to_vec().split_first() {
            command.arg0(native(name)).args(arguments.iter().map(|argument| native(argument)));
        }
        if !directory.is_empty() {
            on_path("chdir", &directory, std::fs::metadata)?;
            command.current_dir(native(&directory));
        }
        // Rust sorts an environment that is set; an inherited one keeps its order.
        if !self.Env.get().is_nil() || !directory.is_empty() {
            let entries = self.list_environment();
            if entries.iter().any(|entry| entry.contains(&0)) {
                return Err(error("exec: environment variable contains NUL"));
            }
            let pairs = entries.iter().filter_map(|entry| split_entry(entry));
            command.env_clear().envs(pairs.map(|(key, value)| (native(key), native(value))));
        }
        let streams = [&self.Stdin, &self.Stdout, &self.Stderr].map(Var::get);
        let highest_fd = self.plumbing.connect(&mut command, streams)?;

        console::flush_ready();
        let spawn = |_| with_original_limit(highest_fd, || command.spawn());
        let child = on_path("fork/exec", &path, spawn)?;
        let process = os::FindProcess(child.id().into()).0;
        self.Process.set(process.clone());
        if !context.is_nil() {
            self.context_error.set(Ptr::zeroed());
            let captures = (process, context.clone(), self.context_error.get());
            let kill = Func::new(captures, |(process, context, context_error), ()| {
                if process.Kill().is_nil() {
                    context_error.set(context.Err());
                }
            });
            self.stop_watching.set(context::AfterFunc(&context, kill));
        }
        Ok(())
    }

    /// Waits for the program to end, and for its streams to be copied.
    pub fn Wait(&self) -> rt::Error {
        if self.Process.get().is_nil() {
            return error("exec: not started");
        }
        if !self.ProcessState.get().is_nil() {
            return error("exec: Wait was already called");
        }
        let (state, lost) = self.Process.get().Wait();
        self.ProcessState.set(state.clone());
        let stop_watching = self.stop_watching.take();
        if !stop_watching.is_nil() {
            stop_watching.call(());
        }
        let copy_failure = self.plumbing.finish();
        match checked((state, lost)) {
            Ok(state) if state.Success() => match self.context_error.get() {
                context_error if context_error.is_nil() || context_error.get().is_nil() => {
                    copy_failure
                }
                context_error => context_error.get(),
            },
            Ok(state) => exit_error(state),
            Err(lost) => lost,
        }
    }

    /// A pipe to the program's standard input. Closing it ends that input.
    pub fn StdinPipe(&self) -> (WriteCloser, rt::Error) {
        results(self.pipe(&self.Stdin, "Stdin", |reader, writer| (writer, reader)))
    }

    /// A pipe from the program's standard output. Read it to the end before `Wait` closes it.
    pub fn StdoutPipe(&self) -> (ReadCloser, rt::Error) {
        results(self.pipe(&self.Stdout, "Stdout", |reader, writer| (reader, writer)))
    }

    /// Like `StdoutPipe`, for standard error.
    pub fn StderrPipe(&self) -> (ReadCloser, rt::Error) {
        results(self.pipe(&self.Stderr, "Stderr", |reader, writer| (reader, writer)))
    }

    fn pipe(&self, stream: &Var<Any>, name: &str, ends: plumbing::Ends) -> Result<Any, rt::Error> {
        check_unset(stream, name)?;
        if !self.Process.get().is_nil() {
            return Err(error(format!("exec: {name}Pipe after process started")));
        }
        let (ours, theirs) = self.plumbing.pipe(ends)?;
        stream.set(File::to_interface(&theirs));
        Ok(File::to_interface(&ours))
    }

    /// The environment that the program would get. Of entries with one key, the last is kept.
    pub fn Environ(&self) -> Slice<Str> {
        let (entries, mut keys) = (self.list_environment(), HashSet::new());
        let valid = entries.iter().rev().filter(|entry| !entry.is_empty() && !entry.contains(&0));
        let unique: Vec<_> = valid
            .filter(|entry| split_entry(entry).is_none_or(|(key, _)| keys.insert(key)))
            .collect();
        unique.into_iter().rev().cloned().collect()
    }

    fn list_environment(&self) -> Vec<Str> {
        if !self.Env.get().is_nil() {
            return self.Env.get().to_vec();
        }
        let mut entries = os::Environ().to_vec();
        if !self.Dir.get().is_empty() {
            entries.push(Str::concat(&[b"PWD=", &Abs(&self.Dir.get()).0]));
        }
        entries
    }

    /// The command line, for people to read.
    pub fn String(&self) -> Str {
        let unresolved = self.Args.get().iter().next().filter(|_| !self.Err.get().is_nil());
        let mut line = unresolved.unwrap_or_else(|| self.Path.get());
        for argument in self.Args.get().iter().skip(1) {
            line.push(b" ");
            line.push(&argument);
        }
        line
    }
}

fn claim(stream: &Var<Any>, name: &str, end: Any) -> Result<(), rt::Error> {
    check_unset(stream, name).map(|()| stream.set(end))
}

fn check_unset(stream: &Var<Any>, name: &str) -> Result<(), rt::Error> {
    if stream.get().is_nil() { Ok(()) } else { Err(error(format!("exec: {name} already set"))) }
}

/// Splits `key=value`.
fn split_entry(entry: &[u8]) -> Option<(&[u8], &[u8])> {
    memchr::memchr(b'=', entry).map(|equals| (&entry[..equals], &entry[equals + 1..]))
}
