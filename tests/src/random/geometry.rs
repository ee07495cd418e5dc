//! Random pipelines with a geometry program, which must give the same emulated as on the device's own stages.

use std::fmt::Write;

use fastrand::Rng;
use maxrec::{Feedback, InputTopology, Options, PrimitiveTopology};
use maxrec_cases::{Attribute, Case, Draw, DrawRange, Format, Indices, Memory, Outcome, Target, Topology};
use maxrec_vulkan::{Module, Runner};

use crate::{assembled, check_translation};

const SIDE: u32 = 8;
const LAYERS: u32 = 3;
/// The elements of each vertex buffer.
const ELEMENTS: u32 = 48;
const CAPTURED: u64 = 0x3_0000_0000;

const TOPOLOGIES: [Topology; 10] = {
    use Topology::*;
    [
        Points,
        Lines,
        LineStrip,
        Triangles,
        TriangleStrip,
        TriangleFan,
        LinesAdjacency,
        LineStripAdjacency,
        TrianglesAdjacency,
        TriangleStripAdjacency,
    ]
};

/// Its second output has the numbers of the vertex and the instance.
const VERTEX: &str = ".stage vertex; .inputs 0x80..0xac, 0x2f8..0x2fc; .outputs 0x70..0x9c
    ALD.128 R0, a[0x80]; AST.128 a[0x70], R0; ALD.128 R0, a[0x90]; AST.128 a[0x80], R0
    ALD.64 R0, a[0x2f8]; ALD.64 R2, a[0xa0]; AST.128 a[0x90], R0; EXIT";

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// R8 has the invocation's information, R10 its number and R13 the primitive's. Without `streams`, the vertex surely
/// goes to stream 0.
fn emit(text: &mut String, rng: &mut Rng, corners: u32, has_layers: bool, streams: Option<u32>) -> std::fmt::Result {
    let select = |rng: &mut Rng| {
        format!("MOV32I R9, {}; VMAD.U8.U8 R11, R8.B0, R8.B2, R9; ISBERD R11, [R11]", rng.u32(..corners))
    };
    // Positions stay on a grid, so that no rasterizer rounds them.
    let [x, y] = [0; 2].map(|_| rng.i32(-3..4) as f32 / 4.0);
    writeln!(text, "{}; ALD.128 R0, a[0x70], R11; FADD32I R0, R0, {x:?}; FADD32I R1, R1, {y:?}", select(rng))?;
    writeln!(text, "AST.128 a[0x70], R0, R12; {}; ALD.128 R0, a[0x80], R11; AST.128 a[0x80], R0, R12", select(rng))?;
    writeln!(text, "{}; ALD.128 R0, a[0x90], R11; ISCADD R0, R10, R0, 8; ISCADD R0, R13, R0, 16", select(rng))?;
    writeln!(text, "AST.128 a[0x90], R0, R12; AST a[0x60], R13, R12")?;
    if has_layers {
        writeln!(text, "AST a[0x64], R14, R12")?;
    }
    let guard = if streams.is_some() && rng.u32(..3) == 0 { "@P0" } else { "" };
    writeln!(text, "LOP.AND R4, R1, {}; ISETP.NE.AND P0, PT, R4, RZ, PT", rng.u32(1..8))?;
    let kind = if rng.u32(..6) == 0 { "EMIT_THEN_CUT" } else { "EMIT" };
    writeln!(text, "{guard} OUT.{kind} R12, R12, {}", rng.u32(..streams.unwrap_or(1)))
}

fn geometry(rng: &mut Rng, input: InputTopology, output: &str, has_layers: bool, streams: u32) -> String {
    let (emits, invocations) = (rng.u32(1..8), pick(rng, &[1, 1, 2, 3]));
    let (layer, mask) = (if has_layers { ", 0x64" } else { "" }, (1 << streams) - 1);
    let mut text = format!(
        ".stage geometry; .inputs 0x60, 0x70..0x9c; .outputs 0x60, 0x70..0x9c{layer}; .output_topology {output}
        .max_output_vertices {}; .threads_per_primitive {invocations}; .stream_mask {mask}
        S2R R8, SR_INVOCATION_INFO; S2R R10, SR_INVOCATION_ID; ALD R13, a[0x60]; MOV R12, RZ
        IADD R14, R10, R13; LOP.AND R14, R14, 3; IMNMX.U32 R14, R14, {}, PT\n",
        // lavapipe overruns its own memory unless each vertex could start a whole primitive.
        emits + rng.u32(2..5),
        LAYERS - 1,
    );
    // lavapipe draws from stale memory if stream 0 stays empty.
    (0..emits)
        .try_for_each(|at| emit(&mut text, rng, input.vertices(), has_layers, (at > 0).then_some(streams)))
        .expect("a string takes it");
    text + "MOV R0, R12; EXIT"
}

fn range(rng: &mut Rng, is_indexed: bool) -> DrawRange {
    let mut range = DrawRange::new(rng.u32(1..20));
    (range.instances, range.first_vertex, range.first_instance) =
        (pick(rng, &[1, 1, 2, 3]), rng.u32(..6), rng.u32(..3));
    range.first_index = if is_indexed { rng.u32(..7) } else { 0 };
    range
}

