//! What the user is told of things that a file does not say.

pub(crate) const HEADER: &str = "the file has no program header, so one was inferred from the code";
pub(crate) const HEADER_BESIDE: &str = "the header, or the lack of one, was taken from the same dump in Full";
pub(crate) const COMPUTE: &str = "the file has no program header, so it was taken to be a compute program";
pub(crate) const LAUNCH: &str = "the workgroup's size and its memory are not stored, and were inferred from the code";
pub(crate) const TESSELLATION: &str = "the tessellator's mode is not stored: equal, clockwise triangles were assumed";
pub(crate) const NO_CONSTANTS: &str = "the program reads its compiler's constants, which are not in the file";
pub(crate) const NO_CONTROL: &str = "no control blob was found, so all after the code was taken as its constants";
pub(crate) const NVN_HANDLES: &str = "the slot of texture handles is not stored: slot 2 was assumed, as under NVN";
pub(crate) const DEKO3D_HANDLES: &str =
    "the slot of texture handles is not stored: slot 0 was assumed, as under deko3d";
pub(crate) const VIEWPORT: &str = "the stored state needs the viewport's size, which is not stored: 1 by 1 was assumed";
pub(crate) const ABSOLUTE_JUMPS: &str = "the program jumps to absolute addresses, but was moved to address 0";
pub(crate) const MASKS: &str = "the masks of a handle are not stored: those of a texture and a sampler were assumed";
