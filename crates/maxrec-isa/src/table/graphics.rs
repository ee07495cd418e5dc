//! Attributes, pixels and primitives.

use super::notation::*;

const ATTRIBUTE: Syntax = base("a");
const WORDS: Syntax = MODIFIER.or(1).named(&[(1, "32"), (2, "64"), (3, "96"), (4, "128")]);
const WORD_COUNT: Layout = mapped(Bits::new(47, 2), &[1, 2, 3, 4]);

families! {
    /// Loads attributes.
    Ald "ALD" [Only 0xefd8/0xfff8] {
        output: bool = flag("O"), bit(32);
        patch: bool = flag("P"), bit(31);
        /// The number of words, 1 to 4.
        count: u32 = WORDS, WORD_COUNT;
        dest: Reg = OPERAND, reg(0);
        a: Reg = ATTRIBUTE, reg(8);
        offset: u32 = OFFSET, bits(20, 10);
        vertex: Reg = OR_RZ, reg(39);
    }

    /// Stores attributes.
    Ast "AST" [Only 0xeff0/0xfff8] {
        patch: bool = flag("P"), bit(31);
        /// The number of words, 1 to 4.
        count: u32 = WORDS, WORD_COUNT;
        a: Reg = ATTRIBUTE, reg(8);
        offset: u32 = OFFSET, bits(20, 10);
        data: Reg = OPERAND, reg(0);
        vertex: Reg = OR_RZ, reg(39);
    }

    /// Turns the attribute address `a + offset` into one for an indexed ALD or AST.
    Al2p "AL2P" [Only 0xefa0/0xfff8] {
        output: bool = flag("O"), bit(32);
        /// The number of words, 1 to 4.
        count: u32 = WORDS, WORD_COUNT;
        dest_pred: Pred = OR_PT, pred(44);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        offset: i32 = OPERAND.or(0).printed(), signed(20, 11);
    }

    /// Reads the buffer between stages; compilers use it to find an input vertex.
    Isberd "ISBERD" [Only 0xefd0/0xfff8] {
        output: bool = flag("O"), bit(32);
        buffer: StageBuffer = MODIFIER, bits(33, 2);
        skew: bool = flag("SKEW"), bit(31);
        size: Size = MODIFIER, variants!(Bits::new(47, 2), Size: U8 U16 B32 B64);
        dest: Reg = OPERAND, reg(0);
        a: Reg = base(""), reg(8);
    }

    /// Interpolates an attribute.
    Ipa "IPA" [Only 0xe000/0xff00] {
        /// The address is `a`, not `offset`.
        indexed: bool = flag("IDX"), bit(38);
        mode: Interpolation = MODIFIER.or(Interpolation::Multiply as u32), bits(54, 2);
        place: Place = MODIFIER, bits(52, 2);
        sat: bool = flag("SAT"), bit(51);
        dest: Reg = OPERAND, reg(0);
        a: Reg = ATTRIBUTE, reg(8);
        offset: u32 = OFFSET, bits(28, 10);
        /// The multiplier.
        b: Reg = OR_RZ, reg(20);
        /// The offset within the pixel.
        c: Reg = OR_RZ, reg(39);
        condition: Condition = OR_PT, condition(47);
    }

    /// Reads a pixel's coverage or sample positions.
    Pixld "PIXLD" [Only 0xefe8/0xfff8] {
        info: PixelInfo = REQUIRED, bits(31, 3);
        dest: Reg = OPERAND, reg(0);
        dest_pred: Pred = OR_PT, pred(45);
        a: Reg = base("").or(Reg::ZERO.0 as u32), reg(8);
        offset: i32 = OFFSET, signed(20, 8);
    }

    /// Emits a vertex to stream `b`, or ends a strip. `a` and `dest` are the output cursor.
    Out "OUT" [Reg 0xfbe0/0xfff8, Const 0xebe0/0xfff8, Imm 0xf6e0/0xfef8] {
        op: Output = REQUIRED, bits(39, 2);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Source = OPERAND, B_INT;
    }

    /// Votes on culling a primitive early; the `CSM` flow tests read the outcome.
    VoteVtg "VOTE.VTG" [Only 0x50e0/0xfff8] {
        mode: CullVote = REQUIRED, bits(48, 2);
        mask: u32 = OPERAND, bits(20, 28);
    }
}
