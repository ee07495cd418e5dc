//! Measures what `spirv-opt -O` gains on the modules of some cases: instructions, and the driver's time.

#![allow(clippy::print_stdout, reason = "this is a command")]

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use maxrec::{Options, Profile, Translation, Translator};
use maxrec_cases::Case;
use maxrec_tests::{cases_in, spirv_opt};
use maxrec_vulkan::{Module, Runner, Settings};

const REPEATS: usize = 3;
const OP_FUNCTION: u32 = 54;

fn body_instructions(module: &Translation) -> usize {
    let next = |&at: &usize| Some(at + (*module.words.get(at)? >> 16) as usize);
    let opcodes = std::iter::successors(Some(5), next).filter_map(|at| Some(module.words.get(at)? & 0xffff));
    opcodes.skip_while(|&opcode| opcode != OP_FUNCTION).count()
}

/// Our modules, and the optimiser's versions of them.
fn both(ours: Vec<Translation>) -> Result<[Vec<Translation>; 2]> {
    let mut optimised = ours.clone();
    for module in &mut optimised {
        module.words = spirv_opt(&module.words).context("SPIRV-Tools is missing")?;
    }
    Ok([ours, optimised])
}

/// The time to create the pipeline, and that of the whole case. A software driver compiles most when it first draws.
fn times(runner: &mut Runner, case: &Case, modules: &[Translation]) -> Result<[Duration; 2]> {
    let start = Instant::now();
    runner.execute(case, &modules.iter().map(Module::from).collect::<Vec<_>>())?;
    Ok([runner.pipeline_time(), start.elapsed()])
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("name a folder of cases")?);
    let (mut runner, options) = (Runner::new(Settings::default())?, Options::default());
    let (mut instructions, mut totals) = ([0; 2], [[Duration::ZERO; 2]; 2]);
    for (_, case) in cases_in(&folder).iter().filter(|(name, _)| !name.starts_with("scaling_")) {
        let modules = both(maxrec_vulkan::translate(&mut Translator::new(), case, &Profile::desktop(), options)?)?;
        for (count, modules) in instructions.iter_mut().zip(&modules) {
            *count += modules.iter().map(body_instructions).sum::<usize>();
        }
        let (modules, mut best) = (both(runner.translate(case, options)?)?, [[Duration::MAX; 2]; 2]);
        for side in (0..2).cycle().take(2 * REPEATS) {
            let times = times(&mut runner, case, &modules[side])?;
            best[side] = [0, 1].map(|kind| best[side][kind].min(times[kind]));
        }
        totals.as_flattened_mut().iter_mut().zip(best.as_flattened()).for_each(|(total, best)| *total += *best);
    }
    let [ours, theirs] = instructions.map(|count| count as f64);
    println!("spirv-opt -O removes {:.1}% of {ours} instructions in function bodies", 100.0 * (1.0 - theirs / ours));
    for (kind, what) in ["creates the pipelines", "creates and runs them"].into_iter().enumerate() {
        let [ours, theirs] = totals.map(|side| side[kind]);
        let ratio = ours.as_secs_f64() / theirs.as_secs_f64();
        println!(
            "{} {what} in {ours:.0?}, and the optimised ones in {theirs:.0?}: {ratio:.2} times",
            runner.device_name()
        );
    }
    Ok(())
}
