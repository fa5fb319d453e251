//! Compiling a pattern, and finding where it matches.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use gopr_runtime::{Slice, Str, utf8};
use regex_automata::meta::{Cache, Regex};
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Anchored, Input, MatchKind};
use regex_syntax::hir::Hir;

use crate::invalid_utf8::{self, ExtentFinder, SanitizedText};
use crate::syntax;

/// Programs often compile one pattern in a loop, so this many are remembered.
const REMEMBERED: usize = 64;
/// A text up to this size is validated whole, even if only its first match is needed.
const MAX_EAGERLY_VALIDATED_SIZE: usize = 1024;

thread_local! {
    static COMPILED: RefCell<BTreeMap<(String, bool), Rc<Engine>>> = RefCell::default();
}

pub struct Engine {
    pub pattern: String,
    /// Of the whole match and of each group.
    pub names: Vec<String>,
    expression: Hir,
    first: Matcher,
    /// Finds the longest match from a given start.
    longest: OnceCell<Option<Matcher>>,
    is_sensitive_to_invalid_utf8: bool,
    extent_finder: OnceCell<RefCell<Option<ExtentFinder>>>,
}

struct Matcher(Regex, RefCell<Cache>);

impl Matcher {
    fn new(expression: &Hir, kind: MatchKind) -> Option<Matcher> {
        const LARGEST_PROGRAM: usize = 128 << 20;
        let config = Regex::config().match_kind(kind).nfa_size_limit(Some(LARGEST_PROGRAM));
        let regex = Regex::builder().configure(config).build_from_hir(expression).ok()?;
        let cache = regex.create_cache().into();
        Some(Matcher(regex, cache))
    }

    fn search(&self, input: &Input, slots: &mut [Option<NonMaxUsize>]) -> bool {
        self.0.search_slots_with(&mut self.1.borrow_mut(), input, slots).is_some()
    }
}

/// Where a match, and each of its groups if they were asked for, starts and ends.
pub struct Found(Vec<Option<NonMaxUsize>>);

impl Found {
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        let [start, end] = *self.0.as_chunks().0.get(number)?;
        Some(start?.get()..end?.get())
    }

    pub fn whole(&self) -> Range<usize> {
        self.group(0).unwrap_or_default()
    }

    pub fn groups(&self) -> impl Iterator<Item = Option<Range<usize>>> {
        (0..self.0.len() / 2).map(|number| self.group(number))
    }

    /// As Go lists them, with -1 for a group that took no part.
    pub fn offsets(&self) -> Slice<i64> {
        self.0.iter().map(|slot| slot.map_or(-1, |at| at.get() as i64)).collect()
    }

    pub fn of_offsets(offsets: &Slice<i64>) -> Found {
        Found(
            offsets.iter().map(|at| usize::try_from(at).ok().and_then(NonMaxUsize::new)).collect(),
        )
    }
}

/// What to look for.
#[derive(Clone, Copy)]
pub struct Query {
    pub with_groups: bool,
    pub is_longest: bool,
    /// Negative for no limit.
    pub most: i64,
}

impl Engine {
    pub fn compile(pattern: &Str, is_posix: bool) -> Result<Rc<Engine>, String> {
        let describe =
            |(what, part): (&str, &str)| format!("error parsing regexp: {what}: `{part}`");
        let Ok(text) = str::from_utf8(pattern) else {
            return Err(describe(("invalid UTF-8", &pattern.to_text())));
        };
        let key = (text.to_owned(), is_posix);
        if let Some(known) = COMPILED.with_borrow(|compiled| compiled.get(&key).cloned()) {
            return Ok(known);
        }
        let (expression, names) = syntax::parse(text, is_posix).map_err(describe)?;
        let first = Matcher::new(&expression, MatchKind::LeftmostFirst);
        let first = first.ok_or_else(|| describe(("expression too large", text)))?;
        let engine = Rc::new(Engine {
            pattern: text.to_owned(),
            names,
            is_sensitive_to_invalid_utf8: invalid_utf8::is_sensitive(&expression),
            expression,
            first,
            longest: OnceCell::new(),
            extent_finder: OnceCell::new(),
        });
        COMPILED.with_borrow_mut(|compiled| {
            if compiled.len() == REMEMBERED {
                compiled.clear();
            }
            compiled.insert(key, engine.clone());
        });
        Ok(engine)
    }

    pub fn is_match(&self, text: &[u8]) -> bool {
        let search = |text: &[u8]| {
            let input = Input::new(text).earliest(true);
            self.first.0.search_half_with(&mut self.first.1.borrow_mut(), &input).is_some()
        };
        search(text) || self.sanitize(text, true).is_some_and(|sanitized| search(&sanitized.bytes))
    }

