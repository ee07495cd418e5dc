//! The Vulkan features and properties that each of a profile's features stands for.

use std::ffi::CStr;

use ash::vk;
use maxrec::{Features, Profile, SpirvVersion, Stage, Stages};

use crate::pipeline::stage_flag;

const EXTENSIONS: [(Features, &CStr); 3] = [
    (Features::IMAGE_INT64_ATOMICS, ash::ext::shader_image_atomic_int64::NAME),
    (Features::VERTEX_LAYER, ash::ext::shader_viewport_index_layer::NAME),
    (Features::WORKGROUP_LAYOUT, ash::khr::workgroup_memory_explicit_layout::NAME),
];

/// The switches that a device offers, or that it is created with. No `p_next` is kept.
#[derive(Clone, Copy, Default)]
pub(crate) struct Switches {
    pub(crate) core: vk::PhysicalDeviceFeatures,
    v11: vk::PhysicalDeviceVulkan11Features<'static>,
    v12: vk::PhysicalDeviceVulkan12Features<'static>,
    pub(crate) v13: vk::PhysicalDeviceVulkan13Features<'static>,
    layout: vk::PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR<'static>,
    long_images: vk::PhysicalDeviceShaderImageAtomicInt64FeaturesEXT<'static>,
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
    Features::IMAGE_INT64_ATOMICS => long_images.shader_image_int64_atomics;
    Features::WORKGROUP_LAYOUT => layout.workgroup_memory_explicit_layout;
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
    /// Gives `call` the switches as a chain, without the structures of extensions that `features` lacks.
    pub(crate) fn chained<T>(
        &mut self,
        features: Features,
        call: impl FnOnce(&mut vk::PhysicalDeviceFeatures2) -> T,
    ) -> T {
        let Self { core, v11, v12, v13, layout, long_images } = self;
        let mut chain = vk::PhysicalDeviceFeatures2::default().features(*core);
        chain = chain.push_next(v11).push_next(v12).push_next(v13);
        if features.contains(Features::WORKGROUP_LAYOUT) {
            chain = chain.push_next(layout);
        }
        if features.contains(Features::IMAGE_INT64_ATOMICS) {
            chain = chain.push_next(long_images);
        }
        let result = call(&mut chain);
        *core = chain.features;
        [v11.p_next, v12.p_next, v13.p_next, layout.p_next, long_images.p_next] = [std::ptr::null_mut(); 5];
        result
    }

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
pub(crate) fn extensions(features: Features) -> impl Iterator<Item = &'static CStr> {
    EXTENSIONS.into_iter().filter(move |(feature, _)| features.contains(*feature)).map(|(_, name)| name)
}

/// The features whose extensions are among those offered.
pub(crate) fn from_extensions(offered: &[vk::ExtensionProperties]) -> Features {
    let present = |name| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));
    EXTENSIONS.into_iter().filter(|&(_, name)| present(name)).map(|(feature, _)| feature).collect()
}

/// All that a Vulkan 1.3 device can do.
pub(crate) fn device_profile(
    mut offered: Switches,
    by_extension: Features,
    v11: &vk::PhysicalDeviceVulkan11Properties,
    v12: &vk::PhysicalDeviceVulkan12Properties,
) -> Profile {
    use vk::{ShaderFloatControlsIndependence as Independence, SubgroupFeatureFlags as Subgroup};
    let subgroup = |operations| v11.subgroup_supported_operations.contains(operations);
    let apart =
        |least: &[Independence], control| control == vk::TRUE && least.contains(&v12.denorm_behavior_independence);
    let float32 = [Independence::TYPE_32_ONLY, Independence::ALL];
    let properties = [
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
    let extensions = EXTENSIONS.map(|(feature, _)| (feature, by_extension.contains(feature)));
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
    profile
}

/// What both profiles allow, with the device's subgroup size.
pub(crate) fn narrow(mut device: Profile, wanted: &Profile) -> Profile {
    device.spirv = device.spirv.min(wanted.spirv);
    device.features &= wanted.features;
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
            .shader_signed_zero_inf_nan_preserve_float16(true)
            .shader_signed_zero_inf_nan_preserve_float32(true)
            .shader_signed_zero_inf_nan_preserve_float64(true)
            .shader_denorm_flush_to_zero_float32(true)
            .shader_denorm_preserve_float32(true)
            .shader_denorm_preserve_float64(true);
        device_profile(offered, EXTENSIONS.iter().map(|it| it.0).collect(), &v11, &v12).features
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
