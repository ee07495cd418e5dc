//! Gives each access to a global address its buffer, or else a fallback.

use maxrec_interface::{ConstantWord, Context, Error, Features};
use maxrec_ir::{Build, Inst, Value};

use super::bases::{self, Search, plain_base};
use super::buffer::{Bases, buffer, in_one_of, pointer_into};
use super::origins::Origins;
use super::untraced::access_untraced;
use crate::rewrite::{Outcome, Rewriter};

#[derive(Debug, Default)]
pub(super) struct Pointers {
    search: bases::Memory,
    bases: Vec<ConstantWord>,
    /// The arm and the two words of the last plain address, and what it became. Neighbouring accesses mostly share it.
    last: ((u64, Value, Value), Inst),
    /// Some pointer could not be traced.
    pub(super) has_failed: bool,
}

impl Pointers {
    pub(super) fn reset(&mut self) {
        self.has_failed = false;
        self.search.reset();
    }

    pub(super) fn access(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
        origins: &mut Origins,
        access: Value,
    ) -> Result<Outcome, Error> {
        let address = rw.f[rw.f[access].args[0]].args;
        let [low, high, displacement] = address;
        let (key, (last, Inst { op, args: [offset, ..], imm, .. })) = ((rw.arm(), low, high), self.last);
        let pointer = if key == last {
            rw.f.build(op, [offset, displacement, Value::NONE], imm)
        } else if !cx.options().tracing {
            return Ok(self.fail(rw, cx, access));
        } else if let Some(base) = plain_base(rw.f, low, high) {
            let pointer = pointer_into(rw, cx, base, address)?;
            self.last = (key, rw.f[pointer]);
            pointer
        } else {
            return self.search(rw, cx, origins, access);
        };
        rw.f.operands_mut(access)[0] = pointer;
        Ok(Outcome::Keep)
    }

    #[inline(never)]
    fn search(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
        origins: &mut Origins,
        access: Value,
    ) -> Result<Outcome, Error> {
        match (Search::new(rw, cx, origins, &mut self.search).run(access, &mut self.bases), &self.bases[..]) {
            (Some(true), &[base]) => {
                rw.f.operands_mut(access)[0] = pointer_into(rw, cx, base, rw.f[rw.f[access].args[0]].args)?;
                return Ok(Outcome::Keep);
            }
            (Some(true), bases) => {
                return in_one_of(rw, cx, access, &bases.iter().copied().map(Some).collect::<Bases>());
            }
            // The search of bound buffers then finds all that does not lie before its base.
            (Some(false), bases) if !cx.has(Features::DEVICE_ADDRESSES) => {
                bases.iter().try_for_each(|&base| buffer(rw, cx, base).map(drop))?
            }
            _ => {}
        }
        Ok(self.fail(rw, cx, access))
    }

    fn fail(&mut self, rw: &mut Rewriter, cx: &Context, access: Value) -> Outcome {
        self.has_failed = true;
        access_untraced(rw, cx, access)
    }
}
