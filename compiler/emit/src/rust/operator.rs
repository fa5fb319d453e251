//! Unary and binary operators. Emitted code is built without overflow checks, so integers wrap.

use gopr_tree::{Basic, BinaryOp, Constant, Expr, ExprKind, Slicing, Type, TypeId, UnaryOp};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Writer;
use super::literal::byte_string;
use crate::analysis::is_copy;

impl Writer<'_> {
    pub fn unary(&mut self, op: UnaryOp, operand: &Expr) -> TokenStream {
        let is_unsigned = self.types.basic(operand.ty).is_some_and(Basic::is_unsigned);
        let operand = self.typed(operand);
        match op {
            UnaryOp::Neg if is_unsigned => quote!(#operand.wrapping_neg()),
            UnaryOp::Neg => quote!((-#operand)),
            UnaryOp::Not | UnaryOp::Complement => quote!((!#operand)),
        }
    }

    pub fn binary(&mut self, expr: &Expr, op: BinaryOp, left: &Expr, right: &Expr) -> TokenStream {
        if op.is_comparison() && !is_copy(self.types, left.ty) {
            return self.comparison(op, left, right);
        }
        if !is_copy(self.types, left.ty) {
            let terms = self.terms(expr);
            return quote!(Str::concat(&[#(#terms),*]));
        }
        // The other operand settles a literal's type, except in a shift.
        let is_settled = !is_literal(right) && !matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        let value =
            if is_settled && self.is_real(left.ty) { self.owned(left) } else { self.typed(left) };
        self.apply(op, value, left.ty, right)
    }

    fn is_real(&self, ty: TypeId) -> bool {
        !self.types.basic(ty).is_some_and(Basic::is_complex)
    }

    /// The operands of a chain of string additions, each as a `&[u8]`.
    pub fn terms(&mut self, expr: &Expr) -> Vec<TokenStream> {
        match &expr.kind {
            ExprKind::Binary(BinaryOp::Add, left, right) => {
                let mut terms = self.terms(left);
                terms.extend(self.terms(right));
                terms
            }
            ExprKind::Constant(Constant::Str(bytes)) => vec![byte_string(bytes)],
            _ => vec![self.borrowed(expr)],
        }
    }

    /// `left op right`, for numbers and booleans.
    pub fn apply(
        &mut self,
        op: BinaryOp,
        left: TokenStream,
        ty: TypeId,
        right: &Expr,
    ) -> TokenStream {
        if let Some((symbol, right)) = self.native(op, ty, right) {
            return quote!((#left #symbol #right));
        }
        let (helper, right) = match op {
            BinaryOp::Quo => (quote!(div), self.owned(right)),
            BinaryOp::Rem => (quote!(rem), self.owned(right)),
            BinaryOp::Shl => (quote!(shl), self.shift_count(right)),
            _ => (quote!(shr), self.shift_count(right)),
        };
        quote!(rt::#helper(#left, #right))
    }

    /// Rust's operator and its right operand, where that means just what Go's does.
    pub fn native(
        &mut self,
        op: BinaryOp,
        ty: TypeId,
        right: &Expr,
    ) -> Option<(TokenStream, TokenStream)> {
        let bits = self.types.basic(ty).and_then(Basic::integer_bits);
        let right = match (op, bits) {
            (BinaryOp::Quo | BinaryOp::Rem, Some(_)) => {
                integer(right).filter(|divisor| divisor.is_positive())?;
                self.owned(right)
            }
            (BinaryOp::Shl | BinaryOp::Shr, Some(bits)) => {
                let count = Literal::u32_unsuffixed(
                    integer(right)?.to_u32().filter(|&count| count < bits)?,
                );
                quote!(#count)
            }
            (BinaryOp::AndNot, _) => {
                let right = self.typed(right);
                quote!((!#right))
            }
            _ if self.is_real(ty) => self.owned(right),
            _ => self.typed(right),
        };
        Some((symbol(op), right))
    }

    fn shift_count(&mut self, count: &Expr) -> TokenStream {
        let basic = self.types.basic(count.ty).expect("a count is an integer");
        if let Some(count) = integer(count) {
            let count = Literal::u64_unsuffixed(count.to_u64().unwrap_or(u64::MAX));
            return quote!(#count);
        }
        if !basic.is_unsigned() {
            let count = self.index(count);
            return quote!(rt::count(#count));
        }
        let count = self.typed(count);
        if basic.integer_bits() == Some(64) { count } else { quote!((#count as u64)) }
    }

    /// `text[low:high] == other` without making the substring, if `other` cannot panic.
    fn compare_substring(&mut self, substring: &Expr, other: &Expr) -> Option<TokenStream> {
        let ExprKind::Slice(slicing) = &substring.kind else { return None };
        let Slicing { base, low: Some(low), high: Some(high), .. } = &**slicing else {
            return None;
        };
        let is_plain = matches!(other.kind, ExprKind::Constant(_) | ExprKind::Local(_));
        (is_plain && self.types.basic(base.ty).is_some()).then(|| {
            let (text, low, high) = (self.view(base).tokens, self.index(low), self.index(high));
            let other = self.borrowed(other);
            quote!(#text.part_equals(#low, #high, #other))
        })
    }

    /// Of strings, references, structs and arrays.
    fn comparison(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> TokenStream {
        let negation = (op == BinaryOp::Ne).then(|| quote!(!));
        if matches!(op, BinaryOp::Eq | BinaryOp::Ne)
            && let Some(bytes) = self.get_converted_bytes(left)
        {
            let (bytes, text) = (self.view(bytes).tokens, self.borrowed(right));
            return quote!((#negation #bytes.equals_text(#text)));
        }
        if matches!(op, BinaryOp::Eq | BinaryOp::Ne)
            && let Some(test) = self.compare_substring(left, right)
        {
            return quote!((#negation #test));
        }
        for (value, other) in [(left, right), (right, left)] {
            let test = match (&other.kind, self.types.underlying(other.ty)) {
                _ if !matches!(op, BinaryOp::Eq | BinaryOp::Ne) => continue,
                (ExprKind::Constant(Constant::Str(text)), _) if text.is_empty() => quote!(is_empty),
                (_, Type::Basic(_) | Type::Struct(_) | Type::Array(..)) => continue,
                (_, Type::Opaque(id)) if !self.types.foreign(*id).nilable => continue,
                (ExprKind::Zero, _) => quote!(is_nil),
                _ => continue,
            };
            let has_cell_test = matches!(
                self.types.underlying(value.ty),
                Type::Pointer(_) | Type::Slice(_) | Type::Interface(_)
            );
            if has_cell_test && self.is_counted_read(value) {
                let cell = self.cell(value);
                return quote!((#negation #cell.holds_nil()));
            }
            let value = self.view(value).tokens;
            return quote!((#negation #value.#test()));
        }
        if matches!(op, BinaryOp::Eq | BinaryOp::Ne)
            && self.types.basic(left.ty).is_some()
            && self.is_counted_read(left)
        {
            let (cell, text) = (self.cell(left), self.borrowed(right));
            return quote!((#negation #cell.holds(#text)));
        }
        if matches!(op, BinaryOp::Eq | BinaryOp::Ne)
            && self.types.is_interface(right.ty)
            && let ExprKind::Convert(scalar) = &right.kind
            && self.types.basic(scalar.ty).is_some()
        {
            let (value, descriptor) = (self.view(left).tokens, self.descriptor(scalar.ty));
            let scalar = self.owned(scalar);
            return quote!((#negation #value.equals(#descriptor, #scalar)));
        }
        self.require_comparable(left.ty);
        let (left, symbol, right) = (self.view(left).value(), symbol(op), self.view(right).value());
        quote!((#left #symbol #right))
    }
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Zero)
}

pub fn integer(expr: &Expr) -> Option<&BigInt> {
    match &expr.kind {
        ExprKind::Constant(Constant::Int(value)) => Some(value),
        _ => None,
    }
}

pub fn symbol(op: BinaryOp) -> TokenStream {
    match op {
        BinaryOp::Add => quote!(+),
        BinaryOp::Sub => quote!(-),
        BinaryOp::Mul => quote!(*),
        BinaryOp::Quo => quote!(/),
        BinaryOp::Rem => quote!(%),
        BinaryOp::And | BinaryOp::AndNot => quote!(&),
        BinaryOp::Or => quote!(|),
        BinaryOp::Xor => quote!(^),
        BinaryOp::Shl => quote!(<<),
        BinaryOp::Shr => quote!(>>),
        BinaryOp::Eq => quote!(==),
        BinaryOp::Ne => quote!(!=),
        BinaryOp::Lt => quote!(<),
        BinaryOp::Le => quote!(<=),
        BinaryOp::Gt => quote!(>),
        BinaryOp::Ge => quote!(>=),
        BinaryOp::LogicalAnd => quote!(&&),
        BinaryOp::LogicalOr => quote!(||),
    }
}
