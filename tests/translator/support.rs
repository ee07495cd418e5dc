//! Builds cases round a few lines of assembly, and runs them.

use std::fmt::Write;

use maxrec::{
    ApproximationKind, Features, Options, Parameter, Profile, Reflection, Setting, Stage, Supply, Translation,
    Translator,
};
use maxrec_cases::{
    Attribute, Case, Comparison, Constants, Draw, Expectation, Format, Memory, Need, Sampler, Target, Texture, Topology,
};
pub(crate) use maxrec_tests::assembled as program;
use maxrec_tests::{assert_passes, check_translation, device_profile, own_cases, runner_for};

/// NVN's slot for handles. [`bind`] puts one at word 8.
pub(crate) const HANDLE_SLOT: u8 = 2;
/// The width and the height of a drawn target.
pub(crate) const SIDE: u32 = 4;
/// The clip-space w of each vertex of the triangle that covers the target.
pub(crate) const W: [f32; 3] = [1.0, 2.0, 4.0];
/// Generic attribute 0 of each of its vertices. Attribute 1 is ten times that.
pub(crate) const VARYING: [[f32; 4]; 3] = [[1.0, 2.0, 3.0, 4.0], [9.0, -6.0, 5.0, 0.5], [-7.0, 8.0, 11.0, 20.0]];

const ROWS: u64 = 0x1_0000_0000;
const PASS_THROUGH: &str = ".stage vertex; .inputs 0x80..0x9c; .outputs 0x70..0x9c
    ALD.128 R0, a[0x80]; AST.128 a[0x70], R0; ALD.128 R0, a[0x90]; AST.128 a[0x80], R0
    FMUL R0, R0, 10.0; FMUL R1, R1, 10.0; FMUL R2, R2, 10.0; FMUL R3, R3, 10.0; AST.128 a[0x90], R0; EXIT";

pub(crate) fn bits<const N: usize>(values: [f32; N]) -> [u32; N] {
    values.map(f32::to_bits)
}

pub(crate) fn address_words(address: u64) -> [u32; 2] {
    [address as u32, (address >> 32) as u32]
}

/// A workgroup with a lane for each row. A lane runs `body` with its row from R0 up, and must leave what `meaning`
/// gives for that row from R16 up. The registers from R40 up and `c[0][0x310]` are taken.
#[track_caller]
pub(crate) fn compute<const N: usize, const M: usize>(
    body: &str,
    rows: impl IntoIterator<Item = [u32; N]>,
    meaning: impl FnMut([u32; N]) -> [u32; M],
) -> Case {
    let rows: Vec<_> = rows.into_iter().collect();
    let mut text = format!(".workgroup_size {}, 1, 1; S2R R42, SR_TID.X\n", rows.len());
    let access = |text: &mut String, stride: usize, start: usize| {
        writeln!(text, "IMUL32I R40, R42, {}; IADD32I R40, R40, {}", 4 * stride, 4 * start).unwrap();
        writeln!(text, "IADD R40.CC, R40, c[0][0x310]; IADD.X R41, RZ, c[0][0x314]").unwrap();
    };
    access(&mut text, N, 0);
    (0..N).for_each(|index| writeln!(text, "LDG.E R{index}, [R40+{}]", 4 * index).unwrap());
    writeln!(text, "{body}").unwrap();
    access(&mut text, M, N * rows.len());
    (0..M).for_each(|index| writeln!(text, "STG.E [R40+{}], R{}", 4 * index, 16 + index).unwrap());

    let mut case = Case::compute(&[], [1; 3]);
    case.programs = vec![program(&(text + "EXIT"))];
    case.constants.push(Constants::new(Stage::Compute, 0, 0x310, address_words(ROWS)));
    let expected: Vec<_> = rows.iter().copied().flat_map(meaning).collect();
    let words = [rows.as_flattened(), &vec![0xdead_beef; expected.len()]].concat();
    case.memory.push(Memory::new(ROWS, words).expecting(Expectation::exact((4 * N * rows.len()) as u32, expected)));
    case
}

