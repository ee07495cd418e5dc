//! Half-precision atomics, reducing barriers, and pointers that are hard to follow.

use half::f16;
use maxrec::{ApproximationKind, Features, Stage};
use maxrec_cases::{Case, Constants, Expectation, Memory};

use crate::support::{
    about, address_words, compute, kinds, passes, passes_also_without, program, reflection, reports, translated,
    without,
};

/// Adds a buffer whose pointer is at `c[0][0x320]`, or 16 bytes after that of the one added before.
fn with_buffer(mut case: Case, address: u64, before: &[u32], after: &[u32]) -> Case {
    case.constants.push(Constants::new(
        Stage::Compute,
        0,
        0x310 + 16 * case.memory.len() as u32,
        address_words(address),
    ));
    case.memory.push(Memory::new(address, before).expecting(Expectation::exact(0, after.to_vec())));
    case
}

fn pack(halves: [f32; 2]) -> u32 {
    let [low, high] = halves.map(|half| u32::from(f16::from_f32(half).to_bits()));
    low | high << 16
}

#[test]
fn atomics_work_on_pairs_of_halves() {
    // 2048 + 3 and 2048 + 1 lie between two halves, and round to the even one.
    let pairs = [[[1.5, -2.0], [0.25, 8.0]], [[2048.0, 2048.0], [3.0, 1.0]], [[-0.5, 60000.0], [-4.0, -30000.0]]];
    let pointer = "IADD R4.CC, R0, c[0][0x320]; IADD.X R5, RZ, c[0][0x324]";
    type Meaning = fn(f32, f32) -> f32;
    let operations: [(_, Meaning); 3] = [("ADD", |a, b| a + b), ("MIN", f32::min), ("MAX", f32::max)];
    let mut cases = Vec::new();
    for (operation, meaning) in operations {
        let before = pairs.map(|[old, _]| pack(old));
        let after = pairs.map(|[old, new]| pack([0, 1].map(|half| meaning(old[half], new[half]))));
        let rows = || (0..).zip(pairs).map(|(at, [_, new])| [4 * at, pack(new)]);
        let atomic = compute(&format!("{pointer}; ATOM.E.{operation}.F16x2 R16, [R4], R1"), rows(), |[at, _]| {
            [before[at as usize / 4]]
        });
        let reduction = compute(&format!("{pointer}; RED.E.{operation}.F16x2 [R4], R1"), rows(), |_| [0]);
        cases.extend(
            [atomic, reduction].map(|case| about(with_buffer(case, 0x2_0000_0000, &before, &after), operation)),
        );
    }
    let contended = compute(&format!("{pointer}; RED.E.ADD.F16x2 [R4], R1"), [[0, pack([1.0, -0.5])]; 40], |_| [0]);
    cases.push(with_buffer(contended, 0x2_0000_0000, &[0], &[pack([40.0, -20.0])]));
    passes_also_without(Features::FLOAT16, &cases);
}

#[test]
fn a_barrier_reduces_a_predicate_over_the_workgroup() {
    const LANES: u32 = 70;
    for bound in [0, 45, LANES] {
        let body = format!(
            "ISETP.LT.AND P0, PT, R0, {bound}, PT
            BAR.RED.POPC 0, RZ, P0; B2R.RESULT R16, PT, 0
            BAR.RED.AND 0, RZ, P0; B2R.RESULT RZ, P1, 0; SEL R17, RZ, 1, !P1
            BAR.RED.OR 0, RZ, P0; B2R.RESULT RZ, P1, 0; SEL R18, RZ, 1, !P1
            BAR.RED.POPC 0, RZ, !P0; B2R.RESULT R19, PT, 0"
        );
        let expected = [bound, (bound == LANES).into(), (bound > 0).into(), LANES - bound];
        let case = compute(&body, (0..LANES).map(|lane| [lane]), |_| expected);
        assert!(reports(&case, ApproximationKind::UnconfirmedMeaning));
        passes(&case);
    }
}

