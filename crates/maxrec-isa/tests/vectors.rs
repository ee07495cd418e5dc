//! Compares the disassembler with envytools' text in `../shared/isa/decode.tsv`, where that folder exists.

use std::collections::BTreeSet;
use std::fs;

use maxrec_isa::{Condition, Form, Instruction, Kind, Opcode, assemble_word, decode, disassemble_word};

const VECTORS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/isa/decode.tsv");

fn vectors() -> Vec<(u64, String)> {
    let text = fs::read_to_string(VECTORS).unwrap_or_default();
    let rows = text.lines().filter_map(|line| line.split_once('\t'));
    rows.filter_map(|(word, text)| Some((u64::from_str_radix(word, 16).ok()?, text.to_owned()))).collect()
}

fn is_numbered(token: &str, letter: &str) -> bool {
    token.strip_prefix(letter).is_some_and(|digits| digits.parse::<u8>().is_ok())
}

/// envydis widens negative numbers to 64 bits, which only a double needs.
fn their_number(value: u64) -> String {
    if value >> 32 == 0xffff_ffff { format!("{:#x}", value as u32) } else { format!("{value:#x}") }
}

/// The registers, predicates and numbers of envydis's text, in order, with `-`, `|` and `~` for their modifiers.
fn their_operands(text: &str) -> Vec<String> {
    let mut operands = Vec::new();
    let mut marks = String::new();
    for token in text.replace('-', " -").replace(['[', ']', '+'], " ").split_whitespace() {
        let number = |digits| u64::from_str_radix(digits, 16).unwrap_or(u64::MAX);
        let operand = match token {
            "neg" | "abs" | "inv" | "not" => {
                marks.push_str(&token.replace("neg", "-").replace("abs", "|").replace("inv", "~").replace("not", "!"));
                continue;
            }
            "never" => "!0x1".to_owned(),
            _ if token.starts_with("0x") => their_number(number(&token[2..])),
            _ if token.starts_with("-0x") => their_number(number(&token[3..]).wrapping_neg()),
            _ if ["$r", "$p", "c"].iter().any(|letter| is_numbered(token, letter)) => token.to_owned(),
            _ => continue,
        };
        operands.push(std::mem::take(&mut marks) + &operand);
    }
    operands
}

/// The same list from the table, leaving out what envydis does not print.
fn our_operands(instruction: Instruction) -> Vec<String> {
    let (word, opcode) = (instruction.word(), instruction.opcode());
    let condition = |bits: u32| {
        let name = if bits & 7 == 7 { "0x1".to_owned() } else { format!("$p{}", bits & 7) };
        if bits & 8 == 0 { name } else { format!("!{name}") }
    };
    let mut operands = Vec::new();
    if instruction.guard() != Condition::ALWAYS {
        operands.push(condition((word >> 16) as u32 & 15));
    }
    let fields: Vec<_> = instruction.encoding().fields().collect();
    let read = |name: &str| fields.iter().find(|field| field.name() == name).map(|field| field.read(word));
    for field in fields.iter().filter(|field| !field.is_modifier() && !is_omitted(instruction, field.name())) {
        let (name, value) = (field.name(), field.read(word));
        let mut marks = String::new();
        // envydis prints plus-one as both negations.
        let plus_one = read("plus_one") == Some(1) && read(&format!("neg_{name}")).is_some();
        for (prefix, mark) in [("neg", '-'), ("abs", '|'), ("not", '~')] {
            let modifier = format!("{prefix}_{name}");
            if (read(&modifier) == Some(1) || prefix == "neg" && plus_one) && !is_omitted(instruction, &modifier) {
                marks.push(mark);
            }
        }
        if opcode == Opcode::Hset2 && instruction.form() == Form::Const && name == "b" && read("ftz") == Some(1) {
            marks.push('|');
        }
        let is_base = name == "a" && read("offset").is_some() && opcode != Opcode::Al2p;
        let number = |value: u32| format!("{value:#x}");
        let mut texts = match field.kind() {
            Kind::Register if value == 255 && is_base => vec![],
            Kind::Register if value == 255 => vec![number(0)],
            Kind::Register => vec![format!("$r{value}")],
            Kind::Predicate | Kind::Condition => vec![condition(value)],
            Kind::Constant => vec![format!("c{}", value >> 16), number(value & 0xffff)],
            Kind::Unsigned if name == "slot" => {
                operands.insert(operands.len() - usize::from(read("a") != Some(255)), format!("c{value}"));
                vec![]
            }
            Kind::Unsigned | Kind::Signed
                if name == "offset" && value == 0 && read("a") != Some(255) && opcode != Opcode::Al2p =>
            {
                vec![]
            }
            Kind::Unsigned | Kind::Signed | Kind::Float => vec![number(value)],
            Kind::Double => vec![format!("{:#x}", u64::from(value) << 32)],
            Kind::Halves if instruction.form() == Form::Imm32 => vec![number(value >> 16), number(value & 0xffff)],
            Kind::Halves => [value >> 16, value]
                .map(|half| format!("{}{:#x}", ["", "-"][half as usize >> 15 & 1], half & 0x7fff))
                .into(),
            Kind::Relative if opcode == Opcode::Brx => vec![number(value)],
            Kind::Relative => vec![number(value.wrapping_add(16))],
            _ => vec![],
        };
        if let Some(first) = texts.first_mut() {
            first.insert_str(0, &marks);
        }
        operands.extend(texts);
    }
    operands
}

