//! What the user is told when rustc fails: never its messages about code that they did not write.

use std::path::Path;
use std::process::Output;

use gopr_emit::EmittedFile;
use gopr_source::{Diagnostic, Span};
use serde::Deserialize;

use crate::error::fail;

#[derive(Deserialize)]
struct Message {
    level: String,
    code: Option<Code>,
    spans: Vec<Place>,
    rendered: String,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

impl Message {
    fn blames_the_code(&self) -> bool {
        // These point at a line too, but mean that a library's file is missing or damaged.
        let of_libraries = ["E0460", "E0463", "E0464", "E0514", "E0786"];
        !self.spans.is_empty()
            && self.code.as_ref().is_none_or(|it| !of_libraries.contains(&&*it.code))
    }
}

#[derive(Deserialize)]
struct Place {
    file_name: String,
    line_start: u32,
}

pub fn is_debugging() -> bool {
    std::env::var_os("GOPR_DEBUG").is_some_and(|value| !value.is_empty())
}

pub fn explain(output: &Output, files: &[EmittedFile], folder: &Path) -> anyhow::Error {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let read = |line: &str| serde_json::from_str::<Message>(line).ok();
    let said: String = stderr
        .lines()
        .map(|line| read(line).map_or(format!("{line}\n"), |message| message.rendered))
        .collect();
    let mut errors = stderr.lines().filter_map(read).filter(|message| message.level == "error");
    let Some(error) = errors.find(Message::blames_the_code) else {
        // A full disk, a broken linker or a killed process: the machine's fault, so its words help.
        let error = Diagnostic::error(
            None,
            format!("rustc could not build the program ({})", output.status),
        );
        return fail(
            error.note(said.trim()).help("if the cache is damaged, `gopr clean` resets it"),
        );
    };
    let origin = error.spans.iter().find_map(|place| origin(files, place));
    let bug = Diagnostic::error(origin, "gopr made Rust of this that does not compile")
        .note("this is a bug in gopr, not a mistake in your program");
    fail(match is_debugging() {
        true => bug.note(format!("the Rust is in {}, and rustc says:\n{said}", folder.display())),
        false => bug.help("please report it, with the output of the same command under GOPR_DEBUG=1; writing the line another way may get around it"),
    })
}

/// The user's code that a line of the Rust was made from.
fn origin(files: &[EmittedFile], place: &Place) -> Option<Span> {
    let file = files.iter().find(|file| Path::new(&place.file_name).ends_with(&file.name))?;
    file.source_of(place.line_start)
}
