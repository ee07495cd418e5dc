//! A guest that answers through callbacks.

use std::cell::Cell;
use std::ffi::c_void;

use maxrec::{Attributes, ConstantWord, DrawParameter, Guest, Handle, PoolSizes, Stage, TextureInfo};

use crate::convert::{FromC, ToC, field, mirror};
use crate::error::{Failure, Result, required};
use crate::growable::{Growable, read};
use crate::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecTextureInfo {
    pub size: u32,
    pub kind: MaxrecTextureKind,
    pub number: MaxrecNumberType,
    pub multisample: MaxrecBool,
    /// Its format, which a host may need to know of a storage image, or `MAXREC_NONE`.
    pub format: MaxrecImageFormat,
    pub rectangle: MaxrecBool,
}

mirror!(TextureInfo <-> MaxrecTextureInfo { kind, number, multisample, format, rectangle });

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecPoolSizes {
    pub textures: u32,
    pub samplers: u32,
}

/// The questions that a translation asks. A callback writes `answer` and returns true, or returns false for "unknown".
/// A null one always means "unknown". Callbacks run on the calling thread, and must not throw or jump out.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecGuest {
    pub size: u32,
    /// The first argument of every callback.
    pub context: *mut c_void,
    /// Copies up to `length` bytes of the code region from `address` on, and returns how many there were. A piece may
    /// reach past the program's end. This is the only callback that must not be null.
    pub read_code:
        Option<unsafe extern "C" fn(context: *mut c_void, address: u32, buffer: *mut u8, length: usize) -> usize>,
    pub constant:
        Option<unsafe extern "C" fn(context: *mut c_void, word: MaxrecConstantWord, answer: *mut u32) -> bool>,
    pub handle_slot: Option<unsafe extern "C" fn(context: *mut c_void, answer: *mut u32) -> bool>,
    pub bound_slots: Option<unsafe extern "C" fn(context: *mut c_void, answer: *mut u32) -> bool>,
    /// The texture that a handle names now. If unknown, it holds floats and has the kind that the instruction states.
    /// `answer` arrives with the defaults. Write no field that lies past its `size`.
    pub texture: Option<
        unsafe extern "C" fn(context: *mut c_void, handle: *const MaxrecHandle, answer: *mut MaxrecTextureInfo) -> bool,
    >,
    pub handle_count: Option<
        unsafe extern "C" fn(context: *mut c_void, first: MaxrecConstantWord, stride: u32, answer: *mut u32) -> bool,
    >,
    /// The built-in that a word of slot 0 is to come from, as after an indirect draw. If unknown, it is read as it is.
    pub draw_parameter: Option<
        unsafe extern "C" fn(context: *mut c_void, word: MaxrecConstantWord, answer: *mut MaxrecDrawParameter) -> bool,
    >,
    pub is_misaligned:
        Option<unsafe extern "C" fn(context: *mut c_void, pointer: MaxrecConstantWord, alignment: u32) -> bool>,
    pub passed_through: Option<unsafe extern "C" fn(context: *mut c_void, answer: *mut MaxrecAttributes) -> bool>,
    /// Where the driver keeps the address of a stage's storage buffer `index`. Return false past the last.
    pub buffer_pointer: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            stage: MaxrecStage,
            index: u32,
            answer: *mut MaxrecConstantWord,
        ) -> bool,
    >,
    pub pool_sizes: Option<unsafe extern "C" fn(context: *mut c_void, answer: *mut MaxrecPoolSizes) -> bool>,
}

// SAFETY: it is `repr(C)`, and after its size it holds only pointers that may be null.
unsafe impl Growable for MaxrecGuest {}

impl FromC<MaxrecPoolSizes> for PoolSizes {
    fn from_c(MaxrecPoolSizes { textures, samplers }: MaxrecPoolSizes) -> Result<Self> {
        Ok(Self { textures, samplers })
    }
}

pub(crate) struct Callbacks {
    table: MaxrecGuest,
    /// An impossible answer, which [`Guest`] has no way to report.
    failure: Cell<Option<Failure>>,
}

impl Callbacks {
    /// `guest` must follow the pointer rule, and its callbacks must do as the header says.
    pub(crate) unsafe fn read(guest: *const MaxrecGuest) -> Result<Self> {
        // SAFETY: the pointer rule.
        let table = unsafe { read(guest, "guest", MaxrecGuest::default) }?;
        required(table.read_code, "guest->read_code")?;
        Ok(Self { table, failure: Cell::new(None) })
    }

    pub(crate) fn ask<T>(self, asker: impl FnOnce(&dyn Guest) -> T) -> Result<T> {
        let result = asker(&self);
        self.take_failure().map(|()| result)
    }

    /// Fails if an answer since the last call was impossible.
    pub(crate) fn take_failure(&self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)
    }

    fn checked<C, T: FromC<C>>(&self, answer: C, name: &str) -> Option<T> {
        field(answer, name).map_err(|failure| self.failure.set(Some(failure))).ok()
    }
}

macro_rules! answer {
    ($self:ident.$callback:ident($($argument:expr),*), $start:expr) => {{
        let (callback, mut answer) = ($self.table.$callback?, $start);
        // SAFETY: the caller's function takes the caller's context, and the other pointers outlive the call.
        let is_known = unsafe { callback($self.table.context, $($argument,)* &raw mut answer) };
        is_known.then(|| $self.checked(answer, concat!("guest->", stringify!($callback))))?
    }};
}

impl Guest for Callbacks {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        // SAFETY: the caller's function takes the caller's context, and keeps within the buffer.
        let call = |callback: unsafe extern "C" fn(_, _, _, _) -> _| unsafe {
            callback(self.table.context, address, buffer.as_mut_ptr(), buffer.len())
        };
        self.table.read_code.map_or(0, call).min(buffer.len())
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        answer!(self.constant(word.to_c()), 0)
    }

    fn handle_slot(&self) -> Option<u8> {
        answer!(self.handle_slot(), 0)
    }

    fn bound_slots(&self) -> Option<u32> {
        answer!(self.bound_slots(), 0)
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        answer!(self.texture(&handle.to_c()), TextureInfo::default().to_c())
    }

    fn handle_count(&self, first: ConstantWord, stride: u32) -> Option<u32> {
        answer!(self.handle_count(first.to_c(), stride), 0)
    }

    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        answer!(self.draw_parameter(word.to_c()), 0)
    }

    fn is_misaligned(&self, pointer: ConstantWord, alignment: u32) -> bool {
        // SAFETY: the caller's function takes the caller's context.
        self.table.is_misaligned.is_some_and(|call| unsafe { call(self.table.context, pointer.to_c(), alignment) })
    }

    fn passed_through(&self) -> Option<Attributes> {
        answer!(self.passed_through(), MaxrecAttributes::default())
    }

    fn buffer_pointer(&self, stage: Stage, index: u32) -> Option<ConstantWord> {
        answer!(self.buffer_pointer(stage.to_c(), index), MaxrecConstantWord::default())
    }

    fn pool_sizes(&self) -> Option<PoolSizes> {
        answer!(self.pool_sizes(), MaxrecPoolSizes::default())
    }
}
