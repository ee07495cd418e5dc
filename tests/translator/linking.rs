//! What passes from stage to stage: links in both directions, legacy varyings, and passthrough geometry.

use maxrec::{
    ApproximationKind, Attributes, ErrorKind, Features, Feedback, InputTopology, Options, PipelineState, Profile,
    Request, Snapshot, Stage, Translator, attribute,
};
use maxrec_cases::{Case, Program, Topology};
use maxrec_tests::runner_for;
use maxrec_vulkan::Module;

use crate::attributes::{SHOW_FLAT, W_IN_R8, vertex};
use crate::support::{VARYING, draw, fragment, kinds, passes, picture, program, smooth, without};

/// Passes a triangle's positions on, with its number.
pub(crate) const COUNTING_GEOMETRY: &str = ".stage geometry; .inputs 0x60, 0x70..0x7c; .outputs 0x60, 0x70..0x7c
    .output_topology triangle_strip; .max_output_vertices 3; .threads_per_primitive 1; .stream_mask 1
    S2R R8, SR_INVOCATION_INFO; MOV R9, RZ; MOV R12, RZ
    top: VMAD.U8.U8 R11, R8.B0, R8.B2, R9; ISBERD R11, [R11]
    ALD.128 R0, a[0x70], R11; AST.128 a[0x70], R0, R12; ALD R4, a[0x60]; AST a[0x60], R4, R12; OUT.EMIT R12, R12, RZ
    IADD R9, R9, 1; ISETP.LT.AND P0, PT, R9, 3, PT; @P0 BRA top
    MOV R0, R12; EXIT";

fn in_both_directions(mut case: Case) {
    passes(&case);
    draw(&mut case).links_backwards = true;
    passes(&case);
}

#[test]
fn a_stage_writes_just_what_the_next_reads() {
    let body = ".outputs 0x90..0x9c; ALD.128 R0, a[0x90]; AST a[0x84], R1; AST.128 a[0x90], R0";
    let mut case = vertex(body, [0.0, VARYING[0][1], 0.0, 1.0]);
    in_both_directions(case.clone());
    draw(&mut case).links_backwards = true;
    let linked =
        maxrec_vulkan::translate(&mut Translator::new(), &case, &Profile::desktop(), Options::default()).unwrap();
    assert_eq!(linked[0].reflection.interface.outputs & Attributes::GENERIC, (0x80..0x90).step_by(4).collect());
}

#[test]
fn legacy_varyings_take_free_locations() {
    // The back colour and generic 2 are written and not read, and the second texture coordinate is read and not written.
    let body = ".outputs 0xa0, 0x280..0x28c, 0x2a0, 0x2e8, 0x330
        ALD.128 R0, a[0x90]; AST.128 a[0x280], R0; AST a[0x2a0], R3; AST a[0xa0], R3; AST a[0x2e8], R2; AST a[0x330], R0";
    let text = format!(
        ".inputs 0x2e8; .perspective 0x284, 0x31c, 0x330; {W_IN_R8}
        IPA R0, a[0x284], R8; IPA R1, a[0x2e8], R8; IPA R2, a[0x330], R8; IPA R3, a[0x31c], R8"
    );
    let mut case = fragment(&text, |x, y| [smooth(x, y, 1), smooth(x, y, 2), smooth(x, y, 0), 1.0]);
    case.programs[0] = vertex(body, [0.0; 4]).programs.remove(0);
    in_both_directions(case);
}

#[test]
fn a_passthrough_program_sets_the_layer() {
    let geometry =
        ".stage geometry; .passthrough; .inputs 0x70..0x8c; .outputs 0x64; MOV32I R0, 1; AST a[0x64], R0; EXIT";
    let mut case = fragment(SHOW_FLAT, |_, _| [0.0; 4]);
    case.programs.insert(1, program(geometry));
    draw(&mut case).layers = 2;
    let position = (attribute::POSITION..attribute::POSITION + 16).step_by(4);
    for (passed, expected) in
        [(None, VARYING[0]), (Some(position.chain([0x84]).collect()), [0.0, VARYING[0][1], 0.0, 1.0])]
    {
        let mut second_layer = picture(|_, _| expected);
        second_layer.offset = 4 * second_layer.words.len() as u32;
        draw(&mut case).targets[0].expect = vec![picture(|_, _| [0.0; 4]), second_layer];
        draw(&mut case).passed_through = passed;
        in_both_directions(case.clone());
    }
}

const PASSTHROUGH: &str = ".stage geometry; .passthrough; .inputs 0x70..0x7c; EXIT";

#[test]
fn a_passthrough_program_passes_the_enabled_clip_distances() {
    let mut case = fragment("MOV32I R0, 1.0f", |x, _| [if x >= 2 { 1.0 } else { 0.0 }, 0.0, 0.0, 0.0]);
    case.programs[0] = vertex(".outputs 0x2c4; AST a[0x2c4], R0", [0.0; 4]).programs.remove(0);
    case.programs.insert(1, program(PASSTHROUGH));
    case.state.clip_distances = Some(0b10);
    in_both_directions(case);
}

