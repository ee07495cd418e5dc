//! Integer multiplications.

use maxrec_ir::{Build, Field, Value, XmadMode};
use maxrec_isa::modifiers::{self, PartType};
use maxrec_isa::ops;

use super::add::Adder;
use super::int64::I64;
use super::parts::int_type;
use crate::state::Lift;

impl Lift<'_> {
    pub(crate) fn lift_imul(&mut self, op: ops::Imul) {
        let (a, b) = (self.reg(op.a()), self.source(op.b()));
        let product =
            if op.high() { self.high_product((a, op.signed_a()), (b, op.signed_b())) } else { self.imul(a, b) };
        self.integer_result(op.dest(), product, op.cc());
    }

    pub(crate) fn lift_imad(&mut self, op: ops::Imad) {
        let (a, b, c) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let adder = Adder {
            neg_a: op.neg_a(),
            neg_b: op.neg_c(),
            plus_one: op.plus_one(),
            x: op.x(),
            sat: op.sat(),
            cc: op.cc(),
        };
        let low = self.imul(a, b);
        let sum = if op.high() {
            let high = self.high_product((a, op.signed_a()), (b, op.signed_b()));
            self.add_high(I64 { low, high }, c, adder)
        } else {
            self.add(low, c, adder)
        };
        if op.sat() && !(op.high() && op.signed_a() && op.signed_b()) {
            self.unconfirmed();
        }
        self.set_reg(op.dest(), sum);
    }

    pub(crate) fn lift_imadsp(&mut self, op: ops::Imadsp) {
        self.unconfirmed();
        let words =
            [(self.reg(op.a()), op.type_a()), (self.source(op.b()), op.type_b()), (self.source(op.c()), op.type_c())];
        let [a, b, c] = words.map(|(word, ty)| {
            let field = match ty {
                PartType::U32 | PartType::S32 => Field::new(0, 32),
                PartType::U24 | PartType::S24 => Field::new(0, 24),
                PartType::U16H0 | PartType::S16H0 => Field::new(0, 16),
                PartType::U16H1 | PartType::S16H1 => Field::new(16, 16),
            };
            let is_signed = matches!(ty, PartType::S32 | PartType::S24 | PartType::S16H0 | PartType::S16H1);
            if is_signed { self.sfield(word, field) } else { self.ufield(word, field) }
        });
        let product = self.imul(a, b);
        let sum = self.add(product, c, Adder { cc: op.cc(), ..Adder::default() });
        self.set_reg(op.dest(), sum);
    }

    #[inline(always)]
    pub(crate) fn lift_xmad(&mut self, op: ops::Xmad) {
        let (a, b, c) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let flags = [
            (op.high_a(), XmadMode::HIGH_A),
            (op.high_b(), XmadMode::HIGH_B),
            (op.signed_a(), XmadMode::SIGNED_A),
            (op.signed_b(), XmadMode::SIGNED_B),
            (op.psl(), XmadMode::SHIFT),
            (op.mrg(), XmadMode::MERGE),
            (op.mode() == modifiers::XmadMode::Bcc, XmadMode::ADD_B),
        ];
        let mode =
            flags.into_iter().fold(XmadMode::empty(), |mode, (is_set, flag)| if is_set { mode | flag } else { mode });
        let addend = match op.mode() {
            modifiers::XmadMode::Full | modifiers::XmadMode::Bcc => c,
            modifiers::XmadMode::Low => self.and(c, 0xffff),
            modifiers::XmadMode::High => self.ushr(c, 16),
            modifiers::XmadMode::Sfu => self.signed_correction(op, a, b, c),
            modifiers::XmadMode::Reserved => self.reserved(),
        };
        let result = if op.cc() | op.x() {
            self.xmad_with_carry(op, [a, b, addend], mode)
        } else {
            self.xmad(a, b, addend, mode)
        };
        self.set_reg(op.dest(), result);
    }

    /// CSFU takes `1 << 16` from the addend for each negative factor of a product that is not 0.
    #[cold]
    fn signed_correction(&mut self, op: ops::Xmad, a: Value, b: Value, c: Value) -> Value {
        if op.signed_a() || op.signed_b() {
            self.unconfirmed();
        }
        let factors = [(a, op.signed_a(), op.high_a()), (b, op.signed_b(), op.high_b())];
        let [a, b] = factors.map(|(word, signed, high)| self.part(word, int_type(16, signed), 2 * u32::from(high)));
        let corrected = [a, b].into_iter().fold(c, |sum, factor| {
            let correction = self.and(factor, 0xffff_0000u32);
            self.iadd(sum, correction)
        });
        let product = self.imul(a, b);
        let is_zero = self.ieq(product, 0);
        self.select(is_zero, c, corrected)
    }

    #[cold]
    fn xmad_with_carry(&mut self, op: ops::Xmad, [a, b, c]: [Value; 3], mode: XmadMode) -> Value {
        let product = self.xmad(a, b, 0, mode - XmadMode::MERGE - XmadMode::ADD_B);
        let addend = self.xmad(0, b, c, mode & XmadMode::ADD_B);
        let sum = self.add(product, addend, Adder { x: op.x(), cc: op.cc(), ..Adder::default() });
        if op.mrg() && op.cc() {
            self.unconfirmed();
        }
        if op.mrg() { self.insert(sum, b, Field::new(16, 16)) } else { sum }
    }

    pub(crate) fn lift_idp(&mut self, op: ops::Idp) {
        let (a, b, mut sum) = (self.reg(op.a()), self.source(op.b()), self.reg(op.c()));
        let (bytes, first_b) = if op.halves() { (2, 2 * u32::from(op.high())) } else { (1, 0) };
        for term in 0..4 / bytes {
            let a = self.part(a, int_type(8 * bytes, op.signed_a()), term * bytes);
            let b = self.part(b, int_type(8, op.signed_b()), first_b + term);
            let product = self.imul(a, b);
            sum = self.iadd(sum, product);
        }
        self.set_reg(op.dest(), sum);
    }
}
