//! Cuts a long file where its statements end, so that the pieces are read side by side.
//!
//! Cutting the text is the quicker way, since a piece's tokens then stay in the processor's cache.
//! It is a guess, though: a cut may lie within a string or a bracket, and so make a mistake of the
//! piece that ends there. Cutting the tokens is certain.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use gopr_syntax::{Kind, Token};

const PIECE_BYTES: usize = 16 << 10;
const PIECE_TOKENS: usize = 5_000;

/// Dropping the deepest tree, where its statement has a mistake, recurses that far.
const STACK: usize = 64 << 20;

/// Cuts between a `}` that stands alone and a function, where nothing joins two statements.
pub fn of_text(text: &str) -> Vec<Range<usize>> {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.starts_with("//");
    let is_cut = |end: usize| {
        text[..end].trim_end_matches(['\r', '\n']).ends_with("\n}")
            && text[end..].lines().find(is_code).is_some_and(|line| line.starts_with("func "))
    };
    cut(text.len(), |start| {
        let from = text.ceil_char_boundary(start + PIECE_BYTES);
        let mut closers = text[from..].match_indices("\n}").map(|(at, _)| from + at + 1);
        closers.find_map(|at| Some(at + text[at..].find('\n')? + 1).filter(|&end| is_cut(end)))
    })
}

pub fn of_tokens(tokens: &[Token]) -> Vec<Range<usize>> {
    cut(tokens.len(), |start| {
        let mut depth = 0;
        let is_last = |(count, token): (usize, &Token)| {
            depth +=
                i32::from(token.kind.opens_block()) - i32::from(token.kind == Kind::BlockClose);
            depth == 0 && token.kind == Kind::End && count >= PIECE_TOKENS
        };
        tokens[start..].iter().enumerate().position(is_last).map(|last| start + last + 1)
    })
}

/// Gathers short files, of these lengths.
pub fn of_files(lengths: &[usize]) -> Vec<Range<usize>> {
    cut(lengths.len(), |start| {
        let mut bytes = 0;
        let is_last = |length: &usize| {
            bytes += length;
            bytes >= PIECE_BYTES
        };
        lengths[start..].iter().position(is_last).map(|last| start + last + 1)
    })
}

/// `end_of` gives the end of the piece that starts somewhere, unless that is the last.
fn cut(length: usize, end_of: impl Fn(usize) -> Option<usize>) -> Vec<Range<usize>> {
    let piece = |start| start..end_of(start).unwrap_or(length);
    let next = |last: &Range<usize>| (last.end < length).then(|| piece(last.end));
    std::iter::successors(Some(piece(0)), next).collect()
}

/// What `read` makes of each piece, in order, unless it gives up on one.
pub fn side_by_side<T: Send + Sync>(
    pieces: &[Range<usize>],
    read: impl Fn(Range<usize>) -> Option<T> + Sync,
) -> Option<Vec<T>> {
    if let [only] = pieces {
        return Some(vec![read(only.clone())?]);
    }
    let results = Vec::from_iter(pieces.iter().map(|_| OnceLock::new()));
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(piece) = pieces.get(index) else { return };
            match read(piece.clone()) {
                Some(result) => _ = results[index].set(result),
                None => next.store(pieces.len(), Relaxed),
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(pieces.len()) {
            // Without helpers, this thread reads them all.
            let _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        }
        work();
    });
    results.into_iter().map(OnceLock::into_inner).collect()
}
