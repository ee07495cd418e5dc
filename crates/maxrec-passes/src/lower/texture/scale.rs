//! Resolution scaling: the guest's coordinates, offsets and sizes count its own texels, and not the host's.

use maxrec_interface::{ApproximationKind, DirectoryEntry, Error, Parameter, Scaling, Stage};
use maxrec_ir::{Build, Builtin, FloatMode, Inst, IoSlot, Op, Rounding, Value};

use super::operands::{add_offset, described, with_operands};
use crate::choice::Words;
use crate::lower::fallback::Fallback;
use crate::lower::lowering::Lowering;
use crate::lower::ops::Ops;
use crate::rewrite::{Outcome, Rewriter};

pub(crate) const TEXTURES: Fallback = Fallback {
    name: "scale_textures",
    matches: Ops::of(&[Op::Sample, Op::SampleLevel, Op::Gather, Op::Fetch]),
    applies: |program, _| !program.textures.is_empty(),
    lower,
};

pub(crate) const IMAGES: Fallback = Fallback {
    name: "scale_images",
    matches: Ops::of(&[Op::ImageLoad, Op::ImageStore, Op::TexelPointer]),
    applies: |program, _| !program.images.is_empty(),
    lower: |l, rw, access, inst| {
        rw.f.operands_mut(access)[1] = l.scaled_coordinates(rw, inst.args[0], inst.args[1]);
        Ok(Outcome::Keep)
    },
};

fn lower(l: &mut Lowering, rw: &mut Rewriter, read: Value, inst: Inst) -> Result<Outcome, Error> {
    Ok(with_operands(rw, read, |rw, operands| {
        if inst.op == Op::Fetch {
            operands.coordinates = l.scaled_coordinates(rw, operands.texture, operands.coordinates);
        } else if let Some(texels) =
            operands.offset.present().and_then(|offset| l.shortfall(rw, operands.texture, offset))
        {
            add_offset(rw, inst.op, operands, &texels);
        }
    }))
}

pub(super) fn has_bit(rw: &mut Rewriter, word: Value, position: u32) -> Value {
    let bit = rw.and(word, 1u32 << position);
    rw.ine(bit, 0)
}

