//! The notation of the rules, from which the matcher, its quick filter and the property test's inputs derive.
//!
//! A rule is `LEVEL name: PATTERN if PRECONDITION => RESULT;`. The level is the least [`Folding`](crate::Folding) that
//! applies it, and the precondition is optional. The result builds with `b`, sees the matched instruction as `root`, and
//! may still decline with `?`.
//!
//! | Pattern | Matches |
//! |---|---|
//! | `(IAdd \| ISub, x y)` | An instruction whose operation fits a Rust pattern, then its first operands |
//! | `(Extract = 1, x)` | The same, with this immediate |
//! | `(name: FNeg, x)` | The same as an operand, bound as a [`Definition`] |
//! | `(= op, x y)` | An operand whose operation is that of an expression |
//! | `x`, `_` | Any value |
//! | `{x}` | The value of an expression, such as an earlier binding |
//! | `[k]` | Any literal, with its bits bound |
//! | `1`, `[= BITS]`, `true`, `false` | That literal |

use maxrec_ir::{Build, Function, Immediate, Op, Value};

/// What a rule builds with.
pub(crate) trait Builder: Build {
    fn function(&self) -> &Function;
}

impl Builder for Function {
    fn function(&self) -> &Function {
        self
    }
}

/// An operand, with the instruction that defines it.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub(crate) value: Value,
    pub(crate) op: Op,
    pub(crate) imm: u32,
}

impl Definition {
    pub(crate) fn immediate<T: Immediate>(self) -> T {
        T::decode(self.imm)
    }
}

/// Runs a block if some operands match their patterns.
macro_rules! operands {
    ($insts:expr, $args:expr, [] $then:block) => { $then };
    ($insts:expr, $args:expr, [$a:tt] $then:block) => { operand!($insts, $args[0], $a $then) };
    ($insts:expr, $args:expr, [$a:tt $b:tt] $then:block) => {
        operands!($insts, $args, [$a] { operand!($insts, $args[1], $b $then) })
    };
    ($insts:expr, $args:expr, [$a:tt $b:tt $c:tt] $then:block) => {
        operands!($insts, $args, [$a $b] { operand!($insts, $args[2], $c $then) })
    };
}

macro_rules! operand {
    ($insts:expr, $value:expr, _ $then:block) => { $then };
    ($insts:expr, $value:expr, true $then:block) => { if $value == Value::TRUE $then };
    ($insts:expr, $value:expr, false $then:block) => { if $value == Value::FALSE $then };
    ($insts:expr, $value:expr, 0 $then:block) => { if $value == Value::ZERO $then };
    ($insts:expr, $value:expr, $bits:literal $then:block) => { operand!($insts, $value, (Literal = $bits,) $then) };
    ($insts:expr, $value:expr, [= $bits:expr] $then:block) => { operand!($insts, $value, (Literal = $bits,) $then) };
    ($insts:expr, $value:expr, [$bits:ident] $then:block) => {
        operand!($insts, $value, (literal: Literal,) { let $bits = literal.imm; $then })
    };
    ($insts:expr, $value:expr, {$same:expr} $then:block) => { if $value == $same $then };
    ($insts:expr, $value:expr, $name:ident $then:block) => {{ let $name = $value; $then }};
    ($insts:expr, $value:expr, (= $op:expr, $($arg:tt)*) $then:block) => {{
        let inst: Inst = $insts[$value.index()];
        if inst.op == $op {
            operands!($insts, inst.args, [$($arg)*] $then)
        }
    }};
    ($insts:expr, $value:expr, ($name:ident: $op:pat $(= $imm:expr)?, $($arg:tt)*) $then:block) => {{
        let inst: Inst = $insts[$value.index()];
        if matches!(inst.op, $op) $(&& inst.imm == $imm)? {
            let $name = Definition { value: $value, op: inst.op, imm: inst.imm };
            operands!($insts, inst.args, [$($arg)*] $then)
        }
    }};
    ($insts:expr, $value:expr, ($op:pat $(= $imm:expr)?, $($arg:tt)*) $then:block) => {
        operand!($insts, $value, (_unnamed: $op $(= $imm)?, $($arg)*) $then)
    };
}

macro_rules! rules {
    (|$b:ident, $root:ident| $(
        $(#[$doc:meta])*
        $level:ident $name:ident: ($op:pat $(= $imm:expr)?, $($arg:tt)*) $(if $condition:expr)? => $result:expr;
    )*) => {
        /// Whether the pattern of some rule matches. Nearly every instruction ends here.
        #[inline(always)]
        #[allow(unused_variables, reason = "only preconditions and results use most bindings")]
        pub(crate) fn may_apply(insts: &[Inst], root: &Inst) -> bool {
            match root.op {
                $($op if 'matched: {
                    if true $(&& root.imm == $imm)? {
                        operands!(insts, root.args, [$($arg)*] { break 'matched true })
                    }
                    false
                } => true,)*
                _ => false,
            }
        }

        /// Whether some rule is for an operation.
        #[inline(always)]
        #[allow(unused_variables, unreachable_patterns, reason = "an operation has many rules")]
        pub(crate) const fn has_rules(op: Op) -> bool {
            match op {
                $($op => true,)*
                _ => false,
            }
        }

        /// The result of the first rule that applies to an instruction which has no list.
        #[inline(never)]
        #[allow(unused_variables, reason = "a rule binds its operation again")]
        pub(crate) fn simplify(b: &mut impl Builder, folding: Folding, root: &Inst) -> Option<Value> {
            match root.op {
                $($op if folding.includes(Folding::$level) && let Some(simpler) = $name(b, root) => Some(simpler),)*
                _ => Option::None,
            }
        }

        $(
            $(#[$doc])*
            #[inline(always)]
            #[allow(unused_variables, reason = "not every result builds")]
            fn $name($b: &mut impl Builder, $root: &Inst) -> Option<Value> {
                #[warn(unused_variables)]
                if let $op = $root.op $(&& $root.imm == $imm)? {
                    operands!($b.function().insts(), $root.args, [$($arg)*] {
                        if true $(&& $condition)? {
                            return Some($result);
                        }
                    })
                }
                Option::None
            }
        )*

        /// Each rule's name, an instance of its pattern, and the rule alone.
        #[cfg(test)]
        #[allow(unused_variables, unused_imports, unused_parens, reason = "an instance needs only the bindings that patterns repeat")]
        #[allow(clippy::vec_init_then_push, reason = "each operand of a pattern pushes its own instance")]
        pub(super) const RULES: &[super::tests::instance::Rule] = &[$((
            stringify!($name),
            |g| {
                use maxrec_ir::Build as _;
                use super::tests::instance::instance;
                instance!(g, ($op $(= $imm)?, $($arg)*))
            },
            |function, root| $name(function, root),
        ),)*];
    };
}

pub(super) use {operand, operands, rules};
