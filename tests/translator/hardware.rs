//! The rules behind results that were seen on a Switch, on the interpreter and through the translator.

use maxrec::{ApproximationKind, TextureKind};
use maxrec_cases::{Case, Expectation, Format, Sampler, Texture};
use maxrec_interp::{Doubts, Interpreter};
use maxrec_tests::assert_passes;

use crate::support::{about, bind, bits, compute, count, fragment, options, passes, reports};

const WORDS: [u32; 4] = [0, 1, 0x8000_0000, u32::MAX];

fn triples<T: Copy, const N: usize>(values: [T; N]) -> impl Iterator<Item = [T; 3]> {
    values.into_iter().flat_map(move |a| values.into_iter().flat_map(move |b| values.map(|c| [a, b, c])))
}

fn split(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// The interpreter gives the results with no doubt, and the translator reports none.
#[track_caller]
fn is_confirmed(case: &Case) {
    let run = Interpreter::new().run(case).unwrap();
    case.check(&run.outcome).unwrap_or_else(|mismatch| panic!("{}: {mismatch}", case.about));
    assert_eq!(run.doubts(), Doubts::empty(), "{}", case.about);
    assert!(!reports(case, ApproximationKind::UnconfirmedMeaning), "{}", case.about);
}

#[track_caller]
fn holds<const N: usize, const M: usize>(
    body: &str,
    rows: impl IntoIterator<Item = [u32; N]>,
    meaning: impl FnMut([u32; N]) -> [u32; M],
) {
    let case = about(compute(body, rows, meaning), body);
    is_confirmed(&case);
    passes(&case);
    assert_passes(&case, options(|it| it.exact = true));
}

#[test]
fn iadd3_keeps_its_first_carry_in_the_overflow_flag() {
    for between in ["NOP", "ISETP.NE P0, R0, RZ; @P0 BRA on; MOV R5, R0; on: NOP"] {
        holds(&format!("IADD3 R16.CC, R0, R1, R2; {between}; P2R R17, CC, RZ, 0xf"), triples(WORDS), |[a, b, c]| {
            let (first, first_carry) = a.overflowing_add(b);
            let (sum, carry) = first.overflowing_add(c);
            [sum, u32::from(sum == 0) | sum >> 31 << 1 | u32::from(carry) << 2 | u32::from(first_carry) << 3]
        });
    }
}

#[test]
fn two_iadd3s_add_or_subtract_64_bit_numbers() {
    let rows = || triples([0, 0x7_0000_0001, 0x1_8000_0000, u64::MAX]).map(|terms| terms.map(split));
    for signs in [["", "", ""], ["-", "", ""], ["", "-", ""], ["", "", "-"], ["", "-", "-"]] {
        let [a, b, c] = signs;
        let body = format!("IADD3 R16.CC, {a}R0, {b}R2, {c}R4; IADD3.X R17, {a}R1, {b}R3, {c}R5");
        holds(&body, rows().map(|[[a, b], [c, d], [e, f]]| [a, b, c, d, e, f]), |words| {
            let terms = words.chunks(2).zip(signs).map(|(pair, sign)| match join(pair[0], pair[1]) {
                term if sign.is_empty() => term,
                term => term.wrapping_neg(),
            });
            split(terms.fold(0, u64::wrapping_add))
        });
    }
}

#[test]
fn iadd3_passes_both_carries_through_a_middle_word() {
    let body = "IADD3 R16.CC, R0, R1, R2; IADD3.X R17.CC, R0, R1, R2; IADD3.X R18, RZ, RZ, RZ";
    holds(body, triples(WORDS), |words| {
        let sum: u128 = words.into_iter().map(|word| u128::from(join(word, word))).sum();
        [0, 32, 64].map(|shift| (sum >> shift) as u32)
    });
}

#[test]
fn i2i_extends_the_sign_of_a_narrow_result_only_when_it_saturates() {
    let body = "I2I.S8.S32 R16, R0; I2I.S16.S8 R17, R0; I2I.S8.S32.SAT R18, R0
        I2I.S16.S32 RZ.CC, R0; P2R R19, CC, RZ, 2";
    holds(body, [3, -3, 200, -200, 0x1_8000].map(|value: i32| [value.cast_unsigned()]), |[word]| {
        [word & 0xff, word as i8 as u16 as u32, word.cast_signed().clamp(-128, 127).cast_unsigned(), 0]
    });
}

#[test]
fn i2f_negates_a_signed_source_within_its_type() {
    let body = "I2F.F32.S8 R16, -R0.B3; I2F.F32.S16 R17, |R0|.B2; I2F.F32.S32 R18, -R0; I2F.F32.S32.RZ R19, |R0|
        I2F.F32.U16 R20, -R0.B2; MOV R1, R0; MOV R0, RZ; I2F.F32.S64 R21, |R0|; I2F.F64.S32 R22, -R1";
    holds(body, [0, 0x0500_0000, 0x8000_0000, 0x8100_0000].map(|word| [word]), |[word]| {
        let (signed, high) = (word.cast_signed(), (word >> 16) as u16);
        let [low_word, high_word] = split(f64::from(signed.wrapping_neg()).to_bits());
        let [a, b, c, d, e, f] = bits([
            ((word >> 24) as i8).wrapping_neg().into(),
            high.cast_signed().wrapping_abs().into(),
            signed.wrapping_neg() as f32,
            signed.wrapping_abs() as f32,
            -i32::from(high) as f32,
            join(0, word).cast_signed().wrapping_abs() as f32,
        ]);
        [a, b, c, d, e, f, low_word, high_word]
    });
}

#[test]
fn an_immediate_is_the_high_word_of_a_64_bit_integer() {
    let unit = (1_u64 << 32) as f32;
    holds("I2F.F32.U64 R16, 7; I2F.F32.S64 R17, -9", [[0]], |_| bits([7.0 * unit, -9.0 * unit]));
}

#[test]
fn ftz_leaves_a_conversion_with_a_double_alone() {
    let floats = [0, 1, 0x7f_ffff, 0x80_0000, 0x8000_0000, 0x8000_0300, 0xc040_0000, 0x7f80_0000].map(|word| [word]);
    holds("F2F.FTZ.F64.F32 R16, R0", floats, |[word]| split(f64::from(f32::from_bits(word)).to_bits()));
    let case = compute("F2F.FTZ.F64.F32 R16, R0; F2F.FTZ.F32.F64 R18, R16", [[5], [0x8040_0000]], |[denormal]| {
        let [low, high] = split(f64::from(f32::from_bits(denormal)).to_bits());
        [low, high, denormal]
    });
    is_confirmed(&case);
    assert_passes(&case, options(|it| it.exact = true));
}

#[test]
fn a_double_nan_gives_the_sign_bit_only_to_a_word_or_more() {
    let body = "F2I.S8.F64 R16, R0; F2I.U16.F64 R17, R0; F2I.S16.F64 R18, R0; F2I.U32.F64 R19, R0; F2I.S64.F64 R20, R0";
    holds(body, [split(f64::NAN.to_bits())], |_| [0, 0, 0, 1 << 31, 0, 1 << 31]);
}

#[test]
fn the_second_operation_of_a_video_instruction_sees_a_word() {
    let body = "VMNMX.SD.U32.U32.MX.MIN R16, R0, R1, R2; VMNMX.UD.S32.S32.MN.MAX R17, R0, R1, R2
        VADD.UD.U32.U32.MIN R18, R0, R1, R2";
    holds(body, triples(WORDS), |[a, b, c]| {
        let signed_min = |a: u32, b: u32| a.cast_signed().min(b.cast_signed()).cast_unsigned();
        [signed_min(a.max(b), c), signed_min(a, b).max(c), a.wrapping_add(b).min(c)]
    });
}

#[test]
fn an_atomic_that_its_type_lacks_only_reads() {
    let lacking = [
        ("S32", "INC DEC"),
        ("U64", "INC DEC"),
        ("S64", "ADD INC DEC AND OR XOR"),
        ("F32", "MIN MAX AND"),
        ("F16x2", "INC OR XOR"),
    ];
    for (ty, operations) in lacking {
        let atomics = |op| format!("RED.E.{op}.{ty} [R40], R2; ATOM.E.{op}.{ty} R16, [R40], R2\n");
        let body =
            format!("MOV R17, R1\n{}LDG.E.64 R18, [R40]", operations.split(' ').map(atomics).collect::<String>());
        holds(&body, [[0x3c00_0035, 6, 0x4100_0153, 9]], |[low, high, ..]| [low, high, low, high]);
    }
}

#[test]
fn a_surface_atomic_that_its_type_lacks_is_taken_to_do_the_same() {
    let image = Texture::new(3, TextureKind::D1, Format::R32Sint, [1; 3], [4]).expecting(Expectation::exact(0, [4]));
    let case = bind(compute("SUATOM.D.1D.INC.S32.IGN R16, [RZ], R0, 8", [[9]], |_| [4]), image, Sampler::new(0));
    let run = Interpreter::new().run(&case).unwrap();
    case.check(&run.outcome).unwrap();
    assert_eq!(run.doubts(), Doubts::BY_NAME);
    assert!(reports(&case, ApproximationKind::UnconfirmedMeaning));
    passes(&case);
}

#[test]
fn jcal_has_no_guard() {
    let mut case = compute("MOV R16, RZ; JCAL sub; BRA end; sub: MOV R16, 7; RET; end: NOP", [[0]], |_| [7]);
    let words = case.programs[0].guest.code.as_chunks_mut().0;
    let is_call = |word: &&mut [u8; 8]| {
        maxrec_isa::decode(u64::from_le_bytes(**word)).is_some_and(|it| it.opcode() == maxrec_isa::Opcode::Jcal)
    };
    // In another instruction, these bits would say `@!PT`.
    words.iter_mut().find(is_call).unwrap()[2] |= 0xf;
    case.check(&Interpreter::new().run(&case).unwrap().outcome).unwrap();
    passes(&case);
}

fn with_levels(kind: TextureKind, size: [u32; 3]) -> Texture {
    let mut texture = Texture::new(3, kind, Format::R32Float, size, []);
    let filled = |level| vec![(10.0 + level as f32).to_bits(); Format::R32Float.words(texture.level_size(level))];
    texture.levels = (0..2).map(filled).collect();
    texture
}

#[test]
fn txq_gives_0_for_an_axis_or_a_level_that_a_texture_lacks() {
    for (kind, size, levels) in [
        (TextureKind::D1, [8, 1, 1], [[8, 0, 0], [4, 0, 0]]),
        (TextureKind::D1Array, [8, 1, 3], [[8, 3, 0], [4, 3, 0]]),
        (TextureKind::D2, [8, 2, 1], [[8, 2, 0], [4, 1, 0]]),
        (TextureKind::D2Array, [8, 2, 3], [[8, 2, 3], [4, 1, 3]]),
        (TextureKind::D3, [8, 2, 4], [[8, 2, 4], [4, 1, 2]]),
        (TextureKind::Cube, [4, 4, 6], [[4, 4, 0], [2, 2, 0]]),
        (TextureKind::CubeArray, [4, 4, 18], [[4, 4, 3], [2, 2, 3]]),
    ] {
        let case = compute("TXQ R16, R0, TEX_HEADER_DIMENSION, 8, 0xf", [[0], [1], [2], [u32::MAX]], |[level]| {
            let [width, height, depth] = levels.get(level as usize).copied().unwrap_or_default();
            [width, height, depth, 2]
        });
        let case = about(bind(case, with_levels(kind, size), Sampler::new(0)), &format!("{kind:?}"));
        is_confirmed(&case);
        passes(&case);
    }
}

#[test]
fn only_a_fragment_program_adds_a_bias() {
    let texture = || with_levels(TextureKind::D2, [2, 2, 1]);
    let body = "TEX.LB R16, R0, R2, 8, 2D, 1; TEX.LBA R17, R0, R2, 8, 2D, 1; TEX.LLA R18, R0, R2, 8, 2D, 1";
    let case = bind(compute(body, [bits([0.5, 0.5, 1.0])], |_| bits([10.0, 10.0, 11.0])), texture(), Sampler::new(0));
    assert!(!reports(&case, ApproximationKind::UnconfirmedMeaning));
    passes(&case);
    // A texel to a pixel is level 0.
    let text = "IPA.PASS R4, a[0x70]; IPA.PASS R5, a[0x74]; FMUL R4, R4, 0.5; FMUL R5, R5, 0.5
        MOV32I R6, 1.0f; TEX.LB R0, R4, R6, 8, 2D, 1";
    passes(&bind(fragment(text, |_, _| [11.0, 0.0, 0.0, 0.0]), texture(), Sampler::new(0)));
}

#[test]
fn an_exact_cube_does_not_divide_by_its_major_axis() {
    let cube = Texture::new(3, TextureKind::Cube, Format::R32Uint, [4, 4, 6], Vec::from_iter(0..4 * 4 * 6));
    // Divided by the major axis, each of the others would reach the edge of its face.
    let rows = [([0.4, 0.3, 0.3], [0, 1, 1]), ([0.3, -0.4, 0.3], [3, 1, 2]), ([0.3, 0.3, 0.3], [4, 1, 2])];
    let mut texels = rows.iter().map(|(_, [face, row, column])| 16 * face + 4 * row + column);
    let case = compute("TEX.LZ R16, R0, RZ, 8, CUBE, 1", rows.map(|(at, _)| bits(at)), |_| [texels.next().unwrap()]);
    assert_passes(&bind(case, cube, Sampler::new(0)), options(|it| it.exact = true));
}

#[test]
fn scales_and_single_precision_operands_of_halves_are_confirmed() {
    let body = ".constants 2.0f
        FMUL.D4 R16, R0, R1; FMUL.FTZ.M8 R17, R0, R1; HADD2.F32 R18, R0.F32, c[1][0]; HMUL2.F32 R19, R0.F32, R1.F32";
    holds(body, [bits([3.0, -0.5])], |_| bits([-0.375, -12.0, 5.0, -1.5]));
}

#[test]
fn a_linear_index_runs_on_into_the_next_constant_buffer() {
    holds(".constants 5, 6\nLDC.IL R16, c[0][R0+4]", [[0xfffc], [0x1_0000]], |[index]| [5 + (index >> 16)]);
}

#[test]
fn a_uniform_branch_is_not_reported() {
    let body = "MOV R16, 1; ISETP.NE P0, R0, RZ; @P0 BRA.U on; @!P0 MOV R16, 2; on: NOP";
    for value in [0, 1] {
        holds(body, [[value]; 4], |_| [2 - value]);
    }
}

#[test]
fn sam_is_reported_only_where_a_quad_may_have_diverged() {
    for (body, may_diverge) in [
        ("SAM; RAM", false),
        ("SAM; RAM; @P0 BRA on; MOV R16, R0; on: NOP", false),
        ("@P0 BRA on; SAM; RAM; on: NOP", true),
        ("@P0 EXIT; SAM; RAM", true),
    ] {
        let body = format!("LOP.AND.NZ P0, R16, R0, 1; {body}");
        let case = compute(&body, (0..4).map(|lane| [lane]), |_| [0]);
        assert_eq!(reports(&case, ApproximationKind::QuadLanes), may_diverge, "{body}");
        assert_eq!(Interpreter::new().run(&case).unwrap().doubts() == Doubts::INACTIVE_LANE, may_diverge, "{body}");
    }
}

#[test]
fn the_size_of_level_0_needs_no_count_of_levels() {
    let query = |level| compute(&format!("TXQ R16, {level}, TEX_HEADER_DIMENSION, 8, 1"), [[0]], |_| [0]);
    let counts =
        |level| count(&bind(query(level), with_levels(TextureKind::D2, [2, 2, 1]), Sampler::new(0)), "query_levels");
    assert_eq!([counts("RZ"), counts("R0")], [[0; 2], [1; 2]]);
}
