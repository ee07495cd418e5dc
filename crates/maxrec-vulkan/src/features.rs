//! The Vulkan features and properties that each of a profile's features stands for.

use std::ffi::CStr;

use ash::vk;
use maxrec::{Features, Profile, SpirvVersion, Stage, Stages, Workarounds};

use crate::stage::stage_flag;

macro_rules! extensions {
    ($($($feature:ident)|+ => $vendor:ident::$name:ident $(, $field:ident: $structure:ident)?;)*) => {
        /// Each extension, with the features that need it.
        const EXTENSIONS: &[(Features, &CStr)] = &[$((Features::empty()$(.union(Features::$feature))+, ash::$vendor::$name::NAME)),*];

        /// The switches that a device offers, or that it is created with. No `p_next` is kept.
        #[derive(Clone, Copy, Default)]
        pub(crate) struct Switches {
            pub(crate) core: vk::PhysicalDeviceFeatures,
            v11: vk::PhysicalDeviceVulkan11Features<'static>,
            v12: vk::PhysicalDeviceVulkan12Features<'static>,
            v13: vk::PhysicalDeviceVulkan13Features<'static>,
            $($($field: vk::$structure<'static>,)?)*
        }

        impl Switches {
            /// Gives `call` the switches as a chain, with the structures of only the extensions that are named.
            pub(crate) fn chained<T>(&mut self, extensions: &[&CStr], call: impl FnOnce(&mut vk::PhysicalDeviceFeatures2) -> T) -> T {
                let mut chain = vk::PhysicalDeviceFeatures2::default().features(self.core);
                chain = chain.push_next(&mut self.v11).push_next(&mut self.v12).push_next(&mut self.v13);
                $($(if extensions.contains(&ash::$vendor::$name::NAME) {
                    chain = chain.push_next(&mut self.$field);
                })?)*
                let result = call(&mut chain);
                self.core = chain.features;
                [self.v11.p_next, self.v12.p_next, self.v13.p_next] = [std::ptr::null_mut(); 3];
                $($(self.$field.p_next = std::ptr::null_mut();)?)*
                result
            }
        }
    };
}

extensions! {
    VERTEX_LAYER => ext::shader_viewport_index_layer;
    VIEWPORT_MASK => nv::viewport_array2;
    POST_DEPTH_COVERAGE => ext::post_depth_coverage;
    IMAGE_INT64_ATOMICS => ext::shader_image_atomic_int64, int64_images: PhysicalDeviceShaderImageAtomicInt64FeaturesEXT;
    WORKGROUP_LAYOUT | WORKGROUP_8BIT | WORKGROUP_16BIT =>
        khr::workgroup_memory_explicit_layout, layout: PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR;
    FLOAT32_ATOMIC_ADD | FLOAT16_ATOMIC_ADD | FLOAT16_ATOMIC_MIN_MAX =>
        ext::shader_atomic_float, floats: PhysicalDeviceShaderAtomicFloatFeaturesEXT;
    FLOAT16_ATOMIC_ADD | FLOAT16_ATOMIC_MIN_MAX => ext::shader_atomic_float2, float16_atomics: PhysicalDeviceShaderAtomicFloat2FeaturesEXT;
    UNIFORM_CONTROL_FLOW =>
        khr::shader_subgroup_uniform_control_flow, uniform: PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR;
    MAXIMAL_RECONVERGENCE =>
        khr::shader_maximal_reconvergence, maximal: PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR;
    TRANSFORM_FEEDBACK | GEOMETRY_STREAMS => ext::transform_feedback, feedback: PhysicalDeviceTransformFeedbackFeaturesEXT;
}

type Switch = fn(&mut Switches) -> &mut vk::Bool32;

macro_rules! switches {
    ($($feature:expr => $($group:ident.$name:ident)+;)*) => {
        &[$($(($feature, |switches| &mut switches.$group.$name),)+)*]
    };
}

/// A device has a feature only if it has all of these switches.
const REQUIRED: &[(Features, Switch)] = switches! {
    Features::GEOMETRY => core.geometry_shader;
    Features::TESSELLATION => core.tessellation_shader;
    Features::LATE_POINT_SIZE => core.shader_tessellation_and_geometry_point_size;
    Features::CLIP_DISTANCE => core.shader_clip_distance;
    Features::MULTI_VIEWPORT => core.multi_viewport;
    Features::VERTEX_LAYER => v12.shader_output_layer v12.shader_output_viewport_index;
    Features::DRAW_PARAMETERS => v11.shader_draw_parameters;
    Features::SAMPLE_SHADING => core.sample_rate_shading;
    Features::DEMOTE => v13.shader_demote_to_helper_invocation;
    Features::VERTEX_STORES => core.vertex_pipeline_stores_and_atomics;
    Features::FRAGMENT_STORES => core.fragment_stores_and_atomics;
    Features::FLOAT64 => core.shader_float64;
    Features::FLOAT16 => v12.shader_float16;
    Features::INT64 => core.shader_int64;
    Features::BUFFER_INT64_ATOMICS => v12.shader_buffer_int64_atomics;
    Features::SHARED_INT64_ATOMICS => v12.shader_shared_int64_atomics;
    Features::IMAGE_INT64_ATOMICS => int64_images.shader_image_int64_atomics;
    Features::WORKGROUP_LAYOUT => layout.workgroup_memory_explicit_layout;
    Features::WORKGROUP_8BIT => layout.workgroup_memory_explicit_layout layout.workgroup_memory_explicit_layout8_bit_access;
    Features::WORKGROUP_16BIT => layout.workgroup_memory_explicit_layout layout.workgroup_memory_explicit_layout16_bit_access;
    Features::INT8 => v12.shader_int8;
    Features::INT16 => core.shader_int16;
    Features::STORAGE_8BIT => v12.storage_buffer8_bit_access;
    Features::STORAGE_16BIT => v11.storage_buffer16_bit_access;
    Features::FLOAT32_ATOMIC_ADD => floats.shader_buffer_float32_atomic_add;
    Features::FLOAT16_ATOMIC_ADD => float16_atomics.shader_buffer_float16_atomic_add;
    Features::FLOAT16_ATOMIC_MIN_MAX => float16_atomics.shader_buffer_float16_atomic_min_max;
    Features::VULKAN_MEMORY_MODEL => v12.vulkan_memory_model v12.vulkan_memory_model_device_scope;
    Features::UNIFORM_CONTROL_FLOW => uniform.shader_subgroup_uniform_control_flow;
    Features::MAXIMAL_RECONVERGENCE => maximal.shader_maximal_reconvergence;
    Features::ZERO_WORKGROUP_MEMORY => v13.shader_zero_initialize_workgroup_memory;
    Features::SCALAR_LAYOUT => v12.scalar_block_layout;
    Features::TRANSFORM_FEEDBACK => feedback.transform_feedback;
    Features::GEOMETRY_STREAMS => feedback.geometry_streams;
    Features::DEVICE_ADDRESSES => v12.buffer_device_address;
    Features::DUAL_SOURCE => core.dual_src_blend;
    Features::CUBE_ARRAY => core.image_cube_array;
    Features::GATHER_EXTENDED => core.shader_image_gather_extended;
    Features::IMAGE_EXTENDED_FORMATS => core.shader_storage_image_extended_formats;
    Features::IMAGE_READ_WITHOUT_FORMAT => core.shader_storage_image_read_without_format;
    Features::IMAGE_WRITE_WITHOUT_FORMAT => core.shader_storage_image_write_without_format;
    Features::SPARSE_RESIDENCY => core.shader_resource_residency;
    Features::MIN_LOD => core.shader_resource_min_lod;
    Features::DYNAMIC_INDEXING =>
        core.shader_sampled_image_array_dynamic_indexing
        core.shader_storage_image_array_dynamic_indexing;
    Features::NON_UNIFORM_INDEXING =>
        core.shader_sampled_image_array_dynamic_indexing
        core.shader_storage_image_array_dynamic_indexing
        v12.shader_uniform_texel_buffer_array_dynamic_indexing
        v12.shader_storage_texel_buffer_array_dynamic_indexing
        v12.shader_sampled_image_array_non_uniform_indexing
        v12.shader_storage_image_array_non_uniform_indexing
        v12.shader_uniform_texel_buffer_array_non_uniform_indexing
        v12.shader_storage_texel_buffer_array_non_uniform_indexing;
};

/// Switches for the cases' own state, which allow a module nothing more. They are on wherever they are offered.
const FOR_STATE: &[(Features, Switch)] = switches! {
    Features::empty() =>
        core.robust_buffer_access core.independent_blend core.large_points
        v13.dynamic_rendering v13.subgroup_size_control;
    Features::SPARSE_RESIDENCY => core.sparse_binding core.sparse_residency_image2_d core.sparse_residency_image3_d;
};

impl Switches {
    /// Those of the offered switches that a device for `features` is created with.
    pub(crate) fn select(mut self, features: Features) -> Self {
        let mut selected = Self::default();
        for (_, switch) in REQUIRED.iter().chain(FOR_STATE).filter(|(feature, _)| features.contains(*feature)) {
            *switch(&mut selected) = *switch(&mut self);
        }
        selected
    }
}

/// The extensions that a device for `features` is created with.
pub(crate) fn extensions(features: Features) -> Vec<&'static CStr> {
    EXTENSIONS.iter().filter(|(needing, _)| features.intersects(*needing)).map(|&(_, name)| name).collect()
}

/// What a device says of itself.
#[derive(Default)]
pub(crate) struct Offer<'a> {
    pub(crate) switches: Switches,
    pub(crate) extensions: Vec<&'a CStr>,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) v11: vk::PhysicalDeviceVulkan11Properties<'static>,
    pub(crate) v12: vk::PhysicalDeviceVulkan12Properties<'static>,
    pub(crate) has_snorm_buffers: bool,
}

