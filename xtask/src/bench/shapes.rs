//! Programs of a shape and a size, as assembly text.

use std::fmt::Display;

/// A name, a size, and the program of any size.
pub(super) type Shape = (&'static str, usize, fn(usize) -> String);

const START: &str = "S2R R0, SR_TID.X; MOV R240, c[0][0x140]; MOV R241, c[0][0x144]\n";
const END: &str = "STG.E [R240], R0; EXIT\n";
const LIVE_REGISTERS: usize = 200;

fn lines<T: Display>(count: usize, line: impl Fn(usize) -> T) -> String {
    (0..count).map(|number| format!("{}\n", line(number))).collect()
}

fn program(body: impl Display) -> String {
    format!("{START}{body}{END}")
}

/// Some arithmetic that no fold removes, and a test of its result.
fn work(number: usize) -> String {
    format!("LOP.XOR R0, R0, {number}; IMUL R0, R0, R0; ISETP.LT.U32.AND P0, PT, R0, {}, PT", number + 9)
}

fn nested_branches(depth: usize) -> String {
    let opened = lines(depth, |level| format!("{}; SSY end{level}; @P0 SYNC", work(level)));
    program(opened + &lines(depth, |level| format!("SYNC; end{}: IADD R0, R0, 3", depth - 1 - level)))
}

fn nested_loops(depth: usize) -> String {
    let opened = lines(depth, |level| format!("head{level}: IADD R0, R0, 1"));
    program(opened + &lines(depth, |level| format!("{}; @P0 BRA head{}", work(level), depth - 1 - level)))
}

fn diamonds(count: usize) -> String {
    program(lines(count, |n| {
        format!("{}; @P0 BRA b{n}; IADD R0, R0, 5; BRA e{n}; b{n}: SHL R0, R0, 1; e{n}: NOP", work(n))
    }))
}

/// A body between loads and stores of many registers.
fn with_live_registers(body: String) -> String {
    let each = |access: fn(usize) -> String| lines(LIVE_REGISTERS, |index| access(index + 1));
    let loads = each(|register| format!("LDG.E R{register}, [R240+{}]", 4 * register));
    program(loads + &body + &each(|register| format!("STG.E [R240+{}], R{register}", 4 * register)))
}

fn loops_with_live_registers(count: usize) -> String {
    let updates = |n: usize| lines(20, |index| format!("IADD R{0}, R{0}, R0", 1 + (20 * n + index) % LIVE_REGISTERS));
    with_live_registers(lines(count, |n| format!("head{n}: {}{}; @P0 BRA head{n}", updates(n), work(n))))
}

fn jump_table(entries: usize) -> String {
    // Each arm is a bundle: a scheduling word and three instructions.
    let arms = lines(entries, |n| format!("IADD R0, R0, {n}; IMUL R0, R0, R0; SYNC"));
    program(format!("SSY end; IMNMX.U32 R1, R0, {}, PT; SHL R1, R1, 5; NOP; NOP; BRX R1, 0\n{arms}end: ", entries - 1))
}

fn calls(count: usize) -> String {
    let functions = lines(count / 4, |n| format!("f{n}: {}; @P0 RET; IADD R0, R0, 7; RET", work(n)));
    program(lines(count, |n| format!("CAL f{}", n % (count / 4)))) + &functions
}

/// Each is measured at its size and at ten times that.
pub(super) const GROWING: [Shape; 6] = [
    ("nested branches", 40, nested_branches),
    ("nested loops", 80, nested_loops),
    ("blocks", 1000, diamonds),
    ("loops with 200 live registers", 100, loops_with_live_registers),
    ("jump table", 400, jump_table),
    ("calls", 500, calls),
];

/// Each is built to take far more time or memory than its length.
pub(super) const BOMBS: [Shape; 14] = [
    ("calls that double at each level", 60, |levels| {
        program("CAL f0\n")
            + &lines(levels, |n| format!("f{n}: CAL f{0}; CAL f{0}; RET", n + 1))
            + &format!("f{levels}: RET")
    }),
    ("calls that double, around soft floats", 18, |levels| {
        let leaf = lines(20, |_| "DFMA.RM R0, R0, R0, R0");
        program("CAL f0\n")
            + &lines(levels - 4, |n| format!("f{n}: CAL f{0}; CAL f{0}; RET", n + 1))
            + &format!("f{}: {leaf}RET", levels - 4)
    }),
    ("a stack that grows in a loop", 1, |_| program("head: PRET end; @P0 BRA head; end: @P1 RET\n")),
    ("a stack that branches as it grows", 1, |_| {
        program("head: @P0 BRA b; PRET b; BRA c; b: PRET end; c: @P1 BRA head; end: @P2 RET\n")
    }),
    ("a dense irreducible graph", 30_000, |count| {
        program(lines(count, |n| {
            format!("b{n}: {}; @P0 BRA b{}; @P1 BRA b{}", work(n), n * 7919 % count, (n * n + 1) % count)
        }))
    }),
    ("a chain that is entered at both ends", 50_000, |links| {
        program(format!("@P0 BRA b{links}; b0: NOP\n") + &lines(links, |n| format!("b{}: @P1 BRA b{n}", n + 1)))
    }),
    ("a huge jump table", 1, |_| program("IMNMX.U32 R1, R0, 0x7ffff, PT; SHL R1, R1, 3; BRX R1, 0\n")),
    ("many full jump tables", 20_000, |count| {
        program(lines(count, |_| "LOP.AND R1, R0, 0xfff; SHL R1, R1, 31; SHL R1, R1, 1; @P0 BRX R1, 0"))
    }),
    ("branches into a long chain", 100_000, |count| {
        program(lines(count, |n| format!("@P0 BRA b{n}")) + &lines(count, |n| format!("b{n}: IADD R0, R0, 1")))
    }),
    ("many exits with many live registers", 100_000, |count| {
        let updates = lines(LIVE_REGISTERS, |n| format!("IADD R{0}, R{0}, R0", n + 1));
        with_live_registers(format!("head: {updates}{}BRA head; end: NOP\n", lines(count, |_| "@P0 BRA end")))
    }),
    ("computed attributes", 100_000, |count| {
        ".stage vertex; .inputs 0x80..0x27c\n".to_owned()
            + &lines(count, |_| "ALD.128 R0, a[R0]")
            + "AST a[0x70], R0; EXIT"
    }),
    ("handles that cannot be traced", 200_000, |count| {
        program(lines(count, |_| "TXQ.B R0, R0, TEX_HEADER_DIMENSION, 0, 0xf"))
    }),
    ("700,000 predicated stores", 700_000, |count| program(lines(count, |n| format!("@P{} STG.E [R240], R0", n % 2)))),
    ("600,000 ordinary instructions", 75_000, diamonds),
];
