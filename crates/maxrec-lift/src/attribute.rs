//! Attributes, interpolation, pixels, primitives and a fragment program's outputs.

use maxrec_interface::{ApproximationKind, Attributes, Stage, attribute};
use maxrec_ir::{Build, Builtin, Field, FloatMode, Place, Port, Value};
use maxrec_isa::modifiers::{self, Interpolation, Output, PixelInfo, StageBuffer};
use maxrec_isa::{Condition, Opcode, Reg, ops};

use crate::state::Lift;

/// The most vertices of an input patch.
const PATCH_VERTICES: u32 = 32;
/// Offsets within a pixel count in these parts of it.
const PIXEL_PARTS: f32 = 4096.0;
const NO_PORT: &str = "SPIR-V has no such attribute in this stage";

/// Whether a stage has a port as an input, or as an output.
fn has_port(stage: Stage, port: Port, is_output: bool) -> bool {
    use {Builtin::*, Stage::*};
    match (port.place(), is_output) {
        (Place::Generic(_), _) => true,
        (Place::Patch(_) | Place::Builtin(TessLevelOuter | TessLevelInner), _) => {
            stage == if is_output { TessControl } else { TessEval }
        }
        (Place::Builtin(Position | PointSize | ClipDistance), _) => is_output || stage != Vertex,
        (Place::Builtin(PrimitiveId), _) => {
            if is_output {
                stage == Geometry
            } else {
                stage != Vertex
            }
        }
        (Place::Builtin(Layer | ViewportIndex), true) => stage != TessControl,
        (Place::Builtin(InstanceIndex | VertexIndex), false) => stage == Vertex,
        (Place::Builtin(TessCoord), false) => stage == TessEval,
        _ => false,
    }
}

