//! `big.Int`.

use gopr_runtime::{Any, Error, Int64, Ptr, Slice, Str, Uint, Var, lit, panic_text, record};
use gopr_std_base::fmt::{ScanState, State};
use gopr_std_base::support::{bytes_of, error};
use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Euclid, FromPrimitive, Signed, ToPrimitive, Zero};

use crate::number::{Held, Stored, divisor, gcd, low_bits, read, stored};
use crate::prime::is_probably_prime;
use crate::text::{self, unreadable};

const GOB_VERSION: u8 = 1;

/// An integer of any size. Most methods store their result in the receiver, and return that.
pub struct Int {
    pub(crate) value: Var<Stored<BigInt>>,
}
record!(Int { value });

/// A new integer.
pub fn NewInt(x: Int64) -> Ptr<Int> {
    Int::SetInt64(&Ptr::zeroed(), x)
}

/// The product of the numbers from `low` to `high`, with factors of like size.
fn range_product(low: i64, high: i64) -> BigInt {
    match low.cmp(&high) {
        std::cmp::Ordering::Greater => 1.into(),
        _ if low <= 0 && high >= 0 => BigInt::ZERO,
        std::cmp::Ordering::Equal => low.into(),
        std::cmp::Ordering::Less => {
            let middle = low + (high - low) / 2;
            range_product(low, middle) * range_product(middle + 1, high)
        }
    }
}

#[track_caller]
fn bit_position(position: i64) -> u64 {
    let Ok(position) = position.try_into() else { panic_text("negative bit index") };
    position
}

impl Int {
    #[inline]
    pub(super) fn number(&self) -> Held<BigInt> {
        read(&self.value)
    }

    /// Applies `change` to its number in place, unless that is shared or nil.
    #[inline]
    fn modify<R>(&self, change: impl FnOnce(&mut BigInt) -> R) -> Option<R> {
        let mut own = self.value.take();
        let result = own.get_mut().map(change);
        self.value.set(own);
        result
    }

    #[inline]
    #[track_caller]
    pub(super) fn assign(this: &Ptr<Self>, number: BigInt) -> Ptr<Int> {
        let mut number = Some(number);
        this.modify(|own| *own = number.take().unwrap_or_default());
        number.into_iter().for_each(|number| this.value.set(stored(number)));
        this.clone()
    }

    /// Becomes what `change` makes of `x`, in its own digits if it shares those with no other.
    #[inline]
    #[track_caller]
    fn update(this: &Ptr<Self>, x: &Ptr<Int>, change: impl Fn(&mut BigInt)) -> Ptr<Int> {
        let source = (this != x).then(|| x.number());
        let change_in_place = |own: &mut BigInt| {
            source.iter().for_each(|source| own.clone_from(source));
            change(own);
        };
        if this.modify(change_in_place).is_none() {
            let mut number = x.number().clone();
            change(&mut number);
            this.value.set(stored(number));
        }
        this.clone()
    }

    /// Becomes `x`.
    #[track_caller]
    pub fn Set(this: &Ptr<Self>, x: &Ptr<Int>) -> Ptr<Int> {
        this.value.set(x.value.get());
        this.clone()
    }

    /// Becomes `x`.
    #[track_caller]
    pub fn SetInt64(this: &Ptr<Self>, x: Int64) -> Ptr<Int> {
        Int::assign(this, BigInt::from(x))
    }

    /// Becomes `x`.
    #[track_caller]
    pub fn SetUint64(this: &Ptr<Self>, x: u64) -> Ptr<Int> {
        Int::assign(this, BigInt::from(x))
    }

