//! Single and double precision, and conversions.

use super::notation::*;

const INTEGRAL: Names = &[(0, "ROUND"), (1, "FLOOR"), (2, "CEIL"), (3, "TRUNC")];

families! {
    /// `a + b`.
    Fadd "FADD" [Reg 0x5c58/0xfff8, Const 0x4c58/0xfff8, Imm 0x3858/0xfef8, Imm32 0x0800/0xfc00 "FADD32I"] {
        ftz: bool = flag("FTZ"), bit(44), Imm32 => bit(55);
        rounding: Rounding = MODIFIER, bits(39, 2), Imm32 => ABSENT;
        sat: bool = flag("SAT"), bit(50), Imm32 => ABSENT;
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(48), Imm32 => bit(56);
        abs_a: bool = ABS, bit(46), Imm32 => bit(54);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(45), Imm32 => bit(53);
        abs_b: bool = ABS, bit(49), Imm32 => bit(57);
    }

    /// `a * b`.
    Fmul "FMUL" [Reg 0x5c68/0xfff8, Const 0x4c68/0xfff8, Imm 0x3868/0xfef8, Imm32 0x1e00/0xff00 "FMUL32I"] {
        denormals: Denormals = MODIFIER, bits(44, 2), Imm32 => bits(53, 2);
        scale: Scale = MODIFIER, bits(41, 3), Imm32 => ABSENT;
        rounding: Rounding = MODIFIER, bits(39, 2), Imm32 => ABSENT;
        sat: bool = flag("SAT"), bit(50), Imm32 => bit(55);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(48), Imm32 => ABSENT;
    }

    /// `a * b + c`, rounded once.
    Ffma "FFMA" [
        Reg 0x5980/0xff80, Const 0x4980/0xff80, Imm 0x3280/0xfe80, RegConst 0x5180/0xff80, Imm32 0x0c00/0xfc00 "FFMA32I"
    ] {
        denormals: Denormals = MODIFIER, bits(53, 2);
        rounding: Rounding = MODIFIER, bits(51, 2), Imm32 => ABSENT;
        sat: bool = flag("SAT"), bit(50), Imm32 => bit(55);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47), Imm32 => bit(52);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, ABSENT, Imm32 => bit(56);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(48), Imm32 => ABSENT;
        c: Source = OPERAND, C_SOURCE;
        neg_c: bool = NEG, bit(49), Imm32 => bit(57);
    }

    /// The minimum if `condition` holds, else the maximum.
    Fmnmx "FMNMX" [Reg 0x5c60/0xfff8, Const 0x4c60/0xfff8, Imm 0x3860/0xfef8] {
        ftz: bool = flag("FTZ"), bit(44);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(48);
        abs_a: bool = ABS, bit(46);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
        condition: Condition = OPERAND, condition(39);
    }

    /// `a` if `c` compares so with zero, else `b`.
    Fcmp "FCMP" [Reg 0x5ba0/0xfff0, Const 0x4ba0/0xfff0, Imm 0x36a0/0xfef0, RegConst 0x53a0/0xfff0] {
        compare: FloatCompare = REQUIRED, bits(48, 4);
        ftz: bool = flag("FTZ"), bit(47);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_FLOAT;
        c: Source = OPERAND, C_SOURCE;
    }

    /// A comparison combined with `condition`, as all ones or, with `bool_float`, as 1.0.
    Fset "FSET" [Reg 0x5800/0xff00, Const 0x4800/0xff00, Imm 0x3000/0xfe00] {
        bool_float: bool = flag("BF"), bit(52);
        compare: FloatCompare = REQUIRED, bits(48, 4);
        ftz: bool = flag("FTZ"), bit(55);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(43);
        abs_a: bool = ABS, bit(54);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(53);
        abs_b: bool = ABS, bit(44);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// A comparison and its negation, each combined with `condition`.
    Fsetp "FSETP" [Reg 0x5bb0/0xfff0, Const 0x4bb0/0xfff0, Imm 0x36b0/0xfef0] {
        compare: FloatCompare = REQUIRED, bits(48, 4);
        ftz: bool = flag("FTZ"), bit(47);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest_pred: Pred = OPERAND, pred(3);
        dest_pred2: Pred = OR_PT.printed(), pred(0);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(43);
        abs_a: bool = ABS, bit(7);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(6);
        abs_b: bool = ABS, bit(44);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// Whether `a / b` needs the slow path of a division.
    Fchk "FCHK" [Reg 0x5c88/0xfff8, Const 0x4c88/0xfff8, Imm 0x3888/0xfef8] {
        check: Check = MODIFIER.printed(), bits(39, 6);
        dest_pred: Pred = OPERAND, pred(3);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(48);
        abs_a: bool = ABS, bit(46);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
    }

    /// An addition or subtraction that each lane of a quad chooses.
    Fswzadd "FSWZADD" [Only 0x50f8/0xfff8] {
        ftz: bool = flag("FTZ"), bit(44);
        rounding: Rounding = MODIFIER, bits(39, 2);
        ndv: bool = flag("NDV"), bit(38);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Reg = OPERAND, reg(20);
        /// Two bits a lane, the first lane's highest: `a + b`, `b - a`, `a - b` or `b`.
        operations: u32 = OPERAND, bits(28, 8);
    }

    /// An approximate function of `a`.
    Mufu "MUFU" [Only 0x5080/0xfff8] {
        function: Function = REQUIRED, bits(20, 4);
        sat: bool = flag("SAT"), bit(50);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(48);
        abs_a: bool = ABS, bit(46);
    }

    /// Reduces the range of an operand for MUFU.
    Rro "RRO" [Reg 0x5c90/0xfff8, Const 0x4c90/0xfff8, Imm 0x3890/0xfef8] {
        ex2: bool = REQUIRED.either("SINCOS", "EX2"), bit(39);
        dest: Reg = OPERAND, reg(0);
        b: Source = OPERAND, B_FLOAT;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
    }

    /// `a + b`, in double precision.
    Dadd "DADD" [Reg 0x5c70/0xfff8, Const 0x4c70/0xfff8, Imm 0x3870/0xfef8] {
        rounding: Rounding = MODIFIER, bits(39, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(48);
        abs_a: bool = ABS, bit(46);
        b: Source = OPERAND, B_DOUBLE;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
    }

    /// `a * b`, in double precision.
    Dmul "DMUL" [Reg 0x5c80/0xfff8, Const 0x4c80/0xfff8, Imm 0x3880/0xfef8] {
        rounding: Rounding = MODIFIER, bits(39, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_DOUBLE;
        neg_b: bool = NEG, bit(48);
    }

    /// `a * b + c`, in double precision and rounded once.
    Dfma "DFMA" [Reg 0x5b70/0xfff0, Const 0x4b70/0xfff0, Imm 0x3670/0xfef0, RegConst 0x5370/0xfff0] {
        rounding: Rounding = MODIFIER, bits(50, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_DOUBLE;
        neg_b: bool = NEG, bit(48);
        c: Source = OPERAND, C_SOURCE;
        neg_c: bool = NEG, bit(49);
    }

    /// As [`Fmnmx`], in double precision.
    Dmnmx "DMNMX" [Reg 0x5c50/0xfff8, Const 0x4c50/0xfff8, Imm 0x3850/0xfef8] {
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(48);
        abs_a: bool = ABS, bit(46);
        b: Source = OPERAND, B_DOUBLE;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
        condition: Condition = OPERAND, condition(39);
    }

    /// As [`Fset`], of doubles.
    Dset "DSET" [Reg 0x5900/0xff80, Const 0x4900/0xff80, Imm 0x3200/0xfe80] {
        bool_float: bool = flag("BF"), bit(52);
        compare: FloatCompare = REQUIRED, bits(48, 4);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(43);
        abs_a: bool = ABS, bit(54);
        b: Source = OPERAND, B_DOUBLE;
        neg_b: bool = NEG, bit(53);
        abs_b: bool = ABS, bit(44);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// As [`Fsetp`], of doubles.
    Dsetp "DSETP" [Reg 0x5b80/0xfff0, Const 0x4b80/0xfff0, Imm 0x3680/0xfef0] {
        compare: FloatCompare = REQUIRED, bits(48, 4);
        combine: BoolOp = MODIFIER.printed(), bits(45, 2);
        dest_pred: Pred = OPERAND, pred(3);
        dest_pred2: Pred = OR_PT.printed(), pred(0);
        a: Reg = OPERAND, reg(8);
        neg_a: bool = NEG, bit(43);
        abs_a: bool = ABS, bit(7);
        b: Source = OPERAND, B_DOUBLE;
        neg_b: bool = NEG, bit(6);
        abs_b: bool = ABS, bit(44);
        condition: Condition = OR_PT.printed(), condition(39);
    }

    /// Converts a float to another size, or rounds it to an integral value.
    F2f "F2F" [Reg 0x5ca8/0xfff8, Const 0x4ca8/0xfff8, Imm 0x38a8/0xfef8] {
        ftz: bool = flag("FTZ"), bit(44);
        dest_type: FloatType = REQUIRED, bits(8, 2);
        source_type: FloatType = REQUIRED, bits(10, 2);
        rounding: FloatRounding = MODIFIER, split(39, 42);
        sat: bool = flag("SAT"), bit(50);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        b: Source = OPERAND, B_ANY_FLOAT;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
        /// A half-precision source is the high half of its word.
        high_b: bool = suffix("H1"), bit(41);
    }

    /// Converts a float to an integer, saturating.
    F2i "F2I" [Reg 0x5cb0/0xfff8, Const 0x4cb0/0xfff8, Imm 0x38b0/0xfef8] {
        ftz: bool = flag("FTZ"), bit(44);
        dest_type: IntType = REQUIRED, split(8, 12);
        source_type: FloatType = REQUIRED, bits(10, 2);
        rounding: Rounding = MODIFIER.named(INTEGRAL), bits(39, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        b: Source = OPERAND, B_ANY_FLOAT;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
        /// A half-precision source is the high half of its word.
        high_b: bool = suffix("H1"), bit(41);
    }

    /// Converts an integer to a float.
    I2f "I2F" [Reg 0x5cb8/0xfff8, Const 0x4cb8/0xfff8, Imm 0x38b8/0xfef8] {
        dest_type: FloatType = REQUIRED, bits(8, 2);
        source_type: IntType = REQUIRED, split(10, 13);
        rounding: Rounding = MODIFIER, bits(39, 2);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        b: Source = OPERAND, B_INT;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
        /// The byte at which a narrow source starts.
        byte: u32 = BYTE, bits(41, 2);
    }

    /// Converts an integer to another size or signedness.
    I2i "I2I" [Reg 0x5ce0/0xfff8, Const 0x4ce0/0xfff8, Imm 0x38e0/0xfef8] {
        dest_type: IntType = REQUIRED, split(8, 12);
        source_type: IntType = REQUIRED, split(10, 13);
        sat: bool = flag("SAT"), bit(50);
        dest: Reg = OPERAND, reg(0);
        cc: bool = CC, bit(47);
        b: Source = OPERAND, B_INT;
        neg_b: bool = NEG, bit(45);
        abs_b: bool = ABS, bit(49);
        /// The byte at which a narrow source starts.
        byte: u32 = BYTE, bits(41, 2);
    }
}
