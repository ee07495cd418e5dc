//! A geometry program that sets the layer and the viewport for a stage that cannot.

use maxrec_interface::{Attributes, InputTopology, Interface, OutputTopology, Stage, attribute};
use maxrec_ir::{Build, Builtin, Function, Place, Port, Value};

/// Makes a geometry program emit each primitive as it arrives, without adjacent vertices. `vertex` writes the outputs.
pub(crate) fn emit_each_vertex<B: Build>(b: &mut B, topology: InputTopology, mut vertex: impl FnMut(&mut B, Value)) {
    for &number in corners(topology).1 {
        let number = b.literal(number);
        vertex(b, number);
        b.emit_vertex();
    }
}

/// What such a program emits, and from which vertices.
pub(crate) fn corners(topology: InputTopology) -> (OutputTopology, &'static [u32]) {
    match topology {
        InputTopology::Points => (OutputTopology::Points, &[0]),
        InputTopology::Lines => (OutputTopology::LineStrip, &[0, 1]),
        InputTopology::LinesAdjacency => (OutputTopology::LineStrip, &[1, 2]),
        InputTopology::Triangles => (OutputTopology::TriangleStrip, &[0, 1, 2]),
        InputTopology::TrianglesAdjacency => (OutputTopology::TriangleStrip, &[0, 2, 4]),
    }
}

/// Copies those of some attributes that each vertex has.
pub(crate) fn copy_vertex(b: &mut impl Build, attributes: &Attributes, vertex: Value) {
    use Builtin::{ClipDistance, PointSize, Position};
    for port in attributes.iter().filter_map(|address| Port::attribute(address, false)) {
        if matches!(port.place(), Place::Generic(_) | Place::Builtin(Position | PointSize | ClipDistance)) {
            let value = b.input(vertex, port);
            b.store_output(value, port);
        }
    }
}

pub(crate) fn write(f: &mut Function, previous: &Interface, topology: InputTopology) {
    f.reset(Stage::Geometry);
    let (execution, (output, vertices)) = (&mut f.program.execution, corners(topology));
    (execution.input_topology, execution.output_topology) = (Some(topology), Some(output));
    (execution.invocations, execution.output_vertices) = (1, vertices.len() as u32);
    let mut outputs = previous.outputs;
    // Writing the size of anything but points would only need one more feature.
    if topology != InputTopology::Points {
        outputs = outputs.iter().filter(|&address| address != attribute::POINT_SIZE).collect();
    }
    emit_each_vertex(f, topology, |f, vertex| {
        copy_vertex(f, &outputs, vertex);
        let primitive = Port::builtin(Builtin::PrimitiveId, 0);
        let number = f.input(None, primitive);
        f.store_output(number, primitive);
        let moved = [(attribute::LAYER, Builtin::Layer), (attribute::VIEWPORT_INDEX, Builtin::ViewportIndex)];
        for (component, (address, builtin)) in (0..).zip(moved) {
            if let Some(location) = previous.layer_location.filter(|_| outputs.contains(address)) {
                let value = f.input(vertices[0], Port::new(Place::Generic(location), component));
                f.store_output(value, Port::builtin(builtin, 0));
            }
        }
    });
    f.ret();
}
