//! What the reader makes of small crates.

mod cfg;
mod impls;
mod macros;
mod solver;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use gopr_api::{
    Api, Bound, CrateId, CrateInfo, Import, ItemId, MemoryProvider, Name, Namespace, Provider,
    Target, Ty, Value,
};

fn krate(source: &str) -> MemoryProvider {
    MemoryProvider::default().with_crate("lib", source)
}

/// Follows a public path from the root of the crate `lib`.
fn find(api: &Api, provider: &dyn Provider, path: &str, namespace: Namespace) -> Option<ItemId> {
    let mut module = api.root(provider.import("lib")?.krate);
    let mut segments: Vec<&str> = path.split("::").collect();
    let name = segments.pop()?;
    for segment in segments {
        let Target::Module(child) = api.export(module, segment, Namespace::Types)? else {
            return None;
        };
        module = child;
    }
    match api.export(module, name, namespace)? {
        Target::Item(item) => Some(item),
        _ => None,
    }
}

fn named_type(api: &Api, provider: &dyn Provider, path: &str) -> Ty {
    api.declared_type(find(api, provider, path, Namespace::Types).unwrap()).unwrap().1
}

fn signature(provider: &MemoryProvider, path: &str) -> Option<String> {
    let api = Api::new(provider);
    let function = api.function(find(&api, provider, path, Namespace::Values)?)?;
    let params: Vec<String> = function.params.iter().map(|param| api.show(&param.ty)).collect();
    Some(format!("({}) -> {}", params.join(", "), api.show(&function.output)))
}

#[test]
fn modules_are_found_in_files_folders_and_paths() {
    let provider = krate("pub mod a; pub mod b; #[path = \"other/c.rs\"] pub mod c;")
        .with_file("lib/a.rs", "pub mod inner { pub mod deep; }")
        .with_file("lib/a/inner/deep.rs", "pub fn f(x: u8) {}")
        .with_file("lib/b/mod.rs", "\u{feff}pub fn f(x: u16) {}\r\n")
        .with_file("lib/other/c.rs", "pub mod d;")
        .with_file("lib/other/d.rs", "pub fn f(x: u32) {}");
    assert_eq!(signature(&provider, "a::inner::deep::f").unwrap(), "(u8) -> ()");
    assert_eq!(signature(&provider, "b::f").unwrap(), "(u16) -> ()");
    assert_eq!(signature(&provider, "c::d::f").unwrap(), "(u32) -> ()");
}

#[test]
fn globs_and_renames_export_and_may_form_circles() {
    let provider = krate(
        "mod a { pub use super::b::*; pub fn one() {} pub(crate) fn hidden() {} }
         mod b { pub use crate::a::*; pub fn two() {} }
         mod c { pub fn three() {} pub fn unreached() {} }
         pub use a::*;
         pub use self::c::{three as drei};",
    );
    for name in ["one", "two", "drei"] {
        assert!(signature(&provider, name).is_some(), "{name}");
    }
    for name in ["hidden", "three", "unreached", "nothing"] {
        assert!(signature(&provider, name).is_none(), "{name}");
    }
}

#[test]
fn aliases_are_expanded_with_their_defaults() {
    let provider = krate(
        "use std::{io, collections::HashMap as Table};
         pub struct Error;
         pub type Result<T, E = Error> = core::result::Result<T, E>;
         pub fn f(table: Table<String, [u8; 2 * N]>) -> Result<io::Result<()>> {}
         const N: usize = 4;",
    );
    let expected = "(HashMap<String, [u8; 8]>) -> Result<Result<(), io::Error>, Error>";
    assert_eq!(signature(&provider, "f").unwrap(), expected);
}

#[test]
fn cfg_chooses_among_items_of_one_name() {
    let provider = krate(
        r#"#[cfg(not(feature = "wide"))] pub fn f(x: u8) {}
           #[cfg(all(feature = "wide", not(test)))] pub fn f(x: u64) {}
           #[cfg_attr(feature = "wide", cfg(any()))] pub fn g() {}"#,
    )
    .with_feature("wide");
    assert_eq!(signature(&provider, "f").unwrap(), "(u64) -> ()");
    assert_eq!(signature(&provider, "g"), None);
}

