//! The shortest literals that keep their bits.

use crate::ty::Scalar;

pub(super) fn literal(scalar: Scalar, bits: u64) -> String {
    let word = bits as u32;
    // Masks and large numbers read better in hexadecimal.
    let is_hexadecimal = word > 0xffff || word >= 0xff && (word + 1).is_power_of_two();
    match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::Int if (-0xffff..0).contains(&word.cast_signed()) => word.cast_signed().to_string(),
        Scalar::Int if word.cast_signed() < 0 => format!("int({word:#x}u)"),
        Scalar::Int if is_hexadecimal => format!("{word:#x}"),
        Scalar::Int => word.to_string(),
        Scalar::Uint | Scalar::Opaque if is_hexadecimal => format!("{word:#x}u"),
        Scalar::Uint | Scalar::Opaque => format!("{word}u"),
        Scalar::Float => float(f32::from_bits(word)),
        Scalar::Double if f64::from_bits(bits).is_normal() || bits == 0 => format!("{:?}lf", f64::from_bits(bits)),
        Scalar::Double => format!("packDouble2x32(uvec2({word:#x}u, {:#x}u))", bits >> 32),
    }
}

fn float(number: f32) -> String {
    // Some compilers read a literal as a double first, which can round the other way.
    let survives = |text: &String| text.parse::<f64>().is_ok_and(|double| double as f32 == number);
    match number.is_normal() || number.to_bits() == 0 {
        true => Some(format!("{number:?}")).filter(survives).unwrap_or_else(|| format!("{number:.8e}")),
        false => format!("uintBitsToFloat({:#x}u)", number.to_bits()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_short_and_keeps_its_bits() {
        let texts = [0.1, -2.0, 1e-7, f32::INFINITY, -0.0, f32::from_bits(0x15ae_43fd)].map(float);
        assert_eq!(
            texts,
            ["0.1", "-2.0", "1e-7", "uintBitsToFloat(0x7f800000u)", "uintBitsToFloat(0x80000000u)", "7.03853069e-26"]
        );
    }
}
