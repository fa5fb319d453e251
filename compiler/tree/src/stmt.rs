//! Statements of the typed tree.

use gopr_source::Span;

use crate::{BinaryOp, Expr, LabelId, LocalId};

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// A failure at run time is reported at the line where this starts.
    pub span: Span,
}

/// The opening statement of an `if` or `switch` goes before it, in an enclosing `Block`.
#[derive(Clone, Debug)]
pub enum StmtKind {
    /// Evaluates and discards.
    Expr(Expr),
    /// `var`, `:=` and `=`, in Go's two phases. There is a value for each target, of the same
    /// type, or a single one of a `Results` type.
    Assign {
        targets: Vec<Target>,
        values: Vec<Expr>,
    },
    /// `target op= value`, `++` and `--`; the target's operands are evaluated once.
    Update {
        target: Expr,
        op: BinaryOp,
        value: Expr,
    },
    Send {
        channel: Expr,
        value: Expr,
    },
    Block(Block),
    If {
        condition: Expr,
        then: Block,
        otherwise: Block,
    },
    For(Box<For>),
    Range(Box<Range>),
    Switch(Box<Switch>),
    Select(Box<Select>),
    /// A value for each result, or a single one of a `Results` type. A bare `return` is spelt
    /// out with the named results.
    Return(Vec<Expr>),
    Break(LabelId),
    Continue(LabelId),
    Goto(LabelId),
    /// Where a `Goto` lands. A statement's own `label` serves only `Break` and `Continue`.
    Label(LabelId),
    /// The expression is a `Call` or a `Builtin`, whose operands are evaluated now.
    Defer(Expr),
    /// Likewise.
    Go(Expr),
    /// Runs the body and then `defers`: a closure, or a `*[]func()`. `Break` leaves it. Only the
    /// emitter makes this, in place of `Defer`.
    Guarded {
        label: LabelId,
        defers: Expr,
        body: Block,
    },
}

#[derive(Clone, Debug)]
pub enum Target {
    /// A new variable, in scope to the end of the block. Each execution makes a fresh one.
    Declare(LocalId),
    /// A place (see [`Expr::is_place`]) or a map's element.
    Place(Expr),
    Discard,
}

#[derive(Clone, Debug)]
pub struct For {
    pub label: LabelId,
    /// Each iteration has its own copy of the variables that are declared here.
    pub init: Block,
    pub condition: Option<Expr>,
    pub post: Block,
    pub body: Block,
}

/// Go's `range`, over an integer, string, slice, array, pointer to an array, map, channel or
/// iterator function. A channel's elements and an integer's steps arrive in `key`.
#[derive(Clone, Debug)]
pub struct Range {
    pub label: LabelId,
    /// Declared afresh for each iteration. The `=` form copies from these in the body.
    pub key: Option<LocalId>,
    pub value: Option<LocalId>,
    pub over: Expr,
    pub body: Block,
}

/// Runs the first case that has a true condition, or else the one that has no conditions.
///
/// A tag is kept in a variable beforehand, and each condition compares with it. A type switch
/// tests with `ExprKind::Is`, and each body opens by declaring its variable.
#[derive(Clone, Debug)]
pub struct Switch {
    pub label: LabelId,
    pub cases: Vec<Case>,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub conditions: Vec<Expr>,
    pub body: Block,
    pub falls_through: bool,
}

#[derive(Clone, Debug)]
pub struct Select {
    pub label: LabelId,
    pub cases: Vec<(Communication, Block)>,
}

#[derive(Clone, Debug)]
pub enum Communication {
    Send {
        channel: Expr,
        value: Expr,
    },
    /// Declares its variables; the `=` form copies from them in the body.
    Receive {
        channel: Expr,
        value: Option<LocalId>,
        ok: Option<LocalId>,
    },
    Default,
}

impl Stmt {
    pub fn new(kind: StmtKind, span: Span) -> Stmt {
        Stmt { kind, span }
    }

    /// `local := value`
    pub fn declare(local: LocalId, value: Expr) -> Stmt {
        Stmt::store(Target::Declare(local), value)
    }

    /// `place = value`
    pub fn assign(place: Expr, value: Expr) -> Stmt {
        Stmt::store(Target::Place(place), value)
    }

    fn store(target: Target, value: Expr) -> Stmt {
        let span = value.span;
        Stmt::new(StmtKind::Assign { targets: vec![target], values: vec![value] }, span)
    }
}
