//! Stores the rows of a file.

/// All cells in one string, so that a table takes little more memory than its file.
#[derive(Clone, Debug)]
pub struct Cells {
    pub delimiter: u8,
    text: String,
    /// Where each cell starts in `text`, and where the last one ends.
    bounds: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecordKind {
    Plain,
    /// A line with only whitespace, or a Markdown code fence.
    Blank,
    /// A line that starts with `#`, if there is no `comment` keyword. It may be a comment or data.
    Hash,
    /// Like `Hash`, but with invalid quoting, so its fields are split without regard to quotes.
    MalformedHash,
}

/// A handle to one record's cells.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// The index of its first cell in `Cells::bounds`.
    pub first_cell: u32,
    /// The number of its cells, including empty ones at the end.
    pub cell_count: u32,
    /// The line on which it starts, counted from 1.
    pub line: u32,
    pub kind: RecordKind,
    pub starts_with_quote: bool,
}

impl Row {
    pub fn count_cells(self) -> usize {
        self.cell_count as usize
    }

    pub fn is_hash(self) -> bool {
        matches!(self.kind, RecordKind::Hash | RecordKind::MalformedHash)
    }
}

impl Cells {
    pub fn new(delimiter: u8, capacity: usize) -> Cells {
        Cells { delimiter, text: String::with_capacity(capacity), bounds: vec![0] }
    }

    pub fn count_cells(&self) -> u32 {
        self.bounds.len() as u32 - 1
    }

    #[inline]
    pub fn push_cell(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.bounds.push(self.text.len() as u32);
    }

    pub fn truncate(&mut self, cell_count: u32) {
        self.bounds.truncate(cell_count as usize + 1);
        self.text.truncate(self.bounds[cell_count as usize] as usize);
    }

    /// Empty if `row` ends before `column`.
    #[inline]
    pub fn get_cell(&self, row: Row, column: usize) -> &str {
        if column >= row.count_cells() {
            return "";
        }
        let index = row.first_cell as usize + column;
        &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize]
    }

    /// The cells of `row` up to its last non-empty one.
    pub fn get_cells(&self, row: Row) -> impl Iterator<Item = &str> + Clone {
        (0..self.get_width(row)).map(move |column| self.get_cell(row, column))
    }

    /// The number of cells in `row` up to its last non-empty one.
    pub fn get_width(&self, row: Row) -> usize {
        let last = (0..row.count_cells()).rfind(|&column| !self.get_cell(row, column).is_empty());
        last.map_or(0, |column| column + 1)
    }

    pub fn count_filled(&self, row: Row) -> usize {
        self.get_cells(row).filter(|cell| !cell.is_empty()).count()
    }
}
