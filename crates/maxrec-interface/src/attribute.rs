//! Byte addresses in the attribute space that stages pass to each other.

/// The primitive's number.
pub const PRIMITIVE_ID: u32 = 0x060;
/// The layer that is drawn to.
pub const LAYER: u32 = 0x064;
/// The viewport that is drawn to.
pub const VIEWPORT_INDEX: u32 = 0x068;
/// The size of a point.
pub const POINT_SIZE: u32 = 0x06c;
/// The four components of the position; the fragment coordinate in a fragment program.
pub const POSITION: u32 = 0x070;
/// The first of 32 generic vectors. Vector `n` is SPIR-V location `n`.
pub const GENERIC: u32 = 0x080;
/// The number of generic vectors, and of a stage's locations.
pub const LOCATIONS: u32 = 32;
/// The address after the last generic vector.
pub const GENERIC_END: u32 = GENERIC + 16 * LOCATIONS;
/// The front diffuse and specular colours, then the back ones. Vulkan has none, nor fog and texture coordinates.
pub const COLORS: u32 = 0x280;
/// The first of 8 clip distances.
pub const CLIP_DISTANCE: u32 = 0x2c0;
/// The two coordinates within a point.
pub const POINT_COORD: u32 = 0x2e0;
/// The fog coordinate.
pub const FOG: u32 = 0x2e8;
/// The tessellation coordinates u and v.
pub const TESS_COORD: u32 = 0x2f0;
/// The instance's number, without the base instance.
pub const INSTANCE_ID: u32 = 0x2f8;
/// The vertex's number, with the base vertex.
pub const VERTEX_ID: u32 = 0x2fc;
/// The first of 10 vectors of texture coordinates.
pub const TEXTURE_COORDS: u32 = 0x300;
/// One bit for each viewport that is drawn to.
pub const VIEWPORT_MASK: u32 = 0x3a0;
/// All ones on a front face, else zero.
pub const FRONT_FACING: u32 = 0x3fc;
/// The size of the attribute space, and of the per-patch space.
pub const END: u32 = 0x400;

/// The vectors that take a free location, in the order in which they do: the legacy varyings, then the layer with the
/// viewport. Each is given by the address of its component 0.
#[doc(alias = "legacy varyings")]
pub const MOVED: [u32; 16] = {
    let (mut moved, mut index) = ([LAYER; 16], 0);
    while index < 15 {
        moved[index as usize] = match index {
            0..4 => COLORS + 16 * index,
            4 => FOG,
            _ => TEXTURE_COORDS + 16 * (index - 5),
        };
        index += 1;
    }
    moved
};

/// In the per-patch space: the four outer tessellation levels.
pub const PATCH_OUTER: u32 = 0x00;
/// In the per-patch space: the two inner tessellation levels.
pub const PATCH_INNER: u32 = 0x10;
/// In the per-patch space: the first word of a program's own data.
pub const PATCH_GENERIC: u32 = 0x18;

data! {
    /// A set of attribute components, named by their byte addresses.
    ///
    /// ```
    /// let mut outputs = maxrec::Attributes::default();
    /// outputs.insert(0x94); // The y of generic attribute 1.
    /// assert!(outputs.contains(0x94));
    /// assert_eq!((outputs.locations(), outputs.vector(0x90)), (0b10, 0b0010));
    /// ```
    #[derive(Copy, Default)]
    #[cfg_attr(feature = "serde", serde(try_from = "Vec<u32>", into = "Vec<u32>"))]
    pub struct Attributes([u32; 8]);
}

impl Attributes {
    /// The generic vectors.
    pub const GENERIC: Self = Self([0, u32::MAX, u32::MAX, u32::MAX, u32::MAX, 0, 0, 0]);
    /// The colours, the fog coordinate and the texture coordinates.
    pub const LEGACY: Self = Self([0, 0, 0, 0, 0, 0xffff | 1 << (FOG / 4 % 32), u32::MAX, 0xff]);

    /// All that passes from stage to stage at a location.
    pub const VARYINGS: Self = {
        let (mut words, mut index) = (Self::GENERIC.0, 0);
        while index < words.len() {
            words[index] |= Self::LEGACY.0[index];
            index += 1;
        }
        Self(words)
    };

