//! Global addresses: their bases, the sums that add an offset, and the accesses.

use super::state::{DESCRIPTORS, GROUP, HALF_BYTES, RAW_POINTERS, TABLE, Word};
use super::writer::{Code, Registers, Writer, code};
use crate::random::program::{OWN_BYTES, Statement};

/// What every pointer for one access has in common.
#[derive(Clone, Copy)]
struct Access {
    writes: bool,
    bytes: u32,
    /// The instruction's own offset.
    displacement: i32,
}

impl Writer {
    pub(super) fn pointer_statement(&mut self) -> Statement {
        let Registers { result, value, .. } = self.registers();
        let (displacement, data) = (self.pick(&[0, 0, 0, 16, -16, 0x400, -0x800]), self.data());
        let address = format!("[R{value}{displacement:+}]");
        let (writes, bytes, read, instruction) = match self.rng.u32(0..10) {
            0..3 => (false, 4, 1, format!("LDG.E R{result}, {address}")),
            3 => (false, 8, 2, format!("LDG.E.64 R{result}, {address}")),
            4 => (false, 16, 4, format!("LDG.E.CI.128 R{result}, {address}")),
            5 => (false, 4, 1, format!("LDG.E.U8 R{result}, [R{value}{:+}]", displacement + self.rng.i32(0..4))),
            6 | 7 => (true, 4, 0, format!("STG.E {address}, R{data}")),
            8 => (true, 8, 0, format!("STG.E.64 {address}, R{}", data & !1)),
            _ => (true, 4, 1, format!("ATOM.E.ADD R{result}, {address}, R{data}")),
        };
        let consume = [vec![instruction], self.observe(result, read)].concat();
        self.define_and_use(2, &|this| this.pointer(Access { writes, bytes, displacement }), consume)
    }

    /// Makes an address of a thread's own bytes in some buffer, or of any thread's if it is only read.
    fn pointer(&mut self, access: Access) -> Code {
        let is_middle = self.one_in(4);
        let (mut code, base) = self.base(access.writes, is_middle);
        let within = self.rng.u32(0..OWN_BYTES / access.bytes) * access.bytes;
        let half = self.rng.i32(0..2);
        let distance = (half - i32::from(is_middle)) * HALF_BYTES as i32 + within as i32 - access.displacement;
        code.extend(self.sum(&base, distance));
        if !access.writes {
            if self.one_in(6) {
                code.extend(self.walk(if half == 0 { 16 } else { -16 }));
            }
            code.extend(self.exchange(self.registers().value, 2));
        }
        code
    }

    /// The first word of the address of a buffer of the group, and the distance to that of the next.
    fn constant_base(&mut self, writes: bool, is_middle: bool, buffer: u32) -> (Word, u32) {
        let buffer = GROUP * u32::from(writes) + buffer;
        match is_middle || self.one_in(4) {
            true => (RAW_POINTERS.plus(8 * (2 * GROUP * u32::from(is_middle) + buffer)), 8),
            false => (DESCRIPTORS.plus(16 * buffer), 16),
        }
    }

    /// The operands that hold the start or the middle of a buffer, and the code that makes them.
    fn base(&mut self, writes: bool, is_middle: bool) -> (Code, [String; 2]) {
        let Registers { base, spare, .. } = self.registers();
        let high = base + 1;
        let [first, second] = [0; 2].map(|_| {
            let buffer = self.rng.u32(0..GROUP);
            let (word, _) = self.constant_base(writes, is_middle, buffer);
            [word, word.plus(4)].map(|word| word.to_string())
        });
        let [low_word, high_word] = &first;
        let mut code = match self.rng.u32(0..16) {
            0..5 => return (Code::new(), first),
            5 => return (Code::new(), [low_word.clone(), second[1].clone()]),
            6 | 7 => code!["MOV R{base}, {low_word}", "MOV R{high}, {high_word}"],
            8 => code!["LDC.64 R{base}, {low_word}"],
            9..13 => self.either(base, &first, &second),
            13 => [self.either(base, &first[..1], &second[..1]), self.either(high, &first[1..], &second[1..])].concat(),
            14 => {
                let (array, stride) = self.constant_base(writes, is_middle, 0);
                let (index, shift, element) = (self.index(spare, GROUP.ilog2()), stride.ilog2(), array.indexed(spare));
                code!["{index}", "SHL R{spare}, R{spare}, {shift}", "LDC.64 R{base}, {element}"]
            }
            _ => {
                let entry = 8 * (GROUP * (2 * u32::from(is_middle) + u32::from(writes)) + self.rng.u32(0..GROUP));
                code!["LDC.64 R{base}, {TABLE}", "LDG.E.64 R{base}, [R{base}+{entry}]"]
            }
        };
        code.extend(self.exchange(base, 2));
        (code, [format!("R{base}"), format!("R{high}")])
    }

