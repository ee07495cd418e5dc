//! What drivers are known to get wrong, which no query tells.

use ash::vk::DriverId as Driver;
use maxrec::{Features, Workarounds};

/// A bug of some drivers, and the way round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KnownBug {
    /// The drivers that have it.
    pub drivers: &'static [Driver],
    /// What modules do about it.
    pub workarounds: Workarounds,
    /// The features that modules do without.
    pub unusable: Features,
    /// Where it is known from.
    pub source: &'static str,
}

const fn bug(drivers: &'static [Driver], workarounds: Workarounds, source: &'static str) -> KnownBug {
    KnownBug { drivers, workarounds, unusable: Features::empty(), source }
}

const RYUJINX: &str = "the capabilities of Ryujinx's Vulkan back end, October 2024";
const EDEN: &str = "the drivers for which Eden sets a workaround, August 2026";

const INTEL_WINDOWS: Driver = Driver::INTEL_PROPRIETARY_WINDOWS;

const FLOAT_CONTROLS: Features = Features::FLOAT32_SPECIALS
    .union(Features::FLOAT64_SPECIALS)
    .union(Features::FLOAT32_FLUSH)
    .union(Features::FLOAT32_DENORMALS)
    .union(Features::FLOAT64_DENORMALS)
    .union(Features::FLOAT32_NEAREST);

/// All that [`Host::query`](crate::Host::query) knows of. Only those of lavapipe and SwiftShader have been seen by this project.
pub const KNOWN_BUGS: &[KnownBug] = &[
    bug(&[INTEL_WINDOWS, Driver::INTEL_OPEN_SOURCE_MESA], Workarounds::DIVERGENT_BARRIER, RYUJINX),
    bug(&[INTEL_WINDOWS, Driver::AMD_PROPRIETARY], Workarounds::GATHER_ROUNDING, RYUJINX),
    bug(&[INTEL_WINDOWS], Workarounds::FRONT_FACING, RYUJINX),
    bug(&[INTEL_WINDOWS], Workarounds::CLAMP, EDEN),
    bug(&[Driver::QUALCOMM_PROPRIETARY], Workarounds::VECTOR_INDEX, RYUJINX),
    bug(&[Driver::QUALCOMM_PROPRIETARY], Workarounds::POSITION_BLOCK, "Ryujinx's pull request 5576"),
    KnownBug {
        unusable: Features::BUFFER_ALIASING.union(FLOAT_CONTROLS),
        ..bug(&[Driver::QUALCOMM_PROPRIETARY], Workarounds::empty(), EDEN)
    },
    bug(&[Driver::AMD_PROPRIETARY, Driver::AMD_OPEN_SOURCE, Driver::SAMSUNG_PROPRIETARY], Workarounds::DEMOTE, EDEN),
    bug(&[Driver::NVIDIA_PROPRIETARY], Workarounds::BIT_FIELDS, EDEN),
    bug(&[Driver::MOLTENVK], Workarounds::FAST_DIVISION, RYUJINX),
    bug(
        &[Driver::MOLTENVK],
        Workarounds::TESSELLATED_TRIANGLES,
        "MoltenVK's features of the portability subset, August 2026",
    ),
    bug(
        &[Driver::GOOGLE_SWIFTSHADER],
        Workarounds::LOOP_EXIT_VALUES.union(Workarounds::EXP_LOG_NANS),
        "this project's cases",
    ),
    bug(&[Driver::MESA_LLVMPIPE], Workarounds::DOUBLE_ROUNDING, "this project's cases, on Mesa 26.2"),
];
