//! Bad input gives an error that names the cause and the address.

use maxrec::{ErrorKind, Features, Limit, Limits, Profile, Stage, Translator};
use maxrec_cases::Program;

use crate::support::{on_a_small_stack, program};

type Field = fn(&mut Limits) -> &mut u32;

#[track_caller]
fn refusal_on(profile: &Profile, program: &Program) -> maxrec::Error {
    on_a_small_stack(|| Translator::new().translate(&program.request, &program.guest, profile).map(drop).unwrap_err())
}

#[track_caller]
fn message(program: &Program) -> String {
    refusal_on(&Profile::desktop(), program).to_string()
}

#[test]
fn a_malformed_program_is_refused_at_the_instruction() {
    for (text, expected) in [
        ("NOP; .word 0xffffffffffffffff; EXIT", "at address 0x10: unknown instruction 0xffffffffffffffff"),
        ("NOP; @P0 BRA 0x1008; EXIT", "at address 0x10: control leaves the program, to address 0x1008"),
        ("BRA -0x18", "at address 0x8: control leaves the program, to address -0x18"),
        ("BRA 0x14; EXIT; EXIT", "at address 0x8: control leaves the program, to address 0x14"),
        ("NOP; NOP; NOP", "at address 0x18: control leaves the program, to address 0x28"),
        ("NOP; NOP; @P0 EXIT", "at address 0x18: control leaves the program, to address 0x28"),
        ("NOP; SYNC", "at address 0x10: invalid SYNC: the control stack has no entry for it"),
        ("SSY end; BRK; end: EXIT", "at address 0x10: invalid BRK: the control stack has no entry for it"),
        ("NOP; NOP; NOP; RTT; EXIT", "at address 0x28: unsupported RTT: only system code uses it"),
        ("NOP; IPA R0, a[0x80]; EXIT", "at address 0x10: invalid IPA: "),
        ("NOP; MUFU.FUNCTION=15 R0, R0; EXIT", "at address 0x10: invalid MUFU: "),
        ("TEX.LLA.DC R0, R0, R4, 8, 3D, 1; EXIT", "at address 0x8: invalid TEX: a 3D texture has no depths to compare"),
        ("S2R R0, SR_TID.X; BRX R0, 0; EXIT", "at address 0x10: unsupported BRX: its targets cannot be found"),
    ] {
        let message = message(&program(text));
        assert!(message.starts_with(expected), "{text}: {message}");
    }
}

#[test]
fn a_malformed_header_or_request_is_refused() {
    let vertex = program(".stage vertex; EXIT");
    let changed = |change: fn(&mut Program)| {
        let mut program = vertex.clone();
        change(&mut program);
        message(&program)
    };
    assert_eq!(changed(|it| it.guest.code.truncate(79)), "bad program header: it is shorter than 80 bytes");
    assert_eq!(changed(|it| it.request.address = u32::MAX), "bad program header: it is shorter than 80 bytes");
    assert_eq!(changed(|it| it.guest.code[1] = 0xff), "bad program header: it names no stage");
    assert!(changed(|it| it.guest.code.truncate(80)).ends_with("control leaves the program, to address 0x8"));
    assert_eq!(
        changed(|it| it.request.stage = Stage::Fragment),
        "a fragment program was requested, but the header is that of a vertex program"
    );
    let mut compute = program("EXIT");
    compute.request.launch.workgroup_size = [1, 1, 65];
    assert_eq!(message(&compute), "bad request: a workgroup has at most 64 invocations along z");
    compute.request.launch.workgroup_size = [1 << 16, 1 << 16, 1];
    assert_eq!(message(&compute), "bad request: a workgroup must have from 1 to 1024 invocations");
}

