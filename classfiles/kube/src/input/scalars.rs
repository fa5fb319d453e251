//! The rules for YAML scalars in which kubectl differs from serde-saphyr's defaults.

use std::collections::HashSet;

use serde_json::{Number, Value};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};

/// The number that kubectl reads from the plain scalar `text`, if `text` has underscores or a
/// leading zero. kubectl ignores the underscores, and reads invalid octal such as `089` as decimal.
pub fn parse_legacy_number(text: &str) -> Option<Number> {
    let is_candidate = text.starts_with(|first: char| matches!(first, '0'..='9' | '+' | '-'))
        && (text.contains('_') || text.trim_start_matches(['+', '-']).starts_with('0'))
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte));
    let digits = is_candidate.then(|| text.replace('_', ""))?;
    let mut options = serde_saphyr::Options::default();
    options.legacy_octal_numbers = true;
    match serde_saphyr::from_str_with_options(&digits, options) {
        Ok(Value::Number(number)) => Some(number),
        _ => (digits.parse::<i64>().ok().map(Number::from))
            .or_else(|| Number::from_f64(digits.parse().ok()?)),
    }
}

/// The byte offsets of the scalars in `yaml` that have no quotes, block indicator or tag.
pub fn find_plain_scalars(yaml: &str) -> HashSet<usize> {
    let events = Parser::new_from_str(yaml).map_while(Result::ok);
    let offsets = events.filter_map(|(event, span)| match event {
        Event::Scalar { style: ScalarStyle::Plain { .. }, tag: None, .. } => {
            span.start.byte_offset()
        }
        _ => None,
    });
    offsets.collect()
}

/// Whether `word` is a YAML 1.1 spelling of its boolean or null. Mixed case, as in `yEs`, is a string.
pub fn is_in_one_case(word: &str) -> bool {
    let rest = word.get(1..).unwrap_or_default();
    rest == rest.to_lowercase() || word == word.to_uppercase()
}
