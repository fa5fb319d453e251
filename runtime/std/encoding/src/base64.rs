//! Go's `encoding/base64`.

use ::base64::alphabet::Alphabet;
use ::base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use ::base64::{DecodeError, Engine};
use gopr_runtime::{
    Any, Error, INT64, Int64, Method, Named, Ptr, Shared, Slice, Str, TypeOf, Untraced, Var,
    Variable, panic_text, record, variable,
};
use gopr_std_base::io::{Reader, WriteCloser, Writer};
use gopr_std_base::support::{built, bytes_of};

use crate::streams::{create_decoder, create_encoder};

/// Pads with `=`.
pub const StdPadding: i32 = 61;
/// Does not pad.
pub const NoPadding: i32 = -1;

/// An alphabet of 64 characters, and how the last group is padded.
pub struct Encoding {
    alphabet: Var<Str>,
    padding: Var<i32>,
    is_strict: Var<bool>,
    /// Made from the other fields.
    engine: Var<Shared<Untraced<GeneralPurpose>>>,
}
record!(Encoding { alphabet, padding, is_strict, engine });

/// The standard encoding of RFC 4648.
pub fn StdEncoding() -> Variable<Ptr<Encoding>> {
    variable!(Ptr<Encoding>, NewEncoding(::base64::alphabet::STANDARD.as_str().into()))
}

/// The encoding for URLs and file names.
pub fn URLEncoding() -> Variable<Ptr<Encoding>> {
    variable!(Ptr<Encoding>, NewEncoding(::base64::alphabet::URL_SAFE.as_str().into()))
}

/// `StdEncoding` without padding.
pub fn RawStdEncoding() -> Variable<Ptr<Encoding>> {
    variable!(Ptr<Encoding>, StdEncoding().get().get().WithPadding(NoPadding))
}

/// `URLEncoding` without padding.
pub fn RawURLEncoding() -> Variable<Ptr<Encoding>> {
    variable!(Ptr<Encoding>, URLEncoding().get().get().WithPadding(NoPadding))
}

/// A padded encoding with this alphabet of printable ASCII.
#[track_caller]
pub fn NewEncoding(encoder: Str) -> Ptr<Encoding> {
    let padding = StdPadding.into();
    Encoding { alphabet: encoder.into(), padding, ..Encoding::default() }.build_engine()
}

/// A writer that encodes to `w`. `Close` writes the last group.
pub fn NewEncoder(enc: Ptr<Encoding>, w: Writer) -> WriteCloser {
    create_encoder(w, 3, move |bytes| enc.EncodeToString(bytes))
}

/// A reader that decodes the text of `r`.
pub fn NewDecoder(enc: Ptr<Encoding>, r: Reader) -> Reader {
    create_decoder(r, 4, "\r\n", move |text| enc.DecodeString(text))
}

/// The offset of a byte that is out of place.
pub type CorruptInputError = Named<Int64>;

/// The message.
pub fn Gopt_CorruptInputError_Error(e: CorruptInputError) -> Str {
    format!("illegal base64 data at input byte {e}").into()
}

static CORRUPT_INPUT: TypeOf<i64> = TypeOf::named("base64.CorruptInputError", &INT64)
    .methods(&[Method::new("Error", |this, ()| Gopt_CorruptInputError_Error(*this.receiver()))]);

impl Encoding {
    /// The same encoding with `StdPadding` or `NoPadding`.
    #[track_caller]
    pub fn WithPadding(self, padding: i32) -> Ptr<Encoding> {
        if padding != StdPadding && padding != NoPadding {
            panic_text("gopr supports only base64.StdPadding and base64.NoPadding");
        }
        Encoding { padding: padding.into(), ..self }.build_engine()
    }

    /// The same encoding, refusing a last character whose spare bits are not zero.
    pub fn Strict(self) -> Ptr<Encoding> {
        Encoding { is_strict: true.into(), ..self }.build_engine()
    }

    /// The length of the text for `n` bytes.
    pub fn EncodedLen(&self, n: i64) -> i64 {
        if self.pads() { (n + 2) / 3 * 4 } else { (n * 8 + 5) / 6 }
    }