fn draw(rng: &mut Rng, topology: Topology, restarts: bool) -> Draw {
    let is_indexed = restarts || rng.bool();
    let first = range(rng, is_indexed);
    let mut draw = Draw::new(topology, first.vertices, [SIDE; 2]);
    (draw.instances, draw.first_vertex, draw.first_instance) =
        (first.instances, first.first_vertex, first.first_instance);
    draw.then = (0..pick(rng, &[0, 0, 1, 2])).map(|_| range(rng, is_indexed)).collect();
    if is_indexed {
        let indices: Vec<_> =
            (0..28).map(|_| if restarts && rng.u32(..7) == 0 { u32::MAX } else { rng.u32(..40) }).collect();
        draw.indices = Some(Indices::new(pick(rng, &[2, 4]), &indices));
    }

    let place = |rng: &mut Rng| (rng.i32(-4..4) as f32 + 0.5) / 4.0;
    let positions: Vec<_> = (0..ELEMENTS).flat_map(|_| [place(rng), place(rng), 0.5, 1.0].map(f32::to_bits)).collect();
    draw.attributes.push(Attribute::new(0, Format::Rgba32Float, positions));
    for location in [1, 2] {
        let format = pick(rng, &[Format::Rgba32Uint, Format::Rgba8Uint, Format::Rgba8Sint, Format::R32Uint]);
        let words: Vec<_> = (0..format.words([ELEMENTS, 1, 1])).map(|_| rng.u32(..) & 0xbfff_ffff).collect();
        let mut attribute = Attribute::new(location, format, words);
        attribute.per_instance = location == 2 && rng.bool();
        draw.attributes.push(attribute);
    }
    draw
}

/// The pipeline with a number. It expects nothing of itself.
pub fn geometry_pipeline(seed: u64, number: u64) -> Case {
    let rng = &mut Rng::with_seed(seed << 32 ^ number);
    let topology = pick(rng, &TOPOLOGIES);
    let output = pick(rng, &["points", "line_strip", "triangle_strip", "triangle_strip"]);
    let (has_layers, captures) = (rng.u32(..3) == 0, rng.bool());
    let streams = if output == "points" && captures { rng.u32(1..5) } else { 1 };
    let restarts = rng.u32(..3) == 0;

    let mut draw = draw(rng, topology, restarts);
    draw.layers = if has_layers { LAYERS } else { 1 };
    draw.targets = vec![Target::new(Format::Rgba32Uint, []); 2];
    let fragment = ".stage fragment; .targets 0xff; .mrt_enable; .inputs 0x60, 0x70..0x7c; .flat 0x80..0x9c\n"
        .to_owned()
        + &(0..7).map(|at| format!("IPA.CONSTANT R{at}, a[{:#x}]\n", 0x80 + 4 * at)).collect::<String>()
        + "IPA.CONSTANT R7, a[0x60]; EXIT";
    let input = PrimitiveTopology::from(topology).input_topology();
    let programs = [VERTEX, &geometry(rng, input, output, has_layers, streams), &fragment].map(assembled);

    let (mut memory, mut feedback) = (Vec::new(), Vec::new());
    for buffer in 0..if captures { rng.u64(1..4) } else { 0 } {
        let word = |rng: &mut Rng| if rng.u32(..6) == 0 { Feedback::SKIP } else { rng.u8(0x1c..0x28) };
        let words: Vec<_> = [0x24].into_iter().chain((0..rng.u32(..6)).map(|_| word(rng))).collect();
        feedback.push(Feedback::new(rng.u32(..streams), 4 * (words.len() as u32 + rng.u32(..2)), words));
        draw.feedback.push(CAPTURED + (buffer << 20));
        // The shorter one overflows.
        memory.push(Memory::new(CAPTURED + (buffer << 20), vec![0xdead_beef; pick(rng, &[97, 8192, 8192])]));
    }
    let mut case = Case::graphics(programs, draw);
    (case.memory, case.state.feedback) = (memory, feedback);
    (case.state.primitive_restart, case.state.last_provoking_vertex) = (restarts, rng.u32(..4) == 0);
    case.state.fixed_point_size = output == "points";
    case
}

/// Runs a case on a host with its own stages, and on one without. Gives whether it drew or captured anything.
///
/// # Errors
/// How the two differ, or why one did not run.
pub fn compare_emulation(
    case: &Case,
    native: &mut Runner,
    emulating: &mut Runner,
    validate: bool,
) -> Result<bool, String> {
    let mut options = Options::default();
    let expected = native.run(case, options).map_err(|error| format!("natively: {error}"))?;
    options.emulate_stages = true;
    let translations = emulating.translate(case, options).map_err(|error| error.to_string())?;
    if translations.iter().all(|it| it.reflection.guest_stage.is_none()) {
        return Err("nothing was emulated".into());
    }
    translations.iter().filter(|_| validate).try_for_each(|it| check_translation(it, emulating.profile()))?;
    let modules: Vec<_> = translations.iter().map(Module::from).collect();
    let outcome = emulating.execute(case, &modules).map_err(|error| error.to_string())?;

    for (name, got, wanted) in
        [("memory", &outcome.memory, &expected.memory), ("targets", &outcome.targets, &expected.targets)]
    {
        for (index, (got, wanted)) in got.iter().zip(wanted).enumerate() {
            if let Some(at) = got.iter().zip(wanted).position(|(got, wanted)| got != wanted) {
                return Err(format!("word {at} of {name}[{index}] is {:08x}, not {:08x}", got[at], wanted[at]));
            }
        }
    }
    Ok(expected.memory != Outcome::initial(case).memory || expected.targets.iter().flatten().any(|&word| word != 0))
}
