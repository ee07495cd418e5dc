//! Texture operands and queries that depend on the texture's kind or on the host.

use std::ops::Range;

use maxrec_interface::{ApproximationKind, Features, ImageFormat, NumberType, Texture, TextureKind, Uses, Workarounds};
use maxrec_ir::{Build, FloatMode, Inst, Op, TextureOperands, Value};

use super::Lowering;
use super::texels::from_snorm;
use crate::choice::Words;
use crate::rewrite::{Outcome, Rewriter};

/// The part of a texel by which a gather moves on a host that rounds otherwise than Maxwell.
const GATHER_NUDGE: f32 = 1.0 / 512.0;
/// The offsets that every host takes.
const NEAR_OFFSETS: Range<i32> = -8..8;
pub(super) const FAR_GATHERS: Features = Features::GATHER_EXTENDED.union(Features::WIDE_GATHER_OFFSETS);

pub(super) fn described(rw: &Rewriter, texture: Value) -> Texture {
    rw.f.program.textures.get(rw.f[texture].imm as usize).copied().unwrap_or_default()
}

/// Moves coordinates by some texels of level 0 along each axis.
fn move_coordinates(rw: &mut Rewriter, operands: &mut TextureOperands, texels: &[Value]) {
    let mut coordinates = rw.components(operands.coordinates);
    for ((axis, coordinate), &texels) in (0..).zip(&mut coordinates).zip(texels) {
        let size = rw.query_size(operands.texture, 0, axis);
        let size = rw.u_to_f(size);
        let step = rw.fdiv(texels, size);
        *coordinate = rw.fadd(*coordinate, step, FloatMode::LOOSE);
    }
    operands.coordinates = rw.words(&coordinates);
}

/// Moves a read's coordinates in place of an offset, which is the same only at level 0.
fn add_offset(rw: &mut Rewriter, op: Op, operands: &mut TextureOperands, texels: &[Value]) {
    if op != Op::Gather && (op, operands.level) != (Op::SampleLevel, Value::ZERO) {
        rw.f.approximate(ApproximationKind::TextureOperand);
    }
    move_coordinates(rw, operands, texels);
}

/// The level of detail that a read's derivatives give, without anisotropy.
fn level_of_detail(rw: &mut Rewriter, operands: &TextureOperands) -> Value {
    let kind = described(rw, operands.texture).kind;
    let coordinates = rw.components(operands.coordinates);
    if operands.ddx == Value::NONE {
        let coordinates = rw.words(&coordinates[..kind.dimensions()]);
        let levels = rw.query_level(operands.texture, coordinates);
        let level = rw.extract(levels, 1);
        return operands.level.present().map_or(level, |bias| rw.fadd(level, bias, FloatMode::LOOSE));
    }
    // A cube's face spans twice its major axis.
    let span = kind.is_cube().then(|| {
        let sizes = coordinates[..3].iter().map(|&coordinate| rw.fabs(coordinate)).collect::<Words>();
        let major = sizes.into_iter().fold(Value::ZERO, |major, size| rw.fmax(major, size, FloatMode::LOOSE));
        rw.fadd(major, major, FloatMode::LOOSE)
    });
    let [along_x, along_y] = [operands.ddx, operands.ddy].map(|gradient| {
        (0..).zip(rw.components(gradient)).fold(Value::ZERO, |sum, (axis, slope)| {
            let size = rw.query_size(operands.texture, 0, if kind.is_cube() { 0 } else { axis });
            let size = rw.u_to_f(size);
            let size = span.map_or(size, |span| rw.fdiv(size, span));
            let texels = rw.fmul(slope, size, FloatMode::LOOSE);
            let square = rw.fmul(texels, texels, FloatMode::LOOSE);
            rw.fadd(sum, square, FloatMode::LOOSE)
        })
    });
    let square = rw.fmax(along_x, along_y, FloatMode::LOOSE);
    let doubled = rw.flog2(square);
    rw.fmul(doubled, 0.5, FloatMode::LOOSE)
}