    /// Adds to a base the place of the thread's own bytes, and a distance that may make the offset negative.
    fn sum(&mut self, [low, high]: &[String; 2], distance: i32) -> Code {
        let Registers { value, offset, spare, .. } = self.registers();
        let (upper, sign, own) = (value + 1, offset + 1, OWN_BYTES.ilog2());
        // The offset, in units of `1 << shift` bytes, and the operand that extends it.
        let offset_of = |distance: i32, shift: u32| {
            let (scale, units) = (own - shift, distance >> shift);
            let code = code!["ISCADD R{offset}, R10, {units}, {scale}"];
            match distance < 0 {
                true => ([code, code!["SHR.S32 R{sign}, R{offset}, 31"]].concat(), format!("R{sign}")),
                false => (code, "RZ".into()),
            }
        };
        let form = self.rng.u32(0..8);
        // Part of the offset may be a second term, which has a sign of its own.
        let part: i32 = if form >= 5 { self.pick(&[0x40, 0x1000, -0x40, -0x1000]) } else { 0 };
        let (extension, upward) = (part >> 31, part.abs());
        let (start, sign) =
            offset_of(distance - if form == 7 { -upward } else { part }, if form / 2 == 1 { 2 } else { 0 });
        let rest = match form {
            2 => code!["ISCADD R{value}.CC, R{offset}, {low}, 2", "IADD.X R{upper}, {sign}, {high}"],
            3 => code!["LEA R{value}.CC, R{offset}, {low}, 2", "LEA.HI.X R{upper}, R{offset}, {high}, {sign}, 2"],
            5 if part > 0 => code![
                "MOV32I R{spare}, {part}",
                "IADD3 R{value}.CC, R{offset}, {low}, R{spare}",
                "IADD3.X R{upper}, {sign}, {high}, RZ",
            ],
            5 => code![
                "MOV32I R{spare}, {upward}",
                "IADD3 R{value}.CC, R{offset}, {low}, -R{spare}",
                "IADD3.X R{upper}, {sign}, {high}, -RZ",
            ],
            _ => code!["IADD R{value}.CC, R{offset}, {low}", "IADD.X R{upper}, {sign}, {high}"],
        };
        let last = match form {
            6 => code!["IADD32I R{value}.CC, R{value}, {part}", "IADD.X R{upper}, R{upper}, {extension}"],
            7 => code![
                "MOV32I R{spare}, {upward}",
                "IADD R{value}.CC, R{value}, -R{spare}",
                "IADD.X R{upper}, R{upper}, -RZ",
            ],
            _ => Code::new(),
        };
        [start, rest, last].concat()
    }

    /// A loop that moves the pointer on by one to four steps.
    fn walk(&mut self, step: i32) -> Code {
        let Registers { value, spare, .. } = self.registers();
        let (count, top, end, upper, extension) =
            (self.index(spare, 2), self.label(), self.label(), value + 1, step >> 31);
        code![
            "{count}",
            "PBK {end}",
            "{top}: IADD32I R{value}.CC, R{value}, {step}",
            "IADD.X R{upper}, R{upper}, {extension}",
            "IADD32I R{spare}, R{spare}, -1",
            "ISETP.LT P6, R{spare}, RZ",
            "@P6 BRK",
            "BRA {top}",
            "{end}:",
        ]
    }
}
