//! A program's control flow, for Graphviz.

use maxrec::Guest;
use maxrec_formats::Program;
use maxrec_lift::{Edge, Lifter};

use crate::excerpt;

pub(crate) fn draw(program: &Program, guest: &dyn Guest) -> Result<String, maxrec::Error> {
    let mut text =
        format!("digraph {} {{\n  node [shape=box, fontname=monospace];\n  end [shape=oval];\n", program.request.stage);
    for (number, run) in Lifter::new().control_flow(&program.request, guest)?.into_iter().enumerate() {
        let lines = excerpt::lines(program, run.code).map(|line| format!("{}\\l", line.to_string().escape_default()));
        text += &format!("  {number} [label=\"{}\"];\n", lines.collect::<String>());
        for edge in run.edges {
            let (to, attributes) = match edge {
                Edge::Always(to) => (to, String::new()),
                Edge::Taken(to) => (to, " [label=yes]".into()),
                Edge::NotTaken(to) => (Some(to), " [label=no]".into()),
                Edge::Case(value, to) => (Some(to), format!(" [label=\"{value:#x}\"]")),
                Edge::Reconvergence(to) => (Some(to), " [style=dotted]".into()),
                _ => continue,
            };
            text += &format!("  {number} -> {}{attributes};\n", to.map_or("end".into(), |to| to.to_string()));
        }
    }
    Ok(text + "}\n")
}
