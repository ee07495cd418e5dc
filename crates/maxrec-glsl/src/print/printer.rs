//! The lines so far, and the names of the variables.

use std::collections::HashMap;

use crate::declare::Globals;
use crate::flow::Flow;
use crate::graph::{Graph, Id};
use crate::schedule::Schedule;
use crate::ty::Ty;

/// Deeper lines are indented no further, so that the text grows no faster than the program.
const DEEPEST_INDENT: usize = 24;

pub(super) struct Line {
    pub(super) depth: usize,
    pub(super) text: String,
    pub(super) address: Option<u32>,
}

pub(super) struct Printer<'a, 'b> {
    pub(super) g: &'a Graph,
    pub(super) flow: &'a Flow,
    pub(super) schedule: &'a Schedule,
    pub(super) globals: &'a mut Globals<'b>,
    pub(super) lines: Vec<Line>,
    pub(super) depth: usize,
    pub(super) address: u32,
    pub(super) names: HashMap<Id, String>,
    count: usize,
    /// For each construct, the variables that are declared before it.
    pub(super) ahead: Vec<Vec<Id>>,
    /// For each construct, its first line and the arms that it has had.
    pub(super) opened: Vec<(usize, usize)>,
    /// For each loop that is a `for`, the counter that its head steps.
    pub(super) counters: HashMap<usize, Id>,
    /// The segment whose `break` has become its loop's condition.
    pub(super) in_loop_head: Option<usize>,
    pub(super) is_defined: Vec<bool>,
}

impl<'a, 'b> Printer<'a, 'b> {
    pub(super) fn new(g: &'a Graph, flow: &'a Flow, schedule: &'a Schedule, globals: &'a mut Globals<'b>) -> Self {
        let (lines, address, names, count, counters, in_loop_head) = Default::default();
        let (ahead, opened, is_defined) =
            (vec![Vec::new(); flow.constructs.len()], vec![(0, 0); flow.constructs.len()], vec![false; g.len()]);
        Self {
            g,
            flow,
            schedule,
            globals,
            lines,
            depth: 1,
            address,
            names,
            count,
            ahead,
            opened,
            counters,
            in_loop_head,
            is_defined,
        }
    }

    pub(super) fn into_text(self) -> String {
        let line = |Line { depth, text, address }| {
            let comment =
                address.filter(|_| self.globals.settings.addresses).map_or(String::new(), |at| format!(" // {at:#x}"));
            format!("{}{text}{comment}\n", "    ".repeat(depth.min(DEEPEST_INDENT)))
        };
        self.lines.into_iter().map(line).collect()
    }

    pub(super) fn line(&mut self, text: String) {
        let is_statement = !text.starts_with('}');
        self.lines.push(Line { depth: self.depth, text, address: is_statement.then_some(self.address) });
    }

    /// A new name, whose letter tells the type.
    pub(super) fn new_name(&mut self, ty: Ty) -> String {
        self.count += 1;
        let letter = if ty.lanes > 1 { 'v' } else { ty.to_string().chars().next().unwrap_or('v') };
        format!("{letter}{}", self.count)
    }

    /// The type and the new name of a variable.
    pub(super) fn declarator(&mut self, id: Id) -> (String, String) {
        let (node, name) = (&self.g[id], self.new_name(self.g[id].ty));
        self.names.insert(id, name.clone());
        let is_precise = self.globals.is_precise() && node.is_float_arithmetic();
        (format!("{}{}", if is_precise { "precise " } else { "" }, node.ty), name)
    }

    /// What stands left of `=` for a variable, which declares it unless that has been done.
    pub(super) fn target(&mut self, id: Id) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| <[String; 2]>::from(self.declarator(id)).join(" "))
    }
}
