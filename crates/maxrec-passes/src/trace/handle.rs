//! Turns handles into textures and images.

use maxrec_interface::{
    CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantWord, Error, ErrorKind, Features, Guest, Handle, HandleArray,
    HandlePart, Image, NumberType, Profile, Texture, TextureKind,
};
use maxrec_ir::{Build, Field, Inst, Lookup, Op, Value};

use super::{Memory, array_length, number_of, stride};
use crate::rewrite::{Outcome, Rewriter};

/// Compilers keep their own constants here, so its words are part of the program.
const COMPILER_SLOT: u8 = 1;
const DEFAULT_ARRAY_LENGTH: u32 = 32;
const LONGEST_ARRAY: u32 = 4096;
const DEPTH: u32 = 8;

/// The bits of a value when a handle's two words are all zeros, then when the first, the second and both are all ones.
type Table = [u32; 4];

/// A handle as far as it has been read off the instructions that compute it.
#[derive(Default)]
struct Recipe {
    handle: Handle,
    /// For each part, its computed byte offset if it is in an array.
    offsets: [Option<Value>; 2],
}

impl Recipe {
    /// Any logic will do that comes to an OR of a literal and two masked and shifted words. With a guest, the
    /// compiler's constants count as literals.
    fn of(rw: &Rewriter, guest: Option<&dyn Guest>, value: Value) -> Option<Self> {
        let mut recipe = Self::default();
        let [literal, first, second, both] = recipe.table(rw, guest, value, 0, DEPTH)?;
        if literal & !(first & second) != 0 || both != first | second || recipe.offsets.iter().all(Option::is_some) {
            return None;
        }
        recipe.handle.literal = literal;
        for (part, bits) in recipe.handle.parts.iter_mut().flatten().zip([first, second]) {
            part.mask = (bits & !literal) >> part.shift;
        }
        if recipe.offsets[1].is_some() {
            recipe.offsets.reverse();
            recipe.handle.parts.reverse();
        }
        Some(recipe)
    }

    /// The table of `value << shift`.
    fn table(
        &mut self,
        rw: &Rewriter,
        guest: Option<&dyn Guest>,
        value: Value,
        shift: u32,
        depth: u32,
    ) -> Option<Table> {
        let Inst { op, args: [a, b, _], imm, .. } = rw.f[value];
        let known = |value: Value| match rw.f[value].op {
            Op::Constant => {
                guest?.constant(Some(rw.f[value].immediate()).filter(|word: &ConstantWord| word.slot == COMPILER_SLOT)?)
            }
            _ => rw.f.as_literal(value),
        };
        if let Some(bits) = known(value) {
            return Some([bits << shift; 4]);
        }
        let mut operand = |value, more: u32| {
            let shift = shift.checked_add(more).filter(|&shift| shift < 32)?;
            self.table(rw, guest, value, shift, depth.checked_sub(1)?)
        };
        let join = |a: Table, b: Table, op: &dyn Fn(u32, u32) -> u32| Some([0, 1, 2, 3].map(|row| op(a[row], b[row])));
        match op {
            Op::Constant => self.word(rw.f[value].immediate(), None, shift),
            Op::ConstantAt => {
                let offset = rw.f.as_literal(b).filter(|&offset| offset < CONSTANT_BUFFER_BYTES)?;
                self.word(ConstantWord { slot: imm as u8, offset }, Some(a), shift)
            }
            Op::Or => join(operand(a, 0)?, operand(b, 0)?, &|a, b| a | b),
            Op::And => join(operand(a, 0)?, operand(b, 0)?, &|a, b| a & b),
            Op::Xor => join(operand(a, 0)?, operand(b, 0)?, &|a, b| a ^ b),
            Op::Not => Some(operand(a, 0)?.map(|bits| !bits & u32::MAX << shift)),
            Op::Shl => operand(a, known(b)?),
            Op::UField | Op::Insert => {
                let field: Field = rw.f[value].immediate();
                let mask = field.mask() << shift;
                match op {
                    Op::Insert => join(operand(a, 0)?, operand(b, field.low())?, &|a, b| a & !mask | b & mask),
                    _ => Some(operand(a, 0).filter(|_| field.low() == 0)?.map(|bits| bits & mask)),
                }
            }
            _ => None,
        }
    }

    /// The table of a shifted word, which becomes a part unless it is one.
    fn word(&mut self, word: ConstantWord, offset: Option<Value>, shift: u32) -> Option<Table> {
        let new = HandlePart { word, mask: 0, shift: shift as u8 };
        let fits = |&at: &usize| self.handle.parts[at].is_none_or(|part| part == new && self.offsets[at] == offset);
        let place = (0..2).find(fits)?;
        (self.handle.parts[place], self.offsets[place]) = (Some(new), offset);
        Some([0, 1, 2, 3].map(|row| if row >> place & 1 != 0 { u32::MAX << shift } else { 0 }))
    }
}

impl Memory {
    pub(super) fn descriptor(
        &mut self,
        rw: &mut Rewriter,
        guest: &dyn Guest,
        profile: &Profile,
        value: Value,
        inst: Inst,
    ) -> Result<Outcome, Error> {
        let lookup: Lookup = inst.immediate();
        let mut recipe = Recipe::default();
        if let Some(computed) = inst.args[0].present() {
            self.leaves_dead_code = true;
            recipe =
                Recipe::of(rw, None, computed).or_else(|| Recipe::of(rw, Some(guest), computed)).ok_or_else(|| {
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
        if inst.op == Op::HoldsSigned {
            let is_signed = guest.texture(&recipe.handle).is_some_and(|info| info.number == NumberType::Signed);
            return Ok(Outcome::Replace(Value::truth(is_signed)));
        }
        let stride = recipe.offsets[0].map(|offset| stride(rw, offset));
        let key = (inst.op, recipe.handle, stride, inst.imm);
        let number = match self.descriptors.get(&key) {
            Some(&number) => number,
            None => {
                let number = declare(rw, guest, profile, inst, recipe.handle, stride)?;
                self.descriptors.insert(key, number);
                number
            }
        };
        let (op, array) = match inst.op {
            Op::FindTexture => (Op::Texture, rw.f.program.textures[number as usize].array),
            _ => (Op::Image, rw.f.program.images[number as usize].array),
        };
        let element = recipe.offsets[0].zip(array).map_or(Value::NONE, |(offset, array)| {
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
    profile: &Profile,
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
        let formatless = Features::IMAGE_READ_WITHOUT_FORMAT | Features::IMAGE_WRITE_WITHOUT_FORMAT;
        let format =
            lookup.format.or(info.format.filter(|format| !profile.has(formatless) && format.number() == number));
        let mut image = Image::default();
        (image.handle, image.array, image.kind, image.number, image.format) = (handle, array, kind, number, format);
        return number_of(&mut rw.f.program.images, image, inst.address);
    }
    let mut texture = Texture::default();
    (texture.handle, texture.array, texture.kind, texture.number) = (handle, array, kind, number);
    texture.compare = lookup.compare;
    texture.multisample = matches!(kind, TextureKind::D2 | TextureKind::D2Array)
        && if lookup.kind.is_some() { lookup.multisample } else { info.multisample };
    number_of(&mut rw.f.program.textures, texture, inst.address)
}
