//! What the host can do.

use crate::{Error, ErrorKind, Features, Stages, Workarounds};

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
    ///
    /// ```
    /// use maxrec::{Features, Profile};
    ///
    /// let mut profile = Profile::desktop();
    /// profile.features.remove(Features::FLOAT64);
    /// profile.subgroup_size = 64;
    /// profile.validate()?;
    /// assert!(profile.has(Features::INT64) && !profile.has(Features::FLOAT64));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[cfg_attr(feature = "serde", serde(default))]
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
        /// The workarounds that the driver needs.
        #[doc(alias = "workarounds", alias = "quirks")]
        pub faults: Workarounds,
        /// `maxComputeSharedMemorySize`: at least 16 KiB.
        pub shared_bytes: u32,
        /// `maxClipDistances`.
        pub clip_distances: u32,
        /// `minStorageBufferOffsetAlignment`: a power of two up to 256.
        pub storage_alignment: u32,
        /// Modules keep to the dialect of SPIR-V that naga reads rightly, and samplers are bound apart from textures.
        pub portable: bool,
    }
}

impl SpirvVersion {
    /// The name that SPIRV-Tools gives to the first Vulkan that takes it.
    pub const fn target_environment(self) -> &'static str {
        match self {
            Self::V1_3 => "vulkan1.1",
            Self::V1_4 => "vulkan1.1spv1.4",
            Self::V1_5 => "vulkan1.2",
            Self::V1_6 => "vulkan1.3",
        }
    }
}

/// The union of some features, in a constant.
macro_rules! features {
    ($($name:ident)*) => {
        Features::empty()$(.union(Features::$name))*
    };
}

/// The features that nothing can stand in for.
const IRREPLACEABLE: Features = features!(
    GEOMETRY TESSELLATION LATE_POINT_SIZE CLIP_DISTANCE MULTI_VIEWPORT SAMPLE_SHADING VERTEX_STORES FRAGMENT_STORES
    CUBE_ARRAY IMAGE_EXTENDED_FORMATS TRANSFORM_FEEDBACK GEOMETRY_STREAMS DUAL_SOURCE
);

impl Profile {
    /// The presets, each with its name.
    pub const PRESETS: &[(&str, Self)] = &[
        ("desktop", Self::desktop()),
        ("mobile", Self::mobile()),
        ("minimal", Self::minimal()),
        ("portable", Self::portable()),
        ("moltenvk", Self::moltenvk()),
        ("webgpu", Self::webgpu()),
    ];

    /// Vulkan 1.3 with what NVIDIA from Turing, AMD from RDNA 2 and Intel from Xe2 share. A compute pipeline must
    /// require subgroups of 32 lanes.
    pub const fn desktop() -> Self {
        let unshared = features!(
            FLOAT32_FLUSH FLOAT32_DENORMALS FLOAT64_DENORMALS FLOAT16_ATOMIC_ADD FLOAT16_ATOMIC_MIN_MAX VIEWPORT_MASK
            SHARED_INT64_ATOMICS FLOAT32_NEAREST FLOAT32_ATOMIC_ADD FRAGMENT_INTERLOCK
        );
        Self {
            spirv: SpirvVersion::V1_6,
            features: Features::all().difference(unshared),
            subgroup_size: 32,
            subgroup_stages: Stages::all(),
            faults: Workarounds::empty(),
            shared_bytes: 48 << 10,
            storage_alignment: 64,
            ..Self::minimal()
        }
    }

    /// Vulkan 1.1 as on Adreno 6xx and later, under Qualcomm's driver or Turnip: fp16, but no float controls, fp64, int64
    /// or descriptor aliasing. It suits subgroups of any size.
    pub const fn mobile() -> Self {
        let optional = features!(
            DRAW_PARAMETERS FLOAT16 INT8 INT16 STORAGE_16BIT GATHER_EXTENDED SCALAR_LAYOUT
            IMAGE_READ_WITHOUT_FORMAT IMAGE_WRITE_WITHOUT_FORMAT DYNAMIC_INDEXING
            SUBGROUP_VOTE SUBGROUP_BALLOT SUBGROUP_SHUFFLE SUBGROUP_QUAD
        );
        Self {
            features: IRREPLACEABLE.union(optional),
            subgroup_size: 16,
            subgroup_stages: Stages::FRAGMENT.union(Stages::COMPUTE),
            faults: Workarounds::VECTOR_INDEX.union(Workarounds::CONSTANT_BOUNDS).union(Workarounds::POSITION_BLOCK),
            ..Self::minimal()
        }
    }

