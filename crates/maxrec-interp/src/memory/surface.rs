//! Storage images. An access that is ignored reads zeros and writes nothing.

use maxrec_cases::Format;
use maxrec_interface::NumberType;
use maxrec_isa::modifiers::{AtomicOp, AtomicType, CasOperands, Clamp, SurfaceDimension};
use maxrec_isa::{Reg, Source, ops};

use super::atomic::Atomic;
use super::texel::channels;
use super::{Address, Memory, load_with};
use crate::Doubts;
use crate::doubts::Marked;
use crate::error::{ErrorKind, Step};
use crate::lane::Lane;

/// What every surface instruction says of its texel.
struct Access {
    handle: Source,
    dimension: SurfaceDimension,
    coordinates: Reg,
    clamp: Clamp,
    /// The bytes that a raw access moves.
    bytes: Option<u32>,
    byte_address: bool,
}

macro_rules! access {
    ($op:ident, $bytes:expr) => {
        Access {
            handle: $op.handle(),
            dimension: $op.dimension(),
            coordinates: $op.a(),
            clamp: $op.clamp(),
            bytes: $bytes,
            byte_address: $op.byte_address(),
        }
    };
}

enum Found {
    Texel(Address, Format),
    Outside,
    NotResident,
}

impl Access {
    fn find(&self, memory: &Memory<'_>, lane: &Lane<'_>) -> Step<Found> {
        let handle = match self.handle {
            Source::Immediate(index) => memory.bound_handle(lane, index),
            register => lane.get(register),
        };
        let Some(image) = memory.image(handle) else { return Ok(Found::Outside) };
        let coordinate = |index| i64::from(lane.get(self.coordinates.plus(index)).cast_signed());
        let layer = |index| coordinate(index) & 0xffff;
        let given = match self.dimension {
            SurfaceDimension::D1 | SurfaceDimension::Buffer => [coordinate(0), 0, 0],
            SurfaceDimension::D1Array => [coordinate(0), 0, layer(1)],
            SurfaceDimension::D2 => [coordinate(0), coordinate(1), 0],
            SurfaceDimension::D2Array => [coordinate(0), coordinate(1), layer(2)],
            SurfaceDimension::D3 | SurfaceDimension::Reserved => [coordinate(0), coordinate(1), coordinate(2)],
        };

        // A row is counted in units of the access.
        let format = image.texture.format;
        let texel_bytes = format.bytes() as i64;
        let bytes = self.bytes.map_or(texel_bytes, i64::from);
        lane.doubt_if(bytes != texel_bytes && !self.byte_address, Doubts::IMAGE);
        let [width, height, depth] = image.texture.size.map(i64::from);
        let size = [width * texel_bytes / bytes, height, depth];
        let given = [if self.byte_address { given[0].div_euclid(bytes) } else { given[0] }, given[1], given[2]];
        let [x, y, z] = [0, 1, 2].map(|axis| given[axis].min(size[axis] - 1).max(0));
        match self.clamp {
            _ if size[0] == 0 => return Ok(Found::Outside),
            _ if [x, y, z] == given => {}
            Clamp::Nearest => lane.doubt(Doubts::IMAGE),
            Clamp::Trap => return Err(ErrorKind::Invalid("a surface access traps, being out of range")),
            Clamp::Ignore | Clamp::Reserved => return Ok(Found::Outside),
        }
        let texel = [x * bytes / texel_bytes, y, z].map(|coordinate| coordinate as u32);
        Ok(match image.locate(0, 0, texel) {
            Some(_) if !image.is_resident(0, texel) => Found::NotResident,
            Some(address) => Found::Texel(address.plus((x * bytes % texel_bytes) as u32), format),
            None => Found::Outside,
        })
    }
}

pub(crate) fn suld(memory: &Memory<'_>, lane: &mut Lane<'_>, op: ops::Suld) -> Step {
    let found = access!(op, op.raw().then(|| op.size().bytes())).find(memory, lane)?;
    let texel = match (found, op.raw()) {
        (Found::Texel(address, _), true) => return memory.load(lane, op.dest(), address, op.size()),
        (_, true) => return load_with(lane, op.dest(), op.size(), |_, _| Ok(Marked::sure(0))),
        (Found::Texel(address, format), false) => memory.read_texel(lane, address, format)?,
        (_, false) => [0; 4],
    };
    for (index, channel) in (0..).zip(channels(op.components())) {
        lane.set(op.dest().plus(index), texel[channel]);
    }
    Ok(())
}

pub(crate) fn sust(memory: &mut Memory<'_>, lane: &Lane<'_>, op: ops::Sust) -> Step {
    let found = access!(op, op.raw().then(|| op.size().bytes())).find(memory, lane)?;
    memory.control_doubts |= lane.doubts();
    let Found::Texel(address, format) = found else { return Ok(()) };
    if op.raw() {
        return memory.store(lane, op.data(), address, op.size());
    }
    let mut texel = [0; 4];
    for (index, channel) in (0..).zip(channels(op.components())).filter(|&(_, channel)| channel < format.components()) {
        texel[channel] = lane.get(op.data().plus(index));
    }
    lane.doubt_if((op.components().trailing_ones() as usize) < format.components(), Doubts::IMAGE);
    memory.write_texel(lane, address, format, texel)
}

/// Whether the texel is not resident.
fn run_atomic(memory: &mut Memory<'_>, lane: &mut Lane<'_>, access: &Access, mut atomic: Atomic) -> Step<bool> {
    let found = access.find(memory, lane)?;
    memory.control_doubts |= lane.doubts();
    let Found::Texel(address, format) = found else {
        atomic.set_result(lane, 0);
        return Ok(matches!(found, Found::NotResident));
    };
    let is_signed = format.number() == NumberType::Signed && matches!(atomic.op, AtomicOp::Min | AtomicOp::Max);
    atomic.kind = match (atomic.kind, is_signed) {
        (AtomicType::Sd32, true) => AtomicType::S32,
        (AtomicType::Sd32, false) => AtomicType::U32,
        (AtomicType::Sd64, true) => AtomicType::S64,
        (AtomicType::Sd64, false) => AtomicType::U64,
        (kind, _) => kind,
    };
    atomic.run(memory, lane, address).map(|()| false)
}

pub(crate) fn suatom(memory: &mut Memory<'_>, lane: &mut Lane<'_>, op: ops::Suatom) -> Step {
    let atomic =
        Atomic { op: op.op(), kind: op.data_type(), operands: CasOperands::Packed, dest: op.dest(), data: op.data() };
    let is_absent = run_atomic(memory, lane, &access!(op, Some(atomic.bytes())), atomic)?;
    lane.set_pred(op.dest_pred(), is_absent);
    Ok(())
}

pub(crate) fn sured(memory: &mut Memory<'_>, lane: &mut Lane<'_>, op: ops::Sured) -> Step {
    let atomic =
        Atomic { op: op.op(), kind: op.data_type(), operands: CasOperands::Packed, dest: Reg::ZERO, data: op.data() };
    run_atomic(memory, lane, &access!(op, Some(atomic.bytes())), atomic).map(drop)
}
