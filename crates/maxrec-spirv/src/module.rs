//! The sections of a module as they grow, and its ids.

use maxrec_interface::SpirvVersion;
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};

use crate::capability::Row;
use crate::types::{Ty, Types};

pub(crate) type Id = u32;

/// The most words of one instruction.
pub(crate) const LONGEST_INSTRUCTION: usize = 0xffff;

#[derive(Debug, Default)]
pub(crate) struct Section {
    pub(crate) words: Vec<u32>,
    pub(crate) is_overlong: bool,
}

#[inline(always)]
pub(crate) const fn first_word(op: Op, operands: usize) -> u32 {
    (operands as u32 + 1) << 16 | op as u32
}

impl Section {
    #[inline(always)]
    pub(crate) fn op<const N: usize>(&mut self, op: Op, operands: [u32; N]) {
        // One check of the capacity and a copy of known length.
        self.words
            .extend((0..N + 1).map(|index| index.checked_sub(1).map_or(first_word(op, N), |index| operands[index])));
    }

    /// Starts an instruction whose other operands are pushed, and which [`close`](Self::close) ends.
    #[inline]
    pub(crate) fn open<const N: usize>(&mut self, op: Op, operands: [u32; N]) -> usize {
        let start = self.words.len();
        self.op(op, operands);
        start
    }

    #[inline]
    pub(crate) fn close(&mut self, start: usize) {
        let length = self.words.len() - start;
        self.is_overlong |= length > LONGEST_INSTRUCTION;
        self.words[start] = self.words[start] & 0xffff | (length as u32) << 16;
    }

    pub(crate) fn list<const N: usize>(&mut self, op: Op, operands: [u32; N], more: &[u32]) {
        let start = self.open(op, operands);
        more.iter().for_each(|&word| self.words.push(word));
        self.close(start);
    }

    pub(crate) fn string(&mut self, text: &str) {
        let (whole, rest) = text.as_bytes().as_chunks();
        self.words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
        self.words.push(rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
    }

    fn clear(&mut self) {
        self.words.clear();
        self.is_overlong = false;
    }
}

#[derive(Debug, Default)]
pub(crate) struct Module {
    /// The minor version of SPIR-V.
    pub(crate) version: u32,
    pub(crate) next_id: Id,
    pub(crate) head: Section,
    pub(crate) names: Section,
    pub(crate) decorations: Section,
    /// The results that are decorated with `NoContraction`.
    pub(crate) uncontracted: Vec<Id>,
    pub(crate) globals: Section,
    pub(crate) body: Section,
    /// Bitcasts and loads to put into the body afterwards, each before the word at its position.
    pub(crate) late_casts: Vec<(usize, [u32; 4])>,
    /// The capabilities that no host feature stands for.
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) rows: Vec<&'static Row>,
    pub(crate) interface: Vec<Id>,
    /// The id of GLSL.std.450, or 0 if nothing uses it.
    pub(crate) glsl: Id,
    pub(crate) types: Types,
}

impl Module {
    pub(crate) fn reset(&mut self, version: SpirvVersion) {
        (self.version, self.next_id, self.glsl) = (version as u32, 1, 0);
        [&mut self.head, &mut self.names, &mut self.decorations, &mut self.globals, &mut self.body]
            .into_iter()
            .for_each(Section::clear);
        self.late_casts.clear();
        self.uncontracted.clear();
        self.capabilities.clear();
        self.interface.clear();
        self.types.reset();
    }

    #[inline(always)]
    pub(crate) fn id(&mut self) -> Id {
        let id = self.next_id;
        self.next_id = id.wrapping_add(1);
        id
    }

    pub(crate) fn need(&mut self, capability: Capability) {
        if !self.capabilities.contains(&capability) {
            self.capabilities.push(capability);
        }
    }

    #[inline]
    pub(crate) fn glsl(&mut self) -> Id {
        if self.glsl == 0 {
            self.glsl = self.id();
        }
        self.glsl
    }

    #[inline]
    pub(crate) fn decorate(&mut self, target: Id, decoration: Decoration) {
        self.decorations.op(Op::Decorate, [target, decoration as u32]);
    }

    pub(crate) fn decorate_with(&mut self, target: Id, decoration: Decoration, value: u32) {
        self.decorations.op(Op::Decorate, [target, decoration as u32, value]);
    }

    /// Writes an instruction of the body that has a result, and returns that.
    #[inline(always)]
    pub(crate) fn compute<const N: usize>(&mut self, op: Op, ty: Ty, operands: [u32; N]) -> Id {
        let ty = self.ty(ty);
        self.compute_as(op, ty, operands)
    }

    #[inline(always)]
    pub(crate) fn compute_as<const N: usize>(&mut self, op: Op, ty: Id, operands: [u32; N]) -> Id {
        let id = self.id();
        let word = |index: usize| if index < 3 { [first_word(op, N + 2), ty, id][index] } else { operands[index - 3] };
        self.body.words.extend((0..N + 3).map(word));
        id
    }

    pub(crate) fn compute_list(&mut self, op: Op, ty: Id, operands: &[u32]) -> Id {
        let id = self.id();
        self.body.list(op, [ty, id], operands);
        id
    }

    /// Declares a global variable, given the type of the pointer to it.
    pub(crate) fn variable(&mut self, class: StorageClass, pointer_type: Id) -> Id {
        self.initialized(class, pointer_type, None)
    }

    pub(crate) fn initialized(&mut self, class: StorageClass, pointer_type: Id, initializer: Option<Id>) -> Id {
        let id = self.id();
        match initializer {
            Some(constant) => self.globals.op(Op::Variable, [pointer_type, id, class as u32, constant]),
            None => self.globals.op(Op::Variable, [pointer_type, id, class as u32]),
        }
        if self.version >= SpirvVersion::V1_4 as u32 || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.interface.push(id);
        }
        id
    }

    /// Declares a word of the invocation's own.
    pub(crate) fn private_word(&mut self, bits: u32) -> Id {
        let (pointer, constant) = (self.pointer_to(StorageClass::Private, Ty::U32), self.uint(bits));
        self.initialized(StorageClass::Private, pointer, Some(constant))
    }
}
