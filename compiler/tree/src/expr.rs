//! Expressions of the typed tree.
//!
//! Nothing is implicit. Wherever a value meets a type that is not identical to its own there is
//! a `Convert`; every dereference, and every step through an embedded field, is a node.

use gopr_source::Span;

use crate::{Block, Body, Constant, ForeignId, FuncId, GlobalId, LocalId, Type, TypeId, Types};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Of a type whose underlying type is basic.
    Constant(Constant),
    /// The type's zero value, and so `nil`.
    Zero,
    Local(LocalId),
    Global(GlobalId),
    /// A declared function as a value; with a method, the receiver is the first parameter.
    /// Method values, and a package's functions as values, are written out as closures.
    Func(FuncId),
    /// It captures, by reference, the outer locals that it mentions.
    Closure(Box<Body>),
    /// A struct's field, by position.
    Field(Box<Expr>, usize),
    Deref(Box<Expr>),
    /// The address of a place, or else of a new variable holding the operand: `&T{…}`, `new(T)`.
    AddressOf(Box<Expr>),
    /// Of an array, slice, string or map. An index has any integer type. Where the node has a
    /// `Results` type it is a map's `value, ok`.
    Index(Box<Expr>, Box<Expr>),
    /// Of a slice, a string or a pointer to an array; an array gets an `AddressOf`.
    Slice(Box<Slicing>),
    Unary(UnaryOp, Box<Expr>),
    /// The operands have the same type, except that a shift's count is any integer.
    /// `==` and `!=` also compare a slice, map or function with `Zero`.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// Any conversion that Go allows, written or implied, into and between interfaces too;
    /// and from `bool` to a number.
    Convert(Box<Expr>),
    /// `x.(T)`. Where the node has a `Results` type it is `value, ok`.
    Assert(Box<Expr>, TypeId),
    /// Whether `x.(T)` would succeed.
    Is(Box<Expr>, TypeId),
    /// `<-channel`. Where the node has a `Results` type it is `value, ok`.
    Receive(Box<Expr>),
    /// One argument for each parameter: variadic ones are packed into a `List` (`Zero` if there
    /// are none), and `f(g())` spreads through temporaries in a `Block`. Only a foreign call may
    /// be short, by the optional parameters that it leaves out.
    Call(Callee, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    /// Fields by position, in the order written; the others are zero.
    Struct(Vec<(usize, Expr)>),
    /// An array's or a slice's elements by index, in the order written; the others are zero.
    List(Vec<(u64, Expr)>),
    Map(Vec<(Expr, Expr)>),
    /// Several values, or none, as one of a `Results` type.
    Results(Vec<Expr>),
    /// Statements and then a value: what comprehensions, `!`, `?` and `?:` become. It may
    /// `Return` from the function. It counts as a call in the order of evaluation, and assigns
    /// to no local that is declared outside it, a function's results aside.
    Block(Block, Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct Slicing {
    pub base: Expr,
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub max: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Callee {
    Func(FuncId),
    /// A value of a function type.
    Value(Box<Expr>),
    /// The method of this name, of the interface value that is the first argument.
    Interface(String),
    Foreign(ForeignId),
}

/// Sizes and counts have any integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Len,
    Cap,
    /// A slice, then elements.
    Append,
    /// A slice, then a slice with the same elements or, after bytes, a string.
    AppendAll,
    Copy,
    Delete,
    Clear,
    Close,
    /// The node's type says what to make; the arguments are the sizes.
    Make,
    Min,
    Max,
    Complex,
    Real,
    Imag,
    /// Takes an `any`.
    Panic,
    /// Starts a panic that travels by returning, tests for one, and continues one by unwinding.
    /// Only the emitter makes these.
    Raise,
    IsRaised,
    Unwind,
    Recover,
    /// Gives up a deferred call's right to recover. Only the emitter makes this.
    Forfeit,
    /// Notes its line for the report of a stack overflow. Only the emitter makes this.
    Recursing,
    /// From the state of a loop over a function to its next state, at the start of the body and
    /// after the loop. Both panic if the function has misbehaved. Only the emitter makes these.
    BeginIteration,
    FinishIteration,
    /// Panics if a function value is nil, as calling it would. Only the emitter makes this.
    RequireFunction,
    /// Converts between integer types, and stops the program if the value does not fit.
    Narrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
    /// `^x`
    Complement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Quo,
    Rem,
    And,
    Or,
    Xor,
    AndNot,
    Shl,
    Shr,
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    LogicalAnd,
    LogicalOr,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        use BinaryOp::*;
        matches!(self, Eq | Ne | Lt | Le | Gt | Ge)
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: TypeId, span: Span) -> Expr {
        Expr { kind, ty, span }
    }

    /// Whether it is a variable, or part of one: addressable, in Go's word.
    pub fn is_place(&self, types: &Types) -> bool {
        match &self.kind {
            ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::Deref(_) => true,
            ExprKind::Field(base, _) => base.is_place(types),
            ExprKind::Index(base, _) => match types.underlying(base.ty) {
                Type::Slice(_) => true,
                Type::Array(..) => base.is_place(types),
                Type::Abstract(_) => {
                    types.all_terms(base.ty, |term| match types.underlying(term) {
                        Type::Array(..) => base.is_place(types),
                        other => matches!(other, Type::Slice(_) | Type::Pointer(_)),
                    })
                }
                _ => false,
            },
            _ => false,
        }
    }
}
