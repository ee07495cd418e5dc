//! The pass: turns a program of a stage before the rasterizer into a compute program that reads and writes records.

use maxrec_interface::emulation::{Emulation, GROUP, INVOCATION_HEADER, Records, Role, Word};
use maxrec_interface::{
    ApproximationKind, Context, Error, ErrorKind, InputTopology, NumberType, OutputTopology, PrimitiveTopology,
    STREAMS, Stage,
};
use maxrec_ir::{Build, Builtin, Inst, IoSlot, Location, Op, PrivateVariable, Traits, Value};

use super::draw::read_system_values;
use super::fetch::Vertex;
use super::kernel::Kernel;
use super::pass_through::recognize;
use super::primitives::{COUNTS, EMITTED, INPUT_NUMBER, ODD, PLACE, STREAM};
use crate::changes::Changes;
use crate::choice::Words;
use crate::lower::stage::patch::add_barriers;
use crate::nested::nested;
use crate::rewrite::{Outcome, Rewriter};
use crate::state::survey::stored_words;

/// The number of a patch whose slot is empty.
pub(super) const NO_PATCH: u32 = u32::MAX;

#[cold]
pub(crate) fn run(rw: &mut Rewriter, cx: &Context, emulation: &Emulation) -> Result<(), Error> {
    let records = match emulation.role {
        Role::Program => as_compute(rw, cx, &emulation.records)?,
        Role::Fragment => return read_system_values(rw, &emulation.records),
        _ => return Ok(()),
    };
    rw.f.program.emulation = Some(Box::new(Emulation { role: Role::Program, records }));
    rw.changes = Changes::all();
    Ok(())
}

/// The records that a program will write.
fn written(rw: &Rewriter, cx: &Context, read: &Records) -> Result<Records, Error> {
    let (program, bad) = (&rw.f.program, |reason| Error::from(ErrorKind::BadRequest(reason)));
    let (outputs, patch_outputs) = Default::default();
    let (vertices, invocations) = (program.execution.output_vertices, program.execution.invocations);
    let mut records =
        Records { stage: program.stage, outputs, patch_outputs, vertices, invocations, passes_through: None, ..*read };
    let has_patches = read.topology == PrimitiveTopology::Patches;
    match (read.stage, program.stage) {
        (_, Stage::Vertex) => {
            records.topology = cx
                .primitive_topology()
                .ok_or_else(|| bad("an emulated vertex stage needs the `primitive_topology`"))?;
            (records.restarts, records.last_provokes) = (*cx.primitive_restart(), *cx.last_provoking_vertex());
            records.kind = records.topology.input_topology();
        }
        (Stage::Vertex, Stage::TessControl) if has_patches => {}
        (Stage::TessControl, Stage::TessEval) => records.kind = cx.tessellation().topology(),
        (Stage::Vertex | Stage::TessEval, Stage::Geometry) if has_patches == (read.stage == Stage::TessEval) => {
            if *cx.input_topology() != read.kind {
                return Err(bad("the geometry stage's `input_topology` is not what the stage before gives"));
            }
            records.passes_through = recognize(rw, read);
            records.kind = match program.execution.output_topology {
                Some(OutputTopology::Points) => InputTopology::Points,
                Some(OutputTopology::LineStrip) => InputTopology::Lines,
                Some(OutputTopology::TriangleStrip) | None => InputTopology::Triangles,
            };
        }
        _ => return Err(bad("patches and both tessellation stages go together")),
    }
    for store in rw.f.body().iter().map(|&value| rw.f[value]).filter(|inst| inst.op == Op::StoreOutput) {
        for (address, per_patch) in stored_words(rw, store).filter_map(|(slot, _)| slot.address()) {
            if per_patch { &mut records.patch_outputs } else { &mut records.outputs }.insert(address);
        }
    }
    Ok(records)
}

fn as_compute(rw: &mut Rewriter, cx: &Context, read: &Records) -> Result<Records, Error> {
    let written = written(rw, cx, read)?;
    if written.stage == Stage::TessControl {
        add_barriers(rw)?;
    }
    let (input_types, first_own) = (rw.f.program.interface.input_types, rw.f.value_count());
    let mut invocation = Invocation { read: *read, written, input_types, ..Invocation::default() };
    rw.prepend(|f| invocation.start(&mut Kernel::new(f, cx)));
    rw.visit(Traits::REFLECTED | Traits::EFFECT, Traits::empty(), |rw, value, inst| {
        if value.index() >= first_own {
            return Ok(Outcome::Keep);
        }
        let stored: Vec<_> = if inst.op == Op::StoreOutput { stored_words(rw, inst).collect() } else { Vec::new() };
        let k = &mut Kernel { is_coherent: written.stage == Stage::TessControl, ..Kernel::new(rw.f, cx) };
        match inst.op {
            Op::Input => return invocation.input(k, inst).map(Outcome::Replace),
            Op::Output => return Ok(Outcome::Replace(invocation.own_output(k, inst))),
            Op::StoreOutput => stored.into_iter().for_each(|(slot, word)| invocation.store(k, slot, word)),
            Op::EmitVertex => invocation.emit(k, inst.imm),
            Op::EndPrimitive => _ = k.store_private(0, PrivateVariable::STRIP),
            Op::Return => {
                invocation.finish(k);
                return Ok(Outcome::Keep);
            }
            _ => return Ok(Outcome::Keep),
        }
        Ok(Outcome::Drop)
    })?;
    Ok(written)
}