#[test]
fn a_pointer_moves_between_buffers_in_a_loop() {
    // Three pointers take turns. Each round adds the word at one to the sum, marks it, and steps that pointer on.
    let body = "SHL R1, R0, 3; MOV R16, RZ; MOV R10, RZ
        IADD R2.CC, R1, c[0][0x320]; IADD.X R3, RZ, c[0][0x324]
        IADD R4.CC, R1, c[0][0x330]; IADD.X R5, RZ, c[0][0x334]
        IADD R6.CC, R1, c[0][0x340]; IADD.X R7, RZ, c[0][0x344]
        top: LDG.E R11, [R2]; IADD R16, R16, R11; STG.E [R2], R10
        IADD R8.CC, R2, 4; IADD.X R9, R3, RZ
        MOV R2, R4; MOV R3, R5; MOV R4, R6; MOV R5, R7; MOV R6, R8; MOV R7, R9
        IADD R10, R10, 1; ISETP.LE.AND P0, PT, R10, R0, PT; @P0 BRA top";
    let before = [1, 2, 3].map(|buffer: u32| Vec::from_iter((0..12).map(|word| 1000 * buffer.pow(3) + word)));
    let mut after = before.clone();
    let mut case = compute(body, (0..6).map(|lane| [lane]), |[lane]| {
        let word =
            |round: u32| std::mem::replace(&mut after[round as usize % 3][(2 * lane + round / 3) as usize], round);
        [(0..=lane).map(word).sum()]
    });
    // Two share their low words, and the third crosses a multiple of 4 GiB.
    for (index, address) in [0x2_0000_1000, 0x3_0000_1000, 0x4_ffff_fff0].into_iter().enumerate() {
        case = with_buffer(case, address, &before[index], &after[index]);
    }
    assert_eq!(reflection(&case).storage_buffers.len(), 4);
    passes(&case);
}

#[test]
fn a_linked_list_is_chased_through_several_buffers() {
    // Each node is a pointer to the next and a value. The third lies on another page of the second's buffer.
    let body = "MOV R2, c[0][0x320]; MOV R3, c[0][0x324]
        top: LDG.E R4, [R2+8]; IADD R16, R16, R4; RED.E.ADD [R2+12], R0; LDG.E.64 R2, [R2]
        LOP.OR.NZ P0, RZ, R2, R3; @P0 BRA top";
    let (first, second) = (0x2_0000_0000, 0x47_ffff_fff0);
    let node = |next: u64, value, visits| [address_words(next), [value, visits]].concat();
    let nodes = |visits| {
        [
            [node(second, 1, visits), node(0, 1000, visits)],
            [node(second + 16, 10, visits), node(first + 16, 100, visits)],
        ]
    };
    let mut case = compute(body, [[2], [3]], |_| [1111]);
    for ((address, before), after) in [first, second].into_iter().zip(nodes(0)).zip(nodes(5)) {
        case = with_buffer(case, address, &before.concat(), &after.concat());
    }
    assert!(reflection(&case).page_table.is_some());
    passes_also_without(Features::DEVICE_ADDRESSES, std::slice::from_ref(&case));
    let searched = translated(&without(Features::DEVICE_ADDRESSES), &case, Default::default());
    assert_eq!(kinds(&searched), [ApproximationKind::BoundBuffers]);
}

#[test]
fn a_choice_between_a_known_pointer_and_an_unpacked_one_reaches_both() {
    let choices = ["SEL R4, R4, c[0][0x320], P0; SEL R5, R5, c[0][0x324], P0", "@!P0 LDC.64 R4, c[0][0x320]"];
    let unpackings = ["SHR.U32 R5, R1, 16", "LOP.XOR R5, R1, 0x30003", "BFE.U32 R5, R1, 0x810; IADD R5, R5, R2"];
    let mut cases = Vec::new();
    for (choice, unpack) in choices.into_iter().flat_map(|choice| unpackings.map(|unpack| (choice, unpack))) {
        let body = format!("ISETP.NE P0, R0, RZ; MOV R4, RZ; SHR R2, R2, 1; {unpack}; {choice}; LDG.E R16, [R4]");
        let case = compute(&body, [[0, 0x30000, 0], [1, 0x30000, 0]], |[which, ..]| [11 + 11 * which]);
        let case = with_buffer(with_buffer(case, 0x2_0000_0000, &[11], &[]), 0x3_0000_0000, &[22], &[]);
        cases.push(about(case, &body));
    }
    passes_also_without(Features::DEVICE_ADDRESSES, &cases);
}

