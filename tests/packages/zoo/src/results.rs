use std::error::Error;

#[derive(Debug)]
pub enum Refusal {
    Negative,
}

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

pub fn divide(a: i64, b: i64) -> (i64, usize) {
    (a / b, (a % b) as usize)
}

pub fn find(text: &str, letter: char) -> Option<usize> {
    text.find(letter)
}

pub fn split_pair(text: &str) -> Option<(&str, &str)> {
    text.split_once('=')
}

pub fn number(text: &str) -> Result<i64, Box<dyn Error>> {
    Ok(text.parse()?)
}

pub fn check(value: i64) -> Result<()> {
    if value < 0 { Err(Refusal::Negative) } else { Ok(()) }
}

pub fn lookup(key: i64) -> std::io::Result<Option<String>> {
    Ok((key > 0).then(|| "found".to_owned()))
}

pub fn greet(name: &str, greeting: Option<&str>, times: Option<usize>) -> String {
    format!("{} {name}", greeting.unwrap_or("hi").repeat(times.unwrap_or(1)))
}

pub fn label(prefix: Option<impl AsRef<str>>, value: i64) -> String {
    format!("{}{value}", prefix.as_ref().map_or("#", |prefix| prefix.as_ref()))
}

pub fn explode(reason: &str) -> ! {
    panic!("{reason}")
}
