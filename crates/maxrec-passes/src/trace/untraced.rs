//! The fallbacks of a pointer: through the page table to a device address, or by a search of the bound buffers.

use maxrec_interface::{
    ApproximationKind, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantWord, Context, Error, ErrorKind, Features,
    PageTable,
};
use maxrec_ir::{Build, Field, Op, Space, Table, Value};

use super::buffer::{Bases, MOST_BASES, in_one_of};
use super::resources::visit_untraced;
use crate::choice::Words;
use crate::rewrite::{Outcome, Rewriter};
use crate::wide::Wide;

const PAGE_BITS: u32 = PageTable::PAGE_BITS;
const LEVEL_BITS: u32 = PageTable::LEVEL_BITS;

/// A 64-bit sum.
fn plus(rw: &mut Rewriter, a: [Value; 2], b: [Value; 2]) -> [Value; 2] {
    let sum = Wide(Words::from_slice(&a)).plus(rw, &Wide(Words::from_slice(&b)), Value::FALSE);
    [sum.0[0], sum.0[1]]
}

#[cold]
pub(super) fn access_untraced(rw: &mut Rewriter, cx: &Context, access: Value) -> Outcome {
    if !cx.has(Features::DEVICE_ADDRESSES) {
        // It is searched for once all traced buffers are known.
        rw.place(rw.f[access].args[0]);
        return Outcome::Keep;
    }
    let [low, high, displacement] = rw.f[rw.f[access].args[0]].args;
    let [low, high] = match high.present() {
        Some(high) => {
            let sign = rw.sshr(displacement, 31);
            plus(rw, [low, high], [displacement, sign])
        }
        None => [rw.iadd(low, displacement), Value::ZERO],
    };
    let from_low = 32 - PAGE_BITS - LEVEL_BITS;
    let top = rw.ushr(low, 32 - from_low);
    let top = rw.insert(top, high, Field::new(from_low, LEVEL_BITS - from_low));
    let (leaf, page) = (rw.entry(top, Table::Pages), rw.ufield(low, Field::new(PAGE_BITS, LEVEL_BITS)));
    let (has_leaf, pair) = (rw.ine(leaf, 0), rw.shl(page, 1));
    let first = rw.iadd(leaf, pair);
    let first = rw.select(has_leaf, first, 0);
    let second = rw.iadd(first, 1);
    let page = [first, second].map(|index| rw.entry(index, Table::Pages));
    let (any, within) = (rw.or(page[0], page[1]), rw.ufield(low, Field::new(0, PAGE_BITS)));
    // An atomic may be made in two parts, and the second of a misaligned one could lie past the page.
    let within = match rw.f[access].op {
        Op::Atomic => rw.and(within, !3u32),
        Op::LongAtomic => rw.and(within, !7u32),
        _ => within,
    };
    let has_page = rw.ine(any, 0);
    let (is_mapped, [low, high]) = (rw.logical_and(has_leaf, has_page), plus(rw, page, [within, Value::ZERO]));
    let words = rw.only_if(is_mapped, |rw| {
        let pointer = rw.address(low, 0, high, Space::Device);
        rw.with_first_operand(access, pointer)
    });
    rw.replaced_by(&words)
}

/// Gives each access that still has a global address its search.
#[cold]
pub(super) fn search_for_the_rest(rw: &mut Rewriter, cx: &Context) -> Result<(), Error> {
    visit_untraced(rw, |rw, _, access, _| search(rw, cx, access))
}

fn search(rw: &mut Rewriter, cx: &Context, access: Value) -> Result<Outcome, Error> {
    let bound = (0..MOST_BASES as u32).map_while(|index| cx.buffer_pointer(cx.stage(), index));
    let exists = |word: &ConstantWord| {
        word.slot < CONSTANT_SLOTS && word.offset < CONSTANT_BUFFER_BYTES && word.offset.is_multiple_of(4)
    };
    let mut bases: Bases = [None].into_iter().chain(bound.filter(exists).map(Some)).collect();
    for buffer in rw.f.program.storage_buffers.iter().filter(|buffer| buffer.own.is_none()) {
        if bases.len() < bases.inline_size() && !bases.contains(&Some(buffer.pointer)) {
            bases.push(Some(buffer.pointer));
        }
    }
    if bases.len() == 1 {
        return Err(Error::at(rw.f.address, ErrorKind::MissingFeature(Features::DEVICE_ADDRESSES)));
    }
    rw.f.approximate_without(Features::DEVICE_ADDRESSES, ApproximationKind::BoundBuffers);
    in_one_of(rw, cx, access, &bases)
}
