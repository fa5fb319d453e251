//! Random functions in the shapes that an optimisation could miscompile.
//!
//! Each needs several statements to concern the same variable, which independent random statements
//! rarely do.

use crate::generator::Generator;
use crate::statements::ITERATORS;
use crate::types::Type::{self, Array, Pointer, Slice};
use crate::types::{INT, PAIR};

/// Each expression has one operation that can panic, or a chain of them in a defined order. After
/// it come the variable that it depends on, a value that succeeds and a value that panics.
const FALLIBLE_EXPRESSIONS: [[&str; 4]; 10] = [
    ["6 / divisor", "divisor", "2", "0"],
    ["1 << shift", "shift", "1", "-1"],
    ["row[j+1]", "row", "[]int{1, 2, 3}", "[]int{1}"],
    ["grid[1][j]", "grid", "[][]int{nil, {1, 2}}", "[][]int{}"],
    ["table[2][j]", "table", "[][]int{2: {1, 2}}", "[][]int{nil}"],
    ["node.Items[j]", "node", "&Node{Items: []int{1, 2}}", "(*Node)(nil)"],
    ["nodes[3].N", "nodes", "[]*Node{3: {}}", "[]*Node{nil, nil}"],
    ["boxed.(int)", "boxed", "any(1)", "any(\"text\")"],
    ["len(text[3:])", "text", "\"long\"", "\"\""],
    ["[2]int(list)[j]", "list", "[]int{1, 2}", "[]int{1}"],
];

impl Generator {
    /// The bodies of functions without parameters or results.
    pub fn generate_scenarios(&mut self) -> [String; 9] {
        [
            Self::generate_overlapping_arrays,
            Self::generate_loops_with_indirect_stores,
            Self::generate_panic_with_effects,
            Self::generate_competing_panics,
            Self::generate_nested_iterators,
            Self::generate_tag_conversion,
            Self::generate_long_loop,
            Self::generate_linked_reads,
            Self::generate_recovered_panics,
        ]
        .map(|generate| self.scoped(generate))
    }

    fn get_global(&self, ty: Type) -> String {
        self.variables.iter().find(|variable| variable.ty == ty).unwrap().name.clone()
    }

    /// A type whose methods store to globals, and the statements that register it and two of the
    /// globals with `log` and `flag`.
    pub fn generate_callbacks(&mut self) -> (String, String) {
        let [number, text, numbers, pairs] =
            [INT, Type::String, Slice(&INT), Slice(&PAIR)].map(|ty| self.get_global(ty));
        let seed = self.seed;
        let declarations = format!(
            "\ntype callback{seed} struct{{}}\n\n\
            func store{seed}() string {{\n\
            {number}++\n{text} = clip({text} + \"+\")\n\
            {numbers} = []int{{{number}, 1, 2}}\nclear({pairs})\nreturn \"stored\"\n}}\n\n\
            func (callback{seed}) String() string {{ return store{seed}() }}\n\
            func (callback{seed}) Write(p []byte) (int, error) {{ store{seed}(); return len(p), nil }}\n"
        );
        let registration = format!(
            "log.SetOutput(callback{seed}{{}})\n\
            flag.IntVar(&{number}, \"number{seed}\", {number}, \"\")\n\
            flag.StringVar(&{text}, \"text{seed}\", {text}, \"\")\n"
        );
        (declarations, registration)
    }

    /// In random order, calls of standard functions that store to globals which are not among their
    /// arguments.
    pub fn generate_indirect_stores(&mut self) -> [String; 6] {
        let seed = self.seed;
        let mut calls = [
            format!("flag.Set(\"number{seed}\", \"{}\")", self.rng.u8(..)),
            format!("flag.Set(\"text{seed}\", {})", self.literal(Type::String, 0)),
            "log.Output(1, \"line\")".into(),
            "log.Print(1)".into(),
            format!("_ = fmt.Sprint(callback{seed}{{}})"),
            format!("_ = fmt.Errorf(\"%v\", []any{{callback{seed}{{}}}})"),
        ];
        self.rng.shuffle(&mut calls);
        calls
    }

