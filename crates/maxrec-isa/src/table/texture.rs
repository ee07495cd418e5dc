//! Textures and surfaces.
//!
//! `index` is a word of the handle buffer, unless the instruction is `bindless`. `components` has a bit for each
//! of red, green, blue and alpha. `dest_pred` is set where a texel is not resident.

use super::notation::*;

const NO: Layout = Layout::Fixed(0);
const YES: Layout = Layout::Fixed(1);
const INDEX: Layout = bits(36, 13);
const SHORT_TARGET: Bits = Bits::new(53, 4);
const CHANNEL: Syntax = REQUIRED.named(&[(0, "R"), (1, "G"), (2, "B"), (3, "A")]);
const CHANNELS: Names = &[
    (1, "R"),
    (2, "G"),
    (3, "RG"),
    (4, "B"),
    (5, "RB"),
    (6, "GB"),
    (7, "RGB"),
    (8, "A"),
    (9, "RA"),
    (10, "GA"),
    (11, "RGA"),
    (12, "BA"),
    (13, "RBA"),
    (14, "GBA"),
    (15, "RGBA"),
];
const RAW: Syntax = REQUIRED.either("P", "D");
const SURFACE_SIZE: Syntax = MODIFIER.or(Size::B32 as u32);
const SURFACE_CHANNELS: Syntax = MODIFIER.or(15).printed().named(CHANNELS);
const CLAMP: Syntax = MODIFIER.or(Clamp::Nearest as u32);
const COORDINATES: Syntax = base("");

