use std::collections::BTreeMap;
use std::fmt;

use gopr_runtime::Variadic;

use crate::{Amount, Diet};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const ORIGIN: Point = Point { x: 0.0, y: 0.0 };

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn scale(&mut self, factor: f64) {
        *self = Point { x: self.x * factor, y: self.y * factor };
    }
}

#[derive(Clone, Debug, Default)]
pub struct Collar {
    pub colour: String,
    pub size: Option<u8>,
}

/// A resident of the zoo.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Animal {
    /// What it answers to.
    pub name: String,
    pub meals: u32,
    pub r#type: String,
    pub position: Point,
    pub collar: Collar,
    pub spare_collar: Option<Box<Collar>>,
    pub tags: Vec<String>,
    pub notes: BTreeMap<String, i64>,
    pub young: Vec<Animal>,
    pub diet: Diet,
    pub ration: Option<Amount>,
}

impl Animal {
    pub fn new(name: impl Into<String>) -> Self {
        Animal { name: name.into(), ..Self::default() }
    }

    /// Gives it so many meals.
    pub fn feed(&mut self, meals: u32) {
        self.meals += meals;
    }

    /// It shares its name with a field.
    pub fn meals(&mut self, meals: u32) {
        self.meals = meals;
    }

    pub fn copy_meals(&mut self, other: &Animal) {
        self.meals += other.meals;
    }

    pub fn adopt(&mut self, young: Animal) {
        self.young.push(young);
    }

    pub fn eldest(&mut self) -> Option<&mut Animal> {
        self.young.first_mut()
    }

    pub fn badge(&self) -> Badge<'_> {
        Badge { name: &self.name }
    }

    pub fn visit(&mut self, visitor: impl Fn()) {
        visitor();
    }
}

impl fmt::Display for Animal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} the {:?}", self.name, self.diet)
    }
}

pub struct Badge<'a> {
    pub name: &'a str,
}

impl<'a> Badge<'a> {
    pub fn initial(&self, count: usize) -> Badge<'a> {
        Badge { name: &self.name[..count] }
    }
}

pub fn read_badge(badge: Badge, suffix: &str) -> String {
    format!("<{}{suffix}>", badge.name)
}

pub fn renamed(mut animal: Animal, name: &str) -> Animal {
    animal.name = name.to_owned();
    animal
}

pub fn roll_call(animals: &[&Animal], absent: Option<&Animal>) -> String {
    let names = animals.iter().copied().chain(absent).map(|animal| animal.name.as_str());
    names.collect::<Vec<_>>().join(",")
}

pub fn admit(name: &str, details: Animal) -> String {
    let Animal { meals, collar, ration, position, .. } = details;
    format!("{name} {meals} {collar:?} {ration:?} {}", position.x)
}

/// It cannot be cloned.
pub struct Ledger {
    pub balance: i64,
    entries: usize,
}

impl Ledger {
    pub fn open(balance: i64) -> Ledger {
        Ledger { balance, entries: 0 }
    }

    pub fn pay(&mut self, amount: i64) -> &mut Self {
        (self.balance, self.entries) = (self.balance - amount, self.entries + 1);
        self
    }

    pub fn with_bonus(self, amount: i64) -> Self {
        Ledger { balance: self.balance + amount, ..self }
    }

    pub fn close(self) -> (i64, usize) {
        (self.balance, self.entries)
    }
}

pub fn merge_ledgers(ledgers: Variadic<Ledger>) -> i64 {
    ledgers.iter().map(|ledger| ledger.balance).sum()
}

/// It has no `Default`.
pub struct Cage {
    pub number: i64,
    pub sign: Option<String>,
}

pub fn adopted(name: &str) -> std::rc::Rc<Animal> {
    Animal::new(name).into()
}
