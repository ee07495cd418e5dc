//! Integer addition, multiplication and comparison.

use std::cmp::Ordering;

use maxrec_isa::modifiers::{Extended, IntCompare, PartType, SumShift, XmadMode};
use maxrec_isa::{Reg, Source, ops};

use super::{accepts, clamp, extend, negate_if, part};
use crate::Doubts;
use crate::doubts::Marked;
use crate::lane::{Flag, Lane, combine};

/// A pass through the adder, which negates by adding the complement and a carry.
#[derive(Clone, Copy, Default)]
struct Addition {
    terms: [u32; 2],
    negated: [bool; 2],
    plus_one: bool,
    /// The carry is the flag, and Z stays set only if it was.
    x: bool,
    sat: bool,
}

impl Addition {
    /// Gives the sum to `write`. With `cc` it then sets the flags, which have doubts of their own.
    fn run(self, lane: &mut Lane<'_>, cc: bool, write: impl FnOnce(&mut Lane<'_>, u32)) {
        let [a, b] = [0, 1].map(|index| if self.negated[index] { !self.terms[index] } else { self.terms[index] });
        let carry = if self.x { lane.flag(Flag::Carry) } else { self.plus_one || self.negated.contains(&true) };
        lane.doubt_if(self.x && (self.plus_one || self.sat), Doubts::BY_NAME);
        let [unsigned, signed] =
            [false, true].map(|sign| extend(a, 32, sign) + extend(b, 32, sign) + i128::from(carry));
        let result = if self.sat { clamp(signed, 32, true) } else { signed } as u32;
        write(lane, result);
        if cc {
            let overflow = signed != extend(signed, 32, true);
            lane.doubt_if(self.sat && overflow, Doubts::CONDITION_CODES);
            lane.set_flag(Flag::Sign, result.cast_signed() < 0);
            lane.set_flag(Flag::Carry, unsigned >> 32 != 0);
            lane.set_flag(Flag::Overflow, overflow);
            lane.set_flag(Flag::Zero, result == 0 && (!self.x || lane.flag(Flag::Zero)));
        }
    }

    fn write(self, lane: &mut Lane<'_>, dest: Reg, cc: bool) {
        self.run(lane, cc, |lane, sum| lane.set(dest, sum));
    }
}

pub(crate) fn iadd(lane: &mut Lane<'_>, op: ops::Iadd) {
    let (terms, negated) = ([lane.get(op.a()), lane.get(op.b())], [op.neg_a(), op.neg_b()]);
    Addition { terms, negated, plus_one: op.plus_one(), x: op.x(), sat: op.sat() }.write(lane, op.dest(), op.cc());
}

/// Two adders in a row. The carry of the first is O, and that of the second is C.
pub(crate) fn iadd3(lane: &mut Lane<'_>, op: ops::Iadd3) {
    let term = |word, select| part(word, select, false);
    let (a, b) = (term(lane.get(op.a()), op.select_a()), term(lane.get(op.b()), op.select_b()));
    let c = term(lane.get(op.c()), op.select_c()) as u32;
    let is_shifted = op.shift() != SumShift::None;
    // One carry in completes one negation.
    let is_settled = !is_shifted && (op.x() || !(op.neg_a() && op.neg_b()));
    let terms = [(a, op.neg_a()), (b, op.neg_b())];
    let sum: u64 = if op.x() || is_settled {
        let carry = if op.x() { lane.flag(Flag::Overflow) } else { op.neg_a() || op.neg_b() };
        let complemented = terms.map(|(term, negate)| u64::from(if negate { !term } else { term } as u32));
        complemented[0] + complemented[1] + u64::from(carry)
    } else {
        terms.into_iter().map(|(term, negate)| u64::from(negate_if(term, negate) as u32)).sum()
    };
    let first = match op.shift() {
        SumShift::None | SumShift::Reserved => sum,
        SumShift::Right => sum >> 16,
        SumShift::Left => sum << 16,
    };
    lane.doubt_if(op.x() && is_shifted, Doubts::EXTENDED);
    let second = Addition { terms: [first as u32, c], negated: [false, op.neg_c()], x: op.x(), ..Addition::default() };
    second.write(lane, op.dest(), op.cc());
    if op.cc() {
        lane.doubt_if(!is_settled, Doubts::CONDITION_CODES);
        lane.set_flag(Flag::Carry, lane.flag(Flag::Carry));
        lane.set_flag(Flag::Overflow, sum >> 32 != 0);
    }
}

