//! Changes to a manifest's text that leave its other lines, comments and line ends as they are.

use gopr_source::FileId;

use crate::lines::{self, Line};

/// Makes the directive `verb` for `module` end in `rest`, adding it after its kin if it is new.
pub fn set(text: &str, verb: &str, module: &str, rest: &[&str]) -> String {
    let words: Vec<String> = [module].iter().chain(rest).map(|word| quote(word)).collect();
    let arguments = words.join(" ");
    let lines = lines_of(text, verb);
    let mut edited = text.to_owned();
    if let Some(line) = lines.iter().find(|line| names(line, module)) {
        let old = line.arguments[0].span.to(line.span);
        // A quoted word may touch the verb, which a bare one would run into.
        let gap = if line.verb.span.end == old.start { " " } else { "" };
        edited.replace_range(old.range(), &format!("{gap}{arguments}"));
        return edited;
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        edited.push_str(newline);
    }
    let (at, lead) = match lines.last() {
        Some(last) => {
            let row = whole_row(&edited, last);
            let indent = &edited[row.start..last.span.start as usize];
            (row.end, if last.is_in_block() { indent.to_owned() } else { format!("{verb} ") })
        }
        None => (edited.len(), format!("{newline}{verb} ")),
    };
    edited.insert_str(at, &format!("{lead}{arguments}{newline}"));
    edited
}

/// Removes the directive `verb` for `module`, with the comment on its own line.
pub fn remove(text: &str, verb: &str, module: &str) -> String {
    let mut edited = text.to_owned();
    for line in lines_of(text, verb).iter().rev().filter(|line| names(line, module)) {
        edited.replace_range(whole_row(text, line), "");
    }
    edited
}

fn lines_of(text: &str, verb: &str) -> Vec<Line> {
    let (mut lines, _) = lines::split(FileId::default(), text);
    lines.retain(|line| line.verb.text == verb);
    lines
}

fn names(line: &Line, module: &str) -> bool {
    line.arguments.first().is_some_and(|word| word.text == module)
}

/// The line of text that holds a directive, with its line end.
fn whole_row(text: &str, line: &Line) -> std::ops::Range<usize> {
    let words = line.span.range();
    let start = text[..words.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[words.end..].find('\n').map_or(text.len(), |at| words.end + at + 1);
    start..end
}

fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-._~+/:=>*^@".contains(c);
    if !word.is_empty()
        && word.chars().all(is_plain)
        && (word == "=>" || !word.contains("=>"))
        && (!word.contains("//") || crate::is_git_url(word))
    {
        return word.to_owned();
    }
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\""))
}
