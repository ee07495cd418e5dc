//! The profile that follows from what a device says of itself.

use ash::vk;
use maxrec::{Features, Profile, SpirvVersion, Stages, Workarounds};

use crate::KNOWN_BUGS;
use crate::offer::Offer;
use crate::table::{NEEDS, SHADING_RATE, ZERO_PAST_BUFFERS};

/// The lanes of a warp.
const WARP: u32 = 32;

fn stages(flags: vk::ShaderStageFlags) -> Stages {
    Stages::from_bits_truncate(flags.as_raw() as u8)
}

/// The stages in which a pipeline must state its subgroup size.
pub(crate) fn sized_stages(offer: &Offer) -> Stages {
    let varies = offer.sizes.min_subgroup_size != offer.sizes.max_subgroup_size;
    if varies { stages(offer.sizes.required_subgroup_size_stages) } else { Stages::empty() }
}

pub(crate) fn device_profile(offer: &Offer) -> Profile {
    let (limits, mut profile) = (&offer.properties.limits, Profile::desktop());
    let has_quads = offer.subgroups.subgroup_size >= 4;
    profile.subgroup_stages = if has_quads { stages(offer.subgroups.supported_stages) } else { Stages::empty() };

    let sizes = offer.sizes.min_subgroup_size..=offer.sizes.max_subgroup_size;
    let can_choose = sized_stages(offer).contains(profile.subgroup_stages);
    profile.subgroup_size =
        if can_choose && sizes.contains(&WARP) { WARP } else { offer.subgroups.subgroup_size.max(4) };
    profile.spirv = match offer.version {
        ..vk::API_VERSION_1_2 => SpirvVersion::V1_3,
        // From SPIR-V 1.6 on, a driver may use any size in a stage that does not require one.
        vk::API_VERSION_1_3.. if can_choose || sizes.start() == sizes.end() => SpirvVersion::V1_6,
        _ => SpirvVersion::V1_5,
    };

    profile.features = features(offer);
    for bug in KNOWN_BUGS.iter().filter(|bug| bug.drivers.contains(&offer.driver)) {
        (profile.features, profile.faults) = (profile.features - bug.unusable, profile.faults | bug.workarounds);
    }
    // NVIDIA's chips up to Pascal, which have no shading rate, do not keep that promise for uniform buffers.
    let is_old_nvidia = offer.driver == vk::DriverId::NVIDIA_PROPRIETARY && !offer.has(SHADING_RATE);
    profile.faults.set(Workarounds::CONSTANT_BOUNDS, is_old_nvidia || !offer.has(ZERO_PAST_BUFFERS));

    profile.shared_bytes = limits.max_compute_shared_memory_size;
    profile.clip_distances = limits.max_clip_distances;
    profile.storage_alignment = limits.min_storage_buffer_offset_alignment as u32;
    profile.features = profile.usable();
    profile
}

fn features(offer: &Offer) -> Features {
    use vk::{ShaderFloatControlsIndependence as Independence, SubgroupFeatureFlags as Subgroup};
    let (limits, floats) = (&offer.properties.limits, &offer.floats);
    let subgroup = |operations| offer.subgroups.supported_operations.contains(operations);
    let apart =
        |least: &[Independence], control| control == vk::TRUE && least.contains(&floats.denorm_behavior_independence);
    let float32 = [Independence::TYPE_32_ONLY, Independence::ALL];
    let properties = [
        (Features::BUFFER_ALIASING, true),
        (Features::WIDE_GATHER_OFFSETS, limits.min_texel_gather_offset <= -32 && limits.max_texel_gather_offset >= 31),
        (
            Features::FLOAT32_NEAREST,
            floats.shader_rounding_mode_rte_float32 == vk::TRUE && float32.contains(&floats.rounding_mode_independence),
        ),
        (Features::SNORM_BUFFERS, offer.has_snorm_buffers),
        (Features::SUBGROUP_VOTE, subgroup(Subgroup::VOTE)),
        (Features::SUBGROUP_BALLOT, subgroup(Subgroup::BALLOT)),
        (Features::SUBGROUP_SHUFFLE, subgroup(Subgroup::SHUFFLE)),
        (Features::SUBGROUP_QUAD, subgroup(Subgroup::QUAD)),
        // A module that keeps the special values of floats keeps those of halves too.
        (
            Features::FLOAT16,
            floats.shader_signed_zero_inf_nan_preserve_float16 >= floats.shader_signed_zero_inf_nan_preserve_float32,
        ),
        (Features::FLOAT32_SPECIALS, floats.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE),
        (Features::FLOAT64_SPECIALS, floats.shader_signed_zero_inf_nan_preserve_float64 == vk::TRUE),
        (Features::FLOAT32_FLUSH, apart(&float32, floats.shader_denorm_flush_to_zero_float32)),
        (Features::FLOAT32_DENORMALS, apart(&float32, floats.shader_denorm_preserve_float32)),
        (Features::FLOAT64_DENORMALS, apart(&[Independence::ALL], floats.shader_denorm_preserve_float64)),
    ];
    let switches =
        NEEDS.iter().map(|(features, switches)| (*features, switches.iter().all(|&switch| offer.has(switch))));
    let (mut present, mut absent) = (Features::empty(), Features::empty());
    for (features, holds) in switches.chain(properties) {
        *(if holds { &mut present } else { &mut absent }) |= features;
    }
    present - absent
}

