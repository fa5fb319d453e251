//! How long a user waits, from saving a file to its result.

use crate::measure::{Cost, Table, side_by_side};
use crate::peer::{Peer, Side};
use crate::sources::Fields;
use crate::{Filter, sources};

pub fn table(filter: &Filter, peer: Peer) {
    let mut table = Table::new("Turnaround", peer.name(), &["ms", "MB"]);
    let mut row = |name: &str,
                   rounds,
                   ours: (&'static str, &str),
                   theirs: &str,
                   step: fn(&Side, &str) -> Cost| {
        if filter.allows("turnaround", name) {
            let (peer, gopr) = (Side::of(peer), Side::gopr(ours.0));
            peer.edit(theirs);
            gopr.edit(ours.1);
            let costs = side_by_side(rounds, || step(&peer, theirs), || step(&gopr, ours.1));
            table.row(name, &[costs.map(|cost| cost.wall), costs.map(|cost| cost.memory)]);
        }
    };
    let run_edited = |side: &Side, source: &str| side.edit(source).run(None);
    let hello = ("hello.p", "say \"hello EDIT\"\n");
    row("`hello.p`, edited", 21, hello, &sources::one_line(), run_edited);
    row("`hello.p`, unchanged", 21, hello, &sources::one_line(), |side, _| side.run(None));

    let mut both = |name: &str, rounds, source: &str, step| {
        row(name, rounds, ("main.xgo", source), source, step)
    };
    both("One line of Go, edited", 21, &sources::one_line(), run_edited);
    both("A script of 27 lines, edited", 21, sources::SCRIPT, run_edited);
    both("The same, importing `os`", 21, &sources::with_os(sources::SCRIPT), run_edited);
    let large = sources::large(3_000);
    both("3,000 lines, one function edited", 5, &large, run_edited);
    both("The same, with `--opt=on`", 5, &large, |side, source| side.edit(source).run_optimised());
    both("3,000 lines, a type in all edited", 3, &sources::with_common_type(&large), run_edited);
    both("`check` on 28,000 lines", 9, &sources::large(28_000), |side, source| {
        side.edit(source).check()
    });
    both("A literal of 100,000 elements", 3, &sources::literal(100_000), run_edited);
    both("A literal of 1,000,000 elements", 1, &sources::literal(1_000_000), run_edited);

    if filter.allows("turnaround", "The script, importing a crate") {
        let (theirs, ours) =
            (Side::of(peer), Side::gopr("main.xgo").beside(&sources::CRATE_MODULE));
        let source = sources::with_crate(sources::SCRIPT);
        let costs = side_by_side(
            21,
            || run_edited(&theirs, sources::SCRIPT),
            || run_edited(&ours, &source),
        );
        let figures = [costs.map(|cost| cost.wall), costs.map(|cost| cost.memory)];
        table.row("The script, importing a crate", &figures);
    }

    // Each round has a new folder, so only the libraries are cached.
    let mut from_nothing = |name: &str, rounds, side: &dyn Fn(Option<Peer>) -> (Side, String)| {
        if filter.allows("turnaround", name) {
            let run = |peer| {
                let (side, source) = side(peer);
                run_edited(&side, &source)
            };
            let costs = side_by_side(rounds, || run(Some(peer)), || run(None));
            table.row(name, &[costs.map(|cost| cost.wall), costs.map(|cost| cost.memory)]);
        }
    };
    from_nothing("3,000 lines, from nothing", 3, &|peer| {
        (peer.map_or_else(|| Side::gopr("main.xgo"), Side::of), sources::large(3_000))
    });
    for (name, rounds, workers, fields) in [
        ("500 workers, from nothing", 3, 500, Fields::Same),
        ("5,000 workers", 1, 5_000, Fields::Same),
        ("500 workers, no two with the same fields", 3, 500, Fields::DistinctNames),
        ("500 workers, no two with the same field types", 3, 500, Fields::DistinctTypes),
    ] {
        from_nothing(name, rounds, &|peer| sources::Crew { workers, fields }.side(peer));
    }
}

/// The very first run on a machine, which builds the libraries. The peer prints one line.
pub fn first_use(filter: &Filter, peer: Peer) {
    let mut table = Table::new("With an empty cache", peer.name(), &["ms", "CPU ms"]);
    let plot = "x := linspace(0, 6, 100)\nplot x, sin(x)\n";
    for (file, source) in [("hello.p", "say \"hello\"\n"), ("sine.plot", plot)] {
        if filter.allows("first-use", file) {
            let theirs = Side::of(peer).edit(&sources::one_line()).run_first();
            let costs = [theirs, Side::gopr(file).edit(source).run_first()];
            table.row(&format!("`{file}`"), &[costs.map(|it| it.wall), costs.map(|it| it.cpu)]);
        }
    }
}
