//! Random expressions. They change nothing, since Go leaves the order of reads and calls open.

use crate::generator::{Function, Generator};
use crate::types::Type::{self, *};
use crate::types::{BYTE, INT, INTEGERS, LEVEL, NODE, PAIR};

type Text = std::string::String;

pub struct Place {
    pub text: Text,
    pub ty: Type,
    pub is_addressable: bool,
    pub is_assignable: bool,
}

impl Generator {
    /// A variable, or something reached from one.
    pub fn any_place(&mut self) -> Place {
        let first =
            if self.variables.len() > self.globals && !self.chance(4) { self.globals } else { 0 };
        let variable = self.variables[self.rng.usize(first..self.variables.len())].clone();
        let is_free = !variable.is_counter;
        let mut place = Place {
            text: variable.name,
            ty: variable.ty,
            is_addressable: is_free,
            is_assignable: is_free,
        };
        while !self.chance(3) {
            let Place { text, is_addressable, .. } = &place;
            let (text, ty, is_addressable) = match place.ty {
                Slice(element) => (format!("{text}[{}]", self.index()), *element, true),
                Array(element) => (format!("{text}[{}]", self.index()), *element, *is_addressable),
                Pointer(target) if target.fields().is_empty() || self.chance(4) => {
                    (format!("(*{text})"), *target, true)
                }
                Pointer(&record) | record @ Struct(_) => {
                    let (field, ty) = self.pick(record.fields());
                    (format!("{text}.{field}"), ty, *is_addressable || record != place.ty)
                }
                Map(key, value) if self.chance(if matches!(value, Slice(_)) { 6 } else { 1 }) => {
                    (format!("{text}[{}]", self.literal(*key, 0)), *value, false)
                }
                _ => break,
            };
            place = Place {
                text,
                ty,
                is_addressable,
                is_assignable: is_addressable || matches!(place.ty, Map(..)),
            };
        }
        place
    }

    pub fn place_where(&mut self, fits: impl Fn(&Place) -> bool) -> Place {
        std::iter::repeat_with(|| self.any_place()).find(fits).unwrap()
    }

    fn place(&mut self, ty: Type) -> Text {
        self.place_where(|place| place.ty == ty).text
    }

    pub fn address(&mut self, ty: Type) -> Text {
        format!("(&{})", self.place_where(|place| place.ty == ty && place.is_addressable).text)
    }

    /// Zero or one, so that it is seldom out of range.
    fn index(&mut self) -> Text {
        let integers = self.variables.iter().filter(|variable| matches!(variable.ty, Integer(..)));
        let names: Vec<_> = integers.map(|variable| variable.name.clone()).collect();
        if self.chance(2) {
            self.rng.u32(..2).to_string()
        } else {
            format!("{}&1", self.pick(&names))
        }
    }

    /// May be a constant.
    pub fn value(&mut self, ty: Type, depth: u32) -> Text {
        let allocates = !matches!(ty, Integer(..) | Float(_) | Bool | String | Array(_));
        match self.chance(3) && !(self.is_quiet && allocates) {
            true => self.literal(ty, depth),
            false => self.expression(ty, depth),
        }
    }

    fn values(&mut self, ty: Type, count: u32, depth: u32) -> Text {
        (0..count).map(|_| self.part(ty, depth)).collect::<Vec<_>>().join(", ")
    }

    fn part(&mut self, ty: Type, depth: u32) -> Text {
        if depth == 0 { self.literal(ty, 0) } else { self.value(ty, depth - 1) }
    }