#[test]
fn an_item_is_named_by_a_path_that_is_public() {
    let provider = krate(
        "mod private { pub struct Moved; pub struct Stuck; }
         pub mod shop { pub use crate::private::Moved as Renamed; }
         pub fn f(a: private::Moved, b: private::Stuck) {}",
    );
    let api = Api::new(&provider);
    let function = api.function(find(&api, &provider, "f", Namespace::Values).unwrap()).unwrap();
    let path = |ty: &Ty| Some(api.public_path(&Target::Item(ty.as_item()?))?.segments.join("::"));
    assert_eq!(path(&function.params[0].ty).unwrap(), "shop::Renamed");
    assert_eq!(path(&function.params[1].ty), None);
}

#[test]
fn members_come_from_other_modules_traits_and_blanket_impls() {
    let provider = krate(
        "pub struct Dog; mod more;
         pub trait Pet { type Food; fn name(&self) -> String; fn eat(&self, food: Self::Food) {} }
         pub trait Loud { fn shout(&self) {} }
         impl<T: Pet> Loud for T {}
         pub trait Wild { fn howl(&self) {} }
         impl<T: Copy> Wild for T {}",
    )
    .with_file(
        "lib/more.rs",
        "use super::*;
         impl Dog { pub fn sit(&self) {} fn secret(&self) {} }
         impl Pet for Dog { type Food = u8; fn name(&self) -> String { String::new() } }",
    );
    let api = Api::new(&provider);
    let members = api.members_of(&named_type(&api, &provider, "Dog"), &|name| name != "Food");
    let mut names: Vec<&str> = members.iter().map(|member| member.item.name()).collect();
    names.sort_unstable();
    assert_eq!(names, ["eat", "name", "shout", "sit"]);

    let eat = members.iter().find(|member| member.item.name() == "eat").unwrap();
    let food = api.function(eat.id).unwrap().params[1].ty.substitute(&api.member_substitution(eat));
    assert_eq!(api.show(&api.normalize(&food)), "u8");
}

#[test]
fn derived_and_conditional_impls_depend_on_their_arguments() {
    let provider = krate(
        "#[derive(Clone)] pub struct Pair<T>(T, T);
         pub struct Lock(std::rc::Rc<u8>);
         pub struct List(Option<Box<List>>);
         impl<T: Into<f64>> From<T> for List { fn from(x: T) -> List {} }
         pub struct Name(str);
         pub type Good = Pair<String>;
         pub type Bad = Pair<Lock>;",
    );
    let api = Api::new(&provider);
    let ty = |name| named_type(&api, &provider, name);
    assert!(api.implements_std(&ty("Good"), "Clone"));
    assert!(!api.implements_std(&ty("Bad"), "Clone"));
    assert!(api.implements_std(&ty("List"), "Send"));
    assert!(api.implements_std(&ty("List"), "Sized") && !api.implements_std(&ty("Name"), "Sized"));
    assert!(!api.implements_std(&ty("Bad"), "Send"));
    assert!(api.implements(&Ty::std("i32", []), &Bound::std("Into", [ty("List")])));
    assert!(!api.implements(&Ty::std("i64", []), &Bound::std("Into", [ty("List")])));
}

#[test]
fn types_of_dependencies_are_resolved() {
    let provider = MemoryProvider::default()
        .with_crate("base", "pub mod shapes { #[derive(Default)] pub struct Dot; }")
        .with_crate("lib", "use base::shapes::*; use gopr_runtime::*; pub fn f(a: Dot, b: Str) {}");
    let api = Api::new(&provider);
    let function = api.function(find(&api, &provider, "f", Namespace::Values).unwrap()).unwrap();
    assert!(api.implements_std(&function.params[0].ty, "Default"));
    assert!(
        matches!(&function.params[1].ty, Ty::Named(Name::Runtime(name), ..) if &**name == "Str")
    );
}

#[test]
fn constants_are_evaluated_only_when_that_is_certain() {
    let provider = krate(
        r#"pub const SIZE: usize = (1 << BITS) - b'a' as usize;
           const BITS: u32 = 10;
           pub const TURN: f64 = 2.0 * std::f64::consts::PI;
           pub const NAME: &str = "a\tb";
           pub const WRAPS: u8 = 300u32 as u8;
           pub const LOOP: u8 = LOOP;"#,
    );
    let api = Api::new(&provider);
    let value = |name| api.constant(find(&api, &provider, name, Namespace::Values).unwrap());
    assert_eq!(value("SIZE"), Some(Value::Int(927)));
    assert_eq!(value("TURN"), gopr_rational::from_float(std::f64::consts::TAU).map(Value::Float));
    assert_eq!(value("NAME"), Some(Value::Str("a\tb".into())));
    assert_eq!(value("WRAPS"), None);
    assert_eq!(value("LOOP"), None);
}

