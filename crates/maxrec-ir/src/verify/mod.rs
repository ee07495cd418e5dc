//! Checks what every pass may assume and must keep:
//!
//! - The body holds each instruction once, and no literal. [`Function::traits`] covers it.
//! - Operands have the number and types of the opcode table, and immediates name things that exist.
//! - Constructs nest, a break or continue has a construct to act on, and nothing follows a terminator within its arm.
//! - Labels count up from 0 and stand outside constructs, and each labelled block ends with its jumps.
//! - Phis directly follow their merge or loop head, with one operand for each edge.
//! - A definition dominates its uses. Values cross from one labelled block to another only in variables.

mod check;
mod flow;

use maxrec_interface::{CONSTANT_SLOTS, ConstantWord};

use self::check::{Check, require};
use crate::{
    Field, FloatMode, Function, Inst, IoSlot, Location, Op, Space, Traits, Type, Value, Variable, View, Width,
};

/// A broken invariant of a [`Function`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("instruction {position} of the body ({operation}, from address {address:#x}): {reason}")]
#[non_exhaustive]
pub struct VerifyError {
    /// The instruction's place in the body.
    pub position: usize,
    /// Its operation.
    pub operation: &'static str,
    /// The address of the Maxwell instruction that it came from.
    pub address: u32,
    /// What is wrong.
    pub reason: &'static str,
}

/// Checks a function in any of its forms. Passes and the emitter expect one that passes.
///
/// # Errors
///
/// Gives the first broken invariant.
pub fn verify(function: &Function) -> Result<(), VerifyError> {
    let exists = |value: &Value| value.index() < function.value_count();
    let error = |(position, reason): (usize, &'static str)| {
        let inst = function.body().get(position).filter(|value| exists(value)).map(|&value| function[value]);
        let Inst { op, address, .. } = inst.unwrap_or_default();
        VerifyError { position, operation: op.name(), address, reason }
    };
    for (position, value) in function.body().iter().enumerate() {
        require(exists(value) && function.operands(*value).iter().all(exists), "a value belongs to another function")
            .and_then(|()| check_operands(function, *value))
            .and_then(|()| check_immediate(function, *value))
            .map_err(|reason| error((position, reason)))?;
    }
    flow::check(function).map_err(error)?;
    function.subroutines.iter().try_for_each(verify)
}

fn check_operands(function: &Function, value: Value) -> Check {
    let op = function[value].op;
    require(!matches!(op, Op::None | Op::Literal | Op::Truth), "a literal stands in the body")?;
    require(function.traits().contains(op.traits()), "the function's traits leave it out")?;
    let (given, wanted) = (function.operands(value), op.operands());
    let is_literal = |value: &Value| function.as_literal(*value).is_some();
    let well_formed = match op {
        Op::Vector => (2..=4).contains(&given.len()),
        Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather => given.len() == 8,
        Op::Switch => {
            let last_arm = function[value].imm;
            given.len() % 2 == 1
                && given[1..].iter().all(is_literal)
                && given[1..].chunks(2).all(|pair| function[pair[1]].imm <= last_arm)
        }
        Op::JumpCase | Op::ConstantAt | Op::Address | Op::ElementWord => is_literal(&given[1]),
        Op::GlobalAddress => is_literal(&given[2]),
        _ => true,
    };
    require(well_formed, "the operands have the wrong number, or one must be a literal")?;
    let beyond = wanted.last().copied().filter(|_| op.traits().contains(Traits::LIST)).unwrap_or((Type::Void, true));
    for (index, &operand) in given.iter().enumerate() {
        let (ty, optional) = wanted.get(index).copied().unwrap_or(beyond);
        match operand {
            Value::NONE => require(optional, "an operand is missing")?,
            _ => {
                require(ty != Type::Void && ty.accepts(function[operand].op.result()), "an operand has the wrong type")?
            }
        }
    }
    Ok(())
}

fn check_immediate(function: &Function, value: Value) -> Check {
    let (inst, program) = (&function[value], &function.program);
    let valid = match inst.op {
        Op::Get | Op::Set => !inst.immediate::<Variable>().is_bool(),
        Op::GetFlag | Op::SetFlag => inst.immediate::<Variable>().is_bool() && (inst.imm as usize) < Variable::COUNT,
        Op::Constant => inst.immediate::<ConstantWord>().slot < CONSTANT_SLOTS,
        Op::ConstantAt | Op::ConstantRow | Op::ConstantVector => inst.imm < CONSTANT_SLOTS.into(),
        Op::ElementWord => inst.immediate::<Space>() == Space::Local,
        Op::Call => (inst.imm as usize) < function.subroutines.len(),
        Op::Address | Op::Element | Op::BufferWords => match inst.immediate() {
            Space::Buffer(index) => (index as usize) < program.storage_buffers.len(),
            _ => inst.op != Op::BufferWords,
        },
        Op::Texture => (inst.imm as usize) < program.textures.len(),
        Op::Image => (inst.imm as usize) < program.images.len(),
        Op::Extract | Op::QuadBroadcast | Op::Dimension | Op::EmitVertex | Op::EndPrimitive => inst.imm < 4,
        Op::QuadSwap => (1..4).contains(&inst.imm),
        Op::Load | Op::Store => inst.immediate::<Width>().bytes() <= 4,
        Op::LoadWords | Op::StoreWords => matches!(inst.immediate::<Width>().view(), View::U32x2 | View::U32x4),
        Op::UField | Op::SField | Op::Insert | Op::UByte | Op::SByte | Op::UShort | Op::SShort => {
            let field: Field = inst.immediate();
            field == Field::new(field.low(), field.count())
        }
        Op::FCompare | Op::DCompare => !matches!(inst.immediate::<FloatMode>().relations() & 7, 0 | 7),
        Op::Input | Op::InputFlag | Op::Interpolate | Op::Output | Op::StoreOutput => {
            let slot: IoSlot = inst.immediate();
            let (components, is_flag) = match slot.location() {
                Location::Builtin(builtin) => (builtin.shape().components(), builtin.component_type() == Type::Bool),
                _ => (4, false),
            };
            slot.component() < components && is_flag == (inst.op == Op::InputFlag)
        }
        _ => true,
    };
    require(valid, "the immediate is out of range")
}
