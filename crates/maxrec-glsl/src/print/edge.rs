//! The assignments to phis on an edge, which must act as if they all happened at once.

use std::collections::HashMap;

use super::printer::Printer;
use crate::graph::Id;

impl Printer<'_, '_> {
    /// Each phi that a segment's edge changes, with its value.
    pub(super) fn copies(&self, segment: usize) -> Vec<(Id, Id)> {
        let Some((merge, edge)) = self.flow.segments[segment].edge else { return Vec::new() };
        let copies = self.schedule.phis[merge].iter().map(|&phi| (phi, self.g[phi].operands[edge]));
        copies.filter(|&(phi, value)| self.g.components(phi) != self.g.components(value)).collect()
    }

    pub(super) fn assignment(&mut self, phi: Id, value: Id) -> String {
        let update = self.names.contains_key(&phi).then(|| self.update(phi, value)).flatten();
        update.unwrap_or_else(|| {
            let value = self.expression(value);
            format!("{} = {value}", self.target(phi))
        })
    }

    pub(super) fn write_copies(&mut self, copies: &[(Id, Id)]) {
        let others_read = |&(phi, value): &(Id, Id)| {
            self.schedule.variables_in(self.g, value).into_iter().filter(move |&it| it != phi)
        };
        let mut pending: Vec<(_, Vec<_>)> = copies.iter().map(|copy| (*copy, others_read(copy).collect())).collect();
        let (mut readers, mut saved) = (HashMap::<Id, usize>::new(), Vec::new());
        pending.iter().flat_map(|it| &it.1).for_each(|&read| *readers.entry(read).or_default() += 1);
        while !pending.is_empty() {
            let free = pending.iter().position(|((phi, _), _)| readers.get(phi).is_none_or(|&count| count == 0));
            let ((phi, value), reads) = pending.remove(free.unwrap_or(0));
            reads.iter().for_each(|&read| *readers.entry(read).or_default() -= 1);
            let text = if free.is_some() {
                self.assignment(phi, value)
            } else {
                // The rest form cycles, so this value waits until they have read the old one.
                let (name, value) = (self.new_name(self.g[phi].ty), self.expression(value));
                saved.push(format!("{} = {name};", self.target(phi)));
                format!("{} {name} = {value}", self.g[phi].ty)
            };
            self.line(text + ";");
        }
        saved.into_iter().for_each(|text| self.line(text));
    }
}
