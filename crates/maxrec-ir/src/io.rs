//! The inputs and outputs of a program: generic vectors, colour targets and one table of built-ins.

use maxrec_interface::{Attributes, attribute};

use crate::Type;
use crate::immediate::{Immediate, Syntax, wrapper};

/// How the components of a built-in are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One value.
    Scalar,
    /// A vector of so many.
    Vector(u32),
    /// An array of so many.
    Array(u32),
}

struct Row {
    name: &'static str,
    /// The operand of SPIR-V's `BuiltIn` decoration.
    spirv: u32,
    ty: Type,
    shape: Shape,
    /// Its address among the attributes. Those from `attribute::END` up are per patch.
    address: Option<u32>,
}

const PATCH: u32 = attribute::END;

macro_rules! builtins {
    ($(
        $(#[$doc:meta])*
        $variant:ident $name:literal $spirv:literal $ty:ident $shape:ident $(($count:literal))? $(at $address:expr)?;
    )*) => {
        /// An input or output with a fixed meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Builtin {
            $($(#[$doc])* $variant,)*
        }

        impl Builtin {
            /// Every built-in.
            #[doc(hidden)]
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            const ROWS: &[Row] = &[$(Row {
                name: $name,
                spirv: $spirv,
                ty: Type::$ty,
                shape: Shape::$shape$(($count))?,
                address: [$(Some($address),)? None][0],
            }),*];
        }
    };
}

builtins! {
    /// A vertex's position in clip space.
    Position "position" 0 F32 Vector(4) at attribute::POSITION;
    /// A fragment's x, y, depth and 1 / w.
    FragCoord "frag_coord" 15 F32 Vector(4) at attribute::POSITION;
    /// The size of a point.
    PointSize "point_size" 1 F32 Scalar at attribute::POINT_SIZE;
    /// The distances to the clip planes.
    ClipDistance "clip_distance" 3 F32 Array(8) at attribute::CLIP_DISTANCE;
    /// The primitive's number.
    PrimitiveId "primitive_id" 7 U32 Scalar at attribute::PRIMITIVE_ID;
    /// The layer that is drawn to.
    Layer "layer" 9 U32 Scalar at attribute::LAYER;
    /// The viewport that is drawn to.
    ViewportIndex "viewport_index" 10 U32 Scalar at attribute::VIEWPORT_INDEX;
    /// The position within a point.
    PointCoord "point_coord" 16 F32 Vector(2) at attribute::POINT_COORD;
    /// The instance's number, with the base instance.
    InstanceIndex "instance_index" 43 U32 Scalar at attribute::INSTANCE_ID;
    /// The vertex's number, with the base vertex.
    VertexIndex "vertex_index" 42 U32 Scalar at attribute::VERTEX_ID;
    /// The position within a patch. Only u and v are attributes.
    TessCoord "tess_coord" 13 F32 Vector(3) at attribute::TESS_COORD;
    /// Whether the primitive faces the front.
    FrontFacing "front_facing" 17 Bool Scalar at attribute::FRONT_FACING;
    /// The outer tessellation levels.
    TessLevelOuter "tess_level_outer" 11 F32 Array(4) at PATCH + attribute::PATCH_OUTER;
    /// The inner tessellation levels.
    TessLevelInner "tess_level_inner" 12 F32 Array(2) at PATCH + attribute::PATCH_INNER;
    /// One bit for each viewport that is drawn to.
    ViewportMask "viewport_mask" 5253 U32 Array(1) at attribute::VIEWPORT_MASK;
    /// The draw's first vertex.
    BaseVertex "base_vertex" 4424 U32 Scalar;
    /// The draw's number within a multi-draw.
    DrawIndex "draw_index" 4426 U32 Scalar;
    /// The draw's first instance.
    BaseInstance "base_instance" 4425 U32 Scalar;
    /// A fragment's written depth.
    FragDepth "frag_depth" 22 F32 Scalar;
    /// The covered samples.
    SampleMask "sample_mask" 20 U32 Array(1);
    /// The sample's number.
    SampleId "sample_id" 18 U32 Scalar;
    /// The sample's position within the pixel, from 0 to 1.
    SamplePosition "sample_position" 19 F32 Vector(2);
    /// Whether the lane started as a helper.
    HelperInvocation "helper_invocation" 23 Bool Scalar;
    /// The invocation's number within a patch or for a primitive.
    InvocationId "invocation_id" 8 U32 Scalar;
    /// The number of vertices in an input patch.
    PatchVertices "patch_vertices" 14 U32 Scalar;
    /// The invocation's position in its workgroup.
    LocalInvocationId "local_invocation_id" 27 U32 Vector(3);
    /// The invocation's number in its workgroup.
    LocalInvocationIndex "local_invocation_index" 29 U32 Scalar;
    /// The workgroup's position in the dispatch.
    WorkgroupId "workgroup_id" 26 U32 Vector(3);
    /// The lane's number in the host's subgroup.
    SubgroupLane "subgroup_lane" 41 U32 Scalar;
    /// The lanes of the host's subgroup.
    SubgroupSize "subgroup_size" 36 U32 Scalar;
    /// The subgroup's number in its workgroup.
    SubgroupId "subgroup_id" 40 U32 Scalar;
    /// The workgroups of the dispatch.
    NumWorkgroups "num_workgroups" 24 U32 Vector(3);
}

impl Shape {
    /// The number of components.
    pub const fn components(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(count) | Self::Array(count) => count,
        }
    }
}

impl Builtin {
    const fn row(self) -> &'static Row {
        &Self::ROWS[self as usize]
    }

    /// The name in the text form.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// The operand of SPIR-V's `BuiltIn` decoration.
    #[doc(hidden)]
    pub const fn spirv(self) -> u32 {
        self.row().spirv
    }

    /// The type of a component.
    pub const fn component_type(self) -> Type {
        self.row().ty
    }

    /// How the components are arranged.
    #[doc(hidden)]
    pub const fn shape(self) -> Shape {
        self.row().shape
    }
}

