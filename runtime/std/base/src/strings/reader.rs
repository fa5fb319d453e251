//! `strings.Reader`.

crate::text::reader::reader!(gopr_runtime::Str);
