//! The types that generated programs use, and the declarations behind them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// Its name, its width and whether it is signed.
    Integer(&'static str, u32, bool),
    Float(&'static str),
    Bool,
    String,
    Slice(&'static Type),
    /// Of two elements.
    Array(&'static Type),
    Map(&'static Type, &'static Type),
    Pointer(&'static Type),
    Struct(&'static str),
    Func,
    Any,
    Shape,
}

use Type::*;

pub const INT: Type = Integer("int", 64, true);
pub const BYTE: Type = Integer("uint8", 8, false);
pub const LEVEL: Type = Integer("Level", 16, true);
pub const PAIR: Type = Struct("Pair");
pub const NODE: Type = Struct("Node");

pub const INTEGERS: [Type; 8] = [
    INT,
    BYTE,
    LEVEL,
    Integer("int8", 8, true),
    Integer("int32", 32, true),
    Integer("uint16", 16, false),
    Integer("uint32", 32, false),
    Integer("uint64", 64, false),
];

pub const OTHERS: [Type; 25] = [
    Float("float64"),
    Float("float32"),
    Bool,
    String,
    Slice(&INT),
    Slice(&BYTE),
    Slice(&String),
    Slice(&PAIR),
    Slice(&Slice(&INT)),
    Array(&INT),
    Array(&BYTE),
    Array(&String),
    Map(&String, &INT),
    Map(&INT, &Slice(&INT)),
    Map(&PAIR, &String),
    Pointer(&INT),
    Pointer(&PAIR),
    Pointer(&NODE),
    Pointer(&Array(&INT)),
    Pointer(&Array(&String)),
    PAIR,
    NODE,
    Func,
    Any,
    Shape,
];

pub const DECLARATIONS: &str = r#"package main

import (
	"flag"
	"fmt"
	"log"
	"strings"
)

type Level int16

type Pair struct {
	N int
	S string
	B [2]uint8
}

type Node struct {
	Pair
	Next  *Node
	Items []int
	Value any
}

type Shape interface{ Area() int }

func (l Level) String() string { return fmt.Sprint("L", int(l)) }
func (l Level) Area() int      { return int(l) * 2 }
func (p Pair) Area() int       { p.N += len(p.S); return p.N }
func (p *Pair) Grow(n int)     { p.N += n; p.B[n&1]++ }
func (n *Node) Area() int      { return len(n.Items) + n.Pair.Area() }

func count(yield func(int) bool) {
	defer fmt.Println("counted")
	for i := 0; i < 3 && yield(i); i++ {
	}
}

// These iterators violate the protocol, which Go reports with a runtime error.
func ignoreStop(yield func(int) bool) { yield(0); yield(1) }

func swallowPanic(yield func(int) bool) {
	defer func() { report(recover()) }()
	_ = yield(0) && yield(1)
}

func yieldWhenDone(yield func(int) bool) {
	defer yield(1)
	yield(0)
}

var savedYield func(int) bool

func saveYield(yield func(int) bool) { savedYield = yield; yield(0) }

// No yield function of this type escapes, so loops over these get fewer protocol checks.
func countPairs(yield func(int, int) bool)      { _ = yield(0, 0) && yield(1, 1) }
func ignoreStopPairs(yield func(int, int) bool) { yield(0, 0); yield(1, 1) }

// fuel bounds calls through function values, which may be recursive.
var fuel int

func burn() {
	if fuel--; fuel < 0 {
		panic("out of fuel")
	}
}

func clip(s string) string { return s[:min(len(s), 24)] }

// Which of two faults in one statement comes first is unspecified, so they are not told apart.
func report(fault any) {
	if _, ok := fault.(error); ok {
		fmt.Println("runtime error")
	} else if fault != nil {
		fmt.Println("panic:", fault)
	}
}

// For code in which no statement has two operations that can panic independently.
func printPanic() { fmt.Println("recovered:", recover()) }

func try(f func()) {
	defer func() { report(recover()) }()
	fuel = 40
	f()
}
"#;

impl Type {
    pub fn name(self) -> std::string::String {
        match self {
            Integer(name, ..) | Float(name) | Struct(name) => name.into(),
            Bool => "bool".into(),
            String => "string".into(),
            Slice(element) => format!("[]{}", element.name()),
            Array(element) => format!("[2]{}", element.name()),
            Map(key, value) => format!("map[{}]{}", key.name(), value.name()),
            Pointer(target) => format!("*{}", target.name()),
            Func => "func(int) int".into(),
            Any => "any".into(),
            Shape => "Shape".into(),
        }
    }

    /// Promoted ones too.
    pub fn fields(self) -> &'static [(&'static str, Type)] {
        match self {
            Struct("Pair") => &[("N", INT), ("S", String), ("B", Array(&BYTE))],
            Struct(_) => &[
                ("Pair", PAIR),
                ("N", INT),
                ("S", String),
                ("Next", Pointer(&NODE)),
                ("Items", Slice(&INT)),
                ("Value", Any),
            ],
            _ => &[],
        }
    }

    /// Whether printing it shows no address.
    pub fn is_printable(self) -> bool {
        !matches!(self, Pointer(_) | Func | Shape | Struct("Node"))
    }

    pub fn is_comparable(self) -> bool {
        !matches!(self, Slice(_) | Map(..) | Func | Struct("Node"))
    }
}
