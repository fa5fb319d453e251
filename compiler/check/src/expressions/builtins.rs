//! Go's built-in functions.

use gopr_source::Span;
use gopr_syntax::ast;
use gopr_tree::{Basic, BinaryOp, Builtin, Direction, Expr, ExprKind, Operator, Type, TypeId};

use super::calls::{Argument, Arguments};
use super::depends_on_context;
use super::entity::Entity;
use super::index::{constant_index, find_constant_length};
use crate::checker::build::{self, as_constant, has_effects};
use crate::checker::{Checked, Checker, all, counted};
use crate::names::Position;
use crate::types::constant;
use crate::types::{Purpose, Slot, UNTYPED_COMPLEX, UNTYPED_FLOAT};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinFn {
    New,
    Core(Builtin),
}

impl BuiltinFn {
    /// The least and the most arguments, and what they are.
    fn parameters(self) -> (usize, usize, &'static str) {
        use Builtin::*;
        match self {
            BuiltinFn::New => (1, 1, "Type"),
            BuiltinFn::Core(Append | AppendAll) => (1, usize::MAX, "list, elements..."),
            BuiltinFn::Core(Min | Max) => (1, usize::MAX, "a, b, ..."),
            BuiltinFn::Core(Make) => (1, 3, "Type, length, capacity"),
            BuiltinFn::Core(Copy) => (2, 2, "to, from"),
            BuiltinFn::Core(Delete) => (2, 2, "map, key"),
            BuiltinFn::Core(Complex) => (2, 2, "real, imaginary"),
            BuiltinFn::Core(Close) => (1, 1, "channel"),
            BuiltinFn::Core(Recover) => (0, 0, ""),
            BuiltinFn::Core(
                Len | Cap | Clear | Real | Imag | Panic | Narrow | Forfeit | Recursing
                | BeginIteration | FinishIteration | Raise | IsRaised | Unwind | RequireFunction,
            ) => (1, 1, "value"),
        }
    }
}

fn node(builtin: Builtin, operands: Vec<Expr>, ty: TypeId, span: Span) -> Expr {
    Expr::new(ExprKind::Builtin(builtin, operands), ty, span)
}

impl<'a> Checker<'a> {
    pub(super) fn call_builtin(
        &mut self,
        function: BuiltinFn,
        call: &'a ast::Call,
        span: Span,
    ) -> Checked<Expr> {
        let name = call.callee.span;
        if let Some(keyword) = call.keywords.first() {
            return self.fail(error!(
                keyword.name.span,
                "{} takes no keyword arguments",
                self.quote(name)
            ));
        }
        if let Some(dots) = call.spread.filter(|_| function != BuiltinFn::Core(Builtin::Append)) {
            return self.fail(error!(
                dots,
                "{} cannot take a list spread with `...`",
                self.quote(name)
            ));
        }
        let mut prelude = Vec::new();
        let arguments = match function {
            BuiltinFn::New | BuiltinFn::Core(Builtin::Make) => Arguments::written(call, span),
            BuiltinFn::Core(_) => self.arguments(call, span, &mut prelude)?,
        };
        let (least, most, parameters) = function.parameters();
        let given = arguments.values.len();
        if !(least..=most).contains(&given) {
            let bound = match () {
                _ if least == most => "",
                _ if given < least => "at least ",
                _ => "at most ",
            };
            let takes = counted(given.clamp(least, most), "argument");
            return self.fail(
                error!(
                    span,
                    "{} takes {bound}{takes}, but this call passes {given}",
                    self.quote(name)
                )
                .note(format!("it is `{}({parameters})`", self.code(name))),
            );
        }
        let value = match function {
            BuiltinFn::New => self.new_variable(&call.args[0], span),
            BuiltinFn::Core(Builtin::Make) => self.make(&call.args[0], &call.args[1..], span),
            BuiltinFn::Core(builtin) => self.apply_builtin(builtin, name, arguments),
        }?;
        Ok(build::after(prelude, value))
    }

