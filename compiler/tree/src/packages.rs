//! Rust packages, as the checker and the emitter see them.
//!
//! Everything that a package can do for a program is a [`ForeignFn`] with a Go signature: a
//! function, a method, reading or writing a field, a conversion, an operator, a literal, the
//! glue of a class. The checker picks among them; only the implementor knows the Rust.

mod traits;

use std::path::PathBuf;
use std::rc::Rc;

use proc_macro2::TokenStream;

pub use self::traits::*;
use crate::{BinaryOp, Constant, Expr, ForeignId, ForeignTypeId, FuncId, PackageId, TypeId, Types};

/// Why something cannot be done, as a sentence for the user.
pub type Obstacle = String;

/// What a name in a package, or after the dot of a package's type, stands for.
#[derive(Clone, Debug)]
pub enum Member {
    /// A function or method, or its overloads in order. A method takes its receiver first: of
    /// the named type, or a pointer to it where a Go type has a pointer receiver.
    Funcs(Vec<ForeignId>),
    /// The type may be untyped.
    Constant(Constant, TypeId),
    /// A Rust constant or unit variant that is no Go constant: this function yields it.
    Value(ForeignId),
    /// This function yields a pointer to the variable.
    Variable(ForeignId),
    /// A public field of a Rust struct. `get` takes the struct; `set` takes it and the value, or a
    /// pointer to it if it is a `Copy` value. `get` of an `Option` has a `stopping` form.
    ///
    /// Unless `get` is in place it yields a copy, so a change to a part of that (`a.pos.x = 1`,
    /// `a.list[0] = 1`, `a.pos.scale 2`) is made in a variable, which is then `set`.
    Field {
        get: ForeignId,
        set: Result<ForeignId, Obstacle>,
    },
    /// A Rust struct's methods and its field of one name: a call means them, anything else the field.
    FuncsOrField(Vec<ForeignId>, Box<Member>),
    Type(TypeId),
    /// A Rust module.
    Package(PackageId),
    /// It exists, but the DSL cannot use it.
    Unusable(Obstacle),
}

#[derive(Clone, Debug, Default)]
pub struct ForeignFn {
    /// As the package spells it: `plot__1`, `Gop_Mul`.
    pub name: String,
    pub params: Vec<Param>,
    /// The last parameter is a slice that takes the remaining arguments.
    pub variadic: bool,
    /// A Rust `Result` ends in an `error` here, and an `Option` in a `bool`.
    pub results: Vec<TypeId>,
    /// For those two: the same call without the last result, which stops the program instead.
    /// A `None` whose value is not used is no failure.
    pub stopping: Option<ForeignId>,
    /// How many `Type::Param`s the signature mentions; see [`Packages::instantiate`].
    pub type_params: u32,
    /// A call gives those types as its leading arguments: `query User, "…"`.
    pub takes_type_arguments: bool,
    /// It follows Go's rules alone, as the standard packages do: the second pass of overload
    /// resolution converts nothing for it.
    pub go_rules: bool,
    /// It calls the program and writes the program's variables only through its arguments. If all
    /// its parameters are numbers or strings and it has a result, it does not block either.
    pub is_pure_on_scalars: bool,
    /// Its crate may run the program's code in goroutines of its own.
    pub may_start_goroutines: bool,
    /// The handles that it yields lead to the objects in a field or an element, not to copies.
    pub is_in_place: bool,
    /// The parameters that are slices here, but can take iterators; see [`Packages::accept_iterators`].
    pub iterator_params: Vec<usize>,
    /// The type parameters that are the lengths of arrays among the parameters.
    pub length_params: Vec<LengthParam>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub ty: TypeId,
    /// It may be left out, along with all after it.
    pub optional: bool,
    /// It is a Rust `Option`. An argument that is `Zero` of the type `VOID` stands for `None`:
    /// that is how `nil` is passed, and how an optional parameter before a given one is skipped.
    pub takes_none: bool,
    pub passing: Passing,
    /// The call may change what the argument holds, so a copy from a Rust field is written back.
    pub is_changed: bool,
    pub evaluation: Evaluation,
}

