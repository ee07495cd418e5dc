//! Translates stages in turn, and tells each what its neighbour reads or writes.

use std::borrow::Cow;
use std::sync::Arc;

use maxrec::attribute::PRIMITIVE_ID;
use maxrec::{Attributes, ErrorKind, Features, Guest, Interface, Request, Stage};
use smallvec::SmallVec;

use crate::{Error, Module, Program};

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
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Link {
    /// The program's position.
    pub(crate) program: usize,
    /// What the stage before writes, and what the stage after reads: for each vertex, then for each patch.
    previous: Option<[Attributes; 2]>,
    next: Option<[Attributes; 2]>,
    /// What was added to its first binding.
    skipped_bindings: u32,
    /// It is the request for a stage that sets the layer after this program.
    pub(crate) sets_layer: bool,
}

impl Link {
    pub(crate) fn apply<'a>(&self, given: &'a Request) -> Cow<'a, Request> {
        if *self == (Self { program: self.program, ..Self::default() }) {
            return Cow::Borrowed(given);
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
        Cow::Owned(request)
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

fn layer_request(last: &Request) -> Request {
    let mut request = Request::new(Stage::Geometry);
    (request.sets_layer, request.options) = (true, last.options);
    request.state.input_topology = last.state.input_topology;
    request
}

/// Every translation that linking has made, in turn. Of two for one stage, the later counts.
#[derive(Clone, Debug)]
pub struct Linked {
    pub(crate) linking: Linking,
    pub(crate) made: SmallVec<[(Link, Arc<Module>); 2]>,
}

impl Linked {
    /// The modules, with those that were replaced.
    pub fn all(&self) -> impl Iterator<Item = &Arc<Module>> {
        self.made.iter().map(|(_, module)| module)
    }

    pub(crate) fn of_stage(&self, stage: Stage) -> Option<&(Link, Arc<Module>)> {
        self.made.iter().rfind(|(_, module)| module.record.request().stage == stage)
    }

    fn interface(&self, stage: Stage) -> Option<(Link, &Interface)> {
        self.of_stage(stage).map(|(link, module)| (*link, &module.reflection.interface))
    }
}

/// Links programs, whose modules `source` makes or finds.
///
/// # Errors
///
/// The programs make no pipeline, or `source` fails.
pub fn link<P: Program>(
    programs: &[P],
    linking: Linking,
    source: impl FnMut(&Request, &dyn Guest) -> Result<Arc<Module>, maxrec::Error>,
) -> Result<Linked, Error> {
    let stages = || programs.iter().map(|program| program.request().stage);
    let is_mixed = programs.len() > 1 && stages().any(|stage| stage == Stage::Compute);
    if programs.is_empty() || is_mixed || !stages().is_sorted_by(|a, b| a < b) {
        return Err(Error::Stages);
    }

    let mut linker = Linker { programs, source, linked: Linked { linking, made: SmallVec::new() } };
    for turn in 0..programs.len() {
        let neighbour = linker.linked.made.last().map(|(_, module)| &module.reflection.interface);
        let link = match linking {
            Linking::Forward => Link { program: turn, previous: neighbour.map(outputs), ..Link::default() },
            Linking::Backward => {
                Link { program: programs.len() - 1 - turn, next: neighbour.map(inputs), ..Link::default() }
            }
            Linking::AsGiven => Link { program: turn, ..Link::default() },
        };
        linker.add(link)?;
    }
    if linking != Linking::AsGiven && programs[0].request().stage < Stage::Fragment {
        linker.pass_primitive_number()?;
        linker.add_layer_stage()?;
    }
    Ok(linker.linked)
}

fn outputs(interface: &Interface) -> [Attributes; 2] {
    [interface.outputs, interface.patch_outputs]
}

fn inputs(interface: &Interface) -> [Attributes; 2] {
    [interface.inputs, interface.patch_inputs]
}

struct Linker<'a, P, S> {
    programs: &'a [P],
    source: S,
    linked: Linked,
}

impl<P: Program, S: FnMut(&Request, &dyn Guest) -> Result<Arc<Module>, maxrec::Error>> Linker<'_, P, S> {
    fn add(&mut self, mut link: Link) -> Result<(), Error> {
        let program = &self.programs[link.program];
        if self.linked.linking != Linking::AsGiven && !link.sets_layer {
            link.skipped_bindings = self.taken_bindings(program.request());
        }
        let request = link.apply(program.request());
        let module = (self.source)(&request, program.guest());
        self.linked.made.push((link, module.map_err(|error| Error::Translation { stage: request.stage, error })?));
        Ok(())
    }

    /// Stages that are given the same first binding count on from each other.
    fn taken_bindings(&self, request: &Request) -> u32 {
        let start = |request: &Request| (request.bindings.set, request.bindings.first);
        let others =
            self.linked.made.iter().filter(|(link, _)| start(self.programs[link.program].request()) == start(request));
        let places = others.flat_map(|(_, module)| module.reflection.bindings());
        let ends =
            places.filter(|place| place.set == request.bindings.set).map(|place| place.binding.saturating_add(1));
        ends.max().map_or(0, |end| end.saturating_sub(request.bindings.first))
    }

    /// A fragment stage may read the primitive's number after a geometry stage only if that writes it, which it does
    /// when the two are linked backwards.
    fn pass_primitive_number(&mut self) -> Result<(), Error> {
        let pair = self.linked.interface(Stage::Geometry).zip(self.linked.interface(Stage::Fragment));
        let Some(((geometry, written), (fragment, read))) = pair else { return Ok(()) };
        if geometry.next.is_some() || written.outputs.contains(PRIMITIVE_ID) || !read.inputs.contains(PRIMITIVE_ID) {
            return Ok(());
        }
        self.add(Link { previous: None, ..fragment })?;
        let next = self.linked.interface(Stage::Fragment).map(|(_, read)| inputs(read));
        self.add(Link { next, ..geometry })
    }

    fn add_layer_stage(&mut self) -> Result<(), Error> {
        let stages = [Stage::Geometry, Stage::TessEval, Stage::Vertex];
        let last = stages.into_iter().find_map(|stage| Some((stage, self.linked.interface(stage)?)));
        let Some((stage, (Link { program, .. }, last))) = last.filter(|(_, (_, last))| last.layer_location().is_some())
        else {
            return Ok(());
        };
        // Only the last stage before the rasterizer can have transform feedback.
        if !last.captures.is_empty() {
            return Err(Error::Translation { stage, error: ErrorKind::MissingFeature(Features::VERTEX_LAYER).into() });
        }
        self.add(Link { program, previous: Some(outputs(last)), sets_layer: true, ..Link::default() })
    }
}
