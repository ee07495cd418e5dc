//! WGSL as browsers and wgpu see it, and `moltenvk` modules as MoltenVK's own translator does.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use maxrec::naga::{self, Language};
use maxrec::{Options, Profile, Translation};
use maxrec_tests::{cases_in, spirv_cross};

use crate::{Verdict, check_all, folders, translate};

/// Gives each different module of the cases to `check`. Returns the share of the cases for which it lacks one.
fn for_each_module(
    what: &str,
    profile: &Profile,
    options: Options,
    check: impl Fn(&str, &Translation) -> Result<Verdict, String> + Sync + RefUnwindSafe,
) -> f64 {
    let (seen, cases) = (Mutex::new(HashSet::new()), folders().flat_map(|it| cases_in(&it)).collect::<Vec<_>>());
    let left_out = check_all(what, &cases, |name, case| {
        let mut translations = translate(case, profile, options)?;
        let mut verdict = if translations.is_empty() { Verdict::NotRun } else { Verdict::Passed };
        translations.retain(|it| seen.lock().unwrap().insert(it.words.clone()));
        for translation in &translations {
            if check(name, translation)? == Verdict::NotRun {
                verdict = Verdict::NotRun;
            }
        }
        Ok(verdict)
    });
    left_out as f64 / cases.len() as f64
}

#[test]
#[ignore = "`cargo xtask portability` runs it"]
fn tint_and_wgpu_take_all_wgsl() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), Options::default());
    options.emulate_stages = true;
    let required_features =
        wgpu::Features::CLIP_DISTANCES | wgpu::Features::IMMEDIATES | wgpu::Features::DUAL_SOURCE_BLENDING;
    let device =
        AssertUnwindSafe(wgpu::Device::noop(&wgpu::DeviceDescriptor { required_features, ..Default::default() }).0);
    let left_out =
        for_each_module("WGSL", &Profile::webgpu(), options, |name, Translation { words, reflection, .. }| {
            let text = match naga::write(words, reflection, Language::Wgsl) {
                Err(naga::Error::Inexpressible(..)) => return Ok(Verdict::NotRun),
                written => written.map_err(|error| error.to_string())?,
            };
            // Without an error scope, wgpu panics on what it refuses.
            let source = wgpu::ShaderSource::Wgsl(text.as_str().into());
            drop(device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(name), source }));
            let file = format!("{}.{}.{}.wgsl", name.replace('/', "-"), reflection.stage, words.len());
            fs::write(folder.path().join(file), text).map(|()| Verdict::Passed).map_err(|error| error.to_string())
        });
    assert!(left_out < 0.1, "{left_out} of the cases give no WGSL");

    let mut deno = Command::new(env::var_os("MAXREC_DENO").unwrap());
    deno.args(["run", "--allow-all", concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/compile_wgsl.ts")]);
    assert!(deno.arg(folder.path()).status().unwrap().success());
}

#[test]
#[ignore = "`cargo xtask portability` runs it"]
fn spirv_cross_writes_msl_of_every_moltenvk_module() {
    let mut options = Options::default();
    (options.emulate_stages, options.spill_shared_memory) = (true, true);
    let check = |_: &str, it: &Translation| spirv_cross(&it.words).map(|()| Verdict::Passed);
    assert_eq!(for_each_module("MSL", &Profile::moltenvk(), options, check), 0.0);
}
