/// The arguments that make rustc print the `cfg` values of a library that gopr builds.
pub const PRINT_CFG_ARGUMENTS: [&str; 5] = [
    "--print=cfg",
    "-Copt-level=3",
    "-Cdebug-assertions=off",
    "-Coverflow-checks=off",
    "-Cpanic=unwind",
];
