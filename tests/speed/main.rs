//! `cargo bench`: gopr beside its peer, in alternating runs, as ratios.
//!
//! The peer is `xgo` where that is on PATH, and otherwise Go, whose programs XGo's are. Words
//! after `--` choose the tables, or the rows, whose names contain them.

mod adapters;
mod boundary;
#[path = "../kube/cluster.rs"]
mod cluster;
mod editing;
mod generics;
mod kube;
mod long_functions;
mod measure;
mod packages;
mod peer;
mod playground;
mod plots;
mod programs;
mod protocol;
mod source_packages;
mod sources;
mod startup;
#[path = "../support/mod.rs"]
mod support;
mod turnaround;
mod web;

pub struct Filter(Vec<String>);

impl Filter {
    pub fn allows(&self, table: &str, row: &str) -> bool {
        self.0.iter().all(|word| table.contains(word) || row.contains(word))
    }
}

fn main() {
    let filter = Filter(std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect());
    let peer = peer::Peer::find();
    println!("Ratios are {}'s figure over gopr's, so more is better.", peer.name());
    // First, while this process is small: a child's peak memory starts from its parent's.
    programs::built(&filter, peer);
    startup::table(&filter, peer);
    boundary::table(&filter, peer);
    generics::table(&filter);
    adapters::table(&filter, peer);
    packages::table(&filter, peer);
    protocol::table(&filter, peer);
    source_packages::table(&filter, peer);
    plots::table(&filter);
    programs::edited(&filter, peer);
    turnaround::table(&filter, peer);
    turnaround::first_use(&filter, peer);
    long_functions::table(&filter);
    editing::table(&filter);
    playground::table(&filter);
    kube::table(&filter);
    web::table(&filter, peer);
}
