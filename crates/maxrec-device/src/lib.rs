//! From a Vulkan device to a profile, and from a pipeline's layout to Vulkan's structures.
//!
//! ```no_run
//! # use ash::vk;
//! # fn open(instance: &ash::Instance, physical: vk::PhysicalDevice, info: vk::DeviceCreateInfo) -> Result<(), Box<dyn std::error::Error>> {
//! let host = unsafe { maxrec_device::Host::query(instance, vk::API_VERSION_1_1, physical)? };
//! let device = unsafe { host.enable(info, |info| instance.create_device(physical, info, None))? };
//! let profile = host.profile();
//! # Ok(()) }
//! ```

#![allow(unsafe_code, reason = "Vulkan is a C interface")]

mod chain;
mod drivers;
mod enable;
mod error;
mod host;
mod layout;
mod limits;
mod offer;
mod profile;
mod table;

pub use drivers::{KNOWN_BUGS, KnownBug};
#[doc(hidden)]
pub use enable::Enabled;
pub use error::Error;
pub use host::Host;
pub use layout::{descriptor_type, push_constant_range, set_layout_bindings, stage_flags};
