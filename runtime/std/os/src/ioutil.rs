//! Go's `io/ioutil`: old names for parts of `io` and `os`.

use gopr_runtime::{Error, Slice, Str};
pub use gopr_std_base::io::{Discard, NopCloser, ReadAll};

use crate::fs::{FileInfo, FileInfoMethods};
use crate::native::{checked, results};
use crate::os;
pub use crate::os::{CreateTemp as TempFile, MkdirTemp as TempDir, ReadFile, WriteFile};

/// What is known of each file in a directory, in the order of their names.
pub fn ReadDir(dirname: &Str) -> (Slice<FileInfo>, Error) {
    let infos = os::open_directory(dirname).and_then(|it| checked(os::File::Readdir(&it, -1)));
    results(infos.map(|infos| {
        let mut infos = infos.to_vec();
        infos.sort_by_cached_key(FileInfoMethods::Name);
        Slice::of(&infos)
    }))
}
