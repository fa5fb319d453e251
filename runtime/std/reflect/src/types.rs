//! `reflect.Type`, and the functions that make one.

mod methods;

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::mem::ManuallyDrop;

use gopr_runtime::reflect::{self, Shape};
use gopr_runtime::{
    ANY, Any, Complex, Func, INT, Int64, Ptr, STRING, Slice, Str, TypeTarget, UINT8, Uintptr, Var,
    interface, panic_text, record,
};

use crate::fields::StructField;
use crate::kind::{ChanDir, DIRECTIONS, Kind};
use crate::value::Value;

interface! {
    /// A Go type. Two are `==` if they are identical types.
    pub trait TypeMethods for Type {
        fn Align() -> i64;
        fn AssignableTo(u: Type) -> bool;
        fn Bits() -> i64;
        fn ChanDir() -> ChanDir;
        fn Comparable() -> bool;
        fn ConvertibleTo(u: Type) -> bool;
        fn Elem() -> Type;
        fn Field(i: i64) -> StructField;
        fn FieldAlign() -> i64;
        fn FieldByIndex(index: Slice<i64>) -> StructField;
        fn FieldByName(name: Str) -> (StructField, bool);
        fn FieldByNameFunc(is_match: Func<(Str,), bool>) -> (StructField, bool);
        fn Implements(u: Type) -> bool;
        fn In(i: i64) -> Type;
        fn IsVariadic() -> bool;
        fn Key() -> Type;
        fn Kind() -> Kind;
        fn Len() -> i64;
        fn Method(i: i64) -> Method;
        fn MethodByName(name: Str) -> (Method, bool);
        fn Name() -> Str;
        fn NumField() -> i64;
        fn NumIn() -> i64;
        fn NumMethod() -> i64;
        fn NumOut() -> i64;
        fn Out(i: i64) -> Type;
        fn OverflowComplex(x: Complex<f64>) -> bool;
        fn OverflowFloat(x: f64) -> bool;
        fn OverflowInt(x: Int64) -> bool;
        fn OverflowUint(x: u64) -> bool;
        fn PkgPath() -> Str;
        fn Size() -> Uintptr;
        fn String() -> Str;
    }
}

/// A method of a type.
pub struct Method {
    pub Name: Var<Str>,
    /// Empty if the method is exported.
    pub PkgPath: Var<Str>,
    /// Its first parameter is the receiver, unless the method is an interface's.
    pub Type: Var<Type>,
    /// A function of that type; invalid for an interface's method.
    pub Func: Var<Value>,
    pub Index: Var<i64>,
}
record!(Method { Name, PkgPath, Type, Func, Index });

impl Method {
    /// Whether the method's name starts with an upper-case letter.
    pub fn IsExported(self) -> bool {
        self.PkgPath.get().is_empty()
    }
}

/// What a `Type` points to. Each type has one, so that `==` compares pointers.
struct TypeObject {
    ty: Var<Option<&'static reflect::Type>>,
}
record!(TypeObject { ty });

/// By the address of each description that has been seen.
type BoxedTypes = HashMap<*const reflect::Type, Type, BuildHasherDefault<gopr_runtime::Hasher>>;

thread_local! {
    static BOXED_TYPES: ManuallyDrop<RefCell<BoxedTypes>> = {
        register_common_types();
        ManuallyDrop::default()
    };
}

/// Standard packages recognise these types by their representation, so none may be derived.
fn register_common_types() {
    use gopr_runtime::{Map, TypeOf};
    static BYTES: TypeOf<Slice<u8>> = TypeOf::slice("[]uint8", &UINT8);
    static INTS: TypeOf<Slice<i64>> = TypeOf::slice("[]int", &INT);
    static STRINGS: TypeOf<Slice<Str>> = TypeOf::slice("[]string", &STRING);
    static VALUES: TypeOf<Slice<Any>> = TypeOf::slice("[]interface {}", &ANY);
    static OBJECT: TypeOf<Map<Str, Any>> = TypeOf::map("map[string]interface {}", &STRING, &ANY);
    reflect::register(&[&BYTES, &INTS, &STRINGS, &VALUES, &OBJECT]);
}

pub(crate) fn box_type(ty: &'static reflect::Type) -> Type {
    // Unlike `with`, `try_with` is inlined into every module.
    let known = BOXED_TYPES.try_with(|all| all.borrow().get(&std::ptr::from_ref(ty)).cloned());
    known.ok().flatten().unwrap_or_else(|| add_boxed_type(ty))
}

