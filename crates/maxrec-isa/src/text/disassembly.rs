//! Disassembles whole programs.

use std::collections::{BTreeMap, BTreeSet};

use maxrec_interface::{ErrorKind, Stage};

use super::{Listing, directives, print};
use crate::schedule::{NEUTRAL, is_scheduling_word};
use crate::{Header, Opcode, Source, decode, ops};

const CONSTANTS_PER_LINE: usize = 8;
/// The NOP with which compilers pad a program.
pub(super) const PADDING_NOP: u64 = 0x50b0_0000_0007_0f00;
/// The words before an indirect branch in which its table's load and bound are looked for.
const LOOK_BACK: usize = 24;

fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// FNV-1a of the registers, the header and the words, which tells whether a disassembly was edited.
pub(super) fn checksum(listing: &Listing) -> u64 {
    let words = listing.code.chunks(8).map(word).chain(listing.registers.map(u64::from));
    words
        .flat_map(u64::to_le_bytes)
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn label(address: i64) -> String {
    format!("L_{address:04x}")
}

/// The float that some bits are likely to stand for.
fn likely_float(bits: u32) -> Option<String> {
    let number = f32::from_bits(bits);
    (1e-12..1e12).contains(&number.abs()).then(|| format!("{number:?}"))
}

/// For each of the constants that is an entry of a jump table, its target and what that counts from.
fn jump_tables(words: &[u64], constants: &[u32], is_address: impl Fn(i64) -> bool) -> BTreeMap<usize, [i64; 2]> {
    let instruction = |at: usize| decode(words[at]).filter(|_| !is_scheduling_word(8 * at as u32));
    let mut entries = BTreeMap::new();
    for (at, branch) in
        (0..words.len()).filter_map(|at| Some((at, instruction(at).filter(|it| it.opcode() == Opcode::Brx)?)))
    {
        let before = |opcode| {
            (at.saturating_sub(LOOK_BACK)..at).rev().filter_map(instruction).filter(move |it| it.opcode() == opcode)
        };
        let is_table = |load: &ops::Ldc| {
            load.dest() == ops::Brx::from(branch).a() && load.slot() == u32::from(Listing::CONSTANT_SLOT)
        };
        let first = before(Opcode::Ldc)
            .map(ops::Ldc::from)
            .find(is_table)
            .and_then(|load| usize::try_from(load.offset() / 4).ok());
        let Some((first, base)) =
            first.zip(print::relative_target(words[at], 8 * at as u32).filter(|&base| is_address(base)))
        else {
            continue;
        };
        let count = match before(Opcode::Imnmx).next().map(|bound| ops::Imnmx::from(bound).b()) {
            Some(Source::Immediate(last)) => (last as usize).saturating_add(1),
            _ => usize::MAX,
        };
        let targets = constants
            .iter()
            .enumerate()
            .skip(first)
            .take(count)
            .map(|(index, &entry)| (index, base + i64::from(entry.cast_signed())));
        for (index, target) in targets.take_while(|&(_, target)| target > 0 && is_address(target)) {
            if entries.insert(index, [target, base]).is_some() {
                break;
            }
        }
    }
    entries
}

fn constant_lines(constants: &[u32], entries: &BTreeMap<usize, [i64; 2]>) -> String {
    let item = |(index, word): (usize, &u32)| match entries.get(&index) {
        Some(&[target, base]) => (format!("{} - {}", label(target), label(base)), None),
        None => (format!("{word:#010x}"), likely_float(*word).or((*word == 0).then(|| "0".into()))),
    };
    let line = |items: &[(String, Option<String>)]| {
        let (words, floats): (Vec<_>, Vec<_>) = items.iter().map(|it| (&*it.0, it.1.as_deref().unwrap_or("_"))).unzip();
        let comment = if floats.iter().any(|float| float.len() > 1) {
            format!("  // {}", floats.join(", "))
        } else {
            String::new()
        };
        format!(".constants {}{comment}\n", words.join(", "))
    };
    constants.iter().enumerate().map(item).collect::<Vec<_>>().chunks(CONSTANTS_PER_LINE).map(line).collect()
}

/// Where the padding starts, no earlier than `least`, with its NOPs and its words of zeros.
fn padding(words: &[u64], least: usize) -> (usize, [usize; 2]) {
    let zeros = words[least..].iter().rev().take_while(|&&word| word == 0).count();
    let (mut start, mut nops) = (words.len() - zeros, 0);
    while start > least && words[start - 1] == PADDING_NOP && !is_scheduling_word(8 * (start as u32 - 1)) {
        (start, nops) = (start - 1, nops + 1);
        start -= usize::from(start > least && start % 4 == 1 && words[start - 1] == NEUTRAL);
    }
    (start, [nops, zeros])
}

/// The text of a program, which [`assemble`](crate::assemble) turns into the same bytes. A last word cut short is filled
/// with zeros.
///
/// # Errors
///
/// If a graphics program's header is bad, or is that of another stage.
pub fn disassemble(listing: &Listing) -> Result<String, ErrorKind> {
    let (header, code) = match listing.request.stage {
        Stage::Compute => (None, &listing.code[..]),
        requested => match Header::parse(&listing.code)? {
            header if header.stage() == requested => (Some(header), &listing.code[Header::BYTES..]),
            header => return Err(ErrorKind::WrongStage { requested, found: header.stage() }),
        },
    };
    let words: Vec<_> = code.chunks(8).map(word).collect();
    let is_address = |target: i64| target % 8 == 0 && (0..code.len() as i64).contains(&target);
    let (entries, placed) =
        (jump_tables(&words, &listing.constants, is_address), words.iter().copied().zip((0..=u32::MAX).step_by(8)));
    let instructions = placed.clone().filter(|&(_, address)| !is_scheduling_word(address));
    let targets = instructions
        .filter_map(|(word, address)| print::relative_target(word, address))
        .filter(|&target| is_address(target));
    let targets: BTreeSet<_> = targets.chain(entries.values().map(|entry| entry[0])).collect();
    let named = |address: i64| targets.contains(&address).then(|| label(address));
    let (end, [nops, zeros]) = padding(&words, targets.last().map_or(0, |&last| last as usize / 8 + 1));

    let mut text = directives::print(listing, header.as_ref()) + &constant_lines(&listing.constants, &entries);
    text += &format!(".checksum {:#018x}\n\n", checksum(listing));
    for (word, address) in placed.take(end) {
        text.extend(named(address.into()).map(|name| format!("{name}:\n")));
        let moved = decode(word).filter(|it| it.opcode() == Opcode::Mov).map(|it| ops::Mov::from(it).b());
        let line = match moved {
            _ if is_scheduling_word(address) => format!(".sched {word:#018x}"),
            Some(Source::Immediate(bits)) if let Some(float) = likely_float(bits) => {
                format!("{}  // {float}", print::labelled(word, address, &named))
            }
            _ => print::labelled(word, address, &named),
        };
        text += &format!("    /*{address:04x}*/  {line}\n");
    }
    text.extend((end < words.len()).then(|| format!("    /*{:04x}*/  .padding {nops}, {zeros}\n", 8 * end)));
    Ok(text)
}
