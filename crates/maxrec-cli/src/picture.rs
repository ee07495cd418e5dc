//! A colour target as a PNG file.

use anyhow::Result;
use maxrec::NumberType;
use maxrec_cases::{Draw, Format};

/// The red, green and blue of a target, with its layers one below another. White is 1.0, or the integer 255.
pub(crate) fn encode(draw: &Draw, format: Format, words: &[u32]) -> Result<Vec<u8>> {
    let (width, height) = (draw.size[0], draw.size[1] * draw.layers);
    let scale = if format.number() == NumberType::Float { 255.0 } else { 1.0 };
    let components: Vec<u8> = format.values(words).map(|value| (value * scale).round() as u8).collect();
    let pixels = components.chunks_exact(format.components()).take(width as usize * height as usize);
    let rgb: Vec<u8> = pixels.flat_map(|pixel| [0, 1, 2].map(|index| pixel.get(index).copied().unwrap_or(0))).collect();

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(file)
}
