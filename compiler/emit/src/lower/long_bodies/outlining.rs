//! Moves statements into a new function, and makes the statements that call it.
//!
//! The part receives each local that it uses, and returns those that it assigns or declares. So
//! they stay plain variables in both functions. Only a local that is shared already, or that is too
//! large to copy, is passed by pointer. A jump out of the part returns the number of its exit, and
//! the caller repeats the jump.

use gopr_source::Span;
use gopr_tree::{
    BinaryOp, Block, Body, Callee, Expr, ExprKind, Func, FuncId, LabelId, LocalId, NodeMut,
    Program, Stmt, StmtKind, Target, TypeId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Splitter;
use crate::analysis::count_parts;
use crate::lower::build::{compare, int, read, read_or_address, save, when};
use crate::lower::recovery::claims_recovery;
use crate::visit::{Item, Rewrite, Tree, as_local, declared_by, get_defined_label, root, written};

/// A struct or an array of more scalars than this is passed by pointer.
const MAX_COPIED_SCALAR_COUNT: u64 = 8;

/// Whether `block` means the same in another function's frame.
pub fn is_movable(block: &[Stmt]) -> bool {
    !block.has(|item| match item {
        Item::Stmt(stmt) => matches!(stmt.kind, StmtKind::Defer(_)),
        Item::Expr(expr) => claims_recovery(&expr.kind),
    })
}

/// A jump that leaves the part.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Return,
    Break(LabelId),
    Continue(LabelId),
    Goto(LabelId),
}

impl Exit {
    fn of(stmt: &Stmt) -> Option<Exit> {
        match stmt.kind {
            StmtKind::Return(_) => Some(Exit::Return),
            StmtKind::Break(label) => Some(Exit::Break(label)),
            StmtKind::Continue(label) => Some(Exit::Continue(label)),
            StmtKind::Goto(label) => Some(Exit::Goto(label)),
            _ => None,
        }
    }
}

/// The results of a part, in this order.
struct Outputs {
    /// If there is any, the first result is a position in it plus 1, or 0 for the part's end.
    exits: Vec<Exit>,
    /// The caller's locals that the part assigns.
    assigned: Vec<LocalId>,
    /// The locals that the part declares for the statements after it.
    declared: Vec<LocalId>,
    /// The types of the caller's results, if the part returns from the caller.
    returned: Vec<TypeId>,
}

