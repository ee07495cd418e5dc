//! Runs the warps of a workgroup in turn.

use maxrec_cases::{Case, Shader};
use maxrec_isa::schedule::instruction_at;
use maxrec_isa::{Instruction, Kind, Opcode, decode};

use crate::barrier::{self, Barriers};
use crate::error::Step;
use crate::flow::Flow;
use crate::memory::Memory;
use crate::special::Position;
use crate::warp::{LANES, Warp, lanes};
use crate::{Doubts, Error, ErrorKind, Run, collective, execute};

const MAX_THREADS: u32 = 1024;
/// The steps that a warp runs before the next has a turn, so that one may spin on another.
const TURN: usize = 256;

pub(crate) struct Machine<'a> {
    shader: Shader<'a>,
    threads: u32,
    code: &'a [[u8; 8]],
    /// The words that have been decoded and found valid.
    checked: Vec<Option<Instruction>>,
    memory: Memory<'a>,
    steps: u64,
    step_limit: u64,
}

/// Decodes a word and refuses reserved values, so that no meaning has to.
fn check(word: u64) -> Step<Instruction> {
    let instruction = decode(word).ok_or(ErrorKind::UnknownWord)?;
    let reserved = instruction.encoding().fields().find(|field| match field.kind() {
        Kind::Choice(names) => names.iter().all(|&(value, _)| value != field.read(word)),
        _ => false,
    });
    reserved.map_or(Ok(instruction), |field| Err(ErrorKind::Reserved(field.name())))
}

impl<'a> Machine<'a> {
    pub(crate) fn new(case: &'a Case, shader: Shader<'a>, step_limit: u64) -> Step<Self> {
        let program = shader.program();
        let launch = program.request.launch;
        let threads = launch.workgroup_size.into_iter().fold(1, u32::saturating_mul);
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(ErrorKind::BadLaunch);
        }
        let (code, _) = program.guest.code.get(program.request.address as usize..).unwrap_or_default().as_chunks();
        let (checked, memory) = (vec![None; code.len()], Memory::new(case, launch));
        Ok(Self { shader, threads, code, checked, memory, steps: 0, step_limit })
    }

    pub(crate) fn finish(self) -> Run {
        self.memory.finish(self.steps)
    }

    pub(crate) fn run_workgroup(&mut self, id: [u32; 3]) -> Result<(), Error> {
        let firsts = (0..self.threads).step_by(LANES as usize);
        let mut warps: Vec<_> =
            firsts.map(|first| Warp::new(self.shader, first, LANES.min(self.threads - first))).collect();
        let mut barriers = Barriers::default();
        while !warps.iter().all(Warp::has_ended) {
            let steps = self.steps;
            for index in 0..warps.len() {
                self.take_turn(&mut warps[index], &mut barriers, id)?;
                barriers.release(&mut warps);
            }
            if self.steps == steps {
                return Err(ErrorKind::Deadlock.into());
            }
        }
        self.memory.end_workgroup();
        Ok(())
    }

    fn take_turn(&mut self, warp: &mut Warp<'a>, barriers: &mut Barriers, workgroup: [u32; 3]) -> Result<(), Error> {
        for _ in 0..TURN {
            if warp.has_ended() || warp.waiting.is_some() {
                break;
            }
            let address = instruction_at(warp.address);
            let index = address as usize / 8;
            let word = self.code.get(index).filter(|_| address.is_multiple_of(8));
            let word = u64::from_le_bytes(*word.ok_or(ErrorKind::LeavesProgram(warp.address))?);
            let blame = |kind| Error { kind, instruction: Some((address, word)) };
            if self.steps == self.step_limit {
                return Err(blame(ErrorKind::StepLimit(self.step_limit)));
            }
            self.steps += 1;
            let instruction = self.checked[index].map_or_else(|| check(word), Ok).map_err(blame)?;
            self.checked[index] = Some(instruction);

            warp.address = address.wrapping_add(8);
            self.step(warp, barriers, &Position { workgroup, address, steps: self.steps }, instruction)
                .map_err(blame)?;
            warp.resume();
            // A barrier may now be complete, even if this warp does not wait for it.
            if instruction.opcode() == Opcode::Bar {
                break;
            }
        }
        Ok(())
    }

    fn step(&mut self, warp: &mut Warp<'a>, barriers: &mut Barriers, at: &Position, instruction: Instruction) -> Step {
        let guard = collective::ballot(warp, warp.active, instruction.guard());
        let (mask, doubts) = (guard.value, &mut self.memory.control_doubts);
        *doubts |= guard.doubts;
        if let Some(result) = (Flow { warp, mask, doubts }).run(instruction) {
            return result;
        }
        match instruction.opcode() {
            Opcode::Shfl => collective::shfl(warp, mask, instruction.into()),
            Opcode::Vote => collective::vote(warp, mask, instruction.into()),
            Opcode::Sam => *doubts |= Doubts::INACTIVE_LANE.when(collective::splits_a_quad(mask)),
            Opcode::Bar => *doubts |= barriers.arrive(warp, mask, instruction.into()),
            Opcode::B2r => barrier::b2r(warp, mask, instruction.into())?,
            _ => {
                for index in lanes(mask) {
                    execute::in_lane(&mut self.memory, &mut warp.lane(index), at, instruction)?;
                }
            }
        }
        Ok(())
    }
}
