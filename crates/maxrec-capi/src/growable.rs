//! Structs that start with their size, so that a caller's may be older or newer than the library's.

use std::ptr;

use crate::error::{Failure, Result, required};

/// A size past this was never set.
const MAX_BYTES: usize = 1 << 16;
const SIZE_BYTES: usize = size_of::<u32>();

/// # Safety
///
/// The type is `repr(C)`, starts with its size as a `u32`, ends in no padding, and holds only numbers and pointers that
/// may be null.
pub(crate) unsafe trait Growable: Copy {}

/// The caller's size. `pointer` must follow the pointer rule.
#[inline]
unsafe fn size<T: Growable>(pointer: *const T, name: &str) -> Result<usize> {
    // SAFETY: every version of the struct starts with its size.
    let size = *required(unsafe { pointer.cast::<u32>().as_ref() }, name)? as usize;
    if size == 0 || size > MAX_BYTES || !size.is_multiple_of(align_of::<T>()) {
        return Err(Failure::argument(format!("{name}->size is {size}, and not the size of the struct")));
    }
    Ok(size)
}

/// Reads a struct. The fields that an older caller lacks come from `rest`. `from` must follow the pointer rule.
#[inline]
pub(crate) unsafe fn read<T: Growable>(from: *const T, name: &str, rest: impl FnOnce() -> T) -> Result<T> {
    // SAFETY: the caller has `size` bytes. They hold whole fields, each valid as it is.
    unsafe {
        let size = size(from, name)?;
        if size < size_of::<T>() {
            let mut value = rest();
            ptr::copy_nonoverlapping(from.cast::<u8>(), (&raw mut value).cast(), size);
            return Ok(value);
        }
        let newer = std::slice::from_raw_parts(from.add(1).cast::<u8>(), size - size_of::<T>());
        if newer.iter().any(|&byte| byte != 0) {
            return Err(Failure::argument(format!("{name} sets a field that this version of maxrec lacks")));
        }
        Ok(from.read())
    }
}

/// Fills as much of a struct as the caller has, with zeros for newer fields. `to` must follow the pointer rule.
#[inline]
pub(crate) unsafe fn write<T: Growable>(to: *mut T, value: T) -> Result<()> {
    // SAFETY: the caller has `size` bytes, and `shared` is within both structs.
    unsafe {
        let size = size(to, "result")?;
        let (from, to, shared) = ((&raw const value).cast::<u8>(), to.cast::<u8>(), size.min(size_of::<T>()));
        ptr::copy_nonoverlapping(from.add(SIZE_BYTES), to.add(SIZE_BYTES), shared - SIZE_BYTES);
        to.add(shared).write_bytes(0, size - shared);
    }
    Ok(())
}
