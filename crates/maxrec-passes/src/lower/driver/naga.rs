//! The operations that naga misreads or refuses, in other forms, or else as errors that name what it cannot express.

use maxrec_interface::{ApproximationKind, Dialect, Error, ErrorKind, NumberType, Stage, TextureKind};
use maxrec_ir::{
    Build, Builtin, FloatMode, Inst, IoSlot, Location, Op, PrivateVariable, TextureOperands, Traits, Type, Value,
};
use smallvec::smallvec;

use crate::lower::fallback::{Fallback, FunctionFallback};
use crate::lower::float::soft_float::SINGLE;
use crate::lower::ops::Ops;
use crate::nested::nested;
use crate::rewrite::Rewriter;
use crate::wide::Wide;

pub(crate) const FALLBACK: Fallback = Fallback {
    name: "naga",
    matches: Ops::ALL,
    applies: |_, cx| cx.keeps_to(Dialect::FEWER_OPERATIONS),
    lower: |_, rw, value, inst| Ok(rewrite(rw, value, inst)?.into()),
};

fn inexpressible_slot(stage: Stage, inst: Inst) -> Option<&'static str> {
    let Location::Builtin(builtin) = inst.immediate::<IoSlot>().location() else { return None };
    match builtin {
        Builtin::HelperInvocation => Some("whether a lane is a helper"),
        Builtin::SamplePosition => Some("a sample's position"),
        Builtin::SampleMask => Some("the sample mask"),
        Builtin::ClipDistance if stage == Stage::Fragment => Some("clip distances as inputs"),
        _ => None,
    }
}

fn inexpressible_texture(rw: &Rewriter, read: Value) -> Option<&'static str> {
    let (op, given) = (rw.f[read].op, TextureOperands::from_list(rw.f.operands(read)));
    let texture = rw.f.program.textures.get(rw.f[given.texture].imm as usize)?;
    match op {
        Op::Fetch | Op::Gather => None,
        _ if texture.number != NumberType::Float => Some("sampling a texture of integers"),
        Op::Sample if texture.compare && given.level != Value::NONE => Some("a depth comparison with a bias"),
        Op::SampleLevel if texture.compare && given.level != Value::ZERO => {
            Some("a depth comparison at another level than 0")
        }
        Op::Sample if texture.kind.dimensions() == 1 && given.level != Value::NONE => Some("a bias in one dimension"),
        _ => None,
    }
}

pub(crate) const INTERPOLATION: FunctionFallback = FunctionFallback {
    name: "naga_interpolation",
    matches: Ops::of(&[Op::Input]),
    applies: |_, cx| cx.keeps_to(Dialect::FEWER_OPERATIONS),
    run: |_, rw| match rw.f.program.approximations.iter().find(|it| it.kind == ApproximationKind::MixedInterpolation) {
        Some(mixed) => Err(Error::at(
            mixed.address,
            ErrorKind::NotPortable("a vector whose components differ in their interpolation"),
        )),
        None => Ok(()),
    },
};

/// What naga cannot express of an instruction.
fn inexpressible(rw: &Rewriter, value: Value, inst: Inst) -> Option<&'static str> {
    let program = &rw.f.program;
    let texture = |descriptor: Value| program.textures.get(rw.f[descriptor].imm as usize);
    let (kind, multisample) = match inst.op {
        Op::Interpolate => return Some("interpolation at another place than the centre"),
        Op::QueryLevel => return Some("a query of the level of detail"),
        Op::TexelPointer => return Some("atomics on images"),
        Op::Input | Op::InputFlag | Op::StoreOutput => return inexpressible_slot(program.stage, inst),
        Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather => return inexpressible_texture(rw, value),
        Op::QuerySize => {
            let kind = texture(inst.args[0])?.kind;
            return (inst.imm as usize + usize::from(kind.is_cube()) >= kind.dimensions())
                .then_some("a query of the number of layers");
        }
        Op::Texture => texture(value).map(|texture| (texture.kind, texture.multisample))?,
        Op::Image => (program.images.get(inst.imm as usize)?.kind, false),
        _ => return None,
    };
    match kind {
        TextureKind::Buffer => Some("texel buffers"),
        TextureKind::D1Array => Some("layers of one dimension"),
        TextureKind::D2Array if multisample => Some("layers with several samples"),
        _ => None,
    }
}

pub(super) fn is_nan(rw: &mut Rewriter, float: Value) -> Value {
    SINGLE.is_nan(rw, &Wide(smallvec![float]))
}

