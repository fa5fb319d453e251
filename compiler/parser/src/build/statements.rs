//! Builds statements, and blocks and clauses from their lines.

use gopr_source::Span;
use gopr_syntax::ast::*;

use super::{Builder, CaseHead, Line};

impl Builder<'_> {
    /// The contents of the next block.
    pub fn lines(&mut self) -> Vec<Line> {
        self.blocks.next().expect("each block token has its contents")
    }

    pub fn block(&mut self, span: Span) -> Block {
        let stmts = self.lines().into_iter().filter_map(|line| self.statement(line)).collect();
        Block { stmts, span }
    }

    /// A line that stands where only a statement may.
    pub(super) fn statement(&mut self, line: Line) -> Option<Stmt> {
        const TO_TOP: &str = "move it to the top of the file";
        match line {
            Line::Stmt(statement) => return Some(statement),
            Line::BrokenCase => {}
            Line::Package(name) => self.report(name.span, "`package` must come first", TO_TOP),
            Line::Case(_, span) => {
                let help = "put it directly inside the braces of one";
                self.report(span, "this clause is not part of a `switch` or `select`", help);
            }
            Line::Item(item) => match *item {
                Item::Func(FuncDecl { name, span, .. })
                | Item::Overload(OverloadDecl { name, span, .. }) => {
                    let help =
                        format!("move it out, or write `{} := func(...) {{ ... }}`", name.name);
                    self.report(name.span, "a function cannot be declared inside a block", help);
                    return Some(Stmt { kind: StmtKind::Error(vec![name]), span });
                }
                import => self.report(import.span(), "`import` cannot be inside a block", TO_TOP),
            },
        }
        None
    }

    fn declared_name(&mut self, target: Expr) -> Ident {
        if let ExprKind::Name(name) = target.kind {
            return name;
        }
        let help = match target.kind {
            ExprKind::Number(_) => "a name starts with a letter or `_`",
            _ => "to change something that exists, use `=`",
        };
        self.report(
            target.span,
            "`:=` declares new variables, so it needs names on its left",
            help,
        );
        Ident { name: "_".into(), span: target.span }
    }

    pub fn define(&mut self, targets: Vec<Expr>, values: Vec<Expr>) -> StmtKind {
        let names = targets.into_iter().map(|target| self.declared_name(target));
        StmtKind::Define(names.collect(), values)
    }

    pub fn op_assign(&self, target: Expr, operator: Span, value: Expr) -> StmtKind {
        use BinaryOp::*;
        let symbol = self.slice(operator).trim_end_matches('=');
        let op = [Add, Sub, Mul, Div, Rem, BitAnd, BitOr, BitXor, AndNot, Shl, Shr]
            .into_iter()
            .find(|op| op.symbol() == symbol)
            .expect("the lexer knows no other");
        StmtKind::OpAssign { op, target: Box::new(target), value: Box::new(value) }
    }

    pub fn send(&mut self, target: Expr, values: Vec<Expr>, spread: Option<Span>) -> StmtKind {
        if let Some(dots) = spread.filter(|_| values.len() > 1) {
            let help = "append the single values in a statement of their own";
            self.report(dots, "`...` cannot be mixed with other values", help);
        }
        StmtKind::Send { target: Box::new(target), values, spread }
    }

    pub fn condition(&mut self, Stmt { kind, span }: Stmt) -> Expr {
        match kind {
            StmtKind::Expr(condition) => return condition,
            StmtKind::Assign(..) => {
                self.report(
                    span,
                    "`=` assigns, but a condition is needed here",
                    "to compare, use `==`",
                );
            }
            StmtKind::Send { .. } => {
                let help = "to compare with a negative number, leave a space: `x < -1`";
                self.report(span, "`<-` sends, but a condition is needed here", help);
            }
            _ => {
                let help = "a statement may come first, followed by `;` and the condition";
                self.report(span, "expected a condition, found a statement", help);
            }
        }
        Expr { kind: ExprKind::Error, span }
    }

    pub fn three_clause_for(&mut self, header: For) -> StmtKind {
        if let Some(Stmt { kind: StmtKind::Define(..), span }) = header.post {
            self.report(span, "the last part of a `for` cannot declare variables", "use `=`");
        }
        StmtKind::For(Box::new(header))
    }

    pub fn for_range(
        &mut self,
        targets: Vec<Expr>,
        defines: bool,
        source: Expr,
        body: Block,
    ) -> StmtKind {
        if let Some(third) = targets.get(2) {
            let help = "write `for key, value := range ...`";
            self.report(third.span, "`range` gives at most two values", help);
        }
        let mut targets = targets.into_iter().map(|target| {
            if !defines {
                return target;
            }
            let name = self.declared_name(target);
            self.name(name)
        });
        let (key, value) = (targets.next(), targets.next());
        StmtKind::ForRange(Box::new(ForRange { key, value, defines, source, body }))
    }

    pub fn switch(&mut self, init: Option<Stmt>, tag: Option<Expr>, lines: Vec<Line>) -> StmtKind {
        let clauses = self.clauses(lines, Builder::case_values);
        StmtKind::Switch(Box::new(Switch { init, tag, clauses }))
    }

    pub fn type_switch(
        &mut self,
        init: Option<Stmt>,
        binding: Option<Vec<Expr>>,
        subject: Expr,
        lines: Vec<Line>,
    ) -> StmtKind {
        let mut names = binding.into_iter().flatten();
        let binding = names.next().map(|name| self.declared_name(name));
        if let Some(second) = names.next() {
            self.report(second.span, "a type switch declares one variable", "remove this one");
        }
        let clauses = self.clauses(lines, |builder, head| {
            builder.case_values(head).into_iter().map(|ty| builder.as_type(ty)).collect()
        });
        StmtKind::TypeSwitch(Box::new(TypeSwitch { init, binding, subject, clauses }))
    }

    pub fn select(&mut self, lines: Vec<Line>) -> StmtKind {
        StmtKind::Select(self.clauses(lines, |builder, head| match head {
            CaseHead::Effect(effect) => *effect,
            CaseHead::Values(mut values) => {
                if let Some(second) = values.get(1) {
                    let help = "give each its own `case`";
                    builder.report(second.span, "a `select` case waits for one channel", help);
                }
                let receive = values.swap_remove(0);
                Stmt { span: receive.span, kind: StmtKind::Expr(receive) }
            }
        }))
    }

    fn case_values(&mut self, head: CaseHead) -> Vec<Expr> {
        match head {
            CaseHead::Values(values) => values,
            CaseHead::Effect(effect) => vec![self.condition(*effect)],
        }
    }

    fn clauses<Head>(
        &mut self,
        lines: Vec<Line>,
        convert: impl Fn(&mut Self, CaseHead) -> Head,
    ) -> Vec<Clause<Head>> {
        let mut clauses: Vec<Clause<Head>> = Vec::new();
        let mut is_lost = false;
        for line in lines {
            match line {
                Line::Case(head, span) => {
                    is_lost = false;
                    let head = head.map(|head| convert(self, head));
                    clauses.push(Clause { head, body: Vec::new(), span });
                }
                Line::BrokenCase => is_lost = true,
                line => match (self.statement(line).filter(|_| !is_lost), clauses.last_mut()) {
                    (Some(statement), Some(clause)) => clause.body.push(statement),
                    (Some(Stmt { kind: StmtKind::Error(_), .. }) | None, _) => {}
                    (Some(statement), None) => {
                        is_lost = true;
                        let help = "start each branch with `case value:` or `default:`";
                        self.report(statement.span, "this statement is in no `case`", help);
                    }
                },
            }
        }
        clauses
    }
}
