//! A short string as one number, so that it needs no object, and is compared and hashed at once.

/// The bytes from the lowest up, then zeros, and in the highest byte the tag and the length.
#[derive(Clone, Copy, PartialEq)]
pub struct Packed(pub u128);

const _: () = assert!(cfg!(target_endian = "little"), "a packed string is read where it lies");

impl Packed {
    pub const LONGEST: usize = 15;

    /// The bits that are set in the upper word.
    pub const TAG: u64 = 0xF << 60;

    /// Pieces that may overlap cover a whole range of lengths, without a loop.
    #[inline]
    pub const fn of(bytes: &[u8]) -> Packed {
        let length = bytes.len();
        assert!(length <= Packed::LONGEST);
        let (low, high) = match *bytes {
            [a, b, c, d, e, f, g, h, ..] => {
                let Some(&last) = bytes.last_chunk() else { unreachable!() };
                let rest = u64::from_le_bytes(last) >> 8 >> (8 * (Packed::LONGEST - length));
                (u64::from_le_bytes([a, b, c, d, e, f, g, h]), rest)
            }
            [a, b, c, d, ..] => {
                let Some(&last) = bytes.last_chunk() else { unreachable!() };
                let rest = (u32::from_le_bytes(last) as u64) << (8 * (length - 4));
                (u32::from_le_bytes([a, b, c, d]) as u64 | rest, 0)
            }
            [first, ..] => {
                let (middle, last) = (length / 2, length - 1);
                let rest =
                    (bytes[middle] as u64) << (8 * middle) | (bytes[last] as u64) << (8 * last);
                (first as u64 | rest, 0)
            }
            [] => (0, 0),
        };
        Packed::tagged((high as u128) << 64 | low as u128, length)
    }

    #[inline(always)]
    const fn tagged(bytes: u128, length: usize) -> Packed {
        Packed(bytes | ((Packed::TAG | (length as u64) << 56) as u128) << 64)
    }

    /// The lowest bytes of a number.
    #[inline(always)]
    pub fn first(bytes: u128, length: usize) -> Packed {
        const MASKS: &[u128; 16] = &{
            let (mut masks, mut length) = ([0; 16], 0);
            while length < 16 {
                masks[length] = (1 << (8 * length)) - 1;
                length += 1;
            }
            masks
        };
        Packed::tagged(bytes & MASKS[length & Packed::LONGEST], length)
    }

    #[inline(always)]
    pub fn length(self) -> usize {
        (self.0 >> 120) as usize & Packed::LONGEST
    }

    /// The two lengths come to no more than the longest.
    #[inline(always)]
    pub fn followed_by(self, rest: Packed) -> Packed {
        let bytes = |packed: Packed| packed.0 & u128::MAX >> 8;
        let joined = bytes(self) | bytes(rest) << (8 * self.length());
        Packed::tagged(joined, self.length() + rest.length())
    }

    /// A number that compares as the string does: where the zeros tie, the length decides.
    #[inline(always)]
    pub fn rank(self) -> u128 {
        self.0.swap_bytes()
    }
}
