//! Whole pipelines, with stages that are emulated.

use maxrec::{DrawBuffer, DrawCall, Features, Profile, Request, Snapshot, Stage, Translation, Translator};
use maxrec_pipeline::{DeviceLimits, Error, Linking, Pipeline, Program, Work};

use crate::choices::{Choices, sized, split};
use crate::guest::Random;
use crate::made::{Made, Output};
use crate::{host, oracle, well_formed};

/// The bytes before each program's length, which choose its stage and how its code is read.
pub(crate) const PROGRAM_HEAD_BYTES: usize = 2;

/// Any programs, linked for any host and given any draw.
pub fn pipelines(bytes: &[u8]) -> Made {
    let (mut choices, rest) = split(bytes);
    let (linking, profile) = (linking(&mut choices), profile(&mut choices));
    let programs = programs(rest, &mut choices);
    translate(&programs, linking, profile, &draw_call(&mut choices), &mut choices)
}

pub(crate) fn linking(choices: &mut Choices) -> Linking {
    choices.of(&[Linking::Forward, Linking::Backward, Linking::Forward, Linking::Backward, Linking::AsGiven])
}

/// Mostly a host that lacks what is emulated.
pub(crate) fn profile(choices: &mut Choices) -> Profile {
    let mut profile = choices.sometimes(2, host::profile).unwrap_or(Profile::moltenvk());
    if !choices.one_in(4) {
        profile.features -= Features::GEOMETRY | Features::TESSELLATION | Features::TRANSFORM_FEEDBACK;
    }
    profile
}

/// They share one request but for the stage, as the programs of a draw do.
pub(crate) fn programs(mut bytes: &[u8], choices: &mut Choices) -> Vec<(Request, Random)> {
    let mut shared = host::request(choices);
    shared.options.emulate_stages = !choices.one_in(8);
    shared.state.primitive_topology = (!choices.one_in(16)).then(|| host::topology(choices));
    let guest = Random::new(Snapshot::default(), choices);
    let program = || {
        let ([stage, form], rest) = bytes.split_first_chunk::<PROGRAM_HEAD_BYTES>()?;
        let (mut request, code);
        (request, bytes) = (shared.clone(), rest);
        request.stage = Stage::ALL[usize::from(*stage) % Stage::ALL.len()];
        code = match (form % 4, sized(&mut bytes)) {
            (3, code) => well_formed::program(&request, &mut Choices::new(code)),
            (_, code) => code.to_vec(),
        };
        Some((request, guest.with_code(code)))
    };
    std::iter::from_fn(program).take(Stage::ALL.len()).collect()
}

fn draw_call(choices: &mut Choices) -> DrawCall {
    let mut draw = DrawCall::new(choices.word(), choices.word());
    let mut buffer = DrawBuffer::new(u64::from(choices.word()).wrapping_neg(), choices.word());
    (buffer.stride, buffer.divisor) = (choices.word(), choices.word());
    (draw.vertex_buffers, draw.feedback_buffers, draw.indices) = ([buffer; _], [buffer; _], buffer.address);
    [draw.base_vertex, draw.base_instance, draw.restart_index] = [0; 3].map(|_| choices.word());
    draw.index_bytes = choices.of(&[0, 1, 2, 4, 0, 3, 8, u32::MAX]);
    draw.patch_vertices = choices.sometimes(2, Choices::word).unwrap_or(draw.patch_vertices);
    draw.tessellation_bytes = choices.sometimes(4, Choices::word).unwrap_or(draw.tessellation_bytes);
    draw
}

/// The pipeline, unless it was rightly refused.
pub(crate) fn judged<T>(result: Result<T, Error>) -> Option<T> {
    if let Err(Error::Translation { error, .. }) = &result {
        oracle::assert_no_bug(error);
    }
    result.ok()
}

pub(crate) fn output(pipeline: &Pipeline, profile: Profile) -> Output {
    let modules = pipeline.steps().iter().flat_map(|step| &step.modules);
    Output::new(modules.map(|module| Translation::clone(module)).collect(), profile)
}

/// Does all that a renderer does with a pipeline.
pub(crate) fn translate(
    programs: &[impl Program],
    linking: Linking,
    profile: Profile,
    draw: &DrawCall,
    choices: &mut Choices,
) -> Made {
    let mut translator = Translator::new();
    let pipeline = judged(Pipeline::translate(&mut translator, programs, linking, &profile))?;
    for step in pipeline.steps() {
        let _ = DeviceLimits::default().check(&step.layout, step.modules.iter().map(|module| &module.reflection));
        for work in [Work::Draw(draw), Work::Dispatch([draw.count, draw.instances, draw.base_vertex])] {
            let _ = step.command(programs, work, |handle| handle % 2 == 0);
        }
    }
    if choices.one_in(4) {
        let record = pipeline.record();
        assert!(record.holds(programs, &profile), "the record does not hold");
        let again = Pipeline::replay(&mut translator, &record, &profile).expect("the record replays");
        assert_eq!(again.digest(), pipeline.digest(), "the record gives another pipeline");
    }
    Some(output(&pipeline, profile))
}
