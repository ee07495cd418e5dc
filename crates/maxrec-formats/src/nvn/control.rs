//! The offsets in a control blob.

pub(super) const PROGRAM_BYTES: usize = 0x6f8;
pub(super) const CONSTANT_BYTES: usize = 0x6fc;
pub(super) const CONSTANTS: usize = 0x700;
pub(super) const BLOB_BYTES: usize = 0x704;
pub(super) const ENTRY: usize = 0x708;
pub(super) const REGISTERS: usize = 0x70c;
pub(super) const WARP_SCRATCH_BYTES: usize = 0x710;
pub(super) const STAGE: usize = 0x714;
pub(super) const EARLY_TESTS: usize = 0x718;
pub(super) const POST_DEPTH_COVERAGE: usize = 0x719;
pub(super) const WRITES_DEPTH: usize = 0x71c;
pub(super) const PER_SAMPLE: usize = 0x74a;
/// Where uam-nvn has the launch, and where ShaderLibrary has it.
pub(super) const LAUNCHES: [usize; 2] = [0x748, 0x742];
pub(super) const LEAST_BYTES: usize = 0x720;
