//! What an instruction does to control.

use maxrec_interface::{Error, ErrorKind};
use maxrec_isa::modifiers::FlowTest;
use maxrec_isa::{Condition, Instruction, Opcode, Reg, Target, ops};

/// The kinds of entries on the control stack. A pop goes to the newest of its own kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    Sync,
    Break,
    Continue,
    Return,
    LongJump,
    Exit,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Branch(Target),
    /// A branch to the target plus a register, or through a table that the register indexes.
    Indirect(Reg, Target),
    Call(Target),
    Push(Token, Target),
    Pop(Token),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Control {
    pub(crate) instruction: Instruction,
    pub(crate) action: Action,
    pub(crate) test: FlowTest,
}

impl Control {
    #[inline(always)]
    pub(crate) const fn is_control(opcode: Opcode) -> bool {
        use Opcode::*;
        matches!(opcode, Bra | Brx | Jmp | Jmx | Sync | Brk | Cont | Ret | Longjmp | Exit | Jcal | Pexit | Cal)
            || matches!(opcode, Ssy | Pbk | Pcnt | Pret | Plongjmp)
    }

    pub(crate) fn of(instruction: Instruction) -> Option<Self> {
        macro_rules! view {
            ($family:ident) => {
                ops::$family::from(instruction)
            };
        }
        let push = |token, target| (Action::Push(token, target), FlowTest::True);
        let (action, test) = match instruction.opcode() {
            Opcode::Bra => (Action::Branch(view!(Bra).target()), view!(Bra).test()),
            Opcode::Jmp => (Action::Branch(view!(Jmp).target()), view!(Jmp).test()),
            Opcode::Brx => (Action::Indirect(view!(Brx).a(), view!(Brx).target()), view!(Brx).test()),
            Opcode::Jmx => (Action::Indirect(view!(Jmx).a(), view!(Jmx).target()), view!(Jmx).test()),
            Opcode::Cal => (Action::Call(view!(Cal).target()), FlowTest::True),
            Opcode::Jcal => (Action::Call(view!(Jcal).target()), FlowTest::True),
            Opcode::Ssy => push(Token::Sync, view!(Ssy).target()),
            Opcode::Pbk => push(Token::Break, view!(Pbk).target()),
            Opcode::Pcnt => push(Token::Continue, view!(Pcnt).target()),
            Opcode::Pret => push(Token::Return, view!(Pret).target()),
            Opcode::Plongjmp => push(Token::LongJump, view!(Plongjmp).target()),
            Opcode::Pexit => push(Token::Exit, view!(Pexit).target()),
            Opcode::Sync => (Action::Pop(Token::Sync), view!(Sync).test()),
            Opcode::Brk => (Action::Pop(Token::Break), view!(Brk).test()),
            Opcode::Cont => (Action::Pop(Token::Continue), view!(Cont).test()),
            Opcode::Ret => (Action::Pop(Token::Return), view!(Ret).test()),
            Opcode::Longjmp => (Action::Pop(Token::LongJump), view!(Longjmp).test()),
            Opcode::Exit => (Action::Pop(Token::Exit), view!(Exit).test()),
            _ => return None,
        };
        Some(Self { instruction, action, test })
    }

    pub(crate) fn always_acts(&self) -> bool {
        self.instruction.guard() == Condition::ALWAYS && self.test == FlowTest::True
    }

    pub(crate) fn has_constant_target(&self) -> bool {
        use Action::*;
        matches!(self.action, Branch(target) | Indirect(_, target) | Call(target) | Push(_, target)
            if matches!(target, Target::Constant { .. }))
    }

    pub(crate) fn tests_culling(&self) -> bool {
        (FlowTest::CsmTa as u8..=FlowTest::FcsmMx as u8).contains(&(self.test as u8))
    }

    /// Early culling never happens here, so the tests of its outcome never hold.
    pub(crate) fn never_acts(&self) -> bool {
        self.instruction.guard() == Condition::NEVER || self.test == FlowTest::False || self.tests_culling()
    }

    pub(crate) fn invalid(&self, address: u32, reason: &'static str) -> Error {
        Error::at(address, ErrorKind::Invalid { instruction: self.instruction.opcode().name(), reason })
    }

    pub(crate) fn unsupported(&self, address: u32, reason: &'static str) -> Error {
        Error::at(address, ErrorKind::Unsupported { instruction: self.instruction.opcode().name(), reason })
    }

    pub(crate) fn is_absolute(&self) -> bool {
        matches!(self.instruction.opcode(), Opcode::Jmp | Opcode::Jmx | Opcode::Jcal)
    }
}
