//! The stages before the rasterizer as compute, beside the device's own.

use maxrec::{ApproximationKind, DrawCall, Features, Feedback, Options, Profile, Stage, Stored, Translator};
use maxrec_cases::{Attribute, Case, Constants, Draw, Format, Memory, Topology};
use maxrec_pipeline::{Action, Linking, Pipeline, PipelineRecord, StepKind, Work};
use maxrec_tests::{cases_in, device_profile, own_cases, runner_for, with_runner, with_runner_for};

use crate::attributes::SHOW_FLAT;
use crate::linking::COUNTING_GEOMETRY;
use crate::pipelines::programs;
use crate::support::{
    VARYING, bits, compute, draw, fragment, kinds, options, passes, passes_on, picture, program, text, translated,
    without,
};

const CAPTURED: u64 = 0x3_0000_0000;
const UNTOUCHED: u32 = 0xdead_beef;
const STAGES: Features =
    Features::GEOMETRY.union(Features::TESSELLATION).union(Features::TRANSFORM_FEEDBACK).union(Features::VERTEX_STORES);

fn emulating() -> Options {
    options(|it| it.emulate_stages = true)
}

fn pipeline(case: &Case, profile: &Profile) -> Pipeline {
    let mut all = programs(case);
    all.iter_mut().for_each(|(request, _)| request.options = emulating());
    Pipeline::translate(&mut Translator::new(), &all, Linking::Forward, profile).unwrap()
}

/// Generic output 0 of each vertex of a draw, from the device's own stages and then emulated.
fn captured(mut case: Case) -> Option<[Vec<[u32; 4]>; 2]> {
    case.memory.push(Memory::new(CAPTURED, vec![UNTOUCHED; 1 << 14]));
    case.state.feedback.push(Feedback::new(0, 16, [0x20, 0x21, 0x22, 0x23]));
    case.state.fixed_point_size = true;
    draw(&mut case).feedback.push(CAPTURED);
    let native = with_runner(|runner| runner.run(&case, Options::default()))?;
    let emulated = with_runner_for(&without(STAGES), |runner| runner.run(&case, emulating()))?;
    let vertices = |words: &[u32]| words.as_chunks().0.iter().copied().take_while(|it| *it != [UNTOUCHED; 4]).collect();
    Some([native, emulated].map(|outcome| vertices(&outcome.unwrap().memory[0])))
}

#[test]
fn each_vertex_format_is_fetched_as_the_device_does() {
    let vertex =
        ".stage vertex; .inputs 0x80..0x8c; .outputs 0x80..0x8c; ALD.128 R0, a[0x80]; AST.128 a[0x80], R0; EXIT";
    let mut rng = fastrand::Rng::with_seed(1);
    let formats = Format::ALL.iter().filter(|it| !matches!(it, Format::R64Uint | Format::D32Float));
    let scaled = [Format::Rgba8Uint, Format::Rgba8Sint, Format::R16Uint].map(|format| (format, true));
    for (format, scaled) in formats.map(|&format| (format, false)).chain(scaled) {
        let mut draw = Draw::new(Topology::Points, 16, [1; 2]);
        // No half or float is a NaN.
        let words: Vec<_> = (0..format.words([16, 1, 1])).map(|_| rng.u32(..) & 0xfbff_fbff).collect();
        draw.attributes.push(Attribute::new(0, format, words));
        draw.attributes[0].scaled = scaled;
        let Some([native, emulated]) = captured(Case::graphics([program(vertex)], draw)) else { return };
        let slack = u32::from(matches!(format, Format::Rgba8Unorm | Format::Rgba8Snorm));
        let mut pairs = native.as_flattened().iter().zip(emulated.as_flattened());
        assert_eq!([native.len(), emulated.len()], [16; 2]);
        assert!(pairs.all(|(a, b)| a.abs_diff(*b) <= slack), "{format:?}: {emulated:x?}, not {native:x?}");
    }
}

/// The coordinates that the tessellator gives one patch.
fn tessellated(mode: &str, levels: [f32; 6]) -> Option<[Vec<[f32; 2]>; 2]> {
    let control = ".stage tess_control; .threads_per_primitive 1; .patch_attributes 8\n".to_owned()
        + &(0..24).step_by(4).map(|at| format!("MOV R0, c[3][{at}]; AST.P a[{at}], R0\n")).collect::<String>()
        + "EXIT";
    let evaluation = format!(
        ".stage tess_eval; .tessellation {mode}; .outputs 0x80..0x8c, 0x2f0, 0x2f4
        S2R R10, SR_LANEID; ALD.O.64 R0, a[0x2f0], R10; AST.128 a[0x80], R0; EXIT"
    );
    let mut draw = Draw::new(Topology::Patches, 1, [1; 2]);
    draw.patch_size = 1;
    let mut case = Case::graphics([".stage vertex; EXIT", &control, &evaluation].map(program), draw);
    case.constants.push(Constants::new(Stage::TessControl, 3, 0, bits(levels)));
    Some(captured(case)?.map(|all| all.iter().map(|it| [it[0], it[1]].map(f32::from_bits)).collect()))
}

