//! Items that macros make. The files in `crates` are compiled too, so rustc says what is right.

use gopr_api::{Api, MemoryProvider, Namespace, Value};

use crate::{find, krate, named_type, signature};

#[allow(dead_code)]
#[path = "crates"]
mod compiled {
    #[rustfmt::skip]
    pub mod arithmetic;
    #[rustfmt::skip]
    pub mod configured;
    #[rustfmt::skip]
    pub mod operators;
    #[rustfmt::skip]
    pub mod rules;
    #[rustfmt::skip]
    pub mod scopes;
}

macro_rules! assert_constants {
    ($file:ident: $($name:ident)*) => {
        let provider = krate(include_str!(concat!("crates/", stringify!($file), ".rs")));
        let api = Api::new(&provider);
        $(
            let name = stringify!($name);
            let read = find(&api, &provider, name, Namespace::Values).and_then(|it| api.constant(it));
            assert_eq!(read, Some(Value::Int(compiled::$file::$name.into())), "{name}");
        )*
    };
}

#[test]
fn rules_are_matched_and_filled_as_rustc_does() {
    assert_constants!(rules: TOKENS NONE SOME AS_WORD AS_TYPE AS_LONG_TYPE SEVEN ALL_KINDS AN_ITEM);
}

#[test]
fn a_call_means_the_macro_that_rustc_takes() {
    assert_constants!(scopes: ABOVE INSIDE BELOW GIVEN IMPORTED NAMED);
}

#[test]
fn cfg_predicates_have_the_values_that_rustc_gives_them() {
    assert_constants!(configured: ENVIRONMENT VENDOR FEATURE ATOMIC LITERAL SELECTED FALLBACK UNBRACED NESTED);
}

#[test]
fn a_constant_is_folded_to_the_value_that_rustc_computes_or_not_at_all() {
    assert_constants!(arithmetic: MINIMUM WIDENED WIDE_SHIFT);
    let provider = krate(include_str!("crates/arithmetic.rs"));
    let api = Api::new(&provider);
    let fold = |name| api.constant(find(&api, &provider, name, Namespace::Values).unwrap());
    for name in ["TRUNCATED", "TRUNCATED_IN_CAST", "SIGN_EXTENDED", "DEFAULT_TYPE"] {
        assert_eq!(fold(name), None, "{name}");
    }
    let expected = gopr_rational::from_float(compiled::arithmetic::SINGLE).map(Value::Float);
    assert_eq!(fold("SINGLE"), expected);
}

#[test]
fn impls_and_their_members_are_found() {
    let provider = krate(include_str!("crates/operators.rs"));
    let api = Api::new(&provider);
    let members = api.members_of(&named_type(&api, &provider, "Exact"), &|name| name != "Output");
    let mut names = Vec::from_iter(members.iter().map(|member| member.item.name()));
    names.sort_unstable();
    assert_eq!(names, ["add", "add", "mul", "mul", "numer", "top", "twice"]);
}

#[test]
fn an_item_has_its_docs_and_the_place_of_the_call() {
    let provider = krate(include_str!("crates/rules.rs"));
    let api = Api::new(&provider);
    let item = api.item(find(&api, &provider, "ALL_KINDS", Namespace::Values).unwrap());
    assert_eq!(item.docs(), "It has every kind of fragment.");
    assert!(item.file.text[item.name_range().start..].starts_with("ALL_KINDS<'a>"));
}

#[test]
fn a_dependency_lends_its_macros() {
    let base = "pub struct Dot; mod hidden {
        #[macro_export] macro_rules! outer { ($f:ident) => { $crate::inner!($f); } }
        #[macro_export] macro_rules! inner { ($f:ident) => { pub fn $f(x: $crate::Dot) {} } }
    }";
    for user in [
        "base::outer!(f);",
        "use base::outer; outer!(f);",
        "#[macro_use] extern crate base; outer!(f);",
    ] {
        let provider = MemoryProvider::default().with_crate("base", base).with_crate("lib", user);
        assert_eq!(signature(&provider, "f").as_deref(), Some("(Dot) -> ()"), "{user}");
    }
}

#[test]
fn a_macro_that_never_ends_spares_the_written_items() {
    for rule in [
        "() => { m!(); }".to_owned(),
        format!("($($t:tt)*) => {{ m!(\"{}\" $($t)* $($t)*); }}", "x".repeat(1 << 16)),
        "() => { mod a { m!(); } mod b { m!(); } }".to_owned(),
    ] {
        let provider =
            krate(&format!("macro_rules! m {{ {rule} }} m!(); pub struct T; impl T {{}}"));
        let api = Api::new(&provider);
        assert_eq!(api.impls_for(&named_type(&api, &provider, "T")).len(), 1);
    }
}

#[test]
fn only_a_call_that_is_not_expanded_may_hide_a_conversion() {
    let definition = "macro_rules! m { ($t:ty) => { impl From<$t> for T {} } }";
    for (macros, suspect) in [
        (format!("{definition} m!(u8);"), None),
        (format!("{definition} m!(no rule takes this);"), Some("m!")),
        ("macro_rules! m { ($t:ty) => { other::n!($t); } } m!(T);".to_owned(), Some("n!")),
    ] {
        let provider = krate(&format!("pub struct T; {macros}"));
        let api = Api::new(&provider);
        let ty = named_type(&api, &provider, "T").as_item().unwrap();
        assert_eq!(api.macro_that_may_convert_to(ty).as_deref(), suspect, "{macros}");
    }
}
