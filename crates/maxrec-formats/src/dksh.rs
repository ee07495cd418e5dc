//! DKSH, the shader module of deko3d.
//!
//! A control section, with a header and a record for each program, is followed by a code section, which holds the
//! programs and their constants.

use std::array;

use maxrec_interface::{Attributes, CONSTANT_BUFFER_BYTES, Stage, Tessellation};
use maxrec_isa::Header;

use crate::bytes::{fill, set_word, word, words_at};
use crate::program::{ALIGNMENT, COMPUTE_STACK_BYTES, OWN_CONSTANTS};
use crate::{Error, MAX_FILE_BYTES, Program};

pub(crate) const MAGIC: &[u8; 4] = b"DKSH";
/// Where a graphics program is written, so that its first instruction lies at 0x80.
const GRAPHICS_ENTRY: usize = 0x80 - Header::BYTES;
const MAX_PROGRAMS: usize = 1024;
const HANDLE_SLOT: u8 = 0;
/// The stages, by their numbers in a record.
pub(crate) const STAGES: [Stage; 6] =
    [Stage::Vertex, Stage::Fragment, Stage::Geometry, Stage::TessControl, Stage::TessEval, Stage::Compute];

/// The geometry flag that says that the record has a mask of the attributes that are not passed through.
const HAS_SKIP_MASK: u32 = 0xff00;

/// The words of the file's header.
mod header {
    pub(super) const SIZE: usize = 1;
    pub(super) const CONTROL_BYTES: usize = 2;
    pub(super) const CODE_BYTES: usize = 3;
    pub(super) const RECORDS: usize = 4;
    pub(super) const COUNT: usize = 5;
    pub(super) const WORDS: usize = 6;
}

/// The words of a program's record. From 6 on, their meaning depends on the stage.
mod record {
    pub(super) const STAGE: usize = 0;
    pub(super) const ENTRY: usize = 1;
    pub(super) const REGISTERS: usize = 2;
    pub(super) const CONSTANTS: usize = 3;
    pub(super) const CONSTANT_BYTES: usize = 4;
    pub(super) const WARP_SCRATCH_BYTES: usize = 5;
    pub(super) const FIRST_HALF_ENTRY: usize = 6;
    /// Zero if a vertex program has no first half.
    pub(super) const FIRST_HALF_REGISTERS: usize = 7;
    pub(super) const GEOMETRY_FLAGS: usize = 6;
    pub(super) const SKIP_MASK: usize = 7;
    pub(super) const FRAGMENT_FLAGS: usize = 6;
    pub(super) const FRAGMENT_SCHEDULING: usize = 11;
    pub(super) const TESSELLATION: usize = 6;
    pub(super) const WORKGROUP_SIZE: usize = 6;
    pub(super) const SHARED_BYTES: usize = 9;
    pub(super) const LOCAL_BYTES: usize = 10;
    pub(super) const STACK_BYTES: usize = 12;
    pub(super) const BARRIERS: usize = 13;
    pub(super) const WORDS: usize = 16;
}

