//! A sample with gradients, where Maxwell's instruction lacks the operands for one.
//!
//! Compilers give each lane of a quad its turn: they spread its coordinates and gradients over the quad, sample, and hand
//! the first lane's result back. The four turns become one sample with gradients. Any other sample by quads outside a
//! fragment program gets the differences of its coordinates across the quad as gradients.

use maxrec_interface::{Dialect, Error, Stage};
use maxrec_ir::{Bits, Build, FloatMode, Function, Inst, Op, ShuffleMode, TextureOperands, Traits, Value};
use smallvec::SmallVec;

use super::operands::described;
use crate::changes::Changes;
use crate::choice::Words;
use crate::conditions::are_equal;
use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::quad::QUAD_CONTROL;
use crate::rewrite::Rewriter;

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "quad_gradients",
    matches: Ops::of(&[Op::Sample]),
    applies: |program, _| program.samples_by_quads,
    run,
};

/// FSWZADD's operations that add its first operand in the right lanes, and in the lower ones.
const STEPS: [u32; 2] = [0xcc, 0xf0];
/// How far into its operands a value is followed.
const DEPTH: u32 = 4;
const WHOLE_QUAD: u32 = 0xf;

/// The value and the lane, if an instruction gives a quad the value of one lane.
fn broadcast(f: &Function, inst: &Inst) -> Option<(Value, u32)> {
    let [value, lane, control] = (inst.op == Op::Shuffle).then_some(inst.args)?;
    let is_within_quad =
        inst.immediate::<ShuffleMode>() == ShuffleMode::Index && f.as_literal(control)? == QUAD_CONTROL;
    is_within_quad.then_some((value, f.as_literal(lane)? % 4))
}

/// One lane's turn.
#[derive(Default)]
struct Turn {
    lane: Option<u32>,
}

impl Turn {
    /// What each lane has of its own, if a value is the same as that of the lane whose turn it is.
    fn own(&mut self, rw: &mut Rewriter, value: Value, depth: u32) -> Option<Value> {
        let inst = rw.f[value];
        if let Some((own, lane)) = broadcast(rw.f, &inst) {
            return (*self.lane.get_or_insert(lane) == lane).then_some(own);
        }
        let is_pure = !inst.traits.intersects(Traits::EFFECT | Traits::PINNED | Traits::LIST | Traits::COMPOUND);
        match inst.op {
            Op::None | Op::Literal | Op::Truth | Op::Constant | Op::Parameter => Some(value),
            Op::Vector => {
                let words = rw.components(value).into_iter().map(|word| self.own(rw, word, depth.checked_sub(1)?));
                words.collect::<Option<Words>>().map(|words| rw.vector(&words))
            }
            Op::Input | Op::InputFlag | Op::Interpolate => None,
            op if is_pure => {
                let [a, b, c] = inst.args.map(|operand| self.own(rw, operand, depth.checked_sub(1)?));
                let args = [a?, b?, c?];
                Some(if args == inst.args { value } else { rw.build(op, args, inst.imm) })
            }
            _ => None,
        }
    }

    /// A coordinate's own value, and its gradients.
    fn coordinate(&mut self, rw: &mut Rewriter, mut value: Value) -> Option<[Value; 3]> {
        let mut gradients = [None; 2];
        while let Inst { op: Op::SwizzleAdd, args: [step, rest, _], imm, .. } = rw.f[value] {
            let direction = STEPS.iter().position(|&operations| operations == imm >> 8)?;
            gradients[direction].replace(self.own(rw, step, DEPTH)?).is_none().then_some(())?;
            value = rest;
        }
        let [ddx, ddy] = gradients.map(|gradient| gradient.unwrap_or(Value::ZERO));
        Some([self.own(rw, value, DEPTH)?, ddx, ddy])
    }