    /// MoltenVK 1.4 on Apple silicon: no geometry stage, transform feedback or fp64. See
    /// [`Options::emulate_stages`](crate::Options::emulate_stages).
    pub const fn moltenvk() -> Self {
        let absent = features!(GEOMETRY TRANSFORM_FEEDBACK GEOMETRY_STREAMS);
        let optional = features!(
            VERTEX_LAYER DEMOTE INT64 STORAGE_8BIT FLOAT32_SPECIALS FLOAT32_NEAREST FUSED_MULTIPLY_ADD MIN_LOD
            NON_UNIFORM_INDEXING DEVICE_ADDRESSES ZERO_WORKGROUP_MEMORY SNORM_BUFFERS FRAGMENT_INTERLOCK
        );
        let metal = Workarounds::FAST_DIVISION.union(Workarounds::TESSELLATED_TRIANGLES);
        Self {
            spirv: SpirvVersion::V1_5,
            features: Self::mobile().features.union(optional).difference(absent),
            subgroup_size: 32,
            faults: metal.union(Workarounds::CONSTANT_BOUNDS),
            storage_alignment: 16,
            ..Self::mobile()
        }
    }

    /// Vulkan 1.1 with no optional feature that has a fallback.
    pub const fn minimal() -> Self {
        Self {
            spirv: SpirvVersion::V1_3,
            features: IRREPLACEABLE,
            subgroup_size: 4,
            subgroup_stages: Stages::empty(),
            faults: Workarounds::CONSTANT_BOUNDS,
            shared_bytes: 32 << 10,
            clip_distances: 8,
            storage_alignment: 256,
            portable: false,
        }
    }

    /// What naga reads rightly, and can write as WGSL, MSL, HLSL and GLSL.
    pub const fn portable() -> Self {
        let features = features!(
            CLIP_DISTANCE SAMPLE_SHADING VERTEX_STORES FRAGMENT_STORES CUBE_ARRAY IMAGE_EXTENDED_FORMATS DUAL_SOURCE
        );
        Self { features, portable: true, ..Self::minimal() }
    }

    /// [`portable`](Self::portable), less what WGSL cannot say, with WebGPU's least shared memory.
    pub const fn webgpu() -> Self {
        let (portable, absent) = (Self::portable(), features!(VERTEX_STORES));
        let faults = portable.faults.union(Workarounds::WGSL);
        Self { features: portable.features.difference(absent), faults, shared_bytes: 16 << 10, ..portable }
    }

    /// Checks that a host could have these limits.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::BadProfile`], which names the field.
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        let is_power =
            |value: u32, range: std::ops::RangeInclusive<u32>| value.is_power_of_two() && range.contains(&value);
        let reason = if !is_power(self.subgroup_size, 4..=128) {
            "subgroup_size is not a power of two from 4 to 128"
        } else if !is_power(self.storage_alignment, 1..=256) {
            "storage_alignment is not a power of two up to 256"
        } else if self.shared_bytes < 16 << 10 {
            "shared_bytes is under 16384"
        } else {
            return Ok(());
        };
        Err(ErrorKind::BadProfile(reason).into())
    }

    /// Whether modules may use all of some features, which their version and their dialect must allow too.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.usable().contains(features)
    }

    /// The features that modules may use.
    #[inline]
    pub fn usable(&self) -> Features {
        let layouts = features!(WORKGROUP_LAYOUT WORKGROUP_8BIT WORKGROUP_16BIT);
        match (self.portable, self.spirv) {
            (true, _) => self.features & const { Self::portable().features },
            (_, SpirvVersion::V1_3) => self.features - layouts,
            _ => self.features,
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::desktop()
    }
}