/// What an invocation computes first. Each stage has only some of the values.
#[derive(Default)]
struct Invocation {
    read: Records,
    written: Records,
    input_types: [NumberType; 32],
    /// Where it writes its record, or its header, or where its patch does.
    output: Value,
    /// The records of its input vertices, or that of a patch's first.
    inputs: Words,
    /// The header of its input patch.
    patch: Value,
    primitive_number: Value,
    /// Its number for its primitive or its patch, or its vertex's index.
    id: Value,
    instance: Value,
    coordinates: [Value; 2],
}

impl Invocation {
    fn start(&mut self, k: &mut Kernel) {
        let (read, written) = (&self.read, &self.written);
        let is_control = written.stage == Stage::TessControl;
        k.run_as_compute(if is_control { written.vertices } else { GROUP });
        k.is_coherent = is_control;
        let item = k.item(is_control);
        self.output = nested!(k, mad(item, (written.item_words()), word((Word::Output))));
        let is_idle = match written.stage {
            Stage::TessControl | Stage::Geometry => {
                let slot;
                (slot, self.id) =
                    if is_control { (item, k.lane_in_group()) } else { k.divide(item, written.invocations) };
                let primitive = k.primitive(read, slot);
                (self.inputs, self.primitive_number) = (primitive.vertices, primitive.number);
                if is_control {
                    nested!(k, write((self.output), 0, select((primitive.exists), (primitive.number), NO_PATCH)));
                } else {
                    (0..INVOCATION_HEADER).for_each(|at| {
                        k.write(self.output, at, if at == INPUT_NUMBER { primitive.number } else { Value::ZERO })
                    });
                }
                k.logical_not(primitive.exists)
            }
            Stage::TessEval => {
                k.f.approximate(ApproximationKind::TessellationRoom);
                let (slot, corner) = k.divide(item, written.kind.vertices());
                let is_past = nested!(k, ule(primitive_count(written, 0), slot));
                k.when(is_past, |k| _ = k.ret());
                let (patch, primitive) = nested!(k, search(word((Word::PatchSums)), word((Word::Patches)), slot));
                self.patch = k.input_item(read, patch);
                let levels = k.levels(read, self.patch, *k.cx.tessellation());
                self.coordinates = k.tessellation_coordinates(&levels, primitive, corner);
                self.inputs.push(k.iadd(self.patch, read.patch_header()));
                self.primitive_number = k.read(self.patch, 0);
                return k.write(self.output, 0, self.primitive_number);
            }
            _ => {
                let position;
                (self.instance, position) = nested!(k, divide(item, word((Word::Count))));
                let (index, restarts) = k.index(position);
                self.id = nested!(k, iadd(index, word((Word::BaseVertex))));
                k.logical_and(restarts, written.restarts)
            }
        };
        k.when(is_idle, |k| _ = k.ret());
    }

    fn patch_vertices(&self, k: &mut Kernel) -> Value {
        if self.written.stage == Stage::TessControl {
            k.word(Word::PatchVertices)
        } else {
            k.literal(self.read.vertices)
        }
    }