/// Reads every program of a file; there is at least one.
///
/// A program's code lies at address 0 of its guest, and its own constants are constant buffer 1. Several
/// programs are named by their numbers, from 0.
///
/// # Errors
/// If the file is of another format, is cut short, has an impossible field or holds more than 1,024 programs.
pub fn read(file: &[u8]) -> Result<Vec<Program>, Error> {
    if !file.starts_with(MAGIC) {
        return Err(Error::Foreign("DKSH"));
    }
    let section = |part, start: u32, bytes: u64| {
        let end = u64::from(start) + bytes;
        let range = usize::try_from(end).ok().and_then(|end| file.get(start as usize..end));
        range.ok_or(Error::Short { part, end, length: file.len() })
    };
    let head: [u32; header::WORDS] = words_at(section("header", 0, 4 * header::WORDS as u64)?, 0);
    let bad = |word: usize, reason| Err(Error::Field { offset: 4 * word, reason });
    if (head[header::SIZE] as usize) < 4 * header::WORDS {
        return bad(header::SIZE, "the header's size is too small");
    }
    let control = section("control section", 0, head[header::CONTROL_BYTES].into())?;
    let code = section("code section", head[header::CONTROL_BYTES], head[header::CODE_BYTES].into())?;

    let (first, count) = (head[header::RECORDS] as usize, head[header::COUNT] as usize);
    if !(1..=MAX_PROGRAMS).contains(&count) {
        return bad(header::COUNT, "the number of programs is not from 1 to 1,024");
    }
    let record_bytes = 4 * record::WORDS;
    let Some(table) = control.get(first..).and_then(|rest| rest.get(..count * record_bytes)) else {
        return bad(header::RECORDS, "the program records lie outside the control section");
    };
    let records: Vec<[u32; record::WORDS]> =
        table.chunks_exact(record_bytes).map(|record| words_at(record, 0)).collect();

    // No length is stored, so a program ends where something else starts.
    let constants = records.iter().filter(|record| record[record::CONSTANT_BYTES] != 0);
    let starts = records.iter().map(|record| record[record::ENTRY]).chain(constants.map(|it| it[record::CONSTANTS]));
    let starts: Vec<usize> = starts.chain(records.iter().filter_map(first_half)).map(|start| start as usize).collect();

    let mut total = 0;
    let programs = records.iter().enumerate().map(|(index, record)| {
        let mut program = read_program(record, code, &starts)
            .map_err(|(word, reason)| Error::Field { offset: first + index * record_bytes + 4 * word, reason })?;
        program.name = (count > 1).then(|| index.to_string());
        total += program.guest.code.len();
        if total > MAX_FILE_BYTES { Err(Error::TooLarge) } else { Ok(program) }
    });
    programs.collect()
}

/// The entry of a vertex program's VertexA half.
fn first_half(record: &[u32; record::WORDS]) -> Option<u32> {
    let is_vertex = STAGES.get(record[record::STAGE] as usize) == Some(&Stage::Vertex);
    (is_vertex && record[record::FIRST_HALF_REGISTERS] != 0).then_some(record[record::FIRST_HALF_ENTRY])
}

/// Reads one program, or names the word of its record that is invalid.
fn read_program(
    record: &[u32; record::WORDS],
    code: &[u8],
    starts: &[usize],
) -> Result<Program, (usize, &'static str)> {
    let stage = *STAGES.get(record[record::STAGE] as usize).ok_or((record::STAGE, "the program type is unknown"))?;
    let code_at = |word: usize| {
        let entry = record[word] as usize;
        let end = starts.iter().copied().filter(|&start| start > entry).fold(code.len(), usize::min);
        if entry < end { Ok(&code[entry..end]) } else { Err((word, "the entry point lies outside the code section")) }
    };
    let mut program = Program::new(stage, code_at(record::ENTRY)?);
    program.registers = record[record::REGISTERS];
    if first_half(record).is_some() {
        program.add_first_half(code_at(record::FIRST_HALF_ENTRY)?);
        program.registers = program.registers.max(record[record::FIRST_HALF_REGISTERS]);
    }
    program.guest.handle_slot = Some(HANDLE_SLOT);

    let constant_bytes = record[record::CONSTANT_BYTES];
    if constant_bytes > CONSTANT_BUFFER_BYTES {
        return Err((record::CONSTANT_BYTES, "the constants are larger than a constant buffer"));
    }
    if constant_bytes != 0 {
        let bytes = code.get(record[record::CONSTANTS] as usize..).and_then(|rest| rest.get(..constant_bytes as usize));
        let bytes = bytes.ok_or((record::CONSTANTS, "the constants lie outside the code section"))?;
        program.set_own_constants(bytes);
    }

    let request = &mut program.request;
    match stage {
        Stage::Geometry if record[record::GEOMETRY_FLAGS] & HAS_SKIP_MASK != 0 => {
            let passed = array::from_fn(|index| !record[record::SKIP_MASK + index]);
            program.guest.passed_through = Some(Attributes::from_words(passed));
        }
        Stage::Fragment => {
            [_, request.state.early_tests, request.state.post_depth_coverage, request.state.per_sample] =
                record[record::FRAGMENT_FLAGS].to_le_bytes().map(|flag| flag != 0);
        }
        Stage::TessEval => {
            request.state.tessellation = Tessellation::from_method(record[record::TESSELLATION])
                .ok_or((record::TESSELLATION, "the tessellation mode is reserved"))?;
        }
        Stage::Compute => {
            request.launch.workgroup_size = array::from_fn(|axis| record[record::WORKGROUP_SIZE + axis]);
            request.launch.shared_bytes = record[record::SHARED_BYTES];
            request.launch.local_bytes = record[record::LOCAL_BYTES];
            program.barriers = record[record::BARRIERS];
        }
        Stage::Vertex | Stage::TessControl | Stage::Geometry => {}
    }
    Ok(program)
}

