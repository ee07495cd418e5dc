//! Primitive assembly: which of a draw's vertices make each primitive.

use maxrec_interface::PrimitiveTopology as Topology;
use maxrec_interface::emulation::{Records, Word};
use maxrec_ir::{Build, Value};

use super::kernel::Kernel;
use crate::choice::Words;
use crate::nested::nested;

/// Stands for the first vertex of the strip.
const ANCHOR: i32 = i32::MIN;

/// The vertices of an even and of an odd primitive, counted from the first of its step. The orders are Vulkan's.
fn offsets(topology: Topology, last_provokes: bool) -> [&'static [i32]; 2] {
    match (topology, last_provokes) {
        (Topology::TriangleStrip, false) => [&[0, 1, 2], &[0, 2, 1]],
        (Topology::TriangleStrip, true) => [&[0, 1, 2], &[1, 0, 2]],
        (Topology::TriangleFan, false) | (Topology::Polygon, true) => [&[1, 2, ANCHOR]; 2],
        (Topology::TriangleFan, true) | (Topology::Polygon, false) => [&[ANCHOR, 1, 2]; 2],
        (Topology::Quads, false) => [&[0, 1, 2], &[0, 2, 3]],
        (Topology::Quads, true) => [&[0, 1, 3], &[1, 2, 3]],
        (Topology::QuadStrip, false) => [&[0, 1, 3], &[0, 3, 2]],
        (Topology::QuadStrip, true) => [&[0, 1, 3], &[2, 0, 3]],
        (Topology::TriangleStripAdjacency, false) => [&[0, -2, 2, 6, 4, 3], &[0, 3, 4, 6, 2, -2]],
        (Topology::TriangleStripAdjacency, true) => [&[0, -2, 2, 6, 4, 3], &[2, -2, 0, 3, 4, 6]],
        (Topology::Patches, _) => [&[0]; 2],
        _ => [&[0, 1, 2, 3, 4, 5][..topology.input_topology().vertices() as usize]; 2],
    }
}

/// What [`Role::FindStrips`](maxrec_interface::emulation::Role) writes.
struct Strips {
    count: Value,
    /// For each strip: the primitives before it, and its first position. For each position: the restarts before it.
    sums: Value,
    starts: Value,
    restarts: Value,
}

/// A primitive of one instance.
pub(super) struct Assembled {
    pub(super) exists: Value,
    /// The position of each vertex in the draw, or of a patch's first.
    pub(super) positions: Words,
}

impl Kernel<'_> {
    fn strips(&mut self) -> Strips {
        let (count, length) = (self.word(Word::Strips), nested!(self, iadd(word((Word::Count)), 2)));
        let [sums, starts, restarts] = [0u32, 1, 2].map(|list| nested!(self, mad(length, list, iadd(count, 1))));
        Strips { count, sums, starts, restarts }
    }

    /// The first position and the length of a strip.
    fn strip(&mut self, strips: &Strips, number: Value) -> (Value, Value) {
        let start = self.read(strips.starts, number);
        (start, nested!(self, isub(read((strips.starts), iadd(number, 1)), iadd(start, 1))))
    }

    /// The vertices of the first step and of each later one.
    fn step_lengths(&mut self, topology: Topology) -> [Value; 2] {
        let [first, step, _] = topology.steps();
        if topology == Topology::Patches {
            [self.word(Word::PatchVertices); 2]
        } else {
            [first, step].map(|it| self.literal(it))
        }
    }

    fn primitives_in(&mut self, topology: Topology, length: Value) -> Value {
        let [first, step] = self.step_lengths(topology);
        let later = nested!(self, divide(isub(length, first), step)).0;
        let count =
            nested!(self, imul(iadd(later, (1 + u32::from(topology == Topology::LineLoop))), (topology.steps()[2])));
        nested!(self, select(ult(length, first), 0, count))
    }

    pub(super) fn find_strips(&mut self, topology: Topology) {
        self.run_as_one_group();
        let (strips, count) = (self.strips(), self.word(Word::Count));
        self.scan(strips.restarts, count, |k, position| {
            let restarts = k.index(position).1;
            k.select(restarts, 1, 0)
        });
        self.share(count, |k, position, _| {
            let next = k.iadd(position, 1);
            let [before, after] = [position, next].map(|at| k.read(strips.restarts, at));
            let restarts = k.ine(before, after);
            k.when(restarts, |k| k.write(strips.starts, after, next));
            Value::ZERO
        });
        let (number, is_first) =
            (nested!(self, iadd(read((strips.restarts), count), 1)), nested!(self, ieq(lane_in_group(), 0)));
        self.when(is_first, |k| {
            k.write(strips.count, 0, number);
            k.write(strips.starts, 0, 0);
            nested!(k, write((strips.starts), number, iadd(count, 1)));
        });
        self.barrier();
        self.scan(strips.sums, number, |k, strip| {
            let length = k.strip(&strips, strip).1;
            k.primitives_in(topology, length)
        });
    }

    /// The primitives that one instance really has.
    pub(super) fn assembled_count(&mut self, records: &Records) -> Value {
        if !records.restarts {
            return self.word(Word::PrimitivesPerInstance);
        }
        let strips = self.strips();
        nested!(self, read((strips.sums), read((strips.count), 0)))
    }

    pub(super) fn assemble(&mut self, records: &Records, number: Value) -> Assembled {
        let (topology, exists) = (records.topology, nested!(self, ult(number, assembled_count(records))));
        let ((start, length), within) = if records.restarts {
            let strips = self.strips();
            let (strip, within) =
                nested!(self, search((strips.sums), read((strips.count), 0), select(exists, number, 0)));
            (self.strip(&strips, strip), within)
        } else {
            ((Value::ZERO, self.word(Word::Count)), number)
        };
        let step = self.step_lengths(topology)[1];
        let (first, is_odd) =
            (nested!(self, imul(udiv(within, (topology.steps()[2])), step)), nested!(self, ine(and(within, 1), 0)));

        let place = |k: &mut Self, offset: i32| {
            let plain = k.iadd(first, offset.cast_unsigned());
            match (topology, offset) {
                (_, ANCHOR) => Value::ZERO,
                (Topology::LineLoop, 1) => nested!(k, select(ieq(plain, length), 0, plain)),
                // At the ends of the strip, the adjacent vertex is the one beside its own.
                (Topology::TriangleStripAdjacency, -2) => nested!(k, select(ieq(within, 0), 1, plain)),
                (Topology::TriangleStripAdjacency, 6) => {
                    nested!(k, select(ult(iadd(plain, 1), length), plain, isub(plain, 1)))
                }
                _ => plain,
            }
        };
        let [even, odd] = offsets(topology, records.last_provokes);
        let positions = even.iter().zip(odd).map(|(&even, &odd)| {
            let (even, odd) = (place(self, even), place(self, odd));
            nested!(self, iadd(start, select(is_odd, odd, even)))
        });
        Assembled { exists, positions: positions.collect() }
    }
}
