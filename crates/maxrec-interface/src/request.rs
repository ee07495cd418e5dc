//! What to translate, and how.

use crate::emulation::Emulation;
use crate::{Bindings, Extras, Options, Parameters, PipelineState, Stage};

data! {
    /// What to translate, and how.
    ///
    /// ```
    /// use maxrec::{Comparison, Request, Stage};
    ///
    /// let mut request = Request::new(Stage::Fragment);
    /// request.address = 0x1a00; // The offset of its header in the program region.
    /// request.state.alpha_test = Comparison::Greater;
    /// request.bindings.set = 1;
    /// ```
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Request {
        /// The program's stage.
        pub stage: Stage,
        /// Where the program starts in the guest's code region: at its header, or for compute at its first word.
        pub address: u32,
        /// For a vertex program in two halves, where the first starts. Its exits go on into the one at `address`.
        pub vertex_a: Option<u32>,
        /// A geometry request has no program. Its module passes the previous outputs on, and sets the layer and the
        /// viewport for a stage that has a [`layer_location`](crate::Interface::layer_location).
        pub sets_layer: bool,
        /// The launch of a compute program.
        pub launch: Launch,
        /// The state of the graphics pipeline.
        pub state: PipelineState,
        /// The values that change from draw to draw.
        pub parameters: Parameters,
        /// The descriptor bindings to use.
        pub bindings: Bindings,
        /// Switches of the translator.
        pub options: Options,
        /// What the caller adds to the module.
        pub extras: Extras,
        /// Bounds on the program.
        pub limits: Limits,
        /// Its part in an emulated pipeline, which only linking sets.
        #[doc(hidden)]
        pub emulation: Option<Box<Emulation>>,
    }

    /// What a compute launch says of its program, which has no header.
    #[derive(Copy)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Launch {
        /// Invocations in a workgroup, along x, y and z.
        pub workgroup_size: [u32; 3],
        /// Bytes of shared memory for each workgroup.
        pub shared_bytes: u32,
        /// Bytes of local memory for each invocation.
        pub local_bytes: u32,
    }

    /// Bounds on a program. One that is past a bound is refused with an error that names it.
    #[derive(Copy)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Limits {
        /// Bytes from the first instruction to the last. The default is 8 MiB.
        pub code_bytes: u32,
        /// Instructions once calls are inlined. The default is 1,000,000.
        pub instructions: u32,
        /// Entries on the control stack. The default is 512.
        pub stack_depth: u32,
        /// Entries of one jump table. The default is 4,096.
        pub jump_table: u32,
        /// Storage buffers, textures or images: of each, 1,024 by default and 4,096 at most.
        pub resources: u32,
        /// Bytes of local memory for an invocation. The default is Maxwell's 512 KiB, and the most is 16 MiB.
        pub local_bytes: u32,
        /// Bytes of shared memory for a workgroup. The default is Maxwell's 96 KiB, and the most is 16 MiB.
        pub shared_bytes: u32,
        /// All work, which bounds time and memory. A step is an instruction of IR, or as much of a search. A real
        /// instruction takes 2 to 6 steps, and the default is 4,000,000.
        pub work: u32,
    }
}

impl Request {
    /// A request for the program at address 0, with default state.
    pub fn new(stage: Stage) -> Self {
        Self { stage, ..Self::default() }
    }

    /// [`vertex_a`](Self::vertex_a), if the stage can have it.
    #[doc(hidden)]
    #[inline]
    pub fn first_half(&self) -> Option<u32> {
        self.vertex_a.filter(|_| self.stage == Stage::Vertex)
    }
}

impl Default for Launch {
    fn default() -> Self {
        Self { workgroup_size: [1; 3], shared_bytes: 0, local_bytes: 0 }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            code_bytes: 8 << 20,
            instructions: 1_000_000,
            stack_depth: 512,
            jump_table: 4096,
            resources: 1024,
            local_bytes: 512 << 10,
            shared_bytes: 96 << 10,
            work: 4_000_000,
        }
    }
}
