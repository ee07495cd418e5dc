//! Transform feedback from records.

use maxrec_interface::emulation::{OwnBuffer, Records, Word};
use maxrec_interface::{Error, Feedback, STREAMS, Stage};
use maxrec_ir::{Build, Value};

use super::kernel::Kernel;
use super::primitives::COUNTS;
use crate::layer::corners;
use crate::nested::nested;
use crate::state::feedback::check_layout;

/// The buffers that take something from a stream, with their numbers.
fn buffers_of<'a>(
    records: &Records,
    buffers: &'a [Feedback],
    stream: u32,
) -> impl Iterator<Item = (u32, &'a Feedback)> + use<'a> {
    let exists = stream == 0 || records.stage == Stage::Geometry;
    (0..).zip(buffers).filter(move |(_, it)| exists && it.stream == stream && !it.words.is_empty())
}

fn used_streams(records: &Records, buffers: &[Feedback]) -> Result<Vec<u32>, Error> {
    check_layout(buffers)?;
    Ok((0..STREAMS).filter(|&stream| buffers_of(records, buffers, stream).next().is_some()).collect())
}

impl Kernel<'_> {
    /// A primitive is captured only if all buffers of its stream have room for it.
    pub(super) fn count_captures(&mut self, records: &Records) -> Result<(), Error> {
        self.run_as_one_group();
        let (buffers, vertices) = (self.cx.feedback(), corners(records.kind).1.len() as u32);
        for stream in used_streams(records, buffers)? {
            if records.stage == Stage::Geometry {
                let (sums, count) = (nested!(self, capture_sums(literal(stream))), self.word(Word::Invocations));
                self.scan(sums, count, |k, invocation| {
                    nested!(k, read(input_item(records, invocation), (COUNTS + stream)))
                });
            }
            let is_first = nested!(self, ieq(lane_in_group(), 0));
            self.when(is_first, |k| {
                let (header, mut fitting) = (k.word(Word::Captures), k.primitive_count(records, stream));
                for (buffer, layout) in buffers_of(records, buffers, stream) {
                    let (used, bytes) =
                        (k.read_from(OwnBuffer::Counters, buffer), k.buffer_row(OwnBuffer::Draw(buffer)).bytes);
                    let room =
                        nested!(k, divide(isub(umax(bytes, used), used), (layout.stride.saturating_mul(vertices)))).0;
                    fitting = k.umin(fitting, room);
                    k.write(header, buffer, used);
                }
                k.write(header, STREAMS + stream, fitting);
                for (buffer, layout) in buffers_of(records, buffers, stream) {
                    let used = nested!(k, mad(fitting, (layout.stride.wrapping_mul(vertices)), read(header, buffer)));
                    k.write_to(OwnBuffer::Counters, buffer, used);
                }
            });
        }
        Ok(())
    }

    pub(super) fn capture(&mut self, records: &Records, slot: Value) -> Result<(), Error> {
        let (buffers, primitive, header) =
            (self.cx.feedback(), self.primitive(records, slot), self.word(Word::Captures));
        let corners = corners(records.kind).1;
        for stream in used_streams(records, buffers)? {
            let fits = nested!(self, ult((primitive.ordinal), read(header, (STREAMS + stream))));
            let is_captured =
                nested!(self, logical_and((primitive.exists), logical_and(ieq((primitive.stream), stream), fits)));
            self.when(is_captured, |k| {
                for ((buffer, layout), (place, &corner)) in buffers_of(records, buffers, stream)
                    .flat_map(|buffer| (0u32..).zip(corners).map(move |it| (buffer, it)))
                {
                    let (offset, vertex) = (
                        k.buffer_row(OwnBuffer::Draw(buffer)).offset,
                        k.mad(primitive.ordinal, corners.len() as u32, place),
                    );
                    let first = nested!(k, ushr(mad(vertex, (layout.stride), iadd(offset, read(header, buffer))), 2));
                    for (at, &word) in (0u32..).zip(&layout.words).filter(|(_, word)| **word != Feedback::SKIP) {
                        let value =
                            k.attribute(primitive.vertices[corner as usize], records.outputs, 4 * u32::from(word));
                        nested!(k, write_to((OwnBuffer::Draw(buffer)), iadd(first, at), value));
                    }
                }
            });
        }
        Ok(())
    }
}
