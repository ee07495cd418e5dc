//! The guest's registers and memory.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use maxrec::{Layout, PoolSizes};
use maxrec_engine::{BufferRange, ConstantBindings, Engine, GpuMemory};

use crate::convert::field;
use crate::error::{Result, guard, produce, required};
use crate::growable::{Growable, read};
use crate::*;

/// The 3D or the compute engine, as it stands at a draw or a dispatch.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecEngine {
    pub size: u32,
    /// The guest's driver, or `MAXREC_NONE`.
    pub layout: MaxrecLayout,
    /// The draw is indirect, so its parameters come from the host and not from constant memory.
    pub indirect: MaxrecBool,
    /// The number of registers.
    pub register_count: u32,
    /// The sizes of the renderer's bindless heap, or zeros for the usual ones.
    pub pool_sizes: MaxrecPoolSizes,
    /// Register `n` holds the last argument of the method at offset `4 * n`.
    pub registers: *const u32,
    /// The first argument of `read`. Both must stay valid as long as the programs that are made with them.
    pub context: *mut c_void,
    /// Copies up to `length` bytes of the GPU's memory, and returns how many there were before one that is not mapped.
    pub read: Option<unsafe extern "C" fn(context: *mut c_void, address: u64, buffer: *mut u8, length: usize) -> usize>,
}

// SAFETY: it is `repr(C)`, holds only numbers and pointers that may be null, and ends in no padding.
unsafe impl Growable for MaxrecEngine {}

pub struct MaxrecConstantBindings(pub(crate) ConstantBindings);

#[derive(Clone, Copy)]
pub(crate) struct Memory(MaxrecEngine);

impl GpuMemory for Memory {
    fn read(&self, address: u64, buffer: &mut [u8]) -> usize {
        // SAFETY: the caller's function takes the caller's context, and keeps within the buffer.
        self.0
            .read
            .map_or(0, |read| unsafe { read(self.0.context, address, buffer.as_mut_ptr(), buffer.len()) })
            .min(buffer.len())
    }
}

/// `registers` must follow the pointer rule.
unsafe fn register_file<'a>(registers: *const u32, count: u32) -> Result<&'a [u32]> {
    required((!registers.is_null()).then_some(()), "registers")?;
    // SAFETY: the caller has that many.
    Ok(unsafe { std::slice::from_raw_parts(registers, count as usize) })
}

/// `engine` must follow the pointer rule, and the result must not outlive the call.
pub(crate) unsafe fn read_engine<'a>(engine: *const MaxrecEngine) -> Result<Engine<'a, Memory>> {
    // SAFETY: the pointer rule.
    let given = unsafe { read(engine, "engine", MaxrecEngine::default) }?;
    required(given.read, "engine->read")?;
    // SAFETY: the pointer rule.
    let engine = Engine::new(unsafe { register_file(given.registers, given.register_count) }?, Memory(given));
    let (layout, sizes): (Option<Layout>, PoolSizes) =
        (field(given.layout, "layout")?, field(given.pool_sizes, "pool_sizes")?);
    let engine = layout.into_iter().fold(engine, Engine::with_layout).indirect(given.indirect != 0);
    Ok(if sizes.textures == 0 { engine } else { engine.with_pool_sizes(sizes) })
}

/// Makes bindings in which no slot has a buffer.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_constant_bindings_new(
    result: Option<&mut MaybeUninit<Option<Box<MaxrecConstantBindings>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecConstantBindings(ConstantBindings::default())))))
}

/// Follows a method of the 3D class, whose argument is in its register already. Most are passed over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_constant_bindings_follow(
    bindings: Option<&mut MaxrecConstantBindings>,
    method: u32,
    registers: *const u32,
    register_count: u32,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        // SAFETY: the pointer rule.
        required(bindings, "bindings")?.0.follow(method, unsafe { register_file(registers, register_count) }?);
        Ok(())
    })
}

/// Binds a buffer, or with no bytes unbinds it. A group or a slot that does not exist is passed over.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_constant_bindings_set(
    bindings: Option<&mut MaxrecConstantBindings>,
    group: u32,
    slot: u8,
    address: u64,
    bytes: u32,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        required(bindings, "bindings")?.0.set(group as usize, slot, BufferRange { address, bytes });
        Ok(())
    })
}

/// Frees bindings.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_constant_bindings_free(bindings: Option<Box<MaxrecConstantBindings>>) {
    drop(bindings);
}
