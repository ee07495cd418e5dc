//! Jump tables, early culling, stale stack entries and the end of a program.

use maxrec::{ApproximationKind, Profile, Translator};

use crate::support::{compute, count, fragment, kinds, passes, program, reports, smooth};

#[test]
fn a_jump_table_has_one_entry_more_than_its_bound() {
    let body = ".constants 0xbad, first - start, second - start, first - start, third - start, other - start
        start: MOV R16, 100; PBK done; IADD R1, R0, -2
        IMNMX.U32 R1, R1, 4, PT; SHL R1, R1, 2; LDC R1, c[1][R1+4]; BRX R1, start
        first: IADD R16, R16, 1
        second: IADD R16, R16, 20; BRK
        third: MOV R16, R0; BRK
        other: MOV R16, 7; BRK
        done:";
    let case = compute(body, [0, 1, 2, 3, 4, 5, 6, 7, 1 << 31, !0].map(|a| [a]), |[a]| match a {
        2 | 4 => [121],
        3 => [120],
        5 => [5],
        _ => [7],
    });
    assert!(!reports(&case, ApproximationKind::BranchTargets));
    passes(&case);
}

#[test]
fn a_jump_table_is_found_past_instructions_without_a_result_and_high_in_its_buffer() {
    for between in ["FCHK P0, R2, R3", "CCTL.IVALL [RZ]", "VOTE.VTG.R 0x0", "SAM; RAM"] {
        let mut program = program(&format!("LDC R0, c[1][-0x8000]; {between}; BRX R0, next; next: EXIT"));
        program.guest.constants.push((maxrec::ConstantWord { slot: 1, offset: 0x8000 }, vec![0]));
        let result = maxrec::Translator::new().translate(&program.request, &program.guest, &maxrec::Profile::desktop());
        let reports = result.expect(between).reflection.approximations;
        assert!(reports.iter().all(|it| it.kind != ApproximationKind::BranchTargets), "{between}");
    }
}

#[test]
fn a_jump_table_is_found_along_every_path() {
    // The table is read before an arm that reuses its register, and a case goes round again with another value.
    let body = "
        .constants first - start, second - start
        start: MOV R16, 0; PBK done; IMNMX.U32 R2, R0, 1, PT; SHL R2, R2, 2; LDC R2, c[1][R2]
        ISETP.NE P0, R0, 5; @P0 BRA branch
        I2F.F32.U32 R2, R0; MOV R16, 50; BRK
        branch: BRX R2, start
        first: IADD R16, R16, 1; MOV32I R2, third - start; BRA branch
        second: IADD R16, R16, 20; BRK
        third: IADD R16, R16, 300; BRK
        done:";
    let case = compute(body, [0, 1, 5].map(|a| [a]), |[a]| [[301, 20, 0, 0, 0, 50][a as usize]]);
    assert!(!reports(&case, ApproximationKind::BranchTargets));
    passes(&case);
}

#[test]
fn an_indirect_branch_that_may_miss_a_target_is_reported() {
    for (choice, may_miss) in [
        ("MOV R3, 0; @P0 MOV R3, 8", false),
        ("MOV R3, 0; LDC R2, c[3][0]; @P0 EXIT", false),
        ("join: MOV R3, 0; @P0 BRA join; MOV R3, 8", false),
        ("MOV R3, 0; @P0 BRA join; MOV R3, 8; join: NOP", false),
        ("MOV R3, 0; CAL callee", false),
        ("MOV R3, 0; @P0 BRA join; S2R R3, SR_TID.X; join: NOP", true),
        ("MOV R3, 0; LDC.64 R2, c[3][0]", true),
        ("MOV R3, 8; MOV R3, 0, 1", true),
        ("IMNMX R3, R0, 1, PT; SHL R3, R3, 3", true),
    ] {
        let text = format!("{choice}; BRX R3, near; callee: MOV R3, 8; RET; near: NOP; NOP; NOP; NOP; EXIT");
        let shader = program(&text);
        let translation = Translator::new().translate(&shader.request, &shader.guest, &Profile::desktop()).unwrap();
        assert_eq!(kinds(&translation).contains(&ApproximationKind::BranchTargets), may_miss, "{choice}");
    }
}

#[test]
fn early_culling_never_exits() {
    let mut case = fragment(".perspective 0x80; IPA.PASS R4, a[0x7c]; MUFU.RCP R4, R4; IPA R0, a[0x80], R4", |x, y| {
        [smooth(x, y, 0), 0.0, 0.0, 0.0]
    });
    case.programs[0] = program(
        ".stage vertex; .inputs 0x80..0x9c; .outputs 0x70..0x8c
        ALD.128 R0, a[0x80]; AST.128 a[0x70], R0
        S2R R4, SR_WSCALEFACTOR_XY; S2R R5, SR_WSCALEFACTOR_Z; FMUL R4, R4, R3; FMUL R5, R5, R3
        FSETP.LT.AND P0, PT, R0, -R4, PT; FSETP.GT.AND P1, PT, R0, R4, PT; FSETP.GT.AND P2, PT, R2, R5, PT
        VOTE.VTG.R 0x111111; EXIT CC.FCSM_TR; BRA CC.FCSM_TR, culled
        CSETP.FCSM_TR P3, PT, CC; @P3 EXIT
        ALD.128 R0, a[0x90]; AST.128 a[0x80], R0
        culled: EXIT",
    );
    passes(&case);
    case.programs.pop();
    assert_eq!(count(&case, "fmul"), [0, 0]);
}

#[test]
fn what_follows_the_last_exit_changes_nothing() {
    let translate = |padding: usize, tail: &str| {
        let text =
            format!(".stage vertex; .outputs 0x70..0x7c; {} AST.128 a[0x70], R0; EXIT; {tail}", "NOP;".repeat(padding));
        let program = program(&text);
        Translator::new().translate(&program.request, &program.guest, &Profile::desktop()).unwrap()
    };
    for padding in 0..3 {
        // In a group's first slot, the branch names the scheduling word before it.
        let own = if padding == 1 { ".word 0xe2400fffff07000f" } else { ".word 0xe2400fffff87000f" };
        for tail in [own, &format!("{own}; NOP; NOP; .word 0"), ".word 0", ".word 0xffffffffffffffff"] {
            assert_eq!(translate(padding, tail), translate(padding, ""), "{tail}");
        }
    }
}

#[test]
fn a_program_runs_with_the_branch_to_itself_and_without() {
    for tail in ["", "; end: BRA end; NOP; .word 0"] {
        let mut case = fragment("", |_, _| [1.0, 2.0, 0.0, 0.0]);
        case.programs[1] =
            program(&format!(".stage fragment; .targets 0xf; MOV32I R0, 1.0f; MOV32I R1, 2.0f; EXIT{tail}"));
        passes(&case);
    }
}

#[test]
fn a_backward_branch_may_leave_entries_on_the_stack() {
    // Each odd round leaves its SSY behind, and BRK drops them all.
    let body = "MOV R16, RZ; PBK done
        top: ISETP.EQ.AND P0, PT, R0, RZ, PT; @P0 BRK
        IADD R0, R0, -1; SSY joined
        LOP.AND.NZ P1, RZ, R0, 1; @!P1 SYNC
        IADD R16, R16, R0; BRA top
        joined: IADD R16, R16, 1000; BRA top
        done:";
    let sum = |[rounds]: [u32; 1]| [(0..rounds).map(|left| if left % 2 == 1 { left } else { 1000 }).sum()];
    passes(&compute(body, (0..12).map(|rounds| [rounds]), sum));
}