pub(crate) fn iscadd(lane: &mut Lane<'_>, op: ops::Iscadd) {
    let (terms, negated) = ([lane.get(op.a()) << op.shift(), lane.get(op.b())], [op.neg_a(), op.neg_b()]);
    Addition { terms, negated, plus_one: op.plus_one(), ..Addition::default() }.write(lane, op.dest(), op.cc());
}

/// The high word of a 64-bit term, and whether the adder is still to negate it. With a carry from the low words the
/// complement is enough; without one, the whole term is negated first.
fn high_term(lane: &Lane<'_>, wide: i128, negate: bool, x: bool) -> (u32, bool) {
    lane.doubt_if(negate, Doubts::NEGATION);
    ((negate_if(wide, negate && !x) >> 32) as u32, negate && x)
}

pub(crate) fn lea(lane: &mut Lane<'_>, op: ops::Lea) {
    let wide = (i128::from(lane.get(op.c())) << 32 | i128::from(lane.get(op.a()))) << op.shift();
    let (scaled, negate) =
        if op.high() { high_term(lane, wide, op.neg_a(), op.x()) } else { (wide as u32, op.neg_a()) };
    let addition =
        Addition { terms: [scaled, lane.get(op.b())], negated: [negate, false], x: op.x(), ..Addition::default() };
    addition.write(lane, op.dest(), op.cc());
    lane.doubt(Doubts::GENERIC_ADDRESS);
    lane.set_pred(op.dest_pred(), true);
}

pub(crate) fn imul(lane: &mut Lane<'_>, op: ops::Imul) {
    let product = extend(lane.get(op.a()), 32, op.signed_a()) * extend(lane.get(op.b()), 32, op.signed_b());
    lane.set_with_flags(op.dest(), (product >> if op.high() { 32 } else { 0 }) as u32, op.cc());
}

pub(crate) fn imad(lane: &mut Lane<'_>, op: ops::Imad) {
    let wide = extend(lane.get(op.a()), 32, op.signed_a()) * extend(lane.get(op.b()), 32, op.signed_b());
    let (product, negate) =
        if op.high() { high_term(lane, wide, op.neg_a(), op.x()) } else { (wide as u32, op.neg_a()) };
    lane.doubt_if(op.high() && (op.neg_c() || op.plus_one()), Doubts::NEGATION);
    lane.doubt_if(op.sat() && !(op.high() && op.signed_a() && op.signed_b()), Doubts::BY_NAME);
    let (terms, negated) = ([product, lane.get(op.c())], [negate, op.neg_c()]);
    Addition { terms, negated, plus_one: op.plus_one(), x: op.x(), sat: op.sat() }.write(lane, op.dest(), op.cc());
}

pub(crate) fn imadsp(lane: &mut Lane<'_>, op: ops::Imadsp) {
    let part = |word: u32, kind: PartType| {
        let (shift, bits) = [(0, 32), (0, 24), (0, 16), (16, 16)][kind as usize / 2];
        extend(word >> shift, bits, kind as u8 % 2 == 1)
    };
    lane.doubt(Doubts::BY_NAME);
    let product = part(lane.get(op.a()), op.type_a()) * part(lane.get(op.b()), op.type_b());
    let terms = [product as u32, part(lane.get(op.c()), op.type_c()) as u32];
    Addition { terms, ..Addition::default() }.write(lane, op.dest(), op.cc());
}

pub(crate) fn xmad(lane: &mut Lane<'_>, op: ops::Xmad) {
    let half = |word: u32, high, signed| extend(word >> if high { 16 } else { 0 }, 16, signed);
    let (whole_b, c) = (lane.get(op.b()), lane.get(op.c()));
    let (a, b) = (half(lane.get(op.a()), op.high_a(), op.signed_a()), half(whole_b, op.high_b(), op.signed_b()));
    let addend = match op.mode() {
        XmadMode::Full | XmadMode::Reserved => c,
        XmadMode::Low => c & 0xffff,
        XmadMode::High => c >> 16,
        XmadMode::Bcc => c.wrapping_add(whole_b << 16),
        XmadMode::Sfu if a * b == 0 => lane.take(Marked { value: c, doubts: Doubts::XMAD_SFU.when(a + b < 0) }),
        XmadMode::Sfu => c.wrapping_sub((u32::from(a < 0) + u32::from(b < 0)) << 16),
    };
    let product = ((a * b) << if op.psl() { 16 } else { 0 }) as u32;
    Addition { terms: [product, addend], x: op.x(), ..Addition::default() }.run(lane, op.cc(), |lane, sum| {
        lane.set(op.dest(), if op.mrg() { whole_b << 16 | sum & 0xffff } else { sum });
        lane.doubt_if(op.mrg(), Doubts::CONDITION_CODES);
    });
}

