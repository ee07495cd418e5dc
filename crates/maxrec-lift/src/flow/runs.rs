//! The graph as callers see it.

use std::ops::Range;

use super::{Destination, Exit, Graph, Node};

/// Instructions that run one after another. Those of a subroutine are a run of their own for each call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// Their addresses, in bytes from the first word after the program header.
    pub code: Range<u32>,
    /// Where control goes next.
    pub edges: Vec<Edge>,
}

/// A way on from a [`Run`], to the run with a number or with `None` to the invocation's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge {
    /// It is the only way.
    Always(Option<usize>),
    /// The condition of the last instruction holds.
    Taken(Option<usize>),
    /// It does not hold.
    NotTaken(usize),
    /// The register of an indirect branch has this value.
    Case(u32, usize),
    /// Control does not go there now, but lanes that part from here on meet there.
    Reconvergence(usize),
}

impl Graph {
    pub(crate) fn runs(&self) -> Vec<Run> {
        self.nodes().map(|node| self.run(node)).collect()
    }

    fn run(&self, node: &Node) -> Run {
        let (destination, edge, otherwise): (_, fn(_) -> _, _) = match node.exit {
            Exit::Always(destination) => (destination, Edge::Always, None),
            Exit::Sometimes(destination, next) => (destination, Edge::Taken, Some(Edge::NotTaken(next))),
        };
        let mut edges = match destination {
            Destination::Node(next) => vec![edge(Some(next))],
            Destination::End => vec![edge(None)],
            Destination::Table => {
                self.cases[node.cases.clone()].iter().map(|&(index, to)| Edge::Case(index, to)).collect()
            }
        };
        edges.extend(otherwise.into_iter().chain(node.reconverges_at.map(Edge::Reconvergence)));
        Run { code: node.code.start..node.code.end + 8 * u32::from(node.control.is_some()), edges }
    }
}
