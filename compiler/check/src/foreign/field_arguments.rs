//! A slice or a map that is read from a Rust field and passed to a Go function.
//!
//! The argument is a copy, and the callee's signature does not say whether it modifies it. So the
//! copy is compared with a snapshot after the call, and written back if they differ.

use gopr_tree::{Basic, Callee, Expr, ExprKind, Type, TypeId, Types, UnaryOp};

use super::write_back::Copies;
use crate::checker::build;
use crate::checker::{Checked, Checker};

impl Checker<'_> {
    /// Adds to `copies` the write-back of each such argument of `call`.
    pub(super) fn open_field_arguments(
        &mut self,
        call: &mut Expr,
        copies: &mut Copies,
    ) -> Checked<()> {
        let ExprKind::Call(callee, operands) = &mut call.kind else { return Ok(()) };
        if self.accessors.setters.is_empty() {
            return Ok(());
        }
        for index in 0..operands.len() {
            let (earlier, [operand, ..]) = operands.split_at_mut(index) else { break };
            let Some(package) = find_comparing_package(self.types(), operand.ty) else { continue };
            // A function that returns the same type, as `slices.Compact` does, yields its changes.
            if !self.is_writable_field(operand)
                || !self.may_modify(callee, operand.ty)
                || self.types().result_types(call.ty).contains(&operand.ty)
                || earlier.iter().any(|other| self.types().is_transient(other.ty))
            {
                continue;
            }
            let function = match callee {
                Callee::Value(function) => Some(&mut **function),
                _ => None,
            };
            for other in function.into_iter().chain(earlier).filter(|it| build::has_effects(it)) {
                *other = self.temporary("operand", other.clone(), &mut copies.reads);
            }
            self.open_if_modified(operand, package, copies)?;
        }
        Ok(())
    }

    fn is_writable_field(&mut self, operand: &Expr) -> bool {
        match &operand.kind {
            ExprKind::Slice(slicing) => self.is_writable_field(&slicing.base),
            ExprKind::Call(Callee::Foreign(getter), operands) => {
                let mut copies = Copies::default();
                self.accessors.is_getter(*getter)
                    && self.types().is_handle(operands[0].ty)
                    && self.trial(|it| it.open_copies(&mut operand.clone(), &mut copies)).0.is_ok()
            }
            _ => false,
        }
    }

    /// A Rust function declares the parameters that it modifies. So does a standard function, except
    /// for the byte slices that it fills.
    fn may_modify(&self, callee: &Callee, ty: TypeId) -> bool {
        let Callee::Foreign(id) = callee else { return true };
        self.packages.function(*id).go_rules
            && *self.types().get(ty) == Type::Slice(TypeId::basic(Basic::Uint8))
    }

    fn open_if_modified(
        &mut self,
        operand: &mut Expr,
        package: &str,
        copies: &mut Copies,
    ) -> Checked<()> {
        let span = operand.span;
        let mut own = Copies::default();
        self.open_copies(operand, &mut own)?;
        copies.reads.append(&mut own.reads);
        *operand = self.temporary("argument", operand.clone(), &mut copies.reads);
        let snapshot = self.call_library(package, "Clone", vec![operand.clone()], span)?;
        let snapshot = self.temporary("snapshot", snapshot, &mut copies.reads);
        let is_equal =
            self.call_library(package, "Equal", vec![operand.clone(), snapshot], span)?;
        let is_modified =
            Expr::new(ExprKind::Unary(UnaryOp::Not, is_equal.into()), TypeId::BOOL, span);
        copies.writes.push(build::when(is_modified, own.writes.into_iter().rev().collect()));
        Ok(())
    }
}

/// Returns the standard package whose `Clone` and `Equal` take the type `ty`.
fn find_comparing_package(types: &Types, ty: TypeId) -> Option<&'static str> {
    let (package, element) = match *types.get(ty) {
        Type::Slice(element) => ("slices", element),
        Type::Map(_, value) => ("maps", value),
        _ => return None,
    };
    let is_comparable = types.is_comparable(element) && !types.is_interface(element);
    is_comparable.then_some(package)
}
