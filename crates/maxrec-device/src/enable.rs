//! Adds what a profile needs to the description of a device.

use std::ffi::{CStr, c_char};

use ash::vk;

use crate::chain::Chain;
use crate::table::Switch;

/// What a `VkDeviceCreateInfo` points to once a profile's needs are added.
#[derive(Debug)]
pub struct Enabled {
    chain: Chain,
    extensions: Vec<*const c_char>,
}

impl Enabled {
    /// # Safety
    ///
    /// `info` is valid, and its chain may be written. It stays valid only as long as the result lives.
    pub(crate) unsafe fn new(
        info: &mut vk::DeviceCreateInfo,
        switches: &[Switch],
        extensions: &[&'static CStr],
    ) -> Self {
        // SAFETY: the caller's promise.
        unsafe {
            let mut chain = Chain::new(info.p_next.cast_mut().cast());
            let is_core = |switch: &&Switch| {
                switch.field.is_some_and(|it| it.structure == vk::StructureType::PHYSICAL_DEVICE_FEATURES_2)
            };
            // The core's features may stand in the chain or beside it, but not in both.
            if let Some((given, core)) =
                info.p_enabled_features.as_ref().zip(switches.iter().find(is_core).and_then(|it| it.field))
            {
                chain.add(core).cast::<vk::PhysicalDeviceFeatures2>().as_mut().features = *given;
                info.p_enabled_features = std::ptr::null();
            }
            for switch in switches {
                let merged = switch.merged.filter(|merged| chain.find(merged.structure).is_some());
                merged.or(switch.field).into_iter().for_each(|field| chain.set(field));
            }

            let mut names: Vec<_> =
                (0..info.enabled_extension_count as usize).map(|at| *info.pp_enabled_extension_names.add(at)).collect();
            for extension in extensions {
                if names.iter().all(|&name| CStr::from_ptr(name) != *extension) {
                    names.push(extension.as_ptr());
                }
            }
            let enabled = Self { chain, extensions: names };
            info.p_next = enabled.chain.first().cast();
            (info.enabled_extension_count, info.pp_enabled_extension_names) =
                (enabled.extensions.len() as u32, enabled.extensions.as_ptr());
            enabled
        }
    }
}

#[cfg(test)]
mod tests {
    use maxrec::Features;

    use super::*;
    use crate::table::switches;

    #[test]
    fn the_renderers_own_structures_and_extensions_are_kept_and_never_doubled() {
        let (core, mut v12) =
            (vk::PhysicalDeviceFeatures::default().wide_lines(true), vk::PhysicalDeviceVulkan12Features::default());
        let own = [ash::ext::transform_feedback::NAME.as_ptr()];
        let mut info =
            vk::DeviceCreateInfo::default().enabled_features(&core).enabled_extension_names(&own).push_next(&mut v12);
        let wanted: Vec<_> = switches(Features::INT64 | Features::INT8 | Features::DEMOTE).collect();
        // SAFETY: `info` points at locals, and the chain is read while `enabled` lives.
        unsafe {
            let enabled =
                Enabled::new(&mut info, &wanted, &[ash::ext::transform_feedback::NAME, ash::ext::robustness2::NAME]);
            assert!(info.p_enabled_features.is_null() && info.enabled_extension_count == 2);
            let find = |structure| enabled.chain.find(structure);
            let core = find(vk::StructureType::PHYSICAL_DEVICE_FEATURES_2)
                .unwrap()
                .cast::<vk::PhysicalDeviceFeatures2>()
                .as_ref()
                .features;
            assert_eq!(
                [core.wide_lines, core.shader_int64, core.robust_buffer_access, core.shader_float64],
                [1, 1, 1, 0]
            );
            assert!(find(vk::StructureType::PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES).is_none());
            assert!(find(vk::StructureType::PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES).is_some());
        }
        assert_eq!([v12.shader_int8, v12.shader_float16], [1, 0]);
    }
}
