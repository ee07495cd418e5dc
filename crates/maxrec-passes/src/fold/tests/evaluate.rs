//! What operations mean, written apart from the folds.

use maxrec_interface::ConstantWord;
use maxrec_ir::{Field, FloatMode, Function, Inst, IoSlot, Op, ShuffleMode, Value, XmadMode};

/// For each component of an input, its value in each lane of a quad. The last is also 1 / w.
pub(super) type Inputs = [[u32; 4]; 4];

/// A value in one lane: a word, a bool or a double, or the words of a vector. `None` if it is undefined.
pub(super) fn evaluate(f: &Function, value: Value, inputs: &Inputs, lane: usize) -> Option<Vec<u64>> {
    let inst = f[value];
    let of = |index: usize, lane: usize| Some(evaluate(f, inst.args[index], inputs, lane)?[0]);
    let difference = |from: usize, to: usize| Some(bits(float(of(0, to)?) - float(of(0, from)?)));
    Some(vec![match inst.op {
        Op::None => 0,
        Op::Literal | Op::Truth => inst.imm.into(),
        Op::Input | Op::Interpolate => inputs[inst.immediate::<IoSlot>().component() as usize][lane].into(),
        Op::ShiftedW => inputs[3][lane ^ 1].into(),
        Op::Vector => return f.operands(value).iter().map(|&word| Some(evaluate(f, word, inputs, lane)?[0])).collect(),
        Op::Phi => return evaluate(f, f.operands(value)[0], inputs, lane),
        Op::Assume => return evaluate(f, inst.args[1], inputs, lane),
        Op::ComputedOffset => return evaluate(f, inst.args[0], inputs, lane),
        Op::Extract => evaluate(f, inst.args[0], inputs, lane)?[inst.imm as usize],
        Op::Halves => return of(0, lane).map(|double| vec![double & 0xffff_ffff, double >> 32]),
        Op::Select | Op::SelectFlag => of(if of(0, lane)? == 1 { 1 } else { 2 }, lane)?,
        Op::Shuffle if inst.immediate::<ShuffleMode>() == ShuffleMode::Butterfly => {
            of(0, lane ^ of(1, lane)? as usize)?
        }
        Op::Ddx => difference(lane & 2, lane | 1)?,
        Op::Ddy => difference(lane & 1, lane | 2)?,
        Op::Double => of(0, lane)? | of(1, lane)? << 32,
        _ => scalar(&inst, [of(0, lane)?, of(1, lane)?, of(2, lane)?], lane)? & 0xffff_ffff,
    }])
}

fn float(word: u64) -> f32 {
    f32::from_bits(word as u32)
}

fn bits(float: f32) -> u64 {
    float.to_bits().into()
}

/// The low bits of a word as a number.
fn low_bits(word: u64, count: u32, is_signed: bool) -> i64 {
    let unsigned = (word % (1 << count)) as i64;
    if is_signed && unsigned >= 1 << (count - 1) { unsigned - (1 << count) } else { unsigned }
}

fn constant(slot: u32, offset: u64) -> u64 {
    if offset < 0x1_0000 { (u64::from(slot) << 16) + offset / 4 + 1 } else { 0 }
}

fn scalar(inst: &Inst, [a, b, c]: [u64; 3], lane: usize) -> Option<u64> {
    use Op::*;
    let (signed_a, signed_b) = (low_bits(a, 32, true), low_bits(b, 32, true));
    let (field, mode) = (inst.immediate::<Field>(), inst.immediate::<FloatMode>());
    let flush = |x: f32| if x.is_subnormal() && mode.denormals() == FloatMode::FLUSH { x * 0.0 } else { x };
    let [x, y, z] = [a, b, c].map(|word| flush(float(word)));
    let relates = |order: Option<std::cmp::Ordering>| {
        u64::from(mode.relations() >> order.map_or(3, |order| order as i32 + 1) & 1)
    };
    Some(match inst.op {
        Shl | UShr | SShr if b > 31 => return Option::None,
        IAdd => a + b,
        ISub => (1 << 32) + a - b,
        IMul => a * b,
        UMulHigh => (a * b) >> 32,
        SMulHigh => ((signed_a * signed_b) >> 32) as u64,
        UDiv => a.checked_div(b)?,
        And | Both => a & b,
        Or | Either => a | b,
        Xor | Differ => a ^ b,
        Not => !a,
        Negate => 1 - a,
        Shl => a << b,
        UShr => a >> b,
        SShr => (signed_a >> b) as u64,
        UMin => a.min(b),
        UMax => a.max(b),
        SMin => signed_a.min(signed_b) as u64,
        SMax => signed_a.max(signed_b) as u64,
        SAbs => signed_a.unsigned_abs(),
        UField | UByte | UShort => low_bits(a >> field.low(), field.count(), false) as u64,
        SField | SByte | SShort => low_bits(a >> field.low(), field.count(), true) as u64,
        Insert => a ^ (low_bits(a >> field.low() ^ b, field.count(), false) as u64) << field.low(),
        BitReverse => a.reverse_bits() >> 32,
        BitCount => a.count_ones().into(),
        HighestBit => (63 - i64::from(a.leading_zeros())) as u64,
        IEq => (a == b).into(),
        INe => (a != b).into(),
        ULt => (a < b).into(),
        ULe => (a <= b).into(),
        SLt => (signed_a < signed_b).into(),
        SLe => (signed_a <= signed_b).into(),
        Xmad => xmad(inst.immediate(), a, b, c),
        Constant => {
            constant(inst.immediate::<ConstantWord>().slot.into(), inst.immediate::<ConstantWord>().offset.into())
        }
        ConstantAt => constant(inst.imm, (a + b) & 0xffff_ffff),
        FNeg => bits(-x),
        FAbs => bits(x.abs()),
        SToF => bits(signed_a as f32),
        UToF => bits(a as f32),
        FAdd => bits(flush(x + y)),
        FSub => bits(flush(x - y)),
        FMul => bits(flush(x * y)),
        FFma | FFmaRounded => bits(flush(x.mul_add(y, z))),
        FRcp => bits(1.0 / x),
        FExp2 => bits(x.exp2()),
        FMin => bits(x.min(y)),
        FCompare => relates(x.partial_cmp(&y)),
        DCompare => relates(f64::from_bits(a).partial_cmp(&f64::from_bits(b))),
        SwizzleAdd => bits([x + y, y - x, x - y, y][inst.imm as usize >> (14 - 2 * lane) & 3]),
        op => panic!("a rule uses {}, which needs its meaning here", op.name()),
    })
}

fn xmad(mode: XmadMode, a: u64, b: u64, c: u64) -> u64 {
    let shift = |flag| if mode.contains(flag) { 16 } else { 0 };
    let x = low_bits(a >> shift(XmadMode::HIGH_A), 16, mode.contains(XmadMode::SIGNED_A));
    let y = low_bits(b >> shift(XmadMode::HIGH_B), 16, mode.contains(XmadMode::SIGNED_B));
    let sum = (((x * y) << shift(XmadMode::SHIFT)) as u64)
        .wrapping_add(c + (b << 16) * u64::from(mode.contains(XmadMode::ADD_B)));
    if mode.contains(XmadMode::MERGE) { sum & 0xffff | b << 16 } else { sum }
}
