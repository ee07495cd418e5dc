//! Lays the nodes of a reducible graph out as nested constructs, with jumps that may leave several at once.
//!
//! A node with one way in stands where that edge is taken. Any other *follows* a scope that opens in its immediate
//! dominator, and a jump to it leaves that scope. The exits of a loop follow scopes round the loop, unless the program
//! says where lanes reconverge after it: then they run apart until there, as on the hardware. A jump to the node that
//! comes `next` anyway is left out, and most scopes are then never left, and vanish.

use maxrec_interface::Error;
use maxrec_ir::{Function, Value};

use super::graph::{CLIMBS_IN_A_STEP, EdgeKind, Exit, Graph, NONE};

/// Past this depth, a branch leaves by a jump where it could have nested.
const COMFORTABLE_DEPTH: usize = 48;

/// A condition, and whether it is wanted to hold.
pub(super) type Condition = (Value, bool);

#[derive(Clone, Copy, Debug)]
pub(super) enum Item {
    Code(usize),
    If(Condition),
    Else,
    EndIf,
    Open(usize),
    Case,
    Close(usize),
    Jump { construct: usize, is_continue: bool, condition: Option<Condition> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Scope,
    Loop,
    /// The switch of this node.
    Switch(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Construct {
    pub(super) kind: Kind,
    pub(super) is_left: bool,
    /// The node that comes after it, and the construct that led there before this one opened.
    after: usize,
    outer_way: usize,
    /// For the writer: its depth among the constructs that are written.
    pub(super) depth: usize,
}

#[derive(Clone, Copy, Debug)]
struct Placement {
    follows_scope: bool,
    /// The nodes that follow scopes within it and round its loop, latest first, linked by `next_follower`.
    inner_followers: usize,
    outer_followers: usize,
    next_follower: usize,
    /// The nodes that it dominates.
    size: usize,
    /// The innermost open construct whose end leads to it.
    way: usize,
    own_loop: usize,
    /// For a switch's target: the last switch that gave it an arm, and that arm.
    arm: (usize, usize),
}

/// Where code is being laid out: the node that follows it, and the number of constructs around it.
#[derive(Clone, Copy, Debug)]
struct Position {
    next: usize,
    depth: usize,
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Node(usize, Position),
    /// A node, within its loop if it has one.
    Body(usize, Position),
    Edge(usize, usize, Position),
    Item(Item),
}

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) items: Vec<Item>,
    pub(super) constructs: Vec<Construct>,
    /// The nodes that three merges or more follow.
    pub(super) crowded: Vec<usize>,
    placements: Vec<Placement>,
    tasks: Vec<Task>,
    arms: Vec<usize>,
}

impl Layout {
    pub(super) fn run(&mut self, graph: &Graph) {
        self.items.clear();
        self.constructs.clear();
        self.tasks.push(Task::Node(graph.start, Position { next: NONE, depth: 0 }));
        while let Some(task) = self.tasks.pop() {
            match task {
                Task::Node(node, position) if graph.facts[node].is_loop_head => {
                    let position = self.open_scopes(self.placements[node].outer_followers, position);
                    self.placements[node].own_loop = self.open(Kind::Loop, position.next);
                    self.tasks.push(Task::Body(node, Position { next: node, depth: position.depth + 1 }));
                }
                Task::Node(node, position) | Task::Body(node, position) => self.body(graph, node, position),
                Task::Edge(from, to, position) => self.edge(graph, from, to, position),
                Task::Item(item) => {
                    if let Item::Close(construct) = item {
                        let Construct { after, outer_way, .. } = self.constructs[construct];
                        self.placements.get_mut(after).into_iter().for_each(|place| place.way = outer_way);
                    }
                    self.items.push(item);
                }
            }
        }
    }

    /// The merges that follow scopes in a node, latest first.
    pub(super) fn merges_after(&self, node: usize) -> impl Iterator<Item = usize> {
        let present = |node: usize| (node != NONE).then_some(node);
        std::iter::successors(present(self.placements[node].inner_followers), move |&merge| {
            present(self.placements[merge].next_follower)
        })
    }

