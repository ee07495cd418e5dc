//! What a program reads in place of the host's own inputs and constants.

use maxrec_interface::attribute::{POSITION, PRIMITIVE_ID};
use maxrec_interface::{
    AttributeType, Attributes, ConstantWord, DrawParameter, Guest, NumberType, Parameter, Request, Stage,
};
use maxrec_ir::{Build, Builtin, FloatMode, Function, Inst, IoSlot, Location, Op, Program, Value};

use super::{CLIP_DISTANCES, SIZE_AND_POSITION, Survey};
use crate::rewrite::Rewriter;
use crate::trace::{COMPILER_SLOT, DRIVER_SLOT};

/// What the guest says a word of constant memory is.
pub(super) enum Known {
    Literal(u32),
    Builtin(Builtin),
}

#[inline]
pub(super) fn known(f: &Function, request: &Request, guest: &dyn Guest, word: ConstantWord) -> Option<Known> {
    match word.slot {
        COMPILER_SLOT if request.options.bake_constants => guest.constant(word).map(Known::Literal),
        DRIVER_SLOT if f.program.stage == Stage::Vertex => Some(Known::Builtin(match guest.draw_parameter(word)? {
            DrawParameter::BaseVertex => Builtin::BaseVertex,
            DrawParameter::BaseInstance => Builtin::BaseInstance,
            DrawParameter::DrawIndex => Builtin::DrawIndex,
            _ => return None,
        })),
        _ => None,
    }
}

pub(super) struct Plan<'a> {
    request: &'a Request,
    /// The guest, if it knows some of the constants.
    guest: Option<&'a dyn Guest>,
    /// The inputs that are read and that nothing supplies.
    missing: Attributes,
    converts_attributes: bool,
    halves_primitive: bool,
    scales_position: bool,
    mirrors_position: bool,
}

impl<'a> Plan<'a> {
    #[inline]
    pub(super) fn new(program: &mut Program, request: &'a Request, guest: &'a dyn Guest, survey: &Survey) -> Self {
        let (state, stage, reads, inputs) = (&request.state, program.stage, &mut program.reads, &survey.inputs);
        let (mut missing, mut converts_attributes) = (Attributes::default(), false);
        if stage == Stage::Vertex {
            reads.attributes = inputs.locations();
            let read = (0..32 - reads.attributes.leading_zeros() as usize).filter(|at| reads.attributes >> at & 1 != 0);
            for location in read {
                let ty = state.attribute_types[location];
                converts_attributes |=
                    !matches!(ty, AttributeType::Float | AttributeType::Signed | AttributeType::Unsigned);
                program.interface.input_types[location] = match ty {
                    AttributeType::Signed | AttributeType::SignedScaled => NumberType::Signed,
                    AttributeType::Unsigned | AttributeType::UnsignedScaled => NumberType::Unsigned,
                    _ => NumberType::Float,
                };
            }
        } else {
            // A fragment's position is the rasterizer's.
            let of_vertices = if stage == Stage::Fragment { Attributes::default() } else { SIZE_AND_POSITION };
            reads.previous_outputs = *inputs & (Attributes::VARYINGS | CLIP_DISTANCES | of_vertices);
            // The stage before decides where the legacy varyings are.
            reads.all_previous_outputs |= !(*inputs & Attributes::LEGACY).is_empty();
            missing = state.previous_outputs.map_or(missing, |written| reads.previous_outputs - written);
        }
        let position = if stage == Stage::Fragment { inputs.vector(POSITION) } else { 0 };
        let counts_primitives = matches!(stage, Stage::Geometry | Stage::Fragment) && inputs.contains(PRIMITIVE_ID);
        Self {
            request,
            guest: survey.has_known_constants.then_some(guest),
            missing,
            converts_attributes,
            halves_primitive: counts_primitives && *reads.quads(state),
            scales_position: position & 3 != 0 && *reads.scales_resolution(state),
            mirrors_position: position & 2 != 0 && *reads.mirrored_y(state),
        }
    }

    #[inline]
    pub(super) fn changes_something(&self) -> bool {
        let changes_position = self.scales_position || self.mirrors_position;
        self.guest.is_some()
            || !self.missing.is_empty()
            || self.converts_attributes
            || self.halves_primitive
            || changes_position
    }

    pub(super) fn replace(&self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        if inst.op == Op::Constant {
            return Some(match known(rw.f, self.request, self.guest?, inst.immediate())? {
                Known::Literal(bits) => rw.literal(bits),
                Known::Builtin(builtin) => rw.input(None, IoSlot::builtin(builtin, 0)),
            });
        }
        self.input(rw, inst.immediate())
    }

    /// What a read of an input gives instead of the host's value.
    pub(super) fn input(&self, rw: &mut Rewriter, slot: IoSlot) -> Option<Value> {
        let (parameters, axis) = (&self.request.parameters, slot.component());
        let conversion = match slot.location() {
            Location::Generic(location) if self.converts_attributes => {
                match self.request.state.attribute_types[location as usize] {
                    AttributeType::Disabled => return Some(rw.literal(slot.default_bits())),
                    AttributeType::SignedScaled => Op::SToF,
                    AttributeType::UnsignedScaled => Op::UToF,
                    _ => return None,
                }
            }
            Location::Builtin(Builtin::PrimitiveId) if self.halves_primitive => {
                let triangle = rw.input(None, slot);
                return Some(rw.ushr(triangle, 1));
            }
            Location::Builtin(Builtin::FragCoord) if axis < 2 && (self.scales_position || self.mirrors_position) => {
                let mut place = rw.input(None, slot);
                if self.scales_position {
                    let scale = rw.f.supplied(parameters, Parameter::TargetScale);
                    place = rw.fdiv(place, scale);
                }
                if self.mirrors_position && axis == 1 {
                    let height = rw.f.supplied(parameters, Parameter::ViewportHeight);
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