    fn apply_builtin(
        &mut self,
        builtin: Builtin,
        name: Span,
        arguments: Arguments<'a>,
    ) -> Checked<Expr> {
        let Arguments { values, spread, span, timing, .. } = arguments;
        let mut values = values.into_iter();
        let Some(first) = values.next() else {
            return Ok(node(builtin, vec![], TypeId::ANY, span));
        };
        if builtin == Builtin::Panic {
            let value = self.argument_for(first, Slot::new(TypeId::ANY, Purpose::Value))?;
            return Ok(node(builtin, vec![value], TypeId::VOID, span));
        }
        let first = self.argument_value(first)?;
        let mut rest: Vec<_> = values.collect();
        match (builtin, self.underlying(first.ty).clone()) {
            (Builtin::Len | Builtin::Cap, _) => self.length(builtin, first, span),
            (Builtin::Append, Type::Slice(_)) => self.append(first, rest, spread, span),
            (Builtin::Append, _) => self.wrong_operand(name, "a list first", &first),
            (Builtin::Copy, Type::Slice(element)) => {
                let source = self.elements_of(rest.remove(0), element)?;
                self.writing_back(
                    node(builtin, vec![first, source], TypeId::INT, span),
                    false,
                    timing,
                )
            }
            (Builtin::Copy, _) => self.wrong_operand(name, "a list to copy into", &first),
            (Builtin::Delete, Type::Abstract(_))
                if let Some(key) = self.find_common_key(first.ty) =>
            {
                let key = self.argument_for(rest.remove(0), Slot::new(key, Purpose::Key))?;
                Ok(node(builtin, vec![first, key], TypeId::VOID, span))
            }
            (Builtin::Clear | Builtin::Close, Type::Abstract(_))
                if self.supports_builtin(builtin, first.ty) =>
            {
                Ok(node(builtin, vec![first], TypeId::VOID, span))
            }
            (Builtin::Delete, Type::Map(key, _)) => {
                let key = self.argument_for(rest.remove(0), Slot::new(key, Purpose::Key))?;
                if let Some(remove) = self.in_collection(&first, |it| it.remove) {
                    return self.invoke(remove, Arguments::of(vec![key], span));
                }
                self.writing_back(
                    node(builtin, vec![first, key], TypeId::VOID, span),
                    false,
                    timing,
                )
            }
            (Builtin::Delete, _) => self.wrong_operand(name, "a map first", &first),
            (Builtin::Clear, Type::Map(..) | Type::Slice(_))
            | (Builtin::Close, Type::Chan(Direction::Both | Direction::Send, _)) => {
                self.writing_back(node(builtin, vec![first], TypeId::VOID, span), false, timing)
            }
            (Builtin::Clear, _) => self.wrong_operand(name, "a map or a list", &first),
            (Builtin::Close, _) => self.wrong_operand(name, "a channel that can send", &first),
            (Builtin::Real | Builtin::Imag, _) => self.complex_part(builtin, name, first, span),
            _ => {
                let rest = all(rest.into_iter().map(|argument| self.argument_value(argument)))?;
                let operands = self.of_one_type(name, [first].into_iter().chain(rest).collect())?;
                match builtin {
                    Builtin::Complex => self.complex(name, operands, span),
                    _ => self.extreme(builtin, name, operands, span),
                }
            }
        }
    }

    fn wrong_operand<T>(&mut self, name: Span, wanted: &str, value: &Expr) -> Checked<T> {
        self.fail(error!(
            value.span,
            "{} takes {wanted}, but {}",
            self.quote(name),
            self.describe(value)
        ))
    }

    /// `len` or `cap`.
    pub fn length(&mut self, builtin: Builtin, value: Expr, span: Span) -> Checked<Expr> {
        if self.supports_builtin(builtin, value.ty) {
            return Ok(node(builtin, vec![value], TypeId::INT, span));
        }
        let is_len = builtin == Builtin::Len;
        let is_array = find_constant_length(self.types(), &value).is_some()
            && !self.types().is(value.ty, Basic::is_string);
        if let Some(length) =
            find_constant_length(self.types(), &value).filter(|_| is_len || is_array)
        {
            let effects = if has_effects(&value) { vec![build::evaluate(value)] } else { vec![] };
            return Ok(build::after(effects, build::int(length, span)));
        }
        if let Some(len) = self.in_collection(&value, |it| Some(it.len)).filter(|_| is_len) {
            return self.invoke(len, Arguments::of(vec![], span));
        }
        match self.underlying(value.ty) {
            Type::Slice(_) | Type::Chan(..) => {}
            Type::Map(..) | Type::Basic(Basic::String) if is_len => {}
            _ => {
                if let Some(len) =
                    self.rust_operator(Operator::Len, value.ty, span).filter(|_| is_len)
                {
                    return self.invoke(len.on(value), Arguments::of(vec![], span));
                }
                let measure = if is_len { "length" } else { "capacity" };
                return self.fail(error!(
                    value.span,
                    "{}, which has no {measure}",
                    self.describe(&value)
                ));
            }
        }
        Ok(node(builtin, vec![value], TypeId::INT, span))
    }