/// Draws four triangles through a geometry program. The fragments of the last must see `number` as their primitive's.
pub(crate) fn fourth_triangle(geometry: &str, quads: bool, number: f32) -> Case {
    let text = ".inputs 0x60; IPA.CONSTANT R0, a[0x60]; I2F.F32.U32 R0, R0";
    let mut case = fragment(text, |_, _| [number, 0.0, 0.0, 0.0]);
    draw(&mut case).vertices = 12;
    draw(&mut case).attributes.iter_mut().for_each(|attribute| attribute.words = attribute.words.repeat(4));
    case.programs.insert(1, program(geometry));
    case.state.quads = quads;
    case
}

#[test]
fn a_passthrough_program_passes_the_primitives_number() {
    for (quads, number) in [(false, 3.0), (true, 1.0)] {
        in_both_directions(fourth_triangle(PASSTHROUGH, quads, number));
    }
}

#[test]
fn a_passthrough_program_that_links_backwards_reads_only_what_is_needed() {
    let Program { mut request, mut guest, .. } = program(PASSTHROUGH);
    request.state.next_inputs = Some([0x80, attribute::CLIP_DISTANCE].into_iter().collect());
    request.state.feedback = vec![Feedback::new(0, 4, [0x24])];
    for mask in [None, Some(Attributes::from_words([u32::MAX; 8]))] {
        for (topology, size) in [(InputTopology::Triangles, None), (InputTopology::Points, Some(attribute::POINT_SIZE))]
        {
            (guest.passed_through, request.state.input_topology) = (mask, topology);
            let translation = Translator::new().translate(&request, &guest, &Profile::desktop()).unwrap();
            let needed = [attribute::PRIMITIVE_ID, 0x70, 0x74, 0x78, 0x7c, 0x80, 0x90].into_iter().chain(size);
            assert_eq!(translation.reflection.interface.inputs, needed.collect());
            assert!(Translator::new().replay(&translation.record).unwrap() == translation);
        }
    }
}

#[test]
fn a_layer_that_cannot_be_passed_through_is_reported() {
    for (body, expected) in [("", &[ApproximationKind::DroppedOutput][..]), ("AST a[0x64], RZ;", &[])] {
        let Program { mut request, guest, .. } = program(&format!(".stage geometry; .passthrough; {body} EXIT"));
        request.state.previous_outputs = Some([attribute::LAYER, attribute::POSITION].into_iter().collect());
        assert_eq!(kinds(&Translator::new().translate(&request, &guest, &Profile::desktop()).unwrap()), expected);
    }
}

#[test]
fn a_geometry_program_writes_the_primitives_number_if_the_next_stage_reads_it() {
    let silent = COUNTING_GEOMETRY.replace("ALD R4, a[0x60]; AST a[0x60], R4, R12;", "").replace("0x60, ", "");
    for (quads, number) in [(false, 3.0), (true, 1.0)] {
        let mut case = fourth_triangle(&silent, quads, number);
        draw(&mut case).links_backwards = true;
        passes(&case);
    }
    let (Program { mut request, guest, .. }, profile) = (program(&silent), Profile::desktop());
    request.state.next_inputs = Some(Attributes::default());
    let unread = Translator::new().translate(&request, &guest, &profile).unwrap();
    assert!(!unread.reflection.interface.outputs.contains(attribute::PRIMITIVE_ID));
    request.state.next_inputs = Some([attribute::PRIMITIVE_ID].into_iter().collect());
    assert!(!unread.record.holds(&request, &guest, &profile));
    let read = Translator::new().translate(&request, &guest, &profile).unwrap();
    assert!(Translator::new().replay(&read.record).unwrap() == read);
}

#[test]
fn a_built_in_that_no_stage_writes_reads_as_the_default() {
    // The position comes in a generic, and the size, a clip distance and the position's z and w go on in one.
    let geometry = ".stage geometry; .inputs 0x6c..0x8c, 0x2c4; .outputs 0x70..0x8c
        .output_topology triangle_strip; .max_output_vertices 3; .threads_per_primitive 1; .stream_mask 1
        S2R R8, SR_INVOCATION_INFO; MOV R9, RZ; MOV R12, RZ
        top: VMAD.U8.U8 R11, R8.B0, R8.B2, R9; ISBERD R11, [R11]
        ALD.128 R0, a[0x80], R11; AST.128 a[0x70], R0, R12
        ALD R0, a[0x6c], R11; ALD R1, a[0x2c4], R11; ALD.64 R2, a[0x78], R11; AST.128 a[0x80], R0, R12
        OUT.EMIT R12, R12, RZ; IADD R9, R9, 1; ISETP.LT.AND P0, PT, R9, 3, PT; @P0 BRA top
        MOV R0, R12; EXIT";
    let text = format!(".inputs 0x2cc; {SHOW_FLAT}; IPA.PASS R4, a[0x2cc]; FADD R0, R0, R4");
    let mut case = fragment(&text, |_, _| [0.0, 0.0, 0.0, 1.0]);
    case.programs[0] = program(
        ".stage vertex; .inputs 0x80..0x8c; .outputs 0x80..0x8c; ALD.128 R0, a[0x80]; AST.128 a[0x80], R0; EXIT",
    );
    case.programs.insert(1, program(geometry));
    for backwards in [false, true] {
        draw(&mut case).links_backwards = backwards;
        let linked =
            maxrec_vulkan::translate(&mut Translator::new(), &case, &Profile::desktop(), Options::default()).unwrap();
        let [vertex, geometry, fragment] = [0, 1, 2].map(|stage| &linked[stage].reflection.interface);
        assert_eq!(geometry.inputs - vertex.outputs, Attributes::default());
        assert_eq!((fragment.inputs - geometry.outputs).clip_distances(), 0);
        assert!(linked.iter().all(|it| Translator::new().replay(&it.record).unwrap() == *it));
        passes(&case);
    }
}

