//! Programs that are long or deep.

use gopr_parser::{Options, parse};
use gopr_source::FileId;
use gopr_syntax::outline;

use crate::parse_clean;

#[test]
fn long_chains_and_lists_are_fine() {
    let texts = [
        format!("x := 0{}", " + a.b(c)[0]".repeat(2000)),
        format!("if a {{}}{}", " else if b := f(); b {}".repeat(1000)),
        format!("x := [{}]", "-1, ".repeat(20_000)),
    ];
    for text in texts {
        assert_eq!(parse_clean(&text, &Options::default()).items.len(), 1);
    }
}

#[test]
fn every_way_of_nesting_has_a_limit() {
    let steps = [
        "(",
        "[",
        "{",
        "- ",
        "!",
        "1+",
        "a.",
        "f().",
        "a?:",
        "x=>",
        "L: ",
        "[]",
        "chan ",
        "func()",
        "a[0].",
        "\"${",
        "if a {} else ",
        "if a := T{}; a {} else ",
        "for a in b ",
    ];
    for step in steps {
        let text = format!("{}x", step.repeat(6000));
        let (_, errors) = parse(FileId(0), &text, &Options::default());
        let [error] = errors.as_slice() else { panic!("{step}: {} errors", errors.len()) };
        assert!(error.message.contains("deep") || step == "\"${", "{step}: {}", error.message);
    }
}

#[test]
fn a_long_file_keeps_the_order_of_its_items_and_of_its_errors() {
    let function = |n| match n % 900 {
        0 => format!("func f{n}() {{\n\tx := *\n}}\n"),
        _ => format!("func f{n}() {{\n\tif x {{ y = {n} }}\n}}\n"),
    };
    let text = String::from_iter((0..2000).map(function));

    let (tree, errors) = parse(FileId(0), &text, &Options::default());
    let name = |item: &gopr_syntax::ast::Item| match item {
        gopr_syntax::ast::Item::Func(function) => function.name.name.clone(),
        other => panic!("{other:?}"),
    };
    assert!(tree.items.iter().map(name).eq((0..2000).map(|n| format!("f{n}"))));
    let line = |at: u32| text[..at as usize].matches('\n').count() / 3;
    let functions = Vec::from_iter(errors.iter().map(|error| line(error.span.unwrap().start)));
    assert_eq!(functions, [0, 900, 1800]);
}

#[test]
fn a_long_file_is_read_as_its_parts_are() {
    let inside = "}\nfunc inner() {\n".repeat(2000);
    let function = "func f() {\n\tg 1 // one\n}\n\n// Next.\n";
    let options = Options { is_class: true, ..Options::default() };
    for middle in [
        String::new(),
        format!("func text() {{\n\techo `\n{inside}`\n}}\n"),
        format!("/*\n{inside}*/\n"),
        format!("func outer() {{\n{}}}\n", "if x {\n}\nfunc () {}()\n".repeat(2000)),
    ] {
        for line_end in ["\n", "\r\n"] {
            let parts = [&function.repeat(900), &*middle, &function.repeat(900), "var x int\n"];
            let text = parts.concat().replace('\n', line_end);
            let whole = parse_clean(&text, &options);
            let alone = |part| outline::tree(&parse_clean(part, &Options::default()).items);
            let (function, rest) = (alone(function).repeat(900), alone(parts[3]));
            let expected = format!("{function}{}{function}{rest}", alone(&middle));
            assert!(outline::tree(&whole.items) == expected, "around {:.20}", middle);
            assert_eq!(whole.comments.len(), 3600 + usize::from(middle.starts_with("/*")));
        }
    }
}
