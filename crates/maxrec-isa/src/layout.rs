//! Where a field's value lies in a word. Layouts are constants, so reading one compiles to shifts and masks.

use crate::{Condition, Form, Pred, Reg, Source, Target};

/// `length` bits from bit `from` of the word, which are bits `to` and up of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    from: u8,
    length: u8,
    to: u8,
}

impl Run {
    const NONE: Self = Self { from: 0, length: 0, to: 0 };

    #[inline(always)]
    const fn ones(self) -> u64 {
        (1 << self.length) - 1
    }

    #[inline(always)]
    const fn read(self, word: u64) -> u32 {
        ((word >> self.from & self.ones()) as u32) << self.to
    }
}

/// A number gathered from up to four runs of bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits {
    runs: [Run; 4],
    count: u8,
    /// The number of high bits that copy the sign.
    extension: u8,
}

impl Bits {
    pub(crate) const fn new(from: u8, length: u8) -> Self {
        Self::shifted(from, length, 0)
    }

    /// A number whose `to` low bits are zero and not stored.
    pub(crate) const fn shifted(from: u8, length: u8, to: u8) -> Self {
        Self { runs: [Run { from, length, to }, Run::NONE, Run::NONE, Run::NONE], count: 1, extension: 0 }
    }

    const fn width(self) -> u8 {
        let last = self.runs[self.count as usize - 1];
        last.to + last.length
    }

    /// Adds a run at bit `to` of the value.
    pub(crate) const fn then_at(mut self, from: u8, length: u8, to: u8) -> Self {
        self.runs[self.count as usize] = Run { from, length, to };
        self.count += 1;
        self
    }

    /// Adds the next higher bits of the value.
    pub(crate) const fn then(self, from: u8, length: u8) -> Self {
        self.then_at(from, length, self.width())
    }

    pub(crate) const fn signed(mut self) -> Self {
        self.extension = 32 - self.width();
        self
    }

    #[inline(always)]
    pub(crate) const fn read(&self, word: u64) -> u32 {
        let [a, b, c, d] = &self.runs;
        let value = a.read(word) | b.read(word) | c.read(word) | d.read(word);
        ((value << self.extension) as i32 >> self.extension) as u32
    }

    /// The bits of the word that stand for `value`. What does not fit is dropped.
    pub(crate) fn place(&self, value: u32) -> u64 {
        self.runs.iter().fold(0, |word, run| word | (u64::from(value) >> run.to & run.ones()) << run.from)
    }
}

/// How an immediate is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Signed,
    Unsigned,
    Float,
    /// The high word of a double.
    Double,
    Halves,
}

/// A field's encoding in one form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// The form lacks the field, which reads as this and is not written in text.
    Absent(u32),
    /// The form implies this value, which is written in text.
    Fixed(u32),
    /// A number, a register, or a relative target.
    Bits(Bits),
    /// The bits choose a nibble of the table. Several fields may share the bits.
    Mapped(Bits, u64),
    /// The components of a short texture instruction, which depend on whether the second destination is `RZ`.
    ShortMask,
    /// A constant operand: the slot in the high half, the byte offset in the low half.
    Constant(Bits),
    /// An immediate operand, or an absolute target.
    Immediate(Bits, Literal),
    /// The usual second source, which each form has in its own place.
    Second(Literal),
    /// The usual third source.
    Third,
}

pub(crate) const CONSTANT: Layout = Layout::Constant(Bits::shifted(20, 14, 2).then(34, 5));
pub(crate) const SHORT_SELECTOR: Bits = Bits::new(50, 3);
const SHORT_SECOND_DEST: Bits = Bits::new(28, 8);
/// R, G, B, A, RG, RA, GA and BA, lowest nibble first.
pub(crate) const SHORT_MASKS_NARROW: u64 = 0xca93_8421;
/// RGB, RGA, RBA, GBA and RGBA, then reserved selectors.
pub(crate) const SHORT_MASKS_WIDE: u64 = 0x000f_edb7;

#[inline(always)]
pub(crate) const fn nibble(table: u64, index: u32) -> u32 {
    (table >> (4 * index)) as u32 & 15
}

impl Layout {
    pub(crate) const fn depends_on_form(&self) -> bool {
        matches!(self, Self::Second(_) | Self::Third)
    }

