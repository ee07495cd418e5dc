//! Guesses the type of each word from what is done with it, as registers have none.

use maxrec_ir::{Function, IoSlot, Location, Op, Type, Value};

use crate::ty::Scalar;

/// What a value's users take it for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Anything,
    /// An integer of either sign.
    Integer,
    Just(Scalar),
}

impl Wanted {
    pub(crate) fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Anything => None,
            Self::Integer => Some(Scalar::Int),
            Self::Just(scalar) => Some(scalar),
        }
    }
}

/// The sign that an operation on integers reads its operands with, if that matters to it.
pub(crate) fn sign(op: Op) -> Option<Scalar> {
    use Op::*;
    match op {
        SShr | SMin | SMax | SAbs | SField | SLt | SLe | SToF | SToD | SMulHigh => Some(Scalar::Int),
        UShr | UMin | UMax | UField | ULt | ULe | UToF | UToD | UMulHigh | UDiv | HighestBit | UnpackHalves
        | Double | Store | Atomic | Call | ReturnValue => Some(Scalar::Uint),
        _ => Option::None,
    }
}

/// For each value, the first definite wish of a user.
pub(crate) fn wanted(f: &Function) -> Vec<Wanted> {
    let mut wanted = vec![Wanted::Anything; f.value_count()];
    // The second iteration reaches the operands of a loop's phis that come after them.
    for &value in f.body().iter().rev().cycle().take(2 * f.body().len()) {
        for (position, operand) in f.operands(value).iter().enumerate() {
            let (wish, known) = (wish(f, value, position, wanted[value.index()]), &mut wanted[operand.index()]);
            if !matches!(known, Wanted::Just(_)) && wish != Wanted::Anything {
                *known = wish;
            }
        }
    }
    wanted
}

fn wish(f: &Function, user: Value, position: usize, own: Wanted) -> Wanted {
    let (op, types) = (f[user].op, f[user].op.operands());
    match (op, types.get(position).or(types.last()).map(|&(ty, _)| ty)) {
        // Memory holds floats as often as integers.
        (Op::Store, _) => Wanted::Anything,
        (Op::Fetch | Op::ImageLoad | Op::ImageStore | Op::TexelPointer, _) if position < 2 => Wanted::Just(Scalar::Int),
        (Op::Sample | Op::SampleLevel | Op::Gather | Op::QueryLevel, _) if position == 1 => Wanted::Just(Scalar::Float),
        (Op::StoreOutput, _) if !matches!(f[user].immediate::<IoSlot>().location(), Location::Builtin(_)) => {
            Wanted::Just(Scalar::Float)
        }
        (_, Some(Type::F32)) => Wanted::Just(Scalar::Float),
        (_, Some(Type::U32)) => match (sign(op), own) {
            (Some(sign), _) => Wanted::Just(sign),
            (None, Wanted::Just(sign)) if sign.is_integer() && op.result() == Type::U32 => own,
            (None, _) => Wanted::Integer,
        },
        (Op::Select | Op::Phi | Op::Vector, _) => own,
        _ => Wanted::Anything,
    }
}

/// The most common of some wishes, or floats.
pub(crate) fn most_wanted(wishes: impl IntoIterator<Item = Wanted>) -> Scalar {
    let mut votes = [(0, Scalar::Uint), (0, Scalar::Int), (0, Scalar::Float)];
    for scalar in wishes.into_iter().filter_map(Wanted::scalar) {
        votes.iter_mut().filter(|vote| vote.1 == scalar).for_each(|vote| vote.0 += 1);
    }
    votes.into_iter().max_by_key(|vote| vote.0).map_or(Scalar::Float, |vote| vote.1)
}
