//! Lowering: what SPIR-V or the host lacks is replaced with what they have.

mod exact;
mod exchange;
mod integer;
mod lockstep;
mod memory;
mod soft_float;
mod texture;
mod warp;
mod wide;

use maxrec_interface::{ApproximationKind, Error, Features, Profile, Stage};
use maxrec_ir::{Build, Builtin, Inst, Op, Port, Traits, Value};

pub(crate) use self::integer::expand_xmad;
pub(crate) use self::warp::QUAD_CONTROL;
use crate::rewrite::{Outcome, Rewriter};

struct Lowering<'a> {
    profile: &'a Profile,
    exact: bool,
    /// How the lanes of a warp see each other, if it spans several subgroups.
    exchange: Option<exchange::Exchange>,
    /// Lanes may become helpers as the program runs.
    demotes: bool,
    /// For a tessellation control program: the depth of constructs, and whether outputs were written since a barrier.
    depth: u32,
    has_unsynchronized_outputs: bool,
}

#[inline(never)]
pub(crate) fn run(mut rw: Rewriter, profile: &Profile, exact: bool) -> Result<bool, Error> {
    let program = &rw.f.program;
    let mut wanted = Traits::COMPOUND | Traits::ACCESS;
    wanted.set(Traits::FLOAT, exact);
    wanted.set(Traits::FLOW | Traits::REFLECTED, program.stage == Stage::TessControl);
    if !rw.f.traits().intersects(wanted) {
        return Ok(false);
    }
    wanted.set(Traits::LIST, !program.textures.is_empty());
    let demotes = program.stage == Stage::Fragment
        && profile.features.contains(Features::DEMOTE)
        && rw.f.traits().contains(Traits::COMPOUND)
        && rw.f.body().iter().any(|&value| rw.f[value].op == Op::Discard);
    let mut lowering =
        Lowering { profile, exact, exchange: None, demotes, depth: 0, has_unsynchronized_outputs: false };
    lowering.span_subgroups(rw.f)?;
    let mut leaves_dead_code = lowering.exchange.is_some();
    rw.visit(wanted, Traits::COMPOUND, |rw, value, inst| {
        let outcome = lowering.instruction(rw, value, inst)?;
        let uses_all_operands = matches!(inst.op, Op::Discard | Op::ConstantAt | Op::Address);
        leaves_dead_code |= !matches!(outcome, Outcome::Keep) && !uses_all_operands;
        Ok(outcome)
    })?;
    Ok(leaves_dead_code)
}

impl Lowering<'_> {
    fn instruction(&mut self, rw: &mut Rewriter, value: Value, inst: Inst) -> Result<Outcome, Error> {
        let replacement = match inst.op {
            Op::Xmad => expand_xmad(rw, inst),
            Op::Overflow => integer::overflow(rw, inst.args),
            Op::ConstantAt => memory::constant(rw, inst),
            Op::ComputedOffset => inst.args[0],
            Op::Address => return Ok(Outcome::Drop),
            Op::Load | Op::Store | Op::Atomic | Op::LongAtomic => return self.access(rw, value, inst),
            Op::Sample | Op::SampleLevel | Op::Gather => {
                self.move_offset(rw, value);
                return Ok(Outcome::Keep);
            }
            Op::Dimension | Op::SampleCount => texture::query(rw, inst),
            Op::Lane => self.lane(rw),
            Op::QuadLane => self.quad_lane(rw),
            Op::Ballot => self.ballot(rw, inst.args[0]),
            Op::Shuffle => self.shuffle(rw, inst),
            Op::ShuffleInRange => self.shuffle_source(rw, inst.immediate(), inst.args[0], inst.args[1]).1,
            Op::SwizzleAdd => self.swizzle_add(rw, inst),
            Op::Discard if self.demotes => rw.demote(),
            Op::Discard => rw.kill(),
            Op::IsHelper => self.is_helper(rw),
            Op::ShiftedW => {
                rw.f.approximate(ApproximationKind::PixelCentre);
                rw.input(None, Port::builtin(Builtin::FragCoord, 3))
            }
            Op::FFmaRounded | Op::DFmaRounded | Op::DToFRounded | Op::FToHalfRounded | Op::HFma => {
                exact::in_software(rw, inst)
            }
            op if op.traits().contains(Traits::FLOAT) => {
                return Ok(self.exact_float(rw, inst).map_or(Outcome::Keep, Outcome::Replace));
            }
            op => {
                self.synchronize_patch(rw, op);
                return Ok(Outcome::Keep);
            }
        };
        Ok(Outcome::Replace(replacement))
    }

    fn is_helper(&self, rw: &mut Rewriter) -> Value {
        match rw.f.program.stage {
            Stage::Fragment if self.demotes => rw.is_demoted(),
            Stage::Fragment => rw.input_flag(Port::builtin(Builtin::HelperInvocation, 0)),
            _ => Value::FALSE,
        }
    }

    /// A patch is one warp and runs in step, so programs read each other's outputs with no barrier. Hosts need one,
    /// and allow it only outside all constructs.
    fn synchronize_patch(&mut self, rw: &mut Rewriter, op: Op) {
        if rw.f.program.stage != Stage::TessControl {
            return;
        }
        let opens = matches!(op, Op::If | Op::Loop | Op::Scope | Op::Switch);
        match op {
            Op::StoreOutput => self.has_unsynchronized_outputs = true,
            Op::Output if self.has_unsynchronized_outputs && self.depth == 0 => {
                rw.barrier();
                self.has_unsynchronized_outputs = false;
            }
            Op::Output if self.has_unsynchronized_outputs => rw.f.approximate(ApproximationKind::Barrier),
            // An invocation that has returned would never reach a later barrier.
            Op::Return => self.depth += 1,
            Op::End => self.depth = self.depth.saturating_sub(1),
            _ => self.depth += u32::from(opens),
        }
    }
}
