//! Writes maxrec's IR as GLSL that people can read.
//!
//! The function must have gone through all passes with the profile that [`Target::profile`] gives. Its instructions become
//! a graph of typed expressions, scalars that do the same are joined into vectors again, and what is used more than once
//! gets a variable.
//!
//! ```
//! use maxrec_glsl::{Settings, Target};
//! use maxrec_interface::{Context, Profile, Reflection, Request, Snapshot, Stage};
//! use maxrec_ir::{Build, Function, IoSlot};
//!
//! let mut function = Function::new(Stage::Fragment);
//! function.store_output(0.5, IoSlot::target(0, 0));
//! function.ret();
//! let mut reflection = Reflection::default();
//! reflection.stage = Stage::Fragment;
//!
//! let (request, guest) = (Request::new(Stage::Fragment), Snapshot::default());
//! let profile = Target::OpenGl.profile(&Profile::desktop());
//! let context = Context::new(&request, &guest, &profile);
//! let text = maxrec_glsl::write(&function, &reflection, &context, &Settings::new(Target::OpenGl))?;
//! assert!(text.contains("target0.x = 0.5;"));
//! # Ok::<(), maxrec_interface::Error>(())
//! ```

mod build;
mod declare;
mod flow;
mod graph;
mod helpers;
mod print;
mod schedule;
mod settings;
mod ty;
mod vector_idioms;
mod vectorize;
mod word_types;

use std::collections::BTreeMap;

use maxrec_interface::{Context, Error, Reflection};
use maxrec_ir::{Function, Op};

use crate::declare::Globals;
use crate::schedule::Schedule;
pub use crate::settings::{Settings, Target, extension};

/// Writes a shader. What its text cannot say of the program stands in comments at its top.
///
/// # Errors
///
/// The target's GLSL cannot express an instruction, or the function holds one that a pass should have removed.
pub fn write(
    function: &Function,
    reflection: &Reflection,
    context: &Context,
    settings: &Settings,
) -> Result<String, Error> {
    let (mut globals, mut functions) = (Globals::new(reflection, context, settings), String::new());
    let calls = function.body().iter().filter(|&&value| function[value].op == Op::Call);
    let called: BTreeMap<_, _> =
        calls.map(|&call| (function[call].imm as usize, function.operands(call).len())).collect();
    let subroutines = called.into_iter().filter_map(|called| Some((Some(called), function.subroutines.get(called.0)?)));
    for (subroutine, function) in subroutines.chain([(None, function)]) {
        let (mut graph, flow) = build::build(function, &mut globals)?;
        vectorize::run(&mut graph, &flow, !globals.is_precise());
        let schedule = Schedule::new(&graph, &flow, globals.is_precise());
        functions += &print::function(&graph, &flow, &schedule, &mut globals, subroutine);
    }
    Ok(globals.into_text()? + &functions)
}
