//! The immediates of memory accesses: which memory, how many bytes, and through which type.

use maxrec_interface::{Features, Uses, Views};

use crate::immediate::{Immediate, Syntax, wrapper};

/// The size of a load or a store, and whether other invocations matter to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Width(u32);
wrapper!(Width, Syntax::Names(&[("byte", 7, 1), ("half", 7, 2), ("pair", 7, 3), ("quad", 7, 4), ("coherent", 8, 8)]));

impl Width {
    /// 32 bits.
    pub const WORD: Self = Self(View::U32 as u32);
    /// 8 bits.
    pub const BYTE: Self = Self(View::U8 as u32);
    /// 16 bits.
    pub const HALF: Self = Self(View::U16 as u32);
    /// Two words.
    pub const PAIR: Self = Self(View::U32x2 as u32);
    /// Four words.
    pub const QUAD: Self = Self(View::U32x4 as u32);

    /// The view whose elements have this size.
    #[inline]
    pub const fn view(self) -> View {
        View::ALL[self.0 as usize & 7]
    }

    /// The size in bytes.
    #[inline]
    pub const fn bytes(self) -> u32 {
        self.view().bytes()
    }

    /// What a program with such an access uses.
    pub const fn uses(self) -> Uses {
        match self.view() {
            View::U8 => Uses::INT8,
            View::U16 => Uses::INT16,
            _ => Uses::empty(),
        }
    }

    /// This size, for an access that must see or be seen by other invocations if `coherent` is set.
    #[inline]
    pub const fn coherent_if(self, coherent: bool) -> Self {
        Self(self.0 & 7 | (coherent as u32) << 3)
    }

    /// Whether the access must see or be seen by other invocations.
    #[inline]
    pub const fn is_coherent(self) -> bool {
        self.0 & 8 != 0
    }
}

/// A memory that is addressed from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Space {
    /// The invocation's own.
    Local,
    /// The workgroup's.
    Shared,
    /// The host's device addresses.
    Device,
    /// One of the program's storage buffers.
    Buffer(u32),
}

const SPACE: u32 = 0xffff;
const LOCAL: (&str, u32, u32) = ("local", SPACE, SPACE);
const SHARED: (&str, u32, u32) = ("shared", SPACE, SPACE - 1);
const DEVICE: (&str, u32, u32) = ("device", SPACE, SPACE - 2);

impl Immediate for Space {
    const SYNTAX: Syntax = Syntax::Names(&[LOCAL, SHARED, DEVICE]);

    #[inline]
    fn encode(self) -> u32 {
        match self {
            Self::Local => LOCAL.2,
            Self::Shared => SHARED.2,
            Self::Device => DEVICE.2,
            Self::Buffer(index) => index & SPACE,
        }
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        match !bits & SPACE {
            0 => Self::Local,
            1 => Self::Shared,
            2 => Self::Device,
            _ => Self::Buffer(bits & SPACE),
        }
    }
}

/// A space, seen as an array of one type. Its immediate can also be read as the [`Space`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Array(pub Space, pub View);

macro_rules! views {
    ($(
        $(#[$doc:meta])*
        $view:ident $name:literal $flag:ident $bytes:literal [$($buffer:ident)*] [$($shared:ident)*];
    )*) => {
        /// The type of the elements through which a memory is reached.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum View {
            $($(#[$doc])* $view,)*
        }

        impl View {
            /// Every view, in the order of its number.
            pub const ALL: &[Self] = &[$(Self::$view),*];

            /// The size of an element.
            #[inline]
            pub const fn bytes(self) -> u32 {
                [$($bytes),*][self as usize]
            }

            /// Its flag in a reflection.
            #[inline]
            pub const fn flag(self) -> Views {
                [$(Views::$flag),*][self as usize]
            }

            /// The features that a host needs to see a space this way.
            #[inline]
            pub const fn features(self, space: Space) -> Features {
                // A device pointer is made by a cast, which the storage features alone do not allow.
                let cast = match (self, space) {
                    (Self::U8, Space::Device) => Features::INT8,
                    (Self::U16, Space::Device) => Features::INT16,
                    _ => Features::empty(),
                };
                match (self, space) {
                    (_, Space::Local) => Features::empty(),
                    $(
                        (Self::$view, Space::Buffer(_) | Space::Device) => cast$(.union(Features::$buffer))*,
                        (Self::$view, _) => Features::empty()$(.union(Features::$shared))*,
                    )*
                }
            }
        }

        const ARRAY_NAMES: &[(&str, u32, u32)] =
            &[LOCAL, SHARED, DEVICE, $(($name, !SPACE, (View::$view as u32) << 16)),*];
    };
}

views! {
    /// Words.
    U32 "u32" U32 4 [] [];
    /// Bytes.
    U8 "u8" U8 1 [STORAGE_8BIT] [WORKGROUP_LAYOUT WORKGROUP_8BIT];
    /// 16-bit integers.
    U16 "u16" U16 2 [STORAGE_16BIT] [WORKGROUP_LAYOUT WORKGROUP_16BIT];
    /// Pairs of words.
    U32x2 "u32x2" U32X2 8 [] [WORKGROUP_LAYOUT];
    /// Vectors of four words.
    U32x4 "u32x4" U32X4 16 [] [WORKGROUP_LAYOUT];
    /// 64-bit integers, for atomics.
    U64 "u64" U64 8 [INT64 BUFFER_INT64_ATOMICS] [WORKGROUP_LAYOUT INT64 SHARED_INT64_ATOMICS];
    /// Floats, for atomics on a buffer.
    F32 "f32" F32 4 [FLOAT32_ATOMIC_ADD] [WORKGROUP_LAYOUT];
    /// Halves, for atomics on a buffer.
    F16 "f16" F16 2 [FLOAT16 STORAGE_16BIT] [WORKGROUP_LAYOUT];
}

impl Immediate for Array {
    const SYNTAX: Syntax = Syntax::Names(ARRAY_NAMES);

    #[inline]
    fn encode(self) -> u32 {
        self.0.encode() | (self.1 as u32) << 16
    }

    #[inline]
    fn decode(bits: u32) -> Self {
        Self(Space::decode(bits), View::ALL[bits as usize >> 16 & 7])
    }
}
