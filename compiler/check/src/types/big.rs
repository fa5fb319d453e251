//! `bigint` and `bigrat`: ordinary types of a standard package, except that constants become them.
//!
//! A constant written with `r` is untyped like any other, with one of them as its default type.

use gopr_source::Span;
use gopr_tree::{Basic, Expr, Member, Type, TypeId};

use super::constant;
use super::untyped::{UNTYPED_FLOAT, UNTYPED_INT};
use crate::checker::build::{self, as_constant};
use crate::checker::{Checked, Checker};
use crate::expressions::{Arguments, Callable};

const PACKAGE: &str = "gopr/big";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Big {
    Int,
    Rat,
}

impl Big {
    const ALL: [Big; 2] = [Big::Int, Big::Rat];

    fn type_name(self) -> &'static str {
        match self {
            Big::Int => "Bigint",
            Big::Rat => "Bigrat",
        }
    }
}

/// By [`Big`]; each is known from its first use.
#[derive(Default)]
pub struct BigTypes {
    typed: [Option<TypeId>; 2],
    untyped: [Option<TypeId>; 2],
}

impl<'a> Checker<'a> {
    pub fn big_type(&mut self, kind: Big, span: Span) -> Checked<TypeId> {
        if let Some(ty) = self.facts.big.typed[kind as usize] {
            return Ok(ty);
        }
        let ty = self.library_type(PACKAGE, kind.type_name(), span)?;
        self.facts.big.typed[kind as usize] = Some(ty);
        Ok(ty)
    }

    pub fn typed_big(&self, ty: TypeId) -> Option<Big> {
        Big::ALL.into_iter().find(|&kind| self.facts.big.typed[kind as usize] == Some(ty))
    }

    pub fn untyped_big(&self, ty: TypeId) -> Option<Big> {
        Big::ALL.into_iter().find(|&kind| self.facts.big.untyped[kind as usize] == Some(ty))
    }

    /// The type of a constant that is written with `r`, and otherwise of this untyped type.
    pub fn untyped_big_like(&mut self, plain: TypeId) -> TypeId {
        let (kind, name, underlying) = match self.types().basic(plain) {
            Some(Basic::UntypedFloat) => (Big::Rat, "untyped bigrat", UNTYPED_FLOAT),
            Some(Basic::UntypedComplex) => return plain,
            _ => (Big::Int, "untyped bigint", UNTYPED_INT),
        };
        let types = &mut self.program.types;
        *self.facts.big.untyped[kind as usize].get_or_insert_with(|| {
            let ty = types.declare(name, "", None);
            types.set_underlying(ty, underlying);
            ty
        })
    }

    /// An untyped number as a big one.
    pub(super) fn big_value(&mut self, value: Expr, kind: Big) -> Checked<Expr> {
        let span = value.span;
        let Some(exact) = as_constant(&value) else {
            // In `bigint(1 << n)` it is the 1 that is big.
            return self.fail(
                error!(span, "a shift of a plain constant cannot become a big number")
                    .help("make the constant big, as in `1r << n`"),
            );
        };
        let text = match kind {
            Big::Int => constant::to_int(exact).map(|int| int.to_string()),
            Big::Rat => constant::to_real(exact).map(|real| real.to_string()),
        };
        let ty = self.big_type(kind, span)?;
        let text = text.or_else(|misfit| self.fail(self.misfit(exact, misfit, ty, span)))?;
        let parse = format!("Parse{}", kind.type_name());
        self.call_library(PACKAGE, &parse, vec![build::string(text, span)], span)
    }

    /// The functions that `bigint(…)` or `bigrat(…)` stands for.
    pub fn big_casts(&mut self, kind: Big, span: Span) -> Checked<Callable> {
        self.library_function(PACKAGE, &format!("{}_Cast", kind.type_name()), span)
    }

    /// `bigint(value)` or `bigrat(value)`.
    pub fn convert_to_big(&mut self, value: Expr, kind: Big, span: Span) -> Checked<Expr> {
        let value = match self.types().basic(value.ty).and_then(widest) {
            Some(wide) => self.converted(value, wide),
            None => value,
        };
        let casts = self.big_casts(kind, span)?;
        self.invoke(casts, Arguments::of(vec![value], span))
    }

    /// The method by which a package's type converts to a kind of number, if it has one.
    pub fn number_cast(&mut self, from: TypeId, to: TypeId) -> Option<gopr_tree::ForeignId> {
        let wide = widest(self.types().basic(to)?)?;
        if matches!(self.underlying(from), Type::Basic(_)) || !self.types().is_foreign(from) {
            return None;
        }
        let Member::Funcs(casts) =
            self.packages.select(&mut self.program.types, from, "Gop_Rcast")?
        else {
            return None;
        };
        casts.into_iter().find(|&cast| self.packages.function(cast).results == [wide])
    }
}

/// The type through which a typed number goes to and from a big one.
fn widest(basic: Basic) -> Option<TypeId> {
    let wide = match basic {
        Basic::Int128 | Basic::Uint128 => basic,
        _ if basic.is_untyped() => return None,
        _ if basic.is_unsigned() => Basic::Uint64,
        _ if basic.is_integer() => Basic::Int64,
        _ if basic.is_float() => Basic::Float64,
        _ => return None,
    };
    Some(TypeId::basic(wide))
}
