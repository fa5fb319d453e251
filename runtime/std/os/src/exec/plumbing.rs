//! Connects a child's standard streams to the program's readers and writers.
//!
//! A file is handed over as it is. Anything else gets a pipe, and a goroutine that copies.

use std::os::fd::{AsRawFd, RawFd};
use std::process::Command;

use gopr_runtime::{Any, Chan, Error, Func, Ptr, Slice, Var, go, lit, record};
use gopr_std_base::io;

use crate::fs::PathError;
use crate::native::checked;
use crate::os::{self, File};
use crate::syscall::{EPIPE, errno};

/// Of a pipe's reader and writer, picks this process's end and then the child's.
pub type Ends = fn(Ptr<File>, Ptr<File>) -> (Ptr<File>, Ptr<File>);

pub struct Plumbing {
    our_ends: Var<Slice<Ptr<File>>>,
    their_ends: Var<Slice<Ptr<File>>>,
    /// To start once the child has.
    copies: Var<Slice<Func<(), ()>>>,
    /// One for each copy that has to be waited for.
    outcomes: Var<Slice<Chan<Error>>>,
}
record!(Plumbing { our_ends, their_ends, copies, outcomes });

impl Plumbing {
    pub fn pipe(&self, ends: Ends) -> Result<(Ptr<File>, Ptr<File>), Error> {
        let (reader, writer, failure) = os::Pipe();
        let (ours, theirs) = checked((ends(reader, writer), failure))?;
        self.our_ends.push(ours.clone());
        self.their_ends.push(theirs.clone());
        Ok((ours, theirs))
    }

    /// Returns the highest descriptor that it has given to `command`.
    pub fn connect(&self, command: &mut Command, streams: [Any; 3]) -> Result<RawFd, Error> {
        let [input, output, errors] = &streams;
        let output_file = self.output(output)?;
        // Through one pipe, the two keep their order.
        let is_shared = output.ty().is_some_and(|ty| ty.is_comparable()) && output == errors;
        let errors_file = if is_shared { output_file.clone() } else { self.output(errors)? };
        let files = [
            duplicate_or_null(&self.input(input)?, os::O_RDONLY)?,
            duplicate_or_null(&output_file, os::O_WRONLY)?,
            duplicate_or_null(&errors_file, os::O_WRONLY)?,
        ];
        let highest_fd = files.iter().map(AsRawFd::as_raw_fd).fold(0, RawFd::max);
        let [input_file, output_file, errors_file] = files;
        command.stdin(input_file).stdout(output_file).stderr(errors_file);
        Ok(highest_fd)
    }

    /// Nil for no stream.
    fn input(&self, reader: &io::Reader) -> Result<Ptr<File>, Error> {
        let file = reader.downcast::<Ptr<File>>();
        if reader.is_nil() || file.is_some() {
            return Ok(file.cloned().unwrap_or_default());
        }
        let (ours, theirs) = self.pipe(|reader, writer| (writer, reader))?;
        self.outcomes.push(self.copy(File::to_interface(&ours), reader.clone(), ours));
        Ok(theirs)
    }

    fn output(&self, writer: &io::Writer) -> Result<Ptr<File>, Error> {
        let file = writer.downcast::<Ptr<File>>();
        if writer.is_nil() || file.is_some() {
            return Ok(file.cloned().unwrap_or_default());
        }
        let (ours, theirs) = self.pipe(|reader, writer| (reader, writer))?;
        self.outcomes.push(self.copy(writer.clone(), File::to_interface(&ours), ours));
        Ok(theirs)
    }

    fn copy(&self, to: io::Writer, from: io::Reader, pipe: Ptr<File>) -> Chan<Error> {
        let outcome = Chan::make(1);
        self.copies.push(Func::new(
            (to, from, pipe, outcome.clone()),
            |(to, from, pipe, outcome), ()| {
                let failure = io::Copy(to, from).1;
                File::Close(pipe);
                // A child need not read all of its input.
                let is_unread_input = *to == File::to_interface(pipe) && is_broken_pipe(&failure);
                outcome.send(if is_unread_input { Any::NIL } else { failure });
            },
        ));
        outcome
    }

    pub fn started(&self, is_running: bool) {
        close_all(&self.their_ends);
        let copies = self.copies.take();
        if is_running {
            copies.iter().for_each(|copy| go(copy));
        } else {
            self.outcomes.take();
            close_all(&self.our_ends);
        }
    }

    /// Waits for the copies, and returns the first failure.
    pub fn finish(&self) -> Error {
        let outcomes: Vec<Error> = self.outcomes.take().iter().map(|it| it.receive()).collect();
        close_all(&self.our_ends);
        outcomes.into_iter().find(|failure| !failure.is_nil()).unwrap_or_default()
    }
}

fn close_all(files: &Var<Slice<Ptr<File>>>) {
    files.take().iter().for_each(|file| _ = File::Close(&file));
}

fn is_broken_pipe(error: &Error) -> bool {
    error.downcast::<Ptr<PathError>>().is_some_and(|error| error.Unwrap() == errno(EPIPE))
}

/// A new descriptor for `file`, or for the null device opened with `flag` if `file` is nil.
fn duplicate_or_null(file: &Ptr<File>, flag: i64) -> Result<std::fs::File, Error> {
    let file =
        if file.is_nil() { &checked(os::OpenFile(&lit(os::DevNull), flag, 0))? } else { file };
    File::attempt(file, "dup", |stream| stream.with(std::fs::File::try_clone))
}
