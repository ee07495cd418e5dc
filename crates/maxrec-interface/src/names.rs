//! The names that a file gives a program's resources.

use std::collections::BTreeMap;

/// The names that a program's source had. They are any text, as a file gives them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Names {
    /// Uniform blocks, by their binding in the source.
    pub blocks: BTreeMap<u32, String>,
    /// Uniforms, by their block's binding and their offset in bytes.
    pub uniforms: BTreeMap<(u32, u32), String>,
    /// Storage buffers, by their binding.
    pub buffers: BTreeMap<u32, String>,
    /// Samplers, by their binding.
    pub samplers: BTreeMap<u32, String>,
    /// Images, by their binding.
    pub images: BTreeMap<u32, String>,
    /// Inputs, by their location.
    pub inputs: BTreeMap<u32, String>,
    /// Outputs, by their location.
    pub outputs: BTreeMap<u32, String>,
}
