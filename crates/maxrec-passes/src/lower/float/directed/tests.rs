//! Runs the corrections on a model of a host, against arithmetic in software.

use fastrand::Rng;
use maxrec_ir::{Immediate, Op};
use rustc_apfloat::ieee::Single;
use rustc_apfloat::{Float, Round};

use super::*;

const ROUNDINGS: [(Rounding, Round); 3] = [
    (Rounding::Down, Round::TowardNegative),
    (Rounding::Up, Round::TowardPositive),
    (Rounding::Zero, Round::TowardZero),
];

fn flushed(bits: u32) -> u32 {
    if f32::from_bits(bits).is_subnormal() { bits & SIGN } else { bits }
}

/// The last value of a function, on a host that fuses.
fn run(f: &Function, arguments: [u32; 3], host_flushes: bool) -> u32 {
    let mut words: Vec<_> = f.insts().iter().map(|inst| inst.imm).collect();
    let on_host = |bits| if host_flushes { flushed(bits) } else { bits };
    let mut last = 0;
    for &value in f.body() {
        let inst = f[value];
        let [a, b, c] = inst.args.map(|operand| words[operand.index()]);
        let [x, y, z] = [a, b, c].map(|bits| f32::from_bits(on_host(bits)));
        let relation = x.partial_cmp(&y).map_or(3, |order| order as i32 + 1);
        last = match inst.op {
            Op::Argument => arguments[inst.imm as usize],
            Op::FAdd => on_host((x + y).to_bits()),
            Op::FSub => on_host((x - y).to_bits()),
            Op::FMul => on_host((x * y).to_bits()),
            Op::FFma => on_host(x.mul_add(y, z).to_bits()),
            Op::FMax => x.max(y).to_bits(),
            Op::FCompare => FloatMode::decode(inst.imm).relations() >> relation & 1,
            Op::Select | Op::SelectFlag => {
                if a == 1 {
                    b
                } else {
                    c
                }
            }
            Op::Both => a & b,
            Op::Either => a | b,
            op => crate::fold::constant::evaluate(op, a, b, inst.immediate()).unwrap(),
        };
        words[value.index()] = last;
    }
    last
}

/// A normal number, a zero or an infinity, often with few bits set, and with an exponent near a given one.
fn float(random: &mut Rng, near: i32) -> u32 {
    let exponent = match random.u8(..16) {
        0 => {
            return [0, f32::INFINITY.to_bits(), f32::MAX.to_bits(), f32::MIN_POSITIVE.to_bits()][random.usize(..4)]
                | random.u32(..2) << 31;
        }
        1..4 => random.i32(1..255),
        4..8 => near + random.i32(-1..=1),
        _ => near + random.i32(-26..=26),
    };
    let fraction =
        [0, 1, 0x7f_ffff, 1 << random.u32(..23), random.u32(..1 << 23), random.u32(..1 << 23)][random.usize(..6)];
    random.u32(..2) << 31 | (exponent.clamp(1, 254) as u32) << 23 | fraction
}

#[test]
fn each_form_gives_the_directed_result_whether_the_host_flushes_or_not() {
    let mut random = Rng::with_seed(1);
    for (rounding, round) in ROUNDINGS {
        let neutral_zero = if rounding == Rounding::Down { 0 } else { SIGN };
        for fixed in
            [[Some(1f32.to_bits()), None], [Some((-1f32).to_bits()), None], [None, Some(neutral_zero)], [None; 2]]
        {
            let mut f = Function::default();
            let [a, b, c] = [(0, None), (1, fixed[0]), (2, fixed[1])].map(|(number, bits)| match bits {
                Some(bits) => f.literal(bits),
                None => f.argument(number),
            });
            let operation = Operation::of(&f, [a, b, c], rounding);
            rounded(&mut f, operation, FloatMode::FLUSH.with_rounding(rounding));
            for _ in 0..20_000 {
                let (near, factor) = (random.i32(-20..275), if fixed[0].is_some() { 127 } else { random.i32(1..255) });
                let [a, b, c] = [near + 127 - factor, factor, near].map(|near| float(&mut random, near));
                let operands = [a, fixed[0].unwrap_or(b), fixed[1].unwrap_or(c)];
                let [x, y, z] = operands.map(|bits| Single::from_bits(bits.into()));
                let [expected, cut] = [round, Round::TowardZero].map(|round| x.mul_add_r(y, z, round).value);
                // What becomes of a result below the normal numbers is the host's affair, and is reported.
                if cut.is_denormal() {
                    continue;
                }
                for host_flushes in [false, true] {
                    let got = run(&f, operands, host_flushes);
                    let agrees =
                        got == flushed(expected.to_bits() as u32) || expected.is_nan() && f32::from_bits(got).is_nan();
                    assert!(
                        agrees,
                        "{operands:x?} rounded {rounding:?} give {got:x}, not {:x}; flushing: {host_flushes}",
                        expected.to_bits()
                    );
                }
            }
        }
    }
}
