//! Adds textures and images to the program's.

use maxrec_interface::{Context, Error, Image, NumberType, Texture, TextureInfo, TextureKind};
use maxrec_ir::{Inst, Lookup, Op};

use super::resources::number_of;
use crate::rewrite::Rewriter;

/// Raw bits and depths have one type whatever is bound.
pub(super) fn fixed_type(lookup: Lookup) -> Option<NumberType> {
    lookup.format.map(|_| NumberType::Unsigned).or(lookup.compare.then_some(NumberType::Float))
}

pub(super) fn may_be_rectangle(lookup: Lookup) -> bool {
    lookup.filters && matches!(lookup.kind, Some(TextureKind::D1 | TextureKind::D2))
}

/// Whether the instruction has two dimensions, and could do with a texture of one.
pub(super) fn may_be_row(lookup: Lookup) -> bool {
    lookup.kind.is_some_and(TextureKind::is_scalable) && !lookup.multisample
}

/// Adds the texture or image that a `find` instruction uses to the program's, and gives its number.
pub(super) fn declare(
    rw: &mut Rewriter,
    cx: &Context,
    find: Inst,
    named: Texture,
    info: TextureInfo,
) -> Result<u32, Error> {
    let (lookup, mut texture): (Lookup, _) = (find.immediate(), named);
    let is_buffer = lookup.may_be_buffer && info.kind == TextureKind::Buffer;
    (texture.kind, texture.number) =
        (lookup.kind.filter(|_| !is_buffer).unwrap_or(info.kind), fixed_type(lookup).unwrap_or(info.number));
    if may_be_row(lookup) && !named.pooled && matches!(info.kind, TextureKind::D1 | TextureKind::D1Array) {
        texture.kind = if texture.kind.is_array() { TextureKind::D1Array } else { TextureKind::D1 };
        rw.f.program.has_rows_for_planes = true;
    }
    let is_flat = matches!(texture.kind, TextureKind::D2 | TextureKind::D2Array);
    if find.op == Op::FindImage {
        let mut image = Image::default();
        (image.handle, image.array, image.pooled) = (texture.handle, texture.array, texture.pooled);
        (image.kind, image.number) = (texture.kind, texture.number);
        image.format = lookup.format.or(info.format.filter(|format| format.number() == texture.number));
        return number_of(rw.f, cx, |program| &mut program.images, image);
    }
    (texture.compare, texture.rectangle) = (lookup.compare, info.rectangle || named.rectangle);
    texture.multisample = is_flat && if lookup.kind.is_some() { lookup.multisample } else { info.multisample };
    texture.snorm = info.format.filter(|format| format.snorm().is_some());
    texture.number = if texture.snorm.is_some() { NumberType::Signed } else { texture.number };
    number_of(rw.f, cx, |program| &mut program.textures, texture)
}
