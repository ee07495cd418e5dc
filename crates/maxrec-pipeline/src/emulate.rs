//! Decides whether a pipeline's stages are emulated, and links the steps of one whose stages are.

use maxrec::attribute::{LAYER, PRIMITIVE_ID, VIEWPORT_INDEX};
use maxrec::emulation::{Emulation, PassThrough, Records, Role};
use maxrec::{ApproximationKind, Attributes, ErrorKind, Features, InputTopology, Limit, Profile, Request, Stage};

use crate::link::Link;
use crate::linker::{Linker, Source, outputs};
use crate::{Error, Linked, Linking, Program};

/// What emulation stands in for.
const EMULATED: Features = Features::GEOMETRY
    .union(Features::TESSELLATION)
    .union(Features::TRANSFORM_FEEDBACK)
    .union(Features::GEOMETRY_STREAMS)
    .union(Features::VERTEX_STORES)
    .union(Features::VERTEX_LAYER)
    .union(Features::LATE_POINT_SIZE);

/// Links programs, whose modules `source` makes or finds.
///
/// # Errors
///
/// The programs make no pipeline, or `source` fails.
pub fn link<P: Program>(
    programs: &[P],
    linking: Linking,
    profile: &Profile,
    source: impl Source,
) -> Result<Linked, Error> {
    let stages = || programs.iter().map(|program| program.request().stage);
    let is_mixed = programs.len() > 1 && stages().any(|stage| stage == Stage::Compute);
    if programs.is_empty() || is_mixed || !stages().is_sorted_by(|a, b| a < b) {
        return Err(Error::Stages);
    }
    let mut linker = Linker { programs, source, linked: Linked::new(linking) };
    if !must_emulate(programs, linking, profile) {
        let native = linker.link_natively();
        if !(may_emulate(programs, linking) && falls_short(&native, &linker.linked)) {
            return native.map(|()| linker.linked);
        }
        linker.linked = Linked::new(linking);
    }
    linker.emulate(profile).map(|()| linker.linked)
}

fn may_emulate(programs: &[impl Program], linking: Linking) -> bool {
    let first = programs.first().map(Program::request);
    linking != Linking::AsGiven && first.is_some_and(|it| it.options.emulate_stages && it.stage == Stage::Vertex)
}

fn captures(request: &Request) -> bool {
    request.state.feedback.iter().any(|buffer| !buffer.words.is_empty())
}

/// Whether the requests show that the host's own stages cannot do, before any is translated.
pub(crate) fn must_emulate(programs: &[impl Program], linking: Linking, profile: &Profile) -> bool {
    let is_beyond = |request: &Request| {
        let input = request.state.primitive_topology.map(|it| it.input_topology());
        let needed = match request.stage {
            Stage::Vertex
                if matches!(input, Some(InputTopology::LinesAdjacency | InputTopology::TrianglesAdjacency)) =>
            {
                Features::GEOMETRY
            }
            Stage::TessControl | Stage::TessEval => Features::TESSELLATION,
            Stage::Geometry => Features::GEOMETRY,
            Stage::Vertex | Stage::Fragment | Stage::Compute => Features::empty(),
        };
        !profile.has(needed) || captures(request) && !profile.has(Features::TRANSFORM_FEEDBACK)
    };
    may_emulate(programs, linking) && programs.iter().map(Program::request).any(is_beyond)
}

/// Whether the translations have shown it.
fn falls_short(native: &Result<(), Error>, linked: &Linked) -> bool {
    match native {
        Ok(()) => {
            let mut reports = linked.all().flat_map(|module| &module.reflection.approximations);
            reports.any(|it| it.kind == ApproximationKind::DroppedOutput && it.lacking == Features::GEOMETRY)
        }
        Err(Error::Translation { error, stage }) => match error.kind() {
            ErrorKind::MissingFeature(features) => features.intersects(EMULATED),
            // The copies for transform feedback have run out of locations.
            ErrorKind::Limit(Limit::Locations, _) => *stage != Stage::Fragment,
            _ => false,
        },
        Err(_) => false,
    }
}

