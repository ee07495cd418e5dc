//! Where the known drivers keep things in constant memory.

use std::mem::MaybeUninit;

use maxrec::Layout;

use crate::convert::{FromC, ToC};
use crate::error::produce;
use crate::*;

/// Gives the slot from which bound texture instructions read their handles.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_layout_handle_slot(
    layout: MaxrecLayout,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Layout::from_c(layout)?.handle_slot().into()))
}

/// Gives the slot of the application's uniform buffer 0.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_layout_first_uniform_slot(
    layout: MaxrecLayout,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Layout::from_c(layout)?.first_uniform_slot().into()))
}

/// Gives the draw parameter that a word holds, or `MAXREC_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_layout_draw_parameter(
    layout: MaxrecLayout,
    word: MaxrecConstantWord,
    result: Option<&mut MaybeUninit<MaxrecDrawParameter>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Layout::from_c(layout)?.draw_parameter(FromC::from_c(word)?).to_c()))
}

/// Gives where the address of a stage's storage buffer is. Past the last buffer, the slot is `MAXREC_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_layout_buffer_pointer(
    layout: MaxrecLayout,
    stage: MaxrecStage,
    index: u32,
    result: Option<&mut MaybeUninit<MaxrecConstantWord>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let pointer = Layout::from_c(layout)?.buffer_pointer(FromC::from_c(stage)?, index);
        Ok(pointer.map_or(MaxrecConstantWord { slot: MAXREC_NONE, offset: 0 }, |word| word.to_c()))
    })
}
