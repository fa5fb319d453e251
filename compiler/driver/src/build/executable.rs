//! From a listing to an executable: chooses the crates, and keeps the base of a large program.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gopr_emit::{BASE_CRATE, Base, EmittedFile, Listing};
use serde::{Deserialize, Serialize};

use super::flags::{CrateLayout, INCREMENTAL_DIRECTORY, get_flags};
use super::libraries::Libraries;
use super::opt_level::OptLevel;
use super::rejection::is_debugging;
use super::rustc::Rustc;
use crate::cache::Entry;
use crate::error::diagnostic_of;
use crate::inputs::Digest;
use crate::{files, output, toolchain};

/// Past this share of the program, rustc is quicker to bring the whole base up to date.
const MAX_PATCH_SHARE: f64 = 1.0 / 3.0;

/// Past this share, rustc's incremental cache costs more time than it saves.
const MAX_INCREMENTAL_SHARE: f64 = 2.0 / 3.0;

pub struct Job<'a> {
    pub rustc: Rustc<'a>,
    pub listing: &'a Listing,
    pub libraries: &'a Libraries,
    pub level: OptLevel,
    /// Whether the executable must run without the cache and the toolchain.
    pub is_standalone: bool,
    /// Whether it has been run before, and so is likely to be built again. Starting rustc's
    /// incremental cache costs more than half again, so the first build has none.
    pub is_edit: bool,
}

#[derive(Serialize, Deserialize)]
struct BaseRecord {
    libraries: Digest,
    base: Base,
}

impl Job<'_> {
    /// Returns the executable, which the next build replaces.
    pub fn run(mut self) -> Result<PathBuf> {
        let incremental = self.rustc.directory.join(INCREMENTAL_DIRECTORY);
        let is_reusing = incremental.exists();
        match self.build() {
            // rustc trusts what earlier builds have left, which may have been damaged.
            Err(error) if is_reusing => {
                if let Some(cause) = diagnostic_of(error).filter(|_| is_debugging()) {
                    eprintln!("gopr: incremental build failed; rebuilding from scratch");
                    eprintln!("{}\n{}", cause.message, cause.notes.join("\n"));
                }
                fs::remove_dir_all(incremental)?;
                self.build()
            }
            outcome => outcome,
        }
    }

    fn build(&mut self) -> Result<PathBuf> {
        let listing = self.listing;
        if listing.is_large && !self.is_standalone {
            let (files, base) = self.make_patch()?;
            self.build_executable(files, CrateLayout::Patch, Some(&base))
        } else if self.is_standalone
            && let Some(tiers) = listing.split_into_tiers()
        {
            let library = self.build_hot_library(&tiers.hot)?;
            self.build_executable(tiers.cold, CrateLayout::Cold, Some(&library))
        } else if self.is_edit && self.level == OptLevel::Optimised {
            self.build_executable(listing.itemised_files(), CrateLayout::Itemised, None)
        } else {
            self.build_executable(listing.files(), CrateLayout::Whole, None)
        }
    }

    /// The files of a patch, and the library of its base, which is rebuilt if the patch is too large.
    fn make_patch(&mut self) -> Result<(Vec<EmittedFile>, PathBuf)> {
        let directory = self.rustc.directory.join(INCREMENTAL_DIRECTORY);
        let entry = Entry { path: directory.join(format!("{:?}", self.level)) };
        let library = entry.path.join(format!("lib{BASE_CRATE}.rlib"));
        let libraries = self.libraries.digest();
        let record = entry.read::<BaseRecord>().filter(|record| record.libraries == libraries);
        let patch = record.map(|record| self.listing.patch(&record.base));
        let share = patch.as_ref().map_or(0.0, |patch| patch.share());
        if let Some(patch) = patch.filter(|_| share <= MAX_PATCH_SHARE) {
            return Ok((patch.files(), library));
        }
        let is_incremental = self.is_edit && share <= MAX_INCREMENTAL_SHARE;

        entry.remove()?;
        entry.create()?;
        let (files, base) = self.listing.base(self.level == OptLevel::Optimised);
        let arguments = self.write_crate(&files, CrateLayout::Base, is_incremental, &entry.path)?;
        self.rustc.compile(&arguments, &files)?;
        let record = BaseRecord { libraries, base };
        entry.write(&record)?;
        Ok((self.listing.patch(&record.base).files(), library))
    }

    fn build_hot_library(&mut self, files: &[EmittedFile]) -> Result<PathBuf> {
        let directory = self.rustc.directory;
        let mut arguments = self.write_crate(files, CrateLayout::Hot, false, directory)?;
        // These include the executable's relocation model.
        arguments.extend(self.libraries.get_static_link_arguments());
        self.rustc.compile(&arguments, files)?;
        Ok(directory.join(format!("lib{BASE_CRATE}.rlib")))
    }

    fn build_executable(
        &mut self,
        mut files: Vec<EmittedFile>,
        layout: CrateLayout,
        base: Option<&Path>,
    ) -> Result<PathBuf> {
        let (root_items, link_arguments) = match self.is_standalone {
            true => (output::signature_item(), self.libraries.get_static_link_arguments()),
            false => self.libraries.get_dynamic_linkage(self.rustc.toolchain),
        };
        files[0].text += &root_items;
        // Under another name each time, rustc would reuse nothing of its last build.
        let scratch = self.rustc.directory.join("scratch");
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir(&scratch)?;
        let executable = scratch.join("main");

        let mut arguments = self.write_crate(&files, layout, self.is_edit, &scratch)?;
        arguments.extend(base.map(|base| format!("--extern={BASE_CRATE}={}", base.display())));
        arguments.extend(link_arguments);
        if let Some(linker) = self.libraries.linker.as_ref().filter(|_| !self.is_standalone)
            && self.rustc.compile_and_link(&arguments, &files, linker, base, &executable)?
        {
            return Ok(executable);
        }
        toolchain::linker()?;
        self.rustc.compile(&arguments, &files).map(|()| executable)
    }

    /// Writes a crate's files, and returns the arguments that compile them into `output_directory`.
    fn write_crate(
        &self,
        files: &[EmittedFile],
        layout: CrateLayout,
        is_incremental: bool,
        output_directory: &Path,
    ) -> Result<Vec<String>> {
        let directory = self.rustc.directory;
        files::write_all(directory, files.iter().map(|it| (&*it.name, it.text.as_bytes())))?;
        // The runtime knows emitted code by its directory, and rustc names another crate's in full.
        let root = match layout {
            CrateLayout::Whole | CrateLayout::Itemised => PathBuf::from(&files[0].name),
            _ => directory.join(&files[0].name),
        };
        let paths =
            vec![root.display().to_string(), format!("--out-dir={}", output_directory.display())];
        let flags = get_flags(self.level, layout, is_incremental);
        Ok([paths, self.libraries.arguments(), flags].concat())
    }
}
