//! Plans blocks and statements.

use gopr_source::Span;
use gopr_syntax::Kind;
use gopr_syntax::ast::*;

use super::{Gap, Planner};

/// The most that a function kept on one line may have.
const ONE_LINE_STATEMENTS: usize = 5;
const ONE_LINE_WIDTH: usize = 100;

fn has_block(statement: &Stmt) -> bool {
    use StmtKind::*;
    match &statement.kind {
        Decl(decl) => super::declarations::is_group(decl),
        Select(clauses) => !clauses.is_empty(),
        kind => matches!(
            kind,
            Labeled(..)
                | Block(_)
                | If(_)
                | Switch(_)
                | TypeSwitch(_)
                | For(_)
                | ForRange(_)
                | ForIn(..)
        ),
    }
}

impl Planner<'_> {
    /// Plans the body of the function or lambda at `whole`. Returns whether it is one line.
    pub(super) fn body(&mut self, block: &Block, whole: Span) -> bool {
        let is_one_line = !self.is_multiline(block.span)
            && block.stmts.len() <= ONE_LINE_STATEMENTS
            && !block.stmts.iter().any(has_block)
            && (block.stmts.is_empty()
                || !self.is_multiline(whole)
                    && self.one_line_width(block, whole) <= ONE_LINE_WIDTH);
        if !is_one_line {
            self.block(block);
            return false;
        }
        for (index, statement) in block.stmts.iter().enumerate() {
            self.mark(statement.span.start).follows_statement = index > 0;
            self.statement(statement);
        }
        true
    }

    /// Leaves out the braces and the padding before them.
    fn one_line_width(&self, block: &Block, whole: Span) -> usize {
        // A command's trailing block has no head.
        let head = Span { end: self.token_before(block.span.start).end.max(whole.start), ..whole };
        let statements = block.stmts.iter().map(|statement| self.width(statement.span) + 2);
        (self.width(head) + statements.sum::<usize>()).saturating_sub(3)
    }

    fn block(&mut self, block: &Block) {
        self.statements(block.span.start + 1, &block.stmts, block.span.end - 1);
        self.gap(block.span.end - 1, Gap::Break);
    }

    fn statements(&mut self, start: u32, statements: &[Stmt], end: u32) {
        self.indent(start, end);
        self.stack(statements.iter().map(|statement| statement.span));
        for statement in statements {
            self.statement(statement);
        }
    }

    fn optional(&mut self, statement: &Option<Stmt>) {
        if let Some(statement) = statement {
            self.statement(statement);
        }
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Decl(decl) => self.declaration(decl),
            StmtKind::Expr(expr) | StmtKind::Go(expr) | StmtKind::Defer(expr) => self.expr(expr, 1),
            StmtKind::Define(names, values) => self.assigned_values(names.len(), values),
            StmtKind::Assign(targets, values) => {
                let depth = if targets.len() > 1 && values.len() > 1 { 2 } else { 1 };
                for target in targets {
                    self.expr(target, depth);
                }
                self.assigned_values(targets.len(), values);
            }
            StmtKind::OpAssign { target, value, .. } => {
                self.expr(target, 1);
                self.bare_list(std::slice::from_ref(value), 1);
            }
            StmtKind::IncDec(_, target) => self.expr(target, 2),
            StmtKind::Send { target, values, .. } => {
                self.expr(target, 1);
                self.bare_list(values, 1);
            }
            StmtKind::Return(values) => self.results(values),
            StmtKind::Labeled(label, inner) => {
                self.plan.indents.extend([(label.span.start, -1), (label.span.end, 1)]);
                if let Some(inner) = inner {
                    self.stack([inner.span]);
                    self.statement(inner);
                } else if self
                    .tokens_from(statement.span.end)
                    .first()
                    .is_some_and(|next| next.kind != Kind::BlockClose)
                {
                    self.mark(statement.span.end - 1).ends_statement = true;
                }
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(it) => {
                self.optional(&it.init);
                self.expr(&it.condition, 1);
                self.block(&it.then);
                self.optional(&it.otherwise);
            }
            StmtKind::Switch(it) => {
                self.optional(&it.init);
                it.tag.iter().for_each(|tag| self.expr(tag, 1));
                self.clauses(&it.clauses, statement.span, |this, values| this.bare_list(values, 1));
            }
            StmtKind::TypeSwitch(it) => {
                self.optional(&it.init);
                self.expr(&it.subject, 1);
                self.clauses(&it.clauses, statement.span, |this, types| {
                    this.indent_list(
                        types.iter().map(|ty| ty.span),
                        types[types.len() - 1].span.end,
                    );
                    types.iter().for_each(|ty| this.ty(ty));
                });
            }
            StmtKind::Select(clauses) => self.clauses(clauses, statement.span, Planner::statement),
            StmtKind::For(it) => {
                self.optional(&it.init);
                it.condition.iter().for_each(|condition| self.expr(condition, 1));
                self.optional(&it.post);
                self.block(&it.body);
            }
            StmtKind::ForRange(it) => {
                it.key.iter().chain(&it.value).for_each(|target| self.expr(target, 1));
                self.expr(&it.source, 1);
                self.block(&it.body);
            }
            StmtKind::ForIn(clause, body) => {
                self.for_clause(clause);
                self.block(body);
            }
            StmtKind::Break(_)
            | StmtKind::Continue(_)
            | StmtKind::Goto(_)
            | StmtKind::Fallthrough
            | StmtKind::Error(_) => {}
        }
    }

    fn assigned_values(&mut self, targets: usize, values: &[Expr]) {
        self.bare_list(values, if targets > 1 && values.len() > 1 { 2 } else { 1 });
    }

    /// Results that spread over lines in more than one way are indented as a whole.
    fn results(&mut self, values: &[Expr]) {
        let [first, .., last] = values else { return self.bare_list(values, 1) };
        if values.iter().any(|value| self.starts_line(value.span.start))
            || values.iter().filter(|value| self.is_multiline(value.span)).count() > 1
        {
            self.indent(first.span.start, last.span.end);
        }
        values.iter().for_each(|value| self.expr(value, 1));
    }

    fn clauses<Head>(
        &mut self,
        clauses: &[Clause<Head>],
        whole: Span,
        head: impl Fn(&mut Self, &Head),
    ) {
        let close = whole.end - 1;
        if clauses.is_empty() {
            return;
        }
        self.gap(close, Gap::Break);
        self.stack(clauses.iter().map(|clause| clause.span));
        for (index, clause) in clauses.iter().enumerate() {
            self.mark(clause.span.start).starts_section = true;
            clause.head.iter().for_each(|it| head(self, it));
            // A comment indented no deeper than the next clause belongs to that clause.
            let next = clauses.get(index + 1).map_or(close, |next| next.span.start);
            let column = |offset| self.source.position(offset).column;
            let previous = self.token_before(next).end;
            let outdented = self.comments_within(previous, next).iter().find(|comment| {
                !self.on_one_line(previous, comment.start) && column(comment.start) <= column(next)
            });
            self.statements(clause.span.end, &clause.body, outdented.map_or(next, |it| it.start));
        }
    }
}
