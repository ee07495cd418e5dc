//! Special registers.

use maxrec_isa::Reg;
use maxrec_isa::modifiers::SpecialRegister;

use crate::Doubts;
use crate::lane::Lane;
use crate::warp::LANES;

/// Where and when an instruction runs.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) workgroup: [u32; 3],
    pub(crate) address: u32,
    pub(crate) steps: u64,
}

pub(crate) fn read(lane: &mut Lane<'_>, position: &Position, dest: Reg, register: SpecialRegister) {
    use SpecialRegister::*;
    let launch = lane.shader.program().request.launch;
    let [width, height, depth] = launch.workgroup_size;
    let [x, y, z] = [lane.number % width, lane.number / width % height, lane.number / width / height];
    let bit = 1 << (lane.number % LANES);
    let value = match register {
        LaneId => lane.number % LANES,
        Tid => x | y << 16 | z << 26,
        TidX => x,
        TidY => y,
        TidZ => z,
        CtaIdX => position.workgroup[0],
        CtaIdY => position.workgroup[1],
        CtaIdZ => position.workgroup[2],
        EqMask => bit,
        LtMask => bit - 1,
        LeMask => bit | (bit - 1),
        GtMask => !(bit | (bit - 1)),
        GeMask => !(bit - 1),
        _ => {
            lane.doubt(Doubts::MACHINE);
            match register {
                Clock | ClockLow | GlobalTimerLow => position.steps as u32,
                ClockHigh | GlobalTimerHigh => (position.steps >> 32) as u32,
                Ntid => width * height * depth,
                SharedSize => launch.shared_bytes,
                LocalLowSize => launch.local_bytes,
                YDirection | WScaleFactorXy | WScaleFactorZ => 1f32.to_bits(),
                _ => 0,
            }
        }
    };
    lane.set(dest, value);
}
