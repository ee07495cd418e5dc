//! The notation of the table: the macro, and the words that its rows are written in.
//!
//! A family is `Name "MNEMONIC" [forms] { fields }`. A form gives the top 16 bits of its words and the mask of those
//! that identify it, then its own mnemonic if it has one. A field is `name: Type = syntax, layout`, followed by its
//! layouts in particular forms (`Imm32 => layout`) or, in the other forms, when a bit is set (`@50 => layout`).
//! Fields stand in the order of the text; signs, suffixes and parts of an address follow their operand.

use crate::Form;
pub(crate) use crate::layout::{Bits, CONSTANT, FieldType, Kind, Layout, Literal, Names};
pub(crate) use crate::modifiers::*;
pub(crate) use crate::{Condition, Instruction, Pred, Reg, Source};

/// A family's row of the table.
#[derive(Debug)]
pub(crate) struct Family {
    pub(crate) name: &'static str,
    pub(crate) forms: &'static [FormRow],
    pub(crate) fields: &'static [FieldRow],
}

#[derive(Debug)]
pub(crate) struct FormRow {
    pub(crate) form: Form,
    pub(crate) pattern: u16,
    pub(crate) mask: u16,
    pub(crate) mnemonic: &'static str,
}

#[derive(Debug)]
pub(crate) struct FieldRow {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) syntax: Syntax,
    pub(crate) layout: Layout,
    pub(crate) by_form: &'static [(&'static [Form], Layout)],
    pub(crate) by_bit: &'static [(u8, Layout)],
}

/// Where a field stands in text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// After the mnemonic and a dot.
    Modifier,
    Operand,
    /// The register of an address operand, with the letter before its bracket.
    Base(&'static str),
    /// The offset of the address before it.
    Offset,
    /// The constant buffer of the address before it.
    Slot,
    /// `-` on the operand before it.
    Negate,
    /// `|` round the operand before it.
    Absolute,
    /// `~` on the operand before it.
    Invert,
    /// After the operand before it and a dot.
    Suffix,
}

/// How a field is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syntax {
    pub(crate) role: Role,
    /// The value when the text gives none.
    pub(crate) default: Option<u32>,
    /// The default is printed too, because a later field has the same names.
    pub(crate) always: bool,
    /// Names that replace those of the field's type.
    pub(crate) names: Option<Names>,
    /// A flag's names when clear and when set.
    pub(crate) flag: [&'static str; 2],
    /// What stands before a name.
    pub(crate) prefix: &'static str,
    /// A number in place of a label is an offset, not an address.
    pub(crate) raw_offset: bool,
}

impl Syntax {
    const fn new(role: Role) -> Self {
        Self { role, default: None, always: false, names: None, flag: ["", ""], prefix: "", raw_offset: false }
    }

    pub(crate) const fn or(self, default: u32) -> Self {
        Self { default: Some(default), ..self }
    }

    pub(crate) const fn printed(self) -> Self {
        Self { always: true, ..self }
    }

    pub(crate) const fn named(self, names: Names) -> Self {
        Self { names: Some(names), ..self }
    }

    pub(crate) const fn either(self, clear: &'static str, set: &'static str) -> Self {
        Self { flag: [clear, set], ..self }
    }
}

pub(crate) const REQUIRED: Syntax = Syntax::new(Role::Modifier);
pub(crate) const MODIFIER: Syntax = REQUIRED.or(0);
pub(crate) const OPERAND: Syntax = Syntax::new(Role::Operand);
pub(crate) const OR_RZ: Syntax = OPERAND.or(Reg::ZERO.0 as u32);
pub(crate) const OR_PT: Syntax = OPERAND.or(Pred::TRUE.0 as u32);
pub(crate) const OFFSET: Syntax = Syntax::new(Role::Offset).or(0);
pub(crate) const SLOT: Syntax = Syntax::new(Role::Slot);
pub(crate) const NEG: Syntax = Syntax::new(Role::Negate).or(0);
pub(crate) const ABS: Syntax = Syntax::new(Role::Absolute).or(0);
pub(crate) const NOT: Syntax = Syntax::new(Role::Invert).or(0);
pub(crate) const SUFFIX: Syntax = Syntax::new(Role::Suffix).or(0);
pub(crate) const CC: Syntax = suffix("CC");
pub(crate) const SELECT: Syntax = SUFFIX.or(Select::Word as u32);
pub(crate) const BYTES: Names = &[(0, "B0"), (1, "B1"), (2, "B2"), (3, "B3")];
pub(crate) const BYTE: Syntax = SUFFIX.named(BYTES);
pub(crate) const SIGNED: Syntax = REQUIRED.or(1).either("U32", "S32");
pub(crate) const FLOW_TEST: Syntax = Syntax { prefix: "CC.", ..OPERAND.or(FlowTest::True as u32) };
pub(crate) const RAW_OFFSET: Syntax = Syntax { raw_offset: true, ..OPERAND.or(0).printed() };

pub(crate) const fn flag(name: &'static str) -> Syntax {
    MODIFIER.either("", name)
}

pub(crate) const fn suffix(name: &'static str) -> Syntax {
    SUFFIX.either("", name)
}

pub(crate) const fn base(space: &'static str) -> Syntax {
    Syntax::new(Role::Base(space))
}

