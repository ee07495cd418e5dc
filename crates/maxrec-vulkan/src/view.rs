//! How a module sees a texture, and which textures can be seen so.

use maxrec::{NumberType, TextureKind};
use maxrec_cases::{Format, Texture};

use crate::Error;

/// What a module declares of a texture or a storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct View {
    pub(crate) kind: TextureKind,
    pub(crate) number: NumberType,
    /// The format that the texture is reinterpreted as.
    pub(crate) format: Option<Format>,
    pub(crate) storage: bool,
    /// Its sampler has a binding of its own, or none.
    pub(crate) separate: bool,
    pub(crate) compare: bool,
    pub(crate) multisample: bool,
}

impl View {
    pub(crate) fn of_texture(texture: &maxrec::Texture) -> Self {
        let maxrec::Texture { kind, number, compare, multisample, separate, .. } = *texture;
        let format = texture.snorm.map(|_| Format::Rgba8Sint);
        Self { kind, separate, number, format, storage: false, compare, multisample }
    }

    pub(crate) fn of_image(image: &maxrec::Image) -> Result<Self, Error> {
        let known = |format| Format::ALL.iter().copied().find(|known| known.image_format() == Some(format));
        let unknown = |format| Error::Binding(format!("the image format {format:?} is not supported"));
        let format = image.format.map(|format| known(format).ok_or_else(|| unknown(format))).transpose()?;
        Ok(Self {
            kind: image.kind,
            number: image.number,
            format,
            storage: true,
            separate: true,
            compare: false,
            multisample: false,
        })
    }

    /// Whether Vulkan allows this view of a texture.
    pub(crate) fn suits(&self, texture: &Texture) -> bool {
        // Kinds that share an image type have the same class.
        let class = |kind: TextureKind| match kind {
            TextureKind::Buffer => 0,
            _ if kind.is_cube() => 2,
            _ => kind.dimensions(),
        };
        let [width, height, layers] = texture.size;
        let shape = class(self.kind) == class(texture.kind) && (!self.kind.is_cube() || width == height && layers >= 6);
        let texels = match self.format {
            Some(format) if self.kind == TextureKind::Buffer => {
                format.bytes() <= width as usize * texture.format.bytes()
            }
            Some(format) => format.bytes() == texture.format.bytes(),
            None => self.number == texture.format.number(),
        };
        let depth = if texture.format == Format::D32Float { !self.storage } else { !self.compare };
        shape && texels && depth && self.multisample == (texture.samples > 1)
    }

    /// One texel of zeros that suits this view.
    pub(crate) fn dummy(&self) -> Texture {
        let stored = self.format.map(|format| if format == Format::R64Uint { Format::Rg32Uint } else { format });
        let format = stored.unwrap_or(match self.number {
            _ if self.compare => Format::D32Float,
            NumberType::Float => Format::R32Float,
            NumberType::Signed => Format::R32Sint,
            NumberType::Unsigned => Format::R32Uint,
        });
        let (layers, samples) = (if self.kind.is_cube() { 6 } else { 1 }, if self.multisample { 4 } else { 1 });
        let mut texture =
            Texture::new(0, self.kind, format, [1, 1, layers], vec![0; format.words([1, layers, samples])]);
        texture.samples = samples;
        texture
    }
}
