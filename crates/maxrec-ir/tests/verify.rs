//! The verifier rejects an example of each invariant that it lists.

#![cfg(test)]

use maxrec_interface::Stage;
use maxrec_ir::{Build, Function, Op, Traits, Value, verify};

/// Each example has its lines between bars, and a star on the line to blame.
#[track_caller]
fn assert_rejects(examples: &[(&str, &str)]) {
    for (example, reason) in examples {
        let line = 1 + example.split('|').position(|line| line.contains('*')).unwrap();
        let error = example.replace('*', "").replace('|', "\n").parse::<Function>().map(drop).unwrap_err();
        assert!(error.line == line && error.reason.contains(reason), "{example}: {error}");
    }
}

#[test]
fn the_body_holds_each_instruction_once_and_no_literal() {
    let reason_after = |damage: fn(&mut Function)| {
        let mut function = Function::new(Stage::Compute);
        function.barrier();
        function.ret();
        assert_eq!(verify(&function), Ok(()));
        damage(&mut function);
        verify(&function).unwrap_err().reason
    };
    let twice = |function: &mut Function| {
        let first = function.body()[0];
        function.body_mut().insert(0, first);
    };
    assert_eq!(reason_after(twice), "it stands in the body twice");
    assert_eq!(reason_after(|it| it.body_mut().insert(0, Value::ZERO)), "a literal stands in the body");
    assert_eq!(reason_after(|it| it.body_mut()[0] = Value::from_index(99)), "a value belongs to another function");
    assert_eq!(reason_after(|it| it.set_traits(Traits::empty())), "the function's traits leave it out");
}

#[test]
fn an_error_names_the_instruction_and_its_address() {
    let mut function = Function::new(Stage::Compute);
    function.barrier();
    function.address = 0x28;
    function.build(Op::Not, [Value::TRUE, Value::NONE, Value::NONE], 0);
    assert_eq!(
        verify(&function).unwrap_err().to_string(),
        "instruction 1 of the body (not, from address 0x28): an operand has the wrong type"
    );
}

#[test]
fn operands_and_immediates_follow_the_table() {
    assert_rejects(&[
        ("*%a = iadd 1 | ret", "an operand is missing"),
        ("*%a = iadd 1, true | ret", "wrong type"),
        ("%a = vector 1, 2 | *%b = fadd %a, 1 | ret", "wrong type"),
        ("*%a = vector 1 | ret", "wrong number"),
        ("%a = lane | *%b = address 0, %a [shared] | ret", "must be a literal"),
        ("*%a = constant [c18+0x0] | ret", "out of range"),
        ("*%a = texture [0] | ret", "out of range"),
        ("*%a = element 0 [0] | ret", "out of range"),
        ("*%a = get_flag [0] | ret", "out of range"),
        ("%a = vector 1, 2 | *%b = extract %a [4] | ret", "out of range"),
    ]);
}

#[test]
fn constructs_nest_and_end() {
    assert_rejects(&[
        ("*end | ret", "no construct to close"),
        ("scope | *ret", "outside all constructs"),
        ("*barrier", "must end with a terminator"),
        ("scope | *or_else | end | ret", "no construct has room"),
        ("if_then true | or_else | *or_else | end | ret", "no construct has room"),
        ("switch 0, 1, 1 [1] | *end | ret", "lacks arms"),
        ("if_then true | *leave | end | ret", "nothing to leave"),
        ("scope | *again | end | ret", "no loop"),
        ("scope | leave | *barrier | end | ret", "follows a terminator"),
        ("repeat | end | *ret", "unreachable"),
    ]);
}

#[test]
fn labelled_blocks_count_up_and_end_with_their_jumps() {
    assert_rejects(&[
        ("label [0] | jump [1] | *label [2] | ret", "count up"),
        ("label [0] | scope | *jump [0] | end | ret", "in a construct"),
        ("label [0] | barrier | *label [1] | ret", "no terminator"),
        ("label [0] | jump_if true [0] | *barrier | ret", "follows a block's jumps"),
        ("label [0] | reconverge [0] | *barrier | ret", "follows the end"),
        ("label [0] | *jump [1]", "no such label"),
    ]);
}

#[test]
fn phis_follow_their_merge_with_an_operand_for_each_edge() {
    assert_rejects(&[
        ("if_then true | end | barrier | *%a = phi 1, 2 | ret", "must follow its merge"),
        ("if_then true | end | *%a = phi 1, 2, 3 | ret", "one operand for each edge"),
        ("repeat | %a = phi 1, 2 | again_if true | leave_if true | *end | ret", "one operand for each edge"),
    ]);
}

#[test]
fn a_definition_dominates_its_uses() {
    assert_rejects(&[
        ("*%a = not %b | %b = lane | ret", "not defined before"),
        ("if_then true | %a = lane | end | *%b = not %a | ret", "does not dominate"),
        ("if_then true | %a = lane | or_else | *%b = not %a | end | ret", "does not dominate"),
        ("scope | leave_if true | %a = lane | end | *%b = not %a | ret", "does not dominate"),
        ("if_then true | %a = lane | end | *%b = phi 0, %a | ret", "does not dominate"),
        ("label [0] | %a = lane | jump [1] | label [1] | *%b = not %a | ret", "does not dominate"),
    ]);
}
