//! The pipeline state that concerns the stages before the rasterizer.

use maxrec::{ApproximationKind, Features, Feedback, Layout, Profile, Stage, Translator};
use maxrec_cases::{Attribute, Case, Constants, Depth, Expectation, Format, Memory, Program, Topology};

use crate::attributes::{SHOW_FLAT, vertex};
use crate::linking::COUNTING_GEOMETRY;
use crate::support::{
    VARYING, W, bits, draw, fragment, kinds, passes, passes_also_without, passes_with_each_supply, picture, program,
    text, through_json,
};

const RED: [f32; 4] = [1.0, 0.0, 0.0, 0.0];
const CAPTURED: u64 = 0x3_0000_0000;
const UNTOUCHED: u32 = 0xdead_beef;

fn red_where(is_covered: impl Fn(u32, u32) -> bool, positions: &[[f32; 4]]) -> Case {
    let mut case = fragment("MOV32I R0, 1.0f", |x, y| if is_covered(x, y) { RED } else { [0.0; 4] });
    draw(&mut case).attributes[0].words = positions.iter().copied().flat_map(bits).collect();
    draw(&mut case).vertices = positions.len() as u32;
    case
}

#[test]
fn points_have_a_fixed_size() {
    let mut case = red_where(|x, y| (1..3).contains(&x) && (1..3).contains(&y), &[[0.0, 0.0, 0.0, 1.0]]);
    draw(&mut case).topology = Topology::Points;
    (case.state.fixed_point_size, case.parameters.point_size.value) = (true, 2.0.into());
    passes_with_each_supply(&case);
    case.programs[0] = vertex(".outputs 0x6c; MOV32I R0, 9.0f; AST a[0x6c], R0", [0.0; 4]).programs.remove(0);
    passes(&case);
    case.state.scales_resolution = true;
    (case.parameters.point_size.value, case.parameters.target_scale.value) = (4.0.into(), 0.5.into());
    passes(&through_json(&case));
}

#[test]
fn depth_from_minus_w_is_moved_to_start_at_zero() {
    let mut case = red_where(|_, _| true, &[[-2.0, -2.0, -1.0, 2.0], [6.0, -2.0, -1.0, 2.0], [-2.0, 6.0, -1.0, 2.0]]);
    draw(&mut case).depth = Some(Depth::new([picture(|_, _| [0.25])]));
    case.state.symmetric_depth = true;
    passes(&case);
    case.programs.insert(1, program(COUNTING_GEOMETRY));
    passes(&case);
}

#[test]
fn without_the_viewport_transform_positions_are_pixels() {
    let mut case =
        red_where(|x, y| x >= 1 && y >= 2, &[[1.0, 2.0, 0.0, 1.0], [20.0, 2.0, 0.0, 1.0], [1.0, 20.0, 0.0, 1.0]]);
    case.state.positions_are_pixels = true;
    (case.parameters.viewport_width.value, case.parameters.viewport_height.value) = (4.0.into(), 4.0.into());
    passes_with_each_supply(&case);
}

#[test]
fn only_the_enabled_distances_clip() {
    // Distance 1 is x and distance 3 is y. Distance 5 is not written.
    for (enabled, left, top) in [(None, 2, 2), (Some(0b10), 2, 0), (Some(0b10_1000), 0, 2), (Some(0), 0, 0)] {
        let mut case = fragment("MOV32I R0, 1.0f", |x, y| if x >= left && y >= top { RED } else { [0.0; 4] });
        case.programs[0] = vertex(".outputs 0x2c4, 0x2cc; AST a[0x2c4], R0; AST a[0x2cc], R1", RED).programs.remove(0);
        case.state.clip_distances = enabled;
        passes(&case);
    }
}

fn capture(case: &mut Case, feedback: Feedback, expected: &[u32]) {
    let address = CAPTURED + 0x1000 * case.memory.len() as u64;
    let expected = [expected, &[UNTOUCHED; 4]].concat();
    case.memory.push(Memory::new(address, vec![UNTOUCHED; expected.len()]).expecting(Expectation::exact(0, expected)));
    case.state.feedback.push(feedback);
    draw(case).feedback.push(address);
}

