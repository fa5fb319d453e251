//! Go's `math/rand/v2`.

use std::hash::{BuildHasher, RandomState};

use gopr_runtime::{Func, Int64, Ordered, Ptr, Slice, Uint, Var, interface, panic_text, record};

use crate::ziggurat::{self, Draws};
use crate::{below, check, of_shared_generator};

interface! {
    /// A generator of 64 bits at a time.
    pub trait SourceMethods for Source {
        fn Uint64() -> u64;
    }
}

/// Melissa O'Neill's permuted congruential generator, with 128 bits of state and DXSM output.
pub struct PCG {
    high: Var<u64>,
    low: Var<u64>,
}
record!(PCG { high, low });

/// A source whose numbers depend only on the seeds.
pub fn NewPCG(seed1: u64, seed2: u64) -> Ptr<PCG> {
    Ptr::new(PCG { high: seed1.into(), low: seed2.into() })
}

impl PCG {
    /// Starts over with these seeds.
    pub fn Seed(&self, seed1: u64, seed2: u64) {
        self.high.set(seed1);
        self.low.set(seed2);
    }

    /// The next 64 bits.
    #[inline]
    pub fn Uint64(&self) -> u64 {
        const MULTIPLIER: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
        const INCREMENT: u128 = 0x5851_F42D_4C95_7F2D_1405_7B7E_F767_814F;
        let state = u128::from(self.high.get()) << 64 | u128::from(self.low.get());
        let state = state.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
        let (high, low) = ((state >> 64) as u64, state as u64);
        self.Seed(high, low);
        let mixed = (high ^ high >> 32).wrapping_mul(0xDA94_2042_E4DD_58B5);
        (mixed ^ mixed >> 48).wrapping_mul(low | 1)
    }
}

thread_local! {
    static UNSEEDED: PCG = {
        let [high, low] = [0, 1].map(|half| RandomState::new().hash_one(half).into());
        PCG { high, low }
    };
}

/// Draws numbers of various kinds from a source.
pub struct Rand {
    /// Nil in the shared generator, which differs from run to run.
    source: Var<Source>,
}
record!(Rand { source });

/// A generator on this source.
pub fn New(src: Source) -> Ptr<Rand> {
    Ptr::new(Rand { source: src.into() })
}

fn shared() -> Rand {
    Rand::default()
}

impl Draws for Rand {
    fn position_and_layer(&self) -> (u32, usize) {
        let bits = self.Uint64();
        (bits as u32, (bits >> 32) as usize)
    }

    fn uniform(&self) -> f64 {
        self.Float64()
    }
}

/// A number from 0 up to `n`, of any integer type.
#[track_caller]
pub fn N<T: Ordered>(mut n: T) -> T {
    draw_in_place(&mut n);
    n
}

#[track_caller]
fn draw_in_place(bound: &mut dyn std::any::Any) {
    macro_rules! integers {
        ($($integer:ty)*) => {$(
            if let Some(bound) = bound.downcast_mut::<$integer>() {
                check(*bound > 0, "N");
                *bound = Uint64N(*bound as u64) as $integer;
                return;
            }
        )*};
    }
    integers!(i64 u64 i32 u32 i16 u16 i8 u8);
    panic_text("rand.N needs an integer");
}

impl Rand {
    /// Any `uint64`.
    pub fn Uint64(&self) -> u64 {
        let source = self.source.get();
        if source.is_nil() { UNSEEDED.with(PCG::Uint64) } else { source.Uint64() }
    }

    /// Any `uint32`.
    pub fn Uint32(&self) -> u32 {
        (self.Uint64() >> 32) as u32
    }

    /// Any `uint`.
    pub fn Uint(&self) -> Uint {
        self.Uint64()
    }

    /// Any `int64` that is not negative.
    pub fn Int64(&self) -> Int64 {
        self.Uint64() as i64 & i64::MAX
    }

    /// Any `int32` that is not negative.
    pub fn Int32(&self) -> i32 {
        (self.Uint64() >> 33) as i32
    }

    /// Any `int` that is not negative.
    pub fn Int(&self) -> i64 {
        self.Int64()
    }

    /// A `uint64` from 0 up to `n`.
    #[track_caller]
    pub fn Uint64N(&self, n: u64) -> u64 {
        check(n > 0, "Uint64N");
        if n.is_power_of_two() { self.Uint64() & (n - 1) } else { below(n, 64, || self.Uint64()) }
    }

    /// A `uint32` from 0 up to `n`.
    #[track_caller]
    pub fn Uint32N(&self, n: u32) -> u32 {
        check(n > 0, "Uint32N");
        self.Uint64N(n as u64) as u32
    }

    /// A `uint` from 0 up to `n`.
    #[track_caller]
    pub fn UintN(&self, n: Uint) -> Uint {
        check(n > 0, "UintN");
        self.Uint64N(n)
    }

    /// An `int64` from 0 up to `n`.
    #[track_caller]
    pub fn Int64N(&self, n: Int64) -> Int64 {
        check(n > 0, "Int64N");
        self.Uint64N(n as u64) as i64
    }

    /// An `int32` from 0 up to `n`.
    #[track_caller]
    pub fn Int32N(&self, n: i32) -> i32 {
        check(n > 0, "Int32N");
        self.Uint64N(n as u64) as i32
    }

    /// An `int` from 0 up to `n`.
    #[track_caller]
    pub fn IntN(&self, n: i64) -> i64 {
        check(n > 0, "IntN");
        self.Uint64N(n as u64) as i64
    }

    /// A `float64` from 0 up to 1.
    pub fn Float64(&self) -> f64 {
        (self.Uint64() % (1 << 53)) as f64 / (1u64 << 53) as f64
    }

    /// A `float32` from 0 up to 1.
    pub fn Float32(&self) -> f32 {
        (self.Uint32() % (1 << 24)) as f32 / (1 << 24) as f32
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
        (0..n).for_each(|at| order.at(at).set(at));
        self.Shuffle(n, &Func::new(order.clone(), |order, (i, j)| order.at(i).swap(order.at(j))));
        order
    }

    /// Puts `n` elements in a random order, by calling `swap`.
    #[track_caller]
    pub fn Shuffle(&self, n: i64, swap: &Func<(i64, i64), ()>) {
        check(n >= 0, "Shuffle");
        (1..n).rev().for_each(|last| swap.call((last, self.IntN(last + 1))));
    }
}

of_shared_generator! {
    fn Uint64() -> u64;
    fn Uint32() -> u32;
    fn Uint() -> Uint;
    fn Int64() -> Int64;
    fn Int32() -> i32;
    fn Int() -> i64;
    fn Uint64N(n: u64) -> u64;
    fn Uint32N(n: u32) -> u32;
    fn UintN(n: Uint) -> Uint;
    fn Int64N(n: Int64) -> Int64;
    fn Int32N(n: i32) -> i32;
    fn IntN(n: i64) -> i64;
    fn Float64() -> f64;
    fn Float32() -> f32;
    fn NormFloat64() -> f64;
    fn ExpFloat64() -> f64;
    fn Perm(n: i64) -> Slice<i64>;
    fn Shuffle(n: i64, swap: &Func<(i64, i64), ()>);
}
