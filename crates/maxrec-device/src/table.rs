//! The Vulkan extensions and features that each of a profile's features stands for.

use std::ffi::CStr;
use std::mem::offset_of;

use ash::vk::{self, TaggedStructure};
use maxrec::Features;

/// An extension, and the version of Vulkan that has taken it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extension {
    pub(crate) name: &'static CStr,
    pub(crate) core_since: u32,
}

/// One `VkBool32` of a structure of features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Field {
    pub(crate) structure: vk::StructureType,
    pub(crate) structure_bytes: usize,
    pub(crate) offset: usize,
}

/// Something that a device may have, and must be told to enable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Switch {
    /// Without one, Vulkan 1.1 has it.
    pub(crate) extension: Option<Extension>,
    /// Without one, the extension is all that there is.
    pub(crate) field: Option<Field>,
    /// Its field in `VkPhysicalDeviceVulkan12Features` or the like, which must stand in if a chain has that structure.
    pub(crate) merged: Option<Field>,
}

const NEVER: u32 = u32::MAX;
const V1_2: u32 = vk::API_VERSION_1_2;
const V1_3: u32 = vk::API_VERSION_1_3;

macro_rules! extension {
    ($vendor:ident::$name:ident, $since:ident) => {
        Some(Extension { name: ash::$vendor::$name::NAME, core_since: $since })
    };
}

macro_rules! field {
    ($structure:ident, $($name:ident).+) => {
        Some(Field {
            structure: vk::$structure::STRUCTURE_TYPE,
            structure_bytes: size_of::<vk::$structure>(),
            offset: offset_of!(vk::$structure, $($name).+),
        })
    };
}

/// Declares a macro that names the switches of one structure.
macro_rules! structures {
    ($($short:ident = $structure:ident, $extension:expr $(, $merged:ident)?;)*) => {$(
        macro_rules! $short {
            ($name:ident) => {
                Switch { extension: $extension, field: field!($structure, $name), merged: [$(field!($merged, $name),)? None][0] }
            };
        }
    )*};
}

macro_rules! core {
    ($name:ident) => {
        Switch { extension: None, field: field!(PhysicalDeviceFeatures2, features.$name), merged: None }
    };
}

macro_rules! only {
    ($vendor:ident::$name:ident, $since:ident) => {
        Switch { extension: extension!($vendor::$name, $since), field: None, merged: None }
    };
}

structures! {
    draw = PhysicalDeviceShaderDrawParametersFeatures, None, PhysicalDeviceVulkan11Features;
    storage16 = PhysicalDevice16BitStorageFeatures, None, PhysicalDeviceVulkan11Features;
    storage8 = PhysicalDevice8BitStorageFeatures, extension!(khr::_8bit_storage, V1_2), PhysicalDeviceVulkan12Features;
    narrow = PhysicalDeviceShaderFloat16Int8Features, extension!(khr::shader_float16_int8, V1_2), PhysicalDeviceVulkan12Features;
    atomic64 = PhysicalDeviceShaderAtomicInt64Features, extension!(khr::shader_atomic_int64, V1_2), PhysicalDeviceVulkan12Features;
    model = PhysicalDeviceVulkanMemoryModelFeatures, extension!(khr::vulkan_memory_model, V1_2), PhysicalDeviceVulkan12Features;
    scalar = PhysicalDeviceScalarBlockLayoutFeatures, extension!(ext::scalar_block_layout, V1_2), PhysicalDeviceVulkan12Features;
    addresses = PhysicalDeviceBufferDeviceAddressFeatures, extension!(khr::buffer_device_address, V1_2), PhysicalDeviceVulkan12Features;
    indexing = PhysicalDeviceDescriptorIndexingFeatures, extension!(ext::descriptor_indexing, V1_2), PhysicalDeviceVulkan12Features;
    demote = PhysicalDeviceShaderDemoteToHelperInvocationFeatures,
        extension!(ext::shader_demote_to_helper_invocation, V1_3), PhysicalDeviceVulkan13Features;
    zero = PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures,
        extension!(khr::zero_initialize_workgroup_memory, V1_3), PhysicalDeviceVulkan13Features;
    sizes = PhysicalDeviceSubgroupSizeControlFeatures, extension!(ext::subgroup_size_control, V1_3), PhysicalDeviceVulkan13Features;
    image64 = PhysicalDeviceShaderImageAtomicInt64FeaturesEXT, extension!(ext::shader_image_atomic_int64, NEVER);
    workgroup = PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR, extension!(khr::workgroup_memory_explicit_layout, NEVER);
    floats = PhysicalDeviceShaderAtomicFloatFeaturesEXT, extension!(ext::shader_atomic_float, NEVER);
    halves = PhysicalDeviceShaderAtomicFloat2FeaturesEXT, extension!(ext::shader_atomic_float2, NEVER);
    uniform = PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR, extension!(khr::shader_subgroup_uniform_control_flow, NEVER);
    maximal = PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR, extension!(khr::shader_maximal_reconvergence, NEVER);
    feedback = PhysicalDeviceTransformFeedbackFeaturesEXT, extension!(ext::transform_feedback, NEVER);
    robust = PhysicalDeviceRobustness2FeaturesEXT, extension!(ext::robustness2, NEVER);
    interlock = PhysicalDeviceFragmentShaderInterlockFeaturesEXT, extension!(ext::fragment_shader_interlock, NEVER);
}

