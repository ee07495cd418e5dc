//! The passes, in the order in which a translation runs them.

use maxrec_interface::{Context, Error};
use maxrec_ir::{Function, Op, Traits};

use crate::changes::Changes;
use crate::fold::level::Folding;
use crate::fold::walk::fold;
use crate::lower::fallback::{FunctionFallback, Group, group};
use crate::lower::{driver, expand, float, lanes, lowering, memory, narrow_integers, stage, texture};
use crate::rewrite::{self, Rewriter};
use crate::{dead_code, emulate, interlock, loop_budget, simplify_cfg, ssa, state, structure, trace};

/// What the IR no longer has after the passes that [`FORMS`] names.
pub(crate) const STRUCTURED: Traits = Traits::UNSTRUCTURED;
pub(crate) const SSA: Traits = STRUCTURED.union(Traits::VARIABLE);
pub(crate) const TRACED: Traits = SSA.union(Traits::UNTRACED);
pub(crate) const LOWERED: Traits = TRACED.union(Traits::COMPOUND);
pub(crate) const FORMS: [(Traits, &str); 4] = [
    (Traits::UNSTRUCTURED, "structure"),
    (Traits::VARIABLE, "rewrite_ssa"),
    (Traits::UNTRACED, "trace_resources"),
    (Traits::COMPOUND, "lower"),
];

macro_rules! pipeline {
    ($($step:expr,)*) => {
        pub(crate) static PIPELINE: &[Step] = &[$($step),*];

        /// Shows `visit` each step as a constant, so that one which has no work costs only its test.
        #[inline(always)]
        pub(crate) fn for_each_step(mut visit: impl FnMut(&Step) -> Result<(), Error>) -> Result<(), Error> {
            $(visit(const { &$step })?;)*
            Ok(())
        }
    };
}

pipeline![
    pass("structure", Traits::empty(), |m, f, _| m.structure.run(f).map(|()| Changes::empty())),
    Step::Pass(Pass {
        applies: |_, cx| cx.options().loop_budget.is_some(),
        ..Pass::new("bound_loops", STRUCTURED, |m, f, cx| {
            m.rewriting(f, Folding::Off, |rw| {
                loop_budget::bound_loops(rw, cx.options().loop_budget.unwrap_or(u32::MAX))
            })
        })
    }),
    Step::Pass(Pass {
        // It sees each construct, and says again whether one may be simplified.
        does: Changes::FOLDS.union(Changes::CONTROL_FLOW),
        ..Pass::new("rewrite_ssa", STRUCTURED, |m, f, cx| m.ssa.run(Rewriter::new(f, &mut m.rewrite, folding(cx))))
    }),
    remove_dead_code("remove_dead_code"),
    clean_up("simplify_cfg", Changes::CONTROL_FLOW, |m, f, cx| m.simplify_cfg(f, folding(cx))),
    pass("apply_state", Traits::empty(), |m, f, cx| m.rewriting(f, Folding::Off, |rw| state::apply::run(rw, cx))),
    Step::Pass(Pass {
        applies: |_, cx| cx.emulation().is_some(),
        ..Pass::new("emulate_stage", SSA, |m, f, cx| {
            m.rewriting(f, Folding::Off, |rw| cx.emulation().map_or(Ok(()), |it| emulate::program::run(rw, cx, it)))
        })
    }),
    Step::Pass(Pass {
        applies: |f, _| f.may_have(Op::OrderingTicket),
        ..Pass::new("fragment_interlock", SSA, |m, f, cx| m.rewriting(f, Folding::Off, |rw| interlock::run(rw, cx)))
    }),
    clean_up("fold", Changes::FOLDS, |m, f, cx| m.fold(f, folding(cx))),
    remove_dead_code("remove_dead_code_2"),
    clean_up("simplify_cfg_2", Changes::CONTROL_FLOW, |m, f, cx| m.simplify_cfg(f, folding(cx))),
    pass("trace_resources", SSA, |m, f, cx| {
        let mut rw = Rewriter::new(f, &mut m.rewrite, folding(cx));
        trace::walk::run(&mut m.trace, &mut rw, cx).map(|()| rw.changes)
    }),
    Step::Whole(&memory::bounds::FALLBACK),
    Step::Whole(&texture::quad_gradients::FALLBACK),
    Step::Whole(&texture::one_row::FALLBACK),
    Step::Whole(&lanes::lane_order::SURVEY),
    Step::Whole(&lanes::lockstep::FALLBACK),
    Step::Whole(&memory::shared_size::FALLBACK),
    Step::Whole(&memory::zero_shared::FALLBACK),
    Step::Whole(&stage::deferred_discard::FALLBACK),
    Step::Whole(&stage::vertices::FALLBACK),
    Step::Whole(&stage::patch::FALLBACK),
    Step::Whole(&stage::viewport_mask::FALLBACK),
    Step::Whole(&texture::descriptor_arrays::FALLBACK),
    Step::Whole(&memory::split_atomics::FALLBACK),
    Step::Whole(&float::denormal_mode::FALLBACK),
    Step::Walk { group: &LOWERING, folding: Folding::All, removes: Traits::COMPOUND },
    Step::Whole(&driver::wgsl::FALLBACK),
    Step::Whole(&texture::promote_1d::FALLBACK),
    Step::Whole(&lanes::lane_order::FALLBACK),
    // Identities could undo what a fallback has written out.
    clean_up("fold_2", Changes::FOLDS, |m, f, _| m.fold(f, Folding::Constants)),
    remove_dead_code("remove_dead_code_3"),
    clean_up("simplify_cfg_3", Changes::CONTROL_FLOW, |m, f, _| m.simplify_cfg(f, Folding::Constants)),
    Step::Whole(&driver::naga::INTERPOLATION),
    Step::Walk { group: &WORKAROUNDS, folding: Folding::Constants, removes: Traits::empty() },
    remove_dead_code("remove_dead_code_4"),
    Step::Whole(&driver::loop_exits::FALLBACK),
];

