//! The discrete Fourier transform of any length, in O(n log n).
//!
//! These few lines stand in for rustfft, which would add three seconds to the build before a first plot.

use std::f64::consts::PI;

/// Real and imaginary part.
pub type Complex = (f64, f64);

pub fn transform(values: &[Complex]) -> Vec<Complex> {
    let length = values.len();
    if length == 0 || length.is_power_of_two() {
        return radix_two(values);
    }
    // Bluestein: between two multiplications by a chirp the transform is a convolution, which may
    // be padded to a power of two.
    let chirp: Vec<Complex> = (0..length).map(|k| turn(k * k % (2 * length), length)).collect();
    let padded = (2 * length - 1).next_power_of_two();
    let (mut signal, mut filter) = (vec![(0.0, 0.0); padded], vec![(0.0, 0.0); padded]);
    for k in 0..length {
        signal[k] = multiply(values[k], chirp[k]);
        filter[k] = conjugate(chirp[k]);
        filter[(padded - k) % padded] = filter[k];
    }
    let product: Vec<Complex> = radix_two(&signal)
        .into_iter()
        .zip(radix_two(&filter))
        .map(|(a, b)| multiply(a, b))
        .collect();
    inverse(&product).into_iter().zip(chirp).map(|(a, b)| multiply(a, b)).collect()
}

pub fn inverse(values: &[Complex]) -> Vec<Complex> {
    let length = values.len() as f64;
    let mirrored: Vec<Complex> = values.iter().copied().map(conjugate).collect();
    transform(&mirrored).into_iter().map(|(re, im)| (re / length, -im / length)).collect()
}

fn radix_two(values: &[Complex]) -> Vec<Complex> {
    let length = values.len();
    if length < 2 {
        return values.to_vec();
    }
    let bits = length.ilog2();
    let mut data: Vec<Complex> =
        (0..length).map(|k| values[k.reverse_bits() >> (usize::BITS - bits)]).collect();
    let turns: Vec<Complex> = (0..length / 2).map(|k| turn(2 * k, length)).collect();
    for half in (0..bits).map(|level| 1 << level) {
        for block in data.chunks_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            for ((even, odd), turn) in
                evens.iter_mut().zip(odds).zip(turns.iter().step_by(length / (2 * half)))
            {
                let turned = multiply(*odd, *turn);
                *odd = (even.0 - turned.0, even.1 - turned.1);
                *even = (even.0 + turned.0, even.1 + turned.1);
            }
        }
    }
    data
}

/// e to the power −iπ·`part`/`whole`, exact at the quarter turn so that whole numbers stay whole.
fn turn(part: usize, whole: usize) -> Complex {
    if 2 * part == whole {
        return (0.0, -1.0);
    }
    let (sine, cosine) = (PI * part as f64 / whole as f64).sin_cos();
    (cosine, -sine)
}

pub fn multiply(a: Complex, b: Complex) -> Complex {
    (a.0 * b.0 - a.1 * b.1, a.0 * b.1 + a.1 * b.0)
}

fn conjugate((re, im): Complex) -> Complex {
    (re, -im)
}