/// What both profiles allow, with the device's subgroup size.
pub(crate) fn narrow(device: &mut Profile, wanted: &Profile) {
    device.spirv = device.spirv.min(wanted.spirv);
    device.features &= wanted.usable();
    device.faults |= wanted.faults;
    device.shared_bytes = device.shared_bytes.min(wanted.shared_bytes);
    device.clip_distances = device.clip_distances.min(wanted.clip_distances);
    device.storage_alignment = device.storage_alignment.max(wanted.storage_alignment);
    device.portable = wanted.portable;
    device.subgroup_stages &= wanted.subgroup_stages;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::switches;

    /// A device that has everything, with subgroups of 32 or 64 lanes.
    fn everything() -> Offer {
        let (mut offer, all) = (Offer::default(), vk::ShaderFloatControlsIndependence::ALL);
        (offer.version, offer.switches) = (vk::API_VERSION_1_3, switches(Features::all()).collect());
        offer.subgroups = (offer.subgroups.subgroup_size(64).supported_stages(vk::ShaderStageFlags::ALL))
            .supported_operations(vk::SubgroupFeatureFlags::from_raw(0xff));
        offer.sizes = offer
            .sizes
            .min_subgroup_size(32)
            .max_subgroup_size(64)
            .required_subgroup_size_stages(vk::ShaderStageFlags::ALL);
        offer.floats = (offer.floats.denorm_behavior_independence(all).rounding_mode_independence(all))
            .shader_rounding_mode_rte_float32(true)
            .shader_signed_zero_inf_nan_preserve_float16(true)
            .shader_signed_zero_inf_nan_preserve_float32(true)
            .shader_signed_zero_inf_nan_preserve_float64(true)
            .shader_denorm_flush_to_zero_float32(true)
            .shader_denorm_preserve_float32(true)
            .shader_denorm_preserve_float64(true);
        offer.properties.limits = offer.properties.limits.min_texel_gather_offset(-32).max_texel_gather_offset(31);
        Offer { has_snorm_buffers: true, ..offer }
    }

    #[test]
    fn every_feature_that_vulkan_can_tell_is_read() {
        assert_eq!(!device_profile(&everything()).features, Features::FUSED_MULTIPLY_ADD);
    }

    #[test]
    fn a_feature_needs_all_of_its_conditions() {
        let mut offer = everything();
        let last = switches(Features::NON_UNIFORM_INDEXING).nth(7);
        offer.switches.retain(|&switch| Some(switch) != last);
        offer.floats.denorm_behavior_independence = vk::ShaderFloatControlsIndependence::TYPE_32_ONLY;
        let missing = Features::FUSED_MULTIPLY_ADD | Features::NON_UNIFORM_INDEXING | Features::FLOAT64_DENORMALS;
        assert_eq!(!device_profile(&offer).features, missing);
    }

    #[test]
    fn no_stage_is_left_with_a_subgroup_size_that_varies() {
        let (mut offer, chosen) =
            (everything(), |offer: &Offer| (device_profile(offer).subgroup_size, device_profile(offer).spirv));
        assert_eq!(chosen(&offer), (32, SpirvVersion::V1_6));
        offer.sizes.required_subgroup_size_stages = vk::ShaderStageFlags::COMPUTE;
        assert_eq!(chosen(&offer), (64, SpirvVersion::V1_5));
    }

    #[test]
    fn a_driver_gets_its_workarounds() {
        let profile = |driver| device_profile(&Offer { driver, ..everything() });
        assert_eq!(profile(vk::DriverId::MESA_RADV).faults, Workarounds::empty());
        assert_eq!(
            profile(vk::DriverId::NVIDIA_PROPRIETARY).faults,
            Workarounds::BIT_FIELDS | Workarounds::CONSTANT_BOUNDS
        );
        assert!(!profile(vk::DriverId::QUALCOMM_PROPRIETARY).has(Features::BUFFER_ALIASING));
    }
}