impl Lowering<'_> {
    pub(super) fn query(&self, rw: &mut Rewriter, inst: Inst) -> Value {
        let [texture, level, _] = inst.args;
        let Texture { kind, multisample, .. } = described(rw, texture);
        let has_levels = kind != TextureKind::Buffer && !multisample;
        let extents = if kind.is_cube() { 2 } else { kind.dimensions() as u32 };
        let level = has_levels.then_some(level);
        match (inst.op, inst.imm) {
            (Op::SampleCount, _) if multisample => rw.query_samples(texture),
            (Op::Dimension, 3) if has_levels => rw.query_levels(texture),
            (Op::Dimension, axis) if axis < extents + u32::from(kind.is_array()) => {
                self.guest_size(rw, texture, level, axis)
            }
            (Op::Dimension, 0..3) => Value::ZERO,
            _ => rw.literal(1),
        }
    }

    pub(super) fn texture_read(&mut self, rw: &mut Rewriter, read: Value) -> Option<Value> {
        let (given, inst) = (TextureOperands::from_list(rw.f.operands(read)), rw.f[read]);
        let (mut operands, mut op) = (given, inst.op);
        if op == Op::Fetch {
            operands.coordinates = self.scaled_coordinates(rw, given.texture, given.coordinates);
        } else {
            [operands.coordinates, operands.ddx, operands.ddy] =
                [given.coordinates, given.ddx, given.ddy].map(|texels| self.normalized(rw, given.texture, texels));
        }
        if operands.offset != Value::NONE {
            if let Some(texels) = self.shortfall(rw, operands.texture, operands.offset) {
                add_offset(rw, op, &mut operands, &texels);
            }
            self.move_offset(rw, op, &mut operands);
        }
        if op == Op::Gather
            && self.has_fault(Workarounds::GATHER_ROUNDING)
            && !described(rw, given.texture).kind.is_cube()
        {
            let nudge = rw.literal(GATHER_NUDGE.to_bits());
            move_coordinates(rw, &mut operands, &[nudge; 2]);
        }
        if operands.min_level != Value::NONE && !self.has(Features::MIN_LOD) {
            rw.f.program.uses |= Uses::LOD_CLAMP;
            rw.f.approximate_without(Features::MIN_LOD, ApproximationKind::TextureOperand);
            let level = level_of_detail(rw, &operands);
            operands.level = rw.fmax(level, std::mem::take(&mut operands.min_level), FloatMode::LOOSE);
            (op, operands.ddx, operands.ddy) = (Op::SampleLevel, Value::NONE, Value::NONE);
        }
        let snorm = described(rw, given.texture).snorm.and_then(ImageFormat::snorm);
        let flags =
            if self.has(Features::SPARSE_RESIDENCY) && snorm.is_none() { inst.imm } else { inst.imm & !Op::SPARSE };
        if let Some(layout) = snorm {
            self.leaves_folds = true;
            let texel = rw.build_list(op, &operands.to_list(), flags);
            return Some(from_snorm(rw, texel, layout));
        }
        ((operands, flags) != (given, inst.imm)).then(|| rw.build_list(op, &operands.to_list(), flags))
    }

    /// Vulkan takes a far or computed offset only in a gather. Elsewhere it moves the coordinates, by texels of one
    /// level.
    fn move_offset(&self, rw: &mut Rewriter, op: Op, operands: &mut TextureOperands) {
        let offsets = rw.components(operands.offset);
        let is_near =
            |&offset: &Value| rw.f.as_literal(offset).is_some_and(|it| NEAR_OFFSETS.contains(&it.cast_signed()));
        if offsets.iter().all(is_near) || op == Op::Gather && self.has(FAR_GATHERS) {
            return;
        }
        let texels: Words = offsets.into_iter().map(|offset| rw.s_to_f(offset)).collect();
        operands.offset = Value::NONE;
        add_offset(rw, op, operands, &texels);
    }

    /// A read that does not ask for residency has every texel.
    pub(super) fn residency(&self, rw: &mut Rewriter, read: Value) -> Option<Value> {
        (rw.f[read].op == Op::Vector || !self.has(Features::SPARSE_RESIDENCY)).then(|| {
            rw.f.approximate_without(Features::SPARSE_RESIDENCY, ApproximationKind::FixedValue);
            Value::TRUE
        })
    }

    /// Scales the coordinates, and gives the image a format if the host needs one. Tracing has already asked the guest.
    pub(super) fn image_access(&self, rw: &mut Rewriter, access: Value, inst: Inst) -> Outcome {
        rw.f.operands_mut(access)[1] = self.scaled_coordinates(rw, inst.args[0], inst.args[1]);
        let formatless = if inst.op == Op::ImageLoad {
            Features::IMAGE_READ_WITHOUT_FORMAT
        } else {
            Features::IMAGE_WRITE_WITHOUT_FORMAT
        };
        let number = rw.f[inst.args[0]].imm as usize;
        let image = &mut rw.f.program.images[number];
        if image.format.is_none() && !self.has(formatless) {
            image.format = Some(match image.number {
                NumberType::Float => ImageFormat::Rgba32Float,
                NumberType::Signed => ImageFormat::Rgba32Sint,
                NumberType::Unsigned => ImageFormat::Rgba32Uint,
            });
            rw.f.approximate_without(formatless, ApproximationKind::ImageFormat);
        }
        Outcome::Keep
    }
}
