//! Infers from a sample of the rows how wide a table is, and which of its columns hold values.

use super::cells::{Cells, Row};
use super::{is_text, is_value};

pub struct ColumnTypes<'a> {
    cells: &'a Cells,
    /// The most frequent width of a data row.
    pub width: usize,
    /// The indices of the columns that hold mostly numbers or dates.
    pub value_columns: Vec<usize>,
}

impl<'a> ColumnTypes<'a> {
    pub fn infer(cells: &'a Cells, sample: &[Row]) -> ColumnTypes<'a> {
        let has_value = |&row: &Row| cells.get_cells(row).any(is_value);
        let body = match sample.iter().any(has_value) {
            true => Vec::from_iter(sample.iter().copied().filter(has_value)),
            false => sample.to_vec(),
        };
        // The first half may be metadata, such as `Exported,2024-01-31`.
        let mut widths =
            Vec::from_iter(body[body.len() / 2..].iter().map(|&row| cells.get_width(row)));
        widths.sort_unstable();
        let mode = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
        let max_width = body.iter().map(|&row| cells.get_width(row)).max().unwrap_or(0);
        let from_first_value = &sample[sample.iter().position(has_value).unwrap_or(0)..];
        let holds_values = |&column: &usize| {
            let column = from_first_value.iter().map(|&row| cells.get_cell(row, column));
            let value_count = column.clone().filter(|cell| is_value(cell)).count();
            value_count > 0 && value_count >= column.filter(|cell| is_text(cell)).count()
        };
        let value_columns = (0..max_width).filter(holds_values).collect();
        ColumnTypes { cells, width: mode.map_or(0, |run| run[0]), value_columns }
    }

    pub fn is_value_column(&self, column: usize) -> bool {
        self.value_columns.binary_search(&column).is_ok()
    }

    /// The cells of `row` that are in value columns.
    pub fn get_value_cells(&self, row: Row) -> impl Iterator<Item = &'a str> + Clone {
        let cells = self.cells;
        self.value_columns.iter().map(move |&column| cells.get_cell(row, column))
    }

    /// Whether `row` has text in a value column, as a header does.
    pub fn has_misplaced_text(&self, row: Row) -> bool {
        self.get_value_cells(row).any(is_text)
    }
}
