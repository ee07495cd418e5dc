//! Branches, the control stack, and what only system code uses.

use super::notation::*;
use crate::Target;

const RELATIVE: Layout = signed(20, 24);
const ABSOLUTE: Layout = immediate(20, 32);
const IN_BUFFER: Layout = Layout::Constant(Bits::new(20, 16).then(36, 5));
/// Clear when a call does not count towards the call depth.
const COUNTED: Syntax = MODIFIER.or(1).either("NOINC", "INC");

families! {
    /// Branches.
    Bra "BRA" [Only 0xe240/0xfff0] {
        /// Branches only if every active lane does.
        uniform: bool = flag("U"), bit(7);
        limit: bool = flag("LMT"), bit(6);
        test: FlowTest = FLOW_TEST, bits(0, 5);
        target: Target = OPERAND, RELATIVE, @5 => IN_BUFFER;
    }

    /// Branches to the target plus `a`. With a constant target, `a` adds to the offset in the buffer instead.
    Brx "BRX" [Only 0xe250/0xfff0] {
        limit: bool = flag("LMT"), bit(6);
        test: FlowTest = FLOW_TEST, bits(0, 5);
        a: Reg = OPERAND, reg(8);
        target: Target = RAW_OFFSET, RELATIVE, @5 => IN_BUFFER;
    }

    /// As [`Bra`], to an absolute address.
    Jmp "JMP" [Only 0xe210/0xfff0] {
        /// Branches only if every active lane does.
        uniform: bool = flag("U"), bit(7);
        limit: bool = flag("LMT"), bit(6);
        test: FlowTest = FLOW_TEST, bits(0, 5);
        target: Target = OPERAND, ABSOLUTE, @5 => IN_BUFFER;
    }

    /// As [`Brx`], to an absolute address.
    Jmx "JMX" [Only 0xe200/0xfff0] {
        limit: bool = flag("LMT"), bit(6);
        test: FlowTest = FLOW_TEST, bits(0, 5);
        a: Reg = OPERAND, reg(8);
        target: Target = RAW_OFFSET, Layout::Immediate(Bits::new(20, 32), Literal::Signed), @5 => IN_BUFFER;
    }

    /// Pushes the next instruction for RET, and branches.
    Cal "CAL" [Only 0xe260/0xfff0] {
        counted: bool = COUNTED, bit(6);
        target: Target = OPERAND, RELATIVE, @5 => IN_BUFFER;
    }

    /// As [`Cal`], to an absolute address.
    Jcal "JCAL" [Only 0xe220/0xfff0] {
        counted: bool = COUNTED, bit(6);
        target: Target = OPERAND, ABSOLUTE, @5 => IN_BUFFER;
    }

    /// Pushes a target for SYNC.
    Ssy "SSY" [Only 0xe290/0xfff0] {
        target: Target = OPERAND, RELATIVE, @5 => IN_BUFFER;
    }

    /// Pushes a target for BRK.
    Pbk "PBK" [Only 0xe2a0/0xfff0] {
        target: Target = OPERAND, RELATIVE, @5 => IN_BUFFER;
    }

    /// Pushes a target for CONT.
    Pcnt "PCNT" [Only 0xe2b0/0xfff0] {
        target: Target = OPERAND, RELATIVE, @5 => IN_BUFFER;
    }

    /// Pushes a target for RET.
    Pret "PRET" [Only 0xe270/0xfff0] {
        counted: bool = COUNTED, bit(6);
        target: Target = OPERAND, RELATIVE, @5 => IN_BUFFER;
    }

    /// Pushes a target for LONGJMP.
    Plongjmp "PLONGJMP" [Only 0xe280/0xfff0] {
        target: Target = OPERAND, RELATIVE, @5 => IN_BUFFER;
    }

    /// Pushes a target for EXIT.
    Pexit "PEXIT" [Only 0xe230/0xfff0] {
        target: Target = OPERAND, RELATIVE;
    }

    /// Goes to the newest target of SSY.
    Sync "SYNC" [Only 0xf0f8/0xfff8] {
        test: FlowTest = FLOW_TEST, bits(0, 5);
    }

    /// Goes to the newest target of PBK.
    Brk "BRK" [Only 0xe340/0xfff0] {
        test: FlowTest = FLOW_TEST, bits(0, 5);
    }

    /// Goes to the newest target of PCNT.
    Cont "CONT" [Only 0xe350/0xfff0] {
        test: FlowTest = FLOW_TEST, bits(0, 5);
    }

    /// Goes to the newest target of a call or PRET.
    Ret "RET" [Only 0xe320/0xfff0] {
        test: FlowTest = FLOW_TEST, bits(0, 5);
    }

    /// Goes to the newest target of PLONGJMP.
    Longjmp "LONGJMP" [Only 0xe310/0xfff0] {
        test: FlowTest = FLOW_TEST, bits(0, 5);
    }

    /// Ends the thread, or goes to the newest target of PEXIT.
    Exit "EXIT" [Only 0xe300/0xfff0] {
        keep_ref_count: bool = flag("KEEPREFCOUNT"), bit(5);
        test: FlowTest = FLOW_TEST, bits(0, 5);
    }

    /// Discards the fragment.
    Kil "KIL" [Only 0xe330/0xfff0] {
        test: FlowTest = FLOW_TEST, bits(0, 5);
    }

    /// Does nothing.
    Nop "NOP" [Only 0x50b0/0xfff8] {
        trigger: bool = flag("TRIG"), bit(13);
        test: FlowTest = FLOW_TEST, bits(8, 5);
        event: u32 = OPERAND.or(0), bits(20, 16);
    }

    /// Reads this instruction's address.
    Lepc "LEPC" [Only 0x50d0/0xfff8] {
        dest: Reg = OPERAND, reg(0);
    }

    /// Turns on every lane of each quad that has an active one.
    Sam "SAM" [Only 0xe370/0xfff0] {}

    /// Undoes SAM.
    Ram "RAM" [Only 0xe380/0xfff0] {}

    /// A breakpoint or trap.
    Bpt "BPT" [Only 0xe3a0/0xfff0] {
        mode: Breakpoint = REQUIRED, bits(6, 3);
        code: u32 = OPERAND.or(0), bits(20, 20);
    }

    /// Returns from a trap handler.
    Rtt "RTT" [Only 0xe360/0xfff0] {
        mode: TrapReturn = MODIFIER, bits(0, 2);
    }

    /// Disables or enables interrupts.
    Ide "IDE" [Only 0xe390/0xfff0] {
        disable: bool = REQUIRED.either("EN", "DI"), bit(5);
        code: u32 = OPERAND, bits(20, 16);
    }

    /// An instruction of system code, with no public meaning.
    Stp "STP" [Only 0xeea0/0xfff8] {
        wait: bool = flag("WAIT"), bit(31);
        code: u32 = OPERAND, bits(20, 8);
    }

    /// Reads the control stack's pointer.
    Getcrsptr "GETCRSPTR" [Only 0xe2c0/0xfff0] {
        dest: Reg = OPERAND, reg(0);
    }

    /// Writes the control stack's pointer.
    Setcrsptr "SETCRSPTR" [Only 0xe2e0/0xfff0] {
        a: Reg = OPERAND, reg(8);
    }

    /// Reads the address of local memory.
    Getlmembase "GETLMEMBASE" [Only 0xe2d0/0xfff0] {
        dest: Reg = OPERAND, reg(0);
    }

    /// Writes the address of local memory.
    Setlmembase "SETLMEMBASE" [Only 0xe2f0/0xfff0] {
        a: Reg = OPERAND, reg(8);
    }
}
