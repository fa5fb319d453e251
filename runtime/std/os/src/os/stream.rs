//! An open descriptor. Reads and writes that could block let the other goroutines run.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, AsRawFd, IntoRawFd, RawFd};
use std::rc::Rc;

use gopr_runtime::console::{self, OutputStream};
use gopr_runtime::goroutine::descriptor::{WriteLock, get_write_capacity, wait_while_open};
use gopr_runtime::goroutine::{self, Readiness};
use gopr_runtime::{Error, Slice, checkpoint};
use rustix::stdio;

use super::directory::RawEntry;
use crate::file_limit;
use crate::fs::ErrClosed;
use crate::syscall::error_of;

/// Reads of standard input below this size are served from the console's peeked copy.
const MIN_DIRECT_READ_SIZE: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The first three go through the runtime's console, which `fmt` shares.
    Input,
    Output,
    Errors,
    Other,
}

enum State {
    /// A standard stream, which gets a descriptor of its own only if it needs one.
    Standard,
    Open(Rc<File>),
    Closed,
}

pub struct Stream {
    pub role: Role,
    state: RefCell<State>,
    may_block: OnceCell<bool>,
    write_lock: WriteLock,
    /// What is left of a directory's entries, once reading them has begun.
    pub unread_entries: RefCell<Option<VecDeque<RawEntry>>>,
}

impl Stream {
    pub fn standard(role: Role) -> Stream {
        Stream {
            role,
            state: RefCell::new(State::Standard),
            may_block: OnceCell::new(),
            write_lock: WriteLock::new(),
            unread_entries: RefCell::default(),
        }
    }

    pub fn new(file: File) -> Stream {
        file_limit::raise_if_near(file.as_raw_fd());
        Stream { state: RefCell::new(State::Open(Rc::new(file))), ..Stream::standard(Role::Other) }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        !matches!(*self.state.borrow(), State::Closed)
    }

    #[inline]
    fn check_open(&self) -> Result<(), Error> {
        if self.is_open() { Ok(()) } else { Err(ErrClosed().get()) }
    }

    fn file(&self) -> Result<Rc<File>, Error> {
        self.check_open()?;
        if let State::Open(file) = &*self.state.borrow() {
            return Ok(file.clone());
        }
        let duplicate = match self.role {
            Role::Input => io::stdin().as_fd().try_clone_to_owned(),
            Role::Output => io::stdout().as_fd().try_clone_to_owned(),
            _ => io::stderr().as_fd().try_clone_to_owned(),
        };
        let file = Rc::new(File::from(duplicate.map_err(|error| error_of(&error))?));
        self.state.replace(State::Open(file.clone()));
        Ok(file)
    }

    /// Uses the descriptor itself, after the console has brought it up to date.
    pub fn with<T>(&self, action: impl FnOnce(&File) -> io::Result<T>) -> Result<T, Error> {
        match self.role {
            Role::Input => console::flush_ready(),
            Role::Output | Role::Errors => console::drain(),
            Role::Other => {}
        }
        action(&*self.file()?).map_err(|error| error_of(&error))
    }

    pub fn descriptor(&self) -> Result<RawFd, Error> {
        match self.role {
            Role::Other => self.with(|file| Ok(file.as_raw_fd())),
            standard => self.check_open().map(|()| standard as RawFd),
        }
    }

    /// Runs one read or write, once it cannot block other goroutines. `operation` is told whether
    /// it must limit its size to avoid that.
    fn transfer(
        &self,
        readiness: Readiness,
        mut operation: impl FnMut(&File, bool) -> io::Result<usize>,
    ) -> Result<usize, Error> {
        let (fd, may_block) = {
            // No reference is held across a wait, so that `close` closes the descriptor at once.
            let file = self.file()?;
            let is_special = || file.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
            (file.as_raw_fd(), *self.may_block.get_or_init(is_special))
        };
        let mut must_wait = may_block && !goroutine::is_alone();
        if may_block {
            console::flush_ready();
        }
        loop {
            if must_wait {
                wait_while_open(fd, readiness, &|| self.is_open());
            }
            match self.with(|file| Ok(operation(file, must_wait)))? {
                Err(error) if error.kind() == ErrorKind::WouldBlock => must_wait = true,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                outcome => return outcome.map_err(|error| error_of(&error)),
            }
        }
    }

    /// Returns 0 at the end of the input.
    pub fn read(&self, into: &Slice<u8>) -> Result<usize, Error> {
        checkpoint();
        self.check_open()?;
        match into.len() as usize {
            0 => Ok(0),
            size @ ..MIN_DIRECT_READ_SIZE if self.role == Role::Input => {
                console::read_sized(size, &mut |bytes| into.copy_bytes(bytes) as usize)
                    .map_err(|error| error_of(&error))
            }
            _ => {
                self.transfer(Readiness::Readable, |mut file, _| file.read(into.clone().lend_mut()))
            }
        }
    }

    /// Writes all the bytes, and returns how many were written. `get_bytes` is called again after
    /// each wait, since a slice cannot be borrowed across one.
    pub fn write<'a>(&self, get_bytes: impl Fn() -> &'a [u8]) -> (usize, Result<(), Error>) {
        checkpoint();
        let stream = match self.role {
            Role::Output if self.is_open() => OutputStream::Stdout,
            Role::Errors if self.is_open() => OutputStream::Stderr,
            _ => return self.write_descriptor(get_bytes),
        };
        let (count, outcome) = console::write_through(stream, get_bytes());
        (count, outcome.map_err(|error| error_of(&error)))
    }

    fn write_descriptor<'a>(&self, get_bytes: impl Fn() -> &'a [u8]) -> (usize, Result<(), Error>) {
        let _guard = self.write_lock.acquire();
        let (mut written, total) = (0, get_bytes().len());
        loop {
            let outcome = self.transfer(Readiness::Writable, |mut file, must_not_block| {
                let rest = &get_bytes()[written..];
                match must_not_block {
                    true => file.write(&rest[..get_write_capacity(file.as_raw_fd(), rest.len())]),
                    false => file.write(rest),
                }
            });
            match outcome {
                Ok(count) if written + count == total => return (total, Ok(())),
                Ok(count) => written += count,
                Err(error) => return (written, Err(error)),
            }
        }
    }

    pub fn close(&self) -> Result<(), Error> {
        // This gives a standard stream its own descriptor, whose `close` reports delayed errors.
        self.with(|_| Ok(()))?;
        let State::Open(file) = self.state.replace(State::Closed) else { return Ok(()) };
        goroutine::interrupt_waits(file.as_raw_fd());
        let closed = Rc::into_inner(file).map_or(Ok(()), close_checked);
        self.detach_standard_descriptor().and(closed).map_err(|error| error_of(&error))
    }

    /// Lets the other end of a standard stream see that it is closed. The descriptor number stays
    /// taken, by the null device, so that a package's `println!` cannot write to a later file.
    fn detach_standard_descriptor(&self) -> io::Result<()> {
        let redirect = match self.role {
            Role::Input => stdio::dup2_stdin,
            Role::Output => stdio::dup2_stdout,
            Role::Errors => stdio::dup2_stderr,
            Role::Other => return Ok(()),
        };
        Ok(redirect(File::options().read(true).write(true).open(super::DevNull)?)?)
    }
}

/// Some file systems report a failed write only here, and dropping a `File` discards the error.
#[expect(unsafe_code, reason = "the standard library has no `close` that returns its error")]
fn close_checked(file: File) -> io::Result<()> {
    // SAFETY: `file` owned the descriptor, and nothing uses it afterwards.
    match unsafe { libc::close(file.into_raw_fd()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
