//! What the host can do.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use maxrec::{Features, Profile};

use crate::convert::{FromC, ToC, mirror, unknown};
use crate::error::{Result, guard, produce, required};
use crate::growable::{read, write};
use crate::text::{from_json, to_json};
use crate::*;

/// What the host can do. Start from `maxrec_profile_preset`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecProfile {
    pub size: u32,
    pub spirv: MaxrecSpirvVersion,
    pub features: MaxrecFeatures,
    pub subgroup_size: u32,
    pub subgroup_stages: MaxrecStages,
    pub faults: MaxrecFaults,
    pub shared_bytes: u32,
    pub clip_distances: u32,
    pub storage_alignment: u32,
    pub portable: MaxrecBool,
}

mirror!(Profile <-> MaxrecProfile {
    spirv, features, subgroup_size, subgroup_stages, faults, shared_bytes, clip_distances, storage_alignment, portable
});

/// `profile` must follow the pointer rule.
pub(crate) unsafe fn read_profile(profile: *const MaxrecProfile) -> Result<Profile> {
    // SAFETY: the pointer rule.
    Profile::from_c(unsafe { read(profile, "profile", || Profile::default().to_c()) }?)
}

/// Gives the preset `desktop`, `mobile`, `moltenvk`, `minimal`, `portable` or `webgpu`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_profile_preset(
    name: *const c_char,
    result: *mut MaxrecProfile,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe {
        let name = required((!name.is_null()).then(|| CStr::from_ptr(name)), "name")?.to_string_lossy();
        let preset = Profile::PRESETS.iter().find(|(known, _)| *known == name);
        write(result, preset.ok_or_else(|| unknown(name, "preset"))?.1.to_c())
    })
}

/// Reads a profile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_profile_from_json(
    json: *const c_char,
    length: usize,
    result: *mut MaxrecProfile,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, from_json::<Profile>(json, length)?.to_c()) })
}

/// Writes a profile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_profile_to_json(
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || to_json(&unsafe { read_profile(profile) }?))
}

/// Whether a set holds a feature.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_features_has(features: MaxrecFeatures, feature: MaxrecFeature) -> bool {
    features.bits().unbounded_shr(feature) & 1 != 0
}

/// The same set, with or without a feature.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_features_with(
    features: MaxrecFeatures,
    feature: MaxrecFeature,
    enabled: bool,
) -> MaxrecFeatures {
    let mut features = Features::from_bits_retain(features.bits());
    features.set(Features::from_bits_retain(1u128.unbounded_shl(feature)), enabled);
    features.to_c()
}
