//! The control-flow graph of the labelled blocks.

use std::ops::Range;

use maxrec_ir::{Function, Inst, Op, Traits, Value, Variable};

/// The index of no node.
pub(super) const NONE: usize = u32::MAX as usize;

/// The nodes of a tree that a search climbs in one step of work.
pub(super) const CLIMBS_IN_A_STEP: usize = 8;

/// How control leaves a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Exit {
    /// Its code ends with a terminator.
    #[default]
    Stop,
    Jump,
    /// By the first edge if the condition holds, else by the second.
    Branch(Value),
    /// By the edge with the selector's value, else by the last. With `Value::NONE`, the entry selector decides.
    Switch(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EdgeKind {
    /// Control takes it, in a switch for this literal.
    Real(Value),
    /// It only keeps its target a merge.
    Reconvergence,
    Removed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) kind: EdgeKind,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// Its instructions in the old body.
    pub(super) code: Range<usize>,
    /// A selector that it sets, and to what.
    pub(super) sets: Option<(Variable, u32)>,
    /// Its reconvergence edges, then its real ones.
    pub(super) edges: Range<usize>,
    pub(super) first_real_edge: usize,
    pub(super) exit: Exit,
}

/// What the analysis knows of a node.
#[derive(Clone, Debug)]
pub(super) struct Facts {
    /// Its place in reverse post-order, or `NONE` if it cannot be reached.
    pub(super) rank: usize,
    /// The preorder numbers of it and its descendants in the depth-first tree.
    pub(super) descendants: Range<usize>,
    /// The first of the edges into it, which `Graph::next_incoming` links. Later sources come first.
    pub(super) incoming: usize,
    pub(super) dominator: usize,
    pub(super) is_loop_head: bool,
    /// The head of the innermost loop that holds it, not counting its own.
    pub(super) enclosing_loop: usize,
    /// The outermost loop found so far that holds it, or a node on the way there.
    pub(super) representative: usize,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    /// A node of its own before the first block, so that no edge leads back to the start.
    pub(super) start: usize,
    pub(super) facts: Vec<Facts>,
    pub(super) next_incoming: Vec<usize>,
    /// The nodes that can be reached, in reverse post-order.
    pub(super) order: Vec<usize>,
    pub(super) pending: Vec<(usize, usize)>,
}

/// Calls `visit` for each label, and for the jumps that end its block.
#[inline(always)]
fn for_each_marker(f: &Function, mut visit: impl FnMut(usize, &Inst)) {
    let (body, mut position, mut next_label) = (f.body(), 0, 0);
    let is_marker = |value: &Value| f[*value].traits.contains(Traits::UNSTRUCTURED);
    while let Some(inst) = body.get(position).map(|&value| &f[value]) {
        visit(position, inst);
        position += 1;
        if inst.op == Op::Label {
            next_label += 1;
            let is_next = |value: &Value| (f[*value].op, f[*value].imm as usize) == (Op::Label, next_label);
            let end = f.label_positions.get(next_label).filter(|&&end| body.get(end).is_some_and(is_next));
            if let Some(block) = end.and_then(|&end| body.get(position..end)) {
                position += block.iter().rposition(|value| !is_marker(value)).map_or(0, |last| last + 1);
                continue;
            }
        }
        position += f.count_without(&body[position..], Traits::UNSTRUCTURED);
    }
}

impl Graph {
    #[inline(never)]
    pub(super) fn read(&mut self, function: &Function) {
        self.nodes.clear();
        self.edges.clear();
        let body = function.body();
        for_each_marker(function, |position, inst| {
            let (from, edge_count) = (self.nodes.len().wrapping_sub(1), self.edges.len());
            if let Some(node) = self.nodes.last_mut() {
                node.code.end = node.code.end.min(position);
            }
            if inst.op == Op::Label {
                let (code, edges) = (position + 1..body.len(), edge_count..edge_count);
                self.nodes.push(Node { code, edges, first_real_edge: edge_count, ..Node::default() });
                return;
            }
            let Some(node) = self.nodes.last_mut() else { return };
            let mut kind = EdgeKind::Real(inst.args[1]);
            match inst.op {
                Op::Reconverge => (kind, node.first_real_edge) = (EdgeKind::Reconvergence, edge_count + 1),
                Op::JumpIf => node.exit = Exit::Branch(inst.args[0]),
                Op::JumpCase => node.exit = Exit::Switch(inst.args[0]),
                _ if node.exit == Exit::Stop => node.exit = Exit::Jump,
                _ => {}
            }
            node.edges.end += 1;
            self.edges.push(Edge { from, to: inst.imm as usize, kind });
        });
        self.start = self.add_node(Exit::Jump, [(0, Value::NONE)]);
    }

    /// Adds a node that has no code, with its targets and their literals.
    pub(super) fn add_node(&mut self, exit: Exit, targets: impl IntoIterator<Item = (usize, Value)>) -> usize {
        let (from, first) = (self.nodes.len(), self.edges.len());
        self.edges.extend(targets.into_iter().map(|(to, literal)| Edge { from, to, kind: EdgeKind::Real(literal) }));
        self.nodes.push(Node { edges: first..self.edges.len(), first_real_edge: first, exit, ..Node::default() });
        from
    }

    pub(super) fn real_edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.nodes[node].first_real_edge..self.nodes[node].edges.end]
    }

    /// The indices of the edges into a node.
    pub(super) fn incoming(&self, node: usize) -> impl Iterator<Item = usize> {
        let present = |edge: usize| (edge != NONE).then_some(edge);
        std::iter::successors(present(self.facts[node].incoming), move |&edge| present(self.next_incoming[edge]))
    }

    pub(super) fn predecessors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.incoming(node).map(|edge| self.edges[edge].from)
    }

    pub(super) fn is_backward(&self, from: usize, to: usize) -> bool {
        self.facts[from].rank >= self.facts[to].rank
    }

    pub(super) fn descends_from(&self, node: usize, ancestor: usize) -> bool {
        self.facts[ancestor].descendants.contains(&self.facts[node].descendants.start)
    }
}
