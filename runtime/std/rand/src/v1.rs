//! Go's `math/rand`.

use gopr_runtime::{
    Any, Error, Func, Int64, Method, Ptr, Shared, Slice, TypeOf, Untraced, Var, interface, record,
    variable,
};

use crate::lagged::Lagged;
use crate::ziggurat::{self, Draws};
use crate::{below, check, of_shared_generator, v2};

interface! {
    /// A generator of 63 bits at a time.
    pub trait SourceMethods for Source {
        fn Int63() -> Int64;
        fn Seed(seed: Int64);
    }

    /// A `Source` that can also give 64 bits.
    pub trait Source64Methods for Source64 {
        fn Int63() -> Int64;
        fn Seed(seed: Int64);
        fn Uint64() -> u64;
    }
}

type Seeded = Shared<Untraced<Lagged>>;

static SEEDED: TypeOf<Seeded> = TypeOf::opaque_comparable("*rand.rngSource").methods(&[
    Method::new("Int63", |this, ()| lagged(this).next() as i64 & i64::MAX),
    Method::new("Uint64", |this, ()| lagged(this).next()),
    Method::new("Seed", |this, (seed,)| lagged(this).reseed(seed)),
]);

fn lagged(source: &Source) -> &Lagged {
    &source.receiver::<Seeded>().get().expect("`NewSource` makes no nil source").0
}

/// A source whose numbers depend only on the seed.
pub fn NewSource(seed: Int64) -> Source {
    Any::new(&SEEDED, Shared::new(Untraced(Lagged::new(seed))))
}

/// Draws numbers of various kinds from a source.
pub struct Rand {
    /// Nil in the shared generator, until that is seeded.
    source: Var<Source>,
    /// The bytes of a draw that `Read` has yet to use, below a bit that marks their end.
    unread: Var<u64>,
}
record!(Rand { source, unread });

/// A generator on this source.
pub fn New(src: Source) -> Ptr<Rand> {
    Ptr::new(Rand { source: src.into(), ..Rand::default() })
}

fn shared() -> Ptr<Rand> {
    variable!(Rand, Rand::default())
}

impl Draws for Rand {
    fn position_and_layer(&self) -> (u32, usize) {
        let bits = self.Uint32();
        (bits, bits as usize)
    }

    fn uniform(&self) -> f64 {
        self.Float64()
    }
}

/// Rejects the few largest draws, which would favour small results.
#[inline]
fn by_remainder(bound: u64, bits: u32, draw: impl Fn() -> u64) -> u64 {
    loop {
        let number = draw();
        let remainder = number % bound;
        if number - remainder + bound <= 1 << bits {
            return remainder;
        }
    }
}

impl Rand {
    /// Starts over, with numbers that depend only on the seed.
    #[track_caller]
    pub fn Seed(&self, seed: Int64) {
        self.unread.set(0);
        match self.source.get() {
            source if source.is_nil() => self.source.set(NewSource(seed)),
            source => SourceMethods::Seed(&source, seed),
        }
    }

    /// Any `int64` that is not negative.
    pub fn Int63(&self) -> Int64 {
        let source = self.source.get();
        match source.get(&SEEDED).and_then(Shared::get) {
            Some(seeded) => seeded.0.next() as i64 & i64::MAX,
            None if source.is_nil() => v2::Int64(),
            None => SourceMethods::Int63(&source),
        }
    }

    /// Any `int32` that is not negative.
    pub fn Int31(&self) -> i32 {
        (self.Int63() >> 32) as i32
    }

    /// Any `int` that is not negative.
    pub fn Int(&self) -> i64 {
        self.Int63()
    }

    /// Any `uint32`.
    pub fn Uint32(&self) -> u32 {
        (self.Int63() >> 31) as u32
    }

    /// Any `uint64`.
    pub fn Uint64(&self) -> u64 {
        let source = self.source.get();
        match source.method("Uint64") {
            Some(draw) => draw(&source, ()),
            None => u64::from(self.Uint32()) | (self.Int63() as u64) << 32,
        }
    }

    /// An `int64` from 0 up to `n`.
    #[track_caller]
    pub fn Int63n(&self, n: Int64) -> Int64 {
        check(n > 0, "Int63n");
        by_remainder(n as u64, 63, || self.Int63() as u64) as i64
    }

    /// An `int32` from 0 up to `n`.
    #[track_caller]
    pub fn Int31n(&self, n: i32) -> i32 {
        check(n > 0, "Int31n");
        by_remainder(n as u64, 31, || self.Int31() as u64) as i32
    }

    /// An `int` from 0 up to `n`.
    #[track_caller]
    pub fn Intn(&self, n: i64) -> i64 {
        check(n > 0, "Intn");
        i32::try_from(n).map_or_else(|_| self.Int63n(n), |n| self.Int31n(n).into())
    }

    /// A `float64` from 0 up to 1.
    pub fn Float64(&self) -> f64 {
        let number = self.Int63() as f64 / (1u64 << 63) as f64;
        if number < 1.0 { number } else { self.Float64() }
    }

    /// A `float32` from 0 up to 1.
    pub fn Float32(&self) -> f32 {
        let number = self.Float64() as f32;
        if number < 1.0 { number } else { self.Float32() }
    }

    /// A number from the normal distribution with mean 0 and deviation 1.
    pub fn NormFloat64(&self) -> f64 {
        ziggurat::normal(self)
    }

    /// A number from the exponential distribution with mean 1.
    pub fn ExpFloat64(&self) -> f64 {
        ziggurat::exponential(self)
    }

    /// The numbers below `n`, in a random order.
    #[track_caller]
    pub fn Perm(&self, n: i64) -> Slice<i64> {
        let order = Slice::<i64>::make(n);
        for next in 0..n {
            order.at(next).set(next);
            order.at(next).swap(order.at(self.Intn(next + 1)));
        }
        order
    }

    /// Puts `n` elements in a random order, by calling `swap`.
    #[track_caller]
    pub fn Shuffle(&self, n: i64, swap: &Func<(i64, i64), ()>) {
        check(n >= 0, "Shuffle");
        for last in (1..n).rev() {
            let other = match last < i32::MAX.into() {
                true => below(last as u64 + 1, 32, || self.Uint32().into()) as i64,
                false => self.Int63n(last + 1),
            };
            swap.call((last, other));
        }
    }

    /// Fills `p` with random bytes.
    #[track_caller]
    pub fn Read(&self, p: &Slice<u8>) -> (i64, Error) {
        const END: u64 = 1 << 56;
        for cell in p.cells() {
            if self.unread.get() <= 1 {
                self.unread.set((self.Int63() as u64 % END) | END);
            }
            cell.set(self.unread.replace(self.unread.get() >> 8) as u8);
        }
        (p.len(), Any::NIL)
    }
}

of_shared_generator! {
    fn Seed(seed: Int64);
    fn Int63() -> Int64;
    fn Int31() -> i32;
    fn Int() -> i64;
    fn Uint32() -> u32;
    fn Uint64() -> u64;
    fn Int63n(n: Int64) -> Int64;
    fn Int31n(n: i32) -> i32;
    fn Intn(n: i64) -> i64;
    fn Float64() -> f64;
    fn Float32() -> f32;
    fn NormFloat64() -> f64;
    fn ExpFloat64() -> f64;
    fn Perm(n: i64) -> Slice<i64>;
    fn Shuffle(n: i64, swap: &Func<(i64, i64), ()>);
    fn Read(p: &Slice<u8>) -> (i64, Error);
}
