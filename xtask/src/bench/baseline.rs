//! Compares the cost and the output of the repository's own shaders with stored figures.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::callgrind;
use super::files::{built, programs_in};
use crate::workspace::root;

const FILE: &str = "tests/cost/baseline.json";
/// The last has the shaders that are in no folder of these names.
const GROUPS: [&str; 3] = ["scenes", "random", "small"];
/// Compilers and C libraries differ by a percent or two.
const TOLERANCE: f64 = 1.04;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Figures {
    cpu_instructions: u64,
    spirv_words: u64,
}

/// By architecture, since each has its own instructions, and then by group of shaders.
type Baseline = BTreeMap<String, BTreeMap<String, Figures>>;

fn group(path: &Path) -> &'static str {
    let [named @ .., rest] = GROUPS;
    named.into_iter().find(|name| path.parent().is_some_and(|folder| folder.ends_with(name))).unwrap_or(rest)
}

pub(super) fn compare(stores: bool) -> Result<()> {
    let (program, all) = (built("maxrec-cost", "maxrec-cost")?, programs_in(&root().join("tests/cases")));
    let mut baseline: Baseline = serde_json::from_slice(&fs::read(root().join(FILE))?)?;
    let (mut measured, mut grown) = (BTreeMap::new(), Vec::new());
    let own = baseline.get(std::env::consts::ARCH);
    for name in GROUPS {
        let files: Vec<_> = all.iter().filter(|path| group(path) == name).cloned().collect();
        let cost = callgrind::cost(&program, &files)?;
        measured.insert(name.to_owned(), Figures { cpu_instructions: cost.cpu as u64, spirv_words: cost.words as u64 });
        let cpu = own.and_then(|groups| groups.get(name)).map(|stored| stored.cpu_instructions);
        let words = baseline.values().find_map(|groups| groups.get(name)).map(|stored| stored.spirv_words);
        for (what, now, stored) in [("CPU instructions", cost.cpu, cpu), ("words", cost.words, words)] {
            let ratio = stored.map(|stored| now / stored as f64);
            let change = ratio.map_or("no baseline".into(), |ratio| format!("{:+.1}%", 100.0 * (ratio - 1.0)));
            println!("{name}: {now:.0} {what} ({change})");
            grown.extend(ratio.filter(|&ratio| ratio > TOLERANCE).map(|_| format!("the {what} of {name}")));
        }
    }
    if stores {
        baseline.insert(std::env::consts::ARCH.into(), measured);
        return Ok(fs::write(root().join(FILE), serde_json::to_string_pretty(&baseline)? + "\n")?);
    }
    ensure!(grown.is_empty(), "{} have grown; if that is meant, run `cargo xtask bench store`", grown.join(" and "));
    Ok(())
}