impl Lowering<'_> {
    /// Whether a descriptor is scaled and by what factor, if it may be.
    fn scale(&self, rw: &mut Rewriter, descriptor: Value) -> Option<(Value, Value)> {
        let Inst { op, args: [_, entry, _], imm: number, .. } = rw.f[descriptor];
        let kind = if op == Op::Image {
            rw.f.program.images.get(number as usize)?.kind
        } else {
            described(rw, descriptor).kind
        };
        if !kind.is_scalable() || !self.cx.scales_resolution() {
            return None;
        }
        let is_scaled = match entry.present() {
            Some(entry) => Some(has_bit(rw, entry, DirectoryEntry::SCALED.0)),
            None => self.scale_bit(rw, rw.f[descriptor]),
        };
        if is_scaled.is_none() {
            rw.f.approximate(ApproximationKind::FixedValue);
            let program = &mut rw.f.program;
            *match op {
                Op::Image => &mut program.images.get_mut(number as usize)?.scaling,
                _ => &mut program.textures.get_mut(number as usize)?.scaling,
            } = Scaling::Unscalable;
        }
        Some((is_scaled?, rw.f.load_parameter(self.cx, Parameter::TextureScale)))
    }

    /// A descriptor's bit among the parameters, if they have room for it.
    fn scale_bit(&self, rw: &mut Rewriter, Inst { op, args: [element, ..], imm: number, .. }: Inst) -> Option<Value> {
        let (program, is_image) = (&rw.f.program, op == Op::Image);
        if !self.cx.scales_elements() {
            let bits = if is_image { Parameter::ScaledImages } else { Parameter::ScaledTextures };
            let bits = (number < u32::BITS).then(|| rw.f.load_parameter(self.cx, bits))?;
            return Some(has_bit(rw, bits, number));
        }
        let words = if is_image { &[Parameter::ScaledImageElements][..] } else { &Parameter::SCALED_TEXTURE_ELEMENTS };
        let elements = |index: usize| {
            let (array, is_bindless) = match is_image {
                true => program.images.get(index).map(|it| (it.array, it.pooled))?,
                false => program.textures.get(index).map(|it| (it.array, it.pooled))?,
            };
            Some(if is_bindless { 0 } else { array.map_or(1, |array| array.count) })
        };
        let first: u32 = (0..number as usize).filter_map(elements).sum();
        let last = first + elements(number as usize)?.checked_sub(1)?;
        rw.f.work.spend(number as usize / 16);
        let words = words.get(first as usize / 32..).filter(|words| !words.is_empty())?;
        let needed = (last / 32 - first / 32) as usize + 1;
        if needed > words.len() {
            rw.f.approximate(ApproximationKind::FixedValue);
        }
        let position = rw.iadd(element.present().unwrap_or(Value::ZERO), first % 32);
        let mut bits = rw.f.load_parameter(self.cx, words[0]);
        // An element past the last word is not scaled.
        for index in 1..needed.min(words.len() + 1) {
            let later = words.get(index).map_or(Value::ZERO, |&word| rw.f.load_parameter(self.cx, word));
            let is_later = rw.ule(32 * index as u32, position);
            bits = rw.select(is_later, later, bits);
        }
        let position = rw.and(position, 31);
        let shifted = rw.ushr(bits, position);
        Some(has_bit(rw, shifted, 0))
    }

    /// How far into the guest's pixel the host's lies, in the guest's pixels. A fetch goes as far into the guest's texel,
    /// which keeps the detail that the scale has added.
    fn within_pixel(&self, rw: &mut Rewriter, axis: u32) -> Option<Value> {
        (rw.f.program.stage == Stage::Fragment).then_some(())?;
        let (scale, mode) = (rw.f.load_parameter(self.cx, Parameter::TargetScale), FloatMode::LOOSE);
        (rw.f.as_literal(scale) != Some(1f32.to_bits())).then_some(())?;
        let centre = rw.input(None, IoSlot::builtin(Builtin::FragCoord, axis));
        // A little past the pixel's corner, so that rounding cannot take it into the texel before.
        let corner = rw.fsub(centre, 0.5 - 1.0 / 64.0, mode);
        let [centre, corner] = [centre, corner].map(|host| rw.fdiv(host, scale));
        let pixel = rw.fround(centre, mode.with_rounding(Rounding::Down));
        let within = rw.fsub(corner, pixel, mode);
        Some(rw.fmax(within, 0, mode))
    }

    /// The host's integer coordinates for the guest's.
    fn scaled_coordinates(&self, rw: &mut Rewriter, descriptor: Value, coordinates: Value) -> Value {
        let Some((is_scaled, scale)) = self.scale(rw, descriptor) else { return coordinates };
        let mut words = rw.components(coordinates);
        for (axis, word) in (0..2).zip(&mut words) {
            let float = rw.s_to_f(*word);
            let float = self.within_pixel(rw, axis).map_or(float, |within| rw.fadd(float, within, FloatMode::LOOSE));
            let float = rw.fmul(float, scale, FloatMode::LOOSE);
            // A position before the first texel must stay outside.
            let float = rw.fround(float, FloatMode::LOOSE.with_rounding(Rounding::Down));
            let scaled = rw.f_to_s(float);
            *word = rw.select(is_scaled, scaled, *word);
        }
        rw.words(&words)
    }

    /// The host's texels by which an offset falls short of as many of the guest's, if the texture may be scaled.
    fn shortfall(&self, rw: &mut Rewriter, texture: Value, offset: Value) -> Option<Words> {
        let (is_scaled, scale) = self.scale(rw, texture).filter(|&(is_scaled, _)| is_scaled != Value::FALSE)?;
        let excess = rw.fsub(scale, 1.0, FloatMode::LOOSE);
        let excess = rw.select(is_scaled, excess, 0);
        let offsets = rw.components(offset);
        let along = |offset| {
            let texels = rw.s_to_f(offset);
            rw.fmul(texels, excess, FloatMode::LOOSE)
        };
        Some(offsets.into_iter().map(along).collect())
    }

    /// An extent of a level, in the guest's texels.
    pub(crate) fn guest_size(&self, rw: &mut Rewriter, texture: Value, level: Option<Value>, axis: u32) -> Value {
        let size = rw.query_size(texture, level, axis);
        let Some((is_scaled, scale)) = (axis < 2).then(|| self.scale(rw, texture)).flatten() else { return size };
        let float = rw.u_to_f(size);
        let float = rw.fdiv(float, scale);
        let float = rw.fadd(float, 0.5, FloatMode::LOOSE);
        let unscaled = rw.f_to_u(float);
        rw.select(is_scaled, unscaled, size)
    }
}
