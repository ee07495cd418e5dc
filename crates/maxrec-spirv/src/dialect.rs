//! What the dialect that naga reads rightly changes in how values are written.

use maxrec_interface::{Dialect, Stage, attribute};
use maxrec_ir::{Builtin, IoSlot, Op, Value};
use rspirv::spirv::Op as Spv;

use crate::module::Id;
use crate::section::first_word;
use crate::ty::Ty;
use crate::writer::Writer;

impl Writer<'_> {
    pub(crate) fn begin_dialect(&mut self) {
        self.values.entry = self.m.body.len();
        if self.cx.keeps_to(Dialect::POSITION_REQUIRED)
            && self.reflection.stage == Stage::Vertex
            && self.reflection.interface.outputs.vector(attribute::POSITION) == 0
        {
            self.store_output(IoSlot::builtin(Builtin::Position, 0), Value::ZERO);
        }
    }

    /// The type in which an operation takes and gives integers. naga goes by that, and not by the opcode.
    #[inline]
    pub(crate) fn integer_type(&self, op: Op, usual: Ty) -> Ty {
        let is_signed = matches!(op, Op::SShr | Op::SMin | Op::SMax | Op::SAbs | Op::SField | Op::SToF | Op::FToS);
        if is_signed && self.cx.keeps_to(Dialect::SIGN_BY_TYPE) && usual == Ty::U32 { Ty::I32 } else { usual }
    }

    /// An infinity or a NaN, which may not be a constant. It is loaded when the function starts.
    #[cold]
    pub(crate) fn loaded_float(&mut self, bits: u32) -> Id {
        let (variable, word_type, float_type) = (self.m.private_word(bits), self.m.ty(Ty::U32), self.m.ty(Ty::F32));
        let (word, float) = (self.m.id(), self.m.id());
        // At one position they are sorted by their opcodes, which puts loads before casts.
        let instructions = [
            [first_word(Spv::Load, 3), word_type, word, variable],
            [first_word(Spv::Bitcast, 3), float_type, float, word],
        ];
        self.m.late_casts.extend(instructions.map(|words| (self.values.entry, words)));
        float
    }
}
