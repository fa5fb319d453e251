//! What a result was made from, in a form that is quick to check again.
//!
//! Anything that people edit is known by its content, never by its modification time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, fs};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

use crate::process::find_program;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(u128);

impl Digest {
    pub fn of(value: impl Hash) -> Digest {
        let mut hasher = Xxh3Default::new();
        value.hash(&mut hasher);
        Digest(hasher.digest128())
    }

    /// As a file name.
    pub fn hex(self) -> String {
        format!("{:032x}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Input {
    /// A file's bytes, or its absence.
    File(PathBuf),
    /// Every file below a path, except Git's and those in a directory marked as a cache.
    Tree(PathBuf),
    /// The names in a folder that end in one of the suffixes.
    Listing(PathBuf, Vec<String>),
    /// Size, times and inode: for files that are replaced rather than edited, such as tools.
    Stamp(PathBuf),
    /// The size alone: for files of the cache, which change only by being damaged.
    Size(PathBuf),
    Variable(String),
    /// Where `PATH` leads for a program.
    Program(String),
    /// The running gopr.
    Gopr,
    /// The path that a symbolic link resolves to.
    Link(PathBuf),
    /// Something that could not be determined, so a result that depends on it is never reused.
    Unknown,
}

impl Input {
    /// `None` where there is no such thing.
    fn look(&self) -> Option<Digest> {
        match self {
            Input::File(path) => fs::read(path).ok().map(Digest::of),
            Input::Tree(path) => {
                let contents = tree(path).map(|file| (Input::File(file.clone()).look(), file));
                Some(Digest::of(contents.collect::<Vec<_>>()))
            }
            Input::Listing(folder, suffixes) => {
                Some(listing_digest(&crate::files::names_in(folder).ok()?, suffixes))
            }
            Input::Stamp(path) => fs::metadata(path)
                .ok()
                .map(|file| Digest::of((file.len(), file.ino(), file.mtime(), file.mtime_nsec()))),
            Input::Size(path) => fs::metadata(path).ok().map(|file| Digest::of(file.len())),
            Input::Variable(name) => env::var_os(name).map(Digest::of),
            Input::Program(name) => find_program(name).map(Digest::of),
            Input::Link(path) => fs::canonicalize(path).ok().map(Digest::of),
            Input::Unknown => None,
            Input::Gopr => Input::Stamp(env::current_exe().ok()?).look(),
        }
    }

    fn still_is(&self, seen: Option<Digest>) -> bool {
        let now = self.look();
        // A finished program needs no tools, so losing them is no change.
        now == seen || (now.is_none() && matches!(self, Input::Program(_)))
    }
}

fn tree(root: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        entry.depth() == 0
            || !(entry.file_name() == ".git" || entry.path().join("CACHEDIR.TAG").exists())
    });
    entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path())
}

fn listing_digest(names: &[String], suffixes: &[String]) -> Digest {
    let matters = |name: &&String| suffixes.iter().any(|suffix| name.ends_with(suffix));
    Digest::of(names.iter().filter(matters).collect::<Vec<_>>())
}

/// Inputs, each as it was first seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Seen", into = "Seen")]
pub struct Inputs(RefCell<BTreeMap<Input, Option<Digest>>>);

type Seen = Vec<(Input, Option<Digest>)>;

impl From<Seen> for Inputs {
    fn from(seen: Seen) -> Inputs {
        Inputs(RefCell::new(seen.into_iter().collect()))
    }
}

impl From<Inputs> for Seen {
    fn from(inputs: Inputs) -> Seen {
        inputs.0.into_inner().into_iter().collect()
    }
}

impl Inputs {
    pub fn note(&self, input: Input) {
        self.0.borrow_mut().entry(input).or_insert_with_key(Input::look);
    }

    /// Notes the very bytes that were used, so that an edit cannot slip in between.
    pub fn note_file(&self, path: &Path, bytes: Option<&[u8]>) {
        self.insert(Input::File(path.to_owned()), bytes.map(Digest::of));
    }

    pub fn note_listing(&self, folder: &Path, names: &[String], suffixes: Vec<String>) {
        let digest = listing_digest(names, &suffixes);
        self.insert(Input::Listing(folder.to_owned(), suffixes), Some(digest));
    }

    /// Notes a file or folder that a tool has read since `start`. If it was written meanwhile,
    /// nobody knows what the tool saw, so it counts as changed already.
    pub fn note_read_since(&self, path: &Path, start: SystemTime) {
        let input = if path.is_dir() { Input::Tree(path.into()) } else { Input::File(path.into()) };
        let seen = input.look();
        let now = SystemTime::now();
        let was_written = tree(path).flat_map(fs::metadata).any(|file| {
            let changed = Duration::new(file.ctime() as u64, file.ctime_nsec() as u32);
            (start..now).contains(&(UNIX_EPOCH + changed))
        });
        self.insert(input, if was_written { Some(Digest::of(now)) } else { seen });
    }

    fn insert(&self, input: Input, seen: Option<Digest>) {
        self.0.borrow_mut().entry(input).or_insert(seen);
    }

    pub fn include(&self, other: &Inputs) {
        for (input, seen) in other.0.borrow().iter() {
            self.insert(input.clone(), *seen);
        }
    }

    /// Makes these inputs, and their digest, differ from any others.
    pub fn note_unknown(&self) {
        self.insert(Input::Unknown, Some(Digest::of(SystemTime::now())));
    }

    pub fn are_unchanged(&self) -> bool {
        !self.0.borrow().contains_key(&Input::Unknown) && !self.has_visible_change()
    }

    /// Whether an input other than [`Input::Unknown`] has changed.
    pub fn has_visible_change(&self) -> bool {
        let inputs = self.0.borrow();
        inputs.iter().any(|(input, seen)| *input != Input::Unknown && !input.still_is(*seen))
    }

    pub fn digest(&self) -> Digest {
        Digest::of(&*self.0.borrow())
    }
}
