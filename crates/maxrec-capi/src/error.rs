//! Errors as values, and the guard that keeps panics inside.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use maxrec::{ErrorKind, JsonError};

/// The kind of an error: a `MAXREC_ERROR_` constant.
pub type MaxrecErrorKind = u32;
/// An argument, the request, the profile or an answer of the guest is null or impossible.
pub const MAXREC_ERROR_ARGUMENT: MaxrecErrorKind = 1;
/// A text is not JSON of the expected shape or version.
pub const MAXREC_ERROR_JSON: MaxrecErrorKind = 2;
/// The guest's program is malformed.
pub const MAXREC_ERROR_PROGRAM: MaxrecErrorKind = 3;
/// The program is valid, but maxrec cannot translate it.
pub const MAXREC_ERROR_UNSUPPORTED: MaxrecErrorKind = 4;
/// The program needs something that the profile lacks.
pub const MAXREC_ERROR_HOST: MaxrecErrorKind = 5;
/// The program is past a limit.
pub const MAXREC_ERROR_LIMIT: MaxrecErrorKind = 6;
/// A bug in maxrec.
pub const MAXREC_ERROR_BUG: MaxrecErrorKind = 7;
/// A file cannot be read or written, or is damaged.
pub const MAXREC_ERROR_FILE: MaxrecErrorKind = 8;

/// A failure. Only the library makes one. Free it with `maxrec_error_free`.
#[repr(C)]
#[derive(Debug)]
pub struct MaxrecError {
    /// Its kind.
    pub kind: MaxrecErrorKind,
    /// The instruction to blame, in bytes from the first word after the program header, or `MAXREC_NONE`.
    pub address: u32,
    /// The cause, in UTF-8.
    pub message: *const c_char,
}

/// Frees an error and its message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_error_free(error: Option<Box<MaxrecError>>) {
    if let Some(error) = error {
        // SAFETY: `guard` made the message with `into_raw`.
        drop(unsafe { CString::from_raw(error.message.cast_mut()) });
    }
}

pub(crate) struct Failure {
    pub(crate) kind: MaxrecErrorKind,
    address: Option<u32>,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub(crate) fn argument(message: String) -> Self {
        Self { kind: MAXREC_ERROR_ARGUMENT, address: None, message }
    }

    /// Names the field or the callback that a value came from.
    #[cold]
    pub(crate) fn within(self, place: &str) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<maxrec::Error> for Failure {
    fn from(error: maxrec::Error) -> Self {
        use ErrorKind as K;
        let kind = match error.kind() {
            K::BadRequest(_) | K::BadProfile(_) => MAXREC_ERROR_ARGUMENT,
            K::BadHeader(_) | K::WrongStage { .. } | K::UnknownWord(_) | K::LeavesProgram(_) | K::Invalid { .. } => {
                MAXREC_ERROR_PROGRAM
            }
            K::MissingFeature(_) | K::NotPortable(_) => MAXREC_ERROR_HOST,
            K::Limit(..) => MAXREC_ERROR_LIMIT,
            K::PassOrder { .. } | K::Bug { .. } => MAXREC_ERROR_BUG,
            _ => MAXREC_ERROR_UNSUPPORTED,
        };
        Self { kind, address: error.address(), message: error.to_string() }
    }
}

impl From<maxrec_pipeline::Error> for Failure {
    fn from(error: maxrec_pipeline::Error) -> Self {
        let message = error.to_string();
        match error {
            maxrec_pipeline::Error::Translation { error, .. } => Self { message, ..error.into() },
            maxrec_pipeline::Error::Limit { .. } => Self { kind: MAXREC_ERROR_HOST, address: None, message },
            _ => Self::argument(message),
        }
    }
}

macro_rules! failures {
    ($($error:ty => $kind:ident,)*) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self { kind: $kind, address: None, message: error.to_string() }
            }
        }
    )*};
}

failures! {
    JsonError => MAXREC_ERROR_JSON,
    maxrec_cache::Error => MAXREC_ERROR_FILE,
    maxrec_device::Error => MAXREC_ERROR_HOST,
    maxrec_engine::Error => MAXREC_ERROR_PROGRAM,
}

#[inline]
pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| Failure::argument(format!("{name} is null")))
}

pub(crate) fn item<T>(list: &[T], index: u32) -> Result<&T> {
    list.get(index as usize)
        .ok_or_else(|| Failure::argument(format!("index {index} is past the end of a list of {}", list.len())))
}

#[inline]
pub(crate) fn catch<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("bug in maxrec: {}", text.unwrap_or("a panic"));
        Err(Failure { kind: MAXREC_ERROR_BUG, address: None, message })
    })
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> Option<Box<MaxrecError>> {
    let Failure { kind, address, message } = catch(body).err()?;
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default().into_raw();
    Some(Box::new(MaxrecError { kind, address: address.unwrap_or(crate::MAXREC_NONE), message }))
}

/// As [`guard`], for a function with a result, which is null, zero or false after a failure.
#[inline]
pub(crate) fn produce<T: Default>(
    result: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let result = required(result, "result")?.write(T::default());
        *result = body()?;
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = guard(|| panic!("on\0purpose")).unwrap();
        assert_eq!(error.kind, MAXREC_ERROR_BUG);
        // SAFETY: the error is alive until it is freed.
        unsafe {
            assert_eq!(std::ffi::CStr::from_ptr(error.message), c"bug in maxrec: on\\0purpose");
            maxrec_error_free(Some(error));
        }
    }
}