    /// Becomes `-x`.
    #[track_caller]
    pub fn Neg(this: &Ptr<Self>, x: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, -&*x.number())
    }

    /// Becomes `x` without its sign.
    #[track_caller]
    pub fn Abs(this: &Ptr<Self>, x: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, x.number().abs())
    }

    /// -1, 0 or 1 as it is less than, equal to or greater than `y`.
    #[track_caller]
    pub fn Cmp(&self, y: &Ptr<Int>) -> i64 {
        self.number().cmp(&y.number()) as i64
    }

    /// -1, 0 or 1 as it is negative, zero or positive.
    pub fn Sign(&self) -> i64 {
        i64::from(self.number().is_positive()) - i64::from(self.number().is_negative())
    }

    /// Becomes the number that the text spells.
    pub fn UnmarshalText(&self, text: &Slice<u8>) -> Error {
        let parsed =
            text::parse_integer(text.lend(), 0).map(|number| self.value.set(stored(number)));
        parsed.map_or_else(|| unreadable(text, "Int"), |()| Any::NIL)
    }

    /// Becomes `x + y`.
    #[track_caller]
    pub fn Add(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        // Only the first operand can be changed in place.
        let (x, y) = if this == y { (y, x.number()) } else { (x, y.number()) };
        Int::update(this, x, |x| *x += &*y)
    }

    /// Becomes `x - y`.
    #[track_caller]
    pub fn Sub(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        let y = y.number();
        Int::update(this, x, |x| *x -= &*y)
    }

    /// Becomes `x * y`.
    #[track_caller]
    pub fn Mul(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        match y.number() {
            y if y.bits() <= 64 => Int::update(this, x, |x| *x *= &*y),
            y => Int::assign(this, &*x.number() * &*y),
        }
    }

    /// Becomes `x & y`.
    #[track_caller]
    pub fn And(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, &*x.number() & &*y.number())
    }

    /// Becomes `x | y`.
    #[track_caller]
    pub fn Or(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        let y = y.number();
        Int::update(this, x, |x| *x |= &*y)
    }

    /// Becomes `x ^ y`.
    #[track_caller]
    pub fn Xor(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        let y = y.number();
        Int::update(this, x, |x| *x ^= &*y)
    }

    /// Becomes `x &^ y`.
    #[track_caller]
    pub fn AndNot(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, &*x.number() & !&*y.number())
    }

    /// Becomes `^x`.
    #[track_caller]
    pub fn Not(this: &Ptr<Self>, x: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, !&*x.number())
    }

    /// Becomes `x / y`, rounded towards zero.
    #[track_caller]
    pub fn Quo(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, &*x.number() / divisor(&*y.number()))
    }

    /// Becomes `x % y`, with the sign of `x`.
    #[track_caller]
    pub fn Rem(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, &*x.number() % divisor(&*y.number()))
    }

    /// Becomes the quotient whose remainder is `Mod`.
    #[track_caller]
    pub fn Div(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, x.number().div_euclid(divisor(&y.number())))
    }

    /// Becomes the remainder of `x / y` that is not negative.
    #[track_caller]
    pub fn Mod(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>) -> Ptr<Int> {
        Int::assign(this, x.number().rem_euclid(divisor(&y.number())))
    }

    /// Becomes `x << n`.
    #[track_caller]
    pub fn Lsh(this: &Ptr<Self>, x: &Ptr<Int>, n: Uint) -> Ptr<Int> {
        Int::update(this, x, |x| *x <<= n)
    }

    /// Becomes `x >> n`.
    #[track_caller]
    pub fn Rsh(this: &Ptr<Self>, x: &Ptr<Int>, n: Uint) -> Ptr<Int> {
        match this == x {
            true => Int::update(this, x, |x| *x >>= n),
            // A copy of `x` could be much longer than the result.
            false => Int::assign(this, &*x.number() >> n),
        }
    }

    /// Becomes the product of the numbers from `a` to `b`.
    #[track_caller]
    pub fn MulRange(this: &Ptr<Self>, a: Int64, b: Int64) -> Ptr<Int> {
        Int::assign(this, range_product(a, b))
    }

    /// Becomes the number that the bytes spell, highest first.
    #[track_caller]
    pub fn SetBytes(this: &Ptr<Self>, buf: &Slice<u8>) -> Ptr<Int> {
        Int::assign(this, BigInt::from_bytes_be(Sign::Plus, buf.lend()))
    }

    /// `Quo`, with `Rem` stored in `r`.
    #[track_caller]
    pub fn QuoRem(
        this: &Ptr<Self>,
        x: &Ptr<Int>,
        y: &Ptr<Int>,
        r: &Ptr<Int>,
    ) -> (Ptr<Int>, Ptr<Int>) {
        let (quotient, remainder) = x.number().div_rem(divisor(&y.number()));
        (Int::assign(this, quotient), Int::assign(r, remainder))
    }

    /// `Div`, with `Mod` stored in `m`.
    #[track_caller]
    pub fn DivMod(
        this: &Ptr<Self>,
        x: &Ptr<Int>,
        y: &Ptr<Int>,
        m: &Ptr<Int>,
    ) -> (Ptr<Int>, Ptr<Int>) {
        let (quotient, remainder) = x.number().div_rem_euclid(divisor(&y.number()));
        (Int::assign(this, quotient), Int::assign(m, remainder))
    }

    /// Becomes `x` to the power of `y`, modulo `m` unless that is nil or zero.
    #[track_caller]
    pub fn Exp(this: &Ptr<Self>, x: &Ptr<Int>, y: &Ptr<Int>, m: &Ptr<Int>) -> Ptr<Int> {
        let (base, exponent) = (x.number(), y.number());
        if m.is_nil() || m.Sign() == 0 {
            let exponent = if exponent.is_negative() { BigInt::ZERO } else { exponent.clone() };
            return Int::assign(this, num_traits::Pow::pow(&*base, exponent.magnitude()));
        }
        let modulus = m.number().abs();
        let base = if exponent.is_negative() { base.modinv(&modulus) } else { Some(base.clone()) };
        base.map_or(Ptr::NIL, |base| Int::assign(this, base.modpow(&exponent.abs(), &modulus)))
    }

    /// Becomes the inverse of `g` modulo `n`; returns nil if there is none.
    #[track_caller]
    pub fn ModInverse(this: &Ptr<Self>, g: &Ptr<Int>, n: &Ptr<Int>) -> Ptr<Int> {
        let inverse = g.number().modinv(divisor(&n.number().abs()));
        inverse.map_or(Ptr::NIL, |inverse| Int::assign(this, inverse))
    }

    /// Becomes the greatest common divisor `a*x + b*y`, and sets `x` and `y` unless they are nil.
    #[track_caller]
    pub fn GCD(
        this: &Ptr<Self>,
        x: &Ptr<Int>,
        y: &Ptr<Int>,
        a: &Ptr<Int>,
        b: &Ptr<Int>,
    ) -> Ptr<Int> {
        let (a, b) = (a.number(), b.number());
        if !x.is_nil() || !y.is_nil() {
            let factors = a.abs().extended_gcd(&b.abs());
            for (target, factor) in [(x, factors.x * a.signum()), (y, factors.y * b.signum())] {
                if !target.is_nil() {
                    Int::assign(target, factor);
                }
            }
        }
        Int::assign(this, gcd(&a, &b))
    }

    /// Becomes the square root of `x`, rounded down.
    #[track_caller]
    pub fn Sqrt(this: &Ptr<Self>, x: &Ptr<Int>) -> Ptr<Int> {
        if x.Sign() < 0 {
            panic_text("square root of negative number");
        }
        Int::assign(this, x.number().sqrt())
    }

    /// Becomes the number of ways to choose `k` of `n`.
    #[track_caller]
    pub fn Binomial(this: &Ptr<Self>, n: Int64, k: Int64) -> Ptr<Int> {
        if !(0..=n).contains(&k) {
            return Int::assign(this, BigInt::ZERO);
        }
        let k = k.min(n - k);
        Int::assign(this, range_product(n - k + 1, n) / range_product(1, k))
    }

    /// Becomes `x` with bit `i` set to `b`.
    #[track_caller]
    pub fn SetBit(this: &Ptr<Self>, x: &Ptr<Int>, i: i64, b: Uint) -> Ptr<Int> {
        let position = bit_position(i);
        Int::update(this, x, |x| x.set_bit(position, b != 0))
    }

    /// Becomes the number that `s` spells, if it spells one. With base 0, a prefix tells the base.
    #[track_caller]
    pub fn SetString(this: &Ptr<Self>, s: &Str, base: i64) -> (Ptr<Int>, bool) {
        let parsed = text::parse_integer(s, base);
        parsed.map_or((Ptr::NIL, false), |number| (Int::assign(this, number), true))
    }

    /// Whether it is prime. Above 81 bits that is only very likely, and more so as `n` grows.
    #[track_caller]
    pub fn ProbablyPrime(&self, n: i64) -> bool {
        let Ok(rounds) = n.try_into() else { panic_text("negative n for ProbablyPrime") };
        is_probably_prime(&self.number(), rounds)
    }

    /// The nearest `float64`, and on which side that lies.
    pub fn Float64(&self) -> (f64, super::Accuracy) {
        let nearest = self.number().to_f64().unwrap_or(f64::NAN);
        let side = BigInt::from_f64(nearest).map(|exact| exact.cmp(&self.number()) as i8);
        (nearest, side.unwrap_or(self.Sign() as i8))
    }

    /// The bytes of its magnitude, highest first.
    pub fn Bytes(&self) -> Slice<u8> {
        let bytes = self.number().magnitude().to_bytes_be();
        bytes_of(if self.number().is_zero() { &[] } else { &bytes })
    }

    /// Fills `buf` with `Bytes`, after as many zeros as that takes.
    #[track_caller]
    pub fn FillBytes(&self, buf: Slice<u8>) -> Slice<u8> {
        let bytes = self.Bytes();
        if bytes.len() > buf.len() {
            panic_text("math/big: buffer too small to fit value");
        }
        buf.clear();
        buf.from(buf.len() - bytes.len()).copy_from(&bytes);
        buf
    }

    /// Its digits in a base from 2 to 62.
    #[track_caller]
    pub fn Text(this: &Ptr<Self>, base: i64) -> Str {
        match this.is_nil() {
            true => lit("<nil>"),
            false => Str::new(&text::integer_text(&this.number(), text::radix(base))),
        }
    }

    /// Its decimal digits.
    pub fn String(this: &Ptr<Self>) -> Str {
        Int::Text(this, 10)
    }

    /// Appends its `Text`.
    #[track_caller]
    pub fn Append(this: &Ptr<Self>, buf: Slice<u8>, base: i64) -> Slice<u8> {
        buf.append_str(&Int::Text(this, base))
    }

    /// Prints it for `fmt`, with the verbs of an integer.
    pub fn Format(&self, s: &State, ch: i32) {
        text::format_integer(&self.number(), s, ch);
    }

    /// Its decimal digits, as bytes.
    pub fn MarshalText(this: &Ptr<Self>) -> (Slice<u8>, Error) {
        (Int::String(this).to_bytes(), Any::NIL)
    }

    /// Its form in a gob stream: a byte for the version and the sign, and then `Bytes`.
    pub fn GobEncode(this: &Ptr<Self>) -> (Slice<u8>, Error) {
        if this.is_nil() {
            return (Slice::NIL, Any::NIL);
        }
        let header = GOB_VERSION << 1 | u8::from(this.number().is_negative());
        (Slice::new([header]).append_all(&this.Bytes()), Any::NIL)
    }

    /// Becomes what `GobEncode` has returned.
    #[track_caller]
    pub fn GobDecode(this: &Ptr<Self>, buf: &Slice<u8>) -> Error {
        let number = match buf.lend() {
            [] => BigInt::ZERO,
            [header, magnitude @ ..] if header >> 1 == GOB_VERSION => BigInt::from_bytes_be(
                if header & 1 == 1 { Sign::Minus } else { Sign::Plus },
                magnitude,
            ),
            [header, ..] => {
                return error(format!(
                    "Int.GobDecode: encoding version {} not supported",
                    header >> 1
                ));
            }
        };
        Int::assign(this, number);
        Any::NIL
    }

    /// Reads it for `fmt.Scan`, in the base that the verb `ch` implies.
    #[track_caller]
    pub fn Scan(this: &Ptr<Self>, s: &ScanState, ch: i32) -> Error {
        let base = match gopr_runtime::utf8::to_char(ch) {
            'b' => 2,
            'o' => 8,
            'd' => 10,
            'x' | 'X' => 16,
            's' | 'v' => 0,
            _ => return error("Int.Scan: invalid verb"),
        };
        text::scan_number(s, "Int", "+-_", |token| Int::SetString(this, token, base).1)
    }

    /// It as a JSON number.
    pub fn MarshalJSON(this: &Ptr<Self>) -> (Slice<u8>, Error) {
        Int::MarshalText(this)
    }

    /// Becomes a JSON number.
    pub fn UnmarshalJSON(&self, text: &Slice<u8>) -> Error {
        if text.lend() == b"null" { Any::NIL } else { self.UnmarshalText(text) }
    }

    /// `Cmp` of the magnitudes.
    #[track_caller]
    pub fn CmpAbs(&self, y: &Ptr<Int>) -> i64 {
        self.number().magnitude().cmp(y.number().magnitude()) as i64
    }

    /// Its lowest bits, as an `int64`.
    pub fn Int64(&self) -> Int64 {
        low_bits(&self.number()) as i64
    }

    /// The lowest bits of its magnitude.
    pub fn Uint64(&self) -> u64 {
        self.number().iter_u64_digits().next().unwrap_or(0)
    }

    /// Whether it fits in an `int64`.
    pub fn IsInt64(&self) -> bool {
        self.number().to_i64().is_some()
    }

    /// Whether it fits in a `uint64`.
    pub fn IsUint64(&self) -> bool {
        self.number().to_u64().is_some()
    }

    /// How many bits its magnitude needs.
    pub fn BitLen(&self) -> i64 {
        self.number().bits() as i64
    }

    /// Bit `i`, in two's complement.
    #[track_caller]
    pub fn Bit(&self, i: i64) -> Uint {
        self.number().bit(bit_position(i)).into()
    }

    /// How many zeros follow its lowest one.
    pub fn TrailingZeroBits(&self) -> Uint {
        self.number().trailing_zeros().unwrap_or(0)
    }
}
