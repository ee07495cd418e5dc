//! What drivers are known to get wrong.

use std::fmt;

bitflags::bitflags! {
    /// Bugs of a driver, which a module works around. The caller sets them: the library knows no vendor.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Workarounds: u32 {
        /// A barrier within control flow hangs (Intel). Such a workgroup runs in lockstep, which moves it out.
        const DIVERGENT_BARRIER = 1 << 0;
        /// A gather on a texel's edge picks other texels than Maxwell (AMD, Intel). It moves by 1/512 of a texel.
        const GATHER_ROUNDING = 1 << 1;
        /// A read past the end of a uniform buffer is not 0 (NVIDIA up to Pascal, and any driver without
        /// `robustBufferAccess2`). The module checks the offset.
        const CONSTANT_BOUNDS = 1 << 2;
        /// Float clamps are wrong (Intel on Windows). A maximum and a minimum stand in.
        const CLAMP = 1 << 3;
        /// `FrontFacing` is wrong when it is used directly (Intel on Windows). It goes through a float.
        const FRONT_FACING = 1 << 4;
        /// A computed index into a vector is wrong (Qualcomm). Selects stand in.
        const VECTOR_INDEX = 1 << 5;
        /// Demoting within control flow is wrong (AMD, Samsung). The fragment is killed when it ends.
        const DEMOTE = 1 << 6;
        /// Chains of bit-field operations, as in a byte swap, are wrong (NVIDIA). Shifts and masks stand in.
        const BIT_FIELDS = 1 << 7;
        /// Division loses precision under fast math (Metal). It is marked `NoContraction`.
        const FAST_DIVISION = 1 << 8;
        /// `Trunc` and `RoundEven` are wrong for doubles (lavapipe). Integer operations stand in.
        const DOUBLE_ROUNDING = 1 << 9;
        /// The tessellator makes only triangles (Metal). Isolines and points count as tessellation that the host lacks.
        const TESSELLATED_TRIANGLES = 1 << 10;
        /// A stage before the rasterizer must have its position in a block (Qualcomm).
        const POSITION_BLOCK = 1 << 11;
        /// A value that leaves a loop with no phi is lost in lanes that have left early (SwiftShader). It gets one.
        const LOOP_EXIT_VALUES = 1 << 12;
        /// The module is to become WGSL, which has no size of points and no coherent memory, among others.
        const WGSL = 1 << 13;
        /// `Exp2` and `Log2` of a NaN give a number (SwiftShader). A select gives the NaN.
        const EXP_LOG_NANS = 1 << 14;
        /// Memory has only unsigned atomics (GLSL). A signed 32-bit minimum or maximum loops round a compare-and-swap.
        const SIGNED_ATOMICS = 1 << 15;
    }
}

impl fmt::Display for Workarounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        bitflags::parser::to_writer(self, f)
    }
}
