//! Instructions that the first x86-64 processors lack, in a program that is built for all of them.
//!
//! No `asm!` here is `pure`, which would let the optimiser move it before the test of the processor.

/// Runs `body` where `mul_add` is one instruction rather than a call, if the processor has it.
/// Only what is inlined into `body` gains; the results are the same either way.
#[inline]
pub fn with_fused_multiply(body: impl FnOnce() -> f64) -> f64 {
    #[cfg(target_arch = "x86_64")]
    if std::is_x86_feature_detected!("fma") {
        #[target_feature(enable = "fma")]
        fn accelerated(body: impl FnOnce() -> f64) -> f64 {
            body()
        }
        // SAFETY: the processor has just said that it has the feature.
        return unsafe { accelerated(body) };
    }
    body()
}

/// `value.count_ones()`
#[inline]
pub fn count_ones(value: u64) -> i64 {
    #[cfg(target_arch = "x86_64")]
    if std::is_x86_feature_detected!("popcnt") {
        let count;
        // SAFETY: the processor has the instruction, which changes only its operand and the flags.
        unsafe {
            std::arch::asm!("popcnt {0}, {0}", inout(reg) value => count, options(nomem, nostack))
        };
        return count;
    }
    value.count_ones().into()
}

macro_rules! roundings {
    ($($name:ident $mode:literal;)*) => {$(
        #[doc = concat!("`value.", stringify!($name), "()`")]
        #[inline]
        pub fn $name(mut value: f64) -> f64 {
            #[cfg(target_arch = "x86_64")]
            if std::is_x86_feature_detected!("sse4.1") {
                // SAFETY: the processor has the instruction, which changes only its operand.
                unsafe {
                    std::arch::asm!(
                        concat!("roundsd {0}, {0}, ", $mode),
                        inout(xmm_reg) value,
                        options(nomem, nostack),
                    );
                }
                return value;
            }
            value = value.$name();
            value
        }
    )*};
}

roundings!(round_ties_even 8; floor 9; ceil 10; trunc 11;);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_agree_with_the_portable_functions() {
        for value in [-2.5, -0.5, -0.0, 0.3, 1.5, 2.5, 1e300, f64::NEG_INFINITY] {
            let actual = [round_ties_even, floor, ceil, trunc].map(|round| round(value));
            let expected = [value.round_ties_even(), value.floor(), value.ceil(), value.trunc()];
            assert_eq!(actual.map(f64::to_bits), expected.map(f64::to_bits), "{value}");
            assert_eq!(count_ones(value.to_bits()), value.to_bits().count_ones().into());
        }
    }
}
