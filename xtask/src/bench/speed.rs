//! Cost, time and size on the sets for which the peer's figures are known, or else on the repository's shaders.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::callgrind::{self, STAGES};
use super::chart::Chart;
use super::files::{full_cases, programs_in};
use super::table::Table;
use crate::process::output;
use crate::workspace::root;

const SETS: [&str; 4] = ["scenes", "random", "small", "scaling"];

fn set_of(shader: &str) -> &str {
    match shader.split_once('/') {
        Some((_, name)) if name.starts_with("scaling_") => "scaling",
        Some((group @ ("scenes" | "random"), _)) => group,
        _ => "small",
    }
}

/// The files of a set, with Eden's rows for them. Only those count for which Eden gives a valid module.
fn peers_set(cases: &Path, name: &str) -> Result<(Vec<PathBuf>, Table)> {
    let text = fs::read_to_string(cases.join("../peers/eden.tsv"))?;
    let is_member = |row: &&str| row.ends_with("\tvalid") && set_of(row) == name;
    let eden = Table(text.lines().take(1).chain(text.lines().filter(is_member)).collect::<Vec<_>>().join("\n"));
    Ok((eden.column("shader")?.into_iter().map(|shader| cases.join(shader)).collect(), eden))
}

/// Prints the figures of some files, and gives the cost for each Maxwell instruction: in all, and by stage.
fn measure(
    command: &Path,
    name: &str,
    files: &[PathBuf],
    eden: Option<&Table>,
) -> Result<(f64, Vec<(&'static str, f64)>)> {
    let cost = callgrind::cost(command, files)?;
    let size = eden.map_or(Ok(cost.maxwell_instructions), |eden| eden.total("maxwell_instructions"))?;
    let timed = Table(output(Command::new(command).args(["bench", "--repeats", "50"]).args(files))?);
    let mut times = timed.numbers("min_ns")?;
    times.sort_by(f64::total_cmp);
    println!(
        "{name}: {} shaders; for each instruction {:.0} CPU instructions, {:.0} ns and {:.1} words; median {:.1} µs",
        files.len(),
        cost.cpu / size,
        timed.total("min_ns")? / size,
        cost.words / size,
        times[times.len() / 2] / 1e3,
    );
    if let Some(eden) = eden {
        let (cpu, words) = (eden.total("cpu_instructions")?, eden.total("spirv_words")?);
        println!(
            "  Eden's cost is {:.2} times ours, and our words are {:.3} times Eden's",
            cpu / cost.cpu,
            cost.words / words
        );
    }
    let rest = ("record, other", cost.cpu - cost.stages.iter().sum::<f64>());
    let stages = STAGES.iter().map(|stage| stage.0).zip(cost.stages).chain([rest]);
    let stages: Vec<_> = stages.map(|(name, cpu)| (name, cpu / size)).collect();
    println!("  {}", stages.iter().map(|(name, cpu)| format!("{name} {cpu:.0}")).collect::<Vec<_>>().join("; "));
    Ok((cost.cpu / size, stages))
}

pub(super) fn report(command: &Path) -> Result<()> {
    let Some(cases) = full_cases() else {
        return measure(command, "tests/cases/scenes", &programs_in(&root().join("tests/cases/scenes")), None)
            .map(drop);
    };
    let (mut costs, mut stages) = (Vec::new(), Vec::new());
    for name in SETS {
        let (files, eden) = peers_set(&cases, name)?;
        let (ours, own_stages) = measure(command, name, &files, Some(&eden))?;
        costs.push((name, ours, eden.total("cpu_instructions")? / eden.total("maxwell_instructions")?));
        stages.push(own_stages);
    }
    let mut chart = Chart::default();
    chart.sets(&costs[..3]);
    for (name, cost) in &stages[0] {
        ensure!(*cost > 0.0, "no call of the stage `{name}` was seen: has a function of `STAGES` a new name?");
    }
    chart.stages(&stages[0]);
    Ok(fs::write(root().join("docs/performance.svg"), chart.svg())?)
}
