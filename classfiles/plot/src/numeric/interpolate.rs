//! Interpolation in a table of points.

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Linear,
    Nearest,
    Previous,
    Next,
    Spline,
}

/// The values at `places`, from two or more points in any order. Outside them the result is NaN,
/// unless `extrapolate` continues the outermost pieces.
pub fn interpolate(
    x: &[f64],
    y: &[f64],
    places: &[f64],
    method: Method,
    extrapolate: bool,
) -> Vec<f64> {
    let mut points: Vec<(f64, f64)> = x.iter().copied().zip(y.iter().copied()).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (x, y): (Vec<f64>, Vec<f64>) = points.into_iter().unzip();
    let last = x.len() - 1;
    let bends = if method == Method::Spline { second_derivatives(&x, &y) } else { Vec::new() };

    let value = |&place: &f64| {
        if place.is_nan() || !(extrapolate || (x[0]..=x[last]).contains(&place)) {
            return f64::NAN;
        }
        let i = x[1..last].partition_point(|&x| x <= place);
        let width = x[i + 1] - x[i];
        let t = (place - x[i]) / width;
        let line = y[i] + (y[i + 1] - y[i]) / width * (place - x[i]);
        match method {
            Method::Linear => line,
            Method::Nearest => y[i + usize::from(t >= 0.5)],
            Method::Previous => y[i + usize::from(t >= 1.0)],
            Method::Next => y[i + usize::from(t > 0.0)],
            Method::Spline => {
                line - width
                    * width
                    * t
                    * (1.0 - t)
                    * ((2.0 - t) * bends[i] + (1.0 + t) * bends[i + 1])
                    / 6.0
            }
        }
    };
    places.iter().map(value).collect()
}

/// The second derivative, at each point, of the cubic spline with not-a-knot ends.
fn second_derivatives(x: &[f64], y: &[f64]) -> Vec<f64> {
    let widths: Vec<f64> = x.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let slope = |i: usize| (y[i + 1] - y[i]) / widths[i];
    let inner = x.len() - 2;
    match inner {
        0 => return vec![0.0; 2],
        1 => return vec![2.0 * (slope(1) - slope(0)) / (x[2] - x[0]); 3],
        _ => {}
    }
    // One row of a tridiagonal system per inner point: below, on and above the diagonal, and the right side.
    let mut rows: Vec<[f64; 4]> = (0..inner)
        .map(|i| {
            [
                widths[i],
                2.0 * (widths[i] + widths[i + 1]),
                widths[i + 1],
                6.0 * (slope(i + 1) - slope(i)),
            ]
        })
        .collect();
    // Not a knot: the second derivative runs straight through the first and the last inner point.
    let (start, end) = (widths[0] / widths[1], widths[inner] / widths[inner - 1]);
    rows[0][1] += widths[0] * (1.0 + start);
    rows[0][2] -= widths[0] * start;
    rows[inner - 1][1] += widths[inner] * (1.0 + end);
    rows[inner - 1][0] -= widths[inner] * end;
    for i in 1..inner {
        let factor = rows[i][0] / rows[i - 1][1];
        rows[i][1] -= factor * rows[i - 1][2];
        rows[i][3] -= factor * rows[i - 1][3];
    }
    let mut bends = vec![0.0; inner + 2];
    for i in (0..inner).rev() {
        bends[i + 1] = (rows[i][3] - rows[i][2] * bends[i + 2]) / rows[i][1];
    }
    bends[0] = bends[1] + start * (bends[1] - bends[2]);
    bends[inner + 1] = bends[inner] + end * (bends[inner] - bends[inner - 1]);
    bends
}
