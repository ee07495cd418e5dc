//! The `--words` mode of `asm` and `disasm`: files with one instruction on each line.

use anyhow::{Result, anyhow};
use maxrec_isa::{assemble_word, disassemble_word};

use crate::console::{self, Console};
use crate::input::Input;

/// The extension of the files in a folder that hold single instructions.
pub(crate) const EXTENSION: &str = "txt";
/// Each instruction stands first in a program, after the scheduling word.
const ADDRESS: u32 = 8;

pub(crate) fn assemble(inputs: &[Input], console: &mut Console) -> Result<()> {
    convert(inputs, console, |line| match assemble_word(line, ADDRESS) {
        Ok(word) => Ok(format!("{word:016x}")),
        Err(error) => Err((error.column, error.message)),
    })
}

pub(crate) fn disassemble(inputs: &[Input], console: &mut Console) -> Result<()> {
    convert(inputs, console, |line| {
        let text = line.trim();
        match u64::from_str_radix(text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text), 16) {
            Ok(word) => Ok(disassemble_word(word, ADDRESS)),
            Err(_) => {
                let column = line.chars().take_while(|character| character.is_whitespace()).count() + 1;
                Err((column, "expected a hexadecimal word of up to 64 bits".into()))
            }
        }
    })
}

/// Prints a line for each line of the files. `convert` fails with a column and a message.
fn convert(
    inputs: &[Input],
    console: &mut Console,
    convert: fn(&str) -> Result<String, (usize, String)>,
) -> Result<()> {
    for input in inputs {
        let Some(text) = console.ok(input.text()) else { continue };
        let mut output = String::new();
        for (line, number) in text.lines().zip(1..) {
            let start = line.trim_start();
            if !(start.is_empty() || start.starts_with('#') || start.starts_with("//")) {
                let located = |(column, message)| anyhow!("{input}: line {number}, column {column}: {message}");
                output.extend(console.ok(convert(line).map_err(located)).map(|line| line + "\n"));
            }
        }
        console::print(output.as_bytes())?;
    }
    Ok(())
}
