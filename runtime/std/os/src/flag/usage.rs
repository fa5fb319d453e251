//! How a flag is explained.

use gopr_runtime::reflect::{Place, Shape};
use gopr_runtime::{Ptr, Str, lit, recovering};
use gopr_std_base::strconv::Quote;

use super::Flag;
use super::values::{STRING, Value, ValueMethods, is_switch};

/// A name for the flag's value, and its usage. A word in back quotes there gives the name.
pub fn UnquoteUsage(flag: &Ptr<Flag>) -> (Str, Str) {
    let (usage, value) = (flag.Usage.get(), flag.Value.get());
    if let [before, name, after] = usage.splitn(3, |&byte| byte == b'`').collect::<Vec<_>>()[..] {
        return (usage.substring(name), Str::concat(&[before, name, after]));
    }
    let kind = value.type_name().strip_prefix("*flag.").and_then(|name| name.strip_suffix("Value"));
    let name = if is_switch(&value) { "" } else { kind.unwrap_or("value").trim_end_matches("64") };
    (lit(name), usage)
}

/// The flag's lines in `PrintDefaults`.
pub fn describe(flag: &Ptr<Flag>) -> String {
    const NEXT_LINE: &str = "\n    \t";
    let (value_name, usage) = UnquoteUsage(flag);
    let heading = format!("  -{} {value_name}", flag.Name.get());
    let heading = heading.trim_end();
    let gap = if heading.len() <= "  -x".len() { "\t" } else { NEXT_LINE };
    let (value, default) = (flag.Value.get(), flag.DefValue.get());
    let default = match text_of_zero(&value) {
        Some(zero) if zero != default && value.is(&STRING) => {
            format!(" (default {})", Quote(&default))
        }
        Some(zero) if zero != default => format!(" (default {default})"),
        _ => String::new(),
    };
    format!("{heading}{gap}{}{default}\n", usage.to_text().replace('\n', NEXT_LINE))
}

/// What a zero value of the same type says, unless asking it panics.
fn text_of_zero(value: &Value) -> Option<Str> {
    let zero = Place::new(value.ty()?);
    if let Shape::Pointer(target) = zero.ty().shape() {
        zero.point_to(&Place::new(target));
    }
    let mut text = None;
    recovering(&mut || text = Some(zero.load().String()));
    text
}
