//! Finds code that contradicts what its header and its file say of it, which a GPU would run wrongly or not at all.

use maxrec_interface::attribute::{GENERIC, GENERIC_END};
use maxrec_interface::{Attributes, Stage};

use crate::{Header, Instruction, Kind, Opcode, Reg, ops};

pub(super) struct Declared {
    pub(super) header: Option<Header>,
    pub(super) registers: Option<u32>,
    /// A compiler wrote the header, so what it leaves out is meant.
    pub(super) is_complete: bool,
}

/// The registers from an operand's first on.
fn width(instruction: Instruction, name: &str) -> u32 {
    use Opcode::*;
    let fields = || instruction.encoding().fields().map(|field| (field, field.read(instruction.word())));
    let named = |wanted: &str| fields().find(|(field, _)| field.name() == wanted);
    let size = named("size").or(named("count")).and_then(|(field, value)| match field.kind() {
        Kind::Choice(names) => {
            names.iter().find(|it| it.0 == value)?.1.trim_start_matches(char::is_alphabetic).parse::<u32>().ok()
        }
        _ => None,
    });
    match (instruction.opcode(), name) {
        (Dset, "dest") => 1,
        (Dadd | Dmul | Dfma | Dmnmx | Dset | Dsetp, _) => 2,
        (Tex | Tld | Tld4 | Txd | Tmml | Txq, "dest") => {
            named("components").map_or(1, |(_, mask)| mask.count_ones().max(1))
        }
        (_, "dest" | "data") => size.map_or(1, |bits| bits.div_ceil(32)),
        _ => 1,
    }
}

impl Declared {
    pub(super) fn contradiction(&self, instruction: Instruction) -> Option<String> {
        self.register_past_count(instruction).or_else(|| self.undeclared(instruction))
    }

    fn register_past_count(&self, instruction: Instruction) -> Option<String> {
        let (count, fields) =
            (self.registers?, instruction.encoding().fields().filter(|field| field.kind() == Kind::Register));
        let firsts =
            fields.map(|field| (field.read(instruction.word()), field.name())).filter(|it| !Reg(it.0 as u8).is_zero());
        let end = firsts.map(|(first, name)| first + width(instruction, name)).max().filter(|&end| end > count)?;
        Some(format!("R{} is past the {count} registers of the program: raise .registers to {end}", end - 1))
    }

    fn undeclared(&self, instruction: Instruction) -> Option<String> {
        let opcode = instruction.opcode();
        let header = self.header.filter(|header| opcode != Opcode::Kil || header.stage() == Stage::Fragment);
        let attribute = |declared: Attributes, first: u32, count: u32, directive: &str| {
            let address = (first..)
                .step_by(4)
                .take(count as usize)
                .find(|&at| (GENERIC..GENERIC_END).contains(&at) && !declared.contains(at))?;
            Some(format!("the header lacks a[{address:#x}]: add it to {directive}"))
        };
        match (opcode, header) {
            (Opcode::Kil, None) => Some("only a fragment program can have KIL".into()),
            (Opcode::Kil, Some(header)) => {
                (!header.kills()).then(|| "KIL has no effect unless the header has .kills".into())
            }
            _ if !self.is_complete => None,
            (Opcode::Stg | Opcode::Atom | Opcode::Red, Some(header)) if !header.global_store() => {
                Some(format!("{} needs .global_store in the header", opcode.name()))
            }
            (Opcode::Ast, Some(header)) => {
                let store = Some(ops::Ast::from(instruction)).filter(|it| it.a().is_zero() && !it.patch())?;
                attribute(header.outputs(), store.offset(), store.count(), ".outputs")
            }
            (Opcode::Ald, Some(header)) => {
                let load =
                    Some(ops::Ald::from(instruction)).filter(|it| it.a().is_zero() && !it.patch() && !it.output())?;
                attribute(header.inputs(), load.offset(), load.count(), ".inputs")
            }
            (Opcode::Ipa, Some(header)) => {
                let load = Some(ops::Ipa::from(instruction)).filter(|it| it.a().is_zero())?;
                attribute(header.inputs(), load.offset(), 1, ".perspective, .flat or .screen_linear")
            }
            _ => None,
        }
    }
}
