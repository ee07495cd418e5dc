//! What `cargo xtask fuzz` and `cargo xtask mutate` run beside the fuzzer.
//!
//! ```text
//! helper seed TARGET CASES CORPUS
//! helper --modules DIR replay TARGET CORPUS
//! helper --modules DIR mutate CASES FIRST COUNT
//! ```

#![allow(clippy::print_stdout, reason = "this is a command")]

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::hash::BuildHasher;
use std::panic::{UnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use maxrec::Features;
use maxrec_fuzz::{Made, Mutator, TARGETS, programs_in, seeds};
use rustc_hash::FxBuildHasher;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Of the distinct modules from mutations, one in so many is kept for the validator.
const KEPT_ONE_IN: usize = 7;

#[derive(Default)]
struct Tally {
    inputs: usize,
    modules: usize,
    distinct: HashSet<u64>,
    panics: usize,
    slowest: (Duration, String),
}

impl Tally {
    fn run(
        &mut self,
        name: String,
        folder: &str,
        kept_one_in: usize,
        input: impl FnOnce() -> Made + UnwindSafe,
    ) -> Result {
        let start = Instant::now();
        let made = catch_unwind(input).unwrap_or_else(|_| {
            println!("{name} panicked");
            self.panics += 1;
            None
        });
        (self.inputs, self.slowest) = (self.inputs + 1, (start.elapsed(), name.clone()).max(self.slowest.clone()));
        let Some((translation, profile)) = made else { return Ok(()) };
        self.modules += 1;
        if self.distinct.insert(FxBuildHasher.hash_one(&translation.words))
            && self.distinct.len().is_multiple_of(kept_one_in)
        {
            let environment = profile.spirv.target_environment();
            let is_scalar = translation.reflection.info.features.contains(Features::SCALAR_LAYOUT);
            let folder =
                Path::new(folder).join(environment.to_owned() + if is_scalar { " --scalar-block-layout" } else { "" });
            fs::create_dir_all(&folder)?;
            let bytes: Vec<_> = translation.words.iter().flat_map(|word| word.to_le_bytes()).collect();
            fs::write(folder.join(name + ".spv"), bytes)?;
        }
        Ok(())
    }

    fn report(self) -> Result {
        let Self { inputs, modules, distinct, panics, slowest: (time, name) } = self;
        println!(
            "{inputs} inputs gave {modules} modules, {} of them distinct; {name} was slowest: {time:.0?}",
            distinct.len()
        );
        if panics == 0 { Ok(()) } else { Err(format!("{panics} inputs panicked").into()) }
    }
}

fn main() -> Result {
    let (arguments, mut tally) = (Vec::from_iter(std::env::args().skip(1)), Tally::default());
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["seed", target, cases, corpus] => {
            fs::create_dir_all(corpus)?;
            let mut seeds = seeds(target, cases.as_ref()).into_iter().enumerate();
            return Ok(seeds.try_for_each(|(number, seed)| fs::write(format!("{corpus}/seed-{number}"), seed))?);
        }
        ["--modules", folder, "replay", name, corpus] => {
            let (_, target) = TARGETS.into_iter().find(|(known, _)| *known == name).ok_or("there is no such target")?;
            for entry in fs::read_dir(corpus)? {
                let entry = entry?;
                let bytes = fs::read(entry.path())?;
                tally.run(entry.file_name().to_string_lossy().into(), folder, 1, || target(&bytes))?;
            }
        }
        ["--modules", folder, "mutate", cases, first, count] => {
            let (mutator, first, count) = (Mutator(programs_in(cases.as_ref())), first.parse::<u64>()?, count.parse()?);
            for number in (first..).take(count) {
                tally.run(format!("mutation-{number}"), folder, KEPT_ONE_IN, || mutator.translate(number))?;
            }
        }
        _ => return Err("the arguments are wrong; see the top of helper.rs".into()),
    }
    tally.report()
}
