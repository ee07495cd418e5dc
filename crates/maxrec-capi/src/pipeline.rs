//! Whole pipelines.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use maxrec::{Stages, Translation};
use maxrec_pipeline::{Descriptor, Digest, Linking, Pipeline, PushConstantRange, Resource, Step, StepKind};

use crate::convert::{FromC, ToC, field, mirror, unknown};
use crate::error::{Result, guard, item, produce, required};
use crate::growable::write;
use crate::profile::read_profile;
use crate::reflection::write_item;
use crate::text::{from_json, to_json};
use crate::translator::hand_over;
use crate::*;

pub struct MaxrecPipeline(pub(crate) Arc<Pipeline>);

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecDigest {
    pub bytes: [u8; 32],
}

/// How the stages of a pipeline learn of each other: a `MAXREC_LINKING_` constant.
pub type MaxrecLinking = u32;
/// Each stage is told the outputs of the one before.
pub const MAXREC_LINKING_FORWARD: MaxrecLinking = 0;
/// Each stage is told the inputs of the one after, and computes nothing else.
pub const MAXREC_LINKING_BACKWARD: MaxrecLinking = 1;
/// Each request is translated as it is, and no stage is added.
pub const MAXREC_LINKING_AS_GIVEN: MaxrecLinking = 2;

/// What a step runs as: a `MAXREC_STEP_` constant.
pub type MaxrecStepKind = u32;
/// The guest's draw, with the guest's fixed-function state.
pub const MAXREC_STEP_DRAW: MaxrecStepKind = 0;
/// The guest's dispatch.
pub const MAXREC_STEP_DISPATCH: MaxrecStepKind = 1;
/// A dispatch that does the work of a stage before the rasterizer.
pub const MAXREC_STEP_EMULATED_STAGE: MaxrecStepKind = 2;
/// A draw of what those have made: a list of the step's `primitives`, with no vertex input, indices or transform feedback.
pub const MAXREC_STEP_EMULATED_DRAW: MaxrecStepKind = 3;

/// What a descriptor is for: a `MAXREC_RESOURCE_` constant.
pub type MaxrecResourceKind = u32;
/// A slot of constant memory.
pub const MAXREC_RESOURCE_CONSTANT_BUFFER: MaxrecResourceKind = 0;
/// Global memory.
pub const MAXREC_RESOURCE_STORAGE_BUFFER: MaxrecResourceKind = 1;
/// A texture, with its sampler unless that is separate.
pub const MAXREC_RESOURCE_TEXTURE: MaxrecResourceKind = 2;
/// The separate sampler of a texture.
pub const MAXREC_RESOURCE_SAMPLER: MaxrecResourceKind = 3;
/// A storage image.
pub const MAXREC_RESOURCE_IMAGE: MaxrecResourceKind = 4;
/// The parameters that are supplied in a buffer.
pub const MAXREC_RESOURCE_PARAMETERS: MaxrecResourceKind = 5;
/// The page table.
pub const MAXREC_RESOURCE_PAGE_TABLE: MaxrecResourceKind = 6;
/// The descriptor table.
pub const MAXREC_RESOURCE_DESCRIPTOR_TABLE: MaxrecResourceKind = 7;

/// The plan of a pipeline.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecPipelineSummary {
    pub size: u32,
    /// The number of steps, which run in order.
    pub step_count: u32,
    /// Pipelines with the same can share their Vulkan objects.
    pub digest: MaxrecDigest,
}

mirror!(Pipeline -> MaxrecPipelineSummary { ; |it| step_count: it.steps().len() as u32, digest: it.digest() });

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecStep {
    pub size: u32,
    pub kind: MaxrecStepKind,
    /// The number of indices for `maxrec_pipeline_module`.
    pub module_count: u32,
    /// The number of indices for `maxrec_pipeline_descriptor`.
    pub descriptor_count: u32,
    /// The number of descriptor sets, with the empty ones before the last.
    pub set_count: u32,
    /// The `VkPushConstantRange`. Its size is 0 if there is none.
    pub push_stages: MaxrecStages,
    pub push_offset: u32,
    pub push_size: u32,
    /// What an emulated draw draws, or `MAXREC_NONE`.
    pub primitives: MaxrecInputTopology,
}

mirror!(Step -> MaxrecStep { kind, primitives;
    |it| module_count: it.modules, descriptor_count: it.layout.descriptors().len() as u32, set_count: it.layout.set_count(),
    push_stages: pushed(it).stages, push_offset: pushed(it).offset, push_size: pushed(it).size
});

