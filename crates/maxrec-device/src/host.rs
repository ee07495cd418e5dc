//! A physical device, as maxrec sees it.

use std::ffi::CStr;

use ash::vk;
use maxrec::{Profile, Stage, Stages};
use maxrec_pipeline::{DeviceLimits, Step};

use crate::limits::device_limits;
use crate::offer::Offer;
use crate::profile::{device_profile, narrow, sized_stages};
use crate::table::{Switch, switches};
use crate::{Enabled, Error};

/// What a physical device can do, and what must be enabled for that.
#[derive(Clone, Debug)]
pub struct Host {
    profile: Profile,
    limits: DeviceLimits,
    sized_stages: Stages,
    version: u32,
    offered: Vec<Switch>,
}

impl Host {
    /// Asks a device for all that modules could use. `api_version` is that of the instance's `VkApplicationInfo`.
    ///
    /// ```no_run
    #[doc = include_str!("example_setup.txt")]
    /// let host = unsafe { Host::query(&instance, vk::API_VERSION_1_3, physical)? };
    /// println!("{} lanes, {} sets", host.profile().subgroup_size, host.limits().bound_descriptor_sets);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The instance or the device has only Vulkan 1.0, or a query fails.
    ///
    /// # Safety
    ///
    /// The device is one of the instance's.
    pub unsafe fn query(instance: &ash::Instance, api_version: u32, device: vk::PhysicalDevice) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let offer = unsafe { Offer::query(instance, api_version, device) }?;
        let (profile, limits) = (device_profile(&offer), device_limits(&offer.properties.limits));
        Ok(Self {
            profile,
            limits,
            sized_stages: sized_stages(&offer),
            version: offer.version,
            offered: offer.switches,
        })
    }

    /// Lets modules use no more than `wanted` allows, and enables no more than that. The subgroup size stays.
    ///
    /// ```no_run
    #[doc = include_str!("example_setup.txt")]
    /// let mut wanted = host.profile().clone();
    /// wanted.features.remove(maxrec::Features::FLOAT16);
    /// let host = host.narrowed(&wanted);
    /// ```
    #[must_use]
    pub fn narrowed(mut self, wanted: &Profile) -> Self {
        narrow(&mut self.profile, wanted);
        self
    }

    /// The profile to translate for.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The limits that a pipeline must keep to.
    pub fn limits(&self) -> &DeviceLimits {
        &self.limits
    }

    /// Checks that the device can create a step's pipeline.
    ///
    /// ```no_run
    #[doc = include_str!("example_setup.txt")]
    /// if let Err(error) = host.check(step) {
    ///     eprintln!("this draw is skipped: {error}");
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// As [`DeviceLimits::check`].
    pub fn check(&self, step: &Step) -> Result<(), maxrec_pipeline::Error> {
        self.limits.check(&step.layout, step.modules.iter().map(|module| &module.reflection))
    }

    /// What a stage must state in a `VkPipelineShaderStageRequiredSubgroupSizeCreateInfo`, if anything.
    ///
    /// ```no_run
    #[doc = include_str!("example_setup.txt")]
    /// let mut stage = vk::PipelineShaderStageCreateInfo::default();
    /// let mut required = vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default();
    /// if let Some(size) = host.required_subgroup_size(maxrec::Stage::Compute) {
    ///     required.required_subgroup_size = size;
    ///     stage = stage.push_next(&mut required);
    /// }
    /// ```
    pub fn required_subgroup_size(&self, stage: Stage) -> Option<u32> {
        self.sized_stages.contains(stage.into()).then_some(self.profile.subgroup_size)
    }

    fn switches(&self) -> Vec<Switch> {
        switches(self.profile.features).filter(|switch| self.offered.contains(switch)).collect()
    }

    /// The extensions that the profile needs. [`enable`](Self::enable) adds them.
    ///
    /// ```no_run
    #[doc = include_str!("example_setup.txt")]
    /// println!("modules need {:?}", host.extensions());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn extensions(&self) -> Vec<&'static CStr> {
        let all = self.switches().into_iter().filter_map(|switch| switch.extension);
        let mut names: Vec<_> = all.filter(|it| self.version < it.core_since).map(|it| it.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Gives `create` the renderer's description of a device, with the profile's features and extensions added. A feature
    /// is set in a structure of the chain that has it, and only otherwise in a new one.
    ///
    /// ```no_run
    #[doc = include_str!("example_setup.txt")]
    /// let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    /// let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
    /// let device = unsafe { host.enable(info, |info| instance.create_device(physical, info, None))? };
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Safety
    ///
    /// `info` is valid, and the structures of its chain may be written.
    pub unsafe fn enable<T>(
        &self,
        mut info: vk::DeviceCreateInfo,
        create: impl FnOnce(&vk::DeviceCreateInfo) -> T,
    ) -> T {
        // SAFETY: the caller's promise, and `info` does not outlive what it points to.
        let _enabled = unsafe { self.enable_in_place(&mut info) };
        create(&info)
    }

    /// The same for the C interface.
    ///
    /// # Safety
    ///
    /// As [`enable`](Self::enable). `info` stays valid only as long as the result lives.
    #[doc(hidden)]
    pub unsafe fn enable_in_place(&self, info: &mut vk::DeviceCreateInfo) -> Enabled {
        // SAFETY: the caller's promise.
        unsafe { Enabled::new(info, &self.switches(), &self.extensions()) }
    }
}
