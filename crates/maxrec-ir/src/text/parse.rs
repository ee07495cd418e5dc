//! Reads the text form.

use std::collections::HashMap;
use std::str::FromStr;

use super::immediate::{self, parse_number};
use crate::renamed::renamed_operations;
use crate::{Build, Function, Op, Traits, Type, Value, verify};

/// The line that starts each subroutine, after the function's own body.
pub(super) const SUBROUTINE: &str = "subroutine";

/// Why a text is no function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {reason}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong with it.
    pub reason: String,
}

#[derive(Default)]
struct Parser<'a> {
    function: Function,
    results: HashMap<&'a str, Value>,
    /// For each instruction of the body, its line and its operands, which a phi may name before their definitions.
    pending: Vec<(usize, Vec<&'a str>)>,
}

impl FromStr for Function {
    type Err = ParseError;

    /// Reads a function and verifies it.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lines: Vec<_> = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)).collect();
        let mut parts = lines.split(|&(_, text)| text == SUBROUTINE);
        let own = parts.next().unwrap_or_default();
        let subroutines = parts.map(|lines| Parser::parse(lines, Vec::new())).collect::<Result<_, _>>()?;
        Parser::parse(own, subroutines)
    }
}

impl Parser<'_> {
    fn parse(lines: &[(usize, &str)], subroutines: Vec<Function>) -> Result<Function, ParseError> {
        let mut parser = Parser::default();
        parser.function.subroutines = subroutines;
        for &(line, text) in lines {
            let result = match text.chars().next() {
                None | Some(';') => Ok(()),
                Some('.') => parser.field(text),
                Some(_) => parser.instruction(line, text),
            };
            result.map_err(|reason| ParseError { line, reason })?;
        }
        let Parser { mut function, results, pending } = parser;
        for (position, (line, names)) in pending.iter().enumerate() {
            let value = function.body()[position];
            for (index, &name) in names.iter().enumerate() {
                let operand = match name {
                    "_" => Some(Value::NONE),
                    "true" | "false" => Some(Value::from_bool(name == "true")),
                    _ => results.get(name).copied().or_else(|| Some(function.literal(parse_number(name)?))),
                };
                let unknown = || ParseError { line: *line, reason: format!("{name:?} is no literal and no result") };
                function.operands_mut(value)[index] = operand.ok_or_else(unknown)?;
            }
        }
        verify(&function).map_err(|error| {
            let line = pending.get(error.position).map_or(1, |&(line, _)| line);
            ParseError { line, reason: error.reason.to_owned() }
        })?;
        Ok(function)
    }
}

/// The operation that has a name, or that had it in an earlier release.
fn operation(name: &str) -> Option<Op> {
    macro_rules! names {
        ($($old:ident => $new:ident $operands:tt $(<$imm:ty>)?;)*) => { [$((stringify!($old), stringify!($new))),*] };
    }
    let renamed = renamed_operations!(names).into_iter().find(|(old, _)| old.eq_ignore_ascii_case(name));
    let name = renamed.map_or(name, |(_, new)| new.trim_end_matches('_'));
    Op::ALL.iter().copied().find(|op| op.name().eq_ignore_ascii_case(name))
}

/// Splits off the text after the first `separator`, if there is one.
fn split(text: &str, separator: impl Fn(char) -> bool) -> (&str, Option<&str>) {
    text.split_once(separator).map_or((text, None), |(head, tail)| (head.trim(), Some(tail.trim())))
}

impl<'a> Parser<'a> {
    fn field(&mut self, text: &str) -> Result<(), String> {
        let (path, json) = split(text, char::is_whitespace);
        let mut program = serde_json::to_value(&self.function.program).map_err(|error| error.to_string())?;
        let field = program.pointer_mut(&path.replace('.', "/")).ok_or_else(|| format!("no field {path:?}"))?;
        *field = serde_json::from_str(json.unwrap_or_default()).map_err(|error| error.to_string())?;
        self.function.program = serde_json::from_value(program).map_err(|error| error.to_string())?;
        Ok(())
    }

    fn instruction(&mut self, line: usize, text: &'a str) -> Result<(), String> {
        let (text, address) = split(text, |c| c == ';');
        let (text, immediate) = split(text, |c| c == '[');
        let (result, text) = match split(text, |c| c == '=') {
            (result, Some(text)) => (Some(result), text),
            (text, None) => (None, text),
        };
        let (name, operands) = split(text, char::is_whitespace);
        let op = operation(name).ok_or_else(|| format!("unknown operation {name:?}"))?;
        let operands: Vec<_> = operands.into_iter().flat_map(|text| text.split(',')).map(str::trim).collect();
        let parse_immediate = |text: &str| {
            let bits = text.strip_suffix(']').and_then(|text| immediate::parse(op.row().immediate, text.trim()));
            bits.ok_or_else(|| format!("[{text} is no immediate of {name}"))
        };
        let immediate = immediate.map_or(Ok(0), parse_immediate)?;
        // Any other text after the semicolon is a comment.
        self.function.address = address.and_then(parse_number).unwrap_or(self.function.address);
        let value = if op.traits().contains(Traits::LIST) {
            self.function.build_list(op, &vec![Value::NONE; operands.len()], immediate)
        } else if operands.len() <= op.operands().len() {
            self.function.build(op, [Value::NONE; 3], immediate)
        } else {
            return Err(format!("{name} takes at most {} operands", op.operands().len()));
        };
        if let Some(result) = result
            && (op.result() == Type::Void || !result.starts_with('%') || self.results.insert(result, value).is_some())
        {
            return Err(format!("{result:?} cannot name this result"));
        }
        self.pending.push((line, operands));
        Ok(())
    }
}
