//! Go's `path`: paths with slashes, taken as text.

use gopr_runtime::{Error, Rest, Str, Variable, lit, variable};
use gopr_std_base::support::error;
use memchr::memrchr;

use crate::native::results;
use crate::pattern::Pattern;

/// The pattern is malformed.
pub fn ErrBadPattern() -> Variable<Error> {
    variable!(Error, error("syntax error in pattern"))
}

/// The names along a path, once `.`, `..` and doubled slashes are resolved as far as they can be.
pub(crate) fn names(path: &[u8]) -> Vec<&[u8]> {
    let mut names: Vec<&[u8]> = Vec::new();
    for name in path.split(|&byte| byte == b'/') {
        match (name, names.last()) {
            (b"" | b".", _) => {}
            (b"..", None) if path.starts_with(b"/") => {}
            (b"..", Some(&last)) if last != b".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    names
}

/// The shortest path that means the same; `.` for an empty one.
pub fn Clean(path: &Str) -> Str {
    match (IsAbs(path), names(path).join(&b'/')) {
        (true, relative) => Str::concat(&[b"/", &relative]),
        (false, relative) if relative.is_empty() => lit("."),
        (false, relative) => Str::new(&relative),
    }
}

/// The parts that are not empty, joined and cleaned.
pub fn Join(elem: Rest<Str>) -> Str {
    let parts: Vec<_> = elem.iter().map(Str::as_bytes).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { Str::EMPTY } else { Clean(&Str::new(&parts.join(&b'/'))) }
}

/// What goes up to the last slash, and what follows it.
pub fn Split(path: &Str) -> (Str, Str) {
    let start = memrchr(b'/', path).map_or(0, |slash| slash as i64 + 1);
    (path.slice(0, start), path.tail(start))
}

/// All but the last name, cleaned.
pub fn Dir(path: &Str) -> Str {
    Clean(&Split(path).0)
}

/// The last name.
pub fn Base(path: &Str) -> Str {
    match path.rsplit(|&byte| byte == b'/').find(|name| !name.is_empty()) {
        Some(name) => path.substring(name),
        None => lit(if path.is_empty() { "." } else { "/" }),
    }
}

/// The last name from its last dot on; empty if it has none.
pub fn Ext(path: &Str) -> Str {
    let name = Split(path).1;
    memrchr(b'.', &name).map_or(Str::EMPTY, |dot| name.tail(dot as i64))
}

/// Whether it starts at the root.
pub fn IsAbs(path: &Str) -> bool {
    path.starts_with(b"/")
}

/// Whether `name` fits a shell pattern with `*`, `?` and `[a-z]`. Wildcards match no slash.
pub fn Match(pattern: &Str, name: &Str) -> (bool, Error) {
    let pattern = Pattern::new(pattern);
    results(pattern.validate().and_then(|()| pattern.match_name(name)))
}
