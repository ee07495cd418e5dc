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
/// The address after the last generic vector.
pub const GENERIC_END: u32 = 0x280;
/// The first of 8 clip distances.
pub const CLIP_DISTANCE: u32 = 0x2c0;
/// The two coordinates within a point.
pub const POINT_COORD: u32 = 0x2e0;
/// The tessellation coordinates u and v.
pub const TESS_COORD: u32 = 0x2f0;
/// The instance's number, without the base instance.
pub const INSTANCE_ID: u32 = 0x2f8;
/// The vertex's number, with the base vertex.
pub const VERTEX_ID: u32 = 0x2fc;
/// One bit for each viewport that is drawn to.
pub const VIEWPORT_MASK: u32 = 0x3a0;
/// All ones on a front face, else zero.
pub const FRONT_FACING: u32 = 0x3fc;
/// The size of the attribute space, and of the per-patch space.
pub const END: u32 = 0x400;

/// In the per-patch space: the four outer tessellation levels.
pub const PATCH_OUTER: u32 = 0x00;
/// In the per-patch space: the two inner tessellation levels.
pub const PATCH_INNER: u32 = 0x10;
/// In the per-patch space: the first word of a program's own data.
pub const PATCH_GENERIC: u32 = 0x18;

data! {
    /// A set of attribute components, named by their byte addresses.
    #[derive(Copy, Default)]
    pub struct Attributes([u32; 8]);
}

impl Attributes {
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
