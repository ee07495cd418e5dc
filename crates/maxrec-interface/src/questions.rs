//! The questions to the guest that a record keeps, as one table.

use crate::{Attributes, ConstantWord, DrawParameter, Guest, Handle, PoolSizes, Stage, TextureFacts, TextureInfo};

/// Hands the table to a macro. A row has the variant of [`Answer`], then the method of [`Guest`].
macro_rules! with_questions {
    ($apply:ident) => {
        $apply! {
            Constant constant(word: ConstantWord) -> Option<u32>;
            HandleSlot handle_slot() -> Option<u8>;
            BoundSlots bound_slots() -> Option<u32>;
            #[doc(hidden)]
            Texture texture_facts([&] handle: Handle, facts: TextureFacts) -> Option<TextureInfo>;
            HandleCount handle_count(first: ConstantWord, stride: u32) -> Option<u32>;
            DrawParameter draw_parameter(word: ConstantWord) -> Option<DrawParameter>;
            Misaligned is_misaligned(pointer: ConstantWord, alignment: u32) -> bool;
            PassedThrough passed_through() -> Option<Attributes>;
            BufferPointer buffer_pointer(stage: Stage, index: u32) -> Option<ConstantWord>;
            PoolSizes pool_sizes() -> Option<PoolSizes>;
        }
    };
}
pub(crate) use with_questions;

macro_rules! answers {
    ($($(#[$meta:meta])* $variant:ident $method:ident($($([$by:tt])? $argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        data! {
            /// A question, with the guest's answer.
            #[derive(Copy)]
            pub(crate) enum Answer {
                $($variant { $($argument: $ty,)* answer: $answer },)*
            }
        }

        impl Answer {
            #[inline]
            pub(crate) fn holds(&self, guest: &dyn Guest) -> bool {
                match *self {
                    $(Self::$variant { $($argument,)* answer } => guest.$method($($($by)? $argument),*) == answer,)*
                }
            }

            /// The same, with the answer that a guest gives now.
            pub(crate) fn ask(self, guest: &dyn Guest) -> Self {
                match self {
                    $(Self::$variant { $($argument,)* .. } => {
                        Self::$variant { $($argument,)* answer: guest.$method($($($by)? $argument),*) }
                    })*
                }
            }

            /// The same, with the answer of a guest that knows nothing.
            pub(crate) fn question(self) -> Self {
                match self {
                    $(Self::$variant { $($argument,)* .. } => {
                        Self::$variant { $($argument,)* answer: Default::default() }
                    })*
                }
            }
        }
    };
}

with_questions!(answers);
