//! The guest's texture headers, samplers and launch descriptors.

use maxrec_engine::{BufferRange, LaunchDescriptor, SamplerDescriptor, TextureHeader};

use crate::convert::{ToC, mirror};
use crate::error::{guard, required};
use crate::growable::write;
use crate::*;

/// A 64-bit address of the guest's GPU, in two words so that every struct has one alignment on all systems.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecAddress {
    pub low: u32,
    pub high: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecBufferRange {
    pub address: MaxrecAddress,
    pub bytes: u32,
}

impl ToC<MaxrecAddress> for u64 {
    fn to_c(&self) -> MaxrecAddress {
        MaxrecAddress { low: *self as u32, high: (self >> 32) as u32 }
    }
}

impl ToC<MaxrecBufferRange> for BufferRange {
    fn to_c(&self) -> MaxrecBufferRange {
        MaxrecBufferRange { address: self.address.to_c(), bytes: self.bytes }
    }
}

impl ToC<f32> for f32 {
    fn to_c(&self) -> f32 {
        *self
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecTextureHeader {
    pub size: u32,
    pub kind: MaxrecTextureKind,
    pub number: MaxrecNumberType,
    /// Its format, if SPIR-V can declare it, or `MAXREC_NONE`.
    pub format: MaxrecImageFormat,
    pub rectangle: MaxrecBool,
    pub address: MaxrecAddress,
    /// Its width, its height, and its depth or its layers. A cube counts as one layer.
    pub extent: [u32; 3],
    pub levels: u32,
    pub view_levels: [u32; 2],
    pub components: u32,
    pub data_types: [u32; 4],
    pub swizzle: [u32; 4],
    pub srgb: MaxrecBool,
    pub sample_mode: u32,
    /// Bytes from one row to the next, if it is stored row by row, or `MAXREC_NONE`.
    pub pitch: u32,
    pub block: [u32; 3],
}

mirror!(TextureHeader -> MaxrecTextureHeader {
    address, levels, view_levels, components, data_types, swizzle, srgb, sample_mode, pitch, block;
    |it| kind: it.info.kind, number: it.info.number, format: it.info.format, rectangle: it.info.rectangle, extent: it.size
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecSamplerDescriptor {
    pub size: u32,
    pub address_modes: [u32; 3],
    /// How a depth must compare with the reference, or `MAXREC_NONE`.
    pub compare: MaxrecComparison,
    pub mag_linear: MaxrecBool,
    pub min_linear: MaxrecBool,
    pub mip_linear: u32,
    pub max_anisotropy: u32,
    pub lod_bias: f32,
    pub lod_range: [f32; 2],
    pub unnormalized: MaxrecBool,
    pub border: [u32; 4],
}

mirror!(SamplerDescriptor -> MaxrecSamplerDescriptor {
    address_modes, compare, mag_linear, min_linear, mip_linear, max_anisotropy, lod_bias, lod_range, unnormalized, border
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecLaunchDescriptor {
    pub size: u32,
    pub program: u32,
    pub groups: [u32; 3],
    pub workgroup_size: [u32; 3],
    pub shared_bytes: u32,
    pub local_bytes: u32,
    pub constant_buffers: [MaxrecBufferRange; 8],
    pub linked_samplers: MaxrecBool,
}

mirror!(LaunchDescriptor -> MaxrecLaunchDescriptor {
    program, groups, constant_buffers, linked_samplers;
    |it| workgroup_size: it.launch.workgroup_size, shared_bytes: it.launch.shared_bytes, local_bytes: it.launch.local_bytes
});

/// Decodes the 8 words of a texture header.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_texture_header_decode(
    words: *const u32,
    result: *mut MaxrecTextureHeader,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe {
        write(result, TextureHeader::new(*required(words.cast::<[u32; 8]>().as_ref(), "words")?).to_c())
    })
}

/// Decodes the 8 words of a sampler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_sampler_decode(
    words: *const u32,
    result: *mut MaxrecSamplerDescriptor,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe {
        write(result, SamplerDescriptor::new(*required(words.cast::<[u32; 8]>().as_ref(), "words")?).to_c())
    })
}

/// Decodes the 64 words of a launch descriptor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_launch_decode(
    words: *const u32,
    result: *mut MaxrecLaunchDescriptor,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe {
        write(result, LaunchDescriptor::new(required(words.cast::<[u32; 64]>().as_ref(), "words")?).to_c())
    })
}