#[test]
fn a_fragment_stage_that_reads_its_position_makes_no_new_variant() {
    let (Program { mut request, guest, .. }, profile) = (vertex("", [0.0; 4]).programs.remove(0), Profile::desktop());
    request.state.next_inputs = Some(Attributes::default());
    let record = Translator::new().translate(&request, &guest, &profile).unwrap().record;
    request.state.next_inputs = Some([attribute::POSITION, attribute::PRIMITIVE_ID].into_iter().collect());
    assert!(record.holds(&request, &guest, &profile));
}

fn layer_request(outputs: Attributes) -> Request {
    let mut request = Request::new(Stage::Geometry);
    (request.sets_layer, request.state.previous_outputs) = (true, Some(outputs));
    request
}

#[test]
fn the_module_that_sets_the_layer_numbers_quads() {
    let (mut case, profile) = (fourth_triangle(PASSTHROUGH, false, 1.0), without(Features::VERTEX_LAYER));
    case.programs.splice(..2, [vertex(".outputs 0x64; AST a[0x64], RZ", [0.0; 4]).programs.remove(0)]);
    let mut linked = maxrec_vulkan::translate(&mut Translator::new(), &case, &profile, Options::default()).unwrap();
    let (mut request, guest) = (layer_request(linked[0].reflection.interface.outputs), Snapshot::default());
    assert!(linked[1].record.holds(&request, &guest, &profile));
    request.state.quads = true;
    assert!(!linked[1].record.holds(&request, &guest, &profile));
    linked[1] = Translator::new().translate(&request, &guest, &profile).unwrap();
    let Some(mut runner) = runner_for(profile) else { return };
    case.check(&runner.execute(&case, &Vec::from_iter(linked.iter().map(Module::from))).unwrap()).unwrap();
}

#[test]
fn the_module_that_sets_the_layer_refuses_the_state_of_a_last_stage() {
    let (plain, guest, profile) =
        (layer_request([attribute::LAYER].into_iter().collect()), Snapshot::default(), Profile::desktop());
    let record = Translator::new().translate(&plain, &guest, &profile).unwrap().record;
    let changes: [fn(&mut PipelineState); 5] = [
        |it| it.fixed_point_size = true,
        |it| it.symmetric_depth = true,
        |it| it.positions_are_pixels = true,
        |it| it.clip_distances = Some(1),
        |it| it.feedback = vec![Feedback::new(0, 4, [0x20])],
    ];
    for change in changes {
        let mut request = plain.clone();
        change(&mut request.state);
        let error = Translator::new().translate(&request, &guest, &profile).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::BadRequest(_)), "{error}");
        assert!(!record.holds(&request, &guest, &profile));
    }
}

#[test]
fn a_per_patch_word_that_nothing_writes_is_zero() {
    let mut case = fragment(
        ".flat 0x80..0x84; IPA.CONSTANT R0, a[0x80]; IPA.CONSTANT R1, a[0x84]; MOV R2, RZ; MOV R3, RZ",
        |_, _| [7.0, 0.0, 0.0, 0.0],
    );
    let control = ".stage tess_control; .threads_per_primitive 3; .patch_attributes 16
        MOV32I R0, 1.0f; AST.P a[0], R0; AST.P a[4], R0; AST.P a[8], R0; AST.P a[0x10], R0
        MOV32I R0, 7.0f; AST.P a[0x20], R0; EXIT";
    let evaluation = ".stage tess_eval; .tessellation triangles, equal, cw; .outputs 0x70..0x84, 0x2f0, 0x2f4
        S2R R10, SR_LANEID; ALD.O.64 R8, a[0x2f0], R10; FMUL R0, R8, 4.0; FMUL R1, R9, 4.0
        FADD R0, R0, -1.0; FADD R1, R1, -1.0; AST.64 a[0x70], R0
        ALD.P R4, a[0x20]; ALD.P R5, a[0x50]; AST.64 a[0x80], R4; EXIT";
    case.programs.splice(1..1, [control, evaluation].map(program));
    (draw(&mut case).topology, draw(&mut case).patch_size) = (Topology::Patches, 3);
    in_both_directions(case);
}
