//! Separates the rows of a file into column names and data.

use super::cells::{Cells, RecordKind, Row};
use super::columns::ColumnTypes;
use super::comments::{check_comment, mark_hash_data};
use super::header::{TableStart, describe_ambiguity, find_table_start};
use super::units::is_units_row;
use super::{SAMPLE_ROWS, TableOptions, is_text, is_value};

/// Returns the column names, and leaves only the data in `rows`.
pub fn extract_data(
    cells: &Cells,
    rows: &mut Vec<Row>,
    options: &TableOptions,
) -> Result<Vec<String>, String> {
    mark_hash_data(cells, rows);
    let (header, first_line) = find_header(cells, rows, options.header)?;
    rows.drain(..rows.partition_point(|row| row.line < first_line));
    if let Some(header) = &header {
        remove_units_row(cells, rows, header, options)?;
    }
    let sample = take_sample(cells, rows);
    let types = ColumnTypes::infer(cells, &sample);
    if rows.iter().any(|row| row.is_hash()) {
        let mut hash_rows = rows.iter().filter(|row| row.is_hash());
        hash_rows.try_for_each(|&row| check_comment(cells, &types, row))?;
        rows.retain(|row| !row.is_hash());
    }

    let mut names = match header {
        Some(names) => names,
        None => vec![""; rows.iter().map(|&row| cells.get_width(row)).max().unwrap_or(0)],
    };
    // R's `write.table` quotes the row names, and writes no header cell for them.
    let has_row_name = |row: &Row| row.starts_with_quote && row.count_cells() == names.len() + 1;
    if options.row_names.unwrap_or_else(|| {
        !sample.is_empty() && sample.iter().all(has_row_name) && has_unique_labels(cells, &sample)
    }) && sample.iter().any(|row| row.count_cells() > names.len())
    {
        names.insert(0, "");
    }
    // A delimiter at the end of the header starts a column only if that has data.
    while names.last() == Some(&"")
        && rows.iter().all(|&row| cells.get_cell(row, names.len() - 1).is_empty())
    {
        names.pop();
    }
    remove_empty_lines(cells, rows, names.len());
    check_widths(cells, rows, names.len())?;
    let format_name = |(index, name): (usize, &str)| match name {
        "" => format!("Var{}", index + 1),
        name => name.to_owned(),
    };
    Ok(names.into_iter().enumerate().map(format_name).collect())
}

/// The first rows that are neither empty nor comments.
fn take_sample(cells: &Cells, rows: &[Row]) -> Vec<Row> {
    let rows = rows.iter().copied().filter(|&row| !row.is_hash() && cells.get_width(row) > 0);
    rows.take(SAMPLE_ROWS).collect()
}

fn has_unique_labels(cells: &Cells, rows: &[Row]) -> bool {
    let mut labels = std::collections::HashSet::new();
    rows.iter().all(|&row| labels.insert(cells.get_cell(row, 0)))
}

/// The cells of the header, if there is one, and the first line that may hold data.
fn find_header<'a>(
    cells: &'a Cells,
    rows: &[Row],
    header_line: Option<usize>,
) -> Result<(Option<Vec<&'a str>>, u32), String> {
    let sample = take_sample(cells, rows);
    let header = match header_line {
        _ if sample.is_empty() && header_line.unwrap_or(0) == 0 => return Err("it is empty".into()),
        Some(0) => return Ok((None, 1)),
        Some(line) => *sample
            .iter()
            .find(|row| row.line as usize == line)
            .ok_or(format!("row {line} is empty, so it cannot be the header"))?,
        None => match find_table_start(cells, &sample)? {
            TableStart::Header(header) => {
                // Without values, nothing shows whether a comment of the same width is the header.
                let has_values = sample.iter().any(|&row| cells.get_cells(row).any(is_value));
                match find_commented_header(cells, rows, header) {
                    Some(comment) if !has_values => return Err(describe_ambiguity(comment)),
                    _ => header,
                }
            }
            TableStart::Data(first) => match find_commented_header(cells, rows, first) {
                Some(header) => header,
                None => {
                    // The rows with `#` directly above it may be data too.
                    let above = rows.iter().rev().skip_while(|row| row.line >= first.line);
                    let start = above.take_while(|row| row.is_hash()).last().unwrap_or(&first);
                    return Ok((None, start.line));
                }
            },
        },
    };
    Ok((Some(get_names(cells, header)), header.line + 1))
}