/// All that a Vulkan 1.3 device can do, and what it is known to get wrong.
pub(crate) fn device_profile(offer: &Offer) -> Profile {
    let Offer { switches: mut offered, limits, v11, v12, .. } = *offer;
    use vk::{ShaderFloatControlsIndependence as Independence, SubgroupFeatureFlags as Subgroup};
    let subgroup = |operations| v11.subgroup_supported_operations.contains(operations);
    let apart =
        |least: &[Independence], control| control == vk::TRUE && least.contains(&v12.denorm_behavior_independence);
    let float32 = [Independence::TYPE_32_ONLY, Independence::ALL];
    let properties = [
        (Features::BUFFER_ALIASING, v12.driver_id != vk::DriverId::QUALCOMM_PROPRIETARY),
        (
            Features::WIDE_GATHER_OFFSETS,
            offer.limits.min_texel_gather_offset <= -32 && offer.limits.max_texel_gather_offset >= 31,
        ),
        (
            Features::FLOAT32_NEAREST,
            v12.shader_rounding_mode_rte_float32 == vk::TRUE && float32.contains(&v12.rounding_mode_independence),
        ),
        (Features::SNORM_BUFFERS, offer.has_snorm_buffers),
        (Features::SUBGROUP_VOTE, subgroup(Subgroup::VOTE)),
        (Features::SUBGROUP_BALLOT, subgroup(Subgroup::BALLOT)),
        (Features::SUBGROUP_SHUFFLE, subgroup(Subgroup::SHUFFLE)),
        (Features::SUBGROUP_QUAD, subgroup(Subgroup::QUAD)),
        (Features::FLOAT16, v12.shader_signed_zero_inf_nan_preserve_float16 == vk::TRUE),
        (Features::FLOAT32_SPECIALS, v12.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE),
        (Features::FLOAT64_SPECIALS, v12.shader_signed_zero_inf_nan_preserve_float64 == vk::TRUE),
        (Features::FLOAT32_FLUSH, apart(&float32, v12.shader_denorm_flush_to_zero_float32)),
        (Features::FLOAT32_DENORMALS, apart(&float32, v12.shader_denorm_preserve_float32)),
        (Features::FLOAT64_DENORMALS, apart(&[Independence::ALL], v12.shader_denorm_preserve_float64)),
    ];
    let switches = REQUIRED.iter().map(|(feature, switch)| (*feature, *switch(&mut offered) == vk::TRUE));
    let extensions = EXTENSIONS.iter().map(|(features, name)| (*features, offer.extensions.contains(name)));
    let (mut present, mut absent) = (Features::empty(), Features::empty());
    for (feature, holds) in switches.chain(extensions).chain(properties) {
        *(if holds { &mut present } else { &mut absent }) |= feature;
    }

    let has_subgroups = |&stage: &Stage| v11.subgroup_supported_stages.contains(stage_flag(stage));
    let mut profile = Profile::desktop();
    profile.spirv = SpirvVersion::V1_6;
    profile.features = present - absent;
    profile.subgroup_size = v11.subgroup_size;
    profile.subgroup_stages = Stage::ALL.into_iter().filter(has_subgroups).map(Stages::from).collect();
    profile.faults.set(Workarounds::DOUBLE_ROUNDING, v12.driver_id == vk::DriverId::MESA_LLVMPIPE);
    profile.shared_bytes = limits.max_compute_shared_memory_size;
    profile.clip_distances = limits.max_clip_distances;
    profile.storage_alignment = limits.min_storage_buffer_offset_alignment as u32;
    profile
}

