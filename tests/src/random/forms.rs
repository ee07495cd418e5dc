//! Which part of the generator makes each form, what is left out, and what a run has used.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use maxrec_isa::modifiers::{AtomicOp, AtomicType, BarrierOp, BarrierState, SpecialRegister};
use maxrec_isa::schedule::is_scheduling_word;
use maxrec_isa::{Encoding, Field, Instruction, Kind, Opcode, decode, ops};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Group {
    Integer,
    Single,
    Double,
    Halves,
    Conversion,
    Function,
    Memory,
    Barrier,
    Flow,
    Warp,
    LeftOut(&'static str),
}

impl Group {
    pub(super) fn of(opcode: Opcode) -> Self {
        use Opcode::*;
        match opcode {
            Iadd | Iadd3 | Iscadd | Lea | Imul | Imad | Imadsp | Xmad | Idp | Imnmx | Icmp | Iset | Isetp | Lop
            | Lop3 | Shl | Shr | Shf | Bfe | Bfi | Flo | Popc | Prmt | I2i | Vadd | Vabsdiff | Vmnmx | Vmad | Vset
            | Vsetp | Vshl | Vshr | Vabsdiff4 | Mov | Sel | S2r | Cs2r | P2r | R2p | Pset | Psetp | Cset | Csetp
            | Lepc | Nop | Ide | Depbar => Self::Integer,
            Fadd | Fmul | Ffma | Fmnmx | Fcmp | Fset | Fsetp | Fchk | Fswzadd => Self::Single,
            Dadd | Dmul | Dfma | Dmnmx | Dset | Dsetp => Self::Double,
            Hadd2 | Hmul2 | Hfma2 | Hset2 | Hsetp2 => Self::Halves,
            F2f | F2i | I2f => Self::Conversion,
            Mufu | Rro => Self::Function,
            Ldc | Ldg | Stg | Ld | St | Ldl | Stl | Lds | Sts | Atom | Atoms | Red | Membar | Cctl | Cctll | Cctlt => {
                Self::Memory
            }
            Bar | B2r => Self::Barrier,
            Bra | Brx | Jmp | Jmx | Cal | Jcal | Ssy | Pbk | Pcnt | Pret | Plongjmp | Pexit | Sync | Brk | Cont
            | Ret | Longjmp | Exit => Self::Flow,
            Tex | Tld | Tld4 | Txd | Tmml | Txq | Txa | Texs | Tlds | Tld4s => Self::LeftOut("texture forms"),
            Suld | Sust | Sured | Suatom => Self::LeftOut("surface forms"),
            Shfl | Vote => Self::Warp,
            Ald | Ast | Al2p | Isberd | Ipa | Pixld | Out | VoteVtg | Kil | Sam | Ram => {
                Self::LeftOut("only a graphics program may hold them")
            }
            R2b | Stp | Bpt | Rtt | Getcrsptr | Setcrsptr | Getlmembase | Setlmembase => {
                Self::LeftOut("system code, which both sides refuse")
            }
            _ => panic!("{opcode:?} is in no group"),
        }
    }

    pub(super) fn opcodes(self) -> impl Iterator<Item = Opcode> {
        Opcode::ALL.iter().copied().filter(move |&opcode| Self::of(opcode) == self)
    }
}

/// Why an instruction with no reserved value is not generated, if it is not.
pub(super) fn left_out(instruction: Instruction) -> Option<&'static str> {
    let special = |register| {
        use SpecialRegister::*;
        match register {
            Clock | ClockLow | ClockHigh | GlobalTimerLow | GlobalTimerHigh => Some("clocks have no right value"),

            _ => None,
        }
    };
    let invalid = |is_invalid: bool| is_invalid.then_some("no such operation, so both sides refuse it");
    let global_atomic = |data_type| invalid(matches!(data_type, AtomicType::Sd32 | AtomicType::Sd64));
    macro_rules! with {
        ($op:ident: $view:ident => $body:expr) => {{
            let $op = ops::$view::from(instruction);
            $body
        }};
    }
    match instruction.opcode() {
        Opcode::S2r => with!(op: S2r => special(op.register())),
        Opcode::Cs2r => with!(op: Cs2r => special(op.register())),
        Opcode::I2i => with!(op: I2i => invalid(op.dest_type().bits().max(op.source_type().bits()) == 64)),
        Opcode::Ldc => with!(op: Ldc => invalid(op.size().bytes() > 8)),
        Opcode::Atom => with!(op: Atom => global_atomic(op.data_type())),
        Opcode::Atoms => with!(op: Atoms => {
            let is_wide = matches!(op.data_type(), AtomicType::U64 | AtomicType::S64);
            invalid(is_wide && matches!(op.op(), AtomicOp::Inc | AtomicOp::Dec))
        }),
        Opcode::Red => with!(op: Red => global_atomic(op.data_type())),
        Opcode::Bar => matches!(ops::Bar::from(instruction).op(), BarrierOp::Arrive | BarrierOp::Scan)
            .then_some("the result depends on the order in which warps arrive"),
        Opcode::B2r => (ops::B2r::from(instruction).state() != BarrierState::Result)
            .then_some("system code, which both sides refuse"),
        _ => None,
    }
}

