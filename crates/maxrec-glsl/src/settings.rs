//! What the text is for.

use maxrec_interface::{Features, Layout, Names, PipelineState, Profile, Request, SpirvVersion, Stage, Workarounds};

/// The compiler that is to read the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// uam, which makes Maxwell code again. The text keeps the guest's bindings and has no pipeline state.
    #[default]
    Uam,
    /// OpenGL 4.5, with the reflection's bindings and a depth from 0 to 1.
    OpenGl,
    /// Vulkan's GLSL, with the reflection's sets and bindings.
    Vulkan,
}

/// How a program is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// The compiler that is to read it.
    pub target: Target,
    /// The guest's driver, from which [`Target::Uam`] takes the bindings. If unknown, it is deko3d.
    pub layout: Option<Layout>,
    /// Each statement gets a comment with its Maxwell address.
    pub addresses: bool,
    /// The real names of resources.
    pub names: Names,
}

impl Settings {
    /// The defaults for a target.
    pub fn new(target: Target) -> Self {
        Self { target, ..Self::default() }
    }
}

/// The extension by which glslang and uam's users know the source of a stage, such as `frag`.
pub const fn extension(stage: Stage) -> &'static str {
    ["vert", "tesc", "tese", "geom", "frag", "comp"][stage as usize]
}

macro_rules! features {
    ($($name:ident)*) => { Features::empty()$(.union(Features::$name))* };
}

/// What the text of every target can say.
const COMMON: Features = features!(
    GEOMETRY TESSELLATION LATE_POINT_SIZE CLIP_DISTANCE MULTI_VIEWPORT VERTEX_LAYER DRAW_PARAMETERS SAMPLE_SHADING
    VERTEX_STORES FRAGMENT_STORES FLOAT64 CUBE_ARRAY GATHER_EXTENDED IMAGE_EXTENDED_FORMATS IMAGE_READ_WITHOUT_FORMAT
    IMAGE_WRITE_WITHOUT_FORMAT DYNAMIC_INDEXING SUBGROUP_VOTE SUBGROUP_BALLOT SUBGROUP_SHUFFLE TRANSFORM_FEEDBACK
    GEOMETRY_STREAMS POST_DEPTH_COVERAGE DUAL_SOURCE SNORM_BUFFERS WIDE_GATHER_OFFSETS FUSED_MULTIPLY_ADD
);
const VULKAN: Features = features!(DEMOTE NON_UNIFORM_INDEXING DEVICE_ADDRESSES SUBGROUP_QUAD);
/// What Maxwell does by itself.
const MAXWELL: Features = features!(
    DEMOTE NON_UNIFORM_INDEXING FLOAT32_SPECIALS FLOAT64_SPECIALS FLOAT32_FLUSH FLOAT64_DENORMALS FLOAT32_NEAREST
);

impl Target {
    /// The part of a host that the target's GLSL can use. For [`Uam`](Self::Uam), the host is always Maxwell.
    pub fn profile(self, host: &Profile) -> Profile {
        let mut profile = if self == Self::Uam { Profile::desktop() } else { host.clone() };
        profile.features = match self {
            Self::Uam => COMMON | MAXWELL,
            Self::OpenGl => profile.features & COMMON,
            Self::Vulkan => profile.features & (COMMON | VULKAN),
        };
        (profile.spirv, profile.portable) = (SpirvVersion::V1_3, false);
        profile.faults = (profile.faults - Workarounds::WGSL) | Workarounds::SIGNED_ATOMICS;
        profile
    }

    /// A request without what the target's GLSL cannot follow.
    pub fn request(self, given: &Request) -> Request {
        let mut request = given.clone();
        let options = &mut request.options;
        (options.scalar_layout, options.vulkan_memory_model) = (false, false);
        (options.uniform_control_flow, options.maximal_reconvergence) = (false, false);
        if self == Self::Uam {
            // The hardware applies the rest of the state again.
            let (mut state, own) = (PipelineState::default(), &given.state);
            (state.input_topology, state.tessellation) = (own.input_topology, own.tessellation);
            (state.early_tests, state.post_depth_coverage) = (own.early_tests, own.post_depth_coverage);
            (state.per_sample, state.target_types) = (own.per_sample, own.target_types);
            (request.state, request.parameters, options.bake_constants) = (state, Default::default(), true);
        }
        request
    }
}
