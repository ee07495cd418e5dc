//! Compiles every case under the profile that the device itself gives, and again with the geometry stage emulated.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result};
use maxrec::{Features, Options, Profile};
use maxrec_tests::cases_in;
use maxrec_vulkan::{Runner, Settings};

use crate::statistics::count;

pub(crate) fn report(statistic: &str, folders: impl Iterator<Item = PathBuf>) -> Result<()> {
    let (mut settings, mut emulating) = (Settings::default(), Options::default());
    (settings.statistics, emulating.emulate_stages) = (true, true);
    let mut own = Runner::new(settings.clone())?;
    for (name, preset) in Profile::PRESETS {
        println!("  {name} claims beyond the device: [{}]", preset.usable() - own.profile().features);
    }
    let mut profile = own.profile().clone();
    profile.features -= Features::GEOMETRY | Features::TRANSFORM_FEEDBACK;
    settings.profile = Some(profile);
    let mut lacking = Runner::new(settings)?;

    let (mut seen, mut refusals, mut ratios) = (HashSet::new(), BTreeMap::<String, u32>::new(), Vec::new());
    for (name, case) in folders.flat_map(|folder| cases_in(&folder)) {
        let mut compile = || -> Result<()> {
            let modules = own.translate(&case, Options::default())?;
            if !seen.insert(modules.iter().flat_map(|it| it.words.clone()).collect::<Vec<_>>()) {
                return Ok(());
            }
            let (native, emulated) =
                (count(&mut own, &case, &modules, statistic)?, lacking.translate(&case, emulating)?);
            if emulated.iter().any(|it| it.reflection.guest_stage.is_some()) {
                ratios.push((count(&mut lacking, &case, &emulated, statistic)? as f64 / native as f64).ln());
            }
            Ok(())
        };
        match compile() {
            Err(error) if error.downcast_ref().is_some_and(maxrec_vulkan::Error::is_skip) => {
                *refusals.entry(error.to_string()).or_default() += 1
            }
            compiled => compiled.with_context(|| name.clone())?,
        }
    }
    println!("  {} pipelines; refused: {refusals:?}", seen.len());
    let mean = (ratios.iter().sum::<f64>() / ratios.len() as f64).exp();
    println!("  emulation takes {mean:.2} times the machine instructions, over {} pipelines", ratios.len());
    Ok(())
}
