//! Compiles every case under the profile that the device itself gives, and again with the geometry stage emulated.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use maxrec::{Features, Options, Profile};
use maxrec_cases::Case;
use maxrec_tests::cases_in;
use maxrec_vulkan::{Runner, Settings};

use crate::statistics::count;

#[derive(Default)]
struct Tally {
    seen: HashSet<Vec<u32>>,
    refusals: BTreeMap<String, u32>,
    failures: Vec<String>,
    /// The logarithms of the emulation's instructions over the native stages'.
    ratios: Vec<f64>,
}

impl Tally {
    fn compile(&mut self, [own, lacking]: &mut [Box<Runner>; 2], case: &Case, statistic: &str) -> Result<()> {
        let (modules, mut emulating) = (own.translate(case, Options::default())?, Options::default());
        if !self.seen.insert(modules.iter().flat_map(|it| it.words.clone()).collect()) {
            return Ok(());
        }
        emulating.emulate_stages = true;
        let (native, emulated) = (count(own, case, &modules, statistic)?, lacking.translate(case, emulating)?);
        if emulated.iter().any(|it| it.reflection.guest_stage.is_some()) {
            self.ratios.push((count(lacking, case, &emulated, statistic)? as f64 / native as f64).ln());
        }
        Ok(())
    }
}

/// One with the device's own profile, and one that must emulate.
fn runners() -> Result<[Box<Runner>; 2]> {
    let mut settings = Settings::default();
    settings.statistics = true;
    let own = Box::new(Runner::new(settings.clone())?);
    let mut profile = own.profile().clone();
    profile.features -= Features::GEOMETRY | Features::TRANSFORM_FEEDBACK;
    settings.profile = Some(profile);
    Ok([own, Box::new(Runner::new(settings)?)])
}

pub(crate) fn report(statistic: &str, folder: &Path, numbers: Range<usize>) -> Result<()> {
    let (mut runners, mut tally) = (runners()?, Tally::default());
    for (name, preset) in Profile::PRESETS.iter().filter(|_| numbers.start == 0) {
        println!("  {name} claims beyond the device: [{}]", preset.usable() - runners[0].profile().features);
    }
    for (name, case) in cases_in(folder).iter().take(numbers.end).skip(numbers.start) {
        match tally.compile(&mut runners, case, statistic) {
            Ok(()) => {}
            Err(error) if error.downcast_ref().is_some_and(maxrec_vulkan::Error::is_skip) => {
                *tally.refusals.entry(error.to_string()).or_default() += 1;
            }
            Err(error) => tally.failures.push(format!("{name}: {error}")),
        }
    }
    let Tally { seen, refusals, failures, ratios } = tally;
    println!("  cases {numbers:?}: {} pipelines; refused: {refusals:?}; failed: {failures:?}", seen.len());
    if !ratios.is_empty() {
        let mean = (ratios.iter().sum::<f64>() / ratios.len() as f64).exp();
        println!("  emulation takes {mean:.2} times the machine instructions, over {} pipelines", ratios.len());
    }
    Ok(())
}
