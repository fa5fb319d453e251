//! Random statements. Every loop ends, and nothing grows by more than a constant each time.

use crate::generator::{Function, Generator};
use crate::types::Type::{self, *};
use crate::types::{BYTE, INT, LEVEL, NODE, PAIR};

type Text = std::string::String;

const DEPTH: u32 = 2;

pub const ITERATORS: [&str; 7] = [
    "count",
    "ignoreStop",
    "swallowPanic",
    "yieldWhenDone",
    "saveYield",
    "countPairs",
    "ignoreStopPairs",
];

impl Generator {
    pub fn statement(&mut self, depth: u32) -> Text {
        let Some(depth) = depth.checked_sub(1).filter(|_| self.chance(3)) else {
            return self.simple();
        };
        match self.rng.u32(..if self.is_quiet { 7 } else { 10 }) {
            0 => format!(
                "if {} {} else {}\n",
                self.expression(Bool, DEPTH),
                self.block(depth),
                self.block(depth)
            ),
            1 => format!("if {} {{\n{}}}\n", self.expression(Bool, DEPTH), self.jump()),
            2 => self.switch(depth),
            3 => self.type_switch(depth),
            4 | 5 => self.repeated(depth),
            6 => self.with_goto(depth),
            kind => {
                let function = Function { name: Text::new(), params: vec![], results: vec![] };
                let opening = if self.chance(2) { "report(recover())\n" } else { "" };
                let keyword = if kind == 7 { "" } else { "defer " };
                format!(
                    "{keyword}func{}()\n",
                    self.signature_and_body(&function, opening, depth.min(1))
                )
            }
        }
    }

    fn block(&mut self, depth: u32) -> Text {
        self.scoped(|generator| format!("{{\n{}}}", generator.statements(depth)))
    }

    pub fn statements(&mut self, depth: u32) -> Text {
        (0..self.rng.u32(1..4)).map(|_| self.statement(depth)).collect()
    }

    pub fn scoped(&mut self, write: impl FnOnce(&mut Self) -> Text) -> Text {
        let outer = self.variables.len();
        let text = write(self);
        self.variables.truncate(outer);
        text
    }

    /// `a, b := value`, with the use that Go insists on.
    fn define(&mut self, types: &[Type], value: Text) -> Text {
        let names: Vec<_> = types.iter().map(|&ty| self.declare(ty).name).collect();
        let (names, blanks) = (names.join(", "), vec!["_"; types.len()].join(", "));
        format!("{names} := {value}\n{blanks} = {names}\n")
    }

    fn simple(&mut self) -> Text {
        let target = self.place_where(|place| place.is_assignable);
        let (place, ty) = (&target.text, target.ty);
        match self.rng.u32(..if self.is_quiet { 8 } else { 15 }) {
            0 | 1 => {
                let ty = self.ty();
                let value = self.value(ty, DEPTH);
                self.define(&[ty], value)
            }
            2 => format!("{place} = {}\n", self.value(ty, DEPTH)),
            // Go adds a map's entry before it evaluates the values here, and one of those may panic.
            3 if target.is_addressable => {
                let other = self.place_where(|other| other.is_addressable && other.ty == ty).text;
                format!(
                    "{place}, {other} = {other}, {}\n",
                    if self.chance(2) { place.clone() } else { self.value(ty, 1) }
                )
            }
            3..=6 => self.update(place, ty),
            7 => format!("{}.Grow({})\n", self.address(PAIR), self.value(INT, 1)),
            8 if !self.functions.is_empty() => {
                let function = self.pick(&self.functions.clone());
                let call = self.call(&function, 1);
                match function.results.is_empty() || self.chance(4) {
                    true => format!("burn()\n{}{call}\n", self.pick(&["", "defer "])),
                    false => format!("burn()\n{}", self.define(&function.results, call)),
                }
            }
            9 => {
                let call = format!("{}({})", self.expression(Func, 0), self.value(INT, 1));
                self.define(&[INT], call)
            }
            10 => {
                let ty = self.pick(&[INT, String, PAIR, Shape, Slice(&INT)]);
                let assertion = format!("{}.({})", self.expression(Any, 1), ty.name());
                self.define(&[ty, Bool], assertion)
            }
            11 => format!("{}\n", self.generate_indirect_stores()[0]),
            _ => {
                let shown = [(); 2].map(|()| {
                    let ty = self.place_where(|place| place.ty.is_printable()).ty;
                    self.expression(ty, DEPTH)
                });
                format!(
                    "{}fmt.Println({})\n",
                    if self.chance(8) { "defer " } else { "" },
                    shown.join(", ")
                )
            }
        }
    }

