//! Interpolation, indexed attributes, input vertices, and the state that changes inputs.

use maxrec::{ApproximationKind, Profile, Translator};
use maxrec_cases::{Attribute, Case, Format, Need, Program};

use crate::support::{
    SIDE, VARYING, W, bits, count, fragment, passes, program, reports, smooth, weights, with_perspective,
};

pub(crate) const W_IN_R8: &str = "IPA.PASS R8, a[0x7c]; MUFU.RCP R8, R8";
pub(crate) const SHOW_FLAT: &str = ".flat 0x80..0x8c
    IPA.CONSTANT R0, a[0x80]; IPA.CONSTANT R1, a[0x84]; IPA.CONSTANT R2, a[0x88]; IPA.CONSTANT R3, a[0x8c]";

/// Shows generic output 0 of the first vertex, after `body` has run in the vertex program.
pub(crate) fn vertex(body: &str, expected: [f32; 4]) -> Case {
    let mut case = fragment(SHOW_FLAT, |_, _| expected);
    case.programs[0] = program(&format!(
        ".stage vertex; .inputs 0x80..0xac; .outputs 0x70..0x8c
        ALD.128 R0, a[0x80]; AST.128 a[0x70], R0\n{body}\nEXIT"
    ));
    case
}

#[test]
fn the_perspective_multiply_disappears() {
    let in_ipa = "IPA R0, a[0x80], R8; IPA R1, a[0x84], R8";
    let apart = "IPA.PASS R0, a[0x80]; FMUL.FTZ R0, R0, R8; IPA.PASS R1, a[0x84]; FMUL.FTZ R1, R8, R1";
    for reads in [in_ipa, apart] {
        let text = format!(".perspective 0x80..0x84; {W_IN_R8}; {reads}");
        let case = fragment(&text, |x, y| [smooth(x, y, 0), smooth(x, y, 1), 0.0, 0.0]);
        passes(&case);
        assert_eq!([count(&case, "fmul"), count(&case, "frcp")], [[0, 4], [0, 1]]);
    }
    let text = format!(".perspective 0x80..0x84; {W_IN_R8}; {}", apart.replace("FTZ", "FTZ.RZ"));
    let case = fragment(&text, |x, y| [smooth(x, y, 0), smooth(x, y, 1), 0.0, 0.0]);
    passes(&case);
    assert_eq!([count(&case, "frcp"), count(&case, "find_msb")].map(|[folded, _]| folded), [0, 0]);
}

#[test]
fn without_the_multiply_an_input_is_divided_by_w() {
    let text = ".perspective 0x80; IPA.PASS R0, a[0x80]; IPA.PASS R1, a[0x7c]; IPA R2, a[0x80], R1";
    passes(&fragment(text, |x, y| {
        let reciprocal_w: f32 = weights(x, y).into_iter().zip(W).map(|(weight, w)| weight / w).sum();
        let value = smooth(x, y, 0) * reciprocal_w;
        [value, reciprocal_w, value * reciprocal_w, 0.0]
    }));
}

#[test]
fn each_vector_has_its_own_interpolation() {
    let text = format!(".perspective 0x80; .screen_linear 0x98; {W_IN_R8}; IPA R0, a[0x80], R8; IPA.PASS R1, a[0x98]");
    // lavapipe's clipper spoils screen-linear inputs, so this triangle is half as large and needs no clipping.
    let mut case = fragment(&text, |x, y| {
        let [_, second, third] = weights(x, y).map(|weight| 2.0 * weight);
        let weights = [1.0 - second - third, second, third];
        let linear: f32 = weights.into_iter().zip(VARYING).map(|(weight, vertex)| weight * vertex[2]).sum();
        [with_perspective(weights, 0), 10.0 * linear, 0.0, 0.0]
    });
    let draw = case.draw.as_mut().unwrap();
    [draw.attributes[0].words[4], draw.attributes[0].words[9]] = bits([W[1], W[2]]);
    let pixels = (0..).zip(draw.targets[0].expect[0].words.chunks_mut(4));
    pixels.filter(|(at, _)| at % SIDE + at / SIDE >= SIDE - 1).for_each(|(_, outside)| outside.fill(None));
    assert!(!reports(&case, ApproximationKind::MixedInterpolation));
    passes(&case);
}

