//! A program's maps, lists and scalars as JSON.

use gopr_runtime::reflect::{Place, Shape};
use gopr_runtime::{Any, Str};
use serde_json::{Number, Value};

/// Also ends a map that holds itself.
const DEEPEST: usize = 100;

pub fn to_json(value: &Any) -> Result<Value, String> {
    Place::of(value).map_or(Ok(Value::Null), |place| convert(&place, 0))
}

fn convert(place: &Place, depth: usize) -> Result<Value, String> {
    if depth > DEEPEST {
        return Err(format!("values are nested more than {DEEPEST} deep"));
    }
    let part = |place: &Place| convert(place, depth + 1);
    let number = |number: Option<Number>| {
        number.map(Value::Number).ok_or("a number is too large for JSON, or is NaN".to_owned())
    };
    match place.ty().shape() {
        Shape::Bool => Ok(place.get::<bool>().into()),
        Shape::Int => number(Number::from_i128(place.int())),
        Shape::Uint => number(Number::from_u128(place.uint())),
        Shape::Float => number(Number::from_f64(place.float())),
        Shape::String => Ok(place.get::<Str>().map(|text| text.text().to_owned()).into()),
        Shape::Interface => {
            Place::of(&place.load()).map_or(Ok(Value::Null), |it| convert(&it, depth))
        }
        Shape::Slice(_) | Shape::Array(..) => {
            (0..place.length()).map(|index| part(&place.element(index))).collect()
        }
        Shape::Map(..) => {
            let entry = |(key, value): &(Place, Place)| match part(key)? {
                Value::String(key) => Ok((key, part(value)?)),
                other => Err(format!("the key {other} is not a string")),
            };
            place.entries().iter().map(entry).collect()
        }
        _ => Err(format!(
            "a value of type {} cannot be sent; use maps, lists, strings, numbers and booleans",
            place.ty().name()
        )),
    }
}
