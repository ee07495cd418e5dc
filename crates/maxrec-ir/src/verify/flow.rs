//! The checks of control flow: it splits the body into basic blocks, then tests each use against their dominator tree.

use super::check::{Check, require};
use crate::{Function, Op, Traits, Value};

type Block = usize;

#[derive(Default)]
struct Construct {
    op: Op,
    head: Block,
    arms_left: u32,
    exits: Vec<Block>,
    /// For a loop: the edges into its head, and the phis there with their positions.
    entries: Vec<Block>,
    phis: Vec<(usize, Value)>,
}

struct Walk<'a> {
    function: &'a Function,
    /// The immediate dominator of each block. It always has a lower number.
    dominators: Vec<Block>,
    block: Block,
    stack: Vec<Construct>,
    /// The edges into the merge just passed, while only phis have followed it.
    merged: Vec<Block>,
    /// Each use: the user's position, the value, and the block whose end or middle needs it.
    uses: Vec<(usize, Value, Block)>,
    labels: u32,
}

pub(super) fn check(function: &Function) -> Result<(), (usize, &'static str)> {
    let body = function.body();
    let mut walk =
        Walk { function, dominators: vec![0], block: 0, stack: vec![], merged: vec![], uses: vec![], labels: 0 };
    let mut definitions = vec![None; function.value_count()];
    let mut previous = Op::None;
    for (position, &value) in body.iter().enumerate() {
        let op = function[value].op;
        let defined = |operand: &Value| is_leaf(function, *operand) || definitions[operand.index()].is_some();
        let in_order = op.is_phi() || function.operands(value).iter().all(defined);
        require(in_order, "an operand is not defined before it")
            .and_then(|()| require(definitions[value.index()].is_none(), "it stands in the body twice"))
            .and_then(|()| walk.step(position, value, previous))
            .map_err(|reason| (position, reason))?;
        definitions[value.index()] = Some(walk.block);
        previous = op;
    }
    let ends = walk.stack.is_empty() && previous.traits().contains(Traits::TERMINATOR);
    require(ends, "the body must end with a terminator, outside all constructs")
        .map_err(|reason| (body.len().saturating_sub(1), reason))?;

    let names_label = |op: Op| op.traits().contains(Traits::UNSTRUCTURED);
    if let Some(position) = body.iter().position(|&at| names_label(function[at].op) && function[at].imm >= walk.labels)
    {
        return Err((position, "no such label"));
    }
    let spans = preorder_spans(&walk.dominators);
    let dominates = |above: Block, block: Block| (spans[above].0..spans[above].1).contains(&spans[block].0);
    let broken = walk.uses.iter().find(|&&(_, value, block)| {
        !is_leaf(function, value) && !definitions[value.index()].is_some_and(|definition| dominates(definition, block))
    });
    broken.map_or(Ok(()), |&(position, ..)| Err((position, "an operand's definition does not dominate it")))
}

fn is_leaf(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::None | Op::Literal | Op::Truth)
}

/// The range of preorder numbers that each block's subtree covers.
fn preorder_spans(dominators: &[Block]) -> Vec<(usize, usize)> {
    let mut sizes = vec![1; dominators.len()];
    for block in (1..dominators.len()).rev() {
        sizes[dominators[block]] += sizes[block];
    }
    let mut spans = vec![(0, sizes[0]); dominators.len()];
    let mut next_child = vec![1; dominators.len()];
    for block in 1..dominators.len() {
        let start = next_child[dominators[block]];
        next_child[dominators[block]] += sizes[block];
        spans[block] = (start, start + sizes[block]);
        next_child[block] = start + 1;
    }
    spans
}

