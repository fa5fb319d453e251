use std::collections::BTreeMap;

pub fn naturals() -> impl Iterator<Item = usize> {
    0..
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(' ')
}

pub fn forever(values: &[i64]) -> Box<dyn Iterator<Item = &i64> + '_> {
    Box::new(values.iter().cycle())
}

pub fn letters(text: &str) -> std::str::Chars<'_> {
    text.chars()
}

pub fn sum_of(values: impl IntoIterator<Item = u32>) -> u32 {
    values.into_iter().sum()
}

pub fn glue<I>(parts: I) -> String
where
    I: IntoIterator,
    I::Item: AsRef<str>,
{
    parts.into_iter().map(|part| part.as_ref().to_owned()).collect()
}

pub struct Countdown(pub u8);

impl Iterator for Countdown {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
}

pub fn countdown(from: u8) -> Countdown {
    Countdown(from)
}

#[derive(Default)]
pub struct Register(BTreeMap<String, i64>);

impl Register {
    pub fn insert(&mut self, name: &str, age: i64) -> Option<i64> {
        self.0.insert(name.to_owned(), age)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&String, &i64)> {
        self.0.iter()
    }

    pub fn drain(&mut self) -> impl Iterator<Item = String> {
        std::mem::take(&mut self.0).into_keys()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
