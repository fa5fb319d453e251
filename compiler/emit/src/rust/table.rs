//! Writes a large literal of constants as text; the runtime's `table` module gives the format.

use std::io::Write;

use gopr_tree::{Constant, Expr, ExprKind, Type, TypeId, Types};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Writer;
use crate::analysis::is_copy;
use crate::visit::Tree;

/// In nodes. Reading a table is slower than running code, so it is kept for what code makes slow
/// to compile. A list of numbers is data to rustc already, and only slow when it is very long.
pub const MAX_LITERAL_SIZE_AS_CODE: usize = 200;
const MAX_LITERAL_SIZE_AS_DATA: usize = 5000;

impl Writer<'_> {
    pub fn table(&mut self, literal: &Expr) -> Option<TokenStream> {
        let is_numbers = matches!(literal.kind, ExprKind::List(_))
            && self.types.element(literal.ty).is_some_and(|element| is_copy(self.types, element));
        let (most, mut size) =
            (if is_numbers { MAX_LITERAL_SIZE_AS_DATA } else { MAX_LITERAL_SIZE_AS_CODE }, 0);
        literal.walk(&mut |_| {
            size += 1;
            size <= most
        });
        if size <= most {
            return None;
        }
        let mut table = Table { types: self.types, text: Vec::new(), dynamic: Vec::new() };
        table.value(literal)?;
        let (ty, text) = (self.descriptor(literal.ty), Literal::byte_string(&table.text));
        let dynamic = table.dynamic.iter().map(|&ty| self.descriptor(ty));
        Some(quote!(rt::from_table(#ty, &[#(#dynamic),*], #text)))
    }
}

struct Table<'a> {
    types: &'a Types,
    text: Vec<u8>,
    dynamic: Vec<TypeId>,
}

impl Table<'_> {
    /// `None` if the value is not made of constants alone.
    fn value(&mut self, expr: &Expr) -> Option<()> {
        match (&expr.kind, self.types.underlying(expr.ty)) {
            (ExprKind::Zero, _) => self.word('_'),
            (ExprKind::Constant(Constant::Bool(value)), _) => self.word(value),
            (ExprKind::Constant(Constant::Int(value)), _) => self.word(value),
            (ExprKind::Constant(Constant::Float(value)), _) => {
                self.word(format_args!("{:?}", gopr_rational::round_to_f64(value)))
            }
            (ExprKind::Constant(Constant::Str(bytes)), _) => {
                self.word(bytes.len());
                self.text.extend_from_slice(bytes);
                self.word("");
            }
            (ExprKind::Struct(fields), Type::Struct(record)) if record.foreign.is_none() => {
                self.word('.');
                self.parts(
                    record.fields.len(),
                    fields.iter().map(|(position, value)| (*position, value)),
                )?;
            }
            (ExprKind::List(elements), ty) => {
                let elements = elements.iter().map(|(index, value)| (*index as usize, value));
                let length = match ty {
                    Type::Array(length, _) => *length as usize,
                    _ => elements.clone().map(|(index, _)| index + 1).max().unwrap_or(0),
                };
                // The zeros of a sparse list cost nothing as code.
                (length / 4 <= elements.len()).then_some(())?;
                if matches!(ty, Type::Array(..)) {
                    self.word('.')
                } else {
                    self.word(length)
                }
                self.parts(length, elements)?;
            }
            (ExprKind::Map(entries), _) => {
                self.word(entries.len());
                entries
                    .iter()
                    .try_for_each(|(key, value)| self.value(key).and(self.value(value)))?;
            }
            (ExprKind::AddressOf(target), _) if !target.is_place(self.types) => {
                self.word('&');
                self.value(target)?;
            }
            (ExprKind::Convert(from), Type::Interface(_)) if !self.types.is_interface(from.ty) => {
                let position = self.dynamic.iter().position(|&ty| ty == from.ty);
                self.word(position.unwrap_or(self.dynamic.len()));
                self.dynamic.extend(position.is_none().then_some(from.ty));
                self.value(from)?;
            }
            (ExprKind::Convert(from), to) if self.types.underlying(from.ty) == to => {
                self.value(from)?
            }
            _ => return None,
        }
        Some(())
    }

    fn parts<'e>(
        &mut self,
        count: usize,
        given: impl Iterator<Item = (usize, &'e Expr)>,
    ) -> Option<()> {
        let mut parts = vec![None; count];
        given.for_each(|(position, value)| parts[position] = Some(value));
        for part in parts {
            match part {
                Some(value) => self.value(value)?,
                None => self.word('_'),
            }
        }
        Some(())
    }

    fn word(&mut self, word: impl std::fmt::Display) {
        write!(self.text, "{word} ").expect("a vector takes any bytes");
    }
}
