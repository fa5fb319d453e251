//! The API reader, and the bridge over every item that it finds.

use gopr_bridge::MemoryProvider;
use gopr_driver::compile::on_large_stack;
use gopr_source::Sources;

use crate::{Subject, assert_can_be_shown, seeds};

pub const READER: Subject = Subject {
    check: |text| on_large_stack(|| any_crate_has_a_manual(text)).expect("a thread starts"),
    seeds: || {
        let folders =
            ["tests/packages/zoo/src", "tests/conformance", "compiler/api/tests/reader/crates"];
        [seeds::texts(&folders, &[".rs"]), seeds::snippets("rust")].concat()
    },
    dictionary: "( ) [ ] { } < > \" ' r# // /* # ! $ :: , ; = * & é _ () 'a &'a &mut\t pub\t dyn\t \
        impl\t fn struct enum trait type const mod use extern\tcrate\t for where Self self super crate T <T> <Self> \
        ::Item ::* i64 u8 u128 f32 str String Vec<T> Option<Self> Box<Self> Result<(),Self> [u8;N] \
        (Self,Self) Fn(Self) Iterator From Deref Clone Default Add Gop_Add f__0 Gop_game \
        #[derive(Clone,Default)] #[cfg(unix)] #[macro_use] macro_rules! m!(); $t $t:tt $( )* $crate",
};

fn any_crate_has_a_manual(text: &str) {
    let provider = MemoryProvider::default().with_crate("subject", text);
    gopr_bridge::doc(&provider, "subject", &[], None).expect("the crate exists");
    let mut sources = Sources::default();
    let show = |path: &std::path::Path| path.display().to_string();
    let warnings = gopr_bridge::lint(&provider, "subject", &[], &mut sources, &show);
    assert_can_be_shown(&warnings, &sources);
}
