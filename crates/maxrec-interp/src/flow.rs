//! Branches, pushes and pops.

use maxrec_isa::modifiers::FlowTest;
use maxrec_isa::{Instruction, Opcode, Reg, Target, ops};

use crate::Doubts;
use crate::error::{ErrorKind, Step};
use crate::warp::{Token, Warp, lanes};

/// One flow instruction in one warp, whose address has already moved past it.
pub(crate) struct Flow<'a, 'w> {
    pub(crate) warp: &'w mut Warp<'a>,
    /// The lanes whose guard holds.
    pub(crate) mask: u32,
    pub(crate) doubts: &'w mut Doubts,
}

impl Flow<'_, '_> {
    /// Runs the instruction, or gives `None` if it is not about flow.
    pub(crate) fn run(mut self, instruction: Instruction) -> Option<Step> {
        let absolute = matches!(instruction.opcode(), Opcode::Jmp | Opcode::Jmx | Opcode::Jcal);
        let origin = if absolute { 0 } else { self.warp.address };
        macro_rules! with {
            ($op:ident: $view:ident => $body:expr) => {{
                let $op = ops::$view::from(instruction);
                $body
            }};
        }
        Some(match instruction.opcode() {
            Opcode::Bra => with!(op: Bra => self.branch(op.test(), op.uniform(), op.target(), Reg::ZERO, origin)),
            Opcode::Jmp => with!(op: Jmp => self.branch(op.test(), op.uniform(), op.target(), Reg::ZERO, origin)),
            Opcode::Brx => with!(op: Brx => self.branch(op.test(), false, op.target(), op.a(), origin)),
            Opcode::Jmx => with!(op: Jmx => self.branch(op.test(), false, op.target(), op.a(), origin)),
            Opcode::Cal => with!(op: Cal => self.call(op.target(), origin)),
            Opcode::Jcal => with!(op: Jcal => self.call(op.target(), origin)),
            Opcode::Ssy => with!(op: Ssy => self.push(Token::Sync, op.target())),
            Opcode::Pbk => with!(op: Pbk => self.push(Token::Break, op.target())),
            Opcode::Pcnt => with!(op: Pcnt => self.push(Token::Continue, op.target())),
            Opcode::Pret => with!(op: Pret => self.push(Token::Return, op.target())),
            Opcode::Plongjmp => with!(op: Plongjmp => self.push(Token::LongJump, op.target())),
            Opcode::Pexit => with!(op: Pexit => self.push(Token::Exit, op.target())),
            Opcode::Sync => with!(op: Sync => self.pop(Token::Sync, op.test())),
            Opcode::Brk => with!(op: Brk => self.pop(Token::Break, op.test())),
            Opcode::Cont => with!(op: Cont => self.pop(Token::Continue, op.test())),
            Opcode::Ret => with!(op: Ret => self.pop(Token::Return, op.test())),
            Opcode::Longjmp => with!(op: Longjmp => self.pop(Token::LongJump, op.test())),
            Opcode::Exit => with!(op: Exit => self.pop(Token::Exit, op.test())),
            _ => return None,
        })
    }

    fn passing(&mut self, test: FlowTest) -> u32 {
        lanes(self.mask).fold(0, |mask, index| {
            let lane = self.warp.lane(index);
            let passes = lane.passes(test);
            *self.doubts |= lane.doubts();
            mask | u32::from(passes) << index
        })
    }

    fn target(&mut self, index: u32, target: Target, register: Reg, origin: u32) -> u32 {
        let lane = self.warp.lane(index);
        let added = lane.get(register);
        let (offset, doubts) = match target {
            Target::Relative(offset) => (added.wrapping_add_signed(offset), Doubts::empty()),
            Target::Absolute(address) => (added.wrapping_add(address), Doubts::MACHINE),
            Target::Constant { slot, offset } => {
                (lane.constant(slot.into(), added.wrapping_add(offset.into())), Doubts::FLOW)
            }
        };
        *self.doubts |= lane.doubts() | doubts;
        origin.wrapping_add(offset)
    }

    fn branch(&mut self, test: FlowTest, uniform: bool, target: Target, register: Reg, origin: u32) -> Step {
        let mut taken = self.passing(test);
        if uniform && taken != 0 && taken != self.warp.active {
            *self.doubts |= Doubts::FLOW;
            taken = 0;
        }
        let mut targets: Vec<_> =
            lanes(taken).map(|lane| (self.target(lane, target, register, origin), lane)).collect();
        targets.sort_unstable();
        let groups = targets.chunk_by(|a, b| a.0 == b.0);
        let mut groups = groups.map(|group| (group[0].0, group.iter().fold(0, |mask, (_, lane)| mask | 1 << lane)));
        let Some((first, mask)) = groups.next() else { return Ok(()) };
        self.warp.branch(taken, first)?;
        self.warp.active = mask;
        groups.try_for_each(|(target, mask)| self.warp.push(Token::Diverged, target, mask))
    }

    fn call(&mut self, target: Target, origin: u32) -> Step {
        self.warp.push(Token::Return, self.warp.address, self.mask)?;
        self.branch(FlowTest::True, false, target, Reg::ZERO, origin)
    }

    fn push(&mut self, token: Token, target: Target) -> Step {
        if self.mask == 0 {
            return Ok(());
        }
        // Of the pushes, only PEXIT has a guard, and the lanes that fail it must not find its entry.
        let next = self.warp.address;
        self.warp.branch(self.mask, next)?;
        let address = self.target(0, target, Reg::ZERO, next);
        self.warp.push(token, address, self.mask)
    }

    fn pop(&mut self, token: Token, test: FlowTest) -> Step {
        let mask = self.passing(test);
        if mask != 0 && !self.warp.pop(token, mask) {
            match token {
                Token::Exit => {}
                Token::Return => *self.doubts |= Doubts::FLOW,
                _ => return Err(ErrorKind::Invalid("the control stack has no entry of this kind")),
            }
        }
        Ok(())
    }
}
