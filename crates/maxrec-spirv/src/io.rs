//! Input and output variables, each declared at its first use.

use maxrec_interface::{Capture, Decorated, Features, Interface, Stage};
use maxrec_ir::{Builtin, IoSlot, Location, Op, Shape, Type, Value};
use rspirv::spirv::{Capability, Decoration, GlslStd450Op as Glsl, Op as Spv, StorageClass};

use crate::module::Id;
use crate::state::variables::Variable;
use crate::ty::Ty;
use crate::writer::Writer;

/// The length that arrays of a tessellation stage's input vertices have in Vulkan.
const PATCH_VERTICES: u32 = 32;

/// Whether the components of a generic input that are read differ in their interpolation.
fn is_mixed(interface: &Interface, address: u32) -> bool {
    let read = interface.inputs.vector(address);
    [interface.flat, interface.screen_linear].iter().any(|mode| ![0, read].contains(&(mode.vector(address) & read)))
}

impl Writer<'_> {
    fn variable(&mut self, slot: IoSlot, class: StorageClass) -> Variable {
        let side = usize::from(class == StorageClass::Output);
        let known = usize::from(self.io.numbers[side][slot.location_index()]).wrapping_sub(1);
        if let Some(&variable) = self.resources.io.whole.get(known) {
            return variable;
        }
        if let Some(&(_, variable)) = self.resources.io.split.iter().find(|&&(split, _)| split == slot && side == 0) {
            return variable;
        }
        let is_split = (self.reflection.stage, side) == (Stage::Fragment, 0)
            && slot.location().is_varying()
            && slot.address().is_some_and(|(address, _)| is_mixed(&self.reflection.interface, address));
        let variable = self.declare_slot(slot, class, is_split);
        if is_split {
            self.resources.io.split.push((slot, variable));
        } else {
            self.resources.io.whole.push(variable);
            self.io.numbers[side][slot.location_index()] = self.resources.io.whole.len() as u8;
        }
        variable
    }

    /// The number of vertices that a variable is an array of, if it is one.
    fn vertices(&self, location: Location, class: StorageClass) -> Option<u32> {
        use Builtin::{ClipDistance, PointSize, Position};
        let execution = &self.reflection.execution;
        let is_per_vertex =
            location.is_varying() || matches!(location, Location::Builtin(Position | PointSize | ClipDistance));
        match (self.reflection.stage, class == StorageClass::Input) {
            _ if !is_per_vertex => None,
            (Stage::TessControl | Stage::TessEval, true) => Some(PATCH_VERTICES),
            (Stage::TessControl, false) => Some(execution.output_vertices),
            (Stage::Geometry, true) => Some(execution.input_topology.unwrap_or_default().vertices()),
            _ => None,
        }
    }

    fn slot_type(&self, location: Location, class: StorageClass) -> (Ty, Shape) {
        let interface = &self.reflection.interface;
        let is_input = class == StorageClass::Input;
        match location {
            Location::Builtin(Builtin::ClipDistance) => {
                let used = if is_input { &interface.inputs } else { &interface.outputs }.clip_distances();
                (
                    Ty::F32,
                    used.checked_ilog2().map_or(Builtin::ClipDistance.shape(), |highest| Shape::Array(highest + 1)),
                )
            }
            Location::Builtin(builtin) => (Ty::of(builtin.component_type()), builtin.shape()),
            Location::Generic(location) if is_input => {
                (interface.input_types[location as usize].into(), Shape::Vector(4))
            }
            Location::Target(target) => (interface.target_types[target as usize].into(), Shape::Vector(4)),
            Location::Capture(_) => match self.capture(location).map_or(4, |capture| capture.words) {
                1 => (Ty::F32, Shape::Scalar),
                words => (Ty::F32, Shape::Vector(words)),
            },
            _ => (Ty::F32, Shape::Vector(4)),
        }
    }

    /// What transform feedback does with an output.
    fn capture(&self, location: Location) -> Option<Capture> {
        let mut captures = self.reflection.interface.captures.iter().copied();
        match location {
            Location::Capture(index) => captures.filter(|capture| capture.output.is_none()).nth(index as usize),
            _ => captures.find(|capture| {
                capture.output.is_some_and(|at| IoSlot::new(location, 0).address() == Some((at, false)))
            }),
        }
    }

    fn location(&self, location: Location, class: StorageClass) -> u32 {
        let interface = &self.reflection.interface;
        let moved = if class == StorageClass::Input { &interface.moved_inputs } else { &interface.moved_outputs };
        match location {
            Location::Target(_) if interface.dual_source => 0,
            Location::Generic(location) | Location::Patch(location) | Location::Target(location) => location,
            Location::Moved(index) => moved[index as usize].unwrap_or_default().into(),
            _ => self.capture(location).and_then(|capture| capture.location).unwrap_or_default().into(),
        }
    }

    #[cold]
    fn declare_slot(&mut self, slot: IoSlot, class: StorageClass, is_split: bool) -> Variable {
        let location = slot.location();
        let (component, shape) = self.slot_type(location, class);
        let shape = if is_split { Shape::Scalar } else { shape };
        let mut ty = self.m.ty(if let Shape::Vector(count) = shape { component.times(count) } else { component });
        let vertices = self.vertices(location, class);
        for length in
            [if let Shape::Array(length) = shape { Some(length) } else { None }, vertices].into_iter().flatten()
        {
            ty = self.m.array(ty, length);
        }
        let pointer_type = self.m.pointer(class, ty);
        let id = self.m.variable(class, pointer_type);
        self.decorate_location(id, location, class);
        self.decorate_destination(id, location, class);
        if is_split {
            self.m.decorate_with(id, Decoration::Component, slot.component());
        }
        self.decorate_rate(id, slot, class, component);
        match location {
            Location::Builtin(Builtin::SubgroupLane) => self.m.need(Capability::GroupNonUniform),
            Location::Builtin(Builtin::SampleId | Builtin::SamplePosition) => {
                self.m.need(Capability::SampleRateShading)
            }
            _ => {}
        }
        let component_pointer = self.m.pointer_to(class, component);
        Variable {
            id,
            component_pointer,
            component,
            is_scalar: shape == Shape::Scalar,
            is_per_vertex: vertices.is_some(),
        }
    }

    /// Says which built-in or location a variable is, and names it.
    fn decorate_location(&mut self, id: Id, location: Location, class: StorageClass) {
        let side = if class == StorageClass::Input { "in" } else { "out" };
        match location {
            Location::Builtin(builtin) => {
                let number = builtin.spirv();
                self.m.decorate_with(id, Decoration::BuiltIn, number);
                self.annotate(id, Some(Decorated::BuiltIn(number)), format_args!("{side}_{}", builtin.name()));
                if builtin == Builtin::Position && class == StorageClass::Output && self.cx.options().invariant_position
                {
                    self.m.decorate(id, Decoration::Invariant);
                }
            }
            _ => {
                let location = self.location(location, class);
                self.m.decorate_with(id, Decoration::Location, location);
                let target =
                    if class == StorageClass::Input { Decorated::Input(location) } else { Decorated::Output(location) };
                self.annotate(id, Some(target), format_args!("{side}_{location}"));
            }
        }
    }

    /// Says which source of blending an output is, and where it is captured.
    fn decorate_destination(&mut self, id: Id, location: Location, class: StorageClass) {
        if let (Location::Target(source), true) = (location, self.reflection.interface.dual_source) {
            self.m.decorate_with(id, Decoration::Index, source);
        }
        if let Some(Capture { buffer, stream, stride, offset, .. }) =
            self.capture(location).filter(|_| class == StorageClass::Output)
        {
            let layout =
                [(Decoration::XfbBuffer, buffer), (Decoration::XfbStride, stride), (Decoration::Offset, offset)];
            for (decoration, value) in layout.into_iter().chain((stream > 0).then_some((Decoration::Stream, stream))) {
                self.m.decorate_with(id, decoration, value);
            }
        }
    }

    /// Says whether a variable is per patch, or how it is interpolated.
    fn decorate_rate(&mut self, id: Id, slot: IoSlot, class: StorageClass, component: Ty) {
        let (address, interface) = (slot.address(), &self.reflection.interface);
        let is_interpolated = (self.reflection.stage, class) == (Stage::Fragment, StorageClass::Input);
        match (slot.location(), address) {
            (_, Some((_, true))) => self.m.decorate(id, Decoration::Patch),
            _ if !is_interpolated => {}
            (location, Some((address, _))) if location.is_varying() && interface.screen_linear.contains(address) => {
                self.m.decorate(id, Decoration::NoPerspective);
            }
            (location, Some((address, _))) if location.is_varying() && interface.flat.contains(address) => {
                self.m.decorate(id, Decoration::Flat)
            }
            _ if component == Ty::U32 => self.m.decorate(id, Decoration::Flat),
            _ => {}
        }
    }

    fn component_pointer(&mut self, variable: Variable, slot: IoSlot, vertex: Option<Id>) -> Id {
        let (ty, base) = (variable.component_pointer, variable.id);
        match (vertex, (!variable.is_scalar).then(|| self.m.uint(slot.component()))) {
            (None, None) => base,
            (Some(index), None) | (None, Some(index)) => self.m.compute_as(Spv::AccessChain, ty, [base, index]),
            (Some(vertex), Some(component)) => self.m.compute_as(Spv::AccessChain, ty, [base, vertex, component]),
        }
    }

    pub(crate) fn slot_access(&mut self, value: Value) {
        let inst = &self.f[value];
        let (operand, slot) = (inst.args[0], inst.immediate());
        if inst.op == Op::StoreOutput {
            return self.store_output(slot, operand);
        }
        let variable =
            self.variable(slot, if inst.op == Op::Output { StorageClass::Output } else { StorageClass::Input });
        let vertex = variable.is_per_vertex.then(|| self.uint(operand.present().unwrap_or(Value::ZERO)));
        let (pointer, ty) = (self.component_pointer(variable, slot, vertex), variable.component);
        let id = if inst.op == Op::Interpolate {
            self.m.need(Capability::InterpolationFunction);
            match operand.present().map(|offset| self.words(offset, Ty::F32)) {
                None => self.extended(Glsl::InterpolateAtCentroid, ty, pointer),
                Some(offset) => {
                    let operands = [self.m.glsl(), Glsl::InterpolateAtOffset as u32, pointer, offset];
                    self.m.compute(Spv::ExtInst, ty, operands)
                }
            }
        } else {
            self.m.compute(Spv::Load, ty, [pointer])
        };
        self.define(value, ty, id);
    }

    pub(crate) fn store_output(&mut self, slot: IoSlot, stored: Value) {
        let variable = self.variable(slot, StorageClass::Output);
        let vertex = variable.is_per_vertex.then(|| {
            let own = self.variable(IoSlot::builtin(Builtin::InvocationId, 0), StorageClass::Input);
            self.m.compute(Spv::Load, Ty::U32, [own.id])
        });
        let id = self.words(stored, variable.component);
        let pointer = match (self.f[stored].op.result(), vertex) {
            (Type::Vector, None) => variable.id,
            (Type::Vector, Some(vertex)) => {
                let ty = self.m.pointer_to(StorageClass::Output, variable.component.times(4));
                self.m.compute_as(Spv::AccessChain, ty, [variable.id, vertex])
            }
            _ => self.component_pointer(variable, slot, vertex),
        };
        self.m.body.op(Spv::Store, [pointer, id]);
    }

    /// Emits a geometry program's vertex, or ends its strip.
    #[inline(never)]
    pub(crate) fn write_to_stream(&mut self, op: Op, stream: u32) {
        let (plain, numbered) = match op {
            Op::EmitVertex => (Spv::EmitVertex, Spv::EmitStreamVertex),
            _ => (Spv::EndPrimitive, Spv::EndStreamPrimitive),
        };
        if self.reflection.info.features.contains(Features::GEOMETRY_STREAMS) {
            let stream = self.m.uint(stream);
            self.m.body.op(numbered, [stream]);
        } else {
            self.m.body.op(plain, []);
        }
    }
}

#[cfg(test)]
mod tests {
    use rspirv::spirv::BuiltIn;

    use super::*;

    #[test]
    fn each_built_in_has_the_number_of_its_name() {
        for &builtin in Builtin::ALL {
            let name = match builtin {
                Builtin::ViewportMask => "ViewportMaskNV".into(),
                Builtin::SubgroupLane => "SubgroupLocalInvocationId".into(),
                same => format!("{same:?}"),
            };
            assert_eq!(format!("{:?}", BuiltIn::from_u32(builtin.spirv()).unwrap()), name);
        }
    }
}
