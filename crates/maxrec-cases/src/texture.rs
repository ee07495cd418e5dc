//! Textures and samplers.

use maxrec_interface::{TextureInfo, TextureKind};

use crate::stored::{is_default, is_one, one, stored};
use crate::{Expectation, Format, hex};

stored! {
    /// A texture, which may also be used as a storage image.
    pub struct Texture {
        /// Its index in the guest's descriptor table.
        pub index: u32,
        /// Its view type.
        pub kind: TextureKind,
        /// The format of a texel.
        pub format: Format,
        /// The width, the height, and the depth or the layers. A cube counts 6 layers.
        pub size: [u32; 3],
        /// The samples of a texel. With more than one, the only level holds all of sample 0, then of sample 1, and so on.
        #[serde(default = "one", skip_serializing_if = "is_one")]
        pub samples: u32,
        /// It is sampled by texels, and not by fractions of its size.
        #[serde(default, skip_serializing_if = "is_default")]
        pub rectangle: bool,
        /// Its size is the guest's times the parameters' texture scale.
        #[serde(default, skip_serializing_if = "is_default")]
        pub scaled: bool,
        /// The words of each mip level, tightly packed, layer after layer.
        #[serde(with = "hex::levels")]
        pub levels: Vec<Vec<u32>>,
        /// The tiles that are not resident. What is read from them is up to the host.
        #[serde(default, skip_serializing_if = "is_default")]
        pub holes: Vec<Tile>,
        /// What level 0 must hold at the end.
        #[serde(default, skip_serializing_if = "is_default")]
        pub expect: Vec<Expectation>,
    }

    /// A 64 KiB piece of a sparse texture, of the shape that [`Texture::tile_size`] gives.
    #[derive(Copy, Eq, Hash)]
    pub struct Tile {
        /// Its mip level.
        #[serde(default)]
        pub level: u32,
        /// Its column, its row, and its slice or layer, counted in tiles.
        pub tile: [u32; 3],
    }

    /// A sampler without bias, limits on the level of detail or anisotropy.
    #[derive(Copy, Default, Eq)]
    pub struct Sampler {
        /// Its index in the guest's descriptor table.
        pub index: u32,
        /// The filter within a level.
        #[serde(default)]
        pub filter: Filter,
        /// The filter between levels.
        #[serde(default)]
        pub mip_filter: Filter,
        /// What lies past the edge, on every axis.
        #[serde(default)]
        pub wrap: Wrap,
        /// The depth comparison.
        #[serde(default, skip_serializing_if = "is_default")]
        pub compare: Option<Compare>,
    }

    /// How texels are combined.
    #[derive(Copy, Default, Eq)]
    pub enum Filter {
        /// The nearest is taken.
        #[default]
        Nearest,
        /// They are weighted by distance.
        Linear,
    }

    /// What lies past a texture's edge.
    #[derive(Copy, Default, Eq)]
    pub enum Wrap {
        /// The texel at the edge.
        #[default]
        Clamp,
        /// The texture again.
        Repeat,
    }

    /// How the reference must compare with a texel to give 1.
    #[derive(Copy, Eq)]
    pub enum Compare {
        /// `<`
        Less,
        /// `<=`
        LessEqual,
        /// `>`
        Greater,
        /// `>=`
        GreaterEqual,
    }
}

impl Texture {
    /// A resident texture with one level and one sample.
    pub fn new(index: u32, kind: TextureKind, format: Format, size: [u32; 3], words: impl Into<Vec<u32>>) -> Self {
        let (holes, expect) = Default::default();
        Self {
            index,
            kind,
            format,
            size,
            samples: 1,
            rectangle: false,
            scaled: false,
            levels: vec![words.into()],
            holes,
            expect,
        }
    }

    /// Adds an expectation.
    #[must_use]
    pub fn expecting(mut self, expectation: Expectation) -> Self {
        self.expect.push(expectation);
        self
    }

    /// What a translation needs to know of it.
    pub fn info(&self) -> TextureInfo {
        let mut info = TextureInfo::new(self.kind, self.format.number());
        (info.multisample, info.format, info.rectangle) =
            (self.samples > 1, self.format.image_format(), self.rectangle);
        info
    }

    /// The [`size`](Self::size) of a mip level.
    pub fn level_size(&self, level: u32) -> [u32; 3] {
        let [width, height, depth] = self.size.map(|side| side.unbounded_shr(level).max(1));
        [width, height, if self.kind == TextureKind::D3 { depth } else { self.size[2] }]
    }

    /// The texels along each side of a [`Tile`]: Vulkan's standard sparse block shape.
    pub fn tile_size(&self) -> [u32; 3] {
        let doublings = self.format.bytes().ilog2() as usize;
        match self.kind {
            TextureKind::D3 => [[64, 32, 32], [32, 32, 32], [32, 32, 16], [32, 16, 16], [16, 16, 16]][doublings],
            _ => [[256, 256, 1], [256, 128, 1], [128, 128, 1], [128, 64, 1], [64, 64, 1]][doublings],
        }
    }
}

impl Tile {
    /// The tile at a position in a level.
    pub const fn new(level: u32, tile: [u32; 3]) -> Self {
        Self { level, tile }
    }
}

impl Sampler {
    /// A sampler that takes the nearest texel and clamps.
    pub fn new(index: u32) -> Self {
        Self { index, ..Self::default() }
    }
}
