//! Structuring: labelled blocks become nested constructs.
//!
//! The method is Ramsey's "Beyond Relooper" (ICFP 2022), with four changes. A point where lanes reconverge gets an
//! extra edge from the block that names it, which keeps it a merge. A loop with several entries gets a new head that
//! chooses among them. Many merges after one node are tested for in turn, and do not nest.
//! And since SPIR-V leaves one construct at a time, a selector carries a break further. Guests
//! control the depth of everything here, so work lists stand in for recursion.

mod analysis;
mod flatten;
mod graph;
mod irreducible;
mod layout;
mod write;

use maxrec_interface::Error;
use maxrec_ir::{Function, Op, Traits, Value};

#[derive(Debug, Default)]
pub(crate) struct Memory {
    old_body: Vec<Value>,
    graph: graph::Graph,
    irreducible: irreducible::IrreducibleLoops,
    flatten: flatten::Flatten,
    layout: layout::Layout,
    writer: write::Writer,
}

impl Memory {
    #[inline(never)]
    pub(crate) fn run(&mut self, function: &mut Function) -> Result<(), Error> {
        if function.body().first().is_none_or(|&first| function[first].op != Op::Label) {
            return Ok(());
        }
        self.graph.read(function);
        function.take_body(&mut self.old_body, Traits::UNSTRUCTURED);
        self.analyse(function)?;
        if self.flatten.run(&mut self.graph, &self.layout, function, &mut self.old_body)? {
            self.analyse(function)?;
        }
        self.layout.run(&self.graph);
        self.writer.run(function, &self.old_body, &self.graph, &mut self.layout)
    }

    fn analyse(&mut self, function: &mut Function) -> Result<(), Error> {
        while !self.graph.analyse(function)? {
            self.irreducible.make_reducible(&mut self.graph, function)?;
        }
        self.layout.find_placements(&self.graph, function)
    }
}
