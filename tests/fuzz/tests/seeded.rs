//! Each property on a few mutations of its seeds. `GOPR_MUTATIONS` sets how many.

use std::panic;

use gopr_properties::{CHECKER, FORMATTER, LEXER, MANIFEST, PARSER, READER, Subject};

fn holds(subject: &Subject, text: &str) {
    assert!(panic::catch_unwind(|| (subject.check)(text)).is_ok(), "for this text:\n{text}");
}

fn try_mutations(subject: &Subject, count: usize) {
    let count = std::env::var("GOPR_MUTATIONS").map_or(count, |it| it.parse().unwrap());
    let (seeds, mut random) = ((subject.seeds)(), fastrand::Rng::with_seed(1));
    assert!(seeds.len() > 10, "the seeds have moved");
    for _ in 0..count {
        let (seed, changes) = (&seeds[random.usize(..seeds.len())], 0..random.usize(1..4));
        holds(subject, &changes.fold(seed.clone(), |text, _| subject.mutate(&text, &mut random)));
    }
}

#[test]
fn every_program_here_formats_and_takes_either_line_end() {
    for subject in [PARSER, FORMATTER] {
        (subject.seeds)().iter().for_each(|seed| holds(&subject, seed));
    }
}

#[test]
fn tokens_are_ordered_and_balanced() {
    try_mutations(&LEXER, 1000);
}

#[test]
fn syntax_errors_can_be_shown_and_line_ends_do_not_matter() {
    try_mutations(&PARSER, 500);
}

#[test]
fn formatting_keeps_the_tree_and_the_comments_and_settles() {
    try_mutations(&FORMATTER, 300);
}

#[test]
fn what_the_checker_accepts_is_emitted() {
    try_mutations(&CHECKER, 150);
}

#[test]
fn edits_to_a_manifest_change_nothing_else() {
    try_mutations(&MANIFEST, 3000);
}

#[test]
fn any_crate_has_a_manual() {
    try_mutations(&READER, 200);
}
