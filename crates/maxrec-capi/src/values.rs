//! The small values that structs are made of. None of them will grow.

use std::array;

use maxrec::{Attributes, Binding, ConstantWord, Features, Tessellation};

use crate::convert::{FromC, ToC, field};
use crate::error::Result;
use crate::none::MAXREC_NONE;

/// False if 0, else true.
pub type MaxrecBool = u32;
pub type MaxrecAccess = u32;
pub type MaxrecApproximationKind = u32;
/// The address of an attribute component, in bytes.
pub type MaxrecAttributeAddress = u32;
pub type MaxrecAttributeType = u32;
pub type MaxrecComparison = u32;
pub type MaxrecDepthPromise = u32;
pub type MaxrecDrawParameter = u32;
pub type MaxrecFaults = u32;
/// The number of one bit of `MaxrecFeatures`.
pub type MaxrecFeature = u32;
pub type MaxrecImageFormat = u32;
pub type MaxrecInputTopology = u32;
pub type MaxrecLayout = u32;
pub type MaxrecNumberType = u32;
pub type MaxrecOutputTopology = u32;
pub type MaxrecParameter = u32;
pub type MaxrecPrimitiveTopology = u32;
pub type MaxrecScaling = u32;
pub type MaxrecSpirvVersion = u32;
pub type MaxrecStage = u32;
pub type MaxrecStages = u32;
pub type MaxrecSupply = u32;
pub type MaxrecTessellationDomain = u32;
pub type MaxrecTessellationOutput = u32;
pub type MaxrecTessellationSpacing = u32;
pub type MaxrecTextureClasses = u32;
pub type MaxrecTextureKind = u32;
pub type MaxrecUses = u32;
pub type MaxrecVertexNumber = u32;
pub type MaxrecViews = u32;

/// A descriptor set and a binding in it. An optional one is absent if its set is `MAXREC_NONE`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecBinding {
    pub set: u32,
    pub binding: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecConstantWord {
    pub slot: u32,
    pub offset: u32,
}

/// A set of attribute components.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MaxrecAttributes {
    /// Bit `n`, lowest word first, stands for the byte address `4 * n`.
    pub words: [u32; 8],
}

/// The tessellator's mode. An optional one is absent if its domain is `MAXREC_NONE`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecTessellation {
    pub domain: MaxrecTessellationDomain,
    pub spacing: MaxrecTessellationSpacing,
    pub output: MaxrecTessellationOutput,
}

/// A set of features.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecFeatures {
    /// One bit for each `MaxrecFeature`, lowest word first.
    pub words: [u32; 4],
}

impl ToC<MaxrecBinding> for Binding {
    fn to_c(&self) -> MaxrecBinding {
        MaxrecBinding { set: self.set, binding: self.binding }
    }
}

impl ToC<MaxrecBinding> for Option<Binding> {
    fn to_c(&self) -> MaxrecBinding {
        self.unwrap_or(Binding { set: MAXREC_NONE, binding: MAXREC_NONE }).to_c()
    }
}

impl FromC<MaxrecBinding> for Option<Binding> {
    fn from_c(MaxrecBinding { set, binding }: MaxrecBinding) -> Result<Self> {
        Ok((set != MAXREC_NONE).then_some(Binding { set, binding }))
    }
}

impl ToC<MaxrecConstantWord> for ConstantWord {
    fn to_c(&self) -> MaxrecConstantWord {
        MaxrecConstantWord { slot: self.slot.into(), offset: self.offset }
    }
}

impl FromC<MaxrecConstantWord> for ConstantWord {
    fn from_c(word: MaxrecConstantWord) -> Result<Self> {
        Ok(Self { slot: field(word.slot, "slot")?, offset: word.offset })
    }
}

impl ToC<MaxrecAttributes> for Attributes {
    fn to_c(&self) -> MaxrecAttributes {
        MaxrecAttributes { words: self.words() }
    }
}

impl FromC<MaxrecAttributes> for Attributes {
    fn from_c(set: MaxrecAttributes) -> Result<Self> {
        Ok(Self::from_words(set.words))
    }
}

impl ToC<MaxrecTessellation> for Option<Tessellation> {
    fn to_c(&self) -> MaxrecTessellation {
        MaxrecTessellation {
            domain: self.map(|it| it.domain).to_c(),
            spacing: self.map(|it| it.spacing).to_c(),
            output: self.map(|it| it.output).to_c(),
        }
    }
}

impl ToC<MaxrecTessellation> for Tessellation {
    fn to_c(&self) -> MaxrecTessellation {
        Some(*self).to_c()
    }
}

impl FromC<MaxrecTessellation> for Tessellation {
    fn from_c(MaxrecTessellation { domain, spacing, output }: MaxrecTessellation) -> Result<Self> {
        Ok(Self { domain: FromC::from_c(domain)?, spacing: FromC::from_c(spacing)?, output: FromC::from_c(output)? })
    }
}

impl ToC<MaxrecFeatures> for Features {
    fn to_c(&self) -> MaxrecFeatures {
        MaxrecFeatures { words: array::from_fn(|index| (self.bits() >> (32 * index)) as u32) }
    }
}

impl MaxrecFeatures {
    pub(crate) fn bits(self) -> u128 {
        self.words.iter().rfold(0, |bits, &word| bits << 32 | u128::from(word))
    }
}

/// Features that only a newer library knows are dropped: a host may have more than a module uses.
impl FromC<MaxrecFeatures> for Features {
    fn from_c(set: MaxrecFeatures) -> Result<Self> {
        Ok(Self::from_bits_truncate(set.bits()))
    }
}

/// Whether a set holds a component.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_attributes_contain(set: MaxrecAttributes, address: MaxrecAttributeAddress) -> bool {
    Attributes::from_words(set.words).contains(address)
}

/// Reads the argument of the 3D engine's method 0x320. The domain is `MAXREC_NONE` if a field is reserved.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_tessellation_from_method(word: u32) -> MaxrecTessellation {
    Tessellation::from_method(word).to_c()
}
