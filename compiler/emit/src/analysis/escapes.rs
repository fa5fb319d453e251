//! Finds the slices and variables that need no heap object, because no reference to them outlives
//! the block or the call for which they are made.
//!
//! Each use of a pointer or a slice is an edge from where its value may come from to where it goes.
//! Any use that is not known to be harmless leads to the heap. The runtime does not count references
//! to the stack, so memory safety depends on this analysis.

use gopr_tree::{
    Builtin, Callee, Constant, Expr, ExprKind, FuncId, LocalId, Node, Packages, Passing, Program,
    Slicing, Stmt, StmtKind, Target, Type, TypeId,
};
use num_traits::ToPrimitive;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Storage;
use super::layout::count_parts;
use crate::visit::as_local;

/// The most numbers, strings and references that one value may occupy on the stack.
const MAX_STACK_PARTS: u64 = 256;
/// A longer literal is written as a table.
const MAX_LITERAL_LENGTH: usize = 32;

/// Expressions are known by address, so this holds only while the tree stays as it is.
#[derive(Default)]
pub struct Escapes {
    /// Allocations that end with the call whose argument they are.
    arguments: FxHashSet<*const Expr>,
    /// Allocations that end with the scope of the local that they initialise, and the literals that
    /// are their elements.
    initializers: FxHashSet<*const Expr>,
    /// Boxed locals whose address ends with their scope.
    variables: FxHashSet<LocalId>,
}

impl Escapes {
    /// Code that runs once is left alone, since it gains nothing.
    pub fn of(
        program: &Program,
        packages: &dyn Packages,
        storage: &Storage,
        repeated: &FxHashSet<FuncId>,
    ) -> Escapes {
        let (sources, candidates) = Default::default();
        let mut survey =
            Survey { program, packages, storage, sources, candidates, is_repeated: false };
        for (func, id) in program.funcs.iter().zip((0..).map(FuncId)) {
            survey.is_repeated = repeated.contains(&id);
            if survey.is_repeated {
                func.body.params.iter().for_each(|&param| survey.add_variable_candidate(param));
            }
            survey.visit_node(Node::Block(&func.body.block));
        }
        let (mut escaping, mut pending) = (FxHashSet::default(), vec![Location::Heap]);
        while let Some(location) = pending.pop() {
            if escaping.insert(location) {
                pending.extend(survey.sources.remove(&location).into_iter().flatten());
            }
        }
        let mut escapes = Escapes::default();
        for (candidate, _) in survey.candidates.iter().filter(|(_, it)| !escaping.contains(it)) {
            match *candidate {
                Candidate::Argument(expr) => escapes.arguments.insert(expr),
                Candidate::Initializer(expr) => escapes.initializers.insert(expr),
                Candidate::Variable(local) => escapes.variables.insert(local),
            };
        }
        escapes
    }

    pub fn is_stack_argument(&self, argument: &Expr) -> bool {
        self.arguments.contains(&std::ptr::from_ref(argument))
    }

    pub fn is_stack_initializer(&self, value: &Expr) -> bool {
        self.initializers.contains(&std::ptr::from_ref(value))
    }

    pub fn is_stack_variable(&self, local: LocalId) -> bool {
        self.variables.contains(&local)
    }
}

/// The length and the capacity of a `make` of a slice, if both are constant.
pub fn get_constant_sizes(sizes: &[Expr]) -> Option<(u64, u64)> {
    let get_value = |size: &Expr| match &size.kind {
        ExprKind::Constant(Constant::Int(value)) => value.to_u64(),
        _ => None,
    };
    get_value(sizes.first()?).zip(get_value(sizes.last()?))
}

/// Where a pointer or a slice comes from, or goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Location {
    /// Anywhere that may outlive the function.
    Heap,
    /// It is only read or written through.
    Nowhere,
    Value(LocalId),
    /// An assignment to the local, which may be in an outer scope.
    Assignment(LocalId),
    Address(LocalId),
    /// The slices that are the elements of the local.
    Elements(LocalId),
}

enum Candidate {
    Argument(*const Expr),
    Initializer(*const Expr),
    Variable(LocalId),
}

