//! The conditions under which a value is defined and used.

use super::writer::{Code, Writer, code, lines};
use crate::random::program::{Part, Statement, text};

/// Writes code that gives a pair of registers, or the first of them, a value that is valid for its use.
pub(super) type Define<'a> = &'a dyn Fn(&mut Writer) -> Code;

fn inverse(guard: &str) -> String {
    guard.strip_prefix('!').map_or_else(|| format!("!{guard}"), Into::into)
}

impl Writer {
    /// Runs code where a guard holds: by predication, or behind a branch. Only with `rejoins` do the lanes then meet.
    fn under(&mut self, guard: &str, code: Code, rejoins: bool) -> Code {
        let (skip, end) = (inverse(guard), self.label());
        if code.iter().all(|line| !line.contains(['@', ':'])) && !self.one_in(3) {
            code.iter().map(|line| format!("@{guard} {line}")).collect()
        } else if rejoins || self.one_in(2) {
            [code!["SSY {end}", "@{skip} SYNC"], code, code!["SYNC", "{end}:"]].concat()
        } else {
            [code!["@{skip} BRA {end}"], code, code!["{end}:"]].concat()
        }
    }

    /// Gives the registers from `dest` up the value of one of two lists of operands, by selects or by a phi.
    pub(super) fn either(&mut self, dest: u32, first: &[String], second: &[String]) -> Code {
        let (test, other, end) = (self.test().compute(6), self.label(), self.label());
        let each = |operands: &[String], line: &dyn Fn(u32, &String) -> String| -> Code {
            (dest..).zip(operands).map(|(dest, operand)| line(dest, operand)).collect()
        };
        let moves = |operands| each(operands, &|dest, operand| format!("MOV R{dest}, {operand}"));
        let rest = match self.rng.u32(0..3) {
            0 => [moves(first), each(second, &|dest, operand| format!("SEL R{dest}, R{dest}, {operand}, P6"))].concat(),
            1 => [moves(first), self.under("P6", moves(second), true)].concat(),
            _ => {
                let (before, between) = (code!["SSY {end}", "@P6 BRA {other}"], code!["SYNC", "{other}:"]);
                [before, moves(first), between, moves(second), code!["SYNC", "{end}:"]].concat()
            }
        };
        [vec![test], rest].concat()
    }

    /// Leaves in the value's registers what must never be used as such.
    pub(super) fn clobber(&mut self) -> Code {
        let (low, high) = (self.registers().value, self.registers().value + 1);
        let stale = match self.rng.u32(0..2) {
            0 => code!["I2F.F32.U32 R{low}, R10", "FMUL R{high}, R{low}, 3.0"],
            _ => code!["MOV R{low}, R8", "XMAD R{high}, R10, R10, RZ"],
        };
        [stale, self.observe(low, 2)].concat()
    }

    /// A statement that defines a value of `words` registers, and runs `consume` wherever it is valid.
    pub(super) fn define_and_use(&mut self, words: u32, define: Define, consume: Code) -> Statement {
        let ([first, second], test) = (self.registers().predicates, self.test());
        let guard = format!("{}P{first}", self.pick(&["", "!"]));
        let other = guard.replace(&format!("P{first}"), &format!("P{second}"));
        let (store, load) = if self.one_in(4) { self.spill(words) } else { Default::default() };
        let is_spilled = !store.is_empty();
        let define = |this: &mut Self| [define(this), store.clone()].concat();

        let shape = self.rng.u32(0..10);
        // The other shapes make the value everywhere first, so any guard may use it.
        let is_partial = (2..7).contains(&shape);
        self.is_converged = self.depth == 0 && !is_partial;
        let mut before = if is_partial { self.clobber() } else { define(self) };
        self.is_converged = false;
        before.push(test.compute(first));
        if shape >= 2 {
            let code = define(self);
            before.extend(self.under(&guard, code, false));
        }
        let (mut after, use_guard) = match shape {
            0 | 7 => (Code::new(), None),
            1 | 2 => (Code::new(), Some(guard)),
            3 => (vec![test.compute(second)], Some(other)),
            4 => (vec![test.compute_inverse(second)], Some(inverse(&other))),
            5 => {
                let narrower = code!["PSETP.AND.AND P{second}, PT, {guard}, P6, PT"];
                ([vec![self.test().compute(6)], narrower].concat(), Some(format!("P{second}")))
            }
            6 => {
                let code = define(self);
                (self.under(&inverse(&guard), code, false), None)
            }
            8 => (Code::new(), Some(inverse(&guard))),
            // The same predicate, which now means something else.
            _ => (vec![self.test().compute(first)], Some(guard)),
        };
        if is_spilled {
            after.extend(self.clobber());
        }
        let consume = [load, consume].concat();
        after.extend(match use_guard {
            Some(guard) => self.under(&guard, consume, false),
            None => consume,
        });
        let between = self.other_statements();
        self.joined(before, between, after)
    }

    /// The lanes that plain branches have parted meet again at the end.
    fn joined(&mut self, before: Code, between: Part, after: Code) -> Statement {
        let has_branch = before.iter().chain(&after).any(|line| line.contains("BRA"));
        let statement = [lines(before), vec![between], lines(after)].concat();
        if !has_branch {
            return statement;
        }
        let end = self.label();
        [vec![text!("SSY {end}")], statement, vec![text!("SYNC\n{end}:")]].concat()
    }
}