    /// Whether the set holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// One bit for each generic location of which the set holds a component.
    pub fn locations(&self) -> u32 {
        let of_word = |word: u32| {
            let any = (word | word >> 1 | word >> 2 | word >> 3) & 0x1111_1111;
            let pairs = (any | any >> 3) & 0x0303_0303;
            pairs.wrapping_mul(0x0104_1040) >> 24
        };
        self.0[1..5].iter().rfold(0, |locations, &word| locations << 8 | of_word(word))
    }

    /// One bit for each clip distance in the set.
    #[inline]
    pub fn clip_distances(&self) -> u32 {
        self.vector(CLIP_DISTANCE) | self.vector(CLIP_DISTANCE + 16) << 4
    }

    /// The set in which bit `n` of the words, lowest first, stands for address `4 * n`.
    pub const fn from_words(words: [u32; 8]) -> Self {
        Self(words)
    }

    /// The inverse of [`from_words`](Self::from_words).
    pub const fn words(&self) -> [u32; 8] {
        self.0
    }

    /// Adds a component. An address from [`END`] up names none and changes nothing.
    #[inline]
    pub fn insert(&mut self, address: u32) {
        if let Some(word) = self.0.get_mut(address as usize / 128) {
            *word |= 1 << (address / 4 % 32);
        }
    }

    /// Whether the set holds a component.
    #[inline]
    pub fn contains(&self, address: u32) -> bool {
        self.0.get(address as usize / 128).is_some_and(|word| word >> (address / 4 % 32) & 1 != 0)
    }

    /// One bit for each component of the aligned vector that holds `address`.
    #[inline]
    pub fn vector(&self, address: u32) -> u32 {
        self.0.get(address as usize / 128).map_or(0, |word| word >> (address / 16 % 8 * 4) & 15)
    }

    /// The number of components below an address.
    #[doc(hidden)]
    pub fn count_below(&self, address: u32) -> u32 {
        let below = |word: u32| !u32::MAX.unbounded_shl((address / 4).saturating_sub(32 * word));
        (0..).zip(self.0).map(|(word, bits)| (bits & below(word)).count_ones()).sum()
    }

    /// The addresses in the set, rising.
    pub fn iter(&self) -> impl Iterator<Item = u32> + use<> {
        let set = *self;
        (0..END).step_by(4).filter(move |&address| set.contains(address))
    }
}

impl FromIterator<u32> for Attributes {
    fn from_iter<I: IntoIterator<Item = u32>>(addresses: I) -> Self {
        let mut set = Self::default();
        addresses.into_iter().for_each(|address| set.insert(address));
        set
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident |$a:ident, $b:ident| $word:expr;)*) => {$(
        impl std::ops::$operator for Attributes {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                let word = |$a: u32, $b: u32| $word;
                Self(std::array::from_fn(|index| word(self.0[index], other.0[index])))
            }
        }
    )*};
}

operators! {
    BitOr bitor |a, b| a | b;
    BitAnd bitand |a, b| a & b;
    Sub sub |a, b| a & !b;
}

impl From<Attributes> for Vec<u32> {
    fn from(set: Attributes) -> Self {
        set.iter().collect()
    }
}

impl TryFrom<Vec<u32>> for Attributes {
    type Error = String;

    fn try_from(addresses: Vec<u32>) -> Result<Self, String> {
        match addresses.iter().find(|&&address| address >= END || !address.is_multiple_of(4)) {
            Some(address) => Err(format!("{address} is not a multiple of 4 below {END}, so it is no attribute")),
            None => Ok(addresses.into_iter().collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_generic_component_has_its_location() {
        for address in (0..END).step_by(4) {
            let expected = if (GENERIC..GENERIC_END).contains(&address) { 1 << ((address - GENERIC) / 16) } else { 0 };
            assert_eq!(Attributes::from_iter([address]).locations(), expected);
        }
        assert_eq!(Attributes::GENERIC.locations(), u32::MAX);
    }
}
