//! The caller's choices for a device.

use std::path::PathBuf;
use std::time::Duration;

use maxrec::Profile;

/// How to open a device.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The most that modules may use. It is narrowed to the device, and takes the device's subgroup size. With
    /// `None`, they may use all that the device has.
    pub profile: Option<Profile>,
    /// Run under the validation layers, and fail a case for which they report an error.
    pub validate: bool,
    /// How long the device may work on one case, if not [`USUAL_TIMEOUT`](Self::USUAL_TIMEOUT).
    pub timeout: Option<Duration>,
    /// A library to open in place of the system's Vulkan loader, such as one driver's own.
    pub library: Option<PathBuf>,
    /// Let the driver describe the code that it makes, for the project's benchmark.
    #[doc(hidden)]
    pub statistics: bool,
}

impl Settings {
    /// A software driver compiles shaders within this time too.
    pub const USUAL_TIMEOUT: Duration = Duration::from_secs(300);
}
