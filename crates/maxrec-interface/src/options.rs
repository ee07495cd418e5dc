//! Switches of the translator, and what a caller adds to a module.

use crate::Binding;
use crate::texture_classes::TextureClasses;

data! {
    /// Switches of the translator. One that needs a feature which the profile lacks is an error, unless it says
    /// otherwise.
    #[derive(Copy)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Options {
        /// Emulate the denormals, the fused multiply-add and the doubles that the host lacks, instead of reporting them.
        pub exact: bool,
        /// Replace compilers' idioms and algebraic identities with simpler forms. On by default.
        pub folds: bool,
        /// Follow pointers and handles back to constant memory. Without it, all take the buffer-device-address and
        /// bindless fallbacks. On by default.
        pub tracing: bool,
        /// Make literals of the words of slot 1 that the guest knows. They then belong to the record.
        pub bake_constants: bool,
        /// Use the Vulkan memory model, not GLSL's.
        pub vulkan_memory_model: bool,
        /// Ask that a subgroup comes together again after uniform control flow.
        pub uniform_control_flow: bool,
        /// Ask that lanes come together again at every merge.
        pub maximal_reconvergence: bool,
        /// Shared memory starts as zeros. Without the feature, the module clears it.
        pub zero_shared_memory: bool,
        /// Declare constant buffers as arrays of words, which needs the scalar block layout.
        pub scalar_layout: bool,
        /// Decorate the position as invariant.
        pub invariant_position: bool,
        /// Name the module's variables.
        pub debug_names: bool,
        /// Give each instruction a line, whose number is the address of the Maxwell instruction that it came from.
        pub debug_lines: bool,
        /// The iterations that all loops of an invocation may run together. After that, each loop ends at once.
        pub loop_budget: Option<u32>,
        /// Lanes in a warp: 32. With 4, 8 or 16, the paths for wide subgroups can be tested on a narrow one.
        pub warp_size: u32,
        /// Let the driver fuse and simplify floats as it would the original GLSL's, except for what feeds an
        /// [invariant position](Self::invariant_position), and leave out the guards of FMZ and of conversions to 32-bit
        /// integers. It is reported once, and cannot be combined with [`exact`](Self::exact).
        #[doc(alias = "fast math")]
        pub relaxed: bool,
        /// What the bindless heap never holds. A handle that cannot be traced gets no code for those.
        pub absent_textures: TextureClasses,
        /// Declare one-dimensional textures and images as two-dimensional, for a renderer that makes them one texel
        /// high. The reflection then gives the kind to bind.
        pub promote_1d: bool,
        /// Let a pipeline run its stages before the rasterizer as compute, where the host lacks geometry programs,
        /// tessellation, transform feedback or stores in those stages. The renderer must then run all of its steps.
        pub emulate_stages: bool,
        /// Keep shared memory in a scratch buffer if the host has too little, instead of cutting it off.
        pub spill_shared_memory: bool,
    }

    /// What a caller adds to a module. None of it is checked against the profile.
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Extras {
        /// The names of SPIR-V extensions.
        pub extensions: Vec<String>,
        /// The numbers of capabilities.
        pub capabilities: Vec<u32>,
        /// Execution modes, each as its number and its literal operands.
        pub execution_modes: Vec<Vec<u32>>,
        /// Decorations, each as its number and its literal operands. They apply if the module has the variable.
        pub decorations: Vec<(Decorated, Vec<u32>)>,
    }

    /// A variable of a module.
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum Decorated {
        /// The input at a location.
        Input(u32),
        /// The output at a location.
        Output(u32),
        /// The built-in with this number in SPIR-V.
        BuiltIn(u32),
        /// The resource at a binding.
        Resource(Binding),
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            exact: false,
            folds: true,
            tracing: true,
            bake_constants: false,
            vulkan_memory_model: false,
            uniform_control_flow: false,
            maximal_reconvergence: false,
            zero_shared_memory: false,
            scalar_layout: false,
            invariant_position: false,
            debug_names: false,
            debug_lines: false,
            loop_budget: None,
            warp_size: 32,
            relaxed: false,
            absent_textures: TextureClasses::empty(),
            promote_1d: false,
            emulate_stages: false,
            spill_shared_memory: false,
        }
    }
}
