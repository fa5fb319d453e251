//! The bins of a histogram.

use super::{Step, between, extent, widen};

/// More bins than this cannot be told apart on any page.
pub const MOST_BINS: usize = 1_000_000;

/// Round edges for bins about as wide as Scott's rule asks; one bin each for a few whole numbers.
pub fn automatic(values: &[f64]) -> Vec<f64> {
    let finite = || values.iter().copied().filter(|value| value.is_finite());
    let (low, high) = extent(finite()).unwrap_or((0.0, 0.0));
    if high - low <= 50.0 && high.abs() < 1e12 && finite().all(|value| value.fract() == 0.0) {
        return (0..=(high - low) as usize + 1).map(|bin| low + bin as f64 - 0.5).collect();
    }
    let (low, high) = widen((low, high));
    let count = finite().count() as f64;
    let fractions = || finite().map(|value| super::fraction(low, high, value));
    let mean = fractions().sum::<f64>() / count;
    let deviation = (fractions().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt();
    // Rounding the step up loses bins, so ask for half as many again.
    let parts = (1.5 * count.cbrt() / (3.5 * deviation)).clamp(5.0, 200.0);
    let step = Step::dividing((low, high), parts);
    let size = step.times(1);
    let edges = (low / size).floor() as i64..=(high / size).ceil() as i64;
    edges.map(|count| step.times(count).clamp(f64::MIN, f64::MAX)).collect()
}

/// The edges of `count` equal bins that span the values.
pub fn counted(values: &[f64], count: usize) -> Vec<f64> {
    let (low, high) = widen(extent(values.iter().copied()).unwrap_or((0.0, 1.0)));
    (0..count).map(|bin| between(low, high, bin as f64 / count as f64)).chain([high]).collect()
}

/// The edges of bins of one width, at its multiples; none if there would be too many.
pub fn sized(values: &[f64], width: f64) -> Option<Vec<f64>> {
    let (low, high) = extent(values.iter().copied()).unwrap_or((0.0, 0.0));
    let first = (low / width).floor();
    let count = ((high / width).ceil() - first).max(1.0);
    (count <= MOST_BINS as f64)
        .then(|| (0..=count as usize).map(|bin| (first + bin as f64) * width).collect())
}

/// How many values each bin holds. A bin includes its left edge, and the last one its right edge too.
pub fn count(values: &[f64], edges: &[f64]) -> Vec<f64> {
    let last = edges.len() - 1;
    let mut counts = vec![0.0; last];
    for value in values.iter().filter(|value| (edges[0]..=edges[last]).contains(value)) {
        counts[edges[1..last].partition_point(|edge| edge <= value)] += 1.0;
    }
    counts
}
