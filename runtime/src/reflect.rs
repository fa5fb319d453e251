//! Types at run time: what interfaces, `fmt` and `encoding/json` know of a value.
//!
//! Several Go types may share one Rust representation (`int`, `int64` and `type ID int` are all
//! `i64`), so a value meets its [`TypeOf`] where it is put in an interface. A [`Place`] then walks
//! it. Descriptions are built only through typed constructors, so none can lie about a layout.
//!
//! A crate that sets `reflection = true` under `[package.metadata.gopr]` gets more from the programs
//! that import it: [`Type::exported_methods`] and [`bind_method`], [`Type::signature`] and
//! [`Place::call`], [`Place::lookup`], channel operations, and the public [`Type::fields`] of
//! packages' structs. Other programs contain no code for those.

mod assignability;
mod channel;
pub(crate) mod equality;
mod function;
mod map;
mod method;
mod nilable;
mod opaque;
mod place;
#[doc(hidden)]
pub mod predeclared;
mod registry;

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Deref;

pub use channel::ChanDirection;
pub use function::{DynamicBody, Signature, ValueList};
pub use map::MapAccess;
pub(crate) use method::MethodKey;
pub use method::{Method, bind_method};
pub use nilable::NilablePlace;
pub use opaque::OpaquePart;
pub use place::Place;
pub use registry::register;

use crate::heap::Kind;
use crate::{Aggregate, Any, Array, Comparable, FieldLayout, Map, Ptr, Slice, Value, any};

pub struct Type {
    name: &'static str,
    underlying_name: &'static str,
    package: &'static str,
    shape: Shape,
    details: Details,
    methods: &'static [Method],
    pointer: Option<&'static Type>,
    pub(crate) kind: &'static Kind,
    pub(crate) rust: TypeId,
    /// No other `Type` describes this type, so its address is its identity.
    pub(crate) is_unique: bool,
    pub(crate) is_inline: bool,
    pub(crate) is_counted: bool,
}

/// The underlying type.
#[derive(Clone, Copy)]
pub enum Shape {
    Bool,
    /// Of any width; see [`Place::int`].
    Int,
    Uint,
    Float,
    Complex,
    String,
    Pointer(&'static Type),
    Slice(&'static Type),
    Array(usize, &'static Type),
    Map(&'static Type, &'static Type, MapAccess),
    Struct(&'static [Field], &'static [FieldLayout]),
    Interface,
    Func,
    Chan,
    /// A package's type, with its `==` if it has one.
    Opaque(Option<fn(&Any, &Any) -> bool>),
}

/// What only a program that uses reflection says of a type.
#[derive(Clone, Copy)]
enum Details {
    None,
    Func(Signature),
    Chan(ChanDirection, &'static Type),
    Record(opaque::PackageRecord),
}

/// A struct's field. They are listed in the order of its `record!`.
pub struct Field {
    pub name: &'static str,
    pub ty: &'static Type,
    pub tag: &'static str,
    pub is_embedded: bool,
}

impl Field {
    pub const fn new<T>(name: &'static str, ty: &'static TypeOf<T>) -> Field {
        Field { name, ty: &ty.0, tag: "", is_embedded: false }
    }

    pub const fn tagged(self, tag: &'static str) -> Field {
        Field { tag, ..self }
    }

    pub const fn embedded(self) -> Field {
        Field { is_embedded: true, ..self }
    }

    pub fn is_exported(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
    }
}

impl Type {
    /// As `%T` prints it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// For a type that is declared as a basic type, the name of that; else its own name.
    pub fn underlying_name(&self) -> &'static str {
        self.underlying_name
    }

    /// The import path of the package that declares the type; empty if that is not recorded.
    pub fn package(&self) -> &'static str {
        self.package
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The size of a value in bytes, which tells a number's width.
    pub fn size(&self) -> usize {
        self.kind.size
    }

    /// The pointer to this type, if that has methods.
    pub fn pointer(&self) -> Option<&'static Type> {
        self.pointer
    }

    #[inline]
    pub fn has_methods(&self) -> bool {
        !self.methods.is_empty()
    }

    #[inline(always)]
    pub fn method(&self, name: &str) -> Option<&'static Method> {
        self.find_method(MethodKey::of(name), name)
    }

    /// `key` is that of `name`.
    #[inline(always)]
    pub(crate) fn find_method(&self, key: MethodKey, name: &str) -> Option<&'static Method> {
        // `Iterator::find` would not be inlined.
        let mut rest = self.methods;
        loop {
            let method = rest.split_off_first()?;
            if method.has_name(key, name) {
                return Some(method);
            }
        }
    }

    /// The first of an interface's methods that this type lacks.
    pub fn missing_method(&self, interface: &Type) -> Option<&'static str> {
        let has = |expected: &Method| {
            self.find_method(expected.key, expected.name).is_some_and(|own| own.fits(expected))
        };
        interface.methods.iter().find(|expected| !has(expected)).map(|expected| expected.name)
    }

    pub fn is_comparable(&self) -> bool {
        match self.shape {
            Shape::Slice(_) | Shape::Map(..) | Shape::Func | Shape::Opaque(None) => false,
            Shape::Array(_, element) => element.is_comparable(),
            Shape::Struct(fields, _) => fields.iter().all(|field| field.ty.is_comparable()),
            _ => true,
        }
    }
}

impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Type) -> bool {
        std::ptr::eq(self, other)
            || !self.is_unique
                && !other.is_unique
                && self.shares_representation(other)
                && self.name == other.name
    }
}

/// The description of a Go type that `T` represents; it belongs in a `static`.
///
/// Two descriptions with one name and one representation are of the same type, so a package and
/// a program may each describe `[]string` or `*strconv.NumError`.
#[repr(transparent)]
pub struct TypeOf<T>(Type, PhantomData<fn(T) -> T>);

impl<T> Deref for TypeOf<T> {
    type Target = Type;

    #[inline(always)]
    fn deref(&self) -> &Type {
        &self.0
    }
}

impl<T: Value> TypeOf<T> {
    const fn new(name: &'static str, shape: Shape) -> Self {
        let ty = Type {
            name,
            underlying_name: name,
            package: "",
            shape,
            details: Details::None,
            methods: &[],
            pointer: None,
            kind: Kind::of::<T>(),
            rust: TypeId::of::<T>(),
            is_unique: false,
            is_inline: any::is_inline::<T>(),
            is_counted: any::is_counted::<T>(),
        };
        TypeOf(ty, PhantomData)
    }

    /// A type that is declared as another: `type Celsius float64`.
    pub const fn named(name: &'static str, underlying: &TypeOf<T>) -> Self {
        let mut named = Self::new(name, underlying.0.shape);
        named.0.underlying_name = underlying.0.underlying_name;
        named
    }

    pub const fn chan(name: &'static str) -> Self {
        Self::new(name, Shape::Chan)
    }

    /// A type that cannot be looked into or compared.
    pub const fn opaque(name: &'static str) -> Self {
        Self::new(name, Shape::Opaque(None))
    }

    pub const fn opaque_comparable(name: &'static str) -> Self
    where
        T: Comparable,
    {
        Self::new(name, Shape::Opaque(Some(|a, b| a.downcast::<T>() == b.downcast::<T>())))
    }

    /// An opaque type whose values are compared by `equals`, and all have one hash.
    pub const fn opaque_with_equality(name: &'static str, equals: fn(&Any, &Any) -> bool) -> Self {
        Self::new(name, Shape::Opaque(Some(equals)))
    }

    pub const fn record(name: &'static str, fields: &'static [Field]) -> Self
    where
        T: Aggregate,
    {
        Self::new(name, Shape::Struct(fields, T::FIELDS))
    }

    pub const fn methods(mut self, methods: &'static [Method]) -> Self {
        self.0.methods = methods;
        self
    }

    pub const fn with_pointer(mut self, pointer: &'static TypeOf<Ptr<T>>) -> Self {
        self.0.pointer = Some(&pointer.0);
        self
    }

    pub const fn in_package(mut self, import_path: &'static str) -> Self {
        self.0.package = import_path;
        self
    }

    /// `Deref`, for constant expressions.
    pub const fn erased(&'static self) -> &'static Type {
        &self.0
    }

    /// Says that this is the type's only description, and distinct from any of the same name.
    pub const fn unique(mut self) -> Self {
        self.0.is_unique = true;
        self
    }

    /// Describes a type that refers to itself, whose representation is wrapped to end the cycle.
    pub const fn recursive(inner: TypeOf<T::Inner>) -> Self
    where
        T: crate::Recursive,
    {
        let mut wrapper = Self::new(inner.0.name, inner.0.shape);
        wrapper.0.details = inner.0.details;
        wrapper
    }
}

impl<T: Value> TypeOf<Ptr<T>> {
    pub const fn pointer(name: &'static str, target: &'static TypeOf<T>) -> Self {
        Self::new(name, Shape::Pointer(&target.0))
    }
}

impl<T: Value> TypeOf<Slice<T>> {
    pub const fn slice(name: &'static str, element: &'static TypeOf<T>) -> Self {
        Self::new(name, Shape::Slice(&element.0))
    }
}

impl<T: Value, const N: usize> TypeOf<Array<T, N>> {
    pub const fn array(name: &'static str, element: &'static TypeOf<T>) -> Self {
        Self::new(name, Shape::Array(N, &element.0))
    }
}

impl<K: Comparable, V: Value> TypeOf<Map<K, V>> {
    pub const fn map(
        name: &'static str,
        key: &'static TypeOf<K>,
        value: &'static TypeOf<V>,
    ) -> Self {
        Self::new(name, Shape::Map(&key.0, &value.0, MapAccess::with_keyed_access::<K, V>()))
    }

    /// Like `map`, without the code that only reflection needs.
    #[doc(hidden)]
    pub const fn unkeyed_map(
        name: &'static str,
        key: &'static TypeOf<K>,
        value: &'static TypeOf<V>,
    ) -> Self {
        Self::new(name, Shape::Map(&key.0, &value.0, MapAccess::of::<K, V>()))
    }
}

impl<A: 'static, R: 'static> TypeOf<crate::Func<A, R>> {
    pub const fn func(name: &'static str) -> Self {
        Self::new(name, Shape::Func)
    }
}

impl TypeOf<Any> {
    pub const fn interface(name: &'static str, methods: &'static [Method]) -> Self {
        Self::new(name, Shape::Interface).methods(methods)
    }
}
