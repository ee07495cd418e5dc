//! What a renderer must know to bind and run a module.

use std::fmt;

use crate::{ConstantBuffer, Execution, Features, Image, Interface, Stage, StorageBuffer, Texture};

data! {
    /// What a renderer must know to bind and run a module. The entry point is always `main`.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Reflection {
        /// The program's stage.
        pub stage: Stage,
        /// Bytes from the program's start, header included, to the end of the last instruction that can be reached.
        pub code_bytes: u32,
        /// The Maxwell instructions that can be reached.
        pub instructions: u32,
        /// The uniform buffers to bind, by rising slot.
        pub constant_buffers: Vec<ConstantBuffer>,
        /// The storage buffers to bind.
        pub storage_buffers: Vec<StorageBuffer>,
        /// The textures to bind.
        pub textures: Vec<Texture>,
        /// The storage images to bind.
        pub images: Vec<Image>,
        /// What the module reads from and writes for its neighbours.
        pub interface: Interface,
        /// How the module is run.
        pub execution: Execution,
        /// What the module uses.
        pub info: Info,
        /// Where the module may differ from the hardware: the first instruction for each kind.
        pub approximations: Vec<Approximation>,
    }

    /// What a program uses after folding and lowering.
    #[derive(Copy, Default)]
    #[non_exhaustive]
    pub struct Info {
        /// The host features that the module relies on.
        pub features: Features,
        /// It may discard its fragment.
        pub discards: bool,
        /// It may write to a storage buffer or an image.
        pub writes_memory: bool,
    }

    /// A place where a module may differ from the hardware.
    #[derive(Copy)]
    #[non_exhaustive]
    pub struct Approximation {
        /// How it may differ.
        pub kind: ApproximationKind,
        /// The instruction's address, in bytes from the first word after the program header.
        pub address: u32,
    }

    /// How a module may differ from the hardware.
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum ApproximationKind {
        /// The host decides whether denormals are flushed.
        Denormals,
        /// The host may round a multiply-add twice.
        UnfusedMultiplyAdd,
        /// The host may lose the sign of a zero, an infinity or a NaN.
        FloatSpecials,
        /// The host has fewer than 32 lanes here, so a warp operation sees only those.
        NarrowWarp,
        /// An index into an array of handles is taken to be the same in all lanes.
        UniformIndex,
        /// The guest does not know the length of an array of handles or pointers, so a usual one is assumed.
        ArrayLength,
        /// A fragment's position or point coordinate is taken at the pixel's centre, not where it was asked for.
        PixelCentre,
        /// Lanes of a quad that control has parted from are not turned back on.
        QuadLanes,
        /// A texture operand has no equal on the host, and is dropped or only approached.
        TextureOperand,
        /// A value that the host does not expose reads as a fixed one.
        FixedValue,
        /// A barrier has no equal on the host, and is made stronger or left out.
        Barrier,
        /// No public source gives the instruction's meaning, so the best-supported reading is used.
        UnconfirmedMeaning,
        /// The components of one input vector differ in their interpolation, and the host may give them all the same.
        MixedInterpolation,
    }
}

impl Approximation {
    /// Adds an approximation of the instruction at `address` to a list, which keeps only the first of each kind.
    pub fn note(list: &mut Vec<Self>, kind: ApproximationKind, address: u32) {
        if list.iter().all(|known| known.kind != kind) {
            list.push(Self { kind, address });
        }
    }
}

impl fmt::Display for ApproximationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Denormals => "the host decides whether denormals are flushed",
            Self::UnfusedMultiplyAdd => "the host may round a multiply-add twice",
            Self::FloatSpecials => "the host may lose signed zeros, infinities and NaNs",
            Self::NarrowWarp => "a warp operation sees fewer than 32 lanes",
            Self::UniformIndex => "a handle's index is taken to be the same in all lanes",
            Self::ArrayLength => "an array of handles or pointers is assumed to have a usual length",
            Self::PixelCentre => "a position is taken at the pixel's centre",
            Self::QuadLanes => "lanes of a quad that control has parted from stay off",
            Self::TextureOperand => "a texture operand has no equal on the host",
            Self::FixedValue => "a value that the host does not expose reads as a fixed one",
            Self::Barrier => "a barrier has no equal on the host",
            Self::UnconfirmedMeaning => "no public source confirms this instruction's meaning",
            Self::MixedInterpolation => "the host may interpolate all components of a vector alike",
        })
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at address {:#x}: {}", self.address, self.kind)
    }
}
