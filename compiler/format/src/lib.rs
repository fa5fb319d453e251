//! Lays out Go+ source in gofmt's manner.
//!
//! The output is the input's own tokens and comments, in order, with new space between them.
//! The tree only says what that space should be. Unlike gofmt, this sorts no imports and drops
//! no parentheses.

mod columns;
mod plan;
mod print;

use gopr_parser::{Options, parse};
use gopr_source::{Diagnostic, FileId, Sources};
use gopr_syntax::ast::File;
use gopr_syntax::{Source, outline};

/// Splitting a line can change how its neighbours align, so layout is repeated until it settles.
const MAX_PASSES: usize = 4;

/// The formatted text, or the errors of a text that does not parse.
pub fn format(file: FileId, text: &str, options: &Options) -> Result<String, Vec<Diagnostic>> {
    let (mut tree, errors) = parse(file, text, options);
    if !errors.is_empty() {
        return Err(errors);
    }
    let meaning = outline::tree(&tree.items);
    let mut text = text.to_owned();
    for _ in 0..MAX_PASSES {
        let formatted = lay_out(Source { file, text: &text }, &tree, options);
        if formatted == text {
            break;
        }
        text = formatted;
        let errors;
        (tree, errors) = parse(file, &text, options);
        if !errors.is_empty() || outline::tree(&tree.items) != meaning {
            let error = Diagnostic::error(None, "formatting would change what this file means");
            return Err(vec![error.note("this is a bug in gopr; please report it with the file")]);
        }
    }
    Ok(text)
}

fn lay_out(source: Source, tree: &File, options: &Options) -> String {
    let mut tokens = gopr_syntax::tokenize(source, options).tokens;
    tokens.retain(|token| token.start < token.end);
    let mut sources = Sources::default();
    let lines = sources.add("", source.text);
    let plan = plan::plan(sources.file(lines), &tokens, tree);
    columns::align(&print::lines(source, &tokens, &tree.comments, plan))
}
