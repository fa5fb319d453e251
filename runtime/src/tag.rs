//! The tags on fields, through which a program tells a package what each field is for.

use crate::reflect::Place;

/// A field of a class that has a tag. A package reads and sets it through `place`.
#[derive(Clone)]
pub struct TaggedField {
    pub name: String,
    /// All of it, such as `json:"id" flag:"id, short: i"`; see [`tag_value`].
    pub tag: String,
    /// The `file:line` that declares it, for messages.
    pub position: String,
    pub place: Place,
}

/// The value under `key` in a tag of Go's usual form. A class's tag that is plain text has the key `_`.
///
/// ```
/// use gopr_runtime::tag_value;
///
/// let tag = r#"json:"id,omitempty" doc:"the \"id\"""#;
/// assert_eq!(tag_value(tag, "doc").unwrap(), "the \"id\"");
/// assert_eq!(tag_value(tag, "xml"), None);
/// ```
pub fn tag_value(mut tag: &str, key: &str) -> Option<String> {
    loop {
        let (name, quoted) = tag.trim_start().split_once(":\"")?;
        let (mut value, mut letters) = (String::new(), quoted.chars());
        loop {
            match letters.next()? {
                '"' => break,
                '\\' => match letters.next()? {
                    'n' => value.push('\n'),
                    't' => value.push('\t'),
                    plain @ ('"' | '\\') => value.push(plain),
                    other => value.extend(['\\', other]),
                },
                letter => value.push(letter),
            }
        }
        if name == key {
            return Some(value);
        }
        tag = letters.as_str();
    }
}
