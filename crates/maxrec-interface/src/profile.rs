//! What the host can do.

use crate::{Features, Stages};

data! {
    /// A version of SPIR-V.
    #[derive(Copy, PartialOrd, Ord)]
    #[non_exhaustive]
    pub enum SpirvVersion {
        /// The newest that Vulkan 1.1 accepts.
        #[cfg_attr(feature = "serde", serde(rename = "1.3"))]
        V1_3 = 3,
        /// Accepted by Vulkan 1.1 with `VK_KHR_spirv_1_4`.
        #[cfg_attr(feature = "serde", serde(rename = "1.4"))]
        V1_4,
        /// The newest that Vulkan 1.2 accepts.
        #[cfg_attr(feature = "serde", serde(rename = "1.5"))]
        V1_5,
        /// The newest that Vulkan 1.3 accepts.
        #[cfg_attr(feature = "serde", serde(rename = "1.6"))]
        V1_6,
    }

    /// What the host can do. A module declares nothing that its profile lacks.
    #[non_exhaustive]
    pub struct Profile {
        /// The version of the modules.
        pub spirv: SpirvVersion,
        /// The optional features that are enabled on the device.
        pub features: Features,
        /// Lanes in a subgroup: a power of two from 4 to 128.
        pub subgroup_size: u32,
        /// The stages that have subgroup operations.
        pub subgroup_stages: Stages,
    }
}

impl Profile {
    /// Vulkan 1.3 with the features that current NVIDIA, AMD and Intel drivers share, and 32-lane subgroups.
    pub const fn desktop() -> Self {
        let denormals = Features::FLOAT32_FLUSH.union(Features::FLOAT32_DENORMALS).union(Features::FLOAT64_DENORMALS);
        Self {
            spirv: SpirvVersion::V1_6,
            features: Features::all().difference(denormals),
            subgroup_size: 32,
            subgroup_stages: Stages::all(),
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::desktop()
    }
}
