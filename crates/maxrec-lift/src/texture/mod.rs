//! Texture instructions, and how each names its texture.

mod fetch;
mod gather;
mod operands;
mod query;
mod read;
mod results;
mod sample;

use maxrec_interface::TextureKind;
use maxrec_ir::{Build, Lookup, Value};
use maxrec_isa::modifiers::Dimension;

use self::operands::Operands;
use self::read::Read;
use crate::state::Lift;

impl Lift<'_> {
    fn texture_kind(&mut self, dimension: Dimension) -> TextureKind {
        match dimension {
            Dimension::D1 => TextureKind::D1,
            Dimension::D1Array => TextureKind::D1Array,
            Dimension::D2 => TextureKind::D2,
            Dimension::D2Array => TextureKind::D2Array,
            Dimension::D3 => TextureKind::D3,
            Dimension::Cube => TextureKind::Cube,
            Dimension::CubeArray => TextureKind::CubeArray,
            Dimension::Reserved => {
                self.reserved();
                TextureKind::D2
            }
        }
    }

    fn texture_of(&mut self, read: Read, operands: &mut Operands, is_fetch: bool) -> Value {
        let handle = read.bindless.then(|| self.handle_in(operands.next()));
        let mut lookup = Lookup::default();
        (lookup.word, lookup.kind) = (read.index as u16, Some(read.kind));
        (lookup.compare, lookup.multisample) = (read.compare, read.multisample);
        lookup.filters = !is_fetch;
        lookup.may_be_buffer = is_fetch && read.kind == TextureKind::D1;
        self.find_texture(handle, lookup)
    }
}
