//! The caller's choices for a device.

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
    /// Let the driver describe the code that it makes, for the project's benchmark.
    #[doc(hidden)]
    pub statistics: bool,
}
