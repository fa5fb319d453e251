//! Splits a long `switch`, or a long chain of `else if`, into parts.

use gopr_source::Span;
use gopr_tree::{BinaryOp, Block, Case, Constant, Expr, ExprKind, Stmt, StmtKind, Switch};

use super::weight::{is_slow_to_run, weigh_block, weigh_expr};
use super::{MAX_BRANCHING_WEIGHT, Splitter, group_by_weight};
use crate::visit::as_local;

/// With more cases, even a `switch` that only calls their parts is too slow to compile.
const MAX_FAST_CASE_COUNT: usize = 1024;
/// The call of a part would weigh about as much.
const MAX_KEPT_BODY_WEIGHT: usize = 25;

/// Cases that fall through into each other, and so stay together.
type Chain = Vec<Case>;

impl Splitter<'_> {
    /// Turns `stmt` into a `switch` if it is an `if` with an `else if`.
    pub(super) fn convert_else_chain(&mut self, stmt: &mut Stmt) {
        let is_if = |block: &[Stmt]| matches!(block, [Stmt { kind: StmtKind::If { .. }, .. }]);
        if !matches!(&stmt.kind, StmtKind::If { otherwise, .. } if is_if(otherwise)) {
            return;
        }
        let placeholder = Stmt::new(StmtKind::Block(Vec::new()), stmt.span);
        let (mut rest, mut cases) = (vec![std::mem::replace(stmt, placeholder)], Vec::new());
        while is_if(&rest)
            && let StmtKind::If { condition, then, otherwise } = rest.remove(0).kind
        {
            cases.push(make_case(vec![condition], then));
            rest = otherwise;
        }
        cases.push(make_case(Vec::new(), rest));
        stmt.kind = StmtKind::Switch(Switch { label: self.program.add_label(""), cases }.into());
    }

    pub(super) fn split_switch(&mut self, switch: &mut Switch, span: Span) {
        if self.weigh_cases(&switch.cases) <= MAX_BRANCHING_WEIGHT {
            return;
        }
        let is_default = |case: &Case| case.conditions.is_empty();
        let mut chains = switch.cases.split_inclusive(|case| !case.falls_through);
        if chains.any(|chain| chain.len() > 1 && chain.iter().any(is_default)) {
            return switch.cases.iter_mut().for_each(|case| self.outline_body(case));
        }
        let default = switch.cases.extract_if(.., |case| is_default(case)).next();
        let is_dispatched = switch.cases.iter().flat_map(|it| &it.conditions).all(is_dispatchable);
        let chains = make_chains(std::mem::take(&mut switch.cases));
        if is_dispatched {
            switch.cases = self.split_dispatched_cases(chains);
            return switch.cases.extend(default);
        }
        // The parts are called in turn, and each tests its own conditions.
        let mut body = Vec::new();
        for mut cases in self.group_chains(chains) {
            for case in cases.iter_mut().filter(|case| !case.falls_through) {
                case.body.push(Stmt::new(StmtKind::Break(switch.label), span));
            }
            body.extend(self.outline_cases(cases));
        }
        body.extend(default.into_iter().flat_map(|case| case.body));
        switch.cases.push(make_case(Vec::new(), body));
    }

    /// A part of several cases selects among them with a second jump, whose mispredictions can
    /// double the time of an interpreter's loop. So only slow cases share a part. Fast ones stay in
    /// the function while its weight allows, and then get a part each.
    fn split_dispatched_cases(&mut self, chains: Vec<Chain>) -> Vec<Case> {
        let (mut cases, mut pending) = (Vec::new(), Vec::new());
        let (mut fast_weight, mut fast_count) = (0, 0);
        for mut chain in chains {
            let is_slow = chain.iter().all(|case| is_slow_to_run(&self.program.types, &case.body));
            if is_slow || fast_count >= MAX_FAST_CASE_COUNT {
                pending.push(chain);
                continue;
            }
            self.outline_groups(std::mem::take(&mut pending), &mut cases);
            fast_weight += self.weigh_cases(&chain);
            fast_count += chain.len();
            if fast_weight > MAX_BRANCHING_WEIGHT {
                chain.iter_mut().for_each(|case| self.outline_body(case));
            }
            cases.extend(chain);
        }
        self.outline_groups(pending, &mut cases);
        cases
    }

    /// Adds to `out` a case for each group of `chains`, with all of that group's conditions.
    fn outline_groups(&mut self, chains: Vec<Chain>, out: &mut Vec<Case>) {
        for cases in self.group_chains(chains) {
            let conditions = cases.iter().flat_map(|case| case.conditions.clone()).collect();
            out.push(make_case(conditions, self.outline_cases(cases)));
        }
    }

    fn outline_body(&mut self, case: &mut Case) {
        if weigh_block(&self.program.types, &case.body) > MAX_KEPT_BODY_WEIGHT {
            case.body = self.outline(std::mem::take(&mut case.body), &[]);
        }
    }

    fn group_chains(&self, chains: Vec<Chain>) -> Vec<Vec<Case>> {
        let groups = group_by_weight(chains, |chain| self.weigh_cases(chain));
        groups.into_iter().map(|group| group.into_iter().flatten().collect()).collect()
    }

    fn outline_cases(&mut self, cases: Vec<Case>) -> Block {
        let (label, span) = (self.program.add_label(""), cases[0].conditions[0].span);
        self.outline(vec![Stmt::new(StmtKind::Switch(Switch { label, cases }.into()), span)], &[])
    }

    fn weigh_cases(&self, cases: &[Case]) -> usize {
        let types = &self.program.types;
        let conditions = cases.iter().flat_map(|case| &case.conditions);
        let bodies = cases.iter().map(|case| weigh_block(types, &case.body));
        conditions.map(|condition| weigh_expr(types, condition)).chain(bodies).sum()
    }
}

pub fn make_case(conditions: Vec<Expr>, body: Block) -> Case {
    Case { conditions, body, falls_through: false }
}

fn make_chains(cases: Vec<Case>) -> Vec<Chain> {
    let (mut chains, mut chain) = (Vec::new(), Vec::new());
    for case in cases {
        let ends_chain = !case.falls_through;
        chain.push(case);
        chains.extend(ends_chain.then(|| std::mem::take(&mut chain)));
    }
    chains
}

/// Whether `condition` is one that a jump table or a type cache can select. It has no effects, so
/// it may also be evaluated twice.
fn is_dispatchable(condition: &Expr) -> bool {
    match &condition.kind {
        ExprKind::Is(tag, _) => as_local(tag).is_some(),
        ExprKind::Binary(BinaryOp::Eq, tag, value) => {
            as_local(tag).is_some()
                && matches!(value.kind, ExprKind::Constant(Constant::Int(_)) | ExprKind::Zero)
        }
        _ => false,
    }
}