    /// The operands with which each lane would sample for itself.
    fn operands(&mut self, rw: &mut Rewriter, given: TextureOperands) -> Option<TextureOperands> {
        (given.level == Value::NONE).then_some(())?;
        let mut words = rw.components(given.coordinates);
        if described(rw, given.texture).kind.is_cube() {
            words.get_mut(..3).into_iter().for_each(|direction| _ = unnormalized(rw.f, direction));
        }
        let parts = words.into_iter().map(|word| self.coordinate(rw, word));
        let (parts, axes) =
            (parts.collect::<Option<SmallVec<[_; 4]>>>()?, described(rw, given.texture).kind.dimensions());
        let [coordinates, ddx, ddy] = [(0, parts.len()), (1, axes), (2, axes)]
            .map(|(part, count)| rw.words(&parts.iter().take(count).map(|it| it[part]).collect::<Words>()));
        let [texture, reference, offset, min_level] = [given.texture, given.reference, given.offset, given.min_level]
            .map(|value| {
                // Only the first lane's result is kept, so in its own turn nothing needs to be spread.
                self.own(rw, value, DEPTH).or((self.lane == Some(0)).then_some(value))
            });
        let (texture, reference, offset, min_level) = (texture?, reference?, offset?, min_level?);
        Some(TextureOperands { texture, coordinates, level: Value::NONE, reference, offset, ddx, ddy, min_level })
    }
}

/// Undoes the division of a direction by its major axis, which changes no sample of a cube.
fn unnormalized(f: &Function, direction: &mut [Value]) -> Option<()> {
    let scale = Some(f[*direction.first()?]).filter(|inst| inst.op == Op::FMul)?.args[1];
    let is_major_axis = f[scale].op == Op::FRcp && f[f[scale].args[0]].op == Op::FMax;
    (is_major_axis && direction.iter().all(|&word| f[word].op == Op::FMul && f[word].args[1] == scale)).then_some(())?;
    direction.iter_mut().for_each(|word| *word = f[*word].args[0]);
    Some(())
}

/// A value's bits in one lane of a quad, if they follow from that alone.
fn in_lane(f: &Function, value: Value, lane: u32, depth: u32) -> Option<u32> {
    let Inst { op, args, imm, .. } = f[value];
    let of = |operand: usize| in_lane(f, args[operand], lane, depth.checked_sub(1)?);
    Some(match op {
        Op::Literal => imm,
        Op::QuadLane => lane,
        Op::And if f[args[0]].op == Op::Lane => lane & of(1).filter(|&mask| mask < 4)?,
        Op::And => of(0)? & of(1)?,
        Op::Shl => of(0)?.checked_shl(of(1)?)?,
        Op::UShr => of(0)?.checked_shr(of(1)?)?,
        Op::IEq => (of(0)? == of(1)?).into(),
        Op::INe => (of(0)? != of(1)?).into(),
        _ => return None,
    })
}

/// Whether a condition holds in one lane of each quad, and in no other.
fn holds_only_in(f: &Function, condition: Value, own: u32) -> bool {
    (0..4).all(|lane| in_lane(f, condition, lane, DEPTH) == Some((lane == own).into()))
}

#[derive(Default)]
struct Turns {
    /// The last sample with gradients: its arm, its operands and its result.
    last: Option<(u64, [Value; 8], Value)>,
    /// For a turn's sample: the lane, and the sample with gradients.
    samples: Recent<(u32, Value)>,
    /// For a select of turns' results: the one value that it is in some lanes of a quad, and a bit for each of those.
    merged: Recent<(Value, u32)>,
}

/// What is known of the last few values, which is all that four turns need.
#[derive(Default)]
struct Recent<T>([(Value, T); 16]);

impl<T> Recent<T> {
    fn get(&self, value: &Value) -> Option<&T> {
        self.0.iter().find(|(known, _)| known == value).map(|(_, fact)| fact)
    }

    fn insert(&mut self, value: Value, fact: T) {
        self.0.rotate_right(1);
        self.0[0] = (value, fact);
    }
}

impl Turns {
    fn sample(&mut self, rw: &mut Rewriter, sample: Value, inst: Inst) -> Option<()> {
        let mut turn = Turn::default();
        let operands = turn.operands(rw, TextureOperands::from_list(rw.f.operands(sample)))?.to_list();
        let lane = turn.lane.filter(|_| inst.imm & Op::SPARSE == 0)?;
        let is_same = |&(arm, last, _): &(u64, [Value; 8], Value)| {
            let words = |value| rw.components(value).into_iter();
            arm == rw.arm()
                && last
                    .into_iter()
                    .zip(operands)
                    .all(|(a, b)| words(a).zip(words(b)).all(|(a, b)| are_equal(rw.f, a, b)))
        };
        let result = self.last.filter(is_same).map(|(.., result)| result);
        let result = result.unwrap_or_else(|| rw.sample_level(&operands, Bits(inst.imm)));
        self.last = Some((rw.arm(), operands, result));
        self.samples.insert(sample, (lane, result));
        Some(())
    }

