//! What counts in the guest's texels: the coordinates of rectangles, and all that a scaled texture or image changes.

use maxrec_interface::{ApproximationKind, DirectoryEntry, Parameter, TextureKind};
use maxrec_ir::{Build, FloatMode, Op, Rounding, Value};

use super::Lowering;
use super::texture::described;
use crate::choice::Words;
use crate::rewrite::Rewriter;

/// The descriptors of a class that have a bit among the parameters.
const SCALABLE: u32 = 32;

fn has_bit(rw: &mut Rewriter, word: Value, place: u32) -> Value {
    let bit = rw.and(word, 1u32 << place);
    rw.ine(bit, 0)
}

impl Lowering<'_> {
    /// Whether a descriptor is scaled and by what factor, if it may be.
    fn scale(&self, rw: &mut Rewriter, descriptor: Value) -> Option<(Value, Value)> {
        let (number, parameters) = (rw.f[descriptor].imm, &self.request.parameters);
        let (kind, bits) = match rw.f[descriptor].op {
            Op::Image => (rw.f.program.images.get(number as usize)?.kind, Parameter::ScaledImages),
            _ => (described(rw, descriptor).kind, Parameter::ScaledTextures),
        };
        if !self.request.state.scales_resolution || !matches!(kind, TextureKind::D2 | TextureKind::D2Array) {
            return None;
        }
        let is_scaled = match rw.f[descriptor].args[1].present() {
            Some(entry) => has_bit(rw, entry, DirectoryEntry::SCALED.0),
            None if number < SCALABLE => {
                let bits = rw.f.supplied(parameters, bits);
                has_bit(rw, bits, number)
            }
            None => {
                rw.f.approximate(ApproximationKind::FixedValue);
                return None;
            }
        };
        Some((is_scaled, rw.f.supplied(parameters, Parameter::TextureScale)))
    }

    /// The host's integer coordinates for the guest's.
    pub(super) fn scaled_coordinates(&self, rw: &mut Rewriter, descriptor: Value, coordinates: Value) -> Value {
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
    pub(super) fn shortfall(&mut self, rw: &mut Rewriter, texture: Value, offset: Value) -> Option<Words> {
        let is_flat = matches!(described(rw, texture).kind, TextureKind::D2 | TextureKind::D2Array);
        if !is_flat || !*rw.f.program.reads.scales_resolution(&self.request.state) {
            return None;
        }
        self.leaves_dead_code = true;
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
    pub(super) fn guest_size(&self, rw: &mut Rewriter, texture: Value, level: Option<Value>, axis: u32) -> Value {
        let size = rw.query_size(texture, level, axis);
        let Some((is_scaled, scale)) = (axis < 2).then(|| self.scale(rw, texture)).flatten() else { return size };
        let float = rw.u_to_f(size);
        let float = rw.fdiv(float, scale);
        let float = rw.fadd(float, 0.5, FloatMode::LOOSE);
        let unscaled = rw.f_to_u(float);
        rw.select(is_scaled, unscaled, size)
    }

    /// Coordinates or gradients as fractions of a texture's size, if it is a rectangle.
    pub(super) fn normalized(&self, rw: &mut Rewriter, texture: Value, texels: Value) -> Value {
        if !described(rw, texture).rectangle || texels == Value::NONE {
            return texels;
        }
        let entry = rw.f[texture].args[1].present();
        let is_rectangle = entry.map_or(Value::TRUE, |entry| has_bit(rw, entry, DirectoryEntry::RECTANGLE.0));
        let words: Words = (0..)
            .zip(rw.components(texels))
            .map(|(axis, word)| {
                let size = self.guest_size(rw, texture, Some(Value::ZERO), axis);
                let size = rw.u_to_f(size);
                let fraction = rw.fdiv(word, size);
                rw.select(is_rectangle, fraction, word)
            })
            .collect();
        rw.words(&words)
    }
}

/// The floats of a texel that was read as signed integers, given its number of components and the bits of each.
pub(super) fn from_snorm(rw: &mut Rewriter, texel: Value, (components, bits): (u32, u32)) -> Value {
    let words = [0, 1, 2, 3].map(|component| {
        let integer = rw.extract(texel, component);
        let float = rw.s_to_f(integer);
        if component >= components {
            return float;
        }
        let fraction = rw.fdiv(float, ((1u32 << (bits - 1)) - 1) as f32);
        rw.fmax(fraction, -1.0, FloatMode::LOOSE)
    });
    rw.vector(&words)
}
