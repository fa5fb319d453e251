//! `gopr run`, `gopr build` and `gopr emit`.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use gopr_driver::build::{Built, OptLevel, Profile, Request};
use gopr_driver::compile::{Aim, compile};
use gopr_driver::files::shown;
use gopr_driver::project::Purpose;
use gopr_driver::{Report, Session, output};

use crate::arguments::{OptSetting, RunOptions};
use crate::console;

/// What `gopr run` is given: the path, and the program's arguments.
pub fn run_request(options: &RunOptions) -> (Request<'_>, &[OsString]) {
    let words = &options.words[..];
    let level = match options.opt {
        OptSetting::Auto => None,
        OptSetting::On => Some(OptLevel::Optimised),
        OptSetting::Off => Some(OptLevel::Unoptimised),
    };
    let (path, arguments) =
        words.split_first().map_or((Path::new("."), words), |(path, rest)| (Path::new(path), rest));
    (Request { path, purpose: Purpose::Run, profile: Profile::Quick(level) }, arguments)
}

/// The executable, and a lock that keeps a new one in place until it has started.
pub fn executable(
    session: &Session,
    request: Request,
    report: &mut Report,
) -> Result<(PathBuf, Option<File>)> {
    match request.cached(session) {
        Some(executable) => Ok((executable, None)),
        None => {
            request.build(session, report, console::show).map(|it| (it.executable, Some(it.lock)))
        }
    }
}

pub fn command(executable: &Path, source: &Path, arguments: &[OsString]) -> Command {
    let mut command = Command::new(executable);
    command.arg0(output::program_name(source)).args(arguments);
    command
}

/// Becomes the program if the cache has it, before anything else is set up.
pub fn run_if_unchanged(options: &RunOptions) {
    let (request, arguments) = run_request(options);
    if let Some(executable) = Session::new().ok().and_then(|session| request.cached(&session)) {
        // If it was evicted a moment ago, it is built again.
        let _ = command(&executable, request.path, arguments).exec();
    }
}

/// Becomes the program, which so gets the terminal and the signals, and sets the exit status.
pub fn run(session: &Session, options: &RunOptions, report: &mut Report) -> Result<()> {
    let (request, arguments) = run_request(options);
    let Built { executable, lock: _lock } = request.build(session, report, console::show)?;
    let error = command(&executable, request.path, arguments).exec();
    Err(error).with_context(|| format!("cannot start {}", executable.display()))
}

pub fn build(
    session: &Session,
    path: &Path,
    wanted: Option<&Path>,
    report: &mut Report,
) -> Result<()> {
    let (destination, taken) = output::executable_path(&output::program_name(path), wanted)?;
    let request = Request { path, purpose: Purpose::Run, profile: Profile::Release };
    let (executable, _lock) = executable(session, request, report)?;
    output::install(&executable, &destination)?;
    report.diagnostics.extend(output::warn_of_native_libraries(
        &executable,
        &destination,
        &request.get_native_libraries(session),
    )?);
    if let Some(taken) = taken {
        eprintln!("gopr: wrote {}, since gopr did not make {}", shown(&destination), shown(&taken));
    }
    Ok(())
}

pub fn emit(
    session: &Session,
    path: &Path,
    folder: Option<&Path>,
    report: &mut Report,
) -> Result<()> {
    let compiled = compile(session, path, Purpose::Run, Aim::Reading, report)?;
    if let Some(folder) = folder {
        return output::write_project(&compiled, &output::program_name(path), folder);
    }
    for (index, file) in compiled.listing.files().iter().enumerate() {
        if index > 0 {
            console::print(&format!("\n// ---- {} ----\n", file.name))?;
        }
        console::print(&file.text)?;
    }
    Ok(())
}
