//! A case, with its constant and global memory.

use maxrec_interface::{Handle, Parameters, PipelineState, Stage};

use crate::stored::{is_default, stored};
use crate::{Draw, Expectation, Program, Sampler, Texture, hex};

/// Maxwell programs, the GPU state they run in, and the result they must give.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Case {
    /// One sentence on what it exercises.
    pub about: String,
    /// The features that it uses.
    pub needs: Vec<Need>,
    /// One program for each stage, in pipeline order.
    pub programs: Vec<Program>,
    /// The slot from which bound texture instructions read their handles.
    pub handle_buffer: u8,
    /// Runs of constant memory. The rest is zero.
    pub constants: Vec<Constants>,
    /// Ranges of global memory.
    pub memory: Vec<Memory>,
    /// The guest's texture descriptors (its TIC table). They also serve as storage images.
    #[doc(alias = "TIC")]
    pub textures: Vec<Texture>,
    /// The guest's sampler descriptors (its TSC table).
    #[doc(alias = "TSC")]
    pub samplers: Vec<Sampler>,
    /// The workgroups along x, y and z, if the program is for compute.
    pub dispatch: Option<[u32; 3]>,
    /// The draw, if the programs are for graphics.
    pub draw: Option<Draw>,
    /// The state of the pipeline, beyond what the draw and the programs say. It is shared out among the stages.
    pub state: PipelineState,
    /// The values that change from draw to draw, and how they reach the modules.
    pub parameters: Parameters,
}

stored! {
    /// A feature that a case uses. A fallback satisfies it.
    #[derive(Copy, Eq)]
    pub enum Need {
        /// The geometry stage.
        Geometry,
        /// The tessellation stages.
        Tessellation,
        /// Double precision.
        Fp64,
        /// Warps of 32 lanes.
        Warp32,
        /// Partly resident textures.
        Sparse,
        /// Clamps on the level of detail.
        MinLod,
        /// Arrays of cube maps.
        CubeArray,
        /// Textures with several samples.
        Multisample,
    }

    /// A run of words in a constant buffer.
    pub struct Constants {
        /// The stage that sees it.
        pub stage: Stage,
        /// The buffer's slot.
        pub slot: u8,
        /// Where it starts, in bytes.
        #[serde(default)]
        pub offset: u32,
        /// The words.
        #[serde(with = "hex::words")]
        pub words: Vec<u32>,
    }

    /// A range of global memory.
    pub struct Memory {
        /// The GPU address of its first byte.
        #[serde(with = "hex::address")]
        pub address: u64,
        /// What it holds at the start.
        #[serde(with = "hex::words")]
        pub words: Vec<u32>,
        /// What it must hold at the end.
        #[serde(default, skip_serializing_if = "is_default")]
        pub expect: Vec<Expectation>,
    }
}

impl Case {
    /// One workgroup of a compute program, whose `code` includes the scheduling words.
    pub fn compute(code: &[u64], workgroup_size: [u32; 3]) -> Self {
        let mut program = compute_program(code);
        program.request.launch.workgroup_size = workgroup_size;
        Self { programs: vec![program], dispatch: Some([1; 3]), ..Self::default() }
    }

    /// A draw through graphics programs.
    pub fn graphics(programs: impl Into<Vec<Program>>, draw: Draw) -> Self {
        Self { programs: programs.into(), draw: Some(draw), ..Self::default() }
    }

    /// The position in [`memory`](Self::memory) of the range that holds an address, and the offset within it.
    pub fn locate(&self, address: u64) -> Option<(usize, usize)> {
        self.memory.iter().enumerate().find_map(|(position, range)| {
            let offset = address.checked_sub(range.address)?;
            (offset < 4 * range.words.len() as u64).then_some((position, offset as usize))
        })
    }

    /// The position in [`textures`](Self::textures) of the one that a handle names.
    pub fn find_texture(&self, handle: u32) -> Option<usize> {
        self.textures.iter().position(|texture| texture.index == handle % (1 << Handle::TEXTURE_BITS))
    }

    /// The sampler that a handle names.
    pub fn find_sampler(&self, handle: u32) -> Option<&Sampler> {
        self.samplers.iter().find(|sampler| sampler.index == handle >> Handle::TEXTURE_BITS)
    }
}

pub(crate) fn compute_program(code: &[u64]) -> Program {
    Program::new(Stage::Compute, code.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

impl Constants {
    /// The words from byte `offset` of a stage's slot on.
    pub fn new(stage: Stage, slot: u8, offset: u32, words: impl Into<Vec<u32>>) -> Self {
        Self { stage, slot, offset, words: words.into() }
    }
}

impl Memory {
    /// A range of which nothing is expected.
    pub fn new(address: u64, words: impl Into<Vec<u32>>) -> Self {
        Self { address, words: words.into(), expect: Vec::new() }
    }

    /// Adds an expectation.
    #[must_use]
    pub fn expecting(mut self, expectation: Expectation) -> Self {
        self.expect.push(expectation);
        self
    }
}