static LOWERING: Group = group![
    expand::FALLBACK,
    narrow_integers::FALLBACK,
    float::double::FALLBACK,
    driver::double_rounding::FALLBACK,
    float::int64::SIGNED,
    float::int64::FALLBACK,
    float::saturating::FALLBACK,
    float::rounding::FALLBACK,
    float::half::FALLBACK,
    driver::literal_halves::FALLBACK,
    float::nearest::FALLBACK,
    float::exact::FALLBACK,
    memory::constant_rows::FALLBACK,
    driver::constant_bounds::FALLBACK,
    memory::word_accesses::FALLBACK,
    memory::float_atomics::FALLBACK,
    memory::elements::FALLBACK,
    memory::atomic_loops::FALLBACK,
    texture::rectangles::FALLBACK,
    texture::scale::TEXTURES,
    texture::scale::IMAGES,
    texture::far_offsets::FALLBACK,
    driver::gather_rounding::FALLBACK,
    texture::lod_clamp::FALLBACK,
    texture::snorm_buffers::FALLBACK,
    texture::residency::FALLBACK,
    texture::image_formats::FALLBACK,
    texture::queries::FALLBACK,
    stage::demote::FALLBACK,
    stage::helper_lanes::FALLBACK,
    stage::clip_distances::FALLBACK,
    stage::draw_parameters::FALLBACK,
    stage::layer::FALLBACK,
    lanes::lane_ids::FALLBACK,
    lanes::wide_warps::FALLBACK,
    lanes::ballots::FALLBACK,
    lanes::shuffles::FALLBACK,
    lanes::swizzle_add::FALLBACK,
];

/// These must also see what the other fallbacks make, so they have a walk of their own.
static WORKAROUNDS: Group = group![
    driver::naga::FALLBACK,
    driver::clamp::FALLBACK,
    driver::exp_log_nans::FALLBACK,
    driver::front_facing::FALLBACK,
    driver::vector_index::FALLBACK,
    driver::bit_fields::FALLBACK,
];

pub(crate) enum Step {
    Pass(Pass),
    Whole(&'static FunctionFallback),
    /// What it makes is folded as far as both `folding` and the options allow.
    Walk {
        group: &'static Group,
        folding: Folding,
        removes: Traits,
    },
}

type Run = fn(&mut Memory, &mut Function, &Context) -> Result<Changes, Error>;

pub(crate) struct Pass {
    pub(crate) name: &'static str,
    /// The traits that the IR must no longer have.
    pub(crate) form: Traits,
    /// The clean-up that it does, and whether it does nothing else.
    pub(crate) does: Changes,
    pub(crate) only_cleans_up: bool,
    pub(crate) applies: fn(&Function, &Context) -> bool,
    pub(crate) run: Run,
}

impl Pass {
    const fn new(name: &'static str, form: Traits, run: Run) -> Self {
        Self { name, form, does: Changes::empty(), only_cleans_up: false, applies: |_, _| true, run }
    }
}

const fn pass(name: &'static str, form: Traits, run: Run) -> Step {
    Step::Pass(Pass::new(name, form, run))
}

const fn clean_up(name: &'static str, does: Changes, run: Run) -> Step {
    Step::Pass(Pass { does, only_cleans_up: true, ..Pass::new(name, Traits::empty(), run) })
}

const fn remove_dead_code(name: &'static str) -> Step {
    clean_up(name, Changes::DEAD_CODE, |m, f, _| Ok(m.dead_code.run(f)))
}

#[inline]
pub(crate) fn folding(cx: &Context) -> Folding {
    (*cx.options()).into()
}

impl Step {
    /// The number of passes in it.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        if let Self::Walk { group, .. } = self { group.members.len() } else { 1 }
    }

    pub(crate) fn name(&self, index: usize) -> &'static str {
        match self {
            Self::Pass(pass) => pass.name,
            Self::Whole(fallback) => fallback.name,
            Self::Walk { group, .. } => group.members[index].name,
        }
    }
}

/// What the passes keep from one program to the next.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    pub(crate) rewrite: rewrite::Memory,
    pub(crate) structure: structure::Memory,
    pub(crate) ssa: ssa::Memory,
    pub(crate) dead_code: dead_code::Memory,
    simplify_cfg: simplify_cfg::run::Memory,
    pub(crate) trace: trace::walk::Memory,
    pub(crate) lower: lowering::Memory,
}

impl Memory {
    #[inline(always)]
    pub(crate) fn rewriting(
        &mut self,
        f: &mut Function,
        folding: Folding,
        run: impl FnOnce(&mut Rewriter) -> Result<(), Error>,
    ) -> Result<Changes, Error> {
        let mut rw = Rewriter::new(f, &mut self.rewrite, folding);
        run(&mut rw).map(|()| rw.changes)
    }

    fn simplify_cfg(&mut self, f: &mut Function, folding: Folding) -> Result<Changes, Error> {
        self.simplify_cfg.run(&mut Rewriter::new(f, &mut self.rewrite, folding), &mut self.dead_code);
        Ok(Changes::empty())
    }

    fn fold(&mut self, f: &mut Function, folding: Folding) -> Result<Changes, Error> {
        let mut rw = Rewriter::new(f, &mut self.rewrite, folding);
        fold(&mut rw);
        Ok(rw.changes | Changes::DEAD_CODE)
    }
}
