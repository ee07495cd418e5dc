//! The encodings that a family can have.

/// Which of a family's encodings an instruction has. The views hide the differences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Form {
    /// The second source is a register.
    Reg,
    /// The second source is a constant.
    Const,
    /// The second source is a short immediate.
    Imm,
    /// The second source is a register, and the third a constant.
    RegConst,
    /// The second source is a 32-bit immediate.
    Imm32,
    /// The ordinary form of a family whose sources do not vary so.
    Only,
    /// `LEA.HI` of a register.
    HighReg,
    /// `LEA.HI` of a constant.
    HighConst,
    /// `SHF.R` by a register.
    RightReg,
    /// `SHF.R` by an immediate.
    RightImm,
    /// The handle is in a register.
    Bindless,
    /// A surface atomic whose handle is in the handle buffer.
    Bound,
    /// Compare-and-swap.
    Cas,
    /// Compare-and-swap on a surface whose handle is in the handle buffer.
    BoundCas,
    /// Compare-and-store.
    Cast,
    /// An access that also reports residency.
    Sparse,
}