    /// Statements that neither allocate nor print, and so leave the optimisations enabled.
    fn generate_filler(&mut self) -> String {
        self.is_quiet = true;
        let filler = if self.chance(2) { self.scoped(|it| it.statements(1)) } else { "".into() };
        self.is_quiet = false;
        format!("{{\n{filler}}}\n")
    }

    fn join_shuffled(&mut self, statements: &mut [String]) -> String {
        self.rng.shuffle(statements);
        statements.join("\n") + "\n"
    }

    fn generate_overlapping_arrays(&mut self) -> String {
        let array = self.pick(&[&Array(&INT), &Array(&Type::String), &Array(&PAIR)]);
        let Array(element) = array else { unreachable!() };
        // The strings are built at run time, so that they are reference counted.
        let elements = [0, 1, 2, 3].map(|index| match **element {
            INT => index.to_string(),
            PAIR => format!("{{{index}, fmt.Sprintf(\"%20d\", {index}), [2]uint8{{}}}}"),
            _ => format!("fmt.Sprintf(\"%20d\", {index})"),
        });
        let (slice, pointer) = (Slice(element).name(), Pointer(array).name());
        let mut text = format!("s := {slice}{{{}}}\n", elements.join(", "));
        for _ in 0..3 {
            let [p, q] = [(); 2].map(|()| format!("({pointer})(s[{}:])", self.rng.u32(..3)));
            let operation = self.pick(&[
                "*p, *q = *q, *p",
                "*p, *q = *q, *p",
                "*p = *q",
                "*p, q[0] = *q, p[1]",
                "p[0], p[1] = q[1], q[0]",
                "for i, x := range *p {\nq[1-i] = x\n}",
                "for i, x := range p {\nq[1-i] = x\n}",
                "copy(p[:], q[:])",
            ]);
            text += &format!("{{\np, q := {p}, {q}\n{operation}\nfmt.Println(s, *p == *q)\n}}\n");
        }
        text
    }

    fn generate_loops_with_indirect_stores(&mut self) -> String {
        let [number, text, numbers] =
            [INT, Type::String, Slice(&INT)].map(|ty| self.get_global(ty));
        let [first_store, second_store, third_store, ..] = self.generate_indirect_stores();
        // Filler may return or panic, so only the last loop has any.
        let fillers = ["".into(), "".into(), self.generate_filler()];
        let mut loops = "sum := 0\n".to_owned();
        for (store, filler) in [first_store, second_store, third_store].into_iter().zip(fillers) {
            let body = self.join_shuffled(&mut [
                format!("sum = sum*3 + len({text}) + {number}"),
                format!("sum = sum*5 + {numbers}[0]"),
                store,
                filler,
            ]);
            let header = self.pick(&["j := 0; j < 3; j++", "range 3", "range [3]int{}"]);
            loops += &format!(
                "{text}, {numbers} = \"initial\", []int{{7, 8}}\n\
                for {header} {{\n{body}}}\nfmt.Println(sum)\n"
            );
        }
        loops
    }

    fn generate_panic_with_effects(&mut self) -> String {
        let (pairs, seed) = (self.get_global(Slice(&PAIR)), self.seed);
        let effect = self.pick(&[
            format!("store{seed}()"),
            format!("fmt.Sprint(callback{seed}{{}})"),
            format!("callback{seed}{{}}.String()"),
            format!("func() string {{ {pairs}[1].S = \"new\"; return \"\" }}()"),
        ]);
        let argument = self.pick(&[
            format!("{effect} + pair.S"),
            format!("fmt.Sprint({effect}, pair)"),
            format!("Pair{{S: {effect}, N: pair.N}}"),
        ]);
        let header = self.pick(&[
            format!("_, pair := range {pairs} {{"),
            format!("j := 0; j < 2; j++ {{\npair := {pairs}[j]"),
        ]);
        format!(
            "{pairs} = []Pair{{{{N: 1}}, {{N: 2, S: fmt.Sprintf(\"%20d\", 2)}}}}\n\
            for {header}\nif pair.N == 2 {{\npanic({argument})\n}}\n}}\n"
        )
    }