    /// Replaces the usual sources by what they are in a form.
    pub(crate) const fn in_form(self, form: Form) -> Self {
        match (self, form) {
            (Self::Second(_), Form::Const) | (Self::Third, Form::RegConst) => CONSTANT,
            (Self::Second(_), Form::RegConst) => Self::Bits(Bits::new(39, 8)),
            (Self::Second(literal), Form::Imm) => {
                let bits = match literal {
                    Literal::Signed => Bits::new(20, 19).then(56, 1).signed(),
                    Literal::Halves => Bits::shifted(20, 10, 6).then_at(30, 9, 22).then(56, 1),
                    Literal::Unsigned | Literal::Float | Literal::Double => Bits::shifted(20, 19, 12).then(56, 1),
                };
                Self::Immediate(bits, literal)
            }
            (Self::Second(literal), Form::Imm32) => Self::Immediate(Bits::new(20, 32), literal),
            (Self::Second(_), _) => Self::Bits(Bits::new(20, 8)),
            // A 32-bit immediate leaves no room, so the destination is also the addend.
            (Self::Third, Form::Imm32) => Self::Bits(Bits::new(0, 8)),
            (Self::Third, _) => Self::Bits(Bits::new(39, 8)),
            _ => self,
        }
    }

    #[inline(always)]
    pub(crate) const fn read(&self, word: u64) -> u32 {
        match self {
            Self::Absent(value) | Self::Fixed(value) => *value,
            Self::Bits(bits) | Self::Constant(bits) | Self::Immediate(bits, _) => bits.read(word),
            Self::Mapped(bits, table) => nibble(*table, bits.read(word)),
            Self::ShortMask => {
                let narrow = SHORT_SECOND_DEST.read(word) == Reg::ZERO.0 as u32;
                nibble(if narrow { SHORT_MASKS_NARROW } else { SHORT_MASKS_WIDE }, SHORT_SELECTOR.read(word))
            }
            Self::Second(_) | Self::Third => 0,
        }
    }

    /// The bits of the word that the field occupies.
    pub(crate) fn mask(&self) -> u64 {
        match self {
            Self::Bits(bits) | Self::Constant(bits) | Self::Immediate(bits, _) | Self::Mapped(bits, _) => {
                bits.place(u32::MAX)
            }
            Self::ShortMask => SHORT_SELECTOR.place(u32::MAX),
            Self::Absent(_) | Self::Fixed(_) | Self::Second(_) | Self::Third => 0,
        }
    }
}

/// Values with their names in text.
pub(crate) type Names = &'static [(u32, &'static str)];

/// What a field's value stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Zero or one.
    Flag,
    /// One of these values, each with its name in text. Others are reserved.
    Choice(&'static [(u32, &'static str)]),
    /// An unsigned number.
    Unsigned,
    /// A signed number.
    Signed,
    /// A [`Reg`].
    Register,
    /// A [`Pred`].
    Predicate,
    /// A [`Condition`].
    Condition,
    /// A constant buffer's slot in the high half, and a byte offset in the low half.
    Constant,
    /// A float.
    Float,
    /// The high word of a double.
    Double,
    /// Two packed half-precision floats.
    Halves,
    /// A byte offset from the next word.
    Relative,
}

/// A type that accessors return.
pub(crate) trait FieldType {
    /// The kind, unless the layout makes it a constant or an immediate.
    const KIND: Kind;

    fn new(layout: &Layout, value: u32) -> Self;
}

macro_rules! field_types {
    ($($type:ty: $kind:ident, |$layout:pat_param, $value:ident| $body:expr;)*) => {$(
        impl FieldType for $type {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn new($layout: &Layout, $value: u32) -> Self {
                $body
            }
        }
    )*};
}

field_types! {
    bool: Flag, |_, value| value != 0;
    u32: Unsigned, |_, value| value;
    i32: Signed, |_, value| value as i32;
    Reg: Register, |_, value| Reg(value as u8);
    Pred: Predicate, |_, value| Pred(value as u8);
    Condition: Condition, |_, value| Condition::from_bits(value);
    Source: Register, |layout, value| match layout {
        Layout::Constant(_) => Source::Constant { slot: (value >> 16) as u8, offset: value as u16 },
        Layout::Immediate(..) => Source::Immediate(value),
        _ => Source::Register(Reg(value as u8)),
    };
    Target: Relative, |layout, value| match layout {
        Layout::Constant(_) => Target::Constant { slot: (value >> 16) as u8, offset: value as u16 },
        Layout::Immediate(..) => Target::Absolute(value),
        _ => Target::Relative(value as i32),
    };
}
