//! Gives each loop that has several entries a new head, which chooses among them by a selector.
//!
//! A round mends the outermost such loops. Those within them may look different afterwards, so they wait for the next.

use maxrec_interface::{Error, ErrorKind, Limit};
use maxrec_ir::{Build, Function, Value};

use super::graph::{EdgeKind, Exit, Graph, NONE};

/// The most edges to look at in all rounds: a few hundredths of a second.
const WORK_LIMIT: usize = 5_000_000;

impl Graph {
    pub(super) fn untangle(&mut self, function: &mut Function, work: &mut usize) -> Result<(), Error> {
        // The head of the last loop that each node was found in, and whether that loop was mended.
        let mut found_in = vec![NONE; self.nodes.len()];
        let mut is_mended = vec![false; self.nodes.len()];
        *work += 4 * self.edges.len();
        for rank in 0..self.order.len() {
            let head = self.order[rank];
            if !self.facts[head].is_loop_head || is_mended[head] {
                continue;
            }
            found_in[head] = head;
            let (mut members, mut entries, mut searched) = (vec![head], vec![head], 0);
            let mut changed = false;
            while let Some(&node) = members.get(searched) {
                searched += 1;
                for index in self.incoming(node).collect::<Vec<_>>() {
                    *work += 1;
                    let from = self.edges[index].from;
                    if self.descends_from(from, head) {
                        if std::mem::replace(&mut found_in[from], head) != head {
                            members.push(from);
                        }
                    } else if node != head {
                        changed = true;
                        match self.edges[index].kind {
                            EdgeKind::Real(_) if entries.last() != Some(&node) => entries.push(node),
                            EdgeKind::Real(_) => {}
                            _ => self.edges[index].kind = EdgeKind::Removed,
                        }
                    }
                }
            }
            if *work > WORK_LIMIT {
                return Err(ErrorKind::Limit(Limit::IrreducibleWork, WORK_LIMIT as u32).into());
            }
            members.iter().for_each(|&member| is_mended[member] |= changed);
            if entries.len() > 1 {
                self.add_dispatch(function, &entries);
            }
        }
        Ok(())
    }

    /// Sends every edge into one of the entries through a node that sets the selector, and on to one that tests it.
    fn add_dispatch(&mut self, function: &mut Function, entries: &[usize]) {
        let cases = (0..).zip(entries).map(|(number, &entry)| (entry, function.literal(number)));
        let dispatch = self.add_node(Exit::Switch(Value::NONE), cases.collect::<Vec<_>>());
        for (number, &entry) in (0..).zip(entries) {
            for index in self.incoming(entry).collect::<Vec<_>>() {
                if let EdgeKind::Real(_) = self.edges[index].kind {
                    let setter = self.add_node(Exit::Jump, [(dispatch, Value::NONE)]);
                    self.nodes[setter].entry_selector = Some(number);
                    self.edges[index].to = setter;
                } else {
                    self.edges[index].kind = EdgeKind::Removed;
                }
            }
        }
    }
}
