//! Builds random instructions that match a pattern.

use fastrand::Rng;
use maxrec_interface::Stage;
use maxrec_ir::{Build, Builtin, Field, FloatMode, Function, Immediate, Inst, IoSlot, Location, Op, Type, Value};

/// A rule's name, an instance of its pattern, and the rule alone.
pub(crate) type Rule = (&'static str, fn(&mut Generator) -> Value, fn(&mut Function, &Inst) -> Option<Value>);

const EDGES: [u32; 18] = [
    0,
    1,
    2,
    3,
    15,
    16,
    31,
    32,
    0xff,
    0xffff,
    0x1_0000,
    0x3f80_0000,
    0x7f80_0000,
    0x7fff_ffff,
    0x8000_0000,
    0x8000_0001,
    0xffff_fffe,
    0xffff_ffff,
];

pub(super) fn edge_or_random(random: &mut Rng) -> u32 {
    match random.u8(..4) {
        0 => random.u32(..),
        1 => random.u32(..) >> random.u32(..32),
        _ => EDGES[random.usize(..EDGES.len())],
    }
}

/// Declares the bindings of a pattern, and adds a value that matches it to the operands of `$user`.
macro_rules! instance {
    ($g:ident, $root:tt) => {{
        let mut root = Vec::new();
        instance!($g, Op::None, root, $root);
        root[0]
    }};
    ($g:ident, $user:expr, $args:ident, _) => { $args.push($g.operand($user, $args.len())); };
    ($g:ident, $user:expr, $args:ident, true) => { $args.push(Value::TRUE); };
    ($g:ident, $user:expr, $args:ident, false) => { $args.push(Value::FALSE); };
    ($g:ident, $user:expr, $args:ident, $bits:literal) => { $args.push($g.f.literal($bits)); };
    ($g:ident, $user:expr, $args:ident, [= $bits:expr]) => { $args.push($g.f.literal($bits)); };
    ($g:ident, $user:expr, $args:ident, [$bits:ident]) => {
        let $bits = $g.bits();
        $args.push($g.f.literal($bits));
    };
    ($g:ident, $user:expr, $args:ident, {$same:expr}) => { $args.push($same); };
    ($g:ident, $user:expr, $args:ident, $name:ident) => {
        let $name = $g.operand($user, $args.len());
        $args.push($name);
    };
    ($g:ident, $user:expr, $args:ident, (= $op:expr, $($arg:tt)*)) => {
        let mut args = Vec::new();
        $(instance!($g, $op, args, $arg);)*
        $args.push($g.instruction($op, args, Option::None));
    };
    ($g:ident, $user:expr, $args:ident, ($name:ident: $op:pat $(= $imm:expr)?, $($arg:tt)*)) => {
        let op = $g.op(|op| matches!(op, $op));
        let ($op) = op else { panic!("it was chosen to fit") };
        #[allow(unused_mut, reason = "a pattern may name no operand")]
        let mut args = Vec::new();
        $(instance!($g, op, args, $arg);)*
        let value = $g.instruction(op, args, Option::None $(.or(Some($imm)))?);
        let $name = Definition { value, op, imm: $g.f[value].imm };
        $args.push(value);
    };
    ($g:ident, $user:expr, $args:ident, ($op:pat $(= $imm:expr)?, $($arg:tt)*)) => {
        instance!($g, $user, $args, (_unnamed: $op $(= $imm)?, $($arg)*));
    };
}
pub(crate) use instance;

pub(crate) struct Generator {
    pub(crate) f: Function,
    pub(crate) random: Rng,
}

impl Generator {
    pub(super) fn new(seed: u64) -> Self {
        Self { f: Function::new(Stage::Fragment), random: Rng::with_seed(seed) }
    }

    pub(crate) fn bits(&mut self) -> u32 {
        edge_or_random(&mut self.random)
    }

    pub(crate) fn op(&mut self, fits: fn(Op) -> bool) -> Op {
        self.random.choice(Op::ALL.iter().copied().filter(|&op| fits(op)).collect::<Vec<_>>()).unwrap()
    }

    /// Any value that suits an operand.
    pub(crate) fn operand(&mut self, user: Op, index: usize) -> Value {
        match user.operands().get(index) {
            None | Some((_, true)) => Value::NONE,
            Some((Type::Bool, _)) => {
                let [a, b] = [0; 2].map(|_| self.word(0));
                self.f.ult(a, b)
            }
            Some((Type::F64, _)) => self.instruction(Op::Double, Vec::new(), None),
            Some((Type::F32, _)) => self.float(),
            Some(_) => self.word(2),
        }
    }

    /// An input, or a float of which something is known.
    fn float(&mut self) -> Value {
        let (kind, input) = (self.random.u8(..4), self.word(0));
        match kind {
            0 => self.f.fadd(input, input, FloatMode::FLUSH),
            1 => self.f.s_to_f(input),
            _ => input,
        }
    }

    /// An input, or an expression of which some bits may be known.
    fn word(&mut self, depth: u32) -> Value {
        use Op::*;
        if depth == 0 || self.random.bool() {
            return self.f.input(Value::NONE, IoSlot::new(Location::Generic(0), self.random.u32(..3)));
        }
        let op = self.random.choice([And, And, Or, Xor, Shl, UShr, UShr, UMin, IMul, IAdd, UField, Select]).unwrap();
        let mut args = Vec::from_iter((op == Select).then(|| self.operand(op, 0)));
        args.push(self.word(depth - 1));
        if op != UField {
            let bits = self.bits();
            args.push(if self.random.u8(..4) == 0 { self.word(depth - 1) } else { self.f.literal(bits) });
        }
        self.instruction(op, args, Option::None)
    }

    /// An instruction that starts with some operands. Its others and its immediate are random, unless that is given.
    pub(crate) fn instruction(&mut self, op: Op, mut args: Vec<Value>, immediate: Option<u32>) -> Value {
        let (immediate, bits) = (immediate.unwrap_or_else(|| self.immediate(op)), self.bits());
        match op {
            Op::Literal => self.f.literal(bits),
            Op::Truth => Value::from_bool(self.random.bool()),
            Op::Phi => {
                let word = self.word(1);
                self.f.phi(&[word])
            }
            Op::Vector => {
                let words = [0; 4].map(|_| {
                    if bits % 2 == 0 { self.word(1) } else { self.instruction(Op::Literal, Vec::new(), None) }
                });
                self.f.vector(&words[..self.random.usize(2..=4)])
            }
            _ => {
                (args.len()..3).for_each(|index| args.push(self.operand(op, index)));
                self.f.build(op, [args[0], args[1], args[2]], immediate)
            }
        }
    }

    fn immediate(&mut self, op: Op) -> u32 {
        use Op::*;
        let random = &mut self.random;
        let mode = FloatMode::flush_if(random.bool());
        match op {
            UField | SField | Insert | UByte | SByte | UShort | SShort => {
                Field::new(random.u32(..32) * random.u32(..2), random.u32(1..=32)).encode()
            }
            FCompare | DCompare => mode.with_relations(random.u32(1..7) | random.u32(..2) << 3).encode(),
            FAdd | FSub | FMul | FFma => mode.encode(),
            Extract | ConstantAt => random.u32(..2),
            Xmad => random.u32(..128),
            Input | Interpolate if random.bool() => IoSlot::builtin(Builtin::FragCoord, 3).encode(),
            Input | Interpolate => IoSlot::new(Location::Generic(0), random.u32(..3)).encode(),
            SwizzleAdd => [0x99, 0xa5, random.u32(..256)][random.usize(..3)] << 8,
            _ => 0,
        }
    }
}
