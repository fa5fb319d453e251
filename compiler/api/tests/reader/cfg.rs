//! Conditional compilation below the level of items, and `cfg`s that a build script may set.

use gopr_api::{Api, ItemId, MemoryProvider, Name, Namespace, Provider, Target, Ty, Value};

use crate::{krate, named_type, signature};

/// Resolves an export of the crate `lib` as the bridge does.
fn enter_path(api: &Api, provider: &MemoryProvider, path: &str, namespace: Namespace) -> ItemId {
    let mut target = Target::Module(api.root(provider.import("lib").unwrap().krate));
    let mut segments = path.split("::").peekable();
    while let (Some(segment), Target::Module(module)) = (segments.next(), &target) {
        let namespace = if segments.peek().is_some() { Namespace::Types } else { namespace };
        target = api.enter(*module, segment, namespace).unwrap();
    }
    let Target::Item(item) = target else { panic!("`{path}` is not an item") };
    item
}

/// Sources that define `NAME` as `FAST` if the `cfg` `fast` is set, and otherwise as `SLOW`.
const SELECTIONS: [&str; 9] = [
    "#[cfg(fast)] FAST #[cfg(not(fast))] SLOW",
    "#[cfg_attr(not(fast), cfg(false))] FAST #[cfg_attr(fast, cfg(false))] SLOW",
    "cfg_select! { fast => { FAST } _ => { SLOW } }",
    "#[cfg(fast)] mod imp { FAST } #[cfg(not(fast))] mod imp { SLOW } pub use imp::NAME;",
    "mod a { FAST } mod b { SLOW } #[cfg(fast)] pub use a::*; #[cfg(not(fast))] pub use b::*;",
    "mod a { FAST } mod b { SLOW } #[cfg(fast)] use a as c; #[cfg(not(fast))] use b as c; pub use c::*;",
    "mod a { #![cfg(fast)] FAST } mod b { #![cfg(not(fast))] SLOW } pub use a::*; pub use b::*;",
    "mod defaults { SLOW } pub use defaults::*; #[cfg(all(unix, fast))] FAST",
    "macro_rules! emit { ($i:item) => { $i } } #[cfg(fast)] emit! { FAST } #[cfg(not(fast))] emit! { SLOW }",
];

fn make_selections(name: &str, fast: &str, slow: &str) -> [String; 9] {
    SELECTIONS
        .map(|source| source.replace("NAME", name).replace("FAST", fast).replace("SLOW", slow))
}

#[test]
fn a_constant_that_a_build_script_selects_is_folded_only_once_the_cfg_is_stated() {
    for source in make_selections("N", "pub const N: i64 = 1;", "pub const N: i64 = 2;") {
        let source = source + "pub const TWICE: i64 = 2 * N; pub const OTHER: i64 = 7;";
        for (stated, expected) in [(&[][..], None), (&["fast"], Some(1)), (&["-fast"], Some(2))] {
            let provider = krate(&source).with_build_script(stated);
            let api = Api::new(&provider);
            let enter = |name| enter_path(&api, &provider, name, Namespace::Values);
            assert_eq!(
                api.constant(enter("TWICE")),
                expected.map(|n| Value::Int(2 * n)),
                "{source}"
            );
            assert_eq!(api.constant(enter("N")), expected.map(Value::Int), "{source}");
            assert_eq!(api.constant(enter("OTHER")), Some(Value::Int(7)), "{source}");
            assert_eq!(api.check_cfg_conflict(enter("N")), Ok(()), "{source}");
        }
    }
}

#[test]
fn a_function_conflicts_only_if_a_build_script_can_change_its_signature() {
    for (fast, is_conflict) in [("pub fn f(n: u64) {}", true), ("pub const fn f(_: u8) {}", false)]
    {
        for source in make_selections("f", fast, "pub fn f(n: u8) {}") {
            let check = |provider: MemoryProvider| {
                let api = Api::new(&provider);
                api.check_cfg_conflict(enter_path(&api, &provider, "f", Namespace::Values))
            };
            assert_eq!(
                check(krate(&source).with_build_script(&[])).is_err(),
                is_conflict,
                "{source}"
            );
            assert_eq!(check(krate(&source).with_build_script(&["-fast"])), Ok(()), "{source}");
            assert_eq!(check(krate(&source)), Ok(()), "{source}");
        }
    }
}

