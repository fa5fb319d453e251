//! Pads the cells of neighbouring lines into columns.

#[derive(Default)]
pub(crate) struct Line {
    pub indent: usize,
    /// None for a blank line. An empty cell takes room only if its column does.
    pub cells: Vec<String>,
    /// Whether its columns are independent of those above.
    pub starts_section: bool,
}

pub(crate) fn align(lines: &[Line]) -> String {
    let mut widths: Vec<Vec<usize>> = lines.iter().map(|_| Vec::new()).collect();
    let columns = lines.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    for column in 1..columns {
        // A line's last cell is never padded, so it belongs to no column.
        let is_padded = |line: &Line| line.cells.len() > column;
        let together = |above: &Line, below: &Line| {
            is_padded(above)
                && is_padded(below)
                && above.indent == below.indent
                && !below.starts_section
                && !above.cells.iter().chain(&below.cells[..column]).any(|cell| cell.contains('\n'))
        };
        let mut widths = widths.iter_mut();
        for run in lines.chunk_by(together) {
            let cells =
                run.iter().filter(|line| is_padded(line)).map(|line| &line.cells[column - 1]);
            let widest = cells.map(|cell| cell.chars().count()).max();
            let width = widest.map(|widest| if widest == 0 { 0 } else { widest + 1 });
            widths.by_ref().take(run.len()).for_each(|widths| widths.extend(width));
        }
    }
    let mut out = String::new();
    for (line, widths) in lines.iter().zip(widths) {
        out.extend(std::iter::repeat_n('\t', line.indent));
        for (index, cell) in line.cells.iter().enumerate() {
            out.push_str(cell);
            let padding = widths.get(index).map_or(0, |width| width - cell.chars().count());
            out.extend(std::iter::repeat_n(' ', padding));
        }
        out.push('\n');
    }
    out
}