/// What `meaning` gives for the column and the row of each pixel, to within interpolation's error.
pub(crate) fn picture<const N: usize>(meaning: impl Fn(u32, u32) -> [f32; N]) -> Expectation {
    let values = (0..SIDE * SIDE).flat_map(|pixel| bits(meaning(pixel % SIDE, pixel / SIDE)));
    let mut expectation = Expectation::exact(0, values.collect::<Vec<_>>());
    (expectation.comparison, expectation.abs, expectation.rel) = (Comparison::F32, 1e-4, 1e-4);
    expectation
}

/// Draws a triangle over the target, with the corners at pixels (0, 0), (8, 0) and (0, 8). The fragment program
/// `text` must leave what `meaning` gives in R0 to R3.
#[track_caller]
pub(crate) fn fragment(text: &str, meaning: impl Fn(u32, u32) -> [f32; 4]) -> Case {
    let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
    let positions = corners.into_iter().zip(W).flat_map(|([x, y], w)| bits([x * w, y * w, 0.0, w]));
    let mut draw = Draw::new(Topology::Triangles, 3, [SIDE; 2]);
    draw.attributes.push(Attribute::new(0, Format::Rgba32Float, positions.collect::<Vec<_>>()));
    draw.attributes.push(Attribute::new(1, Format::Rgba32Float, VARYING.map(bits).as_flattened()));
    draw.targets.push(Target::new(Format::Rgba32Float, [picture(meaning)]));
    let text = format!(".stage fragment; .targets 0xf; .mrt_enable; .inputs 0x70..0x7c\n{text}\nEXIT");
    Case::graphics([program(PASS_THROUGH), program(&text)], draw)
}

/// The screen-space weight of each vertex at a pixel's centre.
pub(crate) fn weights(x: u32, y: u32) -> [f32; 3] {
    let [second, third] = [x, y].map(|place| (place as f32 + 0.5) / (2 * SIDE) as f32);
    [1.0 - second - third, second, third]
}

/// A component of [`VARYING`], interpolated with perspective.
pub(crate) fn smooth(x: u32, y: u32, component: usize) -> f32 {
    with_perspective(weights(x, y), component)
}

pub(crate) fn with_perspective(weights: [f32; 3], component: usize) -> f32 {
    let weighted = |value: &dyn Fn(usize) -> f32| (0..3).map(|at| weights[at] * value(at) / W[at]).sum::<f32>();
    weighted(&|vertex| VARYING[vertex][component]) / weighted(&|_| 1.0)
}

/// Gives the last program a texture with a sampler, at word 8 of the handle buffer.
pub(crate) fn bind(mut case: Case, texture: Texture, sampler: Sampler) -> Case {
    let stage = case.programs.last().unwrap().request.stage;
    case.handle_buffer = HANDLE_SLOT;
    case.constants.push(Constants::new(stage, HANDLE_SLOT, 0x20, [texture.index | sampler.index << 20]));
    case.textures.push(texture);
    case.samplers.push(sampler);
    case
}

fn with_and_without_folds() -> [Options; 2] {
    [Options::default(), options(|it| it.folds = false)]
}

/// Runs a case with folds and without, and on the slow paths.
#[track_caller]
pub(crate) fn passes(case: &Case) {
    // The pool samples its dummies too, and lavapipe crashes when it is asked for the residency of a plain texture.
    let slow = (!case.needs.contains(&Need::Sparse)).then(|| options(|it| it.tracing = false));
    for options in with_and_without_folds().into_iter().chain(slow) {
        println!("{}, {options:?}", case.about);
        assert_passes(case, options);
    }
}

/// As [`passes`], and again as on a host that lacks some features.
#[track_caller]
pub(crate) fn passes_also_without(features: Features, cases: &[Case]) {
    cases.iter().for_each(passes);
    let profile = without(features);
    for (case, options) in cases.iter().flat_map(|case| with_and_without_folds().map(|options| (case, options))) {
        passes_on(&profile, case, options);
    }
}

/// The device's profile, less some features.
pub(crate) fn without(features: Features) -> Profile {
    let mut profile = device_profile().cloned().unwrap_or_default();
    profile.features -= features;
    profile
}

