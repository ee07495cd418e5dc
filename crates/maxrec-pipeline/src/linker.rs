//! Translates stages in turn, and tells each what its neighbour reads or writes.

use std::sync::Arc;

use maxrec::attribute::PRIMITIVE_ID;
use maxrec::{Attributes, ErrorKind, Features, Guest, Interface, Request, Stage};

use crate::link::Link;
use crate::{Error, Linked, Linking, Module, Program};

pub(crate) fn outputs(interface: &Interface) -> [Attributes; 2] {
    [interface.outputs, interface.patch_outputs]
}

fn inputs(interface: &Interface) -> [Attributes; 2] {
    [interface.inputs, interface.patch_inputs]
}

/// Makes or finds the module for a request.
pub trait Source: FnMut(&Request, &dyn Guest) -> Result<Arc<Module>, maxrec::Error> {}

impl<T: FnMut(&Request, &dyn Guest) -> Result<Arc<Module>, maxrec::Error>> Source for T {}

pub(crate) struct Linker<'a, P, S> {
    pub(crate) programs: &'a [P],
    pub(crate) source: S,
    pub(crate) linked: Linked,
}

impl<P: Program, S: Source> Linker<'_, P, S> {
    /// Gives each program the host's own stage.
    pub(crate) fn link_natively(&mut self) -> Result<(), Error> {
        let (count, linking) = (self.programs.len(), self.linked.linking);
        for turn in 0..count {
            let neighbour = self.linked.made.last().map(|(_, module)| &module.reflection.interface);
            let link = match linking {
                Linking::Forward => Link { program: turn, previous: neighbour.map(outputs), ..Link::default() },
                Linking::Backward => Link { program: count - 1 - turn, next: neighbour.map(inputs), ..Link::default() },
                Linking::AsGiven => Link { program: turn, ..Link::default() },
            };
            self.add(link)?;
        }
        if linking != Linking::AsGiven && self.programs[0].request().stage < Stage::Fragment {
            self.pass_primitive_number()?;
            self.add_layer_stage()?;
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, mut link: Link) -> Result<(), Error> {
        let program = &self.programs[link.program];
        if self.linked.linking != Linking::AsGiven && !link.sets_layer {
            link.skipped_bindings = self.taken_bindings(program.request());
        }
        let request = link.apply(self.programs).ok_or(Error::Stages)?;
        let module = (self.source)(&request, program.guest());
        self.linked.made.push((link, module.map_err(|error| Error::Translation { stage: request.stage, error })?));
        Ok(())
    }

    /// The stages of a step that are given the same first binding count on from each other.
    fn taken_bindings(&self, request: &Request) -> u32 {
        let start = |request: &Request| (request.bindings.set, request.bindings.first);
        let others = self.linked.made[self.linked.last_step..]
            .iter()
            .filter(|(link, _)| start(self.programs[link.program].request()) == start(request));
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
