//! Why a device cannot be used.

use ash::vk;

/// Why a device cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The instance or the device has only Vulkan 1.0.
    #[error("the instance and the device need Vulkan 1.1 or later")]
    Version,
    /// A query has failed.
    #[error("a query of the device returned {0:?}")]
    Query(vk::Result),
}
