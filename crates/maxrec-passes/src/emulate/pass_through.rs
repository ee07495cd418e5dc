//! A geometry program that only passes its primitive on, and perhaps sets the layer, needs no step of its own: the stage
//! before does that work.

use maxrec_interface::attribute::{END, LAYER, PRIMITIVE_ID, VIEWPORT_INDEX};
use maxrec_interface::emulation::{PassThrough, Records, Selector};
use maxrec_interface::{Error, InputTopology};
use maxrec_ir::{Build, IoSlot, Op, Traits, Value};
use rustc_hash::FxHashMap;

use crate::changes::Changes;
use crate::layer::corners;
use crate::rewrite::{Outcome, Rewriter};
use crate::state::survey::stored_words;

const SELECTED: [u32; 2] = [LAYER, VIEWPORT_INDEX];

/// What a geometry program that reads some records sets, if it does nothing else.
pub(super) fn recognize(rw: &Rewriter, records: &Records) -> Option<PassThrough> {
    let (f, (topology, corners)) = (&*rw.f, corners(records.kind));
    let execution = &f.program.execution;
    let is_plain = !matches!(records.kind, InputTopology::LinesAdjacency | InputTopology::TrianglesAdjacency);
    let has_room = execution.output_vertices as usize >= corners.len();
    (is_plain && has_room && execution.invocations == 1 && execution.output_topology == Some(topology)).then_some(())?;

    let (mut outputs, mut emitted, mut selectors) = ([Value::NONE; END as usize / 4], 0, PassThrough::default());
    let (mut variables, mut loaded) = (FxHashMap::default(), FxHashMap::default());
    for &value in f.body() {
        let inst = f[value];
        match inst.op {
            Op::Remember => _ = variables.insert(inst.imm, inst.args[0]),
            Op::Recall => _ = loaded.insert(value, variables.get(&inst.imm).copied().unwrap_or(Value::ZERO)),
            Op::StoreOutput => {
                for (slot, word) in stored_words(rw, inst) {
                    *outputs.get_mut(slot.address()?.0 as usize / 4)? = loaded.get(&word).copied().unwrap_or(word);
                }
            }
            Op::EmitVertex if inst.imm == 0 => {
                for (address, word) in (0..).step_by(4).zip(outputs).filter(|&(_, word)| word != Value::NONE) {
                    let source = match f[word].op {
                        Op::Literal => Some(Selector::Literal(f[word].imm)),
                        Op::Input if f.as_literal(f[word].args[0]) == Some(emitted) => {
                            f[word].immediate::<IoSlot>().address().map(|(address, _)| Selector::Attribute(address))
                        }
                        _ => None,
                    };
                    let default = IoSlot::attribute(address, false)?.default_bits();
                    let unchanged = if records.outputs.contains(address) {
                        Selector::Attribute(address)
                    } else {
                        Selector::Literal(default)
                    };
                    match SELECTED.iter().position(|&selected| selected == address) {
                        // Only the provoking vertex counts.
                        Some(which) if emitted == if records.last_provokes { corners.len() as u32 - 1 } else { 0 } => {
                            selectors.0[which] = Some(source?);
                        }
                        None if address != PRIMITIVE_ID && source != Some(unchanged) => return None,
                        _ => {}
                    }
                }
                emitted += 1;
            }
            Op::EndPrimitive | Op::Return if emitted as usize == corners.len() => {}
            _ if inst.traits.contains(Traits::EFFECT) => return None,
            _ => {}
        }
    }
    (emitted as usize == corners.len()).then_some(selectors)
}

/// Has the stage before such a program set the layer and the viewport in its place.
#[cold]
pub(crate) fn absorb(rw: &mut Rewriter, PassThrough(selectors): PassThrough) -> Result<(), Error> {
    let slots = SELECTED.map(|address| IoSlot::attribute(address, false));
    let selected = || slots.into_iter().zip(selectors).filter_map(|(slot, selector)| slot.zip(selector));
    rw.visit_all(Traits::EFFECT, |rw, _, inst| {
        if inst.op != Op::StoreOutput {
            return Outcome::Keep;
        }
        for (stored, word) in stored_words(rw, inst) {
            let source = stored.address().map(|(address, _)| Selector::Attribute(address));
            selected()
                .filter(|&(_, selector)| Some(selector) == source)
                .for_each(|(slot, _)| _ = rw.store_output(word, slot));
        }
        // The geometry program could not read these, so they had no effect.
        if slots.contains(&Some(inst.immediate())) { Outcome::Drop } else { Outcome::Keep }
    })?;
    rw.prepend(|f| {
        for (slot, selector) in selected() {
            f.store_output(if let Selector::Literal(number) = selector { number } else { 0 }, slot);
        }
    });
    rw.changes |= Changes::DEAD_CODE;
    rw.f.program.guest_stage = Some(rw.f.program.stage);
    Ok(())
}
