//! What becomes of the outputs of a stage before the rasterizer. Those that are needed again when a vertex is done are
//! kept in private variables, as a geometry program's outputs do not outlive an emitted vertex.

use maxrec_interface::attribute::{
    CLIP_DISTANCE, LAYER, POINT_SIZE, POSITION, PRIMITIVE_ID, VIEWPORT_INDEX, VIEWPORT_MASK,
};
use maxrec_interface::emulation::Role;
use maxrec_interface::{ApproximationKind, Attributes, Context, Error, InputTopology, Parameter, Stage};
use maxrec_ir::{Build, Builtin, FloatMode, Inst, IoSlot, Location, Op, PrivateVariable, Program, Value};
use smallvec::SmallVec;

use super::feedback::{Copied, cut};
use super::inputs::InputPlan;
use super::survey::{CLIP_DISTANCES, SIZE_AND_POSITION, Survey, stored_words};
use crate::layer::{corners, is_per_vertex};
use crate::rewrite::{Outcome, Rewriter};

pub(super) struct VertexPlan<'a> {
    cx: &'a Context<'a>,
    /// What the program writes, what of that is no output, and the outputs that get their defaults.
    written: Attributes,
    dropped: Attributes,
    defaults: Attributes,
    in_private: Attributes,
    /// What a passthrough program takes from its input vertices.
    passed: Option<Attributes>,
    loses_passed: bool,
    /// The outputs that the next stage does not read, but which take locations that its legacy varyings would have.
    in_the_way: Attributes,
    copies: Vec<Copied>,
    /// One bit for each stream that goes anywhere.
    streams: u32,
    /// The next stage reads the primitive's number, which a geometry program does not write.
    numbers_primitive: bool,
    fixes_point_size: bool,
    scales_point_size: bool,
    moves_depth: bool,
    takes_pixels: bool,
}

fn clip_distances(bits: u32) -> Attributes {
    (0..32 - bits.leading_zeros()).filter(|at| bits >> at & 1 != 0).map(|at| CLIP_DISTANCE + 4 * at).collect()
}

fn position() -> Attributes {
    (POSITION..POSITION + 16).step_by(4).collect()
}

fn slots(set: Attributes) -> impl Iterator<Item = (u32, IoSlot)> {
    set.iter().filter_map(|address| Some((address, IoSlot::attribute(address, false)?)))
}

/// What a passthrough program must take the stage before to write, if that is unknown. The hardware's mask lets through
/// much that nothing writes, and a clip distance among that would clip.
fn assumed_outputs(program: &Program, cx: &Context, mask: Option<Attributes>) -> Attributes {
    let declared = program.interface.inputs;
    let words = cx.feedback().iter().flat_map(|buffer| &buffer.words);
    let mut assumed: Attributes = words.map(|&word| 4 * u32::from(word)).collect();
    if *cx.input_topology() == InputTopology::Points {
        assumed.insert(POINT_SIZE);
    }
    let varyings = cx.next_inputs(Attributes::default()).or(mask).unwrap_or(declared) & Attributes::VARYINGS;
    let enabled = clip_distances(cx.clip_distances().map_or(0, u32::from));
    assumed | varyings | enabled | position() | (declared - Attributes::VARYINGS)
}

/// Gives a passthrough program its modes, and returns what it passes on beside its `own` outputs, and whether it
/// should pass on more.
#[cold]
fn pass_through(program: &mut Program, cx: &Context, own: Attributes) -> (Attributes, bool) {
    let (topology, vertices) = corners(*cx.input_topology());
    let execution = &mut program.execution;
    (execution.invocations, execution.output_vertices, execution.output_topology) =
        (1, vertices.len() as u32, Some(topology));
    let mask = cx.passed_through();
    let supplied = cx.previous_outputs().unwrap_or_else(|| assumed_outputs(program, cx, mask));
    let passed = (supplied & mask.unwrap_or(supplied)) - own;
    // A host's geometry stage cannot read these.
    let loses_some = [LAYER, VIEWPORT_INDEX, VIEWPORT_MASK].into_iter().any(|address| passed.contains(address));
    // After a geometry stage, a fragment has only the primitive's number that this writes.
    let number = Some(PRIMITIVE_ID).filter(|&address| !own.contains(address));
    (
        slots(passed).filter(|&(_, slot)| is_per_vertex(slot)).map(|(address, _)| address).chain(number).collect(),
        loses_some,
    )
}

