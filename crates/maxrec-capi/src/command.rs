//! What to record for a step of a pipeline that may be emulated.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use maxrec::{DrawBuffer, DrawCall};
use maxrec_pipeline::{Action, Work};

use crate::convert::{FromC, ToC, mirror};
use crate::engine::read_engine;
use crate::error::{Result, guard, produce, required};
use crate::growable::{read, write};
use crate::pipeline::step_of;
use crate::*;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecDrawBuffer {
    pub address: MaxrecAddress,
    pub bytes: u32,
    pub stride: u32,
    pub divisor: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecDrawCall {
    pub size: u32,
    pub count: u32,
    pub instances: u32,
    pub base_vertex: u32,
    pub base_instance: u32,
    pub draw_index: u32,
    pub index_bytes: u32,
    pub indices: MaxrecAddress,
    pub restart_index: u32,
    pub patch_vertices: u32,
    pub vertex_buffers: [MaxrecDrawBuffer; 32],
    pub feedback_buffers: [MaxrecDrawBuffer; 4],
    /// The scratch memory that tessellated primitives may take, or 0 for 64 MiB. Those that do not fit are dropped.
    pub tessellation_bytes: u32,
}

mirror!(DrawCall <-> MaxrecDrawCall {
    count, instances, base_vertex, base_instance, draw_index, index_bytes, indices, restart_index, patch_vertices,
    vertex_buffers, feedback_buffers; |it| tessellation_bytes: it.tessellation_bytes
} back read_room);

fn read_room(from: &MaxrecDrawCall, to: &mut DrawCall) -> Result<()> {
    if from.tessellation_bytes != 0 {
        to.tessellation_bytes = from.tessellation_bytes;
    }
    Ok(())
}

impl FromC<MaxrecAddress> for u64 {
    fn from_c(address: MaxrecAddress) -> Result<Self> {
        Ok(Self::from(address.high) << 32 | Self::from(address.low))
    }
}

impl ToC<MaxrecDrawBuffer> for DrawBuffer {
    fn to_c(&self) -> MaxrecDrawBuffer {
        MaxrecDrawBuffer { address: self.address.to_c(), bytes: self.bytes, stride: self.stride, divisor: self.divisor }
    }
}

impl FromC<MaxrecDrawBuffer> for DrawBuffer {
    fn from_c(from: MaxrecDrawBuffer) -> Result<Self> {
        let mut buffer = Self::new(u64::from_c(from.address)?, from.bytes);
        (buffer.stride, buffer.divisor) = (from.stride, from.divisor);
        Ok(buffer)
    }
}

/// The command that runs a step: a `MAXREC_ACTION_` constant.
pub type MaxrecActionKind = u32;
/// The guest's own draw or dispatch.
pub const MAXREC_ACTION_GUEST: MaxrecActionKind = 0;
/// `vkCmdDispatch`, with `counts` workgroups.
pub const MAXREC_ACTION_DISPATCH: MaxrecActionKind = 1;
/// `vkCmdDraw`, with `counts[0]` vertices and one instance.
pub const MAXREC_ACTION_DRAW: MaxrecActionKind = 2;
/// The same for each layer of the targets, on a view of that layer alone, and with its number as the first instance.
pub const MAXREC_ACTION_DRAW_EACH_LAYER: MaxrecActionKind = 3;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecAction {
    pub size: u32,
    /// The command.
    pub kind: MaxrecActionKind,
    /// Its arguments.
    pub counts: [u32; 3],
}

mirror!(Action -> MaxrecAction { ; |it| kind: parts(*it).0, counts: parts(*it).1 });

fn parts(action: Action) -> (MaxrecActionKind, [u32; 3]) {
    match action {
        Action::Guest => (MAXREC_ACTION_GUEST, [0; 3]),
        Action::Dispatch(groups) => (MAXREC_ACTION_DISPATCH, groups),
        Action::Draw(vertices) => (MAXREC_ACTION_DRAW, [vertices, 0, 0]),
        Action::DrawEachLayer(vertices) => (MAXREC_ACTION_DRAW_EACH_LAYER, [vertices, 0, 0]),
        _ => (MAXREC_NONE, [0; 3]),
    }
}

/// Gives the values of a draw from the 3D class's registers. `first` is its first index if it is indexed, and otherwise its
/// first vertex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_engine_draw_call(
    engine: *const MaxrecEngine,
    first: u32,
    count: u32,
    instances: u32,
    is_indexed: bool,
    result: *mut MaxrecDrawCall,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, read_engine(engine)?.draw_call(first, count, instances, is_indexed).to_c()) })
}

/// As `maxrec_pipeline_resources`, with the buffers of emulation, and also gives what to run. Pass `draw` for a graphics
/// pipeline, or the three counts of `groups` for a compute pipeline, and NULL for the other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_command(
    pipeline: Option<&MaxrecPipeline>,
    step: u32,
    programs: Option<&MaxrecPrograms>,
    draw: *const MaxrecDrawCall,
    groups: *const u32,
    is_scaled: Option<unsafe extern "C" fn(context: *mut c_void, handle: u32) -> bool>,
    context: *mut c_void,
    action: *mut MaxrecAction,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecResources>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let (own, call);
        // SAFETY: the pointer rule; and the caller's function takes the caller's context.
        unsafe {
            let work = match groups.cast::<[u32; 3]>().as_ref() {
                Some(&groups) => Work::Dispatch(groups),
                None => {
                    call = DrawCall::from_c(read(draw, "draw", || DrawCall::default().to_c())?)?;
                    Work::Draw(&call)
                }
            };
            own = step_of(pipeline, step)?;
            let is_scaled = |handle| is_scaled.is_some_and(|call| call(context, handle));
            let command = required(programs, "programs")?.ask(|programs| own.command(programs, work, is_scaled))??;
            write(action, command.action.to_c())?;
            Ok(MaxrecResources::boxed(command.resources))
        }
    })
}
