//! One HTML page with the DSL and the Rust side by side.
//!
//! It has no script. Lines that belong together have the same number, spelt as one class for each
//! hexadecimal digit, and a line is lit when all its digits are those of the line that is pointed
//! at. A style rule for each number instead would take a browser seconds on a long program.
//! page.css says how the rest follows.

use std::collections::BTreeMap;
use std::fmt::Write;

use gopr_emit::EmittedFile;
use html_escape::encode_text;

use crate::{Explainer, Line, Note, highlight};

const STYLE: &str = include_str!("page.css");

/// The classes of the lines with this number: `d0-5 d1-0`, lowest digit first.
fn classes(number: usize, digits: usize) -> String {
    String::from_iter(
        (0..digits).map(|place| format!(" d{place}-{:x}", (number >> (4 * place)) & 15)),
    )
}

/// Turns on `--{switch}` in the lines that have the number of the one in this state.
fn rules(state: &str, switch: &str, digits: usize) -> String {
    let mut out = String::new();
    let mut all = format!("var(--{switch}-counts)");
    for place in 0..digits {
        for class in (0..16).map(|digit| format!(".d{place}-{digit:x}")) {
            let _ = writeln!(out, "main:has({class}:{state}) {class} {{ --{switch}-{place}: ; }}");
        }
        let _ = write!(all, " var(--{switch}-{place})");
    }
    format!("{out}.line {{ --{switch}: {all}; }}\n")
}

/// The lines of the DSL that are lit together, and what is shown with them.
#[derive(Default)]
struct Group {
    notes: Vec<Note>,
    rust_lines: usize,
    classes: String,
}

impl Explainer<'_> {
    pub fn page(&self, title: &str, emitted: &[EmittedFile]) -> String {
        let starts = self.statement_starts(emitted);
        let start_of = |line: Line| starts.get(&line).copied().unwrap_or(line);
        let mut groups: BTreeMap<Line, Group> = BTreeMap::new();
        for (line, mut notes) in self.notes() {
            groups.entry(start_of(line)).or_default().notes.append(&mut notes);
        }
        let counterparts = self.counterparts(emitted);
        for &line in counterparts.iter().flatten().flatten() {
            groups.entry(line).or_default().rust_lines += 1;
        }
        let digits = format!("{:x}", groups.len()).len();
        for (number, group) in groups.values_mut().enumerate() {
            group.classes = classes(number, digits);
        }
        let rust =
            emitted.iter().zip(&counterparts).map(|(file, from)| rust_pane(file, from, &groups));
        let rust = String::from_iter(rust);
        let dsl = String::from_iter(self.files().map(|it| self.dsl_pane(it, &start_of, &groups)));
        let rules = rules("focus-within", "focus", digits) + &rules("hover", "pointer", digits);
        let overview = self.overview().into_iter().map(|(heading, notes)| {
            format!("<section><h3>{heading}</h3>{}</section>", list(&notes))
        });
        let (title, overview) = (encode_text(title), String::from_iter(overview));
        format!(
            r##"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}: from the DSL to Rust</title>
<style>
{STYLE}
{rules}</style>
<header>
<h1>{title}</h1>
<p>Point at a line or Tab to it; a click keeps it lit.</p>
<nav><a href="#dsl">DSL</a> <a href="#rust">Rust</a> <a href="#overview">Classes</a></nav>
</header>
<main>
<section class="pane" id="dsl" aria-label="The DSL">
{dsl}</section>
<section class="pane" id="rust" aria-label="The Rust">
{rust}</section>
<aside id="overview" tabindex="0" aria-label="Files and classes">{overview}</aside>
</main>
</html>
"##
        )
    }

    fn dsl_pane(
        &self,
        file: &gopr_check::File,
        start_of: &dyn Fn(Line) -> Line,
        groups: &BTreeMap<Line, Group>,
    ) -> String {
        let id = file.ast.id;
        let mut out = format!("<h2>{}</h2>\n", encode_text(&self.sources.file(id).name));
        for (code, number) in highlight::dsl(self.source(id), &self.options[&id]).iter().zip(1..) {
            let start = start_of((id, number));
            let group = groups.get(&start).filter(|_| highlight::has_code(code));
            let opening = group.filter(|_| start.1 == number);
            let mut attributes = group.map_or("", |_| tab_index(opening.is_some())).to_owned();
            if self.only == Some((id, number)) {
                attributes.push_str(" autofocus");
            }
            let notes = opening.map(|group| self.panel(start, group)).unwrap_or_default();
            write_line(&mut out, group, &attributes, number, code, &notes);
        }
        out
    }

    fn panel(&self, line: Line, group: &Group) -> String {
        let became = match group.rust_lines {
            0 => "leaves no Rust of its own".to_owned(),
            1 => "becomes 1 line of Rust".to_owned(),
            count => format!("becomes {count} lines of Rust"),
        };
        let (place, notes) = (self.place(line), list(&group.notes));
        format!(r#"<div class="notes"><h3>{} {became}</h3>{notes}</div>"#, encode_text(&place))
    }
}

fn rust_pane(
    file: &EmittedFile,
    counterparts: &[Option<Line>],
    groups: &BTreeMap<Line, Group>,
) -> String {
    let mut out = format!("<h2>{}</h2>\n", encode_text(&file.name));
    let mut previous = None;
    for ((code, &source), number) in highlight::rust(&file.text).iter().zip(counterparts).zip(1..) {
        let attributes = source.map_or("", |_| tab_index(source != previous));
        write_line(&mut out, source.map(|line| &groups[&line]), attributes, number, code, "");
        previous = source;
    }
    out
}

/// Tab stops at the first of several lines, but a click may focus any.
fn tab_index(is_first: bool) -> &'static str {
    if is_first { r#" tabindex="0""# } else { r#" tabindex="-1""# }
}

fn write_line(
    out: &mut String,
    group: Option<&Group>,
    attributes: &str,
    number: usize,
    code: &str,
    notes: &str,
) {
    let class = group.map(|it| format!(r#" class="line{}""#, it.classes)).unwrap_or_default();
    let _ = writeln!(
        out,
        r#"<div{class}{attributes} data-number="{number}"><code>{code}</code>{notes}</div>"#
    );
}

fn list(notes: &[Note]) -> String {
    let mut out = String::from("<dl>");
    for note in notes {
        let _ = write!(out, "<div><dt>{}</dt>", prose(&note.title));
        for detail in &note.details {
            let class = match detail {
                _ if detail.starts_with(' ') => r#" class="reason""#,
                _ if detail.starts_with("chosen") => r#" class="chosen""#,
                _ => "",
            };
            let _ = write!(out, "<dd{class}>{}</dd>", prose(detail.trim_start()));
        }
        out.push_str("</div>");
    }
    out + "</dl>"
}

/// A sentence with its code marked up. One with a raw string in its code stays as it is.
fn prose(sentence: &str) -> String {
    let sentence = encode_text(sentence);
    if sentence.matches('`').count() % 2 == 1 || sentence.contains("``") {
        return sentence.into_owned();
    }
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => format!("<code>{part}</code>"),
    };
    sentence.split('`').enumerate().map(part).collect()
}
