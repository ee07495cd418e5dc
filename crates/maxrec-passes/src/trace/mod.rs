//! Resource tracing: pointers and handles are followed back to the words of constant memory that they come from.
//! A renderer reads those words before each draw, and binds what they name.

mod handle;
mod pointer;

use indexmap::IndexMap;
use maxrec_interface::{
    ApproximationKind, CONSTANT_BUFFER_BYTES, ConstantWord, Error, ErrorKind, Guest, Handle, Limit, Profile,
};
use maxrec_ir::{Op, Traits, Value};
use rustc_hash::FxBuildHasher;

use crate::rewrite::{Outcome, Rewriter};

/// The most buffers, textures or images of one program.
pub(crate) const RESOURCE_LIMIT: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The number of the texture or image for each handle, stride and use, so that the guest is asked once.
    descriptors: IndexMap<(Op, Handle, Option<u32>, u32), u32, FxBuildHasher>,
    pointers: pointer::Search,
    leaves_dead_code: bool,
}

impl Memory {
    #[inline(never)]
    pub(crate) fn run(&mut self, mut rw: Rewriter, guest: &dyn Guest, profile: &Profile) -> Result<bool, Error> {
        if !rw.f.traits().contains(Traits::UNTRACED) {
            return Ok(false);
        }
        self.descriptors.clear();
        self.pointers.reset();
        self.leaves_dead_code = false;
        rw.visit(Traits::UNTRACED | Traits::ACCESS, Traits::UNTRACED, |rw, value, inst| match inst.op {
            Op::FindTexture | Op::FindImage | Op::HoldsSigned => self.descriptor(rw, guest, profile, value, inst),
            Op::GlobalAddress => Ok(Outcome::Drop),
            _ if rw.f[inst.args[0]].op == Op::GlobalAddress => {
                self.leaves_dead_code = true;
                self.pointers.access(rw, guest, value, inst)
            }
            _ => Ok(Outcome::Keep),
        })?;
        Ok(self.leaves_dead_code)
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
