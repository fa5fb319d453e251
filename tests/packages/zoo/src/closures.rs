use std::cell::RefCell;

use crate::{Animal, Ledger, Point};

pub fn apply(f: impl Fn(f64) -> f64, x: f64) -> f64 {
    f(x)
}

pub fn each_word<F>(text: &str, mut visit: F)
where
    F: FnMut(usize, &str),
{
    text.split(' ').enumerate().for_each(|(index, word)| visit(index, word));
}

pub fn once(make: impl FnOnce() -> String) -> String {
    make()
}

pub fn count_if(values: &[i64], test: &dyn Fn(&i64) -> bool) -> usize {
    values.iter().filter(|value| test(value)).count()
}

pub fn attempt(action: impl Fn(i64) -> Result<i64, String>) -> String {
    format!("{:?} {:?}", action(1), action(0))
}

pub fn configure(change: impl FnOnce(&mut Animal)) -> Animal {
    let mut animal = Animal::default();
    change(&mut animal);
    animal
}

pub fn audit(look: impl Fn(&Ledger) -> i64) -> i64 {
    look(&Ledger::open(9))
}

pub fn nudge(change: impl Fn(&mut Point)) -> Point {
    let mut point = Point::default();
    change(&mut point);
    point
}

pub fn maybe(action: Option<Box<dyn Fn()>>) -> bool {
    action.map(|action| action()).is_some()
}

pub fn adder(amount: i64) -> impl Fn(i64) -> i64 {
    move |value| value + amount
}

pub fn counter() -> Box<dyn FnMut(&str) -> usize> {
    let mut total = 0;
    Box::new(move |text| {
        total += text.len();
        total
    })
}

thread_local! {
    static LISTENERS: RefCell<Vec<Box<dyn Fn(i64)>>> = RefCell::default();
}

pub fn listen(listener: impl Fn(i64) + 'static) {
    LISTENERS.with_borrow_mut(|listeners| listeners.push(Box::new(listener)));
}

/// Reads the first value before and after the listeners have run.
pub fn broadcast(values: &[i64]) -> (i64, i64) {
    let before = values[0];
    LISTENERS.with_borrow(|listeners| listeners.iter().for_each(|listener| listener(before)));
    (before, std::hint::black_box(values)[0])
}