#[test]
fn a_vector_that_mixes_interpolations_is_reported() {
    let text = format!(
        ".perspective 0x80; .flat 0x84; .screen_linear 0x88; {W_IN_R8}
        IPA R0, a[0x80], R8; IPA.CONSTANT R1, a[0x84]; IPA.PASS R2, a[0x88]"
    );
    // lavapipe gives all three one mode, so here the vertices agree, and every mode gives the same.
    let mut case = fragment(&text, |_, _| [1.0, 2.0, 3.0, 0.0]);
    case.draw.as_mut().unwrap().attributes[1].words = bits([1.0, 2.0, 3.0, 4.0]).repeat(3);
    assert!(reports(&case, ApproximationKind::MixedInterpolation));
    passes(&case);

    let Program { request, guest, .. } = &case.programs[1];
    let words = Translator::new().translate(request, guest, &Profile::desktop()).unwrap().words;
    let text = maxrec::disassemble(&words).unwrap();
    for (component, mode) in [(1, "Flat"), (2, "NoPerspective")] {
        let variable = text.lines().find_map(|line| line.strip_suffix(&format!("Component {component}"))).unwrap();
        assert!(text.contains(&format!("{variable}{mode}")), "{text}");
    }
}

#[test]
fn a_flat_read_of_a_smooth_input_is_reported() {
    let indexed = "IPA.PASS R4, a[0x70]; F2I.U32.F32.TRUNC R4, R4; AL2P R5, R4, 0x80; IPA.IDX.CONSTANT R0, a[R5]";
    for (inputs, read, is_reported) in [
        (".perspective 0x80", "IPA.CONSTANT R0, a[0x80]", true),
        (".screen_linear 0x80", "IPA.CONSTANT R0, a[0x80]", true),
        (".inputs 0x2c0", "IPA.CONSTANT R0, a[0x2c0]", true),
        (".flat 0x80", "IPA.CONSTANT R0, a[0x70]", true),
        (".flat 0x80; .perspective 0x90", "MOV R5, 0x90; IPA.IDX.CONSTANT R0, a[R5]", true),
        (".perspective 0x80..0x8c", indexed, true),
        (".flat 0x80..0x8c; .perspective 0x90", indexed, false),
        (".flat 0x80; .perspective 0x90", "IPA.CONSTANT R0, a[0x80]", false),
        (".perspective 0x90", "IPA.CONSTANT R0, a[0x80]", false),
        (".inputs 0x60", "IPA.CONSTANT R0, a[0x60]; IPA.CONSTANT R1, a[0x3fc]", false),
    ] {
        let text = format!("{inputs}; {read}");
        let case = fragment(&text, |_, _| [0.0; 4]);
        assert_eq!(reports(&case, ApproximationKind::UnconfirmedMeaning), is_reported, "{text}");
    }
}

#[test]
fn ipa_takes_a_computed_address() {
    let text = format!(
        ".perspective 0x80..0x9c; {W_IN_R8}
        IPA.PASS R4, a[0x70]; F2I.U32.F32.TRUNC R4, R4; SHL R4, R4, 2
        AL2P R5, R4, 0x80; IPA.IDX R0, a[R5], R8
        AL2P R5, R4, 0x90; IPA.IDX.PASS R1, a[R5]; FMUL R1, R1, R8"
    );
    passes(&fragment(&text, |x, y| [smooth(x, y, x as usize), 10.0 * smooth(x, y, x as usize), 0.0, 0.0]));
}