#[test]
fn a_missing_feature_is_named_with_the_instruction_that_needs_it() {
    for (feature, body, address) in [
        (Features::DEVICE_ADDRESSES, "NOP; IPA.PASS R0, a[0x70]; LDG.E R0, [R0]", 0x18),
        (Features::CUBE_ARRAY, "TEX R0, R0, RZ, 8, ARRAY_CUBE, 1", 0x8),
    ] {
        let mut profile = Profile::desktop();
        profile.features -= feature;
        let error =
            refusal_on(&profile, &program(&format!(".stage fragment; .targets 0xf; .inputs 0x70; {body}; EXIT")));
        assert_eq!((error.kind(), error.address()), (&ErrorKind::MissingFeature(feature), Some(address)));
        assert!(error.to_string().ends_with(&format!("the host lacks {feature}")));
    }
}

#[test]
fn each_limit_of_a_request_admits_just_what_it_says() {
    let table = ".constants 0, 0, 0, 0, 0; IMNMX.U32 R0, R0, 4, PT; SHL R0, R0, 2; LDC R0, c[1][R0]; BRX R0, 0; EXIT";
    let limits: [(_, Field, _, _, _); 4] = [
        (Limit::CodeBytes, |it| &mut it.code_bytes, "NOP; NOP; NOP; NOP; EXIT", 0x38, 0x28),
        (Limit::Instructions, |it| &mut it.instructions, "CAL sub; CAL sub; EXIT; sub: NOP; RET", 7, 0x18),
        (Limit::StackDepth, |it| &mut it.stack_depth, "SSY end; PBK end; SSY end; end: EXIT", 3, 0x18),
        (Limit::JumpTable, |it| &mut it.jump_table, table, 5, 0x28),
    ];
    for (limit, field, text, enough, address) in limits {
        let mut program = program(text);
        *field(&mut program.request.limits) = enough;
        Translator::new().translate(&program.request, &program.guest, &Profile::desktop()).unwrap();
        let too_little = enough - if limit == Limit::CodeBytes { 8 } else { 1 };
        *field(&mut program.request.limits) = too_little;
        assert_eq!(
            message(&program),
            format!("at address {address:#x}: the program is past the limit of {too_little} {limit}")
        );
    }
}

