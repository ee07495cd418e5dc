//! A program, with the file that it comes from.

use std::fmt;

use maxrec::{Attributes, ConstantWord, DrawParameter, Guest, Handle, PoolSizes, Snapshot, Stage, TextureInfo};
use maxrec_formats::Program;
use maxrec_interface::TextureFacts;

use crate::input::Input;
use crate::request_file::RequestFile;

/// One program of a file.
#[derive(Clone)]
pub(crate) struct Source<'a> {
    pub(crate) input: &'a Input,
    pub(crate) program: Program,
    /// The file that has been merged into the program, and holds a part of its guest's answers.
    pub(crate) request_file: Option<&'a RequestFile>,
    /// The inputs that have been read with this program, and the share of its own.
    pub(crate) progress: f64,
}

impl Source<'_> {
    /// The guest to translate with.
    pub(crate) fn guest(&self) -> &dyn Guest {
        if self.request_file.is_some() { self } else { &self.program.guest }
    }

    /// The program, with a guest that holds all answers itself.
    pub(crate) fn to_program(&self) -> Program {
        let mut program = self.program.clone();
        self.request_file.inspect(|file| file.copy_lists_into(&mut program.guest));
        program
    }

    /// The request file's lists, then the program's own. No list is in both.
    pub(crate) fn lists(&self) -> impl Iterator<Item = &Snapshot> {
        self.request_file.map(|file| &file.lists).into_iter().chain([&self.program.guest])
    }
}

#[deny(clippy::missing_trait_methods, reason = "a new question must reach the snapshots too")]
impl Guest for Source<'_> {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        self.program.guest.read_code(address, buffer)
    }

    fn constant(&self, word: ConstantWord) -> Option<u32> {
        self.lists().find_map(|guest| guest.constant(word))
    }

    fn handle_slot(&self) -> Option<u8> {
        self.program.guest.handle_slot()
    }

    fn bound_slots(&self) -> Option<u32> {
        self.program.guest.bound_slots()
    }

    fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        self.lists().find_map(|guest| guest.texture(handle))
    }

    fn texture_facts(&self, handle: &Handle, facts: TextureFacts) -> Option<TextureInfo> {
        let knowing = self.lists().find(|guest| guest.texture(handle).is_some());
        knowing.unwrap_or(&self.program.guest).texture_facts(handle, facts)
    }

    fn handle_count(&self, first: ConstantWord, stride: u32) -> Option<u32> {
        self.lists().find_map(|guest| guest.handle_count(first, stride))
    }

    fn draw_parameter(&self, word: ConstantWord) -> Option<DrawParameter> {
        self.lists().find_map(|guest| guest.draw_parameter(word))
    }

    fn is_misaligned(&self, pointer: ConstantWord, alignment: u32) -> bool {
        self.lists().any(|guest| guest.is_misaligned(pointer, alignment))
    }

    fn passed_through(&self) -> Option<Attributes> {
        self.program.guest.passed_through()
    }

    fn buffer_pointer(&self, stage: Stage, index: u32) -> Option<ConstantWord> {
        self.program.guest.buffer_pointer(stage, index)
    }

    fn pool_sizes(&self) -> Option<PoolSizes> {
        self.program.guest.pool_sizes()
    }
}

impl fmt::Display for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.input.fmt(f)?;
        self.program.name.as_ref().map_or(Ok(()), |name| write!(f, "#{name}"))
    }
}
