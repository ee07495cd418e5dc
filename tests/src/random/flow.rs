//! Control flow that is sure to end: every way back spends some of a thread's fuel.

use maxrec_isa::{Kind, Opcode};

use super::generator::Generator;
use super::instruction::Draft;
use super::program::{Part, Statement, text};

/// The instructions that push and pop each kind of entry of the control stack.
const TOKENS: [(&str, &str); 6] =
    [("SSY", "SYNC"), ("PBK", "BRK"), ("PCNT", "CONT"), ("PRET", "RET"), ("PLONGJMP", "LONGJMP"), ("PEXIT", "EXIT")];
const CONSTANT_TARGET: &str = "c[0x1][$]";
/// Sets P6 while there is fuel.
const SPEND: &str = "IADD R9, R9, -1; ISETP.GT P6, R9, RZ";

impl Generator {
    fn label(&mut self) -> String {
        self.labels += 1;
        format!("at{}", self.labels)
    }

    /// Sets P5 from a bit of the data or of the path so far.
    pub(super) fn data_test(&mut self) -> Part {
        let source = if self.one_in(3) { self.register() } else { 8 };
        text!("LOP.AND.NZ P5, RZ, R{source}, {}", self.pick(&[1, 3]) << self.rng.u32(0..12))
    }

    /// Statements that run with entries for `pops` on the stack.
    pub(super) fn block(&mut self, pops: &[&'static str]) -> Part {
        let depth = self.pops.len();
        self.pops.extend(pops);
        let mut block = vec![vec![text!("IMAD R8, R8, 0x1235, R10; IADD R8, R8, {}", self.rng.u32(1..4096))]];
        for _ in 0..self.rng.u32(0..3) {
            block.push(match self.rng.u32(0..8) {
                0..=3 if self.constructs > 0 => self.construct(),
                0..=5 if !self.pops.is_empty() => {
                    let pop = self.pick(&self.pops.clone());
                    self.conditional(pop, None)
                }
                6 if self.one_in(4) => self.conditional("EXIT", None),
                _ => self.filler(),
            });
        }
        self.pops.truncate(depth);
        Part::Block(block)
    }

    /// A warp operation in an arm or in a loop, and another after the lanes have met again. Only the control stack
    /// says where they do, so no other construct holds one.
    pub(super) fn among_some_lanes(&mut self, draft: Draft) -> Statement {
        let (first, [other, end]) = (Part::Block(vec![self.arithmetic(draft)]), [self.label(), self.label()]);
        let [second, last] = [0; 2].map(|_| {
            let opcode = self.pick(&[Opcode::Shfl, Opcode::Vote, Opcode::Vote]);
            Part::Block(vec![self.any_arithmetic(opcode)])
        });
        match self.rng.u32(0..3) {
            0 => vec![first, last],
            1 => {
                let (test, branch) = (self.data_test(), text!("SSY {end}; @P5 BRA {other}"));
                vec![test, branch, first, text!("SYNC; {other}:"), second, text!("SYNC; {end}:"), last]
            }
            _ => vec![
                text!("PBK {end}; {other}:"),
                first,
                text!("{SPEND}; @!P6 BRK"),
                second,
                text!("BRA {other}; {end}:"),
                last,
            ],
        }
    }

    /// A flow instruction with the modifiers that change nothing here.
    fn mnemonic(&mut self, name: &str) -> String {
        let modifier = match name {
            "BRA" | "JMP" | "BRX" | "JMX" => ".LMT",
            "CAL" | "JCAL" | "PRET" => ".NOINC",
            "EXIT" => ".KEEPREFCOUNT",
            _ => "",
        };
        format!("{name}{}", if self.one_in(8) { modifier } else { "" })
    }

    /// An instruction that names a label, in its word or through a constant. `test` ends with a comma.
    fn with_target(&mut self, guard: &str, name: &str, test: &str, target: &str) -> Statement {
        let mnemonic = self.mnemonic(name);
        if name == "PEXIT" || !self.one_in(6) {
            return vec![text!("{guard}{mnemonic} {test}{target}")];
        }
        let here = self.label();
        let word = if name.starts_with('J') { target.into() } else { format!("{target} - {here} - 8") };
        vec![text!("{here}: {guard}{mnemonic} {test}{CONSTANT_TARGET}"), Part::Constants(vec![word])]
    }

    fn jump(&mut self, guard: &str, target: &str) -> Statement {
        let name = self.pick(&["BRA", "BRA", "BRA", "JMP"]);
        // The lanes agree on a branch that has no condition.
        let uniform = if guard.is_empty() && self.one_in(8) { ".U" } else { "" };
        self.with_target(guard, &format!("{name}{uniform}"), "", target)
    }

    /// A guard and a test of the condition cc_masks, of which either may be empty, after what computes them.
    fn guard_and_test(&mut self, statement: &mut Statement) -> (String, String) {
        let negation = if self.one_in(2) { "!" } else { "" };
        let guard = match self.rng.u32(0..8) {
            0 => String::new(),
            1 => format!("@{negation}P{} ", self.pick(&["0", "1", "2", "T"])),
            _ => {
                statement.push(self.data_test());
                format!("@{negation}P5 ")
            }
        };
        if !guard.is_empty() && !self.one_in(4) {
            return (guard, String::new());
        }
        if self.one_in(2) {
            statement.push(text!("IADD RZ.CC, R{}, -R{}", self.register(), self.register()));
        }
        let field = Opcode::Exit.encodings().flat_map(|it| it.fields()).find(|field| field.name() == "test");
        let Some(Kind::Choice(tests)) = field.map(|field| field.kind()) else { panic!("EXIT has a test") };
        (guard, format!("CC.{}", self.pick(tests).1))
    }

    fn conditional(&mut self, name: &str, target: Option<&str>) -> Statement {
        let mut statement = Vec::new();
        let (guard, test) = self.guard_and_test(&mut statement);
        match target {
            Some(target) => statement.extend(self.with_target(&guard, name, &separated(test), target)),
            None => statement.push(text!("{guard}{} {test}", self.mnemonic(name))),
        }
        statement
    }

    fn branch(&mut self, target: &str) -> Statement {
        let name = self.pick(&["BRA", "BRA", "BRA", "JMP"]);
        self.conditional(name, Some(target))
    }

    fn branch_back(&mut self, target: &str) -> Statement {
        let narrowed = text!("{SPEND}; PSETP.AND P6, PT, P6, {}", self.pick(&["PT", "P5", "!P5"]));
        [vec![self.data_test(), narrowed], self.jump("@P6 ", target)].concat()
    }

    /// A construct that has an instruction of the same encoding as `wanted`.
    pub(super) fn construct_with(&mut self, wanted: Draft) -> Statement {
        let in_constant = wanted.encoding.fields().any(|field| field.kind() == Kind::Constant);
        let is_wanted = |part: &Part| {
            matches!(part, Part::Text(text) if text.contains(CONSTANT_TARGET) == in_constant
                && text.split([' ', '.', '\n']).any(|word| word == wanted.encoding.mnemonic()))
        };
        loop {
            let mut attempt = Self { rng: self.rng.fork(), ..self.clone() };
            let statement = attempt.construct();
            if statement.iter().any(is_wanted) {
                *self = attempt;
                return statement;
            }
        }
    }

    fn construct(&mut self) -> Statement {
        self.constructs = self.constructs.saturating_sub(1);
        let [start, middle, end] = [0; 3].map(|_| self.label());
        let mut parts = Vec::new();
        macro_rules! add {
            ($($parts:expr),*) => {{ $(let more = $parts; parts.extend(more);)* }};
        }
        match self.rng.u32(0..12) {
            0 => add!(self.branch(&end), [self.block(&[])]),
            1 => add!(
                self.branch(&middle),
                [self.block(&[])],
                self.jump("", &end),
                [text!("{middle}:"), self.block(&[])]
            ),
            2 | 3 => {
                let (push, pop) = if self.one_in(3) { TOKENS[0] } else { self.pick(&TOKENS) };
                let guard = if push == "PEXIT" && self.one_in(3) { "@P0 " } else { "" };
                add!(self.with_target(guard, push, "", &end), self.branch(&middle));
                add!([self.block(&[pop]), text!("{pop}\n{middle}:"), self.block(&[pop]), text!("{pop}")]);
            }
            4 => add!(
                [text!("{start}:"), self.block(&[])],
                self.branch(&end),
                [self.block(&[])],
                self.branch_back(&start)
            ),
            5 => {
                add!(self.with_target("", "PBK", "", &end), [text!("{start}:"), self.block(&["BRK"])]);
                add!(self.branch_back(&start), [self.block(&["BRK"]), text!("BRK")]);
            }
            // A PCNT for each round, and one for all rounds.
            6 if self.one_in(2) => {
                add!([text!("PBK {end}\n{start}: {SPEND}; @!P6 BRK")], self.with_target("", "PCNT", "", &middle));
                add!(
                    [self.block(&["BRK", "CONT"]), text!("CONT\n{middle}:"), self.block(&["BRK"])],
                    self.jump("", &start)
                );
            }
            6 => {
                add!([text!("PBK {end}")], self.with_target("", "PCNT", "", &start));
                add!([text!("{start}: {SPEND}; @!P6 BRK"), self.block(&["BRK", "CONT"]), text!("CONT")]);
            }
            7 => {
                for _ in 0..self.rng.u32(1..3) {
                    let name = self.pick(&["CAL", "JCAL"]);
                    add!(self.with_target("", name, "", &start));
                }
                add!(self.jump("", &end), [text!("{start}:"), self.block(&["RET"]), text!("RET")]);
            }
            8 | 9 => add!(self.table(&end)),
            _ => add!(self.irreducible_loops(&end)),
        }
        parts.push(text!("{end}:"));
        parts
    }

    /// A jump through a table, to cases that may share a target or fall into the next.
    fn table(&mut self, end: &str) -> Statement {
        let cases: Vec<_> = (0..self.rng.u32(1..4)).map(|_| self.label()).collect();
        let (here, is_absolute, in_constant) = (self.label(), self.one_in(3), self.one_in(3));
        let mut statement = Vec::new();
        let (guard, test) = if self.one_in(3) { self.guard_and_test(&mut statement) } else { Default::default() };
        let index = match self.rng.u32(0..3) {
            0 => text!("IMNMX.U32 R12, R{}, 3, PT; SHL R12, R12, 2", self.register()),
            1 => text!("BFE.U32 R12, R8, 0x203; SHL R12, R12, 2"),
            _ => text!("LOP.AND R12, R8, 12"),
        };
        let (name, test) = (self.mnemonic(if is_absolute { "JMX" } else { "BRX" }), separated(test));
        let (load, target) = if in_constant { ("", CONSTANT_TARGET) } else { ("LDC R12, c[0x1][R12+$]\n", "0") };
        let entries = [0; 4].map(|_| {
            let case = cases.get(self.rng.usize(0..=cases.len())).map_or(end, String::as_str);
            if is_absolute { case.into() } else { format!("{case} - {here} - 8") }
        });
        statement.extend([
            index,
            text!("{load}{here}: {guard}{name} {test}R12, {target}"),
            Part::Constants(entries.into()),
        ]);
        for case in &cases {
            statement.extend([text!("{case}:"), self.block(&[])]);
            if !self.one_in(3) {
                statement.extend(self.jump("", end));
            }
        }
        statement
    }

    /// Blocks with branches between any two, which makes loops that overlap or have several entries.
    fn irreducible_loops(&mut self, end: &str) -> Statement {
        let labels: Vec<_> = (0..self.rng.u32(2..5)).map(|_| self.label()).collect();
        let entry = self.rng.usize(0..labels.len());
        let mut statement = vec![Part::Block(vec![self.branch(&labels[entry])])];
        for (position, label) in labels.iter().enumerate() {
            statement.extend([text!("{label}:"), self.block(&[])]);
            let branches = (0..self.rng.u32(1..3)).map(|_| match self.rng.usize(0..=labels.len()) {
                target if target <= position => self.branch_back(&labels[target]),
                target => self.branch(labels.get(target).map_or(end, String::as_str)),
            });
            statement.push(Part::Block(branches.collect()));
        }
        statement
    }
}

/// A test as it stands before another operand.
fn separated(test: String) -> String {
    if test.is_empty() { test } else { test + ", " }
}