#[test]
fn transform_feedback_takes_any_words() {
    let mut case = fragment(SHOW_FLAT, |_, _| VARYING[0]);
    // A whole vector, then words out of order, twice, unwritten and with gaps.
    capture(&mut case, Feedback::new(0, 16, [0x20, 0x21, 0x22, 0x23]), VARYING.map(bits).as_flattened());
    let scattered = VARYING.into_iter().zip(W).flat_map(|([x, y, ..], w)| {
        let [x, y, ten_y, one, w] = bits([x, y, 10.0 * y, 1.0, w]);
        [y, x, UNTOUCHED, ten_y, one, w, y, UNTOUCHED]
    });
    capture(
        &mut case,
        Feedback::new(0, 32, [0x21, 0x20, Feedback::SKIP, 0x25, 0x2b, 0x1f, 0x21]),
        &Vec::from_iter(scattered),
    );
    passes(&case);
    draw(&mut case).links_backwards = true;
    passes(&through_json(&case));
}

#[test]
fn transform_feedback_sees_the_guests_own_position() {
    let positions = [[-1.0, -1.0, -0.5, 1.0], [3.0, -1.0, -0.5, 1.0], [-1.0, 3.0, -0.5, 1.0]];
    let mut case = red_where(|_, _| true, &positions);
    case.state.symmetric_depth = true;
    capture(&mut case, Feedback::new(0, 16, [0x1c, 0x1d, 0x1e, 0x1f]), positions.map(bits).as_flattened());
    passes(&case);
}

#[test]
fn each_stream_goes_to_its_own_buffer() {
    let geometry = ".stage geometry; .outputs 0x80; .output_topology points; .max_output_vertices 4
        .threads_per_primitive 1; .stream_mask 7; MOV R12, RZ; MOV R1, RZ
        top: IADD R0, R1, 10; AST a[0x80], R0, R12; LOP.AND R2, R1, 2; OUT.EMIT_THEN_CUT R12, R12, R2
        IADD R1, R1, 1; ISETP.LT P0, R1, 3; @P0 BRA top
        AST a[0x80], R1, R12; OUT.EMIT R12, R12, 1; MOV R0, R12; EXIT";
    let mut case = fragment("", |_, _| [0.0; 4]);
    case.programs[1] = program(geometry);
    draw(&mut case).targets.clear();
    case.state.fixed_point_size = true;
    capture(&mut case, Feedback::new(2, 4, [0x20]), &[12]);
    capture(&mut case, Feedback::new(0, 4, [0x20]), &[10, 11]);
    passes(&case);
}

#[test]
fn the_first_half_of_a_vertex_program_runs_on_into_the_second() {
    // The first half writes the position, and on one path x of attribute 1, which the second reads.
    let first = ".stage vertex; .inputs 0x80..0x9c; .outputs 0x70..0x7c, 0x90
        ALD.128 R0, a[0x80]; AST.128 a[0x70], R0; ALD R4, a[0x90]; FADD R4, R4, 100.0; AST a[0x90], R4
        FSETP.GT P0, R4, 105.0; @P0 EXIT; FADD R4, R4, R4; AST a[0x90], R4; EXIT";
    let second = ".stage vertex; .inputs 0x90..0x9c; .outputs 0x80..0x8c
        ALD.128 R0, a[0x90]; top: FADD R1, R1, 1.0; FSETP.LT P0, R1, 7.0; @P0 BRA top; AST.128 a[0x80], R0; EXIT";
    let mut case = fragment(SHOW_FLAT, |_, _| [202.0, 7.0, 3.0, 4.0]);
    case.programs[0] = program(second);
    draw(&mut case).vertex_a = Some(case.programs[0].guest.code.len() as u32);
    case.programs[0].guest.code.extend(program(first).guest.code);
    passes(&case);
    draw(&mut case).attributes[1].words[0] = 6f32.to_bits();
    draw(&mut case).targets[0].expect = vec![picture(|_, _| [106.0, 7.0, 3.0, 4.0])];
    passes(&through_json(&case));
}

