//! Programs of instructions from the table, which get past the decoder and whose results are used.

use std::sync::LazyLock;

use maxrec::{Request, Snapshot, Stage};
use maxrec_ir::Function;
use maxrec_isa::schedule::{NEUTRAL, is_scheduling_word};
use maxrec_isa::{Encoding, Header, Kind, Opcode, assemble, assemble_word};
use maxrec_lift::Lifter;

use crate::choices::Choices;

const MOST_INSTRUCTIONS: usize = 48;
const REGISTERS: u32 = 8;
/// How often an instruction that is refused is taken out.
const REPAIRS: usize = 6;

const VARYINGS: &str =
    ".inputs 0x60..0x9c, 0x280..0x28c, 0x2c0..0x2c8, 0x2f0..0x2fc; .outputs 0x64..0x9c, 0x2c4..0x2c8";
const HEADERS: [&str; 5] = [
    ".stage vertex",
    ".stage tess_control; .threads_per_primitive 3; .patch_attributes 12",
    ".stage tess_eval",
    ".stage geometry; .output_topology points; .max_output_vertices 2",
    ".stage fragment; .inputs 0x60..0x7c; .perspective 0x80..0x8c; .flat 0x90; .screen_linear 0x94; .targets 0x3f",
];
const START: &str =
    "LDC.64 R0, c[3][0]; LDC.64 R2, c[3][8]; LDC.64 R4, c[0][0x140]; LDC.64 R6, c[3][24]; R2P PR, R7, 0x7f";
const END: &str =
    "MOV R8, c[0][0]; MOV R9, c[0][4]; P2R R7, PR, R7, 0x7f; STG.E.128 [R8], R0; STG.E.128 [R8+16], R4; EXIT";

struct Parts {
    encodings: Vec<Encoding>,
    headers: [Vec<u8>; 5],
    /// The start, the end, and an instruction that does nothing.
    words: [Vec<u64>; 3],
}

static PARTS: LazyLock<Parts> = LazyLock::new(|| Parts {
    encodings: Opcode::ALL.iter().flat_map(|opcode| opcode.encodings()).collect(),
    headers: HEADERS.map(|text| {
        let varyings = if text.contains("fragment") { "" } else { VARYINGS };
        assemble(&format!("{text}; {varyings}\nEXIT")).expect("the header assembles").code[..Header::BYTES].to_vec()
    }),
    words: [START, END, "NOP"]
        .map(|text| text.split(';').map(|it| assemble_word(it, 8).expect("it assembles")).collect()),
});

fn address_of(index: usize) -> u32 {
    8 * (index + index / 3 + 1) as u32
}

fn instruction(index: usize, choices: &mut Choices) -> u64 {
    let encodings = &PARTS.encodings;
    let encoding = encodings[usize::from(u16::from_le_bytes([choices.byte(), choices.byte()])) % encodings.len()];
    let guard = u64::from(choices.sometimes(4, |it| it.below(16)).unwrap_or(7)) << 16;
    let guard = if encoding.opcode().has_guard() { guard & !encoding.mask() } else { 0 };
    encoding.fields().fold(encoding.pattern() | guard, |word, field| {
        let value = match (field.kind(), field.name()) {
            (Kind::Register, _) => choices.of(&[0, 1, 2, 3, 4, 5, 6, REGISTERS - 1, 0, 4, 255, 255, 252]),
            (Kind::Relative, _) => {
                let target = index.saturating_add_signed(choices.below(24) as isize - 8);
                address_of(target).wrapping_sub(address_of(index) + 8)
            }
            (Kind::Choice(names), _) => choices.of(names).0,
            (Kind::Flag, _) => choices.one_in(3).into(),
            (_, "offset") => 4 * choices.below(256),
            _ if choices.flag() => field.read(u64::from(choices.bits()) * 0x1_0000_0001),
            _ => choices.word(),
        };
        field.write(word, value).filter(|word| word & encoding.mask() == encoding.pattern()).unwrap_or(word)
    })
}

pub(crate) fn program(request: &Request, choices: &mut Choices) -> Vec<u8> {
    let [start, end, nothing] = &PARTS.words;
    let mut code =
        if request.stage == Stage::Compute { Vec::new() } else { PARTS.headers[request.stage as usize].clone() };
    let header_bytes = code.len();
    for _ in 0..choices.below(4) {
        let bit = choices.bits() as usize % (8 * Header::BYTES);
        code.get_mut(bit / 8).into_iter().for_each(|byte| *byte ^= 1 << (bit % 8));
    }
    let mut words = start.clone();
    while !choices.is_empty() && words.len() < MOST_INSTRUCTIONS {
        words.push(instruction(words.len(), choices));
    }
    // Branches may reach past the last of them.
    for word in words.into_iter().chain([nothing[0]; 16]).chain(end.iter().copied()) {
        if is_scheduling_word((code.len() - header_bytes) as u32) {
            code.extend(NEUTRAL.to_le_bytes());
        }
        code.extend(word.to_le_bytes());
    }

    let (mut guest, mut lifter, mut function) = (Snapshot::new(code), Lifter::new(), Function::default());
    for _ in 0..REPAIRS {
        let Some(address) = lifter.lift(request, &guest, &mut function).err().and_then(|error| error.address()) else {
            break;
        };
        let place = guest.code.iter_mut().skip(header_bytes + address as usize);
        place.zip(nothing[0].to_le_bytes()).for_each(|(byte, new)| *byte = new);
    }
    guest.code
}
