//! A seed's globals and functions, and the program that runs several seeds.

use std::ops::Range;

use fastrand::Rng;

use crate::aliasing::LINK_DECLARATIONS;
use crate::types::{DECLARATIONS, INT, INTEGERS, OTHERS, Type};

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// A loop's counter must stay as it is, or the loop might not end.
    pub is_counter: bool,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub params: Vec<Type>,
    pub results: Vec<Type>,
}

pub struct Generator {
    pub rng: Rng,
    pub seed: u64,
    names: u32,
    /// The globals, and then the locals in scope.
    pub variables: Vec<Variable>,
    pub globals: usize,
    /// Those written so far, which later ones may call.
    pub functions: Vec<Function>,
    /// The results of the function being written.
    pub results: Vec<Type>,
    /// The labels of the loops around the statement being written.
    pub loops: Vec<String>,
    /// The function being written neither prints nor allocates, which is compiled differently.
    pub is_quiet: bool,
}

/// `starts_goroutine` makes the compiler add preemption points and split counted loops into chunks.
pub fn program(seeds: Range<u64>, starts_goroutine: bool) -> String {
    let units: String = seeds.clone().map(|seed| Generator::new(seed).unit()).collect();
    let mut calls: String = seeds.map(|seed| format!("seed{seed}()\n")).collect();
    if starts_goroutine {
        calls =
            format!("done := make(chan bool)\ngo func() {{\n{calls}close(done)\n}}()\n<-done\n");
    }
    format!("{DECLARATIONS}{LINK_DECLARATIONS}\n{units}\nfunc main() {{\n{calls}}}\n")
}

impl Generator {
    fn new(seed: u64) -> Generator {
        let (variables, functions, results, loops) = Default::default();
        let rng = Rng::with_seed(seed);
        Generator {
            rng,
            seed,
            names: 0,
            variables,
            globals: 0,
            functions,
            results,
            loops,
            is_quiet: false,
        }
    }

    fn unit(&mut self) -> String {
        let (mut text, mut start, mut dump) = (String::new(), String::new(), String::new());
        for ty in INTEGERS.into_iter().chain(OTHERS) {
            let name = self.declare(ty).name;
            text += &format!("var {name} {}\n", ty.name());
            start += &format!("{name} = {}\n", self.literal(ty, 0));
            if ty.is_printable() {
                dump += &format!("{name}, ");
            }
        }
        self.globals = self.variables.len();
        let (callbacks, registration) = self.generate_callbacks();
        text += &callbacks;
        start += &registration;
        for _ in 0..5 {
            text += &self.function();
        }
        for function in self.functions.clone() {
            let call = self.call(&function, 1);
            let shown = self.shown_results(&function.results, call);
            start += &format!("try(func() {{\n{shown}}})\nfmt.Println({dump})\n");
        }
        for body in self.generate_scenarios() {
            let name = self.name("scenario");
            text += &format!("\nfunc {name}() {{\n{body}}}\n");
            start += &format!("try({name})\nfmt.Println({dump})\n");
        }
        format!(
            "{text}\nfunc seed{0}() {{\n{start}fmt.Println(\"seed {0} ends\")\n}}\n\n",
            self.seed
        )
    }

    fn shown_results(&mut self, results: &[Type], call: String) -> String {
        match results.iter().all(|ty| ty.is_printable()) && !results.is_empty() {
            true => format!("fmt.Println({call})\n"),
            false => format!("{call}\n"),
        }
    }

    fn function(&mut self) -> String {
        let [params, results] =
            [4, 3].map(|most| (0..self.rng.usize(..most)).map(|_| self.ty()).collect());
        let function = Function { name: self.name("f"), params, results };
        self.is_quiet = self.chance(3);
        let (calls, opening) = (self.name("calls"), self.chance(3));
        let opening = if opening { self.recursion(&function, &calls) } else { String::new() };
        let (name, rest) = (&function.name, self.signature_and_body(&function, &opening, 3));
        let text = format!("\nvar {calls} int\n\nfunc {name}{rest}\n");
        self.is_quiet = false;
        self.functions.push(function);
        text
    }

    /// A base case and a call of the function itself, which the global `calls` soon ends.
    fn recursion(&mut self, function: &Function, calls: &str) -> String {
        let results = Vec::from_iter(function.results.iter().map(|&ty| self.value(ty, 0)));
        let (results, call) = (results.join(", "), self.call(function, 0));
        format!("if {calls} > 2 {{\n{calls} = 0\nreturn {results}\n}}\n{calls}++\n{call}\n")
    }

    pub fn signature_and_body(&mut self, function: &Function, opening: &str, depth: u32) -> String {
        let outer = (self.variables.len(), std::mem::take(&mut self.loops));
        let outer_results = std::mem::replace(&mut self.results, function.results.clone());
        let [params, results] = [(&function.params, true), (&function.results, self.chance(2))]
            .map(|(types, is_named)| {
                let declare = |&ty: &Type| match is_named {
                    true => format!("{} {}", self.declare(ty).name, ty.name()),
                    false => ty.name(),
                };
                types.iter().map(declare).collect::<Vec<_>>().join(", ")
            });
        let statements: String = (0..2 + 2 * depth).map(|_| self.statement(depth)).collect();
        let end = self.leave();
        self.variables.truncate(outer.0);
        (self.loops, self.results) = (outer.1, outer_results);
        format!("({params}) ({results}) {{\n{opening}{statements}{end}}}")
    }

    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}_{}", self.seed, self.names)
    }

    pub fn declare(&mut self, ty: Type) -> Variable {
        let variable = Variable { name: self.name("v"), ty, is_counter: false };
        self.variables.push(variable.clone());
        variable
    }

    /// True once in `odds` times.
    pub fn chance(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn ty(&mut self) -> Type {
        match self.rng.u32(..6) {
            0 => INT,
            1 => self.pick(&INTEGERS),
            _ => self.pick(&OTHERS),
        }
    }
}
