//! What to bind for one draw or dispatch.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use maxrec_pipeline::{Contents, Resources, Specialization, Write};

use crate::convert::{ToC, mirror};
use crate::error::{guard, item, produce, required};
use crate::growable::{Growable, write};
use crate::pipeline::step_of;
use crate::reflection::write_item;
use crate::*;

/// What to bind for one draw or dispatch.
pub struct MaxrecResources {
    /// Each with the words that it points to.
    writes: Vec<(MaxrecWrite, Vec<u32>)>,
    push_constants: Vec<u32>,
    specialization: Vec<Specialization>,
}

/// What an element of a descriptor must hold: a `MAXREC_CONTENTS_` constant.
pub type MaxrecContents = u32;
/// The guest's constant buffer in `slot`, with at least `bytes`.
pub const MAXREC_CONTENTS_CONSTANTS: MaxrecContents = 0;
/// The guest's memory from `address` on: `bytes` of it, or with `MAXREC_NONE` up to the end of the mapping.
pub const MAXREC_CONTENTS_MEMORY: MaxrecContents = 1;
/// The texture, the sampler or both that `handle` names, or a dummy if they do not suit.
pub const MAXREC_CONTENTS_HANDLE: MaxrecContents = 2;
/// All elements at once: the bindless heap's textures or images that suit, or the guest's samplers.
pub const MAXREC_CONTENTS_HEAP: MaxrecContents = 3;
/// A buffer with the `bytes` at `words`.
pub const MAXREC_CONTENTS_WORDS: MaxrecContents = 4;
/// The renderer's page table or descriptor table.
pub const MAXREC_CONTENTS_OWN: MaxrecContents = 5;
/// A buffer of at least `bytes`, with any contents. All steps of one draw must get the same.
pub const MAXREC_CONTENTS_SCRATCH: MaxrecContents = 6;
/// A buffer of four words: the bytes that each buffer of transform feedback holds.
pub const MAXREC_CONTENTS_FEEDBACK_COUNTERS: MaxrecContents = 7;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecWrite {
    pub size: u32,
    /// Its place.
    pub binding: MaxrecBinding,
    pub element: u32,
    /// Its `VkDescriptorType`.
    pub kind: u32,
    /// What it is for.
    pub resource: MaxrecResourceKind,
    pub program: u32,
    /// What it must hold, which says which of the next fields count.
    pub contents: MaxrecContents,
    pub slot: u32,
    pub handle: u32,
    pub address: MaxrecAddress,
    pub bytes: u32,
    /// Always 0.
    pub reserved: u32,
    /// They are valid until the resources are freed.
    pub words: *const u32,
}

// SAFETY: it is `repr(C)`, holds only numbers and pointers that may be null, and ends in no padding.
unsafe impl Growable for MaxrecWrite {}

/// The lengths of the lists of what to bind, and the push constants.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecResourcesSummary {
    pub size: u32,
    /// The number of indices for `maxrec_resources_write`.
    pub write_count: u32,
    /// The number of indices for `maxrec_resources_specialization`.
    pub specialization_count: u32,
    /// The number of words in the step's range of push constants.
    pub push_constant_count: u32,
    /// They are valid until the resources are freed.
    pub push_constants: *const u32,
}

// SAFETY: it is `repr(C)`, holds only numbers and pointers that may be null, and ends in no padding.
unsafe impl Growable for MaxrecResourcesSummary {}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecSpecialization {
    pub size: u32,
    pub stage: MaxrecStage,
    pub id: u32,
    pub value: u32,
}

mirror!(Specialization -> MaxrecSpecialization { stage, id, value });