#[test]
fn an_address_that_nothing_maps_reads_as_zero_and_takes_no_write() {
    let rows = [0, 0x2_0000_1000, 0xff_ffff_fffc, 0x2_0000_0000].map(address_words);
    let case = compute("LDG.E R16, [R0]; STG.E [R0], R1", rows, |row| [if row == [0, 2] { 7 } else { 0 }]);
    passes_also_without(Features::DEVICE_ADDRESSES, &[with_buffer(case, 0x2_0000_0000, &[7], &[2])]);
}

#[test]
fn a_misaligned_atomic_stays_in_the_place_that_it_starts_in() {
    let one = pack([1.0, 1.0]);
    for (atomic, start, after) in [("U64", 4, [one, one, 0, 0]), ("F16x2", 6, [0, one, 0, 0])] {
        let [low, high] = address_words(0x2_0000_0000 + start);
        let case = compute(&format!("RED.E.ADD.{atomic} [R0], R2"), [[low, high, one, one]], |_| [0]);
        let case = with_buffer(case, 0x2_0000_0000, &[0; 4], &after);
        passes_also_without(Features::BUFFER_INT64_ATOMICS, &[about(case, atomic)]);
    }
}

#[test]
fn a_pointer_is_traced_through_a_spill() {
    for (memory, store, load) in [(".local_bytes", "STL", "LDL"), (".shared_bytes", "STS", "LDS")] {
        let body = format!(
            "{memory} 64; SHL R1, R0, 2; IADD R2.CC, R1, c[0][0x320]; IADD.X R3, RZ, c[0][0x324]
            SHL R6, R0, 4; {store}.64 [R6], R2; {store} [R6+8], R0; {load}.64 R4, [R6]; LDG.E R16, [R4]"
        );
        let case = with_buffer(compute(&body, [[0], [2]], |[at]| [10 + at]), 0x2_0000_0000, &[10, 11, 12], &[]);
        assert_eq!((reflection(&case).storage_buffers.len(), reflection(&case).page_table), (2, None));
        passes(&case);
    }
}

#[test]
fn a_spill_that_may_be_overwritten_is_not_traced() {
    let body = ".shared_bytes 32; SHL R6, R0, 3
        MOV R2, c[0][0x320]; MOV R3, c[0][0x324]; STS.64 [R6], R2; STS.U8 [R1], RZ
        MOV R2, c[0][0x330]; MOV R3, c[0][0x334]; STS.64 [R6], R2; LDS.64 R4, [R6]; LDG.E R16, [R4]";
    let case = with_buffer(compute(body, [[0, 16], [1, 20]], |_| [22]), 0x2_0000_0000, &[11], &[]);
    passes(&with_buffer(case, 0x3_0000_0000, &[22], &[]));
}

#[test]
fn an_index_reaches_every_buffer_of_the_drivers_table() {
    let again = "IADD R0, R0, -1; ISETP.GE P0, R0, RZ; @P0 BRA top";
    for pointer in [
        "SHL R1, R0, 4; LDC.64 R2, c[0][R1+0x320]".into(),
        "ISCADD R1, R0, 0x320, 4; LDC.64 R2, c[0][R1]".into(),
        "XMAD R1, R0, 16, RZ; LDC.64 R2, c[0][R1+0x320]".into(),
        format!("MOV R1, RZ; top: LDC.64 R2, c[0][R1+0x320]; IADD R1, R1, 16; {again}"),
        // Nothing shows this stride.
        "LDC.64 R2, c[0][R1+0x320]".into(),
    ] {
        let rows = (0..12).map(|buffer| [buffer, 16 * buffer]);
        let case = compute(&format!("{pointer}; LDG.E R16, [R2]"), rows, |[buffer, _]| [100 + buffer]);
        let with = |case, buffer: u32| with_buffer(case, u64::from(2 + buffer) << 32, &[100 + buffer], &[]);
        passes(&about((0..12).fold(case, with), &pointer));
    }
}

