//! NVN programs, with and without their control blobs.

use maxrec_formats::{Hints, Program};
use maxrec_interface::{Layout, Stage, Tessellation};

use crate::samples::{self, translate};
use crate::writers;

#[test]
fn both_blobs_give_the_same_module() {
    for mut program in samples::corpus().into_iter().filter(|program| program.request.vertex_a.is_none()) {
        (program.guest.handle_slot, program.guest.layout) = (None, Some(Layout::Nvn));
        program.request.state.tessellation = Tessellation::default();
        let [control, blob] = writers::nvn(&program);
        let found = samples::read([&control[..], &blob].concat());
        assert!(translate(&found[0]) == translate(&program));
        assert_eq!((&found[0].request, found[0].registers), (&program.request, program.registers));

        let sized = |blob: &[u8]| [&(blob.len() as u64).to_le_bytes(), blob].concat();
        assert!(samples::read([&blob[..], &control].concat()) == found);
        assert!(samples::read([sized(&blob), sized(&control)].concat()) == found);
    }
}

#[test]
fn a_program_alone_finds_its_stage_and_its_constants() {
    let constants = |program: &Program| program.guest.constants.first().map(|run| run.1.clone()).unwrap_or_default();
    let mut with_constants = 0;
    for program in samples::corpus() {
        let [_, blob] = writers::nvn(&program);
        let found = samples::read(blob).remove(0);
        assert_eq!(found.request.stage, program.request.stage);
        assert_eq!(found.notes.iter().any(|note| note.contains("inferred")), found.request.stage == Stage::Compute);
        // Programs from the assembler need not have the closing branch.
        if program.guest.code.as_chunks().0.contains(&0xe240_0fff_ff87_000f_u64.to_le_bytes()) {
            assert!(constants(&found).starts_with(&constants(&program)));
            with_constants += usize::from(!constants(&program).is_empty());
        }
    }
    assert!(with_constants > 0);
}

#[test]
fn the_launch_is_found_at_either_place() {
    let [mut control, blob] = writers::nvn(&samples::compute());
    control.drain(0x742..0x748);
    assert_eq!(samples::read([control, blob].concat())[0].request.launch, samples::compute().request.launch);
}

#[test]
fn a_missing_or_short_blob_is_named() {
    let message = |bytes| maxrec_formats::read(bytes, Hints::default()).unwrap_err().to_string();
    let [control, blob] = writers::nvn(&samples::vertex());
    assert!(message([&control[..], &blob[..0x90]].concat()).starts_with("the file is cut short: its code"));
    assert!(message(control).starts_with("an NVN control blob holds no code"));
}
