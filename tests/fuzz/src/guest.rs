//! A guest that gives any answer to any question, and always the same.

use std::hash::{BuildHasher, Hash};

use maxrec::{
    Attributes, ConstantWord, DrawParameter, Guest, Handle, ImageFormat, Layout, PoolSizes, Snapshot, Stage,
    TextureInfo, TextureKind,
};
use rustc_hash::FxBuildHasher;

use crate::choices::Choices;
use crate::host::{NUMBERS, attributes};

pub(crate) struct Random {
    /// What is known for sure.
    known: Snapshot,
    seed: u32,
    /// A bit for each kind of question that gets an answer.
    answered: u32,
}

impl Random {
    pub(crate) fn new(known: Snapshot, choices: &mut Choices) -> Self {
        Self { known, answered: choices.bits(), seed: choices.bits() }
    }

    /// A guest with the same answers.
    pub(crate) fn with_code(&self, code: Vec<u8>) -> Self {
        Self { known: Snapshot::new(code), ..*self }
    }

    fn answer<T>(&self, kind: u32, question: impl Hash, make: impl FnOnce(&mut Choices) -> T) -> Option<T> {
        (self.answered >> kind & 1 != 0).then(|| {
            let mut bytes = [0; 40];
            fastrand::Rng::with_seed(FxBuildHasher.hash_one((self.seed, kind, question))).fill(&mut bytes);
            make(&mut Choices::new(&bytes))
        })
    }
}

impl Guest for Random {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        self.known.read_code(address, buffer)
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        // A multiple of 8 may be a target of a jump.
        self.known.constant(word).or_else(|| self.answer(0, word, |it| it.word().wrapping_mul(it.of(&[8, 8, 8, 1]))))
    }

    fn handle_slot(&self) -> Option<u8> {
        self.answer(1, (), |it| it.below(19) as u8)
    }

    fn bound_slots(&self) -> Option<u32> {
        self.answer(2, (), |it| it.bits())
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        self.answer(3, handle, |it| {
            let mut info = TextureInfo::new(it.of(TextureKind::ALL), it.of(&NUMBERS));
            (info.multisample, info.rectangle) = (it.one_in(4), it.one_in(4));
            info.format = it.sometimes(2, |it| it.of(ImageFormat::ALL));
            (!it.one_in(8)).then_some(info)
        })?
    }

    fn handle_count(&self, first: ConstantWord, _: u32) -> Option<u32> {
        self.answer(4, first, |it| it.word())
    }

    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        use DrawParameter::*;
        self.answer(5, word, |it| it.sometimes(4, |it| it.of(&[BaseVertex, BaseInstance, DrawIndex])))?
    }

    fn is_misaligned(&self, pointer: ConstantWord, _: u32) -> bool {
        self.answer(6, pointer, |it| it.flag()) == Some(true)
    }

    fn passed_through(&self) -> Option<Attributes> {
        self.answer(7, (), attributes)
    }

    fn buffer_pointer(&self, stage: Stage, index: u32) -> Option<ConstantWord> {
        let any =
            self.answer(8, index, |it| ConstantWord { slot: it.below(20) as u8, offset: it.word().wrapping_mul(4) });
        any.or_else(|| self.answer(9, (), |_| Layout::Deko3d.buffer_pointer(stage, index))?)
    }

    fn pool_sizes(&self) -> Option<PoolSizes> {
        self.answer(10, (), |it| PoolSizes { textures: it.word(), samplers: it.word() })
    }
}
