//! What a stream can do, one ability to an interface.

use gopr_runtime::{Embeds, Error, Int64, Slice, Str, interface};

interface! {
    /// A source of bytes.
    pub trait ReaderMethods for Reader {
        fn Read(p: Slice<u8>) -> (i64, Error);
    }

    /// A destination for bytes.
    pub trait WriterMethods for Writer {
        fn Write(p: Slice<u8>) -> (i64, Error);
    }

    /// Something to close after use.
    pub trait CloserMethods for Closer {
        fn Close() -> Error;
    }

    /// A stream whose position can be moved.
    pub trait SeekerMethods for Seeker {
        fn Seek(offset: Int64, whence: i64) -> (Int64, Error);
    }

    /// A source that can be read at any offset.
    pub trait ReaderAtMethods for ReaderAt {
        fn ReadAt(p: Slice<u8>, off: Int64) -> (i64, Error);
    }

    /// A destination that can be written at any offset.
    pub trait WriterAtMethods for WriterAt {
        fn WriteAt(p: Slice<u8>, off: Int64) -> (i64, Error);
    }

    /// A destination that can drain a reader by itself.
    pub trait ReaderFromMethods for ReaderFrom {
        fn ReadFrom(r: Reader) -> (Int64, Error);
    }

    /// A source that can pour itself into a writer.
    pub trait WriterToMethods for WriterTo {
        fn WriteTo(w: Writer) -> (Int64, Error);
    }

    /// A source of single bytes.
    pub trait ByteReaderMethods for ByteReader {
        fn ReadByte() -> (u8, Error);
    }

    /// A source of single bytes that can take the last one back.
    pub trait ByteScannerMethods for ByteScanner {
        fn ReadByte() -> (u8, Error);
        fn UnreadByte() -> Error;
    }

    /// A destination for single bytes.
    pub trait ByteWriterMethods for ByteWriter {
        fn WriteByte(c: u8) -> Error;
    }

    /// A source of runes, each with its size in bytes.
    pub trait RuneReaderMethods for RuneReader {
        fn ReadRune() -> (i32, i64, Error);
    }

    /// A source of runes that can take the last one back.
    pub trait RuneScannerMethods for RuneScanner {
        fn ReadRune() -> (i32, i64, Error);
        fn UnreadRune() -> Error;
    }

    /// A destination for strings.
    pub trait StringWriterMethods for StringWriter {
        fn WriteString(s: Str) -> (i64, Error);
    }
}

/// Reads and writes.
pub type ReadWriter = Embeds<(Reader, Writer)>;
/// Reads and closes.
pub type ReadCloser = Embeds<(Reader, Closer)>;
/// Writes and closes.
pub type WriteCloser = Embeds<(Writer, Closer)>;
/// Reads, writes and closes.
pub type ReadWriteCloser = Embeds<(Reader, Writer, Closer)>;
/// Reads and seeks.
pub type ReadSeeker = Embeds<(Reader, Seeker)>;
/// Reads, seeks and closes.
pub type ReadSeekCloser = Embeds<(Reader, Seeker, Closer)>;
/// Writes and seeks.
pub type WriteSeeker = Embeds<(Writer, Seeker)>;
/// Reads, writes and seeks.
pub type ReadWriteSeeker = Embeds<(Reader, Writer, Seeker)>;
