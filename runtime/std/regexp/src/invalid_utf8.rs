//! Go matches each byte that is not valid UTF-8 as U+FFFD, while `regex-automata` matches it with
//! nothing. Text that has such bytes is searched as a copy in which they are replaced.

use regex_automata::Input;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_syntax::hir::{Class, Hir, HirKind};

const REPLACEMENT: &str = "\u{FFFD}";

/// Whether invalid bytes can change where `expression` matches.
pub fn is_sensitive(expression: &Hir) -> bool {
    // An empty match before a stray continuation byte would be taken to split a character.
    expression.properties().minimum_len() == Some(0) || contains_replacement(expression)
}

fn contains_replacement(expression: &Hir) -> bool {
    match expression.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).contains(REPLACEMENT),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).contains(&'\u{FFFD}'))
        }
        other => other.subs().iter().any(contains_replacement),
    }
}

/// Whether an invalid byte lies at or before the offset `last`.
pub fn has_invalid_byte(text: &[u8], last: usize) -> bool {
    let prefix = &text[..text.len().min(last + char::MAX_LEN_UTF8)];
    !prefix.is_ascii() && str::from_utf8(prefix).is_err_and(|error| error.valid_up_to() <= last)
}

/// A copy of a text with U+FFFD for each invalid byte.
pub struct SanitizedText {
    pub bytes: Vec<u8>,
    /// The offset in `bytes` after each replacement.
    replacement_ends: Vec<usize>,
}

impl SanitizedText {
    pub fn new(text: &[u8]) -> SanitizedText {
        let (mut bytes, mut replacement_ends) = (Vec::with_capacity(text.len()), Vec::new());
        for chunk in text.utf8_chunks() {
            bytes.extend(chunk.valid().as_bytes());
            for _ in chunk.invalid() {
                bytes.extend(REPLACEMENT.as_bytes());
                replacement_ends.push(bytes.len());
            }
        }
        SanitizedText { bytes, replacement_ends }
    }

    pub fn to_original_offset(&self, offset: usize) -> usize {
        let replacement_count = self.replacement_ends.partition_point(|&end| end <= offset);
        offset - replacement_count * (REPLACEMENT.len() - 1)
    }
}

/// Finds how much of a text decides the first match, so that a lexer that searches the rest of its
/// input for each token does not validate all of it each time.
pub struct ExtentFinder(DFA, Cache);

impl ExtentFinder {
    /// `None` if the expression is too large for a lazy DFA.
    pub fn new(expression: &Hir) -> Option<ExtentFinder> {
        let config = thompson::Config::new().which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(config).build_from_hir(expression).ok()?;
        let dfa = DFA::builder().build_from_nfa(nfa).ok()?;
        let cache = dfa.create_cache();
        Some(ExtentFinder(dfa, cache))
    }

    /// The offset of the last byte that the search examines; `None` if it goes to the end.
    pub fn find_last_offset(&mut self, text: &[u8]) -> Option<usize> {
        let ExtentFinder(dfa, cache) = self;
        let mut state = dfa.start_state_forward(cache, &Input::new(text)).ok()?;
        for (offset, &byte) in text.iter().enumerate() {
            state = dfa.next_state(cache, state, byte).ok()?;
            if state.is_dead() {
                return Some(offset);
            }
        }
        None
    }
}