impl Splitter<'_> {
    /// Returns the statements that replace `block`. The statements after it use `exported`, which
    /// are declared by statements of `block` itself.
    pub(super) fn outline(&mut self, mut block: Block, exported: &[LocalId]) -> Block {
        if block.is_empty() || !is_movable(&block) {
            return block;
        }
        let span = block[0].span;
        let (hoisted, declared): (Vec<_>, Vec<_>) =
            exported.iter().partition(|&&local| self.is_passed_by_pointer(local));
        let mut out = hoist_declarations(self.program, &hoisted, &mut block);

        let inputs = block.free_locals();
        let by_pointer: FxHashSet<_> =
            inputs.iter().copied().filter(|&local| self.is_passed_by_pointer(local)).collect();
        let mut assigned = self.find_assigned_locals(&block);
        assigned.retain(|local| inputs.binary_search(local).is_ok() && !by_pointer.contains(local));
        let exits = find_exits(&block);
        let returned = self.results.iter().filter(|_| exits.contains(&Exit::Return));
        let returned = returned.map(|&result| self.program.local(result).ty).collect();
        let outputs = Outputs { exits, assigned, declared, returned };

        let mut returns = Returns { program: self.program, outputs: &outputs };
        returns.rewrite(NodeMut::Block(&mut block));
        let end_span = block.last().map_or(span, |last| last.span);
        block.push(returns.make_return(None, Vec::new(), end_span));

        let arguments = inputs
            .iter()
            .map(|&local| read_or_address(self.program, local, by_pointer.contains(&local), span));
        let arguments = Vec::from_iter(arguments);
        let part = self.declare_part(block, &inputs, &arguments, &outputs);
        self.call_part(part, arguments, &outputs, span, &mut out);
        out
    }

    fn is_passed_by_pointer(&self, local: LocalId) -> bool {
        let (types, ty) = (&self.program.types, self.program.local(local).ty);
        self.storage.is_shared(local)
            || self.addressed.contains(&local)
            || count_parts(types, ty, MAX_COPIED_SCALAR_COUNT) > MAX_COPIED_SCALAR_COUNT
    }

    fn find_assigned_locals(&self, block: &Block) -> Vec<LocalId> {
        let mut assigned = Vec::new();
        block.each(|item| {
            if let Item::Stmt(stmt) = item {
                assigned.extend(written(stmt).filter_map(|it| root(it, &self.program.types)));
            }
        });
        assigned.sort_unstable();
        assigned.dedup();
        assigned
    }

    /// Each of `inputs` becomes a parameter with the type of its argument.
    fn declare_part(
        &mut self,
        mut block: Block,
        inputs: &[LocalId],
        arguments: &[Expr],
        outputs: &Outputs,
    ) -> FuncId {
        let program = &mut *self.program;
        let get_type = |local: &LocalId| program.local(*local).ty;
        let exit_type = (!outputs.exits.is_empty()).then_some(TypeId::INT);
        let variable_types = outputs.assigned.iter().chain(&outputs.declared).map(get_type);
        let result_types: Vec<_> =
            exit_type.into_iter().chain(variable_types).chain(outputs.returned.clone()).collect();

        let params = inputs.iter().copied().zip(arguments.iter().map(|argument| argument.ty));
        let declared = outputs.declared.iter().map(|local| (*local, get_type(local)));
        let mut copies = FxHashMap::default();
        for (local, ty) in Vec::from_iter(params.chain(declared)) {
            let original = program.local(local).clone();
            copies.insert(local, program.add_local(&original.name, ty, original.span));
        }
        Renamer { program, copies: &copies }.rewrite(NodeMut::Block(&mut block));

        let params = inputs.iter().map(|input| copies[input]).collect();
        let results = result_types.iter().map(|&ty| program.add_local("", ty, self.span)).collect();
        let (name, body) = (self.part_name.clone(), Body { params, results, block });
        let part = FuncId(program.funcs.len() as u32);
        program.funcs.push(Func { name, owner: None, body, span: self.span, is_wrapper: false });
        program.parts.insert(part);
        part
    }

    fn call_part(
        &mut self,
        part: FuncId,
        arguments: Vec<Expr>,
        outputs: &Outputs,
        span: Span,
        out: &mut Block,
    ) {
        let program = &mut *self.program;
        let results = program.func(part).body.results.iter().map(|&it| program.local(it).ty);
        let result_types = Vec::from_iter(results);
        let ty = program.types.results(&result_types);
        let call = Expr::new(ExprKind::Call(Callee::Func(part), arguments), ty, span);
        if result_types.is_empty() {
            return out.push(Stmt::new(StmtKind::Expr(call), span));
        }
        let number =
            (!outputs.exits.is_empty()).then(|| program.add_local("exit", TypeId::INT, span));
        let returned: Vec<_> =
            outputs.returned.iter().map(|&ty| program.add_local("result", ty, span)).collect();
        let targets = (number.into_iter().map(Target::Declare))
            .chain(outputs.assigned.iter().map(|&it| Target::Place(read(program, it, span))))
            .chain(outputs.declared.iter().chain(&returned).copied().map(Target::Declare));
        let assignment = StmtKind::Assign { targets: targets.collect(), values: vec![call] };
        out.push(Stmt::new(assignment, span));

        let Some(number) = number else { return };
        for (&exit, value) in outputs.exits.iter().zip(1..) {
            let jump = match exit {
                Exit::Return => {
                    StmtKind::Return(returned.iter().map(|&it| read(program, it, span)).collect())
                }
                Exit::Break(label) => StmtKind::Break(label),
                Exit::Continue(label) => StmtKind::Continue(label),
                Exit::Goto(label) => StmtKind::Goto(label),
            };
            let (number, value) = (read(program, number, span), int(value, TypeId::INT, span));
            out.push(when(compare(BinaryOp::Eq, number, value), vec![Stmt::new(jump, span)]));
        }
    }
}

