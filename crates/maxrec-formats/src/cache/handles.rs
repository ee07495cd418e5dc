//! The recipes by which a translation may ask about a texture.
//!
//! A cache says which words make a handle, but not how the code masks them or in which order it joins them. So each
//! answer is listed under every recipe that compilers use.

use std::collections::BTreeSet;

use maxrec_interface::{ConstantWord, Handle, HandlePart};
use maxrec_isa::modifiers::LogicOp;
use maxrec_isa::{Opcode, Source, ops};

use crate::Program;
use crate::program::OWN_CONSTANTS;

/// The sampler's index lies above the texture's.
pub(super) const SAMPLER_SHIFT: u8 = Handle::TEXTURE_BITS as u8;
const TEXTURE_MASK: u32 = (1 << SAMPLER_SHIFT) - 1;

fn part(word: ConstantWord, mask: u32, shift: u8) -> Option<HandlePart> {
    Some(HandlePart { word, mask, shift })
}

/// For a texture's word that is joined with a sampler's, which is `shift` bits below its place.
pub(super) fn joined(texture: ConstantWord, sampler: ConstantWord, shift: u8) -> impl Iterator<Item = Handle> {
    in_either_order(part(texture, u32::MAX, 0), part(sampler, u32::MAX >> shift, shift))
        .chain(joined_by_masks(texture, sampler, shift))
}

/// The same, if each word is masked to its own bits.
pub(super) fn joined_by_masks(texture: ConstantWord, sampler: ConstantWord, shift: u8) -> impl Iterator<Item = Handle> {
    in_either_order(part(texture, TEXTURE_MASK, 0), part(sampler, !TEXTURE_MASK >> shift, shift))
}

fn in_either_order(texture: Option<HandlePart>, sampler: Option<HandlePart>) -> impl Iterator<Item = Handle> {
    [[texture, sampler], [sampler, texture]].into_iter().map(|parts| {
        let mut handle = Handle::default();
        handle.parts = parts;
        handle
    })
}

/// The words of the compiler's constants with which the code masks a texture's word and a sampler's, each with the mask
/// that it must be.
pub(super) fn masks(program: &Program, texture: ConstantWord, sampler: ConstantWord) -> Vec<(ConstantWord, u32)> {
    let word = |source| match source {
        Source::Constant { slot, offset } => Some(ConstantWord { slot, offset: offset.into() }),
        _ => None,
    };
    let (mut held, mut masks) = ([None; 256], Vec::new());
    for instruction in program.instructions() {
        let (moved, logic) = (ops::Mov::from(instruction), ops::Lop::from(instruction));
        if instruction.opcode() == Opcode::Lop && logic.op() == LogicOp::And && !logic.not_b() {
            let operands = [held[usize::from(logic.a().0)], word(logic.b())];
            let own = operands.into_iter().flatten().find(|word| word.slot == OWN_CONSTANTS.slot);
            let parts = [(texture, TEXTURE_MASK), (sampler, !TEXTURE_MASK)];
            let mask = parts.into_iter().find(|&(part, _)| operands.contains(&Some(part))).map(|(_, mask)| mask);
            masks.extend(own.zip(mask));
        }
        // Every result is named in the same bits.
        held[usize::from(moved.dest().0)] = (instruction.opcode() == Opcode::Mov).then(|| word(moved.b())).flatten();
    }
    masks
}

/// The indices of the samplers that a program's code may state.
pub(super) fn stated_samplers(program: &Program) -> BTreeSet<u32> {
    let logic = program.instructions().filter(|instruction| instruction.opcode() == Opcode::Lop);
    let samplers = logic.filter_map(|instruction| match ops::Lop::from(instruction).b() {
        Source::Immediate(bits) if bits != 0 && bits & TEXTURE_MASK == 0 => Some(bits >> SAMPLER_SHIFT),
        _ => None,
    });
    samplers.collect()
}

/// For a texture's word that is joined with a sampler that the code states.
pub(super) fn with_sampler(texture: ConstantWord, sampler: u32) -> impl Iterator<Item = Handle> {
    let literal = sampler << SAMPLER_SHIFT;
    [!literal, TEXTURE_MASK].into_iter().map(move |mask| {
        let mut handle = Handle::default();
        (handle.parts[0], handle.literal) = (part(texture, mask, 0), literal);
        handle
    })
}
