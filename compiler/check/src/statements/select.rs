//! `select` statements.

use gopr_source::Span;
use gopr_syntax::ast::{self, Clause, Ident, StmtKind as Syntax};
use gopr_tree::{Block, Communication, Expr, ExprKind, LocalId, Select, Stmt, StmtKind, TypeId};

use crate::checker::{Checked, Checker, all};

impl<'a> Checker<'a> {
    pub(super) fn select_statement(
        &mut self,
        clauses: &'a [Clause<ast::Stmt>],
        name: Option<&'a Ident>,
        span: Span,
    ) -> Checked<Stmt> {
        self.check_one_default(clauses);
        let label = self.new_label(name);
        let cases = all(clauses.iter().map(|clause| {
            self.scoped(|checker| {
                let mut block = Vec::new();
                let communication = match &clause.head {
                    Some(head) => checker.communication(head, &mut block),
                    None => Ok(Communication::Default),
                };
                block.extend(checker.breakable(label, name, false, |checker| {
                    checker.case_body(&clause.body, false)
                }));
                Ok((communication?, block))
            })
        }))?;
        Ok(Stmt::new(StmtKind::Select(Box::new(Select { label, cases })), span))
    }

    /// The head of a `select`'s case. What must be assigned before the body goes into `out`.
    fn communication(&mut self, head: &'a ast::Stmt, out: &mut Block) -> Checked<Communication> {
        let send = match &head.kind {
            Syntax::Send { target, values, spread } => Some((&**target, &values[..], *spread)),
            Syntax::Expr(expr) => self.as_send(expr),
            _ => None,
        };
        if let Some((target, values, spread)) = send {
            let channel = self.value(target)?;
            let value = self.sent_value(&channel, values, spread)?;
            return Ok(Communication::Send { channel, value });
        }
        let (count, values) = match &head.kind {
            Syntax::Expr(expr) => (0, std::slice::from_ref(expr)),
            Syntax::Define(names, values) => (names.len(), &values[..]),
            Syntax::Assign(targets, values) => (targets.len(), &values[..]),
            Syntax::Error(_) => return self.syntax_error(),
            _ => (0, &[][..]),
        };
        let received = self.received(values, count, head.span);
        let types =
            [received.as_ref().map_or(TypeId::INVALID, |(_, element)| *element), TypeId::BOOL];
        let mut variables: [Option<LocalId>; 2] = [None; 2];
        match &head.kind {
            Syntax::Define(names, _) => {
                for ((variable, name), ty) in variables.iter_mut().zip(names).zip(types) {
                    *variable = (!name.is_blank()).then(|| self.declare_variable(name, ty));
                }
            }
            Syntax::Assign(targets, _) if received.is_ok() => {
                let copies =
                    variables.iter_mut().zip(targets).zip(types).map(|((variable, target), ty)| {
                        let local = *variable.insert(self.new_local("received", ty, target.span));
                        (target, self.local(local, target.span))
                    });
                let copies = copies.collect();
                out.push(self.assign_checked(copies, head.span)?);
            }
            _ => {}
        }
        let [value, ok] = variables;
        Ok(Communication::Receive { channel: received?.0, value, ok })
    }

    /// The channel that a case receives from into `count` variables, and the type of its elements.
    fn received(
        &mut self,
        values: &'a [ast::Expr],
        count: usize,
        span: Span,
    ) -> Checked<(Expr, TypeId)> {
        if let ([only], ..=2) = (values, count)
            && let Expr { kind: ExprKind::Receive(channel), ty, .. } = self.values(only, None)?
        {
            return Ok((*channel, ty));
        }
        self.fail(
            error!(span, "a case of a `select` must send or receive")
                .help("write `case ch <- value:`, `case <-ch:` or `case value, ok := <-ch:`"),
        )
    }
}
