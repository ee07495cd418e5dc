//! Scheduling words: every fourth word, from the first after the header, is not an instruction.
//!
//! Addresses count bytes from that first word.

use crate::{Kind, Opcode, decode};

/// The bytes of a scheduling word and its three instructions.
pub const BUNDLE_BYTES: u32 = 32;

/// A scheduling word that asks nothing of its three instructions.
pub const NEUTRAL: u64 = 0x7e0 | 0x7e0 << 21 | 0x7e0 << 42;

/// Whether the word at `address` is a scheduling word.
#[inline]
pub const fn is_scheduling_word(address: u32) -> bool {
    address.is_multiple_of(BUNDLE_BYTES)
}

/// The instruction that a branch to `address` reaches.
#[inline]
pub const fn instruction_at(address: u32) -> u32 {
    if is_scheduling_word(address) { address + 8 } else { address }
}

/// The instruction after the one at `address`.
#[inline]
pub const fn next_instruction(address: u32) -> u32 {
    instruction_at(address.wrapping_add(8))
}

/// The scheduling word that is safe for any three instructions, in any order and after any others.
///
/// Each waits the longest fixed time. One whose time varies also sets barrier 0 for its results and barrier 1 for its
/// operands, and each waits for both before it starts. That gives up all overlap within a warp.
pub fn safe_word(instructions: [u64; 3]) -> u64 {
    const STALL: u64 = 15;
    const NO_BARRIER: u64 = 7;
    const WAITS: u64 = 0b11;
    let field = |word: u64| {
        let varying = decode(word).filter(|instruction| has_variable_latency(instruction.opcode()));
        let fields = || varying.into_iter().flat_map(|instruction| instruction.encoding().fields());
        let writes = fields().any(|field| field.name().starts_with("dest"));
        let reads = fields().any(|field| field.kind() == Kind::Register && !field.name().starts_with("dest"));
        STALL | if writes { 0 } else { NO_BARRIER } << 5 | if reads { 1 } else { NO_BARRIER } << 8 | WAITS << 11
    };
    instructions.into_iter().rfold(0, |fields, word| fields << 21 | field(word))
}

/// Whether a unit outside the fixed pipelines runs a family. It follows uam's scheduler.
fn has_variable_latency(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode, Dadd | Dmul | Dfma | Dmnmx | Dset | Dsetp | Mufu | Fchk | F2f | F2i | I2f | I2i)
        || matches!(opcode, Imul | Imad | Imadsp | Flo | Popc | S2r | Shfl | B2r | R2b)
        || matches!(opcode, Ldc | Ldg | Stg | Ld | St | Ldl | Stl | Lds | Sts | Atom | Atoms | Red | Cctl | Cctll)
        || matches!(opcode, Ald | Ast | Al2p | Isberd | Ipa | Pixld | Out)
        || matches!(
            opcode,
            Tex | Tld | Tld4 | Txd | Tmml | Txq | Txa | Texs | Tlds | Tld4s | Suld | Sust | Sured | Suatom
        )
}
