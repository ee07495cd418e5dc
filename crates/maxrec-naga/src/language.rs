//! The languages that naga writes.

use std::fmt;

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// WebGPU's.
    Wgsl,
    /// Metal's, in version 2.4.
    Msl,
    /// Direct3D's, for shader model 6.0.
    Hlsl,
    /// OpenGL's, in version 4.50.
    Glsl,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["WGSL", "MSL", "HLSL", "GLSL"][*self as usize])
    }
}
