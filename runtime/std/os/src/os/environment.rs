//! What a program is given: its arguments, its environment variables and its machine.

use std::env;

use gopr_runtime::{Any, Error, Func, Slice, Str, Variable, lit, variable};
use gopr_std_base::support::error;

use crate::native::{native, results, string_of};
use crate::syscall::error_of;

/// The program's name, and then its arguments.
pub fn Args() -> Variable<Slice<Str>> {
    variable!(Slice<Str>, env::args_os().map(string_of).collect())
}

/// A variable's value; empty if it is not set.
pub fn Getenv(key: &Str) -> Str {
    LookupEnv(key).0
}

/// A variable's value, and whether it is set.
pub fn LookupEnv(key: &Str) -> (Str, bool) {
    let value = is_name(key).then(|| env::var_os(native(key))).flatten();
    value.map_or((Str::EMPTY, false), |value| (string_of(value), true))
}

/// Every variable, as `key=value`.
pub fn Environ() -> Slice<Str> {
    let entry = |(key, value)| Str::concat(&[&string_of(key), b"=", &string_of(value)]);
    env::vars_os().map(entry).collect()
}

/// Sets a variable, for packages and child processes too.
pub fn Setenv(key: &Str, value: &Str) -> Error {
    if !is_name(key) || value.contains(&0) {
        return error("setenv: invalid argument");
    }
    change(key, Some(value));
    Any::NIL
}

/// Removes a variable.
pub fn Unsetenv(key: &Str) -> Error {
    if is_name(key) {
        change(key, None);
    }
    Any::NIL
}

/// Removes every variable.
pub fn Clearenv() {
    env::vars_os().for_each(|(key, _)| _ = Unsetenv(&string_of(key)));
}

fn is_name(key: &[u8]) -> bool {
    !key.is_empty() && !key.contains(&b'=') && !key.contains(&0)
}

#[expect(unsafe_code, reason = "Rust packages must see what the program sets")]
fn change(key: &[u8], value: Option<&[u8]>) {
    // SAFETY: Rust's own readers take the lock that these do. C code that reads the environment
    // could race only from a thread that a package has started, as it could beside Go's `Setenv`.
    unsafe {
        match value {
            Some(value) => env::set_var(native(key), native(value)),
            None => env::remove_var(native(key)),
        }
    }
}

/// Replaces each `$name` and `${name}` with that variable's value.
pub fn ExpandEnv(s: &Str) -> Str {
    expand(s, &Getenv)
}

/// Replaces each `$name` and `${name}` with what `mapping` gives for the name.
pub fn Expand(s: &Str, mapping: &Func<(Str,), Str>) -> Str {
    expand(s, &|name| mapping.call((name.clone(),)))
}

fn expand(text: &Str, value_of: &dyn Fn(&Str) -> Str) -> Str {
    let (mut expanded, mut rest) = (Str::EMPTY, text.as_bytes());
    while let Some(dollar) = memchr::memchr(b'$', rest) {
        expanded.push(&rest[..dollar]);
        let (name, length) = leading_name(&rest[dollar + 1..]);
        match name {
            [] if length == 0 => expanded.push(b"$"),
            [] => {}
            name => expanded.push(&value_of(&text.substring(name))),
        }
        rest = &rest[dollar + 1 + length..];
    }
    expanded.push(rest);
    expanded
}

/// The name that follows a `$`, and how many bytes it takes with its braces.
fn leading_name(text: &[u8]) -> (&[u8], usize) {
    match text {
        [b'{', inside @ ..] => {
            memchr::memchr(b'}', inside).map_or((b"", 1), |end| (&inside[..end], end + 2))
        }
        [first, ..] if b"*#$@!?-0123456789".contains(first) => (&text[..1], 1),
        _ => {
            let length =
                text.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'_').count();
            (&text[..length], length)
        }
    }
}

/// The machine's name.
pub fn Hostname() -> (Str, Error) {
    (Str::new(rustix::system::uname().nodename().to_bytes()), Any::NIL)
}

/// The path of the running program.
pub fn Executable() -> (Str, Error) {
    let path = env::current_exe().map(string_of).map_err(|failure| error_of(&failure));
    // Linux adds this suffix once the file has been removed or replaced.
    results(path.map(|path| path.substring(path.strip_suffix(b" (deleted)").unwrap_or(&path))))
}

/// `$HOME`
pub fn UserHomeDir() -> (Str, Error) {
    results(non_empty("HOME").ok_or_else(|| error("$HOME is not defined")))
}

/// Where programs keep what they could make again.
pub fn UserCacheDir() -> (Str, Error) {
    user_directory("XDG_CACHE_HOME", b"/.cache")
}

/// Where programs keep their settings.
pub fn UserConfigDir() -> (Str, Error) {
    user_directory("XDG_CONFIG_HOME", b"/.config")
}

fn user_directory(variable: &'static str, in_home: &[u8]) -> (Str, Error) {
    let usual = || non_empty("HOME").map(|home| Str::concat(&[&home, in_home]));
    let neither = || error(format!("neither ${variable} nor $HOME are defined"));
    results(match non_empty(variable) {
        Some(path) if !path.starts_with(b"/") => {
            Err(error(format!("path in ${variable} is relative")))
        }
        path => path.or_else(usual).ok_or_else(neither),
    })
}

fn non_empty(variable: &'static str) -> Option<Str> {
    Some(Getenv(&lit(variable))).filter(|value| !value.is_empty())
}
