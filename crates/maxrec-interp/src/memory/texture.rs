//! The texture instructions that need no sampler: fetches and queries.

use maxrec_interface::{NumberType, TextureKind};
use maxrec_isa::modifiers::FloatType::{F16, F32};
use maxrec_isa::modifiers::{Dimension, Lod, Query, Rounding};
use maxrec_isa::{Reg, ops};

use super::Memory;
use super::texel::channels;
use crate::Doubts;
use crate::arithmetic::extend;
use crate::arithmetic::ieee::{Exact, from_bits, to_bits};
use crate::error::{ErrorKind, Step};
use crate::lane::Lane;

/// The masks with which TXQ asks for nothing but the number of levels, or of samples.
const LEVEL_COUNT: u32 = 1 << 3;
const SAMPLE_COUNT: u32 = 1 << 2;
const CUBE_FACES: u32 = 6;

/// The operands that a fetch has. They come in the order layer, coordinates, sample, level, offsets.
struct Fetch {
    dimension: Dimension,
    multisample: bool,
    level: bool,
    offsets: bool,
    clamp: bool,
}

impl Fetch {
    /// Whether there is a layer, and the number of coordinates.
    fn shape(&self) -> Step<(bool, u8)> {
        match self.dimension {
            Dimension::D1 => Ok((false, 1)),
            Dimension::D1Array => Ok((true, 1)),
            Dimension::D2 => Ok((false, 2)),
            Dimension::D2Array => Ok((true, 2)),
            Dimension::D3 => Ok((false, 3)),
            _ => Err(ErrorKind::Invalid("a cube map's texels cannot be fetched")),
        }
    }

    /// The texel, and whether it is not resident.
    fn run(
        &self,
        memory: &Memory<'_>,
        lane: &Lane<'_>,
        handle: u32,
        mut operands: impl Iterator<Item = Reg>,
    ) -> Step<([u32; 4], bool)> {
        let mut next =
            |present: bool| if present { operands.next().map_or(0, |register| lane.get(register)) } else { 0 };
        let (has_layer, axes) = self.shape()?;
        let mut texel = [0, 0, next(has_layer) & 0xffff];
        texel[..axes.into()].fill_with(|| next(true));
        let (sample, level, offsets) = (next(self.multisample), next(self.level), next(self.offsets));
        for (axis, coordinate) in texel[..axes.into()].iter_mut().enumerate() {
            *coordinate = coordinate.wrapping_add(extend(offsets >> (4 * axis), 4, true) as u32);
        }

        let image = memory.image(handle);
        if let Some(image) = image.filter(|_| self.clamp) {
            let size = image.texture.level_size(level);
            texel = [0, 1, 2]
                .map(|axis| texel[axis].cast_signed().max(0).cast_unsigned().min(size[axis].saturating_sub(1)));
        }
        match image.and_then(|image| Some((image, image.locate(level, sample, texel)?))) {
            Some((image, _)) if !image.is_resident(level, texel) => Ok(([0; 4], true)),
            Some((image, address)) => Ok((memory.read_texel(lane, address, image.texture.format)?, false)),
            None => {
                lane.doubt(Doubts::IMAGE);
                Ok(([0; 4], false))
            }
        }
    }
}

fn registers(first: Reg, count: u8) -> impl Iterator<Item = Reg> {
    (0..count).map(move |index| first.plus(index))
}

fn write(lane: &mut Lane<'_>, dests: impl Iterator<Item = Reg>, components: u32, values: [u32; 4]) {
    dests.zip(channels(components)).for_each(|(dest, channel)| lane.set(dest, values[channel]));
}

pub(crate) fn tld(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Tld) -> Step {
    let (dimension, level) = (op.dimension(), op.lod() == Lod::Level);
    let fetch = Fetch { dimension, multisample: op.multisample(), level, offsets: op.offsets(), clamp: op.clamp() };
    let (has_layer, axes) = fetch.shape()?;
    let handle = if op.bindless() { lane.get(op.b()) } else { memory.bound_handle(lane, op.index()) };
    let operands = registers(op.a(), u8::from(has_layer) + axes).chain(registers(op.b().plus(op.bindless().into()), 3));
    let (texel, is_absent) = fetch.run(memory, lane, handle, operands)?;
    lane.set_pred(op.dest_pred(), is_absent);
    write(lane, registers(op.dest(), 4), op.components(), texel);
    Ok(())
}

pub(crate) fn tlds(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Tlds) -> Step {
    let (dimension, level) = (op.dimension(), op.lod() == Lod::Level);
    let fetch = Fetch { dimension, multisample: op.multisample(), level, offsets: op.offsets(), clamp: false };
    let (has_layer, axes) = fetch.shape()?;
    let count = axes + u8::from(fetch.multisample) + u8::from(level) + u8::from(fetch.offsets);
    let operands = registers(op.a(), if has_layer || count <= 2 { 1 } else { 2 }).chain(registers(op.b(), 2));
    let handle = memory.bound_handle(lane, op.index());
    let (texel, _) = fetch.run(memory, lane, handle, operands)?;
    if !op.half() {
        write(lane, registers(op.dest(), 2).chain(registers(op.dest2(), 2)), op.components(), texel);
        return Ok(());
    }
    let is_integer = memory.image(handle).is_some_and(|image| image.texture.format.number() != NumberType::Float);
    lane.doubt_if(is_integer, Doubts::IMAGE);
    let half = |channel: usize| Exact::Value(from_bits(texel[channel].into(), F32)).round(F16, Rounding::Nearest);
    let halves: Vec<_> = channels(op.components()).map(|channel| to_bits(half(channel), F16) as u32).collect();
    for (dest, pair) in [op.dest(), op.dest2()].into_iter().zip(halves.chunks(2)) {
        lane.set(dest, pair.iter().rev().fold(0, |word, half| word << 16 | half));
    }
    Ok(())
}

pub(crate) fn txq(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Txq) -> Step {
    let handle = if op.bindless() { lane.get(op.a()) } else { memory.bound_handle(lane, op.index()) };
    let texture = memory.image(handle).map(|image| image.texture);
    let values = match (op.query(), texture) {
        (Query::Dimension | Query::TextureType, None) => {
            lane.doubt(Doubts::IMAGE);
            [0; 4]
        }
        (Query::Dimension, Some(texture)) => {
            let level = if op.components() == LEVEL_COUNT { 0 } else { lane.get(op.a().plus(op.bindless().into())) };
            let ([width, height, depth], levels) = (texture.level_size(level), texture.levels.len() as u32);
            match texture.kind {
                _ if level >= levels => [0, 0, 0, levels],
                TextureKind::D1 | TextureKind::Buffer => [width, 0, 0, levels],
                TextureKind::D1Array => [width, depth, 0, levels],
                TextureKind::D2 | TextureKind::Cube => [width, height, 0, levels],
                TextureKind::CubeArray => [width, height, depth / CUBE_FACES, levels],
                _ => [width, height, depth, levels],
            }
        }
        (Query::TextureType, Some(texture)) => {
            lane.doubt_if(op.components() != SAMPLE_COUNT, Doubts::IMAGE);
            [0, 0, texture.samples, 0]
        }
        _ => return Err(ErrorKind::Samples),
    };
    write(lane, registers(op.dest(), 4), op.components(), values);
    Ok(())
}