    /// `append(list, elements...)`, for a `list` that is a slice.
    pub fn append(
        &mut self,
        list: Expr,
        mut elements: Vec<Argument<'a>>,
        spread: Option<Span>,
        span: Span,
    ) -> Checked<Expr> {
        let (ty, element) = (list.ty, self.types().element(list.ty).unwrap_or(TypeId::INVALID));
        match spread {
            Some(_) if elements.len() == 1 => {
                let more = self.elements_of(elements.remove(0), element)?;
                Ok(node(Builtin::AppendAll, vec![list, more], ty, span))
            }
            Some(dots) => self.fail(error!(dots, "with `...`, exactly one list can be appended")),
            None => {
                let slot = Slot::new(element, Purpose::Element);
                let mut operands =
                    all(elements.into_iter().map(|value| self.argument_for(value, slot)))?;
                operands.insert(0, list);
                Ok(node(Builtin::Append, operands, ty, span))
            }
        }
    }

    /// A slice of these elements, or a string if they are bytes.
    fn elements_of(&mut self, source: Argument<'a>, element: TypeId) -> Checked<Expr> {
        let slot = Slot::new(self.intern(Type::Slice(element)), Purpose::Value);
        let source = match source {
            Argument::Written(expr) => self.value_with_hint(expr, Some(slot))?,
            Argument::Value(value) | Argument::Receiver(value) => value,
        };
        let is_text =
            self.types().is(source.ty, Basic::is_string) || self.is_byte_string(source.ty);
        match element == TypeId::BYTE && is_text {
            true => self.with_default_type(source),
            false => self.coerce(source, slot),
        }
    }

    /// `new(T)`, or `new(value)`.
    fn new_variable(&mut self, argument: &'a ast::Expr, span: Span) -> Checked<Expr> {
        let entity = match self.trial(|checker| checker.type_argument(argument)).0 {
            Ok(_) => Entity::Type(self.type_argument(argument)?),
            Err(_) if depends_on_context(argument) => Entity::Value(self.value(argument)?),
            Err(_) => self.entity(argument, Position::Value)?,
        };
        let value = match entity {
            Entity::Type(ty) => {
                self.reject_constraint(ty, argument.span)?;
                self.valid(ty)?;
                self.initial_value(ty, span)
            }
            entity => {
                let value = self.entity_value(entity, argument.span)?;
                let value = self.with_default_type(value)?;
                let ty = self.storable(value.ty, span)?;
                if value.is_place(self.types()) {
                    build::wrap(ExprKind::Convert, value, ty)
                } else {
                    value
                }
            }
        };
        Ok(self.address_of(value))
    }

    fn make(&mut self, ty: &'a ast::Expr, sizes: &'a [ast::Expr], span: Span) -> Checked<Expr> {
        let (written, ty) = (ty.span, self.type_argument(ty)?);
        let name = self.types().show(ty);
        match (self.underlying(ty), sizes) {
            (Type::Slice(_), []) => {
                let help = format!("give one, as in `make({name}, 0)`");
                return self.fail(error!(span, "`make` needs a length for a list").help(help));
            }
            (Type::Map(..) | Type::Chan(..), [_, extra]) => {
                return self.fail(error!(extra.span, "`make` takes at most one size for `{name}`"));
            }
            (Type::Slice(_) | Type::Map(..) | Type::Chan(..), _) => {}
            _ => {
                return self.fail(
                    error!(written, "`make` makes lists, maps and channels, but not `{name}`")
                        .help(format!("declare a variable instead: `var x {name}`")),
                );
            }
        }
        let sizes = all(sizes.iter().map(|size| self.position(size, "a size")))?;
        if let [length, capacity] = &sizes[..]
            && let (Some(length), Some(capacity)) =
                (constant_index(length), constant_index(capacity))
            && length > capacity
        {
            return self
                .fail(error!(span, "the length {length} is more than the capacity {capacity}"));
        }
        Ok(node(Builtin::Make, sizes, ty, span))
    }

