//! Looks at code in the order of its addresses, without following control flow.

use maxrec_interface::Stage;
use maxrec_isa::{Condition, Header, Instruction, Kind, Opcode, Target, decode, ops, schedule};

/// The words that are not scheduling words, each with its address.
pub(crate) fn words(code: &[u8]) -> impl Iterator<Item = (u32, u64)> {
    let words = (0..=u32::MAX).step_by(8).zip(code.as_chunks().0.iter().copied().map(u64::from_le_bytes));
    words.filter(|&(address, _)| !schedule::is_scheduling_word(address))
}

/// The instructions before the closing branch, each with its address.
pub(crate) fn instructions(code: &[u8]) -> impl Iterator<Item = (u32, Instruction)> {
    let known = words(code).filter_map(|(address, word)| Some((address, decode(word)?)));
    known.take_while(|&(address, instruction)| !closes(address, instruction))
}

/// Where a relative branch goes.
pub(crate) fn branch_target(address: u32, instruction: Instruction) -> Option<u32> {
    match (instruction.opcode(), ops::Bra::from(instruction).target()) {
        (Opcode::Bra, Target::Relative(offset)) => address.checked_add(8)?.checked_add_signed(offset),
        _ => None,
    }
}

/// Whether it is the branch to itself that compilers put after a program.
fn closes(address: u32, instruction: Instruction) -> bool {
    instruction.guard() == Condition::ALWAYS
        && branch_target(address, instruction).is_some_and(|target| schedule::instruction_at(target) == address)
}

/// Where the closing branch and the NOPs after it end.
pub(crate) fn end(code: &[u8]) -> Option<usize> {
    let mut words = words(code).map(|(address, word)| (address, decode(word)));
    let (closing, _) = words.find(|&(address, word)| word.is_some_and(|word| closes(address, word)))?;
    let padding = words.take_while(|(_, word)| word.is_some_and(|word| word.opcode() == Opcode::Nop));
    Some(padding.last().map_or(closing, |(address, _)| address) as usize + 8)
}

/// Whether bytes start as code does: with instructions alone, between scheduling words.
pub(crate) fn starts_well(code: &[u8]) -> bool {
    const ENOUGH: usize = 24;
    for (address, word) in words(code).take(ENOUGH) {
        let scheduling_top = code[(address - address % schedule::BUNDLE_BYTES) as usize + 7];
        match decode(word).filter(|_| scheduling_top < 0x80).map(Instruction::opcode) {
            None => return false,
            Some(Opcode::Exit | Opcode::Bra) => return true,
            Some(_) => {}
        }
    }
    words(code).nth(ENOUGH).is_some()
}

/// Whether bytes are likely to be all of a program's code.
pub(crate) fn is_code(code: &[u8]) -> bool {
    starts_well(code) && instructions(code).any(|(_, it)| matches!(it.opcode(), Opcode::Exit | Opcode::Kil))
}

/// The header that bytes start with, if code follows it.
pub(crate) fn header(bytes: &[u8]) -> Option<Header> {
    let header = Header::parse(bytes).ok()?;
    // A scheduling word can pass for a header's first word, and a header for code, so no one sign is enough.
    let signs = [has_usual_start(&header), starts_well(&bytes[Header::BYTES..]), !starts_well(bytes)];
    (signs.into_iter().filter(|&sign| sign).count() >= 2).then_some(header)
}

/// Whether a header has the version that compilers write, and the layout of its stage.
fn has_usual_start(header: &Header) -> bool {
    const VERSION_3: u32 = 3 << 5;
    header.words()[0] & 0x3ff == VERSION_3 | if header.stage() == Stage::Fragment { 2 } else { 1 }
}

pub(crate) fn takes_handle(instruction: Instruction) -> bool {
    use Opcode::*;
    matches!(
        instruction.opcode(),
        Tex | Tld | Tld4 | Txd | Tmml | Txq | Txa | Texs | Tlds | Tld4s | Suld | Sust | Sured | Suatom
    )
}

/// The slot and the offset of the constant that an instruction reads, without the part that a register adds.
pub(crate) fn constant(instruction: Instruction) -> Option<(u8, u32)> {
    if instruction.opcode() == Opcode::Ldc {
        let load = ops::Ldc::from(instruction);
        return Some((load.slot() as u8, load.offset().try_into().ok()?));
    }
    let operand =
        instruction.encoding().fields().find(|field| field.kind() == Kind::Constant)?.read(instruction.word());
    Some(((operand >> 16) as u8, operand & 0xffff))
}
