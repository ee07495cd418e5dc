//! A tessellator that gives any vertex of any primitive of a patch, with no state.
//!
//! It keeps to Vulkan's rules, which leave open how the space between two rings is cut. Coordinates have 16 bits after
//! the point, so that both patches at an edge get exactly the same.

use std::array;

use maxrec_interface::attribute::{PATCH_INNER, PATCH_OUTER};
use maxrec_interface::emulation::Records;
use maxrec_interface::{
    Tessellation, TessellationDomain as Domain, TessellationOutput, TessellationSpacing as Spacing,
};
use maxrec_ir::{Build, FloatMode, Rounding, Value};

use super::kernel::Kernel;
use crate::nested::nested;

const ONE: u32 = 1 << 16;
const HALF: u32 = ONE / 2;
const LOOSE: FloatMode = FloatMode::LOOSE;

/// A patch's levels, clamped and in fixed point.
pub(super) struct Levels {
    mode: Tessellation,
    /// By side, in the order in which the sides follow each other.
    outer: [Value; 4],
    inner: [Value; 2],
    is_culled: Value,
    /// Every level is 1, so there is no inner ring.
    is_whole: Value,
}

impl Levels {
    fn sides(&self) -> usize {
        if self.mode.domain == Domain::Quads { 4 } else { 3 }
    }

    fn makes_points(&self) -> bool {
        self.mode.output == TessellationOutput::Points
    }
}

/// A vertex on a side of a ring, or of the ring inside it.
struct OnRing {
    side: Value,
    /// 0 or 1.
    inwards: Value,
    step: Value,
}

