//! Whole programs. Each is built around one encoding, and programs take the encodings in turn.

use std::sync::LazyLock;

use maxrec_isa::{Encoding, Opcode};

use super::forms::{Group, all_encodings, encoding_left_out};
use super::generator::Generator;
use super::instruction::Draft;
use super::memory::CONTENDED_WORDS;
use super::program::{DATA_REGISTERS, OWN_BYTES, Program, ROW_WORDS, Statement, THREADS, rng_for, state, text};
use super::values::Number;

const CONSTANT_WORDS: usize = 32;
/// Vulkan's bounds on the error of sine and cosine, and of a logarithm near 1.
const TRIGONOMETRIC_ERROR: f64 = 1.0 / 2048.0;
const LOGARITHM_ERROR: f64 = 1.0 / (1 << 21) as f64;
/// Vulkan's loosest bound on any function of an ordinary operand is 9 units in the last place.
const RELATIVE_ERROR: f64 = 9.0 / (1 << 23) as f64;

/// What compilers mostly write, and so what the folds look for.
const COMMON: [Opcode; 14] = {
    use Opcode::*;
    [Iadd, Iscadd, Xmad, Imul, Lop, Shl, Shr, Bfe, Bfi, Isetp, Iset, Sel, Psetp, Imnmx]
};

/// The encodings that programs are built around. Those with the most to vary have several turns.
static SUBJECTS: LazyLock<Vec<Encoding>> = LazyLock::new(|| {
    let turns = |encoding: &Encoding| match Group::of(encoding.opcode()) {
        Group::Conversion | Group::Warp => 3,
        Group::Flow | Group::Memory => 2,
        _ => 1,
    };
    let generated = all_encodings().filter(|&encoding| encoding_left_out(encoding).is_none());
    generated.flat_map(|encoding| std::iter::repeat_n(encoding, turns(&encoding))).collect()
});

impl Program {
    /// The number of programs after which each encoding has been the subject of one.
    pub fn round() -> u64 {
        SUBJECTS.len() as u64
    }

    /// The family of the encoding that the program with this number is built around.
    pub fn subject(number: u64) -> Opcode {
        SUBJECTS[(number % Self::round()) as usize].opcode()
    }

    /// The program with this number. It does not depend on any other.
    pub fn generate(seed: u64, number: u64) -> Self {
        let mut generator = Generator {
            rng: rng_for(seed, number),
            data: Number::Integer,
            written_registers: 0,
            written_predicates: 0,
            writes_cc: false,
            last_written: 0,
            uses_shared: false,
            uses_local: false,
            labels: 0,
            constructs: 0,
            pops: Vec::new(),
        };
        let subject = generator.modifiers(SUBJECTS[(number % Self::round()) as usize]);
        let data = subject.reads();
        generator.data = data;
        let group = Group::of(subject.encoding.opcode());
        let has_floats = group == Group::Conversion || !matches!(data, Number::Integer | Number::Ordinary);
        let exact = has_floats && generator.one_in(2);
        let mut tolerance = None;
        let body = match group {
            Group::Function => generator.function(subject, &mut tolerance),
            _ => generator.around(subject, exact),
        };
        let body = generator.framed(body);

        let rng = &mut generator.rng;
        let rows = (0..THREADS).flat_map(|_| {
            let mut row = data.words(rng, DATA_REGISTERS as usize);
            row.push(rng.u32(..));
            row.resize(ROW_WORDS, 0);
            row
        });
        let rows: Vec<_> = rows.collect();
        // Memory often holds what a register does, so that compare-and-swap succeeds.
        let mut own = || {
            let words = |row: &[u32]| if rng.bool() { row[..4].to_vec() } else { data.words(rng, 4) };
            rows.chunks(ROW_WORDS).flat_map(words).collect()
        };
        let (high, low) = (own(), own());
        let buffers = [rows, high, low, Number::Integer.words(rng, CONTENDED_WORDS)];
        let constants = [0; 2].map(|_| data.words(rng, CONSTANT_WORDS));
        Self {
            origin: (seed, number),
            exact,
            tolerance,
            checks_slow_paths: false,
            body,
            shared_bytes: THREADS as u32 * OWN_BYTES,
            local_bytes: OWN_BYTES,
            state: state(buffers, constants),
        }
    }
}

impl Generator {
    pub(super) fn any_arithmetic(&mut self, opcode: Opcode) -> Statement {
        let encoding = self.encoding_of(opcode);
        let draft = self.modifiers(encoding);
        self.arithmetic(draft)
    }

    fn statement(&mut self, draft: Draft) -> Statement {
        match Group::of(draft.encoding.opcode()) {
            Group::Memory => self.access(draft),
            Group::Flow => self.construct_with(draft),
            Group::Warp => self.among_some_lanes(draft),
            Group::Barrier if draft.encoding.opcode() == Opcode::Bar => self.exchange(draft),
            Group::Barrier => {
                let encoding = self.encoding_of(Opcode::Bar);
                let mut barrier = self.modifiers(encoding);
                barrier.set("op", maxrec_isa::modifiers::BarrierOp::Reduce as u32);
                self.exchange(barrier)
            }
            _ => self.arithmetic(draft),
        }
    }

    fn statement_in(&mut self, group: Group) -> Statement {
        let encoding = self.encoding_in(group);
        let draft = self.modifiers(encoding);
        self.statement(draft)
    }

    /// A statement that is cheap to compile.
    pub(super) fn filler(&mut self) -> Statement {
        match self.rng.u32(0..16) {
            0 => self.multiplication(),
            1 | 2 => self.literal(),
            3 if self.labels > 0 => self.statement_in(Group::Memory),
            3..=6 => self.statement_in(Group::Integer),
            _ => {
                let opcode = self.pick(&COMMON);
                self.any_arithmetic(opcode)
            }
        }
    }

