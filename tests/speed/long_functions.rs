//! `gopr build` beside `go build`, on programs that are mostly one long function or literal.
//!
//! Each has two sizes, so the table shows whether the time is linear.

use crate::Filter;
use crate::measure::{Table, side_by_side};
use crate::peer::{Peer, Side};

struct Shape {
    /// Follows the number of repetitions in the name of a row.
    name: &'static str,
    count: usize,
    /// The declarations, in which `REPEAT` stands for the repetitions and `COUNT` for their number.
    /// They define `result`, which the program prints.
    frame: &'static str,
    /// Given its index and the number of repetitions.
    write_repetition: fn(usize, usize) -> String,
}

const SHAPES: &[Shape] = &[
    Shape {
        name: "cases of an interpreter",
        count: 500,
        frame: "type VM struct { stack []int; names []string; pc int }
            func (v *VM) run(code []int) { for ; v.pc < len(code); v.pc++ {
                switch code[v.pc] {\nREPEAT}
            } }
            func result() any {
                v := &VM{stack: []int{1}}
                v.run([]int{len(fmt.Sprint(1)), 2, 3})
                return v.stack
            }",
        write_repetition: |index, _| {
            format!(
                "case {index}:\nv.stack = append(v.stack, v.stack[len(v.stack)-1]+{index})
                v.names = append(v.names, fmt.Sprint(\"op{index}\", v.pc))"
            )
        },
    },
    Shape {
        name: "cases on a string",
        count: 2000,
        frame: "func find(key string) string { switch key {\nREPEAT}; return \"\" }
            func result() any { return find(fmt.Sprint(\"key\", 7)) }",
        write_repetition: |index, _| format!("case \"key{index}\": return \"value {index}\""),
    },
    Shape {
        name: "labels of a lexer",
        count: 300,
        frame: "func scan(text string) (n int) { p := 0; var token string\nREPEAT return }
            func result() any { return scan(fmt.Sprint(\"abcab\", 1)) }",
        write_repetition: |index, count| {
            format!(
                "state{index}:\nif p >= len(text) {{ return }}
                p++; token += text[p-1:p]; n += len(token)
                if text[p-1] == 'a' {{ goto state{} }}
                if text[p-1] == 'b' {{ goto state{index} }}",
                (index * 7 + 1) % count
            )
        },
    },
    Shape {
        name: "statements of a script",
        count: 1000,
        frame: "type Step struct { name string; needs []*Step }
            func add(name string, needs ...*Step) *Step { return &Step{name, needs} }
            func result() any { s0 := add(\"root\")\nREPEAT return sCOUNT.name }",
        write_repetition: |index, _| {
            format!("s{} := add(\"s{index}\", s{index}, s{})", index + 1, index / 2)
        },
    },
    Shape {
        name: "steps that return an error",
        count: 300,
        frame: "func step(text string) (string, error) { return fmt.Sprint(len(text)), nil }
            func result() any { v0 := \"a\"\nREPEAT return vCOUNT }",
        write_repetition: |index, _| {
            format!(
                "v{}, err := step(v{index} + \"x\")
                if err != nil {{ return fmt.Errorf(\"step {index}: %w\", err) }}",
                index + 1
            )
        },
    },
    Shape {
        name: "lines of a concatenation",
        count: 500,
        frame: "func render(cell string) string { return \"<tr>\" +\nREPEAT \"</tr>\" }
            func result() any { return len(render(\"x\")) }",
        write_repetition: |index, _| format!("\"<td id={index}>\" + cell + fmt.Sprint({index}) +"),
    },
    Shape {
        name: "elements with calls",
        count: 1000,
        frame: "type Case struct { name string; err error; expected any }
            func result() any { cases := []Case{\nREPEAT}; return len(cases) }",
        write_repetition: |index, _| {
            format!(
                "{{\"case {index}\", fmt.Errorf(\"bad %d\", {index}), []string{{\"a{index}\"}}}},"
            )
        },
    },
    Shape {
        name: "closures in a map",
        count: 1000,
        frame: "var commands = map[string]func([]string) string{\nREPEAT}
            func result() any { return commands[\"c1\"]([]string{\"x\"}) }",
        write_repetition: |index, _| {
            format!(
                "\"c{index}\": func(words []string) string {{ return words[0] + \"{index}\" }},"
            )
        },
    },
    Shape {
        name: "initialised variables",
        count: 2000,
        frame: "REPEAT func result() any { return Err1 }",
        write_repetition: |index, _| format!("var Err{index} = fmt.Errorf(\"error %d\", {index})"),
    },
];

impl Shape {
    fn write_program(&self, count: usize) -> String {
        let repetitions = (0..count).map(|index| (self.write_repetition)(index, count) + "\n");
        let declarations = (self.frame.replace("COUNT", &count.to_string()))
            .replace("REPEAT", &String::from_iter(repetitions));
        let main = "func main() { fmt.Println(result(), EDIT) }";
        format!("package main\n\nimport \"fmt\"\n\n{declarations}\n\n{main}\n")
    }
}

pub fn table(filter: &Filter) {
    let mut table = Table::new("`build`", Peer::Go.name(), &["CPU ms", "twice as long, CPU ms"]);
    for shape in SHAPES.iter().filter(|shape| filter.allows("long-functions", shape.name)) {
        let measure = |count| {
            let source = shape.write_program(count);
            let [theirs, ours] = [Side::of(Peer::Go), Side::gopr("main.xgo")];
            let build = |side: &Side| side.edit(&source).measure_build();
            side_by_side(3, || build(&theirs), || build(&ours)).map(|cost| cost.cpu)
        };
        let count = shape.count / 2;
        table.row(&format!("{count} {}", shape.name), &[count, shape.count].map(measure));
    }
}
