//! The types that a program describes, and the types that are derived from them at run time.
//!
//! Typed code recognises a type by its description, so a derived type is the program's own
//! description wherever there is one. Otherwise no typed code can mention the type, and it gets
//! a representation that does not depend on its parts.

use std::any::TypeId;
use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::{ChanDirection, Details, MapAccess, Shape, Type, TypeOf, function};
use crate::{Any, Chan, Map, Ptr, Slice, Value};

/// The `rust` of a derived pointer, slice or channel type, whose representation follows its shape.
pub(super) const DERIVED: TypeId = TypeId::of::<Registry>();

#[derive(Default)]
struct Registry {
    types: Vec<&'static Type>,
    /// Indexes as many of `types` as `indexed_count` says.
    by_name: FxHashMap<&'static str, Vec<&'static Type>>,
    indexed_count: usize,
    /// The results of `derive_pointer` since the last `register`, by the address of the target.
    pointers: FxHashMap<*const Type, &'static Type>,
}

thread_local! {
    static REGISTRY: RefCell<Registry> = RefCell::default();
}

/// A program that uses reflection calls this first, with each of its descriptions.
#[doc(hidden)]
pub fn register(types: &[&'static Type]) {
    REGISTRY.with_borrow_mut(|registry| {
        registry.types.extend(types);
        registry.pointers.clear();
    });
}

fn find_by_name(name: &str, is_match: impl Fn(&'static Type) -> bool) -> Option<&'static Type> {
    let candidates =
        REGISTRY.with_borrow_mut(|Registry { types, by_name, indexed_count, .. }| {
            for &ty in &types[std::mem::replace(indexed_count, types.len())..] {
                by_name.entry(ty.name).or_default().push(ty);
            }
            by_name.get(name).cloned()
        });
    candidates?.into_iter().find(|ty| is_match(ty))
}

/// The first registered type for which `is_match` holds.
pub(super) fn find_type(is_match: impl Fn(&'static Type) -> bool) -> Option<&'static Type> {
    REGISTRY.with_borrow(|registry| registry.types.clone()).into_iter().find(|ty| is_match(ty))
}

/// The unnamed type `name`, for which `is_match` holds. `describe` is the last resort.
fn derive_type(
    name: String,
    is_match: impl Fn(&'static Type) -> bool,
    describe: impl FnOnce(&'static str) -> Option<Type>,
) -> Option<&'static Type> {
    if let Some(known) = find_by_name(&name, &is_match) {
        return Some(known);
    }
    let name = &*name.leak();
    // A value of it can be assigned to a named type with this underlying type.
    let described =
        find_type(is_match).map(|named| Type { ..*named }).or_else(|| describe(name))?;
    let derived = Box::leak(Box::new(Type {
        name,
        underlying_name: name,
        package: "",
        methods: &[],
        pointer: None,
        is_unique: described.list_parts().iter().any(|it| it.is_unique && it.name.contains('.')),
        ..described
    }));
    register(&[derived]);
    Some(derived)
}

/// Describes a type that is represented like `T` whatever its parts are.
fn describe_like<T: Value>(name: &'static str, shape: Shape, details: Details) -> Option<Type> {
    Some(Type { rust: DERIVED, details, ..TypeOf::<T>::new(name, shape).0 })
}

fn join_names(types: &[&'static Type]) -> String {
    Vec::from_iter(types.iter().map(|ty| ty.name)).join(", ")
}

impl Type {
    /// The program's description of this type, which has the most detail, or else this one.
    pub fn canonical(&'static self) -> &'static Type {
        let is_same = |other: &Type| other.rust == self.rust && other == self;
        (!self.is_unique).then(|| find_by_name(self.name, is_same)).flatten().unwrap_or(self)
    }

    fn list_parts(&self) -> Vec<&'static Type> {
        match (self.shape, self.details) {
            (Shape::Pointer(part) | Shape::Slice(part) | Shape::Array(_, part), _)
            | (_, Details::Chan(_, part)) => vec![part],
            (Shape::Map(key, value, _), _) => vec![key, value],
            (_, Details::Func(signature)) => [signature.params, signature.results].concat(),
            _ => Vec::new(),
        }
    }

    /// `*T`
    pub fn derive_pointer(&'static self) -> &'static Type {
        let key = std::ptr::from_ref(self);
        REGISTRY.with_borrow(|registry| registry.pointers.get(&key).copied()).unwrap_or_else(|| {
            let pointer = self.find_pointer();
            REGISTRY.with_borrow_mut(|registry| registry.pointers.insert(key, pointer));
            pointer
        })
    }

    fn find_pointer(&'static self) -> &'static Type {
        let derive = || {
            derive_type(
                format!("*{}", self.name),
                |ty| matches!(ty.shape, Shape::Pointer(target) if target == self),
                |name| describe_like::<Ptr<()>>(name, Shape::Pointer(self), Details::None),
            )
        };
        self.canonical().pointer.or(self.pointer).or_else(derive).expect("it has a fallback")
    }

    /// `[]T`
    pub fn derive_slice(&'static self) -> &'static Type {
        derive_type(
            format!("[]{}", self.name),
            |ty| matches!(ty.shape, Shape::Slice(element) if element == self),
            |name| describe_like::<Slice<Any>>(name, Shape::Slice(self), Details::None),
        )
        .expect("it has a fallback")
    }

    /// `[length]T`, if the program describes such an array.
    pub fn derive_array(&'static self, length: usize) -> Option<&'static Type> {
        derive_type(
            format!("[{length}]{}", self.name),
            |ty| matches!(ty.shape, Shape::Array(own, element) if own == length && element == self),
            |_| None,
        )
    }

    /// `chan T`, `chan<- T` or `<-chan T`
    pub fn derive_chan(&'static self, direction: ChanDirection) -> &'static Type {
        let name = match direction {
            ChanDirection::Both if self.name.starts_with("<-") => format!("chan ({})", self.name),
            ChanDirection::Both => format!("chan {}", self.name),
            ChanDirection::Send => format!("chan<- {}", self.name),
            ChanDirection::Receive => format!("<-chan {}", self.name),
        };
        derive_type(
            name,
            |ty| matches!(ty.details, Details::Chan(own, it) if own == direction && it == self),
            |name| describe_like::<Chan<()>>(name, Shape::Chan, Details::Chan(direction, self)),
        )
        .expect("it has a fallback")
    }

    /// `map[K]V`, where `K` is this type.
    pub fn derive_map(&'static self, value: &'static Type) -> &'static Type {
        let shape = Shape::Map(self, value, MapAccess::with_keyed_access::<Any, Any>());
        derive_type(
            format!("map[{}]{}", self.name, value.name),
            |ty| matches!(ty.shape, Shape::Map(key, own, _) if key == self && own == value),
            |name| Some(TypeOf::<Map<Any, Any>>::new(name, shape).0),
        )
        .expect("it has a fallback")
    }

    /// `func(params) results`. If `is_variadic`, the last of `params` is a slice.
    pub fn derive_func(
        params: &[&'static Type],
        results: &[&'static Type],
        is_variadic: bool,
    ) -> &'static Type {
        let mut name = format!("func({})", join_names(params));
        if let Some(last) = params.last().filter(|_| is_variadic) {
            let start = name.len() - last.name.len() - ")".len();
            name.replace_range(start..start + "[]".len(), "...");
        }
        match results {
            [] => {}
            [only] => name += &format!(" {}", only.name),
            _ => name += &format!(" ({})", join_names(results)),
        }
        let is_match = |ty: &Type| {
            matches!(ty.details, Details::Func(own)
                if (own.params, own.results, own.is_variadic) == (params, results, is_variadic))
        };
        derive_type(name, is_match, |name| {
            let (params, results) = (params.to_vec().leak(), results.to_vec().leak());
            Some(function::describe_dynamic(name, params, results, is_variadic))
        })
        .expect("it has a fallback")
    }
}
