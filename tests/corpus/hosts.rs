//! The cases on hosts that lack features: the presets, and random profiles.

use fastrand::Rng;
use maxrec::{Features, Options, Profile, SpirvVersion, Stages, Translation, Workarounds};
use maxrec_cases::Case;
use maxrec_tests::{cases_in, device_profile, own_cases, runner_for, spirv_val, with_runner_for};
use maxrec_vulkan::{Error, Module, Runner};
use rspirv::binary::Assemble;
use rspirv::dr::Operand;
use rspirv::spirv::Capability;

use crate::excuses::passes_or_is_excused;
use crate::{Verdict, check_all, translate};

const PROFILES: u64 = 60;
const CASES_FOR_EACH: usize = 8;

pub(crate) fn exact() -> Options {
    let mut options = Options::default();
    options.exact = true;
    options
}

/// A software driver takes long to compile a large program whose floats are exact.
pub(crate) fn is_quick(case: &Case) -> bool {
    case.programs.iter().all(|program| program.guest.code.len() < 2048)
}

fn run(runner: &mut Runner, case: &Case, options: Options) -> Result<(Vec<Translation>, Result<(), Error>), Error> {
    let translations = runner.translate(case, options)?;
    let outcome = runner.execute(case, &translations.iter().map(Module::from).collect::<Vec<_>>())?;
    let verdict = maxrec_vulkan::judge(case, &translations, &outcome);
    Ok((translations, verdict))
}

#[test]
fn the_smaller_presets_pass_every_case() {
    let mut cases = cases_in(&own_cases());
    cases.retain(|(_, case)| is_quick(case));
    for (name, profile) in [("mobile", Profile::mobile()), ("minimal", Profile::minimal())] {
        check_all(name, &cases, |_, case| match with_runner_for(&profile, |runner| run(runner, case, exact())?.1) {
            Some(verdict) => verdict.map(|()| Verdict::Passed).map_err(|error| error.to_string()),
            None => Ok(Verdict::NotRun),
        });
    }
}

#[test]
fn the_slow_paths_alone_pass_every_case() {
    let mut cases = cases_in(&own_cases());
    cases.retain(|(_, case)| is_quick(case));
    let mut options = exact();
    options.tracing = false;
    for lacking in [Features::empty(), Features::DEVICE_ADDRESSES] {
        let Some(mut profile) = device_profile().cloned() else { return };
        profile.features -= lacking;
        check_all("slow paths", &cases, |_, case| {
            let verdict = with_runner_for(&profile, |runner| runner.run(case, options));
            let outcome = verdict.unwrap().map_err(|error| error.to_string())?;
            case.check(&outcome).map(|()| Verdict::Passed).map_err(|mismatch| mismatch.to_string())
        });
    }
}

fn random_host(rng: &mut Rng) -> (Profile, Options) {
    let (mut profile, mut options) = (Profile::desktop(), Options::default());
    let share = rng.u32(1..10);
    profile.features = Features::all().iter().filter(|_| rng.u32(0..10) < share).collect();
    if rng.u32(0..4) > 0 {
        profile.features |= Profile::minimal().features;
    }
    profile.spirv = [SpirvVersion::V1_3, SpirvVersion::V1_4, SpirvVersion::V1_5, SpirvVersion::V1_6][rng.usize(0..4)];
    // What is made for WGSL does not keep to Vulkan's rules.
    profile.faults = Workarounds::from_bits_truncate(rng.u32(..) & rng.u32(..)) - Workarounds::WGSL;
    (profile.subgroup_size, profile.subgroup_stages) = (4 << rng.u32(0..6), Stages::from_bits_truncate(rng.u8(..)));
    (profile.storage_alignment, profile.clip_distances) =
        (1 << rng.u32(2..9), if rng.bool() { 8 } else { rng.u32(0..8) });
    // The device must have what an option needs.
    let has = profile.features & device_profile().map_or(Features::all(), |device| device.features);
    let mut wants = |features| rng.bool() && has.contains(features);
    options.vulkan_memory_model = wants(Features::VULKAN_MEMORY_MODEL);
    options.maximal_reconvergence = wants(Features::MAXIMAL_RECONVERGENCE);
    options.scalar_layout = wants(Features::SCALAR_LAYOUT);
    [options.exact, options.folds, options.zero_shared_memory, options.debug_names, options.debug_lines] =
        [0; 5].map(|_| rng.bool());
    options.tracing = rng.u32(0..4) > 0;
    (profile, options)
}

/// Every id below the bound is defined, and the module is invalid without any one of its capabilities.
fn declares_just_enough(translation: &Translation) -> Result<(), String> {
    use Capability::*;
    let module = rspirv::dr::load_words(&translation.words).unwrap();
    if module.all_inst_iter().filter(|inst| inst.result_id.is_some()).count() + 1 != translation.words[3] as usize {
        return Err("its ids are not dense".into());
    }
    let declared = |inst: &rspirv::dr::Instruction| inst.operands[0].unwrap_capability();
    // Only Vulkan's own rules ask for these, or another capability implies them.
    let unchecked = [
        Shader,
        GroupNonUniform,
        Geometry,
        Tessellation,
        MultiViewport,
        Int64,
        ClipDistance,
        Sampled1D,
        SampledBuffer,
        SampledCubeArray,
        WorkgroupMemoryExplicitLayoutKHR,
        ShaderNonUniform,
        GeometryPointSize,
        TessellationPointSize,
        SampledImageArrayDynamicIndexing,
        StorageImageArrayDynamicIndexing,
        SampledImageArrayNonUniformIndexing,
        StorageImageArrayNonUniformIndexing,
        StorageBuffer8BitAccess,
        StorageBuffer16BitAccess,
        WorkgroupMemoryExplicitLayout8BitAccessKHR,
        WorkgroupMemoryExplicitLayout16BitAccessKHR,
    ];
    for capability in module.capabilities.iter().map(declared).filter(|capability| !unchecked.contains(capability)) {
        let mut without = module.clone();
        without.capabilities.retain(|inst| inst.operands[0] != Operand::Capability(capability));
        if device_profile().is_some() && spirv_val(&without.assemble()).is_ok() {
            return Err(format!("it declares {capability:?}, and is valid without"));
        }
    }
    Ok(())
}

#[test]
fn a_random_host_gets_valid_modules_and_no_unreported_difference() {
    let mut cases = cases_in(&own_cases());
    cases.retain(|(_, case)| is_quick(case));
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let seeds: Vec<_> = (0..number("MAXREC_PROFILES", PROFILES)).map(|seed| (format!("seed {seed}"), seed)).collect();
    check_all("random hosts", &seeds, |_, &seed| {
        let mut rng = Rng::with_seed(seed);
        let (profile, options) = random_host(&mut rng);
        let mut runner = runner_for(profile.clone());
        for (name, case) in rng.choose_multiple(&cases, CASES_FOR_EACH) {
            let fail =
                |error: &dyn std::fmt::Display| format!("{name}: {error}\n  with {profile:?}\n  and {options:?}");
            let translations = translate(case, &profile, options).map_err(|error| fail(&error))?;
            translations.iter().try_for_each(declares_just_enough).map_err(|error| fail(&error))?;
            if let Some(runner) = &mut runner {
                passes_or_is_excused(runner, case, options).map_err(|error| fail(&error))?;
            }
        }
        Ok(Verdict::Passed)
    });
}