/// The values of a flag or a choice that an encoding can hold, each with a word that has it.
fn settings(encoding: Encoding, field: Field) -> Vec<(&'static str, u64)> {
    let names = match field.kind() {
        Kind::Flag => &[(0, "off"), (1, "on")],
        Kind::Choice(names) => names,
        _ => &[],
    };
    let word =
        |value| field.write(encoding.pattern(), value).filter(|word| word & encoding.mask() == encoding.pattern());
    names.iter().filter_map(|&(value, name)| Some((name, word(value)?))).collect()
}

/// Why no instruction of an encoding is generated, if none is.
pub(super) fn encoding_left_out(encoding: Encoding) -> Option<&'static str> {
    if let Group::LeftOut(reason) = Group::of(encoding.opcode()) {
        return Some(reason);
    }
    let words = encoding.fields().flat_map(|field| settings(encoding, field)).filter_map(|(_, word)| decode(word));
    words.map(left_out).min().flatten()
}

pub(super) fn all_encodings() -> impl Iterator<Item = Encoding> {
    Opcode::ALL.iter().flat_map(|opcode| opcode.encodings())
}

/// The encodings, and the values of their flags and choices, that compared programs have held.
#[derive(Debug, Default)]
pub struct Coverage {
    /// The pattern of each encoding.
    encodings: BTreeSet<u64>,
    /// A family, a field and its value.
    values: BTreeSet<(Opcode, &'static str, u32)>,
}

impl Coverage {
    pub(super) fn add(&mut self, code: &[u8]) {
        let words = (0..).step_by(8).zip(code.as_chunks().0).filter(|&(address, _)| !is_scheduling_word(address));
        for instruction in words.filter_map(|(_, bytes)| decode(u64::from_le_bytes(*bytes))) {
            let encoding = instruction.encoding();
            self.encodings.insert(encoding.pattern());
            let fields = encoding.fields().filter(|field| matches!(field.kind(), Kind::Flag | Kind::Choice(_)));
            self.values.extend(fields.map(|field| (encoding.opcode(), field.name(), field.read(instruction.word()))));
        }
    }

    /// The encodings that could have been generated and were not.
    pub fn unused_encodings(&self) -> Vec<String> {
        all_encodings()
            .filter(|&encoding| encoding_left_out(encoding).is_none() && !self.encodings.contains(&encoding.pattern()))
            .map(|encoding| format!("{} ({:?}, {:#018x})", encoding.mnemonic(), encoding.form(), encoding.pattern()))
            .collect()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut absent = BTreeMap::<_, BTreeSet<String>>::new();
        for encoding in all_encodings() {
            let opcode = encoding.opcode();
            if let Group::LeftOut(reason) = Group::of(opcode) {
                absent.entry(reason).or_default().insert(opcode.name().into());
                continue;
            }
            for field in encoding.fields() {
                for (name, word) in settings(encoding, field) {
                    if !self.values.contains(&(opcode, field.name(), field.read(word))) {
                        let reason = decode(word).and_then(left_out).unwrap_or("not drawn in this run");
                        absent.entry(reason).or_default().insert(format!("{} {}={name}", opcode.name(), field.name()));
                    }
                }
            }
        }
        let (used, unused) = (self.encodings.len(), self.unused_encodings());
        let (possible, values) = (used + unused.len(), self.values.len());
        writeln!(f, "used {used} of {possible} encodings, and {values} values of their flags and choices")?;
        if !unused.is_empty() {
            writeln!(f, "encodings not drawn in this run: {}", unused.join(", "))?;
        }
        absent
            .into_iter()
            .try_for_each(|(reason, names)| writeln!(f, "left out ({reason}): {}", Vec::from_iter(names).join(", ")))
    }
}