/// What both profiles allow, with the device's subgroup size.
pub(crate) fn narrow(mut device: Profile, wanted: &Profile) -> Profile {
    device.spirv = device.spirv.min(wanted.spirv);
    device.features &= wanted.usable();
    device.faults |= wanted.faults;
    device.shared_bytes = device.shared_bytes.min(wanted.shared_bytes);
    device.clip_distances = device.clip_distances.min(wanted.clip_distances);
    device.storage_alignment = device.storage_alignment.max(wanted.storage_alignment);
    device.portable = wanted.portable;
    device.subgroup_stages &= wanted.subgroup_stages;
    device
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_offered() -> Switches {
        let mut offered = Switches::default();
        REQUIRED.iter().chain(FOR_STATE).for_each(|(_, switch)| *switch(&mut offered) = vk::TRUE);
        offered
    }

    fn features(offered: Switches, independence: vk::ShaderFloatControlsIndependence) -> Features {
        let v11 = vk::PhysicalDeviceVulkan11Properties::default()
            .subgroup_supported_operations(vk::SubgroupFeatureFlags::from_raw(0xff));
        let v12 = vk::PhysicalDeviceVulkan12Properties::default()
            .denorm_behavior_independence(independence)
            .rounding_mode_independence(independence)
            .shader_rounding_mode_rte_float32(true)
            .shader_signed_zero_inf_nan_preserve_float16(true)
            .shader_signed_zero_inf_nan_preserve_float32(true)
            .shader_signed_zero_inf_nan_preserve_float64(true)
            .shader_denorm_flush_to_zero_float32(true)
            .shader_denorm_preserve_float32(true)
            .shader_denorm_preserve_float64(true);
        let extensions = extensions(Features::all());
        let limits = vk::PhysicalDeviceLimits::default().min_texel_gather_offset(-32).max_texel_gather_offset(31);
        device_profile(&Offer { switches: offered, extensions, v11, v12, limits, has_snorm_buffers: true }).features
    }

    #[test]
    fn every_feature_that_vulkan_can_tell_is_read() {
        let missing = !features(all_offered(), vk::ShaderFloatControlsIndependence::ALL);
        assert_eq!(missing, Features::FUSED_MULTIPLY_ADD);
    }

    #[test]
    fn a_feature_needs_all_of_its_conditions() {
        let mut offered = all_offered();
        offered.v12.shader_storage_image_array_non_uniform_indexing = vk::FALSE;
        let missing = !features(offered, vk::ShaderFloatControlsIndependence::TYPE_32_ONLY);
        assert_eq!(
            missing,
            Features::FUSED_MULTIPLY_ADD | Features::NON_UNIFORM_INDEXING | Features::FLOAT64_DENORMALS
        );
    }

    #[test]
    fn only_the_profiles_features_are_enabled() {
        let core = all_offered().select(Features::INT64).core;
        assert_eq!([core.shader_int64, core.robust_buffer_access], [vk::TRUE; 2]);
        assert_eq!([core.shader_float64, core.sparse_binding], [vk::FALSE; 2]);
    }
}