#[test]
fn an_indirect_draw_takes_its_parameters_from_the_host() {
    let body = ".inputs 0x2f8..0x2fc; MOV R0, c[0][0x640]; MOV R1, c[0][0x644]; ALD.64 R2, a[0x2f8]
        I2F.F32.U32 R0, R0; I2F.F32.U32 R1, R1; I2F.F32.U32 R2, R2; I2F.F32.U32 R3, R3; AST.128 a[0x80], R0";
    // The instance's number counts from 0, and the vertex's from the first vertex.
    let mut case = vertex(body, [3.0, 5.0, 0.0, 3.0]);
    case.constants.push(Constants::new(Stage::Vertex, 0, 0x640, [77, 78]));
    let draw = draw(&mut case);
    (draw.first_vertex, draw.first_instance, draw.indirect) = (3, 5, Some(Layout::Nvn));
    draw.attributes = vec![Attribute::new(0, Format::Rgba32Float, draw.attributes[0].words.repeat(2))];
    passes_also_without(Features::DRAW_PARAMETERS, &[case]);
}

#[test]
fn vertices_past_the_headers_count_are_dropped() {
    let emit = "IADD R0, R0, 1; AST a[0x80], R0, R12; OUT.EMIT R12, R12, 0";
    for (body, guards) in [
        (format!("{emit}; {emit}"), 0),
        (format!("{emit}; {emit}; {emit}"), 3),
        (format!("top: {emit}; ISETP.LT P0, R0, 5; @P0 BRA top"), 1),
    ] {
        let mut case = fragment("", |_, _| [0.0; 4]);
        case.programs[1] = program(&format!(
            ".stage geometry; .outputs 0x80; .output_topology points; .max_output_vertices 2; {body}; MOV R0, R12; EXIT"
        ));
        draw(&mut case).targets.clear();
        case.state.fixed_point_size = true;
        capture(&mut case, Feedback::new(0, 4, [0x20]), &[1, 2]);
        passes(&case);
        assert_eq!(crate::support::count(&case, "ult"), [guards; 2]);
    }
}

#[test]
fn an_output_reads_back_whatever_becomes_of_it() {
    // A disabled clip distance, a layer, a varying that is not linked, and one that is not written.
    let body = ".outputs 0x64, 0x90, 0x2cc; MOV32I R4, 5.0f; AST a[0x2cc], R4; AST a[0x64], RZ; AST a[0x90], R3
        ALD.O R0, a[0x2cc]; ALD.O R1, a[0x64]; ALD.O R2, a[0x90]; ALD.O R3, a[0xac]; AST.128 a[0x80], R0";
    let mut case = vertex(body, [5.0, 0.0, W[0], 1.0]);
    case.state.clip_distances = Some(0);
    passes_also_without(Features::VERTEX_LAYER, std::slice::from_ref(&case));
    draw(&mut case).links_backwards = true;
    passes(&case);
}

#[test]
fn the_tessellator_always_has_an_orientation() {
    for output in ["points", "lines", "cw", "ccw"] {
        let Program { request, guest, .. } =
            program(&format!(".stage tess_eval; .tessellation quads, equal, {output}; EXIT"));
        let text = text(&Translator::new().translate(&request, &guest, &Profile::desktop()).unwrap());
        assert_eq!(
            ["VertexOrder", "PointMode"].map(|mode| text.matches(mode).count()),
            [1, (output == "points").into()]
        );
    }
}

#[test]
fn a_patch_waits_between_the_writes_and_the_reads_of_its_outputs() {
    let (write, read) = ("AST a[0x80], R0", "ALD.O R1, a[0x80], R2");
    let (use_it, first_only) = ("AST.P a[0], R1", "ISETP.NE P0, R0, RZ; @P0 EXIT");
    for (body, barriers, is_reported) in [
        (format!("{write}; {first_only}; {use_it}"), 0, false),
        (format!("{write}; {first_only}; {read}; {use_it}"), 1, false),
        (format!("{write}; {read}; {write}; {use_it}"), 2, false),
        (format!("{first_only}; {write}; {read}; {use_it}"), 0, true),
        (format!("{write}; {first_only}; {read}; {write}; {use_it}"), 1, true),
    ] {
        let Program { request, guest, .. } =
            program(&format!(".stage tess_control; .threads_per_primitive 3; S2R R0, SR_INVOCATION_ID; {body}; EXIT"));
        let translation = Translator::new().translate(&request, &guest, &Profile::desktop()).unwrap();
        let is_inexact = kinds(&translation).contains(&ApproximationKind::Barrier);
        assert_eq!(
            (text(&translation).matches("OpControlBarrier").count(), is_inexact),
            (barriers, is_reported),
            "{body}"
        );
    }
}
