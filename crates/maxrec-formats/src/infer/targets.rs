//! A fragment program's outputs, which are its first registers when it ends.
//!
//! No instruction names them, but a compiler keeps no dead code: a register that is written and then never read must
//! be an output.

use maxrec_isa::{Field, Instruction, Kind, Opcode, Reg, ops};

use crate::code;

const TARGETS: usize = 8;

/// The register fields that are written, or those that are read.
fn operands(instruction: Instruction, are_written: bool) -> impl Iterator<Item = Reg> {
    let is_meant = move |it: &Field| it.kind() == Kind::Register && it.name().starts_with("dest") == are_written;
    let fields = instruction.encoding().fields().filter(is_meant);
    fields.map(move |field| Reg(field.read(instruction.word()) as u8)).filter(|register| !register.is_zero())
}

/// The first register of each destination.
pub(super) fn written(instruction: Instruction) -> impl Iterator<Item = Reg> {
    operands(instruction, true)
}

/// How many registers from an operand's own an instruction may read.
fn read_width(instruction: Instruction) -> u8 {
    use Opcode::*;
    let words = |bytes: u32| bytes.div_ceil(4).max(2) as u8;
    match instruction.opcode() {
        Texs | Tlds | Tld4s => 2,
        _ if code::takes_handle(instruction) => 4,
        Stg => words(ops::Stg::from(instruction).size().bytes()),
        Stl => words(ops::Stl::from(instruction).size().bytes()),
        St | Atom => 4,
        Dadd | Dmul | Dfma | Dmnmx | Dset | Dsetp | Ld | Ldg | Red => 2,
        // Conversions of 64 bits have a size of 3 in these bits.
        F2f | F2i | I2f if instruction.word() >> 10 & 3 == 3 => 2,
        _ => 1,
    }
}

pub(super) fn directives(code: &[u8]) -> Vec<String> {
    let (mut is_unread, mut last_read) = ([false; 256], [None; 256]);
    for (address, instruction) in code::instructions(code) {
        let vectors = operands(instruction, false);
        for register in vectors.flat_map(|first| (0..read_width(instruction)).map(move |index| first.plus(index))) {
            (is_unread[usize::from(register.0)], last_read[usize::from(register.0)]) = (false, Some(address));
        }
        // An atomic is run for its effect, whether or not its result is wanted.
        if !matches!(instruction.opcode(), Opcode::Atom | Opcode::Suatom) {
            written(instruction).for_each(|register| is_unread[usize::from(register.0)] = true);
        }
        // A loop's next iteration reads what this one wrote.
        if let Some(start) = code::branch_target(address, instruction).filter(|&start| start <= address) {
            is_unread.iter_mut().zip(last_read).for_each(|(unread, read)| *unread &= read < Some(start));
        }
    }
    // The vector after the targets has the sample mask, then the depth.
    let (vectors, _) = is_unread.as_chunks::<4>();
    let count = 1 + vectors[..=TARGETS].iter().rposition(|vector| vector.contains(&true)).unwrap_or(0);
    let (last, is_last_special) = (vectors[count - 1], count > TARGETS);
    let is_last_special = is_last_special || count > 1 && last == [false, true, false, false];
    let targets = count - usize::from(is_last_special);

    let mut lines = vec![".mrt_enable".into(), format!(".targets {}", u32::MAX >> (4 * (TARGETS - targets)))];
    lines.extend((is_last_special && last[0]).then(|| ".writes_sample_mask".into()));
    lines.extend((is_last_special && last[1]).then(|| ".writes_depth".into()));
    lines
}
