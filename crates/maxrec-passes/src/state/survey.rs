//! What a program reads and writes, so that only the state which bears on that is looked at.

use maxrec_interface::attribute::{CLIP_DISTANCE, POINT_SIZE};
use maxrec_interface::{Attributes, Context, Stage};
use maxrec_ir::{Builtin, Function, Inst, IoSlot, Location, Op, Traits, Value};

use super::constants::known;
use crate::io_access::slot_words;
use crate::rewrite::Rewriter;

pub(super) const CLIP_DISTANCES: Attributes = run(CLIP_DISTANCE, 8);
pub(super) const SIZE_AND_POSITION: Attributes = run(POINT_SIZE, 5);

/// Neighbouring components, all in one word of the set.
pub(super) const fn run(first: u32, count: u32) -> Attributes {
    let mut words = [0; 8];
    words[first as usize / 128] = ((1 << count) - 1) << (first / 4 % 32);
    Attributes::from_words(words)
}

/// What a program reads and writes.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) inputs: Attributes,
    pub(super) outputs: Attributes,
    /// Those that it writes on every path, before its first vertex is done.
    pub(super) sure_outputs: Attributes,
    /// The outputs that it reads back.
    pub(super) reread: Attributes,
    /// The colour components that it writes.
    pub(super) targets: u32,
    pub(super) writes_depth: bool,
    pub(super) reads_coverage: bool,
    pub(super) has_later_streams: bool,
    /// The guest replaces some word of constant memory.
    pub(super) has_known_constants: bool,
}

impl Survey {
    #[inline(never)]
    pub(super) fn of(f: &Function, cx: &Context) -> Self {
        let mut survey = Self::default();
        let asks = f.program.stage == Stage::Vertex || cx.options().bake_constants;
        if f.program.stage == Stage::Compute && !asks {
            return survey;
        }
        let wanted = match f.program.stage {
            Stage::Geometry => Traits::REFLECTED | Traits::EFFECT,
            Stage::Vertex | Stage::TessEval => Traits::REFLECTED | Traits::FLOW,
            _ => Traits::REFLECTED,
        };
        // The open constructs. After a vertex may be done, it never falls to 0 again.
        let mut depth = 0u32;
        f.for_each_with(wanted, |_, inst| match inst.op {
            Op::Constant if asks => survey.has_known_constants |= known(f, cx, inst.immediate()).is_some(),
            Op::Input | Op::Interpolate | Op::Output | Op::StoreOutput => survey.slot(f, inst, depth == 0),
            Op::If | Op::Loop | Op::Scope | Op::Switch | Op::Return => depth += 1,
            Op::End => depth = depth.saturating_sub(1),
            Op::EmitVertex | Op::EndPrimitive => {
                survey.has_later_streams |= inst.imm > 0;
                depth += 1;
            }
            _ => {}
        });
        survey
    }

    #[inline]
    fn slot(&mut self, f: &Function, inst: &Inst, is_on_every_path: bool) {
        let slot: IoSlot = inst.immediate();
        let count = slot_words(f, inst);
        match (slot.address(), slot.location()) {
            (Some((address, false)), _) => {
                let set = match inst.op {
                    Op::StoreOutput => &mut self.outputs,
                    Op::Output => &mut self.reread,
                    _ => &mut self.inputs,
                };
                (0..count).for_each(|component| set.insert(address + 4 * component));
                if inst.op == Op::StoreOutput && is_on_every_path {
                    (0..count).for_each(|component| self.sure_outputs.insert(address + 4 * component));
                }
            }
            (_, Location::Target(target)) => self.targets |= ((1 << count) - 1) << (4 * target + slot.component()),
            (_, Location::Builtin(Builtin::FragDepth)) => self.writes_depth = true,
            (_, Location::Builtin(Builtin::SampleMask)) => self.reads_coverage |= inst.op == Op::Input,
            _ => {}
        }
    }
}

/// Each word that a store writes, with its slot.
pub(crate) fn stored_words(rw: &Rewriter, store: Inst) -> impl Iterator<Item = (IoSlot, Value)> + use<> {
    let first: IoSlot = store.immediate();
    (first.component()..)
        .map(move |component| IoSlot::new(first.location(), component))
        .zip(rw.components(store.args[0]))
}
