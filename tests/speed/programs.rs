//! The programs of `tests/bench`: once built, and from an edit to their result.

use std::fs;

use crate::Filter;
use crate::measure::{Table, cost, side_by_side};
use crate::peer::{Peer, Side};
use crate::support::repository;

/// Marks the programs that were written without regard to gopr. Go builds them, since XGo cannot
/// declare generics.
const ORDINARY_PREFIX: &str = "ordinary-";
/// Marks programs of the same kind whose profiles have guided no optimisation.
const HELD_OUT_PREFIX: &str = "heldout-";

struct Program {
    name: String,
    source: String,
    output: String,
}

fn programs(filter: &Filter, table: &str) -> Vec<Program> {
    let folder = repository().join("tests/bench");
    let files = gopr_driver::files::names_in(&folder).unwrap();
    let names = files.iter().filter_map(|file| file.strip_suffix(".xgo"));
    let program = |name: &str| {
        let [source, output] = ["xgo", "out"]
            .map(|kind| fs::read_to_string(folder.join(name).with_extension(kind)).unwrap());
        // The edit must reach compiled code that does work, as a user's does.
        let opening = "\nfunc main() {\n";
        assert!(source.contains(opening), "{name} has nowhere to edit");
        let edit = format!("{opening}\tif fmt.Sprint(EDIT) == \"\" {{\n\t\tpanic(0)\n\t}}\n");
        let source = source.replace(opening, &edit);
        Program { name: name.into(), source, output }
    };
    names.filter(|name| filter.allows(table, name)).map(program).collect()
}

pub fn built(filter: &Filter, peer: Peer) {
    let mut others = programs(filter, "built");
    let [ordinary, held_out, idioms] = [ORDINARY_PREFIX, HELD_OUT_PREFIX, "idiom-"]
        .map(|prefix| Vec::from_iter(others.extract_if(.., |it| it.name.starts_with(prefix))));
    for (title, programs, peer) in [
        ("Built program", others, peer),
        ("Ordinary program", ordinary, Peer::Go),
        ("Held-out program", held_out, Peer::Go),
        ("Built idiom", idioms, peer),
    ] {
        let mut table = Table::new(title, peer.name(), &["CPU ms", "MB"]);
        for Program { name, source, output } in programs {
            let sides = [Side::of(peer), Side::gopr("main.xgo")];
            let [mut theirs, mut ours] = sides.each_ref().map(|side| side.edit(&source).build());
            let output = Some(output.as_str());
            let costs = side_by_side(5, || cost(&mut theirs, output), || cost(&mut ours, output));
            table.row(&name, &[costs.map(|cost| cost.cpu), costs.map(|cost| cost.memory)]);
        }
        table.geometric_mean();
    }
}

pub fn edited(filter: &Filter, peer: Peer) {
    let mut table = Table::new("`run`", peer.name(), &["edited, ms", "new, ms"]);
    let mut programs = programs(filter, "edited");
    programs.retain(|it| {
        ![ORDINARY_PREFIX, HELD_OUT_PREFIX].iter().any(|prefix| it.name.starts_with(prefix))
    });
    for Program { name, source, output } in programs {
        let (theirs, ours) = (|| Side::of(peer), || Side::gopr("main.xgo"));
        let run = |side: &Side| side.edit(&source).run(Some(&output));
        let kept = [theirs(), ours()];
        let edited = side_by_side(5, || run(&kept[0]), || run(&kept[1]));
        let new = side_by_side(3, || run(&theirs()), || run(&ours()));
        table.row(&name, &[edited, new].map(|costs| costs.map(|cost| cost.wall)));
    }
    table.geometric_mean();
}
