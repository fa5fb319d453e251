pub const MINIMUM: i8 = -128;
pub const WIDENED: u64 = u32::MAX as u64 + 1;
pub const WIDE_SHIFT: i64 = 1 << (8u8 * 5);
pub const SINGLE: f64 = (1.0f32 / 3.0) as f64;
pub const TRUNCATED: u8 = (0xF1 << 4) >> 4;
pub const TRUNCATED_IN_CAST: u32 = (0x81u8 << 1) as u32;
pub const SIGN_EXTENDED: i32 = (1 << 31) >> 31;
pub const DEFAULT_TYPE: i64 = (1 << 31) as i64;
