//! Records the `cfg` values of gopr's own target, so that reading a bundled crate needs no rustc.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

include!("src/cfg/rustc_arguments.rs");

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/cfg/rustc_arguments.rs");
    let mut rustc = Command::new(env::var("RUSTC")?);
    let output =
        rustc.args(PRINT_CFG_ARGUMENTS).arg("--target").arg(env::var("TARGET")?).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("cfgs.txt"), output.stdout)?)
}