fn pushed(step: &Step) -> PushConstantRange {
    step.layout.push_constants().unwrap_or(PushConstantRange { stages: Stages::empty(), offset: 0, size: 0 })
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecDescriptor {
    pub size: u32,
    pub binding: MaxrecBinding,
    /// Its `VkDescriptorType`.
    pub kind: u32,
    pub count: u32,
    pub stages: MaxrecStages,
    pub stage: MaxrecStage,
    /// What it is for. The entry with its binding in the reflection of its module says more.
    pub resource: MaxrecResourceKind,
}

mirror!(Descriptor -> MaxrecDescriptor { binding, count, stages, stage, resource; |it| kind: it.kind as u32 });

impl ToC<MaxrecDigest> for Digest {
    fn to_c(&self) -> MaxrecDigest {
        MaxrecDigest { bytes: self.0 }
    }
}

impl ToC<MaxrecStepKind> for StepKind {
    fn to_c(&self) -> MaxrecStepKind {
        *self as u32
    }
}

impl ToC<MaxrecResourceKind> for Resource {
    fn to_c(&self) -> MaxrecResourceKind {
        match self {
            Self::ConstantBuffer(_) => MAXREC_RESOURCE_CONSTANT_BUFFER,
            Self::StorageBuffer(_) => MAXREC_RESOURCE_STORAGE_BUFFER,
            Self::Texture(_) => MAXREC_RESOURCE_TEXTURE,
            Self::Sampler(_) => MAXREC_RESOURCE_SAMPLER,
            Self::Image(_) => MAXREC_RESOURCE_IMAGE,
            Self::Parameters => MAXREC_RESOURCE_PARAMETERS,
            Self::PageTable => MAXREC_RESOURCE_PAGE_TABLE,
            Self::DescriptorTable => MAXREC_RESOURCE_DESCRIPTOR_TABLE,
            _ => MAXREC_NONE,
        }
    }
}

impl FromC<MaxrecLinking> for Linking {
    fn from_c(number: MaxrecLinking) -> Result<Self> {
        match number {
            MAXREC_LINKING_FORWARD => Ok(Self::Forward),
            MAXREC_LINKING_BACKWARD => Ok(Self::Backward),
            MAXREC_LINKING_AS_GIVEN => Ok(Self::AsGiven),
            _ => Err(unknown(number, "Linking")),
        }
    }
}

impl MaxrecPipeline {
    pub(crate) fn boxed(pipeline: impl Into<Arc<Pipeline>>) -> Option<Box<Self>> {
        Some(Box::new(Self(pipeline.into())))
    }
}

pub(crate) fn step_of(pipeline: Option<&MaxrecPipeline>, step: u32) -> Result<&Step> {
    item(required(pipeline, "pipeline")?.0.steps(), step)
}

/// Translates and links one compute program, or graphics programs in the order of their stages. Stages whose requests
/// have the same first binding count on from each other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_translate(
    translator: Option<&mut MaxrecTranslator>,
    programs: Option<&MaxrecPrograms>,
    linking: MaxrecLinking,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPipeline>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        // SAFETY: the pointer rule.
        let (programs, linking, profile) =
            (required(programs, "programs")?, field(linking, "linking")?, unsafe { read_profile(profile) }?);
        required(translator, "translator")?
            .run(|translator| Ok(programs.ask(|all| Pipeline::translate(translator, all, linking, &profile))??))
            .map(MaxrecPipeline::boxed)
    })
}

/// Translates again from the JSON of a pipeline's record, for any host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_replay(
    translator: Option<&mut MaxrecTranslator>,
    json: *const c_char,
    length: usize,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPipeline>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        // SAFETY: the pointer rule.
        let (record, profile) = unsafe { (from_json(json, length)?, read_profile(profile)?) };
        required(translator, "translator")?
            .run(|translator| Ok(Pipeline::replay(translator, &record, &profile)?))
            .map(MaxrecPipeline::boxed)
    })
}

/// Writes a pipeline's record.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_pipeline_record_to_json(
    pipeline: Option<&MaxrecPipeline>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecText>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || to_json(&required(pipeline, "pipeline")?.0.record()))
}

/// Gives whether translating and linking some programs now would give this pipeline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_holds(
    pipeline: Option<&MaxrecPipeline>,
    programs: Option<&MaxrecPrograms>,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<bool>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        // SAFETY: the pointer rule.
        let (pipeline, profile) = (required(pipeline, "pipeline")?, unsafe { read_profile(profile) }?);
        required(programs, "programs")?.ask(|programs| pipeline.0.holds(programs, &profile))
    })
}

/// Gives the summary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_summary(
    pipeline: Option<&MaxrecPipeline>,
    result: *mut MaxrecPipelineSummary,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(pipeline, "pipeline")?.0.to_c()) })
}

/// Gives one of the host's pipelines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_step(
    pipeline: Option<&MaxrecPipeline>,
    step: u32,
    result: *mut MaxrecStep,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, step_of(pipeline, step)?.to_c()) })
}

/// Gives a copy of one of a step's modules, which are in the order of their stages.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_pipeline_module(
    pipeline: Option<&MaxrecPipeline>,
    step: u32,
    index: u32,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecTranslation>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(hand_over(Translation::clone(item(&step_of(pipeline, step)?.modules, index)?))))
}

/// Gives the digest of a module's words.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_pipeline_module_digest(
    pipeline: Option<&MaxrecPipeline>,
    step: u32,
    index: u32,
    result: Option<&mut MaybeUninit<MaxrecDigest>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(item(&step_of(pipeline, step)?.modules, index)?.digest().to_c()))
}

/// Gives one of a step's descriptors. Sets and bindings rise with the index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_pipeline_descriptor(
    pipeline: Option<&MaxrecPipeline>,
    step: u32,
    index: u32,
    result: *mut MaxrecDescriptor,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write_item(step_of(pipeline, step)?.layout.descriptors(), index, result) })
}

/// Gives another reference to a pipeline, which is freed on its own.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_pipeline_clone(
    pipeline: Option<&MaxrecPipeline>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPipeline>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(MaxrecPipeline::boxed(required(pipeline, "pipeline")?.0.clone())))
}

/// Frees a reference to a pipeline.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_pipeline_free(pipeline: Option<Box<MaxrecPipeline>>) {
    drop(pipeline);
}
