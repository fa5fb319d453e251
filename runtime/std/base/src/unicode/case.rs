//! Unicode's simple case mappings, which give one rune for one.
//!
//! Rust has the full mappings. The simple ones are those of them that yield a single character,
//! and a few more.

fn single<I: ExactSizeIterator<Item = char>>(rune: i32, convert: fn(char) -> I) -> i32 {
    let full = char::from_u32(rune as u32).map(convert).filter(|full| full.len() == 1);
    full.and_then(|mut full| full.next()).map_or(rune, |mapped| mapped as i32)
}

pub fn upper(rune: i32) -> i32 {
    match rune {
        // Greek with an iota beneath.
        0x1F80..=0x1FAF => rune | 8,
        0x1FB3 | 0x1FC3 | 0x1FF3 => rune + 9,
        _ => single(rune, char::to_uppercase),
    }
}

pub fn lower(rune: i32) -> i32 {
    if rune == 'İ' as i32 { 'i' as i32 } else { single(rune, char::to_lowercase) }
}

pub fn title(rune: i32) -> i32 {
    match rune {
        // The digraphs come in threes: upper, title, lower.
        0x1C4..=0x1CC => rune - (rune - 0x1C4) % 3 + 1,
        0x1F1..=0x1F3 => 0x1F2,
        // Georgian has capitals, but no word starts with one.
        0x10D0..=0x10FF => rune,
        _ => upper(rune),
    }
}

/// The same rune for all that differ only in case.
pub fn folded(rune: i32) -> i32 {
    let is_turkish_i = rune == 'İ' as i32 || rune == 'ı' as i32;
    if is_turkish_i { rune } else { lower(upper(rune)) }
}

/// The third and fourth forms of letters, to which no mapping leads.
const VARIANTS: &str = "\u{B5}\u{17F}\u{345}\u{3C2}\u{3D0}\u{3D1}\u{3D5}\u{3D6}\u{3F0}\u{3F1}\u{3F4}\
    \u{3F5}\u{1C80}\u{1C81}\u{1C82}\u{1C83}\u{1C84}\u{1C85}\u{1C86}\u{1C87}\u{1C88}\u{1E9B}\u{1E9E}\
    \u{1FBE}\u{2126}\u{212A}\u{212B}";

pub fn next_fold(rune: i32) -> i32 {
    let fold = folded(rune);
    let candidates = [fold, upper(fold), title(fold)].into_iter();
    let forms = candidates.chain(VARIANTS.chars().map(|variant| variant as i32));
    let forms = forms.filter(|&form| folded(form) == fold);
    forms.min_by_key(|&form| (form <= rune, form)).unwrap_or(rune)
}
