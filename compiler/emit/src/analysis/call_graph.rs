//! Which functions call which.
//!
//! Each method that is called through an interface has a node between its callers and its
//! implementations, so the number of edges is their sum and not their product.

use gopr_tree::{Callee, Expr, ExprKind, FuncId, Program, Reflection, Type, TypeId};
use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::visit::Tree;

pub struct CallGraph {
    /// A function's node has the function's index. The calls in closures have no edges.
    graph: DiGraph<CallTarget, ()>,
    /// By a method's name and its interface.
    dispatches: FxHashMap<String, FxHashMap<TypeId, NodeIndex>>,
}

pub enum CallTarget {
    Func(FuncId),
    /// The types that the program may put in the interface, each with its method.
    Dispatch(Vec<(TypeId, FuncId)>),
}

pub fn get_func_node(func: FuncId) -> NodeIndex {
    NodeIndex::new(func.index())
}

impl CallGraph {
    pub fn of(program: &Program) -> CallGraph {
        let mut calls = CallGraph { graph: DiGraph::new(), dispatches: FxHashMap::default() };
        for func in (0..program.funcs.len() as u32).map(FuncId) {
            calls.graph.add_node(CallTarget::Func(func));
        }
        let methods = list_boxed_methods(program);
        program.each_expr(|expr| {
            if let ExprKind::Call(Callee::Interface(name), arguments) = &expr.kind
                && calls.find_callee(expr).is_none()
            {
                let (interface, candidates) = (arguments[0].ty, methods.get(&**name));
                let candidates = candidates.into_iter().flatten().copied();
                let implementations =
                    candidates.filter(|(ty, _)| implements(program, *ty, interface));
                calls.add_dispatch(interface, name, implementations.collect());
            }
        });
        for (caller, func) in program.funcs.iter().enumerate() {
            func.body.block.walk(&mut |item| {
                if let Some(callee) = item.as_expr().and_then(|it| calls.find_callee(it)) {
                    calls.graph.add_edge(NodeIndex::new(caller), callee, ());
                }
                !item.is_closure()
            });
        }
        calls
    }

    fn add_dispatch(&mut self, interface: TypeId, name: &str, methods: Vec<(TypeId, FuncId)>) {
        let node = self.graph.add_node(CallTarget::Dispatch(methods.clone()));
        methods
            .iter()
            .for_each(|&(_, func)| _ = self.graph.add_edge(node, get_func_node(func), ()));
        self.dispatches.entry(name.into()).or_default().insert(interface, node);
    }

    pub fn count_nodes(&self) -> usize {
        self.graph.node_count()
    }

    pub fn get_target(&self, node: NodeIndex) -> &CallTarget {
        &self.graph[node]
    }

    /// What `expr` itself calls, if that is a declared function or an interface's method.
    pub fn find_callee(&self, expr: &Expr) -> Option<NodeIndex> {
        match &expr.kind {
            ExprKind::Call(Callee::Func(func), _) => Some(get_func_node(*func)),
            ExprKind::Call(Callee::Interface(name), arguments) => {
                self.dispatches.get(name)?.get(&arguments[0].ty).copied()
            }
            _ => None,
        }
    }

    /// The node of a method that the program calls through `interface`.
    pub fn get_dispatch_node(&self, interface: TypeId, name: &str) -> NodeIndex {
        self.dispatches[name][&interface]
    }

    pub fn get_implementations(&self, interface: TypeId, name: &str) -> &[(TypeId, FuncId)] {
        match self.get_target(self.get_dispatch_node(interface, name)) {
            CallTarget::Dispatch(methods) => methods,
            CallTarget::Func(_) => unreachable!("it is the node of a dispatch"),
        }
    }

    /// The functions that a call of `node` may enter.
    pub fn list_funcs(&self, node: NodeIndex) -> Vec<FuncId> {
        match self.get_target(node) {
            CallTarget::Func(func) => vec![*func],
            CallTarget::Dispatch(methods) => methods.iter().map(|&(_, func)| func).collect(),
        }
    }

    /// The functions that `expr` itself may enter.
    pub fn list_callees(&self, expr: &Expr) -> Vec<FuncId> {
        self.find_callee(expr).map(|node| self.list_funcs(node)).unwrap_or_default()
    }

    /// The functions that `funcs` call, directly or through others.
    pub fn find_callees(&self, funcs: impl Iterator<Item = FuncId>) -> FxHashSet<FuncId> {
        self.search(funcs, Direction::Outgoing, |_| true)
    }

    /// The functions that pass `filter` and call `funcs`, directly or through others that pass it.
    pub fn find_callers(
        &self,
        funcs: impl Iterator<Item = FuncId>,
        filter: impl Fn(FuncId) -> bool,
    ) -> FxHashSet<FuncId> {
        self.search(funcs, Direction::Incoming, filter)
    }

    fn search(
        &self,
        funcs: impl Iterator<Item = FuncId>,
        direction: Direction,
        filter: impl Fn(FuncId) -> bool,
    ) -> FxHashSet<FuncId> {
        let get_func = |node: NodeIndex| match self.graph[node] {
            CallTarget::Func(func) => Some(func),
            CallTarget::Dispatch(_) => None,
        };
        let mut pending = Vec::from_iter(funcs.map(get_func_node));
        let mut visited = FxHashSet::default();
        while let Some(node) = pending.pop() {
            let neighbours = self.graph.neighbors_directed(node, direction);
            pending.extend(
                neighbours.filter(|&it| get_func(it).is_none_or(&filter) && visited.insert(it)),
            );
        }
        visited.into_iter().filter_map(get_func).collect()
    }

    /// The groups of nodes that call each other, with callees before their callers.
    pub fn list_components(&self) -> Vec<Vec<NodeIndex>> {
        kosaraju_scc(&self.graph)
    }

    /// The nodes whose call may enter one of `funcs`.
    pub fn find_entries(&self, funcs: &[FuncId]) -> FxHashSet<NodeIndex> {
        let nodes = funcs.iter().copied().map(get_func_node);
        let callers =
            nodes.clone().flat_map(|it| self.graph.neighbors_directed(it, Direction::Incoming));
        let dispatches = callers.filter(|&it| matches!(self.graph[it], CallTarget::Dispatch(_)));
        nodes.chain(dispatches).collect()
    }
}

fn implements(program: &Program, ty: TypeId, interface: TypeId) -> bool {
    let Type::Interface(required) = program.types.underlying(interface) else {
        unreachable!("the receiver is an interface")
    };
    let methods = &program.method_sets[&ty];
    required.iter().all(|required| {
        methods.iter().any(|it| it.name == required.name && it.signature == required.signature)
    })
}

/// By name: the methods of the types that the program puts in interfaces.
fn list_boxed_methods(program: &Program) -> FxHashMap<&str, Vec<(TypeId, FuncId)>> {
    let mut boxed = FxHashSet::default();
    program.each_expr(|expr| {
        if let ExprKind::Convert(from) = &expr.kind
            && program.types.is_interface(expr.ty)
        {
            boxed.insert(from.ty);
        }
    });
    let mut methods = FxHashMap::<_, Vec<_>>::default();
    let is_boxed = |ty| program.reflection != Reflection::None || boxed.contains(ty);
    for (&ty, set) in program.method_sets.iter().filter(|(ty, _)| is_boxed(*ty)) {
        for method in set {
            methods.entry(&*method.name).or_default().push((ty, method.func));
        }
    }
    methods
}
