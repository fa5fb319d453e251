//! rustc's flags for each kind of crate.

use gopr_emit::BASE_CRATE;

use super::opt_level::OptLevel;

/// The directory of a program's entry that holds what one build leaves for the next.
pub const INCREMENTAL_DIRECTORY: &str = "incremental";

/// How the Rust is divided into crates and modules, which are rustc's units of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrateLayout {
    Whole,
    /// A module for each item. rustc's thin LTO inlines across them, incrementally.
    Itemised,
    Base,
    Patch,
    /// The optimised library of a standalone program with much cold code.
    Hot,
    /// The executable of that program.
    Cold,
}

pub fn get_flags(level: OptLevel, layout: CrateLayout, is_incremental: bool) -> Vec<String> {
    // Go's integers wrap, and `defer` and `recover` rest on unwinding.
    let mut flags = vec![
        "--edition=2024",
        "--cap-lints=allow",
        "--error-format=json",
        "-Coverflow-checks=off",
        "-Cdebug-assertions=off",
        "-Cpanic=unwind",
        "-Cstrip=symbols",
    ];
    if level == OptLevel::Optimised && layout != CrateLayout::Cold {
        // Bounds checks and reference counts enlarge a function that Go would inline.
        flags.extend(["-Copt-level=3", "-Cllvm-args=-inline-threshold=700"]);
    }
    flags.extend::<&[_]>(match layout {
        CrateLayout::Whole if is_incremental => &["-Ccodegen-units=8"],
        CrateLayout::Whole | CrateLayout::Hot | CrateLayout::Cold => &["-Ccodegen-units=1"],
        CrateLayout::Itemised => &["-Ccodegen-units=256"],
        _ if is_incremental => &["-Ccodegen-units=256", "-Clto=off"],
        // Each unit compiles its own copy of the inline functions that it uses.
        _ if level == OptLevel::Unoptimised => &["-Ccodegen-units=4", "-Clto=off"],
        _ => &["-Ccodegen-units=16", "-Clto=off"],
    });
    if matches!(layout, CrateLayout::Base | CrateLayout::Hot) {
        flags.extend(["--crate-type=lib", "--crate-name", BASE_CRATE, "-Cembed-bitcode=no"]);
    }
    if layout == CrateLayout::Base {
        // Code that may end up in a shared library would reach thread-locals through a call.
        flags.push("-Crelocation-model=pie");
    }
    let cache = format!("-Cincremental={INCREMENTAL_DIRECTORY}/{level:?}{layout:?}");
    flags.into_iter().map(String::from).chain(is_incremental.then_some(cache)).collect()
}
