//! Turns handles into textures and images.

use maxrec_interface::{
    CONSTANT_SLOTS, ConstantWord, Error, ErrorKind, Features, Handle, HandleArray, Image, NumberType, Texture,
    TextureFacts, TextureInfo, TextureKind,
};
use maxrec_ir::{Build, Inst, Lookup, Op, Value};
use smallvec::{SmallVec, smallvec};

use super::index::Index;
use super::{Choice, Context, Memory, array_length, handle, number_of, pool};
use crate::rewrite::{Outcome, Rewriter};

const DEFAULT_ARRAY_LENGTH: u32 = 32;
const LONGEST_ARRAY: u32 = 4096;
/// The stride of a descriptor that is one of several choices. It counts as an array, since it may go unused.
const ALTERNATIVE: Option<u32> = Some(0);

/// Raw bits and depths have one type whatever is bound.
pub(super) fn fixed_type(lookup: Lookup) -> Option<NumberType> {
    lookup.format.map(|_| NumberType::Unsigned).or(lookup.compare.then_some(NumberType::Float))
}

pub(super) fn may_be_rectangle(lookup: Lookup) -> bool {
    lookup.filters && lookup.kind == Some(TextureKind::D2)
}

/// Adds the texture or image that a `find` instruction uses to the program's, and gives its number.
pub(super) fn declare(
    rw: &mut Rewriter,
    context: Context,
    find: Inst,
    named: Texture,
    info: TextureInfo,
) -> Result<u32, Error> {
    let (lookup, mut texture): (Lookup, _) = (find.immediate(), named);
    let is_buffer = lookup.may_be_buffer && info.kind == TextureKind::Buffer;
    (texture.kind, texture.number) =
        (lookup.kind.filter(|_| !is_buffer).unwrap_or(info.kind), fixed_type(lookup).unwrap_or(info.number));
    let is_flat = matches!(texture.kind, TextureKind::D2 | TextureKind::D2Array);
    if is_flat && (!lookup.filters || info.rectangle || texture.pooled) {
        // Lowering scales what counts in texels.
        rw.f.program.reads.scales_resolution(&context.request.state);
    }
    if find.op == Op::FindImage {
        let mut image = Image::default();
        (image.handle, image.array, image.pooled) = (texture.handle, texture.array, texture.pooled);
        (image.kind, image.number) = (texture.kind, texture.number);
        image.format = lookup.format.or(info.format.filter(|format| format.number() == texture.number));
        return number_of(rw.f, context.request, |program| &mut program.images, image);
    }
    (texture.compare, texture.rectangle) = (lookup.compare, info.rectangle || named.rectangle);
    texture.multisample = is_flat && if lookup.kind.is_some() { lookup.multisample } else { info.multisample };
    texture.snorm = info.format.filter(|format| format.snorm().is_some());
    texture.number = if texture.snorm.is_some() { NumberType::Signed } else { texture.number };
    number_of(rw.f, context.request, |program| &mut program.textures, texture)
}

/// Asks the guest just what matters of a traced texture or image. In an array, the first that it knows stands for all.
fn ask(context: Context, find: Inst, handle: Handle, array: Option<HandleArray>) -> TextureInfo {
    let lookup: Lookup = find.immediate();
    let formatless = Features::IMAGE_READ_WITHOUT_FORMAT | Features::IMAGE_WRITE_WITHOUT_FORMAT;
    let mut facts = TextureFacts::empty();
    facts.set(TextureFacts::NUMBER, fixed_type(lookup).is_none());
    facts.set(TextureFacts::SHAPE, lookup.kind.is_none());
    facts.set(TextureFacts::BUFFER, lookup.may_be_buffer);
    facts.set(TextureFacts::RECTANGLE, may_be_rectangle(lookup));
    facts.set(
        TextureFacts::FORMAT,
        find.op == Op::FindImage && lookup.format.is_none() && !context.profile.has(formatless),
    );
    if facts.is_empty() {
        return TextureInfo::default();
    }
    let HandleArray { count, stride } = array.unwrap_or(HandleArray { count: 1, stride: 0 });
    facts.set(TextureFacts::KNOWN, count > 1);
    let known = |handle| Some((handle, context.guest.texture_facts(&handle, facts)?));
    let (handle, mut info) = (0..count).find_map(|element| known(handle.element(element, stride))).unwrap_or_default();
    let is_float_buffer = (info.kind, info.number) == (TextureKind::Buffer, NumberType::Float);
    if lookup.may_be_buffer && is_float_buffer && !context.profile.has(Features::SNORM_BUFFERS) {
        info.format = context.guest.texture_facts(&handle, TextureFacts::FORMAT).and_then(|info| info.format);
    }
    info
}

