//! The instance, the device and its queue.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use ash::ext::debug_utils;
use ash::vk;
use maxrec::Features;
use maxrec_device::Host;

use crate::error::driver;
use crate::{Error, Settings};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// The first validation error since it was last taken.
type Report = Mutex<Option<String>>;

pub(crate) struct Instance {
    pub(crate) raw: ash::Instance,
    messenger: Option<(debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    report: Arc<Report>,
    /// Keeps the loader open.
    entry: ash::Entry,
    /// A device is still at work, so nothing may be freed.
    abandoned: bool,
}

pub(crate) struct Device {
    pub(crate) raw: ash::Device,
    pub(crate) instance: Instance,
    pub(crate) physical: vk::PhysicalDevice,
    pub(crate) queue: vk::Queue,
    pub(crate) queue_family: u32,
    pub(crate) name: String,
    pub(crate) host: Host,
    pub(crate) enabled: vk::PhysicalDeviceFeatures,
    pub(crate) limits: vk::PhysicalDeviceLimits,
    pub(crate) memory: vk::PhysicalDeviceMemoryProperties,
    /// The queue binds sparse memory.
    pub(crate) sparse_queue: bool,
    pub(crate) has_last_provoking: bool,
    /// An index can restart a list of primitives, and a list of patches.
    pub(crate) restarts_lists: [bool; 2],
    /// How long it may work on one case.
    pub(crate) timeout: Duration,
    /// What every pipeline is created with.
    pub(crate) pipeline_flags: vk::PipelineCreateFlags,
    /// Submitted work never finished. What it uses is leaked, and the device serves no further case.
    pub(crate) lost: Cell<bool>,
    /// What the driver took to create the last pipeline.
    pub(crate) pipeline_time: Cell<Duration>,
}

impl Instance {
    fn new(&Settings { validate, ref library, .. }: &Settings) -> Result<Self, Error> {
        // SAFETY: the system's Vulkan loader is trusted to be one, and so is the caller's.
        let entry = unsafe { library.as_ref().map_or_else(|| ash::Entry::load(), |path| ash::Entry::load_from(path)) }
            .map_err(|error| Error::Unavailable(format!("the Vulkan loader is not installed: {error}")))?;
        let application = vk::ApplicationInfo::default().application_name(c"maxrec").api_version(vk::API_VERSION_1_3);
        let (layers, extensions) =
            ([VALIDATION_LAYER.as_ptr()], [debug_utils::NAME.as_ptr(), ash::ext::layer_settings::NAME.as_ptr()]);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The layers would stop reporting an error after ten times, and later cases would pass.
        let mut no_limit =
            vk::LayerSettingEXT::default().layer_name(VALIDATION_LAYER).setting_name(c"enable_message_limit");
        (no_limit.ty, no_limit.value_count) = (vk::LayerSettingTypeEXT::BOOL32, 1);
        no_limit.p_values = std::ptr::from_ref(&vk::FALSE).cast();
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(std::slice::from_ref(&no_limit));
        if validate {
            info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions).push_next(&mut settings);
        }
        // SAFETY: `info` points only at locals and constants.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_LAYER_NOT_PRESENT => {
                Error::Unavailable(format!("the validation layers, {VALIDATION_LAYER:?}, are not installed"))
            }
            _ => Error::Unavailable(format!("no Vulkan driver could be started ({result:?})")),
        })?;

        let mut instance = Self { raw, messenger: None, report: Arc::default(), entry, abandoned: false };
        if validate {
            let utils = debug_utils::Instance::new(&instance.entry, &instance.raw);
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
                .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
                .pfn_user_callback(Some(record_error))
                .user_data(Arc::as_ptr(&instance.report).cast_mut().cast());
            // SAFETY: the extension is enabled, and the report outlives the messenger.
            let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) }.map_err(driver)?;
            instance.messenger = Some((utils, messenger));
        }
        Ok(instance)
    }

    /// The first Vulkan 1.3 device, with a queue family for both graphics and compute.
    fn choose(&self) -> Option<(vk::PhysicalDevice, u32, vk::QueueFlags)> {
        // SAFETY: these are queries of the instance's own devices.
        unsafe {
            self.raw.enumerate_physical_devices().ok()?.into_iter().find_map(|physical| {
                let version = self.raw.get_physical_device_properties(physical).api_version;
                let mut families = (0..).zip(self.raw.get_physical_device_queue_family_properties(physical));
                let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
                let (index, family) = families.find(|(_, family)| family.queue_flags.contains(both))?;
                (version >= vk::API_VERSION_1_3).then_some((physical, index, family.queue_flags))
            })
        }
    }
}

unsafe extern "system" fn record_error(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    report: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer gives valid data, and `report` is the messenger's user data.
    let (texts, report) =
        unsafe { ([(*data).message_id_name_as_c_str(), (*data).message_as_c_str()], &*report.cast::<Report>()) };
    report.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| {
        let [id, message] = texts.map(|text| text.unwrap_or_default().to_string_lossy());
        format!("{id}: {}", message.split_whitespace().collect::<Vec<_>>().join(" "))
    });
    vk::FALSE
}

