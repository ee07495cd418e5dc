//! The programs of a pipeline, each with its guest.

use std::mem::MaybeUninit;

use maxrec::{Guest, Request};
use maxrec_engine::StageGuest;
use maxrec_pipeline::Program;

use crate::convert::ToC;
use crate::engine::{Memory, read_engine};
use crate::error::{Failure, Result, guard, item, produce, required};
use crate::growable::write;
use crate::guest::Callbacks;
use crate::*;

/// The programs of one draw or dispatch, each with its request and its guest. Only one thread may use them at a time.
pub struct MaxrecPrograms(Vec<Entry>);

pub(crate) struct Entry(Request, Source);

#[allow(clippy::large_enum_variant, reason = "a list has few, and a box would cost an allocation at each draw")]
enum Source {
    Callbacks(Callbacks),
    Engine(StageGuest<Memory>),
}

impl Program for Entry {
    fn request(&self) -> &Request {
        &self.0
    }

    fn guest(&self) -> &dyn Guest {
        match &self.1 {
            Source::Callbacks(guest) => guest,
            Source::Engine(guest) => guest,
        }
    }
}

impl MaxrecPrograms {
    fn of_engine(programs: Vec<(Request, StageGuest<Memory>)>) -> Option<Box<Self>> {
        Some(Box::new(Self(
            programs.into_iter().map(|(request, guest)| Entry(request, Source::Engine(guest))).collect(),
        )))
    }

    /// Fails if a guest gives `asker` an impossible answer.
    pub(crate) fn ask<T>(&self, asker: impl FnOnce(&[Entry]) -> T) -> Result<T> {
        let mut result = Ok(asker(&self.0));
        for entry in &self.0 {
            if let Source::Callbacks(guest) = &entry.1 {
                result = guest.take_failure().and(result);
            }
        }
        result
    }

    fn stage_guest(&self, index: u32) -> Result<&StageGuest<Memory>> {
        match &item(&self.0, index)?.1 {
            Source::Engine(guest) => Ok(guest),
            Source::Callbacks(_) => Err(Failure::argument(format!("program {index} does not come from an engine"))),
        }
    }
}

/// Gives the programs that the 3D class's registers enable, in the order of their stages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_programs_of_draw(
    engine: *const MaxrecEngine,
    bindings: Option<&MaxrecConstantBindings>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPrograms>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        // SAFETY: the pointer rule.
        let engine = unsafe { read_engine(engine) }?;
        Ok(MaxrecPrograms::of_engine(engine.draw(&required(bindings, "bindings")?.0)?))
    })
}

/// Gives the program that the 64 words of a launch descriptor start, under the compute class's registers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_programs_of_dispatch(
    engine: *const MaxrecEngine,
    descriptor: *const u32,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPrograms>>>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || unsafe {
        let descriptor = required(descriptor.cast::<[u32; 64]>().as_ref(), "descriptor")?;
        Ok(MaxrecPrograms::of_engine(vec![read_engine(engine)?.dispatch(descriptor)]))
    })
}

/// Makes an empty list, for a renderer that has guests of its own.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_programs_new(
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPrograms>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecPrograms(Vec::new())))))
}

/// Adds a copy of a request and of a guest, whose context must stay valid as long as the list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_programs_add(
    programs: Option<&mut MaxrecPrograms>,
    request: Option<&MaxrecRequest>,
    guest: *const MaxrecGuest,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        // SAFETY: the pointer rule.
        let entry =
            Entry(required(request, "request")?.0.clone(), Source::Callbacks(unsafe { Callbacks::read(guest) }?));
        required(programs, "programs")?.0.push(entry);
        Ok(())
    })
}

/// Gives the number of programs.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_programs_count(
    programs: Option<&MaxrecPrograms>,
    result: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(required(programs, "programs")?.0.to_c()))
}

/// Gives a copy of a program's request.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_programs_get_request(
    programs: Option<&MaxrecPrograms>,
    index: u32,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecRequest>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecRequest(item(&required(programs, "programs")?.0, index)?.0.clone())))))
}

/// Replaces a program's request.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_programs_set_request(
    programs: Option<&mut MaxrecPrograms>,
    index: u32,
    request: Option<&MaxrecRequest>,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let programs = &mut required(programs, "programs")?.0;
        item(programs, index)?;
        programs[index as usize].0.clone_from(&required(request, "request")?.0);
        Ok(())
    })
}

/// Gives the constant buffer that an engine's program has in a slot. One that is not bound has no bytes.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_programs_constant_buffer(
    programs: Option<&MaxrecPrograms>,
    index: u32,
    slot: u8,
    result: Option<&mut MaybeUninit<MaxrecBufferRange>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        Ok(required(programs, "programs")?.stage_guest(index)?.constant_buffer(slot).unwrap_or_default().to_c())
    })
}

/// Gives the texture that the value of a handle names for an engine's program. If there is none, its extent is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_programs_texture_header(
    programs: Option<&MaxrecPrograms>,
    index: u32,
    handle: u32,
    result: *mut MaxrecTextureHeader,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe {
        write(
            result,
            required(programs, "programs")?.stage_guest(index)?.texture_header(handle).unwrap_or_default().to_c(),
        )
    })
}

/// Gives the sampler that the value of a handle names for an engine's program. If there is none, `max_anisotropy` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_programs_sampler(
    programs: Option<&MaxrecPrograms>,
    index: u32,
    handle: u32,
    result: *mut MaxrecSamplerDescriptor,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe {
        write(result, required(programs, "programs")?.stage_guest(index)?.sampler(handle).unwrap_or_default().to_c())
    })
}

/// Frees a list of programs.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_programs_free(programs: Option<Box<MaxrecPrograms>>) {
    drop(programs);
}
