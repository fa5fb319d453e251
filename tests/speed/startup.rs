//! How long a built command-line tool takes from start to end, beside the least that a Go binary can do.

use std::process::Command;

use crate::measure::{Table, cost, side_by_side};
use crate::peer::{Peer, Side};
use crate::support::Sandbox;
use crate::{Filter, sources};

const LINES: [&str; 3] = ["--version", "book tag add --help", "book list"];

pub fn table(filter: &Filter, peer: Peer) {
    let lines = Vec::from_iter(LINES.into_iter().filter(|line| filter.allows("startup", line)));
    if lines.is_empty() {
        return;
    }
    let (side, shelf) = (Side::of(peer), Sandbox::copy_of("examples/cli/shelf"));
    let mut hello = side.edit(&sources::one_line()).build();
    shelf.gopr("build -o shelf .").output();
    shelf.write("shelf.txt", "Emma\t2\tnovel\n");

    let mut table = Table::new("Start-up, against one `Println`", peer.name(), &["µs", "CPU µs"]);
    for line in lines {
        let mut tool = Command::new(shelf.path("shelf"));
        tool.args(line.split(' ')).env("SHELF_FILE", shelf.path("shelf.txt"));
        let costs = side_by_side(501, || cost(&mut hello, None), || cost(&mut tool, None));
        let figures = [costs.map(|cost| cost.wall * 1e3), costs.map(|cost| cost.cpu * 1e3)];
        table.row(&format!("`shelf {line}`"), &figures);
    }
}
