//! What a call into a package can do. Anything that its package does not rule out is assumed.

use gopr_tree::{Expr, ExprKind, ForeignFn, Program, Type, TypeId, Types};

use super::{Effect, is_copy, is_private};

#[derive(Clone, Copy)]
pub struct ForeignCall {
    effect: Effect,
    /// Its crate calls the program, and writes its variables, only through a call's arguments.
    uses_only_arguments: bool,
    /// It takes only data to format, as `fmt.Sprintf` and `errors.New` do.
    pub is_formatting: bool,
    /// It takes a `func()`, as `time.AfterFunc` and `WaitGroup.Go` do.
    pub may_start_goroutine: bool,
}

impl ForeignCall {
    pub fn classify(function: &ForeignFn, types: &Types) -> ForeignCall {
        let param_types = || function.params.iter().map(|param| param.ty);
        let is_pure = function.is_pure_on_scalars
            && !function.params.is_empty()
            && !function.results.is_empty()
            && param_types().all(|ty| types.basic(ty).is_some());
        let allocates = !function.results.iter().all(|&ty| is_copy(types, ty));
        let is_printable = |ty: TypeId| {
            let ty = if let Type::Slice(element) = types.get(ty) { *element } else { ty };
            types.basic(ty).is_some() || [TypeId::ANY, TypeId::ERROR].contains(&ty)
        };
        let is_procedure = |ty| {
            types.signature(ty).is_some_and(|it| it.params.is_empty() && it.results.is_empty())
        };
        ForeignCall {
            effect: if is_pure { Effect::LOUD.when(allocates) } else { Effect::UNKNOWN },
            uses_only_arguments: function.is_pure_on_scalars,
            is_formatting: function.is_pure_on_scalars && param_types().all(is_printable),
            may_start_goroutine: function.may_start_goroutines
                || function.go_rules && param_types().any(is_procedure),
        }
    }

    pub fn get_effect(self, arguments: &[Expr], program: &Program, has_goroutines: bool) -> Effect {
        // Other goroutines run if the call blocks.
        if !self.effect.calls_unknown_code || !self.uses_only_arguments || has_goroutines {
            return self.effect;
        }
        let effects = arguments.iter().map(|argument| get_argument_effect(argument, program));
        effects.fold(Effect::WRITES | Effect::LOUD, |all, effect| all | effect)
    }
}

/// What a package can do with `argument`.
fn get_argument_effect(argument: &Expr, program: &Program) -> Effect {
    let types = &program.types;
    let is_plain_scalar = |value: &Expr| match &value.kind {
        ExprKind::Convert(from) => {
            types.basic(from.ty).is_some()
                && types.named(from.ty).is_none_or(|_| {
                    !types.is_foreign(from.ty) && !program.method_sets.contains_key(&from.ty)
                })
        }
        _ => false,
    };
    match (&argument.kind, types.underlying(argument.ty)) {
        (ExprKind::Zero, Type::Slice(_)) | (_, Type::Basic(_)) => Effect::default(),
        (_, Type::Interface(_)) if is_plain_scalar(argument) => Effect::default(),
        (ExprKind::List(elements), _) if elements.iter().all(|(_, it)| is_plain_scalar(it)) => {
            Effect::default()
        }
        // Only a generic function accepts the program's own types, and it can only move them.
        (_, &Type::Slice(element))
            if types.basic(element).is_some()
                || is_private(types, element)
                    && types.signature(element).is_none()
                    && !types.is_interface(element) =>
        {
            Effect::storing(types, element)
        }
        _ => Effect::UNKNOWN,
    }
}