/// When an argument is evaluated. Unless that is `Eager`, the operand has another type than the parameter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Evaluation {
    #[default]
    Eager,
    /// The operand is a `func() T` that evaluates the argument.
    Lazy,
    /// The operand is a `func() bool` that runs a block, and yields false if it jumps out.
    /// `break` and `continue` apply to the command.
    LoopBlock,
    /// Likewise, but `break` and `continue` apply to an enclosing statement.
    ConditionalBlock,
    /// The call writes no argument for this last parameter, whose type is `*T`. The operand is
    /// `any(new(T))`.
    TypeTarget,
    /// Likewise, for a `T` that must implement `error`.
    ErrorTarget,
}

impl Evaluation {
    /// Whether a call writes no argument for the parameter.
    pub fn is_implicit(self) -> bool {
        matches!(self, Evaluation::TypeTarget | Evaluation::ErrorTarget)
    }
}

/// A const parameter that a list literal reveals.
#[derive(Clone, Copy, Debug)]
pub struct LengthParam {
    pub type_param: usize,
    /// The position of the parameter.
    pub position: usize,
    /// How many lists enclose the one whose length it is.
    pub depth: usize,
}

/// The functions that relate the type of an enum's variant to the enum.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub owner: TypeId,
    /// `func(owner) bool`
    pub test: ForeignId,
    /// `func(owner, bool) (variant, bool)`, which takes the result of `test`, and has a `stopping` form.
    pub downcast: ForeignId,
    /// `func(variant) owner`
    pub upcast: ForeignId,
}

/// One of Rust's range types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RangeKind {
    HalfOpen,
    Inclusive,
    From,
    To,
    ToInclusive,
    Full,
}

impl RangeKind {
    pub const ALL: [RangeKind; 6] = {
        use RangeKind::*;
        [HalfOpen, Inclusive, From, To, ToInclusive, Full]
    };

    pub fn get_name(self) -> &'static str {
        ["Range", "RangeInclusive", "RangeFrom", "RangeTo", "RangeToInclusive", "RangeFull"]
            [self as usize]
    }

    /// The fields of the program's struct for it.
    pub fn get_field_names(self) -> &'static [&'static str] {
        match self {
            RangeKind::HalfOpen | RangeKind::Inclusive => &["Start", "End"],
            RangeKind::From => &["Start"],
            RangeKind::To | RangeKind::ToInclusive => &["End"],
            RangeKind::Full => &[],
        }
    }

    pub fn is_inclusive(self) -> bool {
        matches!(self, RangeKind::Inclusive | RangeKind::ToInclusive)
    }
}

/// How the generated call takes an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Owned,
    Borrowed,
    /// A pointer whose target alone is needed, and only during the call ([`Operands::pointee`]).
    /// Passing `&x` this way does not move `x` to the heap.
    Pointee,
    /// The Rust value cannot be cloned, so it is moved out of its handle.
    Moved,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Binary(BinaryOp),
    Neg,
    /// `v[i]`
    Index,
    /// `v[i] = x`: takes all three.
    SetIndex,
    /// `v[low:high]`: takes all three, the last one optionally.
    Slice,
    /// `len(v)`
    Len,
    /// `for x in v`: yields something that Go can range over.
    Iterate,
    /// Of an iterator of `Result`s: an iterator of the values, which panics at an error.
    UnwrapItems,
}

/// What can be done to a list or a map in a Rust field without copying all of it. Each function
/// takes the field's owner first.
#[derive(Clone, Debug)]
pub struct Collection {
    pub len: ForeignId,
    /// Takes an index or a key. A map's also gives `ok`, and its `stopping` form the zero value.
    pub get: Option<ForeignId>,
    /// Takes the value too.
    pub set: Result<ForeignId, Obstacle>,
    /// Appends one element to a list.
    pub push: Option<ForeignId>,
    /// Deletes a map's key.
    pub remove: Option<ForeignId>,
}

/// How the class of a main file or of a worker file sits on its base class.
#[derive(Clone, Debug)]
pub struct ClassBase {
    /// The base class itself, for looking up its methods and fields.
    pub base: TypeId,
    /// The names of the fields of `base` whose members are promoted.
    pub embedded_fields: Vec<String>,
    /// The type of the class's first field, which holds the base object.
    pub field: TypeId,
    /// The runtime's `App<B>` or `Worker<W>`.
    pub handle: TypeId,
    /// `func(field) base`
    pub get: ForeignId,
    /// `func(handle) base`
    pub get_from_handle: ForeignId,
    /// `func(field) field`, which clones the base object, if it can be cloned.
    pub duplicate: Option<ForeignId>,
    /// `func(old, new field) field`, which moves the base object of `new` into the handle of `old`.
    pub assign: ForeignId,
    /// For a main class: `func(handle)`, which runs the field initializers of every class.
    pub initialize_fields: Option<ForeignId>,
    /// `func(handle, name, tag, position string, pointer any)`, which shows the package a field.
    pub expose: ForeignId,
    /// For a worker: `func(app, worker handle)`, which adds it to the app's list.
    pub attach: Option<ForeignId>,
    /// For a main class: `func(handle)`, which is `Gopt_B_Main` or the default entry.
    pub entry: Option<ForeignId>,
    /// Where `entry` is the package's own, and so decides whether workers run:
    /// `func(handle, position int, file string)`, which warns of one that it has overlooked.
    pub warn_if_idle: Option<ForeignId>,
}