families! {
    /// Samples a texture.
    Tex "TEX" [Only 0xc000/0xf800, Bindless 0xde80/0xffc0] {
        bindless: bool = flag("B"), NO, Bindless => YES;
        lod: Lod = MODIFIER, bits(55, 3), Bindless => bits(37, 3);
        lod_clamp: bool = flag("LC"), bit(58), Bindless => bit(40);
        offsets: bool = flag("AOFFI"), bit(54), Bindless => bit(36);
        compare: bool = flag("DC"), bit(50);
        ndv: bool = flag("NDV"), bit(35);
        nodep: bool = flag("NODEP"), bit(49);
        dest_pred: Pred = OR_PT, pred(51);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OR_RZ.printed(), reg(20);
        index: u32 = OPERAND, INDEX, Bindless => ABSENT;
        dimension: Dimension = OPERAND, bits(28, 3);
        components: u32 = OPERAND, bits(31, 4);
    }

    /// Fetches a texel.
    Tld "TLD" [Only 0xdc00/0xff00, Bindless 0xdd00/0xff00] {
        bindless: bool = flag("B"), NO, Bindless => YES;
        lod: Lod = REQUIRED, variants!(Bits::new(55, 1), Lod: Zero Level);
        offsets: bool = flag("AOFFI"), bit(35);
        multisample: bool = flag("MS"), bit(50);
        /// Clamps the coordinates to the texture.
        clamp: bool = flag("CL"), bit(54);
        nodep: bool = flag("NODEP"), bit(49);
        dest_pred: Pred = OR_PT, pred(51);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OR_RZ.printed(), reg(20);
        index: u32 = OPERAND, INDEX, Bindless => ABSENT;
        dimension: Dimension = OPERAND, bits(28, 3);
        components: u32 = OPERAND, bits(31, 4);
    }

    /// Gathers one channel of four texels.
    Tld4 "TLD4" [Only 0xc800/0xf800, Bindless 0xdec0/0xffc0] {
        channel: u32 = CHANNEL, bits(56, 2), Bindless => bits(38, 2);
        bindless: bool = flag("B"), NO, Bindless => YES;
        lod_clamp: bool = flag("LC"), bit(58), Bindless => bit(40);
        offsets: GatherOffsets = MODIFIER, bits(54, 2), Bindless => bits(36, 2);
        compare: bool = flag("DC"), bit(50);
        ndv: bool = flag("NDV"), bit(35);
        nodep: bool = flag("NODEP"), bit(49);
        dest_pred: Pred = OR_PT, pred(51);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OR_RZ.printed(), reg(20);
        index: u32 = OPERAND, INDEX, Bindless => ABSENT;
        dimension: Dimension = OPERAND, bits(28, 3);
        components: u32 = OPERAND, bits(31, 4);
    }

    /// Samples a texture with given gradients.
    Txd "TXD" [Only 0xde00/0xffc0, Bindless 0xde40/0xffc0] {
        bindless: bool = flag("B"), NO, Bindless => YES;
        lod_clamp: bool = flag("LC"), bit(50);
        offsets: bool = flag("AOFFI"), bit(35);
        nodep: bool = flag("NODEP"), bit(49);
        dest_pred: Pred = OR_PT, pred(51);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OPERAND, reg(20);
        index: u32 = OPERAND, INDEX, Bindless => ABSENT;
        dimension: Dimension = OPERAND, bits(28, 3);
        components: u32 = OPERAND, bits(31, 4);
    }

    /// The level of detail that a sample would use.
    Tmml "TMML" [Only 0xdf58/0xfff8 "TMML.LOD", Bindless 0xdf60/0xfff8 "TMML.LOD"] {
        bindless: bool = flag("B"), NO, Bindless => YES;
        ndv: bool = flag("NDV"), bit(35);
        nodep: bool = flag("NODEP"), bit(49);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OR_RZ, reg(20);
        index: u32 = OPERAND, INDEX, Bindless => ABSENT;
        dimension: Dimension = OPERAND, bits(28, 3);
        components: u32 = OPERAND, bits(31, 4);
    }

    /// Asks about a texture or sampler.
    Txq "TXQ" [Only 0xdf48/0xfff8, Bindless 0xdf50/0xfff8] {
        bindless: bool = flag("B"), NO, Bindless => YES;
        nodep: bool = flag("NODEP"), bit(49);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        query: Query = OPERAND, bits(22, 6);
        /// Has no meaning when `bindless`.
        index: u32 = OPERAND, INDEX;
        components: u32 = OPERAND, bits(31, 4);
    }

    /// A texture access with no public meaning.
    Txa "TXA" [Only 0xdf40/0xfff8] {
        ndv: bool = flag("NDV"), bit(35);
        nodep: bool = flag("NODEP"), bit(49);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        index: u32 = OPERAND, INDEX;
        components: u32 = OPERAND, bits(31, 4);
    }

    /// The short form of [`Tex`]. Two results go to `dest` and the rest to `dest2`.
    Texs "TEXS" [Only 0xd000/0xf600] {
        /// The results are packed halves.
        half: bool = flag("F16"), inverted(59);
        lod: Lod = MODIFIER, variants!(SHORT_TARGET, Lod:
            Zero Implicit Zero Level Implicit Level Zero Implicit Zero Zero Implicit Zero Implicit Level);
        compare: bool = flag("DC"), mapped(SHORT_TARGET, &[0, 0, 0, 0, 1, 1, 1, 0, 0, 1]);
        nodep: bool = flag("NODEP"), bit(49);
        dest2: Reg = OPERAND, reg(28);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OPERAND, reg(20);
        index: u32 = OPERAND, INDEX;
        dimension: Dimension = OPERAND, variants!(SHORT_TARGET, Dimension:
            D1 D2 D2 D2 D2 D2 D2 D2Array D2Array D2Array D3 D3 Cube Cube Reserved Reserved);
        /// Zero for a reserved selector.
        components: u32 = OPERAND.named(CHANNELS), Layout::ShortMask;
    }

    /// The short form of [`Tld`]. Two results go to `dest` and the rest to `dest2`.
    Tlds "TLDS" [Only 0xd200/0xf600] {
        /// The results are packed halves.
        half: bool = flag("F16"), inverted(59);
        lod: Lod = REQUIRED, variants!(SHORT_TARGET, Lod:
            Zero Level Zero Zero Zero Level Zero Zero Zero Zero Zero Zero Level Zero Zero Zero);
        offsets: bool = flag("AOFFI"), mapped(SHORT_TARGET, &[0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1]);
        multisample: bool = flag("MS"), mapped(SHORT_TARGET, &[0, 0, 0, 0, 0, 0, 1]);
        nodep: bool = flag("NODEP"), bit(49);
        dest2: Reg = OPERAND, reg(28);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OPERAND, reg(20);
        index: u32 = OPERAND, INDEX;
        dimension: Dimension = OPERAND, variants!(SHORT_TARGET, Dimension:
            D1 D1 D2 Reserved D2 D2 D2 D3 D2Array Reserved Reserved Reserved D2 Reserved Reserved Reserved);
        /// Zero for a reserved selector.
        components: u32 = OPERAND.named(CHANNELS), Layout::ShortMask;
    }

    /// The short form of [`Tld4`], for 2D textures. Two results go to `dest` and two to `dest2`.
    Tld4s "TLD4S" [Only 0xdf00/0xff40] {
        /// The results are packed halves.
        half: bool = flag("F16"), bit(55);
        channel: u32 = CHANNEL, bits(52, 2);
        offsets: bool = flag("AOFFI"), bit(51);
        compare: bool = flag("DC"), bit(50);
        nodep: bool = flag("NODEP"), bit(49);
        dest2: Reg = OPERAND, reg(28);
        dest: Reg = OPERAND, reg(0);
        a: Reg = OPERAND, reg(8);
        b: Reg = OPERAND, reg(20);
        index: u32 = OPERAND, INDEX;
    }

    /// Loads from a surface.
    Suld "SULD" [Only 0xeb00/0xffe0] {
        /// Moves `size` bits as they are, not `components` through the format.
        raw: bool = RAW, bit(52);
        /// The first coordinate counts bytes.
        byte_address: bool = flag("BA"), ABSENT, @52 => bit(23);
        dimension: SurfaceDimension = REQUIRED, bits(33, 3);
        size: Size = SURFACE_SIZE, Layout::Absent(Size::B32 as u32), @52 => bits(20, 3);
        components: u32 = SURFACE_CHANNELS, bits(20, 4), @52 => ABSENT;
        cache: LoadCache = MODIFIER, bits(24, 2);
        clamp: Clamp = CLAMP, bits(49, 2);
        dest: Reg = OPERAND, reg(0);
        a: Reg = COORDINATES, reg(8);
        /// A register that holds the handle, or as an immediate its word in the handle buffer.
        handle: Source = OPERAND, reg(39), @51 => immediate(36, 13);
    }

    /// Stores to a surface.
    Sust "SUST" [Only 0xeb20/0xffe0] {
        /// Moves `size` bits as they are, not `components` through the format.
        raw: bool = RAW, bit(52);
        /// The first coordinate counts bytes.
        byte_address: bool = flag("BA"), ABSENT, @52 => bit(23);
        dimension: SurfaceDimension = REQUIRED, bits(33, 3);
        size: Size = SURFACE_SIZE, Layout::Absent(Size::B32 as u32), @52 => bits(20, 3);
        components: u32 = SURFACE_CHANNELS, bits(20, 4), @52 => ABSENT;
        cache: StoreCache = MODIFIER, bits(24, 2);
        clamp: Clamp = CLAMP, bits(49, 2);
        a: Reg = COORDINATES, reg(8);
        data: Reg = OPERAND, reg(0);
        /// A register that holds the handle, or as an immediate its word in the handle buffer.
        handle: Source = OPERAND, reg(39), @51 => immediate(36, 13);
    }

    /// An atomic operation on a surface, with no result.
    Sured "SURED" [Only 0xeb40/0xffe0] {
        raw: bool = RAW, bit(52);
        /// The first coordinate counts bytes.
        byte_address: bool = flag("BA"), bit(23);
        dimension: SurfaceDimension = REQUIRED, bits(33, 3);
        op: AtomicOp = REQUIRED, bits(24, 3);
        data_type: AtomicType = MODIFIER, bits(20, 3);
        clamp: Clamp = CLAMP, bits(49, 2);
        a: Reg = COORDINATES, reg(8);
        data: Reg = OPERAND, reg(0);
        /// A register that holds the handle, or as an immediate its word in the handle buffer.
        handle: Source = OPERAND, reg(39), @51 => immediate(36, 13);
    }

    /// An atomic operation on a surface, giving the old value.
    Suatom "SUATOM" [
        Bound 0xea00/0xffc0, BoundCas 0xea80/0xffc0, Only 0xea60/0xffe0, Cas 0xeac0/0xffe0, Sparse 0xeb80/0xffc0
    ] {
        raw: bool = RAW, bit(52), Bound | BoundCas | Sparse => YES;
        /// The first coordinate counts bytes.
        byte_address: bool = flag("BA"), bit(28);
        dimension: SurfaceDimension = REQUIRED, bits(33, 3);
        op: AtomicOp = REQUIRED, bits(29, 4), Cas | BoundCas => Layout::Fixed(AtomicOp::Cas as u32);
        data_type: AtomicType = MODIFIER, bits(36, 3), Bound | BoundCas => bits(51, 3);
        clamp: Clamp = CLAMP, bits(49, 2);
        dest_pred: Pred = OPERAND, NO_PRED, Sparse => pred(51);
        dest: Reg = OPERAND, reg(0);
        a: Reg = COORDINATES, reg(8);
        data: Reg = OPERAND, reg(20);
        /// A register that holds the handle, or as an immediate its word in the handle buffer.
        handle: Source = OPERAND, reg(39), Bound | BoundCas => immediate(36, 13), Sparse => reg(39),
            @51 => immediate(36, 13);
    }
}
