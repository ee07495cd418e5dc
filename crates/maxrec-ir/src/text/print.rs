//! Writes the text form.

use std::fmt;

use serde_json::Value as Json;

use super::immediate;
use super::parse::SUBROUTINE;
use crate::{Function, Op, Program, Traits, Type, Value};

/// Writes the fields of `json` that differ from those of `default`.
fn write_changes(f: &mut fmt::Formatter<'_>, path: &str, json: &Json, default: &Json) -> fmt::Result {
    match json {
        _ if json == default => Ok(()),
        Json::Object(fields) if default.is_object() => {
            fields.iter().try_for_each(|(key, field)| write_changes(f, &format!("{path}.{key}"), field, &default[key]))
        }
        _ => writeln!(f, "{path} {json}"),
    }
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let json = |program| serde_json::to_value(program).map_err(|_| fmt::Error);
        write_changes(f, "", &json(&self.program)?, &json(&Program::default())?)?;

        let mut numbers = vec![None; self.value_count()];
        let results = self.body().iter().filter(|&&value| self[value].op.result() != Type::Void);
        results.enumerate().for_each(|(number, value)| numbers[value.index()] = Some(number));
        let name = |value: Value| match (self[value].op, numbers[value.index()]) {
            (Op::None, _) => "_".to_owned(),
            (Op::Truth, _) => (value == Value::TRUE).to_string(),
            (Op::Literal, _) if self[value].imm < 10 => self[value].imm.to_string(),
            (Op::Literal, _) => format!("{:#x}", self[value].imm),
            (_, Some(number)) => format!("%{number}"),
            (_, None) => "%?".to_owned(),
        };

        let (mut depth, mut address) = (0usize, 0);
        for &value in self.body() {
            let inst = &self[value];
            depth = depth.saturating_sub(matches!(inst.op, Op::Else | Op::Case | Op::End).into());
            write!(f, "{:1$}", "", usize::min(2 * depth, u16::MAX.into()))?;
            depth += usize::from(matches!(inst.op, Op::If | Op::Else | Op::Loop | Op::Scope | Op::Switch | Op::Case));
            if inst.op.result() != Type::Void {
                write!(f, "{} = ", name(value))?;
            }
            f.write_str(inst.op.name())?;
            let mut operands = self.operands(value);
            while let ([rest @ .., Value::NONE], false) = (operands, inst.op.traits().contains(Traits::LIST)) {
                operands = rest;
            }
            for (index, &operand) in operands.iter().enumerate() {
                write!(f, "{} {}", if index == 0 { "" } else { "," }, name(operand))?;
            }
            let immediate = immediate::print(inst.op.row().immediate, inst.imm);
            if !immediate.is_empty() {
                write!(f, " [{immediate}]")?;
            }
            if std::mem::replace(&mut address, inst.address) != inst.address {
                write!(f, " ; {address:#x}")?;
            }
            writeln!(f)?;
        }
        self.subroutines.iter().try_for_each(|subroutine| write!(f, "{SUBROUTINE}\n{subroutine}"))
    }
}