struct Survey<'a> {
    program: &'a Program,
    packages: &'a dyn Packages,
    storage: &'a Storage,
    /// By destination.
    sources: FxHashMap<Location, Vec<Location>>,
    /// Each may be on the stack unless its location reaches the heap.
    candidates: Vec<(Candidate, Location)>,
    is_repeated: bool,
}

impl Survey<'_> {
    fn add_edge(&mut self, source: Location, destination: Location) {
        let destination = match destination {
            Location::Nowhere => return,
            Location::Assignment(local) if source == Location::Value(local) => return,
            Location::Assignment(_) => Location::Heap,
            other => other,
        };
        self.sources.entry(destination).or_default().push(source);
    }

    /// `location(local)`, unless code that this analysis does not follow can read the local.
    fn locate(&self, local: LocalId, location: fn(LocalId) -> Location) -> Location {
        let is_exposed = self.storage.is_shared(local) || self.storage.is_captured(local);
        if is_exposed { Location::Heap } else { location(local) }
    }

    fn is_slice(&self, ty: TypeId) -> bool {
        matches!(self.program.types.underlying(ty), Type::Slice(_))
    }

    fn is_reference(&self, ty: TypeId) -> bool {
        matches!(self.program.types.underlying(ty), Type::Slice(_) | Type::Pointer(_))
    }

    fn fits_on_stack(&self, ty: TypeId, count: u64) -> bool {
        count_parts(&self.program.types, ty, MAX_STACK_PARTS).saturating_mul(count)
            <= MAX_STACK_PARTS
    }

    /// Whether `expr` makes a new slice or variable that is small enough for the stack.
    fn is_small_allocation(&self, expr: &Expr) -> bool {
        let types = &self.program.types;
        match (&expr.kind, types.underlying(expr.ty)) {
            (ExprKind::AddressOf(value), _) => {
                !value.is_place(types) && self.fits_on_stack(value.ty, 1)
            }
            (ExprKind::List(elements), &Type::Slice(element)) => {
                (1..=MAX_LITERAL_LENGTH).contains(&elements.len())
                    && (0..).zip(elements).all(|(expected, (index, _))| expected == *index)
                    && self.fits_on_stack(element, elements.len() as u64)
            }
            (ExprKind::Builtin(Builtin::Make, sizes), &Type::Slice(element)) => {
                get_constant_sizes(sizes)
                    .is_some_and(|(_, capacity)| self.fits_on_stack(element, capacity))
            }
            _ => false,
        }
    }

    fn visit_node(&mut self, node: Node<'_>) {
        match node {
            Node::Expr(expr) => self.visit_expr(expr, Location::Heap),
            Node::Block(block) => block.iter().for_each(|stmt| self.visit_stmt(stmt)),
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        let was_repeated = self.is_repeated;
        self.is_repeated |= matches!(stmt.kind, StmtKind::For(_) | StmtKind::Range(_));
        match &stmt.kind {
            StmtKind::Assign { targets, values } if targets.len() == values.len() => {
                for (target, value) in targets.iter().zip(values) {
                    self.visit_assignment(target, value);
                }
            }
            _ => stmt.children(&mut |child| self.visit_node(child)),
        }
        self.is_repeated = was_repeated;
    }

    fn visit_assignment(&mut self, target: &Target, value: &Expr) {
        let destination = match target {
            Target::Discard => Location::Nowhere,
            Target::Place(place) => {
                self.visit_expr(place, Location::Nowhere);
                as_local(place).map_or(Location::Heap, |it| self.locate(it, Location::Assignment))
            }
            &Target::Declare(local) => {
                if self.is_repeated {
                    self.add_declaration_candidates(local, value);
                }
                self.locate(local, Location::Value)
            }
        };
        self.visit_expr(value, destination);
    }

    fn add_variable_candidate(&mut self, local: LocalId) {
        if self.storage.is_boxed(local)
            && !self.storage.is_captured(local)
            && self.fits_on_stack(self.program.local(local).ty, 1)
        {
            self.candidates.push((Candidate::Variable(local), Location::Address(local)));
        }
    }

    fn add_declaration_candidates(&mut self, local: LocalId, value: &Expr) {
        if self.storage.is_boxed(local) {
            self.add_variable_candidate(local);
        } else if self.is_small_allocation(value) {
            self.candidates
                .push((Candidate::Initializer(value), self.locate(local, Location::Value)));
            let is_row = |(_, element): &(u64, Expr)| {
                matches!(element.kind, ExprKind::List(_)) && self.is_small_allocation(element)
            };
            if let ExprKind::List(rows) = &value.kind
                && rows.iter().all(is_row)
            {
                let location = self.locate(local, Location::Elements);
                self.candidates
                    .extend(rows.iter().map(|(_, row)| (Candidate::Initializer(row), location)));
            }
        }
    }

    fn visit_expr(&mut self, expr: &Expr, destination: Location) {
        let types = &self.program.types;
        match &expr.kind {
            &ExprKind::Local(local) if self.is_reference(expr.ty) => {
                self.add_edge(Location::Value(local), destination);
                self.add_edge(Location::Elements(local), Location::Heap);
            }
            ExprKind::AddressOf(place) if place.is_place(types) => {
                self.visit_address(place, destination);
            }
            ExprKind::Deref(pointer) => self.visit_expr(pointer, Location::Nowhere),
            ExprKind::Index(base, index) => {
                match as_local(base) {
                    Some(local) if self.is_slice(expr.ty) => {
                        self.add_edge(Location::Elements(local), destination);
                    }
                    _ => self.visit_expr(base, Location::Nowhere),
                }
                self.visit_expr(index, Location::Heap);
            }
            ExprKind::Slice(slicing) => {
                let Slicing { base, low, high, max } = &**slicing;
                self.visit_expr(base, destination);
                for bound in [low, high, max].into_iter().flatten() {
                    self.visit_expr(bound, Location::Heap);
                }
            }
            ExprKind::Convert(from) if self.is_reference(expr.ty) => {
                self.visit_expr(from, destination);
            }
            ExprKind::Convert(from) if types.basic(expr.ty).is_some() => {
                self.visit_expr(from, Location::Nowhere);
            }
            ExprKind::Binary(_, left, right) => {
                self.visit_expr(left, Location::Nowhere);
                self.visit_expr(right, Location::Nowhere);
            }
            ExprKind::Builtin(builtin, operands) => {
                for (index, operand) in operands.iter().enumerate() {
                    let destination = match builtin {
                        Builtin::Len | Builtin::Cap if as_local(operand).is_some() => continue,
                        Builtin::Append | Builtin::AppendAll if index == 0 => destination,
                        Builtin::AppendAll | Builtin::Copy | Builtin::Clear => Location::Nowhere,
                        Builtin::Len | Builtin::Cap => Location::Nowhere,
                        _ => Location::Heap,
                    };
                    self.visit_expr(operand, destination);
                }
            }
            ExprKind::Call(Callee::Func(func), arguments) => {
                let params = &self.program.func(*func).body.params;
                for (argument, &param) in arguments.iter().zip(params) {
                    let location = self.locate(param, Location::Value);
                    if self.is_repeated && self.is_small_allocation(argument) {
                        self.candidates.push((Candidate::Argument(argument), location));
                    }
                    self.visit_expr(argument, location);
                }
            }
            ExprKind::Call(Callee::Foreign(id), arguments) => {
                let params = &self.packages.function(*id).params;
                for (index, argument) in arguments.iter().enumerate() {
                    let is_lent =
                        params.get(index).is_some_and(|it| it.passing == Passing::Pointee);
                    self.visit_expr(
                        argument,
                        if is_lent { Location::Nowhere } else { Location::Heap },
                    );
                }
            }
            _ => expr.children(&mut |child| self.visit_node(child)),
        }
    }

    fn visit_address(&mut self, place: &Expr, destination: Location) {
        match &place.kind {
            &ExprKind::Local(local) => self.add_edge(Location::Address(local), destination),
            ExprKind::Deref(pointer) => self.visit_expr(pointer, destination),
            ExprKind::Field(base, _) => self.visit_address(base, destination),
            ExprKind::Index(base, index) => {
                match self.is_slice(base.ty) {
                    true => self.visit_expr(base, destination),
                    false => self.visit_address(base, destination),
                }
                self.visit_expr(index, Location::Heap);
            }
            _ => {}
        }
    }
}