/// Whether a type is an `io.Reader`, an `io.Writer` and an `io.Seeker`.
#[derive(Clone, Copy, Debug)]
pub struct StreamMethods {
    pub read: bool,
    pub write: bool,
    pub seek: bool,
}

/// A function of the runtime whose signature depends on the class `T`. A `method` is a `func(*T)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassOperation {
    /// `func(first *T, name string, main method) handle`
    Declare,
    /// `func(handle, method) handle`, and likewise the next two.
    SetDefaults,
    SetInitializers,
    SetFragments,
    /// `func(handle) handle`
    SetPrototype(ImplementationId),
    /// `func(*T) handle`
    ToHandle,
    /// `func(first handle) *T`
    NewObject,
}

/// Something of a package's that a tool asks about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Function(ForeignId),
    Type(TypeId),
    Package(PackageId),
    /// A constant or a variable, as the DSL spells it.
    Member(PackageId, String),
    /// A field, a variant or an associated constant, likewise.
    Selector(TypeId, String),
}

/// A declaration in a package's Rust.
#[derive(Clone, Debug)]
pub struct Definition {
    /// As Rust spells it; empty for a module.
    pub name: String,
    /// Markdown, without examples in Rust.
    pub docs: String,
    pub path: PathBuf,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 0, as editors do.
    pub utf16_column: usize,
}

pub trait Packages {
    /// A standard package, a bundled classfile, or a crate or module that gop.mod requires.
    fn import(&mut self, path: &str) -> Result<PackageId, Obstacle>;

    /// The name that an import without one declares.
    fn package_name(&self, package: PackageId) -> String;

    /// The import paths that exist without more ado, for suggestions.
    fn known_imports(&mut self) -> Vec<String>;

    /// Finds a name as the DSL may spell it: `nominalX` finds `NominalX` and `nominal_x`.
    fn member(&mut self, types: &mut Types, package: PackageId, name: &str) -> Option<Member>;

    /// For suggestions.
    fn member_names(&mut self, package: PackageId) -> Vec<String>;

    /// A note on why a package has no such member, such as that its author left out `pub`.
    fn why_no_member(&mut self, package: PackageId, name: &str) -> Option<String>;

    /// Likewise for what follows the dot of one of its types.
    fn why_no_selector(&mut self, types: &Types, ty: TypeId, name: &str) -> Option<String>;

    /// Whether the program has used a method that this package's traits give to another's type,
    /// which needs the import though it does not name it.
    fn has_lent_methods(&self, package: PackageId) -> bool;

    /// A method or Rust field of a package's named type, or of a class's `handle`, whose methods
    /// are its `Gopt_` functions; also a trait method that an imported package gives to a basic
    /// type. Fields of a package's Go struct are ordinary fields, and are not found here.
    fn select(&mut self, types: &mut Types, ty: TypeId, name: &str) -> Option<Member>;

    /// For suggestions.
    fn selector_names(&mut self, types: &mut Types, ty: TypeId) -> Vec<String>;

    /// `Color.Red`, `Version.parse`.
    fn associated(&mut self, types: &mut Types, ty: TypeId, name: &str) -> Option<Member>;

    /// The method that stands for exactly this name in an interface. `Display` gives `String`.
    fn method(&mut self, types: &mut Types, ty: TypeId, name: &str) -> Option<ForeignId>;

    /// The methods that the runtime and the imported packages may call on an interface value.
    fn dynamic_methods(&mut self) -> Vec<String>;

    /// An entry for each imported package whose crate declares `reflection`: the names of its
    /// functions and methods that need [`Reflection::Calls`](crate::Reflection). `*` is all of them.
    fn list_reflection_needs(&self) -> Vec<Vec<String>>;

