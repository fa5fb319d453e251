//! Go's `encoding/base32`.

use gopr_runtime::{
    Any, Error, INT64, Int64, Method, Named, Ptr, Slice, Str, TypeOf, Var, Variable, lit,
    panic_text, record, variable,
};
use gopr_std_base::io::{Reader, WriteCloser, Writer};
use gopr_std_base::support::built;

use crate::streams::{create_decoder, create_encoder};

/// Pads with `=`.
pub const StdPadding: i32 = 61;
/// Does not pad.
pub const NoPadding: i32 = -1;

/// An alphabet of 32 characters, and how the last group is padded.
pub struct Encoding {
    alphabet: Var<Str>,
    padding: Var<i32>,
    /// By byte: one more than its index in `alphabet`, or 0.
    digit_values: Var<Slice<u8>>,
}
record!(Encoding { alphabet, padding, digit_values });

/// The standard encoding of RFC 4648.
pub fn StdEncoding() -> Variable<Ptr<Encoding>> {
    variable!(Ptr<Encoding>, NewEncoding(lit("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")))
}

/// The encoding of RFC 4648 that keeps the sort order.
pub fn HexEncoding() -> Variable<Ptr<Encoding>> {
    variable!(Ptr<Encoding>, NewEncoding(lit("0123456789ABCDEFGHIJKLMNOPQRSTUV")))
}

/// A padded encoding with the 32 bytes of `encoder` as its alphabet.
#[track_caller]
pub fn NewEncoding(encoder: Str) -> Ptr<Encoding> {
    if encoder.len() != 32 {
        panic_text("encoding alphabet is not 32-bytes long");
    }
    let digit_values = Slice::<u8>::make(256);
    (1..).zip(encoder.iter()).for_each(|(value, &byte)| digit_values.at(byte.into()).set(value));
    let (alphabet, digit_values) = (encoder.into(), digit_values.into());
    Ptr::new(Encoding { alphabet, padding: StdPadding.into(), digit_values })
}

/// The offset of an invalid byte.
pub type CorruptInputError = Named<Int64>;

/// The message.
pub fn Gopt_CorruptInputError_Error(e: CorruptInputError) -> Str {
    format!("illegal base32 data at input byte {e}").into()
}

static CORRUPT_INPUT: TypeOf<i64> = TypeOf::named("base32.CorruptInputError", &INT64)
    .methods(&[Method::new("Error", |this, ()| Gopt_CorruptInputError_Error(*this.receiver()))]);

impl Encoding {
    /// The same encoding with another padding character, or `NoPadding`.
    pub fn WithPadding(self, padding: i32) -> Ptr<Encoding> {
        Ptr::new(Encoding { padding: padding.into(), ..self })
    }

    fn get_padding(&self) -> Option<u8> {
        self.padding.get().try_into().ok()
    }

    /// The length of the text for `n` bytes.
    pub fn EncodedLen(&self, n: i64) -> i64 {
        if self.get_padding().is_some() { (n + 4) / 5 * 8 } else { (n * 8 + 4) / 5 }
    }

    /// The most bytes that `n` characters can hold.
    pub fn DecodedLen(&self, n: i64) -> i64 {
        if self.get_padding().is_some() { n / 8 * 5 } else { n * 5 / 8 }
    }

    /// The text for `src`.
    pub fn EncodeToString(&self, src: &Slice<u8>) -> Str {
        let alphabet = self.alphabet.get();
        let alphabet = alphabet.as_bytes();
        built(|out| {
            for group in src.lend().chunks(5) {
                let bits =
                    (0..5).fold(0, |high, it| high << 8 | *group.get(it).unwrap_or(&0) as usize);
                let digit_count = (group.len() * 8).div_ceil(5);
                out.extend((0..digit_count).map(|index| alphabet[bits >> (35 - 5 * index) & 31]));
                out.extend((digit_count..8).filter_map(|_| self.get_padding()));
            }
        })
    }

    /// Writes the text for `src` at the start of `dst`.
    #[track_caller]
    pub fn Encode(&self, dst: &Slice<u8>, src: &Slice<u8>) {
        crate::fill(dst, &self.EncodeToString(src));
    }

    /// Appends the text for `src`.
    pub fn AppendEncode(&self, dst: Slice<u8>, src: &Slice<u8>) -> Slice<u8> {
        dst.append_str(&self.EncodeToString(src))
    }

    /// The bytes for `s`, in which line ends are ignored.
    pub fn DecodeString(&self, s: &Str) -> (Slice<u8>, Error) {
        let (text, digit_values) = (crate::strip_line_ends(s), self.digit_values.get());
        let mut bytes = Slice::with_capacity(0, text.len() as i64 * 5 / 8);
        for (start, group) in (0..).step_by(8).zip(text.chunks(8)) {
            let find_value =
                |&byte: &u8| digit_values.lend().get(usize::from(byte))?.checked_sub(1);
            let add = |(bits, count), value| (bits << 5 | u64::from(value), count + 1);
            let (bits, digit_count): (u64, usize) =
                group.iter().map_while(find_value).fold((0, 0), add);
            let rest = &group[digit_count..];
            let is_complete = group.len() == 8 || self.get_padding().is_none();
            let is_padded = rest.iter().all(|&byte| Some(byte) == self.get_padding())
                && (rest.is_empty() || start + 8 == text.len());
            if !(is_complete && is_padded && matches!(digit_count, 2 | 4 | 5 | 7 | 8)) {
                let offset = start + if rest.is_empty() { 0 } else { digit_count };
                return (bytes, Any::new(&CORRUPT_INPUT, offset as i64));
            }
            bytes.extend_bytes(
                &(bits << (64 - 5 * digit_count)).to_be_bytes()[..digit_count * 5 / 8],
            );
        }
        (bytes, Any::NIL)
    }

    /// Writes the bytes for `src` at the start of `dst`, and returns their number.
    #[track_caller]
    pub fn Decode(&self, dst: &Slice<u8>, src: &Slice<u8>) -> (i64, Error) {
        let (bytes, failure) = self.DecodeString(&Str::from_bytes(src));
        (crate::fill(dst, bytes.lend()), failure)
    }
}

/// A writer that encodes to `w`. `Close` writes the last group.
pub fn NewEncoder(enc: Ptr<Encoding>, w: Writer) -> WriteCloser {
    create_encoder(w, 5, move |bytes| enc.EncodeToString(bytes))
}

/// A reader that decodes the text of `r`.
pub fn NewDecoder(enc: Ptr<Encoding>, r: Reader) -> Reader {
    create_decoder(r, 8, "\r\n", move |text| enc.DecodeString(text))
}
