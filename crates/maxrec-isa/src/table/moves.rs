//! Moves between registers, predicates, condition codes and lanes.

use super::notation::*;

const FLAGS: Syntax = OPERAND.either("PR", "CC");

families! {
    /// Copies `b`.
    Mov "MOV" [Reg 0x5c98/0xfff8, Const 0x4c98/0xfff8, Imm 0x3898/0xfef8, Imm32 0x0100/0xfff0 "MOV32I"] {
        dest: Reg = OPERAND, reg(0);
        b: Source = OPERAND, B_INT, Imm32 => immediate(20, 32);
        /// A bit for each lane of a quad that takes part.
        lanes: u32 = OPERAND.or(15), bits(39, 4), Imm32 => bits(12, 4);
    }

    /// `a` if `condition` holds, else `b`.
    Sel "SEL" [Reg 0x5ca0/0xfff8, Const 0x4ca0/0xfff8, Imm 0x38a0/0xfef8] {
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        condition: Condition = OPERAND, condition(39);
    }

    /// Reads a special register.
    S2r "S2R" [Only 0xf0c8/0xfff8] {
        dest: Reg = OPERAND, reg(0);
        register: SpecialRegister = OPERAND, bits(20, 8);
    }

    /// Reads a special register with a fixed latency.
    Cs2r "CS2R" [Only 0x50c8/0xfff8] {
        dest: Reg = OPERAND, reg(0);
        register: SpecialRegister = OPERAND, bits(20, 8);
    }

    /// `a`, with the bits of one byte that `b` marks taken from the predicates or the condition codes.
    P2r "P2R" [Reg 0x5ce8/0xfff8, Const 0x4ce8/0xfff8, Imm 0x38e8/0xfef8] {
        byte: u32 = MODIFIER.named(BYTES), bits(41, 2);
        dest: Reg = OPERAND, reg(0);
        /// Reads the condition codes, not the predicates.
        flags: bool = FLAGS, bit(40);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
    }

    /// Sets the predicates or condition codes that `b` marks from one byte of `a`.
    R2p "R2P" [Reg 0x5cf0/0xfff8, Const 0x4cf0/0xfff8, Imm 0x38f0/0xfef8] {
        /// Writes the condition codes, not the predicates.
        flags: bool = FLAGS, bit(40);
        a: Reg = OPERAND, reg(8);
        byte: u32 = BYTE, bits(41, 2);
        b: Source = OPERAND, B_INT;
    }

    /// `(a op b) combine condition`, as all ones or, with `bool_float`, as 1.0.
    Pset "PSET" [Only 0x5088/0xfff8] {
        bool_float: bool = flag("BF"), bit(44);
        op: BoolOp = REQUIRED, bits(24, 2);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Condition = OPERAND, condition(12);
        b: Condition = OPERAND, condition(29);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// `(a op b) combine condition`, and the same with `a` negated.
    Psetp "PSETP" [Only 0x5090/0xfff8] {
        op: BoolOp = REQUIRED, bits(24, 2);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest_pred: Pred = OPERAND, pred(3);
        dest_pred2: Pred = OPERAND, pred(0);
        a: Condition = OPERAND, condition(12);
        b: Condition = OPERAND, condition(29);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// A test of the condition codes combined with `condition`, as all ones or, with `bool_float`, as 1.0.
    Cset "CSET" [Only 0x5098/0xfff8] {
        bool_float: bool = flag("BF"), bit(44);
        test: FlowTest = REQUIRED, bits(8, 5);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        /// Always true: the source is the condition codes.
        flags: bool = FLAGS.or(1).printed(), Layout::Fixed(1);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// A test of the condition codes and its negation, each combined with `condition`.
    Csetp "CSETP" [Only 0x50a0/0xfff8] {
        test: FlowTest = REQUIRED, bits(8, 5);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest_pred: Pred = OPERAND, pred(3);
        dest_pred2: Pred = OPERAND, pred(0);
        /// Always true: the source is the condition codes.
        flags: bool = FLAGS.or(1).printed(), Layout::Fixed(1);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// Reads `a` of the lane that `b` names. `c` holds the bound in bits 0-4 and the segment mask in bits 8-12.
    Shfl "SHFL" [Only 0xef10/0xfff8] {
        mode: Shuffle = REQUIRED, bits(30, 2);
        /// Whether the lane was within the bound.
        dest_pred: Pred = OR_PT.printed(), pred(48);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, reg(20), @28 => immediate(20, 5);
        c: Source = OPERAND, reg(39), @29 => immediate(34, 13);
    }

    /// The mask of the lanes in which `condition` holds, and their verdict.
    Vote "VOTE" [Only 0x50d8/0xfff8] {
        mode: VoteMode = REQUIRED, bits(48, 2);
        dest: Reg = OR_RZ.printed(), reg(0);
        dest_pred: Pred = OPERAND, pred(45);
        condition: Condition = OPERAND, condition(39);
    }
}
