//! Counts the machine instructions that a driver makes of each case's modules, and of the GLSL that they came from.
//!
//! It prints a table with tabs. The arguments are the driver's name for the count, glslang, and folders of cases. With
//! `--profiles FOLDER FIRST END` after the name, it tries the device's own profile on a range of cases instead.

#![allow(clippy::print_stdout, reason = "this is a command")]

mod original;
mod profiles;
mod statistics;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use maxrec::{Options, Profile};
use maxrec_tests::cases_in;
use maxrec_vulkan::{Runner, Settings};
use serde_json::Value;
use statistics::count;

/// The GLSL beside each of a case's programs.
fn sources(folder: &Path, name: &str) -> Result<Vec<PathBuf>> {
    let path = folder.join(format!("{name}.json"));
    let case: Value = serde_json::from_slice(&fs::read(&path)?)?;
    let files = case["programs"].as_array().into_iter().flatten().filter_map(|program| program["file"].as_str());
    Ok(files.map(|file| path.with_file_name(file).with_extension("")).filter(|source| source.exists()).collect())
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (statistic, glslang) =
        arguments.next().zip(arguments.next()).context("name a statistic, glslang and folders")?;
    if glslang == "--profiles" {
        let [folder, first, end] = &arguments.collect::<Vec<_>>()[..] else { bail!("name a folder and a range") };
        return profiles::report(&statistic, folder.as_ref(), first.parse()?..end.parse()?);
    }
    let (mut settings, mut relaxed) = (Settings::default(), Options::default());
    (settings.profile, settings.statistics, relaxed.relaxed) = (Some(Profile::desktop()), true, true);
    let mut runner = Runner::new(settings)?;

    println!("folder\tcase\toriginal\tdefault\trelaxed");
    for folder in arguments.map(PathBuf::from) {
        for (name, case) in cases_in(&folder) {
            let ours = match runner.translate(&case, Options::default()) {
                Err(error) if error.is_skip() => continue,
                ours => ours?,
            };
            let Some(originals) = original::modules(&glslang, &sources(&folder, &name)?, &ours)? else { continue };
            let all = [originals, ours, runner.translate(&case, relaxed)?];
            let counts = all.iter().map(|modules| Ok(count(&mut runner, &case, modules, &statistic)?.to_string()));
            match counts.collect::<Result<Vec<_>>>() {
                Err(error) if error.downcast_ref().is_some_and(maxrec_vulkan::Error::is_skip) => {}
                counts => {
                    let folder = folder.file_name().unwrap_or_default().display();
                    println!("{folder}\t{name}\t{}", counts.with_context(|| name.clone())?.join("\t"));
                }
            }
        }
    }
    Ok(())
}
