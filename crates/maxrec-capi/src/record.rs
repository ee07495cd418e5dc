//! All that has shaped a translation.

use std::ffi::c_char;
use std::hash::BuildHasher;
use std::mem::MaybeUninit;

use maxrec::{Guest, Profile, Record, Request};
use rustc_hash::FxBuildHasher;

use crate::error::{Result, produce, required};
use crate::guest::Callbacks;
use crate::profile::read_profile;
use crate::text::{from_json, to_json};
use crate::*;

pub struct MaxrecRecord(pub(crate) Record);

/// Runs one of a record's checks. `guest` and `profile` must keep to the pointer rule.
unsafe fn check(
    holds: fn(&Record, &Request, &dyn Guest, &Profile) -> bool,
    record: Option<&MaxrecRecord>,
    request: Option<&MaxrecRequest>,
    guest: *const MaxrecGuest,
    profile: *const MaxrecProfile,
) -> Result<bool> {
    let (record, request) = (&required(record, "record")?.0, &required(request, "request")?.0);
    // SAFETY: the pointer rule.
    let (guest, profile) = unsafe { (Callbacks::read(guest)?, read_profile(profile)?) };
    guest.ask(|guest| holds(record, request, guest, &profile))
}

/// Gives whether translating now would give the same as it did then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_record_holds(
    record: Option<&MaxrecRecord>,
    request: Option<&MaxrecRequest>,
    guest: *const MaxrecGuest,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<bool>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || unsafe { check(Record::holds, record, request, guest, profile) })
}

/// As `maxrec_record_holds`, for a caller who knows that the code has not changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_record_holds_for_same_code(
    record: Option<&MaxrecRecord>,
    request: Option<&MaxrecRequest>,
    guest: *const MaxrecGuest,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<bool>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || unsafe { check(Record::holds_for_same_code, record, request, guest, profile) })
}

/// Gives whether two records are equal, and so their translations.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_record_equal(
    record: Option<&MaxrecRecord>,
    other: Option<&MaxrecRecord>,
    result: Option<&mut MaybeUninit<bool>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(required(record, "record")?.0 == required(other, "other")?.0))
}

/// Gives a hash for tables in memory. It may differ between releases and machines, and does not replace equality.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_record_hash(
    record: Option<&MaxrecRecord>,
    result: Option<&mut MaybeUninit<u64>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(FxBuildHasher.hash_one(&required(record, "record")?.0)))
}

/// Gives the output version that made a record. A stored module is stale if `maxrec_output_version` differs.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_record_output_version(
    record: Option<&MaxrecRecord>,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(required(record, "record")?.0.output_version()))
}

/// Copies a record, so that it outlives its translation.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_record_clone(
    record: Option<&MaxrecRecord>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecRecord>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecRecord(required(record, "record")?.0.clone())))))
}

/// Reads a record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_record_from_json(
    json: *const c_char,
    length: usize,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecRecord>>>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || Ok(Some(Box::new(MaxrecRecord(unsafe { from_json(json, length) }?)))))
}

/// Writes a record.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_record_to_json(
    record: Option<&MaxrecRecord>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || to_json(&required(record, "record")?.0))
}

/// Frees a record that was copied or read. That of a translation is freed with it.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_record_free(record: Option<Box<MaxrecRecord>>) {
    drop(record);
}
