//! Operands, drawn mostly from the edges of each type.

use fastrand::Rng;

/// What a program's words are mostly read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Integer,
    Halves,
    Single,
    Double,
    /// Floats from 1/16 to 3 of either sign, for which Vulkan bounds the error of every function.
    Ordinary,
}

fn integer(rng: &mut Rng) -> u32 {
    const BYTES: [u8; 8] = [0, 0, 1, 0x7f, 0x80, 0xfe, 0xff, 0xff];
    let near = rng.u32(0..3).wrapping_sub(1);
    match rng.u32(0..10) {
        0 => near,
        1 => (1_u32 << rng.u32(0..32)).wrapping_add(near),
        2 => (u32::MAX << rng.u32(0..32)).wrapping_add(near),
        3 => (1_u32 << [7, 8, 15, 16, 24, 31, 31][rng.usize(0..7)]).wrapping_add(near),
        // Shift amounts, and bit fields.
        4 => rng.u32(0..68),
        5 => rng.u32(0..35) << 8 | rng.u32(0..35),
        6 => u32::from_le_bytes([0; 4].map(|_| BYTES[rng.usize(0..BYTES.len())])),
        7 => (rng.i32(..) >> rng.u32(0..32)).cast_unsigned(),
        _ => rng.u32(..),
    }
}

fn float(rng: &mut Rng, exponent_bits: u32, fraction_bits: u32) -> u64 {
    /// Where integers and the narrower floats end.
    const LIMITS: [i64; 18] = [-150, -149, -127, -126, -25, -24, -15, -14, 7, 8, 15, 16, 23, 31, 32, 63, 64, 127];
    let (top, ones) = ((1_i64 << exponent_bits) - 1, (1_u64 << fraction_bits) - 1);
    let exponent = match rng.u32(0..16) {
        0 | 1 => 0,
        2 => top,
        3 => [1, 2, top - 2, top - 1][rng.usize(0..4)],
        4 | 5 => rng.i64(0..top),
        6..=8 => (top / 2 + LIMITS[rng.usize(0..LIMITS.len())] - rng.i64(0..2)).clamp(0, top - 1),
        9 => top / 2 + rng.i64(-2..3) - i64::from(fraction_bits),
        _ => top / 2 + rng.i64(-2..4),
    };
    let fraction = match rng.u32(0..8) {
        0 | 1 => 0,
        2 => ones >> rng.u32(0..fraction_bits),
        3 => ones << rng.u32(0..fraction_bits),
        // Few bits make exact results, and ties.
        4 => rng.u64(..) << (fraction_bits - 3) | rng.u64(0..2),
        5 => rng.u64(..) << rng.u32(0..fraction_bits),
        _ => rng.u64(..),
    };
    (rng.u64(0..2) << exponent_bits | exponent.cast_unsigned()) << fraction_bits | fraction & ones
}

impl Number {
    /// Two words, which for a double are one number.
    fn pair(self, rng: &mut Rng) -> [u32; 2] {
        if self == Self::Double {
            let bits = float(rng, 11, 52);
            return [bits as u32, (bits >> 32) as u32];
        }
        [0; 2].map(|_| self.word(rng))
    }

    /// One word: of a double, the high one.
    pub(super) fn word(self, rng: &mut Rng) -> u32 {
        match self {
            Self::Integer => integer(rng),
            Self::Halves => (float(rng, 5, 10) << 16 | float(rng, 5, 10)) as u32,
            Self::Single => float(rng, 8, 23) as u32,
            Self::Double => self.pair(rng)[1],
            Self::Ordinary => rng.u32(0.0625_f32.to_bits()..3_f32.to_bits()) | rng.u32(0..2) << 31,
        }
    }

    /// An even number of words. Some are near an earlier one or its negation, so that they tie and cancel.
    pub(super) fn words(self, rng: &mut Rng, count: usize) -> Vec<u32> {
        let mut words = Vec::with_capacity(count);
        while words.len() < count {
            let kind = match (self, rng.u32(0..12)) {
                (Self::Halves, 0 | 1) | (Self::Integer | Self::Double, 0) => Self::Single,
                (Self::Single, 0) => Self::Integer,
                _ => self,
            };
            words.extend(kind.pair(rng));
            let last = words.len() - 2;
            if rng.u32(0..4) == 0 {
                let (near, sign) = (rng.u32(0..4).saturating_sub(2), rng.u32(0..2) << 31);
                if self == Self::Double {
                    let other = rng.usize(0..=last) & !1;
                    (words[last], words[last + 1]) = (words[other] ^ near, words[other + 1] ^ sign);
                } else {
                    words[last + 1] = words[rng.usize(0..=last)] ^ near ^ sign;
                }
            }
        }
        words
    }
}
