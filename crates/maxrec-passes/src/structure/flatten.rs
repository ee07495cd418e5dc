//! Keeps a node with many merges from nesting once for each, as a switch whose cases fall through would.
//!
//! Each merge that a node dominates follows a scope of its own, and the scopes nest. Here a run of such merges becomes a
//! sequence of `if`s on a selector instead, and an edge to one of them sets that and goes on to the next test.

use maxrec_interface::Error;
use maxrec_ir::{Build, Function, Immediate, Op, Value, Variable};

use super::graph::{CLIMBS_IN_A_STEP, EdgeKind, Exit, Graph, NONE};
use super::layout::Layout;

/// The shortest run that is flattened after a switch, and after a branch, whose scopes are mostly never left.
const SHORTEST_AFTER_SWITCH: usize = 2;
const SHORTEST_AFTER_BRANCH: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Flatten {
    /// The merges, in reverse post-order, and the node that tests for each.
    run: Vec<usize>,
    tests: Vec<usize>,
    incoming: Vec<usize>,
}

impl Flatten {
    /// Returns whether the graph has changed. The tests are added to `code`.
    pub(super) fn run(
        &mut self,
        graph: &mut Graph,
        layout: &Layout,
        f: &mut Function,
        code: &mut Vec<Value>,
    ) -> Result<bool, Error> {
        let nodes = graph.nodes.len();
        for &head in &layout.crowded {
            let shortest = if matches!(graph.nodes[head].exit, Exit::Switch(_)) {
                SHORTEST_AFTER_SWITCH
            } else {
                SHORTEST_AFTER_BRANCH
            };
            self.run.clear();
            // The last merge is where all paths meet, and a point of reconvergence keeps its scope too.
            for merge in layout.merges_after(head).skip(1).chain([NONE]) {
                if merge != NONE && graph.incoming(merge).all(|edge| graph.edges[edge].kind != EdgeKind::Reconvergence)
                {
                    self.run.push(merge);
                    continue;
                }
                if self.run.len() >= shortest {
                    self.run.reverse();
                    self.add_tests(graph, f, code);
                    self.redirect_edges(graph, layout, head, f)?;
                }
                self.run.clear();
            }
        }
        Ok(graph.nodes.len() > nodes)
    }

    fn add_tests(&mut self, graph: &mut Graph, f: &mut Function, code: &mut Vec<Value>) {
        // The last merge needs no test.
        self.tests.clone_from(&self.run);
        for number in (0..self.run.len() - 1).rev() {
            let selector = f.create(Op::Get, [Value::NONE; 3], Variable::MERGE_SELECTOR.encode());
            let own = f.literal(number as u32);
            let is_meant = f.create(Op::IEq, [selector, own, Value::NONE], 0);
            let next = self.tests[number + 1];
            // An extra edge keeps the next test a merge even if this case never falls into it. Else it would nest.
            let entry = graph.add_node(Exit::Jump, [next, self.run[number]].map(|to| (to, Value::NONE)));
            graph.edges[graph.nodes[entry].first_real_edge].kind = EdgeKind::Reconvergence;
            graph.nodes[entry].first_real_edge += 1;
            self.tests[number] = graph.add_node(Exit::Branch(is_meant), [entry, next].map(|to| (to, Value::NONE)));
            graph.nodes[self.tests[number]].code = code.len()..code.len() + 2;
            code.extend([selector, is_meant]);
        }
    }

    fn redirect_edges(
        &mut self,
        graph: &mut Graph,
        layout: &Layout,
        head: usize,
        f: &mut Function,
    ) -> Result<(), Error> {
        for (number, &merge) in (0..).zip(&self.run) {
            self.incoming.clear();
            self.incoming
                .extend(graph.incoming(merge).filter(|&edge| !graph.is_backward(graph.edges[edge].from, merge)));
            let (mut last_source, mut setter) = (NONE, NONE);
            for &edge in &self.incoming {
                let source = graph.edges[edge].from;
                if std::mem::replace(&mut last_source, source) != source {
                    let next_test = self.tests[self.merges_before(graph, layout, head, source, f)?];
                    setter = graph.add_node(Exit::Jump, [(next_test, Value::NONE)]);
                    graph.nodes[setter].sets = Some((Variable::MERGE_SELECTOR, number));
                }
                graph.edges[edge].to = setter;
            }
        }
        Ok(())
    }

    /// How many of the run's merges are laid out before a node, or hold it.
    fn merges_before(
        &self,
        graph: &Graph,
        layout: &Layout,
        head: usize,
        mut node: usize,
        f: &mut Function,
    ) -> Result<usize, Error> {
        let (facts, mut climbs) = (&graph.facts, 0);
        while facts[node].rank > facts[self.run[0]].rank && facts[node].dominator != head {
            (node, climbs) = (facts[node].dominator, climbs + 1);
        }
        f.work.spend(climbs / CLIMBS_IN_A_STEP);
        f.check_work()?;
        let rank = if layout.follows_scope(node) { facts[node].rank } else { 0 };
        Ok(self.run.partition_point(|&merge| facts[merge].rank <= rank))
    }
}
