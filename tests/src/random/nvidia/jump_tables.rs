//! Switches that branch through a table in constant buffer 1.

use super::writer::{Registers, Writer, lines};
use crate::random::program::{Part, Statement, text};

impl Writer {
    pub(super) fn jump_table(&mut self) -> Statement {
        let Registers { value, spare, predicates: [guard, _], .. } = self.registers();
        let [origin, branch, end] = [0; 3].map(|_| self.label());
        let cases: Vec<_> = (0..self.rng.u32(2..5)).map(|_| self.label()).collect();
        let mut statement = vec![text!("{origin}: PBK {end}"), Part::Text(self.index(value, 3))];
        if self.one_in(2) {
            statement.push(text!("IADD32I R{value}, R{value}, -1"));
        }

        let mut last = self.rng.u32(1..6);
        statement.push(match self.rng.u32(0..6) {
            0 => {
                last = 3;
                text!("LOP.AND R{value}, R{value}, {last}")
            }
            1 => {
                let default = std::mem::replace(&mut last, 7);
                text!("LOP.AND R{value}, R{value}, {last}; ISETP.GT.U32 P6, R{value}, {default}; @P6 BRK")
            }
            _ => text!("IMNMX.U32 R{value}, R{value}, {last}, PT"),
        });
        if self.one_in(3) {
            statement.push(self.other_statements());
        }
        let origin = if self.one_in(2) { &origin } else { &branch };
        let entries = (0..=last).map(|_| format!("{} - {origin}", cases[self.rng.usize(0..cases.len())])).collect();
        statement
            .extend([text!("SHL R{value}, R{value}, 2; LDC R{value}, c[1][R{value}+$]"), Part::Constants(entries)]);

        let mut target = value;
        match self.rng.u32(0..6) {
            0 | 1 => statement.push(self.other_statements()),
            // The arm that lies between the table and the branch uses the register for something else.
            2 => {
                statement.push(text!("{}; @P{guard} BRA {branch}", self.test().compute(guard)));
                statement.extend(lines(self.clobber()));
                statement.push(text!("BRK"));
            }
            3 => {
                target = spare;
                statement.push(text!("MOV R{spare}, R{value}"));
                statement.extend(lines(self.clobber()));
            }
            _ => {}
        }
        statement.push(text!("{branch}: BRX R{target}, {origin}"));
        for case in &cases {
            statement.extend([text!("{case}: {}", self.arithmetic()), self.other_statements()]);
            if !self.one_in(4) {
                statement.push(text!("BRK"));
            }
        }
        statement.push(text!("BRK\n{end}:"));
        statement
    }
}