    /// The candidates, in order, that this operand's type offers, on either side of the operator.
    fn operator(&mut self, types: &mut Types, operator: Operator, ty: TypeId) -> Vec<ForeignId>;

    /// The functions of one argument that make a `to`: `From` impls, a one-field tuple struct,
    /// an enum's variants.
    fn conversions(&mut self, types: &mut Types, to: TypeId) -> Vec<ForeignId>;

    /// Why an integer must not become a `to` by way of a float: it may have a conversion of its
    /// own that cannot be seen.
    fn why_not_through_float(&mut self, to: TypeId) -> Option<Obstacle>;

    /// If this is the `get` of a [`Member::Field`] that holds a list or a map.
    fn collection(&mut self, types: &mut Types, getter: ForeignId) -> Option<Collection>;

    /// Makes a Rust struct from `Default` and these fields, which become the parameters: keyword
    /// arguments, `{field: value}` and `T{}`. A fault comes with its field's position, if any.
    fn literal(
        &mut self,
        types: &mut Types,
        ty: TypeId,
        fields: &[&str],
    ) -> Result<ForeignId, (Option<usize>, Obstacle)>;

    /// Fixes a generic function's type parameters, if the arguments meet their bounds. Only the
    /// function that this yields has the true parameters and results of the call. It may be generic
    /// in turn, if some parameters depend on associated types of these arguments.
    fn instantiate(
        &mut self,
        types: &mut Types,
        generic: ForeignId,
        arguments: &[TypeId],
    ) -> Result<ForeignId, Obstacle>;

    /// `function`, with the parameters at `positions`, among its `iterator_params`, made generic.
    fn accept_iterators(
        &mut self,
        types: &mut Types,
        function: ForeignId,
        positions: &[usize],
    ) -> Result<ForeignId, Obstacle>;

    /// The type that stands for `value` as the argument of a const parameter.
    fn declare_const_argument(&mut self, types: &mut Types, value: i128) -> TypeId;

    /// The struct that stands for a range with bounds of the type `element`.
    fn declare_range(&mut self, types: &mut Types, kind: RangeKind, element: TypeId) -> TypeId;

    /// The inverse of `declare_range`.
    fn get_range(&self, ty: TypeId) -> Option<(RangeKind, TypeId)>;

    /// Whether `ty` is a Rust enum.
    fn is_enum(&self, ty: TypeId) -> bool;

    /// The type of the variant `name` of the enum `owner.0`. If that is generic and `owner.1` is
    /// an instance of it, the variant is the instance's.
    fn find_variant_type(
        &mut self,
        types: &mut Types,
        owner: (TypeId, Option<TypeId>),
        name: &str,
    ) -> Option<TypeId>;

    /// `None` unless `ty` is a variant's type.
    fn get_variant(&self, ty: TypeId) -> Option<Variant>;

    /// `IndexMap[string, int]`: gives a generic type its arguments.
    fn specialize(
        &mut self,
        _types: &mut Types,
        _generic: TypeId,
        _arguments: &[TypeId],
    ) -> Result<TypeId, Obstacle> {
        Err("this type takes no type arguments".into())
    }

    /// Says which methods of `io`'s interfaces `ty` has, before it becomes a type argument.
    fn set_stream_methods(&mut self, ty: TypeId, methods: StreamMethods);

    /// The types that generated calls put in interfaces, and which therefore need method sets.
    fn list_adapted_types(&self) -> Vec<TypeId>;

    /// For a Rust error with an `==` of its own: a closure that compares two interface values
    /// which hold it.
    fn write_equality(&self, ty: ForeignTypeId) -> Option<TokenStream>;

    /// The base class called `name`, or else the one that `Gop_game` or `Gop_sprite` names.
    /// `main` is the main class's base when a worker's is wanted.
    fn class_base(
        &mut self,
        types: &mut Types,
        package: PackageId,
        name: Option<&str>,
        main: Option<&ClassBase>,
    ) -> Result<ClassBase, Obstacle>;

    /// `handle` is a [`ClassBase::handle`], and `class` a struct on that base.
    fn class_operation(
        &mut self,
        types: &mut Types,
        handle: TypeId,
        class: TypeId,
        operation: ClassOperation,
    ) -> Result<ForeignId, Obstacle>;