/// Writes a file of one program. Its code and constants are padded with zeros.
///
/// # Errors
/// If the program lacks code or its header, has other constants than one run from the start of slot 1, takes its
/// handles from another slot than 0, or is past [`MAX_FILE_BYTES`].
pub fn write(program: &Program) -> Result<Vec<u8>, Error> {
    let Program { request, guest, .. } = program;
    let start = request.first_half().map_or(request.address, |first| first.min(request.address));
    let last = request.first_half().map_or(request.address, |first| first.max(request.address));
    let code = guest.code.get(start as usize..).unwrap_or_default();
    let entry = if request.stage == Stage::Compute { 0 } else { GRAPHICS_ENTRY };
    if code.len().saturating_sub((last - start) as usize) <= Header::bytes_in(request.stage) as usize {
        return Err(Error::Unwritable("a program without code"));
    }
    if guest.handle_slot.is_some_and(|slot| slot != HANDLE_SLOT) {
        return Err(Error::Unwritable("handles in another slot than 0"));
    }
    let constants: &[u32] = match &guest.constants[..] {
        [] => &[],
        [(OWN_CONSTANTS, words)] if words.len() <= CONSTANT_BUFFER_BYTES as usize / 4 => words,
        _ => return Err(Error::Unwritable("other constants than up to 64 KiB from the start of slot 1")),
    };
    let constants_start = (entry + code.len()).next_multiple_of(ALIGNMENT);
    let code_bytes = constants_start + (4 * constants.len()).next_multiple_of(ALIGNMENT);
    if ALIGNMENT + code_bytes > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }

    let mut head = [0; header::WORDS];
    head[0] = word(MAGIC);
    head[header::SIZE] = 4 * header::WORDS as u32;
    head[header::CONTROL_BYTES] = ALIGNMENT as u32;
    head[header::CODE_BYTES] = code_bytes as u32;
    head[header::RECORDS] = head[header::SIZE];
    head[header::COUNT] = 1;

    let mut record = stage_record(program);
    record[record::ENTRY] = entry as u32 + (request.address - start);
    if let Some(first) = request.first_half() {
        record[record::FIRST_HALF_ENTRY] = entry as u32 + (first - start);
        record[record::FIRST_HALF_REGISTERS] = program.registers.max(1);
    }
    if !constants.is_empty() {
        record[record::CONSTANTS] = constants_start as u32;
        record[record::CONSTANT_BYTES] = 4 * constants.len() as u32;
    }

    let mut file: Vec<u8> = head.into_iter().chain(record).flat_map(u32::to_le_bytes).collect();
    file.resize(ALIGNMENT + entry, 0);
    file.extend(code);
    file.resize(ALIGNMENT + constants_start, 0);
    file.extend(constants.iter().flat_map(|word| word.to_le_bytes()));
    file.resize(ALIGNMENT + code_bytes, 0);
    Ok(file)
}

