//! Go's `text/tabwriter`: elastic tab stops.
//!
//! A tab ends a cell. The cells at one position in consecutive lines form a column, and are
//! padded to one width. What follows the last tab of a line belongs to no column.

use gopr_runtime::{Any, Error, Ptr, Slice, Str, Uint, Untyped, Var, panic_text, record};
use gopr_std_base::io;
use gopr_std_base::support::pieces;

/// Gives HTML tags no width, and entities a width of one.
pub const FilterHTML: Uint = 1;
/// Leaves the `Escape` characters out of the output.
pub const StripEscape: Uint = 2;
/// Pads cells on their left.
pub const AlignRight: Uint = 4;
/// Gives no width to a column of empty cells that vertical tabs end.
pub const DiscardEmptyColumns: Uint = 8;
/// Indents with tabs, whatever the padding is.
pub const TabIndent: Uint = 16;
/// Draws a bar between columns.
pub const Debug: Uint = 32;
/// Between two of these bytes, tabs and line ends are plain text.
pub const Escape: Untyped<char> = '\u{FF}';

const ESCAPE: u8 = Escape as u8;
const FORM_FEED: u8 = 12;
const VERTICAL_TAB: u8 = 11;

/// Aligns the text that is written to it, and holds it back until its columns are complete.
pub struct Writer {
    output: Var<io::Writer>,
    least_width: Var<i64>,
    tab_width: Var<i64>,
    padding: Var<i64>,
    filler: Var<u8>,
    flags: Var<u64>,
    pending: Var<Str>,
    /// The byte that will end the escape, tag or entity that is open; otherwise zero.
    awaited: Var<u8>,
    line_has_tab: Var<bool>,
}
record!(Writer {
    output,
    least_width,
    tab_width,
    padding,
    filler,
    flags,
    pending,
    awaited,
    line_has_tab
});

/// A writer whose cells get `padding` more than they need, and at least `minwidth`.
#[track_caller]
pub fn NewWriter(
    output: io::Writer,
    minwidth: i64,
    tabwidth: i64,
    padding: i64,
    padchar: u8,
    flags: Uint,
) -> Ptr<Writer> {
    Writer::Init(&Ptr::zeroed(), output, minwidth, tabwidth, padding, padchar, flags)
}

#[derive(Default)]
struct Cell {
    text: Vec<u8>,
    width: usize,
    /// A plain tab ends it, so its column is never discarded.
    is_firm: bool,
    /// Of its column, with the padding.
    room: usize,
}

impl Writer {
    /// Starts over, with the settings that `NewWriter` takes.
    #[track_caller]
    pub fn Init(
        this: &Ptr<Self>,
        output: io::Writer,
        minwidth: i64,
        tabwidth: i64,
        padding: i64,
        padchar: u8,
        flags: Uint,
    ) -> Ptr<Writer> {
        if minwidth.min(tabwidth).min(padding) < 0 {
            panic_text("negative minwidth, tabwidth, or padding");
        }
        this.set(Writer {
            output: output.into(),
            least_width: minwidth.into(),
            tab_width: tabwidth.into(),
            padding: padding.into(),
            filler: padchar.into(),
            flags: Var::new(if padchar == b'\t' { flags & !AlignRight } else { flags }),
            ..Writer::default()
        });
        this.clone()
    }

    /// Takes more text. A form feed, or a line without tabs, ends all columns.
    pub fn Write(&self, buf: &Slice<u8>) -> (i64, Error) {
        for (written, byte) in (0..).zip(buf.iter()) {
            self.pending.push(&[byte]);
            let ends_columns = match byte {
                _ if self.awaited.replace(self.awaited_after(self.awaited.get(), byte)) != 0 => {
                    false
                }
                b'\t' | VERTICAL_TAB => {
                    self.line_has_tab.set(true);
                    false
                }
                b'\n' => !self.line_has_tab.take(),
                _ => byte == FORM_FEED,
            };
            let failure = if ends_columns { self.emit(byte == FORM_FEED) } else { Any::NIL };
            if !failure.is_nil() {
                return (written, failure);
            }
        }
        (buf.len(), Any::NIL)
    }