    fn generate_competing_panics(&mut self) -> String {
        let (mut text, mut uses) = ("defer printPanic()\nsum := 0\n".to_owned(), String::new());
        let mut statements = Vec::new();
        for [expression, name, valid, invalid] in self.rng.choose_multiple(FALLIBLE_EXPRESSIONS, 5)
        {
            text += &format!("{name} := {}\n", if self.chance(3) { valid } else { invalid });
            // A read is hoisted above declarations only, so the values are used afterwards.
            statements.push(format!("{name}Value := {expression}"));
            uses += &format!("sum += {name}Value\n");
        }
        if self.chance(2) {
            statements.push(format!("{}++", self.get_global(INT)));
        }
        let (limit, body) = (self.pick(&[0, 2, 2, 2, 2]), self.join_shuffled(&mut statements));
        text + &format!("for j := 0; j < {limit}; j++ {{\n{body}{uses}}}\nfmt.Println(sum)\n")
    }

    fn generate_nested_iterators(&mut self) -> String {
        let [outer, inner] = [(); 2].map(|()| self.pick(&ITERATORS));
        let exit = self.pick(&[
            "break",
            "continue",
            "break outer",
            "continue outer",
            "goto end",
            "return",
            "panic(\"body\")",
            "defer fmt.Println(\"deferred\", i, j)",
            "savedYield(7)",
        ]);
        let (step, ending) = (self.rng.u32(..3), self.pick(&["", "savedYield(9)\n"]));
        format!(
            "defer printPanic()\nsavedYield = func(int) bool {{ return true }}\n\
            outer:\nfor i := range {outer} {{\n\
            if i < 0 {{\ncontinue outer\n}} else if i > 9 {{\ngoto end\n}}\n\
            for j := range {inner} {{\nfmt.Println(i, j)\nif i+j == {step} {{\n{exit}\n}}\n}}\n\
            fmt.Println(\"after inner\")\n}}\nfmt.Println(\"after outer\")\nend:\n{ending}"
        )
    }

    fn generate_tag_conversion(&mut self) -> String {
        let depth = self.rng.u32(..6);
        let nesting = String::from_iter((0..depth).map(|_| self.pick(&["[]", "*", "[1]"])));
        let container = self.pick(&["[]", "map[int]"]);
        let mut types = ["", " `key:\"value\"`"]
            .map(|tag| format!("{container}{nesting}struct{{ N int{tag} }}"));
        self.rng.shuffle(&mut types);
        let [read_type, stored_type] = types;
        let mut statements = [
            "sum = sum*3 + len(original.items)".into(),
            "converted.items = replacement".into(),
            self.generate_filler(),
        ];
        let body = self.join_shuffled(&mut statements);
        format!(
            "original := &struct{{ items {read_type} }}{{}}\n\
            converted := (*struct{{ items {stored_type} }})(original)\n\
            var element {}\nreplacement, sum := {stored_type}{{1: element}}, 0\n\
            for j := 0; j < 3; j++ {{\n{body}}}\nfmt.Println(sum)\n",
            &stored_type[container.len()..]
        )
    }

    /// A counted loop whose bounds and jumps are near the boundaries of 1,024-iteration chunks.
    fn generate_long_loop(&mut self) -> String {
        let start = self.pick(&[0, 1, -5, i64::MAX - 2049]);
        let [count, jump_offset] = [(); 2].map(|()| self.pick(&[1023, 1024, 1025, 2048, 2049]));
        let (label, counter, total) = (self.name("loop"), self.counter(), self.get_global(INT));
        let jump = self.pick(&["break", "continue"]);
        self.loops.push(label.clone());
        let mut statements = [
            format!("if {counter}-({start}) == {jump_offset} {{\n{jump} {label}\n}}"),
            format!("{total} = {total}*3 + {counter}"),
            self.generate_filler(),
        ];
        self.loops.pop();
        let (end, body) = (start + count, self.join_shuffled(&mut statements));
        format!("{label}:\nfor {counter} := {start}; {counter} < {end}; {counter}++ {{\n{body}}}\n")
    }
}
