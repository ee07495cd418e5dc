//! Control flow is as small and as shallow as the program allows.

use std::fmt::Write;

use maxrec::ir::{Function, Op, Traits};
use maxrec::{Features, Profile, Translator};
use maxrec_cases::Case;
use maxrec_tests::{cases_in, own_cases, shared_cases};

use crate::support::{compute, passes, program};

fn ir(case: &Case) -> Function {
    let shader = case.shaders().last().unwrap();
    Translator::new().ir(&shader.request(None), &shader, &Profile::desktop()).unwrap().parse().unwrap()
}

fn depth(f: &Function) -> i32 {
    let steps = f.body().iter().map(|&value| match f[value].op {
        Op::If | Op::Loop | Op::Scope | Op::Switch => 1,
        op => -i32::from(op == Op::End),
    });
    steps.fold((0, 0), |(depth, most), step| (depth + step, most.max(depth + step))).1
}

#[test]
fn code_behind_a_branch_on_a_literal_needs_no_resources() {
    let program = program(
        ".stage fragment; .targets 0xf
        MOV R7, 2; ISETP.GT.AND P1, PT, R7, 1, PT; @P1 BRA over
        TEX R0, R2, RZ, 4, 2D, 0xf; MOV R4, c[0][0x510]; MOV R5, c[0][0x514]; RED.E.ADD [R4], R0
        over: EXIT",
    );
    let mut profile = Profile::desktop();
    profile.features -= Features::FRAGMENT_STORES;
    let reflection = Translator::new().translate(&program.request, &program.guest, &profile).unwrap().reflection;
    assert!(
        reflection.textures.is_empty()
            && reflection.storage_buffers.is_empty()
            && reflection.constant_buffers.is_empty()
    );
}

#[test]
fn no_random_program_branches_on_a_literal() {
    for (name, case) in
        [own_cases()].into_iter().chain(shared_cases()).flat_map(|folder| cases_in(&folder.join("random")))
    {
        let f = ir(&case);
        let branches = f.body().iter().filter(|&&value| f[value].traits.contains(Traits::FLOW));
        assert!(
            branches.map(|&value| f[f.operands(value)[0]].op).all(|op| !matches!(op, Op::Truth | Op::Literal)),
            "{name}"
        );
    }
}

/// Case `n` adds `n + 1`, and goes on into the next unless `breaks` says otherwise.
fn switch(cases: u32, breaks: fn(u32) -> bool) -> Case {
    let table: Vec<_> = (0..cases).map(|case| format!("case{case} - jump")).collect();
    let mut text =
        format!(".constants {}\nMOV R16, RZ; PBK done; IMNMX.U32 R2, R0, {}, PT", table.join(", "), cases - 1);
    text += "; SHL R2, R2, 2; LDC R2, c[1][R2]\njump: BRX R2, jump\n";
    (0..cases).for_each(|case| {
        writeln!(text, "case{case}: IADD R16, R16, {}; {}", case + 1, if breaks(case) { "BRK" } else { "" }).unwrap()
    });
    compute(&(text + "BRK\ndone: NOP"), (0..32).map(|lane| [lane]), |[lane]| {
        let first = lane.min(cases - 1);
        [(first..=(first..cases).find(|&case| breaks(case)).unwrap_or(cases - 1)).map(|case| case + 1).sum()]
    })
}

#[test]
fn cases_that_fall_through_do_not_nest() {
    for breaks in [|case| case % 3 == 2, |case| case % 2 == 1, |_| false] as [fn(u32) -> bool; 3] {
        passes(&switch(24, breaks));
        for cases in [24, 4096] {
            assert!(depth(&ir(&switch(cases, breaks))) <= 2, "{cases} cases");
        }
    }
}

#[test]
fn a_chain_of_comparisons_that_falls_through_does_not_nest() {
    let chain = |cases: u32| {
        let tests: String =
            (0..cases).map(|case| format!("ISETP.EQ.AND P0, PT, R0, {case}, PT; @P0 BRA case{case}\n")).collect();
        let bodies: String = (0..cases).map(|case| format!("case{case}: IADD R16, R16, {case}\n")).collect();
        compute(&format!("MOV R16, RZ\n{tests}BRA done\n{bodies}done: NOP"), (0..32).map(|lane| [lane]), |[lane]| {
            [(lane..cases).sum()]
        })
    };
    passes(&chain(20));
    assert!(depth(&ir(&chain(2000))) < 60);
}

#[test]
fn an_entry_that_is_never_popped_does_not_copy_what_follows() {
    // One path of each step runs on into the target, or branches there, and leaves the entry behind.
    for (push, pop, leave) in [("PBK", "BRK", ""), ("SSY", "SYNC", ""), ("SSY", "SYNC", "BRA next#; NOP")] {
        let steps = |count: u32| {
            let step = format!(
                "LOP.AND R1, R0, @@; ISETP.EQ.AND P0, PT, R1, RZ, PT; {push} next#; @P0 {pop}; IADD R16, R16, @@; {leave}\nnext#: NOP\n"
            );
            let text: String = (0..count)
                .map(|at| step.replace('#', &at.to_string()).replace("@@", &(1 << (at % 5)).to_string()))
                .collect();
            compute(&format!("MOV R16, RZ\n{text}"), (0..32).map(|lane| [lane]), |[lane]| [count / 5 * lane])
        };
        passes(&steps(40));
        let [short, long] = [40, 80].map(|count| ir(&steps(count)).body().len());
        assert!(long < 2 * short, "{short} instructions, then {long}");
    }
}

#[test]
fn an_entry_that_a_later_pop_takes_is_kept() {
    // Odd lanes pop the inner entry at once. Even ones reach its target with it, and so get there twice.
    let text = "MOV R16, RZ; LOP.AND R1, R0, 1; ISETP.NE.AND P0, PT, R1, RZ, PT
        PBK outer; PBK inner; @P0 BRK
        inner: IADD R16, R16, 1; BRK
        outer: NOP";
    passes(&compute(text, (0..4).map(|lane| [lane]), |[lane]| [2 - lane % 2]));
}

/// Mesa's loop analysis never ends on a counter that must pass a bound of 31 bits.
#[test]
fn a_loop_hides_no_counter_and_has_no_bound_that_a_driver_hangs_on() {
    let head = "MOV R16, RZ; PBK out; top: IADD R16, R16, 1; ISETP.GT.U32 P0, R16, R2; @P0 BRK";
    // The bound's register is used again on the way out.
    let reused = format!(
        "LOP.AND R2, R0, 3; {head}; ISETP.EQ P1, R1, R16; @P1 SHR.U32 R2, R1, 1; @P1 BRK; BRA top; out: MOV R17, R2"
    );
    let case = compute(&reused, [[3, 2], [1, 9]], |[bound, _]| [2, bound.min(1)]);
    assert!(ir(&case).to_string().lines().all(|line| !line.contains("select")));
    passes(&case);
    let halved = format!("SHR.U32 R2, R0, 1; {head}; BRA top; out: NOP");
    passes(&compute(&halved, [[0], [7]], |[twice]| [twice / 2 + 1]));
}