    /// Writes all that has been held back.
    pub fn Flush(&self) -> Error {
        self.emit(false)
    }

    fn has(&self, flag: u64) -> bool {
        self.flags.get() & flag != 0
    }

    fn awaited_after(&self, awaited: u8, byte: u8) -> u8 {
        match (awaited, byte) {
            (0, ESCAPE) => ESCAPE,
            (0, b'<') if self.has(FilterHTML) => b'>',
            (0, b'&') if self.has(FilterHTML) => b';',
            _ if byte == awaited => 0,
            _ => awaited,
        }
    }

    fn emit(&self, is_section_end: bool) -> Error {
        let (mut lines, mut out) = (self.cells(&self.pending.take()), Vec::new());
        self.awaited.take();
        self.line_has_tab.take();
        self.measure(&mut lines, 0);
        for line in &lines {
            self.write_line(&mut out, line);
            out.push(b'\n');
        }
        out.pop();
        if is_section_end && self.has(Debug) {
            out.extend(b"---\n");
        }
        if out.is_empty() { Any::NIL } else { io::write_bytes(&self.output.get(), &out).1 }
    }

    fn cells(&self, text: &[u8]) -> Vec<Vec<Cell>> {
        let (mut lines, mut line, mut cell, mut awaited) = (vec![], vec![], Cell::default(), 0);
        for (_, bytes) in pieces(text) {
            let (before, byte) = (awaited, bytes[0]);
            awaited = self.awaited_after(before, byte);
            if before == 0 && (b'\t'..=FORM_FEED).contains(&byte) {
                line.push(Cell { is_firm: byte == b'\t', ..std::mem::take(&mut cell) });
                if let b'\n' | FORM_FEED = byte {
                    lines.push(std::mem::take(&mut line));
                }
            } else if byte != ESCAPE || !self.has(StripEscape) {
                cell.text.extend_from_slice(bytes);
                let is_hidden = byte == ESCAPE || awaited == b'>' || matches!(before, b'>' | b';');
                cell.width += usize::from(!is_hidden);
            }
        }
        line.extend(Some(cell).filter(|cell| !cell.text.is_empty()));
        lines.push(line);
        lines
    }

    /// Sizes the columns at this position and beyond.
    fn measure(&self, lines: &mut [Vec<Cell>], position: usize) {
        for column in lines.split_mut(|line| line.len() <= position + 1).filter(|it| !it.is_empty())
        {
            let cells = || column.iter().map(|line| &line[position]);
            let widest = cells().map(|cell| cell.width).max().unwrap_or(0);
            let room = match widest == 0 && !cells().any(|cell| cell.is_firm) {
                true if self.has(DiscardEmptyColumns) => 0,
                _ => (widest + self.padding.get() as usize).max(self.least_width.get() as usize),
            };
            column.iter_mut().for_each(|line| line[position].room = room);
            self.measure(column, position + 1);
        }
    }

    fn write_line(&self, out: &mut Vec<u8>, line: &[Cell]) {
        let mut is_indenting = self.has(TabIndent);
        for (position, cell) in line.iter().enumerate() {
            out.extend((position > 0 && self.has(Debug)).then_some(b'|'));
            is_indenting &= cell.text.is_empty();
            let filler = if is_indenting { b'\t' } else { self.filler.get() };
            let count = match (filler, self.tab_width.get() as usize) {
                (b'\t', 0) => 0,
                (b'\t', tab) => {
                    cell.room.next_multiple_of(tab).saturating_sub(cell.width).div_ceil(tab)
                }
                _ => cell.room.saturating_sub(cell.width),
            };
            let padding = &vec![filler; count];
            let parts =
                if self.has(AlignRight) { [padding, &cell.text] } else { [&cell.text, padding] };
            out.extend(parts.into_iter().flatten());
        }
    }
}