impl Memory {
    pub(super) fn descriptor(
        &mut self,
        rw: &mut Rewriter,
        context: Context,
        value: Value,
        find: Inst,
    ) -> Result<Outcome, Error> {
        let traces = context.request.options.tracing;
        let computed = match find.args[0].present() {
            Some(computed) => computed,
            None => {
                let slot = context.guest.handle_slot().unwrap_or(0);
                if slot >= CONSTANT_SLOTS {
                    return Err(Error::at(
                        find.address,
                        ErrorKind::BadRequest("the slot of bound handles does not exist"),
                    ));
                }
                let word = ConstantWord { slot, offset: 4 * u32::from(find.immediate::<Lookup>().word) };
                if traces && find.op != Op::HoldsSigned {
                    let Inst { op, args, imm, .. } = self.traced(rw, context, find, Handle::word(word), None, None)?;
                    rw.f.replace(value, op, args, imm);
                    return Ok(Outcome::Keep);
                }
                rw.constant(word)
            }
        };
        self.leaves_dead_code = true;
        rw.f.work.spend(handle::STEPS as usize / 4);
        let recipes = traces.then(|| self.handles.recipes(rw, context.guest, &mut self.spills, computed)).flatten();
        let (selector, arms) = match recipes.as_deref() {
            None if find.op == Op::HoldsSigned => return Ok(Outcome::Replace(pool::holds_signed(rw, computed))),
            Some(recipes) if find.op == Op::HoldsSigned => {
                let is_signed = recipes.iter().fold(Value::NONE, |others, recipe| {
                    let info = context.guest.texture_facts(&recipe.handle, TextureFacts::NUMBER).unwrap_or_default();
                    let own = Value::from_bool(info.number == NumberType::Signed);
                    others.present().map_or(own, |others| {
                        let is_meant = is_handle(rw, computed, &recipe.handle);
                        rw.select_bool(is_meant, own, others)
                    })
                });
                return Ok(Outcome::Replace(is_signed));
            }
            None => pool::choice(rw, context, find, computed)?,
            Some([only]) => {
                let stride = only.offsets[0].map(|offset| offset.stride);
                (Value::ZERO, smallvec![self.traced(rw, context, find, only.handle, stride, only.offsets[0])?])
            }
            Some(several) => self.alternatives(rw, context, find, computed, several)?,
        };
        rw.f.replace(value, arms[0].op, arms[0].args, arms[0].imm);
        if arms.len() > 1 {
            rw.f.work.spend(arms.len());
            self.choices.insert(value, (selector, self.arms.len()..self.arms.len() + arms.len()));
            self.arms.extend(arms);
        }
        Ok(Outcome::Keep)
    }

    fn alternatives(
        &mut self,
        rw: &mut Rewriter,
        context: Context,
        find: Inst,
        computed: Value,
        recipes: &[handle::Recipe],
    ) -> Result<Choice, Error> {
        let (mut selector, mut arms) = (Value::ZERO, SmallVec::new());
        for (arm, recipe) in (0u32..).zip(recipes) {
            arms.push(self.traced(rw, context, find, recipe.handle, ALTERNATIVE, None)?);
            let is_meant = is_handle(rw, computed, &recipe.handle);
            selector = rw.select(is_meant, arm, selector);
        }
        Ok((selector, arms))
    }

    /// The instruction for a handle, or for the element at a byte `offset` of the array that starts with it.
    fn traced(
        &mut self,
        rw: &mut Rewriter,
        context: Context,
        find: Inst,
        handle: Handle,
        stride: Option<u32>,
        offset: Option<Index>,
    ) -> Result<Inst, Error> {
        let key = (find.op, handle, stride, find.imm);
        let number = match self.descriptors.get(&key) {
            Some(&number) => number,
            None => {
                let mut named = Texture::default();
                named.handle = handle;
                named.array = stride.map(|stride| {
                    let first = handle.parts[0].filter(|_| offset.is_some());
                    let count = first
                        .map_or(1, |first| array_length(rw, context.guest, first.word, stride, DEFAULT_ARRAY_LENGTH));
                    HandleArray { count: count.min(LONGEST_ARRAY), stride }
                });
                // The guest may be asked about each element, and a record keeps the answers.
                rw.f.work.spend(named.array.map_or(0, |array| 4 * array.count as usize));
                let number = declare(rw, context, find, named, ask(context, find, handle, named.array))?;
                self.descriptors.insert(key, number);
                number
            }
        };
        let (op, array) = match find.op {
            Op::FindTexture => (Op::Texture, rw.f.program.textures[number as usize].array),
            _ => (Op::Image, rw.f.program.images[number as usize].array),
        };
        let element = offset.zip(array).map_or(Value::NONE, |(offset, array)| {
            let element = offset.element(rw);
            rw.umin(element, array.count - 1)
        });
        Ok(Inst::new(op, [element, Value::NONE, Value::NONE], number, find.address))
    }
}

fn is_handle(rw: &mut Rewriter, computed: Value, handle: &Handle) -> Value {
    let own = handle::evaluate(rw, handle);
    rw.ieq(computed, own)
}
