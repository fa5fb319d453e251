//! The classfile protocol: instances with prototypes, and the `gsh` classfile.

use crate::Filter;
use crate::measure::{Table, cost, side_by_side};
use crate::peer::{Peer, Side};

const PACKAGE: [(&str, &str); 4] = [
    ("gop.mod", "module swarm\n\nproject .swarm Swarm swarm\nclass .bee Bee Actor\n"),
    (
        "Cargo.toml",
        "[package]\nname = \"swarm\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [dependencies]\ngopr-runtime = \"0.1\"\n",
    ),
    (
        "src/lib.rs",
        "#[derive(Default)] pub struct Swarm;
        #[derive(Default)] pub struct Bee { FIELDS pub x: f64, pub y: f64 }
        pub trait Actor { fn get_score(&self, step: i64) -> i64; }
        #[allow(non_snake_case)]
        pub fn Gopt_Swarm_Count(app: &gopr_runtime::App<Swarm>, count: i64) -> i64 {
            let first = &app.workers::<Bee>()[0];
            (0..count).map(|step| first.new_instance().get_prototype::<dyn Actor>().get_score(step)).sum()
        }",
    ),
    (
        "Drone.bee",
        "var (\n\tweight = 3\n\tname string\n)\n\nfunc getScore(step int) int {\n\tx++\n\treturn weight + step&1\n}\n",
    ),
];

/// The Go that XGo makes of such a class, and the package's loop.
const INSTANCES_IN_GO: &str = r#"package main

import "fmt"

type Bee struct{ FIELDS X, Y float64 }
type Swarm struct{}
type Drone struct {
	Bee
	*Swarm
	weight int
	name   string
}
type Actor interface {
	Classclone() Actor
	GetScore(step int) int
}

func (this *Drone) Classclone() Actor { clone := *this; return &clone }
func (this *Drone) GetScore(step int) int { this.X++; return this.weight + step&1 }

//go:noinline
func count(first Actor, count int) (sum int) {
	for step := range count {
		sum += first.Classclone().GetScore(step)
	}
	return
}

func main() { fmt.Println(count(&Drone{Swarm: new(Swarm), weight: 3}, 20000000)) }
"#;

const SCRIPT: &str = r#"capout => { ls "-a" }
names := [name for name in output.fields if name.hasSuffix(".gsh")]
exec "test -d $HOME"
if exitCode == 0 {
	basename "${HOME}/EDIT"
}
echo names
"#;

pub fn table(filter: &Filter, peer: Peer) {
    let mut table = Table::new("The classfile protocol", peer.name(), &["ms", "CPU ms"]);
    for (name, rust_fields, go_fields) in [
        ("20 million instances, each with a prototype call", "", ""),
        (
            "The same, where the base has a string and a vector",
            "pub costume: String, pub path: Vec<f64>,",
            "Costume string; Path []float64;",
        ),
    ] {
        if !filter.allows("protocol", name) {
            continue;
        }
        let package = PACKAGE.map(|(path, text)| (path, text.replace("FIELDS", rust_fields)));
        let sides = [Side::of(peer), Side::classes(None, "main.swarm").beside(&package)];
        let mut theirs = sides[0].edit(&INSTANCES_IN_GO.replace("FIELDS", go_fields)).build();
        let mut ours = sides[1].edit("echo count(20000000)\n").build();
        let output = Some("70000000\n");
        let costs = side_by_side(7, || cost(&mut theirs, output), || cost(&mut ours, output));
        table.row(name, &[costs.map(|cost| cost.wall), costs.map(|cost| cost.cpu)]);
    }
    let name = "A `.gsh` script, edited";
    if filter.allows("protocol", name) && peer == Peer::Xgo {
        let sides = [Side::without_module(peer, "main.gsh"), Side::gopr("main.gsh")];
        let [theirs, ours] = sides.each_ref().map(|side| || side.edit(SCRIPT).run(None));
        let costs = side_by_side(21, theirs, ours);
        table.row(name, &[costs.map(|cost| cost.wall), costs.map(|cost| cost.cpu)]);
    }
}