    /// The most bytes that `n` characters can hold.
    pub fn DecodedLen(&self, n: i64) -> i64 {
        if self.pads() { n / 4 * 3 } else { n * 6 / 8 }
    }

    /// The text for the bytes.
    pub fn EncodeToString(&self, src: &Slice<u8>) -> Str {
        built(|out| {
            out.resize(self.EncodedLen(src.len()) as usize, 0);
            let outcome = self.with_engine(|engine| engine.encode_slice(src.lend(), out));
            outcome.expect("`EncodedLen` is the length of the text");
        })
    }

    /// Writes the text for the bytes at the start of `dst`.
    #[track_caller]
    pub fn Encode(&self, dst: &Slice<u8>, src: &Slice<u8>) {
        crate::fill(dst, &self.EncodeToString(src));
    }

    /// Appends the text for the bytes.
    pub fn AppendEncode(&self, dst: Slice<u8>, src: &Slice<u8>) -> Slice<u8> {
        dst.append_str(&self.EncodeToString(src))
    }

    /// The bytes for the text, in which line ends are ignored.
    pub fn DecodeString(&self, s: &Str) -> (Slice<u8>, Error) {
        let offsets = || (0..s.len()).filter(|&at| !matches!(s[at], b'\r' | b'\n'));
        let text = crate::strip_line_ends(s);
        let decode = |text: &[u8]| self.with_engine(|engine| engine.decode(text));
        let fault = match decode(&text) {
            Ok(bytes) => return (bytes_of(&bytes), Any::NIL),
            Err(DecodeError::InvalidLastSymbol { offset, .. }) => offset + 1,
            Err(_) => self.first_fault(&text),
        };
        let before = decode(&text[..fault.min(text.len() - 1) / 4 * 4]).unwrap_or_default();
        let offset = offsets().nth(fault).unwrap_or(s.len());
        (bytes_of(&before), Any::new(&CORRUPT_INPUT, offset as i64))
    }

    /// Writes the bytes for the text at the start of `dst`, and returns how many they are.
    #[track_caller]
    pub fn Decode(&self, dst: &Slice<u8>, src: &Slice<u8>) -> (i64, Error) {
        let (bytes, failure) = self.DecodeString(&Str::from_bytes(src));
        (crate::fill(dst, bytes.lend()), failure)
    }

    /// Appends the bytes for the text.
    pub fn AppendDecode(&self, dst: Slice<u8>, src: &Slice<u8>) -> (Slice<u8>, Error) {
        let (bytes, failure) = self.DecodeString(&Str::from_bytes(src));
        (dst.append_all(&bytes), failure)
    }

    /// Where Go, reading from the left, gives up on a bad text.
    fn first_fault(&self, text: &[u8]) -> usize {
        let alphabet = self.alphabet.get();
        let good = text.iter().take_while(|byte| alphabet.contains(byte)).count();
        match (good % 4, &text[good..]) {
            (rest, []) => good - rest,
            _ if !self.pads() => good,
            (2, [b'=', b'=', ..]) => good + 2,
            (2, [b'=']) | (3, [b'=', ..]) => good + 1,
            _ => good,
        }
    }

    fn pads(&self) -> bool {
        self.padding.get() != NoPadding
    }

    fn with_engine<R>(&self, action: impl FnOnce(&GeneralPurpose) -> R) -> R {
        match self.engine.get().get() {
            Some(engine) => action(&engine.0),
            None => panic_text("base64: the Encoding was not made by NewEncoding"),
        }
    }

    #[track_caller]
    fn build_engine(self) -> Ptr<Encoding> {
        use DecodePaddingMode::{RequireCanonical, RequireNone};
        let Ok(alphabet) = Alphabet::new(&self.alphabet.get().to_text()) else {
            panic_text("encoding alphabet is not 64 different printable characters");
        };
        let config = GeneralPurposeConfig::new()
            .with_encode_padding(self.pads())
            .with_decode_allow_trailing_bits(!self.is_strict.get())
            .with_decode_padding_mode(if self.pads() { RequireCanonical } else { RequireNone });
        self.engine.set(Shared::new(Untraced(GeneralPurpose::new(&alphabet, config))));
        Ptr::new(self)
    }
}
