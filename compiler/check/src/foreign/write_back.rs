//! Write-back of changes to the fields and elements of Rust values.
//!
//! Reading a field or an element of a Rust value yields a copy, unless the getter aliases the
//! original. A change to the copy is made in a temporary, which is then passed to the setter.

use gopr_tree::{Block, Callee, Expr, ExprKind, Program, Stmt, StmtKind, Type, TypeId, Types};

use crate::checker::build;
use crate::checker::{Checked, Checker};
use crate::expressions::CallTiming;
use crate::types::{Purpose, Rules, Slot};

/// What goes around a change to copies.
#[derive(Default)]
pub struct Copies {
    pub(super) reads: Block,
    /// Outermost value first.
    pub(super) writes: Block,
}

impl Copies {
    pub fn around(self, change: Stmt) -> Stmt {
        if self.writes.is_empty() {
            return change;
        }
        let span = change.span;
        let steps = self.reads.into_iter().chain([change]).chain(self.writes.into_iter().rev());
        Stmt::new(StmtKind::Block(steps.collect()), span)
    }
}

impl<'a> Checker<'a> {
    /// Whether it is a part of what a field or an element of a Rust value yields.
    pub fn is_in_copy(&self, part: &Expr) -> bool {
        match &part.kind {
            ExprKind::Field(whole, _) | ExprKind::Index(whole, _) => self.is_in_copy(whole),
            ExprKind::Call(Callee::Foreign(getter), _) => self.accessors.is_getter(*getter),
            _ => false,
        }
    }

    /// Whether changes through a pointer to it would last: a Rust function's are written back, and
    /// a handle leads to the original.
    pub fn can_point_into_copy(&self, part: &Expr, slot: Option<Slot>) -> bool {
        let is_for_rust = slot.is_some_and(|slot| {
            slot.rules == Rules::Rust && matches!(slot.purpose, Purpose::Argument { .. })
        });
        is_for_rust || self.is_in_place(part)
    }

    fn is_in_place(&self, part: &Expr) -> bool {
        let mut whole = part;
        while let ExprKind::Index(list, _) = &whole.kind {
            whole = list;
        }
        self.types().is_handle(part.ty)
            && matches!(whole.kind, ExprKind::Call(Callee::Foreign(getter), _)
                if self.packages.function(getter).is_in_place)
    }

    /// If `part` is reached through such a call, puts off its writing back.
    pub fn open_chain(&self, part: &mut Expr, copies: &mut Copies) {
        let writes = count_pending_write_backs(&self.program, part);
        match &mut part.kind {
            ExprKind::Block(steps, pointer) if let Some(writes) = writes => {
                copies.writes.extend(steps.split_off(steps.len() - writes).into_iter().rev());
                copies.reads.append(steps);
                *part = (**pointer).clone();
            }
            ExprKind::Deref(whole) | ExprKind::AddressOf(whole) => self.open_chain(whole, copies),
            ExprKind::Call(Callee::Foreign(getter), operands)
                if self.accessors.is_getter(*getter) =>
            {
                self.open_chain(&mut operands[0], copies);
            }
            _ => {}
        }
    }

    /// Puts a variable in the place of each copy that `part` is reached through.
    pub fn open_copies(&mut self, part: &mut Expr, copies: &mut Copies) -> Checked<()> {
        self.open_chain(part, copies);
        if self.is_in_place(part) {
            return Ok(());
        }
        let (getter, operands) = match &mut part.kind {
            ExprKind::Field(whole, _)
            | ExprKind::Index(whole, _)
            | ExprKind::AddressOf(whole)
            | ExprKind::Convert(whole) => return self.open_copies(whole, copies),
            ExprKind::Slice(slicing) => return self.open_copies(&mut slicing.base, copies),
            ExprKind::Call(Callee::Foreign(getter), operands) => (*getter, operands),
            _ => return Ok(()),
        };
        let Some(setter) = self.accessors.find_setter(getter) else { return Ok(()) };
        if self.types().is_transient(part.ty)
            || matches!(self.underlying(part.ty), Type::Pointer(_))
        {
            return Ok(());
        }
        let setter = match setter {
            Ok(setter) => setter,
            Err(obstacle) => {
                return self.fail(
                    error!(part.span, "{} cannot be changed", self.quote(part.span)).note(obstacle),
                );
            }
        };
        self.open_copies(&mut operands[0], copies)?;
        operands.iter_mut().for_each(|operand| self.stabilize(operand, &mut copies.reads));
        let mut operands = operands.clone();
        *part = self.temporary("part", part.clone(), &mut copies.reads);
        operands.push(part.clone());
        copies.writes.push(self.call_setter(setter, operands, part.span, part.span)?);
        Ok(())
    }

    /// A call that keeps what it does to its operands, though they be parts of copies.
    pub fn writing_back(
        &mut self,
        mut call: Expr,
        has_receiver: bool,
        timing: CallTiming,
    ) -> Checked<Expr> {
        let mut copies = Copies::default();
        match &mut call.kind {
            ExprKind::Builtin(_, operands) => self.open_copies(&mut operands[0], &mut copies)?,
            ExprKind::Call(callee, operands) => {
                for (position, operand) in operands.iter_mut().enumerate() {
                    let is_changed = match callee {
                        Callee::Foreign(id) => {
                            let param = self.packages.function(*id).params.get(position);
                            param.is_some_and(|param| param.is_changed)
                                && is_shared(self.types(), operand)
                        }
                        _ => false,
                    };
                    let is_pointed_to = matches!(operand.kind, ExprKind::AddressOf(_))
                        || count_pending_write_backs(&self.program, operand).is_some();
                    if is_changed || has_receiver && position == 0 && is_pointed_to {
                        self.open_copies(operand, &mut copies)?;
                    }
                }
            }
            _ => {}
        }
        if timing == CallTiming::Immediate {
            self.open_field_arguments(&mut call, &mut copies)?;
        }
        if copies.writes.is_empty() {
            return Ok(call);
        }
        // In `pos.shift(1).shift(2)` the second call changes the copy too, so it is written after that.
        let is_chainable =
            matches!(&call.kind, ExprKind::Call(_, operands) if operands[0].ty == call.ty);
        let (span, call) = (call.span, self.discarded(call));
        let mut steps = copies.reads;
        let results = match call.ty {
            TypeId::VOID => {
                steps.push(build::evaluate(call));
                Vec::new()
            }
            _ => self.temporaries(call, &mut steps),
        };
        if is_chainable && let [Expr { kind: ExprKind::Local(pointer), .. }] = results[..] {
            self.program.locals[pointer.index()].write_back_count = copies.writes.len();
        }
        steps.extend(copies.writes.into_iter().rev());
        Ok(build::after(steps, self.results(results, span)))
    }
}

/// Whether a function that is given this value can change what the caller sees of it.
fn is_shared(types: &Types, value: &Expr) -> bool {
    match (&value.kind, types.underlying(value.ty)) {
        (ExprKind::Convert(inner), _) => is_shared(types, inner),
        (_, Type::Slice(_) | Type::Map(..) | Type::Pointer(_)) => true,
        _ => types.is_handle(value.ty),
    }
}

/// For a call that yields a pointer into a copy, how many of its last steps write that back.
fn count_pending_write_backs(program: &Program, value: &Expr) -> Option<usize> {
    let ExprKind::Block(_, pointer) = &value.kind else { return None };
    let ExprKind::Local(pointer) = pointer.kind else { return None };
    Some(program.local(pointer).write_back_count).filter(|&count| count > 0)
}
