//! Keeps the cache within its size, and empties it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use anyhow::{Context, Result};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use super::{Cache, Entry, RECORD, Shelf, wait_for};
use crate::error::refuse;

const DEFAULT_MEGABYTES: u64 = 4096;

/// Measuring the cache costs more than a small build, so those share one measurement.
const INTERVAL: Duration = Duration::from_secs(600);
const SMALL_BUILD: Duration = Duration::from_secs(2);

/// Marks when the cache was last measured.
const MEASURED: &str = "measured";

impl Cache {
    /// Makes the next [`Cache::trim`] measure the cache, after a build that was no small one.
    pub(crate) fn note_build(&self, took: Duration) {
        if took > SMALL_BUILD {
            let _ = fs::remove_file(self.root.join(MEASURED));
        }
    }

    /// Evicts the least recently used entries past the limit, but none of `keep`. Does nothing
    /// while another gopr is building.
    pub(crate) fn trim(&self, keep: &[&Path]) -> Result<()> {
        let (limit, mark) = (limit()?, self.root.join(MEASURED));
        let is_recent = modified(&mark).elapsed().is_ok_and(|age| age < INTERVAL);
        if is_recent && fs::read_to_string(&mark).is_ok_and(|text| text == limit.to_string()) {
            return Ok(());
        }
        let Some(in_use) = self.in_use.get() else { return Ok(()) };
        in_use.unlock()?;
        let outcome = match in_use.try_lock() {
            Ok(()) => self.evict(limit, keep).and_then(|()| fs::write(&mark, limit.to_string())),
            Err(_) => Ok(()),
        };
        in_use.lock_shared()?;
        outcome.context("cannot trim the cache")
    }

    fn evict(&self, limit: u64, keep: &[&Path]) -> io::Result<()> {
        let shelves =
            Shelf::ALL.iter().flat_map(|shelf| fs::read_dir(self.root.join(shelf.folder())));
        let mut entries: Vec<(SystemTime, PathBuf)> = shelves
            .flatten()
            .flatten()
            .map(|entry| (modified(&entry.path().join(RECORD)), entry.path()))
            .collect();
        entries.sort();
        let mut total = size(&self.root, Linked::Shared);
        for (_, entry) in entries.iter().filter(|(_, entry)| !keep.contains(&entry.as_path())) {
            if total <= limit {
                break;
            }
            total = total.saturating_sub(size(entry, Linked::Kept));
            Entry { path: entry.clone() }.remove()?;
        }
        Ok(())
    }

    /// Removes everything, once no build is under way. Returns the bytes freed.
    pub fn clean(&self) -> Result<u64> {
        if !self.root.exists() {
            return Ok(0);
        }
        let in_use: File = self.open_use_lock()?;
        wait_for(&in_use)?;
        let freed = size(&self.root, Linked::Shared);
        // The locks stay: another gopr may be waiting on them.
        for child in fs::read_dir(&self.root)? {
            let path = child?.path();
            if path.is_dir() {
                fs::remove_dir_all(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(freed)
    }
}

fn limit() -> Result<u64> {
    let megabytes = match env::var("GOPR_CACHE_MB") {
        Ok(text) => text.parse().map_err(|_| {
            refuse(format!("GOPR_CACHE_MB is `{text}`"), "set it to a whole number of megabytes")
        })?,
        Err(_) => DEFAULT_MEGABYTES,
    };
    Ok(megabytes.saturating_mul(1 << 20))
}

fn modified(path: &Path) -> SystemTime {
    fs::metadata(path).and_then(|file| file.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
}

/// How a file with several hard links counts.
#[derive(Clone, Copy, PartialEq)]
enum Linked {
    /// Each link has its share.
    Shared,
    /// Not at all: removing one link frees nothing.
    Kept,
}

fn size(folder: &Path, linked: Linked) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten().flat_map(|entry| entry.metadata());
    let files =
        entries.filter(|file| file.is_file() && (linked == Linked::Shared || file.nlink() == 1));
    files.map(|file| file.len() / file.nlink().max(1)).sum()
}
