//! What a device says of itself.

use std::ffi::CStr;
use std::ptr::null_mut;

use ash::vk;
use maxrec::Features;

use crate::Error;
use crate::chain::Chain;
use crate::table::{self, DRIVER_PROPERTIES, FLOAT_CONTROLS, SHADING_RATE, SIZE_CONTROL, Switch};

/// The answers to all queries. No `p_next` is kept.
#[derive(Clone, Debug, Default)]
pub(crate) struct Offer {
    /// The version that both the instance and the device have.
    pub(crate) version: u32,
    pub(crate) switches: Vec<Switch>,
    pub(crate) properties: vk::PhysicalDeviceProperties,
    pub(crate) subgroups: vk::PhysicalDeviceSubgroupProperties<'static>,
    pub(crate) sizes: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    pub(crate) floats: vk::PhysicalDeviceFloatControlsProperties<'static>,
    pub(crate) driver: vk::DriverId,
    pub(crate) has_snorm_buffers: bool,
}

impl Offer {
    pub(crate) fn has(&self, switch: Switch) -> bool {
        self.switches.contains(&switch)
    }

    /// # Safety
    ///
    /// The device is one of the instance's, which was created for `api_version`.
    pub(crate) unsafe fn query(
        instance: &ash::Instance,
        api_version: u32,
        device: vk::PhysicalDevice,
    ) -> Result<Self, Error> {
        // SAFETY: these are queries, with only the structures that the device's version and extensions have.
        unsafe {
            let properties = instance.get_physical_device_properties(device);
            let mut offer = Self { version: api_version.min(properties.api_version), properties, ..Self::default() };
            if offer.version < vk::API_VERSION_1_1 {
                return Err(Error::Version);
            }
            let extensions = instance.enumerate_device_extension_properties(device).map_err(Error::Query)?;
            let is_listed = |name: &CStr| extensions.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
            let exists = |switch: &Switch| {
                switch.extension.is_none_or(|it| offer.version >= it.core_since || is_listed(it.name))
            };
            let switches: Vec<_> =
                table::switches(Features::all()).chain([DRIVER_PROPERTIES, SHADING_RATE]).filter(exists).collect();

            // The core's features are the head, so they are added last.
            let mut chain = Chain::new(null_mut());
            let mut fields: Vec<_> = switches.iter().filter_map(|switch| switch.field).collect();
            fields.sort_by_key(|field| field.structure == vk::StructureType::PHYSICAL_DEVICE_FEATURES_2);
            fields.into_iter().for_each(|field| _ = chain.add(field));
            instance.get_physical_device_features2(device, &mut *chain.first().cast());
            offer.switches =
                switches.into_iter().filter(|switch| switch.field.is_none_or(|field| chain.get(field))).collect();

            let [has_sizes, has_floats, has_driver] =
                [SIZE_CONTROL, FLOAT_CONTROLS, DRIVER_PROPERTIES].map(|it| offer.has(it));
            let mut driver = vk::PhysicalDeviceDriverProperties::default();
            let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut offer.subgroups);
            chain = if has_sizes { chain.push_next(&mut offer.sizes) } else { chain };
            chain = if has_floats { chain.push_next(&mut offer.floats) } else { chain };
            chain = if has_driver { chain.push_next(&mut driver) } else { chain };
            instance.get_physical_device_properties2(device, &mut chain);
            [offer.subgroups.p_next, offer.sizes.p_next, offer.floats.p_next] = [null_mut(); 3];
            offer.driver = driver.driver_id;

            offer.has_snorm_buffers =
                [vk::Format::R8G8B8A8_SNORM, vk::Format::R16G16B16A16_SNORM].into_iter().all(|format| {
                    let features = instance.get_physical_device_format_properties(device, format).buffer_features;
                    features.contains(vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER)
                });
            Ok(offer)
        }
    }
}
