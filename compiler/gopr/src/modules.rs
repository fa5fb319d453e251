//! `gopr mod`.

use std::path::Path;

use anyhow::Result;
use gopr_driver::module_editor::{Editor, init};
use gopr_driver::{Report, Session};

use crate::arguments::ModCommand;

pub fn perform(
    command: ModCommand,
    session: &Session,
    folder: &Path,
    report: &mut Report,
) -> Result<()> {
    let changes = match command {
        ModCommand::Init { module } => {
            vec![format!("created gop.mod for {}", init(folder, module.as_deref())?)]
        }
        ModCommand::Download { modules } => {
            let mut editor = Editor::open(session, folder, report)?;
            modules.iter().try_for_each(|module| editor.download(module, report))?;
            editor.save(report)?
        }
        ModCommand::Tidy => {
            let mut editor = Editor::open(session, folder, report)?;
            editor.tidy(report)?;
            editor.save(report)?
        }
    };
    changes.iter().for_each(|change| eprintln!("gopr: {change}"));
    Ok(())
}
