//! `gopr run --watch`.
//!
//! It polls the very inputs that decide whether the cache is stale, so it needs no list of its
//! own, and sees the edits that file notifications miss on shared and remote folders.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use gopr_driver::Session;
use gopr_driver::inputs::Input;
use gopr_driver::process::Child;

use crate::arguments::RunOptions;
use crate::{console, programs};

const INTERVAL: Duration = Duration::from_millis(50);

pub fn run(options: &RunOptions) -> Result<()> {
    let (request, arguments) = programs::run_request(options);
    gopr_driver::project::folder_of(request.path)?;
    loop {
        let session = Session::new()?;
        // An editor may save by removing the file first.
        session.inputs.note(Input::File(request.path.to_owned()));
        let mut program = None;
        let has_started = console::attempt(|report| {
            let (executable, _lock) = programs::executable(&session, request, report)?;
            let mut command = programs::command(&executable, request.path, arguments);
            program = Some(Child::spawn(&mut command).context("cannot start the program")?);
            Ok(())
        });
        if !has_started {
            eprintln!("gopr: waiting for a change");
        }
        // The session's hold on the cache would keep `gopr clean` waiting.
        let inputs = session.inputs.clone();
        drop(session);
        while !inputs.has_visible_change() {
            if let Some(status) = program.as_mut().map(Child::try_wait).transpose()?.flatten() {
                eprintln!("gopr: the program ended ({status}); waiting for a change");
                program = None;
            }
            thread::sleep(INTERVAL);
        }
        drop(program);
        eprintln!("gopr: running again");
    }
}
