//! Follows a word that was read from local or shared memory back to all that may have been stored there.

use maxrec_ir::{Function, Inst, Op, Space, Traits, Value, Width, possible_bits};

use crate::own_access::OwnAccess;

/// The steps of a stack pointer that are followed back.
const MOST_FRAMES: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Spills {
    /// Every instruction that writes local or shared memory, once they are listed.
    stores: Vec<Value>,
    are_listed: bool,
    /// The stores that have been looked at, for the caller to take.
    pub(super) visits: usize,
}

fn own_address(f: &Function, access: &Inst) -> Option<Inst> {
    let address = f[access.args[0]];
    (address.op == Op::Address && matches!(address.immediate(), Space::Local | Space::Shared)).then_some(address)
}

/// An address as a base that is no literal, and an offset.
fn parts(f: &Function, address: Inst) -> (Value, u32) {
    let (base, displacement) = (address.args[0], f[address.args[1]].imm);
    f.as_literal(base).map_or((base, displacement), |base| (Value::ZERO, base.wrapping_add(displacement)))
}

/// Whether a base is the same in every iteration of a loop and in every invocation, as a stack pointer is.
fn is_fixed(f: &Function, base: Value) -> bool {
    let before_step = |&value: &Value| match f[value] {
        Inst { op: Op::IAdd | Op::ISub | Op::And, args: [rest, step, _], .. } => f.as_literal(step).map(|_| rest),
        _ => None,
    };
    let first = std::iter::successors(Some(base), before_step).take(MOST_FRAMES).last();
    first.is_some_and(|first| matches!(f[first].op, Op::Literal | Op::Constant))
}

/// The low bits in which two bases are sure to agree. Even one value differs by iteration and by invocation.
fn agreeing_bits(f: &Function, a: Value, b: Value) -> u32 {
    if a == b && is_fixed(f, a) {
        return u32::MAX;
    }
    !u32::MAX.unbounded_shl((possible_bits(f, a) | possible_bits(f, b)).trailing_zeros())
}

impl Spills {
    pub(super) fn reset(&mut self) {
        self.are_listed = false;
    }

    /// Shows `found` each store that may have written a loaded word, with what it wrote. Gives `None` if the word is no
    /// such one, or if part of it may have been written.
    pub(super) fn follow(&mut self, f: &Function, word: Value, mut found: impl FnMut(Value, Value)) -> Option<()> {
        let (load, further) = match f[word] {
            inst if inst.op == Op::Load && inst.immediate::<Width>().bytes() == 4 => (inst, 0),
            inst if inst.op == Op::Extract && f[inst.args[0]].op == Op::LoadWords => (f[inst.args[0]], 4 * inst.imm),
            _ => return None,
        };
        let (address, read) = (own_address(f, &load)?, OwnAccess::of(f, &load)?);
        let (base, offset) = parts(f, address);
        let is_store =
            |inst: &Inst| inst.traits.contains(Traits::ACCESS | Traits::EFFECT) && own_address(f, inst).is_some();
        if !std::mem::replace(&mut self.are_listed, true) {
            self.stores.clear();
            self.stores.extend((0..f.value_count()).map(Value::from_index).filter(|&value| is_store(&f[value])));
        }
        self.visits += self.stores.len();
        for (value, store) in self.stores.iter().map(|&store| (store, f[store])) {
            let may_meet = |_: &Inst| OwnAccess::of(f, &store).is_some_and(|write| !write.is_apart_from(f, read));
            let Some(own) = own_address(f, &store).filter(may_meet) else { continue };
            let (own_base, own_offset) = parts(f, own);
            let distance = offset.wrapping_add(further).wrapping_sub(own_offset);
            let known = agreeing_bits(f, base, own_base);
            let words = match store.op {
                Op::StoreWords if f[store.args[1]].op == Op::Vector => f.operands(store.args[1]),
                Op::Store if store.immediate::<Width>().bytes() == 4 => &store.args[1..2],
                // Anything else may change the word unless it is well clear of it.
                _ if distance.wrapping_add(3) & known >= Width::QUAD.bytes() + 3 => continue,
                _ => return None,
            };
            let may_be_it = |at: u32| distance.wrapping_sub(at) & known & !3 == 0;
            (0..).step_by(4).zip(words).filter(|&(at, _)| may_be_it(at)).for_each(|(_, &word)| found(value, word));
        }
        Some(())
    }
}
