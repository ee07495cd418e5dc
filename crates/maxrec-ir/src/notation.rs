//! The notation of the opcode table, and what is derived from it.
//!
//! A row gives the variant, the name, the operands, the type of the immediate, the result, the traits, the host
//! features that it needs and what it counts as using. An operand marked `optional` may be absent. Operands in brackets
//! are a list. A name that is a keyword of Rust ends with an underscore, which the text form leaves out.

macro_rules! is_optional {
    () => {
        false
    };
    (optional) => {
        true
    };
}

macro_rules! method {
    ($(#[$doc:meta])* $op:ident $name:ident ($($arg:ident: $ty:ident $($optional:ident)?),*) $($imm:ty)?) => {
        $(#[$doc])*
        #[inline(always)]
        fn $name(&mut self, $($arg: impl Operand,)* $(immediate: $imm)?) -> Value {
            let given: &[Value] = &[$($arg.value(self)),*];
            let arg = |index: usize| given.get(index).copied().unwrap_or(Value::NONE);
            self.build(Op::$op, [arg(0), arg(1), arg(2)], 0 $(| <$imm as Immediate>::encode(immediate))?)
        }
    };
    ($(#[$doc:meta])* $op:ident $name:ident [$($ty:ident $($optional:ident)?),*] $($imm:ty)?) => {
        $(#[$doc])*
        #[inline]
        fn $name(&mut self, operands: &[Value], $(immediate: $imm)?) -> Value {
            self.build_list(Op::$op, operands, 0 $(| <$imm as Immediate>::encode(immediate))?)
        }
    };
}

macro_rules! operands {
    (($($arg:ident: $ty:ident $($optional:ident)?),*)) => {
        (&[$((Type::$ty, is_optional!($($optional)?))),*], Traits::empty())
    };
    ([$($ty:ident $($optional:ident)?),*]) => {
        (&[$((Type::$ty, is_optional!($($optional)?))),*], Traits::LIST)
    };
}

macro_rules! table {
    ($(
        $(#[$doc:meta])*
        $op:ident $name:ident $operands:tt $(<$imm:ty>)? -> $result:ident $($traits:ident)*
            $(, needs $($feature:ident)+)? $(: uses $($uses:ident)+)?;
    )*) => {
        /// An operation. Where a result is said to be undefined, the lifter keeps the operands away from it.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Op {
            /// The instruction behind [`Value::NONE`].
            #[default]
            None,
            /// A 32-bit literal, held in the immediate. Literals stand outside the body.
            Literal,
            /// True or false, as the immediate is 1 or 0.
            Truth,
            $($(#[$doc])* $op,)*
        }

        impl Op {
            /// Every operation, in the order of its number.
            pub const ALL: &[Self] = &[Self::None, Self::Literal, Self::Truth, $(Self::$op),*];
        }

        const fn leaf(name: &'static str, result: Type) -> Row {
            let (features, uses) = (Features::empty(), Uses::empty());
            Row { name, operands: &[], result, immediate: Syntax::Absent, features, uses }
        }

        pub(crate) static ROWS: [Row; Op::ALL.len()] = [
            leaf("none", Type::Void),
            leaf("literal", Type::Word),
            leaf("bool", Type::Bool),
            $(Row {
                name: stringify!($name),
                operands: operands!($operands).0,
                result: Type::$result,
                immediate: [$(<$imm>::SYNTAX,)? Syntax::Absent][0],
                features: Features::empty()$($(.union(Features::$feature))+)?,
                uses: Uses::empty()$($(.union(Uses::$uses))+)?,
            },)*
        ];

        pub(crate) const TRAITS: [Traits; Op::ALL.len()] = [
            Traits::empty(),
            Traits::empty(),
            Traits::empty(),
            $({
                let (_, list): (&[(Type, bool)], _) = operands!($operands);
                let is_optional = !concat!($($(stringify!($feature),)+)? $($(stringify!($uses),)+)?).is_empty();
                list$(.union(Traits::$traits))*.union(if is_optional { Traits::OPTIONAL } else { Traits::empty() })
            },)*
        ];

        /// A value, or something that becomes one: a `u32` or `f32` literal, a `bool`, or an `Option` for an absent operand.
        pub trait Operand {
            /// The value.
            fn value(self, builder: &mut (impl Build + ?Sized)) -> Value;
        }

        /// Appends instructions: one method for each row of the opcode table.
        pub trait Build {
            /// Appends an instruction with at most three operands.
            fn build(&mut self, op: Op, operands: [Value; 3], immediate: u32) -> Value;

            /// Appends an instruction with a list of operands.
            fn build_list(&mut self, op: Op, operands: &[Value], immediate: u32) -> Value;

            /// A 32-bit literal.
            fn literal(&mut self, bits: u32) -> Value;

            /// The one word given, or a vector of two to four.
            #[inline]
            fn words(&mut self, words: &[Value]) -> Value {
                match *words {
                    [word] => word,
                    _ => self.vector(words),
                }
            }

            $(method!($(#[$doc])* $op $name $operands $($imm)?);)*

            renamed_operations!(deprecated_methods);
        }
    };
}

pub(crate) use {is_optional, method, operands, table};