    /// At depth zero it mentions no variable.
    pub fn literal(&mut self, ty: Type, depth: u32) -> Text {
        let name = ty.name();
        match ty {
            Integer(_, bits, is_signed) => {
                let highest = (1_i128 << (bits - u32::from(is_signed))) - 1;
                let lowest = if is_signed { -highest - 1 } else { 0 };
                let edges =
                    [0, 1, 2, 3, 7, 100, highest, highest - 1, highest / 3, lowest, lowest.max(-1)];
                format!("{name}({})", self.pick(&edges))
            }
            Float(_) => format!(
                "{name}({})",
                self.pick(&["0", "1", "-2.5", "0.1", "1e21", "1e-7", "123456.789"])
            ),
            Bool => self.chance(2).to_string(),
            String => {
                // A concatenation with the last one is too long to be stored inline.
                let texts = ["", "a", "key", "añ世", r#"\xff\"\n"#, "fifteen letters"];
                format!("\"{}\"", self.pick(&texts))
            }
            Slice(element) => {
                let count = self.rng.u32(2..5);
                format!("{name}{{{}}}", self.values(*element, count, depth))
            }
            Array(element) => format!("({name}{{{}}})", self.values(*element, 2, depth)),
            Map(key, value) => {
                format!("{name}{{{}: {}}}", self.part(*key, depth), self.part(*value, depth))
            }
            Pointer(&Integer(..)) => "new(int)".into(),
            Pointer(target) => {
                format!("(&{})", self.literal(*target, depth).trim_matches(['(', ')']))
            }
            Struct("Pair") if self.chance(2) => {
                format!("(Pair{{S: {}}})", self.part(String, depth))
            }
            Struct("Pair") => {
                let fields = [INT, String, Array(&BYTE)].map(|field| self.part(field, depth));
                format!("(Pair{{{}}})", fields.join(", "))
            }
            Struct(_) => {
                let next = if depth == 0 {
                    "&Node{Items: []int{1, 2}}".into()
                } else {
                    self.part(Pointer(&NODE), depth)
                };
                let [pair, items, value] =
                    [PAIR, Slice(&INT), Any].map(|field| self.part(field, depth));
                format!("(Node{{{pair}, {next}, {items}, {value}}})")
            }
            Func if depth == 0 => "func(n int) int { return n + 1 }".into(),
            Func => {
                let function = Function { name, params: vec![INT], results: vec![INT] };
                format!("func{}", self.signature_and_body(&function, "burn()\n", 0))
            }
            Any => {
                let inner = self.pick(&[
                    INT,
                    BYTE,
                    LEVEL,
                    String,
                    PAIR,
                    Array(&INT),
                    Float("float64"),
                    Slice(&INT),
                ]);
                format!("any({})", self.part(inner, depth))
            }
            Shape => {
                let inner = self.pick(&[LEVEL, PAIR, Pointer(&PAIR), Pointer(&NODE)]);
                format!("Shape({})", self.part(inner, depth))
            }
        }
    }

    /// Never a constant, so that nothing overflows at compile time.
    pub fn expression(&mut self, ty: Type, depth: u32) -> Text {
        let Some(depth) = depth.checked_sub(1).filter(|_| !self.chance(4)) else {
            return self.place(ty);
        };
        match ty {
            Integer(..) => self.integer(ty, depth),
            Float(name) if self.chance(3) => {
                let from = self.pick(&[INT, INTEGERS[7], Float("float32"), Float("float64")]);
                format!("{name}({})", self.expression(from, depth))
            }
            Float(_) if self.chance(4) => {
                format!("({} / {})", self.value(ty, depth), self.expression(ty, depth))
            }
            Float(_) => self.binary(ty, &["+", "-", "*"], depth),
            Bool => self.condition(depth),
            String if !self.is_quiet => self.string(depth),
            Slice(element) => match self.rng.u32(..3) {
                0 if self.chance(4) => format!("{}[{}:]", self.place(ty), self.index()),
                1 if matches!(element, Integer(..) | String) => {
                    format!("{}[:]", self.address(Array(element)))
                }
                _ => format!("{}[:2:2]", self.expression(ty, depth)),
            },
            Pointer(Array(element)) if self.chance(2) => {
                format!("({})({})", ty.name(), self.expression(Slice(element), depth))
            }
            Pointer(target) => self.address(*target),
            _ => self.place(ty),
        }
    }

    fn binary(&mut self, ty: Type, operators: &[&str], depth: u32) -> Text {
        let mut operands = [self.expression(ty, depth), self.value(ty, depth)];
        self.rng.shuffle(&mut operands);
        format!("({} {} {})", operands[0], self.pick(operators), operands[1])
    }

    fn integer(&mut self, ty: Type, depth: u32) -> Text {
        let (name, operand) = (ty.name(), self.expression(ty, depth));
        match self.rng.u32(..10) {
            0 => format!("({}{operand})", self.pick(&["-", "^"])),
            1 => format!("({operand} {} {})", self.pick(&["/", "%"]), self.divisor(ty, depth)),
            2 => format!("({operand} {} {})", self.pick(&["<<", ">>"]), self.shift_count(depth)),
            3 => format!("{}({operand}, {})", self.pick(&["min", "max"]), self.value(ty, depth)),
            4 => {
                let from = self.pick(&INTEGERS);
                format!("{name}({})", self.expression(from, depth))
            }
            5 => {
                let collection =
                    self.place_where(|place| matches!(place.ty, Slice(_) | Map(..) | String));
                format!("{name}(len({}))", collection.text)
            }
            6 => {
                let receiver = self.pick(&[Shape, LEVEL, PAIR, Pointer(&NODE)]);
                format!("{name}({}.Area())", self.expression(receiver, depth))
            }
            _ => self.binary(ty, &["+", "-", "*", "&", "|", "^", "&^"], depth),
        }
    }

    pub fn divisor(&mut self, ty: Type, depth: u32) -> Text {
        match self.rng.u32(..20) {
            0 => self.expression(ty, depth),
            1..10 => self.pick(&["1", "2", "7", "100"]).into(),
            _ => format!("({} | 1)", self.expression(ty, depth)),
        }
    }

    pub fn shift_count(&mut self, depth: u32) -> Text {
        match self.rng.u32(..3) {
            0 => self.pick(&["0", "1", "7", "8", "31", "63", "64", "200"]).into(),
            1 => self.expression(BYTE, depth),
            _ => format!("({} & 71)", self.expression(INT, depth)),
        }
    }

    fn condition(&mut self, depth: u32) -> Text {
        let ty = self.ty();
        match ty {
            _ if self.chance(4) => self.binary(Bool, &["&&", "||"], depth),
            Integer(..) | Float(_) | String => {
                self.binary(ty, &["<", "<=", ">", ">=", "==", "!="], depth)
            }
            _ if ty.is_comparable() => self.binary(ty, &["==", "!="], depth),
            Struct(_) => format!("!{}", self.expression(Bool, depth)),
            _ => format!("({} != nil)", self.expression(ty, depth)),
        }
    }

    fn string(&mut self, depth: u32) -> Text {
        match self.rng.u32(..5) {
            0 => format!("string(rune({}))", self.expression(INTEGERS[5], depth)),
            1 => format!("string({})", self.expression(Slice(&BYTE), depth)),
            2 => {
                let ty = self.place_where(|place| place.ty.is_printable()).ty;
                let verbs: &[&str] = match ty {
                    Integer(..) => &["%d", "%x", "%08b", "%+5d", "%c", "%v", "%T"],
                    Float(_) => &["%g", "%.2f", "%9.3e", "%v"],
                    String => &["%q", "%x", "%-5s|", "%.2s"],
                    _ => &["%v", "%+v", "%#v", "%T"],
                };
                format!("clip(fmt.Sprintf(\"{}\", {}))", self.pick(verbs), self.value(ty, depth))
            }
            _ => format!("clip{}", self.binary(String, &["+"], depth)),
        }
    }

    /// A call may change anything, so it is only ever the whole of a statement's value.
    pub fn call(&mut self, function: &Function, depth: u32) -> Text {
        let arguments: Vec<_> = function.params.iter().map(|&ty| self.value(ty, depth)).collect();
        format!("{}({})", function.name, arguments.join(", "))
    }
}
