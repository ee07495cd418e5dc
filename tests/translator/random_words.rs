//! Any mix of modifiers, stage and bound texture gives a valid module or an error.
//!
//! This covers the instructions that random compute programs leave out.

use fastrand::Rng;
use maxrec::{ErrorKind, Guest, Handle, NumberType, Profile, Snapshot, TextureInfo, TextureKind, Translator};
use maxrec_isa::{Encoding, Kind, Opcode, decode};
use maxrec_tests::spirv_val;

use crate::support::program;

const MODULES: u64 = 120;
const WORDS_IN_A_MODULE: usize = 24;
const VARYINGS: &str = ".inputs 0x60..0x9c, 0x2c0..0x2c8, 0x2f0..0x2fc; .outputs 0x64..0x9c, 0x2c4..0x2c8";
const STAGES: [&str; 6] = [
    ".stage compute",
    ".stage fragment; .inputs 0x60..0x7c; .perspective 0x80..0x8c; .flat 0x90; .screen_linear 0x94",
    ".stage vertex",
    ".stage tess_control; .threads_per_primitive 3; .patch_attributes 12",
    ".stage tess_eval",
    ".stage geometry; .output_topology points",
];

/// A guest in which every handle names a texture of one type.
struct Bound(Snapshot, TextureInfo);

impl Guest for Bound {
    fn read_code(&self, address: u32, buffer: &mut [u8]) -> usize {
        self.0.read_code(address, buffer)
    }

    fn texture(&self, _: &Handle) -> Option<TextureInfo> {
        Some(self.1)
    }
}

fn random_word(encoding: Encoding, random: &mut Rng) -> u64 {
    let guard = if random.bool() { 7 } else { random.u64(..2) } << 16;
    encoding.fields().fold(encoding.pattern() | guard, |word, field| {
        let value = match (field.kind(), field.name()) {
            (Kind::Register, _) if random.u8(..4) == 0 => 255,
            (Kind::Register, _) => random.u32(..5),
            (_, "offset") => 4 * random.choice([0..0x28, 0xb0..0xc0, 0xff..0x100]).map_or(0, |words| random.u32(words)),
            _ => field.read(random.u64(..)),
        };
        field.write(word, value).filter(|word| word & encoding.mask() == encoding.pattern()).unwrap_or(word)
    })
}

/// Each word gets sources that can be traced, and its results are stored.
fn text(stage: usize, words: &[u64]) -> String {
    let uses = words.iter().map(|word| {
        format!(
            "LDC.64 R0, c[3][0]; LDC.64 R2, c[3][8]; LDC.64 R4, c[3][16]; LDC.64 R6, c[3][24]; R2P PR, R7, 0x7f
            .word {word:#x}
            P2R R7, PR, R7, 0x7f; STG.E.128 [R8], R0; STG.E.128 [R8+16], R4\n"
        )
    });
    let varyings = if stage > 1 { VARYINGS } else { "" };
    format!("{}\n{varyings}\nMOV R8, c[0][0]; MOV R9, c[0][4]\n{} EXIT", STAGES[stage], uses.collect::<String>())
}

#[test]
fn random_texture_surface_and_attribute_words_give_valid_modules() {
    use {Opcode::*, TextureKind::*};
    let opcodes = [
        Tex, Tld, Tld4, Txd, Tmml, Txq, Texs, Tlds, Tld4s, Suld, Sust, Sured, Suatom, Ald, Ast, Al2p, Isberd, Ipa,
        Pixld, Out, S2r, Shfl, Vote, Fswzadd,
    ];
    let (mut translator, mut faults) = (Translator::new(), Vec::new());
    for seed in 0..MODULES {
        let random = &mut Rng::with_seed(seed);
        let kind = random.choice([D1, D1Array, D2, D2Array, D3, Cube, CubeArray, Buffer]).unwrap();
        let number = random.choice([NumberType::Float, NumberType::Signed, NumberType::Unsigned]).unwrap();
        let mut info = TextureInfo::new(kind, number);
        info.multisample = random.u8(..4) == 0;
        let (stage, folds) = (seed as usize % STAGES.len(), random.bool());
        let mut translate = |words: &[u64]| {
            let mut program = program(&text(stage, words));
            program.request.options.folds = folds;
            let result = translator.translate(&program.request, &Bound(program.guest, info), &Profile::desktop());
            result.inspect_err(|error| assert!(!matches!(error.kind(), ErrorKind::Bug { .. }), "{words:x?}: {error}"))
        };
        let candidates = std::iter::repeat_with(|| {
            let encodings: Vec<_> = random.choice(opcodes).unwrap().encodings().collect();
            random_word(random.choice(encodings).unwrap(), random)
        });
        let words: Vec<_> = candidates.filter(|&word| translate(&[word]).is_ok()).take(WORDS_IN_A_MODULE).collect();
        if let Err(fault) = spirv_val(&translate(&words).unwrap().words) {
            let culprit = words.iter().find(|&&word| spirv_val(&translate(&[word]).unwrap().words).is_err());
            let culprit = culprit.and_then(|&word| decode(word)).map(|instruction| instruction.to_string());
            faults.push(format!("seed {seed}, {culprit:?} on {info:?}: {fault}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
