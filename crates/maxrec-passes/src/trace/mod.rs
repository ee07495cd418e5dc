//! Resource tracing: pointers and handles are followed back to the words of constant memory that they come from.
//! A renderer reads those words before each draw, and binds what they name.

mod handle;
mod pointer;

use indexmap::IndexMap;
use maxrec_interface::{Error, ErrorKind, Guest, Handle, Limit};
use maxrec_ir::{Op, Traits};
use rustc_hash::FxBuildHasher;

use crate::rewrite::{Outcome, Rewriter};

/// The most buffers, textures or images of one program.
const RESOURCE_LIMIT: usize = 1024;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The number of the texture or image for each handle, stride and use, so that the guest is asked once.
    descriptors: IndexMap<(Op, Handle, Option<u32>, u32), u32, FxBuildHasher>,
    pointers: pointer::Search,
    leaves_dead_code: bool,
}

impl Memory {
    pub(crate) fn run(&mut self, mut rw: Rewriter, guest: &dyn Guest) -> Result<bool, Error> {
        if !rw.f.traits().contains(Traits::UNTRACED) {
            return Ok(false);
        }
        self.descriptors.clear();
        self.pointers.reset();
        self.leaves_dead_code = false;
        rw.visit(Traits::UNTRACED | Traits::ACCESS, |rw, value, inst| match inst.op {
            Op::FindTexture | Op::FindImage => self.descriptor(rw, guest, value, inst),
            Op::GlobalAddress => Ok(Outcome::Drop),
            _ if rw.f[inst.args[0]].op == Op::GlobalAddress => {
                self.leaves_dead_code = true;
                self.pointers.access(rw, value, inst)
            }
            _ => Ok(Outcome::Keep),
        })?;
        Ok(self.leaves_dead_code)
    }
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
