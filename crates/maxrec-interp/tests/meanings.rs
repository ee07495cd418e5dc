//! Meanings that the cases do not reach, doubts, and errors.

#![cfg(test)]

use maxrec_cases::{Case, Constants, Format, Memory, Texture};
use maxrec_interface::{Stage, TextureKind};
use maxrec_interp::{Doubts, Error, ErrorKind, Interpreter, Run};
use maxrec_isa::{Opcode, assemble};

/// Runs `text` with the thread's number in R9, then stores each thread's R0. Handle 0 names a 2 x 2 image.
fn run(threads: u32, text: &str) -> Result<Run, Error> {
    let text = format!("S2R R9, SR_TID.X\n{text}\nend: SHL R9, R9, 2; STG [R9+0x1000], R0; EXIT");
    let mut case = Case::compute(&[], [threads, 1, 1]);
    let program = &mut case.programs[0];
    program.guest = assemble(&text).unwrap().snapshot();
    (program.request.launch.shared_bytes, program.request.launch.local_bytes) = (64, 64);
    case.memory.push(Memory::new(0x1000, vec![0; threads as usize]));
    case.memory.push(Memory::new(0, [0; 16]));
    case.constants.push(Constants::new(Stage::Compute, 3, 0, [30, 31]));
    case.textures.push(Texture::new(0, TextureKind::D2, Format::R32Sint, [2, 2, 1], [10, 11, 12, 13]));
    Interpreter::new().step_limit(5000).run(&case)
}

#[track_caller]
fn expect(text: &str, words: &[u32], doubts: Doubts) {
    let run = run(words.len() as u32, text).unwrap();
    assert_eq!((&run.outcome.memory[0][..], run.doubts()), (words, doubts), "{text}");
}

/// Each row gives an instruction, R1 to R3, and the R0 that it must leave.
#[track_caller]
fn expect_rows(doubts: Doubts, rows: &[(&str, [u32; 3], u32)]) {
    for (text, [a, b, c], result) in rows {
        expect(&format!("MOV32I R1, {a}; MOV32I R2, {b}; MOV32I R3, {c}; {text}"), &[*result], doubts);
    }
}

#[test]
fn settled_meanings() {
    let rows = [
        ("FADD.RP R0, R1, R2", [0x3f80_0000, 1, 0], 0x3f80_0001),
        ("FADD.RP.FTZ R0, R1, R2", [0x3f80_0000, 1, 0], 0x3f80_0000),
        ("FADD.RM R0, R1, -R1", [0x3f80_0000, 0, 0], 0x8000_0000),
        // Just above a tie, by less than a double can hold.
        ("FFMA R0, R1, R2, R3", [0x3f80_0800, 0x3f80_0800, 1], 0x3f80_1001),
        ("FMUL.FMZ R0, R1, R2", [0x8000_0000, 0x7f80_0000, 0], 0),
        ("F2F.F16.F32.RZ R0, R1", [0x7f00_0000, 0, 0], 0x7bff),
        ("I2F.F32.U64 R0, R2", [0, 1, 0x8000_0080], 0x5f00_0001),
        ("IDP.4A.S8.U8 R0, R1, R2, R3", [0xff01_0203, 0xff01_0101, 1000], 751),
        ("IDP.2A.HI.U8.S8 R0, R1, R2, R3", [0x0100_0002, 0x02ff_0000, 0], 510),
        ("STG [RZ], R1; RED.MAX.F16x2 [RZ], R2; LDG R0, [RZ]", [0x3c00_4000, 0x4000_7e00, 0], 0x4000_4000),
        ("SULD.D.2D.BA.IGN R0, [R1], 0", [4, 1, 0], 13),
        ("SULD.P.2D.R.IGN R0, [R1], 0", [2, 0, 0], 0),
        ("SURED.D.2D.MIN.SD32 [R1], R3, 0; SULD.P.2D.R R0, [R1], RZ", [1, 0, u32::MAX], u32::MAX),
        ("TLDS.LZ.AOFFI RZ, R0, R1, R3, 0, 2D, R", [1, 0, 0x1f], 12),
        ("PLONGJMP out; PBK end; MOV R0, R1; LONGJMP; out: IADD R0, R0, 1", [4, 0, 0], 5),
        ("PEXIT end; MOV R0, R1; EXIT", [4, 0, 0], 4),
    ];
    expect_rows(Doubts::empty(), &rows);
}

#[test]
fn chosen_readings() {
    let video = [
        ("VSET.LT.S8.U8.ACC R0, R1.B1, R2.B0, R3", [0xff00, 1, 7], 8),
        ("VSHL.UD.U16.U32.SAT R0, R1.H1, R2, RZ", [0x8000_0000, 17, 0], u32::MAX),
        ("VSHR.S16.U16.W.MRG_16H R0, R1.H0, 33, R3", [0x8000, 0, 0x1234_5678], 0xc000_5678),
        ("VABSDIFF4.U8.U8.ACC R0, R1, R2, R3", [0x0102_0304, 0x0403_0201, 100], 108),
        ("VABSDIFF4.U8.U8.XW R0, R1.0000, R2, R3", [5, 0x0900_0001, 0xaaaa_aaaa], 0x04aa_aa04),
    ];
    expect_rows(Doubts::VIDEO, &video);
    let by_name = [
        ("IMADSP.S24.S16H0.S32 R0, R1, R2, R3", [0x12ff_ffff, 0x1_0002, 10], 8),
        ("FCHK.DIVIDE P0, R1, RZ; SEL R0, R2, R3, P0", [0x3f80_0000, 1, 0], 1),
        ("STS [RZ], R2; ATOMS.CAST R0, [RZ], R2", [0, 6, 7], 1),
        ("LDC.ISL R0, c[1][R1+4]", [0x2_0000, 0, 0], 31),
    ];
    expect_rows(Doubts::BY_NAME, &by_name);
    expect("JCAL sub; BRA end; sub: LEPC R0; RET", &[0x28], Doubts::MACHINE);
}

