//! Where a module may differ from the hardware.

use std::fmt;

use crate::Features;

data! {
    /// A place where a module may differ from the hardware.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let translation = translator.translate(&request, &guest, &maxrec::Profile::mobile())?;
    /// for approximation in &translation.reflection.approximations {
    ///     // Here the host decides about denormals, which is not worth a line in a player's log.
    ///     assert!(approximation.kind.is_slight(), "{approximation}");
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Copy)]
    #[non_exhaustive]
    pub struct Approximation {
        /// How it may differ.
        pub kind: ApproximationKind,
        /// The instruction's address, in bytes from the first word after the program header.
        pub address: u32,
        /// The features that the host lacks and that no fallback replaces exactly, if they are the cause.
        #[cfg_attr(feature = "serde", serde(default))]
        pub lacking: Features,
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
        /// Arithmetic on doubles is done in single precision.
        SinglePrecision,
        /// A 64-bit atomic is made of 32-bit accesses, which is right only while no other invocation uses the place.
        SplitAtomic,
        /// The host has less shared memory than the program asks for, so addresses past its end are clamped.
        SharedMemory,
        /// The host has no equal of an output, which is dropped or only approached.
        DroppedOutput,
        /// The host needs the format of an image, and the guest does not know it. It is taken to have four words.
        ImageFormat,
        /// Loops end when [`Options::loop_budget`](crate::Options::loop_budget) is spent.
        LoopBudget,
        /// A pointer that cannot be traced reaches only the buffers that are bound.
        BoundBuffers,
        /// A stage that links backwards keeps an output that moves the legacy varyings.
        Linking,
        /// The register of an indirect branch may have a value that was not foreseen, which takes the last target.
        BranchTargets,
        /// [`Options::relaxed`](crate::Options::relaxed) lets the driver fuse and simplify floats.
        RelaxedFloats,
        /// The host has no fragment interlock, so fragments enter the critical section together.
        Interlock,
        /// The host does not promise to round to the nearest.
        Rounding,
        /// Emulated tessellation drops the primitives that are past [`DrawCall::tessellation_bytes`](crate::DrawCall).
        TessellationRoom,
        /// The host has no coherent memory, so other invocations may see an access late.
        Coherence,
        /// An input is interpolated near the place that was asked for, and not at it.
        Interpolation,
    }
}

impl ApproximationKind {
    /// Whether it concerns only the last bits of results, or unusual values.
    pub fn is_slight(self) -> bool {
        use ApproximationKind::*;
        matches!(self, Denormals | UnfusedMultiplyAdd | FloatSpecials | PixelCentre | Rounding | RelaxedFloats)
    }
}

impl Approximation {
    /// Adds an approximation of the instruction at `address` to a list, unless it was the last to be added.
    #[doc(hidden)]
    pub fn note(list: &mut Vec<Self>, kind: ApproximationKind, address: u32, lacking: Features) {
        let new = Self { kind, address, lacking };
        if list.last() != Some(&new) {
            list.push(new);
        }
    }

    /// Whether the cause is something that the host lacks, and for which no exact fallback exists.
    pub fn is_hosts_limit(&self) -> bool {
        !self.lacking.is_empty() || matches!(self.kind, ApproximationKind::NarrowWarp | ApproximationKind::SharedMemory)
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
            Self::SinglePrecision => "doubles are computed in single precision",
            Self::SplitAtomic => "a 64-bit atomic is not atomic as a whole",
            Self::SharedMemory => "the host has less shared memory than the program asks for",
            Self::DroppedOutput => "an output has no equal on the host",
            Self::ImageFormat => "an image is assumed to have four words to a texel",
            Self::BoundBuffers => "a pointer reaches only the buffers that are bound",
            Self::Linking => "the next stage must be linked to this one's outputs",
            Self::LoopBudget => "a loop may be cut short",
            Self::BranchTargets => "an indirect branch may have targets that were not found",
            Self::RelaxedFloats => "the driver may fuse and simplify floats, as was asked",
            Self::Interlock => "fragments do not wait for each other",
            Self::Rounding => "the host may round towards zero",
            Self::TessellationRoom => "tessellated primitives past the draw's scratch memory are dropped",
            Self::Coherence => "other invocations may see an access late",
            Self::Interpolation => "an input is interpolated at another place",
            Self::MixedInterpolation => "the host may interpolate all components of a vector alike",
        })
    }
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at address {:#x}: {}", self.address, self.kind)?;
        if self.lacking.is_empty() { Ok(()) } else { write!(f, ", for lack of {}", self.lacking) }
    }
}
