//! Resource tracing: pointers and handles are followed back to the words of constant memory that they come from.
//! A renderer reads those words before each draw, and binds what they name. What cannot be followed is looked up as the
//! program runs.

mod descriptor;
mod handle;
mod pointer;
mod pool;
mod spill;
mod untraced;

use indexmap::IndexMap;
use maxrec_interface::{
    ApproximationKind, CONSTANT_BUFFER_BYTES, ConstantWord, Error, ErrorKind, Features, Guest, Handle, Limit, Profile,
    Request,
};
use maxrec_ir::{Build, Inst, Op, Traits, Value};
use rustc_hash::FxBuildHasher;

use crate::choice::Descriptors;
use crate::rewrite::{Outcome, Rewriter};

/// The most buffers, textures or images of one program.
pub(crate) const RESOURCE_LIMIT: usize = 1024;
/// The slot in which drivers keep the addresses of buffers.
pub(crate) const DRIVER_SLOT: u8 = 0;
/// Compilers keep their own constants here, so its words are part of the program.
pub(crate) const COMPILER_SLOT: u8 = 1;
/// The instructions that all searches together may visit, for each one of the function.
const VISITS_PER_VALUE: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) request: &'a Request,
    pub(crate) guest: &'a dyn Guest,
    pub(crate) profile: &'a Profile,
}

/// A texture or an image that is one of several, and the selector that says which.
type Choice = (Value, Vec<Inst>);

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The number of the texture or image for each handle, stride and use, so that the guest is asked once.
    descriptors: IndexMap<(Op, Handle, Option<u32>, u32), u32, FxBuildHasher>,
    choices: IndexMap<Value, Choice, FxBuildHasher>,
    pointers: pointer::Search,
    spills: spill::Spills,
    leaves_dead_code: bool,
}

impl Memory {
    #[inline(never)]
    pub(crate) fn run(&mut self, mut rw: Rewriter, context: Context) -> Result<bool, Error> {
        if !rw.f.traits().contains(Traits::UNTRACED) {
            return Ok(false);
        }
        self.descriptors.clear();
        self.choices.clear();
        self.pointers.reset();
        self.spills.reset(rw.f);
        self.leaves_dead_code = false;
        rw.visit(Traits::UNTRACED | Traits::ACCESS, Traits::UNTRACED, |rw, value, inst| match inst.op {
            Op::FindTexture | Op::FindImage | Op::HoldsSigned => self.descriptor(rw, context, value, inst),
            Op::GlobalAddress => Ok(Outcome::Drop),
            _ if rw.f[inst.args[0]].op == Op::GlobalAddress => {
                self.leaves_dead_code = true;
                self.pointers.access(rw, context, &mut self.spills, value)
            }
            _ => Ok(Outcome::Keep),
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
    fn spread_choices(&self, rw: &mut Rewriter) -> Result<(), Error> {
        Descriptors::spread(
            rw,
            |_, descriptor| self.choices.get(&descriptor).map(|(selector, arms)| (*selector, arms.len() as u32)),
            |rw, descriptor, index| {
                let Inst { op, args, imm, .. } = self.choices[&descriptor].1[index as usize];
                rw.build(op, args, imm)
            },
        )?;
        rw.fold();
        Ok(())
    }
}

/// The largest step that all values of a byte offset are seen to be multiples of.
fn stride(rw: &Rewriter, offset: Value) -> u32 {
    let factor = rw.f.as_literal(rw.f[offset].args[1]).filter(|_| rw.f[offset].op == Op::IMul);
    let power_of_two = 1 << rw.possible_bits(offset).trailing_zeros().clamp(2, 15);
    factor
        .filter(|factor| factor.is_multiple_of(4) && (4..CONSTANT_BUFFER_BYTES).contains(factor))
        .unwrap_or(power_of_two)
}

/// The length of an array in constant memory, which is reported if it has to be the `usual` one.
fn array_length(rw: &mut Rewriter, guest: &dyn Guest, first: ConstantWord, stride: u32, usual: u32) -> u32 {
    let length = guest.handle_count(first, stride).unwrap_or_else(|| {
        rw.f.approximate(ApproximationKind::ArrayLength);
        usual
    });
    length.min(CONSTANT_BUFFER_BYTES.saturating_sub(first.offset).div_ceil(stride)).max(1)
}

/// The number of a resource in its list, to which it is added if it is new.
fn number_of<T: PartialEq>(list: &mut Vec<T>, resource: T, address: u32) -> Result<u32, Error> {
    let index = list.iter().position(|known| *known == resource).unwrap_or(list.len());
    if index == RESOURCE_LIMIT {
        return Err(Error::at(address, ErrorKind::Limit(Limit::Resources, RESOURCE_LIMIT as u32)));
    }
    if index == list.len() {
        list.push(resource);
    }
    Ok(index as u32)
}
