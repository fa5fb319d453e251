//! Bounds the depth of the syntax tree before it is built, so that every phase may recurse.
//!
//! Brackets are not the only way down: `a + b + c`, `a.b().c()` and `else if` all nest.

use gopr_source::Diagnostic;

use crate::{Kind, Refusal, Source, Token};

/// How many operators, selectors, calls, `else`s and brackets may lie on one path of the tree.
pub const MAX_TREE_DEPTH: usize = 5000;

/// What has been seen within one pair of brackets.
#[derive(Default)]
struct Level {
    /// The depth of the deepest finished statement.
    statements: usize,
    /// The `else`s, labels and `for` clauses of the current statement.
    branches: usize,
    /// The depth of its deepest finished expression.
    expressions: usize,
    /// The operators of the current expression.
    operators: usize,
    /// The depth of its deepest operand.
    operands: usize,
    /// The depth of the current operand.
    operand: usize,
}

impl Level {
    fn expression_depth(&self) -> usize {
        self.expressions.max(self.operators + self.operands.max(self.operand))
    }

    fn depth(&self) -> usize {
        self.statements.max(self.branches + self.expression_depth())
    }

    fn end_expression(&mut self) {
        self.expressions = self.expression_depth();
        (self.operators, self.operands, self.operand) = (0, 0, 0);
    }
}

pub(crate) fn check(source: Source, tokens: &[Token]) -> Result<(), Refusal> {
    use Kind::*;
    let mut outer = Vec::new();
    let mut level = Level::default();
    for &token in tokens {
        match token.kind {
            kind if kind.opens() => outer.push(std::mem::take(&mut level)),
            kind if kind.closes() => {
                let inner = level.depth();
                level = outer.pop().expect("brackets are balanced");
                level.operand = level.operand.max(inner) + 1;
            }
            End => level = Level { statements: level.depth(), ..Level::default() },
            Comma | Semicolon | StringMiddle => level.end_expression(),
            Else | ForEach => {
                level.end_expression();
                level.branches += 1;
            }
            Dot | Must | Question | Chan | Func => level.operand += 1,
            kind if kind.is_binary_operator()
                || matches!(kind, Not | LeftArrow | OrElse | FatArrow | Colon) =>
            {
                level.operands = level.operands.max(level.operand);
                level.operand = 0;
                level.operators += 1;
            }
            _ => continue,
        }
        if level.depth() > MAX_TREE_DEPTH {
            let message = format!("this statement is more than {MAX_TREE_DEPTH} steps deep");
            return Err(Diagnostic::error(source.span_of(token), message)
                .note("each operator, `.`, call or `else if` of a chain is a step")
                .help("split it into several statements")
                .into());
        }
    }
    Ok(())
}
