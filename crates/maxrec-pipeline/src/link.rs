//! What linking changes in a request, and all that it has made.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use maxrec::emulation::{Emulation, Role};
use maxrec::{Attributes, Interface, Request, Stage};
use smallvec::SmallVec;

use crate::{Module, Program};

/// How the stages of a pipeline learn of each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Linking {
    /// Each stage is told the outputs of the one before. A vertex program has one module for all fragment programs.
    #[default]
    Forward,
    /// Each stage is told the inputs of the one after, and computes nothing else.
    Backward,
    /// Each request is translated as it is, and no stage is added.
    AsGiven,
}

/// What linking has changed in a program's request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Link {
    /// The program's position.
    pub(crate) program: usize,
    /// What the stage before writes, and what the stage after reads: for each vertex, then for each patch.
    pub(crate) previous: Option<[Attributes; 2]>,
    pub(crate) next: Option<[Attributes; 2]>,
    /// What was added to its first binding.
    pub(crate) skipped_bindings: u32,
    /// It is the request for a stage that sets the layer after this program.
    pub(crate) sets_layer: bool,
    /// Its part in an emulated pipeline.
    pub(crate) emulation: Option<Emulation>,
}

impl Link {
    /// The request to translate, if the program exists.
    pub(crate) fn apply<'a>(&self, programs: &'a [impl Program]) -> Option<Cow<'a, Request>> {
        let given = programs.get(self.program)?.request();
        if *self == (Self { program: self.program, ..Self::default() }) {
            return Some(Cow::Borrowed(given));
        }
        let mut request = if self.sets_layer { layer_request(given) } else { given.clone() };
        let state = &mut request.state;
        if let Some(previous) = self.previous {
            [state.previous_outputs, state.previous_patch_outputs] = previous.map(Some);
        }
        if let Some(next) = self.next {
            [state.next_inputs, state.next_patch_inputs] = next.map(Some);
        }
        request.bindings.first = request.bindings.first.wrapping_add(self.skipped_bindings);
        if let Some(emulation) = self.emulation {
            request.emulation = Some(emulation.into());
            // Which floats feed the position cannot be seen through records.
            request.options.relaxed &= !(request.options.invariant_position && emulation.role == Role::Program);
            if let Role::Absorb(_) = emulation.role {
                take_last_stage_state(&mut request, programs.get(self.program + 1)?.request());
            }
        }
        Some(Cow::Owned(request))
    }

    /// Whether its module holds the guest's program.
    pub(crate) fn has_program(&self) -> bool {
        !self.sets_layer && self.emulation.is_none_or(|it| it.role.has_program())
    }

    /// A request from which linking can start again, perhaps for another host.
    pub(crate) fn undo(&self, linked: &Request) -> Request {
        let mut request = linked.clone();
        let state = &mut request.state;
        if self.previous.is_some() {
            (state.previous_outputs, state.previous_patch_outputs) = (None, None);
        }
        if self.next.is_some() {
            (state.next_inputs, state.next_patch_inputs) = (None, None);
        }
        request.bindings.first = request.bindings.first.wrapping_sub(self.skipped_bindings);
        request
    }
}

fn take_last_stage_state(request: &mut Request, last: &Request) {
    let (to, from) = (&mut request.state, &last.state);
    (to.fixed_point_size, to.symmetric_depth) = (from.fixed_point_size, from.symmetric_depth);
    (to.positions_are_pixels, to.clip_distances) = (from.positions_are_pixels, from.clip_distances);
    to.feedback.clone_from(&from.feedback);
    let (to, from) = (&mut request.parameters, &last.parameters);
    (to.point_size, to.viewport_width, to.viewport_height) =
        (from.point_size, from.viewport_width, from.viewport_height);
}

fn layer_request(last: &Request) -> Request {
    let mut request = Request::new(Stage::Geometry);
    (request.sets_layer, request.options) = (true, last.options);
    request.state.input_topology = last.state.input_topology;
    request
}

/// Every translation that linking has made, in turn.
#[derive(Clone, Debug)]
pub struct Linked {
    pub(crate) linking: Linking,
    pub(crate) made: SmallVec<[(Link, Arc<Module>); 2]>,
    /// Those that are steps of their own, as their stages are emulated.
    pub(crate) compute_steps: Range<usize>,
    /// Where those of the last step start. Of two for one stage, the later counts.
    pub(crate) last_step: usize,
    /// The requests of an emulated pipeline, of which each translation reads only its own share.
    pub(crate) given: Vec<Request>,
}

impl Linked {
    /// The modules, with those that were replaced.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Module>> {
        self.made.iter().map(|(_, module)| module)
    }

    pub(crate) fn new(linking: Linking) -> Self {
        Self { linking, made: SmallVec::new(), compute_steps: 0..0, last_step: 0, given: Vec::new() }
    }

    /// The modules that run, in order.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &Arc<Module>> {
        let last = Stage::ALL.into_iter().filter_map(|stage| self.of_stage(stage));
        self.made[self.compute_steps.clone()].iter().chain(last).map(|(_, module)| module)
    }

    /// The last step's module for one of the host's stages.
    pub(crate) fn of_stage(&self, stage: Stage) -> Option<&(Link, Arc<Module>)> {
        self.made[self.last_step..].iter().rfind(|(_, module)| module.reflection.stage == stage)
    }

    pub(crate) fn interface(&self, stage: Stage) -> Option<(Link, &Interface)> {
        self.of_stage(stage).map(|(link, module)| (*link, &module.reflection.interface))
    }
}
