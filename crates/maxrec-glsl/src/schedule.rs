//! Decides which expressions get a variable, and where each variable is declared.

use crate::flow::{Flow, Statement};
use crate::graph::{Class, Graph, Id, Kind};

/// An operand whose text is longer gets a variable. That also bounds the depth of every expression.
const LONGEST_OPERAND: usize = 60;
const LONGEST_PRODUCT: usize = 84;
const LENGTH_OF_A_NAME: usize = 4;

#[derive(Clone, Copy, Default)]
struct Use {
    segment: usize,
    /// It is all of a statement's value.
    is_whole: bool,
    /// It may not be evaluated, as in an arm of `?:`.
    is_conditional: bool,
    is_by_arithmetic: bool,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    uses: u32,
    last: Use,
    is_variable: bool,
    /// Its text may be written in a later segment.
    can_move: bool,
    length: usize,
    /// The last segment in whose text its variable stands.
    needed_until: usize,
}

pub(crate) struct Schedule {
    facts: Vec<Facts>,
    /// For each segment its variables, and for each merge its phis.
    pub(crate) variables: Vec<Vec<Id>>,
    pub(crate) phis: Vec<Vec<Id>>,
}

impl Schedule {
    pub(crate) fn new(g: &Graph, flow: &Flow, is_precise: bool) -> Self {
        let (facts, variables) = (vec![Facts::default(); g.len()], vec![Vec::new(); flow.segments.len()]);
        let mut this = Self { facts, variables, phis: vec![Vec::new(); flow.edges.len()] };
        let roots = this.count_uses(g, flow);
        let order = post_order(g, roots.iter().map(|root| root.0));
        order.iter().for_each(|&id| this.decide(g, flow, id, is_precise));

        let definitions = order.iter().filter(|&&id| this.is_variable(id));
        let operands: Vec<_> =
            definitions.flat_map(|&id| g[id].inputs().iter().map(move |&it| (it, g[id].segment))).collect();
        roots.into_iter().chain(operands).for_each(|(id, segment)| this.note_text(g, id, segment));
        this.phis.iter_mut().for_each(|phis| phis.sort_by_key(|&phi| (g.address_of(phi), phi)));
        this
    }

    pub(crate) fn is_variable(&self, id: Id) -> bool {
        self.facts[id.0].is_variable
    }

    /// Whether anything but the statement that evaluates it needs a value.
    pub(crate) fn is_used_again(&self, id: Id) -> bool {
        self.facts[id.0].uses > 1
    }

    pub(crate) fn needed_until(&self, id: Id) -> usize {
        self.facts[id.0].needed_until
    }

    /// Returns the values of all statements and edges, with their segments.
    fn count_uses(&mut self, g: &Graph, flow: &Flow) -> Vec<(Id, usize)> {
        let mut roots: Vec<_> =
            (0..).zip(&flow.segments).flat_map(|(at, it)| it.roots().map(move |id| (id, at))).collect();
        let whole = |&(id, segment): &(Id, usize)| (id, Use { segment, is_whole: true, ..Use::default() });
        let mut pending: Vec<_> = roots.iter().map(whole).collect();
        while let Some((id, mut user)) = pending.pop() {
            let (node, facts) = (&g[id], &mut self.facts[id.0]);
            if node.class != Class::Cheap {
                (facts.uses, facts.last) = (facts.uses + 1, user);
                if facts.uses > 1 {
                    continue;
                }
                user = Use { segment: node.segment, is_by_arithmetic: node.is_float_arithmetic(), ..Use::default() };
            }
            if let Kind::Phi(merge) = node.kind {
                let first = roots.len();
                roots.extend(node.operands.iter().copied().zip(flow.edges[merge].iter().copied()));
                pending.extend(roots[first..].iter().map(whole));
            }
            user.is_whole &= matches!(node.kind, Kind::Swizzle(_));
            let may_skip = matches!(node.kind, Kind::Select | Kind::Infix("&&" | "||"));
            let operands = node.inputs().iter().enumerate();
            pending.extend(
                operands
                    .map(|(at, &id)| (id, Use { is_conditional: user.is_conditional || may_skip && at > 0, ..user })),
            );
        }
        roots
    }

    fn decide(&mut self, g: &Graph, flow: &Flow, id: Id, is_precise: bool) {
        let (node, Facts { uses, last, .. }) = (&g[id], self.facts[id.0]);
        let inlined = || node.inputs().iter().map(|it| self.facts[it.0]).filter(|it| !it.is_variable);
        let can_move = node.class != Class::Pinned && inlined().all(|it| it.can_move);
        let own_length = match &node.kind {
            Kind::Name(text) | Kind::Call(text) => text.len().min(LONGEST_OPERAND / 2),
            Kind::Bitcast => 12,
            Kind::Swizzle(lanes) if g[node.operands[0]].ty.lanes == lanes.len() => 0,
            _ => 3,
        };
        let length = own_length
            + inlined().map(|it| it.length).sum::<usize>()
            + LENGTH_OF_A_NAME * (node.inputs().len() - inlined().count());

        // Nothing moves into a loop.
        let may_go_there = can_move && flow.arms[flow.segments[last.segment].arm].loop_start <= node.segment;
        // A product stays with the sum that it was fused with.
        let longest = if node.kind == Kind::Infix("*") { LONGEST_PRODUCT } else { LONGEST_OPERAND };
        let is_variable = node.class != Class::Cheap
            && (uses > 1
                || matches!(node.kind, Kind::Phi(_))
                || matches!(flow.segments[node.segment].statement, Statement::Evaluate(own) if own == id)
                || last.segment != node.segment && !may_go_there
                || last.is_conditional && !can_move
                || length > longest && !last.is_whole
                || is_precise && node.is_float_arithmetic() && !last.is_by_arithmetic);
        self.facts[id.0] = Facts { is_variable, can_move, length, ..self.facts[id.0] };
        match node.kind {
            Kind::Phi(merge) => self.phis[merge].push(id),
            _ if is_variable => self.variables[node.segment].push(id),
            _ => {}
        }
    }

    /// Notes that an expression is written in a segment.
    fn note_text(&mut self, g: &Graph, id: Id, segment: usize) {
        for variable in self.variables_in(g, id) {
            self.facts[variable.0].needed_until = self.needed_until(variable).max(segment);
        }
    }

    /// The variables that stand in the text of an expression, from left to right.
    pub(crate) fn variables_in(&self, g: &Graph, id: Id) -> Vec<Id> {
        let (mut pending, mut variables) = (vec![id], Vec::new());
        while let Some(id) = pending.pop() {
            if self.is_variable(id) { variables.push(id) } else { pending.extend(g[id].inputs().iter().rev()) }
        }
        variables
    }
}

/// Each node that the roots reach, after its operands.
fn post_order(g: &Graph, roots: impl DoubleEndedIterator<Item = Id>) -> Vec<Id> {
    let (mut order, mut seen) = (Vec::new(), vec![false; g.len()]);
    let mut pending: Vec<_> = roots.rev().map(|id| (id, false)).collect();
    while let Some((id, has_operands)) = pending.pop() {
        if has_operands {
            order.push(id);
        } else if !std::mem::replace(&mut seen[id.0], true) {
            pending.push((id, true));
            pending.extend(g[id].inputs().iter().rev().map(|&operand| (operand, false)));
        }
    }
    order
}
