//! The programs whose compilation is timed. Each is valid Go, with an `EDIT` where a number goes.

use crate::peer::{Peer, Side};

const OPENING: &str = "package main\n\nimport \"fmt\"\n\n";

pub fn one_line() -> String {
    format!("{OPENING}func main() {{ fmt.Println(\"hello EDIT\") }}\n")
}

pub const SCRIPT: &str = r#"package main

import (
	"fmt"
	"sort"
	"strings"
)

type Tally struct {
	word  string
	count int
}

func main() {
	counts := map[string]int{}
	for _, word := range strings.Fields("the cat and the hat and the bat EDIT") {
		counts[strings.ToUpper(word)]++
	}
	var tallies []Tally
	for word, count := range counts {
		tallies = append(tallies, Tally{word, count})
	}
	sort.Slice(tallies, func(i, j int) bool { return tallies[i].count > tallies[j].count })
	for rank, tally := range tallies[:2] {
		fmt.Printf("%d. %-5s %d\n", rank+1, tally.word, tally.count)
	}
}
"#;

/// Thirty lines, in which `#` stands for the unit's number and `KEY` for a constant.
const UNIT: &str = r#"type Account# struct {
	owner   string
	entries []int
}

func (a *Account#) add(amount int) {
	if amount%7 != 0 {
		a.entries = append(a.entries, amount+KEY)
	}
}

func (a *Account#) balance() (total int) {
	for _, entry := range a.entries {
		total += entry
	}
	return total
}

func audit#(rounds int) string {
	account := &Account#{owner: "owner #"}
	for i := 0; i < rounds; i++ {
		account.add(i * #)
	}
	if account.balance() < 0 {
		return account.owner + " is overdrawn"
	}
	return fmt.Sprintf("%s has %d", account.owner, account.balance())
}

"#;

/// About this many lines, of which an edit changes one function.
pub fn large(lines: usize) -> String {
    let units = 0..lines / 30;
    let key = |unit| if unit == units.end / 2 { "EDIT%999983" } else { "5" };
    let unit = |unit| UNIT.replace('#', &format!("{unit}")).replace("KEY", key(unit));
    let calls = units.clone().map(|unit| format!("\tsize += len(audit{unit}(10))\n"));
    let (units, calls) = (String::from_iter(units.clone().map(unit)), String::from_iter(calls));
    format!("{OPENING}{units}func main() {{\n\tsize := 0\n{calls}\tfmt.Println(size)\n}}\n")
}

/// `script` with a loop over its arguments.
pub fn with_os(script: &str) -> String {
    let main = "func main() {\n";
    let arguments = "\tfor _, argument := range os.Args[1:] {\n\t\tfmt.Println(argument)\n\t}\n";
    script
        .replace("\t\"sort\"\n", "\t\"os\"\n\t\"sort\"\n")
        .replace(main, &format!("{main}{arguments}"))
}

pub const CRATE_MODULE: [(&str, &str); 1] = [("gop.mod", "module speed\n\nrequire heck 0.5\n")];

/// `script`, with a crate in place of one standard function.
pub fn with_crate(script: &str) -> String {
    script
        .replace("\t\"sort\"\n", "\t\"heck\"\n\t\"sort\"\n")
        .replace("strings.ToUpper(word)", "word.toShoutySnakeCase()")
}

/// The edit is to a type that is part of all the others.
pub fn with_common_type(large: &str) -> String {
    let others = large.replace("EDIT%999983", "5").replace(" struct {\n", " struct {\n\tCommon\n");
    format!("{others}\ntype Common struct{{ fieldEDIT int }}\n")
}

const CREW_IN_RUST: [(&str, &str); 3] = [
    ("gop.mod", "module crew\n\nproject .crew Crew crew\nclass .hand Hand\n"),
    ("Cargo.toml", "[package]\nname = \"crew\"\nversion = \"0.1.0\"\nedition = \"2024\"\n"),
    ("src/lib.rs", "#[derive(Default)] pub struct Crew; #[derive(Default)] pub struct Hand;"),
];

const CREW_IN_GO: [(&str, &str); 2] = [
    ("gox.mod", "xgo 1.5\n\nproject .crew Crew speed/crew\nclass .hand Hand\n"),
    (
        "crew/crew.go",
        "package crew\n\nconst XGoPackage = true\n\ntype Crew struct{}\ntype Hand struct{}\n
        func XGot_Crew_Main(app interface{ MainEntry() }, hands ...interface{ Main() }) {
            app.MainEntry()
            for _, hand := range hands { hand.Main() }
        }\n",
    ),
];

/// How the workers' fields differ.
#[derive(Clone, Copy)]
pub enum Fields {
    Same,
    DistinctNames,
    /// Each also has four fields, in a combination of types that no other has.
    DistinctTypes,
}

#[derive(Clone, Copy)]
pub struct Crew {
    pub workers: usize,
    pub fields: Fields,
}

impl Crew {
    /// The side that runs them, and the text of its main file.
    pub fn side(self, peer: Option<Peer>) -> (Side, String) {
        let worker = |n| {
            let (field, declarations) = (self.field(n), self.declare_fields(n));
            let text = format!("var (\n{declarations})\n\n{field} += {n}\necho {field}\n");
            (format!("W{n}.hand"), text)
        };
        let package: &[_] = match peer {
            None => &CREW_IN_RUST,
            Some(Peer::Xgo) => &CREW_IN_GO,
            Some(peer) => return (Side::of(peer), self.in_go()),
        };
        let workers = Vec::from_iter((0..self.workers).map(worker));
        (Side::classes(peer, "main.crew").beside(package).beside(&workers), "echo EDIT\n".into())
    }

    fn field(self, worker: usize) -> String {
        format!("turns{}", if matches!(self.fields, Fields::Same) { 0 } else { worker })
    }

    fn declare_fields(self, worker: usize) -> String {
        const TYPES: [&str; 5] = ["int", "string", "float64", "bool", "[]int"];
        let count = if matches!(self.fields, Fields::DistinctTypes) { 4 } else { 0 };
        let get_type = |index| TYPES[worker / TYPES.len().pow(index) % TYPES.len()];
        let others = (0..count).map(|index| format!("field{index} {}\n", get_type(index)));
        format!("{} int\n{}", self.field(worker), String::from_iter(others))
    }

    /// The Go that XGo would make of them.
    fn in_go(self) -> String {
        let worker = |n| {
            let (field, declarations) = (self.field(n), self.declare_fields(n));
            format!(
                "type W{n} struct{{ {declarations} }}\n\n\
                 func (w *W{n}) Main() {{ w.{field} += {n}; fmt.Println(w.{field}) }}\n\n"
            )
        };
        let workers = String::from_iter((0..self.workers).map(worker));
        let list = String::from_iter((0..self.workers).map(|n| format!("new(W{n}),\n")));
        let main = format!(
            "fmt.Println(EDIT)\nfor _, w := range []interface{{ Main() }}{{\n{list}}} {{ w.Main() }}"
        );
        format!("{OPENING}{workers}func main() {{\n{main}\n}}\n")
    }
}

pub fn literal(elements: usize) -> String {
    let elements = String::from_iter((1..elements).map(|n| format!("\t{},\n", n * 7919 % 100_003)));
    format!(
        "{OPENING}var data = []int{{\n\tEDIT,\n{elements}}}\n\nfunc main() {{ fmt.Println(len(data), data[0]) }}\n"
    )
}
