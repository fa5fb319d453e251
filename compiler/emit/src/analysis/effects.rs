//! What running a piece of code can do, through all that it calls.

use std::ops::BitOr;

use gopr_tree::{
    BinaryOp, Block, Builtin, Callee, Expr, ExprKind, For, ForeignId, FuncId, Packages, Program,
    Stmt, StmtKind, Target, Type, TypeId, Types,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::call_effects::ForeignCall;
use super::call_graph::{CallGraph, CallTarget, get_func_node};
use super::cursors::advanced;
use super::{CountedLoop, Storage, Stores, Views, is_aggregate, is_copy, is_open};
use crate::visit::{Item, Tree, declared_by, root, written};

#[derive(Clone, Copy, Default)]
pub struct Effect {
    /// It may change what its caller can see.
    pub writes: bool,
    /// The variables among that; a map's entries are none.
    pub stores: Stores,
    /// It may allocate or block, so frees must not be put off while it runs.
    pub is_loud: bool,
    /// It reads references that a pin would spare it from counting.
    pub peeks: bool,
    /// It calls a function value or a package, and so may be part of a recursion that the call
    /// graph does not show.
    pub calls_unknown_code: bool,
    /// It has a preemption point or a `panic` argument, whose stores `stores` leaves out.
    has_hidden_stores: bool,
}

impl Effect {
    const NONE: Effect = Effect {
        writes: false,
        stores: Stores::NONE,
        is_loud: false,
        peeks: false,
        calls_unknown_code: false,
        has_hidden_stores: false,
    };
    pub(super) const WRITES: Effect = Effect { writes: true, ..Effect::NONE };
    pub(super) const LOUD: Effect = Effect { is_loud: true, ..Effect::NONE };
    const HIDDEN_STORES: Effect = Effect { has_hidden_stores: true, ..Effect::NONE };
    /// Other goroutines may run, but only a data race could show their stores.
    const PREEMPTS: Effect = Effect { is_loud: true, ..Effect::HIDDEN_STORES };
    /// Other goroutines may run and synchronise with this one.
    const YIELDS: Effect = Effect { writes: true, stores: Stores::ALL, ..Effect::LOUD };
    pub(super) const UNKNOWN: Effect = Effect { calls_unknown_code: true, ..Effect::YIELDS };

    pub(super) fn storing(types: &Types, ty: TypeId) -> Effect {
        Effect { stores: Stores::of(types, ty), ..Effect::WRITES }
    }

    pub(super) fn when(self, condition: bool) -> Effect {
        if condition { self } else { Effect::NONE }
    }

    /// `stores`, with those that matter only to memory safety.
    pub fn get_all_stores(self) -> Stores {
        if self.has_hidden_stores { Stores::ALL } else { self.stores }
    }

    /// Whether a function with this effect asks its caller for a pin.
    pub fn takes_pin(self) -> bool {
        self.peeks && !self.is_loud
    }
}

impl BitOr for Effect {
    type Output = Effect;

    fn bitor(self, other: Effect) -> Effect {
        Effect {
            writes: self.writes | other.writes,
            stores: self.stores | other.stores,
            is_loud: self.is_loud | other.is_loud,
            peeks: self.peeks | other.peeks,
            calls_unknown_code: self.calls_unknown_code | other.calls_unknown_code,
            has_hidden_stores: self.has_hidden_stores | other.has_hidden_stores,
        }
    }
}

pub struct Effects {
    /// By node of `calls`.
    nodes: Vec<Effect>,
    foreign: FxHashMap<ForeignId, ForeignCall>,
    pub calls: CallGraph,
    recursive: FxHashSet<FuncId>,
    /// Functions that must keep their frames; see the runtime's `Frame`.
    tail_recursive: FxHashSet<FuncId>,
    /// The methods that packages may call.
    pub dynamic_methods: FxHashSet<String>,
    /// Whether it calls a package whose values may do something when they are dropped.
    pub has_rust_values: bool,
    /// Whether it may start a goroutine, so that its loops and recursions must be preemptible.
    pub has_goroutines: bool,
    /// Empty until lowering has finished.
    pub views: Views,
}

impl Effects {
    pub fn of(
        program: &Program,
        packages: &dyn Packages,
        storage: &Storage,
        dynamic_methods: Vec<String>,
    ) -> Effects {
        let calls = CallGraph::of(program);
        let mut effects = Effects {
            nodes: Vec::new(),
            foreign: FxHashMap::default(),
            calls,
            recursive: FxHashSet::default(),
            tail_recursive: FxHashSet::default(),
            dynamic_methods: dynamic_methods.into_iter().collect(),
            has_rust_values: false,
            has_goroutines: false,
            views: Views::default(),
        };
        program.each(|item| {
            if let Item::Expr(Expr { kind: ExprKind::Call(Callee::Foreign(id), _), .. }) = item {
                let call = ForeignCall::classify(packages.function(*id), &program.types);
                effects.foreign.insert(*id, call);
                effects.has_goroutines |= call.may_start_goroutine;
                effects.has_rust_values |= !packages.function(*id).go_rules;
            }
            effects.has_goroutines |=
                matches!(item, Item::Stmt(Stmt { kind: StmtKind::Go(_), .. }));
        });
        effects.summarise_funcs(program, storage);
        effects
    }

    /// A read that is a view needs no pin, which changes what each function asks for.
    pub fn set_views(&mut self, views: Views, program: &Program, storage: &Storage) {
        self.views = views;
        self.summarise_funcs(program, storage);
    }

    fn summarise_funcs(&mut self, program: &Program, storage: &Storage) {
        self.nodes = vec![Effect::NONE; self.calls.count_nodes()];
        // Callees come first, and functions that call each other share one effect.
        for nodes in self.calls.list_components() {
            let (mut group, mut dispatched) = (Vec::new(), Effect::NONE);
            for &node in &nodes {
                match self.calls.get_target(node) {
                    CallTarget::Func(func) => group.push(*func),
                    CallTarget::Dispatch(methods) => {
                        let each = methods.iter().map(|&(_, func)| self.of_func(func));
                        dispatched =
                            dispatched | each.reduce(BitOr::bitor).unwrap_or(Effect::UNKNOWN);
                    }
                }
            }
            let entries = self.calls.find_entries(&group);
            let effect = group.iter().fold(dispatched, |effect, &func| {
                let body = &program.func(func).body;
                let boxes = body.params.iter().chain(&body.results).any(|&v| storage.is_boxed(v));
                effect | self.of_tree(&body.block[..], program, storage) | Effect::LOUD.when(boxes)
            });
            let recurses = |stmt: &Stmt| {
                let mut calls = 0;
                stmt.each_expr(|expr| {
                    calls +=
                        self.calls.find_callee(expr).is_some_and(|it| entries.contains(&it)) as u32
                });
                calls
            };
            let blocks = || group.iter().map(|&func| (func, &program.func(func).body.block));
            let is_recursive =
                blocks().any(|(_, block)| block.iter().any(|stmt| recurses(stmt) > 0));
            let tails = blocks()
                .filter(|(_, block)| is_recursive && ends_in_lone_call(block, true, &recurses));
            let tails: Vec<_> = tails.map(|(func, _)| func).collect();
            self.tail_recursive.extend(tails);
            self.recursive.extend(group.iter().filter(|_| is_recursive));
            let effect = effect | Effect::PREEMPTS.when(is_recursive && self.has_goroutines);
            nodes.iter().for_each(|node| self.nodes[node.index()] = effect);
        }
    }

    pub fn of_func(&self, func: FuncId) -> Effect {
        self.nodes[get_func_node(func).index()]
    }

    /// Whether it calls itself, or is a method that a package calls and that calls unknown code.
    pub fn may_recurse(&self, program: &Program, id: FuncId) -> bool {
        let func = program.func(id);
        let is_dynamic =
            func.owner.is_some() && !func.is_wrapper && self.dynamic_methods.contains(&func.name);
        self.recursive.contains(&id) || is_dynamic && self.of_func(id).calls_unknown_code
    }

    pub fn is_recursive(&self, func: FuncId) -> bool {
        self.recursive.contains(&func)
    }

    pub fn is_tail_recursive(&self, func: FuncId) -> bool {
        self.tail_recursive.contains(&func)
    }

    /// Whether the loop needs a preemption point.
    pub fn is_preemptible(&self, header: &For, storage: &Storage, types: &Types) -> bool {
        self.has_goroutines
            && !CountedLoop::recognise(header, storage, types).is_some_and(|it| it.is_short(header))
    }

    pub fn of_method(&self, interface: TypeId, name: &str) -> Effect {
        self.nodes[self.calls.get_dispatch_node(interface, name).index()]
    }

    pub fn of_tree<T: Tree + ?Sized>(
        &self,
        tree: &T,
        program: &Program,
        storage: &Storage,
    ) -> Effect {
        let mut effect = Effect::NONE;
        tree.walk(&mut |item| {
            effect = effect | self.of_item(item, program, storage);
            let panic = item.as_expr().filter(|it| self.is_plain_panic(it));
            effect = effect | Effect::HIDDEN_STORES.when(panic.is_some_and(reads_after_call));
            !item.is_closure() && panic.is_none()
        });
        effect
    }

    /// Whether it is a `panic` whose argument only reads and formats values. The effects of such an
    /// argument are left out, because only the argument itself runs after them: it uses neither
    /// hoisted reads nor aliases.
    fn is_plain_panic(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Builtin(Builtin::Panic | Builtin::Raise, _))
            && !expr.has_expr(|kind| match kind {
                ExprKind::Call(Callee::Foreign(id), _) => !self.foreign[id].is_formatting,
                ExprKind::Call(..) | ExprKind::Receive(_) | ExprKind::Block(..) => true,
                _ => false,
            })
    }

    /// Of the item itself, apart from its operands.
    pub fn of_item(&self, item: Item<'_>, program: &Program, storage: &Storage) -> Effect {
        let types = &program.types;
        let expr = match item {
            Item::Expr(expr) => expr,
            Item::Stmt(Stmt { kind: StmtKind::For(header), .. }) => {
                // Only a loop that is not counted can be waiting for another goroutine's store.
                let is_counted = || CountedLoop::recognise(header, storage, types).is_some();
                return match self.is_preemptible(header, storage, types) {
                    true if is_counted() => Effect::PREEMPTS,
                    is_preemptible => Effect::YIELDS.when(is_preemptible),
                };
            }
            Item::Stmt(stmt @ Stmt { kind: StmtKind::Range(_) | StmtKind::Label(_), .. }) => {
                return self.of_stmt(stmt, types, storage)
                    | Effect::YIELDS.when(self.has_goroutines);
            }
            Item::Stmt(stmt) => return self.of_stmt(stmt, types, storage),
        };
        let is_string = |ty| types.basic(ty).is_some_and(|basic| basic.is_string());
        let peeks = |operand: &Expr| {
            let is_reference = !is_copy(types, operand.ty) && !is_aggregate(types, operand.ty);
            let is_counted = storage.is_cell(operand, types) && !self.views.is_view(operand);
            Effect { peeks: is_reference && is_counted, ..Effect::NONE }
        };
        let storing_elements = |collection: &Expr| {
            Effect::storing(types, types.element(collection.ty).expect("it has elements"))
        };
        let all_peek =
            |operands: &[Expr]| operands.iter().map(peeks).fold(Effect::NONE, BitOr::bitor);
        match &expr.kind {
            ExprKind::Call(Callee::Func(func), arguments) => {
                self.of_func(*func) | all_peek(arguments)
            }
            ExprKind::Call(Callee::Interface(name), arguments) => {
                let own = self.of_method(arguments[0].ty, name) | all_peek(arguments);
                // Of a package's methods, only those of its own interfaces block or allocate much.
                let is_loud = self.dynamic_methods.contains(name);
                own | Effect { is_loud, ..Effect::UNKNOWN }.when(is_open(types, arguments[0].ty))
            }
            ExprKind::Call(Callee::Foreign(id), arguments) => {
                self.foreign[id].get_effect(arguments, program, self.has_goroutines)
            }
            ExprKind::Call(Callee::Value(_), _) => Effect::UNKNOWN,
            ExprKind::Receive(_) => Effect::YIELDS,
            ExprKind::Builtin(builtin, operands) => match builtin {
                Builtin::Close => Effect::YIELDS,
                Builtin::Len => {
                    Effect::YIELDS.when(matches!(types.underlying(operands[0].ty), Type::Chan(..)))
                }
                Builtin::Append | Builtin::AppendAll => {
                    storing_elements(&operands[0]) | Effect::LOUD
                }
                Builtin::Copy | Builtin::Clear => storing_elements(&operands[0]),
                Builtin::Delete => Effect::WRITES,
                Builtin::Panic
                | Builtin::Raise
                | Builtin::Unwind
                | Builtin::Recover
                | Builtin::Forfeit => Effect::WRITES,
                Builtin::Recursing => Effect::HIDDEN_STORES.when(self.has_goroutines),
                Builtin::Make => Effect::LOUD,
                Builtin::Cap
                | Builtin::Min
                | Builtin::Max
                | Builtin::Complex
                | Builtin::Real
                | Builtin::Imag
                | Builtin::Narrow
                | Builtin::IsRaised
                | Builtin::RequireFunction
                | Builtin::BeginIteration
                | Builtin::FinishIteration => Effect::NONE,
            },
            ExprKind::Deref(base) => peeks(base),
            // The runtime reaches a number in a slice without counting the slice.
            ExprKind::Index(slice, _) if is_number_in(slice, types) => Effect::NONE,
            ExprKind::Index(left, right) => peeks(left) | peeks(right),
            ExprKind::Binary(op, left, right) if op.is_comparison() => peeks(left) | peeks(right),
            ExprKind::Is(base, _) | ExprKind::Assert(base, _) => peeks(base),
            ExprKind::Closure(_) | ExprKind::Map(_) => Effect::LOUD,
            ExprKind::AddressOf(place) => Effect::LOUD.when(!place.is_place(types)),
            ExprKind::List(_) => Effect::LOUD.when(!is_aggregate(types, expr.ty)),
            ExprKind::Binary(BinaryOp::Add, ..) => Effect::LOUD.when(is_string(expr.ty)),
            ExprKind::Convert(from) if types.is_interface(expr.ty) => {
                let is_word = is_copy(types, from.ty)
                    || matches!(types.underlying(from.ty), Type::Pointer(_));
                Effect::LOUD.when(!is_word && !types.is_interface(from.ty))
            }
            ExprKind::Convert(from) => Effect::LOUD.when(is_string(from.ty) != is_string(expr.ty)),
            ExprKind::Constant(_)
            | ExprKind::Zero
            | ExprKind::Local(_)
            | ExprKind::Global(_)
            | ExprKind::Func(_)
            | ExprKind::Field(..)
            | ExprKind::Slice(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Struct(_)
            | ExprKind::Results(_)
            | ExprKind::Block(..) => Effect::NONE,
        }
    }

    fn of_stmt(&self, stmt: &Stmt, types: &Types, storage: &Storage) -> Effect {
        let is_shared =
            |place: &Expr| root(place, types).is_none_or(|local| storage.is_boxed(local));
        let boxes = Item::Stmt(stmt).declared().iter().any(|&local| storage.is_boxed(local));
        let own = match &stmt.kind {
            StmtKind::Send { .. } | StmtKind::Select(_) | StmtKind::Go(_) => Effect::YIELDS,
            StmtKind::Guarded { .. } => Effect::UNKNOWN,
            StmtKind::Assign { targets, values }
                if !targets.iter().any(|t| matches!(t, Target::Place(_))) =>
            {
                let is_counted = |value: &Expr| match &value.kind {
                    ExprKind::AddressOf(place) => place.is_place(types),
                    _ => {
                        root(value, types).is_none()
                            && value.is_place(types)
                            && !is_copy(types, value.ty)
                    }
                };
                let needs_guard =
                    targets.iter().filter_map(declared_by).any(|it| self.views.needs_guard(it));
                Effect { peeks: needs_guard && values.iter().any(is_counted), ..Effect::NONE }
            }
            StmtKind::Update { target, .. } => Effect {
                is_loud: !is_copy(types, target.ty),
                peeks: matches!(&target.kind, ExprKind::Index(base, _) if storage.is_cell(base, types) && !self.views.is_view(base)),
                ..Effect::NONE
            },
            _ => Effect { peeks: advanced(stmt, types, storage).next().is_some(), ..Effect::NONE },
        };
        let store = |place: &Expr| match place.is_place(types) {
            true => Effect::storing(types, place.ty).when(is_shared(place)),
            false => Effect::WRITES,
        };
        written(stmt).map(store).fold(own | Effect::LOUD.when(boxes), BitOr::bitor)
    }
}

fn is_number_in(slice: &Expr, types: &Types) -> bool {
    matches!(types.underlying(slice.ty), Type::Slice(element) if is_copy(types, *element))
}

/// Whether the argument of `panic` may use a variable during or after a call, which may run methods.
fn reads_after_call(panic: &Expr) -> bool {
    let has_call = |expr: &Expr| expr.has_expr(|kind| matches!(kind, ExprKind::Call(..)));
    match &panic.kind {
        ExprKind::Builtin(_, operands) if let [operand] = &operands[..] => {
            reads_after_call(operand)
        }
        ExprKind::Convert(operand) => reads_after_call(operand),
        ExprKind::Call(_, arguments) => !arguments.iter().all(|argument| {
            matches!(argument.kind, ExprKind::Constant(_) | ExprKind::Zero | ExprKind::List(_))
                && !has_call(argument)
        }),
        _ => has_call(panic),
    }
}

/// Whether some path ends in a recursive call that is its only one: with two, the first would
/// overflow the stack whatever becomes of the second. `is_last` says that the function ends here.
fn ends_in_lone_call(block: &Block, is_last: bool, recursive_calls: &dyn Fn(&Stmt) -> u32) -> bool {
    let mut earlier = 0;
    for (position, stmt) in block.iter().enumerate() {
        let next = block.get(position + 1).map(|next| &next.kind);
        let is_last = next.map_or(is_last, |next| matches!(next, StmtKind::Return(_)));
        let mut is_compound = false;
        let mut found = false;
        stmt.children(&mut |child| {
            if let gopr_tree::Node::Block(inner) = child {
                is_compound = true;
                found |= ends_in_lone_call(inner, is_last, recursive_calls);
            }
        });
        if !is_compound {
            let calls = recursive_calls(stmt);
            found = calls == 1 && (is_last || matches!(stmt.kind, StmtKind::Return(_)));
            earlier += if found { 0 } else { calls };
        }
        if found && earlier == 0 {
            return true;
        }
    }
    false
}
