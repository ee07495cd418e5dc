//! Instructions that reach memory and storage images, and the addresses and sizes that they share.

mod access;
mod atomic;
mod constant;
mod surface;

use maxrec_interface::Stage;
use maxrec_ir::{Build, Field, Space, Value};
use maxrec_isa::Reg;
use maxrec_isa::modifiers::{LoadCache, Size, StoreCache};

use crate::state::Lift;

/// An address without its displacement.
#[derive(Clone, Copy)]
enum Base {
    Global(Value, Option<Value>),
    Within(Space, Value),
}

/// Where an access goes, and whether other invocations matter to it.
#[derive(Clone, Copy)]
struct Address {
    base: Base,
    offset: i32,
    coherent: bool,
}

fn is_coherent_load(cache: LoadCache) -> bool {
    matches!(cache, LoadCache::Global | LoadCache::Volatile)
}

fn is_coherent_store(cache: StoreCache) -> bool {
    matches!(cache, StoreCache::Global | StoreCache::WriteThrough)
}

fn word_count(size: Size) -> usize {
    size.bytes().div_ceil(4) as usize
}

impl Lift<'_> {
    fn global(&mut self, a: Reg, wide: bool, offset: i32, coherent: bool) -> Address {
        Address { base: Base::Global(self.guarded_reg(a), wide.then(|| self.guarded_reg(a.plus(1)))), offset, coherent }
    }

    fn within(&mut self, space: Space, a: Reg, offset: i32) -> Address {
        if space == Space::Shared {
            self.expect_stage(Stage::Compute);
        }
        self.f.program.accesses_own_memory = true;
        Address { base: Base::Within(space, self.reg(a)), offset, coherent: false }
    }

    fn pointer(&mut self, address: Address, word: usize) -> Value {
        let displacement = address.offset.cast_unsigned().wrapping_add(4 * word as u32);
        match address.base {
            Base::Global(low, high) => self.global_address(low, high, displacement),
            Base::Within(space, base) => self.address(base, displacement, None, space),
        }
    }

    fn extend_sign(&mut self, value: Value, size: Size) -> Value {
        if size.is_signed() { self.sfield(value, Field::new(0, 8 * size.bytes())) } else { value }
    }
}
