//! Splits a long block with labels into parts, which a loop calls as the states of a machine.
//!
//! A `goto` within a part stays one. A `goto` to another part stores the number of its label in the
//! variable `state`, and leaves the part. A part begins with a jump to the label that `state` names.

use gopr_source::Span;
use gopr_tree::{
    BinaryOp, Block, Expr, For, LabelId, LocalId, NodeMut, Program, Stmt, StmtKind, Switch, TypeId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outlining::hoist_declarations;
use super::switches::make_case;
use super::weight::weigh_block;
use super::{MAX_BRANCHING_WEIGHT, Splitter, group_by_weight};
use crate::lower::build::{compare, int, read, when};
use crate::visit::{Rewrite, declared_by};

impl Splitter<'_> {
    pub(super) fn split_at_labels(&mut self, block: &mut Block) {
        if weigh_block(&self.program.types, block) <= MAX_BRANCHING_WEIGHT {
            return;
        }
        // A backward `goto` makes a declaration create a new variable, and a hoisted one could not.
        let has_identity =
            |&it: &LocalId| self.storage.is_shared(it) || self.storage.is_captured(it);
        let first_label = block.iter().position(|stmt| get_label(stmt).is_some()).unwrap_or(0);
        if list_declared_locals(&block[first_label..]).iter().any(has_identity) {
            return;
        }
        let (span, declared) = (block[0].span, list_declared_locals(block));
        let mut out = hoist_declarations(self.program, &declared, block);
        // `storage` does not know that these are assigned now.
        self.addressed.extend(declared.into_iter().filter(has_identity));

        let mut machine = Machine {
            state: self.program.add_local("state", TypeId::INT, span),
            loop_label: self.program.add_label(""),
            numbers: block.iter().filter_map(get_label).zip(1..).collect(),
        };
        let start = self.program.add_label("");
        machine.numbers.insert(start, 0);
        block.insert(0, Stmt::new(StmtKind::Label(start), span));
        let regions = self.make_regions(std::mem::take(block));
        let successors = regions[1..].iter().map(|region| get_label(&region[0])).chain([None]);
        let successors = Vec::from_iter(successors);

        let mut cases = Vec::new();
        for (region, successor) in regions.into_iter().zip(successors) {
            let labels = Vec::from_iter(region.iter().filter_map(get_label));
            let conditions = labels.iter().map(|&it| machine.make_test(self.program, it, span));
            let conditions = conditions.collect();
            let body = machine.make_case_body(self.program, region, &labels, successor);
            cases.push(make_case(conditions, self.outline(body, &[])));
        }
        let switch = Switch { label: self.program.add_label(""), cases };
        let body = vec![Stmt::new(StmtKind::Switch(switch.into()), span)];
        let (label, init, post) = (machine.loop_label, Vec::new(), Vec::new());
        let header = For { label, init, condition: None, post, body };
        out.push(Stmt::declare(machine.state, int(0, TypeId::INT, span)));
        out.push(Stmt::new(StmtKind::For(header.into()), span));
        *block = out;
    }

    /// `block` starts with a label, and so does each region.
    fn make_regions(&mut self, block: Block) -> Vec<Block> {
        let mut sections = Vec::<Block>::new();
        for stmt in block {
            match sections.last_mut() {
                Some(section) if get_label(&stmt).is_none() => section.push(stmt),
                _ => sections.push(vec![stmt]),
            }
        }
        for section in &mut sections {
            let mut statements = section.split_off(1);
            self.split_sequence(&mut statements, None);
            section.extend(statements);
        }
        let groups = group_by_weight(sections, |section| weigh_block(&self.program.types, section));
        groups.into_iter().map(|group| group.into_iter().flatten().collect()).collect()
    }
}

struct Machine {
    state: LocalId,
    loop_label: LabelId,
    /// The value of `state` for each label of the block.
    numbers: FxHashMap<LabelId, i64>,
}

impl Machine {
    fn make_test(&self, program: &Program, label: LabelId, span: Span) -> Expr {
        let number = int(self.numbers[&label], TypeId::INT, span);
        compare(BinaryOp::Eq, read(program, self.state, span), number)
    }

    /// `labels` are those of `region`, and `successor` is the label that follows its end.
    fn make_case_body(
        &self,
        program: &mut Program,
        mut region: Block,
        labels: &[LabelId],
        successor: Option<LabelId>,
    ) -> Block {
        let span = region[0].span;
        let end = successor.map_or(StmtKind::Break(self.loop_label), StmtKind::Goto);
        region.push(Stmt::new(end, span));
        let own_labels = labels.iter().copied().collect();
        let label = program.add_label("");
        let mut transitions = Transitions { program, machine: self, own_labels, region: label };
        transitions.rewrite(NodeMut::Block(&mut region));
        let enter = |&label: &LabelId| {
            when(self.make_test(program, label, span), vec![Stmt::new(StmtKind::Goto(label), span)])
        };
        // All transitions leave this `switch`, and so share the part's last `return`.
        let cases =
            vec![make_case(Vec::new(), labels[1..].iter().map(enter).chain(region).collect())];
        vec![Stmt::new(StmtKind::Switch(Switch { label, cases }.into()), span)]
    }
}

/// Replaces each `goto` to another region of the machine.
struct Transitions<'a> {
    program: &'a Program,
    machine: &'a Machine,
    own_labels: FxHashSet<LabelId>,
    /// A `break` with this label leaves the region.
    region: LabelId,
}

impl Rewrite for Transitions<'_> {
    const ENTERS_CLOSURES: bool = false;

    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        let (Machine { state, numbers, .. }, span) = (self.machine, stmt.span);
        match stmt.kind {
            StmtKind::Goto(label)
                if !self.own_labels.contains(&label)
                    && let Some(&number) = numbers.get(&label) =>
            {
                let state = read(self.program, *state, span);
                out.push(Stmt::assign(state, int(number, TypeId::INT, span)));
                out.push(Stmt::new(StmtKind::Break(self.region), span));
            }
            _ => out.push(stmt),
        }
    }
}

fn get_label(stmt: &Stmt) -> Option<LabelId> {
    match stmt.kind {
        StmtKind::Label(label) => Some(label),
        _ => None,
    }
}

/// The locals that stay in scope after the statement of `block` that declares them.
fn list_declared_locals(block: &[Stmt]) -> Vec<LocalId> {
    let targets = block.iter().flat_map(|stmt| match &stmt.kind {
        StmtKind::Assign { targets, .. } => &targets[..],
        _ => &[],
    });
    targets.filter_map(declared_by).collect()
}
