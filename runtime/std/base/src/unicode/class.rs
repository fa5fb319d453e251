//! Looking up general categories, and declaring the tables that stand for them.

use gopr_runtime::{Value, Var};
use unicode_general_category::get_general_category;

use super::{Range16, Range32, RangeTable};

/// Whether the rune's general category, such as `Lu`, starts with `prefix`.
pub fn is_in(rune: i32, prefix: &str) -> bool {
    abbreviation(rune).bytes().zip(prefix.bytes()).all(|(own, expected)| own == expected)
}

/// `is_in`, with a quicker test for ASCII.
#[inline(always)]
pub fn has(rune: i32, ascii_test: fn(&u8) -> bool, prefix: &str) -> bool {
    if let 0..0x80 = rune { ascii_test(&(rune as u8)) } else { is_in(rune, prefix) }
}

pub fn is_visible(rune: i32) -> bool {
    !abbreviation(rune).starts_with(['C', 'Z'])
}

fn abbreviation(rune: i32) -> &'static str {
    char::from_u32(rune as u32).map_or("Cn", |it| get_general_category(it).abbreviation())
}

/// `select` gives a range's first and last code points and its stride.
#[inline]
pub fn is_in_ranges<R, N: Value + Into<u32>>(
    ranges: &[R],
    rune: i32,
    select: impl Fn(&R) -> [&Var<N>; 3],
) -> bool {
    let (code, read) =
        (rune as u32, |range: &R| -> [u32; 3] { select(range).map(|field| field.get().into()) });
    // Most text is below the first range of a script.
    if ranges.first().is_none_or(|first| code < read(first)[0]) {
        return false;
    }
    let candidate = ranges.get(ranges.partition_point(|range| read(range)[1] < code));
    candidate
        .map(read)
        .is_some_and(|[low, _, stride]| code >= low && (code - low).is_multiple_of(stride))
}

/// The table of the code points that `contains` accepts, other than those for private use.
pub fn build_table(contains: fn(i32) -> bool) -> RangeTable {
    let table = RangeTable::default();
    // The other planes have no characters.
    for planes in [0..0x1_0000, 0x1_0000..0x4_0000, 0xE_0000..0xE_1000] {
        let codes = Vec::from_iter(planes.filter(|&code: &u32| contains(code as i32)));
        for run in codes.chunk_by(|code, next| code + 1 == *next) {
            let (low, high) = (run[0], run[run.len() - 1]);
            table.LatinOffset.update(|count| count + i64::from(high <= 0xFF));
            match u16::try_from(high) {
                Ok(high) => table.R16.push(Range16 {
                    Lo: (low as u16).into(),
                    Hi: high.into(),
                    Stride: 1.into(),
                }),
                Err(_) => {
                    table.R32.push(Range32 { Lo: low.into(), Hi: high.into(), Stride: 1.into() })
                }
            }
        }
    }
    table
}

/// The body of a variable that holds the table with this test.
macro_rules! table {
    ($contains:expr) => {
        gopr_runtime::variable!(Ptr<RangeTable>, Ptr::new(class::build_table($contains)))
    };
}

macro_rules! category {
    ($prefix:literal) => {
        table!(|rune| class::is_in(rune, $prefix))
    };
}

macro_rules! script {
    ($script:expr) => {
        table!(|rune| Script::from(gopr_runtime::utf8::to_char(rune)) == $script)
    };
}

pub(super) use {category, script, table};
