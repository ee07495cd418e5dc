//! The pass. A walk follows the survey only if some of the state changes the program.

use maxrec_interface::emulation::{Emulation, Role};
use maxrec_interface::{Context, Error, Stage};
use maxrec_ir::{Op, Traits};

use super::defaults::write_defaults;
use super::fragment::FragmentPlan;
use super::inputs::InputPlan;
use super::survey::Survey;
use super::vertex::VertexPlan;
use super::{legacy, patch};
use crate::changes::Changes;
use crate::emulate::pass_through::absorb;
use crate::rewrite::{Outcome, Rewriter};

#[inline(never)]
pub(crate) fn run(rw: &mut Rewriter, cx: &Context) -> Result<(), Error> {
    if let Some(&Emulation { role: Role::Absorb(geometry), .. }) = cx.emulation() {
        absorb(rw, geometry)?;
    }
    let (mut survey, stage) = (Survey::of(rw.f, cx), rw.f.program.stage);
    if stage == Stage::Fragment && !(survey.inputs & legacy::INPUTS).is_empty() {
        legacy::replace_inputs(rw, cx, survey.inputs)?;
        survey = Survey::of(rw.f, cx);
    }
    if matches!(stage, Stage::TessControl | Stage::TessEval) {
        patch::link(rw, cx)?;
    }
    if matches!(stage, Stage::Vertex | Stage::TessEval | Stage::Geometry) {
        write_defaults(rw, &mut survey);
    }
    let vertices = match stage {
        Stage::Fragment | Stage::Compute => None,
        _ => VertexPlan::new(&mut rw.f.program, cx, &mut survey)?,
    };
    let fragments = (stage == Stage::Fragment).then(|| FragmentPlan::new(&mut rw.f.program, cx, &survey)).flatten();
    let inputs = InputPlan::new(&mut rw.f.program, cx, &survey);
    if vertices.is_none() && fragments.is_none() && !inputs.changes_something() {
        return Ok(());
    }
    rw.changes = Changes::all();
    rw.visit_all(Traits::REFLECTED | Traits::EFFECT, |rw, _, inst| match (inst.op, &vertices, &fragments) {
        (Op::Input | Op::Interpolate | Op::Constant, ..) => inputs.replace(rw, inst).into(),
        (_, Some(plan), _) => plan.instruction(rw, &inputs, inst),
        (_, _, Some(plan)) => plan.instruction(rw, inst),
        _ => Outcome::Keep,
    })
}
