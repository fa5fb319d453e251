//! Reads the user's source files and manifests as text.

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};
use gopr_source::{Diagnostic, FileId};

use crate::error::{Report, fail, refuse};
use crate::files::shown;
use crate::inputs::{Input, Inputs};

const MAX_SOURCE_MEGABYTES: u64 = 64;

/// Reads a source file or manifest into the report's sources.
pub fn load(path: &Path, inputs: &Inputs, report: &mut Report) -> Result<FileId> {
    let mut text = read_text(path, inputs)?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(report.sources.add(shown(path), text))
}

/// A text exactly as saved.
pub fn read_text(path: &Path, inputs: &Inputs) -> Result<String> {
    let name = shown(path);
    let read = || {
        let file = fs::metadata(path)?;
        if !file.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        (file.len() <= MAX_SOURCE_MEGABYTES << 20).then(|| fs::read(path)).transpose()
    };
    let Ok(Some(bytes)) = read() else {
        inputs.note(Input::Stamp(path.to_owned()));
        read().with_context(|| format!("cannot read {name}"))?;
        let message =
            format!("{name} is larger than {MAX_SOURCE_MEGABYTES} MB, the limit for one file");
        return Err(refuse(message, "split it, or read its data when the program runs"));
    };
    inputs.note_file(path, Some(&bytes));
    let save_as = "save it as UTF-8";
    if let [0xff, 0xfe, ..]
    | [0xfe, 0xff, ..]
    | [1..=127, 0, 1..=127, 0, ..]
    | [0, 1..=127, 0, 1..=127, ..] = bytes[..]
    {
        return Err(refuse(format!("{name} is saved as UTF-16"), save_as));
    }
    if bytes.contains(&0) {
        return Err(refuse(
            format!("{name} is a binary file, not text"),
            "write it in a text editor, and save it as UTF-8",
        ));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = memchr::memchr_iter(b'\n', valid).count() + 1;
        let error = Diagnostic::error(None, format!("{name}:{line}: this line is not valid UTF-8"));
        fail(
            error
                .note("the file may be in an older encoding, such as Windows-1252 or GBK")
                .help(save_as),
        )
    })
}
