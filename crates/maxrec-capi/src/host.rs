//! A Vulkan device. Its handles and structures cross as plain pointers, so the header needs none of Vulkan's.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use ash::vk::{self, Handle};
use maxrec_device::{Enabled, Host};
use maxrec_pipeline::DeviceLimits;

use crate::convert::{FromC, ToC, mirror};
use crate::error::{guard, produce, required};
use crate::growable::{read, write};
use crate::profile::read_profile;
use crate::*;

/// What a physical device can do, and what must be enabled for that.
pub struct MaxrecHost {
    host: Host,
    /// What the descriptions of devices point to.
    enabled: Vec<Enabled>,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecDeviceLimits {
    pub size: u32,
    pub bound_descriptor_sets: u32,
    pub push_constant_bytes: u32,
    pub uniform_buffer_bytes: u32,
    pub stage_descriptors: [u32; 5],
    pub pipeline_descriptors: [u32; 5],
    pub stage_resources: u32,
    pub input_components: [u32; 5],
    pub output_components: [u32; 5],
    pub patch_components: u32,
    pub patch_vertices: u32,
    pub geometry_invocations: u32,
    pub geometry_vertices: u32,
    pub geometry_components: u32,
    pub workgroup_size: [u32; 3],
    pub workgroup_invocations: u32,
    pub shared_bytes: u32,
}

mirror!(DeviceLimits <-> MaxrecDeviceLimits {
    bound_descriptor_sets, push_constant_bytes, uniform_buffer_bytes, stage_descriptors, pipeline_descriptors, stage_resources,
    input_components, output_components, patch_components, patch_vertices, geometry_invocations, geometry_vertices,
    geometry_components, workgroup_size, workgroup_invocations, shared_bytes
});

/// Asks a `VkPhysicalDevice` of a `VkInstance` for all that modules could use. `get_instance_proc_addr` points to
/// `vkGetInstanceProcAddr` itself, and `api_version` is that of the instance's `VkApplicationInfo`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_host_query(
    get_instance_proc_addr: Option<unsafe extern "C" fn()>,
    instance: *mut c_void,
    api_version: u32,
    physical_device: *mut c_void,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecHost>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let handle = |pointer: *mut c_void, name| {
            required((!pointer.is_null()).then(|| pointer.expose_provenance() as u64), name)
        };
        let (instance, device) = (handle(instance, "instance")?, handle(physical_device, "physical_device")?);
        let function = required(get_instance_proc_addr, "get_instance_proc_addr")?;
        // SAFETY: the function and the handles are what the header says.
        let host = unsafe {
            let get_instance_proc_addr =
                std::mem::transmute::<unsafe extern "C" fn(), vk::PFN_vkGetInstanceProcAddr>(function);
            let instance = ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, Handle::from_raw(instance));
            Host::query(&instance, api_version, Handle::from_raw(device))
        }?;
        Ok(Some(Box::new(MaxrecHost { host, enabled: Vec::new() })))
    })
}

/// Lets modules use no more than a profile allows, and enables no more than that. The subgroup size stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_host_narrow(
    host: Option<&mut MaxrecHost>,
    wanted: *const MaxrecProfile,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let host = &mut required(host, "host")?.host;
        // SAFETY: the pointer rule.
        *host = host.clone().narrowed(&unsafe { read_profile(wanted) }?);
        Ok(())
    })
}

/// Gives the profile to translate for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_host_profile(
    host: Option<&MaxrecHost>,
    result: *mut MaxrecProfile,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(host, "host")?.host.profile().to_c()) })
}

/// Gives the limits that a pipeline must keep to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_host_limits(
    host: Option<&MaxrecHost>,
    result: *mut MaxrecDeviceLimits,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(host, "host")?.host.limits().to_c()) })
}

/// Gives what a stage must state as its `requiredSubgroupSize`, or `MAXREC_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_host_required_subgroup_size(
    host: Option<&MaxrecHost>,
    stage: MaxrecStage,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(required(host, "host")?.host.required_subgroup_size(FromC::from_c(stage)?).to_c()))
}

/// Adds the profile's features and extensions to a `VkDeviceCreateInfo`. A feature is set in a structure of its chain that
/// has it, so those must not be constant. It then points into the host, until that is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_host_enable(
    host: Option<&mut MaxrecHost>,
    device_create_info: *mut c_void,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let MaxrecHost { host, enabled } = required(host, "host")?;
        // SAFETY: the pointer rule, and the host keeps what the structure points to.
        enabled.push(unsafe {
            host.enable_in_place(required(
                device_create_info.cast::<vk::DeviceCreateInfo>().as_mut(),
                "device_create_info",
            )?)
        });
        Ok(())
    })
}

/// Frees a host.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_host_free(host: Option<Box<MaxrecHost>>) {
    drop(host);
}

/// Fails with `MAXREC_ERROR_HOST` if a pipeline is past a limit of a device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_check(
    pipeline: Option<&MaxrecPipeline>,
    limits: *const MaxrecDeviceLimits,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        // SAFETY: the pointer rule.
        let limits = DeviceLimits::from_c(unsafe { read(limits, "limits", || DeviceLimits::default().to_c()) }?)?;
        let mut steps = required(pipeline, "pipeline")?.0.steps().iter();
        Ok(steps
            .try_for_each(|step| limits.check(&step.layout, step.modules.iter().map(|module| &module.reflection)))?)
    })
}
