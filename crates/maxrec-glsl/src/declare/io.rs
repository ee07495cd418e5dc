//! Inputs and outputs.

use maxrec_interface::attribute::LOCATIONS;
use maxrec_interface::{Capture, Stage};
use maxrec_ir::{Builtin, IoSlot, Location, Shape, Type};

use super::globals::{Declaration, Globals, Section};
use crate::Target;
use crate::ty::{Scalar, Ty};

/// How a slot is reached.
pub(crate) struct Variable {
    pub(crate) name: String,
    /// What follows the vertex, for a member of `gl_in` or `gl_out`.
    pub(crate) member: Option<&'static str>,
    /// Its type, or that of an element.
    pub(crate) ty: Ty,
    pub(crate) is_array: bool,
    pub(crate) is_per_vertex: bool,
}

pub(super) fn capture_layout(Capture { buffer, stream, stride, .. }: Capture) -> String {
    format!(
        "{}xfb_buffer = {buffer}, xfb_stride = {stride}",
        if stream > 0 { format!("stream = {stream}, ") } else { String::new() }
    )
}

impl Globals<'_> {
    /// `by_use` may give a type for an input, which is asked for once.
    pub(crate) fn variable(
        &mut self,
        slot: IoSlot,
        is_output: bool,
        by_use: impl FnOnce() -> Option<Scalar>,
    ) -> Variable {
        let has_vertices = match self.reflection.stage {
            Stage::TessControl => true,
            Stage::TessEval | Stage::Geometry => !is_output,
            Stage::Vertex | Stage::Fragment | Stage::Compute => false,
        };
        if let Location::Builtin(builtin) = slot.location() {
            return self.builtin(builtin, is_output, has_vertices);
        }
        let is_per_vertex = has_vertices && slot.location().is_varying();
        // GLSL allows only one interpolation at a location, so an input has that of the first component that is read.
        let is_split = is_output && slot.is_split(self.reflection, is_output);
        let lanes = match slot.location() {
            _ if is_split => 1,
            Location::Capture(_) => self.capture(slot).map_or(4, |capture| capture.words as usize),
            _ => 4,
        };
        let section = if is_output { Section::Outputs } else { Section::Inputs };
        let key = |component| (section, 8 * slot.location_index() as u32 + if is_split { component } else { 0 });
        // The next stage may declare the whole vector.
        for component in (0..4).filter(|&component| is_split && component != slot.component()) {
            self.declare(key(component), |this| {
                this.varying(IoSlot::new(slot.location(), component), true, 1, is_per_vertex, None)
            });
        }
        let declared =
            self.declare(key(slot.component()), |this| this.varying(slot, is_output, lanes, is_per_vertex, by_use()));
        Variable {
            name: declared.name.clone(),
            member: None,
            ty: declared.scalar.times(lanes),
            is_array: false,
            is_per_vertex,
        }
    }

    fn capture(&self, slot: IoSlot) -> Option<Capture> {
        slot.capture(&self.reflection.interface)
    }

    fn varying(
        &mut self,
        slot: IoSlot,
        is_output: bool,
        lanes: usize,
        is_per_vertex: bool,
        by_use: Option<Scalar>,
    ) -> Declaration {
        let (interface, names) = (&self.reflection.interface, &self.settings.names);
        let (side, names) = if is_output { ("out", &names.outputs) } else { ("in", &names.inputs) };
        let mut location = slot.host_location(interface, is_output);
        let (usual, scalar) = match slot.location() {
            Location::Target(target) => (format!("target{target}"), interface.target_types[target as usize].into()),
            Location::Generic(number) if !is_output => {
                (format!("in{number}"), by_use.unwrap_or(interface.input_types[number as usize].into()))
            }
            Location::Patch(vector) => (format!("patch_{side}{vector}"), Scalar::Float),
            _ => (format!("{side}{location}"), Scalar::Float),
        };
        let is_split = lanes == 1 && slot.location().is_varying();
        let usual = if is_split { format!("{usual}_{}", &"xyzw"[slot.component() as usize..][..1]) } else { usual };
        let is_own = matches!(slot.location(), Location::Generic(_) | Location::Target(_));
        let name = self.identifiers.add(names.get(&location).filter(|_| is_own), usual);
        match (slot.location(), self.target()) {
            (Location::Moved(_), Target::Uam) => self.notes.push(format!(
                "{name} is a legacy varying, which uam cannot name. Its neighbours must use that location too."
            )),
            // uam's own per-patch words start with the second vector.
            (Location::Patch(vector), Target::Uam) => {
                location = self.patch_location(&name, vector.checked_sub(1), is_output)
            }
            (Location::Patch(_), _) => location = self.patch_location(&name, Some(location), is_output),
            _ => {}
        }

        let mut layout = vec![format!("location = {location}")];
        layout.extend(is_split.then(|| format!("component = {}", slot.component())));
        if let (Location::Target(source), true) = (slot.location(), interface.dual_source) {
            layout.push(format!("index = {source}"));
        }
        let capture = self.capture(slot).filter(|_| is_output);
        layout.extend(capture.map(|capture| format!("{}, xfb_offset = {}", capture_layout(capture), capture.offset)));
        let (rate, vertices) = (self.rate(slot, is_output, scalar), if is_per_vertex { "[]" } else { "" });
        let text = format!("layout({}) {rate}{side} {} {name}{vertices};", layout.join(", "), scalar.times(lanes));
        Declaration { name, scalar, text }
    }

    /// The hardware keeps per-patch and per-vertex attributes apart, but in GLSL they share the locations. So a per-patch
    /// vector whose own is taken gets the highest that is free.
    fn patch_location(&mut self, name: &str, own: Option<u32>, is_output: bool) -> u32 {
        let interface = &self.reflection.interface;
        let (attributes, moved, captures) = match is_output {
            true => (interface.outputs, interface.moved_outputs, &interface.captures[..]),
            false => (interface.inputs, interface.moved_inputs, &[][..]),
        };
        let others = moved.into_iter().chain(captures.iter().map(|capture| capture.location)).flatten();
        let given = &mut self.patch_locations[usize::from(is_output)];
        let taken = others.fold(attributes.locations() | *given, |taken, at| taken | 1u32.wrapping_shl(at.into()));
        let Some(location) = own.into_iter().chain((0..LOCATIONS).rev()).find(|at| taken >> at & 1 == 0) else {
            self.lacks_locations = true;
            return 0;
        };
        *given |= 1 << location;
        self.notes.extend((own != Some(location)).then(|| {
            format!("{name} cannot have its own location. The other tessellation stage must use the same as here.")
        }));
        location
    }

    /// Whether a variable is per patch, or how it is interpolated.
    fn rate(&self, slot: IoSlot, is_output: bool, scalar: Scalar) -> &'static str {
        let interface = &self.reflection.interface;
        match slot.address() {
            Some((_, true)) => "patch ",
            _ if is_output || self.reflection.stage != Stage::Fragment => "",
            Some((address, _)) if interface.screen_linear.contains(address) => "noperspective ",
            Some((address, _)) if interface.flat.contains(address) || scalar != Scalar::Float => "flat ",
            _ => "",
        }
    }

    fn builtin(&mut self, builtin: Builtin, is_output: bool, has_vertices: bool) -> Variable {
        use Builtin::*;
        let (stage, is_vulkan) = (self.reflection.stage, self.target() == Target::Vulkan);
        let member = match builtin {
            Position => Some(".gl_Position"),
            PointSize => Some(".gl_PointSize"),
            ClipDistance => Some(".gl_ClipDistance"),
            _ => None,
        };
        let member = member.filter(|_| has_vertices);
        // The rest have SPIR-V's names.
        let (name, extension) = match builtin {
            _ if member.is_some() => (if is_output { "gl_out" } else { "gl_in" }, None),
            PrimitiveId if stage == Stage::Geometry && !is_output => ("gl_PrimitiveIDIn", None),
            InstanceIndex if !is_vulkan => ("gl_InstanceID", None),
            VertexIndex if !is_vulkan => ("gl_VertexID", None),
            BaseVertex => ("gl_BaseVertexARB", Some("GL_ARB_shader_draw_parameters")),
            BaseInstance => ("gl_BaseInstanceARB", Some("GL_ARB_shader_draw_parameters")),
            DrawIndex => ("gl_DrawIDARB", Some("GL_ARB_shader_draw_parameters")),
            SampleMask if !is_output => ("gl_SampleMaskIn", None),
            PatchVertices => ("gl_PatchVerticesIn", None),
            SubgroupLane if !is_vulkan => ("gl_SubGroupInvocationARB", Some("GL_ARB_shader_ballot")),
            SubgroupSize if !is_vulkan => ("gl_SubGroupSizeARB", Some("GL_ARB_shader_ballot")),
            SubgroupLane => ("gl_SubgroupInvocationID", Some("GL_KHR_shader_subgroup_basic")),
            SubgroupSize | SubgroupId => ("", Some("GL_KHR_shader_subgroup_basic")),
            Layer | ViewportIndex if is_output && stage != Stage::Geometry => {
                ("", Some("GL_ARB_shader_viewport_layer_array"))
            }
            _ => ("", None),
        };
        extension.into_iter().for_each(|extension| self.require(extension));
        let name = if name.is_empty() {
            format!("gl_{builtin:?}").replace("Id", "ID").replace("Workgroup", "WorkGroup")
        } else {
            name.into()
        };

        let is_unsigned = stage == Stage::Compute || matches!(builtin, SubgroupLane | SubgroupSize);
        let scalar = match builtin.component_type() {
            Type::F32 => Scalar::Float,
            Type::Bool => Scalar::Bool,
            _ if is_unsigned => Scalar::Uint,
            _ => Scalar::Int,
        };
        let lanes = if let Shape::Vector(lanes) = builtin.shape() { lanes as usize } else { 1 };
        Variable {
            name,
            member,
            ty: scalar.times(lanes),
            is_array: matches!(builtin.shape(), Shape::Array(_)),
            is_per_vertex: member.is_some(),
        }
    }
}
