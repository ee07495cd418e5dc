//! A module as it grows: its sections, its ids and its variables.

use std::collections::BTreeMap;

use maxrec_interface::SpirvVersion;
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};

use crate::capability::Row;
use crate::section::{Section, first_word};
use crate::ty::Ty;

pub(crate) type Id = u32;

pub(crate) const UINT_CACHE: usize = 128;

/// The types and constants that have been declared.
#[derive(Debug, Default)]
pub(crate) struct Types {
    /// By [`Ty::index`]. It is in two halves because longer arrays have no `Default`.
    pub(crate) plain: [[Id; 32]; 2],
    pub(crate) one: Id,
    /// The last unsigned constant declared with each hash: its value and its id.
    pub(crate) uints: Vec<(u32, Id)>,
    /// Other declarations that may be made only once, or are asked for often: the first word, the operands, the id.
    pub(crate) others: Vec<((Op, u64), Id)>,
    /// Those past the first few, which only a program with hundreds of arrays has.
    pub(crate) rare: BTreeMap<(Op, u64), Id>,
}

impl Types {
    pub(crate) fn reset(&mut self) {
        (self.plain, self.one) = Default::default();
        self.uints.clear();
        self.uints.resize(UINT_CACHE, (0, 0));
        self.others.clear();
        self.rare.clear();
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
    /// The results of single-precision arithmetic, which are decorated with `NoContraction`.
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
        self.body.push([first_word(op, N + 2), ty, id], operands);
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
