//! Removing files and directory trees.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd};

use gopr_runtime::{Any, Error, Str, lit};
use rustix::fs::{self, AtFlags, Mode, OFlags};
use rustix::io::Errno;

use super::IsNotExist;
use super::directory::read_raw_entries;
use crate::fs::path_error;
use crate::native::{failure, native, on_path};
use crate::syscall::{EINVAL, errno, error_of};

/// Removes a file or an empty directory.
pub fn Remove(name: &Str) -> Error {
    failure(on_path("remove", name, |path| {
        fs::unlink(path).or_else(|unlink_error| {
            fs::rmdir(path)
                .map_err(|error| if error == Errno::NOTDIR { unlink_error } else { error })
        })
    }))
}

/// Removes a file, or a directory with all that it holds, if it is there. It follows no symbolic
/// link at the end of `path` or below it. It removes all that it can, and returns the first error.
pub fn RemoveAll(path: &Str) -> Error {
    if **path == *b"." || path.ends_with(b"/.") {
        return path_error("RemoveAll", path, errno(EINVAL));
    }
    let outcome = match Remove(path) {
        error if error.is_nil() || IsNotExist(&error) => return Any::NIL,
        _ => remove_from_parent(path),
    };
    outcome.err().filter(|error| !IsNotExist(error)).unwrap_or_default()
}

fn remove_from_parent(path: &Str) -> Result<(), Error> {
    // The kernel follows a symbolic link whose name has a trailing slash, even with `O_NOFOLLOW`.
    let end = path.iter().rposition(|&byte| byte != b'/').map_or(1, |last| last + 1);
    let (parent, name) = match memchr::memrchr(b'/', &path[..end - 1]) {
        Some(slash) => (path.slice(0, slash.max(1) as i64), &path[slash + 1..end]),
        None => (lit("."), &path[..end]),
    };
    // Without `O_NONBLOCK`, a named pipe in the parent's position would block.
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let directory = on_path("open", &parent, |path| fs::open(path, flags, Mode::empty()))?;
    remove_tree(directory.as_fd(), &parent, name)
}

/// Removes `name` from the directory `parent`. `parent_path` is only for errors: going through
/// descriptors is safe against a directory that is replaced by a link, and has no depth limit.
fn remove_tree(parent: BorrowedFd, parent_path: &[u8], name: &[u8]) -> Result<(), Error> {
    let get_path = || Str::concat(&[parent_path, b"/", name]);
    let wrap_error =
        |operation, cause: std::io::Error| path_error(operation, &get_path(), error_of(&cause));
    let unlink_error = match fs::unlinkat(parent, native(name), AtFlags::empty()) {
        Ok(()) | Err(Errno::NOENT) => return Ok(()),
        // After any of these it may be a directory whose contents can be removed.
        Err(error @ (Errno::ISDIR | Errno::PERM | Errno::ACCESS)) => error,
        Err(error) => return Err(wrap_error("unlinkat", error.into())),
    };
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let emptied = match fs::openat(parent, native(name), flags, Mode::empty()) {
        Err(Errno::NOENT) => return Ok(()),
        Err(Errno::NOTDIR | Errno::LOOP) => {
            return Err(wrap_error("unlinkat", unlink_error.into()));
        }
        Err(error) => Err(wrap_error("openfdat", error.into())),
        Ok(directory) => {
            crate::file_limit::raise_if_near(directory.as_raw_fd());
            let entries =
                read_raw_entries(&directory).map_err(|error| wrap_error("readdirnames", error))?;
            let (path, mut emptied) = (get_path(), Ok(()));
            for (name, _) in entries {
                emptied = emptied.and(remove_tree(directory.as_fd(), &path, &name));
            }
            emptied
        }
    };
    match fs::unlinkat(parent, native(name), AtFlags::REMOVEDIR) {
        Ok(()) | Err(Errno::NOENT) => Ok(()),
        Err(error) => emptied.and(Err(wrap_error("unlinkat", error.into()))),
    }
}
