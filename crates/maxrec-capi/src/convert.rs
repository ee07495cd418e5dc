//! Conversions between maxrec's values and their forms in C.

use maxrec::TextureClasses;
use maxrec::*;
use serde::de::DeserializeOwned;
use serde::de::value::{Error as ValueError, U32Deserializer};

use crate::MAXREC_NONE;
use crate::error::{Failure, Result};

pub(crate) trait ToC<C> {
    fn to_c(&self) -> C;
}

pub(crate) trait FromC<C>: Sized {
    fn from_c(value: C) -> Result<Self>;
}

#[cold]
pub(crate) fn unknown(value: impl std::fmt::Display, what: &str) -> Failure {
    Failure::argument(format!("{value} is not a valid {what}"))
}

/// Converts a growable struct to C, and with `<->` also back. Fields that are listed have the same name on both sides.
/// Those after the semicolon are computed, and a conversion back must set them itself.
macro_rules! mirror {
    ($rust:ident -> $c:ident { $($field:ident),* $(; |$it:ident| $($other:ident: $value:expr),* $(,)?)? }) => {
        // SAFETY: it is `repr(C)` and starts with `size`. Its fields come from `ToC`, which yields only numbers, and
        // with this alignment none ends in padding.
        unsafe impl $crate::growable::Growable for $c {}
        const _: () = assert!(align_of::<$c>() == 4 && std::mem::offset_of!($c, size) == 0);

        impl $crate::convert::ToC<$c> for $rust {
            fn to_c(&self) -> $c {
                $(let $it = self;)?
                $c { size: size_of::<$c>() as u32, $($field: self.$field.to_c(),)* $($($other: $value.to_c(),)*)? }
            }
        }
    };
    ($rust:ident <-> $c:ident { $($field:ident),* $(; $($computed:tt)*)? } $(back $back:expr)?) => {
        $crate::convert::mirror!($rust -> $c { $($field),* $(; $($computed)*)? });

        impl $crate::convert::FromC<$c> for $rust {
            #[inline]
            fn from_c(from: $c) -> $crate::error::Result<Self> {
                let mut to = Self::default();
                $(to.$field = $crate::convert::field(from.$field, stringify!($field))?;)*
                $($back(&from, &mut to)?;)?
                Ok(to)
            }
        }
    };
}
pub(crate) use mirror;

#[inline]
pub(crate) fn field<C, T: FromC<C>>(value: C, name: &str) -> Result<T> {
    T::from_c(value).map_err(|failure| failure.within(name))
}

/// A variant's number is its position in the declaration, from which the header's constants come too.
#[inline]
fn variant<T: DeserializeOwned>(number: u32) -> Option<T> {
    T::deserialize(U32Deserializer::<ValueError>::new(number)).ok()
}

macro_rules! numbers {
    ($($($ty:ident)+: |$value:ident| $to:expr, |$number:ident| $from:expr;)*) => {$($(
        impl ToC<u32> for $ty {
            #[inline]
            fn to_c(&self) -> u32 {
                let $value = *self;
                $to
            }
        }

        impl FromC<u32> for $ty {
            #[inline]
            fn from_c($number: u32) -> Result<Self> {
                $from.ok_or_else(|| unknown($number, stringify!($ty)))
            }
        }
    )+)*};
}

numbers! {
    u32: |value| value, |number| Some(number);
    u8: |value| value.into(), |number| u8::try_from(number).ok();
    bool: |value| value.into(), |number| Some(number != 0);
    Stage AttributeType NumberType TextureKind InputTopology OutputTopology TessellationDomain TessellationSpacing
    TessellationOutput ConservativeDepth Comparison Supply Parameter DrawParameter ApproximationKind Layout Scaling
    PrimitiveTopology VertexNumber:
        |value| value as u32, |number| variant(number);
    ImageFormat: |value| value as u32, |number| Self::from_number(number);
    SpirvVersion: |value| value as u32, |number| number.checked_sub(Self::V1_3 as u32).and_then(variant);
    Access Views Uses Workarounds TextureClasses: |value| value.bits(), |number| Self::from_bits(number);
    Stages: |value| value.bits().into(), |number| u8::try_from(number).ok().and_then(Self::from_bits);
}

impl<T: ToC<u32>> ToC<u32> for Option<T> {
    fn to_c(&self) -> u32 {
        self.as_ref().map_or(MAXREC_NONE, T::to_c)
    }
}

impl<T: FromC<u32>> FromC<u32> for Option<T> {
    #[inline]
    fn from_c(number: u32) -> Result<Self> {
        (number != MAXREC_NONE).then(|| T::from_c(number)).transpose()
    }
}

impl<C, T: ToC<C>, const N: usize> ToC<[C; N]> for [T; N] {
    fn to_c(&self) -> [C; N] {
        self.each_ref().map(T::to_c)
    }
}

impl<C, T: FromC<C> + Copy + Default, const N: usize> FromC<[C; N]> for [T; N] {
    #[inline]
    fn from_c(values: [C; N]) -> Result<Self> {
        let mut array = [T::default(); N];
        for (to, from) in array.iter_mut().zip(values) {
            *to = T::from_c(from)?;
        }
        Ok(array)
    }
}

/// A list stands for its length. Its items are fetched one by one.
impl<T> ToC<u32> for Vec<T> {
    fn to_c(&self) -> u32 {
        self.len() as u32
    }
}