/// Turns the declarations of `locals` by the statements of `block` into assignments, and returns the
/// declarations that must precede `block`.
pub fn hoist_declarations(program: &Program, locals: &[LocalId], block: &mut [Stmt]) -> Block {
    let mut declarations = Vec::new();
    for stmt in block {
        let StmtKind::Assign { targets, .. } = &mut stmt.kind else { continue };
        for target in targets {
            if let Some(local) = declared_by(target).filter(|local| locals.contains(local)) {
                let place = read(program, local, stmt.span);
                let zero = Expr::new(ExprKind::Zero, place.ty, stmt.span);
                declarations.push(Stmt::declare(local, zero));
                *target = Target::Place(place);
            }
        }
    }
    declarations
}

fn find_exits(block: &Block) -> Vec<Exit> {
    let (mut exits, mut own_labels) = (Vec::new(), FxHashSet::default());
    block.walk(&mut |item| {
        if let Item::Stmt(stmt) = item {
            exits.extend(Exit::of(stmt).filter(|exit| !exits.contains(exit)));
            own_labels.extend(get_defined_label(stmt));
        }
        !item.is_closure()
    });
    exits.retain(|exit| match exit {
        Exit::Return => true,
        Exit::Break(label) | Exit::Continue(label) | Exit::Goto(label) => {
            !own_labels.contains(label)
        }
    });
    exits
}

/// Replaces each exit with a `return` of the part's outputs.
struct Returns<'a> {
    program: &'a mut Program,
    outputs: &'a Outputs,
}

impl Returns<'_> {
    /// Returns through the exit at `position`, or from the end of the part. `returned` holds the
    /// caller's results, if that exit is a `return`.
    fn make_return(&self, position: Option<usize>, mut returned: Vec<Expr>, span: Span) -> Stmt {
        let Outputs { exits, assigned, declared, .. } = self.outputs;
        let make_zero = |ty| Expr::new(ExprKind::Zero, ty, span);
        let read_if = |is_live: bool, local: LocalId| match is_live {
            true => read(self.program, local, span),
            false => make_zero(self.program.local(local).ty),
        };
        let exit = position.map(|position| exits[position]);
        if exit != Some(Exit::Return) {
            returned = self.outputs.returned.iter().copied().map(make_zero).collect();
        }
        let number = int(position.map_or(0, |position| position as i64 + 1), TypeId::INT, span);
        let values = ((!exits.is_empty()).then_some(number).into_iter())
            .chain(assigned.iter().map(|&local| read_if(exit != Some(Exit::Return), local)))
            .chain(declared.iter().map(|&local| read_if(exit.is_none(), local)))
            .chain(returned);
        Stmt::new(StmtKind::Return(values.collect()), span)
    }
}

impl Rewrite for Returns<'_> {
    const ENTERS_CLOSURES: bool = false;

    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        let exit = Exit::of(&stmt);
        let Some(position) = self.outputs.exits.iter().position(|&it| Some(it) == exit) else {
            return out.push(stmt);
        };
        let mut values = if let StmtKind::Return(values) = stmt.kind { values } else { Vec::new() };
        if let [all] = &mut values[..]
            && self.outputs.returned.len() > 1
        {
            save(self.program, "result", all, out);
            let ExprKind::Results(several) = &mut all.kind else { unreachable!("it is saved") };
            values = std::mem::take(several);
        }
        out.push(self.make_return(Some(position), values, stmt.span));
    }
}

/// Replaces the caller's locals with the part's own, since the analyses decide by local.
struct Renamer<'a> {
    program: &'a Program,
    /// A copy of another type is a pointer to the original.
    copies: &'a FxHashMap<LocalId, LocalId>,
}

impl Rewrite for Renamer<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        let Some(local) = as_local(expr) else { return };
        let Some(&copy) = self.copies.get(&local) else { return };
        expr.kind = match self.program.local(copy).ty == self.program.local(local).ty {
            true => ExprKind::Local(copy),
            false => ExprKind::Deref(read(self.program, copy, expr.span).into()),
        };
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        if let StmtKind::Assign { targets, .. } = &mut stmt.kind {
            for target in targets {
                if let Some(&copy) = declared_by(target).and_then(|it| self.copies.get(&it)) {
                    *target = Target::Declare(copy);
                }
            }
        }
        out.push(stmt);
    }
}
