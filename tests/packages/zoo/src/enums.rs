#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Diet {
    Herbivore,
    Carnivore,
    #[default]
    Omnivore,
}

impl Diet {
    pub fn eats_meat(self) -> bool {
        self != Diet::Herbivore
    }
}

/// It derives nothing but `Clone`.
#[derive(Clone)]
pub enum Season {
    Summer,
    Winter,
}

pub fn season_of(month: i64) -> Season {
    if (4..10).contains(&month) { Season::Summer } else { Season::Winter }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    Nothing,
    Grams(i32),
    Text(String),
    Between { low: i32, high: i32 },
}

pub fn serve(amount: Amount) -> String {
    format!("{amount:?}")
}

#[derive(Clone, Copy, Debug)]
pub struct Metres(pub f64);

pub fn fence(length: Metres) -> f64 {
    length.0 * 4.0
}

#[derive(Clone, Debug)]
pub struct Name(String);

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name(text.to_uppercase())
    }
}

impl std::str::FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Name, String> {
        if text.is_empty() { Err("no name".into()) } else { Ok(text.into()) }
    }
}

pub fn call_out(first: &Name, second: impl Into<Name>) -> String {
    format!("{} {}", first.0, second.into().0)
}

pub fn kind__0(_: i64) -> &'static str {
    "int"
}

pub fn kind__2(_: Name) -> &'static str {
    "name"
}

pub fn kind__a(_: f64) -> &'static str {
    "float"
}

pub fn kind__b(_: &str, _: u8) -> &'static str {
    "two"
}
