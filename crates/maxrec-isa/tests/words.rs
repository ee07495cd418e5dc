//! Single instructions, to text and back.

use maxrec_isa::modifiers::*;
use maxrec_isa::{
    Condition, Form, Instruction, Opcode, Reg, Source, Target, assemble_word, decode, disassemble_word, ops,
};

fn random(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

#[cfg(test)]
fn instruction(text: &str) -> Instruction {
    decode(assemble_word(text, 8).unwrap()).unwrap()
}

#[test]
fn an_instruction_fits_two_registers() {
    assert_eq!(size_of::<Option<Instruction>>(), 16);
}

#[test]
fn every_encoding_round_trips_whatever_its_bits() {
    let mut state = 1;
    for encoding in Opcode::ALL.iter().flat_map(|opcode| opcode.encodings()) {
        for round in 0..30 {
            // Mostly clear and mostly set bits reach the defaults that text leaves out.
            let [a, b, c] = [(); 3].map(|()| random(&mut state));
            let word = encoding.pattern() | [a, a & b & c, a | b | c][round % 3] & !encoding.mask();
            let found = decode(word).unwrap();
            assert_eq!((found.opcode(), found.encoding().pattern()), (encoding.opcode(), encoding.pattern()));
            let text = disassemble_word(word, 0x48);
            assert!(text.contains(encoding.mnemonic()), "{word:016x} is {text}, of {}", encoding.mnemonic());
            assert_eq!(assemble_word(&text, 0x48), Ok(word), "{text}");
            assert_eq!(assemble_word(&text.to_lowercase(), 0x48), Ok(word), "{text}");

            // A reserved short texture target has several encodings, and SUATOM two ways to hold an index.
            let ambiguous = matches!(encoding.opcode(), Opcode::Texs | Opcode::Tlds) && text.contains('=')
                || encoding.opcode() == Opcode::Suatom && word >> 51 & 1 != 0;
            let explained = disassemble_word(word & !encoding.unexplained(), 0x48);
            assert!(ambiguous || !explained.contains('^'), "{explained}");
        }
    }
}

#[test]
fn a_word_that_is_no_instruction_is_data() {
    assert_eq!(disassemble_word(0xffff_0000_0000_0001, 8), ".word 0xffff000000000001");
    assert_eq!(assemble_word(".word 0xffff000000000001", 8), Ok(0xffff_0000_0000_0001));
}

#[test]
fn the_usual_syntax_is_kept() {
    for text in [
        "@!P0 FFMA.FTZ R0, R1, c[0x3][0x10], -R2;",
        "FADD.SAT R0.CC, -|R1|, -(0.5);",
        "FMUL32I R0, R1, 3.1415927;",
        "DADD.RM R2, R4, -INF;",
        "F2I.S32.F16.TRUNC R0, -R1.H1;",
        "HFMA2.MRG_H0 R0, R1.H0_H0, 1.0, -2.0, R3.F32;",
        "IADD.PO R0, R1, -0x1;",
        "XMAD.U16.U16.PSL.CBCC R0, R1.H1, R2.H1, R3;",
        "LOP.AND.NZ P1, RZ, R1, ~c[0x0][0x4];",
        "ISETP.GE.U32.AND P0, PT, R1, 0x20, !P2;",
        "VMAD.U8.S16 R0, R1.B2, R2.H1, R3;",
        "LDG.E.64 R0, [R2-0x8];",
        "LDC R0, c[0x1][R2+0x10];",
        "ATOMS.CAS.U64 R0, [R2+0x10], R4;",
        "ALD.128 R0, a[0x80];",
        "IPA.PASS R0, a[0x7c];",
        "IPA.OFFSET R0, a[0x80], RZ, R2;",
        "TEXS.LZ RZ, R0, R2, R3, 0x8, 2D, RA;",
        "TEX.B.LL P1, R0, R4, R8, ARRAY_2D, 0xf;",
        "SULD.P.2D.RGBA.IGN R0, [R4], 0x28;",
        "S2R R0, SR_TID.X;",
        "BRA CC.NEU, 0x48;",
        "BRX R0, -0x10;",
        "MUFU.FUNCTION=9 R0, R1;",
        "EXIT ^0x100;",
    ] {
        assert_eq!(instruction(text).to_string(), text);
    }
}

#[test]
fn views_hide_the_form() {
    let short = ops::Fadd::from(instruction("FADD.FTZ.RP R0, -R1, 2.0"));
    let long = ops::Fadd::from(instruction("FADD32I.FTZ R0, -R1, 2.0"));
    for fadd in [short, long] {
        assert!(fadd.ftz() && fadd.neg_a() && !fadd.abs_b());
        assert_eq!(fadd.b(), Source::Immediate(2f32.to_bits()));
    }
    assert_eq!((short.rounding(), long.rounding()), (Rounding::Up, Rounding::Nearest));

    let swapped = instruction("FFMA R0, R1, R2, c[2][8]");
    assert_eq!(swapped.form(), Form::RegConst);
    let ffma = ops::Ffma::from(swapped);
    assert_eq!((ffma.b(), ffma.c()), (Source::Register(Reg(2)), Source::Constant { slot: 2, offset: 8 }));
    assert_eq!(ops::Ffma::from(instruction("FFMA32I R5, R1, 1.5, R5")).c(), Source::Register(Reg(5)));
    assert_eq!(ops::Hadd2::from(instruction("HADD2 R0, R1, -1, 2")).b(), Source::Immediate(0xbc00_4000));
    assert_eq!(ops::Dmul::from(instruction("DMUL R0, R2, -2")).b(), Source::Immediate(0xc000_0000));
    assert_eq!(ops::Mufu::from(instruction("MUFU.FUNCTION=15 R0, R1")).function(), Function::Reserved);

    assert_eq!(ops::Bar::from(instruction("BAR.SYNC 1")).b(), Source::Register(Reg::ZERO));

    let ssy = instruction("SSY 0x0");
    assert_eq!((ops::Ssy::from(ssy).target(), ssy.guard()), (Target::Relative(-16), Condition::ALWAYS));
}

#[test]
fn errors_name_the_cause_and_the_column() {
    for (text, column, message) in [
        ("FROB R0", 1, "expected a mnemonic, found `FROB`"),
        ("FADD.FZT R0, R1, R2", 6, "unexpected modifier `FZT`"),
        ("DEPBAR {40}", 9, "expected a bit below 32, found `40`"),
        ("FADD R0, R1", 12, "expected a register, found nothing"),
        ("FADD R0, R1, R255", 14, "expected a register, found `R255`"),
        ("FADD R0, R1, R2, R3", 18, "expected no more operands, found `R3`"),
        ("FADD R0, R1, 0.1", 14, "FADD cannot encode `0.1` as its b: FADD32I would fit"),
        ("FADD32I R0, R1, 1e39", 17, "expected a 32-bit float, found `1e39`"),
        ("FADD R0, R1, c[0][2]", 14, "FADD cannot encode `c[0][2]` as its b"),
        ("IADD R0, -R1, -R2", 15, "IADD cannot encode `-R2` as its neg_b"),
        ("IADD R0, R1, 0x80000", 14, "IADD cannot encode `0x80000` as its b: IADD32I would fit"),
        ("IADD R0, |R1|, R2", 10, "this operand cannot take an absolute value"),
        ("FFMA32I R0, R1, 1.0, R2", 22, "FFMA32I cannot encode `R2` as its c: FFMA would fit"),
        ("LOP R0, R1, R2", 4, "a modifier is missing: one of AND, OR, XOR, PASS_B"),
        ("@P0 SSY 0x10", 2, "SSY cannot have a guard"),
        ("BRA nowhere", 5, "undefined label `nowhere`"),
        ("NOP; NOP", 1, "expected exactly one instruction"),
    ] {
        let error = assemble_word(text, 8).unwrap_err();
        assert_eq!((error.line, error.column, &*error.message), (1, column, message), "{text}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let mut state = 2;
    let pieces = ["-", "|", "(", ")", "[", "]", ".", ",", "^", "@", "é", " ", "0x", "=", "/*", ":", "~", "+", "!"];
    for _ in 0..2000 {
        let mut text = disassemble_word(random(&mut state), 8);
        let at = random(&mut state) as usize % text.len();
        let end = text.len().min(at + random(&mut state) as usize % 4);
        text.replace_range(at..end, pieces[random(&mut state) as usize % pieces.len()]);
        if let Err(error) = assemble_word(&text, 8) {
            assert!((1..=text.len() + 1).contains(&error.column), "{text}: {error}");
        }
    }
}