pub(crate) const ABSENT: Layout = Layout::Absent(0);
pub(crate) const NO_REG: Layout = Layout::Absent(Reg::ZERO.0 as u32);
pub(crate) const NO_PRED: Layout = Layout::Absent(Pred::TRUE.0 as u32);
pub(crate) const B_INT: Layout = Layout::Second(Literal::Signed);
pub(crate) const B_FLOAT: Layout = Layout::Second(Literal::Float);
/// The high bits of a float whose size another field gives.
pub(crate) const B_ANY_FLOAT: Layout = Layout::Second(Literal::Unsigned);
pub(crate) const B_DOUBLE: Layout = Layout::Second(Literal::Double);
pub(crate) const B_HALVES: Layout = Layout::Second(Literal::Halves);
pub(crate) const C_SOURCE: Layout = Layout::Third;

pub(crate) const fn bits(from: u8, length: u8) -> Layout {
    Layout::Bits(Bits::new(from, length))
}

pub(crate) const fn signed(from: u8, length: u8) -> Layout {
    Layout::Bits(Bits::new(from, length).signed())
}

/// A signed offset in words, read as bytes.
pub(crate) const fn signed_words(from: u8, length: u8) -> Layout {
    Layout::Bits(Bits::shifted(from, length, 2).signed())
}

/// Two low bits, and a third from elsewhere.
pub(crate) const fn split(low: u8, high: u8) -> Layout {
    Layout::Bits(Bits::new(low, 2).then(high, 1))
}

pub(crate) const fn bit(at: u8) -> Layout {
    bits(at, 1)
}

pub(crate) const fn reg(from: u8) -> Layout {
    bits(from, 8)
}

pub(crate) const fn pred(from: u8) -> Layout {
    bits(from, 3)
}

pub(crate) const fn condition(from: u8) -> Layout {
    bits(from, 4)
}

pub(crate) const fn immediate(from: u8, length: u8) -> Layout {
    Layout::Immediate(Bits::new(from, length), Literal::Unsigned)
}

pub(crate) const fn mapped(bits: Bits, values: &[u32]) -> Layout {
    let (mut table, mut index) = (0, 0);
    while index < values.len() {
        table |= (values[index] as u64) << (4 * index);
        index += 1;
    }
    Layout::Mapped(bits, table)
}

pub(crate) const fn inverted(at: u8) -> Layout {
    mapped(Bits::new(at, 1), &[1, 0])
}

/// True when two bits hold `value`. An addition has two negation bits, and both together mean plus one.
pub(crate) const fn pair_is(from: u8, value: u32) -> Layout {
    Layout::Mapped(Bits::new(from, 2), 1 << (4 * value))
}

/// A mapped layout that lists variants of one enum.
macro_rules! variants {
    ($bits:expr, $type:ident: $($variant:ident)*) => {
        mapped($bits, &[$($type::$variant as u32),*])
    };
}

/// Reads a field whose layout is a constant.
macro_rules! read {
    ($instruction:expr, $layout:expr) => {
        if const { $layout.depends_on_form() } {
            match $instruction.form() {
                crate::Form::Const => read!($instruction, $layout, Const),
                crate::Form::Imm => read!($instruction, $layout, Imm),
                crate::Form::RegConst => read!($instruction, $layout, RegConst),
                crate::Form::Imm32 => read!($instruction, $layout, Imm32),
                _ => read!($instruction, $layout, Reg),
            }
        } else {
            read!($instruction, $layout, Reg)
        }
    };
    ($instruction:expr, $layout:expr, $form:ident) => {{
        const LAYOUT: &Layout = &$layout.in_form(crate::Form::$form);
        FieldType::new(LAYOUT, LAYOUT.read($instruction.word()))
    }};
}

/// Makes a typed view and a [`Family`] of each row.
macro_rules! families {
    ($(
        $(#[$doc:meta])*
        $view:ident $name:literal [$($form:ident $pattern:literal / $mask:literal $($mnemonic:literal)?),+] {$(
            $(#[$field_doc:meta])*
            $field:ident: $type:ty = $syntax:expr, $layout:expr
            $(, $($special:ident)|+ => $special_layout:expr)* $(, @$bit:literal => $bit_layout:expr)?;
        )*}
    )*) => {$(
        #[doc = concat!("`", $name, "`.")]
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $view(Instruction);

        impl From<Instruction> for $view {
            /// The opcode is not checked: an instruction of another family reads as nonsense.
            #[inline]
            fn from(instruction: Instruction) -> Self {
                Self(instruction)
            }
        }

        impl $view {
            pub(crate) const FAMILY: Family = Family {
                name: $name,
                forms: &[$(FormRow {
                    form: crate::Form::$form,
                    pattern: $pattern,
                    mask: $mask,
                    mnemonic: [$($mnemonic,)? $name][0],
                }),+],
                fields: &[$(FieldRow {
                    name: stringify!($field),
                    kind: <$type as FieldType>::KIND,
                    syntax: $syntax,
                    layout: $layout,
                    by_form: &[$((&[$(crate::Form::$special),+], $special_layout)),*],
                    by_bit: &[$(($bit, $bit_layout))?],
                }),*],
            };

            $(
                #[doc = concat!("The `", stringify!($field), "` field.")]
                $(#[$field_doc])*
                #[inline]
                pub fn $field(self) -> $type {
                    match self.0.form() {
                        $($(crate::Form::$special)|+ => read!(self.0, $special_layout),)*
                        $(_ if self.0.word() >> $bit & 1 != 0 => read!(self.0, $bit_layout),)?
                        _ => read!(self.0, $layout),
                    }
                }
            )*
        }
    )*};
}

pub(crate) use {families, read, variants};
