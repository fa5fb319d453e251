//! Builds a large literal from text, which costs rustc nothing, whereas code for it costs minutes.
//!
//! Words end in a space. `_` is a zero value, and a number or a boolean is itself. A string is its
//! length, and then its bytes. An array or a struct is `.`, a slice or a map its length, a pointer
//! `&`, and an interface the position of its type in a list; after each come its parts.

use std::str::FromStr;

use crate::reflect::{Place, Shape};
use crate::{Any, Str, Type, TypeOf, Value};

/// The value that the text describes. `dynamic` lists the types that its interfaces hold.
pub fn from_table<T: Value>(
    ty: &'static TypeOf<T>,
    dynamic: &[&'static Type],
    text: &'static [u8],
) -> T {
    let place = Place::new(ty);
    Table { text, dynamic }.fill(&place);
    place.cell::<T>().expect("the place has this type").take()
}

struct Table<'a> {
    text: &'static [u8],
    dynamic: &'a [&'static Type],
}

impl Table<'_> {
    fn fill(&mut self, place: &Place) {
        let word = self.take(self.text.iter().take_while(|&&byte| byte != b' ').count());
        if word == b"_" {
            return;
        }
        match place.ty().shape() {
            Shape::Bool => set(place, parse::<bool>(word)),
            Shape::Int => place.set_int(parse(word)),
            Shape::Uint => place.set_uint(parse(word)),
            Shape::Float => place.set_float(parse(word)),
            Shape::String => set(place, Str::literal(self.take(parse(word)))),
            Shape::Struct(fields, _) => {
                (0..fields.len()).for_each(|at| self.fill(&place.field(at)))
            }
            Shape::Array(length, _) => (0..length).for_each(|at| self.fill(&place.element(at))),
            Shape::Slice(_) => {
                place.make_slice(parse(word));
                (0..place.length()).for_each(|at| self.fill(&place.element(at)));
            }
            Shape::Map(key, value, _) => {
                place.make_map();
                (0..parse(word))
                    .for_each(|_: usize| place.insert(&self.read(key), &self.read(value)));
            }
            Shape::Pointer(target) => place.point_to(&self.read(target)),
            Shape::Interface => {
                set::<Any>(place, self.read(self.dynamic[parse::<usize>(word)]).load())
            }
            Shape::Complex | Shape::Func | Shape::Chan | Shape::Opaque(_) => {
                unreachable!("it is zero")
            }
        }
    }

    fn read(&mut self, ty: &'static Type) -> Place {
        let place = Place::new(ty);
        self.fill(&place);
        place
    }

    /// So many bytes, and the space after them.
    fn take(&mut self, length: usize) -> &'static [u8] {
        let taken = &self.text[..length];
        self.text = &self.text[length + 1..];
        taken
    }
}

fn set<T: Value>(place: &Place, value: T) {
    place.cell::<T>().expect("the shape tells the type").set(value);
}

fn parse<T: FromStr>(word: &[u8]) -> T {
    str::from_utf8(word).ok().and_then(|word| word.parse().ok()).expect("the compiler wrote it")
}
