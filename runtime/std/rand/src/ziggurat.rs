//! Marsaglia and Tsang's ziggurat method, for the normal and the exponential distribution.

use std::sync::LazyLock;

/// What the method needs of a generator.
pub trait Draws {
    /// Random bits for a position, and more whose lowest choose a layer.
    fn position_and_layer(&self) -> (u32, usize);
    /// From 0 up to 1.
    fn uniform(&self) -> f64;
}

#[derive(Clone, Copy, Default)]
struct Layer {
    /// Positions below this lie wholly under the curve.
    limit: u32,
    scale: f32,
    height: f32,
}

/// Layers of equal area under a falling curve. The first is the base, with the tail.
struct Ziggurat {
    layers: Vec<Layer>,
    curve: fn(f64) -> f64,
}

impl Ziggurat {
    fn new(
        count: usize,
        tail: f64,
        area: f64,
        range: f64,
        [curve, inverse]: [fn(f64) -> f64; 2],
    ) -> Ziggurat {
        let layer = |width: f64, inner: f64, height: f64| Layer {
            limit: (inner / width * range) as u32,
            scale: (width / range) as f32,
            height: height as f32,
        };
        let (mut layers, mut width) = (vec![layer(area / curve(tail), tail, 1.0); count], tail);
        for index in (1..count).rev() {
            let inner = if index == 1 { 0.0 } else { inverse(area / width + curve(width)) };
            (layers[index], width) = (layer(width, inner, curve(width)), inner);
        }
        Ziggurat { layers, curve }
    }

    /// `Err` with the position if the draw falls in the tail.
    fn sample(&self, draws: &impl Draws, widen: fn(u32) -> f64) -> Result<f64, f64> {
        loop {
            let (position, index) = draws.position_and_layer();
            let (position, index) = (widen(position), index & (self.layers.len() - 1));
            let Layer { limit, scale, height } = self.layers[index];
            let x = position * f64::from(scale);
            if position.abs() < limit.into() {
                return Ok(x);
            }
            let top = self.layers[index.checked_sub(1).ok_or(position)?].height;
            if height + draws.uniform() as f32 * (top - height) < (self.curve)(x) as f32 {
                return Ok(x);
            }
        }
    }
}

pub fn normal(draws: &impl Draws) -> f64 {
    const TAIL: f64 = 3.442619855899;
    static BELL: LazyLock<Ziggurat> = LazyLock::new(|| {
        let shape = [|x: f64| (-0.5 * x * x).exp(), |y: f64| (-2.0 * y.ln()).sqrt()];
        Ziggurat::new(128, TAIL, 9.91256303526217e-3, 2f64.powi(31), shape)
    });
    BELL.sample(draws, |bits| (bits as i32).into()).unwrap_or_else(|side| {
        loop {
            let (x, y) = (-draws.uniform().ln() * (1.0 / TAIL), -draws.uniform().ln());
            if y + y >= x * x {
                return (TAIL + x).copysign(side);
            }
        }
    })
}

pub fn exponential(draws: &impl Draws) -> f64 {
    const TAIL: f64 = 7.69711747013105;
    static DECAY: LazyLock<Ziggurat> = LazyLock::new(|| {
        let shape = [|x: f64| (-x).exp(), |y: f64| -y.ln()];
        Ziggurat::new(256, TAIL, 3.949659822581572e-3, 2f64.powi(32), shape)
    });
    DECAY.sample(draws, f64::from).unwrap_or_else(|_| TAIL - draws.uniform().ln())
}
