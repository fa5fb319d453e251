//! A model of a large program, its random edits, and its source text.
//!
//! Items refer to each other by number. The text is derived from the model, so it stays well-typed:
//! calls follow a changed signature, and a statement that names a removed item is left out.

use std::collections::BTreeMap;

use fastrand::Rng;

const FUNCTION_COUNT: u32 = 70;
const STRUCT_COUNT: u32 = 6;
const GLOBAL_COUNT: u32 = 6;

/// Every function but these few calls one of them, so an edit of one affects much of the program.
const SHARED_FUNCTION_COUNT: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    ChangeBody,
    ChangeSharedBody,
    ChangeSignature,
    ChangeFields,
    ChangeMethods,
    ChangeGlobal,
    AddFunction,
    RemoveFunction,
    AddOrRemoveStruct,
    AddOrRemoveGlobal,
    ShiftLines,
    MovePanic,
}

pub const EDITS: [Edit; 12] = [
    Edit::ChangeBody,
    Edit::ChangeSharedBody,
    Edit::ChangeSignature,
    Edit::ChangeFields,
    Edit::ChangeMethods,
    Edit::ChangeGlobal,
    Edit::AddFunction,
    Edit::RemoveFunction,
    Edit::AddOrRemoveStruct,
    Edit::AddOrRemoveGlobal,
    Edit::ShiftLines,
    Edit::MovePanic,
];

#[derive(Clone, Copy)]
enum Value {
    Int(u8),
    Text(u8),
    Slice(u8),
}

struct Struct {
    fields: Vec<Value>,
    factor: u8,
    has_string_method: bool,
    has_size_method: bool,
    has_pointer_receiver: bool,
}

#[derive(Clone, Copy)]
enum Statement {
    Compute(u8),
    Loop(u8),
    Closure(u8),
    Defer(u8),
    Call(u32),
    ReadGlobal(u32),
    WriteGlobal(u32),
    FormatStruct(u32),
    CallMethod(u32),
    CallInterface(u32),
}

struct Function {
    /// After the first, `a int`. Each is also the argument that callers pass.
    params: Vec<Value>,
    statements: Vec<Statement>,
    comment_line_count: usize,
}

pub struct Program {
    rng: Rng,
    functions: BTreeMap<u32, Function>,
    structs: BTreeMap<u32, Struct>,
    globals: BTreeMap<u32, Value>,
    /// The function that panics at the end of `main`, if it exists.
    panicking_function: u32,
}

impl Program {
    pub fn generate(seed: u64) -> Program {
        let (functions, structs, globals) = Default::default();
        let rng = Rng::with_seed(seed);
        let mut program = Program { rng, functions, structs, globals, panicking_function: 0 };
        (0..STRUCT_COUNT).for_each(|id| program.add_struct(id));
        (0..GLOBAL_COUNT).for_each(|id| program.add_global(id));
        (0..FUNCTION_COUNT).for_each(|id| program.add_function(id));
        program.apply(Edit::MovePanic);
        program
    }

    pub fn apply(&mut self, edit: Edit) {
        let function_id = self.rng.choice(self.functions.keys().copied()).unwrap();
        let struct_id = self.rng.choice(self.structs.keys().copied()).unwrap();
        let global_id = self.rng.choice(self.globals.keys().copied()).unwrap();
        match edit {
            Edit::ChangeBody => self.change_body(function_id),
            Edit::ChangeSharedBody => {
                let id = self.rng.u32(..SHARED_FUNCTION_COUNT);
                self.change_body(id);
            }
            Edit::ChangeSignature => {
                let params = &mut self.functions.get_mut(&function_id).unwrap().params;
                change_values(params, &mut self.rng);
            }
            Edit::ChangeFields => {
                change_values(&mut self.structs.get_mut(&struct_id).unwrap().fields, &mut self.rng);
            }
            Edit::ChangeMethods => {
                let edited = self.structs.get_mut(&struct_id).unwrap();
                match self.rng.u32(..4) {
                    0 => edited.factor = edited.factor.wrapping_add(1),
                    1 => edited.has_string_method ^= true,
                    2 => edited.has_size_method ^= true,
                    _ => edited.has_pointer_receiver ^= true,
                }
            }
            Edit::ChangeGlobal => self.add_global(global_id),
            Edit::AddFunction => self.add_function(self.functions.keys().last().unwrap() + 1),
            Edit::RemoveFunction => {
                self.functions.remove(&function_id.max(SHARED_FUNCTION_COUNT));
            }
            Edit::AddOrRemoveStruct => {
                match (0..STRUCT_COUNT).find(|id| !self.structs.contains_key(id)) {
                    Some(missing_id) => self.add_struct(missing_id),
                    None => _ = self.structs.remove(&struct_id),
                }
            }
            Edit::AddOrRemoveGlobal => {
                match (0..GLOBAL_COUNT).find(|id| !self.globals.contains_key(id)) {
                    Some(missing_id) => self.add_global(missing_id),
                    None => _ = self.globals.remove(&global_id),
                }
            }
            Edit::ShiftLines => {
                let earlier_id = function_id.min(self.panicking_function);
                let (_, function) = self.functions.range_mut(..=earlier_id).last().unwrap();
                function.comment_line_count = (function.comment_line_count + 2) % 5;
            }
            Edit::MovePanic => self.panicking_function = function_id,
        }
    }