    pub(super) fn follows_scope(&self, node: usize) -> bool {
        self.placements[node].follows_scope
    }

    pub(super) fn find_placements(&mut self, graph: &Graph, function: &Function) -> Result<(), Error> {
        let empty = Placement {
            follows_scope: false,
            inner_followers: NONE,
            outer_followers: NONE,
            next_follower: NONE,
            size: 1,
            way: NONE,
            own_loop: NONE,
            arm: (NONE, 0),
        };
        self.crowded.clear();
        self.placements.clear();
        self.placements.resize(graph.nodes.len(), empty);
        let mut climbs = 0;
        for &node in &graph.order[1..] {
            function.work.allows(climbs / CLIMBS_IN_A_STEP, function.address)?;
            let dominator = graph.facts[node].dominator;
            let is_merge = graph.predecessors(node).any(|from| from != dominator && !graph.is_backward(from, node));
            let followers = match outermost_loop_left(graph, dominator, node, &mut climbs) {
                Some(head) => &mut self.placements[head].outer_followers,
                None if is_merge => &mut self.placements[dominator].inner_followers,
                None => continue,
            };
            self.placements[node].next_follower = std::mem::replace(followers, node);
            self.placements[node].follows_scope = true;
            if self.placements[dominator].inner_followers == node && self.merges_after(dominator).take(4).count() == 3 {
                self.crowded.push(dominator);
            }
        }
        for &node in graph.order[1..].iter().rev() {
            self.placements[graph.facts[node].dominator].size += self.placements[node].size;
        }
        Ok(())
    }

    /// Opens a construct now, and leaves its end as a task.
    fn open(&mut self, kind: Kind, after: usize) -> usize {
        let construct = self.constructs.len();
        let outer_way =
            self.placements.get_mut(after).map_or(NONE, |place| std::mem::replace(&mut place.way, construct));
        self.constructs.push(Construct { kind, is_left: false, after, outer_way, depth: 0 });
        self.items.push(Item::Open(construct));
        self.tasks.push(Task::Item(Item::Close(construct)));
        construct
    }

    fn open_scopes(&mut self, mut follower: usize, mut position: Position) -> Position {
        while follower != NONE {
            self.tasks.push(Task::Node(follower, position));
            self.open(Kind::Scope, follower);
            position.next = follower;
            follower = self.placements[follower].next_follower;
        }
        position
    }

    fn body(&mut self, graph: &Graph, node: usize, position: Position) {
        self.items.push(Item::Code(node));
        let position = self.open_scopes(self.placements[node].inner_followers, position);
        match (graph.nodes[node].exit, graph.real_edges(node)) {
            (Exit::Branch(condition), [taken, other]) if taken.to != other.to => {
                self.branch(graph, node, [(taken.to, (condition, true)), (other.to, (condition, false))], position);
            }
            (Exit::Switch(_), _) => self.switch(graph, node, position),
            (_, [.., edge]) => self.edge(graph, node, edge.to, position),
            (_, []) => {}
        }
    }

    fn is_inline(&self, graph: &Graph, from: usize, to: usize) -> bool {
        !self.placements[to].follows_scope && !graph.is_backward(from, to)
    }

    fn edge(&mut self, graph: &Graph, from: usize, to: usize, position: Position) {
        if self.is_inline(graph, from, to) {
            self.tasks.push(Task::Node(to, position));
        } else if to != position.next {
            self.jump(to, None);
        }
    }

    fn jump(&mut self, to: usize, condition: Option<Condition>) {
        let Placement { way, own_loop, .. } = self.placements[to];
        let (construct, is_continue) = if way == NONE { (own_loop, true) } else { (way, false) };
        self.constructs[construct].is_left = true;
        self.items.push(Item::Jump { construct, is_continue, condition });
    }

