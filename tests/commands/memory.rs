//! Memory that lies outside the runtime's heap, and running out of memory.

use std::process::Command;

use crate::assert_contains;
use crate::support::{self, Sandbox};

/// Builds `source` with the package `image`, and runs it with 1 GB of address space.
fn run_with_limit(source: &str) -> support::Outcome {
    let sandbox = Sandbox::with(&[
        (
            "image/Cargo.toml",
            "[package]\nname = \"image\"\nversion = \"0.1.0\"\nedition = \"2024\"\n",
        ),
        (
            "image/src/lib.rs",
            "pub struct Image(pub Vec<u8>); pub fn load(size: usize) -> Image { Image(vec![1; size]) }",
        ),
        ("gop.mod", "module app\nreplace image => ./image\n"),
        ("main.xgo", source),
    ]);
    sandbox.gopr("build main.xgo -o program").output();
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -v 1000000 && exec ./program"]).current_dir(sandbox.path(""));
    support::run(command.env_remove("RUST_BACKTRACE"))
}

#[test]
fn rust_values_held_by_garbage_cycles_count_towards_collection() {
    let source = "import \"image\"
type Node struct { self *Node; picture image.Image }
for range 1000 {
	node := &Node{picture: image.load(2_000_000)}
	node.self = node
}
echo \"done\"";
    assert_eq!(run_with_limit(source).output(), "done\n");
}

#[test]
fn exhausted_memory_is_a_fatal_error() {
    for source in [
        "m := map[int]int{}\nfor i := 0; ; i++ { m[i] = i }",
        "type Node struct { next *Node; data [50]int }\nvar head *Node\nfor { head = &Node{next: head} }",
        "import \"image\"\necho image.load(2_000_000_000)",
    ] {
        let outcome = run_with_limit(source);
        assert_contains(&outcome.stderr, "fatal error: out of memory");
        assert_eq!(outcome.status, 2, "{source}");
    }
}