/// The last program's translation. Every module must be valid, and keep to the profile.
#[track_caller]
pub(crate) fn translated(profile: &Profile, case: &Case, options: Options) -> Translation {
    let mut translations = maxrec_vulkan::translate(&mut Translator::new(), case, profile, options).unwrap();
    translations.iter().for_each(|translation| check_translation(translation, profile).unwrap());
    translations.pop().unwrap()
}

/// Runs a case on a host with a profile, and gives the last program's translation.
#[track_caller]
pub(crate) fn passes_on(profile: &Profile, case: &Case, options: Options) -> Translation {
    println!("{}, {options:?}, {profile:?}", case.about);
    let outcome = runner_for(profile.clone()).map(|mut runner| runner.run(case, options));
    outcome.into_iter().for_each(|outcome| case.check(&outcome.unwrap()).unwrap());
    translated(profile, case, options)
}

/// The default options, with a change.
pub(crate) fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// One of the project's stored cases.
pub(crate) fn stored(name: &str) -> Case {
    about(Case::read(&own_cases().join(name).with_extension("json")).unwrap(), name)
}

pub(crate) fn text(translation: &Translation) -> String {
    maxrec::disassemble(&translation.words).unwrap()
}

pub(crate) fn kinds(translation: &Translation) -> Vec<ApproximationKind> {
    let mut kinds: Vec<_> =
        translation.reflection.approximations.iter().map(|approximation| approximation.kind).collect();
    kinds.dedup();
    kinds
}

/// Names a case for the output of a test that fails.
pub(crate) fn about(mut case: Case, text: &str) -> Case {
    case.about = text.into();
    case
}

/// The reflection of the last program, for the desktop.
pub(crate) fn reflection(case: &Case) -> Reflection {
    let translations = maxrec_vulkan::translate(&mut Translator::new(), case, &Profile::desktop(), Options::default());
    translations.unwrap().pop().unwrap().reflection
}

pub(crate) fn reports(case: &Case, kind: ApproximationKind) -> bool {
    reflection(case).approximations.iter().any(|approximation| approximation.kind == kind)
}

/// The names of the operations in the last program's IR, with folds and without.
pub(crate) fn operations(case: &Case) -> [Vec<String>; 2] {
    let shader = case.shaders().last().unwrap();
    with_and_without_folds().map(|options| {
        let mut request = shader.request(None);
        request.options = options;
        let text = Translator::new().ir(&request, &shader, &Profile::desktop()).unwrap();
        println!("{text}");
        let instructions = text.lines().filter(|line| !line.starts_with('.'));
        instructions.map(|line| line.rsplit('=').next().unwrap().split_whitespace().next().unwrap().into()).collect()
    })
}

/// How often an operation stands in the last program's IR, with folds and without.
pub(crate) fn count(case: &Case, name: &str) -> [usize; 2] {
    assert!(maxrec_ir::Op::ALL.iter().any(|op| op.name() == name), "no operation is named {name}");
    operations(case).map(|names| names.iter().filter(|&found| found == name).count())
}

pub(crate) fn draw(case: &mut Case) -> &mut Draw {
    case.draw.as_mut().unwrap()
}

/// Runs a case with its parameters supplied in each way.
#[track_caller]
pub(crate) fn passes_with_each_supply(case: &Case) {
    let mut case = case.clone();
    for supply in [Supply::Baked, Supply::Specialized, Supply::Pushed, Supply::Buffered] {
        for &parameter in Parameter::ALL.iter().filter(|it| (**it as usize) < Parameter::ScaledTextures as usize) {
            case.parameters.set_word(parameter, Setting { supply, ..case.parameters.word(parameter) });
        }
        println!("{supply:?}");
        passes(&case);
    }
}

/// A case, once it has been written as JSON and read back.
pub(crate) fn through_json(case: &Case) -> Case {
    Case::from_json(case.to_json().unwrap().as_bytes(), &own_cases()).unwrap()
}

/// Runs something on the least stack that the libraries promise to work with.
pub(crate) fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let builder = std::thread::Builder::new().stack_size(256 << 10);
    std::thread::scope(|scope| builder.spawn_scoped(scope, work).unwrap().join().unwrap())
}