#[track_caller]
fn assert_past(limit: Limit, program: &Program) {
    let error = refusal_on(&Profile::desktop(), program);
    assert!(matches!(error.kind(), ErrorKind::Limit(found, _) if *found == limit), "{error}");
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

#[test]
fn endless_recursion_and_calls_that_multiply_are_refused() {
    assert_past(Limit::StackDepth, &program("again: @P0 RET; CAL again; RET"));
    let calls = lines(40, |level| format!("f{level}: CAL f{0}; CAL f{0}; RET", level + 1));
    let mut program = program(&(calls + "f40: RET"));
    program.request.limits.instructions = 10_000;
    assert_past(Limit::Instructions, &program);
}

#[test]
fn constructs_that_nest_too_deep_are_refused() {
    let heads = lines(1100, |level| format!("head{level}: IADD R0, R0, 1"));
    let tails = lines(1100, |level| format!("@P0 BRA head{}", 1099 - level));
    assert_past(Limit::Nesting, &program(&format!("{heads}{tails}EXIT")));
}

#[test]
fn too_many_textures_are_refused() {
    let reads = lines(1025, |word| format!("TEX R0, R0, RZ, {word}, 2D, 3"));
    assert_past(Limit::Resources, &program(&format!(".stage fragment; .targets 0xf; {reads} EXIT")));
}

#[test]
fn a_tangle_of_loops_with_several_entries_is_refused() {
    // A chain that can be entered at both ends and walked both ways.
    let chain = lines(4000, |link| format!("link{}: @P1 BRA link{link}", link + 1));
    assert_past(Limit::Work, &program(&format!("@P0 BRA link4000; link0: NOP; {chain} EXIT")));
}

#[test]
fn a_jump_table_too_long_for_spirv_is_refused() {
    let targets = lines(40_000, |_| "EXIT".into());
    let mut program = program(&format!(
        "S2R R0, SR_TID.X; IMNMX.U32 R0, R0, 39999, PT; SHL R0, R0, 3; BRX R0, 0; {targets}{targets}"
    ));
    program.request.limits.jump_table = 40_000;
    assert_past(Limit::Cases, &program);
}

#[test]
fn the_work_bounds_a_jump_table_before_it_is_listed() {
    let mut program = program("S2R R0, SR_TID.X; LOP32I.AND R0, R0, 0x7fffffff; BRX R0, 0; EXIT");
    program.request.limits.jump_table = u32::MAX;
    assert_past(Limit::Work, &program);
}

#[test]
fn more_ways_into_a_point_than_a_phi_can_list_are_refused() {
    let exits = lines(33_000, |_| "IADD R0, R0, R0; @P0 BRK".into());
    let text = format!("S2R R0, SR_TID.X; ISETP.EQ P0, R0, 1; PBK end; {exits} BRK; end: STL [R0], R0; EXIT");
    assert_past(Limit::InstructionWords, &program(&text));
}

#[test]
fn a_module_with_more_ids_than_spirv_allows_is_refused() {
    // Each read takes an id for its pointer, its value and its cast.
    let reads = lines(300, |_| "LDL R0, [R0]; FADD R0, R0, R0".into());
    let calls = lines(12, |level| format!("f{level}: CAL f{0}; CAL f{0}; RET", level + 1));
    let mut program = program(&format!(".local_bytes 64; CAL f0; STL [RZ], R0; EXIT; {calls} f12: {reads} RET"));
    (program.request.limits.instructions, program.request.limits.work) = (u32::MAX, u32::MAX);
    assert_past(Limit::Ids, &program);
}

#[test]
fn the_limits_on_memory_and_resources_admit_just_what_they_say() {
    let text = ".local_bytes 64; .shared_bytes 32; TEX.LZ R0, R0, RZ, 1, 2D, 1; TEX.LZ R0, R0, RZ, 2, 2D, 1; STL [R0], R0; EXIT";
    let limits: [(_, Field, _); 3] = [
        (Limit::LocalBytes, |it| &mut it.local_bytes, 64),
        (Limit::SharedBytes, |it| &mut it.shared_bytes, 32),
        (Limit::Resources, |it| &mut it.resources, 2),
    ];
    for (limit, field, enough) in limits {
        let mut program = program(text);
        *field(&mut program.request.limits) = enough;
        Translator::new().translate(&program.request, &program.guest, &Profile::desktop()).unwrap();
        *field(&mut program.request.limits) = enough - 1;
        assert_eq!(*refusal_on(&Profile::desktop(), &program).kind(), ErrorKind::Limit(limit, enough - 1));
    }
}

#[test]
fn work_that_runs_out_in_any_pass_leaves_the_translator_as_new() {
    let mut program = program(
        "S2R R0, SR_TID.X; @P0 BRA b; a: TEX.B.LZ R0, R0, R0, 2D, 1; b: SHFL.IDX PT, R0, R0, R0, 31; DFMA.RM R0, R0, R0, R0
        ISETP.LT.AND P1, PT, R0, 9, PT; @P1 BRA a; STG.E [R0], R0; EXIT",
    );
    let mut profile = Profile::desktop();
    profile.subgroup_size = 8;
    let (mut translator, whole) = (Translator::new(), program.request.clone());
    let expected = translator.translate(&whole, &program.guest, &profile).unwrap();
    let refused = (0..).take_while(|&work| {
        program.request.limits.work = work;
        let Err(error) = translator.translate(&program.request, &program.guest, &profile) else { return false };
        assert_eq!(*error.kind(), ErrorKind::Limit(Limit::Work, work));
        assert!(translator.translate(&whole, &program.guest, &profile).as_ref() == Ok(&expected));
        true
    });
    assert!(refused.count() > 300);
}
