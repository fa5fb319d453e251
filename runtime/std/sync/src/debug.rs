//! Go's `runtime/debug`, as far as scripts use it. The settings are remembered, and change nothing.

use gopr_runtime::{Int64, Slice, Str, caller_line, collect_cycles, console, variable};

/// Returns the previous setting.
pub fn SetGCPercent(percent: i64) -> i64 {
    variable!(i64, 100).replace(percent)
}

/// Returns the previous setting.
pub fn SetMaxStack(bytes: i64) -> i64 {
    variable!(i64, 1_000_000_000).replace(bytes)
}

/// Returns the previous setting, and keeps it if `limit` is negative.
pub fn SetMemoryLimit(limit: Int64) -> Int64 {
    let setting = variable!(i64, i64::MAX);
    if limit < 0 { setting.get() } else { setting.replace(limit) }
}

/// Frees cyclic garbage now.
pub fn FreeOSMemory() {
    collect_cycles();
}

/// The line of this call. Its callers are not known.
#[track_caller]
pub fn Stack() -> Slice<u8> {
    Str::from(format!("goroutine [running]:\n\tat {}\n", caller_line().unwrap_or("?"))).to_bytes()
}

/// Writes `Stack` to standard error.
#[track_caller]
pub fn PrintStack() {
    console::write_error(Stack().lend());
}