/// What an [`IoSlot`] is a component of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// The generic vector at a location below 32.
    Generic(u32),
    /// The per-patch vector at a location below 32.
    Patch(u32),
    /// A colour target below 8.
    Target(u32),
    /// A legacy varying, by its index in [`attribute::MOVED`]. It takes a free location.
    #[doc(alias = "legacy varying")]
    Moved(u32),
    /// One of the first 32 of the interface's captures that are copies.
    Capture(u32),
    /// A built-in.
    Builtin(Builtin),
}

impl Location {
    /// The vector that stands in for the layer and the viewport.
    #[doc(hidden)]
    pub const LAYER: Self = Self::Moved(attribute::MOVED.len() as u32 - 1);

    /// Whether it passes from stage to stage at a location.
    #[inline]
    pub const fn is_varying(self) -> bool {
        matches!(self, Self::Generic(_) | Self::Moved(_))
    }
}

/// One component of an input or an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IoSlot(u32);

const FIRST_PATCH: u32 = 32;
const FIRST_TARGET: u32 = 64;
const FIRST_LEGACY: u32 = 72;
const FIRST_CAPTURE: u32 = 88;
const FIRST_BUILTIN: u32 = 120;

impl IoSlot {
    /// The number of locations.
    #[doc(hidden)]
    pub const LOCATIONS: usize = FIRST_BUILTIN as usize + Builtin::ALL.len();

    /// A component of a location.
    #[inline]
    pub const fn new(location: Location, component: u32) -> Self {
        let index = match location {
            Location::Generic(location) => location % 32,
            Location::Patch(location) => FIRST_PATCH + location % 32,
            Location::Target(target) => FIRST_TARGET + target % 8,
            Location::Moved(index) => FIRST_LEGACY + index % 16,
            Location::Capture(index) => FIRST_CAPTURE + index % 32,
            Location::Builtin(builtin) => FIRST_BUILTIN + builtin as u32,
        };
        Self(index << 3 | (component % 8))
    }

    /// A component of a built-in.
    #[inline]
    pub const fn builtin(builtin: Builtin, component: u32) -> Self {
        Self::new(Location::Builtin(builtin), component)
    }