impl Device {
    pub(crate) fn open(settings: &Settings) -> Result<Self, Error> {
        let instance = Instance::new(settings)?;
        let (physical, queue_family, queue_flags) =
            instance.choose().ok_or_else(|| Error::Unavailable("no device has Vulkan 1.3".into()))?;

        // SAFETY: these are queries of one of the instance's devices.
        let (host, properties, offered, memory) = unsafe {
            let raw = &instance.raw;
            let host = Host::query(raw, vk::API_VERSION_1_3, physical)
                .map_err(|error| Error::Unavailable(error.to_string()))?;
            (
                host,
                raw.get_physical_device_properties(physical),
                raw.get_physical_device_features(physical),
                raw.get_physical_device_memory_properties(physical),
            )
        };
        let host = settings.profile.iter().fold(host, Host::narrowed);

        // These are for the cases' own state, and allow a module nothing more.
        let sparse = |switch| if host.profile().has(Features::SPARSE_RESIDENCY) { switch } else { vk::FALSE };
        let enabled = vk::PhysicalDeviceFeatures {
            independent_blend: offered.independent_blend,
            large_points: offered.large_points,
            sparse_binding: sparse(offered.sparse_binding),
            sparse_residency_image2_d: sparse(offered.sparse_residency_image2_d),
            sparse_residency_image3_d: sparse(offered.sparse_residency_image3_d),
            ..Default::default()
        };
        let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let mut statistics =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let mut extensions = Vec::new();
        let mut provoking = vk::PhysicalDeviceProvokingVertexFeaturesEXT::default();
        let mut list_restart = vk::PhysicalDevicePrimitiveTopologyListRestartFeaturesEXT::default();
        // SAFETY: these are queries of one of the instance's devices, which passes over a structure that it does not know.
        let listed = unsafe {
            let mut chain =
                vk::PhysicalDeviceFeatures2::default().push_next(&mut provoking).push_next(&mut list_restart);
            instance.raw.get_physical_device_features2(physical, &mut chain);
            instance.raw.enumerate_device_extension_properties(physical).map_err(driver)?
        };
        (provoking.p_next, list_restart.p_next) = (std::ptr::null_mut(), std::ptr::null_mut());
        let mut enable = |name: &'static CStr| {
            let is_listed = listed.iter().any(|it| it.extension_name_as_c_str() == Ok(name));
            extensions.extend(is_listed.then_some(name.as_ptr()));
            is_listed
        };
        let has_last_provoking =
            provoking.provoking_vertex_last == vk::TRUE && enable(ash::ext::provoking_vertex::NAME);
        let restarts =
            [list_restart.primitive_topology_list_restart, list_restart.primitive_topology_patch_list_restart];
        let has_restart = restarts[0] == vk::TRUE && enable(ash::ext::primitive_topology_list_restart::NAME);
        let has_statistics = settings.statistics && enable(ash::khr::pipeline_executable_properties::NAME);
        provoking.transform_feedback_preserves_provoking_vertex &=
            u32::from(host.profile().has(Features::TRANSFORM_FEEDBACK));

        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&enabled)
            .enabled_extension_names(&extensions)
            .push_next(&mut rendering);
        let mut pipeline_flags = vk::PipelineCreateFlags::empty();
        info = if has_last_provoking { info.push_next(&mut provoking) } else { info };
        info = if has_restart { info.push_next(&mut list_restart) } else { info };
        if has_statistics {
            info = info.push_next(&mut statistics);
            pipeline_flags = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR;
        }
        // SAFETY: `info` points at locals.
        let raw =
            unsafe { host.enable(info, |info| instance.raw.create_device(physical, info, None)) }.map_err(driver)?;

        let device = Self {
            // SAFETY: the device was created with this queue.
            queue: unsafe { raw.get_device_queue(queue_family, 0) },
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
            enabled,
            limits: properties.limits,
            sparse_queue: queue_flags.contains(vk::QueueFlags::SPARSE_BINDING),
            pipeline_flags,
            has_last_provoking,
            restarts_lists: restarts.map(|it| has_restart && it == vk::TRUE),
            timeout: settings.timeout.unwrap_or(Settings::USUAL_TIMEOUT),
            lost: Cell::new(false),
            pipeline_time: Cell::default(),
            raw,
            instance,
            physical,
            queue_family,
            host,
            memory,
        };
        device.take_validation_errors()?;
        Ok(device)
    }

    /// Fails if the validation layers have reported an error since the last call.
    pub(crate) fn take_validation_errors(&self) -> Result<(), Error> {
        let first = self.instance.report.lock().unwrap_or_else(PoisonError::into_inner).take();
        first.map_or(Ok(()), |message| Err(Error::Validation(message)))
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.instance.abandoned = self.lost.get();
        if !self.instance.abandoned {
            // SAFETY: every job borrowed the device, so all have finished and freed their objects.
            unsafe { self.raw.destroy_device(None) };
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.abandoned {
            std::mem::forget((self.entry.clone(), self.report.clone()));
            return;
        }
        // SAFETY: the instance's only device, if it has one, is destroyed.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
