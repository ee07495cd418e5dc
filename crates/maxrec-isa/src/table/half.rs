//! Pairs of half-precision floats.

use super::notation::*;

/// A constant operand is one single-precision float.
const AS_F32: Layout = Layout::Absent(Swizzle::F32 as u32);

families! {
    /// `a + b`.
    Hadd2 "HADD2" [Reg 0x5d10/0xfff8, Const 0x7a80/0xfe80, Imm 0x7a00/0xfe80, Imm32 0x2c00/0xfe00 "HADD2_32I"] {
        merge: Merge = MODIFIER, bits(49, 2), Imm32 => ABSENT;
        ftz: bool = flag("FTZ"), bit(39), Imm32 => bit(55);
        sat: bool = flag("SAT"), bit(52), Reg => bit(32);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(43), Imm32 => bit(56);
        abs_a: bool = ABS, bit(44), Imm32 => ABSENT;
        swizzle_a: Swizzle = SUFFIX, bits(47, 2), Imm32 => bits(53, 2);
        b: Source = OPERAND, B_HALVES;
        neg_b: bool = NEG, ABSENT, Reg => bit(31), Const => bit(56);
        abs_b: bool = ABS, ABSENT, Reg => bit(30), Const => bit(54);
        swizzle_b: Swizzle = SUFFIX, ABSENT, Reg => bits(28, 2), Const => AS_F32;
    }

    /// `a * b`.
    Hmul2 "HMUL2" [Reg 0x5d08/0xfff8, Const 0x7880/0xfe80, Imm 0x7800/0xfe80, Imm32 0x2a00/0xfe00 "HMUL2_32I"] {
        merge: Merge = MODIFIER, bits(49, 2), Imm32 => ABSENT;
        denormals: Denormals = MODIFIER, bits(39, 2), Imm32 => bits(55, 2);
        sat: bool = flag("SAT"), bit(52), Reg => bit(32);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, ABSENT, Const | Imm => bit(43);
        abs_a: bool = ABS, bit(44), Imm32 => ABSENT;
        swizzle_a: Swizzle = SUFFIX, bits(47, 2), Imm32 => bits(53, 2);
        b: Source = OPERAND, B_HALVES;
        neg_b: bool = NEG, ABSENT, Reg => bit(31);
        abs_b: bool = ABS, ABSENT, Reg => bit(30), Const => bit(54);
        swizzle_b: Swizzle = SUFFIX, ABSENT, Reg => bits(28, 2), Const => AS_F32;
    }

    /// `a * b + c`, rounded once.
    Hfma2 "HFMA2" [
        Reg 0x5d00/0xfff8, Const 0x7080/0xf880, Imm 0x7000/0xf880, RegConst 0x6080/0xf880,
        Imm32 0x2800/0xfe00 "HFMA2_32I"
    ] {
        merge: Merge = MODIFIER, bits(49, 2), Imm32 => ABSENT;
        denormals: Denormals = MODIFIER, bits(57, 2), Reg => bits(37, 2), Imm32 => bits(55, 2);
        sat: bool = flag("SAT"), bit(52), Reg => bit(32), Imm32 => ABSENT;
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        swizzle_a: Swizzle = SUFFIX, bits(47, 2), Imm32 => bits(53, 2);
        b: Source = OPERAND, B_HALVES;
        neg_b: bool = NEG, ABSENT, Reg => bit(31), Const | RegConst => bit(56);
        swizzle_b: Swizzle = SUFFIX, ABSENT, Reg => bits(28, 2), Const => AS_F32, RegConst => bits(53, 2);
        c: Source = OPERAND, C_SOURCE;
        neg_c: bool = NEG, bit(51), Reg => bit(30), Imm32 => bit(52);
        swizzle_c: Swizzle = SUFFIX, bits(53, 2), Reg => bits(35, 2), RegConst => AS_F32, Imm32 => ABSENT;
    }

    /// Two comparisons combined with `condition`, each as 16 ones or, with `bool_float`, as 1.0.
    Hset2 "HSET2" [Reg 0x5d18/0xfff8, Const 0x7c80/0xfe80, Imm 0x7c00/0xfe80] {
        bool_float: bool = flag("BF"), bit(53), Reg => bit(49);
        compare: FloatCompare = REQUIRED, bits(49, 4), Reg => bits(35, 4);
        ftz: bool = flag("FTZ"), bit(54), Reg => bit(50);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(43);
        abs_a: bool = ABS, bit(44);
        swizzle_a: Swizzle = SUFFIX, bits(47, 2);
        b: Source = OPERAND, B_HALVES;
        neg_b: bool = NEG, ABSENT, Reg => bit(31), Const => bit(56);
        abs_b: bool = ABS, ABSENT, Reg => bit(30);
        swizzle_b: Swizzle = SUFFIX, ABSENT, Reg => bits(28, 2), Const => AS_F32;
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// The comparisons of the low and of the high halves, each combined with `condition`.
    Hsetp2 "HSETP2" [Reg 0x5d20/0xfff8, Const 0x7e80/0xfe80, Imm 0x7e00/0xfe80] {
        compare: FloatCompare = REQUIRED, bits(49, 4), Reg => bits(35, 4);
        /// The results are instead whether both comparisons hold, and the negation of that.
        both: bool = flag("H_AND"), bit(53), Reg => bit(49);
        ftz: bool = flag("FTZ"), bit(6);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest_pred: Pred = OPERAND, pred(3);
        dest_pred2: Pred = OR_PT.printed(), pred(0);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(43);
        abs_a: bool = ABS, bit(44);
        swizzle_a: Swizzle = SUFFIX, bits(47, 2);
        b: Source = OPERAND, B_HALVES;
        neg_b: bool = NEG, ABSENT, Reg => bit(31), Const => bit(56);
        abs_b: bool = ABS, ABSENT, Reg => bit(30), Const => bit(54);
        swizzle_b: Swizzle = SUFFIX, ABSENT, Reg => bits(28, 2), Const => AS_F32;
        condition: Condition = OR_PT.printed(), condition(39);
    }
}
