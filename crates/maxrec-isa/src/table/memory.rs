//! Loads, stores, atomics, barriers and cache control. With `wide`, the address is a pair of registers.

use super::notation::*;

const ADDRESS: Syntax = base("");
const SIZE: Syntax = MODIFIER.or(Size::B32 as u32);
const CAS: Layout = Layout::Fixed(AtomicOp::Cas as u32);
const CAST: Layout = Layout::Fixed(AtomicOp::Cast as u32);

const fn cas_type(at: u8) -> Layout {
    variants!(Bits::new(at, 1), AtomicType: U32 U64)
}

families! {
    /// Loads from a constant buffer.
    Ldc "LDC" [Only 0xef90/0xfff8] {
        size: Size = SIZE, bits(48, 3);
        mode: ConstantMode = MODIFIER, bits(44, 2);
        dest: Reg = OPERAND, reg(0);
        a: Reg = base("c"), reg(8);
        slot: u32 = SLOT, bits(36, 5);
        offset: i32 = OFFSET, signed(20, 16);
    }

    /// Loads from global memory.
    Ldg "LDG" [Only 0xeed0/0xfff8, Sparse 0xeec8/0xfff8] {
        wide: bool = flag("E"), bit(45);
        cache: LoadCache = MODIFIER, bits(46, 2);
        size: Size = SIZE, bits(48, 3);
        /// Whether the memory is not resident.
        dest_pred: Pred = OPERAND, NO_PRED, Sparse => mapped(Bits::new(41, 3), &[7, 6, 5, 4, 3, 2, 1, 0]);
        dest: Reg = OPERAND, reg(0);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 24), Sparse => signed(20, 20);
    }

    /// Stores to global memory.
    Stg "STG" [Only 0xeed8/0xfff8] {
        wide: bool = flag("E"), bit(45);
        cache: StoreCache = MODIFIER, bits(46, 2);
        size: Size = SIZE, bits(48, 3);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 24);
        data: Reg = OPERAND, reg(0);
    }

    /// Loads from a generic address.
    Ld "LD" [Only 0x8000/0xe000] {
        wide: bool = flag("E"), bit(52);
        cache: LoadCache = MODIFIER, bits(56, 2);
        size: Size = SIZE, bits(53, 3);
        dest: Reg = OPERAND, reg(0);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 32);
        /// The predicate that LEA computes for the address: false for the shared window.
        space: Pred = OR_PT, pred(58);
    }

    /// Stores to a generic address.
    St "ST" [Only 0xa000/0xe000] {
        wide: bool = flag("E"), bit(52);
        cache: StoreCache = MODIFIER, bits(56, 2);
        size: Size = SIZE, bits(53, 3);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 32);
        data: Reg = OPERAND, reg(0);
        /// The predicate that LEA computes for the address: false for the shared window.
        space: Pred = OR_PT, pred(58);
    }

    /// Loads from local memory.
    Ldl "LDL" [Only 0xef40/0xfff8] {
        cache: LocalCache = MODIFIER, bits(44, 2);
        size: Size = SIZE, bits(48, 3);
        dest: Reg = OPERAND, reg(0);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 24);
    }

    /// Stores to local memory.
    Stl "STL" [Only 0xef50/0xfff8] {
        cache: StoreCache = MODIFIER, bits(44, 2);
        size: Size = SIZE, bits(48, 3);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 24);
        data: Reg = OPERAND, reg(0);
    }

    /// Loads from shared memory.
    Lds "LDS" [Only 0xef48/0xfff8] {
        /// A hint that the lanes share the address.
        uniform: bool = flag("U"), bit(44);
        size: Size = SIZE, bits(48, 3);
        dest: Reg = OPERAND, reg(0);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 24);
    }

    /// Stores to shared memory.
    Sts "STS" [Only 0xef58/0xfff8] {
        size: Size = SIZE, bits(48, 3);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(20, 24);
        data: Reg = OPERAND, reg(0);
    }

    /// An atomic operation on global memory, giving the old value.
    Atom "ATOM" [Only 0xed00/0xff00, Cas 0xeef0/0xfff0] {
        wide: bool = flag("E"), bit(48);
        op: AtomicOp = REQUIRED, bits(52, 4), Cas => CAS;
        data_type: AtomicType = MODIFIER, bits(49, 3), Cas => cas_type(49);
        cas_operands: CasOperands = MODIFIER, ABSENT, Cas => bits(50, 2);
        dest: Reg = OPERAND, reg(0);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(28, 20);
        data: Reg = OPERAND, reg(20);
    }

    /// An atomic operation on shared memory, giving the old value.
    Atoms "ATOMS" [Only 0xec00/0xff00, Cas 0xee40/0xffe0, Cast 0xee00/0xffc0] {
        op: AtomicOp = REQUIRED, bits(52, 4), Cas => CAS, Cast => CAST;
        /// A hint that the instruction is retried in a loop.
        spin: bool = flag("SPIN"), ABSENT, Cast => bit(53);
        data_type: AtomicType = MODIFIER, variants!(Bits::new(28, 2), AtomicType: U32 S32 U64 S64),
            Cas | Cast => cas_type(52);
        cas_operands: CasOperands = MODIFIER, ABSENT, Cas | Cast => bits(28, 2);
        dest: Reg = OPERAND, reg(0);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed_words(30, 22);
        data: Reg = OPERAND, reg(20);
    }

    /// An atomic operation on global memory, with no result.
    Red "RED" [Only 0xebf8/0xfff8] {
        wide: bool = flag("E"), bit(48);
        op: AtomicOp = REQUIRED, bits(23, 3);
        data_type: AtomicType = MODIFIER, bits(20, 3);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed(28, 20);
        data: Reg = OPERAND, reg(0);
    }

    /// Orders memory accesses.
    Membar "MEMBAR" [Only 0xef98/0xfff8] {
        scope: Scope = REQUIRED, bits(8, 2);
        invalidate: Invalidate = MODIFIER, bits(0, 2);
    }

    /// Arrives at barrier `a` of the workgroup, which expects `b` threads, or all if that is zero.
    Bar "BAR" [Only 0xf0a8/0xfff8] {
        op: BarrierOp = REQUIRED, bits(32, 3);
        reduce: BarrierReduce = MODIFIER, bits(35, 2);
        a: Source = OPERAND, reg(8), @44 => immediate(8, 8);
        b: Source = OR_RZ.printed(), reg(20), @43 => immediate(20, 12);
        /// What `RED` and `SCAN` combine; B2R reads the result.
        condition: Condition = OR_PT, condition(39);
    }

    /// Reads a barrier's state, or the result of its last reduction.
    B2r "B2R" [Only 0xf0b8/0xfff8] {
        state: BarrierState = MODIFIER, bits(32, 2);
        dest: Reg = OPERAND, reg(0);
        dest_pred: Pred = OR_PT, NO_PRED, @32 => pred(45);
        barrier: u32 = OPERAND.or(0).printed(), bits(8, 8);
    }

    /// Writes a barrier's state.
    R2b "R2B" [Only 0xf0c0/0xfff8] {
        state: BarrierState = MODIFIER, bits(32, 2);
        barrier: u32 = OPERAND, bits(28, 4);
        b: Reg = OPERAND, reg(20);
    }

    /// Waits for scoreboards.
    Depbar "DEPBAR" [Only 0xf0f0/0xfff8] {
        at_most: bool = flag("LE"), bit(29);
        scoreboard: u32 = OPERAND, bits(26, 3);
        pending: u32 = OPERAND, bits(20, 6);
        scoreboards: u32 = OPERAND.or(0).printed(), bits(0, 6);
    }

    /// Controls a cache of global memory.
    Cctl "CCTL" [Only 0xef60/0xffe0] {
        wide: bool = flag("E"), bit(52);
        cache: Cache = MODIFIER, bits(4, 3);
        op: CacheOp = REQUIRED, bits(0, 4);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed_words(22, 30);
    }

    /// Controls the cache of local memory.
    Cctll "CCTLL" [Only 0xef80/0xfff0] {
        cache: Cache = MODIFIER, bits(4, 3);
        op: CacheOp = REQUIRED, bits(0, 4);
        a: Reg = ADDRESS, reg(8);
        offset: i32 = OFFSET, signed_words(22, 22);
    }

    /// Controls the texture cache.
    Cctlt "CCTLT" [Only 0xebf0/0xfff8, Bindless 0xebe8/0xfff8] {
        op: TextureCacheOp = REQUIRED, bits(0, 2);
        index: u32 = OPERAND.or(0), bits(36, 13), Bindless => ABSENT;
        handle: Reg = OPERAND, NO_REG, Bindless => reg(39);
    }
}
