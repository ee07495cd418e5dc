//! Loads and stores of global, generic, local and shared memory.

use maxrec_interface::Stage;
use maxrec_ir::{Build, Space, Value, Width};
use maxrec_isa::modifiers::Size;
use maxrec_isa::{Pred, Reg, ops};

use super::{Address, Base, is_coherent_load, is_coherent_store, word_count};
use crate::state::Lift;

fn width(size: Size, address: Address) -> Width {
    let widths = [Width::BYTE, Width::HALF, Width::WORD, Width::PAIR, Width::QUAD];
    let width = widths[size.bytes().ilog2() as usize];
    // No host has a wider view of local memory, and single words are easier to follow.
    let is_split = width.bytes() > 4 && matches!(address.base, Base::Within(Space::Local, _));
    if is_split { Width::WORD } else { width }.coherent_if(address.coherent)
}

impl Lift<'_> {
    fn words_at(&mut self, address: Address, size: Size) -> [Value; 4] {
        let (mut words, width) = ([Value::ZERO; 4], width(size, address));
        let vector = (width.bytes() > 4).then(|| {
            let pointer = self.pointer(address, 0);
            self.load_words(pointer, width)
        });
        for (index, word) in words.iter_mut().enumerate().take(word_count(size)) {
            *word = match vector {
                Some(vector) => self.extract(vector, index as u32),
                None => {
                    let pointer = self.pointer(address, index);
                    let value = self.load(pointer, width);
                    self.extend_sign(value, size)
                }
            };
        }
        words
    }

    fn load_into(&mut self, dest: Reg, address: Address, size: Size) {
        let words = self.words_at(address, size);
        self.set_regs(dest, &words[..word_count(size)]);
    }

    fn store_from(&mut self, data: Reg, address: Address, size: Size) {
        let (width, count) = (width(size, address), word_count(size));
        if width.bytes() > 4 {
            let words: [Value; 4] = std::array::from_fn(|index| self.reg(data.plus((index % count) as u8)));
            let (vector, pointer) = (self.vector(&words[..count]), self.pointer(address, 0));
            self.store_words(pointer, vector, width);
            return;
        }
        for index in 0..count {
            let (value, pointer) = (self.reg(data.plus(index as u8)), self.pointer(address, index));
            self.store(pointer, value, width);
        }
    }

    pub(crate) fn load_global(&mut self, op: ops::Ldg) {
        let address = self.global(op.a(), op.wide(), op.offset(), is_coherent_load(op.cache()));
        self.load_into(op.dest(), address, op.size());
        if !op.dest_pred().is_true() {
            // A bound buffer is resident.
            self.unconfirmed();
            self.set_pred(op.dest_pred(), Value::FALSE);
        }
    }

    pub(crate) fn store_global(&mut self, op: ops::Stg) {
        let address = self.global(op.a(), op.wide(), op.offset(), is_coherent_store(op.cache()));
        self.store_from(op.data(), address, op.size());
    }

    /// Whether a generic address is global, if its predicate may say that it is in shared memory.
    fn may_be_shared(&mut self, space: Pred) -> Option<Value> {
        let is_global =
            Some(self.pred(space)).filter(|&is_global| is_global != Value::TRUE && self.stage() == Stage::Compute);
        is_global.inspect(|_| self.unconfirmed())
    }

    pub(crate) fn load_generic(&mut self, op: ops::Ld) {
        let global = self.global(op.a(), op.wide(), op.offset(), is_coherent_load(op.cache()));
        let Some(is_global) = self.may_be_shared(op.space()) else {
            return self.load_into(op.dest(), global, op.size());
        };
        let shared = self.within(Space::Shared, op.a(), op.offset());
        self.if_(is_global);
        let from_global = self.words_at(global, op.size());
        self.else_();
        let from_shared = self.words_at(shared, op.size());
        self.end();
        for word in 0..word_count(op.size()) {
            let value = self.phi(&[from_global[word], from_shared[word]]);
            self.set_reg(op.dest().plus(word as u8), value);
        }
    }

    pub(crate) fn store_generic(&mut self, op: ops::St) {
        let global = self.global(op.a(), op.wide(), op.offset(), is_coherent_store(op.cache()));
        let Some(is_global) = self.may_be_shared(op.space()) else {
            return self.store_from(op.data(), global, op.size());
        };
        let shared = self.within(Space::Shared, op.a(), op.offset());
        self.if_(is_global);
        self.store_from(op.data(), global, op.size());
        self.else_();
        self.store_from(op.data(), shared, op.size());
        self.end();
    }

    pub(crate) fn load_local(&mut self, op: ops::Ldl) {
        let address = self.within(Space::Local, op.a(), op.offset());
        self.load_into(op.dest(), address, op.size());
    }

    pub(crate) fn store_local(&mut self, op: ops::Stl) {
        let address = self.within(Space::Local, op.a(), op.offset());
        self.store_from(op.data(), address, op.size());
    }

    pub(crate) fn load_shared(&mut self, op: ops::Lds) {
        let address = self.within(Space::Shared, op.a(), op.offset());
        self.load_into(op.dest(), address, op.size());
    }

    pub(crate) fn store_shared(&mut self, op: ops::Sts) {
        let address = self.within(Space::Shared, op.a(), op.offset());
        self.store_from(op.data(), address, op.size());
    }
}
