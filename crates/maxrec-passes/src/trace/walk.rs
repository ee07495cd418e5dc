//! The pass.

use maxrec_interface::{Context, Error, Features};
use maxrec_ir::Traits;

use super::descriptor::Descriptors;
use super::origins::{self, Origins};
use super::pointer::Pointers;
use super::resources::visit_untraced;
use super::untraced::search_for_the_rest;
use crate::rewrite::Rewriter;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    descriptors: Descriptors,
    pointers: Pointers,
    origins: origins::Memory,
}

#[inline(never)]
pub(crate) fn run(
    Memory { descriptors, pointers, origins }: &mut Memory,
    rw: &mut Rewriter,
    cx: &Context,
) -> Result<(), Error> {
    if !rw.f.traits().contains(Traits::UNTRACED) {
        return Ok(());
    }
    descriptors.reset();
    pointers.reset();
    origins.reset(rw.f);
    visit_untraced(rw, |rw, body, value, inst| match inst.traits.contains(Traits::ACCESS) {
        true => pointers.access(rw, cx, &mut Origins::new(body, origins), value),
        false => descriptors.find(rw, cx, &mut Origins::new(body, origins), value, inst),
    })?;
    descriptors.spread_choices(rw)?;
    if pointers.has_failed && !cx.has(Features::DEVICE_ADDRESSES) {
        search_for_the_rest(rw, cx)?;
    }
    Ok(())
}
