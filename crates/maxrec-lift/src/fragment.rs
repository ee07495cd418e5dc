//! A fragment program's inputs and outputs, and KIL, which drops those.

use maxrec_interface::{ApproximationKind, Attributes, Stage, attribute};
use maxrec_ir::{Build, Builtin, Field, FloatMode, IoSlot, Location, Value};
use maxrec_isa::modifiers::{self, Interpolation, PixelInfo};
use maxrec_isa::{Condition, Reg, ops};

use crate::attribute::NO_SLOT;
use crate::state::Lift;

/// Offsets within a pixel count in these parts of it.
const PIXEL_PARTS: f32 = 4096.0;

impl Lift<'_> {
    pub(crate) fn interpolate_attribute(&mut self, op: ops::Ipa) {
        self.expect_stage(Stage::Fragment);
        let contradicts_header = op.mode() == Interpolation::Constant && self.names_smooth_input(op);
        if contradicts_header || op.mode() == Interpolation::ShadeModel || op.condition() != Condition::ALWAYS {
            self.unconfirmed();
        }
        let offset = match op.place() {
            modifiers::Place::Center => None,
            modifiers::Place::Centroid => Some(Value::NONE),
            modifiers::Place::Offset => Some(self.reg(op.c())),
            modifiers::Place::Reserved => Some(self.reserved()),
        };
        let mut value = if op.indexed() {
            let mode = op.mode();
            self.at_address((op.a(), 0), true, Self::indexable_inputs, |this, address| {
                this.interpolated(address, offset, mode)
            })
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

    /// Whether it reads an input that the host interpolates. A computed address is taken to name a flat one, if any is.
    fn names_smooth_input(&mut self, op: ops::Ipa) -> bool {
        let address = if op.indexed() {
            let base = self.reg(op.a());
            self.f.as_literal(base)
        } else {
            Some(op.offset())
        };
        let interface = &self.f.program.interface;
        match address {
            None => interface.flat.is_empty(),
            Some(attribute::POSITION..attribute::GENERIC | attribute::CLIP_DISTANCE..attribute::FOG) => true,
            Some(address) => {
                !interface.flat.contains(address)
                    && interface.inputs.contains(address)
                    && Attributes::VARYINGS.contains(address)
            }
        }
    }

    /// The declared inputs that can be part of an array.
    fn indexable_inputs(&self) -> Attributes {
        let clip_distances: Attributes = (attribute::CLIP_DISTANCE..attribute::POINT_COORD).step_by(4).collect();
        self.f.program.interface.inputs & (Attributes::VARYINGS | clip_distances)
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
        let Some(slot) = IoSlot::attribute(address, false) else {
            self.unsupported(NO_SLOT);
            return Value::ZERO;
        };
        let interface = &self.f.program.interface;
        let (is_flat, is_linear) = (interface.flat.contains(address), interface.screen_linear.contains(address));
        let is_declared = interface.inputs.contains(address);
        if (is_flat || is_linear) && slot.location().is_varying() {
            // Vulkan allows a mode for each component, but a driver may keep one for each location.
            let alike = if is_flat { &interface.flat } else { &interface.screen_linear };
            if alike.vector(address) != interface.inputs.vector(address) {
                self.f.approximate(ApproximationKind::MixedInterpolation);
            }
        }
        match slot.location() {
            place if place.is_varying() && !is_declared => return self.literal(slot.default_bits()),
            place if place.is_varying() && is_flat => return self.input(None, slot),
            Location::Builtin(Builtin::ClipDistance) => {}
            Location::Builtin(builtin) => return self.system_input(builtin, slot.component(), offset),
            _ => {}
        }
        let value = match offset.map(Value::present) {
            None => self.input(None, slot),
            Some(packed) => {
                let offset = packed.map(|packed| self.pixel_offset(packed));
                self.interpolate(offset, slot)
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
                let is_front = self.input_bool(IoSlot::builtin(builtin, 0));
                self.select(is_front, u32::MAX, 0)
            }
            _ => {
                self.unsupported(NO_SLOT);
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
            PixelInfo::SampleCount => self.stand_in(1),
            PixelInfo::CentroidOffset => self.stand_in(0),
            PixelInfo::Reserved => self.reserved(),
        };
        if op.info() == PixelInfo::Covered || !op.dest_pred().is_true() {
            self.unconfirmed();
        }
        self.set_reg(op.dest(), value);
        self.set_pred(op.dest_pred(), verdict);
    }

    pub(crate) fn kill_fragment(&mut self, op: ops::Kil) {
        self.expect_stage(Stage::Fragment);
        if !self.header.is_some_and(|header| header.kills()) {
            return;
        }
        match self.holds(Condition::ALWAYS, op.test()) {
            Value::TRUE => self.discard(),
            condition => {
                self.if_(condition);
                self.discard();
                self.end()
            }
        };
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
                self.store_vector(first, IoSlot::target(target, 0));
            } else {
                for component in (0..4).filter(|component| components >> component & 1 != 0) {
                    let value = self.reg(first.plus(component as u8));
                    self.store_output(value, IoSlot::target(target, component));
                }
            }
            next = next.plus(4);
        }
        if header.writes_depth() && header.targets().count_ones() != u32::from(next.0) {
            // Mesa gives a partial target four registers. Ryujinx counts its components to find the depth.
            self.unconfirmed();
        }
        let others = [
            (header.writes_sample_mask(), next, Builtin::SampleMask),
            (header.writes_depth(), next.plus(1), Builtin::FragDepth),
        ];
        for (_, register, builtin) in others.into_iter().filter(|&(is_written, ..)| is_written) {
            let value = self.reg(register);
            self.store_output(value, IoSlot::builtin(builtin, 0));
        }
    }
}
