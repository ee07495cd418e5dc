//! Asks the driver what it has made of a pipeline.

use anyhow::{Result, ensure};
use maxrec::Translation;
use maxrec_cases::Case;
use maxrec_vulkan::{Module, Runner};

pub(crate) fn count(runner: &mut Runner, case: &Case, modules: &[Translation], statistic: &str) -> Result<u64> {
    let statistics = runner.statistics(case, &modules.iter().map(Module::from).collect::<Vec<_>>())?;
    let count = statistics.iter().filter(|it| it.name == statistic).map(|it| it.value).sum();
    ensure!(count > 0, "the driver has no statistic named {statistic}");
    Ok(count)
}
