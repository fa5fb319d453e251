//! Decides which lines that start with `#` are comments, if there is no `comment` keyword.

use super::cells::{Cells, RecordKind, Row};
use super::columns::ColumnTypes;
use super::{SAMPLE_ROWS, is_gap, is_value};

/// What a spreadsheet writes for a formula that fails, or for a number wider than its column.
fn is_spreadsheet_error(cell: &str) -> bool {
    let errors = ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"];
    is_gap(cell) || errors.contains(&cell)
}

/// Whether the `#` of `row` is followed by a space or another `#`, as in prose.
fn is_prose(cells: &Cells, row: Row) -> bool {
    let text = cells.get_cell(row, 0).strip_prefix('#').unwrap_or_default();
    text.is_empty() || text.starts_with([' ', '\t', '#'])
}

/// Marks as plain the rows whose `#` is evidently data: spreadsheet errors, and a first column in
/// which every cell starts with `#`, as colours and ranks do.
pub fn mark_hash_data(cells: &Cells, rows: &mut [Row]) {
    if !rows.iter().any(|row| row.is_hash()) {
        return;
    }
    let is_plain = |row: &Row| row.kind == RecordKind::Plain && cells.get_width(*row) > 0;
    let plain_rows = Vec::from_iter(rows.iter().copied().filter(is_plain).take(SAMPLE_ROWS));
    let start = rows.iter().rposition(is_plain).map_or(0, |index| index + 1);
    let width = plain_rows.last().map_or(0, |&row| cells.get_width(row));
    let is_candidate = |row: &Row| {
        row.kind == RecordKind::Hash && !is_prose(cells, *row) && row.count_cells() >= width
    };
    let is_hash_column = !plain_rows.iter().any(|&row| cells.get_cells(row).any(is_value))
        && rows[start..].iter().filter(|row| is_candidate(row)).count() >= plain_rows.len();
    for (index, row) in rows.iter_mut().enumerate().filter(|(_, row)| row.kind == RecordKind::Hash)
    {
        if is_spreadsheet_error(cells.get_cell(*row, 0))
            || is_hash_column && index >= start && is_candidate(row)
        {
            row.kind = RecordKind::Plain;
        }
    }
}

/// Fails if `row`, which starts with `#` and is among the data, may be data itself.
pub fn check_comment(cells: &Cells, types: &ColumnTypes, row: Row) -> Result<(), String> {
    let resembles_data = row.count_cells() >= types.width && !types.has_misplaced_text(row);
    let is_comment = types.is_value_column(0)
        || row.count_cells() == 1 && types.width > 1
        || is_prose(cells, row) && (!resembles_data || types.width == 1);
    if is_comment {
        return Ok(());
    }
    Err(format!(
        "row {} starts with `#`, and may be a comment or data; add `comment = \"#\"` to skip such \
         rows, or `comment = \"\"` to read them",
        row.line
    ))
}
