//! What the fuzz targets have in common.

use std::fs;
use std::path::Path;

use gopr_properties::Subject;

/// Makes a fuzz target of one of the subjects in `gopr_properties`.
#[macro_export]
macro_rules! fuzz {
    ($subject:ident) => {
        use gopr_properties::$subject as SUBJECT;

        libfuzzer_sys::fuzz_target!(
            init: $crate::plant_seeds(&SUBJECT, env!("CARGO_BIN_NAME")),
            |bytes: &[u8]| (SUBJECT.check)(&String::from_utf8_lossy(bytes))
        );
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(&SUBJECT, buffer, size, most, seed)
        });
    };
}

/// Writes the seeds where cargo-fuzz looks for the target's corpus.
pub fn plant_seeds(subject: &Subject, target: &str) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).expect("the folder is writable");
    for (index, seed) in (subject.seeds)().iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).expect("the folder is writable");
    }
}

/// Mutates the first `size` bytes of `buffer`, and gives the new size. libFuzzer's own mutations
/// seldom leave a text that parses, so most are made word by word instead.
pub fn mutate(subject: &Subject, buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.u8(..4) == 0 {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    let text = subject.mutate(&String::from_utf8_lossy(&buffer[..size]), &mut random);
    let size = text.len().min(most);
    buffer[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
}