    /// A value that the translator knows, and so folds.
    fn literal(&mut self) -> Statement {
        self.last_written = self.register();
        vec![text!("MOV32I R{}, {:#x}", self.last_written, self.data.word(&mut self.rng))]
    }

    /// The XMADs of a 32-bit multiply-add. Its registers may clash, and it is then none.
    fn multiplication(&mut self) -> Statement {
        let [a, b, c] = [0; 3].map(|_| self.register());
        let [low, cross] = [12, 13].map(|spare| if self.one_in(6) { self.destination(1) } else { spare });
        let dest = self.destination(1);
        let b = if self.one_in(3) { self.rng.u32(0..=0xffff).to_string() } else { format!("R{b}") };
        vec![match b.starts_with('R') && !self.one_in(4) {
            true => text!(
                "XMAD R{low}, R{a}, {b}, R{c}; XMAD.MRG R{cross}, R{a}, {b}.H1, RZ\n\
                 XMAD.PSL.CBCC R{dest}, R{a}.H1, R{cross}.H1, R{low}"
            ),
            false => text!("XMAD R{low}, R{a}, {b}, R{c}; XMAD.PSL R{dest}, R{a}.H1, {b}, R{low}"),
        }]
    }

    /// The subject among others. Exact floats are computed in software, which is slow to compile, so they stand alone.
    fn around(&mut self, subject: Draft, exact: bool) -> Vec<Statement> {
        let group = Group::of(subject.encoding.opcode());
        let (kin, fillers) = match group {
            _ if exact => (0, 0),
            Group::Integer => (1, self.rng.u32(1..7)),
            Group::Flow => (0, 1),
            Group::Barrier | Group::Conversion | Group::Warp => (0, 1),
            _ => (self.rng.u32(0..3), self.rng.u32(0..2)),
        };
        self.constructs = if group == Group::Flow { self.rng.u32(1..5) } else { 0 };
        let mut others: Vec<_> = (0..kin + fillers).map(|index| (index < kin).then_some(group)).collect();
        self.rng.shuffle(&mut others);
        let position = self.rng.usize(0..=others.len());
        let mut body = Vec::new();
        if self.one_in(6) {
            body.push(self.literal());
        }
        for index in 0..=others.len() {
            if index == position {
                body.push(self.statement(subject));
            }
            match others.get(index) {
                Some(&Some(group)) => body.push(self.statement_in(group)),
                Some(None) => body.push(self.filler()),
                None => {}
            }
        }
        body
    }

    /// One MUFU, or one RRO with the MUFU that it serves.
    fn function(&mut self, subject: Draft, tolerance: &mut Option<[f64; 2]>) -> Vec<Statement> {
        let mut draft = self.operands(subject);
        let (mut statement, mut function) = (Vec::new(), draft.choice("function"));
        if function.is_none() {
            function = Some(if draft.get("ex2") == Some(1) { "EX2" } else { self.pick(&["SIN", "COS"]) });
            draft.set("dest", 12);
            draft.set_guard(7);
            statement.push(text!("MUFU.{} R{}, R12", function.unwrap_or_default(), self.last_written));
        }
        statement.insert(0, draft.text());
        let absolute = match function {
            Some("SIN" | "COS") => TRIGONOMETRIC_ERROR,
            Some("LG2") => LOGARITHM_ERROR,
            _ => 0.0,
        };
        *tolerance = Some([absolute, RELATIVE_ERROR]);
        vec![statement]
    }

    /// Adds what loads the inputs and stores the results.
    fn framed(&mut self, body: Vec<Statement>) -> Vec<Statement> {
        let seed = 4 * DATA_REGISTERS;
        let mut before: Vec<_> =
            (0..DATA_REGISTERS).map(|index| text!("LDG.E R{index}, [R16+{}]", 4 * index)).collect();
        before.push(text!("LDG.E R8, [R16+{seed}]; BFE.U32 R9, R8, 0x31c; IADD R9, R9, 2"));
        before.extend([text!("R2P PR, R8.B1, 0x7f"), text!("R2P CC, R8.B2, 0xf")]);
        let written = (0..DATA_REGISTERS).filter(|index| self.written_registers >> index & 1 != 0);
        let mut after: Vec<_> = written.map(|index| text!("STG.E [R16+{}], R{index}", 4 * index)).collect();
        if self.labels > 0 {
            after.push(text!("STG.E [R16+{seed}], R8"));
        }
        // Z and S are often sure where C and O are not.
        let cc_masks = if self.writes_cc { [3, self.pick(&[0, 12, 12])] } else { [0; 2] };
        let flags = [("PR", self.written_predicates), ("CC", cc_masks[0]), ("CC", cc_masks[1])];
        for (offset, (kind, mask)) in (seed + 4..).step_by(4).zip(flags).filter(|(_, (_, mask))| *mask != 0) {
            after.push(text!("P2R R12, {kind}, RZ, {mask}; STG.E [R16+{offset}], R12"));
        }
        let shared = format!("SHL R12, R10, {}", OWN_BYTES.ilog2());
        let spaces = [(self.uses_shared, "S", shared.as_str()), (self.uses_local, "L", "MOV R12, RZ")];
        for (offset, (_, space, address)) in (seed + 16..).step_by(16).zip(spaces).filter(|(_, (is_used, ..))| *is_used)
        {
            before.push(text!("{address}; ST{space}.128 [R12], R0"));
            after.push(text!("{address}; LD{space}.128 R12, [R12]; STG.E.128 [R16+{offset}], R12"));
        }
        let statements = |parts: Vec<_>| parts.into_iter().map(|part| vec![part]);
        statements(before).chain(body).chain(statements(after)).collect()
    }
}
