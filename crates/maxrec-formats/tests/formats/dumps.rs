//! Dumps, and the headers that are inferred for them.

use std::collections::BTreeMap;

use maxrec_formats::{Format, Hints, Program, read};
use maxrec_interface::{Attributes, OutputTopology, Stage};
use maxrec_isa::Header;

use crate::samples::{self, all, assembled, hints, translate};

pub(crate) fn bare(program: &Program) -> Vec<u8> {
    program.guest.code[if program.request.stage == Stage::Compute { 0 } else { Header::BYTES }..].to_vec()
}

fn inferred(program: &Program) -> Program {
    all(read(bare(program), hints(|it| it.stage = Some(program.request.stage)))).remove(0)
}

fn header(text: &str) -> Header {
    Header::parse(&inferred(&assembled(text)).guest.code).unwrap()
}

#[test]
fn a_header_is_told_from_code() {
    for program in samples::corpus() {
        let error = read(bare(&program), Hints::default()).unwrap_err();
        assert!(error.to_string().ends_with("give --stage"), "{error}");
        if program.request.stage != Stage::Compute {
            let mut programs = read(program.guest.code.clone(), Hints::default()).unwrap();
            let found = programs.next().unwrap().unwrap();
            assert_eq!((programs.format(), found.request.stage), (Format::Dump, program.request.stage));
            assert!(found.guest.code == program.guest.code);
        }
    }
}

/// Prints the figures of docs/formats.md.
#[test]
fn programs_translate_without_their_headers() {
    let mut counts = BTreeMap::<_, [usize; 4]>::new();
    for program in samples::corpus() {
        let Ok((module, reflection)) = translate(&program) else { continue };
        let mut found = inferred(&program);
        assert!(found.notes[0].contains("inferred"));
        let translates_alone = translate(&found).is_ok();
        // No header would hold the constants or the state.
        (found.guest.constants, found.request.state) = (program.guest.constants, program.request.state);
        found.guest.layout = None;
        let (words, own) = translate(&found).unwrap();
        let tests = [true, translates_alone, own.interface == reflection.interface, words == module];
        let row = counts.entry(program.request.stage.name()).or_default();
        row.iter_mut().zip(tests).for_each(|(count, holds)| *count += usize::from(holds));
    }
    println!("programs, translate, same interface, same module: {counts:?}");
    assert!(counts.values().all(|[programs, translated, ..]| translated * 10 > programs * 9));
    assert!([counts["vertex"], counts["fragment"]].iter().all(|[programs, .., same]| same * 3 > programs * 2));
}

#[test]
fn interpolation_is_read_off_the_instructions() {
    let inputs = header(
        ".stage fragment\nIPA.PASS R0, a[0x7c];\nMUFU.RCP R4, R0;\nIPA R0, a[0x80], R4;\nIPA.CONSTANT R1, a[0x90];
        IPA.PASS R2, a[0xa0];\nIPA.PASS R3, a[0xb0];\nFMUL R3, R3, R4;",
    )
    .fragment_inputs();
    let sets = [&[0x7c][..], &[0x80, 0xb0], &[0x90], &[0xa0]].map(|set| Attributes::from_iter(set.iter().copied()));
    assert_eq!([inputs.system, inputs.perspective, inputs.flat, inputs.screen_linear], sets);
}

#[test]
fn outputs_are_the_registers_that_nothing_reads() {
    let outputs = |code: &str| {
        let header = header(&format!(".stage fragment\nMOV R0, RZ;\n{code}"));
        (header.targets(), header.writes_depth(), header.kills())
    };
    assert_eq!(outputs("MOV R4, RZ;\nMOV R1, R4;\n@P0 KIL;"), (0xf, false, true));
    assert_eq!(outputs("MOV R4, RZ;\nMOV R5, RZ;"), (0xff, false, false));
    assert_eq!(outputs("MOV R5, RZ;"), (0xf, true, false));
    assert_eq!(outputs("again: MOV R1, R4;\nMOV R4, R2;\n@P0 BRA again;"), (0xf, false, false));
}

#[test]
fn strips_and_memory_are_sized_from_their_use() {
    let geometry = header(".stage geometry\nSTL [0x14], R0;\nOUT.EMIT R0, R0, RZ;\nOUT.EMIT_THEN_CUT R0, R0, RZ;");
    assert_eq!((geometry.output_topology(), geometry.max_output_vertices()), (Some(OutputTopology::LineStrip), 2));
    assert_eq!(geometry.local_low_bytes(), 32);
    assert!(header(".stage geometry\nAST a[0x64], R0;").passthrough());
    let launch = inferred(&assembled(".stage compute\nS2R R0, SR_TID.Y;\nSTS [R0], R0;")).request.launch;
    assert_eq!((launch.workgroup_size, launch.shared_bytes), ([8, 8, 1], 16 << 10));
}

#[test]
fn errors_name_the_flag_that_settles_them() {
    let message = |bytes, hints| read(bytes, hints).unwrap_err().to_string();
    assert!(message(b"#version 450\nvoid main() {}\n".repeat(20), Hints::default()).contains("--format"));
    assert!(message(Vec::new(), Hints::default()).contains("--format"));
    assert!(message(bare(&samples::vertex()), hints(|it| it.format = Some(Format::Dump))).contains("--format code"));
}
