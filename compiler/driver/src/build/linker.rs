//! Links a program with the toolchain's own lld, without the three processes that usually
//! stand between it and rustc. Whenever this fails, rustc links the usual way.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::process::{Child, STANDARD_INPUT};
use crate::toolchain::Toolchain;
use crate::{files, process};

#[derive(Serialize, Deserialize)]
pub struct Linker {
    program: PathBuf,
    arguments: Vec<String>,
}

impl Linker {
    /// Asks `cc` what it would pass to link an executable with `shared`.
    pub fn learn(toolchain: &Toolchain, cc: &Path, shared: &Path) -> Option<Linker> {
        let program =
            process::find_program(toolchain.libraries.with_file_name("bin").join("rust-lld"))?;
        let names = files::names_in(&toolchain.libraries).ok()?;
        let standard =
            names.iter().find(|name| name.starts_with("libstd-") && name.ends_with(".so"))?;
        let standard = toolchain.libraries.join(standard);
        let mut command = Command::new(cc);
        command
            .args(["-###", "-pie", "-nodefaultlibs", "-fno-use-linker-plugin", "-o", "program"])
            .arg(shared);
        let plan = String::from_utf8(process::output(&mut command).ok()?.stderr).ok()?;
        let (folder, shared) = (shared.parent()?, shared.to_str()?);
        let mut steps = plan.lines().filter(|line| line.starts_with(' ')).filter_map(shlex::split);
        let words = steps.rfind(|words| words.iter().any(|word| word == shared))?;
        let (before, after) = words.split_at(words.iter().position(|word| word == shared)?);

        let mut before = before.get(1..)?.to_vec();
        before.retain(|word| word != "--build-id");
        before.extend(
            [
                "--gc-sections",
                "--strip-all",
                "--threads=1",
                "--as-needed",
                "--eh-frame-hdr",
                "-znoexecstack",
            ]
            .map(String::from),
        );
        before.extend(
            [folder, &toolchain.libraries].map(|folder| format!("-rpath={}", folder.display())),
        );
        // libgcc has what a program needs of Rust's compiler builtins, and is quicker to read. The
        // objects come last, so that the rest is open by the time they are ready.
        let ours = [shared, standard.to_str()?, "-lgcc_s", "-lm", "-lc", STANDARD_INPUT];
        let arguments = [&before, &ours.map(String::from)[..], &after[1..]].concat();
        Some(Linker { program, arguments })
    }

    /// Starts lld in the executable's folder, where it waits for [`Linker::feed`].
    pub fn start(&self, executable: &Path, base: Option<&Path>, lock: &File) -> Option<Child> {
        let mut command = Command::new(&self.program);
        command.args(["-flavor", "gnu"]).args(base).args(&self.arguments).arg("-o").arg(executable);
        Child::tool_holding(command.current_dir(files::folder_of(executable)), lock).ok()
    }

    /// Gives lld a script that names the object files beside the executable.
    pub fn feed(lld: &mut Child, executable: &Path) -> io::Result<()> {
        let mut objects = files::names_in(files::folder_of(executable))?;
        objects.retain(|name| name.ends_with(".o"));
        // rustc copies a sole object file to the executable's own name.
        if executable.with_extension("o").exists() {
            objects.truncate(1);
        }
        let script: String = objects.iter().map(|name| format!("INPUT(\"{name}\")\n")).collect();
        lld.feed(script.as_bytes())
    }
}
