//! The buffers, textures and images that a module binds.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use maxrec::{ConstantBuffer, Handle, HandleArray, HandlePart, Image, StorageBuffer, Texture};

use crate::convert::{FromC, ToC, field, mirror};
use crate::error::{Result, produce, required};
use crate::*;

/// One term of a handle: `(word & mask) << shift`. An absent one has the slot `MAXREC_NONE` and the mask 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecHandlePart {
    pub word: MaxrecConstantWord,
    pub mask: u32,
    pub shift: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecHandle {
    pub parts: [MaxrecHandlePart; 2],
    pub literal: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecHandleArray {
    /// The number of descriptors, or 0 if it is one descriptor and no array.
    pub count: u32,
    pub stride: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecConstantBuffer {
    pub size: u32,
    pub binding: MaxrecBinding,
    pub slot: u32,
    pub bytes: u32,
    pub indexed: MaxrecBool,
}

mirror!(ConstantBuffer -> MaxrecConstantBuffer {
    binding, slot, bytes, indexed
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecStorageBuffer {
    pub size: u32,
    pub binding: MaxrecBinding,
    pub pointer: MaxrecConstantWord,
    pub alignment: u32,
    pub access: MaxrecAccess,
    pub views: MaxrecViews,
    /// The number of a buffer that is no memory of the guest, or else `MAXREC_NONE`.
    pub own: u32,
}

mirror!(StorageBuffer -> MaxrecStorageBuffer {
    binding, pointer, alignment, access, views, own
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecTexture {
    pub size: u32,
    pub binding: MaxrecBinding,
    pub sampler: MaxrecBinding,
    pub sampled: MaxrecBool,
    pub separate: MaxrecBool,
    pub handle: MaxrecHandle,
    pub array: MaxrecHandleArray,
    pub kind: MaxrecTextureKind,
    pub number: MaxrecNumberType,
    pub compare: MaxrecBool,
    pub multisample: MaxrecBool,
    pub rectangle: MaxrecBool,
    /// Unless `MAXREC_NONE`, a SNORM format that the host lacks. Bind a view of signed integers of the same size.
    pub snorm: MaxrecImageFormat,
    pub pooled: MaxrecBool,
    pub scaling: MaxrecScaling,
}

mirror!(Texture -> MaxrecTexture {
    binding, sampler, sampled, separate, handle, array, kind, number, compare, multisample, rectangle, snorm, pooled, scaling });

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecImage {
    pub size: u32,
    pub binding: MaxrecBinding,
    pub handle: MaxrecHandle,
    pub array: MaxrecHandleArray,
    pub kind: MaxrecTextureKind,
    pub number: MaxrecNumberType,
    pub format: MaxrecImageFormat,
    pub access: MaxrecAccess,
    pub pooled: MaxrecBool,
    pub scaling: MaxrecScaling,
}

mirror!(Image -> MaxrecImage {
    binding, handle, array, kind, number, format, access, pooled, scaling });

impl ToC<MaxrecHandlePart> for Option<HandlePart> {
    fn to_c(&self) -> MaxrecHandlePart {
        match self {
            Some(part) => MaxrecHandlePart { word: part.word.to_c(), mask: part.mask, shift: part.shift.into() },
            None => MaxrecHandlePart { word: MaxrecConstantWord { slot: MAXREC_NONE, offset: 0 }, mask: 0, shift: 0 },
        }
    }
}

impl FromC<MaxrecHandlePart> for Option<HandlePart> {
    fn from_c(MaxrecHandlePart { word, mask, shift }: MaxrecHandlePart) -> Result<Self> {
        let part = || Ok(HandlePart { word: FromC::from_c(word)?, mask, shift: field(shift, "shift")? });
        (word.slot != MAXREC_NONE).then(part).transpose()
    }
}

impl ToC<MaxrecHandle> for Handle {
    fn to_c(&self) -> MaxrecHandle {
        MaxrecHandle { parts: self.parts.to_c(), literal: self.literal }
    }
}

impl ToC<MaxrecHandleArray> for Option<HandleArray> {
    fn to_c(&self) -> MaxrecHandleArray {
        let HandleArray { count, stride } = self.unwrap_or(HandleArray { count: 0, stride: 0 });
        MaxrecHandleArray { count, stride }
    }
}

/// Computes a handle from the words that `read` gives. `offset` is 0, or an element's index times its array's stride.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_handle_evaluate(
    handle: Option<&MaxrecHandle>,
    offset: u32,
    read: Option<unsafe extern "C" fn(context: *mut c_void, word: MaxrecConstantWord) -> u32>,
    context: *mut c_void,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let (given, read) = (required(handle, "handle")?, required(read, "read")?);
        let mut handle = Handle::default();
        (handle.parts, handle.literal) = (field(given.parts, "parts")?, given.literal);
        // SAFETY: the caller's function takes the caller's context.
        Ok(handle.element(1, offset).evaluate(|word| unsafe { read(context, word.to_c()) }))
    })
}
