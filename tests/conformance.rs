//! The language's test suite. Adding a case is adding a file or a directory to `conformance/`.
//!
//! - `run/NAME.xgo`, or a directory `run/NAME`, must print `NAME.out`. It reads `NAME.in`, and exits
//!   with the status in `NAME.exit`, else 0. Its stderr must contain each line of `NAME.err`.
//!   It runs with `--opt=off` and `--opt=on`, and some cases also run under valgrind.
//! - `reject/NAME.xgo`, or a directory, must get one error for each line marked `// ERROR`, and no
//!   other. The error's message must contain the rest of the comment.
//! - The programs in `tests/bench` are checked as `run` cases are, with `--opt=on` only.
//!
//! `cargo test --test conformance WORD` runs the tests whose names contain WORD.

mod support;
#[path = "conformance/valgrind.rs"]
mod valgrind;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock};

use libtest_mimic::{Arguments, Failed, Trial};
use support::OPT_FLAGS;
use walkdir::WalkDir;

const EXPECTATIONS: [&str; 4] = ["out", "in", "exit", "err"];

fn main() {
    let arguments = Arguments::from_args();
    let mut trials = Vec::new();
    for case in find_cases("tests/conformance/reject") {
        let name = format!("reject/{}", get_case_name(&case));
        trials.push(Trial::test(name, move || check_rejection(&case)));
    }
    for flag in OPT_FLAGS {
        let group = format!("run/{}", flag.trim_start_matches('-'));
        trials.extend(make_run_trials(&group, "tests/conformance/run", flag));
    }
    trials.extend(make_run_trials("bench", "tests/bench", "--opt=on"));
    trials.extend(make_valgrind_trials(&arguments));
    libtest_mimic::run(&arguments, trials).exit();
}

fn make_run_trials(group: &str, directory: &str, opt_flag: &'static str) -> Vec<Trial> {
    Vec::from_iter(find_cases(directory).map(|case| {
        let name = format!("{group}/{}", get_case_name(&case));
        Trial::test(name, move || check_run(&case, make_command(&["run", opt_flag], &case)))
    }))
}

/// The first of these tests to start builds the executables of all that `arguments` selects.
fn make_valgrind_trials(arguments: &Arguments) -> Vec<Trial> {
    let get_test_name = |case: &Path| format!("valgrind/{}", get_case_name(case));
    let is_selected = |case: &PathBuf| {
        valgrind::is_selected(get_case_name(case))
            && arguments.filter.as_ref().is_none_or(|word| get_test_name(case).contains(word))
    };
    let cases = Vec::from_iter(find_cases("tests/conformance/run").filter(is_selected));
    let built_cases = cases.clone();
    let directory = Arc::new(LazyLock::new(move || valgrind::build_executables(&built_cases)));
    Vec::from_iter(cases.into_iter().map(|case| {
        let (name, directory) = (get_test_name(&case), Arc::clone(&directory));
        let check =
            move || check_run(&case, valgrind::make_command(&directory.join(get_case_name(&case))));
        Trial::test(name, check).with_ignored_flag(true)
    }))
}

fn find_cases(directory: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(support::repository().join(directory)).min_depth(1).max_depth(1);
    let is_case = |path: &PathBuf| {
        !EXPECTATIONS.iter().any(|kind| path.extension().is_some_and(|own| own == *kind))
    };
    entries.sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path()).filter(is_case)
}

fn get_case_name(case: &Path) -> &str {
    case.file_stem().unwrap().to_str().unwrap()
}

/// gopr with `arguments` and the file name of `case`, in the directory that contains it.
fn make_command(arguments: &[&str], case: &Path) -> Command {
    let mut command = support::gopr(case.parent().unwrap(), arguments);
    command.arg(case.file_name().unwrap());
    command
}

/// Runs `command` and compares its outcome with the expectation files of `case`.
fn check_run(case: &Path, mut command: Command) -> Result<(), Failed> {
    let read_expected = |extension| {
        fs::read(case.with_extension(extension))
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let input = File::open(case.with_extension("in")).map_or(Stdio::null(), Stdio::from);
    let outcome = support::run(command.stdin(input));
    let status = read_expected("exit").map_or(Ok(0), |text| text.trim().parse())?;
    let (stdout, stderr) = (read_expected("out")?, read_expected("err").unwrap_or_default());
    let error = if outcome.has_failed_incremental_build() {
        "gopr fell back to a full build".into()
    } else if outcome.status != status {
        format!("exit status {}, not {status}", outcome.status)
    } else if outcome.stdout != stdout {
        first_difference(&stdout, &outcome.stdout)
    } else if let Some(line) = stderr.lines().find(|line| !outcome.stderr.contains(line)) {
        format!("stderr lacks {line:?}")
    } else {
        return Ok(());
    };
    Err(format!("{error}\n{}", outcome.stderr).into())
}

fn first_difference(expected: &str, actual: &str) -> String {
    let lines = |text| str::split_inclusive(text, '\n');
    let index = lines(expected).zip(lines(actual)).take_while(|(a, b)| a == b).count();
    let line = |text| lines(text).nth(index).unwrap_or_default();
    format!(
        "line {} of the output\nexpected: {:?}\n  actual: {:?}",
        index + 1,
        line(expected),
        line(actual)
    )
}

/// The file name and line number of each `// ERROR` comment in `case`, with its message fragment.
fn find_expected_errors(case: &Path) -> Result<Vec<(String, String)>, Failed> {
    let mut expected = Vec::new();
    for file in WalkDir::new(case).into_iter().flatten().filter(|it| it.file_type().is_file()) {
        let name = file.path().strip_prefix(case.parent().unwrap())?.display();
        for (line, number) in fs::read_to_string(file.path())?.lines().zip(1..) {
            let Some((_, fragment)) = line.split_once("// ERROR") else { continue };
            if fragment.trim().is_empty() {
                return Err(format!("{name}:{number}: `// ERROR` needs a message fragment").into());
            }
            expected.push((format!("{name}:{number}"), fragment.trim().to_owned()));
        }
    }
    Ok(expected)
}

/// The file name and line number of each error in `stderr`, with its message.
fn parse_errors(stderr: &str) -> Vec<(&str, &str)> {
    let lines = Vec::from_iter(stderr.lines());
    let errors = lines.array_windows().filter(|[message, _]| message.starts_with("error"));
    Vec::from_iter(errors.map(|&[message, location]| {
        let location = location.trim_start_matches([' ', '┌', '─']);
        (location.rsplit_once(':').map_or("", |(file_and_line, _)| file_and_line), message)
    }))
}

fn check_rejection(case: &Path) -> Result<(), Failed> {
    let mut expected = find_expected_errors(case)?;
    let outcome = support::run(&mut make_command(&["check"], case));
    let mut reported = parse_errors(&outcome.stderr);
    expected.sort();
    reported.sort();
    let is_match = expected.len() == reported.len()
        && expected.iter().zip(&reported).all(|((expected_line, fragment), (line, message))| {
            expected_line == line && message.contains(fragment)
        });
    if outcome.status == 1 && !expected.is_empty() && is_match {
        return Ok(());
    }
    let (status, stderr) = (outcome.status, outcome.stderr);
    Err(format!("expected the errors {expected:?}, got exit status {status} and:\n{stderr}").into())
}
