//! Arithmetic on bytes and halves. An immediate second operand is its 16 bits, and is selected as `H0`.

use super::notation::*;

const PART_A: Bits = Bits::new(36, 3).then(48, 1);
const PART_B: Bits = Bits::new(28, 3).then(49, 1);
const AMOUNT: Bits = Bits::new(28, 3);
const IMMEDIATE_TYPE: Layout = variants!(Bits::new(49, 1), IntType: U16 S16);
const LOW_HALF: Layout = Layout::Absent(Select::H0 as u32);
const SECOND_OP: Syntax = MODIFIER.or(VideoOp::Pass as u32);
const SIGNED_DEST: Syntax = MODIFIER.or(1).either("UD", "SD");
const LANES: Names = &[
    (0, "NONE"),
    (1, "X"),
    (2, "Y"),
    (3, "XY"),
    (4, "Z"),
    (5, "XZ"),
    (6, "YZ"),
    (7, "XYZ"),
    (8, "W"),
    (9, "XW"),
    (10, "YW"),
    (11, "XYW"),
    (12, "ZW"),
    (13, "XZW"),
    (14, "YZW"),
    (15, "XYZW"),
];

const fn part_type(bits: Bits) -> Layout {
    variants!(bits, IntType: U8 U8 U8 U8 U16 U16 U32 U32 S8 S8 S8 S8 S16 S16 S32 S32)
}

const fn part(bits: Bits) -> Layout {
    variants!(bits, Select: B0 B1 B2 B3 H0 H1 Word Reserved B0 B1 B2 B3 H0 H1 Word Reserved)
}

families! {
    /// `a + b`, combined with `c`.
    Vadd "VADD" [Only 0x2000/0xfc00] {
        signed_dest: bool = SIGNED_DEST, bit(54);
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, IMMEDIATE_TYPE, @50 => part_type(PART_B);
        plus_one: bool = flag("PO"), pair_is(56, 3);
        sat: bool = flag("SAT"), bit(55);
        op: VideoOp = SECOND_OP, bits(51, 3);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, pair_is(56, 2);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        neg_b: bool = NEG, pair_is(56, 1);
        select_b: Select = SELECT, LOW_HALF, @50 => part(PART_B);
        c: Reg = OPERAND, reg(39);
    }

    /// `|a - b|`, combined with `c`.
    Vabsdiff "VABSDIFF" [Only 0x5400/0xff00] {
        signed_dest: bool = SIGNED_DEST.or(0), bit(54);
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, IMMEDIATE_TYPE, @50 => part_type(PART_B);
        sat: bool = flag("SAT"), bit(55);
        op: VideoOp = SECOND_OP, bits(51, 3);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        select_b: Select = SELECT, LOW_HALF, @50 => part(PART_B);
        c: Reg = OPERAND, reg(39);
    }

    /// The minimum or maximum of `a` and `b`, combined with `c`.
    Vmnmx "VMNMX" [Only 0x3a00/0xfe00] {
        signed_dest: bool = SIGNED_DEST, bit(54);
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, IMMEDIATE_TYPE, @50 => part_type(PART_B);
        max: bool = MODIFIER.either("MN", "MX"), bit(56);
        sat: bool = flag("SAT"), bit(55);
        op: VideoOp = SECOND_OP, bits(51, 3);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        select_b: Select = SELECT, LOW_HALF, @50 => part(PART_B);
        c: Reg = OPERAND, reg(39);
    }

    /// `a * b + c`.
    Vmad "VMAD" [Only 0x5f00/0xff00] {
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, IMMEDIATE_TYPE, @50 => part_type(PART_B);
        plus_one: bool = flag("PO"), pair_is(53, 3);
        scale: VideoScale = MODIFIER, bits(51, 2);
        sat: bool = flag("SAT"), bit(55);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        /// Negates the product.
        neg_a: bool = NEG, pair_is(53, 2);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        select_b: Select = SELECT, LOW_HALF, @50 => part(PART_B);
        c: Reg = OPERAND, reg(39);
        neg_c: bool = NEG, pair_is(53, 1);
    }

    /// A comparison as 1 or 0, combined with `c`.
    Vset "VSET" [Only 0x4000/0xfe00] {
        compare: IntCompare = REQUIRED, bits(54, 3);
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, IMMEDIATE_TYPE, @50 => part_type(PART_B);
        op: VideoOp = SECOND_OP, bits(51, 3);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        select_b: Select = SELECT, LOW_HALF, @50 => part(PART_B);
        c: Reg = OPERAND, reg(39);
    }

    /// A comparison and its negation, each combined with `condition`.
    Vsetp "VSETP" [Only 0x50f0/0xfff8] {
        compare: IntCompare = REQUIRED, split(43, 47);
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, IMMEDIATE_TYPE, @50 => part_type(PART_B);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest_pred: Pred = OPERAND, pred(3);
        dest_pred2: Pred = OR_PT.printed(), pred(0);
        a: Reg = OPERAND, reg(8);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        select_b: Select = SELECT, LOW_HALF, @50 => part(PART_B);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// `a << b`, combined with `c`.
    Vshl "VSHL" [Only 0x5700/0xff00] {
        signed_dest: bool = SIGNED_DEST, bit(54);
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, Layout::Fixed(IntType::U16 as u32), @50 => part_type(AMOUNT);
        /// The amount is taken modulo 32, not clamped.
        wrap: bool = flag("W"), bit(49);
        sat: bool = flag("SAT"), bit(55);
        op: VideoOp = SECOND_OP, bits(51, 3);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        select_b: Select = SELECT, LOW_HALF, @50 => part(AMOUNT);
        c: Reg = OPERAND, reg(39);
    }

    /// `a >> b`, combined with `c`.
    Vshr "VSHR" [Only 0x5600/0xff00] {
        signed_dest: bool = SIGNED_DEST, bit(54);
        type_a: IntType = REQUIRED, part_type(PART_A);
        type_b: IntType = REQUIRED, Layout::Fixed(IntType::U16 as u32), @50 => part_type(AMOUNT);
        /// The amount is taken modulo 32, not clamped.
        wrap: bool = flag("W"), bit(49);
        sat: bool = flag("SAT"), bit(55);
        op: VideoOp = SECOND_OP, bits(51, 3);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        select_a: Select = SELECT, part(PART_A);
        b: Source = OPERAND, immediate(20, 16), @50 => reg(20);
        select_b: Select = SELECT, LOW_HALF, @50 => part(AMOUNT);
        c: Reg = OPERAND, reg(39);
    }

    /// The absolute differences of four pairs of bytes, merged into `c` or added to it.
    Vabsdiff4 "VABSDIFF4" [Only 0x5000/0xff80] {
        signed_dest: bool = SIGNED_DEST.or(0), bit(38);
        signed_a: bool = REQUIRED.either("U8", "S8"), bit(48);
        signed_b: bool = REQUIRED.either("U8", "S8"), bit(49);
        sat: bool = flag("SAT"), bit(50);
        reduce: VideoReduce = MODIFIER, bits(53, 2);
        /// A bit for each byte that takes part, the lowest first.
        lanes: u32 = MODIFIER.or(15).named(LANES), Layout::Bits(Bits::new(51, 2).then(36, 2));
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        bytes_a: BytesA = SUFFIX.or(BytesA::B3210 as u32), bits(32, 4);
        b: Reg = OPERAND, reg(20);
        bytes_b: BytesB = SUFFIX.or(BytesB::B7654 as u32), bits(28, 4);
        c: Reg = OPERAND, reg(39);
    }
}
