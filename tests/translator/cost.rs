//! What is left out of a module to spare the GPU, and the results that must stay the same without it.

use maxrec::{Features, NumberType, Options, Profile, Stage, TextureClasses};
use maxrec_cases::{Case, Constants};

use crate::support::*;

const FLOATS: [f32; 10] = [0.0, -0.0, 0.75, -3.5, 2147483648.0, -4e9, 5e9, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

fn floats() -> impl Iterator<Item = [u32; 1]> {
    FLOATS.into_iter().map(|float| bits([float]))
}

fn module(case: &Case, profile: &Profile, options: Options) -> String {
    text(&translated(profile, case, options))
}

#[test]
fn a_conversion_keeps_the_guards_that_its_operand_needs() {
    type Operand = fn(f32) -> f32;
    let operands: [(&str, Operand, usize); 4] = [
        ("MOV R1, R0", |x| x, 2),
        ("FMNMX.FTZ R1, R0, -1.0, !PT", |x| x.max(-1.0), 1),
        ("FADD.FTZ.SAT R1, R0, RZ; FMUL.FTZ R1, R1, 255.0", |x| if x > 0.0 { 255.0 * x.min(1.0) } else { 0.0 }, 0),
        ("I2F.F32.U32 R1, R0", |x| x.to_bits() as f32, 1),
    ];
    for (source, operand, selects) in operands {
        let body = format!("{source}; F2I.S32.F32.TRUNC R16, R1");
        let case = about(compute(&body, floats(), |[x]| [(operand(f32::from_bits(x)) as i32).cast_unsigned()]), source);
        passes(&case);
        assert_eq!(count(&case, "select")[0], selects, "{source}");
    }
}

#[test]
fn fmz_gives_a_positive_zero_and_costs_pow_with_a_literal_nothing() {
    let rows = || FLOATS.into_iter().flat_map(|a| [0.0, -0.0].map(|zero| bits([a, zero])));
    passes(&compute("FMUL.FMZ R16, R0, R1; FMUL.FMZ R17, R1, R0; FMUL.FMZ R18, R1, -2.0", rows(), |_| [0; 3]));
    let power = compute("MUFU.LG2 R1, R0; FMUL.FMZ R1, R1, 2.0; MUFU.EX2 R16, R1", [bits([1.0])], |_| bits([1.0]));
    passes(&power);
    for profile in [Profile::desktop(), Profile::mobile()] {
        let module = module(&power, &profile, Options::default());
        assert!(!module.contains("OpSelect") && !module.contains(" Fma "), "{module}");
    }
}

#[test]
fn the_words_of_an_aligned_vector_share_one_clamp() {
    for (store, load, directive) in [("STS", "LDS", ".shared_bytes 64"), ("STL", "LDL", ".local_bytes 64")] {
        let body = format!(
            "{directive}; SHL R1, R0, 4; IADD R2, R0, 7; {store} [R1], R0; {store} [R1+0xc], R2; {load} R16, [R1+0xc]; {load} R17, [R1]"
        );
        // The last index wraps round to a valid address.
        let case = compute(&body, [[0], [1], [2], [0x1000_0003]], |[index]| [index + 7, index]);
        passes(&case);
        assert_eq!(count(&case, "umin")[0], 1, "{store}");
    }
}

#[test]
fn an_index_that_is_known_to_fit_is_not_clamped() {
    let case = compute(
        ".local_bytes 32; LOP.AND R1, R0, 3; SHL R1, R1, 3; STL [R1+4], R0; LDL R16, [R1+4]",
        [[1], [u32::MAX]],
        |row| row,
    );
    passes(&case);
    assert_eq!([count(&case, "umin")[0], count(&case, "element_word")[0]], [0, 2]);
}

#[test]
fn a_computed_slot_reads_only_the_slots_that_it_can_name() {
    for (mask, slots, switches) in [(1, 2, 0), (7, 8, 1)] {
        let body = format!("LOP.AND R1, R0, {mask}; SHL R1, R1, 16; LDC.IS R16, c[4][R1+8]");
        let mut case = compute(&body, (0..12).map(|lane| [lane]), |[lane]| [100 + (lane & mask)]);
        case.constants
            .extend((0..slots).map(|step| Constants::new(Stage::Compute, 4 + step, 8, [100 + u32::from(step)])));
        passes(&case);
        assert_eq!(
            reflection(&case).constant_buffers.iter().filter(|buffer| buffer.slot != 0).count(),
            usize::from(slots)
        );
        assert_eq!(count(&case, "switch")[0], switches);
    }
}

#[test]
fn guarded_code_gets_a_branch_only_if_it_is_costly() {
    for (length, branches) in [(3, 0), (40, 1)] {
        let guarded = "@P0 IMUL R16, R16, R0;".repeat(length);
        let skipped = format!("@!P0 BRA past; {} past: NOP", "IMUL R16, R16, R0;".repeat(length));
        for code in [guarded, skipped] {
            let body = format!("ISETP.GT.U32 P0, R0, 2; MOV R16, 1; {code}");
            let case = compute(&body, (0..6).map(|lane| [lane]), |[x]| {
                [if x > 2 { x.wrapping_pow(length as u32) } else { 1 }]
            });
            passes(&case);
            assert_eq!(count(&case, "if")[0], branches, "{code}");
        }
    }
}

#[test]
fn interleaved_guards_leave_one_select_for_each_result() {
    let body = "ISETP.GT.U32 P0, R0, 1; ISETP.GT.U32 P1, R0, 3; MOV R16, 5; MOV R17, 6
@P0 IADD R2, R0, 1; @P1 IADD R3, R0, 2; @P0 IMUL R2, R2, R2; @P1 IMUL R3, R3, R3; @P0 MOV R16, R2; @P1 MOV R17, R3";
    let case = compute(body, (0..6).map(|lane| [lane]), |[x]| {
        [if x > 1 { (x + 1) * (x + 1) } else { 5 }, if x > 3 { (x + 2) * (x + 2) } else { 6 }]
    });
    passes(&case);
    assert_eq!(count(&case, "select")[0], 2);
}

#[test]
fn directed_rounding_never_takes_many_words_for_each_use() {
    let words = |uses: usize, profile: &Profile| {
        let case = compute(&"FFMA.FTZ.RZ R16, R16, R0, R1;".repeat(uses), [[0, 0]], |_| [0]);
        translated(profile, &case, Options::default()).words.len()
    };
    for (profile, most) in [(Profile::desktop(), 400), (Profile::mobile(), 100)] {
        let each = (words(11, &profile) - words(1, &profile)) / 10;
        assert!(each < most, "{each} words");
    }
}

#[test]
fn a_directed_sum_is_right_at_ties_overflows_and_zeros() {
    let (tiny, max) = (1e-20, f32::MAX);
    let table = [
        ([1.0, tiny], [1.0, 1f32.next_up(), 1.0]),
        ([1.0, -tiny], [1f32.next_down(), 1.0, 1f32.next_down()]),
        ([-tiny, -1.0], [(-1f32).next_down(), -1.0, -1.0]),
        ([max, max], [max, f32::INFINITY, max]),
        ([f32::NEG_INFINITY, 1.0], [f32::NEG_INFINITY; 3]),
        ([2.0, -2.0], [-0.0, 0.0, 0.0]),
    ];
    let mut results = table.iter().map(|&(_, results)| bits(results));
    let body = "FADD.FTZ.RM R16, R0, R1; FADD.FTZ.RP R17, R0, R1; FADD.FTZ.RZ R18, R0, R1";
    let case = compute(body, table.map(|(terms, _)| bits(terms)), |_| results.next().unwrap());
    passes_also_without(Features::FLOAT32_SPECIALS, &[case]);
}

#[test]
fn exact_floats_cost_nothing_where_the_host_has_the_programs_mode() {
    let mut profile = Profile::desktop();
    profile.features |= Features::FLOAT32_FLUSH | Features::FLOAT32_DENORMALS | Features::FLOAT32_NEAREST;
    for (modifier, mode) in [(".FTZ", "DenormFlushToZero"), ("", "DenormPreserve")] {
        let case = compute(&format!("FFMA{modifier} R16, R0, R1, R0; FMUL{modifier} R16, R16, R1"), [[0, 0]], |_| [0]);
        let exact = translated(&profile, &case, options(|it| it.exact = true));
        assert!(text(&exact).contains(mode) && !text(&exact).contains("OpBitwiseAnd"), "{}", text(&exact));
        // No float control covers `Fma`.
        assert_eq!(crate::support::kinds(&exact), [maxrec::ApproximationKind::FloatSpecials]);
    }
}

#[test]
fn a_pooled_texture_gets_no_code_for_what_never_occurs() {
    let case = stored("scenes/skinning");
    let samples = |absent| {
        let options = options(|it| (it.tracing, it.absent_textures) = (false, absent));
        maxrec_tests::assert_passes(&case, options);
        let translation = translated(&Profile::desktop(), &case, options);
        let numbers: Vec<_> = translation.reflection.textures.iter().map(|texture| texture.number).collect();
        (numbers, text(&translation).contains("OpImageQuerySize"))
    };
    use NumberType::{Float, Signed, Unsigned};
    assert_eq!(samples(TextureClasses::empty()), (vec![Float, Signed, Unsigned], true));
    assert_eq!(samples(TextureClasses::SIGNED), (vec![Float, Unsigned], true));
    assert_eq!(
        samples(TextureClasses::SIGNED | TextureClasses::UNSIGNED | TextureClasses::RECTANGLE),
        (vec![Float], false)
    );
}