#[test]
fn ald_and_ast_take_computed_addresses() {
    // The loop reverses the components.
    let body = "MOV R4, RZ
        top: AL2P R5, R4, 0x90; ALD R6, a[R5]
        IADD R7, -R4, 12; AL2P.O R5, R7, 0x80; AST a[R5], R6
        IADD R4, R4, 4; ISETP.LT.AND P0, PT, R4, 16, PT; @P0 BRA top";
    passes(&vertex(body, [3, 2, 1, 0].map(|component| VARYING[0][component])));
}

#[test]
fn vmad_and_isberd_find_an_input_vertex() {
    // Each vertex that is emitted has its own position, and the last input vertex's attribute plus its own.
    let geometry = ".stage geometry; .inputs 0x70..0x8c; .outputs 0x70..0x8c
        .output_topology triangle_strip; .max_output_vertices 3; .threads_per_primitive 1; .stream_mask 1
        S2R R8, SR_INVOCATION_INFO; MOV R9, RZ; MOV R12, RZ
        MOV R10, 2; VMAD.U8.U8 R10, R8.B0, R8.B2, R10; ISBERD R10, [R10]
        top: VMAD.U8.U8 R11, R8.B0, R8.B2, R9; ISBERD R11, [R11]
        ALD.128 R0, a[0x70], R11; AST.128 a[0x70], R0, R12
        ALD.64 R0, a[0x80], R10; ALD.64 R2, a[0x88], R11; AST.128 a[0x80], R0, R12
        OUT.EMIT R12, R12, RZ
        IADD R9, R9, 1; ISETP.LT.AND P0, PT, R9, 3, PT; @P0 BRA top
        MOV R0, R12; EXIT";
    let text = format!(
        ".perspective 0x80..0x8c; {W_IN_R8}
        IPA R0, a[0x80], R8; IPA R1, a[0x84], R8; IPA R2, a[0x88], R8; IPA R3, a[0x8c], R8"
    );
    let mut case = fragment(&text, |x, y| [VARYING[2][0], VARYING[2][1], smooth(x, y, 2), smooth(x, y, 3)]);
    case.programs.insert(1, program(geometry));
    case.needs.push(Need::Geometry);
    passes(&case);
}

#[test]
fn a_disabled_attribute_reads_as_the_default() {
    passes(&vertex("ALD.128 R0, a[0xa0]; AST.128 a[0x80], R0", [0.0, 0.0, 0.0, 1.0]));
}

#[test]
fn a_scaled_attribute_becomes_a_float() {
    let words = [7, 0, -3_i32 as u32, 1 << 31];
    for (format, expected) in [
        (Format::Rgba32Sint, words.map(|word| word.cast_signed() as f32)),
        (Format::Rgba32Uint, words.map(|word| word as f32)),
    ] {
        let mut case = vertex("ALD.128 R0, a[0xa0]; AST.128 a[0x80], R0", expected);
        case.draw.as_mut().unwrap().attributes.push_mut(Attribute::new(2, format, words.repeat(3))).scaled = true;
        passes(&case);
    }
}

#[test]
fn an_input_that_no_stage_writes_reads_as_the_default() {
    let text = format!(
        ".perspective 0xb0..0xbc; .flat 0xcc; {W_IN_R8}
        IPA R0, a[0xb0], R8; IPA R1, a[0xbc], R8; IPA.CONSTANT R2, a[0xcc]; IPA.CENTROID R3, a[0xb4], R8"
    );
    passes(&fragment(&text, |_, _| [0.0, 1.0, 1.0, 0.0]));

    let mut case = fragment(SHOW_FLAT, |_, _| [5.0, 0.0, 6.0, 1.0]);
    let [five, six] = bits([5.0, 6.0]);
    case.programs[0] = program(&format!(
        ".stage vertex; .inputs 0x80..0x8c; .outputs 0x70..0x80, 0x88
        ALD.128 R0, a[0x80]; AST.128 a[0x70], R0
        MOV32I R0, {five}; AST a[0x80], R0; MOV32I R0, {six}; AST a[0x88], R0; EXIT"
    ));
    passes(&case);
}
