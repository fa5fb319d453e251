//! What `gopr new` makes works as it stands.

use crate::assert_contains;
use crate::support::{self, Sandbox};

#[test]
fn a_new_project_runs() {
    let sandbox = Sandbox::with(&[]);
    sandbox.gopr("new plain").output();
    sandbox.gopr("new spoken --use speak").output();
    for name in ["plain", "spoken"] {
        assert_eq!(sandbox.gopr_in(name, "run").output(), "hello world\n");
    }
    sandbox.gopr("new drawn --use plot").output();
    sandbox.gopr("check drawn").output();
}

#[test]
fn a_new_package_passes_everything_and_can_be_used() {
    let sandbox = Sandbox::with(&[]);
    sandbox.gopr("new my-tales --classfile tale").output();
    assert_eq!(
        sandbox.gopr_in("my-tales", "run example").output(),
        "== A short walk ==\nAda ends at (4, 6)\n"
    );
    assert_eq!(sandbox.gopr_in("my-tales", "test").output(), "ok\t.\n");
    let checked = sandbox.gopr_in("my-tales", "check");
    assert!(checked.status == 0 && !checked.stderr.contains("warning"), "{checked:?}");
    sandbox.gopr_in("my-tales", "fmt --check").output();
    assert_contains(
        &support::run(&mut support::cargo(&sandbox.path("my-tales"), "test")).output(),
        "walks_add_up ... ok",
    );

    sandbox.gopr("new story --use ./my-tales").output();
    assert_eq!(sandbox.names("story"), ["gop.mod", "main.tale"]);
    sandbox.gopr("check story").output();
}

#[test]
fn a_refused_name_leaves_no_folder() {
    let sandbox = Sandbox::with(&[]);
    assert_contains(
        &sandbox.gopr("new 2d --classfile .x").errors(),
        "cannot be the name of a crate",
    );
    assert_contains(
        &sandbox.gopr("new dsl --classfile .xgo").errors(),
        "cannot be a classfile's extension",
    );
    assert_contains(&sandbox.gopr("new app --use fmt").errors(), "declares no classfile");
    assert!(sandbox.names("").is_empty());
}
