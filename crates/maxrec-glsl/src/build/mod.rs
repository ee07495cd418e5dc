//! Turns a function's instructions into expressions and statements.

mod arithmetic;
mod builder;
mod constants;
mod control;
mod idioms;
mod index;
mod io;
mod lanes;
mod memory;
mod texture;

use maxrec_interface::{Error, ErrorKind};
use maxrec_ir::{Function, Op, Space, Value};

use self::builder::Builder;
use crate::declare::Globals;
use crate::flow::{Flow, Statement};
use crate::graph::{Graph, Id};

/// The instructions after which a segment ends anyway. That bounds each search of the vectorizer.
const LONGEST_SEGMENT: usize = 4096;

/// The position of the first write to a buffer or an image, or of the outermost construct round that.
fn first_global_write(f: &Function) -> usize {
    let (mut depth, mut outermost) = (0u32, 0);
    for (position, &value) in f.body().iter().enumerate() {
        outermost = if depth == 0 { position } else { outermost };
        let is_own = |target: Value| {
            f[target].op != Op::TexelPointer && matches!(f[target].immediate(), Space::Local | Space::Shared)
        };
        match f[value].op {
            Op::If | Op::Loop | Op::Scope | Op::Switch => depth += 1,
            Op::End => depth = depth.saturating_sub(1),
            Op::ImageStore => return outermost,
            Op::Store | Op::StoreWords | Op::Atomic if !is_own(f[value].args[0]) => return outermost,
            _ => {}
        }
    }
    usize::MAX
}

pub(crate) fn build(f: &Function, globals: &mut Globals) -> Result<(Graph, Flow), Error> {
    let mut builder = Builder::new(f, globals);
    builder.declare_constants();
    let first_write = first_global_write(f);
    for (position, &value) in f.body().iter().enumerate() {
        (builder.g.address, builder.may_have_written) = (f[value].address, position >= first_write);
        builder.nodes[value.index()] = builder.instruction(value).map_err(|kind| Error::at(f[value].address, kind))?;
        let is_before_phi = f.body().get(position + 1).is_some_and(|&next| f[next].op.is_phi());
        if position % LONGEST_SEGMENT == LONGEST_SEGMENT - 1 && !is_before_phi {
            builder.statement(Statement::Nothing);
        }
    }
    Ok(builder.finish())
}

impl Builder<'_, '_> {
    fn instruction(&mut self, value: Value) -> Result<Option<Id>, ErrorKind> {
        use Op::*;
        let op = self.f[value].op;
        Ok(match op {
            If | Else | Loop | Scope | Switch | Case | End | Break | BreakIf | Continue | ContinueIf | Return
            | ReturnValue | Unreachable | Kill | Demote | Phi | PhiFlag => self.control(value),
            Input | InputFlag | Interpolate | Output | StoreOutput | EmitVertex | EndPrimitive => self.io(value),
            Constant | ConstantRow | ConstantVector | Parameter => Some(self.constant(value)),
            Entry | BufferWords | Load | Store | LoadWords | StoreWords | Recall | Remember | Atomic | Barrier
            | Fence => self.memory(value)?,
            Sample | SampleLevel | Fetch | Gather | QueryLevel | QuerySize | QueryLevels | QuerySamples | ImageLoad
            | ImageStore => self.texture(value)?,
            Ddx | Ddy | HostBallot | HostShuffle | QuadBroadcast | QuadSwap | IsDemoted => {
                Some(self.across_lanes(value))
            }
            // Each use writes these out.
            Vector | Element | ElementWord | TexelPointer | Texture | Image => Option::None,
            _ => {
                let node = self.idiom(value).or_else(|| self.arithmetic(value));
                Some(node.ok_or(ErrorKind::PassOrder { operation: op.name(), pass: "the passes" })?)
            }
        })
    }
}