impl<'a> VertexPlan<'a> {
    #[inline]
    pub(super) fn new(program: &mut Program, cx: &'a Context<'a>, survey: &mut Survey) -> Result<Option<Self>, Error> {
        let stage = program.stage;
        match stage {
            Stage::Geometry => program.execution.input_topology = Some(*cx.input_topology()),
            Stage::TessEval => program.execution.tessellation = Some(*cx.tessellation()),
            _ => {}
        }
        let (passed, loses_passed) = program.is_passthrough.then(|| pass_through(program, cx, survey.outputs)).unzip();
        survey.inputs = survey.inputs | passed.unwrap_or_default();
        let (written, role) = (survey.outputs | passed.unwrap_or_default(), cx.emulation().map(|it| it.role));
        // A stage that writes records leaves the last stage's work to the one that draws them.
        let may_be_last = stage != Stage::TessControl && role != Some(Role::Program);

        let next_inputs = cx.next_inputs((SIZE_AND_POSITION - written) | CLIP_DISTANCES);
        let built_ins = next_inputs.unwrap_or_default() - Attributes::VARYINGS;
        let numbers_primitive = stage == Stage::Geometry
            && !written.contains(PRIMITIVE_ID)
            && cx.next_inputs([PRIMITIVE_ID].into_iter().collect()).is_some_and(|inputs| inputs.contains(PRIMITIVE_ID));
        if numbers_primitive {
            survey.inputs.insert(PRIMITIVE_ID);
        }
        let varyings = Attributes::VARYINGS;
        let wanted = next_inputs.unwrap_or(written) & varyings;
        // The invocations of a patch read each other's outputs. Any other reads its own, for which private variables stand in.
        let (reloaded, shared) = if stage != Stage::TessControl {
            (survey.reread, Attributes::default())
        } else {
            (Attributes::default(), survey.reread)
        };
        let (mut dropped, mut defaults) = ((written & varyings) - wanted - shared, (wanted | built_ins) - written);
        let in_the_way =
            if (wanted & Attributes::LEGACY).is_empty() { Attributes::default() } else { (shared & varyings) - wanted };
        // The host clips by every distance up to the last, so those that are off or unwritten must be 0.
        let distances = written.clip_distances();
        let enabled = may_be_last.then(|| *cx.clip_distances()).flatten().map_or(distances, u32::from);
        let needed = enabled | built_ins.clip_distances();
        if distances | needed != 0 {
            dropped = dropped | clip_distances(distances & !enabled);
            defaults =
                defaults | clip_distances(u32::MAX.unbounded_shr(needed.leading_zeros()) & !(distances & enabled));
        }

        let has_position = may_be_last && written.vector(POSITION) != 0;
        let (moves_depth, takes_pixels) =
            (has_position && *cx.symmetric_depth(), has_position && *cx.positions_are_pixels());
        let fixes_point_size = may_be_last && *cx.fixed_point_size();
        let scales_point_size =
            may_be_last && (fixes_point_size || written.contains(POINT_SIZE)) && *cx.scales_resolution();
        let buffers = may_be_last.then(|| &cx.feedback()[..]).filter(|_| role != Some(Role::Draw)).unwrap_or_default();
        let changes_values = moves_depth || takes_pixels || fixes_point_size || scales_point_size;
        let is_plain = !(changes_values || numbers_primitive || survey.has_later_streams);
        if is_plain && buffers.is_empty() && passed.is_none() && (dropped | defaults | reloaded | in_the_way).is_empty()
        {
            return Ok(None);
        }

        let moved = if moves_depth || takes_pixels { position() } else { Attributes::default() };
        let whole = ((written - dropped) | defaults) - moved;
        let copies = cut(
            buffers,
            (written - dropped) | defaults,
            whole,
            stage == Stage::Geometry,
            &mut program.interface.captures,
        )?;
        let mut in_private =
            moved | reloaded | copies.iter().flat_map(|(_, addresses)| addresses.iter().copied()).collect();
        if scales_point_size {
            in_private.insert(POINT_SIZE);
        }
        let kept = if role == Some(Role::Program) { u32::MAX } else { 1 };
        let streams = copies.iter().fold(kept, |streams, (stream, _)| streams | 1 << stream);
        Ok(Some(Self {
            cx,
            written,
            dropped,
            defaults,
            in_private,
            passed,
            loses_passed: loses_passed == Some(true),
            in_the_way,
            copies,
            streams,
            numbers_primitive,
            fixes_point_size,
            scales_point_size,
            moves_depth,
            takes_pixels,
        }))
    }

    pub(super) fn instruction(&self, rw: &mut Rewriter, inputs: &InputPlan, inst: Inst) -> Outcome {
        // Vulkan wants it written on every path, even one that emits nothing.
        if self.numbers_primitive && matches!((inst.op, inst.imm), (Op::EmitVertex, 0) | (Op::Return, _)) {
            let slot = IoSlot::builtin(Builtin::PrimitiveId, 0);
            let number = inputs.input(rw, slot).unwrap_or_else(|| rw.input(None, slot));
            rw.store_output(number, slot);
        }
        match (inst.op, self.passed) {
            (Op::StoreOutput, _) => return self.store(rw, inst),
            (Op::Output, _) if rw.f.program.stage != Stage::TessControl => {
                if let Some((address, _)) = inst.immediate::<IoSlot>().address() {
                    return Outcome::Replace(self.last(rw, address));
                }
            }
            (Op::EmitVertex | Op::EndPrimitive, _) if self.streams >> inst.imm & 1 == 0 => return Outcome::Drop,
            (Op::EmitVertex, _) => self.finish_vertex(rw, inst.imm),
            (Op::Return, Some(passed)) => self.pass_primitive(rw, inputs, passed),
            (Op::Return, _) if rw.f.program.stage != Stage::Geometry => self.finish_vertex(rw, 0),
            _ => {}
        }
        Outcome::Keep
    }

