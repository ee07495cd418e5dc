//! Applies the pipeline state.

use maxrec_interface::attribute::{CLIP_DISTANCE, GENERIC, GENERIC_END};
use maxrec_interface::{AttributeType, Attributes, NumberType, PipelineState, Stage};
use maxrec_ir::{Build, Builtin, Op, Place, Port, Traits, Value};

use crate::rewrite::{Outcome, Rewriter};

pub(crate) fn apply(mut rw: Rewriter, state: &PipelineState) {
    let program = &mut rw.f.program;
    let stage = program.stage;
    let changes_inputs = match stage {
        Stage::Compute => return,
        Stage::Vertex => {
            program.interface.input_types = state.attribute_types.map(host_type);
            let is_plain = |ty| matches!(ty, AttributeType::Float | AttributeType::Signed | AttributeType::Unsigned);
            !state.attribute_types.into_iter().all(is_plain)
        }
        _ => state.previous_outputs.is_some(),
    };
    match stage {
        Stage::Geometry => program.execution.input_topology = Some(state.input_topology),
        Stage::TessEval => program.execution.tessellation = Some(state.tessellation),
        Stage::Fragment => {
            program.interface.target_types = state.target_types;
            program.execution.early_tests = state.early_tests;
            program.execution.per_sample = state.per_sample;
            program.execution.depth_promise = state.depth_promise;
        }
        _ => {}
    }
    let clip_gaps = clip_gaps(&program.interface.outputs);
    if !changes_inputs && clip_gaps == 0 {
        return;
    }
    let ends_vertex = if stage == Stage::Geometry { Op::EmitVertex } else { Op::Return };
    rw.visit_all(Traits::REFLECTED | Traits::EFFECT, |rw, value, inst| {
        if inst.op == ends_vertex {
            for distance in (0..8).filter(|distance| clip_gaps >> distance & 1 != 0) {
                rw.store_output(0, Port::builtin(Builtin::ClipDistance, distance));
            }
        }
        let reads = matches!(inst.op, Op::Input | Op::Interpolate);
        reads.then(|| input(rw, value, state)).flatten().map_or(Outcome::Keep, Outcome::Replace)
    });
}

fn host_type(ty: AttributeType) -> NumberType {
    match ty {
        AttributeType::Signed | AttributeType::SignedScaled => NumberType::Signed,
        AttributeType::Unsigned | AttributeType::UnsignedScaled => NumberType::Unsigned,
        _ => NumberType::Float,
    }
}

/// The unwritten clip distances below a written one. The host clips by them too, so they must be 0.
fn clip_gaps(outputs: &Attributes) -> u32 {
    let written = outputs.vector(CLIP_DISTANCE) | outputs.vector(CLIP_DISTANCE + 16) << 4;
    u32::MAX.unbounded_shr(written.leading_zeros()) & !written
}

/// What a read of an input gives instead of the host's value.
fn input(rw: &mut Rewriter, read: Value, state: &PipelineState) -> Option<Value> {
    let port: Port = rw.f[read].immediate();
    let default = if port.component() == 3 { 1f32.to_bits() } else { 0 };
    if rw.f.program.stage != Stage::Vertex {
        let (address, false) = port.address()? else { return None };
        let is_missing = (GENERIC..GENERIC_END).contains(&address) && !state.previous_outputs?.contains(address);
        return is_missing.then(|| rw.literal(default));
    }
    let Place::Generic(location) = port.place() else { return None };
    let conversion = match state.attribute_types.get(location as usize)? {
        AttributeType::Disabled => return Some(rw.literal(default)),
        AttributeType::SignedScaled => Op::SToF,
        AttributeType::UnsignedScaled => Op::UToF,
        _ => return None,
    };
    let integer = rw.input(None, port);
    Some(rw.build(conversion, [integer, Value::NONE, Value::NONE], 0))
}
