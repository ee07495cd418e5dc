//! What real GPUs' compilers make of the repository's shaders, beside what they make of the original GLSL.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::drivers::{Drivers, GPUS};
use super::table::Table;
use crate::process::{output, run};
use crate::tools::Tools;
use crate::workspace::{cargo, cases, files_in, root, target};

const FILE: &str = "tests/gpu/baseline.json";
const FOLDERS: [&str; 4] = ["scenes", "texture", "memory", "stages"];
const VARIANTS: [&str; 2] = ["default", "relaxed"];
/// A new Mesa changes both sides of a ratio alike, but not quite.
const TOLERANCE: f64 = 1.03;
/// RADV's shim never takes memory back, and has room for fewer than a thousand pipelines.
const CASES_OF_A_PROCESS: usize = 500;

/// Our machine instructions over the original's, by GPU, folder and variant.
type Baseline = BTreeMap<String, f64>;

fn built() -> Result<PathBuf> {
    run(cargo().args(["build", "--quiet", "--profile", "test", "--package", "maxrec-tests", "--bin", "gpu"]))?;
    Ok(target()?.join("debug/gpu"))
}

pub(super) fn try_profiles() -> Result<()> {
    let (drivers, program) = (Drivers::find_or_install()?, built()?);
    let count = files_in(&cases()).filter(|path| path.extension().is_some_and(|it| it == "json")).count();
    GPUS.iter().try_for_each(|gpu| {
        println!("{}", gpu.name);
        (0..count).step_by(CASES_OF_A_PROCESS).try_for_each(|first| {
            let range = [first, count.min(first + CASES_OF_A_PROCESS)].map(|number| number.to_string());
            run(drivers.command(gpu, &program)?.args([gpu.statistic, "--profiles"]).arg(cases()).args(range))
        })
    })
}

pub(super) fn compare(stores: bool) -> Result<()> {
    let (drivers, glslang) =
        (Drivers::find_or_install()?, Tools::find_or_install(&target()?)?.program("glslangValidator"));
    let program = built()?;
    let stored: Baseline = serde_json::from_slice(&fs::read(root().join(FILE))?)?;
    let (mut measured, mut grown) = (Baseline::new(), Vec::new());
    for gpu in &GPUS {
        let mut command = drivers.command(gpu, &program)?;
        command.arg(gpu.statistic).arg(&glslang).args(FOLDERS.map(|folder| root().join("tests/cases").join(folder)));
        let table = Table(output(&mut command)?);
        let (folders, originals) = (table.column("folder")?, table.numbers("original")?);
        for (folder, variant) in FOLDERS.into_iter().flat_map(|folder| VARIANTS.map(|variant| (folder, variant))) {
            let rows =
                table.numbers(variant)?.into_iter().zip(&originals).zip(&folders).filter(|(_, own)| **own == folder);
            let logarithms: Vec<_> = rows.map(|((ours, original), _)| (ours / original).ln()).collect();
            ensure!(!logarithms.is_empty(), "{} has compiled no case of {folder}", gpu.name);
            let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();

            let name = format!("{} {folder} {variant}", gpu.name);
            let known = stored.get(&name).copied();
            let baseline = known.map_or("none".into(), |known| known.to_string());
            println!(
                "{name}: {mean:.3} times the original, over {} pipelines (baseline: {baseline})",
                logarithms.len()
            );
            grown.extend(known.is_none_or(|known| mean > known * TOLERANCE).then(|| name.clone()));
            measured.insert(name, (mean * 1000.0).round() / 1000.0);
        }
    }
    if stores {
        return Ok(fs::write(root().join(FILE), serde_json::to_string_pretty(&measured)? + "\n")?);
    }
    ensure!(grown.is_empty(), "{} have grown; if that is meant, run `cargo xtask bench store-gpu`", grown.join(", "));
    Ok(())
}