#[test]
fn only_values_that_depend_on_a_doubt_carry_it() {
    expect("LOP.AND RZ.CC, R9, R9; CSET.EQ R0, CC", &[u32::MAX], Doubts::empty());
    expect("LOP.AND RZ.CC, R9, R9; CSET.HS R0, CC", &[0], Doubts::CONDITION_CODES);
    expect("MUFU.RCP R0, RZ; MOV R0, 1", &[1], Doubts::empty());
    expect("MUFU.EX2 R0, RZ; STL [RZ], R0; LDL R0, [RZ]", &[0x3f80_0000], Doubts::MUFU);
    expect("MOV R0, R5", &[0], Doubts::UNINITIALIZED);
    expect("MOV R0, RZ; @P3 MOV R0, 1", &[0], Doubts::UNINITIALIZED);
    expect("FMUL R0, RZ, +INF", &[0x7fff_ffff], Doubts::NAN_BITS);
    expect("FMUL R1, RZ, +INF; FSET.NAN R0, R1, RZ", &[u32::MAX], Doubts::empty());
    expect("FMUL R1, RZ, +INF; SHR R1, R1, 31; FADD R0, R1, RZ", &[0], Doubts::NAN_BITS);
}

#[test]
fn lanes_meet_again_only_at_the_stack_s_targets() {
    let odd = "LOP.AND.NZ P0, RZ, R9, 1";
    expect(&format!("{odd}; @P0 BRA join; NOP; join: VOTE.ANY R0, PT, PT"), &[5, 10, 5, 10], Doubts::empty());
    expect(&format!("{odd}; SSY join; @P0 SYNC; SYNC; join: VOTE.ANY R0, PT, PT"), &[15; 4], Doubts::empty());
}

#[test]
fn pcnt_may_stand_in_its_loop_or_before_it() {
    let body = "IADD R0, R0, 1; ISETP.GT P0, R0, R9; @P0 BRK; CONT";
    expect(&format!("MOV R0, RZ; PBK end; top: PCNT top; {body}"), &[1, 2, 3], Doubts::empty());
    expect(&format!("MOV R0, RZ; PBK end; PCNT top; top: {body}"), &[1, 2, 3], Doubts::empty());
}

#[test]
fn barriers_join_warps() {
    expect("ISETP.LT P0, R9, 40; BAR.RED.POPC 0, 0, P0; B2R.RESULT R0", &[40; 64], Doubts::BARRIER);
    let handover =
        "ISETP.GE P0, R9, 32; MOV R0, 7; @P0 STS [RZ], R0; @P0 BAR.ARV 1, 64; @!P0 BAR.SYNC 1, 64; LDS R0, [RZ]";
    expect(handover, &[7; 64], Doubts::empty());
}

#[test]
fn errors_name_their_cause_and_place() {
    let kind = |threads, text| run(threads, text).unwrap_err().kind;
    assert_eq!(kind(1, "top: BRA top"), ErrorKind::StepLimit(5000));
    assert_eq!(kind(64, "SHR R1, R9, 5; BAR.SYNC R1, 0"), ErrorKind::Deadlock);
    assert_eq!(kind(1, "BRA 0x1000"), ErrorKind::LeavesProgram(0x1000));
    assert_eq!(kind(1, "MUFU.FUNCTION=9 R0, R1"), ErrorKind::Reserved("function"));
    assert_eq!(kind(1, ".word 0"), ErrorKind::UnknownWord);
    assert_eq!(kind(1, "RTT"), ErrorKind::Unsupported);
    assert_eq!(kind(0, ""), ErrorKind::BadLaunch);
    assert!(matches!(kind(1, "SYNC"), ErrorKind::Invalid(_)));
    assert!(run(1, "TEX R0, R1, 0, 2D, 1").unwrap_err().needs_gpu());
    let message = "at address 0x10, `STS.64 [0x4], R0;`: shared address 0x4 is misaligned";
    assert_eq!(run(1, "STS.64 [4], R0").unwrap_err().to_string(), message);
}

#[test]
fn every_encoding_runs_or_is_refused_on_edge_values() {
    use Opcode::*;
    let without_meaning = [R2b, Txa, Stp, Rtt, Getcrsptr, Setcrsptr, Getlmembase, Setlmembase];
    let edges = [0, 0, 1, 4, 32, 0x7fff_ffff, 0x8000_0000, u32::MAX, 0x7f80_0000, 0x7ff0_0000, 0x8000_7c00];
    let mut state = 5_u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state.rotate_left(29) ^ state >> 17
    };
    for encoding in Opcode::ALL.iter().flat_map(|opcode| opcode.encodings()) {
        for _ in 0..40 {
            let mut word = encoding.pattern() | random() & !encoding.mask() & !0xf_0000 | 0x7_0000;
            for field in encoding.fields().filter(|field| !field.is_modifier()) {
                word = field
                    .write(word, (random() % 2 * (random() % 8)) as u32)
                    .filter(|_| random() % 8 != 0)
                    .unwrap_or(word);
            }
            let setup: String =
                (0..8).map(|index| format!("MOV32I R{index}, {};", edges[random() as usize % edges.len()])).collect();
            let is_unsupported =
                run(2, &format!("{setup} .word {word}")).is_err_and(|error| error.kind == ErrorKind::Unsupported);
            assert!(
                !is_unsupported || encoding.opcode() == B2r || without_meaning.contains(&encoding.opcode()),
                "{word:x}"
            );
        }
    }
}
