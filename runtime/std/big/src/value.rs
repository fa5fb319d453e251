//! `gopr/big`: the `bigint` and `bigrat` of Go+, which are values like any other number.

use gopr_rational::BigRational;
use gopr_runtime::{Any, Error, Int64, Ptr, Slice, Str, Var, panic_text, record};
use gopr_std_base::fmt::State;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

use crate::big::{Int, Rat};
use crate::number::{
    Held, Stored, divisor, fraction, low_bits, product, read, shift_count, stored, sum,
};
use crate::text;

/// An integer of any size.
pub struct Bigint {
    value: Var<Stored<BigInt>>,
}
record!(Bigint { value });

/// An exact fraction.
pub struct Bigrat {
    value: Var<Stored<BigRational>>,
}
record!(Bigrat { value });

/// The value of a constant such as `12r`.
#[track_caller]
pub fn ParseBigint(text: &Str) -> Bigint {
    Bigint::of(required(text::parse_integer(text, 10), text))
}

/// The value of a constant such as `3/4r`.
#[track_caller]
pub fn ParseBigrat(text: &Str) -> Bigrat {
    Bigrat::of(required(text::parse_fraction(text), text))
}

#[track_caller]
fn required<N>(number: Option<N>, source: &dyn std::fmt::Display) -> N {
    let Some(number) = number else {
        panic_text(&format!("{source} has no value as a big number"))
    };
    number
}

/// Panics if the shift count `count` is negative.
#[track_caller]
fn to_unsigned_count(count: i128) -> u128 {
    shift_count(count.signum() as i64);
    count.unsigned_abs()
}

/// `bigint(x)` of an `int`.
pub fn Bigint_Cast__0(x: i64) -> Bigint {
    Bigint::of(x.into())
}

/// `bigrat(x)` of an `int`.
pub fn Bigrat_Cast__0(x: i64) -> Bigrat {
    Bigrat::of(BigInt::from(x).into())
}

/// `bigint(x)` of an `int64`.
pub fn Bigint_Cast__1(x: Int64) -> Bigint {
    Bigint::of(x.into())
}

/// `bigrat(x)` of an `int64`.
pub fn Bigrat_Cast__1(x: Int64) -> Bigrat {
    Bigrat::of(BigInt::from(x).into())
}

/// `bigint(x)` of a `uint64`.
pub fn Bigint_Cast__2(x: u64) -> Bigint {
    Bigint::of(x.into())
}

/// `bigrat(x)` of a `uint64`.
pub fn Bigrat_Cast__2(x: u64) -> Bigrat {
    Bigrat::of(BigInt::from(x).into())
}

/// `bigint(x)` of an `int128`.
pub fn Bigint_Cast__3(x: i128) -> Bigint {
    Bigint::of(x.into())
}

/// `bigrat(x)` of an `int128`.
pub fn Bigrat_Cast__3(x: i128) -> Bigrat {
    Bigrat::of(BigInt::from(x).into())
}

/// `bigint(x)` of a `uint128`.
pub fn Bigint_Cast__4(x: u128) -> Bigint {
    Bigint::of(x.into())
}

/// `bigrat(x)` of a `uint128`.
pub fn Bigrat_Cast__4(x: u128) -> Bigrat {
    Bigrat::of(BigInt::from(x).into())
}

/// `bigint(x)` of a float, without its fraction.
#[track_caller]
pub fn Bigint_Cast__5(x: f64) -> Bigint {
    Bigint::of(required(BigInt::from_f64(x), &x))
}

/// `bigrat(x)` of a float, exactly.
#[track_caller]
pub fn Bigrat_Cast__5(x: f64) -> Bigrat {
    Bigrat::of(required(gopr_rational::from_float(x), &x))
}

/// `bigint(x)` of a `bigrat`, without its fraction.
pub fn Bigint_Cast__6(x: &Bigrat) -> Bigint {
    Bigint::of(x.number().to_integer())
}

/// `bigrat(x)` of a `bigint`.
pub fn Bigrat_Cast__6(x: &Bigint) -> Bigrat {
    Bigrat::of(x.number().clone().into())
}

/// `bigint(x)` of a `*big.Int`.
#[track_caller]
pub fn Bigint_Cast__7(x: &Ptr<Int>) -> Bigint {
    Bigint { value: x.value.clone() }
}

/// `bigrat(x)` of a `*big.Rat`.
#[track_caller]
pub fn Bigrat_Cast__7(x: &Ptr<Rat>) -> Bigrat {
    Bigrat { value: x.number().0.into() }
}

/// `bigrat(a, b)`, which is `a` over `b`.
#[track_caller]
pub fn Bigrat_Cast__8(a: i64, b: i64) -> Bigrat {
    Bigrat::of(fraction(a.into(), b.into()))
}

/// `bigrat(a, b)` of two `int64`s.
#[track_caller]
pub fn Bigrat_Cast__9(a: Int64, b: Int64) -> Bigrat {
    Bigrat_Cast__8(a, b)
}

