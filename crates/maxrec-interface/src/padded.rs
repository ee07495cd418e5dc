//! An array that is stored without the defaults at its end.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) fn serialize<S: Serializer, T: Serialize + Default + PartialEq>(
    array: &[T],
    to: S,
) -> Result<S::Ok, S::Error> {
    array[..array.iter().rposition(|item| *item != T::default()).map_or(0, |last| last + 1)].serialize(to)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default, const N: usize>(
    from: D,
) -> Result<[T; N], D::Error> {
    let mut given = Vec::<T>::deserialize(from)?.into_iter();
    match given.len() {
        length if length > N => Err(D::Error::invalid_length(length, &format!("at most {N} entries").as_str())),
        _ => Ok(std::array::from_fn(|_| given.next().unwrap_or_default())),
    }
}
