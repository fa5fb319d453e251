//! Keeps the values of Secrets out of diffs and messages.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use crate::object::{entries, remove, text};

const MASK: &str = "***";

/// A shorter value is hidden only between quotes, since it may be part of any word.
const SHORTEST_BARE: usize = 4;

/// Moves `stringData` into `data`. The server would do so too, but then nobody owns the keys,
/// and one that is dropped from the manifest stays stored.
pub fn encode_string_data(secret: &mut Value) {
    let plain = remove(secret, &["stringData"]).unwrap_or_default();
    for (key, value) in entries(&plain) {
        secret["data"][key] = BASE64_STANDARD.encode(text(value)).into();
    }
}

/// Removes the line breaks from `base64`, which the server's decoder ignores.
pub fn unwrap_base64(base64: &str) -> String {
    base64.replace(['\r', '\n'], "")
}

/// Masks the excerpt of the input that a parser's `message` has between backticks.
pub fn mask_excerpt(message: &str) -> String {
    match (message.find('`'), message.rfind('`')) {
        (Some(start), Some(end)) if start < end => {
            format!("{}{MASK}{}", &message[..=start], &message[end..])
        }
        _ => message.to_owned(),
    }
}

/// `message` without the values of `secrets`, whether plain, escaped or in base64.
pub fn redact(message: &str, secrets: &[&Value]) -> String {
    let mut spellings = Vec::new();
    let maps = secrets.iter().flat_map(|secret| [&secret["data"], &secret["stringData"]]);
    for written in maps.flat_map(entries).map(|(_, value)| text(value)) {
        let decoded = BASE64_STANDARD.decode(unwrap_base64(written)).unwrap_or_default();
        for value in [written, &unwrap_base64(written), &String::from_utf8_lossy(&decoded)] {
            let quoted = Value::from(value).to_string();
            spellings.extend([value.trim().to_owned(), quoted[1..quoted.len() - 1].to_owned()]);
        }
        spellings.push(BASE64_STANDARD.encode(written));
    }
    spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    spellings.iter().fold(message.to_owned(), |message, spelling| match spelling.len() {
        0 => message,
        1..SHORTEST_BARE => message.replace(&format!("\"{spelling}\""), &format!("\"{MASK}\"")),
        _ => message.replace(spelling, MASK),
    })
}

/// Hides the values of a Secret's two states, but not which of them differ.
pub fn mask(live: &mut Value, merged: &mut Value) {
    let (before, after) = (live.clone(), merged.clone());
    for (secret, other, when) in [(live, &after, "before"), (merged, &before, "after")] {
        let mask = |value: &Value, counterpart: &Value| -> Value {
            let differs = !counterpart.is_null() && counterpart != value;
            if differs { format!("{MASK} ({when})").into() } else { MASK.into() }
        };
        for (key, value) in map_at(secret, "/data") {
            *value = mask(value, &other["data"][key]);
        }
        // Some tools keep a copy of the whole manifest in an annotation, with values long gone.
        for (key, value) in map_at(secret, "/metadata/annotations") {
            let note = text(value);
            let is_copy = ["\"data\"", "\"stringData\""].iter().any(|field| note.contains(field));
            if is_copy || redact(note, &[&before, &after]) != note {
                *value = mask(value, &other["metadata"]["annotations"][key]);
            }
        }
    }
}

fn map_at<'a>(
    value: &'a mut Value,
    pointer: &str,
) -> impl Iterator<Item = (&'a String, &'a mut Value)> {
    value.pointer_mut(pointer).and_then(Value::as_object_mut).into_iter().flatten()
}