/// `bigrat(a, b)` of two `bigint`s.
#[track_caller]
pub fn Bigrat_Cast__a(a: &Bigint, b: &Bigint) -> Bigrat {
    Bigrat::of(fraction(a.number().clone(), b.number().clone()))
}

impl Bigint {
    fn of(number: BigInt) -> Bigint {
        Bigint { value: stored(number).into() }
    }

    fn number(&self) -> Held<BigInt> {
        read(&self.value)
    }

    /// `a + b`
    pub fn Gop_Add(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() + &*b.number())
    }

    /// `a - b`
    pub fn Gop_Sub(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() - &*b.number())
    }

    /// `a * b`
    pub fn Gop_Mul(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() * &*b.number())
    }

    /// `a & b`
    pub fn Gop_And(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() & &*b.number())
    }

    /// `a | b`
    pub fn Gop_Or(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() | &*b.number())
    }

    /// `a ^ b`
    pub fn Gop_Xor(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() ^ &*b.number())
    }

    /// `a &^ b`
    pub fn Gop_AndNot(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() & !&*b.number())
    }

    /// `a / b`, rounded towards zero.
    #[track_caller]
    pub fn Gop_Quo(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() / divisor(&*b.number()))
    }

    /// `a % b`, with the sign of `a`.
    #[track_caller]
    pub fn Gop_Rem(self, b: &Bigint) -> Bigint {
        Bigint::of(&*self.number() % divisor(&*b.number()))
    }

    /// `a << n`
    #[track_caller]
    pub fn Gop_Lsh__0(self, n: i128) -> Bigint {
        self.Gop_Lsh__1(to_unsigned_count(n))
    }

    /// `a << n` for an unsigned `n`.
    #[track_caller]
    pub fn Gop_Lsh__1(self, n: u128) -> Bigint {
        Bigint::of(&*self.number() << n)
    }

    /// `a >> n`
    #[track_caller]
    pub fn Gop_Rsh__0(self, n: i128) -> Bigint {
        self.Gop_Rsh__1(to_unsigned_count(n))
    }

    /// `a >> n` for an unsigned `n`.
    pub fn Gop_Rsh__1(self, n: u128) -> Bigint {
        let number = self.number();
        Bigint::of(&*number >> n.min(number.bits().into()))
    }

    /// `a == b`
    pub fn Gop_EQ(self, b: &Bigint) -> bool {
        self.Cmp(b) == 0
    }

    /// `a != b`
    pub fn Gop_NE(self, b: &Bigint) -> bool {
        self.Cmp(b) != 0
    }

    /// `a < b`
    pub fn Gop_LT(self, b: &Bigint) -> bool {
        self.Cmp(b) < 0
    }

    /// `a <= b`
    pub fn Gop_LE(self, b: &Bigint) -> bool {
        self.Cmp(b) <= 0
    }

    /// `a > b`
    pub fn Gop_GT(self, b: &Bigint) -> bool {
        self.Cmp(b) > 0
    }

    /// `a >= b`
    pub fn Gop_GE(self, b: &Bigint) -> bool {
        self.Cmp(b) >= 0
    }

    /// -1, 0 or 1 as it is less than, equal to or greater than `b`.
    pub fn Cmp(self, b: &Bigint) -> i64 {
        self.number().cmp(&b.number()) as i64
    }

    /// -1, 0 or 1 as it is negative, zero or positive.
    pub fn Sign(self) -> i64 {
        self.Cmp(&Bigint::default())
    }

    /// `-a`
    pub fn Gop_Neg(self) -> Bigint {
        Bigint::of(-&*self.number())
    }

    /// `int64(a)`, which keeps the lowest bits.
    pub fn Gop_Rcast__0(self) -> Int64 {
        self.Gop_Rcast__3() as i64
    }

    /// `uint64(a)`, which keeps the lowest bits.
    pub fn Gop_Rcast__1(self) -> u64 {
        self.Gop_Rcast__3() as u64
    }

    /// `int128(a)`, which keeps the lowest bits.
    pub fn Gop_Rcast__2(self) -> i128 {
        self.Gop_Rcast__3() as i128
    }

    /// `uint128(a)`, which keeps the lowest bits.
    pub fn Gop_Rcast__3(self) -> u128 {
        low_bits(&self.number())
    }

    /// `float64(a)`
    pub fn Gop_Rcast__4(self) -> f64 {
        self.number().to_f64().unwrap_or(f64::NAN)
    }

    /// The same as `int64(a)`.
    pub fn Int64(self) -> Int64 {
        self.Gop_Rcast__0()
    }

    /// The same as `uint64(a)`.
    pub fn Uint64(self) -> u64 {
        self.Gop_Rcast__1()
    }

    /// Whether it fits in an `int64`.
    pub fn IsInt64(self) -> bool {
        self.number().to_i64().is_some()
    }

    /// How many bits its magnitude needs.
    pub fn BitLen(self) -> i64 {
        self.number().bits() as i64
    }

    /// Whether it is prime, as `big.Int` judges that.
    #[track_caller]
    pub fn ProbablyPrime(self, n: i64) -> bool {
        Int { value: self.value }.ProbablyPrime(n)
    }

    /// Its decimal digits.
    pub fn String(self) -> Str {
        self.Text(10)
    }

    /// Its digits in a base from 2 to 62.
    #[track_caller]
    pub fn Text(self, base: i64) -> Str {
        Str::new(&text::integer_text(&self.number(), text::radix(base)))
    }

    /// Prints it for `fmt`, with the verbs of an integer.
    pub fn Format(self, s: &State, verb: i32) {
        text::format_integer(&self.number(), s, verb);
    }

    /// It as a JSON number.
    pub fn MarshalJSON(self) -> (Slice<u8>, Error) {
        (self.String().to_bytes(), Any::NIL)
    }

    /// Becomes a JSON number.
    pub fn UnmarshalJSON(&self, text: &Slice<u8>) -> Error {
        let number = Int { value: self.value.clone() };
        let failure = number.UnmarshalJSON(text);
        self.value.set(number.value.get());
        failure
    }
}