pub(crate) fn idp(lane: &mut Lane<'_>, op: ops::Idp) {
    let (a, bits) = (lane.get(op.a()), if op.halves() { 16 } else { 8 });
    let b = lane.get(op.b()) >> if op.halves() && op.high() { 16 } else { 0 };
    let term = |index| extend(a >> (bits * index), bits, op.signed_a()) * extend(b >> (8 * index), 8, op.signed_b());
    lane.set(op.dest(), lane.get(op.c()).wrapping_add((0..32 / bits).map(term).sum::<i128>() as u32));
}

fn order(a: u32, b: u32, signed: bool) -> Ordering {
    extend(a, 32, signed).cmp(&extend(b, 32, signed))
}

/// A wider operation goes from its high word down, and the flags carry the order so far.
pub(crate) fn imnmx(lane: &mut Lane<'_>, op: ops::Imnmx) {
    let (a, b) = (lane.get(op.a()), lane.get(op.b()));
    let mut order = order(a, b, op.signed());
    if matches!(op.extended(), Extended::Middle | Extended::Low) {
        // Flags that this operation set are sure here, and any others are not.
        let [equal, less] = [Flag::Zero, Flag::Sign].map(|flag| {
            let flag = lane.peek_flag(flag);
            lane.take(Marked { doubts: flag.doubts ^ Doubts::MIN_MAX_CODES, ..flag })
        });
        if !equal {
            order = if less { Ordering::Less } else { Ordering::Greater };
        }
    }
    let result = if order.is_lt() == lane.holds(op.condition()) { a } else { b };
    lane.set_with_flags(op.dest(), result, op.cc());
    if op.cc() && op.extended() != Extended::None {
        lane.doubt(Doubts::MIN_MAX_CODES);
        lane.set_zero_and_sign(order.is_eq(), order.is_lt());
    }
}

pub(crate) fn icmp(lane: &mut Lane<'_>, op: ops::Icmp) {
    let first = accepts(op.compare(), order(lane.get(op.c()), 0, op.signed()));
    lane.put(op.dest(), if first { lane.peek(op.a()) } else { lane.peek(op.b()) });
}

/// With `x`, it goes on with a subtraction whose lower words have set the flags.
fn holds(lane: &Lane<'_>, compare: IntCompare, a: Reg, b: Source, signed: bool, x: bool) -> bool {
    let borrow = x && !lane.flag(Flag::Carry);
    let difference = extend(lane.get(a), 32, signed) - extend(lane.get(b), 32, signed) - i128::from(borrow);
    let (less, equal) = (difference < 0, difference as u32 == 0 && (!x || lane.flag(Flag::Zero)));
    match compare {
        IntCompare::False => false,
        IntCompare::Lt => less,
        IntCompare::Eq => equal,
        IntCompare::Le => less || equal,
        IntCompare::Gt => !less && !equal,
        IntCompare::Ne => !equal,
        IntCompare::Ge => !less,
        IntCompare::True => true,
    }
}

pub(crate) fn iset(lane: &mut Lane<'_>, op: ops::Iset) {
    let result = holds(lane, op.compare(), op.a(), op.b(), op.signed(), op.x());
    let result = combine(op.combine(), result, lane.holds(op.condition()));
    lane.set_bool(op.dest(), result, op.bool_float(), op.cc());
    if op.cc() && op.x() {
        lane.doubt(Doubts::CONDITION_CODES);
        lane.set_flag(Flag::Zero, !result);
    }
}

pub(crate) fn isetp(lane: &mut Lane<'_>, op: ops::Isetp) {
    let result = holds(lane, op.compare(), op.a(), op.b(), op.signed(), op.x());
    lane.set_combined([op.dest_pred(), op.dest_pred2()], [result, !result], op.combine(), op.condition());
}
