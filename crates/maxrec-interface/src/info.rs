//! What a program uses.

use std::fmt;

use crate::Features;

data! {
    /// What a program uses after folding and lowering.
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Info {
        /// What the program does, whether the host or a fallback does it.
        pub uses: Uses,
        /// The host features that the module relies on.
        pub features: Features,
        /// The types through which the module reaches shared memory.
        pub shared_views: Views,
        /// It may discard its fragment.
        pub discards: bool,
        /// It may write to a storage buffer or an image.
        pub writes_memory: bool,
    }
}

bitflags::bitflags! {
    /// What a program does that hosts differ in. A conversion, an access or an atomic counts for each of its types.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Uses: u32 {
        /// Half precision.
        const FLOAT16 = 1 << 0;
        /// Double precision.
        const FLOAT64 = 1 << 1;
        /// 8-bit integers.
        const INT8 = 1 << 2;
        /// 16-bit integers.
        const INT16 = 1 << 3;
        /// 64-bit integers.
        const INT64 = 1 << 4;
        /// Atomics on 64-bit integers.
        const INT64_ATOMICS = 1 << 5;
        /// The wrapping increment, in shared memory.
        const SHARED_INCREMENT = 1 << 6;
        /// The wrapping decrement, in shared memory.
        const SHARED_DECREMENT = 1 << 7;
        /// The wrapping increment, in global memory or an image.
        const GLOBAL_INCREMENT = 1 << 8;
        /// The wrapping decrement, in global memory or an image.
        const GLOBAL_DECREMENT = 1 << 9;
        /// The atomic sum of floats.
        const FLOAT32_ATOMIC_ADD = 1 << 10;
        /// The atomic sum of pairs of halves.
        const FLOAT16_ATOMIC_ADD = 1 << 11;
        /// The atomic minimum of pairs of halves.
        const FLOAT16_ATOMIC_MIN = 1 << 12;
        /// The atomic maximum of pairs of halves.
        const FLOAT16_ATOMIC_MAX = 1 << 13;
        /// An FSWZADD that is not part of a derivative.
        const SWIZZLE_ADD = 1 << 14;
        /// The lane's number, or a mask that follows from it.
        const LANE = 1 << 15;
        /// Votes and ballots.
        const VOTE = 1 << 16;
        /// A shuffle that is not part of a derivative.
        const SHUFFLE = 1 << 17;
        /// Whether texels are resident.
        const SPARSE_RESIDENCY = 1 << 18;
        /// A clamp on a computed level of detail.
        const LOD_CLAMP = 1 << 19;
        /// The base vertex, the base instance or the draw's number.
        const DRAW_PARAMETERS = 1 << 20;
    }

    /// The element types through which a module reaches a memory. Each is a variable, and they alias.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Views: u32 {
        /// Words.
        const U32 = 1 << 0;
        /// Bytes.
        const U8 = 1 << 1;
        /// 16-bit integers.
        const U16 = 1 << 2;
        /// Pairs of words.
        const U32X2 = 1 << 3;
        /// Vectors of four words.
        const U32X4 = 1 << 4;
        /// 64-bit integers, for atomics.
        const U64 = 1 << 5;
        /// Floats, for atomics.
        const F32 = 1 << 6;
        /// Halves, for atomics.
        const F16 = 1 << 7;
    }
}

impl fmt::Display for Uses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        bitflags::parser::to_writer(self, f)
    }
}

impl fmt::Display for Views {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        bitflags::parser::to_writer(self, f)
    }
}
