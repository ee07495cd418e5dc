//! The table that leads from a host's features to capabilities, extensions and modes, and the check of any module
//! against it.

use std::fmt;

use maxrec_interface::{Features, Profile};
use rspirv::spirv::{Capability, ExecutionMode, MAGIC_NUMBER, Op};

/// An extension, and the minor version of SPIR-V that took it in.
pub(crate) type Extension = (&'static str, u32);

const NEVER: u32 = u32::MAX;
const HEADER_WORDS: usize = 5;

/// What a feature lets a module declare.
#[derive(Debug)]
pub(crate) struct Row {
    /// Any one of these will do.
    pub(crate) features: Features,
    /// Every module that uses the feature declares this.
    pub(crate) declared: Option<Capability>,
    /// A module declares these where an instruction needs them.
    allowed: &'static [Capability],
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

    INT8 => Int8 [];
    INT16 => Int16 [];
    INT64 => Int64 [];
    FLOAT16 => Float16 [];
    FLOAT64 => Float64 [];
    FLOAT16 => SignedZeroInfNanPreserve [] "SPV_KHR_float_controls" 4, mode SignedZeroInfNanPreserve 16;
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

/// Something that a module declares and a profile does not allow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Missing {
    /// A version of SPIR-V: the major number, then the minor.
    Version(u32, u32),
    /// A capability, by its number. It is displayed by its name.
    Capability(u32),
    /// An extension.
    Extension(String),
}

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(major, minor) => write!(f, "SPIR-V {major}.{minor}"),
            Self::Capability(number) => match Capability::from_u32(*number) {
                Some(capability) => write!(f, "{capability:?}"),
                None => write!(f, "capability {number}"),
            },
            Self::Extension(name) => name.escape_debug().fmt(f),
        }
    }
}

/// Lists what any SPIR-V module declares and a profile does not allow, or gives `None` if the words are no module.
///
/// A profile allows only what one of its features stands for, so all else is listed.
pub fn missing(words: &[u32], profile: &Profile) -> Option<Vec<Missing>> {
    let (&[MAGIC_NUMBER, version, ..], mut rest) = words.split_first_chunk::<HEADER_WORDS>()? else { return None };
    let version = (version >> 16 & 0xff, version >> 8 & 0xff);
    let mut missing =
        Vec::from_iter((version > (1, profile.spirv as u32)).then_some(Missing::Version(version.0, version.1)));
    let rows = rows(profile.usable());
    let has_subgroups = !profile.subgroup_stages.is_empty() && !profile.portable;
    let basic = has_subgroups.then_some(Capability::GroupNonUniform);
    let capabilities = rows.clone().flat_map(|row| row.declared.iter().chain(row.allowed)).chain(&basic);
    // Vulkan 1.1 took this one in.
    let extensions = rows.filter_map(|row| Some(row.extension?.0)).chain(["SPV_KHR_storage_buffer_storage_class"]);
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at_checked((first >> 16) as usize)?;
        match (Op::from_u32(first & 0xffff), instruction.get(1..)?) {
            (Some(Op::Capability), &[number]) if capabilities.clone().all(|&known| known as u32 != number) => {
                missing.push(Missing::Capability(number));
            }
            (Some(Op::Extension), text) => {
                let bytes: Vec<_> =
                    text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
                let name = String::from_utf8_lossy(&bytes);
                missing.extend(extensions.clone().all(|known| known != name).then(|| Missing::Extension(name.into())));
            }
            _ => {}
        }
        rest = after;
    }
    Some(missing)
}
