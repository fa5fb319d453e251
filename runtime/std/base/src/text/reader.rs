//! Declares `strings.Reader` and `bytes.Reader`, which differ only in what they hold.

macro_rules! reader {
    ($text:ty) => {
        use gopr_runtime::{Error, Int64, Ptr, Slice, Var, record};

        use $crate::io::Writer;
        use $crate::text::cursor::Cursor;

        /// Reads from a text in memory.
        pub struct Reader {
            text: Var<$text>,
            position: Var<i64>,
            last_rune: Var<i64>,
        }
        record!(Reader { text, position, last_rune });

        /// A reader at the start of `s`.
        pub fn NewReader(s: $text) -> Ptr<Reader> {
            Ptr::new(Reader { text: s.into(), ..Reader::default() })
        }

        impl Reader {
            #[inline]
            fn cursor(&self) -> Cursor<'_, $text> {
                let Reader { text, position, last_rune } = self;
                Cursor { text, position, last_rune }
            }

            /// Starts over, on another text.
            #[inline]
            pub fn Reset(&self, s: $text) {
                self.text.set(s);
                self.position.set(0);
                self.last_rune.set(0);
            }

            /// How many bytes of the text are left.
            #[inline]
            pub fn Len(&self) -> i64 {
                self.cursor().rest().len() as i64
            }

            /// The length of the whole text.
            #[inline]
            pub fn Size(&self) -> Int64 {
                self.cursor().size()
            }

            /// Fills `b` from the text, as far as that goes.
            pub fn Read(&self, b: &Slice<u8>) -> (i64, Error) {
                self.cursor().read(b)
            }

            /// Fills `b` from an offset in the text, without moving.
            pub fn ReadAt(&self, b: &Slice<u8>, off: Int64) -> (i64, Error) {
                self.cursor().read_at(b, off)
            }

            /// The next byte of the text.
            #[inline]
            pub fn ReadByte(&self) -> (u8, Error) {
                self.cursor().read_byte()
            }

            /// Steps back one byte.
            pub fn UnreadByte(&self) -> Error {
                self.cursor().unread_byte()
            }

            /// The next rune of the text, and its width.
            #[inline]
            pub fn ReadRune(&self) -> (i32, i64, Error) {
                self.cursor().read_rune()
            }

            /// Steps back over the rune that has just been read.
            pub fn UnreadRune(&self) -> Error {
                self.cursor().unread_rune()
            }

            /// Moves within the text, as `io.Seeker` says.
            pub fn Seek(&self, offset: Int64, whence: i64) -> (Int64, Error) {
                self.cursor().seek(offset, whence)
            }

            /// Writes what is left of the text.
            #[track_caller]
            pub fn WriteTo(&self, w: &Writer) -> (Int64, Error) {
                self.cursor().write_to(w)
            }
        }
    };
}

pub(crate) use reader;