    fn input(&self, k: &mut Kernel, inst: Inst) -> Result<Value, Error> {
        let (slot, stage) = (inst.immediate::<IoSlot>(), self.written.stage);
        Ok(match (slot.location(), slot.address()) {
            (Location::Builtin(Builtin::VertexIndex | Builtin::InvocationId), _) => self.id,
            (Location::Builtin(Builtin::InstanceIndex), _) => {
                nested!(k, iadd((self.instance), word((Word::BaseInstance))))
            }
            (Location::Builtin(Builtin::BaseVertex), _) => k.word(Word::BaseVertex),
            (Location::Builtin(Builtin::BaseInstance), _) => k.word(Word::BaseInstance),
            (Location::Builtin(Builtin::DrawIndex), _) => k.word(Word::DrawIndex),
            (Location::Builtin(Builtin::PrimitiveId), _) => self.primitive_number,
            (Location::Builtin(Builtin::PatchVertices), _) => self.patch_vertices(k),
            (Location::Builtin(Builtin::TessCoord), _) => self.coordinates[slot.component() as usize % 2],
            (Location::Generic(location), _) if stage == Stage::Vertex => {
                let vertex = Vertex { index: self.id, instance: self.instance };
                k.fetch(vertex, location, slot.component(), self.input_types[location as usize])?
            }
            (_, Some((address, true))) if stage == Stage::TessEval => {
                k.patch_word(self.patch, self.read.patch_outputs, address)
            }
            (_, Some((address, false))) if stage != Stage::Vertex => {
                let vertex = inst.args[0].present().unwrap_or(Value::ZERO);
                let record = match (stage, k.f.as_literal(vertex).and_then(|at| self.inputs.get(at as usize))) {
                    (Stage::Geometry, Some(&record)) => record,
                    (Stage::Geometry, None) => k.pick(vertex, &self.inputs),
                    _ => {
                        let count = self.patch_vertices(k);
                        nested!(k, mad(umin(vertex, isub(count, 1)), (self.read.vertex_words()), (self.inputs[0])))
                    }
                };
                k.attribute(record, self.read.outputs, address)
            }
            _ => {
                let reason = "an emulated stage has no such input";
                return Err(Error::at(inst.address, ErrorKind::Unsupported { instruction: "ALD", reason }));
            }
        })
    }

    /// The record of one of a control program's output vertices.
    fn control_point(&self, k: &mut Kernel, vertex: Value) -> Value {
        nested!(k, mad(vertex, (self.written.vertex_words()), iadd((self.output), (self.written.patch_header()))))
    }

    fn own_output(&self, k: &mut Kernel, inst: Inst) -> Value {
        match inst.immediate::<IoSlot>().address() {
            Some((address, true)) => k.patch_word(self.output, self.written.patch_outputs, address),
            Some((address, false)) => {
                let record = self.control_point(k, inst.args[0].present().unwrap_or(Value::ZERO));
                k.attribute(record, self.written.outputs, address)
            }
            None => Value::ZERO,
        }
    }

    fn store(&self, k: &mut Kernel, slot: IoSlot, word: Value) {
        match slot.address() {
            Some((address, true)) => k.write(self.output, 1 + self.written.patch_outputs.count_below(address), word),
            Some((address, false)) if self.written.stage == Stage::TessControl => {
                let record = self.control_point(k, self.id);
                k.write(record, 1 + self.written.outputs.count_below(address), word);
            }
            Some((address, false)) => _ = k.store_private(word, PrivateVariable::emulated_output(address)),
            None => {}
        }
    }

    fn write_vertex(&self, k: &mut Kernel, record: Value) {
        for (at, address) in (1u32..).zip(self.written.outputs.iter()) {
            nested!(k, write(record, at, load_private((PrivateVariable::emulated_output(address)))));
        }
    }

    /// Maxwell drops the vertices past the header's count.
    fn emit(&self, k: &mut Kernel, stream: u32) {
        let (emitted, count) = (k.load_private(PrivateVariable::EMITTED), self.written.kind.vertices());
        let has_room = k.ult(emitted, self.written.vertices);
        k.when(has_room, |k| {
            let record =
                nested!(k, mad(emitted, (self.written.vertex_words()), iadd((self.output), INVOCATION_HEADER)));
            self.write_vertex(k, record);
            let length = nested!(k, iadd(load_private((PrivateVariable::STRIP)), 1));
            let completes = nested!(k, select(ule(count, length), 1, 0));
            let place = nested!(k, iadd(load_private((PrivateVariable::primitives(stream))), completes));
            let tag = nested!(
                k,
                insert(insert((stream << STREAM.low()), imul(place, completes), PLACE), isub(length, count), ODD)
            );
            k.write(record, 0, tag);
            k.store_private(length, PrivateVariable::STRIP);
            k.store_private(place, PrivateVariable::primitives(stream));
            nested!(k, store_private(iadd(emitted, 1), (PrivateVariable::EMITTED)));
        });
    }

    fn finish(&self, k: &mut Kernel) {
        match self.written.stage {
            Stage::TessControl => {}
            Stage::Geometry => {
                let counts = (0..STREAMS).map(|stream| (COUNTS + stream, PrivateVariable::primitives(stream)));
                for (at, variable) in counts.chain([(EMITTED, PrivateVariable::EMITTED)]) {
                    nested!(k, write((self.output), at, load_private(variable)));
                }
            }
            _ => self.write_vertex(k, self.output),
        }
    }
}
