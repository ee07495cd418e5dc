//! What becomes of a fragment program's colours: where they go, and the tests on alpha.

use maxrec_interface::{ApproximationKind, Comparison, Context, NumberType, Parameter};
use maxrec_ir::{Build, Builtin, FloatMode, Inst, IoSlot, Location, Op, PrivateVariable, Program, Value};

use super::survey::{Survey, stored_words};
use crate::rewrite::{Outcome, Rewriter};

/// The colour targets. A set of them is a byte.
const TARGETS: u32 = u8::BITS;
/// The eighths of alpha from which each pixel of a quad is covered, row by row.
const DITHER: [f32; 4] = [1.0, 5.0, 7.0, 3.0];

pub(super) struct FragmentPlan<'a> {
    cx: &'a Context<'a>,
    alpha_test: Comparison,
    dithers: bool,
    writes_alpha: bool,
    /// The targets that take output 0, if no other output is used.
    single_color: u8,
    dual_source: bool,
}

/// The alpha test, and whether alpha is dithered. Neither applies to a target of integers.
#[inline]
fn tests_on_alpha(cx: &Context, writes_target: bool) -> (Comparison, bool) {
    let (none, is_float) = ((Comparison::Always, false), || cx.target_type(0) == NumberType::Float);
    // Whichever is in the record already is asked first.
    if writes_target && !is_float() {
        return none;
    }
    Some((*cx.alpha_test(), *cx.dithered_coverage())).filter(|&tests| tests != none && is_float()).unwrap_or(none)
}

impl<'a> FragmentPlan<'a> {
    #[inline]
    pub(super) fn new(program: &mut Program, cx: &'a Context<'a>, survey: &Survey) -> Option<Self> {
        let execution = &mut program.execution;
        (execution.early_tests, execution.per_sample) = (*cx.early_tests(), *cx.per_sample());
        execution.post_depth_coverage = survey.reads_coverage && *cx.post_depth_coverage();
        execution.early_tests |= execution.post_depth_coverage;
        if survey.writes_depth {
            execution.depth_promise = *cx.depth_promise();
        }
        let written =
            (0..TARGETS).rfold(0, |written, target| written << 1 | u8::from(survey.targets >> (4 * target) & 15 != 0));
        let single_color = if written & 1 != 0 { *cx.single_color() } else { 0 };
        let targets = if single_color == 0 { written } else { single_color };
        let dual_source = targets > 1 && *cx.dual_source();
        let typed = if dual_source { 1 } else { targets | written & 1 };
        for target in (0..TARGETS - typed.leading_zeros()).filter(|target| typed >> target & 1 != 0) {
            program.interface.target_types[target as usize] = cx.target_type(target);
        }
        if dual_source {
            (program.interface.dual_source, program.interface.target_types[1]) = (true, cx.target_type(0));
        }
        let ((alpha_test, dithers), writes_alpha) = (tests_on_alpha(cx, typed & 1 != 0), survey.targets & 8 != 0);
        let changes = alpha_test != Comparison::Always || dithers || single_color != 0 || dual_source;
        changes.then_some(Self { cx, alpha_test, dithers, writes_alpha, single_color, dual_source })
    }

    pub(super) fn instruction(&self, rw: &mut Rewriter, inst: Inst) -> Outcome {
        let slot: IoSlot = inst.immediate();
        match (inst.op, slot.location()) {
            (Op::Return, _) => self.test_alpha(rw),
            (Op::StoreOutput, Location::Target(output)) => {
                let tests_alpha = self.alpha_test != Comparison::Always || self.dithers;
                for (_, alpha) in
                    stored_words(rw, inst).filter(|&(slot, _)| tests_alpha && slot == IoSlot::target(0, 3))
                {
                    rw.store_private(alpha, PrivateVariable::ALPHA);
                }
                let targets = match (self.single_color, output) {
                    (0, _) => 1 << output,
                    (targets, 0) => targets,
                    _ => 0,
                };
                for target in
                    (0..if self.dual_source { 2 } else { TARGETS }).filter(|target| targets >> target & 1 != 0)
                {
                    rw.store_output(inst.args[0], IoSlot::target(target, slot.component()));
                }
                return Outcome::Drop;
            }
            _ => {}
        }
        Outcome::Keep
    }

    fn test_alpha(&self, rw: &mut Rewriter) {
        let alpha =
            if self.writes_alpha { rw.load_private(PrivateVariable::ALPHA) } else { rw.literal(1f32.to_bits()) };
        if !self.writes_alpha && (self.dithers || !matches!(self.alpha_test, Comparison::Always | Comparison::Never)) {
            rw.f.approximate(ApproximationKind::FixedValue);
        }
        let mode = FloatMode::LOOSE;
        let mut fails = match self.alpha_test {
            Comparison::Always => Value::FALSE,
            Comparison::Never => Value::TRUE,
            // A comparison's number is its set of relations. A NaN passes only as unequal.
            test => {
                let passing = test as u32 | if test == Comparison::NotEqual { FloatMode::UNORDERED } else { 0 };
                let reference = rw.f.load_parameter(self.cx, Parameter::AlphaReference);
                rw.fcompare(alpha, reference, mode.with_relations(!passing))
            }
        };
        if self.dithers {
            let [is_left, is_upper] = [0, 1].map(|axis| {
                let place = rw.input(None, IoSlot::builtin(Builtin::FragCoord, axis));
                let pixel = rw.f_to_u(place);
                let parity = rw.and(pixel, 1);
                rw.ieq(parity, 0)
            });
            let [upper, lower] = [0, 2].map(|left| rw.select(is_left, DITHER[left] / 8.0, DITHER[left + 1] / 8.0));
            let least = rw.select(is_upper, upper, lower);
            let is_uncovered = rw.fcompare(alpha, least, mode.with_relations(FloatMode::LESS | FloatMode::UNORDERED));
            fails = rw.logical_or(fails, is_uncovered);
        }
        if fails != Value::FALSE {
            rw.only_if(fails, |rw| rw.discard());
        }
    }
}