    fn update(&mut self, place: &str, ty: Type) -> Text {
        match ty {
            Integer(..) => match self.rng.u32(..5) {
                0 => format!("{place}{}\n", self.pick(&["++", "--"])),
                1 => format!("{place} {} {}\n", self.pick(&["/=", "%="]), self.divisor(ty, 1)),
                2 => format!("{place} {} {}\n", self.pick(&["<<=", ">>="]), self.shift_count(1)),
                _ => format!(
                    "{place} {}= {}\n",
                    self.pick(&["+", "-", "*", "&", "|", "^", "&^"]),
                    self.value(ty, DEPTH)
                ),
            },
            Float(_) => {
                format!("{place} {}= {}\n", self.pick(&["+", "-", "*"]), self.value(ty, DEPTH))
            }
            Slice(_) if self.chance(4) => {
                let bounds = self.pick(&["1:", ":2", "1:2"]);
                format!("if len({place}) > 2 {{\n{place} = {place}[{bounds}]\n}}\n")
            }
            Pointer(&NODE) => {
                format!("if {place}.Next != nil {{\n{place} = {place}.Next\n}}\n")
            }
            Slice(_) if self.is_quiet || self.chance(4) => {
                format!("copy({place}, {})\n", self.value(ty, 1))
            }
            Map(key, _) => format!("delete({place}, {})\n", self.value(*key, 0)),
            String if !self.is_quiet => format!("{place} += clip({})\n", self.value(ty, 1)),
            // How much room `append` leaves depends on an element's size in Go.
            Slice(element @ (Integer(..) | String)) => {
                format!("{place} = append({place}, {})\n", self.value(*element, 1))
            }
            _ => format!("{place} = {}\n", self.value(ty, DEPTH)),
        }
    }

    pub fn leave(&mut self) -> Text {
        let values: Vec<_> = self.results.clone().into_iter().map(|ty| self.value(ty, 1)).collect();
        format!("return {}\n", values.join(", "))
    }

    fn jump(&mut self) -> Text {
        match self.rng.u32(..8) {
            0 if !self.is_quiet => format!("panic({})\n", self.value(String, 0)),
            2.. if !self.loops.is_empty() => format!(
                "{} {}\n",
                self.pick(&["break", "continue"]),
                self.pick(&self.loops.clone())
            ),
            _ => self.leave(),
        }
    }

    fn switch(&mut self, depth: u32) -> Text {
        let mut heads = ["case 0, 2:", "case 1:", "default:"];
        self.rng.shuffle(&mut heads);
        let mut text = format!("switch {} & 3 {{\n", self.expression(INT, 1));
        for (position, head) in heads.into_iter().enumerate() {
            let body = self.scoped(|generator| generator.statements(depth));
            let end =
                self.pick(&["", "", "break\n", if position < 2 { "fallthrough\n" } else { "" }]);
            text += &format!("{head}\n{body}{end}");
        }
        text + "}\n"
    }

    fn type_switch(&mut self, depth: u32) -> Text {
        let (subject, types) = self
            .pick(&[(Any, [INT, PAIR, Shape]), (Shape, [LEVEL, Pointer(&PAIR), Pointer(&NODE)])]);
        let name = self.name("v");
        let mut text = format!("switch {name} := {}.(type) {{\n", self.expression(subject, 0));
        for ty in types {
            text += &self.scoped(|generator| {
                generator.declare(ty);
                generator.variables.last_mut().unwrap().name = name.clone();
                format!("case {}:\n_ = {name}\n{}", ty.name(), generator.statements(depth))
            });
        }
        text + "}\n"
    }

    pub fn counter(&mut self) -> Text {
        let name = self.declare(INT).name;
        self.variables.last_mut().unwrap().is_counter = true;
        name
    }

    fn repeated(&mut self, depth: u32) -> Text {
        self.scoped(|generator| {
            let element: &'static Type = generator.pick(&[&INT, &BYTE, &String]);
            let over = match generator.rng.u32(..if generator.is_quiet { 5 } else { 7 }) {
                0 | 1 => None,
                2 => Some((
                    format!("{}[:2]", generator.expression(Slice(element), 1)),
                    Some(*element),
                )),
                3 => Some((generator.value(Array(element), 1), Some(*element))),
                4 => Some((format!("{} & 3", generator.expression(INT, 1)), None)),
                5 => Some(("count".into(), None)),
                _ => Some((generator.pick(&ITERATORS).into(), None)),
            };
            let (label, index) = (generator.name("loop"), generator.counter());
            let header = match over {
                None => format!(
                    "{index} := 0; {index} {} 2; {index}++ {{",
                    generator.pick(&["<", "<=", "!="])
                ),
                Some((over, None)) => format!("{index} := range {over} {{"),
                Some((over, Some(ty))) => {
                    format!("{index}, {0} := range {over} {{\n_ = {0}", generator.declare(ty).name)
                }
            };
            generator.loops.push(label.clone());
            let body = generator.statements(depth);
            generator.loops.pop();
            format!("{label}:\nfor {header}\nif {index} < 0 {{\ncontinue {label}\n}}\n{body}}}\n")
        })
    }

    fn with_goto(&mut self, depth: u32) -> Text {
        self.scoped(|generator| {
            let (label, turns) = (generator.name("again"), generator.counter());
            let body = generator.statements(depth);
            format!("{{\n{turns} := 0\n{label}:\n{body}if {turns}++; {turns} < 2 {{\ngoto {label}\n}}\n}}\n")
        })
    }
}
