//! What a program reads in place of the host's own inputs and constants.

use maxrec_interface::attribute::{POSITION, PRIMITIVE_ID};
use maxrec_interface::{AttributeType, Attributes, Context, NumberType, Parameter, Stage};
use maxrec_ir::{Build, Builtin, FloatMode, Inst, IoSlot, Location, Op, Program, Value};

use super::constants::{Known, known};
use super::survey::{CLIP_DISTANCES, SIZE_AND_POSITION, Survey};
use crate::rewrite::Rewriter;

pub(super) struct InputPlan<'a> {
    cx: &'a Context<'a>,
    has_known_constants: bool,
    /// The inputs that are read and that nothing supplies.
    missing: Attributes,
    converts_attributes: bool,
    halves_primitive: bool,
    scales_position: bool,
    mirrors_position: bool,
}

impl<'a> InputPlan<'a> {
    #[inline]
    pub(super) fn new(program: &mut Program, cx: &'a Context<'a>, survey: &Survey) -> Self {
        let (stage, inputs) = (program.stage, &survey.inputs);
        let (mut missing, mut converts_attributes) = (Attributes::default(), false);
        if stage == Stage::Vertex {
            let read = inputs.locations();
            for location in (0..32 - read.leading_zeros()).filter(|at| read >> at & 1 != 0) {
                let ty = cx.attribute_type(location);
                converts_attributes |=
                    !matches!(ty, AttributeType::Float | AttributeType::Signed | AttributeType::Unsigned);
                program.interface.input_types[location as usize] = match ty {
                    AttributeType::Signed | AttributeType::SignedScaled => NumberType::Signed,
                    AttributeType::Unsigned | AttributeType::UnsignedScaled => NumberType::Unsigned,
                    _ => NumberType::Float,
                };
            }
        } else {
            // A fragment's position is the rasterizer's.
            let of_vertices = if stage == Stage::Fragment { Attributes::default() } else { SIZE_AND_POSITION };
            missing = cx.unwritten_inputs(*inputs & (Attributes::VARYINGS | CLIP_DISTANCES | of_vertices));
        }
        let position = if stage == Stage::Fragment { inputs.vector(POSITION) } else { 0 };
        let counts_primitives = matches!(stage, Stage::Geometry | Stage::Fragment) && inputs.contains(PRIMITIVE_ID);
        Self {
            cx,
            has_known_constants: survey.has_known_constants,
            missing,
            converts_attributes,
            halves_primitive: counts_primitives && *cx.quads(),
            scales_position: position & 3 != 0 && *cx.scales_resolution(),
            mirrors_position: position & 2 != 0 && *cx.mirrored_y(),
        }
    }

    #[inline]
    pub(super) fn changes_something(&self) -> bool {
        let changes_position = self.scales_position || self.mirrors_position;
        self.has_known_constants
            || !self.missing.is_empty()
            || self.converts_attributes
            || self.halves_primitive
            || changes_position
    }

    pub(super) fn replace(&self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        if inst.op == Op::Constant {
            return Some(match self.has_known_constants.then(|| known(rw.f, self.cx, inst.immediate()))?? {
                Known::Literal(bits) => rw.literal(bits),
                Known::Builtin(builtin) => rw.input(None, IoSlot::builtin(builtin, 0)),
            });
        }
        self.input(rw, inst.immediate())
    }

    /// What a read of an input gives instead of the host's value.
    pub(super) fn input(&self, rw: &mut Rewriter, slot: IoSlot) -> Option<Value> {
        let axis = slot.component();
        let conversion = match slot.location() {
            Location::Generic(location) if self.converts_attributes => match self.cx.attribute_type(location) {
                AttributeType::Disabled => return Some(rw.literal(slot.default_bits())),
                AttributeType::SignedScaled => Op::SToF,
                AttributeType::UnsignedScaled => Op::UToF,
                _ => return None,
            },
            Location::Builtin(Builtin::PrimitiveId) if self.halves_primitive => {
                let triangle = rw.input(None, slot);
                return Some(rw.ushr(triangle, 1));
            }
            Location::Builtin(Builtin::FragCoord) if axis < 2 && (self.scales_position || self.mirrors_position) => {
                let mut place = rw.input(None, slot);
                if self.scales_position {
                    let scale = rw.f.load_parameter(self.cx, Parameter::TargetScale);
                    place = rw.fdiv(place, scale);
                }
                if self.mirrors_position && axis == 1 {
                    let height = rw.f.load_parameter(self.cx, Parameter::ViewportHeight);
                    place = rw.fsub(height, place, FloatMode::LOOSE);
                }
                return Some(place);
            }
            _ => {
                let is_missing = matches!(slot.address(), Some((address, false)) if self.missing.contains(address));
                return is_missing.then(|| rw.literal(slot.default_bits()));
            }
        };
        let integer = rw.input(None, slot);
        Some(rw.build(conversion, [integer, Value::NONE, Value::NONE], 0))
    }
}
