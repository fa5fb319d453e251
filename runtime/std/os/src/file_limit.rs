//! The soft limit on open files. As in Go, a program may use up to the hard limit, and its child
//! processes get the original soft limit.

use std::os::fd::RawFd;
use std::sync::{LazyLock, Once};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

static ORIGINAL_LIMIT: LazyLock<Rlimit> = LazyLock::new(|| getrlimit(Resource::Nofile));
static RAISE: Once = Once::new();

/// Raises the soft limit once `fd` reaches half of it. Until then, the processes that Rust
/// packages start also inherit the original limit.
pub fn raise_if_near(fd: RawFd) {
    if ORIGINAL_LIMIT.current.is_some_and(|limit| fd as u64 >= limit / 2) {
        RAISE.call_once(|| set_soft_limit(ORIGINAL_LIMIT.maximum));
    }
}

/// Calls `spawn` under the original limit. `posix_spawn` rejects descriptors beyond the limit, so
/// that is kept above `highest_fd`, the highest one that the child is given.
pub fn with_original_limit<T>(highest_fd: RawFd, spawn: impl FnOnce() -> T) -> T {
    if !RAISE.is_completed() {
        return spawn();
    }
    set_soft_limit(ORIGINAL_LIMIT.current.map(|limit| limit.max(highest_fd as u64 + 1)));
    let result = spawn();
    set_soft_limit(ORIGINAL_LIMIT.maximum);
    result
}

/// If this fails, the limit stays as it is and a later `open` reports `EMFILE`.
fn set_soft_limit(current: Option<u64>) {
    _ = setrlimit(Resource::Nofile, Rlimit { current, ..*ORIGINAL_LIMIT });
}
