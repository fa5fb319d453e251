//! The smallest classfile. A `.p` file is a list of things to say.

#![allow(non_snake_case, non_upper_case_globals)]

use gopr_runtime::App;

/// Names the base class of the main file.
pub const Gop_game: &str = "Speak";

/// What a `.p` file's class is built on.
#[derive(Default)]
pub struct Speak;

/// The program's entry: runs the file's statements.
pub fn Gopt_Speak_Main(app: &App<Speak>) {
    app.MainEntry();
}

/// Prints a line.
pub fn say(text: &str) {
    println!("{text}");
}
