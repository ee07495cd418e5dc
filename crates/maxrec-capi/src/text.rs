//! Text that crosses the interface.

use std::ffi::{CString, c_char};

use maxrec::Stored;

use crate::error::{Failure, Result, required};

/// UTF-8 that the library has made. Free it with `maxrec_text_free`.
#[repr(C)]
pub struct MaxrecText {
    /// The bytes, with a NUL after them.
    pub bytes: *const c_char,
    /// Their number, without the NUL.
    pub length: usize,
}

/// Frees a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_text_free(text: Option<Box<MaxrecText>>) {
    if let Some(text) = text {
        // SAFETY: `new_text` made the bytes with `into_raw`.
        drop(unsafe { CString::from_raw(text.bytes.cast_mut()) });
    }
}

pub(crate) fn to_json(value: &impl Stored) -> Result<Option<Box<MaxrecText>>> {
    new_text(value.to_json())
}

pub(crate) fn new_text(text: String) -> Result<Option<Box<MaxrecText>>> {
    let text = CString::new(text).map_err(|error| Failure::argument(error.to_string()))?;
    Ok(Some(Box::new(MaxrecText { length: text.count_bytes(), bytes: text.into_raw() })))
}

/// `json` must follow the pointer rule.
pub(crate) unsafe fn from_json<T: Stored>(json: *const c_char, length: usize) -> Result<T> {
    required((!json.is_null()).then_some(()), "json")?;
    // Other libraries take -1 to mean "up to the NUL".
    if isize::try_from(length).is_err() {
        return Err(Failure::argument(format!("length is {}, and not the length of the text", length.cast_signed())));
    }
    // SAFETY: the caller has `length` bytes.
    Ok(T::from_json(unsafe { std::slice::from_raw_parts(json.cast(), length) })?)
}