/// A copy of a file in which the program with a number is replaced.
pub(crate) fn replace(original: &[u8], number: usize, program: &Program) -> Result<Vec<u8>, Error> {
    let (programs, head) = (read(original)?, words_at::<{ header::WORDS }>(original, 0).map(|word| word as usize));
    let place = |number: usize| head[header::RECORDS] + 4 * record::WORDS * number;
    let records: Vec<[u32; record::WORDS]> =
        (0..programs.len()).map(|number| words_at(original, place(number))).collect();
    let old = programs.get(number).filter(|old| old.request.vertex_a.is_none());
    let old = old.ok_or(Error::Unusable("a vertex program of two halves cannot be replaced"))?;
    let (mut file, mut own, mut code_bytes) = (original.to_vec(), records[number], head[header::CODE_BYTES]);
    let entry = if program.request.stage == Stage::Compute { 0 } else { GRAPHICS_ENTRY };
    let (constants, old_constants) = (program.own_constants(), old.own_constants());

    let parts = [
        (record::ENTRY, program.unpadded_code(), old.unpadded_code(), old.guest.code.len(), entry),
        (record::CONSTANTS, &constants, &old_constants, own[record::CONSTANT_BYTES] as usize, 0),
    ];
    for (field, new, _, room, lead) in parts.into_iter().filter(|part| part.1 != part.2) {
        let is_shared = records
            .iter()
            .filter(|it| it[field] == own[field] && (field == record::ENTRY || it[record::CONSTANT_BYTES] != 0))
            .count()
            > 1;
        if new.len() <= room && !is_shared {
            fill(&mut file[head[header::CONTROL_BYTES] + own[field] as usize..][..room], new);
        } else {
            let (start, end) =
                (code_bytes.next_multiple_of(ALIGNMENT) + lead, head[header::CONTROL_BYTES] + code_bytes);
            let mut added = vec![0; (start + new.len()).next_multiple_of(ALIGNMENT) - code_bytes];
            fill(&mut added[start - code_bytes..], new);
            (own[field], code_bytes) = (start as u32, code_bytes + added.len());
            file.splice(end..end, added);
        }
    }
    if constants != old_constants {
        own[record::CONSTANT_BYTES] = constants.len() as u32;
    }
    let mut new = program.clone();
    new.guest.passed_through = new.guest.passed_through.or(old.guest.passed_through);
    for (index, (before, after)) in stage_record(old).into_iter().zip(stage_record(&new)).enumerate() {
        // A word that says the same of both stays as it was.
        set_word(&mut file, place(number) + 4 * index, if before == after { own[index] } else { after });
    }
    set_word(&mut file, 4 * header::CODE_BYTES, code_bytes as u32);
    Ok(file)
}

/// The parts of a record that do not depend on the file's layout.
fn stage_record(program: &Program) -> [u32; record::WORDS] {
    // The value that uam, deko3d's compiler, gives an ordinary program.
    const FRAGMENT_SCHEDULING: u32 = 0x087f_6080;

    let (stage, launch, state) = (program.request.stage, &program.request.launch, &program.request.state);
    let mut record = [0; record::WORDS];
    record[record::STAGE] = STAGES.iter().take_while(|&&other| other != stage).count() as u32;
    record[record::REGISTERS] = program.registers;
    record[record::WARP_SCRATCH_BYTES] = program.warp_scratch_bytes();
    match stage {
        Stage::Fragment => {
            let flags = [false, state.early_tests, state.post_depth_coverage, state.per_sample];
            record[record::FRAGMENT_FLAGS] = u32::from_le_bytes(flags.map(u8::from));
            record[record::FRAGMENT_SCHEDULING] = FRAGMENT_SCHEDULING;
        }
        Stage::TessEval => {
            let Tessellation { domain, spacing, output } = state.tessellation;
            record[record::TESSELLATION] = domain as u32 | (spacing as u32) << 4 | (output as u32) << 8;
        }
        Stage::Compute => {
            record[record::WORKGROUP_SIZE..][..3].copy_from_slice(&launch.workgroup_size);
            record[record::SHARED_BYTES] = launch.shared_bytes;
            record[record::LOCAL_BYTES] = launch.local_bytes;
            record[record::STACK_BYTES] = COMPUTE_STACK_BYTES;
            record[record::BARRIERS] = program.barriers;
        }
        Stage::Geometry => {
            if let Some(passed) = program.guest.passed_through {
                record[record::GEOMETRY_FLAGS] = u32::from_le_bytes([0, 1, 0, 0]);
                record[record::SKIP_MASK..][..8].copy_from_slice(&passed.words().map(|word| !word));
            }
        }
        Stage::Vertex | Stage::TessControl => {}
    }
    record
}
