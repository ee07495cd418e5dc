//! The bindless fallback of a handle: the descriptor table gives the texture's slot and type, and the module has an array
//! of the whole heap for each type that the instruction allows.

use maxrec_interface::{
    ApproximationKind, Context, DirectoryEntry, Error, Features, Handle, HandleArray, NumberType, PoolSizes, Texture,
    TextureClasses, TextureInfo, TextureKind,
};
use maxrec_ir::{Build, Field, Inst, Lookup, Op, Table, Value};
use smallvec::SmallVec;

use super::declare::{declare, fixed_type, may_be_rectangle};
use super::resources::Choice;
use crate::rewrite::Rewriter;

const TEXTURE_BITS: u32 = Handle::TEXTURE_BITS;
const NUMBERS: [NumberType; 3] = [NumberType::Float, NumberType::Signed, NumberType::Unsigned];

fn mask((low, width): (u32, u32)) -> u32 {
    Field::new(low, width).mask()
}

fn table_entry(rw: &mut Rewriter, handle: Value) -> Value {
    let texture = rw.ufield(handle, Field::new(0, TEXTURE_BITS));
    rw.entry(texture, Table::Directory)
}

/// Whether some bits of an entry are those of a texture.
fn describes(rw: &mut Rewriter, entry: Value, bits: u32, info: TextureInfo) -> Value {
    let own = rw.and(entry, bits);
    rw.ieq(own, DirectoryEntry::new(0, info).0 & bits)
}

pub(super) fn holds_signed(rw: &mut Rewriter, handle: Value) -> Value {
    let entry = table_entry(rw, handle);
    holds(rw, entry, NumberType::Signed)
}

/// Whether an entry is that of a texture of some type.
pub(crate) fn holds(rw: &mut Rewriter, entry: Value, number: NumberType) -> Value {
    describes(rw, entry, mask(DirectoryEntry::NUMBER), TextureInfo::new(TextureKind::D2, number))
}

/// The shapes that an instruction leaves open, each with the bits that tell it from those before.
fn shapes(lookup: Lookup) -> SmallVec<[(TextureInfo, u32); 10]> {
    let (plain, kind_bits) = (|kind| TextureInfo::new(kind, NumberType::Float), mask(DirectoryEntry::KIND));
    let Some(kind) = lookup.kind else {
        let sampled = [TextureKind::D2, TextureKind::D2Array].map(plain).map(|mut info| {
            info.multisample = true;
            info
        });
        let all = TextureKind::ALL.iter().copied().map(plain).chain(sampled);
        return all.map(|info| (info, kind_bits | mask(DirectoryEntry::MULTISAMPLE))).collect();
    };
    [(plain(kind), 0)]
        .into_iter()
        .chain(lookup.may_be_buffer.then(|| (plain(TextureKind::Buffer), kind_bits)))
        .collect()
}

#[cold]
pub(super) fn choose_from_heap(rw: &mut Rewriter, cx: &Context, find: Inst, handle: Value) -> Result<Choice, Error> {
    let (lookup, sizes): (Lookup, _) = (find.immediate(), cx.pool_sizes().unwrap_or(PoolSizes::USUAL));
    // An array of one would not be declared as an array.
    let (textures, samplers) =
        (sizes.textures.clamp(2, 1 << TEXTURE_BITS), sizes.samplers.clamp(2, 1 << (32 - TEXTURE_BITS)));
    rw.f.program.pool_samplers = samplers;
    let (entry, sampler) = (table_entry(rw, handle), rw.ushr(handle, TEXTURE_BITS));
    let slot = rw.and(entry, mask(DirectoryEntry::SLOT));
    let (op, mut args) = (
        if find.op == Op::FindImage { Op::Image } else { Op::Texture },
        [rw.umin(slot, textures - 1), entry, Value::NONE],
    );
    if lookup.filters {
        args[2] = rw.umin(sampler, samplers - 1);
    }
    let mut named = Texture::default();
    let absent = cx.options().absent_textures;
    named.rectangle = may_be_rectangle(lookup) && !absent.contains(TextureClasses::RECTANGLE);
    (named.pooled, named.array) = (true, Some(HandleArray { count: textures, stride: 0 }));
    let (numbers, number_bits) =
        if fixed_type(lookup).is_some() { (&NUMBERS[..1], 0) } else { (&NUMBERS[..], mask(DirectoryEntry::NUMBER)) };
    let (mut selector, mut arms, mut shapes) = (Value::ZERO, SmallVec::new(), shapes(lookup));
    // An instruction that leaves its shape open always allows a texel buffer, which the host may be unable to index.
    if shapes.len() > 1 && !cx.has(Features::NON_UNIFORM_INDEXING) {
        shapes.retain(|(info, _)| info.kind != TextureKind::Buffer);
        rw.f.approximate_without(Features::NON_UNIFORM_INDEXING, ApproximationKind::TextureOperand);
    }
    let typed = |(mut info, bits): (TextureInfo, u32)| {
        numbers.iter().map(move |&number| {
            info.number = number;
            (info, bits)
        })
    };
    let mut classes: SmallVec<[_; 32]> = shapes.into_iter().flat_map(typed).collect();
    // If none can occur, the instruction never runs, and any will do.
    let first = classes[0];
    classes.retain(|&mut (info, _)| !absent.intersects(TextureClasses::of(info)));
    classes.extend(classes.is_empty().then_some(first));
    for (info, shape_bits) in classes {
        let is_meant = describes(rw, entry, shape_bits | number_bits, info);
        selector = rw.select(is_meant, arms.len() as u32, selector);
        arms.push(Inst::new(op, args, declare(rw, cx, find, named, info)?, find.address));
    }
    Ok((selector, arms))
}
