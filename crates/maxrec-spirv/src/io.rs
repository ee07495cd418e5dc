//! Input and output variables, each declared at its first use.

use maxrec_interface::{Capture, Decorated, Features, Stage, Workarounds};
use maxrec_ir::{Builtin, IoSlot, Location, Op, Shape, Type, Value};
use rspirv::spirv::{Capability, Decoration, GlslStd450Op as Glsl, Op as Spv, StorageClass};

use crate::module::Id;
use crate::state::variables::Variable;
use crate::ty::Ty;
use crate::writer::Writer;

/// The length that arrays of a tessellation stage's input vertices have in Vulkan.
const PATCH_VERTICES: u32 = 32;
impl Writer<'_> {
    fn variable(&mut self, slot: IoSlot, class: StorageClass) -> Variable {
        let side = usize::from(class == StorageClass::Output);
        let known = usize::from(self.io.numbers[side][slot.location_index()]).wrapping_sub(1);
        if let Some(&variable) = self.resources.io.whole.get(known) {
            return variable;
        }
        if let Some(&(_, variable)) = self.resources.io.split.iter().find(|&&(split, _)| split == (slot, side)) {
            return variable;
        }
        let is_split = slot.is_split(self.reflection, class == StorageClass::Output);
        let variable = self.declare_slot(slot, class, is_split);
        if is_split {
            self.resources.io.split.push(((slot, side), variable));
            // The next stage may declare the whole vector.
            if class == StorageClass::Output {
                self.variable(IoSlot::new(slot.location(), (slot.component() + 1) % 4), class);
            }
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
            Location::Capture(_) => {
                match IoSlot::new(location, 0).capture(interface).map_or(4, |capture| capture.words) {
                    1 => (Ty::F32, Shape::Scalar),
                    words => (Ty::F32, Shape::Vector(words)),
                }
            }
            _ => (Ty::F32, Shape::Vector(4)),
        }
    }

    #[cold]
    fn declare_slot(&mut self, slot: IoSlot, class: StorageClass, is_split: bool) -> Variable {
        let location = slot.location();
        let (component, shape) = self.slot_type(location, class);
        let shape = if is_split { Shape::Scalar } else { shape };
        let mut ty = self.m.ty(if let Shape::Vector(count) = shape { component.times(count) } else { component });
        let is_in_block =
            location == Location::Builtin(Builtin::Position) && self.cx.needs(Workarounds::POSITION_BLOCK);
        let block = is_in_block.then(|| {
            let (member, block) = (ty, self.m.id());
            self.m.globals.op(Spv::TypeStruct, [block, member]);
            self.m.decorate(block, Decoration::Block);
            ty = block;
            block
        });
        let vertices = self.vertices(location, class);
        for length in
            [if let Shape::Array(length) = shape { Some(length) } else { None }, vertices].into_iter().flatten()
        {
            ty = self.m.array(ty, length);
        }
        let pointer_type = self.m.pointer(class, ty);
        let id = self.m.variable(class, pointer_type);
        self.decorate_location(id, location, class, block);
        self.decorate_destination(id, slot, class, block);
        if is_split {
            self.m.decorate_with(id, Decoration::Component, slot.component());
        }
        self.decorate_rate(id, slot, class, component);
        match location {
            Location::Builtin(Builtin::SubgroupLane | Builtin::SubgroupSize | Builtin::SubgroupId) => {
                self.m.need(Capability::GroupNonUniform)
            }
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
            is_in_block,
        }
    }

    /// Decorates a variable, or the only member of its block.
    fn decorate_variable(&mut self, id: Id, block: Option<Id>, decoration: Decoration, operands: &[u32]) {
        match block {
            Some(block) => self.m.decorations.list(Spv::MemberDecorate, [block, 0, decoration as u32], operands),
            None => self.m.decorations.list(Spv::Decorate, [id, decoration as u32], operands),
        }
    }

    /// Says which built-in or location a variable is, and names it.
    fn decorate_location(&mut self, id: Id, location: Location, class: StorageClass, block: Option<Id>) {
        let side = if class == StorageClass::Input { "in" } else { "out" };
        match location {
            Location::Builtin(builtin) => {
                let number = builtin.spirv();
                self.decorate_variable(id, block, Decoration::BuiltIn, &[number]);
                self.annotate(id, Some(Decorated::BuiltIn(number)), format_args!("{side}_{}", builtin.name()));
                if builtin == Builtin::Position && class == StorageClass::Output && self.cx.options().invariant_position
                {
                    self.decorate_variable(id, block, Decoration::Invariant, &[]);
                }
            }
            _ => {
                let location =
                    IoSlot::new(location, 0).host_location(&self.reflection.interface, class == StorageClass::Output);
                self.m.decorate_with(id, Decoration::Location, location);
                let target =
                    if class == StorageClass::Input { Decorated::Input(location) } else { Decorated::Output(location) };
                self.annotate(id, Some(target), format_args!("{side}_{location}"));
            }
        }
    }

    /// Says which source of blending an output is, and where it is captured.
    fn decorate_destination(&mut self, id: Id, slot: IoSlot, class: StorageClass, block: Option<Id>) {
        if let (Location::Target(source), true) = (slot.location(), self.reflection.interface.dual_source) {
            self.m.decorate_with(id, Decoration::Index, source);
        }
        if let Some(Capture { buffer, stream, stride, offset, .. }) =
            slot.capture(&self.reflection.interface).filter(|_| class == StorageClass::Output)
        {
            let layout =
                [(Decoration::XfbBuffer, buffer), (Decoration::XfbStride, stride), (Decoration::Offset, offset)];
            for (decoration, value) in layout.into_iter().chain((stream > 0).then_some((Decoration::Stream, stream))) {
                self.decorate_variable(id, block.filter(|_| decoration == Decoration::Offset), decoration, &[value]);
            }
        }
    }

    /// Says whether a variable is per patch, or how it is interpolated.
    fn decorate_rate(&mut self, id: Id, slot: IoSlot, class: StorageClass, component: Ty) {
        let (address, interface) = (slot.address(), &self.reflection.interface);
        let is_interpolated = (self.reflection.stage, class) == (Stage::Fragment, StorageClass::Input);
        if is_interpolated && address.is_some_and(|(address, _)| self.f.program.centroid_inputs.contains(address)) {
            self.m.decorate(id, Decoration::Centroid);
        }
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
        let component = (!variable.is_scalar).then(|| self.m.uint(slot.component()));
        self.access_chain(variable, variable.component_pointer, vertex, component)
    }

    #[inline(always)]
    fn access_chain(&mut self, variable: Variable, ty: Id, vertex: Option<Id>, component: Option<Id>) -> Id {
        let base = variable.id;
        match (vertex, variable.is_in_block.then(|| self.m.uint(0)), component) {
            (None, None, None) => base,
            (Some(a), None, None) | (None, Some(a), None) | (None, None, Some(a)) => {
                self.m.compute_as(Spv::AccessChain, ty, [base, a])
            }
            (Some(a), Some(b), None) | (Some(a), None, Some(b)) | (None, Some(a), Some(b)) => {
                self.m.compute_as(Spv::AccessChain, ty, [base, a, b])
            }
            (Some(a), Some(b), Some(c)) => self.m.compute_as(Spv::AccessChain, ty, [base, a, b, c]),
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
        if variable.is_scalar && self.f[stored].op == Op::Vector {
            return (0..)
                .zip(self.f.operands(stored))
                .for_each(|(at, &word)| self.store_output(IoSlot::new(slot.location(), at), word));
        }
        let vertex = variable.is_per_vertex.then(|| {
            let own = self.variable(IoSlot::builtin(Builtin::InvocationId, 0), StorageClass::Input);
            self.m.compute(Spv::Load, Ty::U32, [own.id])
        });
        let id = self.words(stored, variable.component);
        let pointer = match (self.f[stored].op.result(), vertex) {
            (Type::Vector, None) if !variable.is_in_block => variable.id,
            (Type::Vector, _) => {
                let ty = self.m.pointer_to(StorageClass::Output, variable.component.times(4));
                self.access_chain(variable, ty, vertex, None)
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