/// The high word of an unsigned product, from the products of halves.
fn high_product(rw: &mut Rewriter, a: Value, b: Value) -> Value {
    let [(a_low, a_high), (b_low, b_high)] = [a, b].map(|word| (rw.and(word, 0xffff), rw.ushr(word, 16)));
    let mut multiply_add = |a, b, below: Value, shifted: bool| {
        let (product, carried) = (rw.imul(a, b), if shifted { rw.ushr(below, 16) } else { rw.and(below, 0xffff) });
        rw.iadd(product, carried)
    };
    let lowest = multiply_add(a_low, b_low, Value::ZERO, true);
    let first = multiply_add(a_high, b_low, lowest, true);
    let second = multiply_add(a_low, b_high, first, false);
    let highest = multiply_add(a_high, b_high, first, true);
    let carried = rw.ushr(second, 16);
    rw.iadd(highest, carried)
}

fn compare(rw: &mut Rewriter, a: Value, b: Value, mode: FloatMode) -> Value {
    let relations = mode.relations();
    if relations & FloatMode::UNORDERED != 0 {
        let opposite = compare(rw, a, b, mode.with_relations(!relations));
        return rw.logical_not(opposite);
    }
    if relations != FloatMode::LESS | FloatMode::GREATER {
        return rw.fcompare(a, b, mode);
    }
    let [less, greater] = [FloatMode::LESS, FloatMode::GREATER].map(|one| rw.fcompare(a, b, mode.with_relations(one)));
    rw.logical_or(less, greater)
}

/// WGSL computes an operation on literals as it is read, and refuses one that overflows or is undefined.
fn hide_literals(rw: &mut Rewriter, value: Value) {
    let Inst { op, args, .. } = rw.f[value];
    let is_literal = |operand: &Value| matches!(rw.f[*operand].op, Op::Literal | Op::None);
    let computes_floats = matches!(op.operands(), [(Type::F32, _), ..]) || op == Op::UnpackHalves;
    if computes_floats && args.iter().all(is_literal) {
        let zero = rw.load_private(PrivateVariable::ZERO);
        rw.f.operands_mut(value)[0] = rw.or(zero, args[0]);
    } else if let (Op::Shl | Op::UShr | Op::SShr, Some(amount @ 32..)) = (op, rw.f.as_literal(args[1])) {
        rw.f.operands_mut(value)[1] = rw.literal(amount % 32);
    }
}

fn rewrite(rw: &mut Rewriter, value: Value, inst: Inst) -> Result<Option<Value>, Error> {
    if let Some(what) = inexpressible(rw, value, inst) {
        return Err(Error::at(inst.address, ErrorKind::NotPortable(what)));
    }
    if inst.traits.contains(Traits::LIST) {
        return Ok(None);
    }
    hide_literals(rw, value);
    let ([a, b, _], mode) = (rw.f[value].args, inst.immediate::<FloatMode>());
    Ok(Some(match inst.op {
        // naga takes an atomic's operand as it is, even from a construct that has ended.
        Op::Atomic if rw.f.as_literal(b).is_none() => {
            let zero = rw.load_private(PrivateVariable::ZERO);
            rw.f.operands_mut(value)[1] = rw.or(zero, b);
            return Ok(None);
        }
        // naga moves what follows a kill out of its branch, so nothing must.
        Op::Kill => {
            let is_reached = nested!(rw, ieq(load_private((PrivateVariable::ZERO)), 0));
            rw.if_(is_reached);
            rw.kill();
            rw.end()
        }
        // It refuses a coherent image.
        Op::ImageLoad | Op::ImageStore if inst.imm & Op::COHERENT != 0 => {
            rw.f.approximate(ApproximationKind::Coherence);
            rw.f.replace(value, inst.op, inst.args, inst.imm & !Op::COHERENT);
            return Ok(None);
        }
        Op::FIsNan => is_nan(rw, a),
        Op::FCompare => compare(rw, a, b, mode),
        Op::FMin | Op::FMax => {
            let plain = rw.build(inst.op, [a, b, Value::NONE], inst.imm);
            [(a, b), (b, a)].into_iter().fold(plain, |otherwise, (one, other)| {
                let is_nan = is_nan(rw, one);
                rw.select(is_nan, other, otherwise)
            })
        }
        Op::FSaturate => {
            let is_positive = rw.fcompare(a, 0.0, mode.with_relations(FloatMode::GREATER));
            let capped = rw.fmin(a, 1.0, FloatMode::LOOSE);
            rw.select(is_positive, capped, 0.0)
        }
        Op::UMulHigh => high_product(rw, a, b),
        Op::SMulHigh => [(a, b), (b, a)].into_iter().fold(high_product(rw, a, b), |high, (one, other)| {
            let sign = rw.sshr(one, 31);
            let excess = rw.and(sign, other);
            rw.isub(high, excess)
        }),
        _ => return Ok(None),
    }))
}
