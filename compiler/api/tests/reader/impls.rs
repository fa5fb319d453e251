//! An impl is found wherever it is written, and under whatever names.

use gopr_api::Api;

use crate::{krate, named_type};

/// Each implements `TRAIT` for `Point` in a module other than that of `Point`.
const LOCATIONS: [&str; 13] = [
    "impl TRAIT for crate::Point {}",
    "mod deep { mod deeper { impl ::core::MODULE::TRAIT for super::super::super::Point {} } }",
    "use crate::Point as Renamed; impl TRAIT for Renamed {}",
    "type First = crate::Point; pub(crate) type Second = First; impl TRAIT for Second {}",
    "use core::MODULE::TRAIT as Other; impl Other for crate::Point {}",
    "const _: () = { use crate::Point as Local; impl TRAIT for Local {} };",
    "use crate::Point; const _: () = { const _: () = { impl TRAIT for self::Point {} }; };",
    "fn register() { let count = 1; impl TRAIT for crate::Point {} }",
    "macro_rules! mark { ($t:ty) => { impl TRAIT for $t {} } } mark!(crate::Point);",
    "macro_rules! mark { ($t:ty) => { impl TRAIT for $t {} } } const _: () = { mark!(crate::Point); };",
    "cfg_select! { unix => { impl TRAIT for crate::Point {} } }",
    "#[cfg(true)] impl TRAIT for crate::Point {}",
    "include!(\"included.rs\");",
];

fn has_trait(traits_source: &str, module: &str, name: &str) -> bool {
    let fill = |source: &str| source.replace("TRAIT", name).replace("MODULE", module);
    let provider = krate("mod traits; mod types; pub use types::Point;")
        .with_file("lib/types.rs", "pub struct Point { pub x: i64, tag: Option<[u8; 2]> }")
        .with_file("lib/traits.rs", &fill(traits_source))
        .with_file("lib/included.rs", &fill("impl TRAIT for crate::Point {}"));
    let api = Api::new(&provider);
    api.implements_std(&named_type(&api, &provider, "Point"), name)
}

#[test]
fn an_impl_in_another_module_is_found() {
    for (module, name) in
        [("marker", "Copy"), ("clone", "Clone"), ("cmp", "PartialEq"), ("default", "Default")]
    {
        for source in LOCATIONS {
            assert!(has_trait(source, module, name), "{name}: {source}");
        }
    }
}

#[test]
fn an_impl_that_is_disabled_or_for_another_type_is_ignored() {
    for source in [
        "#[cfg(false)] impl Copy for crate::Point {}",
        "#[cfg(test)] fn test() { impl Copy for crate::Point {} }",
        "use crate::Point; fn local() { struct Point; impl Copy for Point {} }",
        "struct Point; use self::Point as Renamed; impl Copy for Renamed {}",
    ] {
        assert!(!has_trait(source, "marker", "Copy"), "{source}");
    }
}

#[test]
fn an_associated_type_in_the_header_of_an_impl_is_matched() {
    let provider = krate(
        "pub trait Pixel { type Channel; }
         pub struct Grey; impl Pixel for Grey { type Channel = u8; }
         pub struct Buffer<P, C>(P, C);
         impl<P: Pixel> Buffer<P, Vec<P::Channel>> { pub fn new() -> Self {} }
         impl<P: Pixel, C: std::ops::Deref<Target = [P::Channel]>> Buffer<P, C> { pub fn width(&self) {} }
         pub type Matching = Buffer<Grey, Vec<u8>>;
         pub type Mismatched = Buffer<Grey, Vec<u16>>;",
    );
    let api = Api::new(&provider);
    let count_members = |name| api.members_of(&named_type(&api, &provider, name), &|_| true).len();
    assert_eq!((count_members("Matching"), count_members("Mismatched")), (2, 0));
}