    /// The trait `name`, if it can be a prototype.
    fn prototype(
        &mut self,
        types: &mut Types,
        package: PackageId,
        name: &str,
    ) -> Result<Rc<Trait>, Obstacle>;

    /// What `usage` requires, if it is something that a program's type could implement.
    fn required_trait(
        &mut self,
        types: &mut Types,
        usage: TraitUse,
    ) -> Option<Result<Rc<Trait>, Obstacle>>;

    /// The function from the receiver of the implementation `id` to the trait object `object`.
    fn trait_object(
        &mut self,
        types: &mut Types,
        id: ImplementationId,
        object: TypeId,
    ) -> Result<ForeignId, Obstacle>;

    fn implement(&mut self, types: &Types, implementation: Implementation) -> ImplementationId;

    /// The name of the struct that [`Packages::write_implementation`] declares.
    fn implementation_name(&self, id: ImplementationId) -> String;

    /// A Rust struct that holds the receiver, and its `impl` of the trait.
    fn write_implementation(
        &self,
        id: ImplementationId,
        operands: &mut dyn Operands,
    ) -> TokenStream;

    fn function(&self, id: ForeignId) -> &ForeignFn;

    /// `None` for what no source declares, such as a derived method.
    fn definition(&mut self, types: &Types, subject: &Subject) -> Option<Definition>;

    /// Every crate name that the tokens below may start with.
    fn crate_names(&self) -> Vec<String>;

    /// The Rust type that holds a value of this type. Unless it is transient, it implements the
    /// runtime's `Value`. Emitted code has the runtime in scope as `rt`.
    fn rust_type(&self, ty: ForeignTypeId, operands: &mut dyn Operands) -> TokenStream;

    /// A Rust expression that carries out the call, evaluates each argument once and in order,
    /// and has the Rust type of its results: `()`, one value or a tuple. It may be used as a
    /// method's receiver without brackets. Locals never shadow a crate's name or start with `__`.
    fn call(&self, id: ForeignId, arguments: &[Expr], operands: &mut dyn Operands) -> TokenStream;

    /// Like `call`, for a call whose results are discarded, if the function has a variant for that.
    fn call_unchecked(
        &self,
        id: ForeignId,
        arguments: &[Expr],
        operands: &mut dyn Operands,
    ) -> Option<TokenStream>;
}

/// The emitter's services to [`Packages::call`]. Each yields a Rust expression or type.
pub trait Operands {
    fn types(&self) -> &Types;

    /// The value, as its Rust type `T`. Bracketed if need be, so that a method call may follow.
    fn owned(&mut self, expr: &Expr) -> TokenStream;

    /// A `&T` that lasts to the end of the enclosing Rust statement. Not bracketed.
    fn borrowed(&mut self, expr: &Expr) -> TokenStream;

    /// Like `borrowed`, without the `&`: ready for a method that takes `&self`.
    fn receiver(&mut self, expr: &Expr) -> TokenStream;

    /// For a pointer to a struct `T`, a `&T` that lasts as long; it panics on `nil`.
    fn pointee(&mut self, pointer: &Expr) -> TokenStream;

    /// For a function literal: a Rust closure that takes each parameter as a `T` or a `&T`.
    fn lambda(&mut self, function: &Expr, by_reference: &[bool]) -> Option<TokenStream>;

    /// For a function literal: names for the parameters of a Rust closure that contains its body.
    fn name_parameters(&self, function: &Expr) -> Option<Vec<proc_macro2::Ident>>;

    /// For a function literal: its body, as an expression in which the parameters have the values
    /// `arguments`. That can stand in a `move` closure after [`Operands::clone_captures`].
    fn inline_body(&mut self, function: &Expr, arguments: Vec<TokenStream>) -> TokenStream;

    /// The statements that clone the variables which `function` captures, each under its own name.
    fn clone_captures(&mut self, function: &Expr) -> TokenStream;

    /// Calls a method of the program with a `&T` for its receiver and a `T` for each other argument.
    fn call_function(
        &mut self,
        func: FuncId,
        receiver: TokenStream,
        arguments: Vec<TokenStream>,
    ) -> TokenStream;

    fn rust_type(&mut self, ty: TypeId) -> TokenStream;

    /// A `&'static rt::TypeOf<T>` that describes the type.
    fn descriptor(&mut self, ty: TypeId) -> TokenStream;

    /// Whether the descriptor of `ty` has the method `name`.
    fn has_method(&self, ty: TypeId, name: &str) -> bool;
}
