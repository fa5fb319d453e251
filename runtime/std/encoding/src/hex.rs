//! Go's `encoding/hex`.

use gopr_runtime::{Any, Error, Method, Named, Slice, Str, TypeOf, UINT8, Variable, variable};
use gopr_std_base::io::{Reader, Writer};
use gopr_std_base::support::integer::to_hex_digits;
use gopr_std_base::support::{built, error};

use crate::streams::{create_decoder, create_encoder};

/// Says that a text has an odd number of digits.
pub fn ErrLength() -> Variable<Error> {
    variable!(Error, error("encoding/hex: odd length hex string"))
}

/// A byte that is no hexadecimal digit.
pub type InvalidByteError = Named<u8>;

/// The message.
pub fn Gopt_InvalidByteError_Error(e: InvalidByteError) -> Str {
    let operand = Any::new(&UINT8, e);
    gopr_std_base::fmt::Sprintf(&"encoding/hex: invalid byte: %#U".into(), &[operand])
}

static INVALID_BYTE: TypeOf<u8> = TypeOf::named("hex.InvalidByteError", &UINT8)
    .methods(&[Method::new("Error", |this, ()| Gopt_InvalidByteError_Error(*this.receiver()))]);

/// How many digits `n` bytes take.
pub fn EncodedLen(n: i64) -> i64 {
    n * 2
}

/// How many bytes `x` digits hold.
pub fn DecodedLen(x: i64) -> i64 {
    x / 2
}

/// Two digits for each byte.
pub fn EncodeToString(src: &Slice<u8>) -> Str {
    built(|out| out.extend(src.lend().iter().flat_map(|&byte| to_hex_digits(byte))))
}

/// Writes the digits at the start of `dst`, and returns how many they are.
#[track_caller]
pub fn Encode(dst: &Slice<u8>, src: &Slice<u8>) -> i64 {
    crate::fill(dst, &EncodeToString(src))
}

/// Appends the digits.
pub fn AppendEncode(dst: Slice<u8>, src: &Slice<u8>) -> Slice<u8> {
    dst.append_str(&EncodeToString(src))
}

/// The bytes that the digits spell, up to the first mistake.
pub fn DecodeString(s: &Str) -> (Slice<u8>, Error) {
    /// By byte: its value as a digit, or 16.
    static VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([16; 256], 0);
        while byte < values.len() {
            if let Some(value) = (byte as u8 as char).to_digit(16) {
                values[byte] = value as u8;
            }
            byte += 1;
        }
        values
    };
    let (text, get_value) = (s.as_bytes(), |digit: u8| VALUES[usize::from(digit)]);
    let digit_count = text.iter().take_while(|&&digit| get_value(digit) < 16).count();
    let mut bytes = Slice::make(digit_count as i64 / 2);
    for (byte, &[high, low]) in bytes.lend_mut().iter_mut().zip(text.as_chunks().0) {
        *byte = get_value(high) << 4 | get_value(low);
    }
    match text.get(digit_count) {
        Some(&byte) => (bytes, Any::new(&INVALID_BYTE, byte)),
        None if s.len() % 2 == 1 => (bytes, ErrLength().get()),
        None => (bytes, Any::NIL),
    }
}

/// Writes the bytes at the start of `dst`, and returns how many they are.
#[track_caller]
pub fn Decode(dst: &Slice<u8>, src: &Slice<u8>) -> (i64, Error) {
    let (bytes, failure) = DecodeString(&Str::from_bytes(src));
    (crate::fill(dst, bytes.lend()), failure)
}

/// Appends the bytes that the digits spell.
pub fn AppendDecode(dst: Slice<u8>, src: &Slice<u8>) -> (Slice<u8>, Error) {
    let (bytes, failure) = DecodeString(&Str::from_bytes(src));
    (dst.append_all(&bytes), failure)
}

/// A writer that encodes to `w`.
pub fn NewEncoder(w: Writer) -> Writer {
    create_encoder(w, 1, EncodeToString)
}

/// A reader that decodes the digits of `r`.
pub fn NewDecoder(r: Reader) -> Reader {
    create_decoder(r, 2, "", DecodeString)
}

/// The bytes as `hexdump -C` shows them.
pub fn Dump(data: &Slice<u8>) -> Str {
    let line = |(number, row): (usize, &[u8])| {
        let digits = |half: &[u8]| half.iter().map(|byte| format!("{byte:02x} ")).collect();
        let halves: Vec<String> = row.chunks(8).map(digits).collect();
        let visible = |&byte: &u8| if let b' '..=b'~' = byte { char::from(byte) } else { '.' };
        let text: String = row.iter().map(visible).collect();
        format!("{:08x}  {:49} |{text}|\n", number * 16, halves.join(" "))
    };
    data.lend().chunks(16).enumerate().map(line).collect::<String>().into()
}