/// A comment above `row` with a name for each of its cells, as NumPy and gnuplot write a header.
fn find_commented_header(cells: &Cells, rows: &[Row], row: Row) -> Option<Row> {
    let above = rows[..rows.partition_point(|other| other.line < row.line)].iter().rev().copied();
    let comments =
        above.filter(|row| row.kind != RecordKind::Blank).take_while(|row| row.is_hash());
    let is_header = |&comment: &Row| {
        let names = get_names(cells, comment);
        (cells.get_width(row)..=row.count_cells()).contains(&names.len())
            && !names[0].contains(": ")
            && names.iter().any(|name| name.contains(char::is_alphabetic))
            && !names.iter().any(|name| is_value(name))
    };
    let headers = Vec::from_iter(comments.filter(is_header).take(2));
    // The nearer one may be a row of units.
    match headers[..] {
        [units, header] if is_units_row(cells, &ColumnTypes::infer(cells, &[row]), units) => {
            Some(header)
        }
        _ => headers.first().copied(),
    }
}

/// The cells of `header`, without a leading comment marker.
fn get_names(cells: &Cells, header: Row) -> Vec<&str> {
    let columns = 0..header.count_cells();
    let mut names = Vec::from_iter(columns.map(|column| cells.get_cell(header, column)));
    match names[0].strip_prefix('#').filter(|_| !header.starts_with_quote) {
        Some("") if cells.delimiter == b' ' && names.len() > 1 => drop(names.remove(0)),
        Some("") | None => {}
        Some(name) => names[0] = name.trim_start(),
    }
    names
}

fn remove_units_row(
    cells: &Cells,
    rows: &mut Vec<Row>,
    names: &[&str],
    options: &TableOptions,
) -> Result<(), String> {
    let sample = take_sample(cells, rows);
    let Some((&row, below)) = sample.split_first() else { return Ok(()) };
    let types = ColumnTypes::infer(cells, below);
    if options.units.unwrap_or_else(|| is_units_row(cells, &types, row)) {
        rows.retain(|other| other.line > row.line);
        return Ok(());
    }
    if options.units.is_some() || cells.get_cells(row).any(is_value) {
        return Ok(());
    }
    // Other text in the column shows that it has placeholders or mixed data.
    let has_unique_text = |&&column: &&usize| {
        is_text(cells.get_cell(row, column))
            && !below.iter().any(|&other| is_text(cells.get_cell(other, column)))
    };
    let Some(&column) = types.value_columns.iter().find(has_unique_text) else { return Ok(()) };
    let (line, name) = (row.line, names.get(column).unwrap_or(&""));
    Err(format!(
        "row {line}, column {} ({name:?}): {:?} is not a number; add `units = true` to skip the \
         row, `units = false` if it is data, or `header = {line}` if it is the header",
        column + 1,
        cells.get_cell(row, column)
    ))
}

/// Removes blank lines, and the empty rows and notes below the data. An empty record between data
/// rows is a row of gaps, and so is a blank line if `width` is 1.
fn remove_empty_lines(cells: &Cells, rows: &mut Vec<Row>, width: usize) {
    // `""` is how a CSV writer marks a gap in a table of one column.
    let is_blank = |row: &Row| row.kind == RecordKind::Blank;
    let is_empty = |row: &Row| is_blank(row) || width > 1 && cells.get_width(*row) == 0;
    let is_note =
        |row: &Row| width > 1 && row.count_cells() == 1 && is_text(cells.get_cell(*row, 0));
    let end =
        rows.iter().rposition(|row| !is_empty(row) && !is_note(row)).map_or(0, |last| last + 1);
    // Only an empty row shows that a single cell is a note and not a short data row.
    let end = rows[end..].iter().position(is_empty).map_or(rows.len(), |offset| end + offset);
    rows.truncate(end);
    let is_double_spaced = || rows.len() > 3 && rows.iter().step_by(2).all(is_blank);
    if width > 1 || is_double_spaced() {
        rows.retain(|row| !is_blank(row));
    }
}

fn check_widths(cells: &Cells, rows: &[Row], expected: usize) -> Result<(), String> {
    for &row in rows.iter().filter(|row| row.count_cells() != expected) {
        let (line, found) = (row.line, cells.get_width(row));
        let advice = if found > expected {
            "put quotes around cells that hold the delimiter, or say which it is, as in \
             `delimiter = \";\"`; add `rowNames = true` if the header omits the first column"
        } else if cells.delimiter == b' ' {
            "with spaces as the delimiter, a missing value must be written as NA"
        } else {
            continue;
        };
        return Err(format!(
            "row {line} has {found} cells, but the table has {expected} columns; {advice}"
        ));
    }
    Ok(())
}
