//! Gives each loop that has several entries a new head, which chooses among them by a selector.
//!
//! An iteration mends the outermost such loops. Those within them may look different afterwards, so they wait for the next.

use maxrec_interface::Error;
use maxrec_ir::{Build, Function, Value, Variable};

use super::graph::{EdgeKind, Exit, Graph, NONE};

/// The steps of work that an edge counts as in an iteration, for the analysis that it needs.
const EDGE_STEPS: usize = 4;

#[derive(Debug, Default)]
pub(super) struct IrreducibleLoops {
    /// For each node: the head of the last loop that it was found in, and whether that loop was mended.
    found_in: Vec<(usize, bool)>,
    members: Vec<usize>,
    entries: Vec<usize>,
    incoming: Vec<usize>,
}

impl IrreducibleLoops {
    pub(super) fn make_reducible(&mut self, graph: &mut Graph, function: &mut Function) -> Result<(), Error> {
        self.found_in.clear();
        self.found_in.resize(graph.nodes.len(), (NONE, false));
        function.work.spend(EDGE_STEPS * graph.edges.len());
        for rank in 0..graph.order.len() {
            let head = graph.order[rank];
            if graph.facts[head].is_loop_head && !self.found_in[head].1 {
                function.work.spend(self.find_entries(graph, head) / 2);
                function.check_work()?;
                if self.entries.len() > 1 {
                    self.add_dispatch(graph, function);
                }
            }
        }
        function.check_work()
    }

    fn list_incoming(&mut self, graph: &Graph, node: usize) {
        self.incoming.clear();
        self.incoming.extend(graph.incoming(node));
    }

    /// Collects a loop and its entries, and returns the number of edges that it has looked at.
    fn find_entries(&mut self, graph: &mut Graph, head: usize) -> usize {
        self.found_in[head].0 = head;
        for list in [&mut self.members, &mut self.entries] {
            list.clear();
            list.push(head);
        }
        let (mut searched, mut edges, mut changed) = (0, 0, false);
        while let Some(&node) = self.members.get(searched) {
            searched += 1;
            self.list_incoming(graph, node);
            edges += self.incoming.len();
            for &index in &self.incoming {
                let from = graph.edges[index].from;
                if graph.descends_from(from, head) {
                    if std::mem::replace(&mut self.found_in[from].0, head) != head {
                        self.members.push(from);
                    }
                } else if node != head {
                    changed = true;
                    match graph.edges[index].kind {
                        EdgeKind::Real(_) if self.entries.last() != Some(&node) => self.entries.push(node),
                        EdgeKind::Real(_) => {}
                        _ => graph.edges[index].kind = EdgeKind::Removed,
                    }
                }
            }
        }
        self.members.iter().for_each(|&member| self.found_in[member].1 |= changed);
        edges
    }

    /// Sends every edge into one of the entries through a node that sets the selector, and on to one that tests it.
    fn add_dispatch(&mut self, graph: &mut Graph, function: &mut Function) {
        let cases = (0..).zip(&self.entries).map(|(number, &entry)| (entry, function.literal(number)));
        let dispatch = graph.add_node(Exit::Switch(Value::NONE), cases);
        for number in 0..self.entries.len() {
            self.list_incoming(graph, self.entries[number]);
            for &index in &self.incoming {
                if let EdgeKind::Real(_) = graph.edges[index].kind {
                    let setter = graph.add_node(Exit::Jump, [(dispatch, Value::NONE)]);
                    graph.nodes[setter].sets = Some((Variable::ENTRY_SELECTOR, number as u32));
                    graph.edges[index].to = setter;
                } else {
                    graph.edges[index].kind = EdgeKind::Removed;
                }
            }
        }
    }
}
