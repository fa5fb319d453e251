//! Recognises a row of measurement units below the header.

use super::cells::{Cells, Row};
use super::columns::ColumnTypes;
use super::is_value;

const SI_PREFIXES: &str = "p n u µ μ m c d h k M G T";
const SI_SYMBOLS: &str =
    "m s g A K mol cd Hz N Pa J W V C F S T Ω ohm Ohm L l M B b Wh Ah eV bar Gy Sv lx rad";

/// Matched in any letter case, with or without a plural `s`.
const UNIT_NAMES: &str = "% ‰ ° °c °f degc degf deg degree celsius fahrenheit kelvin north east \
    utc gmt sec second min minute h hr hour d day week month yr year meter metre inch in ft feet \
    mi mile mph kph kt knot lb oz t ton tonne gram liter litre volt amp watt byte bit psi psu atm \
    mmhg torr ppm ppb ppt rpm bpm db dbm ntu kcal cal count percent usd eur gbp $ € £ ¥ unit \
    yyyy mm dd hh ss";

/// Whether `cell` is a unit, such as `m/s^2`, `degrees_north` or anything in brackets.
fn is_unit(cell: &str) -> bool {
    let is_listed = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_symbol = |word: &str| {
        let name = word.to_lowercase();
        let mut unprefixed = SI_PREFIXES.split(' ').filter_map(|prefix| word.strip_prefix(prefix));
        is_listed(SI_SYMBOLS, word)
            || unprefixed.any(|symbol| is_listed(SI_SYMBOLS, symbol))
            || is_listed(UNIT_NAMES, &name)
            || name.strip_suffix('s').is_some_and(|name| is_listed(UNIT_NAMES, name))
    };
    let words = cell.split(|c: char| c.is_numeric() || " /*^·_-⁻:".contains(c));
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    matches!(cell.as_bytes(), [b'(', .., b')'] | [b'[', .., b']'])
        || words.peek().is_some() && words.all(is_symbol)
}

/// Whether `row` has units above most value columns, and nothing that may be data.
pub fn is_units_row(cells: &Cells, types: &ColumnTypes, row: Row) -> bool {
    // `-` and `1` denote a dimensionless quantity.
    let is_filled = |cell: &&str| !["", "-", "1"].contains(cell);
    let above_values = types.get_value_cells(row).filter(is_filled);
    let unit_count = above_values.clone().filter(|cell| is_unit(cell)).count();
    let mut columns = cells.get_cells(row).enumerate().filter(|(_, cell)| is_filled(cell));
    let is_dashes = |cell: &str| cell.bytes().all(|byte| byte == b'-');
    if types.has_misplaced_text(row) && cells.get_cells(row).all(is_dashes) {
        return true;
    }
    unit_count > 0
        && unit_count * 2 >= above_values.count()
        && columns.all(|(column, cell)| {
            !is_value(cell) && (types.is_value_column(column) || is_unit(cell))
        })
}
