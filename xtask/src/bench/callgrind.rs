//! Counts the CPU instructions of warm translations, which a busy machine does not disturb.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::files::scratch;
use super::table::Table;
use crate::process::output;

/// Each stage, with the functions whose calls make it up.
pub(super) const STAGES: [(&str, &[&str]); 9] = [
    ("lift", &["maxrec_lift::Lifter::run"]),
    ("structure", &["maxrec_passes::structure::Memory::run", "maxrec_passes::simplify_cfg::run::Memory::run"]),
    ("SSA, folds", &["maxrec_passes::ssa::Memory::run", "maxrec_passes::fold::walk::fold"]),
    ("dead code", &["maxrec_passes::dead_code::Memory::run"]),
    ("state", &["maxrec_passes::state::apply::run"]),
    ("trace", &["maxrec_passes::trace::walk::run"]),
    ("lower", &["maxrec_passes::lower::fallback::Group::run"]),
    ("info", &["maxrec_passes::passes::Passes::reflect"]),
    ("emit", &["maxrec_spirv::Emitter::run"]),
];

/// One warm translation of each of some programs.
pub(super) struct Cost {
    pub(super) cpu: f64,
    pub(super) stages: [f64; STAGES.len()],
    pub(super) maxwell_instructions: f64,
    pub(super) words: f64,
}

/// Half the difference between three repeats and one leaves out start-up, reading and the cold first translation.
pub(super) fn cost(program: &Path, files: &[PathBuf]) -> Result<Cost> {
    let (once, thrice) = (process(program, files, 1)?, process(program, files, 3)?);
    let stages = std::array::from_fn(|stage| (thrice.stages[stage] - once.stages[stage]) / 2.0);
    Ok(Cost { cpu: (thrice.cpu - once.cpu) / 2.0, stages, ..once })
}

fn process(program: &Path, files: &[PathBuf], repeats: u32) -> Result<Cost> {
    let path = scratch()?.join("callgrind.out");
    let mut command = Command::new("valgrind");
    command.args(["--quiet", "--tool=callgrind", "--compress-strings=no"]);
    command.arg(format!("--callgrind-out-file={}", path.display())).arg(program);
    let table = Table(output(command.args(["bench", "--repeats", &repeats.to_string()]).args(files))?);

    let profile = fs::read_to_string(path)?;
    let lines: Vec<_> = profile.lines().collect();
    let last_number = |line: &str| line.rsplit(' ').next()?.parse::<f64>().ok();
    let summary = lines.iter().find(|line| line.starts_with("summary:") || line.starts_with("totals:"));
    // A call is three lines: the function, the number of calls, and their cost with all that they call.
    let calls = lines.windows(3).filter_map(|call| Some((call[0].strip_prefix("cfn=")?, last_number(call[2])?)));
    let mut stages = [0.0; STAGES.len()];
    for (function, cost) in calls {
        let function = function.replace(['<', '>'], "");
        if let Some(stage) = STAGES.iter().position(|(_, own)| own.contains(&&*function)) {
            stages[stage] += cost;
        }
    }
    Ok(Cost {
        cpu: summary.and_then(|line| last_number(line)).context("callgrind gave no total")?,
        stages,
        maxwell_instructions: table.total("maxwell_instructions")?,
        words: table.total("spirv_words")?,
    })
}
