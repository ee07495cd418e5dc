//! WGSL that a browser takes. Its compiler checks uniformity, and naga's does not.

use naga::back::wgsl;
use naga::valid::Capabilities;
use naga::{
    AddressSpace, Arena, Block, Expression, GlobalVariable, Handle, Module, Range, Scalar, Span, Statement, Type,
    TypeInner,
};

use crate::validate::{causes, validate};

/// Maxwell samples wherever the program says, and so do the hosts.
const PREAMBLE: &str = "diagnostic(off, derivative_uniformity);\n";

pub(crate) fn write(mut module: Module) -> Result<String, String> {
    let word = module.types.insert(Type { name: None, inner: TypeInner::Scalar(Scalar::U32) }, Span::UNDEFINED);
    for (_, function) in module.functions.iter_mut() {
        let mut adapter = Adapter { expressions: &mut function.expressions, globals: &module.global_variables, word };
        function.body = adapter.block(std::mem::take(&mut function.body));
    }
    let info = validate(&module, Capabilities::all())?;
    let text = wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).map_err(|error| causes(&error))?;
    Ok(PREAMBLE.to_owned() + &text)
}

struct Adapter<'a> {
    expressions: &'a mut Arena<Expression>,
    globals: &'a Arena<GlobalVariable>,
    /// The type of shared memory's elements.
    word: Handle<Type>,
}

impl Adapter<'_> {
    fn block(&mut self, old: Block) -> Block {
        let is_barrier = |statement: &Statement| matches!(statement, Statement::ControlBarrier(_));
        let is_emit = |statement: &Statement| matches!(statement, Statement::Emit(_));
        let (mut new, mut follows_barrier, mut statements) = (Block::new(), false, Vec::from(&old[..]).into_iter());
        while let Some(mut statement) = statements.next() {
            if !is_emit(&statement) {
                follows_barrier = is_barrier(&statement);
            }
            match &mut statement {
                Statement::Emit(range)
                    if follows_barrier
                        && statements.as_slice().iter().find(|it| !is_emit(it)).is_some_and(is_barrier) =>
                {
                    range.clone().for_each(|handle| new.push(self.between_barriers(handle), Span::UNDEFINED));
                    continue;
                }
                // A discarded invocation goes on in WGSL, and would stay in a loop that has no other way out.
                Statement::Kill => {
                    new.push(statement, Span::UNDEFINED);
                    new.push(Statement::Return { value: None }, Span::UNDEFINED);
                    break;
                }
                Statement::Block(body) | Statement::Loop { body, .. } => *body = self.block(std::mem::take(body)),
                Statement::If { accept, reject, .. } => {
                    [accept, reject].into_iter().for_each(|arm| *arm = self.block(std::mem::take(arm)))
                }
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| case.body = self.block(std::mem::take(&mut case.body)))
                }
                _ => {}
            }
            new.push(statement, Span::UNDEFINED);
        }
        new
    }

    /// There, all invocations read the same from a fixed word of shared memory. A workgroup in lockstep branches on such
    /// words, so WGSL must be told.
    fn between_barriers(&mut self, result: Handle<Expression>) -> Statement {
        match self.expressions[result] {
            Expression::Load { pointer } if self.is_fixed_in_workgroup(pointer) => {
                *self.expressions.get_mut(result) = Expression::WorkGroupUniformLoadResult { ty: self.word };
                Statement::WorkGroupUniformLoad { pointer, result }
            }
            _ => Statement::Emit(Range::new_from_bounds(result, result)),
        }
    }

    fn is_fixed_in_workgroup(&self, pointer: Handle<Expression>) -> bool {
        match self.expressions[pointer] {
            Expression::GlobalVariable(variable) => self.globals[variable].space == AddressSpace::WorkGroup,
            Expression::AccessIndex { base, .. } => self.is_fixed_in_workgroup(base),
            Expression::Access { base, index } => {
                matches!(self.expressions[index], Expression::Literal(_) | Expression::Constant(_))
                    && self.is_fixed_in_workgroup(base)
            }
            _ => false,
        }
    }
}