    fn add_struct(&mut self, id: u32) {
        let rng = &mut self.rng;
        let added = Struct {
            fields: vec![Value::generate(rng), Value::generate(rng)],
            factor: rng.u8(..),
            has_string_method: rng.bool(),
            has_size_method: rng.bool(),
            has_pointer_receiver: rng.bool(),
        };
        self.structs.insert(id, added);
    }

    fn add_global(&mut self, id: u32) {
        self.globals.insert(id, Value::generate(&mut self.rng));
    }

    fn add_function(&mut self, id: u32) {
        let params = Vec::from_iter((0..self.rng.u32(..3)).map(|_| Value::generate(&mut self.rng)));
        let mut statements = vec![self.generate_statement(id), self.generate_statement(id)];
        if id >= SHARED_FUNCTION_COUNT {
            statements.push(Statement::Call(self.rng.u32(..SHARED_FUNCTION_COUNT)));
        }
        self.functions.insert(id, Function { params, statements, comment_line_count: 0 });
    }

    fn change_body(&mut self, id: u32) {
        let statement = self.generate_statement(id);
        let statements = &mut self.functions.get_mut(&id).unwrap().statements;
        let index = self.rng.usize(..statements.len());
        statements.splice(index..index + self.rng.usize(..2), [statement]);
    }

    /// A function calls only those with lower numbers, so the program terminates.
    fn generate_statement(&mut self, function_id: u32) -> Statement {
        let rng = &mut self.rng;
        match rng.u32(..12) {
            0 | 1 if function_id > 0 => Statement::Call(rng.u32(..function_id)),
            2 => Statement::Loop(rng.u8(..)),
            3 => Statement::Closure(rng.u8(..)),
            4 => Statement::Defer(rng.u8(..)),
            5 => Statement::ReadGlobal(rng.u32(..GLOBAL_COUNT)),
            6 => Statement::WriteGlobal(rng.u32(..GLOBAL_COUNT)),
            7 => Statement::FormatStruct(rng.u32(..STRUCT_COUNT)),
            8 => Statement::CallMethod(rng.u32(..STRUCT_COUNT)),
            9 => Statement::CallInterface(rng.u32(..STRUCT_COUNT)),
            _ => Statement::Compute(rng.u8(..)),
        }
    }

    pub fn format_source(&self) -> String {
        let mut source = "import \"fmt\"\n\ntype Sizer interface{ Size() int }\n\n".to_owned();
        source += "var panickingFunction = -1\n";
        let mut main = String::new();
        for (id, function) in &self.functions {
            source += &self.format_function(*id, function);
            main += &format!("\tfmt.Println({id}, {})\n", function.format_call(*id, "1"));
        }
        for (id, declared) in &self.structs {
            source += &declared.format_declarations(*id);
            main += &format!("\tfmt.Printf(\"%+v\\n\", *newS{id}())\n");
        }
        for (id, value) in &self.globals {
            source += &format!("var g{id} = {}\n", value.format_literal());
            main += &format!("\tfmt.Println(g{id})\n");
        }
        let id = self.panicking_function;
        if let Some(function) = self.functions.get(&id) {
            main += &format!("\tpanickingFunction = {id}\n\t{}\n", function.format_call(id, "1"));
        }
        format!("{source}\nfunc main() {{\n{main}}}\n")
    }

    /// The number of the line of `source` at which the program panics, if it does.
    pub fn find_panic_line(&self, source: &str) -> Option<usize> {
        let condition = format!("if panickingFunction == {} ", self.panicking_function);
        source.lines().position(|line| line.contains(&condition)).map(|index| index + 1)
    }

