//! The reading that `strings.Reader` and `bytes.Reader` share.

use gopr_runtime::{Any, Error, Slice, Var, utf8};

use super::Text;
use crate::io::{self, EOF};
use crate::support::error;

/// A reader's fields.
pub struct Cursor<'a, T> {
    pub text: &'a Var<T>,
    /// It may lie past the end.
    pub position: &'a Var<i64>,
    /// The width of the rune that has just been read, or zero.
    pub last_rune: &'a Var<i64>,
}

impl<T: Text> Cursor<'_, T> {
    #[inline]
    fn rest_from(&self, position: i64) -> &[u8] {
        self.text.view().bytes().get(position as usize..).unwrap_or_default()
    }

    pub fn size(&self) -> i64 {
        self.text.view().bytes().len() as i64
    }

    #[inline]
    pub fn rest(&self) -> &[u8] {
        self.rest_from(self.position.get())
    }

    #[inline]
    fn advance(&self, count: i64) {
        self.position.update(|position| position + count);
        self.last_rune.set(0);
    }

    fn fault(&self, description: &str) -> Error {
        error(format!("{}.Reader.{description}", T::PACKAGE))
    }

    pub fn read(&self, buffer: &Slice<u8>) -> (i64, Error) {
        if self.rest().is_empty() {
            return (0, EOF().get());
        }
        let (count, _) = self.read_at(buffer, self.position.get());
        self.advance(count);
        (count, Any::NIL)
    }

    pub fn read_at(&self, buffer: &Slice<u8>, offset: i64) -> (i64, Error) {
        if offset < 0 {
            return (0, self.fault("ReadAt: negative offset"));
        }
        let is_at_end = self.rest_from(offset).is_empty();
        let count = if is_at_end { 0 } else { self.text.view().copy_to(offset, buffer) };
        (count, if is_at_end || count < buffer.len() { EOF().get() } else { Any::NIL })
    }

    #[inline]
    pub fn read_byte(&self) -> (u8, Error) {
        let Some(&byte) = self.text.view().bytes().get(self.position.get() as usize) else {
            self.advance(0);
            return (0, EOF().get());
        };
        self.advance(1);
        (byte, Any::NIL)
    }

    pub fn unread_byte(&self) -> Error {
        if self.position.get() == 0 {
            return self.fault(&format!("UnreadByte: at beginning of {}", Self::noun()));
        }
        self.advance(-1);
        Any::NIL
    }

    #[inline]
    pub fn read_rune(&self) -> (i32, i64, Error) {
        let (rune, width) = utf8::decode(self.rest());
        self.advance(width as i64);
        self.last_rune.set(width as i64);
        if width == 0 { (0, 0, EOF().get()) } else { (rune, width as i64, Any::NIL) }
    }

    pub fn unread_rune(&self) -> Error {
        match (self.position.get(), self.last_rune.get()) {
            (0, _) => self.fault(&format!("UnreadRune: at beginning of {}", Self::noun())),
            (_, 0) => self.fault("UnreadRune: previous operation was not ReadRune"),
            (_, width) => {
                self.advance(-width);
                Any::NIL
            }
        }
    }

    fn noun() -> &'static str {
        if T::PACKAGE == "bytes" { "slice" } else { "string" }
    }

    pub fn seek(&self, offset: i64, whence: i64) -> (i64, Error) {
        self.last_rune.set(0);
        let origin = match whence {
            io::SeekStart => 0,
            io::SeekCurrent => self.position.get(),
            io::SeekEnd => self.size(),
            _ => return (0, self.fault("Seek: invalid whence")),
        };
        match origin.wrapping_add(offset) {
            ..0 => (0, self.fault("Seek: negative position")),
            position => {
                self.position.set(position);
                (position, Any::NIL)
            }
        }
    }

    #[track_caller]
    pub fn write_to(&self, writer: &Any) -> (i64, Error) {
        if self.rest().is_empty() {
            return (0, Any::NIL);
        }
        let (count, failure) = io::write_whole(writer, &Text::of(self.rest()));
        self.advance(count);
        (count, failure)
    }
}
