//! Writes a function's text.

mod edge;
mod expression;
mod literal;
mod printer;
mod statement;

use self::printer::Printer;
use crate::declare::Globals;
use crate::flow::Flow;
use crate::graph::Graph;
use crate::schedule::Schedule;

/// A subroutine has its number and that of its arguments.
pub(crate) fn function(
    g: &Graph,
    flow: &Flow,
    schedule: &Schedule,
    globals: &mut Globals,
    subroutine: Option<(usize, usize)>,
) -> String {
    let mut printer = Printer::new(g, flow, schedule, globals);
    printer.place_declarations();
    (0..flow.segments.len()).for_each(|segment| printer.segment(segment));
    let body = printer.into_text();
    let Some((number, arguments)) = subroutine else { return format!("void main() {{\n{body}}}\n") };
    let parameters: Vec<_> = (0..arguments).map(|number| format!("uint a{number}")).collect();
    format!(
        "// Float arithmetic that GLSL lacks, on the bits of its operands.\nuvec2 softFloat{number}({}) {{\n{body}}}\n\n",
        parameters.join(", ")
    )
}