pub(crate) const FLOAT_CONTROLS: Switch = only!(khr::shader_float_controls, V1_2);
pub(crate) const DRIVER_PROPERTIES: Switch = only!(khr::driver_properties, V1_2);
pub(crate) const SHADING_RATE: Switch = only!(khr::fragment_shading_rate, NEVER);
pub(crate) const SIZE_CONTROL: Switch = sizes!(subgroup_size_control);
pub(crate) const ZERO_PAST_BUFFERS: Switch = robust!(robust_buffer_access2);

/// What modules rely on whatever their profile is. Each is enabled where it is offered.
pub(crate) const ALWAYS: [Switch; 3] = [core!(robust_buffer_access), ZERO_PAST_BUFFERS, SIZE_CONTROL];

const VIEWPORT_LAYER: Switch = only!(ext::shader_viewport_index_layer, NEVER);

macro_rules! needs {
    ($($($feature:ident)|+ => $($switch:expr),+;)*) => {
        &[$((Features::empty()$(.union(Features::$feature))+, &[$($switch),+])),*]
    };
}

/// A device has a feature only if it has the switches of all rows that name it.
pub(crate) const NEEDS: &[(Features, &[Switch])] = needs! {
    GEOMETRY => core!(geometry_shader);
    TESSELLATION => core!(tessellation_shader);
    LATE_POINT_SIZE => core!(shader_tessellation_and_geometry_point_size);
    CLIP_DISTANCE => core!(shader_clip_distance);
    MULTI_VIEWPORT => core!(multi_viewport);
    VERTEX_LAYER =>
        Switch { merged: field!(PhysicalDeviceVulkan12Features, shader_output_layer), ..VIEWPORT_LAYER },
        Switch { merged: field!(PhysicalDeviceVulkan12Features, shader_output_viewport_index), ..VIEWPORT_LAYER };
    VIEWPORT_MASK => only!(nv::viewport_array2, NEVER);
    POST_DEPTH_COVERAGE => only!(ext::post_depth_coverage, NEVER);
    DRAW_PARAMETERS => draw!(shader_draw_parameters);
    SAMPLE_SHADING => core!(sample_rate_shading);
    DEMOTE => demote!(shader_demote_to_helper_invocation);
    FRAGMENT_INTERLOCK => interlock!(fragment_shader_pixel_interlock);
    VERTEX_STORES => core!(vertex_pipeline_stores_and_atomics);
    FRAGMENT_STORES => core!(fragment_stores_and_atomics);
    FLOAT64 => core!(shader_float64);
    FLOAT16 => narrow!(shader_float16);
    FLOAT32_SPECIALS | FLOAT64_SPECIALS | FLOAT32_FLUSH | FLOAT32_DENORMALS | FLOAT64_DENORMALS | FLOAT32_NEAREST =>
        FLOAT_CONTROLS;
    INT64 => core!(shader_int64);
    BUFFER_INT64_ATOMICS => atomic64!(shader_buffer_int64_atomics);
    SHARED_INT64_ATOMICS => atomic64!(shader_shared_int64_atomics);
    IMAGE_INT64_ATOMICS => image64!(shader_image_int64_atomics);
    WORKGROUP_LAYOUT | WORKGROUP_8BIT | WORKGROUP_16BIT => workgroup!(workgroup_memory_explicit_layout);
    WORKGROUP_8BIT => workgroup!(workgroup_memory_explicit_layout8_bit_access);
    WORKGROUP_16BIT => workgroup!(workgroup_memory_explicit_layout16_bit_access);
    INT8 => narrow!(shader_int8);
    INT16 => core!(shader_int16);
    STORAGE_8BIT => storage8!(storage_buffer8_bit_access);
    STORAGE_16BIT => storage16!(storage_buffer16_bit_access);
    FLOAT32_ATOMIC_ADD => floats!(shader_buffer_float32_atomic_add);
    FLOAT16_ATOMIC_ADD | FLOAT16_ATOMIC_MIN_MAX => only!(ext::shader_atomic_float, NEVER);
    FLOAT16_ATOMIC_ADD => halves!(shader_buffer_float16_atomic_add);
    FLOAT16_ATOMIC_MIN_MAX => halves!(shader_buffer_float16_atomic_min_max);
    VULKAN_MEMORY_MODEL => model!(vulkan_memory_model), model!(vulkan_memory_model_device_scope);
    UNIFORM_CONTROL_FLOW => uniform!(shader_subgroup_uniform_control_flow);
    MAXIMAL_RECONVERGENCE => maximal!(shader_maximal_reconvergence);
    ZERO_WORKGROUP_MEMORY => zero!(shader_zero_initialize_workgroup_memory);
    SCALAR_LAYOUT => scalar!(scalar_block_layout);
    TRANSFORM_FEEDBACK => feedback!(transform_feedback);
    GEOMETRY_STREAMS => feedback!(geometry_streams);
    DEVICE_ADDRESSES => addresses!(buffer_device_address);
    DUAL_SOURCE => core!(dual_src_blend);
    CUBE_ARRAY => core!(image_cube_array);
    GATHER_EXTENDED => core!(shader_image_gather_extended);
    IMAGE_EXTENDED_FORMATS => core!(shader_storage_image_extended_formats);
    IMAGE_READ_WITHOUT_FORMAT => core!(shader_storage_image_read_without_format);
    IMAGE_WRITE_WITHOUT_FORMAT => core!(shader_storage_image_write_without_format);
    SPARSE_RESIDENCY => core!(shader_resource_residency);
    MIN_LOD => core!(shader_resource_min_lod);
    DYNAMIC_INDEXING | NON_UNIFORM_INDEXING =>
        core!(shader_sampled_image_array_dynamic_indexing),
        core!(shader_storage_image_array_dynamic_indexing);
    NON_UNIFORM_INDEXING =>
        indexing!(shader_uniform_texel_buffer_array_dynamic_indexing),
        indexing!(shader_storage_texel_buffer_array_dynamic_indexing),
        indexing!(shader_sampled_image_array_non_uniform_indexing),
        indexing!(shader_storage_image_array_non_uniform_indexing),
        indexing!(shader_uniform_texel_buffer_array_non_uniform_indexing),
        indexing!(shader_storage_texel_buffer_array_non_uniform_indexing);
};

/// The switches that some features need, with those that are always wanted.
pub(crate) fn switches(features: Features) -> impl Iterator<Item = Switch> {
    let rows = NEEDS.iter().filter(move |(needing, _)| features.intersects(*needing));
    rows.flat_map(|(_, switches)| switches.iter().copied()).chain(ALWAYS)
}
