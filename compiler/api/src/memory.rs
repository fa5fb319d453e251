//! Crates held in memory, for tests of the phases that have no driver behind them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::{CrateId, CrateInfo, Import, Provider, RUNTIME};

/// Each crate added depends on the runtime and on all added before it.
pub struct MemoryProvider {
    crates: Vec<CrateInfo>,
    files: BTreeMap<PathBuf, String>,
}

impl Default for MemoryProvider {
    fn default() -> MemoryProvider {
        MemoryProvider { crates: Vec::new(), files: BTreeMap::new() }.with_crate(RUNTIME, "")
    }
}

impl MemoryProvider {
    /// Adds a crate that is imported as `name`, and whose root is the file `NAME/lib.rs`.
    pub fn with_crate(mut self, name: &str, source: &str) -> MemoryProvider {
        let root = format!("{name}/lib.rs");
        let earlier = self.crates.iter().map(|krate| krate.name.clone());
        self.crates.push(CrateInfo {
            name: name.to_owned(),
            root: PathBuf::from(&root),
            edition: 2024,
            cfgs: crate::HOST_CFGS.lines().map(str::to_owned).collect(),
            dependencies: earlier.zip((0..).map(CrateId)).collect(),
            ..CrateInfo::default()
        });
        self.with_file(&root, source)
    }

    pub fn with_file(mut self, path: &str, source: &str) -> MemoryProvider {
        self.files.insert(path.into(), source.to_owned());
        self
    }

    /// Gives the crate added last a build script, of which gop.mod states `cfgs`.
    pub fn with_build_script(mut self, cfgs: &[&str]) -> MemoryProvider {
        let krate = self.crates.last_mut().expect("the runtime is there");
        krate.has_build_script = true;
        krate.cfgs.extend(cfgs.iter().map(|cfg| cfg.to_string()));
        self
    }

    /// Enables a feature of the crate added last.
    pub fn with_feature(mut self, feature: &str) -> MemoryProvider {
        self.crates.last_mut().expect("the runtime is there").features.push(feature.to_owned());
        self
    }
}

impl Provider for MemoryProvider {
    fn import(&self, path: &str) -> Option<Import> {
        let mut segments = path.split('/');
        let name = segments.next()?;
        let krate = CrateId(self.crates.iter().position(|krate| krate.name == name)? as u32);
        Some(Import { krate, module: segments.map(str::to_owned).collect() })
    }

    fn import_paths(&self) -> Vec<String> {
        self.crates[1..].iter().map(|krate| krate.name.clone()).collect()
    }

    fn info(&self, krate: CrateId) -> CrateInfo {
        self.crates[krate.0 as usize].clone()
    }

    fn read(&self, file: &Path) -> Option<String> {
        self.files.get(file).cloned()
    }
}
