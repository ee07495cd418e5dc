//! Draws one frame of a small guest, and saves it: `cargo run -p maxrec-tutorial -- frame.png shaders.maxrec`.

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

mod guest;
mod renderer;
mod vulkan;

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::guest::Gpu;
use crate::renderer::Renderer;
use crate::vulkan::SIDE;

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let (picture, store) =
        paths.next().zip(paths.next()).context("name the picture to write, and the cache's store")?;
    let pixels = Renderer::new(&store)?.draw(&Gpu::with_scene()?)?;

    let mut encoder = png::Encoder::new(File::create(picture)?, SIDE, SIDE);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}