impl<P: Program, S: Source> Linker<'_, P, S> {
    fn emulate(&mut self, profile: &Profile) -> Result<(), Error> {
        let programs = self.programs;
        let count = programs.iter().take_while(|it| it.request().stage != Stage::Fragment).count();
        let (last, fragment) = (count - 1, (count < programs.len()).then_some(count));
        self.linked.given = programs.iter().map(|it| it.request().clone()).collect();

        let mut records = Records::default();
        for (program, stage) in programs[..count].iter().map(|it| it.request().stage).enumerate() {
            if stage == Stage::TessEval && records.stage == Stage::TessControl {
                self.add_step(program, Role::CountTessellation, records)?;
            }
            records = self.add_step(program, Role::Program, records)?;
            if stage == Stage::Vertex && records.restarts {
                self.add_step(program, Role::FindStrips, records)?;
            }
        }
        if records.stage == Stage::TessControl
            || (records.stage, records.topology) == (Stage::Vertex, maxrec::PrimitiveTopology::Patches)
        {
            return Err(Error::Patches);
        }
        if captures(programs[last].request()) {
            self.add_step(last, Role::CountCaptures, records)?;
            self.add_step(last, Role::Capture, records)?;
        }
        self.linked.compute_steps = 0..self.linked.made.len();
        self.add_step(last, Role::Draw, records)?;

        let system_values: Attributes =
            records.system_values().into_iter().flat_map(|first| (first..first + 16).step_by(4)).collect();
        self.add_fragment(fragment, Some(Emulation { role: Role::Fragment, records }), system_values)?;
        match records.passes_through.filter(|&geometry| self.can_absorb(geometry, &records, profile)) {
            Some(geometry) => self.absorb(geometry, records.outputs, fragment),
            None => Ok(()),
        }
    }

    /// Starts a step, and gives the records that the next one reads.
    fn add_step(&mut self, program: usize, role: Role, records: Records) -> Result<Records, Error> {
        self.linked.last_step = self.linked.made.len();
        let previous = (role == Role::Program && program > 0).then_some([records.outputs, records.patch_outputs]);
        self.add(Link { program, previous, emulation: Some(Emulation { role, records }), ..Link::default() })?;
        let written = self.linked.made.last().and_then(|(_, module)| module.reflection.emulation.as_deref());
        Ok(written.map_or(records, |it| it.records))
    }

    /// `hidden` are the outputs of the stage before that are not the guest's.
    fn add_fragment(
        &mut self,
        program: Option<usize>,
        emulation: Option<Emulation>,
        hidden: Attributes,
    ) -> Result<(), Error> {
        let previous =
            self.linked.made.last().map(|(_, module)| outputs(&module.reflection.interface).map(|set| set - hidden));
        program.map_or(Ok(()), |program| self.add(Link { program, previous, emulation, ..Link::default() }))
    }

    /// Whether a vertex program in the host's own stage can do the work of a geometry program that passes through.
    fn can_absorb(&self, PassThrough([layer, viewport]): PassThrough, records: &Records, profile: &Profile) -> bool {
        // Two steps are those of the two programs, so nothing is captured. Restarts add one.
        let is_alone = self.linked.compute_steps.len() == 2 + usize::from(records.restarts);
        let vertex = &self.linked.made[0].1.reflection;
        let stores = vertex.images.len() + vertex.storage_buffers.iter().filter(|it| it.own.is_none()).count() > 0
            || vertex.page_table.is_some();
        // The fragment stage would miss the varying that stands in for these.
        let reads_system_values =
            self.linked.interface(Stage::Fragment).zip(records.system_values()).is_some_and(|((_, it), first)| {
                it.inputs.vector(first) != 0
                    || [PRIMITIVE_ID, LAYER, VIEWPORT_INDEX].into_iter().any(|address| it.inputs.contains(address))
            });
        let can_select = layer.or(viewport).is_none() || profile.has(Features::VERTEX_LAYER);
        is_alone && can_select && !reads_system_values && (!stores || profile.has(Features::VERTEX_STORES))
    }

    fn absorb(&mut self, geometry: PassThrough, passed: Attributes, fragment: Option<usize>) -> Result<(), Error> {
        (self.linked.compute_steps, self.linked.last_step) = (0..0, self.linked.made.len());
        let emulation = Some(Emulation { role: Role::Absorb(geometry), records: Records::default() });
        self.add(Link { program: 0, next: Some([passed, Attributes::default()]), emulation, ..Link::default() })?;
        self.add_fragment(fragment, None, Attributes::default())
    }
}
