//! Statements. Empty ones are dropped.

use gopr_source::Span;

use super::{BinaryOp, Decl, Expr, ForClause, Ident, Type};

#[derive(Clone, Debug)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    /// With the braces.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Decl(Decl),
    Expr(Expr),
    /// `a, b := x, y`
    Define(Vec<Ident>, Vec<Expr>),
    /// `a, b = x, y`
    Assign(Vec<Expr>, Vec<Expr>),
    /// `target += value`
    OpAssign {
        op: BinaryOp,
        target: Box<Expr>,
        value: Box<Expr>,
    },
    /// `x++` with `Add`, `x--` with `Sub`
    IncDec(BinaryOp, Expr),
    /// A send or an append: `target <- a, b` or `target <- xs...`
    Send {
        target: Box<Expr>,
        values: Vec<Expr>,
        spread: Option<Span>,
    },
    /// The expression is a `Call`, unless it relies on a bare name being called.
    Go(Expr),
    /// As for `Go`.
    Defer(Expr),
    Return(Vec<Expr>),
    Break(Option<Ident>),
    Continue(Option<Ident>),
    Goto(Ident),
    Fallthrough,
    /// A label before a closing brace or a semicolon has no statement.
    Labeled(Ident, Option<Box<Stmt>>),
    Block(Block),
    If(Box<If>),
    Switch(Box<Switch>),
    TypeSwitch(Box<TypeSwitch>),
    /// The head of a clause is a `Send`, or an `Expr`, `Define` or `Assign` that should receive.
    Select(Vec<Clause<Stmt>>),
    For(Box<For>),
    ForRange(Box<ForRange>),
    ForIn(Box<ForClause>, Block),
    /// It may have been meant to declare the names, or to return.
    Error(Vec<Ident>),
}

#[derive(Clone, Debug)]
pub struct If {
    pub init: Option<Stmt>,
    pub condition: Expr,
    pub then: Block,
    /// An `If` or a `Block`.
    pub otherwise: Option<Stmt>,
}

/// `case head: body`, or `default: body` without a head.
#[derive(Clone, Debug)]
pub struct Clause<Head> {
    pub head: Option<Head>,
    pub body: Vec<Stmt>,
    /// From the keyword to the colon.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Switch {
    pub init: Option<Stmt>,
    pub tag: Option<Expr>,
    pub clauses: Vec<Clause<Vec<Expr>>>,
}

/// `switch init; binding := subject.(type) { ... }`
#[derive(Clone, Debug)]
pub struct TypeSwitch {
    pub init: Option<Stmt>,
    pub binding: Option<Ident>,
    pub subject: Expr,
    /// `nil` is a type's name here.
    pub clauses: Vec<Clause<Vec<Type>>>,
}

/// `for init; condition; post { ... }` and its shorter forms.
#[derive(Clone, Debug)]
pub struct For {
    pub init: Option<Stmt>,
    pub condition: Option<Expr>,
    pub post: Option<Stmt>,
    pub body: Block,
}

/// `for key, value := range source { ... }`; also `for :3 { ... }`.
#[derive(Clone, Debug)]
pub struct ForRange {
    pub key: Option<Expr>,
    pub value: Option<Expr>,
    /// `:=` rather than `=`. Key and value are then names.
    pub defines: bool,
    pub source: Expr,
    pub body: Block,
}