    /// Gives the operands of the builtin `name` the type that they share, which may be untyped.
    pub fn of_one_type(&mut self, name: Span, operands: Vec<Expr>) -> Checked<Vec<Expr>> {
        let mut ty = operands[0].ty;
        for operand in &operands[1..] {
            let Some(shared) = self.shared_type(ty, operand.ty) else {
                let (name, first, second) =
                    (self.quote(name), self.describe(&operands[0]), self.describe(operand));
                let diagnostic = error!(
                    operand.span,
                    "{name} needs values of one type, but {first} and {second}"
                );
                let diagnostic = self.with_repair(diagnostic, operand, ty);
                return self.fail(diagnostic);
            };
            ty = shared;
        }
        all(operands.into_iter().map(|operand| self.settle(operand, ty)))
    }

    /// `min` or `max`.
    fn extreme(
        &mut self,
        builtin: Builtin,
        name: Span,
        operands: Vec<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        if !self.types().is(operands[0].ty, Basic::is_ordered) {
            return self.wrong_operand(name, "numbers or strings", &operands[0]);
        }
        if let Some(constants) = operands.iter().map(as_constant).collect::<Option<Vec<_>>>() {
            let beats = if builtin == Builtin::Min { BinaryOp::Lt } else { BinaryOp::Gt };
            let better =
                |best, next| if constant::compare(beats, next, best) { next } else { best };
            let best = constants[1..].iter().copied().fold(constants[0], better);
            return Ok(build::constant(best.clone(), operands[0].ty, span));
        }
        let operands = all(operands.into_iter().map(|operand| self.with_default_type(operand)))?;
        let ty = operands[0].ty;
        Ok(node(builtin, operands, ty, span))
    }

    fn complex(&mut self, name: Span, operands: Vec<Expr>, span: Span) -> Checked<Expr> {
        let are_constants = operands.iter().all(|operand| as_constant(operand).is_some());
        let (part, ty) = match self.types().basic(operands[0].ty) {
            Some(Basic::Float32) => (operands[0].ty, TypeId::basic(Basic::Complex64)),
            Some(Basic::Float64) => (operands[0].ty, TypeId::basic(Basic::Complex128)),
            Some(basic) if basic.is_untyped() && basic.is_numeric() => match are_constants {
                true => (UNTYPED_FLOAT, UNTYPED_COMPLEX),
                false => (TypeId::FLOAT64, TypeId::basic(Basic::Complex128)),
            },
            _ => return self.wrong_operand(name, "floating-point numbers", &operands[0]),
        };
        let operands = all(operands.into_iter().map(|operand| self.settle(operand, part)))?;
        let exact = |operand| as_constant(operand).and_then(|value| constant::to_real(value).ok());
        match (exact(&operands[0]), exact(&operands[1])) {
            (Some(real), Some(imaginary)) => {
                Ok(build::constant(constant::complex(real, imaginary), ty, span))
            }
            _ => Ok(node(Builtin::Complex, operands, ty, span)),
        }
    }

    /// `real` or `imag`.
    fn complex_part(
        &mut self,
        builtin: Builtin,
        name: Span,
        value: Expr,
        span: Span,
    ) -> Checked<Expr> {
        let parts = as_constant(&value).and_then(|value| constant::parts(value).ok());
        let ty = match self.types().basic(value.ty) {
            Some(Basic::Complex64) => TypeId::basic(Basic::Float32),
            Some(Basic::Complex128) => TypeId::FLOAT64,
            Some(basic) if basic.is_untyped() && parts.is_some() => UNTYPED_FLOAT,
            _ => return self.wrong_operand(name, "a complex number", &value),
        };
        Ok(match parts {
            Some((real, imaginary)) => {
                let part = if builtin == Builtin::Real { real } else { imaginary };
                build::constant(constant::float(part), ty, span)
            }
            None => node(builtin, vec![value], ty, span),
        })
    }
}