#[cold]
fn add_boxed_type(ty: &'static reflect::Type) -> Type {
    BOXED_TYPES.with(|boxed_types| {
        let mut boxed_types = boxed_types.borrow_mut();
        let canonical = ty.canonical();
        let boxed = boxed_types.entry(canonical).or_insert_with(|| {
            // Another package's description of this type must find this one.
            reflect::register(&[canonical]);
            Any::new(&methods::TYPE_POINTER, Ptr::new(TypeObject { ty: Some(canonical).into() }))
        });
        let boxed = boxed.clone();
        boxed_types.insert(ty, boxed.clone());
        boxed
    })
}

#[track_caller]
pub(crate) fn unbox_type(ty: &Type) -> &'static reflect::Type {
    let object = ty.downcast::<Ptr<TypeObject>>().filter(|object| !object.is_nil());
    match object.and_then(|object| object.ty.get()) {
        Some(ty) => ty,
        None if ty.is_nil() => panic_text("reflect: nil Type"),
        None => panic_text(&format!("reflect: {} is not a Type of this package", ty.type_name())),
    }
}

/// The package's name and the type's own name. Both are empty for an unnamed type.
fn split_name(ty: &reflect::Type) -> (&'static str, &'static str) {
    let name = if ty.is_named() { ty.name() } else { "" };
    name.split_once('.').filter(|(package, _)| !package.contains('[')).unwrap_or(("", name))
}

pub(crate) fn get_package_path(ty: &reflect::Type) -> &'static str {
    Some(ty.package()).filter(|path| !path.is_empty()).unwrap_or(split_name(ty).0)
}

/// The dynamic type of `i`, or nil.
pub fn TypeOf(i: &Any) -> Type {
    i.ty().map_or(Any::NIL, box_type)
}

/// The type `T`, which may be an interface.
pub fn TypeFor<T: gopr_runtime::Value>(target: TypeTarget<T>) -> Type {
    box_type(get_target_type(&target))
}

pub(crate) fn get_target_type(target: &Any) -> &'static reflect::Type {
    match target.ty().map(reflect::Type::shape) {
        Some(Shape::Pointer(ty)) => ty,
        _ => unreachable!("a `TypeTarget` is a pointer"),
    }
}

/// `*T`
#[track_caller]
pub fn PointerTo(t: &Type) -> Type {
    box_type(unbox_type(t).derive_pointer())
}

/// The former name of `PointerTo`.
#[track_caller]
pub fn PtrTo(t: &Type) -> Type {
    PointerTo(t)
}

/// `[]T`
#[track_caller]
pub fn SliceOf(t: &Type) -> Type {
    box_type(unbox_type(t).derive_slice())
}

/// `[length]T`. It panics unless the program puts such an array in an interface somewhere.
#[track_caller]
pub fn ArrayOf(length: i64, elem: &Type) -> Type {
    if length < 0 {
        panic_text("reflect: negative length passed to ArrayOf");
    }
    let element = unbox_type(elem);
    let Some(array) = element.derive_array(length as usize) else {
        let name = element.name();
        panic_text(&format!("reflect.ArrayOf: the program does not use the type [{length}]{name}"))
    };
    box_type(array)
}

/// `map[K]V`
#[track_caller]
pub fn MapOf(key: &Type, elem: &Type) -> Type {
    let key = unbox_type(key);
    if !key.is_comparable() {
        panic_text(&format!("reflect.MapOf: invalid key type {}", key.name()));
    }
    box_type(key.derive_map(unbox_type(elem)))
}

/// A channel type with the direction `dir` and the element type `t`.
#[track_caller]
pub fn ChanOf(dir: ChanDir, t: &Type) -> Type {
    let Some((_, direction)) = DIRECTIONS.into_iter().find(|(own, _)| *own == dir) else {
        panic_text("reflect.ChanOf: invalid dir")
    };
    box_type(unbox_type(t).derive_chan(direction))
}

/// `func(params) results`
#[track_caller]
pub fn FuncOf(params: &Slice<Type>, results: &Slice<Type>, variadic: bool) -> Type {
    let [params, results] =
        [params, results].map(|types| Vec::from_iter(types.iter().map(|ty| unbox_type(&ty))));
    let is_slice = |ty: &&reflect::Type| matches!(ty.shape(), Shape::Slice(_));
    if variadic && !params.last().is_some_and(is_slice) {
        panic_text("reflect.FuncOf: last arg of variadic func must be slice");
    }
    box_type(reflect::Type::derive_func(&params, &results, variadic))
}
