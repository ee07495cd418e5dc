//! Accesses and barriers. A thread touches only its own bytes, unless a barrier or a commutative atomic makes it safe.

use maxrec_isa::modifiers::ConstantMode;
use maxrec_isa::{Opcode, Pred, Reg};

use super::generator::Generator;
use super::instruction::Draft;
use super::program::{Buffer, DATA_SLOTS, OWN_BYTES, Part, Statement, THREADS, text};

const ADDRESS: u32 = 12;
const SPACE_PREDICATE: u32 = 5;
/// Each operation has 8 bytes for each type.
pub(super) const CONTENDED_WORDS: usize = 2 * 8 * 8;

impl Generator {
    pub(super) fn access(&mut self, draft: Draft) -> Statement {
        use Opcode::*;
        let mut draft = self.operands(draft);
        let opcode = draft.encoding.opcode();
        if matches!(opcode, Membar | Cctl | Cctll | Cctlt) {
            return vec![draft.text()];
        }
        // Half of the offsets are as the table gave them: of any size and alignment.
        if opcode == Ldc || self.one_in(2) {
            let offset = self.rng.u32(0..4).wrapping_sub(1).wrapping_mul(16);
            draft.set("offset", offset);
        }
        draft.set("a", ADDRESS);
        let offset = draft.get("offset").unwrap_or(0);
        let (within, source) = (OWN_BYTES - draft.bytes(), self.register());
        let mut statement = vec![match self.one_in(2) {
            true => text!("LOP.AND R12, R{source}, {within}"),
            false => text!("MOV R12, {}", self.rng.u32(..) & within),
        }];
        let own = text!("ISCADD R12, R10, R12, {}", OWN_BYTES.ilog2());
        let displace = text!("IADD32I R12, R12, {}", offset.wrapping_neg().cast_signed());
        match opcode {
            Ldc => {
                draft.set("slot", DATA_SLOTS[0]);
                statement.push(text!("IADD R12, R12, 16"));
                if self.one_in(4) {
                    draft.set("a", Reg::ZERO.0.into());
                    draft.set("offset", self.rng.u32(0..8) * draft.bytes());
                } else if draft.get("mode") != Some(ConstantMode::Offset as u32) {
                    statement.push(text!("BFI R12, R{}, 0x110, R12", self.register()));
                }
            }
            Ldl | Stl => {
                self.uses_local = true;
                statement.push(displace);
            }
            Lds | Sts | Atoms => {
                self.uses_shared = true;
                statement.extend([own, displace]);
            }
            _ => {
                let slot = self.contended_slot(&mut draft);
                statement.push(slot.map_or(own, |slot| text!("MOV R12, {}", 8 * slot)));
                self.global_address(&mut draft, slot.map(|_| Buffer::Contended), &mut statement);
            }
        }
        statement.push(draft.text());
        statement
    }

    /// Sometimes turns an atomic whose order does not matter into one that all threads apply to one place.
    fn contended_slot(&mut self, draft: &mut Draft) -> Option<u32> {
        let commutes = ["ADD", "MIN", "MAX", "AND", "OR", "XOR"].contains(&draft.choice("op")?);
        if !commutes || draft.choice("data_type")?.starts_with('F') || !self.one_in(3) {
            return None;
        }
        draft.set("dest", Reg::ZERO.0.into());
        draft.set("wide", 1);
        Some(8 * draft.get("op")? + draft.get("data_type")?)
    }

    /// Turns the offset in R12 into an address, less the instruction's own offset.
    fn global_address(&mut self, draft: &mut Draft, buffer: Option<Buffer>, statement: &mut Statement) {
        let is_wide = draft.get("wide") == Some(1);
        let chosen = if is_wide { self.pick(&[Buffer::High, Buffer::High, Buffer::Low]) } else { Buffer::Low };
        let [low, high] = buffer.unwrap_or(chosen).pointer();
        statement.push(text!("MOV R14, {low}; MOV R15, {high}"));
        draft.set("space", Pred::TRUE.0.into());
        if buffer.is_none() && self.one_in(3) {
            let (condition, [low, high]) = (self.data_test(), Buffer::Low.pointer());
            statement.push(condition);
            if draft.get("space").is_some() && self.one_in(2) {
                self.uses_shared = true;
                draft.set("space", SPACE_PREDICATE);
                statement.push(text!("SEL R14, R14, RZ, P5; SEL R15, R15, RZ, P5"));
            } else {
                statement.push(text!("SEL R14, R14, {low}, P5; @!P5 MOV R15, {high}"));
            }
        }
        statement.push(text!("IADD R12.CC, R12, R14; IADD.X R13, RZ, R15"));
        let back = -i64::from(draft.get("offset").unwrap_or(0).cast_signed());
        if back != 0 {
            statement.push(text!("IADD32I R12.CC, R12, {}; IADD.X R13, R13, {}", back as i32, back >> 32));
        }
    }

    /// Each thread reads a word that another wrote. All threads must reach it together.
    pub(super) fn exchange(&mut self, barrier: Draft) -> Statement {
        self.uses_shared = true;
        let shift = OWN_BYTES.ilog2();
        let (source, distance, dest) = (self.register(), self.rng.usize(1..THREADS), self.destination(1));
        let mut barrier = self.operands(barrier);
        barrier.set_guard(Pred::TRUE.0.into());
        let count = self.pick(&[0, THREADS as u32]);
        // Each operand is a register or an immediate.
        let [number, threads] = [("a", 14, self.rng.u32(0..16)), ("b", 15, count)].map(|(name, register, value)| {
            barrier.set(name, if barrier.is_register(name) { register } else { value });
            text!("MOV R{register}, {value}")
        });
        let mut statement =
            vec![number, threads, text!("SHL R12, R10, {shift}; STS [R12+4], R{source}"), barrier.text()];
        if barrier.choice("op") == Some("RED") {
            statement.push(Part::Block(vec![self.any_arithmetic(Opcode::B2r)]));
        }
        statement.push(text!("LOP.XOR R12, R12, {}; LDS R{dest}, [R12+4]; BAR.SYNC 0", distance << shift));
        statement
    }
}
