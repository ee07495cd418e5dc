//! The inputs that fuzzing starts from, made of a folder of cases.

use std::collections::HashSet;
use std::path::Path;

use maxrec::{Profile, Setup, Stored, Translator};
use maxrec_cases::Case;
use maxrec_formats::{Program, dksh};
use maxrec_isa::{Header, Listing, disassemble};
use walkdir::WalkDir;

use crate::SETTINGS_BYTES;
use crate::parsers::HINT_BYTES;

/// Longer programs slow a fuzzer more than they help it.
const LONGEST_CODE: usize = 1536;

fn cases_in(folder: &Path) -> impl Iterator<Item = Case> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    files.filter(|path| path.extension().is_some_and(|it| it == "json")).filter_map(|path| Case::read(&path).ok())
}

/// The distinct programs of the cases in a folder.
pub fn programs_in(folder: &Path) -> Vec<Program> {
    let mut seen = HashSet::new();
    cases_in(folder).flat_map(|case| case.programs).filter(|program| seen.insert(program.guest.code.clone())).collect()
}

/// Inputs for a target.
pub fn seeds(target: &str, folder: &Path) -> Vec<Vec<u8>> {
    let mut programs = programs_in(folder);
    programs.retain(|program| program.guest.code.len() <= LONGEST_CODE);
    let of_programs = (0..).zip(&programs).flat_map(|(number, program)| seeds_of(target, program, number));
    let cases =
        cases_in(folder).filter(|_| target == "stored").filter_map(|case| Some(format!("5{}", case.to_json().ok()?)));
    let stored = WalkDir::new(folder.join("../fuzz/seeds").join(target)).sort_by_file_name().into_iter().flatten();
    let stored = stored.filter_map(|entry| std::fs::read(entry.path()).ok());
    of_programs
        .chain(cases.map(String::into_bytes).filter(|text| text.len() < 4 * LONGEST_CODE))
        .chain(stored)
        .collect()
}

fn seeds_of(target: &str, program: &Program, number: u64) -> Vec<Vec<u8>> {
    let Program { request, guest, .. } = program;
    match target {
        "containers" => {
            let code = &guest.code[Header::bytes_in(request.stage) as usize..];
            let files = [&dksh::write(program).unwrap_or_default()[..], &guest.code, code].map(<[u8]>::to_vec);
            // No format is named, but the stage is.
            let hints: [u8; HINT_BYTES] = [0, 1, request.stage as u8, 0];
            files.map(|file| [&hints, &file[..]].concat()).into()
        }
        "assembly" => {
            disassemble(&Listing::new(request.stage, guest.code.clone())).map(String::into_bytes).into_iter().collect()
        }
        "instructions" => {
            let mut random = fastrand::Rng::with_seed(number);
            vec![
                std::iter::repeat_with(|| random.u8(..))
                    .take(SETTINGS_BYTES + 16 * (1 + number as usize % 24))
                    .collect(),
            ]
        }
        "stored" => {
            let (mut translator, mut setup, (_, profile)) =
                (Translator::new(), Setup::default(), &Profile::PRESETS[number as usize % 4]);
            (setup.request, setup.guest) = (request.clone(), guest.clone());
            let Ok((ir, made)) = translator
                .ir(request, guest, profile)
                .and_then(|ir| Ok((ir, translator.translate(request, guest, profile)?)))
            else {
                return Vec::new();
            };
            let texts = [ir, made.record.to_json(), setup.to_json(), profile.to_json(), made.reflection.to_json()];
            // JSON's indentation would take most of the mutations.
            let short = |text: &String| {
                if text.starts_with('{') { text.lines().map(str::trim).collect() } else { text.clone() }
            };
            (0..).zip(&texts).map(|(kind, text)| format!("{kind}{}", short(text)).into_bytes()).collect()
        }
        _ => {
            let mut settings = [0; SETTINGS_BYTES];
            settings[0] = request.stage as u8;
            vec![[&settings, &guest.code[..]].concat()]
        }
    }
}
