//! Rust values whose parts the program changes, and one of each kind of parameter and result.

#![allow(non_snake_case, non_upper_case_globals)]
use gopr_runtime::{Variadic, Worker};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Zoo {
    pub visitors: i64,
    pub pos: Pos,
    pub names: Vec<String>,
}

#[derive(Default)]
pub struct Pet {
    pub at: Pos,
}

#[derive(Default)]
pub struct Cage;

impl Pet {
    pub fn walk(&mut self, n: u8) {
        self.at.x += n as f64
    }
    pub fn close(&self) {
        println!("closed")
    }
}

pub fn Gopt_Pet_Twice(p: &Worker<Pet>, f: impl Fn(i64)) {
    println!("{}", p.name());
    f(1);
    f(2)
}

pub fn greet(p: &Pet) -> f64 {
    p.at.x
}

#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct Pos {
    pub x: f64,
    pub y: f64,
}

impl Pos {
    pub fn scale(&mut self, k: f64) -> f64 {
        self.x *= k;
        self.x
    }
}

impl std::ops::Add for Pos {
    type Output = Pos;
    fn add(self, o: Pos) -> Pos {
        Pos { x: self.x + o.x, y: self.y + o.y }
    }
}

#[derive(Clone, Default, Debug)]
pub struct Spec {
    pub pos: Pos,
    pub list: Vec<i64>,
    pub m: BTreeMap<String, i64>,
    pub inner: Inner,
    pub opt: Option<i64>,
    pub port: Option<Port>,
    pub kids: Vec<Inner>,
    pub small: u8,
}

#[derive(Clone, Default, Debug)]
pub struct Inner {
    pub name: String,
    pub pts: Vec<Pos>,
}

#[derive(Clone, Debug)]
pub enum Port {
    Int(i32),
    Name(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Color {
    Red,
    Blue,
}

pub fn dump(s: &Spec) {
    println!("{s:?}")
}

pub fn find(k: &str) -> Option<i64> {
    (k == "a").then_some(1)
}

pub fn parse(k: &str) -> Result<Option<i64>, String> {
    if k == "x" { Err("bad".into()) } else { Ok(k.parse().ok()) }
}

pub fn opt(a: Option<i64>, b: Option<&str>) {
    println!("{a:?} {b:?}")
}

pub fn sum(v: Variadic<f64>) -> f64 {
    v.iter().sum()
}

pub fn evens(n: i64) -> impl Iterator<Item = i64> {
    (0..n).map(|i| i * 2)
}

pub fn apply(f: impl Fn(f64) -> f64) -> f64 {
    f(4.0)
}

pub fn half__0(x: i64) -> i64 {
    x / 2
}

pub fn half__1(x: f64) -> f64 {
    x / 2.0
}

pub fn copy(a: &str) -> String {
    a.repeat(2)
}

pub const LIMIT: usize = 3;
