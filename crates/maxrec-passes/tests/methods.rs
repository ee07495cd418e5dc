//! The passes as methods, on a few lines of IR with the names that the first release had. Bars part the lines.

#![cfg(test)]

use maxrec_interface::{Access, AttributeType, ConstantWord, ErrorKind, Features, Handle, Profile, Request, Snapshot};
use maxrec_ir::{Function, verify};
use maxrec_passes::{Folding, Passes};

#[track_caller]
fn parse(text: &str) -> Function {
    text.replace('|', "\n").parse().unwrap()
}

/// Runs a pass, and compares the instructions that it leaves with `expected`, whatever their names.
#[track_caller]
fn assert_gives(text: &str, pass: impl FnOnce(&mut Passes, &mut Function), expected: &str) -> Function {
    let mut function = parse(text);
    pass(&mut Passes::new(), &mut function);
    verify(&function).unwrap();
    let printed = function.to_string();
    let fields = printed.lines().filter(|line| line.starts_with('.')).collect::<Vec<_>>().join("|");
    assert_eq!(printed, parse(&format!("{fields}|{expected}")).to_string());
    function
}

#[test]
fn apply_state_converts_and_replaces_attributes() {
    let mut request = Request::default();
    let state = &mut request.state;
    (state.attribute_types[0], state.attribute_types[1]) = (AttributeType::SignedScaled, AttributeType::Disabled);
    assert_gives(
        r#".stage "vertex" | %a = input [generic0.0] | %b = input [generic1.3] | %c = fadd %a, %b | ret"#,
        |passes, function| assert!(passes.apply_state(function, &request, &Snapshot::default()).unwrap()),
        "%a = input [generic0.0] | %float = s_to_f %a | %c = fadd %float, 0x3f800000 | ret",
    );
}

#[test]
fn structure_makes_a_diamond_an_if() {
    assert_gives(
        "label [0] | %c = get_flag [288] | jump_if %c [1] | jump [2]
        label [1] | set 1 [0] | jump [3]
        label [2] | set 2 [0] | jump [3]
        label [3] | barrier | ret",
        |passes, function| passes.structure(function).unwrap(),
        "%c = get_flag [288] | if_then %c | set 1 [0] | or_else | set 2 [0] | end | barrier | ret",
    );
}

#[test]
fn rewrite_ssa_places_phis_only_for_live_variables_that_differ() {
    assert_gives(
        "%c = input_flag [front_facing.0] | set 5 [2]
        if_then %c | set 1 [0] | set 3 [1] | or_else | set 2 [0] | set 4 [1] | end
        %a = get [0] | %b = get [2] | %never_set = get [3] | %all = vector %a, %b, %never_set | ret",
        |passes, function| passes.rewrite_ssa(function, Folding::Off).unwrap(),
        "%c = input_flag [front_facing.0] | if_then %c | end | %a = phi 1, 2 | %all = vector %a, 5, 0 | ret",
    );
}

#[test]
fn fold_does_as_much_as_it_is_asked() {
    let text = "%a = lane | %one = isub 3, 2 | %b = imul %a, %one | store_output %b [generic0.0] | ret";
    for (folding, expected) in [
        (Folding::Off, text),
        (Folding::Constants, "%a = lane | %b = imul %a, 1 | store_output %b [generic0.0] | ret"),
        (Folding::All, "%a = lane | store_output %a [generic0.0] | ret"),
    ] {
        assert_gives(text, |passes, function| passes.fold(function, folding), expected);
    }
}

#[test]
fn remove_dead_code_removes_cycles_and_keeps_effects() {
    assert_gives(
        "%p = element 0 [shared] | %unread = load %p
        repeat | %i = phi 0, %next | %next = iadd %i, 1 | %old = atomic %p, 1 | %c = ieq %old, 9 | leave_if %c | end | ret",
        Passes::remove_dead_code,
        "%p = element 0 [shared] | repeat | %old = atomic %p, 1 | %c = ieq %old, 9 | leave_if %c | end | ret",
    );
}