    fn store(&self, rw: &mut Rewriter, inst: Inst) -> Outcome {
        let words =
            stored_words(rw, inst).filter_map(|(slot, word)| Some((slot.address().filter(|it| !it.1)?.0, slot, word)));
        let words: SmallVec<[_; 4]> = words.collect();
        let is_whole = self.passed.is_none() && words.iter().all(|&(address, ..)| !self.dropped.contains(address));
        for (address, slot, word) in words {
            if self.in_the_way.contains(address) {
                rw.f.approximate(ApproximationKind::Linking);
            }
            if self.passed.is_some() || self.in_private.contains(address) {
                rw.store_private(word, PrivateVariable::output(address));
            }
            if !is_whole && self.passed.is_none() && !self.dropped.contains(address) {
                rw.store_output(word, slot);
            }
        }
        if is_whole { Outcome::Keep } else { Outcome::Drop }
    }

    fn pass_primitive(&self, rw: &mut Rewriter, inputs: &InputPlan, passed: Attributes) {
        if self.loses_passed {
            rw.f.approximate(ApproximationKind::DroppedOutput);
        }
        for &vertex in corners(*self.cx.input_topology()).1 {
            let vertex = rw.literal(vertex);
            for (address, slot) in slots(self.written) {
                let word = match passed.contains(address) {
                    true => {
                        inputs.input(rw, slot).unwrap_or_else(|| rw.input(is_per_vertex(slot).then_some(vertex), slot))
                    }
                    false => rw.load_private(PrivateVariable::output(address)),
                };
                if passed.contains(address) && self.in_private.contains(address) {
                    rw.store_private(word, PrivateVariable::output(address));
                }
                if !self.dropped.contains(address) {
                    rw.store_output(word, slot);
                }
            }
            self.finish_vertex(rw, 0);
            rw.emit_vertex(0);
        }
    }

    /// What the program has written to an output.
    fn last(&self, rw: &mut Rewriter, address: u32) -> Value {
        match self.written.contains(address) {
            true => rw.load_private(PrivateVariable::output(address)),
            false => rw.literal(IoSlot::attribute(address, false).map_or(0, IoSlot::default_bits)),
        }
    }

    fn finish_vertex(&self, rw: &mut Rewriter, stream: u32) {
        let mode = FloatMode::LOOSE;
        for (index, (_, addresses)) in (0..).zip(&self.copies).filter(|(_, (own, _))| *own == stream) {
            for (component, &address) in (0..).zip(addresses) {
                let word = self.last(rw, address);
                rw.store_output(word, IoSlot::new(Location::Capture(index), component));
            }
        }
        if stream != 0 {
            return;
        }
        slots(self.defaults).for_each(|(_, slot)| _ = rw.store_output(slot.default_bits(), slot));
        let pixels = [Parameter::ViewportWidth, Parameter::ViewportHeight].into_iter().filter(|_| self.takes_pixels);
        for (axis, side) in (0..).zip(pixels) {
            let (place, w, side) =
                (self.last(rw, POSITION + 4 * axis), self.last(rw, POSITION + 12), rw.f.load_parameter(self.cx, side));
            let doubled = rw.fadd(place, place, mode);
            let share = rw.fdiv(doubled, side);
            let clip = rw.fsub(share, w, mode);
            rw.store_output(clip, IoSlot::builtin(Builtin::Position, axis));
        }
        if self.moves_depth {
            let (z, w) = (self.last(rw, POSITION + 8), self.last(rw, POSITION + 12));
            let sum = rw.fadd(z, w, mode);
            let depth = rw.fmul(sum, 0.5, mode);
            rw.store_output(depth, IoSlot::builtin(Builtin::Position, 2));
        }
        if self.fixes_point_size || self.scales_point_size {
            let mut size = if self.fixes_point_size {
                rw.f.load_parameter(self.cx, Parameter::PointSize)
            } else {
                self.last(rw, POINT_SIZE)
            };
            if self.scales_point_size {
                let scale = rw.f.load_parameter(self.cx, Parameter::TargetScale);
                size = rw.fmul(size, scale, mode);
            }
            rw.store_output(size, IoSlot::builtin(Builtin::PointSize, 0));
        }
    }
}
