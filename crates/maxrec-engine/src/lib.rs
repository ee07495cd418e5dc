//! From the guest's hardware to requests: the registers of Maxwell's 3D and compute classes, texture headers (TIC),
//! samplers (TSC) and launch descriptors (QMD), as NVIDIA's open-gpu-doc gives them.
//!
//! ```
//! use maxrec_engine::{Engine, GpuMemory};
//!
//! struct Ram(Vec<u8>);
//!
//! impl GpuMemory for Ram {
//!     fn read(&self, address: u64, buffer: &mut [u8]) -> usize {
//!         let mut rest = self.0.get(address as usize..).unwrap_or_default();
//!         std::io::Read::read(&mut rest, buffer).unwrap_or(0)
//!     }
//! }
//!
//! let (ram, registers, mut launch) = (Ram(vec![0; 0x1000]), [0; 0xe00], [0; 64]);
//! (launch[8], launch[18], launch[19]) = (0x100, 8 << 16, 1 << 16 | 4);
//!
//! let (request, _guest) = Engine::new(&registers, &ram).dispatch(&launch);
//! assert_eq!((request.address, request.launch.workgroup_size), (0x100, [8, 4, 1]));
//! ```

mod bits;
mod constants;
mod draw_state;
mod engine;
mod error;
mod guest;
mod launch;
mod memory;
pub mod method;
mod registers;
mod sampler;
mod texels;
mod texture;

pub use constants::{BufferRange, ConstantBindings};
pub use engine::Engine;
pub use error::Error;
pub use guest::StageGuest;
pub use launch::LaunchDescriptor;
pub use memory::GpuMemory;
pub use sampler::SamplerDescriptor;
pub use texture::TextureHeader;
// What the readers of emulators' caches share, as those store the same numbers.
#[doc(hidden)]
pub use {
    draw_state::{DrawState, attribute_type, comparison, feedback},
    texels::target_type,
};
