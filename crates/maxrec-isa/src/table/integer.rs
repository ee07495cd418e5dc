//! Integer arithmetic and logic. At most one of an addition's negations and its `plus_one` is set.

use super::notation::*;

const WHOLE: Layout = Layout::Absent(Select::Word as u32);
const FACTOR: Syntax = SIGNED.printed();
const SHORT_FACTOR: Syntax = MODIFIER.either("U16", "S16").printed();

const fn half(from: u8) -> Layout {
    variants!(Bits::new(from, 2), Select: Word H0 H1 Reserved)
}

families! {
    /// `a + b`.
    Iadd "IADD" [Reg 0x5c10/0xfff8, Const 0x4c10/0xfff8, Imm 0x3810/0xfef8, Imm32 0x1c00/0xfe00 "IADD32I"] {
        plus_one: bool = flag("PO"), pair_is(48, 3), Imm32 => pair_is(55, 3);
        sat: bool = flag("SAT"), bit(50), Imm32 => bit(54);
        x: bool = flag("X"), bit(43), Imm32 => bit(53);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, pair_is(48, 2), Imm32 => pair_is(55, 2);
        b: Source = OPERAND, B_INT;
        neg_b: bool = NEG, pair_is(48, 1), Imm32 => pair_is(55, 1);
    }

    /// `a + b + c`. The carry of the first sum is the overflow flag, and `x` adds both carries.
    Iadd3 "IADD3" [Reg 0x5cc0/0xfff0, Const 0x4cc0/0xfff0, Imm 0x38c0/0xfef0] {
        shift: SumShift = MODIFIER, ABSENT, Reg => bits(37, 2);
        x: bool = flag("X"), bit(48);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(51);
        select_a: Select = SELECT, WHOLE, Reg => half(35);
        b: Source = OPERAND, B_INT;
        neg_b: bool = NEG, bit(50);
        select_b: Select = SELECT, WHOLE, Reg => half(33);
        c: Reg = OPERAND, reg(39);
        neg_c: bool = NEG, bit(49);
        select_c: Select = SELECT, WHOLE, Reg => half(31);
    }

    /// `(a << shift) + b`.
    Iscadd "ISCADD" [Reg 0x5c18/0xfff8, Const 0x4c18/0xfff8, Imm 0x3818/0xfef8, Imm32 0x1400/0xfc00 "ISCADD32I"] {
        plus_one: bool = flag("PO"), pair_is(48, 3), Imm32 => ABSENT;
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, pair_is(48, 2), Imm32 => ABSENT;
        b: Source = OPERAND, B_INT;
        neg_b: bool = NEG, pair_is(48, 1), Imm32 => ABSENT;
        shift: u32 = OPERAND, bits(39, 5), Imm32 => bits(53, 5);
    }

    /// `(a << shift) + b`, or with `high` the high word of `c:a << shift`, plus `b`.
    Lea "LEA" [
        Reg 0x5bd0/0xfff8, Const 0x4bd0/0xfff0, Imm 0x36d0/0xfef8, HighReg 0x5bd8/0xfff8, HighConst 0x1800/0xfc00
    ] {
        high: bool = flag("HI"), Layout::Fixed(0), HighReg | HighConst => Layout::Fixed(1);
        x: bool = flag("X"), bit(46), HighReg => bit(38), HighConst => bit(57);
        dest_pred: Pred = OR_PT, pred(48);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(45), HighReg => bit(37), HighConst => bit(56);
        b: Source = OPERAND, B_INT, HighConst => CONSTANT;
        c: Reg = OPERAND, NO_REG, HighReg | HighConst => reg(39);
        shift: u32 = OPERAND.or(0).printed(), bits(39, 5), HighReg => bits(28, 5), HighConst => bits(51, 5);
    }

    /// The low or high word of `a * b`.
    Imul "IMUL" [Reg 0x5c38/0xfff8, Const 0x4c38/0xfff8, Imm 0x3838/0xfef8, Imm32 0x1f00/0xff00 "IMUL32I"] {
        signed_a: bool = FACTOR, bit(40), Imm32 => bit(54);
        signed_b: bool = FACTOR, bit(41), Imm32 => bit(55);
        high: bool = flag("HI"), bit(39), Imm32 => bit(53);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
    }

    /// The low or high word of `a * b`, plus `c`.
    Imad "IMAD" [
        Reg 0x5a00/0xff80, Const 0x4a00/0xff80, Imm 0x3400/0xfe80, RegConst 0x5200/0xff80, Imm32 0x1000/0xfc00 "IMAD32I"
    ] {
        signed_a: bool = FACTOR, bit(48), Imm32 => bit(54);
        signed_b: bool = FACTOR, bit(53), Imm32 => bit(57);
        high: bool = flag("HI"), bit(54), Imm32 => bit(53);
        plus_one: bool = flag("PO"), pair_is(51, 3), Imm32 => pair_is(55, 3);
        sat: bool = flag("SAT"), bit(50), Imm32 => ABSENT;
        x: bool = flag("X"), bit(49), Imm32 => ABSENT;
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        /// Negates the product.
        neg_a: bool = NEG, pair_is(51, 2), Imm32 => pair_is(55, 2);
        b: Source = OPERAND, B_INT;
        c: Source = OPERAND, C_SOURCE;
        neg_c: bool = NEG, pair_is(51, 1), Imm32 => pair_is(55, 1);
    }

    /// `a * b + c`, of parts of the operands.
    Imadsp "IMADSP" [Reg 0x5a80/0xff80, Const 0x4a80/0xff80, Imm 0x3480/0xfe80, RegConst 0x5280/0xff80] {
        type_a: PartType = REQUIRED, bits(48, 3);
        type_b: PartType = REQUIRED, variants!(Bits::new(53, 2), PartType: U24 S24 U16H0 S16H0);
        type_c: PartType = REQUIRED, Layout::Bits(Bits::new(48, 1).then(51, 2));
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        c: Source = OPERAND, C_SOURCE;
    }

    /// A half of `a` times a half of `b`, plus `c`.
    Xmad "XMAD" [Reg 0x5b00/0xffc0, Const 0x4e00/0xfe00, Imm 0x3600/0xfec0, RegConst 0x5100/0xff80] {
        signed_a: bool = SHORT_FACTOR, bit(48);
        signed_b: bool = SHORT_FACTOR, bit(49);
        /// Shifts the product left by 16.
        psl: bool = flag("PSL"), bit(36), Const => bit(55), RegConst => ABSENT;
        /// Replaces the result's high half by the low half of `b`.
        mrg: bool = flag("MRG"), bit(37), Const => bit(56), RegConst => ABSENT;
        mode: XmadMode = MODIFIER, bits(50, 3), Const | RegConst => bits(50, 2);
        x: bool = flag("X"), bit(38), Const | RegConst => bit(54);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        high_a: bool = suffix("H1"), bit(53);
        b: Source = OPERAND, B_INT, Imm => immediate(20, 16);
        high_b: bool = suffix("H1"), bit(52), Reg => bit(35), Imm => ABSENT;
        c: Source = OPERAND, C_SOURCE;
    }

    /// The dot product of the bytes or halves of `a` with bytes of `b`, plus `c`.
    Idp "IDP" [Reg 0x53f8/0xfff8, Const 0x53d8/0xfff8] {
        /// `a` holds two halves, not four bytes.
        halves: bool = REQUIRED.either("4A", "2A"), bit(48);
        /// The halves multiply the two high bytes of `b`.
        high: bool = MODIFIER.either("LO", "HI"), bit(50);
        signed_a: bool = REQUIRED.either("U8", "S8"), bit(49);
        signed_b: bool = REQUIRED.either("U8", "S8"), bit(47);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        c: Reg = OPERAND, reg(39);
    }

    /// The minimum if `condition` holds, else the maximum.
    Imnmx "IMNMX" [Reg 0x5c20/0xfff8, Const 0x4c20/0xfff8, Imm 0x3820/0xfef8] {
        signed: bool = SIGNED, bit(48);
        extended: Extended = MODIFIER, bits(43, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        condition: Condition = OPERAND, condition(39);
    }

    /// `a` if `c` compares so with zero, else `b`.
    Icmp "ICMP" [Reg 0x5b40/0xfff0, Const 0x4b40/0xfff0, Imm 0x3640/0xfef0, RegConst 0x5340/0xfff0] {
        compare: IntCompare = REQUIRED, bits(49, 3);
        signed: bool = SIGNED, bit(48);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        c: Source = OPERAND, C_SOURCE;
    }

    /// A comparison combined with `condition`, as all ones or, with `bool_float`, as 1.0.
    Iset "ISET" [Reg 0x5b50/0xfff0, Const 0x4b50/0xfff0, Imm 0x3650/0xfef0] {
        bool_float: bool = flag("BF"), bit(44);
        compare: IntCompare = REQUIRED, bits(49, 3);
        signed: bool = SIGNED, bit(48);
        x: bool = flag("X"), bit(43);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// A comparison and its negation, each combined with `condition`.
    Isetp "ISETP" [Reg 0x5b60/0xfff0, Const 0x4b60/0xfff0, Imm 0x3660/0xfef0] {
        compare: IntCompare = REQUIRED, bits(49, 3);
        signed: bool = SIGNED, bit(48);
        x: bool = flag("X"), bit(43);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest_pred: Pred = OPERAND, pred(3);
        dest_pred2: Pred = OR_PT.printed(), pred(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// A bitwise operation.
    Lop "LOP" [Reg 0x5c40/0xfff8, Const 0x4c40/0xfff8, Imm 0x3840/0xfef8, Imm32 0x0400/0xfc00 "LOP32I"] {
        op: LogicOp = REQUIRED, bits(41, 2), Imm32 => bits(53, 2);
        x: bool = flag("X"), bit(43), Imm32 => bit(57);
        test: ResultTest = MODIFIER, bits(44, 2), Imm32 => ABSENT;
        dest_pred: Pred = OR_PT, pred(48), Imm32 => NO_PRED;
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        not_a: bool = NOT, bit(39), Imm32 => bit(55);
        b: Source = OPERAND, B_INT, Imm32 => immediate(20, 32);
        not_b: bool = NOT, bit(40), Imm32 => bit(56);
    }

    /// Any bitwise operation of three operands.
    Lop3 "LOP3" [Reg 0x5be0/0xfff8 "LOP3.LUT", Const 0x0200/0xfe00 "LOP3.LUT", Imm 0x3c00/0xfc00 "LOP3.LUT"] {
        x: bool = flag("X"), bit(38), Const => bit(56), Imm => bit(57);
        test: ResultTest = MODIFIER, ABSENT, Reg => bits(36, 2);
        dest_pred: Pred = OR_PT, NO_PRED, Reg => pred(48);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        c: Reg = OPERAND, reg(39);
        /// Bit `4a + 2b + c` is the result for those operand bits.
        table: u32 = OPERAND, bits(48, 8), Reg => bits(28, 8);
    }

    /// `a << b`.
    Shl "SHL" [Reg 0x5c48/0xfff8, Const 0x4c48/0xfff8, Imm 0x3848/0xfef8] {
        /// The amount is taken modulo 32, not clamped.
        wrap: bool = flag("W"), bit(39);
        x: bool = flag("X"), bit(43);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
    }

    /// `a >> b`.
    Shr "SHR" [Reg 0x5c28/0xfff8, Const 0x4c28/0xfff8, Imm 0x3828/0xfef8] {
        signed: bool = SIGNED, bit(48);
        /// The amount is taken modulo 32, not clamped.
        wrap: bool = flag("W"), bit(39);
        extended: Extended = MODIFIER.named(&[(0, "NOX"), (1, "XLO"), (2, "X"), (3, "XHI")]), bits(43, 2);
        /// Reverses the bits of `a` first.
        reverse: bool = flag("BREV"), bit(40);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
    }

    /// Shifts `c:a` by `b`, and keeps the high word of a left shift or the low word of a right shift.
    Shf "SHF" [Reg 0x5bf8/0xfff8, Imm 0x36f8/0xfef8, RightReg 0x5cf8/0xfff8, RightImm 0x38f8/0xfef8] {
        right: bool = REQUIRED.either("L", "R"), Layout::Fixed(0), RightReg | RightImm => Layout::Fixed(1);
        /// The amount is taken modulo the type's width, not clamped.
        wrap: bool = flag("W"), bit(50);
        funnel_type: FunnelType = MODIFIER, bits(37, 2);
        high: bool = flag("HI"), bit(48);
        x: bool = flag("X"), bit(49);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, reg(20), Imm | RightImm => immediate(20, 6);
        c: Reg = OPERAND, reg(39);
    }

    /// Extracts from `a` the field whose position is byte 0 of `b` and whose length is byte 1.
    Bfe "BFE" [Reg 0x5c00/0xfff8, Const 0x4c00/0xfff8, Imm 0x3800/0xfef8] {
        signed: bool = SIGNED, bit(48);
        /// Reverses the bits of `a` first.
        reverse: bool = flag("BREV"), bit(40);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
    }

    /// Inserts `a` into `c`, as the field whose position is byte 0 of `b` and whose length is byte 1.
    Bfi "BFI" [Reg 0x5bf0/0xfff8, Const 0x4bf0/0xfff8, Imm 0x36f0/0xfef8, RegConst 0x53f0/0xfff8] {
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        c: Source = OPERAND, C_SOURCE;
    }

    /// The position of the highest bit that is set or, if `signed`, that differs from the sign.
    Flo "FLO" [Reg 0x5c30/0xfff8, Const 0x4c30/0xfff8, Imm 0x3830/0xfef8] {
        signed: bool = SIGNED, bit(48);
        /// Counts from the top instead.
        shift: bool = flag("SH"), bit(41);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        b: Source = OPERAND, B_INT;
        not_b: bool = NOT, bit(40);
    }

    /// The number of bits set.
    Popc "POPC" [Reg 0x5c08/0xfff8, Const 0x4c08/0xfff8, Imm 0x3808/0xfef8] {
        dest: Reg = OPERAND, reg(0);
        b: Source = OPERAND, B_INT;
        not_b: bool = NOT, bit(40);
    }

    /// Four bytes of `c:a`, chosen by `b`.
    Prmt "PRMT" [Reg 0x5bc0/0xfff0, Const 0x4bc0/0xfff0, Imm 0x36c0/0xfef0, RegConst 0x53c0/0xfff0] {
        mode: Permute = MODIFIER, bits(48, 4);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
        c: Source = OPERAND, C_SOURCE;
    }
}