#[test]
fn the_tessellator_covers_the_domain_as_the_device_does() {
    let mut rng = fastrand::Rng::with_seed(2);
    let area = |corners: &[[f32; 2]]| -> f32 {
        let twice = |[a, b, c]: &[[f32; 2]; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        let areas: Vec<_> = corners.as_chunks().0.iter().map(twice).collect();
        assert!(areas.iter().all(|&it| it > -1e-5) || areas.iter().all(|&it| it < 1e-5), "both windings: {areas:?}");
        areas.iter().sum()
    };
    for spacing in ["equal", "odd", "even"] {
        for (domain, output) in
            [("triangles", "cw"), ("quads", "ccw"), ("quads", "points"), ("triangles", "points"), ("isolines", "lines")]
        {
            for round in 0..8 {
                let levels = [0; 6]
                    .map(|_| if round < 2 || rng.u32(..5) == 0 { round.min(1) as f32 } else { 1.0 + 8.0 * rng.f32() });
                let mode = format!("{domain}, {spacing}, {output}");
                let Some([native, emulated]) = tessellated(&mode, levels) else { return };
                assert_eq!(native.len(), emulated.len(), "{mode} at {levels:?}");
                if output.ends_with("cw") {
                    assert!((area(&native) - area(&emulated)).abs() < 1e-3, "{mode} at {levels:?}");
                }
                // Where the shorter segments of the other spacings lie is the implementation's choice.
                let has = |all: &[[f32; 2]], [u, v]: [f32; 2]| {
                    all.iter().any(|it| (it[0] - u).abs() + (it[1] - v).abs() < 1e-3)
                };
                let are_alike =
                    native.iter().all(|&it| has(&emulated, it)) && emulated.iter().all(|&it| has(&native, it));
                assert!(spacing != "equal" || are_alike, "{mode} at {levels:?}");
            }
        }
    }
}

#[test]
fn the_cases_of_every_stage_pass_without_those_stages() {
    let Some(mut runner) = runner_for(without(STAGES)) else { return };
    for (name, case) in cases_in(&own_cases().join("stages")).iter().filter(|(_, case)| case.programs.len() > 2) {
        let outcome = runner.run(case, emulating()).unwrap_or_else(|error| panic!("{name}: {error}"));
        case.check(&outcome).unwrap_or_else(|mismatch| panic!("{name}: {mismatch}"));
    }
}

#[test]
fn a_program_that_only_sets_the_layer_costs_no_dispatch() {
    let geometry =
        ".stage geometry; .passthrough; .inputs 0x70..0x8c; .outputs 0x64; MOV32I R0, 1; AST a[0x64], R0; EXIT";
    let mut case = fragment(SHOW_FLAT, |_, _| [0.0; 4]);
    case.programs.insert(1, program(geometry));
    let mut second_layer = picture(|_, _| VARYING[0]);
    second_layer.offset = 4 * second_layer.words.len() as u32;
    draw(&mut case).layers = 2;
    draw(&mut case).targets[0].expect.push(second_layer);
    for (lacking, last, count) in
        [(STAGES, StepKind::Draw, 1), (STAGES | Features::VERTEX_LAYER, StepKind::EmulatedDraw, 3)]
    {
        passes_on(&without(lacking), &case, emulating());
        let steps = pipeline(&case, &without(lacking)).steps().to_vec();
        assert_eq!((steps.last().unwrap().kind, steps.len()), (last, count));
    }
}

fn counting() -> Case {
    let mut case = fragment("", |_, _| [0.0; 4]);
    case.programs.insert(1, program(COUNTING_GEOMETRY));
    case
}

#[test]
fn an_emulated_pipeline_replays_for_its_own_host_and_for_another() {
    let made = pipeline(&counting(), &Profile::moltenvk());
    let record = PipelineRecord::from_json(made.record().to_json().as_bytes()).unwrap();
    for profile in [Profile::moltenvk(), Profile::desktop()] {
        let replayed = Pipeline::replay(&mut Translator::new(), &record, &profile).unwrap();
        assert_eq!(replayed.digest(), pipeline(&counting(), &profile).digest());
    }
}

#[test]
fn a_draw_past_the_scratch_buffer_is_refused() {
    let case = counting();
    let made = pipeline(&case, &Profile::moltenvk());
    let action = |count| {
        let call = DrawCall::new(count, 5);
        made.steps().last().unwrap().command(&programs(&case), Work::Draw(&call), |_| false).map(|it| it.action)
    };
    assert_eq!(action(7), Ok(Action::Draw(30)));
    assert!(action(u32::MAX).is_err());
}

#[test]
fn shared_memory_past_the_hosts_goes_to_a_buffer() {
    let body = ".shared_bytes 0xc000; SHL R2, R42, 2; STS [R2+0xb000], R0; BAR.SYNC 0; LOP.XOR R2, R2, 4; LDS R16, [R2+0xb000]";
    let case = compute(body, [[5], [6]], |[value]| [11 - value]);
    let mut profile = without(Features::empty());
    profile.shared_bytes = 16 << 10;
    let spilled = passes_on(&profile, &case, options(|it| it.spill_shared_memory = true));
    assert!(spilled.reflection.execution.spilled_shared_bytes > 0 && kinds(&spilled).is_empty());
}

#[test]
fn a_ticket_lock_becomes_the_hosts_interlock_or_is_reported() {
    // The counter never shows the ticket, so the guest's own wait would not end.
    let body =
        ".global_store; S2R R33, SR_ORDERING_TICKET; ISCADD R50.CC, R33, c[0][0x650], 2; IADD.X R51, RZ, c[0][0x654]
        wait: LDG.E.CG R7, [R50]; ISETP.NE.U32.AND P4, PT, R7, R33, PT; @P4 BRA wait
        MOV32I R0, 1.0f; RED.E.ADD [R50], R0";
    let case = fragment(body, |_, _| [1.0, 0.0, 0.0, 0.0]);
    assert_eq!(
        kinds(&passes_on(&without(Features::FRAGMENT_INTERLOCK), &case, Options::default())),
        [ApproximationKind::Interlock]
    );
    let locked = translated(&Profile::moltenvk(), &case, Options::default());
    assert!(text(&locked).contains("OpBeginInvocationInterlockEXT") && locked.reflection.storage_buffers.is_empty());
    device_profile().into_iter().for_each(|profile| drop(passes_on(profile, &case, Options::default())));
}

#[test]
fn a_back_face_takes_the_back_colour() {
    let vertex =
        ".stage vertex; .inputs 0x80..0x8c; .outputs 0x70..0x7c, 0x280, 0x2a0; ALD.128 R0, a[0x80]; AST.128 a[0x70], R0
        MOV32I R0, 1.0f; AST a[0x280], R0; MOV32I R0, 2.0f; AST a[0x2a0], R0; EXIT";
    let shows_side = ".flat 0x280; IPA.CONSTANT R0, a[0x280]; IPA.CONSTANT R1, a[0x3fc]
        ISETP.EQ.AND P0, PT, R1, RZ, PT; MOV R1, RZ; @P0 FADD R0, R0, -1.0";
    let mut case = fragment(shows_side, |_, _| [1.0, 0.0, 0.0, 0.0]);
    (case.programs[0], case.state.two_sided_color) = (program(vertex), true);
    passes(&case);
    let (first, rest) = draw(&mut case).attributes[0].words.split_at_mut(4);
    first.swap_with_slice(&mut rest[..4]);
    passes(&case);
}

#[test]
fn a_point_sprite_replaces_its_texture_coordinates() {
    for is_flipped in [false, true] {
        let place = |x: u32, y: u32| [x, if is_flipped { 3 - y } else { y }].map(|it| (it as f32 + 0.5) / 4.0);
        let body = ".screen_linear 0x310..0x314; IPA.PASS R0, a[0x310]; IPA.PASS R1, a[0x314]";
        let mut case = fragment(body, |x, y| [place(x, y)[0], place(x, y)[1], 0.0, 0.0]);
        (draw(&mut case).topology, draw(&mut case).vertices) = (Topology::Points, 1);
        draw(&mut case).attributes[0].words = bits([0.0, 0.0, 0.0, 1.0]).into();
        (case.state.fixed_point_size, case.parameters.point_size.value) = (true, 4.0.into());
        (case.state.point_sprite_coords, case.state.point_origin_lower_left) = (0b10, is_flipped);
        passes(&case);
    }
}