    /// The first lane's result of a turn is that of the lane whose turn it is.
    fn result(&mut self, rw: &mut Rewriter, inst: Inst) -> Option<Value> {
        let (word, _) = broadcast(rw.f, &inst).filter(|&(word, lane)| lane == 0 && rw.f[word].op == Op::Extract)?;
        let &(lane, result) = self.samples.get(&rw.f[word].args[0])?;
        let own = rw.extract(result, rw.f[word].imm);
        Some(rw.shuffle(own, lane, QUAD_CONTROL, ShuffleMode::Index))
    }

    /// In the first lane's turn, that lane has its own result without a shuffle.
    fn first_result(&mut self, rw: &mut Rewriter, word: Value) -> Option<(Value, u32)> {
        let extract = Some(rw.f[word]).filter(|inst| inst.op == Op::Extract)?;
        let &(lane, result) = self.samples.get(&extract.args[0]).filter(|&&(lane, _)| lane == 0)?;
        Some((rw.extract(result, extract.imm), lane))
    }

    /// A lane that keeps its own turn's result needs no shuffle, and after four turns no select.
    fn merge(&mut self, rw: &mut Rewriter, [condition, new, old]: [Value; 3]) -> Option<Value> {
        let (own, lane) = broadcast(rw.f, &rw.f[new]).or_else(|| self.first_result(rw, new))?;
        holds_only_in(rw.f, condition, lane).then_some(())?;
        let earlier = self.merged.get(&old).copied().or_else(|| self.first_result(rw, old).map(|(own, _)| (own, 1)));
        let earlier = earlier.filter(|&(value, _)| are_equal(rw.f, value, own));
        let lanes = 1 << lane | earlier.map_or(0, |(_, lanes)| lanes);
        let merged = if lanes == WHOLE_QUAD { own } else { rw.select(condition, own, old) };
        self.merged.insert(merged, (own, lanes));
        Some(merged)
    }
}

fn with_differences(rw: &mut Rewriter, sample: Value, inst: Inst) -> Value {
    let mut operands = TextureOperands::from_list(rw.f.operands(sample));
    let mut coordinates = rw.components(operands.coordinates);
    coordinates.truncate(described(rw, operands.texture).kind.dimensions());
    let [first, right, below] = [0u32, 1, 2].map(|lane| {
        coordinates.iter().map(|&word| rw.shuffle(word, lane, QUAD_CONTROL, ShuffleMode::Index)).collect::<Words>()
    });
    [operands.ddx, operands.ddy] = [right, below].map(|next| {
        let steps: Words =
            next.iter().zip(&first).map(|(&next, &first)| rw.fsub(next, first, FloatMode::LOOSE)).collect();
        rw.words(&steps)
    });
    rw.sample_level(&operands.to_list(), Bits(inst.imm))
}

fn run(l: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    if l.cx.options().folds {
        let mut turns = Turns::default();
        // naga cannot express a depth comparison with gradients.
        let compares = !l.cx.keeps_to(Dialect::FEWER_OPERATIONS);
        let takes_gradients = |rw: &Rewriter, sample| compares || !described(rw, rw.f.operands(sample)[0]).compare;
        rw.visit_each(|rw, value, inst| {
            Ok(match inst.op {
                Op::Sample if takes_gradients(rw, value) => turns.sample(rw, value, inst).and(None),
                Op::Shuffle => turns.result(rw, inst),
                Op::Select => turns.merge(rw, inst.args),
                _ => None,
            }
            .into())
        })?;
        // What is left of the turns would count as work across lanes.
        l.memory.dead_code.run(rw.f);
    }
    rw.changes |= Changes::DEAD_CODE;
    if rw.f.program.stage == Stage::Fragment {
        return Ok(());
    }
    rw.visit_all(Traits::LIST, |rw, value, inst| {
        (inst.op == Op::Sample).then(|| with_differences(rw, value, inst)).into()
    })
}
