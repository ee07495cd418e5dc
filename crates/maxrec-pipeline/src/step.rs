//! One of the host's pipelines, and what to record for it.

use std::ops::Range;
use std::sync::Arc;

use maxrec::emulation::{Emulation, OwnBuffer, Role};
use maxrec::{DrawBuffer, DrawCall, InputTopology, Reflection, Stage, attribute};

use crate::scratch::{self, MOST_BYTES};
use crate::{Action, Contents, Error, Module, PipelineLayout, Program, Resource, Resources};

/// What a step runs as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StepKind {
    /// The guest's draw, with the guest's fixed-function state.
    Draw,
    /// The guest's dispatch.
    Dispatch,
    /// A dispatch that does the work of a stage before the rasterizer.
    EmulatedStage,
    /// A draw of what those have made. It has no vertex input, indices or transform feedback, and its topology is a list
    /// of [`Step::primitives`]. The rest of its fixed-function state is the guest's.
    EmulatedDraw,
}

/// One of the host's pipelines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// What it runs as.
    pub kind: StepKind,
    /// Its modules, in the order of their stages.
    pub modules: Vec<Arc<Module>>,
    /// Its descriptors and push constants.
    pub layout: PipelineLayout,
    /// What an [`EmulatedDraw`](StepKind::EmulatedDraw) draws: points, lines or triangles.
    pub primitives: Option<InputTopology>,
    draws_each_layer: bool,
    spilled_shared_bytes: u32,
    /// All steps of an emulated pipeline, and this one's place among them.
    chain: (Arc<[Emulation]>, usize),
}

/// What the guest has asked of a pipeline.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Work<'a> {
    /// A draw.
    Draw(&'a DrawCall),
    /// So many workgroups along x, y and z.
    Dispatch([u32; 3]),
}

/// What to record for a step, after a barrier on what the steps before have written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Command<'a> {
    /// What to bind.
    pub resources: Resources<'a>,
    /// What to run.
    pub action: Action,
}

/// The steps that some modules make, each with its range of them. Their `modules` are left empty.
///
/// # Errors
///
/// Two resources of a step have one binding.
pub fn steps(reflections: &[&Reflection]) -> Result<Vec<(Range<usize>, Step)>, Error> {
    let chain: Arc<[_]> = reflections.iter().map_while(|it| it.emulation.as_deref().copied()).collect();
    let last = chain.iter().take_while(|it| it.role != Role::Draw).count();
    let ranges = (0..last).map(|index| index..index + 1).chain(std::iter::once(last..reflections.len()));
    let step = |range: Range<usize>| {
        let first = reflections.get(range.start).ok_or(Error::Stages)?;
        let drawn = chain.get(range.start).filter(|it| it.role == Role::Draw).map(|it| it.records);
        let step = Step {
            kind: match (first.stage, chain.is_empty()) {
                (Stage::Compute, true) => StepKind::Dispatch,
                (Stage::Compute, false) => StepKind::EmulatedStage,
                (_, true) => StepKind::Draw,
                (_, false) => StepKind::EmulatedDraw,
            },
            modules: Vec::new(),
            layout: PipelineLayout::new(reflections[range.clone()].iter().copied())?,
            primitives: drawn.map(|it| it.kind.without_adjacency()),
            draws_each_layer: drawn.is_some_and(|it| (it.outputs - first.interface.outputs).contains(attribute::LAYER)),
            spilled_shared_bytes: first.execution.spilled_shared_bytes,
            chain: (chain.clone(), range.start),
        };
        Ok((range, step))
    };
    ranges.map(step).collect()
}

impl Step {
    /// What to bind and to run for one draw or dispatch. It adds the buffers of emulation to
    /// [`PipelineLayout::resources`].
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// use maxrec_pipeline::{Action, Work};
    ///
    /// let draw = maxrec::DrawCall::new(3, 1);
    /// let command = pipeline.steps()[0].command(&programs, Work::Draw(&draw), |_| false)?;
    /// // Nothing is emulated, so the renderer binds two descriptors and records the guest's own draw.
    /// assert_eq!((command.resources.writes.len(), command.action), (2, Action::Guest));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As that. Also if the work does not suit the step, or needs more than 2 GiB of scratch memory.
    pub fn command(
        &self,
        programs: &[impl Program],
        work: Work,
        is_scaled: impl Fn(u32) -> bool,
    ) -> Result<Command<'_>, Error> {
        let mut resources = self.layout.resources(programs, is_scaled)?;
        let (draw, mut table, bytes, action) = match (self.kind, work) {
            (StepKind::Draw, Work::Draw(_)) => return Ok(Command { resources, action: Action::Guest }),
            (StepKind::Dispatch, Work::Dispatch(groups)) => {
                let bytes =
                    groups.into_iter().map(u64::from).fold(self.spilled_shared_bytes.into(), u64::saturating_mul);
                (None, Vec::new(), bytes, Action::Guest)
            }
            (StepKind::EmulatedStage | StepKind::EmulatedDraw, Work::Draw(draw)) => {
                let plan = scratch::plan(&self.chain.0, self.chain.1, draw)?;
                let action = match plan.action {
                    Action::Draw(vertices) if self.draws_each_layer => Action::DrawEachLayer(vertices),
                    action => action,
                };
                (Some(draw), plan.table, plan.bytes, action)
            }
            _ => return Err(Error::Work("a graphics pipeline takes a draw, and a compute pipeline a dispatch")),
        };
        let bytes = u32::try_from(bytes.max(4)).ok().filter(|&bytes| bytes <= MOST_BYTES).ok_or(Error::Limit {
            what: "bytes of scratch memory",
            needed: bytes,
            most: MOST_BYTES,
        })?;

        let mut table_place = None;
        for write in &mut resources.writes {
            let Resource::StorageBuffer(buffer) = write.descriptor.resource else { continue };
            write.contents = match (buffer.own.and_then(OwnBuffer::from_number), draw) {
                (Some(OwnBuffer::Scratch), _) => Contents::Scratch { bytes },
                (Some(OwnBuffer::Counters), _) => Contents::FeedbackCounters,
                (Some(OwnBuffer::Table), _) => {
                    table_place = Some(&mut write.contents);
                    continue;
                }
                (Some(own), Some(draw)) => {
                    let (DrawBuffer { address, bytes, .. }, offset) = scratch::guest_buffer(own, draw);
                    let before = (address % u64::from(buffer.alignment.max(1))) as u32;
                    table.get_mut(offset).into_iter().for_each(|word| *word = before);
                    let bytes = bytes.saturating_add(before).checked_next_multiple_of(4).filter(|_| bytes > 0);
                    bytes.map_or(Contents::Words(vec![0]), |_| Contents::Memory {
                        address: address - u64::from(before),
                        bytes,
                    })
                }
                _ => continue,
            };
        }
        table_place.into_iter().for_each(|contents| *contents = Contents::Words(std::mem::take(&mut table)));
        Ok(Command { resources, action })
    }
}
