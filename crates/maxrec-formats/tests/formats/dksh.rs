//! Reading and writing DKSH files.

use maxrec_formats::{Error, Program, dksh};
use maxrec_interface::{ConstantWord, Guest, Stage, Tessellation};

/// A file laid out by hand, with a code section whose word `n` is `n`.
fn file(records: &[&[u32]]) -> Vec<u8> {
    let mut words = vec![0x4853_4b44, 24, 256, 1024, 24, records.len() as u32];
    for record in records {
        words.extend(record.iter().chain(&[0; 16]).take(16));
    }
    words.resize(64, 0);
    words.into_iter().chain(0..256).flat_map(u32::to_le_bytes).collect()
}

const COMPUTE: &[u32] = &[5, 0, 12, 256, 8, 0, 8, 4, 2, 512, 64, 0, 2048, 1];

#[test]
fn each_program_of_a_file_gets_its_own_code_constants_and_state() {
    let programs = dksh::read(&file(&[COMPUTE, &[1, 0x230, 4, 0, 0, 0, 0x0100_0100], &[4, 0x330, 4, 0, 0, 0, 0x212]]));
    let [compute, fragment, evaluation] = &programs.unwrap()[..] else { panic!("expected three programs") };

    let launch = compute.request.launch;
    assert_eq!((launch.workgroup_size, launch.shared_bytes, launch.local_bytes), ([8, 4, 2], 512, 64));
    assert_eq!((compute.registers, compute.barriers, compute.guest.code.len()), (12, 1, 256));
    let constant = |offset| compute.guest.constant(ConstantWord { slot: 1, offset });
    assert_eq!([0, 4, 8].map(constant), [Some(64), Some(65), None]);
    assert_eq!(compute.guest.handle_slot(), Some(0));

    assert_eq!(fragment.request.stage, Stage::Fragment);
    assert_eq!((fragment.guest.code[0], fragment.guest.code.len()), (0x8c, 0x100));
    assert!(
        fragment.request.state.early_tests
            && fragment.request.state.per_sample
            && !fragment.request.state.post_depth_coverage
    );
    assert_eq!(Some(evaluation.request.state.tessellation), Tessellation::from_method(0x212));
}

#[test]
fn what_is_written_reads_back() {
    let modes = (0..0x400).filter(|mode| mode & 0xcc == 0).filter_map(Tessellation::from_method);
    for (stage, mode) in modes.flat_map(|mode| Stage::ALL.map(|stage| (stage, mode))) {
        let mut program = Program::new(stage, vec![7; if stage == Stage::Compute { 256 } else { 208 }]);
        program.guest.handle_slot = Some(0);
        program.guest.constants.push((ConstantWord { slot: 1, offset: 0 }, vec![1, 2, 3]));
        match stage {
            Stage::TessEval => program.request.state.tessellation = mode,
            Stage::Fragment => {
                (program.request.state.per_sample, program.request.state.post_depth_coverage) = (true, true)
            }
            Stage::Compute => program.request.launch.shared_bytes = 96,
            _ => {}
        }
        assert_eq!(dksh::read(&dksh::write(&program).unwrap()).unwrap(), [program]);
    }
}

#[test]
fn what_the_format_cannot_hold_is_refused() {
    assert!(matches!(dksh::write(&Program::new(Stage::Vertex, [0; 0x50])), Err(Error::Unwritable(_))));
    let mut program = Program::new(Stage::Compute, [0; 32]);
    program.guest.constants.push((ConstantWord { slot: 2, offset: 0 }, vec![1]));
    assert!(matches!(dksh::write(&program), Err(Error::Unwritable(_))));
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let message = |bytes: &[u8]| dksh::read(bytes).unwrap_err().to_string();
    assert!(message(b"#version 450").starts_with("not a DKSH file"));
    let short = "the file is cut short: its code section ends at byte 1280, but it has 300 bytes";
    assert_eq!(message(&file(&[COMPUTE])[..300]), short);
    assert_eq!(message(&file(&[])), "at byte 20: the number of programs is not from 1 to 1,024");
    assert_eq!(message(&file(&[COMPUTE, &[6]])), "at byte 88: the program type is unknown");
    assert_eq!(message(&file(&[&[0, 1024]])), "at byte 28: the entry point lies outside the code section");
    assert_eq!(message(&file(&[&[0, 0, 0, 1020, 8]])), "at byte 36: the constants lie outside the code section");
    assert_eq!(message(&file(&[&[4, 0, 0, 0, 0, 0, 3]])), "at byte 48: the tessellation mode is reserved");
}

#[test]
fn damage_gives_an_error_or_a_program_within_the_file() {
    let whole = file(&[COMPUTE]);
    assert!((0..whole.len()).all(|length| dksh::read(&whole[..length]).is_err()));
    for (word, value) in (0..22).flat_map(|word| [0, 1, 1023, 1 << 31, u32::MAX].map(|value| (word, value))) {
        let mut damaged = whole.clone();
        damaged[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
        for program in dksh::read(&damaged).unwrap_or_default() {
            assert!((1..=1024).contains(&program.guest.code.len()));
        }
    }
}

#[test]
fn several_programs_are_named_by_their_numbers() {
    let names = |records: &[&[u32]]| Vec::from_iter(dksh::read(&file(records)).unwrap().into_iter().map(|it| it.name));
    assert_eq!(names(&[COMPUTE]), [None]);
    assert_eq!(names(&[COMPUTE, COMPUTE]), [Some("0".into()), Some("1".into())]);
}

#[test]
fn the_alternate_entry_is_the_first_half() {
    let program = dksh::read(&file(&[&[0, 0x230, 4, 0, 0, 0, 0x30, 9]])).unwrap().remove(0);
    let first = program.request.vertex_a.unwrap() as usize;
    assert_eq!((program.guest.code[0], program.guest.code[first], program.registers), (0x8c, 0x0c, 9));
    assert_eq!(program.guest.code.len() - first, 0x200);

    let again = dksh::read(&dksh::write(&program).unwrap()).unwrap().remove(0);
    assert_eq!(again.request, program.request);
    assert!(again.guest.code.starts_with(&program.guest.code));
}

#[test]
fn a_geometry_record_may_say_what_is_passed_through() {
    let program =
        dksh::read(&file(&[&[2, 0x30, 4, 0, 0, 0, 0x100, !0, !1, !0, !0, !0, !0, !0, !0]])).unwrap().remove(0);
    assert_eq!(program.guest.passed_through, Some([0x80].into_iter().collect()));
    assert_eq!(dksh::read(&dksh::write(&program).unwrap()).unwrap(), [program]);
}
