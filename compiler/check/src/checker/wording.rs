//! Phrases that diagnostics are made of.

use compact_str::CompactString;
use gopr_source::Span;
use gopr_tree::{Basic, Expr, Type, TypeId, Types};

use super::Checker;
use crate::types::is_nil;

/// Longer code is pointed at rather than quoted.
const LONGEST_QUOTE: usize = 40;

/// `1 argument`, `2 arguments`, `no arguments`.
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// `Name` for `name`; nothing for a name that does not start in lower case.
pub fn capitalized(name: &str) -> Option<CompactString> {
    let first = name.chars().next().filter(char::is_ascii_lowercase)?;
    Some(CompactString::from_iter([first.to_ascii_uppercase()]) + &name[1..])
}

pub fn is_exported(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl<'a> Checker<'a> {
    fn short_text(&self, span: Span) -> Option<&'a str> {
        let text = self.sources.text(span);
        (!text.is_empty() && text.len() <= LONGEST_QUOTE && !text.contains('\n')).then_some(text)
    }

    /// The user's code as the subject of a sentence.
    pub fn quote(&self, span: Span) -> String {
        self.short_text(span).map_or("this".into(), |text| format!("`{text}`"))
    }

    /// The user's code, for use within a suggested repair.
    pub fn code(&self, span: Span) -> &'a str {
        self.short_text(span).unwrap_or("…")
    }

    pub fn show(&self, ty: TypeId) -> String {
        format!("`{}`", self.types().show(ty))
    }

    /// A clause such as "`count` has type `int`" or "`42` is an integer".
    pub fn describe(&self, value: &Expr) -> String {
        let subject = self.quote(value.span);
        if is_nil(value.ty) {
            "this is `nil`".into()
        } else if self.types().is_untyped(value.ty) {
            format!("{subject} is {}", describe_untyped(self.types(), value.ty))
        } else {
            format!("{subject} has type {}", self.show(value.ty))
        }
    }
}

/// What an untyped value is, to follow "is".
fn describe_untyped(types: &Types, ty: TypeId) -> String {
    match types.underlying(ty) {
        Type::Basic(Basic::UntypedBool) => "a bool".into(),
        Type::Basic(Basic::UntypedInt) => "an integer".into(),
        Type::Basic(Basic::UntypedRune) => "a character".into(),
        Type::Basic(Basic::UntypedFloat) => "a floating-point number".into(),
        Type::Basic(Basic::UntypedComplex) => "a complex number".into(),
        Type::Basic(Basic::UntypedString) => "a string".into(),
        _ => "`nil`".into(),
    }
}