impl Walk<'_> {
    fn start_block(&mut self, dominator: Block) {
        self.block = self.dominators.len();
        self.dominators.push(dominator);
    }

    fn step(&mut self, position: usize, value: Value, previous: Op) -> Check {
        let inst = self.function[value];
        let falls = !previous.traits().contains(Traits::TERMINATOR);
        if inst.op.is_phi() {
            return self.phi(position, value, previous);
        }
        let after_dead_end = previous == Op::End && self.merged.is_empty();
        require(after_dead_end == (inst.op == Op::Unreachable), "`unreachable` marks just the merges with no edge")?;
        require(falls || matches!(inst.op, Op::Else | Op::Case | Op::End | Op::Label), "it follows a terminator")?;
        let jumps_go_on = inst.op == Op::Jump || (previous, inst.op) == (Op::JumpCase, Op::JumpCase);
        require(jumps_go_on || !matches!(previous, Op::JumpIf | Op::JumpCase), "it follows a block's jumps")?;
        require(self.stack.is_empty() || !inst.op.traits().contains(Traits::UNSTRUCTURED), "it is in a construct")?;
        let ends_block = inst.op == Op::Return || inst.op.traits().contains(Traits::UNSTRUCTURED);
        require(ends_block || previous != Op::Reconverge, "it follows the end of a block's code")?;
        self.merged.clear();
        let block = self.block;
        self.uses.extend(self.function.operands(value).iter().map(|&operand| (position, operand, block)));
        match inst.op {
            Op::Label => {
                require(inst.imm == self.labels && (position == 0) == (inst.imm == 0), "labels must count up from 0")?;
                require(position == 0 || !falls, "the block before it has no terminator")?;
                self.labels += 1;
                self.start_block(0);
            }
            Op::If | Op::Loop | Op::Scope | Op::Switch => {
                let arms_left = if inst.op == Op::If { 1 } else { inst.imm };
                self.stack.push(Construct {
                    op: inst.op,
                    head: block,
                    arms_left,
                    entries: vec![block],
                    ..Construct::default()
                });
                self.start_block(block);
            }
            Op::Else | Op::Case => {
                let opener = if inst.op == Op::Else { Op::If } else { Op::Switch };
                let construct = self.stack.last_mut().filter(|top| top.op == opener && top.arms_left > 0);
                let construct = construct.ok_or("no construct has room for this arm")?;
                construct.arms_left -= 1;
                construct.exits.extend(falls.then_some(block));
                let head = construct.head;
                self.start_block(head);
            }
            Op::End => self.end(falls)?,
            Op::Break | Op::BreakIf => {
                let construct = self.stack.iter_mut().rfind(|construct| construct.op != Op::If);
                construct.ok_or("there is nothing to leave")?.exits.push(block);
                self.start_block(block);
            }
            Op::Continue | Op::ContinueIf => {
                let construct = self.stack.iter_mut().rfind(|construct| construct.op == Op::Loop);
                construct.ok_or("there is no loop to start again")?.entries.push(block);
                self.start_block(block);
            }
            _ => {}
        }
        Ok(())
    }

    fn phi(&mut self, position: usize, value: Value, previous: Op) -> Check {
        require(matches!(previous, Op::End | Op::Loop | Op::Phi | Op::PhiFlag), "a phi must follow its merge")?;
        if self.merged.is_empty() {
            let construct = self.stack.last_mut().filter(|top| top.op == Op::Loop && previous != Op::End);
            construct.ok_or("a phi's merge has no edge")?.phis.push((position, value));
            return Ok(());
        }
        let edges = std::mem::take(&mut self.merged);
        let result = self.phi_edges(position, value, &edges);
        self.merged = edges;
        result
    }

    fn phi_edges(&mut self, position: usize, value: Value, edges: &[Block]) -> Check {
        let operands = self.function.operands(value);
        self.uses.extend(operands.iter().zip(edges).map(|(&operand, &edge)| (position, operand, edge)));
        require(operands.len() == edges.len(), "a phi needs one operand for each edge")
    }

    fn end(&mut self, falls: bool) -> Check {
        let mut construct = self.stack.pop().ok_or("there is no construct to close")?;
        let last = falls.then_some(self.block);
        match construct.op {
            Op::Loop => construct.entries.extend(last),
            _ => construct.exits.extend(last),
        }
        match (construct.op, construct.arms_left) {
            (_, 0) => {}
            (Op::If, _) => construct.exits.push(construct.head),
            _ => return Err("a switch lacks arms"),
        }
        for &(position, phi) in &construct.phis {
            self.phi_edges(position, phi, &construct.entries)?;
        }
        let dominator = construct.exits.iter().rev().copied().reduce(|mut a, mut b| {
            while a != b {
                if a > b { a = self.dominators[a] } else { b = self.dominators[b] }
            }
            a
        });
        self.start_block(dominator.unwrap_or(construct.head));
        self.merged = construct.exits;
        Ok(())
    }
}
