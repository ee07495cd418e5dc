//! Types and constants, each declared at its first use.

use rspirv::spirv::{Op, StorageClass};

use crate::module::{Id, Module, UINT_CACHE};
use crate::ty::Ty;

/// Small numbers come back as indices. Large ones are literals, which the IR has once each.
const CACHED_BELOW: u32 = 0x1000;
/// The declarations that are searched one by one.
const LISTED: usize = 128;

impl Module {
    #[inline(always)]
    pub(crate) fn ty(&mut self, ty: Ty) -> Id {
        match self.types.plain.as_flattened()[ty.index()] {
            0 => self.declare(ty),
            id => id,
        }
    }

    #[cold]
    fn declare(&mut self, ty: Ty) -> Id {
        let component = if ty.count() > 1 { self.ty(ty.scalar()) } else { 0 };
        let id = self.id();
        match ty {
            Ty::VOID => self.globals.op(Op::TypeVoid, [id]),
            Ty::BOOL => self.globals.op(Op::TypeBool, [id]),
            Ty::U32 | Ty::I32 => self.globals.op(Op::TypeInt, [id, 32, (ty == Ty::I32).into()]),
            Ty::U8 => self.globals.op(Op::TypeInt, [id, 8, 0]),
            Ty::U16 => self.globals.op(Op::TypeInt, [id, 16, 0]),
            Ty::U64 => self.globals.op(Op::TypeInt, [id, 64, 0]),
            Ty::F16 => self.globals.op(Op::TypeFloat, [id, 16]),
            Ty::F32 => self.globals.op(Op::TypeFloat, [id, 32]),
            Ty::F64 => self.globals.op(Op::TypeFloat, [id, 64]),
            _ => self.globals.op(Op::TypeVector, [id, component, ty.count()]),
        }
        self.types.plain.as_flattened_mut()[ty.index()] = id;
        id
    }

    /// The declaration that `key` stands for. The first time, `write` makes it with the id that it is given.
    #[inline]
    pub(crate) fn once(&mut self, op: Op, key: [u32; 2], write: impl FnOnce(&mut Self, Id)) -> Id {
        let key = (op, u64::from(key[0]) << 32 | u64::from(key[1]));
        if let Some(&(_, id)) = self.types.others.iter().rfind(|(known, _)| known.1 == key.1 && known.0 == key.0) {
            return id;
        }
        if let Some(&id) = self.types.rare.get(&key) {
            return id;
        }
        let id = self.id();
        write(self, id);
        if self.types.others.len() < LISTED {
            self.types.others.push((key, id));
        } else {
            self.types.rare.insert(key, id);
        }
        id
    }

    pub(crate) fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.once(Op::TypePointer, [class as u32, pointee], |m, id| {
            m.globals.op(Op::TypePointer, [id, class as u32, pointee])
        })
    }

    pub(crate) fn pointer_to(&mut self, class: StorageClass, ty: Ty) -> Id {
        let pointee = self.ty(ty);
        self.pointer(class, pointee)
    }

    /// An array with no layout.
    pub(crate) fn array(&mut self, element: Id, length: u32) -> Id {
        let length = self.uint(length);
        self.once(Op::TypeArray, [element, length], |m, id| m.globals.op(Op::TypeArray, [id, element, length]))
    }

    pub(crate) fn pair(&mut self, first: Ty, second: Ty) -> Id {
        let members = [self.ty(first), self.ty(second)];
        self.once(Op::TypeStruct, members, |m, id| m.globals.op(Op::TypeStruct, [id, members[0], members[1]]))
    }

    /// Declares a 32-bit constant anew.
    pub(crate) fn constant(&mut self, ty: Ty, bits: u32) -> Id {
        let (ty, id) = (self.ty(ty), self.id());
        self.globals.op(Op::Constant, [ty, id, bits]);
        id
    }

    #[inline(always)]
    pub(crate) fn uint(&mut self, value: u32) -> Id {
        match self.types.uints[value as usize % UINT_CACHE] {
            (known, id @ 1..) if known == value => id,
            _ => self.new_uint(value),
        }
    }

    #[inline(never)]
    fn new_uint(&mut self, value: u32) -> Id {
        let id = self.constant(Ty::U32, value);
        if value < CACHED_BELOW {
            self.types.uints[value as usize % UINT_CACHE] = (value, id);
        }
        id
    }

    /// The float 1.
    #[inline]
    pub(crate) fn one(&mut self) -> Id {
        if self.types.one == 0 {
            self.types.one = self.constant(Ty::F32, 1f32.to_bits());
        }
        self.types.one
    }
}
