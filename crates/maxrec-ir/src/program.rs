//! What the IR holds besides instructions.

use maxrec_interface::emulation::Emulation;
use maxrec_interface::{
    Approximation, ApproximationKind, Attributes, Execution, Features, Image, Interface, Stage, StorageBuffer, Texture,
    Uses,
};

use crate::Space;

/// All that is known of a program besides its instructions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "text", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Program {
    /// The stage that it runs as.
    pub stage: Stage,
    /// The guest's stage, after [`run_as`](Self::run_as).
    pub guest_stage: Option<Stage>,
    /// Bytes of the guest's code region that the program covers.
    pub code_bytes: u32,
    /// The Maxwell instructions that can be reached.
    pub instructions: u32,
    /// How it is run.
    pub execution: Execution,
    /// What its header declares, with the types that the pipeline state gives.
    pub interface: Interface,
    /// The buffers that [`Space::Buffer`] numbers.
    pub storage_buffers: Vec<StorageBuffer>,
    /// The textures that [`Op::Texture`](crate::Op::Texture) numbers.
    pub textures: Vec<Texture>,
    /// The images that [`Op::Image`](crate::Op::Image) numbers.
    pub images: Vec<Image>,
    /// The length of the bindless heap's arrays of samplers.
    pub pool_samplers: u32,
    /// It is a geometry program that passes its primitive on, and emits nothing itself.
    pub is_passthrough: bool,
    /// It accesses local or shared memory.
    #[doc(hidden)]
    pub accesses_own_memory: bool,
    /// If its local memory is an array of vectors, their size in bytes.
    #[doc(hidden)]
    pub local_vector_bytes: Option<u32>,
    /// The bytes of shared memory that every access is known to stay within.
    #[doc(hidden)]
    pub shared_reach: Option<u32>,
    /// It has the host flush denormals, although the host could keep them.
    #[doc(hidden)]
    pub prefers_flushing: bool,
    /// What its header reserves for the control stack. Programs use that as local memory too.
    #[doc(hidden)]
    pub stack_bytes: u32,
    /// It turns whole quads on for a sample, or samples by quads outside a fragment program.
    #[doc(hidden)]
    pub samples_by_quads: bool,
    /// Where the guest's shared memory ends, if the workgroup runs in lockstep and has words of its own after that.
    #[doc(hidden)]
    pub guest_shared_bytes: Option<u32>,
    /// The lanes of a warp see each other through those words, as it spans several subgroups.
    #[doc(hidden)]
    pub exchanges_lanes: bool,
    /// It matters which of its invocations share a subgroup.
    #[doc(hidden)]
    pub needs_whole_warps: bool,
    /// The inputs whose variables are interpolated at the centroid.
    #[doc(hidden)]
    pub centroid_inputs: Attributes,
    /// A two-dimensional instruction uses a texture or an image of one dimension.
    #[doc(hidden)]
    pub has_rows_for_planes: bool,
    /// What it did before lowering replaced that.
    #[doc(hidden)]
    pub uses: Uses,
    /// Its part in an emulated pipeline, with the records that the next step reads.
    #[doc(hidden)]
    pub emulation: Option<Box<Emulation>>,
    /// The approximations, in the order in which they were found.
    pub approximations: Vec<Approximation>,
}

impl Program {
    /// Records an approximation of the instruction at an address.
    pub fn approximate(&mut self, kind: ApproximationKind, address: u32) {
        Approximation::note(&mut self.approximations, kind, address, Features::empty());
    }

    /// Makes it run as another stage of the host, with the default modes. The pass that does so comes after the state
    /// is applied, and must replace the inputs and outputs that the new stage lacks.
    pub fn run_as(&mut self, stage: Stage) {
        let local_bytes = std::mem::take(&mut self.execution).local_bytes;
        self.guest_stage.get_or_insert(self.stage);
        (self.stage, self.interface, self.execution.local_bytes) = (stage, Interface::default(), local_bytes);
        self.execution.workgroup_size = [(stage == Stage::Compute).into(); 3];
    }

    /// A storage buffer that is no memory of the guest. The reflection lists it with this number, for the renderer to
    /// bind.
    pub fn own_buffer(&mut self, number: u32) -> Space {
        let known = self.storage_buffers.iter().position(|buffer| buffer.own == Some(number));
        let index = known.unwrap_or(self.storage_buffers.len());
        if known.is_none() {
            let mut buffer = StorageBuffer::default();
            (buffer.own, buffer.alignment) = (Some(number), 1);
            self.storage_buffers.push(buffer);
        }
        Space::Buffer(index as u32)
    }
}
