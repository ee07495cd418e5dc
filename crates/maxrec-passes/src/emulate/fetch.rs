//! Indices and vertex attributes, read from storage buffers.

use maxrec_interface::emulation::{OwnBuffer, Word};
use maxrec_interface::{Error, ErrorKind, NumberType, VertexAttribute, VertexNumber};
use maxrec_ir::{Build, Field, FloatMode, Value};

use super::kernel::Kernel;
use crate::nested::nested;

/// Which vertex an invocation runs for.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// With the base vertex.
    pub(super) index: Value,
    /// Without the base instance.
    pub(super) instance: Value,
}

impl Kernel<'_> {
    /// The 32 bits from any byte on.
    fn unaligned(&mut self, buffer: OwnBuffer, byte: Value) -> Value {
        let (index, shift) = (self.ushr(byte, 2), nested!(self, shl(and(byte, 3), 3)));
        let low = nested!(self, ushr(read_from(buffer, index), shift));
        // A shift of 32 is undefined.
        nested!(self, or(low, shl(shl(read_from(buffer, iadd(index, 1)), 1), xor(shift, 31))))
    }

    /// The index at a position of the draw, and whether it is the one that restarts. Without indices it is the position.
    pub(super) fn index(&mut self, position: Value) -> (Value, Value) {
        let bytes = self.word(Word::IndexBytes);
        let mask = nested!(self, ushr((u32::MAX), and(imul(bytes, 24), 31)));
        let index =
            nested!(self, and(unaligned((OwnBuffer::Indices), mad(position, bytes, word((Word::IndexOffset)))), mask));
        let is_indexed = self.ine(bytes, 0);
        let restarts = nested!(self, logical_and(is_indexed, ieq(index, and(word((Word::RestartIndex)), mask))));
        (self.select(is_indexed, index, position), restarts)
    }

    /// One component of an attribute, as the host's vertex fetch would give it for an input of some type.
    pub(super) fn fetch(
        &mut self,
        vertex: Vertex,
        location: u32,
        component: u32,
        input: NumberType,
    ) -> Result<Value, Error> {
        let attribute = described(self.cx.vertex_attributes(), location)?;
        let component =
            if attribute.swaps_red_and_blue && component.is_multiple_of(2) { 2 - component } else { component };
        let (before, [bits, ..]) = attribute.bits.split_at(component as usize % 4) else { return Ok(Value::ZERO) };
        let (first_bit, bits) = (before.iter().map(|&bits| u32::from(bits)).sum::<u32>(), u32::from(*bits));
        let is_float =
            input == NumberType::Float && !matches!(attribute.number, VertexNumber::Signed | VertexNumber::Unsigned);
        if bits == 0 {
            return Ok(self.literal(u32::from(component == 3) * if is_float { 1f32.to_bits() } else { 1 }));
        }

        let buffer = OwnBuffer::vertices(attribute.buffer);
        let row = self.buffer_row(buffer);
        let of_instance = self.divide(vertex.instance, row.divisor).0;
        let element =
            nested!(self, select(ieq((row.divisor), 0), (vertex.index), iadd(of_instance, word((Word::BaseInstance)))));
        let byte = nested!(
            self,
            iadd(mad(element, (row.stride), (row.offset)), (attribute.offset.wrapping_add(first_bit / 32 * 4)))
        );
        let word = self.unaligned(buffer, byte);

        let is_signed =
            matches!(attribute.number, VertexNumber::Snorm | VertexNumber::Signed | VertexNumber::SignedScaled);
        let field = Field::new(first_bit % 32, bits);
        let integer = if bits == 32 {
            word
        } else if is_signed {
            self.sfield(word, field)
        } else {
            self.ufield(word, field)
        };
        let most = (u32::MAX >> (32 - bits) >> u32::from(is_signed)) as f32;
        Ok(match attribute.number {
            // The smaller floats are halves without a sign and the last bits.
            VertexNumber::Float if bits < 32 => {
                nested!(self, extract(unpack_half2(shl(integer, (15 - bits.min(15)))), 0))
            }
            VertexNumber::Snorm => nested!(self, fmax(fdiv(s_to_f(integer), most), (-1.0), (FloatMode::LOOSE))),
            VertexNumber::Unorm => nested!(self, fdiv(u_to_f(integer), most)),
            VertexNumber::SignedScaled if is_float => self.s_to_f(integer),
            VertexNumber::UnsignedScaled if is_float => self.u_to_f(integer),
            _ => integer,
        })
    }
}

fn described(attributes: &[VertexAttribute], location: u32) -> Result<VertexAttribute, Error> {
    let attribute = *attributes.iter().find(|it| it.location == location).ok_or(ErrorKind::BadRequest(
        "an emulated vertex stage needs the format of each attribute, in `vertex_attributes`",
    ))?;
    let within_word = |first: u32, &bits: &u8| (first % 32 + u32::from(bits) <= 32).then_some(first + u32::from(bits));
    let is_float = |bits: &u8| matches!(bits, 0 | 10 | 11 | 16 | 32);
    let has_numbers = attribute.number != VertexNumber::Float || attribute.bits.iter().all(is_float);
    if attribute.buffer < 32 && has_numbers && attribute.bits.iter().try_fold(0, within_word).is_some() {
        return Ok(attribute);
    }
    Err(ErrorKind::BadRequest("a vertex attribute has an impossible buffer or format").into())
}
