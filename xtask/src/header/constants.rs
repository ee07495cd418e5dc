//! The header's constants, from the values that they stand for.

use std::collections::BTreeMap;

use heck::ToShoutySnakeCase;
// C keeps the names that these types had.
use maxrec_interface::{ConservativeDepth as DepthPromise, Workarounds as Faults, *};
use serde::Deserialize;
use serde::de::value::{Error, U32Deserializer};

pub(super) struct Constant {
    pub(super) name: String,
    pub(super) rust_name: String,
    pub(super) value: String,
}

impl Constant {
    fn new(prefix: &str, rust_name: &str, value: String) -> Self {
        let name = rust_name.to_shouty_snake_case();
        Self { name: format!("MAXREC_{prefix}_{name}"), rust_name: rust_name.into(), value }
    }
}

macro_rules! variants {
    ($($ty:ident $prefix:literal),*) => {[$({
        let all = (0..).map_while(|index| $ty::deserialize(U32Deserializer::<Error>::new(index)).ok());
        (stringify!($ty), all.map(|it| Constant::new($prefix, &format!("{it:?}"), (it as u32).to_string())).collect())
    }),*]};
}

macro_rules! flags {
    ($($ty:ident $prefix:literal),*) => {[$({
        let all = $ty::all().iter_names();
        (stringify!($ty), all.map(|(name, it)| Constant::new($prefix, name, format!("{:#x}", it.bits()))).collect())
    }),*]};
}

macro_rules! addresses {
    ($($name:ident)*) => { [$(Constant::new("ADDRESS", stringify!($name), format!("{:#x}", attribute::$name))),*] };
}

/// The constants of each C type, which is named without its `Maxrec`.
pub(super) fn by_type() -> BTreeMap<&'static str, Vec<Constant>> {
    let variants = variants!(
        ApproximationKind "APPROXIMATION", AttributeType "ATTRIBUTE", Comparison "COMPARISON", DepthPromise "DEPTH",
        DrawParameter "DRAW", ImageFormat "FORMAT", InputTopology "INPUT", Layout "LAYOUT", NumberType "NUMBER", Scaling "SCALING", OutputTopology "OUTPUT",
        Parameter "PARAMETER", SpirvVersion "SPIRV", Stage "STAGE", Supply "SUPPLY", TessellationDomain "DOMAIN",
        TessellationOutput "TESSELLATION", TessellationSpacing "SPACING", TextureKind "TEXTURE",
        PrimitiveTopology "TOPOLOGY", VertexNumber "VERTEX"
    );
    let flags =
        flags!(Access "ACCESS", Faults "FAULT", Stages "STAGES", TextureClasses "CLASS", Uses "USES", Views "VIEW");
    let addresses = addresses!(
        PRIMITIVE_ID LAYER VIEWPORT_INDEX POINT_SIZE POSITION GENERIC GENERIC_END COLORS CLIP_DISTANCE POINT_COORD FOG
        TESS_COORD INSTANCE_ID VERTEX_ID TEXTURE_COORDS VIEWPORT_MASK FRONT_FACING END PATCH_OUTER PATCH_INNER PATCH_GENERIC
    );
    let features = Features::all().iter_names();
    let features = features.map(|(name, it)| Constant::new("FEATURE", name, it.bits().ilog2().to_string()));
    variants
        .into_iter()
        .chain(flags)
        .chain([("Feature", features.collect()), ("AttributeAddress", addresses.into())])
        .collect()
}
