//! Samplers and images.

use maxrec_interface::{Access, Handle, HandleArray, ImageFormat, Texture, TextureKind};
use maxrec_ir::Op;

use super::buffers::memory_qualifiers;
use super::globals::{Declaration, Globals, Section};
use crate::ty::Scalar;

fn dimensions(kind: TextureKind, multisample: bool) -> String {
    let base = match kind {
        TextureKind::Buffer => "Buffer".into(),
        _ if kind.is_cube() => "Cube".into(),
        _ => format!("{}D", kind.dimensions()),
    };
    format!("{base}{}{}", if multisample { "MS" } else { "" }, if kind.is_array() { "Array" } else { "" })
}

/// `class` is `sampler`, or `texture` for one without its sampler.
pub(crate) fn sampler_type(texture: &Texture, class: &str) -> String {
    let shadow = if texture.compare && class == "sampler" { "Shadow" } else { "" };
    format!("{}{class}{}{shadow}", Scalar::from(texture.number).prefix(), dimensions(texture.kind, texture.multisample))
}

/// GLSL's name follows from Vulkan's.
fn format_qualifier(format: ImageFormat) -> String {
    let parts = [
        ("Rg11B10Float", "r11f_g11f_b10f"),
        ("A2", "_a2"),
        ("Float", "f"),
        ("Unorm", ""),
        ("Snorm", "_snorm"),
        ("Sint", "i"),
        ("Uint", "ui"),
    ];
    parts.into_iter().fold(format!("{format:?}"), |name, (vulkan, glsl)| name.replace(vulkan, glsl)).to_lowercase()
}

fn brackets(array: Option<HandleArray>) -> String {
    array.filter(|array| array.count > 1).map_or(String::new(), |array| format!("[{}]", array.count))
}

fn usual_name(class: &str, guest: Option<u32>, handle: Handle, number: usize) -> String {
    match (guest, handle.parts[0]) {
        (Some(binding), _) => format!("{class}{binding}"),
        (_, Some(part)) => format!("{class}_c{}_{:x}", part.word.slot, part.word.offset),
        _ => format!("{class}_heap{number}"),
    }
}

impl Globals<'_> {
    /// The name of one of the reflection's textures or images, and whether it is an array.
    pub(crate) fn descriptor(&mut self, op: Op, number: usize) -> (String, bool) {
        let (declaration, array) = if op == Op::Texture {
            let array = self.reflection.textures[number].array;
            (self.declare((Section::Textures, 2 * number as u32), |this| this.texture(number)), array)
        } else {
            let array = self.reflection.images[number].array;
            (self.declare((Section::Images, number as u32), |this| this.image(number)), array)
        };
        (declaration.name.clone(), !brackets(array).is_empty())
    }

    fn texture(&mut self, number: usize) -> Declaration {
        let texture = &self.reflection.textures[number];
        let guest = self.guest_descriptor(Section::Textures, texture.handle, texture.array);
        let real = guest.and_then(|it| self.settings.names.samplers.get(&it));
        let name = self.identifiers.add(real, usual_name("tex", guest, texture.handle, number));
        let binding = self.binding(Section::Textures, &name, texture.binding, guest);
        let ty = sampler_type(texture, if texture.separate { "texture" } else { "sampler" });
        Declaration {
            text: format!("layout({binding}) uniform {ty} {name}{};", brackets(texture.array)),
            name,
            scalar: Scalar::Opaque,
        }
    }

    pub(crate) fn separate_sampler(&mut self, number: usize) -> String {
        let make = |this: &mut Self| {
            let (texture, name) =
                (&this.reflection.textures[number], this.identifiers.add(None, format!("samplers{number}")));
            let binding = this.binding(Section::Textures, &name, texture.sampler.unwrap_or_default(), None);
            let count = if texture.pooled { format!("[{}]", this.reflection.pool_samplers) } else { String::new() };
            Declaration {
                text: format!("layout({binding}) uniform sampler {name}{count};"),
                name,
                scalar: Scalar::Opaque,
            }
        };
        self.declare((Section::Textures, 2 * number as u32 + 1), make).name.clone()
    }

    fn image(&mut self, number: usize) -> Declaration {
        let image = &self.reflection.images[number];
        let guest = self.guest_descriptor(Section::Images, image.handle, image.array);
        let real = guest.and_then(|it| self.settings.names.images.get(&it));
        let name = self.identifiers.add(real, usual_name("img", guest, image.handle, number));
        let (binding, is_read) =
            (self.binding(Section::Images, &name, image.binding, guest), image.access.contains(Access::READ));
        if image.format.is_none() && is_read {
            self.require("GL_EXT_shader_image_load_formatted");
        }
        let format = image.format.map_or(String::new(), |format| format_qualifier(format) + ", ");
        let qualifiers = memory_qualifiers(image.access) + if is_read { "" } else { "writeonly " };
        let ty = format!("{}image{}", Scalar::from(image.number).prefix(), dimensions(image.kind, false));
        let text = format!("layout({format}{binding}) {qualifiers}uniform {ty} {name}{};", brackets(image.array));
        Declaration { name, scalar: Scalar::Opaque, text }
    }
}
