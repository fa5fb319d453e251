//! `bytes.Reader`.

crate::text::reader::reader!(Slice<u8>);
