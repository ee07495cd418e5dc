//! Reverse post-order, the loop nest and dominators.

use maxrec_interface::Error;
use maxrec_ir::Function;

use super::graph::{CLIMBS_IN_A_STEP, EdgeKind, Facts, Graph, NONE};

impl Graph {
    /// Fills in the facts. Returns false, with the loops and dominators unknown, if a loop has several entries.
    pub(super) fn analyse(&mut self, function: &mut Function) -> Result<bool, Error> {
        self.facts.clear();
        self.facts.extend((0..self.nodes.len()).map(|node| Facts {
            rank: NONE,
            descendants: NONE..NONE,
            incoming: NONE,
            dominator: NONE,
            is_loop_head: false,
            enclosing_loop: NONE,
            representative: node,
        }));
        self.search_depth_first();
        self.link_incoming_edges();
        let is_reducible = (0..self.order.len()).rev().all(|rank| self.find_loop(self.order[rank]));
        if is_reducible {
            self.find_dominators(function)?;
        }
        Ok(is_reducible)
    }

    fn search_depth_first(&mut self) {
        self.order.clear();
        self.pending.clear();
        self.pending.push((self.start, self.nodes[self.start].edges.start));
        self.facts[self.start].descendants.start = 0;
        let mut visited = 1;
        while let Some((node, next_edge)) = self.pending.last_mut() {
            if *next_edge == self.nodes[*node].edges.end {
                self.facts[*node].descendants.end = visited;
                self.order.push(*node);
                self.pending.pop();
                continue;
            }
            let edge = self.edges[*next_edge];
            *next_edge += 1;
            if edge.kind != EdgeKind::Removed && self.facts[edge.to].descendants.start == NONE {
                self.facts[edge.to].descendants.start = visited;
                visited += 1;
                self.pending.push((edge.to, self.nodes[edge.to].edges.start));
            }
        }
        self.order.reverse();
        self.order.iter().enumerate().for_each(|(rank, &node)| self.facts[node].rank = rank);
    }

    fn link_incoming_edges(&mut self) {
        self.next_incoming.resize(self.edges.len(), NONE);
        for &node in &self.order {
            for index in self.nodes[node].edges.clone() {
                let edge = self.edges[index];
                let is_backward = self.is_backward(node, edge.to);
                match edge.kind {
                    EdgeKind::Removed => {}
                    // Lanes meet at a loop's head anyway.
                    EdgeKind::Reconvergence if is_backward => self.edges[index].kind = EdgeKind::Removed,
                    _ => {
                        self.facts[edge.to].is_loop_head |= is_backward;
                        self.next_incoming[index] = std::mem::replace(&mut self.facts[edge.to].incoming, index);
                    }
                }
            }
        }
    }

    fn representative(&mut self, mut node: usize) -> usize {
        while self.facts[node].representative != node {
            let above = self.facts[self.facts[node].representative].representative;
            self.facts[node].representative = above;
            node = above;
        }
        node
    }

    /// Collects the loop of a head whose inner loops are known. Returns false if it can be entered elsewhere.
    fn find_loop(&mut self, head: usize) -> bool {
        if !self.facts[head].is_loop_head {
            return true;
        }
        self.pending.clear();
        self.pending.push((head, 0));
        while let Some((node, _)) = self.pending.pop() {
            let mut edge = self.facts[node].incoming;
            while edge != NONE {
                let from = self.edges[edge].from;
                edge = self.next_incoming[edge];
                if node == head && !self.is_backward(from, head) {
                    continue;
                }
                let member = self.representative(from);
                if member == head {
                    continue;
                }
                if !self.descends_from(member, head) {
                    return false;
                }
                self.facts[member].enclosing_loop = head;
                self.facts[member].representative = head;
                self.pending.push((member, 0));
            }
        }
        true
    }

    /// In a reducible graph, one iteration of Cooper, Harvey and Kennedy's method over the forward edges is enough.
    fn find_dominators(&mut self, function: &mut Function) -> Result<(), Error> {
        let mut climbs = 0;
        for &node in &self.order {
            let mut forward = self.predecessors(node).filter(|&from| !self.is_backward(from, node));
            let mut dominator = forward.next().unwrap_or(NONE);
            for mut other in forward {
                while other != dominator {
                    let is_later = self.facts[other].rank > self.facts[dominator].rank;
                    let later = if is_later { &mut other } else { &mut dominator };
                    *later = self.facts[*later].dominator;
                    climbs += 1;
                }
                function.work.allows(climbs / CLIMBS_IN_A_STEP, function.address)?;
            }
            self.facts[node].dominator = dominator;
        }
        function.work.spend(climbs / CLIMBS_IN_A_STEP);
        Ok(())
    }
}
