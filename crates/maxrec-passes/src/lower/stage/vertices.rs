//! Maxwell drops the vertices that a geometry program emits past its header's count. In SPIR-V they are undefined.

use maxrec_interface::{Error, Stage};
use maxrec_ir::{Build, Function, Op, PrivateVariable, Traits};

use crate::lower::fallback::FunctionFallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const FALLBACK: FunctionFallback = FunctionFallback {
    name: "vertex_count",
    matches: Ops::of(&[Op::EmitVertex]),
    applies: |program, _| program.stage == Stage::Geometry,
    run,
};

/// Whether the program has more instructions that emit than it may run, or has one after the start of a loop.
fn may_emit_too_many(f: &Function) -> bool {
    let (mut left, mut may_repeat) = (f.program.execution.output_vertices, false);
    f.body().iter().any(|&value| {
        may_repeat |= f[value].op == Op::Loop;
        f[value].op == Op::EmitVertex && (may_repeat || left.checked_sub(1).map(|fewer| left = fewer).is_none())
    })
}

fn run(_: &mut Lowering, rw: &mut Rewriter) -> Result<(), Error> {
    if !may_emit_too_many(rw.f) {
        return Ok(());
    }
    rw.visit_all(Traits::EFFECT, |rw, value, inst| {
        if inst.op != Op::EmitVertex {
            return Outcome::Keep;
        }
        let emitted = rw.load_private(PrivateVariable::EMITTED);
        let has_room = rw.ult(emitted, rw.f.program.execution.output_vertices);
        rw.if_(has_room);
        rw.place(value);
        let emitted = rw.iadd(emitted, 1);
        rw.store_private(emitted, PrivateVariable::EMITTED);
        rw.end();
        Outcome::Drop
    })
}