    /// [`Immediate::encode`], in a constant.
    #[doc(hidden)]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// A component of a colour target.
    #[inline]
    pub const fn target(target: u32, component: u32) -> Self {
        Self::new(Location::Target(target), component)
    }

    /// The slot at an address of the attribute space, or of the per-patch space, if SPIR-V has one for it.
    #[inline]
    pub fn attribute(address: u32, per_patch: bool) -> Option<Self> {
        let component = address / 4 % 4;
        match (address, per_patch) {
            (attribute::END.., _) => None,
            (attribute::GENERIC..attribute::GENERIC_END, false) => {
                Some(Self::new(Location::Generic((address - attribute::GENERIC) / 16), component))
            }
            (_, false) if Attributes::LEGACY.contains(address) => {
                let first = if address == attribute::FOG { address } else { address & !15 };
                let index = attribute::MOVED.iter().position(|&moved| moved == first)?;
                Some(Self::new(Location::Moved(index as u32), (address - first) / 4))
            }
            (attribute::PATCH_GENERIC..0x210, true) => Some(Self::new(Location::Patch(address / 16 - 1), component)),
            _ => {
                let address = address + if per_patch { PATCH } else { 0 };
                Builtin::ALL.iter().find_map(|&builtin| {
                    let component = address.checked_sub(builtin.row().address?)? / 4;
                    (component < builtin.shape().components()).then(|| Self::builtin(builtin, component))
                })
            }
        }
    }

    /// The inverse of [`attribute`](Self::attribute): the address, and whether it is per patch.
    #[inline]
    pub fn address(self) -> Option<(u32, bool)> {
        let first = match self.location() {
            Location::Generic(location) => attribute::GENERIC + 16 * location,
            Location::Patch(location) => PATCH + 16 * (location + 1),
            Location::Moved(index) => attribute::MOVED[index as usize],
            Location::Target(_) | Location::Capture(_) => return None,
            Location::Builtin(builtin) => builtin.row().address?,
        };
        Some((first % PATCH + 4 * self.component(), first >= PATCH))
    }

    /// What it is a component of.
    #[inline]
    pub fn location(self) -> Location {
        match self.location_index() as u32 {
            index @ ..FIRST_PATCH => Location::Generic(index),
            index @ FIRST_PATCH..FIRST_TARGET => Location::Patch(index - FIRST_PATCH),
            index @ FIRST_TARGET..FIRST_LEGACY => Location::Target(index - FIRST_TARGET),
            index @ FIRST_LEGACY..FIRST_CAPTURE => Location::Moved(index - FIRST_LEGACY),
            index @ FIRST_CAPTURE..FIRST_BUILTIN => Location::Capture(index - FIRST_CAPTURE),
            index => Location::Builtin(Builtin::ALL[(index - FIRST_BUILTIN) as usize]),
        }
    }

    /// A number for its location, below [`LOCATIONS`](Self::LOCATIONS).
    #[doc(hidden)]
    #[inline]
    pub fn location_index(self) -> usize {
        (self.0 as usize >> 3).min(Self::LOCATIONS - 1)
    }

    /// Which component it is.
    #[inline]
    pub const fn component(self) -> u32 {
        self.0 & 7
    }

    /// The bits that it has if nothing supplies it: those of (0, 0, 0, 1).
    #[inline]
    pub fn default_bits(self) -> u32 {
        if self.component() == 3 && !matches!(self.location(), Location::Builtin(Builtin::ClipDistance)) {
            1f32.to_bits()
        } else {
            0
        }
    }
}

wrapper!(IoSlot, Syntax::IoSlot);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attribute_keeps_its_address() {
        for per_patch in [false, true] {
            let slots = (0..attribute::END).step_by(4).filter_map(|at| Some((at, IoSlot::attribute(at, per_patch)?)));
            let mut count = 0;
            for (address, slot) in slots {
                assert_eq!(slot.address(), Some((address, per_patch)));
                count += 1;
            }
            assert!(count > 128);
        }
    }
}
