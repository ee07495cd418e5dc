//! Resolution scaling: the guest's coordinates, offsets and sizes count its own texels, and not the host's.

use maxrec_interface::{ApproximationKind, DirectoryEntry, Error, Parameter, TextureKind};
use maxrec_ir::{Build, FloatMode, Inst, Op, Rounding, Value};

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

/// The descriptors of a class that have a bit among the parameters.
const SCALABLE: u32 = 32;

pub(super) fn has_bit(rw: &mut Rewriter, word: Value, place: u32) -> Value {
    let bit = rw.and(word, 1u32 << place);
    rw.ine(bit, 0)
}

impl Lowering<'_> {
    /// Whether a descriptor is scaled and by what factor, if it may be.
    fn scale(&self, rw: &mut Rewriter, descriptor: Value) -> Option<(Value, Value)> {
        let number = rw.f[descriptor].imm;
        let (kind, bits) = match rw.f[descriptor].op {
            Op::Image => (rw.f.program.images.get(number as usize)?.kind, Parameter::ScaledImages),
            _ => (described(rw, descriptor).kind, Parameter::ScaledTextures),
        };
        if !matches!(kind, TextureKind::D2 | TextureKind::D2Array) || !self.cx.scales_resolution() {
            return None;
        }
        let is_scaled = match rw.f[descriptor].args[1].present() {
            Some(entry) => has_bit(rw, entry, DirectoryEntry::SCALED.0),
            None if number < SCALABLE => {
                let bits = rw.f.load_parameter(self.cx, bits);
                has_bit(rw, bits, number)
            }
            None => {
                rw.f.approximate(ApproximationKind::FixedValue);
                return None;
            }
        };
        Some((is_scaled, rw.f.load_parameter(self.cx, Parameter::TextureScale)))
    }

    /// The host's integer coordinates for the guest's.
    fn scaled_coordinates(&self, rw: &mut Rewriter, descriptor: Value, coordinates: Value) -> Value {
        let Some((is_scaled, scale)) = self.scale(rw, descriptor) else { return coordinates };
        let mut words = rw.components(coordinates);
        for word in words.iter_mut().take(2) {
            let float = rw.s_to_f(*word);
            let float = rw.fmul(float, scale, FloatMode::LOOSE);
            // A place before the first texel must stay outside.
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
