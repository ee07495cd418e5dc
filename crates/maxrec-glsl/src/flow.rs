//! The statements of a function, as a flat list like the IR's.

use maxrec_ir::Op;

use crate::graph::Id;

#[derive(Clone, Debug, Default)]
pub(crate) enum Statement {
    #[default]
    Nothing,
    Assign(Id, Id),
    /// An expression that must be evaluated here.
    Evaluate(Id),
    /// A keyword such as `break`, with the condition under which it applies.
    Jump(&'static str, Option<Id>),
    ReturnValue(Id),
    /// Starts the construct with this number, which may have a condition or a selector.
    Open(usize, Option<Id>),
    NextArm(usize),
    Close(usize),
}

/// A run of expressions that may be evaluated in any order, and the statement after them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Segment {
    /// Outputs that are written before the statement, each with its value.
    pub(crate) outputs: Vec<(Id, Id)>,
    /// The merge that its end leads to, and the number of that edge.
    pub(crate) edge: Option<(usize, usize)>,
    pub(crate) statement: Statement,
    pub(crate) address: u32,
    /// The innermost arm that it lies in.
    pub(crate) arm: usize,
}

/// A pair of braces. The function's own is the first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Arm {
    pub(crate) construct: Option<usize>,
    pub(crate) last_segment: usize,
    /// The first segment within the innermost loop.
    pub(crate) loop_start: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Construct {
    pub(crate) op: Op,
    /// The segments whose statements open and close it.
    pub(crate) first_segment: usize,
    pub(crate) last_segment: usize,
    /// For each arm of a switch, the values that lead to it.
    pub(crate) labels: Vec<Vec<u32>>,
    /// A `continue` within it goes on with this loop, or with one round this scope.
    pub(crate) has_continue: bool,
}

#[derive(Default)]
pub(crate) struct Flow {
    pub(crate) segments: Vec<Segment>,
    pub(crate) arms: Vec<Arm>,
    pub(crate) constructs: Vec<Construct>,
    /// For each merge, the segments that lead to it. A construct has two merges: its head, then its end.
    pub(crate) edges: Vec<Vec<usize>>,
}

pub(crate) fn head_of(construct: usize) -> usize {
    2 * construct
}

pub(crate) fn end_of(construct: usize) -> usize {
    2 * construct + 1
}

impl Segment {
    /// The expressions that its statements hold, but for those of its edge.
    pub(crate) fn roots(&self) -> impl Iterator<Item = Id> {
        let own = match self.statement {
            Statement::Assign(target, value) => [Some(target), Some(value)],
            Statement::Evaluate(value) | Statement::ReturnValue(value) => [Some(value), None],
            Statement::Jump(_, value) | Statement::Open(_, value) => [value, None],
            Statement::Nothing | Statement::NextArm(_) | Statement::Close(_) => [None; 2],
        };
        self.outputs.iter().flat_map(|&pair| <[Id; 2]>::from(pair)).chain(own.into_iter().flatten())
    }
}

impl Flow {
    pub(crate) fn construct_of(&self, merge: usize) -> &Construct {
        &self.constructs[merge / 2]
    }
}