#[test]
fn a_type_alias_that_a_build_script_selects_conflicts_where_it_is_used() {
    for source in make_selections("Word", "pub type Word = u64;", "pub type Word = u32;") {
        let provider = krate(&format!("{source} pub fn f() -> Word {{}}")).with_build_script(&[]);
        let api = Api::new(&provider);
        let function = api.function(enter_path(&api, &provider, "f", Namespace::Values)).unwrap();
        assert!(matches!(function.output, Ty::Named(Name::Conflict(_), ..)), "{source}");
    }
}

#[test]
fn the_methods_of_alternative_types_and_impls_are_compared() {
    let define =
        |ty| format!("pub struct S; impl S {{ pub fn same() {{}} pub fn other(n: {ty}) {{}} }}");
    let (fast, slow) = (define("u64"), define("u8"));
    for source in [
        format!(
            "#[cfg(fast)] mod m {{ {fast} }} #[cfg(not(fast))] mod m {{ {slow} }} pub use m::S;"
        ),
        format!(
            "mod a {{ {fast} }} mod b {{ {slow} }} cfg_select! {{ fast => {{ pub use a::S; }} _ => {{ pub use b::S; }} }}"
        ),
        "pub struct S; impl S { pub fn same() {} #[cfg(not(fast))] pub fn other(n: u8) {} }
         #[cfg(fast)] impl S { pub fn other(n: u64) {} }"
            .to_owned(),
    ] {
        let provider = krate(&source).with_build_script(&[]);
        let api = Api::new(&provider);
        let ty = api.own_type(enter_path(&api, &provider, "S", Namespace::Types));
        let members = api.members_of(&ty, &|_| true);
        let conflicts =
            members.iter().map(|it| (it.item.name(), api.check_cfg_conflict(it.id).is_err()));
        assert_eq!(Vec::from_iter(conflicts), [("same", false), ("other", true)], "{source}");
    }
}

#[test]
fn an_attribute_that_a_build_script_selects_conflicts() {
    let provider = krate(
        r#"#[cfg_attr(fast, path = "fast.rs")] pub mod imp;
           #[derive(Clone)] #[cfg_attr(fast, derive(Copy))] pub struct Point;
           #[cfg_attr(fast, derive(Debug))] pub struct Plain;
           #[cfg(fast)] pub mod twin { pub fn f(n: u64) {} }
           #[cfg(not(fast))] pub mod twin { pub fn f(n: u8) {} }"#,
    );
    let provider = provider.with_file("lib/imp.rs", "pub fn f() {}").with_build_script(&[]);
    let api = Api::new(&provider);
    let is_conflict = |path, namespace| {
        api.check_cfg_conflict(enter_path(&api, &provider, path, namespace)).is_err()
    };
    assert!(is_conflict("imp::f", Namespace::Values) && is_conflict("twin::f", Namespace::Values));
    assert!(is_conflict("Point", Namespace::Types) && !is_conflict("Plain", Namespace::Types));
}

#[test]
fn a_stated_value_of_a_cfg_excludes_its_other_values() {
    let source =
        r#"#[cfg(version = "1")] pub const N: u8 = 1; #[cfg(version = "2")] pub const N: u64 = 2;"#;
    let provider = krate(source).with_build_script(&[r#"version="2""#]);
    let api = Api::new(&provider);
    let item = enter_path(&api, &provider, "N", Namespace::Values);
    assert_eq!((api.constant(item), api.check_cfg_conflict(item)), (Some(Value::Int(2)), Ok(())));
}

#[test]
fn cfg_removes_parameters_fields_and_variants() {
    let provider = krate(
        r#"pub fn f<#[cfg(false)] T: Copy, U>(#[cfg(windows)] a: u8, b: U, #[cfg(true)] c: u16) {}
           pub struct Pair(#[cfg(false)] pub u8, pub u16);
           pub enum Mode { #[cfg(false)] Off, #[cfg(any(true))] On }
           #[cfg_attr(unix, target_feature(enable = "avx2"))] pub fn wide() {}"#,
    );
    assert_eq!(signature(&provider, "f").unwrap(), "(U, u16) -> ()");
    let api = Api::new(&provider);
    let get_function =
        |name| api.function(enter_path(&api, &provider, name, Namespace::Values)).unwrap();
    let generics = &get_function("f").generics;
    assert_eq!((generics.params.len(), generics.predicates.len()), (1, 0));
    assert!(get_function("wide").is_unsafe);
    let get_adt = |name| api.adt(named_type(&api, &provider, name).as_item().unwrap()).unwrap();
    assert_eq!(get_adt("Pair").variants[0].fields[0].ty, Ty::std("u16", []));
    assert_eq!(Vec::from_iter(get_adt("Mode").variants.iter().map(|it| &it.name)), ["On"]);
}