impl Bigrat {
    fn of(number: BigRational) -> Bigrat {
        Bigrat { value: stored(number).into() }
    }

    fn number(&self) -> Held<BigRational> {
        read(&self.value)
    }

    /// `a + b`
    pub fn Gop_Add(self, b: &Bigrat) -> Bigrat {
        Bigrat::of(sum(&self.number(), &b.number()))
    }

    /// `a - b`
    pub fn Gop_Sub(self, b: &Bigrat) -> Bigrat {
        Bigrat::of(sum(&self.number(), &-&*b.number()))
    }

    /// `a * b`
    pub fn Gop_Mul(self, b: &Bigrat) -> Bigrat {
        Bigrat::of(product(&self.number(), &b.number()))
    }

    /// `a / b`
    #[track_caller]
    pub fn Gop_Quo(self, b: &Bigrat) -> Bigrat {
        self.Gop_Mul(&b.clone().Gop_Inv())
    }

    /// `1 / a`
    #[track_caller]
    pub fn Gop_Inv(self) -> Bigrat {
        Bigrat::of(divisor(&*self.number()).recip())
    }

    /// `a == b`
    pub fn Gop_EQ(self, b: &Bigrat) -> bool {
        self.Cmp(b) == 0
    }

    /// `a != b`
    pub fn Gop_NE(self, b: &Bigrat) -> bool {
        self.Cmp(b) != 0
    }

    /// `a < b`
    pub fn Gop_LT(self, b: &Bigrat) -> bool {
        self.Cmp(b) < 0
    }

    /// `a <= b`
    pub fn Gop_LE(self, b: &Bigrat) -> bool {
        self.Cmp(b) <= 0
    }

    /// `a > b`
    pub fn Gop_GT(self, b: &Bigrat) -> bool {
        self.Cmp(b) > 0
    }

    /// `a >= b`
    pub fn Gop_GE(self, b: &Bigrat) -> bool {
        self.Cmp(b) >= 0
    }

    /// -1, 0 or 1 as it is less than, equal to or greater than `b`.
    pub fn Cmp(self, b: &Bigrat) -> i64 {
        self.number().cmp(&b.number()) as i64
    }

    /// -1, 0 or 1 as it is negative, zero or positive.
    pub fn Sign(self) -> i64 {
        self.Cmp(&Bigrat::default())
    }

    /// `-a`
    pub fn Gop_Neg(self) -> Bigrat {
        Bigrat::of(-&*self.number())
    }

    /// `int64(a)`, without its fraction.
    pub fn Gop_Rcast__0(self) -> Int64 {
        Bigint_Cast__6(&self).Int64()
    }

    /// `float64(a)`
    pub fn Gop_Rcast__1(self) -> f64 {
        self.Float64().0
    }

    /// The nearest `float64`, and whether that is exact.
    pub fn Float64(self) -> (f64, bool) {
        Rat::from_stored(self.value.get()).Float64()
    }

    /// The numerator, which has the sign.
    pub fn Num(self) -> Bigint {
        Bigint::of(self.number().numer().clone())
    }

    /// The denominator.
    pub fn Denom(self) -> Bigint {
        Bigint::of(self.number().denom().clone())
    }

    /// Whether the denominator is 1.
    pub fn IsInt(self) -> bool {
        self.number().is_integer()
    }

    /// It as `a/b`.
    pub fn String(self) -> Str {
        text::fraction_text(&self.number())
    }

    /// It as `a/b`, or as `a` if it is whole.
    pub fn RatString(self) -> Str {
        self.number().to_string().into()
    }

    /// It with `prec` digits after the point.
    pub fn FloatString(self, prec: i64) -> Str {
        text::decimal_text(&self.number(), prec)
    }

    /// Its `RatString`, for JSON.
    pub fn MarshalText(self) -> (Slice<u8>, Error) {
        (self.RatString().to_bytes(), Any::NIL)
    }
}