    fn format_function(&self, id: u32, function: &Function) -> String {
        let (mut params, mut body) = (String::new(), String::new());
        for (index, param) in function.params.iter().enumerate() {
            params += &format!(", p{index} {}", param.get_type_name());
            body += &format!("\ta += {}\n", param.format_read(&format!("p{index}")));
        }
        for statement in function.statements.iter().filter_map(|it| self.format_statement(*it)) {
            body += &format!("\t{statement}\n");
        }
        let comment = "// A comment.\n".repeat(function.comment_line_count);
        let failure = if id.is_multiple_of(2) { "panic(a)" } else { "a /= panickingFunction & 0" };
        format!(
            "\n{comment}func f{id}(a int{params}) (result int) {{\n{body}\
            \tif panickingFunction == {id} {{ {failure} }}\n\treturn a % 1000003\n}}\n"
        )
    }

    fn format_statement(&self, statement: Statement) -> Option<String> {
        let constructor = |id| self.structs.contains_key(&id).then(|| format!("newS{id}()"));
        Some(match statement {
            Statement::Compute(number) => format!("a = a*3 + {number}"),
            Statement::Loop(number) => format!("for i := range a & 7 {{ a += i * {number} }}"),
            Statement::Closure(number) => format!("func() {{ a += {number} }}()"),
            Statement::Defer(number) => format!("defer func() {{ result += {number} }}()"),
            Statement::Call(id) => format!("a = {}", self.functions.get(&id)?.format_call(id, "a")),
            Statement::ReadGlobal(id) => {
                format!("a += {}", self.globals.get(&id)?.format_read(&format!("g{id}")))
            }
            Statement::WriteGlobal(id) => self.globals.get(&id)?.format_update(&format!("g{id}")),
            Statement::FormatStruct(id) => format!("a += len(fmt.Sprint(*{}))", constructor(id)?),
            Statement::CallMethod(id) => format!("a += {}.Sum()", constructor(id)?),
            Statement::CallInterface(id) => {
                format!("if s, ok := any({}).(Sizer); ok {{ a += s.Size() }}", constructor(id)?)
            }
        })
    }
}

/// Inserts a value at a random index, or removes one.
fn change_values(values: &mut Vec<Value>, rng: &mut Rng) {
    match rng.usize(..=values.len()) {
        index if index < values.len() && rng.bool() => _ = values.remove(index),
        index => values.insert(index, Value::generate(rng)),
    }
}

impl Function {
    fn format_call(&self, id: u32, first_argument: &str) -> String {
        let others = self.params.iter().map(|param| format!(", {}", param.format_literal()));
        format!("f{id}({first_argument}{})", String::from_iter(others))
    }
}

impl Struct {
    fn format_declarations(&self, id: u32) -> String {
        let (mut fields, mut values, mut sum) = (String::new(), String::new(), String::new());
        for (index, field) in self.fields.iter().enumerate() {
            fields += &format!("\tx{index} {}\n", field.get_type_name());
            values += &format!("{}, ", field.format_literal());
            sum += &format!(" + {}", field.format_read(&format!("s.x{index}")));
        }
        let receiver = format!("(s {}S{id})", if self.has_pointer_receiver { "*" } else { "" });
        let mut text = format!(
            "\ntype S{id} struct {{\n{fields}}}\n\n\
            func newS{id}() *S{id} {{ return &S{id}{{{values}}} }}\n\
            func {receiver} Sum() int {{ return {}{sum} }}\n",
            self.factor
        );
        if self.has_string_method {
            text += &format!("func {receiver} String() string {{ return fmt.Sprint(s.Sum()) }}\n");
        }
        if self.has_size_method {
            text += &format!("func {receiver} Size() int {{ return s.Sum() * {} }}\n", self.factor);
        }
        text
    }
}

impl Value {
    fn generate(rng: &mut Rng) -> Value {
        [Value::Int, Value::Text, Value::Slice][rng.usize(..3)](rng.u8(..))
    }

    fn get_type_name(self) -> &'static str {
        match self {
            Value::Int(_) => "int",
            Value::Text(_) => "string",
            Value::Slice(_) => "[]int",
        }
    }

    fn format_literal(self) -> String {
        match self {
            Value::Int(number) => number.to_string(),
            Value::Text(number) => format!("\"{number}\""),
            Value::Slice(number) => format!("[]int{{{number}}}"),
        }
    }

    /// An `int` expression that depends on `variable`, which has this value's type.
    fn format_read(self, variable: &str) -> String {
        match self {
            Value::Int(_) => variable.to_owned(),
            Value::Text(_) => format!("len({variable}) + int({variable}[0])"),
            Value::Slice(_) => format!("len({variable}) + {variable}[0]"),
        }
    }

    fn format_update(self, variable: &str) -> String {
        match self {
            Value::Int(_) => format!("{variable} += a"),
            Value::Text(_) => format!("{variable} += \"+\""),
            Value::Slice(_) => format!("{variable} = append({variable}, a)"),
        }
    }
}
