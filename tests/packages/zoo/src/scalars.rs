use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gopr_runtime::{Any, Slice, Str};

pub const MAX_LEGS: usize = 2 * 4;
pub const GREETING: &str = "hello";
pub const HALF: f32 = 0.5;
pub const NOTHING: f64 = f64::NAN;
pub const PRIMES: [u8; 3] = [2, 3, 5];
pub static KEEPERS: &[&str] = &["Ada", "Bo"];

pub fn widths(a: u8, b: i16, c: u32, d: u64, e: usize, f: isize) -> i128 {
    a as i128 + b as i128 + c as i128 + d as i128 + e as i128 + f as i128
}

pub fn halve(x: f32) -> f32 {
    x / 2.0
}

pub fn next_letter(letter: char) -> char {
    (letter as u8 + 1) as char
}

pub fn shout(text: &str) -> String {
    text.to_uppercase()
}

pub fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or("")
}

pub fn join_all(
    a: String,
    b: Cow<str>,
    c: impl AsRef<str>,
    d: impl Into<String>,
    e: &String,
) -> Cow<'static, str> {
    format!("{a}{b}{}{}{e}", c.as_ref(), d.into()).into()
}

pub fn keep(text: &'static str) -> Box<str> {
    text.into()
}

pub fn sibling<P: AsRef<Path>>(path: &Path, name: P) -> PathBuf {
    path.with_file_name(name.as_ref())
}

pub fn twice(span: Duration) -> Duration {
    span * 2
}

pub fn next_day(time: SystemTime) -> SystemTime {
    time + Duration::from_secs(24 * 60 * 60)
}

pub fn increment(counter: &mut i64, log: &mut String) {
    *counter += 1;
    log.push('+');
}

pub fn compare(a: i64, b: i64) -> std::cmp::Ordering {
    a.cmp(&b)
}

pub fn type_names(values: Slice<Any>) -> Str {
    values.iter().map(|value| value.type_name()).collect::<Vec<_>>().join(" ").into()
}

pub fn r#loop(r#type: i64) -> i64 {
    r#type
}

pub fn announce(text: &str) {
    println!("[{text}]");
}
