//! `strings.Replacer`.

use gopr_runtime::{Error, Ptr, Rest, Slice, Str, Var, panic_text, record};

use crate::io::{self, Writer};
use crate::support::built;

/// Makes several replacements in one pass.
pub struct Replacer {
    pairs: Var<Slice<Str>>,
    /// For each byte, the position of the first pair that can match there.
    first_pairs: Var<Slice<u32>>,
}
record!(Replacer { pairs, first_pairs });

/// A replacer for pairs of an old and a new string. Where several match, the first pair wins.
#[track_caller]
pub fn NewReplacer(oldnew: Rest<Str>) -> Ptr<Replacer> {
    if oldnew.len() % 2 == 1 {
        panic_text("strings.NewReplacer: odd argument count");
    }
    let mut first_pairs = [u32::MAX; 256];
    for (position, old) in oldnew.iter().enumerate().step_by(2).rev() {
        match old.first() {
            Some(&byte) => first_pairs[usize::from(byte)] = position as u32,
            None => first_pairs.fill(position as u32),
        }
    }
    let (pairs, first_pairs) = (Slice::of(oldnew).into(), Slice::new(first_pairs).into());
    Ptr::new(Replacer { pairs, first_pairs })
}

impl Replacer {
    /// `s` after the replacements.
    pub fn Replace(&self, s: &Str) -> Str {
        let (pairs, first_pairs) = (self.pairs.get(), self.first_pairs.get());
        let first_pair = |byte: &u8| first_pairs.lend().get(usize::from(*byte)).copied();
        built(|out| {
            let (mut rest, mut may_be_empty) = (s.as_bytes(), true);
            loop {
                let first = rest.first().and_then(first_pair).unwrap_or(0) as usize;
                let mut candidates = pairs.cells().get(first..).unwrap_or_default().chunks(2);
                let found = candidates.find_map(|pair| {
                    let old = pair[0].get();
                    let fits = rest.starts_with(&old) && (may_be_empty || !old.is_empty());
                    fits.then(|| (old.len(), pair[1].get()))
                });
                may_be_empty = found.as_ref().is_none_or(|(length, _)| *length > 0);
                if let Some((length, new)) = found {
                    out.extend_from_slice(&new);
                    rest = &rest[length..];
                } else if let Some(&byte) = rest.split_off_first() {
                    out.push(byte);
                } else {
                    return;
                }
            }
        })
    }

    /// Writes `s` after the replacements.
    #[track_caller]
    pub fn WriteString(&self, w: &Writer, s: &Str) -> (i64, Error) {
        io::WriteString(w, &self.Replace(s))
    }
}
