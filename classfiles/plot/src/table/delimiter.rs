//! Detects the delimiter of a file.

use super::cells::{Cells, RecordKind, Row};
use super::numbers::{self, Decimal};
use super::scanner::{Dialect, Scanner};
use super::{SAMPLE_ROWS, is_gap, is_value};

const MAX_SAMPLE_BYTES: usize = 1 << 20;

/// The delimiter that splits the most rows, and splits them most evenly.
pub fn detect_delimiter(text: &str, dialect: Dialect) -> u8 {
    let text = &text[..text.floor_char_boundary(MAX_SAMPLE_BYTES)];
    let read_rows = |delimiter| read_sample(text, Dialect { delimiter, ..dialect });
    // The last maximum wins a tie: `1,5;2,5` has decimal commas.
    let scores = (*b" ,|;\t").map(|delimiter| {
        let (cells, rows) = read_rows(delimiter);
        (score_delimiter(&cells, &rows), delimiter)
    });
    match scores.into_iter().max_by_key(|&(score, _)| score).unwrap_or_default() {
        (0, _) => b',',
        (_, b',') if is_one_column_of_decimal_commas(read_rows(b';')) => b';',
        (_, delimiter) => delimiter,
    }
}

/// The first rows other than blank lines and comments. A quoting error must not hide the delimiter,
/// so a sample that has one is split without regard to quotes.
fn read_sample(text: &str, dialect: Dialect) -> (Cells, Vec<Row>) {
    let mut scanner = Scanner::new(text, dialect);
    let (mut rows, mut hash_rows) = (Vec::new(), Vec::new());
    while rows.len() < SAMPLE_ROWS {
        match scanner.read_record() {
            Ok(Some(row)) => match row.kind {
                RecordKind::Blank => {}
                RecordKind::Plain => rows.push(row),
                _ => hash_rows.push(row),
            },
            Ok(None) => break,
            Err(_) => {
                let (cells, mut rows) =
                    read_sample(text, Dialect { quotes: Some(false), ..dialect });
                rows.iter_mut().for_each(|row| row.starts_with_quote = false);
                return (cells, rows);
            }
        }
    }
    (scanner.cells, if rows.is_empty() { hash_rows } else { rows })
}

fn score_delimiter(cells: &Cells, rows: &[Row]) -> usize {
    let is_space = cells.delimiter == b' ';
    // Spaces also occur within cells, so they count only between values or after a quoted cell.
    let is_split = |&&row: &&Row| {
        let is_plain_value = |cell| is_gap(cell) || is_value(cell) && !cell.contains(',');
        let is_quoted = row.starts_with_quote && !cells.get_cell(row, 0).starts_with('"');
        cells.get_width(row) > 1
            && (!is_space || is_quoted || cells.get_cells(row).all(is_plain_value))
    };
    let mut widths = Vec::from_iter(rows.iter().filter(is_split).map(|&row| cells.get_width(row)));
    widths.sort_unstable();
    let mode_count = widths.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap_or(0);
    if is_space && widths.len() * 2 < rows.len() { 0 } else { widths.len() + mode_count }
}

/// Whether a sample that was split at semicolons is a name without a comma above rows such as `1,5`.
fn is_one_column_of_decimal_commas((cells, rows): (Cells, Vec<Row>)) -> bool {
    let mut column = rows.iter().map(|&row| cells.get_cell(row, 0));
    column.next().is_some_and(|name| !name.contains(',') && !is_gap(name))
        && column.all(|cell| is_gap(cell) || numbers::parse(cell, Decimal::Comma).is_some())
}
