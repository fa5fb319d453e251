//! Methods that are found by name.

use std::any::TypeId;

use super::{Place, Type, TypeOf};
use crate::short_bytes::are_equal;
use crate::{Any, Func, STRING, Str};

/// A type's method, or one that an interface asks for.
pub struct Method {
    pub(super) name: &'static str,
    pub(super) key: MethodKey,
    /// As `%T` would print it, without `func`. Empty where a package describes the method.
    signature: &'static str,
    /// Of the parameters and the results.
    rust: TypeId,
    function: Option<fn()>,
    /// Without the receiver.
    func_type: Option<&'static Type>,
}

/// The length of a method's name and its first bytes, which the optimiser computes for a literal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MethodKey(u64);

impl MethodKey {
    const MAX_BYTE_COUNT: usize = 7;

    #[inline(always)]
    pub const fn of(name: &str) -> MethodKey {
        let (bytes, mut index) = (name.as_bytes(), 0);
        let mut key = if bytes.len() < 0xFF { bytes.len() as u64 } else { 0xFF } << 56;
        while index < bytes.len() && index < Self::MAX_BYTE_COUNT {
            key |= (bytes[index] as u64) << (8 * index);
            index += 1;
        }
        MethodKey(key)
    }
}

impl Method {
    /// `key` is that of `name`.
    #[inline(always)]
    pub(super) fn has_name(&self, key: MethodKey, name: &str) -> bool {
        let is_short = name.len() <= MethodKey::MAX_BYTE_COUNT;
        self.key == key && (is_short || self.has_long_name(name))
    }

    #[inline(never)]
    fn has_long_name(&self, name: &str) -> bool {
        are_equal(self.name.as_bytes(), name.as_bytes())
    }

    /// The function gets the interface value, and finds its receiver with [`Any::receiver`].
    pub const fn new<A: 'static, R: 'static>(
        name: &'static str,
        function: fn(&Any, A) -> R,
    ) -> Method {
        // SAFETY: it is called only after `function` below has restored its type.
        let function = unsafe { std::mem::transmute::<fn(&Any, A) -> R, fn()>(function) };
        Method { function: Some(function), ..Method::declared::<A, R>(name) }
    }

    /// One that an interface asks for, or that only the program itself ever calls.
    pub const fn declared<A: 'static, R: 'static>(name: &'static str) -> Method {
        Method {
            name,
            key: MethodKey::of(name),
            signature: "",
            rust: TypeId::of::<(A, R)>(),
            function: None,
            func_type: None,
        }
    }

    /// Tells apart methods whose Go types differ though their Rust types agree.
    pub const fn signature(self, signature: &'static str) -> Method {
        Method { signature, ..self }
    }

    /// Lets [`bind_method`] bind it. `func_type` is callable, and has no receiver.
    pub const fn with_type(self, func_type: &'static Type) -> Method {
        Method { func_type: Some(func_type), ..self }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its type without the receiver, if reflection can call it.
    pub fn func_type(&self) -> Option<&'static Type> {
        static GET_TEXT: TypeOf<Func<(), Str>> =
            TypeOf::func("func() string").with_signature(&[], &[STRING.erased()], false).callable();
        let is_text_method =
            matches!(self.name, "Error" | "String") && self.rust == TypeId::of::<((), Str)>();
        self.func_type.or(is_text_method.then_some(GET_TEXT.erased()))
    }

    pub(super) fn fits(&self, wanted: &Method) -> bool {
        let is_known = !self.signature.is_empty() && !wanted.signature.is_empty();
        self.rust == wanted.rust && (!is_known || self.signature == wanted.signature)
    }

    #[inline]
    pub fn function<A: 'static, R: 'static>(&self) -> Option<fn(&Any, A) -> R> {
        let function = self.function.filter(|_| self.rust == TypeId::of::<(A, R)>())?;
        // SAFETY: this is the type that `new` was given.
        Some(unsafe { std::mem::transmute::<fn(), fn(&Any, A) -> R>(function) })
    }
}

impl Type {
    /// The exported methods that reflection can call, sorted by name. It needs a crate that sets
    /// `reflection`.
    pub fn exported_methods(&'static self) -> Vec<&'static Method> {
        let is_listed = |method: &&Method| {
            method.name.starts_with(char::is_uppercase) && method.func_type().is_some()
        };
        let all = self.canonical().methods.iter().chain(self.methods);
        let mut methods = Vec::from_iter(all.filter(is_listed));
        methods.sort_by_key(|method| method.name);
        methods.dedup_by_key(|method| method.name);
        methods
    }

    /// The methods of an interface type, exported or not.
    pub fn interface_methods(&self) -> &'static [Method] {
        if matches!(self.shape, super::Shape::Interface) { self.methods } else { &[] }
    }
}

/// The method value `receiver.name`, if that is one of [`Type::exported_methods`].
pub fn bind_method(receiver: &Any, name: &str) -> Option<Place> {
    let ty = receiver.ty().filter(|_| name.starts_with(char::is_uppercase))?;
    let (method, func_type) = [ty.canonical(), ty].into_iter().find_map(|ty| {
        let method = ty.method(name)?;
        Some((method, method.func_type()?))
    })?;
    func_type.signature().filter(|signature| signature.has_representation(method.rust))?;
    let bound = Place::new(func_type);
    // SAFETY: a `Func` has one layout whatever its signature, and the variable is next read as a
    // `Func<A, R>`, whose code for these captures has the type that `Method::new` was given.
    unsafe {
        let code = std::mem::transmute::<fn(), fn(&Any, ())>(method.function?);
        bound.cell_unchecked::<Func<(), ()>>().set(Func::new(receiver.clone(), code));
    }
    Some(bound)
}