fn converted(Write { descriptor, element, program, contents, .. }: Write) -> (MaxrecWrite, Vec<u32>) {
    let empty = MaxrecWrite {
        size: size_of::<MaxrecWrite>() as u32,
        binding: descriptor.binding.to_c(),
        element,
        kind: descriptor.kind as u32,
        resource: descriptor.resource.to_c(),
        program: program as u32,
        contents: MAXREC_NONE,
        slot: 0,
        handle: 0,
        address: MaxrecAddress::default(),
        bytes: 0,
        reserved: 0,
        words: std::ptr::null(),
    };
    let write = match contents {
        Contents::Constants { slot, bytes, .. } => {
            MaxrecWrite { contents: MAXREC_CONTENTS_CONSTANTS, slot: slot.into(), bytes, ..empty }
        }
        Contents::Memory { address, bytes, .. } => {
            MaxrecWrite { contents: MAXREC_CONTENTS_MEMORY, address: address.to_c(), bytes: bytes.to_c(), ..empty }
        }
        Contents::Handle(handle) => MaxrecWrite { contents: MAXREC_CONTENTS_HANDLE, handle, ..empty },
        Contents::Heap => MaxrecWrite { contents: MAXREC_CONTENTS_HEAP, ..empty },
        Contents::Own => MaxrecWrite { contents: MAXREC_CONTENTS_OWN, ..empty },
        Contents::Scratch { bytes, .. } => MaxrecWrite { contents: MAXREC_CONTENTS_SCRATCH, bytes, ..empty },
        Contents::FeedbackCounters => MaxrecWrite { contents: MAXREC_CONTENTS_FEEDBACK_COUNTERS, ..empty },
        Contents::Words(words) => {
            let bytes = size_of_val(&words[..]) as u32;
            return (MaxrecWrite { contents: MAXREC_CONTENTS_WORDS, bytes, words: words.as_ptr(), ..empty }, words);
        }
        _ => empty,
    };
    (write, Vec::new())
}

/// Gives what to bind for a step, for the programs as they stand now. `is_scaled` says whether the texture that the value
/// of a handle names has a raised resolution. It may be NULL if none has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_resources(
    pipeline: Option<&MaxrecPipeline>,
    step: u32,
    programs: Option<&MaxrecPrograms>,
    is_scaled: Option<unsafe extern "C" fn(context: *mut c_void, handle: u32) -> bool>,
    context: *mut c_void,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecResources>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let layout = &step_of(pipeline, step)?.layout;
        // SAFETY: the caller's function takes the caller's context.
        let is_scaled = |handle| is_scaled.is_some_and(|call| unsafe { call(context, handle) });
        Ok(MaxrecResources::boxed(
            required(programs, "programs")?.ask(|programs| layout.resources(programs, is_scaled))??,
        ))
    })
}

impl MaxrecResources {
    pub(crate) fn boxed(Resources { writes, push_constants, specialization, .. }: Resources) -> Option<Box<Self>> {
        Some(Box::new(Self { writes: writes.into_iter().map(converted).collect(), push_constants, specialization }))
    }
}

/// Gives the summary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_resources_summary(
    resources: Option<&MaxrecResources>,
    result: *mut MaxrecResourcesSummary,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let MaxrecResources { writes, push_constants, specialization } = required(resources, "resources")?;
        let summary = MaxrecResourcesSummary {
            size: size_of::<MaxrecResourcesSummary>() as u32,
            write_count: writes.to_c(),
            specialization_count: specialization.to_c(),
            push_constant_count: push_constants.to_c(),
            push_constants: push_constants.as_ptr(),
        };
        // SAFETY: the pointer rule.
        unsafe { write(result, summary) }
    })
}

/// Gives what one element of a descriptor must hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_resources_write(
    resources: Option<&MaxrecResources>,
    index: u32,
    result: *mut MaxrecWrite,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, item(&required(resources, "resources")?.writes, index)?.0) })
}

/// Gives a constant with which the Vulkan pipeline must have been created.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_resources_specialization(
    resources: Option<&MaxrecResources>,
    index: u32,
    result: *mut MaxrecSpecialization,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(&required(resources, "resources")?.specialization, index, result) })
}

/// Frees what was to be bound.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_resources_free(resources: Option<Box<MaxrecResources>>) {
    drop(resources);
}
