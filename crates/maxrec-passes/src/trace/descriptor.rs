//! Turns handles into textures and images.

use std::ops::Range;

use indexmap::IndexMap;
use maxrec_interface::{
    CONSTANT_SLOTS, ConstantWord, Context, Error, ErrorKind, Features, Handle, HandleArray, NumberType, Texture,
    TextureFacts, TextureInfo, TextureKind,
};
use maxrec_ir::{Build, Inst, Lookup, Op, Value};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::bindless::{choose_from_heap, holds_signed};
use super::declare::{declare, fixed_type, may_be_rectangle};
use super::handle::{Handles, Recipe, STEPS, compute_handle};
use super::index::Index;
use super::resources::{Choice, array_length};
use super::spill::Spills;
use crate::changes::Changes;
use crate::fold::walk::fold;
use crate::rewrite::{Outcome, Rewriter};
use crate::spread::Spreading;

const DEFAULT_ARRAY_LENGTH: u32 = 32;
const LONGEST_ARRAY: u32 = 4096;
/// The stride of a descriptor that is one of several choices. It counts as an array, since it may go unused.
const ALTERNATIVE: Option<u32> = Some(0);

/// Asks the guest just what matters of a traced texture or image. In an array, the first that it knows stands for all.
fn ask(cx: &Context, find: Inst, handle: Handle, array: Option<HandleArray>) -> TextureInfo {
    let lookup: Lookup = find.immediate();
    let formatless = Features::IMAGE_READ_WITHOUT_FORMAT | Features::IMAGE_WRITE_WITHOUT_FORMAT;
    let mut facts = TextureFacts::empty();
    facts.set(TextureFacts::NUMBER, fixed_type(lookup).is_none());
    facts.set(TextureFacts::SHAPE, lookup.kind.is_none());
    facts.set(TextureFacts::BUFFER, lookup.may_be_buffer);
    facts.set(TextureFacts::RECTANGLE, may_be_rectangle(lookup));
    facts.set(TextureFacts::FORMAT, find.op == Op::FindImage && lookup.format.is_none() && !cx.has(formatless));
    if facts.is_empty() {
        return TextureInfo::default();
    }
    let HandleArray { count, stride } = array.unwrap_or(HandleArray { count: 1, stride: 0 });
    facts.set(TextureFacts::KNOWN, count > 1);
    let known = |handle| Some((handle, cx.texture_facts(&handle, facts)?));
    let (handle, mut info) = (0..count).find_map(|element| known(handle.element(element, stride))).unwrap_or_default();
    let is_float_buffer = (info.kind, info.number) == (TextureKind::Buffer, NumberType::Float);
    if lookup.may_be_buffer && is_float_buffer && !cx.has(Features::SNORM_BUFFERS) {
        info.format = cx.texture_facts(&handle, TextureFacts::FORMAT).and_then(|info| info.format);
    }
    info
}

#[derive(Debug, Default)]
pub(super) struct Descriptors {
    /// The number of the texture or image for each handle, stride and use, so that the guest is asked once.
    descriptors: IndexMap<(Op, Handle, Option<u32>, u32), u32, FxBuildHasher>,
    /// For each descriptor that is one of several: its selector, and its range of `arms`.
    choices: IndexMap<Value, (Value, Range<usize>), FxBuildHasher>,
    arms: Vec<Inst>,
    spreading: Spreading,
    handles: Handles,
}

impl Descriptors {
    pub(super) fn reset(&mut self) {
        self.descriptors.clear();
        self.choices.clear();
        self.arms.clear();
        self.handles.reset();
    }

    pub(super) fn spread_choices(&mut self, rw: &mut Rewriter) -> Result<(), Error> {
        if self.choices.is_empty() {
            return Ok(());
        }
        self.spreading.spread(
            rw,
            |_, descriptor| self.choices.get(&descriptor).map(|(selector, arms)| (*selector, arms.len() as u32)),
            |rw, descriptor, index| {
                let Inst { op, args, imm, .. } = self.arms[self.choices[&descriptor].1.start + index as usize];
                rw.build(op, args, imm)
            },
        )?;
        fold(rw);
        Ok(())
    }

    pub(super) fn find(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
        spills: &mut Spills,
        value: Value,
        find: Inst,
    ) -> Result<Outcome, Error> {
        let traces = cx.options().tracing;
        let computed = match find.args[0].present() {
            Some(computed) => computed,
            None => {
                let slot = cx.handle_slot().unwrap_or(0);
                if slot >= CONSTANT_SLOTS {
                    return Err(Error::at(
                        find.address,
                        ErrorKind::BadRequest("the slot of bound handles does not exist"),
                    ));
                }
                let word = ConstantWord { slot, offset: 4 * u32::from(find.immediate::<Lookup>().word) };
                if traces && find.op != Op::HoldsSigned {
                    let Inst { op, args, imm, .. } = self.traced(rw, cx, find, Handle::word(word), None, None)?;
                    rw.f.replace(value, op, args, imm);
                    return Ok(Outcome::Keep);
                }
                rw.constant(word)
            }
        };
        rw.changes |= Changes::DEAD_CODE;
        rw.f.work.spend(STEPS as usize / 4);
        let recipes = traces.then(|| self.handles.recipes(rw, cx, spills, computed)).flatten();
        let (selector, arms) = match recipes.as_deref() {
            None if find.op == Op::HoldsSigned => return Ok(Outcome::Replace(holds_signed(rw, computed))),
            Some(recipes) if find.op == Op::HoldsSigned => {
                let is_signed = recipes.iter().fold(Value::NONE, |others, recipe| {
                    let info = cx.texture_facts(&recipe.handle, TextureFacts::NUMBER).unwrap_or_default();
                    let own = Value::from_bool(info.number == NumberType::Signed);
                    others.present().map_or(own, |others| {
                        let is_meant = is_handle(rw, computed, &recipe.handle);
                        rw.select_bool(is_meant, own, others)
                    })
                });
                return Ok(Outcome::Replace(is_signed));
            }
            None => choose_from_heap(rw, cx, find, computed)?,
            Some([only]) => {
                let stride = only.offsets[0].map(|offset| offset.stride);
                (Value::ZERO, smallvec![self.traced(rw, cx, find, only.handle, stride, only.offsets[0])?])
            }
            Some(several) => self.alternatives(rw, cx, find, computed, several)?,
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
        cx: &Context,
        find: Inst,
        computed: Value,
        recipes: &[Recipe],
    ) -> Result<Choice, Error> {
        let (mut selector, mut arms) = (Value::ZERO, SmallVec::new());
        for (arm, recipe) in (0u32..).zip(recipes) {
            arms.push(self.traced(rw, cx, find, recipe.handle, ALTERNATIVE, None)?);
            let is_meant = is_handle(rw, computed, &recipe.handle);
            selector = rw.select(is_meant, arm, selector);
        }
        Ok((selector, arms))
    }

    /// The instruction for a handle, or for the element at a byte `offset` of the array that starts with it.
    fn traced(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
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
                    let count = first.map_or(1, |first| array_length(rw, cx, first.word, stride, DEFAULT_ARRAY_LENGTH));
                    HandleArray { count: count.min(LONGEST_ARRAY), stride }
                });
                // The guest may be asked about each element, and a record keeps the answers.
                rw.f.work.spend(named.array.map_or(0, |array| 4 * array.count as usize));
                let number = declare(rw, cx, find, named, ask(cx, find, handle, named.array))?;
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
    let own = compute_handle(rw, handle);
    rw.ieq(computed, own)
}