impl Lift<'_> {
    /// Accesses the attribute at `base + offset`. A computed address chooses among those that the header declares.
    fn at_address(
        &mut self,
        base: Reg,
        offset: u32,
        declared: impl FnOnce(&Self) -> Attributes,
        mut access: impl FnMut(&mut Self, u32) -> Value,
    ) -> Value {
        let base = self.reg(base);
        if let Some(base) = self.f.as_literal(base) {
            return access(self, base.wrapping_add(offset) & !3);
        }
        let (addresses, address): (Vec<_>, _) = (declared(self).iter().collect(), self.iadd(base, offset));
        let mut operands = vec![address];
        (1..).zip(&addresses).for_each(|(arm, &address)| operands.extend([self.literal(address), self.literal(arm)]));
        self.switch(&operands, addresses.len() as u32);
        let mut results = vec![Value::ZERO];
        for address in addresses {
            self.case();
            results.push(access(self, address));
        }
        self.end();
        self.phi(&results)
    }

    /// The attributes that a computed address may name.
    fn addressable(&self, per_patch: bool, is_output: bool) -> Attributes {
        let interface = &self.f.program.interface;
        let declared = if is_output { interface.outputs } else { interface.inputs };
        // Only a control program's header counts the per-patch words.
        let patch_words = self.header.map(|header| header.patch_attributes()).filter(|&words| words > 0).unwrap_or(128);
        let is_declared = |address: u32| if per_patch { address < 4 * patch_words } else { declared.contains(address) };
        let is_usable =
            |address| Port::attribute(address, per_patch).is_some_and(|port| has_port(self.stage(), port, is_output));
        (0..attribute::END).step_by(4).filter(|&address| is_declared(address) && is_usable(address)).collect()
    }

    fn expect_vertex_stage(&mut self) {
        if matches!(self.stage(), Stage::Fragment | Stage::Compute) {
            self.invalid("programs of this stage cannot use it");
        }
    }

    pub(crate) fn load_attribute(&mut self, op: ops::Ald) {
        self.expect_vertex_stage();
        // An evaluation program finds its coordinates and its patch on the output side.
        let is_output = op.output() && self.stage() != Stage::TessEval;
        let vertices = match (self.stage(), is_output) {
            _ if op.patch() => None,
            (Stage::TessControl, true) => Some(self.f.program.execution.output_vertices),
            (Stage::TessControl | Stage::TessEval, _) => Some(PATCH_VERTICES),
            (Stage::Geometry, false) => Some(self.request.state.input_topology.vertices()),
            _ => None,
        };
        let vertex = vertices.map(|vertices| {
            let vertex = self.reg(op.vertex());
            self.umin(vertex, vertices - 1)
        });
        let is_output = is_output || op.patch() && self.stage() == Stage::TessControl;
        let mut words = [Value::ZERO; 4];
        for (index, word) in (0..op.count()).zip(&mut words) {
            let declared = |this: &Self| this.addressable(op.patch(), is_output);
            *word = self.at_address(op.a(), op.offset() + 4 * index, declared, |this, address| {
                this.read_attribute(Port::attribute(address, op.patch()), vertex, is_output)
            });
        }
        self.set_regs(op.dest(), &words[..op.count() as usize]);
    }

    fn read_attribute(&mut self, port: Option<Port>, vertex: Option<Value>, is_output: bool) -> Value {
        let Some(port) = port.filter(|&port| has_port(self.stage(), port, is_output)) else {
            self.unsupported(NO_PORT);
            return Value::ZERO;
        };
        match port.place() {
            _ if is_output => self.output(vertex, port),
            Place::Builtin(Builtin::InstanceIndex) => {
                let (instance, base) = (self.input(None, port), self.builtin(Builtin::BaseInstance, 0));
                self.isub(instance, base)
            }
            Place::Builtin(Builtin::PrimitiveId | Builtin::TessCoord) => self.input(None, port),
            _ => self.input(vertex, port),
        }
    }

    pub(crate) fn store_attribute(&mut self, op: ops::Ast) {
        self.expect_vertex_stage();
        let stage = self.stage();
        let port_at = |address| Port::attribute(address, op.patch()).filter(|&port| has_port(stage, port, true));
        let is_vector = |port: &Port| {
            port.component() == 0 && matches!(port.place(), Place::Generic(_) | Place::Builtin(Builtin::Position))
        };
        if let Some(port) = port_at(op.offset()).filter(|port| op.count() == 4 && op.a().is_zero() && is_vector(port)) {
            return self.store_vector(op.data(), port);
        }
        for index in 0..op.count() {
            let value = self.reg(op.data().plus(index as u8));
            self.at_address(
                op.a(),
                op.offset() + 4 * index,
                |this| this.addressable(op.patch(), true),
                |this, address| {
                    match port_at(address) {
                        Some(port) => _ = this.store_output(value, port),
                        None => this.unsupported(NO_PORT),
                    }
                    Value::ZERO
                },
            );
        }
    }

    fn store_vector(&mut self, first: Reg, port: Port) {
        let words = [0, 1, 2, 3].map(|index| self.reg(first.plus(index)));
        let vector = self.vector(&words);
        self.store_output(vector, port);
    }

    /// The opaque address of an attribute is its ordinary one.
    pub(crate) fn attribute_address(&mut self, op: ops::Al2p) {
        let base = self.reg(op.a());
        let address = self.iadd(base, op.offset().cast_unsigned());
        self.set_reg(op.dest(), address);
        if !op.dest_pred().is_true() {
            self.unconfirmed();
            self.set_pred(op.dest_pred(), Value::TRUE);
        }
    }

    /// The opaque address of an input vertex is its number.
    pub(crate) fn vertex_address(&mut self, op: ops::Isberd) {
        if op.output() || op.skew() || op.buffer() != StageBuffer::Map {
            self.unconfirmed();
        }
        let vertex = self.reg(op.a());
        self.set_reg(op.dest(), vertex);
    }

    pub(crate) fn interpolate_attribute(&mut self, op: ops::Ipa) {
        self.expect_stage(Stage::Fragment);
        if op.mode() == Interpolation::ShadeModel || op.condition() != Condition::ALWAYS {
            self.unconfirmed();
        }
        let offset = match op.place() {
            modifiers::Place::Center => None,
            modifiers::Place::Centroid => Some(Value::NONE),
            modifiers::Place::Offset => Some(self.reg(op.c())),
            modifiers::Place::Reserved => Some(self.reserved()),
        };
        let mut value = if op.indexed() {
            let generics = |this: &Self| {
                this.f
                    .program
                    .interface
                    .inputs
                    .iter()
                    .filter(|at| (attribute::GENERIC..attribute::GENERIC_END).contains(at))
                    .collect()
            };
            let mode = if op.mode() == Interpolation::Pass && !self.reads_w() {
                // Mesa's old compiler forgets the perspective of an indexed input. No right program can do without w,
                // so one that never reads it gets the value that its source meant.
                self.unconfirmed();
                Interpolation::Constant
            } else {
                op.mode()
            };
            self.at_address(op.a(), 0, generics, |this, address| this.interpolated(address, offset, mode))
        } else {
            self.interpolated(op.offset(), offset, op.mode())
        };
        if matches!(op.mode(), Interpolation::Multiply | Interpolation::ShadeModel) {
            let factor = self.reg(op.b());
            value = self.fmul(value, factor, FloatMode::LOOSE);
        }
        if op.sat() {
            value = self.fsaturate(value, FloatMode::LOOSE);
        }
        self.set_reg(op.dest(), value);
    }

    fn reads_w(&mut self) -> bool {
        let mut interpolations = self.code.seen().filter(|other| other.opcode() == Opcode::Ipa).map(ops::Ipa::from);
        *self.reads_w.get_or_insert_with(|| interpolations.any(|other| other.offset() == attribute::POSITION + 12))
    }

    fn reciprocal_w(&mut self, offset: Option<Value>) -> Value {
        match offset {
            None => self.builtin(Builtin::FragCoord, 3),
            Some(offset) => self.shifted_w(offset),
        }
    }

    /// What Maxwell interpolates at an address: at the centre, at the centroid (`Value::NONE`) or at a packed offset.
    #[inline]
    fn interpolated(&mut self, address: u32, offset: Option<Value>, mode: Interpolation) -> Value {
        let Some(port) = Port::attribute(address, false) else {
            self.unsupported(NO_PORT);
            return Value::ZERO;
        };
        let interface = &self.f.program.interface;
        let (is_flat, is_linear) = (interface.flat.contains(address), interface.screen_linear.contains(address));
        let is_declared = interface.inputs.contains(address);
        if (is_flat || is_linear) && matches!(port.place(), Place::Generic(_)) {
            // Vulkan allows a mode for each component, but a driver may keep one for each location.
            let alike = if is_flat { &interface.flat } else { &interface.screen_linear };
            if alike.vector(address) != interface.inputs.vector(address) {
                self.f.approximate(ApproximationKind::MixedInterpolation);
            }
        }
        match port.place() {
            Place::Generic(_) if !is_declared => {
                return self.literal(if port.component() == 3 { 1f32.to_bits() } else { 0 });
            }
            Place::Generic(_) if is_flat => return self.input(None, port),
            Place::Generic(_) | Place::Builtin(Builtin::ClipDistance) => {}
            Place::Builtin(builtin) => return self.system_input(builtin, port.component(), offset),
            _ => {}
        }
        let value = match offset.map(Value::present) {
            None => self.input(None, port),
            Some(packed) => {
                let offset = packed.map(|packed| self.pixel_offset(packed));
                self.interpolate(offset, port)
            }
        };
        if is_linear || mode == Interpolation::Constant {
            return value;
        }
        let reciprocal_w = self.reciprocal_w(offset);
        self.fmul(value, reciprocal_w, FloatMode::LOOSE)
    }

    fn pixel_offset(&mut self, packed: Value) -> Value {
        let offset = [0, 16].map(|low| {
            let parts = self.sfield(packed, Field::new(low, 16));
            let parts = self.s_to_f(parts);
            self.fmul(parts, 1.0 / PIXEL_PARTS, FloatMode::LOOSE)
        });
        self.vector(&offset)
    }

    fn system_input(&mut self, builtin: Builtin, component: u32, offset: Option<Value>) -> Value {
        if offset.is_some() && (builtin == Builtin::PointCoord || builtin == Builtin::Position && component < 3) {
            self.f.approximate(ApproximationKind::PixelCentre);
        }
        match builtin {
            Builtin::Position if component == 3 => self.reciprocal_w(offset),
            Builtin::Position => self.builtin(Builtin::FragCoord, component),
            Builtin::PointCoord | Builtin::PrimitiveId | Builtin::Layer | Builtin::ViewportIndex => {
                self.builtin(builtin, component)
            }
            Builtin::FrontFacing => {
                let is_front = self.input_flag(Port::builtin(builtin, 0));
                self.select(is_front, u32::MAX, 0)
            }
            _ => {
                self.unsupported(NO_PORT);
                Value::ZERO
            }
        }
    }

    pub(crate) fn load_pixel_info(&mut self, op: ops::Pixld) {
        self.expect_stage(Stage::Fragment);
        let mut verdict = Value::TRUE;
        let value = match op.info() {
            PixelInfo::SampleIndex => self.builtin(Builtin::SampleId, 0),
            PixelInfo::CoverageMask => self.builtin(Builtin::SampleMask, 0),
            PixelInfo::Covered => {
                let (mask, sample) = (self.builtin(Builtin::SampleMask, 0), self.reg(op.a()));
                let sample = self.iadd(sample, op.offset().cast_unsigned());
                let sample = self.and(sample, 31);
                let shifted = self.ushr(mask, sample);
                let bit = self.and(shifted, 1);
                verdict = self.ine(bit, 0);
                bit
            }
            // The host knows the place of the running sample alone.
            PixelInfo::Offset => {
                self.f.approximate(ApproximationKind::FixedValue);
                let [x, y] = [0, 1].map(|axis| {
                    let position = self.builtin(Builtin::SamplePosition, axis);
                    let parts = self.fmul(position, PIXEL_PARTS, FloatMode::LOOSE);
                    let parts = self.f_to_u(parts);
                    self.isub(parts, PIXEL_PARTS as u32 / 2)
                });
                self.insert(x, y, Field::new(16, 16))
            }
            PixelInfo::SampleCount => self.fixed_value(1),
            PixelInfo::CentroidOffset => self.fixed_value(0),
            PixelInfo::Reserved => self.reserved(),
        };
        if op.info() == PixelInfo::Covered || !op.dest_pred().is_true() {
            self.unconfirmed();
        }
        self.set_reg(op.dest(), value);
        self.set_pred(op.dest_pred(), verdict);
    }

    /// Without transform feedback, only stream 0 goes anywhere. The cursor is opaque, and stays 0.
    pub(crate) fn output_primitive(&mut self, op: ops::Out) {
        self.expect_stage(Stage::Geometry);
        let stream = self.source(op.b());
        if stream != Value::ZERO {
            let is_drawn = self.ieq(stream, 0);
            self.if_then(is_drawn);
        }
        if op.op() == Output::Reserved {
            self.reserved();
        }
        if op.op() != Output::Cut {
            self.emit_vertex();
        }
        if op.op() != Output::Emit {
            self.end_primitive();
        }
        if stream != Value::ZERO {
            self.end();
        }
        self.set_reg(op.dest(), Value::ZERO);
    }

    /// A fragment program's outputs are its registers when it ends.
    pub(crate) fn finish_invocation(&mut self) {
        let Some(header) = self.header.filter(|header| header.stage() == Stage::Fragment) else { return };
        let mut next = Reg(0);
        for (target, components) in
            (0..8).map(|target| (target, header.targets() >> (4 * target) & 15)).filter(|&(_, mask)| mask != 0)
        {
            let first = if header.mrt_enable() { next } else { Reg(0) };
            if components == 15 {
                self.store_vector(first, Port::target(target, 0));
            } else {
                for component in (0..4).filter(|component| components >> component & 1 != 0) {
                    let value = self.reg(first.plus(component as u8));
                    self.store_output(value, Port::target(target, component));
                }
            }
            next = next.plus(4);
        }
        let others = [
            (header.writes_sample_mask(), next, Builtin::SampleMask),
            (header.writes_depth(), next.plus(1), Builtin::FragDepth),
        ];
        for (_, register, builtin) in others.into_iter().filter(|&(is_written, ..)| is_written) {
            let value = self.reg(register);
            self.store_output(value, Port::builtin(builtin, 0));
        }
    }
}
