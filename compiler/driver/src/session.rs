//! The state that one command shares: the cache, the toolchain, and the inputs read so far.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;

use crate::cache::Cache;
use crate::inputs::Inputs;
use crate::toolchain::Toolchain;

/// The machine as one command sees it.
pub struct Session {
    pub cache: Cache,
    /// What the command's result depends on so far.
    pub inputs: Inputs,
    /// An editor's texts of source files, which count instead of what is saved.
    pub unsaved: BTreeMap<PathBuf, Rc<str>>,
    /// Whether to ask anew for the newest version of what no lock file pins.
    pub(crate) wants_newest: Cell<bool>,
    toolchain: OnceCell<Toolchain>,
}

impl Session {
    pub fn new() -> Result<Session> {
        Ok(Session {
            cache: Cache::locate()?,
            inputs: Inputs::default(),
            unsaved: BTreeMap::new(),
            wants_newest: Cell::new(false),
            toolchain: OnceCell::new(),
        })
    }

    pub(crate) fn toolchain(&self) -> Result<&Toolchain> {
        if let Some(toolchain) = self.toolchain.get() {
            return Ok(toolchain);
        }
        let toolchain = Toolchain::find(&self.cache, &self.inputs)?;
        Ok(self.toolchain.get_or_init(|| toolchain))
    }
}