    fn branch(&mut self, graph: &Graph, node: usize, sides: [(usize, Condition); 2], position: Position) {
        let is_deep = position.depth > COMFORTABLE_DEPTH;
        let is_inline = |(to, _): (usize, Condition)| self.is_inline(graph, node, to);
        // A side that never reaches the next node needs no `else`: the other side can simply follow it.
        let leaves = |(to, _): (usize, Condition)| {
            self.placements[to].size == 1 && graph.real_edges(to).iter().all(|edge| edge.to != position.next)
        };
        let orders = [sides, [sides[1], sides[0]]];
        let first_that = |test: &dyn Fn([(usize, Condition); 2]) -> bool| orders.into_iter().find(|&order| test(order));
        let nested = Position { depth: position.depth + 1, ..position };

        let jumps = first_that(&|[side, _]| !is_inline(side) && side.0 != position.next)
            .or_else(|| first_that(&|[side, _]| !is_inline(side) && is_deep));
        if let Some([(to, condition), (other, _)]) = jumps {
            self.jump(to, Some(condition));
            self.edge(graph, node, other, position);
        } else if let Some([_, (to, condition)]) = first_that(&|[side, _]| !is_inline(side)) {
            self.items.push(Item::If(condition));
            self.tasks.extend([Task::Item(Item::EndIf), Task::Node(to, nested)]);
        } else if let Some([(to, condition), (other, _)]) = first_that(&|[side, other]| {
            leaves(side) || is_deep && self.placements[side.0].size <= self.placements[other.0].size
        }) {
            self.items.push(Item::If(condition));
            let alone = Position { next: NONE, ..nested };
            self.tasks.extend([Task::Node(other, position), Task::Item(Item::EndIf), Task::Node(to, alone)]);
        } else {
            let [(taken, condition), (other, _)] = sides;
            self.items.push(Item::If(condition));
            self.tasks.extend([Task::Item(Item::EndIf), Task::Node(other, nested)]);
            self.tasks.extend([Task::Item(Item::Else), Task::Node(taken, nested)]);
        }
    }

    fn switch(&mut self, graph: &Graph, node: usize, position: Position) {
        self.open(Kind::Switch(node), position.next);
        let nested = Position { depth: position.depth + 1, ..position };
        self.number_arms(graph, node);
        for (arm, &to) in self.arms.iter().enumerate().rev() {
            self.tasks.push(Task::Edge(node, to, nested));
            self.tasks.extend((arm > 0).then_some(Task::Item(Item::Case)));
        }
    }

    /// Gives each target of a switch an arm, the default first, and returns the number of the last.
    pub(super) fn number_arms(&mut self, graph: &Graph, node: usize) -> usize {
        let edges = graph.real_edges(node);
        self.arms.clear();
        edges.iter().for_each(|edge| self.placements[edge.to].arm = (NONE, 0));
        for edge in edges.last().into_iter().chain(edges) {
            if self.placements[edge.to].arm.0 != node {
                self.placements[edge.to].arm = (node, self.arms.len());
                self.arms.push(edge.to);
            }
        }
        self.arms.len().saturating_sub(1)
    }

    /// A target's arm in the switch that was numbered last.
    pub(super) fn arm(&self, target: usize) -> usize {
        self.placements[target].arm.1
    }
}

/// The outermost loop that holds `dominator` but not `node`, and that has no point of reconvergence after it.
fn outermost_loop_left(graph: &Graph, dominator: usize, node: usize, climbs: &mut usize) -> Option<usize> {
    let facts = &graph.facts;
    let mut left = if facts[dominator].is_loop_head { dominator } else { facts[dominator].enclosing_loop };
    let mut kept = facts[node].enclosing_loop;
    let mut outermost = None;
    while left != kept && left != NONE {
        *climbs += 1;
        if kept != NONE && facts[kept].rank > facts[left].rank {
            kept = facts[kept].enclosing_loop;
            continue;
        }
        let before = &graph.nodes[facts[left].dominator];
        *climbs += 2 + before.first_real_edge - before.edges.start;
        let mut named = graph.edges[before.edges.start..before.first_real_edge].iter();
        if !named.any(|edge| {
            edge.kind == EdgeKind::Reconvergence && edge.to != left && facts[edge.to].enclosing_loop != left
        }) {
            outermost = Some(left);
        }
        left = facts[left].enclosing_loop;
    }
    outermost
}
