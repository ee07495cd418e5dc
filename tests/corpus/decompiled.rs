//! The cases as GLSL.

use maxrec::glsl::{Settings, Target};
use maxrec::{Decompilation, Options, Profile, Record, Translator};
use maxrec_tests::{cases_in, glslang, glslang_module, own_cases, with_runner_for};
use maxrec_vulkan::Module;

use crate::hosts::{exact, is_quick};
use crate::{Verdict, check_all, folders, translate};

fn decompile(record: &Record, target: Target) -> Result<Decompilation, String> {
    let shader =
        Translator::new().decompile(record.request(), &record.guest(), record.profile(), &Settings::new(target));
    shader.map_err(|error| error.to_string())
}

#[test]
fn every_program_decompiles_for_every_target() {
    for folder in folders() {
        // glslang is slow to start.
        let compiles = folder == own_cases() || std::env::var_os("MAXREC_COMPILE_ALL_GLSL").is_some();
        check_all("GLSL", &cases_in(&folder), |_, case| {
            for target in [Target::Uam, Target::OpenGl] {
                let translations = translate(case, &Target::OpenGl.profile(&Profile::desktop()), Options::default())?;
                let Some(last) = translations.last() else { return Ok(Verdict::NotRun) };
                let shader = decompile(&last.record, target)?;
                compiles.then(|| glslang(&shader.text, shader.reflection.stage)).transpose()?;
            }
            Ok(Verdict::Passed)
        });
    }
}

#[test]
fn what_glslang_makes_of_the_text_runs_rightly() {
    let (mut cases, mut relaxed) = (cases_in(&own_cases()), Options::default());
    relaxed.relaxed = true;
    cases.retain(|(name, case)| is_quick(case) || name.starts_with("scenes/"));
    check_all("through GLSL", &cases, |name, case| {
        // Only text that is not precise has the built-in functions.
        let options = if name.starts_with("scenes/") { relaxed } else { exact() };
        let ran = with_runner_for(&Target::Vulkan.profile(&Profile::desktop()), |runner| {
            let mut translations = runner.translate(case, options).map_err(|error| error.to_string())?;
            for translation in &mut translations {
                let Decompilation { text, reflection, .. } = decompile(&translation.record, Target::Vulkan)?;
                (translation.words, translation.reflection) =
                    (glslang_module(&text, reflection.stage).unwrap(), reflection);
            }
            let outcome = runner.execute(case, &translations.iter().map(Module::from).collect::<Vec<_>>());
            case.check(&outcome.map_err(|error| error.to_string())?).map_err(|mismatch| mismatch.to_string())
        });
        ran.map_or(Ok(Verdict::NotRun), |checked| checked.map(|()| Verdict::Passed))
    });
}
