//! `strings.Builder`.

use gopr_runtime::{Any, Error, Slice, Str, Var, panic_text, record, utf8};

/// Builds a string piece by piece, without copying the result.
pub struct Builder {
    text: Var<Str>,
}
record!(Builder { text });

impl Builder {
    /// What has been written.
    #[inline]
    pub fn String(&self) -> Str {
        // Slicing packs a short string, and so lets go of the spare room.
        self.text.get().tail(0)
    }

    /// How many bytes have been written.
    #[inline]
    pub fn Len(&self) -> i64 {
        self.text.get().size()
    }

    /// How many bytes it can hold before it must move.
    pub fn Cap(&self) -> i64 {
        self.Len() + self.text.get().spare() as i64
    }

    /// Empties it.
    #[inline]
    pub fn Reset(&self) {
        self.text.take();
    }

    /// Makes room for `n` more bytes.
    #[track_caller]
    pub fn Grow(&self, n: i64) {
        let Ok(extra) = usize::try_from(n) else {
            panic_text("strings.Builder.Grow: negative count")
        };
        let text = self.text.get();
        if text.spare() < extra {
            self.text.set(Str::with_capacity(2 * text.len() + extra));
            self.text.push(&text);
        }
    }

    /// Adds the bytes.
    pub fn Write(&self, p: &Slice<u8>) -> (i64, Error) {
        self.add(p.lend())
    }

    /// Adds the string.
    #[inline]
    pub fn WriteString(&self, s: &Str) -> (i64, Error) {
        self.add(s)
    }

    /// Adds one byte.
    #[inline]
    pub fn WriteByte(&self, c: u8) -> Error {
        self.add(&[c]).1
    }

    /// Adds the rune's bytes.
    #[inline]
    pub fn WriteRune(&self, r: i32) -> (i64, Error) {
        if let 0..0x80 = r { self.add(&[r as u8]) } else { (self.add_wide(r), Any::NIL) }
    }

    fn add_wide(&self, rune: i32) -> i64 {
        self.add(utf8::to_char(rune).encode_utf8(&mut [0; 4]).as_bytes()).0
    }

    #[inline]
    pub(crate) fn add(&self, bytes: &[u8]) -> (i64, Error) {
        if !self.text.try_push(bytes) {
            self.grow_and_add(bytes);
        }
        (bytes.len() as i64, Any::NIL)
    }

    #[cold]
    fn grow_and_add(&self, bytes: &[u8]) {
        /// Room for a short line at once spares it several moves.
        const LEAST_GROWTH: usize = 56;
        self.Grow(bytes.len().max(LEAST_GROWTH) as i64);
        self.text.push(bytes);
    }
}