/// Fields that envydis does not print.
fn is_omitted(instruction: Instruction, field: &str) -> bool {
    use Opcode::*;
    match (instruction.opcode(), instruction.form(), field) {
        (Lop3, Form::Imm, "c") | (Tex | Tld | Tld4 | Txd | B2r, _, "dest_pred") => true,
        (Tmml, Form::Only, "b") => true,
        (Iadd, Form::Imm32, "neg_a" | "neg_b") => instruction.word() >> 55 & 3 == 3,
        (Imad, form, "neg_a" | "neg_c") => form != Form::Imm32,
        (Vadd | Vmad, _, "neg_a" | "neg_b" | "neg_c") => true,
        _ => false,
    }
}

/// Removes differences of notation, and the operands that envydis misreads.
fn reconcile(instruction: Instruction, ours: &mut Vec<String>, theirs: &mut Vec<String>) {
    use Opcode::*;
    let is_set = |bit: u32| instruction.word() >> bit & 1 != 0;
    let mut ignore = |from_end: usize| {
        for list in [&mut *ours, &mut *theirs] {
            list.remove(list.len() - from_end);
        }
    };
    match (instruction.opcode(), instruction.form()) {
        (Shf, Form::Imm) => ignore(2),
        (Vshl | Vshr, _) if is_set(50) => ignore(2),
        // envydis reads IPA.IDX's predicate from the bits of the register before it.
        (Ipa, _) if is_set(38) => ignore(1),
        // envydis reads a guard, which NVIDIA's listings show that JCAL lacks.
        (Jcal, _) if instruction.word() >> 16 & 15 != 7 => drop(theirs.remove(0)),
        // envydis gives bindless forms an index of zero.
        (Tex | Tld | Tld4 | Txd | Tmml, Form::Bindless) => drop(theirs.remove(theirs.len() - 2)),
        // envydis puts the register inside the constant's brackets, whose offset it takes as signed.
        (Brx | Jmx, _) if is_set(5) => {
            for list in [ours, theirs] {
                list.retain(|operand| operand != "0x0");
                list.iter_mut().for_each(|operand| *operand = operand.replace("0xffff", "0x"));
                list.sort();
                list.dedup();
            }
        }
        _ => {}
    }
}

#[test]
fn every_vector_assembles_back() {
    for (word, text) in vectors() {
        assert!(decode(word).is_some(), "{word:016x} is {text}");
        let ours = disassemble_word(word, 8);
        assert!(!ours.starts_with(".word"), "{word:016x} is {text}");
        assert_eq!(assemble_word(&ours, 8), Ok(word), "{ours}");
    }
}

#[test]
fn operands_agree_with_envydis() {
    let mut seen = BTreeSet::new();
    for (word, text) in vectors() {
        let instruction = decode(word).unwrap();
        let (mut ours, mut theirs) = (our_operands(instruction), their_operands(&text));
        reconcile(instruction, &mut ours, &mut theirs);
        if ours != theirs && seen.insert((instruction.opcode(), instruction.form())) {
            println!("{word:016x} {text}\n   {instruction}\n   {ours:?}\n   {theirs:?}");
        }
    }
    assert!(seen.is_empty(), "{seen:?}");
}
