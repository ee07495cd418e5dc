//! Turns handles into textures and images.

use maxrec_interface::{
    CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantWord, Error, ErrorKind, Guest, Handle, HandleArray, HandlePart,
    Image, NumberType, Texture, TextureKind,
};
use maxrec_ir::{Build, Field, Inst, Lookup, Op, Value};

use super::{Memory, array_length, number_of, stride};
use crate::rewrite::{Outcome, Rewriter};

/// Compilers keep their own constants here, so its words are part of the program.
const COMPILER_SLOT: u8 = 1;
const DEFAULT_ARRAY_LENGTH: u32 = 32;
const LONGEST_ARRAY: u32 = 4096;
const DEPTH: u32 = 6;

/// A handle as far as it has been read off the instructions that compute it.
#[derive(Default)]
struct Recipe {
    handle: Handle,
    /// The computed byte offset of the first part, if that is in an array.
    offset: Option<Value>,
}

impl Recipe {
    /// Adds the term `(value & mask) << shift`.
    fn add(&mut self, rw: &Rewriter, guest: &dyn Guest, value: Value, mask: u32, shift: u32, depth: u32) -> Option<()> {
        let Inst { op, args: [a, b, _], imm, .. } = rw.f[value];
        let depth = depth.checked_sub(1)?;
        let known = |value: Value| match rw.f[value].op {
            Op::Constant => {
                guest.constant(Some(rw.f[value].immediate()).filter(|word: &ConstantWord| word.slot == COMPILER_SLOT)?)
            }
            _ => rw.f.as_literal(value),
        };
        let part = |word| Some(HandlePart { word, mask, shift: shift as u8 });
        match op {
            Op::Literal => self.handle.literal |= (imm & mask) << shift,
            Op::Constant => *self.handle.parts.iter_mut().find(|part| part.is_none())? = part(rw.f[value].immediate()),
            Op::ConstantAt if self.offset.is_none() && self.handle.parts[1].is_none() => {
                let offset = rw.f.as_literal(b).filter(|&offset| offset < CONSTANT_BUFFER_BYTES)?;
                self.handle.parts = [part(ConstantWord { slot: imm as u8, offset }), self.handle.parts[0]];
                self.offset = Some(a);
            }
            Op::Or => {
                self.add(rw, guest, a, mask, shift, depth)?;
                self.add(rw, guest, b, mask, shift, depth)?;
            }
            Op::And => {
                let (value, bits) = known(b).map(|bits| (a, bits)).or_else(|| Some((b, known(a)?)))?;
                self.add(rw, guest, value, mask & bits, shift, depth)?;
            }
            Op::Shl => {
                let more = known(b).filter(|&more| more < 32 - shift)?;
                self.add(rw, guest, a, mask >> more, shift + more, depth)?;
            }
            Op::Insert => {
                let field: Field = rw.f[value].immediate();
                self.add(rw, guest, a, mask & !field.mask(), shift, depth)?;
                let shift = Some(shift + field.low()).filter(|&shift| shift < 32)?;
                self.add(rw, guest, b, (mask & field.mask()) >> field.low(), shift, depth)?;
            }
            _ => return None,
        }
        Some(())
    }
}

impl Memory {
    pub(super) fn descriptor(
        &mut self,
        rw: &mut Rewriter,
        guest: &dyn Guest,
        value: Value,
        inst: Inst,
    ) -> Result<Outcome, Error> {
        let lookup: Lookup = inst.immediate();
        let mut recipe = Recipe::default();
        if let Some(computed) = inst.args[0].present() {
            self.leaves_dead_code = true;
            recipe.add(rw, guest, computed, u32::MAX, 0, DEPTH).ok_or_else(|| {
                let reason = "its handle does not come straight from constant memory";
                Error::at(inst.address, ErrorKind::Unsupported { instruction: "texture or image access", reason })
            })?;
        } else {
            let slot = guest.handle_slot().unwrap_or(0);
            if slot >= CONSTANT_SLOTS {
                return Err(Error::at(inst.address, ErrorKind::BadRequest("the slot of bound handles does not exist")));
            }
            recipe.handle = Handle::word(ConstantWord { slot, offset: 4 * u32::from(lookup.word) });
        }
        let stride = recipe.offset.map(|offset| stride(rw, offset));
        let key = (inst.op, recipe.handle, stride, inst.imm);
        let number = match self.descriptors.get(&key) {
            Some(&number) => number,
            None => {
                let number = declare(rw, guest, inst, recipe.handle, stride)?;
                self.descriptors.insert(key, number);
                number
            }
        };
        let (op, array) = match inst.op {
            Op::FindTexture => (Op::Texture, rw.f.program.textures[number as usize].array),
            _ => (Op::Image, rw.f.program.images[number as usize].array),
        };
        let element = recipe.offset.zip(array).map_or(Value::NONE, |(offset, array)| {
            let element = rw.udiv(offset, array.stride);
            rw.umin(element, array.count - 1)
        });
        rw.f.replace(value, op, [element, Value::NONE, Value::NONE], number);
        Ok(Outcome::Keep)
    }
}

fn declare(
    rw: &mut Rewriter,
    guest: &dyn Guest,
    inst: Inst,
    handle: Handle,
    stride: Option<u32>,
) -> Result<u32, Error> {
    let lookup: Lookup = inst.immediate();
    let array = stride.zip(handle.parts[0]).map(|(stride, first)| {
        let count = array_length(rw, guest, first.word, stride, DEFAULT_ARRAY_LENGTH);
        HandleArray { count: count.min(LONGEST_ARRAY), stride }
    });
    // Raw bits and depths have one type whatever is bound, so the guest is not asked.
    let fixed_type = lookup.format.map(|_| NumberType::Unsigned).or(lookup.compare.then_some(NumberType::Float));
    let HandleArray { count, stride } = array.unwrap_or(HandleArray { count: 1, stride: 0 });
    let mut asked = (0..count).filter(|_| fixed_type.is_none());
    let info = asked.find_map(|element| guest.texture(&handle.element(element, stride))).unwrap_or_default();
    let number = fixed_type.unwrap_or(info.number);
    let is_buffer = lookup.may_be_buffer && info.kind == TextureKind::Buffer;
    let kind = lookup.kind.filter(|_| !is_buffer).unwrap_or(info.kind);
    if inst.op == Op::FindImage {
        let mut image = Image::default();
        (image.handle, image.array, image.kind, image.number, image.format) =
            (handle, array, kind, number, lookup.format);
        return number_of(&mut rw.f.program.images, image, inst.address);
    }
    let mut texture = Texture::default();
    (texture.handle, texture.array, texture.kind, texture.number) = (handle, array, kind, number);
    texture.compare = lookup.compare;
    texture.multisample = matches!(kind, TextureKind::D2 | TextureKind::D2Array)
        && if lookup.kind.is_some() { lookup.multisample } else { info.multisample };
    number_of(&mut rw.f.program.textures, texture, inst.address)
}