#[test]
fn an_item_that_cannot_be_read_leaves_the_others_alone() {
    let provider = krate("make! { pub fn made() {} } pub fn bad(: ) {} mod lost; pub fn good() {}");
    assert_eq!(signature(&provider, "made"), None);
    assert_eq!(signature(&provider, "bad"), None);
    assert_eq!(signature(&provider, "good").unwrap(), "() -> ()");
}

struct Watched(MemoryProvider, RefCell<Vec<PathBuf>>);

impl Provider for Watched {
    fn import(&self, path: &str) -> Option<Import> {
        self.0.import(path)
    }

    fn import_paths(&self) -> Vec<String> {
        self.0.import_paths()
    }

    fn info(&self, krate: CrateId) -> CrateInfo {
        self.0.info(krate)
    }

    fn read(&self, file: &Path) -> Option<String> {
        self.1.borrow_mut().push(file.to_owned());
        self.0.read(file)
    }
}

#[test]
fn only_the_files_on_the_way_to_a_name_are_read() {
    let files = krate("pub mod used; pub mod unused;")
        .with_file("lib/used.rs", "#[derive(Clone)] pub struct Thing(Option<String>);")
        .with_file("lib/unused.rs", "pub struct Other;");
    let provider = Watched(files, RefCell::default());
    let api = Api::new(&provider);
    let thing = named_type(&api, &provider, "used::Thing");
    assert!(api.implements_std(&thing, "Clone") && !api.implements_std(&thing, "Copy"));
    assert_eq!(*provider.1.borrow(), [Path::new("lib/lib.rs"), Path::new("lib/used.rs")]);
}

#[test]
fn what_is_no_name_declares_nothing() {
    let provider = krate(
        "pub struct $t; pub fn 1st() {} pub enum “E” {} pub fn größe() {} interface! { pub trait M for €> {} }",
    );
    let api = Api::new(&provider);
    let names = api.export_names(api.root(provider.import("lib").unwrap().krate));
    assert_eq!(Vec::from_iter(names), ["größe"]);
}

#[test]
fn modules_that_hold_their_own_file_are_empty() {
    let provider =
        krate(r#"pub struct T; #[path = "lib.rs"] pub mod a; #[path = "lib.rs"] mod b;"#);
    let api = Api::new(&provider);
    assert_eq!(find(&api, &provider, "a::T", Namespace::Types), None);
    assert!(api.impls_for(&named_type(&api, &provider, "T")).is_empty());
}

#[test]
fn many_modules_that_glob_one_another_are_searched_once() {
    let globs = String::from_iter((0..30).map(|n| format!("pub use crate::m{n}::*;")));
    let modules = (0..30).map(|n| format!("pub mod m{n} {{ {globs} pub struct T{n}; }}"));
    let provider = krate(&format!(
        "{} pub use m0::*; pub fn f(x: u8, y: T29) {{}}",
        String::from_iter(modules)
    ));
    assert_eq!(signature(&provider, "f").unwrap(), "(u8, T29) -> ()");
    assert_eq!(signature(&provider, "m7::missing"), None);
}

#[test]
fn a_constant_is_worked_out_once() {
    let steps = (1..60).map(|n| format!("pub const C{n}: i64 = C{0} + C{0};", n - 1));
    let provider = krate(&format!("const C0: i64 = 1; {}", String::from_iter(steps)));
    let api = Api::new(&provider);
    let last = find(&api, &provider, "C59", Namespace::Values).unwrap();
    assert_eq!(api.constant(last), Some(Value::Int(1 << 59)));
}

#[test]
fn an_extern_crate_need_not_be_a_dependency() {
    let provider = krate(
        "extern crate proc_macro; extern crate self as me; pub struct T;
         pub mod inner { pub fn f(a: proc_macro::Span, b: me::T) {} }",
    );
    assert_eq!(signature(&provider, "inner::f").unwrap(), "(proc_macro::Span, T) -> ()");
}

#[test]
fn a_type_that_grows_as_it_holds_itself_is_given_up_on() {
    let provider =
        krate(&format!("pub struct S<T>(Box<S<({})>>); pub type A = S<u8>;", "T,".repeat(12)));
    let api = Api::new(&provider);
    assert!(!api.implements_std(&named_type(&api, &provider, "A"), "Send"));
}
