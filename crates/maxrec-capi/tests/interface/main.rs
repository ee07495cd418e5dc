//! Calls the C interface as a C program would.

#![allow(unsafe_code, reason = "this calls the C interface")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "every pointer is null or comes from a live value")]
#![allow(clippy::unwrap_used, reason = "these are tests")]

mod arguments;
mod guest;
mod mirrors;
mod pipelines;

use std::ffi::CStr;
use std::mem::MaybeUninit;

use maxrec_capi::*;

type Outcome = Option<Box<MaxrecError>>;

#[track_caller]
fn succeed(outcome: Outcome) {
    assert_eq!(outcome.map(|error| failure(Some(error))), None);
}

#[track_caller]
fn failure(outcome: Outcome) -> (MaxrecErrorKind, String) {
    let error = outcome.unwrap();
    let found = (error.kind, unsafe { CStr::from_ptr(error.message) }.to_str().unwrap().to_owned());
    unsafe { maxrec_error_free(Some(error)) };
    found
}

#[track_caller]
fn result<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> Outcome) -> T {
    let mut result = MaybeUninit::uninit();
    succeed(call(Some(&mut result)));
    unsafe { result.assume_init() }
}

#[track_caller]
fn filled<T>(call: impl FnOnce(*mut T) -> Outcome) -> T {
    let mut result = MaybeUninit::<T>::zeroed();
    unsafe { result.as_mut_ptr().cast::<u32>().write(size_of::<T>() as u32) };
    succeed(call(result.as_mut_ptr()));
    unsafe { result.assume_init() }
}

fn text(call: impl FnOnce(Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>) -> Outcome) -> String {
    let text = result(call).unwrap();
    let found = unsafe { CStr::from_ptr(text.bytes) }.to_str().unwrap().to_owned();
    assert_eq!(found.len(), text.length);
    unsafe { maxrec_text_free(Some(text)) };
    found
}

fn new_request(stage: maxrec::Stage) -> Box<MaxrecRequest> {
    result(|out| maxrec_request_new(stage as u32, out)).unwrap()
}

fn import(request: &maxrec::Request) -> Box<MaxrecRequest> {
    let json = serde_json::json!({ "version": 1, "request": request }).to_string();
    result(|out| unsafe { maxrec_request_from_json(json.as_ptr().cast(), json.len(), out) }).unwrap()
}

fn desktop() -> MaxrecProfile {
    filled(|out| unsafe { maxrec_profile_preset(c"desktop".as_ptr(), out) })
}
