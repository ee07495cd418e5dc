//! Resource tracing: pointers and handles are followed back to the words of constant memory that they come from.
//! A renderer reads those words before each draw, and binds what they name. What cannot be followed is looked up as the
//! program runs.

mod buffer;
mod descriptor;
mod handle;
mod index;
mod pointer;
mod pool;
mod spill;
mod untraced;

use std::ops::Range;

use indexmap::IndexMap;
use maxrec_interface::{
    ApproximationKind, CONSTANT_BUFFER_BYTES, ConstantWord, Error, ErrorKind, Features, Guest, Handle, Limit, Profile,
    Request,
};
use maxrec_ir::{Build, Function, Inst, Op, Program, Traits, Value};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::rewrite::{Outcome, Rewriter};
use crate::spread::Spreading;

/// No limit admits more resources of one kind. With them, a module stays within SPIR-V's limit on variables.
const MOST_RESOURCES: u32 = 4096;
/// The slot in which drivers keep the addresses of buffers.
pub(crate) const DRIVER_SLOT: u8 = 0;
/// Compilers keep their own constants here, so its words are part of the program.
pub(crate) const COMPILER_SLOT: u8 = 1;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) request: &'a Request,
    pub(crate) guest: &'a dyn Guest,
    pub(crate) profile: &'a Profile,
}

/// A texture or an image that is one of several, and the selector that says which.
type Choice = (Value, SmallVec<[Inst; 32]>);

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The number of the texture or image for each handle, stride and use, so that the guest is asked once.
    descriptors: IndexMap<(Op, Handle, Option<u32>, u32), u32, FxBuildHasher>,
    /// For each descriptor that is one of several: its selector, and its range of `arms`.
    choices: IndexMap<Value, (Value, Range<usize>), FxBuildHasher>,
    arms: Vec<Inst>,
    spreading: Spreading,
    pointers: pointer::Search,
    handles: handle::Search,
    spills: spill::Spills,
    leaves_dead_code: bool,
}

impl Memory {
    pub(crate) fn run(&mut self, mut rw: Rewriter, context: Context) -> Result<bool, Error> {
        if !rw.f.traits().contains(Traits::UNTRACED) {
            return Ok(false);
        }
        self.descriptors.clear();
        self.choices.clear();
        self.arms.clear();
        self.pointers.reset();
        self.handles.reset();
        self.spills.reset(rw.f);
        self.leaves_dead_code = false;
        visit_untraced(&mut rw, |rw, value, inst| {
            if !inst.traits.contains(Traits::ACCESS) {
                return self.descriptor(rw, context, value, inst);
            }
            self.leaves_dead_code = true;
            self.pointers.access(rw, context, &mut self.spills, value)
        })?;
        if !self.choices.is_empty() {
            self.spread_choices(&mut rw)?;
        }
        if self.pointers.has_failed && !context.profile.has(Features::DEVICE_ADDRESSES) {
            untraced::search_for_the_rest(&mut rw, context)?;
        }
        Ok(self.leaves_dead_code)
    }

    #[cold]
    fn spread_choices(&mut self, rw: &mut Rewriter) -> Result<(), Error> {
        self.spreading.spread(
            rw,
            |_, descriptor| self.choices.get(&descriptor).map(|(selector, arms)| (*selector, arms.len() as u32)),
            |rw, descriptor, index| {
                let Inst { op, args, imm, .. } = self.arms[self.choices[&descriptor].1.start + index as usize];
                rw.build(op, args, imm)
            },
        )?;
        rw.fold();
        Ok(())
    }
}

/// Shows `visit` each look-up of a handle and each access to a global address, and drops those addresses.
#[inline(always)]
fn visit_untraced(
    rw: &mut Rewriter,
    mut visit: impl FnMut(&mut Rewriter, Value, Inst) -> Result<Outcome, Error>,
) -> Result<(), Error> {
    rw.visit(Traits::UNTRACED | Traits::ACCESS, Traits::UNTRACED, |rw, value, inst| match inst.op {
        Op::GlobalAddress => Ok(Outcome::Drop),
        _ if inst.traits.contains(Traits::ACCESS) && rw.f[inst.args[0]].op != Op::GlobalAddress => Ok(Outcome::Keep),
        _ => visit(rw, value, inst),
    })
}

/// The length of an array in constant memory, which is reported if it has to be the `usual` one.
fn array_length(rw: &mut Rewriter, guest: &dyn Guest, first: ConstantWord, stride: u32, usual: u32) -> u32 {
    let length = guest.handle_count(first, stride).unwrap_or_else(|| {
        rw.f.approximate(ApproximationKind::ArrayLength);
        usual
    });
    length.min(CONSTANT_BUFFER_BYTES.saturating_sub(first.offset).div_ceil(stride)).max(1)
}

/// Fails unless a program may have so many resources of one kind.
pub(crate) fn admit_resources(count: usize, request: &Request, address: u32) -> Result<(), Error> {
    let most = request.limits.resources.min(MOST_RESOURCES);
    if count <= most as usize { Ok(()) } else { Err(Error::at(address, ErrorKind::Limit(Limit::Resources, most))) }
}

/// The number of a resource in its list, to which it is added if it is new.
fn number_of<T: PartialEq>(
    f: &mut Function,
    request: &Request,
    list: impl Fn(&mut Program) -> &mut Vec<T>,
    resource: T,
) -> Result<u32, Error> {
    let list = list(&mut f.program);
    let index = list.iter().position(|known| *known == resource).unwrap_or(list.len());
    if index == list.len() {
        admit_resources(index + 1, request, f.address)?;
        list.push(resource);
    }
    f.work.spend(index / 16);
    Ok(index as u32)
}
