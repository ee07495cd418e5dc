//! The table that leads from a host's features to capabilities, extensions and modes.

use maxrec_interface::Features;
use rspirv::spirv::{Capability, ExecutionMode};

/// An extension, and the minor version of SPIR-V that took it in.
pub(crate) type Extension = (&'static str, u32);

const NEVER: u32 = u32::MAX;

/// What a feature lets a module declare.
#[derive(Debug)]
pub(crate) struct Row {
    /// Any one of these will do.
    pub(crate) features: Features,
    /// Every module that uses the feature declares this.
    pub(crate) declared: Option<Capability>,
    /// A module declares these where an instruction needs them.
    pub(crate) allowed: &'static [Capability],
    pub(crate) extension: Option<Extension>,
    /// An execution mode, with the width of the floats that it is for.
    pub(crate) mode: Option<(ExecutionMode, Option<u32>)>,
}

macro_rules! rows {
    ($($($feature:ident)|* => $($declared:ident)? [$($allowed:ident)*]
        $($name:literal $version:expr)? $(, mode $mode:ident $($width:literal)?)?;)*) => {
        &[$(Row {
            features: Features::empty()$(.union(Features::$feature))*,
            declared: [$(Some(Capability::$declared),)? None][0],
            allowed: &[$(Capability::$allowed),*],
            extension: [$(Some(($name, $version)),)? None][0],
            mode: [$(Some((ExecutionMode::$mode, [$(Some($width),)? None][0])),)? None][0],
        }),*]
    };
}

/// The first row has no feature: it is what every host has.
static TABLE: &[Row] = rows! {
    => Shader [Matrix InputAttachment Sampled1D Image1D SampledBuffer ImageBuffer ImageQuery DerivativeControl];
    GEOMETRY => Geometry [];
    TESSELLATION => Tessellation [];
    LATE_POINT_SIZE => [GeometryPointSize TessellationPointSize];
    CLIP_DISTANCE => ClipDistance [];
    MULTI_VIEWPORT => MultiViewport [];
    VERTEX_LAYER => ShaderViewportIndexLayerEXT [] "SPV_EXT_shader_viewport_index_layer" NEVER;
    VIEWPORT_MASK => ShaderViewportMaskNV [] "SPV_NV_viewport_array2" NEVER;
    DRAW_PARAMETERS => DrawParameters [] "SPV_KHR_shader_draw_parameters" 3;
    SAMPLE_SHADING => [SampleRateShading InterpolationFunction];
    DEMOTE => DemoteToHelperInvocation [] "SPV_EXT_demote_to_helper_invocation" 6;
    TRANSFORM_FEEDBACK => TransformFeedback [], mode Xfb;
    GEOMETRY_STREAMS => GeometryStreams [];
    POST_DEPTH_COVERAGE => SampleMaskPostDepthCoverage [] "SPV_KHR_post_depth_coverage" NEVER, mode PostDepthCoverage;
    FRAGMENT_INTERLOCK => FragmentShaderPixelInterlockEXT [] "SPV_EXT_fragment_shader_interlock" NEVER, mode PixelInterlockOrderedEXT;

    INT8 => Int8 [];
    INT16 => Int16 [];
    INT64 => Int64 [];
    FLOAT16 => Float16 [];
    FLOAT64 => Float64 [];

    FLOAT32_SPECIALS => SignedZeroInfNanPreserve [] "SPV_KHR_float_controls" 4, mode SignedZeroInfNanPreserve 32;
    FLOAT64_SPECIALS => SignedZeroInfNanPreserve [] "SPV_KHR_float_controls" 4, mode SignedZeroInfNanPreserve 64;
    FLOAT32_FLUSH => DenormFlushToZero [] "SPV_KHR_float_controls" 4, mode DenormFlushToZero 32;
    FLOAT32_DENORMALS => DenormPreserve [] "SPV_KHR_float_controls" 4, mode DenormPreserve 32;
    FLOAT64_DENORMALS => DenormPreserve [] "SPV_KHR_float_controls" 4, mode DenormPreserve 64;
    FLOAT32_NEAREST => RoundingModeRTE [] "SPV_KHR_float_controls" 4, mode RoundingModeRTE 32;

    STORAGE_8BIT => StorageBuffer8BitAccess [] "SPV_KHR_8bit_storage" 5;
    STORAGE_16BIT => StorageBuffer16BitAccess [] "SPV_KHR_16bit_storage" 3;
    WORKGROUP_LAYOUT => WorkgroupMemoryExplicitLayoutKHR [] "SPV_KHR_workgroup_memory_explicit_layout" NEVER;
    WORKGROUP_8BIT => WorkgroupMemoryExplicitLayout8BitAccessKHR [];
    WORKGROUP_16BIT => WorkgroupMemoryExplicitLayout16BitAccessKHR [];
    DEVICE_ADDRESSES => PhysicalStorageBufferAddresses [] "SPV_KHR_physical_storage_buffer" 5;
    VULKAN_MEMORY_MODEL => VulkanMemoryModel [VulkanMemoryModelDeviceScope] "SPV_KHR_vulkan_memory_model" 5;
    BUFFER_INT64_ATOMICS | SHARED_INT64_ATOMICS | IMAGE_INT64_ATOMICS => Int64Atomics [];
    IMAGE_INT64_ATOMICS => Int64ImageEXT [] "SPV_EXT_shader_image_int64" NEVER;
    FLOAT32_ATOMIC_ADD => AtomicFloat32AddEXT [] "SPV_EXT_shader_atomic_float_add" NEVER;
    FLOAT16_ATOMIC_ADD => [] "SPV_EXT_shader_atomic_float_add" NEVER;
    FLOAT16_ATOMIC_ADD => AtomicFloat16AddEXT [] "SPV_EXT_shader_atomic_float16_add" NEVER;
    FLOAT16_ATOMIC_MIN_MAX => AtomicFloat16MinMaxEXT [] "SPV_EXT_shader_atomic_float_min_max" NEVER;

    CUBE_ARRAY => SampledCubeArray [ImageCubeArray];
    GATHER_EXTENDED => ImageGatherExtended [];
    IMAGE_EXTENDED_FORMATS => StorageImageExtendedFormats [];
    IMAGE_READ_WITHOUT_FORMAT => StorageImageReadWithoutFormat [];
    IMAGE_WRITE_WITHOUT_FORMAT => StorageImageWriteWithoutFormat [];
    SPARSE_RESIDENCY => SparseResidency [];
    MIN_LOD => MinLod [];
    DYNAMIC_INDEXING => [SampledImageArrayDynamicIndexing StorageImageArrayDynamicIndexing];
    NON_UNIFORM_INDEXING => ShaderNonUniform [
        UniformTexelBufferArrayDynamicIndexing StorageTexelBufferArrayDynamicIndexing
        SampledImageArrayNonUniformIndexing StorageImageArrayNonUniformIndexing
        UniformTexelBufferArrayNonUniformIndexing StorageTexelBufferArrayNonUniformIndexing
    ] "SPV_EXT_descriptor_indexing" 5;

    SUBGROUP_VOTE => GroupNonUniformVote [];
    SUBGROUP_BALLOT => GroupNonUniformBallot [];
    SUBGROUP_SHUFFLE => GroupNonUniformShuffle [];
    SUBGROUP_QUAD => GroupNonUniformQuad [];
    UNIFORM_CONTROL_FLOW => [] "SPV_KHR_subgroup_uniform_control_flow" NEVER, mode SubgroupUniformControlFlowKHR;
    MAXIMAL_RECONVERGENCE => [] "SPV_KHR_maximal_reconvergence" NEVER, mode MaximallyReconvergesKHR;
};

/// The rows of some features, and the one that every host has.
#[inline]
pub(crate) fn rows(features: Features) -> impl Iterator<Item = &'static Row> + Clone {
    /// For each feature, a bit for each of its rows.
    static ROWS: [u64; u128::BITS as usize] = {
        let (mut rows, mut place) = ([0; _], 0);
        while place < rows.len() * TABLE.len() {
            let (feature, row) = (place / TABLE.len(), place % TABLE.len());
            rows[feature] |= ((TABLE[row].features.bits() >> feature) as u64 & 1) << row;
            place += 1;
        }
        rows
    };
    let chosen = set_bits(features.bits()).fold(1, |chosen, feature| chosen | ROWS[feature]);
    set_bits(chosen.into()).map(|row| &TABLE[row])
}

#[inline]
fn set_bits(bits: u128) -> impl Iterator<Item = usize> + Clone {
    let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
    rest.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
}
