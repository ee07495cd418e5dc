//! The pipeline state that concerns a fragment program.

use maxrec::{ApproximationKind, Comparison, Features, NumberType, Options, Profile, Stage, Translator};
use maxrec_cases::{Case, Expectation, Format, Target};

use crate::support::{
    SIDE, draw, fragment, passes, passes_on, passes_with_each_supply, picture, program, reports, text, without,
};

/// Red is 1, and alpha is a quarter of the column.
const RAMP: &str = "MOV32I R0, 1.0f; IPA.PASS R3, a[0x70]; FADD R3, R3, -0.5; FMUL R3, R3, 0.25";

fn ramp_where(is_kept: impl Fn(f32, u32, u32) -> bool) -> Case {
    fragment(RAMP, |x, y| if is_kept(x as f32 / 4.0, x, y) { [1.0, 0.0, 0.0, x as f32 / 4.0] } else { [0.0; 4] })
}

#[test]
fn the_alpha_test_discards() {
    use Comparison::*;
    for (test, kept) in [
        (Never, [0, 0, 0, 0]),
        (Less, [1, 1, 0, 0]),
        (Equal, [0, 0, 1, 0]),
        (LessEqual, [1, 1, 1, 0]),
        (Greater, [0, 0, 0, 1]),
        (NotEqual, [1, 1, 0, 1]),
        (GreaterEqual, [0, 0, 1, 1]),
        (Always, [1, 1, 1, 1]),
    ] {
        let mut case = ramp_where(|_, x, _| kept[x as usize] == 1);
        (case.state.alpha_test, case.parameters.alpha_reference.value) = (test, 0.5.into());
        if test == Less { passes_with_each_supply(&case) } else { passes(&case) }
    }
}

#[test]
fn an_alpha_that_is_not_written_is_tested_as_one() {
    use Comparison::*;
    for (test, is_kept, is_reported) in
        [(Never, false, false), (Less, false, true), (Greater, true, true), (Always, true, false)]
    {
        for targets in [0, 7] {
            let mut case = fragment("", |_, _| [0.0; 4]);
            case.programs[1] = program(&format!(".stage fragment; .targets {targets}; EXIT"));
            draw(&mut case).targets[0].expect.clear();
            draw(&mut case).depth = Some(maxrec_cases::Depth::new([picture(|_, _| [if is_kept { 0.0 } else { 1.0 }])]));
            (case.state.alpha_test, case.parameters.alpha_reference.value) = (test, 0.5.into());
            passes(&case);
            assert_eq!(reports(&case, ApproximationKind::FixedValue), is_reported);
        }
    }
}

#[test]
fn the_type_of_an_unwritten_target_matters_only_to_an_alpha_test() {
    let (mut program, profile) = (program(".stage fragment; EXIT"), Profile::desktop());
    for test in [Comparison::Always, Comparison::Never] {
        program.request.state.alpha_test = test;
        let [float, integer] = [NumberType::Float, NumberType::Signed].map(|number| {
            program.request.state.target_types[0] = number;
            Translator::new().translate(&program.request, &program.guest, &profile).unwrap()
        });
        assert_eq!(
            [float.reflection.info.discards, integer.reflection.info.discards],
            [test == Comparison::Never, false]
        );
        assert_eq!(float.record.holds(&program.request, &program.guest, &profile), test == Comparison::Always);
        assert!(Translator::new().replay(&integer.record).unwrap() == integer);
    }
}

#[test]
fn alpha_covers_its_share_of_each_quad() {
    for quarters in 0..=4 {
        let mut case = fragment(&format!("MOV32I R0, 1.0f; MOV32I R3, {:?}f", quarters as f32 / 4.0), |_, _| [0.0; 4]);
        case.state.dithered_coverage = true;
        draw(&mut case).targets[0].expect.clear();
        let Some(outcome) = maxrec_tests::assert_passes(&case, Options::default()) else { return };
        for corner in [0, 2, 8, 10] {
            let covered = [0, 1, 4, 5].into_iter().filter(|pixel| outcome.targets[0][4 * (corner + pixel)] != 0);
            assert_eq!(covered.count(), quarters);
        }
    }
}

