//! A whole checked program: all its packages, in flat tables.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use compact_str::CompactString;
use gopr_source::{FileId, Span};
use rustc_hash::FxHashMap;

use crate::{
    Block, ConstantSyntax, FuncId, GlobalId, Implementation, ImplementationId, LabelId, LocalId,
    TypeId, Types,
};

#[derive(Default)]
pub struct Program {
    pub types: Types,
    pub funcs: Vec<Func>,
    /// Each starts at its zero value; a function in `entry` assigns the initial ones.
    pub globals: Vec<Variable>,
    pub locals: Vec<Variable>,
    /// The name of each label; empty where the source gives none.
    pub labels: Vec<String>,
    /// Functions without parameters or results, run in this order: for each package its
    /// variables' initialisers and its `init`s, and then the main function.
    pub entry: Vec<FuncId>,
    /// The methods that can be reached through an interface value, sorted by name.
    ///
    /// There is an entry for each concrete type that has such methods and is either put in an
    /// interface, or is a field, element or pointee (at any depth) of one that is, or is the
    /// pointer to any of those. A method is listed if some interface in `types` has its name,
    /// or if `Packages::dynamic_methods` does. `reflection` adds to both the types and the methods.
    pub method_sets: BTreeMap<TypeId, Vec<Method>>,
    /// The packages' traits that the program's types implement.
    pub implementations: Vec<(ImplementationId, Implementation)>,
    pub reflection: Reflection,
    /// By the span of a constant expression. Instances of a generic function and repetitions of
    /// `iota` share spans, so an entry need not have the expression's value.
    pub constant_syntax: FxHashMap<Span, Rc<ConstantSyntax>>,
    /// The files of imported packages, whose functions are emitted only if something refers to them.
    pub library_files: BTreeSet<FileId>,
    /// The functions that have been split off a long one, and so must not be inlined. Only the
    /// emitter makes these.
    pub parts: BTreeSet<FuncId>,
}

/// How much the imported packages need to know of the program's types at run time.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reflection {
    #[default]
    None,
    /// They follow function and channel types too, and may put any type that they reach, or the
    /// pointer to it, in an interface.
    Types,
    /// They also call func values and exported methods.
    Calls,
}

/// A function or a method. Names need not be unique, nor valid in Rust.
pub struct Func {
    pub name: String,
    /// For a method, the named type that it belongs to. The receiver is the first parameter.
    pub owner: Option<TypeId>,
    pub body: Body,
    pub span: Span,
    /// The checker wrote it, to pass a call on to a method or in place of a generic function. It is
    /// emitted only if something refers to it.
    pub is_wrapper: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub params: Vec<LocalId>,
    /// One for each result, named or not. They start at zero.
    pub results: Vec<LocalId>,
    pub block: Block,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for an unnamed parameter or result. A temporary gets a word that says what it holds.
    pub name: CompactString,
    pub ty: TypeId,
    pub span: Span,
    /// Nonzero for a temporary that is the value of an `ExprKind::Block` and points into a copy:
    /// how many statements at the end of that block write the copy back to its original.
    pub write_back_count: usize,
}

impl Variable {
    pub fn new(name: &str, ty: TypeId, span: Span) -> Variable {
        Variable { name: name.into(), ty, span, write_back_count: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Method {
    pub name: String,
    /// A function type, without the receiver.
    pub signature: TypeId,
    /// Its first parameter has exactly the type whose set this is: the checker writes a wrapper
    /// for a promoted method, a package's method, or a value method reached through a pointer.
    pub func: FuncId,
}

impl Program {
    pub fn func(&self, id: FuncId) -> &Func {
        &self.funcs[id.index()]
    }

    pub fn global(&self, id: GlobalId) -> &Variable {
        &self.globals[id.index()]
    }

    pub fn local(&self, id: LocalId) -> &Variable {
        &self.locals[id.index()]
    }

    pub fn add_local(&mut self, name: &str, ty: TypeId, span: Span) -> LocalId {
        self.locals.push(Variable::new(name, ty, span));
        LocalId(self.locals.len() as u32 - 1)
    }

    pub fn add_label(&mut self, name: &str) -> LabelId {
        self.labels.push(name.into());
        LabelId(self.labels.len() as u32 - 1)
    }
}
