//! Finds a program's graph. Jump tables and the graph depend on each other, so both grow until neither changes.

use maxrec_interface::{Context, Error, Part};
use maxrec_ir::Work;

use super::code::Code;
use super::control::{Action, Control};
use super::graph::Graph;
use super::table::{Paths, Point, find_indices};

#[inline(always)]
pub(crate) fn discover(
    code: &mut Code,
    graph: &mut Graph,
    cx: &Context,
    part: Part,
    work: &mut Work,
) -> Result<(), Error> {
    code.explore(cx, part, work)?;
    loop {
        graph.build(code, cx, work)?;
        if code.tables.is_empty() || !complete_tables(code, graph, cx, work)? {
            return Ok(());
        }
    }
}

fn indirect_branches(graph: &Graph) -> impl Iterator<Item = (Point, Control)> {
    let branches =
        graph.nodes().enumerate().filter_map(|(node, it)| Some((Point { node, address: it.code.end }, it.control?)));
    branches.filter(|(_, control)| matches!(control.action, Action::Indirect(..)) && !control.never_acts())
}

/// Adds the values that reach an indirect branch along the graph's edges. Returns whether any was new.
#[cold]
fn complete_tables(code: &mut Code, graph: &Graph, cx: &Context, work: &mut Work) -> Result<bool, Error> {
    let (mut edges, mut has_grown) = (Vec::new(), false);
    let is_open = |code: &Code, index: &usize| code.has_other_paths(&code.tables[*index]);
    let open: Vec<_> = indirect_branches(graph)
        .filter_map(|(at, control)| Some((at, control, code.table_index(at.address).filter(|it| is_open(code, it))?)))
        .collect();
    if !open.is_empty() {
        edges.extend(graph.edges());
        edges.sort_unstable();
    }
    for (at, control, table) in open {
        let Action::Indirect(register, _) = control.action else { continue };
        let mut found = find_indices(code, cx, Paths::Graph(graph, &edges), register, at, work)?;
        let known = &code.indices[code.tables[table].indices.clone()];
        // Straight code that gave no value was only too short a view.
        code.tables[table].is_doubtful = found.is_doubtful || code.tables[table].is_doubtful && !known.is_empty();
        found.values.extend_from_slice(known);
        found.values.sort_unstable();
        found.values.dedup();
        if found.values.len() > known.len() {
            code.tables[table].indices = code.add_indices(cx, &found.values, at.address)?;
            code.follow_table(cx, &control, at.address, code.tables[table].indices.clone());
            has_grown = true;
        }
    }
    if has_grown {
        return code.explore_pending(cx, work).map(|()| true);
    }
    match indirect_branches(graph).find(|(at, _)| code.indices_at(at.address).is_empty()) {
        Some((at, control)) => {
            Err(control.unsupported(at.address, "its targets cannot be found, or the guest does not know its table"))
        }
        None => Ok(false),
    }
}
