//! Walks the tree to decide spaces, line breaks, columns and indentation, by source offset.

mod declarations;
mod expressions;
mod statements;

use std::collections::HashMap;

use gopr_source::{SourceFile, Span};
use gopr_syntax::ast::File;
use gopr_syntax::{Kind, Token};

/// What comes before a token. The first three yield to a line break in the source.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gap {
    Tight,
    Space,
    /// The token starts this column, counted from 0, or else the next free one.
    Column(u8),
    /// A line break, and a blank line if the source has one.
    Break,
    SingleBreak,
    BlankLine,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    pub gap: Option<Gap>,
    /// If the token starts a line: that line aligns with none above.
    pub starts_section: bool,
    /// If the token starts a line: the column of a comment at its end.
    pub comment_column: u8,
    /// The token starts a statement that needs a `;` before it, unless it starts a line.
    pub follows_statement: bool,
    /// For the `:` of a label that would name the next statement without a `;`.
    pub ends_statement: bool,
    /// For a `;` that a line break replaces.
    pub is_dropped: bool,
}

#[derive(Default)]
pub(crate) struct Plan {
    marks: HashMap<u32, Mark>,
    /// In order, the offsets from which lines are indented one step more, or less.
    pub indents: Vec<(u32, i32)>,
}

impl Plan {
    pub fn mark(&self, offset: u32) -> Mark {
        self.marks.get(&offset).copied().unwrap_or_default()
    }
}

pub(crate) fn plan(source: &SourceFile, tokens: &[Token], file: &File) -> Plan {
    let mut planner = Planner { source, tokens, comments: &file.comments, plan: Plan::default() };
    planner.file(file);
    planner.plan.indents.sort_unstable();
    planner.plan
}

struct Planner<'a> {
    source: &'a SourceFile,
    /// Only those that have text. The `;` between statements is not among them.
    tokens: &'a [Token],
    comments: &'a [Span],
    plan: Plan,
}

impl<'a> Planner<'a> {
    fn mark(&mut self, offset: u32) -> &mut Mark {
        self.plan.marks.entry(offset).or_default()
    }

    fn gap(&mut self, offset: u32, gap: Gap) {
        self.mark(offset).gap = Some(gap);
    }

    /// Indents the lines that start within `start..end`.
    fn indent(&mut self, start: u32, end: u32) {
        self.plan.indents.extend([(start, 1), (end, -1)]);
    }

    fn tokens_from(&self, offset: u32) -> &'a [Token] {
        &self.tokens[self.tokens.partition_point(|token| token.start < offset)..]
    }

    fn token_after(&self, offset: u32) -> Token {
        self.tokens_from(offset)[0]
    }

    fn token_before(&self, offset: u32) -> Token {
        self.tokens[self.tokens.len() - self.tokens_from(offset).len() - 1]
    }

    fn comments_within(&self, start: u32, end: u32) -> &'a [Span] {
        let before = |offset| self.comments.partition_point(|comment| comment.start < offset);
        &self.comments[before(start)..before(end)]
    }

    fn on_one_line(&self, start: u32, end: u32) -> bool {
        self.source.line(start) == self.source.line(end)
    }

    fn is_multiline(&self, span: Span) -> bool {
        !self.on_one_line(span.start, span.end)
    }

    fn starts_line(&self, offset: u32) -> bool {
        !self.on_one_line(self.token_before(offset).end, offset)
    }

    fn width(&self, span: Span) -> usize {
        self.source.text[span.range()].chars().count()
    }

    /// Indents a list from its first item that starts a line up to `end`.
    fn indent_list(&mut self, items: impl IntoIterator<Item = Span>, end: u32) {
        let mut is_indented = false;
        let mut previous = None;
        for item in items {
            if self.starts_line(item.start) {
                if !std::mem::replace(&mut is_indented, true) {
                    self.indent(self.token_before(item.start).end, end);
                }
                let is_apart = previous.is_none_or(|previous: Span| {
                    self.is_multiline(previous) || !self.starts_line(previous.start)
                });
                self.mark(item.start).starts_section |= is_apart || self.is_multiline(item);
            }
            previous = Some(item);
        }
        if previous.is_none() {
            self.indent(self.token_before(end).end, end);
        }
    }

    /// Drops the `;`s that follow `offset`.
    fn drop_semicolons(&mut self, offset: u32) {
        for token in self.tokens_from(offset).iter().take_while(|it| it.kind == Kind::Semicolon) {
            self.mark(token.start).is_dropped = true;
        }
    }

    /// Gives each item a line of its own.
    fn stack(&mut self, items: impl IntoIterator<Item = Span>) {
        let mut follows_multiline = false;
        for item in items {
            // A comment before it on its line comes along.
            let start = self.leading_comment(item.start, 0);
            let mark = self.mark(start);
            mark.gap.get_or_insert(Gap::Break);
            mark.starts_section |= follows_multiline;
            follows_multiline = self.is_multiline(item);
        }
    }

    /// The start of the comments that lead up to `offset`, each ending at most `lines` above
    /// what follows it and none trailing an earlier token. Without any, `offset` itself.
    fn leading_comment(&self, mut offset: u32, lines: usize) -> u32 {
        let is_first = self.tokens[0].start >= offset;
        let previous = (!is_first).then(|| self.token_before(offset).end);
        for comment in self.comments_within(previous.unwrap_or(0), offset).iter().rev() {
            if self.source.line(comment.end) + lines < self.source.line(offset)
                || previous.is_some_and(|previous| self.on_one_line(previous, comment.start))
            {
                break;
            }
            offset = comment.start;
        }
        offset
    }

    /// Lays out fields or specifications, a line each, between `open` and the end of `whole`.
    fn stack_between(&mut self, open: Token, items: &[Span], whole: Span) {
        let close = whole.end - 1;
        self.indent(open.end, close);
        self.drop_semicolons(open.end);
        let has_comments = |start, end| !self.comments_within(start, end).is_empty();
        let first = items.first().filter(|first| !has_comments(open.end, first.start));
        let ends_with_comment = has_comments(items.last().map_or(open.end, |last| last.end), close);
        if let Some(first) = first {
            self.gap(first.start, Gap::SingleBreak);
        }
        self.gap(close, if ends_with_comment { Gap::Break } else { Gap::SingleBreak });
        self.stack(items.iter().copied());
        items.iter().for_each(|item| self.drop_semicolons(item.end));
    }
}
