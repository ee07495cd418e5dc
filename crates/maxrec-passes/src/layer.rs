//! A geometry program that sets the layer and the viewport for a stage that cannot.

use maxrec_interface::{Context, Error, ErrorKind, InputTopology, OutputTopology, Stage, attribute};
use maxrec_ir::{Build, Builtin, Function, IoSlot, Location};

/// What a geometry program that passes primitives on emits, and from which vertices: not the adjacent ones.
pub(crate) fn corners(topology: InputTopology) -> (OutputTopology, &'static [u32]) {
    match topology {
        InputTopology::Points => (OutputTopology::Points, &[0]),
        InputTopology::Lines => (OutputTopology::LineStrip, &[0, 1]),
        InputTopology::LinesAdjacency => (OutputTopology::LineStrip, &[1, 2]),
        InputTopology::Triangles => (OutputTopology::TriangleStrip, &[0, 1, 2]),
        InputTopology::TrianglesAdjacency => (OutputTopology::TriangleStrip, &[0, 2, 4]),
    }
}

/// Whether each input vertex has its own value of a slot.
pub(crate) fn is_per_vertex(slot: IoSlot) -> bool {
    use Builtin::{ClipDistance, PointSize, Position};
    slot.location().is_varying() || matches!(slot.location(), Location::Builtin(Position | PointSize | ClipDistance))
}

/// Replaces the contents of a function with the geometry program of a request that
/// [`sets_layer`](maxrec_interface::Request::sets_layer). It needs no pass.
///
/// # Errors
///
/// The request is of another stage, lacks the previous outputs, or has the state of a last vertex stage.
pub fn build_layer_stage(f: &mut Function, cx: &Context) -> Result<(), Error> {
    let Some(mut outputs) = cx.previous_outputs().filter(|_| cx.stage() == Stage::Geometry) else {
        return Err(ErrorKind::BadRequest("only a geometry request with previous outputs can set the layer").into());
    };
    f.reset(Stage::Geometry);
    // The stage before has applied these by the time that it is known to need this one.
    if *cx.fixed_point_size()
        || *cx.symmetric_depth()
        || *cx.positions_are_pixels()
        || cx.clip_distances().is_some()
        || !cx.feedback().is_empty()
    {
        return Err(ErrorKind::BadRequest("a request that sets the layer takes no state of a last vertex stage").into());
    }
    let (topology, quads) = (*cx.input_topology(), *cx.quads());
    let (execution, (output, vertices)) = (&mut f.program.execution, corners(topology));
    (execution.input_topology, execution.output_topology) = (Some(topology), Some(output));
    (execution.invocations, execution.output_vertices) = (1, vertices.len() as u32);

    // Writing the size of anything but points would only need one more feature.
    if topology != InputTopology::Points {
        outputs = outputs.iter().filter(|&address| address != attribute::POINT_SIZE).collect();
    }
    for &vertex in vertices {
        for slot in
            outputs.iter().filter_map(|address| IoSlot::attribute(address, false)).filter(|&slot| is_per_vertex(slot))
        {
            let value = f.input(vertex, slot);
            f.store_output(value, slot);
        }
        let primitive = IoSlot::builtin(Builtin::PrimitiveId, 0);
        let number = f.input(None, primitive);
        let number = if quads { f.ushr(number, 1) } else { number };
        f.store_output(number, primitive);
        let moved = [(attribute::LAYER, Builtin::Layer), (attribute::VIEWPORT_INDEX, Builtin::ViewportIndex)];
        for (component, (address, builtin)) in (0..).zip(moved) {
            if outputs.contains(address) {
                let value = f.input(vertices[0], IoSlot::new(Location::LAYER, component));
                f.store_output(value, IoSlot::builtin(builtin, 0));
            }
        }
        f.emit_vertex(0);
    }
    f.ret();
    Ok(())
}
