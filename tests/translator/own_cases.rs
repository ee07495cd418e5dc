//! What must hold for every program in the repository's cases, and for damaged copies of them.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use maxrec::{ErrorKind, Profile, Request, Translator};
use maxrec_cases::{Case, Shader};
use maxrec_tests::{own_cases, spirv_val};
use walkdir::WalkDir;

static CASES: LazyLock<Vec<(String, Case)>> = LazyLock::new(|| {
    let files = WalkDir::new(own_cases()).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
    files.map(|path| (path.display().to_string(), Case::read(&path).unwrap())).collect()
});

/// Each distinct program, with the name of its case.
pub(crate) fn shaders() -> Vec<(&'static str, Shader<'static>)> {
    let mut seen = HashSet::new();
    let all = CASES.iter().flat_map(|(name, case)| case.shaders().map(move |shader| (name.as_str(), shader)));
    let shaders: Vec<_> = all.filter(|(_, shader)| seen.insert(&shader.program().guest.code)).collect();
    assert!(shaders.len() > 100);
    shaders
}

/// A copy of a program with a few bits flipped, among the bytes that a translation reads.
fn damaged(shader: Shader, bytes: u32, random: &mut fastrand::Rng) -> (Request, maxrec::Snapshot) {
    let mut guest = shader.program().guest.clone();
    for _ in 0..random.u32(1..=3) {
        guest.code[random.usize(..bytes as usize)] ^= 1 << random.u8(..8);
    }
    let mut request = shader.request(None);
    (request.options.folds, request.options.exact) = (random.u8(..4) != 0, random.u8(..8) == 0);
    request.limits.instructions = 20_000;
    (request, guest)
}

#[test]
fn a_translator_remembers_nothing() {
    let (profile, mut used, mut random) = (Profile::desktop(), Translator::new(), fastrand::Rng::with_seed(1));
    let mut shaders = shaders();
    random.shuffle(&mut shaders);
    let mut failures = 0;
    for (name, shader) in shaders {
        let request = shader.request(None);
        let fresh = Translator::new().translate(&request, &shader, &profile).unwrap();
        assert!(used.translate(&request, &shader, &profile).as_ref() == Ok(&fresh), "{name}");

        // A host with no features makes many programs fail late, and damage makes many fail early.
        let mut bare = profile.clone();
        bare.features = Default::default();
        let (request, guest) = damaged(shader, fresh.reflection.code_bytes, &mut random);
        let profile = if random.bool() { &bare } else { &profile };
        let result = used.translate(&request, &guest, profile);
        assert!(result == Translator::new().translate(&request, &guest, profile), "{name}, damaged");
        failures += usize::from(result.is_err());
    }
    assert!(failures > 20, "only {failures} translations failed");
}

#[test]
fn flipped_bits_give_a_valid_module_or_an_error() {
    /// Of the copies of each program, `spirv-val` sees the first that translates into another module.
    const COPIES: usize = 30;
    let (profile, mut translator, mut random) = (Profile::desktop(), Translator::new(), fastrand::Rng::with_seed(2));
    let (mut faults, mut modules, mut errors) = (Vec::new(), 0, 0);
    for (name, shader) in shaders() {
        let intact = translator.translate(&shader.request(None), &shader, &profile).unwrap();
        let mut is_validated = false;
        for copy in (0..COPIES).take_while(|_| intact.reflection.instructions < 400) {
            let (request, guest) = damaged(shader, intact.reflection.code_bytes, &mut random);
            let fault = match catch_unwind(AssertUnwindSafe(|| translator.translate(&request, &guest, &profile))) {
                Err(_) => Some("it panics".to_owned()),
                Ok(Err(error)) => {
                    errors += 1;
                    matches!(error.kind(), ErrorKind::Bug { .. } | ErrorKind::PassOrder { .. })
                        .then(|| error.to_string())
                }
                Ok(Ok(translation)) if !is_validated && translation.words != intact.words => {
                    (is_validated, modules) = (true, modules + 1);
                    spirv_val(&translation.words).err()
                }
                Ok(Ok(_)) => None,
            };
            faults.extend(fault.map(|fault| format!("{name}, {}, copy {copy}: {fault}", request.stage)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(modules > 100 && errors > 100, "{modules} modules and {errors} errors");
}
