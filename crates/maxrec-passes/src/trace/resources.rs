//! What pointers and handles share as they become resources.

use maxrec_interface::{ApproximationKind, CONSTANT_BUFFER_BYTES, ConstantWord, Context, Error, ErrorKind, Limit};
use maxrec_ir::{Function, Inst, Op, Program, Traits, Value};
use smallvec::SmallVec;

use crate::rewrite::{Outcome, Rewriter};

/// No limit admits more resources of one kind. With them, a module stays within SPIR-V's limit on variables.
const MOST_RESOURCES: u32 = 4096;
/// The slot in which drivers keep the addresses of buffers.
pub(crate) const DRIVER_SLOT: u8 = 0;
/// Compilers keep their own constants here, so its words are part of the program.
pub(crate) const COMPILER_SLOT: u8 = 1;

/// A texture or an image that is one of several, and the selector that says which.
pub(super) type Choice = (Value, SmallVec<[Inst; 32]>);

/// Shows `visit` each look-up of a handle and each access to a global address, and drops those addresses.
#[inline(always)]
pub(super) fn visit_untraced(
    rw: &mut Rewriter,
    mut visit: impl FnMut(&mut Rewriter, &[Value], Value, Inst) -> Result<Outcome, Error>,
) -> Result<(), Error> {
    let cover = Traits::UNTRACED | Traits::ACCESS;
    rw.visit_in_body(
        cover,
        |inst| inst.traits.intersects(cover),
        Traits::UNTRACED,
        |rw, body, value, inst| match inst.op {
            Op::GlobalAddress => Ok(Outcome::Drop),
            _ if inst.traits.contains(Traits::ACCESS) && rw.f[inst.args[0]].op != Op::GlobalAddress => {
                Ok(Outcome::Keep)
            }
            _ => visit(rw, body, value, inst),
        },
    )
}

/// The length of an array in constant memory, which is reported if it has to be the `usual` one.
pub(super) fn array_length(rw: &mut Rewriter, cx: &Context, first: ConstantWord, stride: u32, usual: u32) -> u32 {
    let length = cx.handle_count(first, stride).unwrap_or_else(|| {
        rw.f.approximate(ApproximationKind::ArrayLength);
        usual
    });
    length.min(CONSTANT_BUFFER_BYTES.saturating_sub(first.offset).div_ceil(stride)).max(1)
}

/// Fails unless a program may have so many resources of one kind.
pub(crate) fn admit_resources(count: usize, cx: &Context, address: u32) -> Result<(), Error> {
    let most = cx.limits().resources.min(MOST_RESOURCES);
    if count <= most as usize { Ok(()) } else { Err(Error::at(address, ErrorKind::Limit(Limit::Resources, most))) }
}

/// The number of a resource in its list, to which it is added if it is new.
pub(super) fn number_of<T: PartialEq>(
    f: &mut Function,
    cx: &Context,
    list: impl Fn(&mut Program) -> &mut Vec<T>,
    resource: T,
) -> Result<u32, Error> {
    let list = list(&mut f.program);
    let index = list.iter().position(|known| *known == resource).unwrap_or(list.len());
    if index == list.len() {
        admit_resources(index + 1, cx, f.address)?;
        list.push(resource);
    }
    f.work.spend(index / 16);
    Ok(index as u32)
}
