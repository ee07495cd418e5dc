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
use super::declare::{declare, fixed_type, may_be_rectangle, may_be_row};
use super::handle::{Handles, Recipe, STEPS, compute_handle};
use super::index::Index;
use super::origins::Origins;
use super::resources::{Choice, array_length};
use crate::changes::Changes;
use crate::fold::walk::fold;
use crate::rewrite::{Outcome, Rewriter};
use crate::spread::Spreading;

const DEFAULT_ARRAY_LENGTH: u32 = 32;
const LONGEST_ARRAY: u32 = 4096;
/// The stride of a descriptor that is one of several choices. It counts as an array, since it may go unused.
const ALTERNATIVE: Option<u32> = Some(0);

/// What matters of the texture or image that an instruction uses.
fn facts_for(cx: &Context, find: Inst) -> TextureFacts {
    let lookup: Lookup = find.immediate();
    let formatless = Features::IMAGE_READ_WITHOUT_FORMAT | Features::IMAGE_WRITE_WITHOUT_FORMAT;
    let mut facts = TextureFacts::empty();
    facts.set(TextureFacts::NUMBER, fixed_type(lookup).is_none());
    facts.set(TextureFacts::SHAPE, lookup.kind.is_none());
    facts.set(TextureFacts::BUFFER, lookup.may_be_buffer);
    facts.set(TextureFacts::ROW, may_be_row(lookup));
    facts.set(TextureFacts::RECTANGLE, may_be_rectangle(lookup));
    facts.set(TextureFacts::FORMAT, find.op == Op::FindImage && lookup.format.is_none() && !cx.has(formatless));
    facts
}

/// Asks the guest about a traced texture or image. An array has the type of the first element that the guest knows.
fn ask(cx: &Context, find: Inst, handle: Handle, array: Option<HandleArray>) -> TextureInfo {
    let (lookup, mut facts): (Lookup, _) = (find.immediate(), facts_for(cx, find));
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

/// The elements of an array that do not have its type.
fn odd_elements(cx: &Context, find: Inst, first: Handle, array: HandleArray) -> impl Iterator<Item = u32> {
    let facts = facts_for(cx, find);
    let known = move |element| {
        Some((element, cx.texture_facts(&first.element(element, array.stride), facts | TextureFacts::KNOWN)?))
    };
    let mut elements = (0..if facts.is_empty() || array.count == 1 { 0 } else { array.count }).filter_map(known);
    let own = elements.next().map(|(_, info)| info);
    elements.filter(move |&(_, info)| Some(info) != own).map(|(element, _)| element)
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
    /// The last look-up whose handle was a word of constant memory, with that word, and the descriptor that it gave.
    last: Option<((Op, u32, u32), Inst)>,
}

impl Descriptors {
    pub(super) fn reset(&mut self) {
        self.descriptors.clear();
        self.choices.clear();
        self.arms.clear();
        self.last = None;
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
        origins: &mut Origins,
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
        let key = (rw.f[computed].op == Op::Constant).then(|| (find.op, find.imm, rw.f[computed].imm));
        if let Some((_, Inst { op, args, imm, .. })) = self.last.filter(|&(last, _)| Some(last) == key) {
            rw.f.replace(value, op, args, imm);
            return Ok(Outcome::Keep);
        }
        rw.f.work.spend(STEPS as usize / 4);
        let recipes = traces.then(|| self.handles.recipes(rw, cx, origins, (value, computed))).flatten();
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
            Some(&[Recipe { handle, offsets: [Some(offset), _] }]) => self.in_array(rw, cx, find, handle, offset)?,
            Some([only]) => {
                let descriptor = self.traced(rw, cx, find, only.handle, None, None)?;
                self.last = key.map(|key| (key, descriptor));
                (Value::ZERO, smallvec![descriptor])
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

    /// An element whose type is not its array's gets a descriptor of its own.
    fn in_array(
        &mut self,
        rw: &mut Rewriter,
        cx: &Context,
        find: Inst,
        first: Handle,
        offset: Index,
    ) -> Result<Choice, Error> {
        let whole = self.traced(rw, cx, find, first, Some(offset.stride), Some(offset))?;
        let (mut selector, mut arms) = (Value::ZERO, smallvec![whole]);
        let array = array_of(rw, whole.op, whole.imm).unwrap_or(HandleArray { count: 1, stride: 0 });
        rw.f.work.spend(array.count as usize / 4);
        for element in odd_elements(cx, find, first, array) {
            let is_meant = rw.ieq(whole.args[0], element);
            selector = rw.select(is_meant, SmallVec::len(&arms) as u32, selector);
            arms.push(self.traced(rw, cx, find, first.element(element, array.stride), ALTERNATIVE, None)?);
        }
        Ok((selector, arms))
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
        let op = if find.op == Op::FindTexture { Op::Texture } else { Op::Image };
        let element = offset.zip(array_of(rw, op, number)).map_or(Value::NONE, |(offset, array)| {
            let element = offset.element(rw);
            rw.umin(element, array.count - 1)
        });
        Ok(Inst::new(op, [element, Value::NONE, Value::NONE], number, find.address))
    }
}

fn array_of(rw: &Rewriter, op: Op, number: u32) -> Option<HandleArray> {
    let program = &rw.f.program;
    if op == Op::Texture { program.textures[number as usize].array } else { program.images[number as usize].array }
}

fn is_handle(rw: &mut Rewriter, computed: Value, handle: &Handle) -> Value {
    let own = compute_handle(rw, handle);
    rw.ieq(computed, own)
}
