//! Samples a function for `fplot`, leaving a gap where it jumps.

use super::{between, extent};

const SAMPLES: usize = 1000;

/// The x and y of the samples, and the range of y worth showing: a pole's tips are left out of it.
pub fn sample(
    function: &dyn Fn(f64) -> f64,
    from: f64,
    to: f64,
) -> (Vec<f64>, Vec<f64>, (f64, f64)) {
    let places = (0..=SAMPLES).map(|index| between(from, to, index as f64 / SAMPLES as f64));
    let points: Vec<(f64, f64)> = places.map(|x| (x, function(x))).collect();
    let mut sorted: Vec<f64> = points.iter().map(|&(_, y)| y).filter(|y| y.is_finite()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let tips = sorted.len() / 25;
    let (low, high) = extent(sorted[tips..sorted.len() - tips].iter().copied()).unwrap_or_default();

    let (mut line, mut has_pole) = (vec![points[0]], points.iter().any(|(_, y)| y.is_infinite()));
    for pair in points.windows(2) {
        let rise = (pair[1].1 - pair[0].1).abs();
        if rise > (high - low) / 50.0 && rise.is_finite() {
            let remaining = narrowed_rise(function, pair[0], pair[1]);
            has_pole |= remaining > 100.0 * rise;
            line.extend((remaining > rise / 2.0).then_some((pair[0].0, f64::NAN)));
        }
        line.push(pair[1]);
    }
    let range = if has_pole {
        (between(low, high, -0.1), between(low, high, 1.1))
    } else {
        (f64::MIN, f64::MAX)
    };
    let (x, y) = line.into_iter().unzip();
    (x, y, range)
}

/// Halves an interval towards its steeper part. The rise of a continuous function dies away, that
/// of a jump stays, and that of a pole grows.
fn narrowed_rise(
    function: &dyn Fn(f64) -> f64,
    mut left: (f64, f64),
    mut right: (f64, f64),
) -> f64 {
    for _ in 0..20 {
        let x = left.0.midpoint(right.0);
        let middle = (x, function(x));
        if (middle.1 - left.1).abs() > (right.1 - middle.1).abs() {
            right = middle
        } else {
            left = middle
        }
    }
    (right.1 - left.1).abs()
}
