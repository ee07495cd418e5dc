//! Gives each access to a global address its buffer, or else a fallback.

use maxrec_interface::{ConstantWord, Context, Error, Features};
use maxrec_ir::Value;

use super::bases::{self, Search, plain_base};
use super::buffer::{Bases, buffer, in_one_of, pointer_into};
use super::origins::Origins;
use super::untraced::access_untraced;
use crate::rewrite::{Outcome, Rewriter};

#[derive(Debug, Default)]
pub(super) struct Pointers {
    search: bases::Memory,
    bases: Vec<ConstantWord>,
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
        let base = match cx.options().tracing.then(|| plain_base(rw.f, address[0], address[1])) {
            Some(Some(base)) => base,
            Some(None) => match Search::new(rw, cx, origins, &mut self.search).run(access, &mut self.bases) {
                Some(true) if self.bases.len() == 1 => self.bases[0],
                Some(true) => {
                    return in_one_of(rw, cx, access, &self.bases.iter().copied().map(Some).collect::<Bases>());
                }
                // The search of bound buffers then finds all that does not lie before its base.
                Some(false) if !cx.has(Features::DEVICE_ADDRESSES) => {
                    self.bases.iter().try_for_each(|&base| buffer(rw, cx, base).map(drop))?;
                    return Ok(self.fail(rw, cx, access));
                }
                _ => return Ok(self.fail(rw, cx, access)),
            },
            None => return Ok(self.fail(rw, cx, access)),
        };
        rw.f.operands_mut(access)[0] = pointer_into(rw, cx, base, address)?;
        Ok(Outcome::Keep)
    }

    fn fail(&mut self, rw: &mut Rewriter, cx: &Context, access: Value) -> Outcome {
        self.has_failed = true;
        access_untraced(rw, cx, access)
    }
}
