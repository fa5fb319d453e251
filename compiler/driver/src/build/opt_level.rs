//! Chooses whether to optimise, from the CPU time of the program's earlier runs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gopr_emit::Listing;
use serde::{Deserialize, Serialize};

/// A program is optimised if any of this many latest runs was long.
const HISTORY_LENGTH: usize = 4;
/// The byte that the runtime's `run_history` appends for a long run.
const LONG_RUN: u8 = b'L';

/// Without a history, a program of up to this many lines is optimised: that takes about a second.
const MAX_LINES_FOR_FIRST_RUN: u32 = 1000;

/// An unoptimised run is long if it takes about as long as optimising a small program does.
const LONG_RUN_MILLISECONDS: u32 = 100;
/// A large program is allowed one millisecond more for this many lines.
const LINES_PER_MILLISECOND: u32 = 10;
/// About how many times faster a program runs when optimised.
const OPTIMISED_SPEEDUP: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash, Serialize, Deserialize)]
pub enum OptLevel {
    Unoptimised,
    Optimised,
}

/// The outcome of each run of one program, oldest first.
pub struct RunHistory(PathBuf);

impl RunHistory {
    pub fn in_directory(directory: &Path) -> RunHistory {
        RunHistory(directory.join("runs"))
    }

    pub fn was_last_run_long(&self) -> bool {
        fs::read(&self.0).is_ok_and(|runs| runs.last() == Some(&LONG_RUN))
    }

    /// Predicts the best level for `listing`, and makes the program record its runs.
    pub fn choose_level(&self, listing: &mut Listing) -> Result<OptLevel> {
        if listing.is_brief {
            return Ok(OptLevel::Unoptimised);
        }
        let runs = fs::read(&self.0).unwrap_or_default();
        let latest = &runs[runs.len().saturating_sub(HISTORY_LENGTH)..];
        fs::write(&self.0, latest).with_context(|| format!("cannot write {}", self.0.display()))?;
        let line_count = listing.estimate_size();
        let is_optimised = latest.contains(&LONG_RUN)
            || latest.is_empty() && line_count <= MAX_LINES_FOR_FIRST_RUN;
        // In steps, so that the figure is the same for nearly every edit.
        let limit =
            LONG_RUN_MILLISECONDS + (line_count / LINES_PER_MILLISECOND).next_power_of_two() / 2;
        let limit = if is_optimised { limit / OPTIMISED_SPEEDUP } else { limit };
        listing.record_runs(&self.0.to_string_lossy(), limit);
        Ok(if is_optimised { OptLevel::Optimised } else { OptLevel::Unoptimised })
    }
}