    /// The copy to search in place of `text`, if invalid UTF-8 could change the result.
    /// `is_first_only` says that only the leftmost-first match is needed.
    fn sanitize(&self, text: &[u8], is_first_only: bool) -> Option<SanitizedText> {
        if !self.is_sensitive_to_invalid_utf8 {
            return None;
        }
        let find_last_offset = || {
            let finder =
                self.extent_finder.get_or_init(|| ExtentFinder::new(&self.expression).into());
            finder.borrow_mut().as_mut()?.find_last_offset(text)
        };
        let is_long = text.len() > MAX_EAGERLY_VALIDATED_SIZE;
        let last_offset = (is_first_only && is_long).then(find_last_offset).flatten();
        invalid_utf8::has_invalid_byte(text, last_offset.unwrap_or(text.len()))
            .then(|| SanitizedText::new(text))
    }

    /// Visits the matches from left to right. An empty one that touches another is none.
    pub fn each_match(&self, text: &[u8], query: Query, visit: &mut dyn FnMut(&Found)) {
        let Some(sanitized) = self.sanitize(text, query.most == 1 && !query.is_longest) else {
            return self.visit_matches(text, query, visit);
        };
        let to_original =
            |offset: NonMaxUsize| NonMaxUsize::new(sanitized.to_original_offset(offset.get()));
        self.visit_matches(&sanitized.bytes, query, &mut |found| {
            visit(&Found(found.0.iter().map(|slot| slot.and_then(to_original)).collect()));
        });
    }

    fn visit_matches(&self, text: &[u8], query: Query, visit: &mut dyn FnMut(&Found)) {
        let mut found = Found(vec![None; 2 * if query.with_groups { self.names.len() } else { 1 }]);
        let (mut from, mut last_end, mut left) = (0, None, query.most);
        while left != 0 && from <= text.len() && self.find(text, from, query, &mut found) {
            let Range { start, end } = found.whole();
            from = if start == end { end + utf8::decode(&text[end..]).1.max(1) } else { end };
            if last_end.replace(end) != Some(end) {
                visit(&found);
                left = left.saturating_sub(1);
            }
        }
    }

    fn find(&self, text: &[u8], from: usize, query: Query, found: &mut Found) -> bool {
        found.0.fill(None);
        let is_found = self.first.search(&Input::new(text).range(from..), &mut found.0);
        let compile = || Matcher::new(&self.expression, MatchKind::All);
        if is_found
            && query.is_longest
            && let Some(longest) = self.longest.get_or_init(compile)
        {
            let input = Input::new(text).range(found.whole().start..).anchored(Anchored::Yes);
            return longest.search(&input, &mut found.0);
        }
        is_found
    }

    /// Writes the template with the text of a group for each `$1`, `$name` or `${name}`.
    pub fn expand(&self, out: &mut Vec<u8>, mut template: &[u8], text: &[u8], found: &Found) {
        while let Some(&byte) = template.split_off_first() {
            match (byte, template) {
                (b'$', [b'$', rest @ ..]) => template = rest,
                (b'$', _) if let Some((name, rest)) = reference(template) => {
                    let range = self.groups_named(name).find_map(|number| found.group(number));
                    out.extend_from_slice(
                        range.and_then(|range| text.get(range)).unwrap_or_default(),
                    );
                    template = rest;
                    continue;
                }
                _ => {}
            }
            out.push(byte);
        }
    }

    fn groups_named(&self, name: &str) -> impl Iterator<Item = usize> {
        let number = name.parse().ok().filter(|_| name == "0" || !name.starts_with('0'));
        let named =
            (0..self.names.len()).filter(move |&at| number.is_none() && self.names[at] == name);
        number.into_iter().chain(named)
    }
}

/// The name that follows a `$`, and the rest.
fn reference(template: &[u8]) -> Option<(&str, &[u8])> {
    let braced = template.strip_prefix(b"{");
    let text = braced.unwrap_or(template);
    let is_part =
        |&(_, rune): &(i64, i32)| rune == b'_'.into() || utf8::to_char(rune).is_alphanumeric();
    let length =
        utf8::Runes::new(text).find(|it| !is_part(it)).map_or(text.len(), |it| it.0 as usize);
    let (name, rest) = text.split_at(length);
    let rest = if braced.is_some() { rest.strip_prefix(b"}")? } else { rest };
    Some((str::from_utf8(name).ok().filter(|name| !name.is_empty())?, rest))
}
