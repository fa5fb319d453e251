//! The generator behind `rand.NewSource`: each number is the sum of those 607 and 273 before it.

use std::cell::Cell;
use std::sync::LazyLock;

const LENGTH: usize = 607;
/// How far the newer of the two terms lies after the older.
const GAP: usize = LENGTH - 273;

/// The last numbers, in a ring that is walked backwards.
pub struct Lagged {
    ring: [Cell<u64>; LENGTH],
    /// Just above the oldest.
    cursor: Cell<usize>,
}

impl Lagged {
    pub fn new(seed: i64) -> Lagged {
        let generator = Lagged { ring: [const { Cell::new(0) }; LENGTH], cursor: Cell::new(0) };
        generator.reseed(seed);
        generator
    }

    pub fn reseed(&self, seed: i64) {
        static MASK: LazyLock<Vec<u64>> = LazyLock::new(well_mixed_ring);
        for ((cell, word), mask) in self.ring.iter().zip(spread(seed, 20)).zip(&*MASK) {
            cell.set(word ^ mask);
        }
        self.cursor.set(GAP);
    }

    #[inline]
    pub fn next(&self) -> u64 {
        let oldest = self.cursor.get().checked_sub(1).unwrap_or(LENGTH - 1);
        let newer = oldest.checked_sub(GAP).unwrap_or(oldest + LENGTH - GAP);
        self.cursor.set(oldest);
        self.ring[oldest].update(|number| number.wrapping_add(self.ring[newer].get()));
        self.ring[oldest].get()
    }
}

/// A ring's worth of words, each made of three Park-Miller numbers that lie `shift` bits apart.
fn spread(seed: i64, shift: u32) -> impl Iterator<Item = u64> {
    const MODULUS: u64 = (1 << 31) - 1;
    const WARM_UP: usize = 20;
    let seed = match seed.rem_euclid(MODULUS as i64) {
        0 => 89_482_311,
        seed => seed as u64,
    };
    let mut numbers =
        std::iter::successors(Some(seed), |x| Some(x * 48_271 % MODULUS)).skip(1 + WARM_UP);
    (0..LENGTH).map(move |_| numbers.by_ref().take(3).fold(0, |word, x| word << shift ^ x))
}

/// Go masks every seed with the ring that 7.8 × 10^12 steps leave. Since the steps are linear, a
/// power of `x`, modulo their polynomial, takes them all in a few milliseconds.
fn well_mixed_ring() -> Vec<u64> {
    const STEPS: usize = 7_800_000_000_000;
    let slot = |step: usize| (GAP - 1 + LENGTH - step % LENGTH) % LENGTH;
    let mut ring: Vec<u64> = spread(1, 10).collect();
    let mut sequence: Vec<u64> = (0..LENGTH).map(|step| ring[slot(step)]).collect();
    for step in 0..LENGTH {
        sequence.push(sequence[step].wrapping_add(sequence[step + GAP]));
    }
    let bits = (0..=STEPS.ilog2()).rev().map(|bit| STEPS >> bit & 1);
    let weights = bits.fold(vec![1], |power, bit| squared(&power, bit));
    for step in 0..LENGTH {
        let terms = weights.iter().zip(&sequence[step..]).map(|(a, b)| a.wrapping_mul(*b));
        ring[slot(STEPS + step)] = terms.fold(0, u64::wrapping_add);
    }
    ring
}

/// The square of a polynomial, times `x^extra`, where `x^LENGTH` is `x^GAP + 1`.
fn squared(polynomial: &[u64], extra: usize) -> Vec<u64> {
    let mut square = vec![0u64; 2 * LENGTH];
    for (degree, &factor) in polynomial.iter().enumerate().filter(|term| *term.1 != 0) {
        let (row, doubled) = (&mut square[2 * degree + extra..], factor.wrapping_mul(2));
        row[0] = row[0].wrapping_add(factor.wrapping_mul(factor));
        for (sum, other) in row[1..].iter_mut().zip(&polynomial[degree + 1..]) {
            *sum = sum.wrapping_add(doubled.wrapping_mul(*other));
        }
    }
    for degree in (LENGTH..2 * LENGTH).rev() {
        for lower in [degree - LENGTH, degree - LENGTH + GAP] {
            square[lower] = square[lower].wrapping_add(square[degree]);
        }
    }
    square.truncate(LENGTH);
    square
}