#[test]
fn y_is_flipped() {
    let mut case = fragment("IPA.PASS R0, a[0x74]; S2R R1, SR_Y_DIRECTION", |_, y| [3.5 - y as f32, -1.0, 0.0, 0.0]);
    case.state.mirrored_y = true;
    (case.parameters.viewport_height.value, case.parameters.y_direction.value) = ((SIDE as f32).into(), (-1.0).into());
    passes_with_each_supply(&case);
}

/// Outputs 0 and 1 are (1, 2, 3, 4) and (0.5, 0.25, 1, 0).
fn two_outputs(expected: [f32; 4]) -> Case {
    let values = [1.0, 2.0, 3.0, 4.0, 0.5, 0.25, 1.0, 0.0];
    let moves: String =
        (0..).zip(values).map(|(register, value)| format!("MOV32I R{register}, {value:?}f\n")).collect();
    let mut case = fragment("", |_, _| expected);
    case.programs[1] = program(&format!(".stage fragment; .targets 0xff; .mrt_enable; {moves} EXIT"));
    case
}

#[test]
fn two_outputs_are_the_sources_of_one_target() {
    let mut case = two_outputs([0.5, 0.5, 3.0, 0.0]);
    case.state.dual_source = true;
    passes(&case);
}

#[test]
fn one_colour_goes_to_the_chosen_targets() {
    let mut case = two_outputs([1.0, 2.0, 3.0, 4.0]);
    for expected in [[0.0; 4], [1.0, 2.0, 3.0, 4.0]] {
        draw(&mut case).targets.push(Target::new(Format::Rgba32Float, [picture(|_, _| expected)]));
    }
    case.state.single_color = 0b101;
    passes(&case);
}

#[test]
fn an_integer_target_takes_the_bits_and_has_no_alpha_test() {
    for format in [Format::Rgba32Uint, Format::Rgba32Sint] {
        let mut case = fragment("MOV32I R0, -7; MOV32I R3, 0x7fc00001", |_, _| [0.0; 4]);
        let pixel = [-7_i32 as u32, 0, 0, 0x7fc0_0001];
        draw(&mut case).targets[0] = Target::new(format, [Expectation::exact(0, pixel.repeat(16))]);
        case.state.alpha_test = Comparison::Never;
        passes(&case);
    }
}

#[test]
fn early_tests_write_the_depth_of_a_discarded_fragment() {
    for (early, depth) in [(false, 1.0), (true, 0.0)] {
        let mut case = fragment(".kills; IPA.PASS R4, a[0x70]; FSETP.GT P0, R4, RZ; @P0 KIL", |_, _| [0.0; 4]);
        draw(&mut case).depth = Some(maxrec_cases::Depth::new([picture(|_, _| [depth])]));
        case.state.early_tests = early;
        passes(&case);
    }
}

#[test]
fn coverage_is_read_after_the_early_tests() {
    let mut case = fragment("PIXLD.COVMASK R0; I2F.F32.U32 R0, R0", |_, _| [1.0, 0.0, 0.0, 0.0]);
    case.state.post_depth_coverage = true;
    for lacking in [Features::empty(), Features::POST_DEPTH_COVERAGE] {
        let profile = without(lacking);
        let translation = passes_on(&profile, &case, Options::default());
        let is_native = profile.has(Features::POST_DEPTH_COVERAGE);
        assert_eq!(
            [text(&translation).contains("PostDepthCoverage"), translation.reflection.approximations.is_empty()],
            [is_native; 2]
        );
    }
}

#[test]
fn both_triangles_of_a_quad_have_its_number() {
    let mut case = fragment(".inputs 0x60; IPA.CONSTANT R0, a[0x60]; I2F.F32.U32 R0, R0", |_, _| [1.0, 0.0, 0.0, 0.0]);
    // The fourth triangle is drawn last.
    draw(&mut case).vertices = 12;
    draw(&mut case).attributes.iter_mut().for_each(|attribute| attribute.words = attribute.words.repeat(4));
    case.state.quads = true;
    passes(&case);
    case.programs.insert(1, program(crate::linking::COUNTING_GEOMETRY));
    assert_eq!(case.programs[1].request.stage, Stage::Geometry);
    passes(&case);
}