impl Kernel<'_> {
    fn clamped_level(&mut self, level: Value, spacing: Spacing) -> Value {
        let up = LOOSE.with_rounding(Rounding::Up);
        let level = match spacing {
            Spacing::Equal => nested!(self, fround(fmin(fmax(level, 1.0, LOOSE), 64.0, LOOSE), up)),
            Spacing::FractionalOdd => nested!(self, fmin(fmax(level, 1.0, LOOSE), 63.0, LOOSE)),
            Spacing::FractionalEven => nested!(self, fmin(fmax(level, 2.0, LOOSE), 64.0, LOOSE)),
        };
        nested!(self, f_to_u(fround(fmul(level, (ONE as f32), LOOSE), up)))
    }

    pub(super) fn levels(&mut self, records: &Records, patch: Value, mode: Tessellation) -> Levels {
        let (outer, inner): (&[u32], &[u32]) = match mode.domain {
            Domain::Isolines => (&[0, 1], &[]),
            Domain::Triangles => (&[0, 1, 2], &[0]),
            Domain::Quads => (&[1, 2, 3, 0], &[0, 1]),
        };
        let mut levels = Levels {
            mode,
            outer: [Value::ZERO; 4],
            inner: [Value::ZERO; 2],
            is_culled: Value::FALSE,
            is_whole: Value::TRUE,
        };
        let level = |k: &mut Self, address: u32| k.patch_word(patch, records.patch_outputs, address);
        for (side, &number) in outer.iter().enumerate() {
            let given = level(self, PATCH_OUTER + 4 * number);
            let is_culled = self.fcompare(given, 0.0, LOOSE.with_relations(!FloatMode::GREATER));
            levels.is_culled = self.logical_or(levels.is_culled, is_culled);
            let counts_lines = mode.domain == Domain::Isolines && side == 0;
            levels.outer[side] = self.clamped_level(given, if counts_lines { Spacing::Equal } else { mode.spacing });
        }
        for (axis, &number) in inner.iter().enumerate() {
            let given = level(self, PATCH_INNER + 4 * number);
            levels.inner[axis] = self.clamped_level(given, mode.spacing);
        }
        for &level in levels.outer[..outer.len()].iter().chain(&levels.inner[..inner.len()]) {
            levels.is_whole = nested!(self, logical_and((levels.is_whole), ieq(level, ONE)));
        }
        // Otherwise an inner level of 1 counts as a little more.
        let least = self.select(levels.is_whole, ONE, if mode.spacing == Spacing::Equal { 2 * ONE } else { ONE + 1 });
        levels.inner = levels.inner.map(|level| self.umax(level, least));
        levels
    }

    /// Half of the segments of an edge in fixed point, rounded up if their number is odd; and 1 if it is.
    fn half_level(&mut self, level: Value, spacing: Spacing) -> (Value, Value) {
        let odd = match spacing {
            Spacing::Equal => nested!(self, and(ushr(level, 16), 1)),
            _ => self.literal((spacing == Spacing::FractionalOdd).into()),
        };
        (nested!(self, mad(odd, HALF, ushr(iadd(level, 1), 1))), odd)
    }

    fn segments(&mut self, level: Value, spacing: Spacing) -> Value {
        let (half, odd) = self.half_level(level, spacing);
        nested!(self, isub(shl(ushr(iadd(half, (ONE - 1)), 16), 1), odd))
    }

    /// Where a vertex lies on an edge. A fractional level blends the two whole ones round it, as Direct3D does.
    fn place(&mut self, level: Value, spacing: Spacing, step: Value) -> Value {
        let ((half, odd), segments) = (self.half_level(level, spacing), self.segments(level, spacing));
        let (whole, fraction) = (self.ushr(half, 16), self.and(half, ONE - 1));
        let near = nested!(self, umin(step, isub(segments, step)));
        // The short segment moves from level to level, by the bits below the highest.
        let pairs = self.isub(whole, odd);
        let split = nested!(self, mad(xor(pairs, shl(1, find_msb(or(pairs, 1)))), 2, 1));
        let split = nested!(self, select(ieq(fraction, 0), ONE, select(ieq(pairs, 0), 0, split)));
        let coarse_step = nested!(self, select(ult(split, near), isub(near, 1), near));
        let [coarse, fine] = [(coarse_step, nested!(self, isub(shl(whole, 1), odd))), (near, segments)]
            .map(|(step, count)| nested!(self, divide(mad(step, ONE, ushr(count, 1)), count)).0);
        let blend = nested!(self, ushr(mad(coarse, isub(ONE, fraction), mad(fine, fraction, HALF)), 16));
        let blend = nested!(self, select(ieq(shl(near, 1), segments), HALF, blend));
        nested!(self, select(ieq(near, step), blend, isub(ONE, blend)))
    }

    /// The segments along u and v of the first inner ring, or of the only ring.
    fn interior(&mut self, levels: &Levels) -> [Value; 2] {
        levels
            .inner
            .map(|level| nested!(self, select((levels.is_whole), 1, isub(segments(level, (levels.mode.spacing)), 2))))
    }

    /// For each side: its outer and its inner segments, and the primitives between them.
    fn band(&mut self, levels: &Levels) -> [[Value; 4]; 3] {
        let (outer, interior) =
            (levels.outer.map(|level| self.segments(level, levels.mode.spacing)), self.interior(levels));
        let inner: [_; 4] = array::from_fn(|side| interior[if levels.sides() == 4 { side % 2 } else { 0 }]);
        let primitives = array::from_fn(|side| {
            let count = if levels.makes_points() { outer[side] } else { self.iadd(outer[side], inner[side]) };
            if side < levels.sides() { self.select(levels.is_whole, 0, count) } else { Value::ZERO }
        });
        [outer, inner, primitives]
    }

    fn total(&mut self, terms: [Value; 4]) -> Value {
        terms.into_iter().fold(Value::ZERO, |sum, term| self.iadd(sum, term))
    }

    pub(super) fn tessellated_count(&mut self, levels: &Levels) -> Value {
        let count = if levels.mode.domain == Domain::Isolines {
            let along = nested!(
                self,
                iadd(segments((levels.outer[1]), (levels.mode.spacing)), (u32::from(levels.makes_points())))
            );
            nested!(self, imul(ushr((levels.outer[0]), 16), along))
        } else {
            let ([u, v], [.., band]) = (self.interior(levels), self.band(levels));
            let inside = match (levels.sides(), levels.makes_points()) {
                (4, false) => nested!(self, shl(imul(u, v), 1)),
                (4, true) => nested!(self, imul(iadd(u, 1), iadd(v, 1))),
                (_, false) => nested!(self, ushr(imul(imul(u, u), 3), 1)),
                (_, true) => nested!(self, ushr(mad(imul(iadd(u, 1), iadd(u, 1)), 3, 3), 2)),
            };
            nested!(self, iadd(total(band), inside))
        };
        self.select(levels.is_culled, 0, count)
    }

    /// A corner of one of the triangles between two rows of segments, which advance evenly.
    fn stitch(
        &mut self,
        levels: &Levels,
        side: Value,
        [outer, inner]: [Value; 2],
        triangle: Value,
        corner: Value,
    ) -> OnRing {
        if levels.makes_points() {
            return OnRing { side, inwards: Value::ZERO, step: triangle };
        }
        let all = self.iadd(outer, inner);
        let [before, after] =
            [0u32, 1].map(|more| nested!(self, divide(mad(iadd(triangle, more), outer, ushr(all, 1)), all)).0);
        let (inside, is_on_outer) = (self.isub(triangle, before), self.ine(before, after));
        let (second, second_inwards) =
            (nested!(self, select(is_on_outer, after, iadd(inside, 1))), self.select(is_on_outer, 0, 1));
        let one = self.literal(1);
        OnRing {
            side,
            inwards: self.pick(corner, &[Value::ZERO, second_inwards, one]),
            step: self.pick(corner, &[before, second, inside]),
        }
    }

    /// The vertex if its primitive lies along the outer edge; whether it does; and otherwise its primitive's number inside.
    fn in_band(&mut self, levels: &Levels, primitive: Value, corner: Value) -> (OnRing, Value, Value) {
        let [outer, inner, counts] = self.band(levels);
        let (mut side, mut within, mut start) = (Value::ZERO, primitive, Value::ZERO);
        for next in 1..levels.sides() {
            start = self.iadd(start, counts[next - 1]);
            let is_past = self.ule(start, primitive);
            (side, within) = (
                self.select(is_past, next as u32, side),
                nested!(self, select(is_past, isub(primitive, start), within)),
            );
        }
        let (rows, all) = ([outer, inner].map(|row| self.pick(side, &row)), self.total(counts));
        (self.stitch(levels, side, rows, within, corner), self.ult(primitive, all), self.isub(primitive, all))
    }

    fn in_quad(&mut self, levels: &Levels, primitive: Value, corner: Value) -> [Value; 2] {
        let ((vertex, is_in_band, inside), spacing) = (self.in_band(levels, primitive, corner), levels.mode.spacing);
        let [width, _] = self.interior(levels);
        let [x, y] = if levels.makes_points() {
            let (y, x) = nested!(self, divide(inside, iadd(width, 1)));
            [x, y]
        } else {
            // The corners of a cell's two triangles, with a bit for each that is on the far side.
            let ((y, x), which) =
                (nested!(self, divide(ushr(inside, 1), width)), nested!(self, mad(and(inside, 1), 3, corner)));
            [(x, 0b010_110u32), (y, 0b110_100)].map(|(cell, far)| nested!(self, iadd(cell, and(ushr(far, which), 1))))
        };
        let (side, first) = (self.select(is_in_band, vertex.side, 0), self.select(levels.is_whole, 0, 1));
        let (along_step, across_step) = (self.iadd(vertex.step, vertex.inwards), vertex.inwards);
        let [along_step, across_step] = [(along_step, x), (across_step, y)]
            .map(|(step, cell)| nested!(self, select(is_in_band, step, iadd(cell, first))));
        let is_on_edge = nested!(self, logical_and(is_in_band, ieq((vertex.inwards), 0)));
        let [along, across] = [0u32, 1].map(|turn| nested!(self, pick(and(iadd(side, turn), 1), (&levels.inner))));
        let along = nested!(self, place(select(is_on_edge, pick(side, (&levels.outer)), along), spacing, along_step));
        let across = self.place(across, spacing, across_step);
        let turned = [along, self.isub(ONE, across), self.isub(ONE, along), across];
        [self.pick(side, &turned), nested!(self, pick(and(iadd(side, 3), 3), (&turned)))]
    }

    fn in_triangle(&mut self, levels: &Levels, primitive: Value, corner: Value) -> [Value; 2] {
        let ((outer, is_in_band, inside), spacing) = (self.in_band(levels, primitive, corner), levels.mode.spacing);
        let per_side = |k: &mut Self, length: Value| {
            if levels.makes_points() { length } else { nested!(k, shl(isub(length, 1), 1)) }
        };
        let start = [self.select(is_in_band, 0, inside), self.interior(levels)[0], self.select(levels.is_whole, 0, 1)];
        let [inside, length, ring] = self.while_loop(
            start,
            |k, [inside, length, _]| {
                let count = per_side(k, length);
                nested!(k, logical_and(ule(2, length), ule(imul(count, 3), inside)))
            },
            |k, [inside, length, ring]| {
                let count = per_side(k, length);
                [nested!(k, isub(inside, imul(count, 3))), k.isub(length, 2), k.iadd(ring, 1)]
            },
        );
        let count = per_side(self, length);
        let ((side, within), shorter) = (self.divide(inside, count), self.isub(length, 2));
        let inner = self.stitch(levels, side, [length, shorter], within, corner);
        // The last ring is one triangle or one point.
        let (is_last, last_side) = (self.ult(length, 2), if levels.makes_points() { inside } else { corner });
        let choices = [
            (outer.side, last_side, inner.side),
            (outer.inwards, ring, self.iadd(ring, inner.inwards)),
            (outer.step, Value::ZERO, inner.step),
        ];
        let [side, ring, step] =
            choices.map(|(outer, last, inner)| nested!(self, select(is_in_band, outer, select(is_last, last, inner))));

        let level = nested!(self, select(ieq(ring, 0), pick(side, (&levels.outer[..3])), (levels.inner[0])));
        let length = nested!(self, isub(segments(level, spacing), shl(ring, 1)));
        // A corner belongs to the side that it starts, so that it is computed in one way only.
        let is_end = self.ieq(step, length);
        let side = nested!(self, select(is_end, pick(side, (&[1u32, 2, 0])), side));
        let across = nested!(self, udiv(mad(place((levels.inner[0]), spacing, ring), 2, 1), 3));
        let along = nested!(self, isub(place(level, spacing, iadd(ring, step)), ushr(iadd(across, 1), 1)));
        let along = nested!(self, select(logical_or(is_end, ieq(step, 0)), across, along));
        let (rest, is_centre) = (nested!(self, isub(ONE, iadd(along, across))), self.ieq(length, 0));
        [[across, along, rest], [rest, across, along]]
            .map(|turned| nested!(self, select(is_centre, (ONE / 3), pick(side, (&turned)))))
    }

    /// The coordinates u and v of a corner of a patch's primitive.
    pub(super) fn tessellation_coordinates(
        &mut self,
        levels: &Levels,
        primitive: Value,
        mut corner: Value,
    ) -> [Value; 2] {
        if levels.mode.output == TessellationOutput::CounterClockwise && levels.mode.domain != Domain::Isolines {
            corner = self.pick(corner, &[0u32, 2, 1]);
        }
        let fixed = match levels.mode.domain {
            Domain::Triangles => self.in_triangle(levels, primitive, corner),
            Domain::Quads => self.in_quad(levels, primitive, corner),
            Domain::Isolines => {
                let ([lines, level, ..], spacing) = (levels.outer, levels.mode.spacing);
                let (line, step) = nested!(
                    self,
                    divide(primitive, iadd(segments(level, spacing), (u32::from(levels.makes_points()))))
                );
                [nested!(self, place(level, spacing, iadd(step, corner))), self.place(lines, Spacing::Equal, line)]
            }
        };
        fixed.map(|fixed| nested!(self, fmul(u_to_f(fixed), (1.0 / ONE as f32), LOOSE)))
    }
}
