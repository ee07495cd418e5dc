//! Infers from code what its header or its launch would have said.
//!
//! Fixed addresses give exact answers. Computed ones, and what no instruction shows, get generous guesses.

mod attributes;
mod geometry;
mod targets;

use attributes::Accesses;
use maxrec_interface::{Attributes, Launch, Stage, attribute};
use maxrec_isa::modifiers::SpecialRegister;
use maxrec_isa::{Opcode, Reg, ops};

use crate::{Error, Program, code, note};

/// What is allowed for, beyond its fixed part, when an address is computed.
const LOCAL_ARRAY_BYTES: u32 = 1 << 10;
/// The shared memory of a program that computes addresses in it: all that every Vulkan host has.
const USUAL_SHARED_BYTES: u32 = 16 << 10;
const MOST_SHARED_BYTES: u32 = 48 << 10;
const MOST_LOCAL_BYTES: u32 = 512 << 10;

/// A program of code alone.
pub(crate) fn program(stage: Stage, code: Vec<u8>) -> Result<Program, Error> {
    if stage == Stage::Compute {
        let launch = launch(&code);
        let mut program = Program::new(stage, code);
        (program.request.launch, program.notes) = (launch, vec![note::LAUNCH]);
        return Ok(program);
    }
    let listing = maxrec_isa::assemble(&directives(stage, &code).join("\n"));
    let mut whole = listing.map_err(|_| Error::Unusable("no header can state what the code uses"))?.code;
    whole.extend(code);
    let mut program = Program::new(stage, whole);
    program.notes.push(note::HEADER);
    Ok(program)
}

/// Code that is taken to be for compute, because it would otherwise have a header.
pub(crate) fn compute(code: Vec<u8>) -> Result<Program, Error> {
    let mut program = program(Stage::Compute, code)?;
    program.notes.insert(0, note::COMPUTE);
    Ok(program)
}

/// The header, as the assembler's directives.
fn directives(stage: Stage, code: &[u8]) -> Vec<String> {
    let accesses = Accesses::of(stage, code);
    let mut lines = vec![format!(".stage {stage}"), format!(".local_low_bytes {}", Memory::of(code).local_bytes())];
    let mut list = |name: &str, set: Attributes| lines.extend(set.iter().map(|address| format!(".{name} {address}")));
    list("inputs", accesses.inputs);
    list("outputs", accesses.outputs);
    list("flat", accesses.flat);
    list("perspective", accesses.perspective);
    list("screen_linear", accesses.screen_linear);
    match stage {
        Stage::TessControl => {
            let has_quad_levels = accesses.patch_outputs.contains(attribute::PATCH_OUTER + 12);
            lines.push(format!(".threads_per_primitive {}", if has_quad_levels { 4 } else { 3 }));
        }
        Stage::Geometry => lines.extend(geometry::directives(code, accesses.outputs)),
        Stage::Fragment => {
            lines.extend(targets::directives(code));
            lines.extend(code::instructions(code).any(|(_, it)| it.opcode() == Opcode::Kil).then(|| ".kills".into()));
        }
        _ => {}
    }
    lines
}

/// A workgroup of 64 over the axes that the code tells apart.
fn launch(code: &[u8]) -> Launch {
    let reads = code::instructions(code).filter(|(_, it)| it.opcode() == Opcode::S2r);
    let axes = reads.map(|(_, instruction)| match ops::S2r::from(instruction).register() {
        SpecialRegister::TidX => 1,
        SpecialRegister::TidY => 2,
        SpecialRegister::TidZ | SpecialRegister::Tid => 3,
        _ => 0,
    });
    let (mut launch, memory) = (Launch::default(), Memory::of(code));
    launch.workgroup_size = [[1, 1, 1], [64, 1, 1], [8, 8, 1], [4, 4, 4]][axes.max().unwrap_or(0)];
    (launch.shared_bytes, launch.local_bytes) = (memory.shared_bytes(), memory.local_bytes());
    launch
}

/// How far the accesses to one kind of memory are seen to reach.
#[derive(Clone, Copy, Default)]
struct Reach {
    bytes: u32,
    is_computed: bool,
}

impl Reach {
    fn add(&mut self, base: Reg, offset: i32, bytes: u32) {
        self.bytes = self.bytes.max(offset.max(0).cast_unsigned() + bytes);
        self.is_computed |= !base.is_zero();
    }
}

#[derive(Default)]
struct Memory {
    local: Reach,
    shared: Reach,
}

impl Memory {
    fn of(code: &[u8]) -> Self {
        let mut memory = Self::default();
        macro_rules! add {
            ($space:ident, $access:expr) => {{
                let access = $access;
                memory.$space.add(access.a(), access.offset(), access.size().bytes())
            }};
        }
        for (_, instruction) in code::instructions(code) {
            match instruction.opcode() {
                Opcode::Ldl => add!(local, ops::Ldl::from(instruction)),
                Opcode::Stl => add!(local, ops::Stl::from(instruction)),
                Opcode::Lds => add!(shared, ops::Lds::from(instruction)),
                Opcode::Sts => add!(shared, ops::Sts::from(instruction)),
                Opcode::Atoms => {
                    let atomic = ops::Atoms::from(instruction);
                    memory.shared.add(atomic.a(), atomic.offset(), 8);
                }
                _ => {}
            }
        }
        memory
    }

    fn local_bytes(&self) -> u32 {
        let room = if self.local.is_computed { LOCAL_ARRAY_BYTES } else { 0 };
        (self.local.bytes + room).next_multiple_of(16).min(MOST_LOCAL_BYTES)
    }

    fn shared_bytes(&self) -> u32 {
        let step = if self.shared.is_computed { USUAL_SHARED_BYTES } else { 256 };
        self.shared.bytes.next_multiple_of(step).min(MOST_SHARED_BYTES)
    }
}
