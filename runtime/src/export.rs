//! How a package spells a Go-style API, as the standard packages do.
//!
//! Go has more types than Rust needs to represent them, so the API reader takes the aliases
//! here for what their names say. Beyond them:
//!
//! | Go | Rust |
//! |---|---|
//! | `int`, `uint64`, `rune`, `byte` | `i64`, `u64`, `i32`, `u8` |
//! | `string`, `[]T`, `map[K]V`, `*T`, `[N]T`, `func(A, B) R`, `any` | [`Str`](crate::Str), [`Slice<T>`](crate::Slice), [`Map<K, V>`](crate::Map), [`Ptr<T>`], [`Array<T, N>`](crate::Array), [`Func<(A, B), R>`](crate::Func), [`Any`]; a parameter may be any of them by value or by `&` |
//! | several results | a tuple |
//! | a `func` parameter that is not kept | also `impl Fn(A, B) -> R` |
//! | a struct | [`record!`](crate::record), and [`comparable!`](crate::comparable) for `==`; its `pub` fields are the program's to use |
//! | an embedded field | [`Embed`] |
//! | a method of `*T` | `&self`, or a first parameter `this: &Ptr<Self>` if it keeps the pointer or allows nil |
//! | a method of `T` | `self` |
//! | a method `M` of a [`Named`] type `T` | a function `Gopt_T_M` whose first parameter is a `T` or a `&Ptr<T>` |
//! | `[T any]`, `[T comparable]`, `[T cmp.Ordered]` | the bounds [`Value`](crate::Value), [`Comparable`](crate::Comparable), [`Ordered`](crate::Ordered) |
//! | a generic type | a [`record!`](crate::record) or a [`Named`] alias with type parameters |
//! | a constraint `~A \| ~B` | [`Underlying`] |
//! | an interface | [`interface!`](crate::interface), [`Embeds`] |
//! | a typed constant | a `pub const` |
//!
//! A crate that sets `go = true` under `[package.metadata.gopr]` follows Go's rules: arguments
//! are not converted for it, it prints through [`console`](crate::console), and a function of it
//! that can panic is `#[track_caller]`, so its calls need no [`site`](crate::site). Beside a
//! function or method `F` it may declare a hidden `F_unchecked` with the same signature, which is
//! called instead where the program discards the results.

use crate::{Any, Chan, Ptr};

pub type Error = Any;
pub type Int64 = i64;
pub type Uint = u64;
pub type Uintptr = u64;

/// `pub type Duration = Named<Int64>;` declares a type of its own, as Go's `type` does.
pub type Named<T> = T;

/// `pub const Pi: Untyped<f64> = 3.14159265358979323846264338327950288;` is an untyped constant
/// with the exact value of its expression.
pub type Untyped<T> = T;

/// As the type of a public field of a base class, or within the `Var` of a record's, it makes the
/// field an embedded one: the fields and methods of the Go type `T` are promoted.
pub type Embed<T> = T;

/// `<-chan T`; a plain [`Chan<T>`] is `chan T`, and `()` as an element is `struct{}`.
pub type ReceiveOnly<T> = Chan<T>;

/// `chan<- T`
pub type SendOnly<T> = Chan<T>;

/// The last parameter of a variadic function.
pub type Rest<'a, T> = &'a [T];

/// The last parameter of a variadic [`interface!`](crate::interface) method or [`Func`](crate::Func).
pub type RestSlice<T> = crate::Slice<T>;

/// A function without parameters that returns this is a package-level variable; its body is a
/// [`variable!`](crate::variable).
pub type Variable<T> = Ptr<T>;

/// `pub type ReadWriter = Embeds<(Reader, Writer)>;` is the interface with all their methods.
pub type Embeds<Interfaces> = <Interfaces as Embedded>::Interface;

/// `pub type Float = Named<Underlying<(f32, f64)>>;` is the constraint `~float32 | ~float64`.
pub type Underlying<Types> = <Types as Embedded>::Interface;

/// A last parameter that calls do not write. It receives a pointer to a new variable of the type
/// `T`, and so tells the function that type.
pub type TypeTarget<T> = <T as Embedded>::Interface;

/// A [`TypeTarget`] whose `E` must implement `error`.
pub type ErrorTarget<E> = <E as Embedded>::Interface;

#[doc(hidden)]
pub trait Embedded {
    type Interface;
}

impl<T> Embedded for T {
    type Interface = Any;
}

/// The body of a [`Variable`], which gets its value when it is first used.
///
/// ```
/// # #![allow(non_snake_case)]
/// use gopr_runtime::{Variable, variable};
///
/// pub fn Retries() -> Variable<i64> {
///     variable!(i64, 3)
/// }
///
/// Retries().set(4);
/// assert_eq!(Retries().get(), 4);
/// ```
#[macro_export]
macro_rules! variable {
    ($ty:ty, $initial:expr) => {{
        ::std::thread_local! {
            static VARIABLE: $crate::LazyVariable<$ty> = const { $crate::LazyVariable::new() };
        }
        $crate::LazyVariable::get_pointer(&VARIABLE, || $initial)
    }};
}

/// Declares a Go interface: an alias of [`Any`], and a trait through which Rust calls its methods.
/// A private one lets a package call methods that it looks for, such as `Unwrap`.
///
/// ```
/// use gopr_runtime::{Any, Method, STRING, Str, TypeOf, interface, lit};
///
/// interface! {
///     pub trait GreeterMethods for Greeter {
///         fn Greet(name: Str) -> Str;
///     }
/// }
///
/// static WORD: TypeOf<Str> = TypeOf::named("demo.Word", &STRING).methods(&[Method::new(
///     "Greet",
///     |this, (name,): (Str,)| Str::concat(&[this.receiver::<Str>(), &name]),
/// )]);
///
/// let greeter: Greeter = Any::new(&WORD, lit("hello "));
/// assert_eq!(greeter.Greet(lit("world")), lit("hello world"));
/// ```
#[macro_export]
macro_rules! interface {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis trait $methods:ident for $name:ident {$(
            $(#[$method_attribute:meta])*
            fn $method:ident($($parameter:ident: $ty:ty),* $(,)?) $(-> $result:ty)?;
        )*}
    )*) => {$(
        $(#[$attribute])*
        #[allow(dead_code)]
        $visibility type $name = $crate::Any;

        #[allow(non_snake_case, dead_code)]
        $visibility trait $methods {$(
            $(#[$method_attribute])*
            fn $method(&self, $($parameter: $ty),*) $(-> $result)?;
        )*}

        #[allow(non_snake_case)]
        impl $methods for $crate::Any {$(
            #[inline]
            #[track_caller]
            fn $method(&self, $($parameter: $ty),*) $(-> $result)? {
                self.call(stringify!($method), ($($parameter,)*))
            }
        )*}
    )*};
}
