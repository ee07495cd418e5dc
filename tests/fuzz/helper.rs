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
use maxrec::glsl::{self, Target};
use maxrec_fuzz::{Made, Mutator, Output, TARGETS, seeds};
use rustc_hash::FxBuildHasher;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Of the distinct modules from mutations, one in so many is kept for the validator.
const KEPT_ONE_IN: usize = 7;
/// Each text for Vulkan needs a slow start of glslang, so the share that is kept of those is this much smaller.
const VULKAN_TEXTS_ONE_IN: usize = 8;

#[derive(Default)]
struct Tally {
    inputs: usize,
    modules: usize,
    distinct: HashSet<u64>,
    texts: usize,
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
        let Some(Output { modules, profile, glsl }) = made else { return Ok(()) };
        let keep = |validator: String, file: String, bytes: &[u8]| {
            let folder = Path::new(folder).join(validator);
            fs::create_dir_all(&folder).and_then(|()| fs::write(folder.join(file), bytes))
        };
        self.modules += modules.len();
        for (number, module) in modules.iter().enumerate() {
            if self.distinct.insert(FxBuildHasher.hash_one(&module.words))
                && self.distinct.len().is_multiple_of(kept_one_in)
            {
                let is_scalar = module.reflection.info.features.contains(Features::SCALAR_LAYOUT);
                let layout = if is_scalar { " --scalar-block-layout" } else { "" };
                let validator = format!("spirv-val --target-env {}{layout}", profile.spirv.target_environment());
                let bytes = Vec::from_iter(module.words.iter().flat_map(|word| word.to_le_bytes()));
                keep(validator, format!("{name}.{number}.spv"), &bytes)?;
            }
        }
        self.texts += usize::from(glsl.is_some());
        let one_in = |target| if target == Target::Vulkan { kept_one_in * VULKAN_TEXTS_ONE_IN } else { kept_one_in };
        if let Some((text, stage, target)) = glsl.filter(|it| self.texts.is_multiple_of(one_in(it.2))) {
            let flags = if target == Target::Vulkan { " --target-env vulkan1.1" } else { "" };
            keep(
                format!("glslangValidator --quiet{flags}"),
                format!("{name}.{}", glsl::extension(stage)),
                text.as_bytes(),
            )?;
        }
        Ok(())
    }

    fn report(self) -> Result {
        let Self { inputs, modules, distinct, texts, panics, slowest: (time, name) } = self;
        println!(
            "{inputs} inputs gave {modules} modules, {} of them distinct, and {texts} texts; {name} was slowest: {time:.0?}",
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
            let (mutator, first, count) = (Mutator::new(cases.as_ref()), first.parse::<u64>()?, count.parse()?);
            for number in (first..).take(count) {
                tally.run(format!("mutation-{number}"), folder, KEPT_ONE_IN, || mutator.run(number))?;
            }
        }
        _ => return Err("the arguments are wrong; see the top of helper.rs".into()),
    }
    tally.report()
}
