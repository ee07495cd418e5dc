//! What the types of the stored format share.

/// Declares a part of the stored format.
macro_rules! stored {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "snake_case", deny_unknown_fields)]
        #[non_exhaustive]
        $item
    )*};
}
pub(crate) use stored;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(crate) fn one() -> u32 {
    1
}

pub(crate) fn is_one(value: &u32) -> bool {
    *value == 1
}
