//! Where naga's SPIR-V front end departs from Vulkan's rules. Every stage asks here, by the name of the departure.

use crate::Profile;

bitflags::bitflags! {
    /// What a module must keep to beyond Vulkan's rules. naga's dialect has all of these.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Dialect: u16 {
        /// Some operations are misread or refused, which the pass `naga` rewrites or reports.
        const FEWER_OPERATIONS = 1 << 0;
        /// There are no subgroups.
        const NO_SUBGROUPS = 1 << 1;
        /// A sampler is bound apart from its texture.
        const SEPARATE_SAMPLERS = 1 << 2;
        /// There are no arrays of descriptors, so each element has a binding.
        const NO_DESCRIPTOR_ARRAYS = 1 << 3;
        /// An operation is signed as its operands' types are, whatever its opcode says.
        const SIGN_BY_TYPE = 1 << 4;
        /// No float constant is infinite or a NaN.
        const FINITE_CONSTANTS = 1 << 5;
        /// A loop's continue block is read before its body, so it may use only its own phis.
        const PHIS_IN_CONTINUE = 1 << 6;
        /// A vertex stage must write a position.
        const POSITION_REQUIRED = 1 << 7;
        /// The type of a layered image's coordinates without the layer must be declared, or naga panics.
        const PLANE_COORDINATE_TYPE = 1 << 8;
        /// No two literals of a switch lead to one case, or naga may write it back as invalid SPIR-V.
        const ONE_LITERAL_FOR_EACH_CASE = 1 << 9;
        /// A block has no gap before its first member, which some shading languages cannot state.
        const BLOCKS_FROM_ZERO = 1 << 10;
    }
}

impl Profile {
    /// The dialect of its modules.
    #[doc(hidden)]
    #[inline]
    pub fn dialect(&self) -> Dialect {
        if self.portable { Dialect::all() } else { Dialect::empty() }
    }
}