#[test]
fn a_choice_of_two_offsets_binds_two_buffers() {
    let body = "ISETP.EQ P0, R0, 1; MOV R1, 0x320; @P0 MOV R1, 0x340; LDC.64 R2, c[0][R1]; LDG.E R16, [R2]";
    let with = |case, buffer: u32| with_buffer(case, u64::from(2 + buffer) << 32, &[100 + buffer], &[]);
    let case = (0..6).fold(compute(body, [[0], [1]], |[second]| [100 + 2 * second]), with);
    assert_eq!(reflection(&case).storage_buffers.len(), 3);
    passes(&case);
}

#[test]
fn a_misaligned_buffer_is_bound_from_further_back() {
    let body = "IADD R2.CC, R0, c[0][0x320]; IADD.X R3, RZ, c[0][0x324]; LDG.E R16, [R2]; STG.E [R2], R0";
    let case = with_buffer(compute(body, [[0], [8]], |[at]| [10 + at / 4]), 0x2_0000_0ffc, &[10, 11, 12], &[0, 11, 8]);
    let alignments: Vec<_> = reflection(&case).storage_buffers.iter().map(|buffer| buffer.alignment).collect();
    assert_eq!(alignments, [1, maxrec::Profile::desktop().storage_alignment]);
    passes(&case);
}

#[test]
fn a_guest_that_names_no_buffers_has_every_traced_one_searched() {
    let text = "S2R R0, SR_TID.X; LDG.E R4, [R0]; MOV R2, c[0][0x310]; MOV R3, c[0][0x314]; STG.E [R2], R4; EXIT";
    let (program, profile) = (program(text), maxrec::Profile::minimal());
    let translation = maxrec::Translator::new().translate(&program.request, &program.guest, &profile).unwrap();
    maxrec_tests::check_translation(&translation, &profile).unwrap();
    assert_eq!(translation.reflection.storage_buffers[0].access, maxrec::Access::READ | maxrec::Access::WRITE);
}

#[test]
fn a_base_and_a_displacement_may_overflow_together() {
    for displacement in [i32::MIN, i32::MIN + 4, -1 << 24, i32::MAX - 3] {
        let body = format!(
            "IADD R2.CC, R0, c[0][0x320]; IADD.X R3, RZ, c[0][0x324]; IADD32I R2.CC, R2, {}; IADD.X R3, R3, {}
            LD.E R16, [R2{displacement:+}], PT",
            displacement.wrapping_neg(),
            -i32::from(displacement > 0)
        );
        passes(&with_buffer(compute(&body, [[0], [8]], |[at]| [10 + at / 4]), 0x2_0000_0000, &[10, 11, 12], &[]));
    }
}

#[test]
fn a_pointer_whose_words_are_indexed_by_a_loops_counter_is_traced() {
    let body = "MOV R1, RZ; top: LDC R2, c[0][R1+0x320]; LDC R3, c[0][R1+0x324]; IADD R1, R1, 16
        IADD R0, R0, -1; ISETP.GE P0, R0, RZ; @P0 BRA top; LDG.E R16, [R2]";
    let with = |case, buffer: u32| with_buffer(case, u64::from(2 + buffer) << 32, &[100 + buffer], &[]);
    let case = (0..3).fold(compute(body, [[0], [2]], |[buffer]| [100 + buffer]), with);
    assert!(reflection(&case).page_table.is_none());
    passes(&case);
}