#[test]
fn trace_resources_finds_a_buffer_and_a_texture() {
    let head = "%low = constant [c0+0x310] | %high = constant [c0+0x314] | %at = lane | %sum = iadd %low, %at
        %handle = constant [c2+0x20]";
    let function = assert_gives(
        &format!("{head} | %p = global_address %sum, %high, 8 | store %p, 1 | %t = find_texture %handle | ret"),
        |passes, function| {
            assert!(
                passes
                    .trace_resources(function, &Request::default(), &Snapshot::default(), &Profile::desktop())
                    .unwrap()
            )
        },
        &format!("{head} | %p = address %at, 8 [0] | store %p, 1 | %t = texture [0] | ret"),
    );
    assert_eq!(function.program.storage_buffers[0].pointer, ConstantWord { slot: 0, offset: 0x310 });
    assert_eq!(function.program.textures[0].handle, Handle::word(ConstantWord { slot: 2, offset: 0x20 }));
}

#[test]
fn trace_resources_takes_a_phi_as_an_index_where_lists_outnumber_values() {
    let (breaks, zeros) = ("leave_if %c |".repeat(32), ", 0".repeat(32));
    let mut function = parse(&format!(
        "%c = input_flag [front_facing.0] | scope | {breaks} end | %other = phi 1{zeros} | %offset = phi 4{zeros}
        %handle = constant_at %offset, 0x20 [2] | %t = find_texture %handle | ret"
    ));
    let (request, guest, profile) = (Request::default(), Snapshot::default(), Profile::desktop());
    Passes::new().trace_resources(&mut function, &request, &guest, &profile).unwrap();
    assert_eq!(function.program.textures[0].array.map(|array| array.stride), Some(4));
}

#[test]
fn lower_chooses_by_the_hosts_features() {
    for (features, expected) in [(Features::DEMOTE, "demote | ret"), (Features::empty(), "kill | ret")] {
        let mut profile = Profile::desktop();
        profile.features = features;
        assert_gives(
            r#".stage "fragment" | discard | ret"#,
            |passes, function| _ = passes.lower(function, &Request::default(), &profile).unwrap(),
            expected,
        );
    }
}

#[test]
fn collect_info_binds_what_is_used() {
    let mut function = parse(
        r#".stage "compute" | %low = constant [c0+0x310] | %high = constant [c0+0x314] | %value = constant [c3+0x24]
        %p = global_address %low, %high, 0 | store %p, %value | ret"#,
    );
    let (mut passes, profile, mut request) = (Passes::new(), Profile::desktop(), Request::default());
    passes.trace_resources(&mut function, &request, &Snapshot::default(), &profile).unwrap();
    passes.lower(&mut function, &request, &profile).unwrap();
    passes.remove_dead_code(&mut function);
    (request.bindings.set, request.bindings.first) = (2, 5);
    let reflection = passes.collect_info(&function, &request, &profile).unwrap();
    let ([constants], [buffer]) = (&reflection.constant_buffers[..], &reflection.storage_buffers[..]) else {
        panic!("{reflection:?}")
    };
    assert_eq!((constants.slot, constants.bytes, constants.binding.set, constants.binding.binding), (3, 0x30, 2, 5));
    assert_eq!((buffer.access, buffer.binding.binding), (Access::WRITE, 6));
    assert!(reflection.info.writes_memory);
}

#[test]
fn a_pass_out_of_order_names_the_one_to_run_first() {
    for (text, operation, pass) in [
        ("label [0] | ret", "label", "structure"),
        ("set 1 [0] | ret", "set", "rewrite_ssa"),
        ("%t = find_texture | ret", "find_texture", "trace_resources"),
        ("%a = lane | ret", "lane", "lower"),
    ] {
        let error = Passes::new().collect_info(&parse(text), &Request::default(), &Profile::desktop()).unwrap_err();
        assert_eq!(error.kind(), &ErrorKind::PassOrder { operation, pass });
    }
}
