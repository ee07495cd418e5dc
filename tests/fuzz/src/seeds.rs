//! The inputs that fuzzing starts from, made of a folder of cases.

use std::collections::HashSet;
use std::path::Path;

use maxrec::{PrimitiveTopology, Profile, Setup, Stage, Stored, Translator};
use maxrec_cases::Case;
use maxrec_engine::method;
use maxrec_formats::{Program, dksh};
use maxrec_isa::{Header, Listing, disassemble};
use maxrec_pipeline::{Linking, Pipeline};
use walkdir::WalkDir;

use crate::choices::{SETTINGS_BYTES, with_size};
use crate::parsers::HINT_BYTES;
use crate::pipelines::PROGRAM_HEAD_BYTES;
use crate::registers::method_call;

/// Longer programs slow a fuzzer more than they help it.
const LONGEST_CODE: usize = 1536;

fn cases_in(folder: &Path) -> impl Iterator<Item = Case> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    files.filter(|path| path.extension().is_some_and(|it| it == "json")).filter_map(|path| Case::read(&path).ok())
}

/// The distinct programs of the cases in a folder.
pub(crate) fn programs_in(folder: &Path) -> Vec<Program> {
    let mut seen = HashSet::new();
    cases_in(folder).flat_map(|case| case.programs).filter(|program| seen.insert(program.guest.code.clone())).collect()
}

/// Inputs for a target.
pub fn seeds(target: &str, folder: &Path) -> Vec<Vec<u8>> {
    if matches!(target, "cache" | "pipelines" | "registers") {
        let is_short = |case: &Case| case.programs.iter().all(|program| program.guest.code.len() <= LONGEST_CODE);
        // One compute case is much like another to these.
        let cases = (0..=u8::MAX).cycle().zip(cases_in(folder).filter(is_short));
        let cases = cases.filter(|(number, case)| case.draw.is_some() || number % 16 == 0);
        return cases.flat_map(|(number, case)| seeds_of_pipeline(target, &case, number)).collect();
    }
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

/// Programs as the targets for pipelines read them, after settings that suit them.
fn listed(programs: &[Program]) -> Vec<u8> {
    let parts = programs.iter().map(|Program { request, guest, .. }| {
        let head: [u8; PROGRAM_HEAD_BYTES] = [request.stage as u8, 0];
        [&head[..], &with_size(&guest.code)].concat()
    });
    [0; SETTINGS_BYTES].into_iter().chain(parts.flatten()).collect()
}

fn seeds_of_pipeline(target: &str, case: &Case, number: u8) -> Vec<Vec<u8>> {
    match target {
        "registers" => vec![as_registers(case)],
        "cache" => {
            let mut programs = Vec::from_iter(case.shaders().map(|shader| (shader.request(None), shader)));
            programs.iter_mut().for_each(|(request, _)| request.options.emulate_stages = true);
            let (_, profile) = &Profile::PRESETS[usize::from(number) % Profile::PRESETS.len()];
            let pipeline = Pipeline::translate(&mut Translator::new(), &programs, Linking::default(), profile);
            let record = pipeline.ok().and_then(|pipeline| rmp_serde::to_vec_named(&pipeline.record()).ok());
            let record = record.map(|record| [&[1, number], &record[..]].concat());
            record.into_iter().chain([[vec![0], listed(&case.programs)].concat()]).collect()
        }
        _ => vec![listed(&case.programs)],
    }
}

/// The method calls that enable a case's programs, and the memory that holds those.
fn as_registers(case: &Case) -> Vec<u8> {
    let topology = case.shaders().find_map(|shader| shader.request(None).state.primitive_topology);
    let mut calls = vec![
        (method::BEGIN, topology.unwrap_or(PrimitiveTopology::Triangles) as u32),
        (method::PATCH, 3),
        (method::TESSELLATION, 0x201),
        (method::HEADER_POOL + 8, 0xfffff),
        (method::SAMPLER_POOL + 8, 0xfff),
        (method::CONSTANT_BUFFER_SELECTOR, 0x1000),
        (method::BIND_CONSTANT_BUFFER, 1),
        // Four floats.
        (method::VERTEX_ATTRIBUTE, 7 << 27 | 1 << 21),
        (method::FEEDBACK_CONTROL + 4, 4),
        (method::FEEDBACK_CONTROL + 8, 16),
        (method::FEEDBACK_LAYOUT, 0x1f1e_1d1c),
        (method::FEEDBACK_ENABLE, 0),
        // The workgroup's size, in a launch descriptor.
        (4 * 18, 32 << 16),
        (4 * 19, 1 << 16 | 1),
    ];
    let (mut memory, mut settings) = (Vec::new(), [0; SETTINGS_BYTES]);
    for Program { request, guest, .. } in &case.programs {
        let registers = 64 * (request.stage as u32 + 1);
        calls.extend([
            (method::PIPELINE_SHADER + registers, 1),
            (method::PIPELINE_PROGRAM + registers, memory.len() as u32),
        ]);
        memory.extend(&guest.code);
        settings[0] = if request.stage == Stage::Compute { 3 } else { 0 };
    }
    let calls = Vec::from_iter(calls.into_iter().flat_map(|(method, argument)| method_call(method, argument)));
    [&settings[..], &with_size(&calls), &memory].concat()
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
        "decompiler" => {
            let mut seed = listed(std::slice::from_ref(program));
            seed[0] = number as u8;
            vec![seed]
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
