//! The commands, as a user calls them.

#![cfg(test)]

mod caches;
mod manual;
mod mishaps;
mod modding;
mod native;
mod overwriting;
mod saved_text;
mod windows;
#[path = "../../../maxrec-formats/tests/formats/writers.rs"]
#[allow(dead_code, reason = "the tests of the formats use the rest")]
mod writers;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use maxrec::{Parameter, Profile, Record, Reflection, Stored, Translation, Translator};
use maxrec_cases::{Case, Expectation, Need};
use maxrec_formats::dksh;
use maxrec_tests::{device_profile, own_cases};
use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

/// A folder to work in. It holds `in/a.frag.dksh`, `in/deep/b.comp.dksh` and a file of no known kind.
struct Sandbox(TempDir);

struct Call {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        sandbox.write("in/a.frag.dksh", fs::read(scene("mandelbrot.frag.dksh")).unwrap());
        sandbox.write("in/deep/b.comp.dksh", fs::read(scene("prefix_sum.comp.dksh")).unwrap());
        sandbox.write("in/notes.txt", "not a shader");
        sandbox
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// The files under a folder, by their paths from it.
    fn list(&self, folder: &str) -> Vec<String> {
        let folder = self.0.path().join(folder);
        let files = WalkDir::new(&folder).sort_by_file_name().into_iter().flatten().filter(|it| it.path().is_file());
        files.map(|file| with_slashes(file.path().strip_prefix(&folder).unwrap().to_str().unwrap())).collect()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_maxrec"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    #[track_caller]
    fn call(&self, line: &str, status: i32) -> Call {
        let call = finish(&mut self.command(line));
        assert_eq!(call.status, status, "{line}\n{}{}", call.stdout, call.stderr);
        call
    }

    fn translation(&self, name: &str) -> Translation {
        let program = dksh::read(&self.read(name)).unwrap().remove(0);
        Translator::new().translate(&program.request, &program.guest, &Profile::desktop()).unwrap()
    }
}

fn finish(command: &mut Command) -> Call {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Call { status: output.status.code().unwrap(), stdout, stderr }
}

fn scene(name: &str) -> PathBuf {
    own_cases().join("scenes").join(name)
}

/// Lets one expectation serve the paths of any system.
fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(with_slashes(text).contains(&with_slashes(part)), "{part:?} is not in:\n{text}");
}

#[test]
fn a_wrong_call_has_status_2() {
    let sandbox = Sandbox::new();
    let lines = ["", "frob", "translate in", "translate -o x", "translate in -o x --emit elf", "bench in --repeats 0"];
    for line in lines.into_iter().chain([
        "info in --profile phone",
        "run in --on interpreter --validate",
        "translate in -o x --after all",
    ]) {
        let call = sandbox.call(line, 2);
        assert!(call.stdout.is_empty() && !call.stderr.is_empty(), "{line}");
    }
}

#[test]
fn translate_writes_one_program_in_each_form() {
    let sandbox = Sandbox::new();
    let call = sandbox.call("translate in/a.frag.dksh -o x.spv", 0);
    assert_eq!(call.stdout + &call.stderr, "");
    let words = sandbox.translation("in/a.frag.dksh").words;
    assert_eq!(sandbox.read("x.spv"), words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());

    assert_has(&sandbox.call("translate in/a.frag.dksh -o - --emit spirv-asm", 0).stdout, "OpEntryPoint Fragment");
    let ir = |flags: &str| sandbox.call(&format!("translate in/a.frag.dksh -o - --emit ir {flags}"), 0).stdout;
    assert!(!ir("").is_empty() && ir("") != ir("--no-folds") && ir("") != ir("--exact"));
}

#[test]
fn translate_names_outputs_after_the_folders_and_goes_on_after_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("in/Short.DKSH", &sandbox.read("in/a.frag.dksh")[..300]);
    let call = sandbox.call("translate in -o out", 1);
    assert_has(&call.stderr, "maxrec: in/Short.DKSH: the file is cut short");
    assert_eq!(call.stderr.lines().count(), 1);
    assert_eq!(sandbox.list("out"), ["a.frag.spv", "deep/b.comp.spv"]);

    sandbox.write("other/a.frag.dksh", sandbox.read("in/deep/b.comp.dksh"));
    assert_has(&sandbox.call("translate absent in/a.frag.dksh ./other -o two --emit ir", 1).stderr, "absent: ");
    assert_eq!(sandbox.list("two"), ["in/a.frag.ir", "other/a.frag.ir"]);

    sandbox.call("translate in/deep/b.comp.dksh -o one/", 0);
    assert_eq!(sandbox.list("one"), ["b.comp.spv"]);
    assert_has(&sandbox.call("translate one -o none", 1).stderr, "found no shader file or cache");
}

#[test]
fn translate_gives_the_same_bytes_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for line in ["translate -o one --jobs 1", "translate -o many --jobs 3"] {
        assert_eq!(finish(sandbox.command(line).arg(scene(""))).status, 0);
    }
    assert!(sandbox.list("one").len() > 10 && sandbox.list("one") == sandbox.list("many"));
    for name in sandbox.list("one") {
        assert!(sandbox.read(&format!("one/{name}")) == sandbox.read(&format!("many/{name}")), "{name}");
    }
}

#[test]
fn translate_loses_no_file() {
    let sandbox = Sandbox::new();
    let good = sandbox.read("in/a.frag.dksh");
    // The first instruction, after the control section, the header and a scheduling word.
    let mut bad = good.clone();
    bad[0x188..0x190].fill(0xff);
    sandbox.write("bad.dksh", bad);
    sandbox.write("out/old.spv", "old");
    assert_has(&sandbox.call("translate bad.dksh -o out/old.spv", 1).stderr, "bad.dksh: at address 0x8: ");
    assert_has(
        &sandbox.call("translate in/notes.txt -o out/old.spv", 1).stderr,
        "in/notes.txt: not a file of a known format",
    );
    assert_has(&sandbox.call("translate in -o out/old.spv", 1).stderr, "out/old.spv is a file");
    assert_eq!((sandbox.list("out"), sandbox.read("out/old.spv")), (vec!["old.spv".into()], b"old".into()));

    for output in ["in/deep/../a.frag.dksh", "in/absent/../a.frag.dksh", "not/yet/../../in/a.frag.dksh"] {
        assert_has(&sandbox.call(&format!("translate in/a.frag.dksh -o {output}"), 1).stderr, "one of the inputs");
    }
    assert_eq!(sandbox.read("in/a.frag.dksh"), good);
    sandbox.write("in/a.frag.bin", good);
    assert_has(&sandbox.call("translate in/a.frag.dksh in/a.frag.bin -o both", 1).stderr, "is already the output of");
}

#[test]
fn an_output_that_cannot_take_several_programs_is_named_once() {
    let sandbox = Sandbox::new();
    for output in ["-", "in/notes.txt"] {
        let call = sandbox.call(&format!("translate in -o {output}"), 1);
        assert_eq!((call.stdout.len(), call.stderr.lines().count()), (0, 1), "{}", call.stderr);
        assert_has(&call.stderr, "give -o a folder");
    }
}

#[test]
fn a_profile_file_is_versioned_and_shapes_the_module() {
    let sandbox = Sandbox::new();
    sandbox.write("host.json", "\u{feff}{\r\n\t\"version\": 1,\r\n\t\"spirv\": \"1.4\"\r\n}\r\n");
    sandbox.call("translate in/deep/b.comp.dksh -o x.spv --profile host.json", 0);
    assert_eq!(sandbox.read("x.spv")[4..8], [0, 4, 1, 0]);
    for (text, message) in [
        ("{}", "missing field `version`"),
        (r#"{"version": 2, "novelty": 1}"#, "version 2 is not known"),
        (r#"{"version": 1, "feature": ""}"#, "unknown field `feature`"),
        (r#"{"version": 1, "features": "INT64 | MAGIC"}"#, "MAGIC"),
        (r#"{"version": 1, "subgroup_size": 24}"#, "subgroup_size is not a power of two"),
    ] {
        sandbox.write("host.json", text);
        assert_has(&sandbox.call("info in --profile host.json", 2).stderr, message);
    }
}

#[test]
fn info_prints_the_reflection_as_text_or_json() {
    let sandbox = Sandbox::new();
    let text = sandbox.call("info in", 0).stdout;
    for part in ["in/a.frag.dksh\n  stage            fragment\n", "0.xyzw", "workgroup_size=[", "c[0x0][0x140]"] {
        assert_has(&text, part);
    }
    let document: Value = serde_json::from_str(&sandbox.call("info in/notes.txt in --json", 1).stdout).unwrap();
    assert_eq!(document["version"], 1);
    assert_eq!(with_slashes(document["programs"][1]["path"].as_str().unwrap()), "in/deep/b.comp.dksh");
    let reflection = serde_json::to_value(sandbox.translation("in/deep/b.comp.dksh").reflection).unwrap();
    assert_eq!(document["programs"][1]["reflection"], reflection);
}

#[cfg(unix)]
#[test]
fn bench_prints_a_row_for_each_program() {
    let sandbox = Sandbox::new();
    sandbox.write("in/tab\there.dksh", sandbox.read("in/a.frag.dksh"));
    let table = sandbox.call("bench in/notes.txt in --repeats 2", 1).stdout;
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows[0], ["path", "maxwell_instructions", "min_ns", "spirv_words"]);
    let paths: Vec<&str> = rows[1..].iter().map(|row| row[0]).collect();
    assert_eq!(paths, ["in/a.frag.dksh", "in/deep/b.comp.dksh", r"in/tab\there.dksh"]);
    let Translation { words, reflection, .. } = sandbox.translation("in/a.frag.dksh");
    assert_eq!([rows[1][1], rows[1][3]], [reflection.instructions.to_string(), words.len().to_string()]);
    rows[1][2].parse::<u64>().unwrap();
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    for line in ["info in", "bench in", "translate in/a.frag.dksh -o -"] {
        let (_, writer) = std::io::pipe().unwrap();
        let call = finish(sandbox.command(line).stdout(writer));
        assert_eq!((call.status, call.stderr.as_str()), (0, ""), "{line}");
    }
}

#[test]
fn run_reports_each_failure_and_skip_and_sums_up() {
    let Some(profile) = device_profile() else { return };
    let sandbox = Sandbox::new();
    let mut case = Case::read(&scene("prefix_sum.json")).unwrap();
    sandbox.write("cases/right.json", case.to_json().unwrap());
    sandbox.write("cases/profile.json", r#"{"version": 1, "features": ""}"#);
    assert_eq!(sandbox.call("run cases --validate", 0).stdout, "1 passed, 0 failed, 0 skipped\n");

    let mut draw = Case::read(&scene("mandelbrot.json")).unwrap();
    draw.needs.push(Need::Warp32);
    sandbox.write("cases/warp.json", draw.to_json().unwrap());
    let summary = if profile.subgroup_size < 32 { "1 passed, 0 failed, 1 skipped" } else { "2 passed, 0 failed" };
    assert_has(&sandbox.call("run cases --profile desktop", 0).stdout, summary);

    case.memory[0].expect.push(Expectation::exact(0, [0x0bad_0bad]));
    sandbox.write("cases/warp.json", case.to_json().unwrap());
    sandbox.write("cases/broken.json", "{\"programs\": [");
    let report = sandbox.call("run cases absent.json", 1).stdout;
    let [broken, wrong, summary] = report.lines().collect::<Vec<_>>()[..] else { panic!("{report}") };
    assert_has(broken, "FAIL cases/broken.json: EOF");
    assert!(wrong.starts_with("FAIL cases/warp.json: 1 of ") && wrong.ends_with("not 0bad0bad"), "{wrong}");
    assert_eq!(summary, "1 passed, 3 failed, 0 skipped");

    let call = finish(
        sandbox.command("run --profile cases/profile.json").arg(scene("../memory/ssbo_store_after_discard.json")),
    );
    assert_has(&call.stdout, "the host lacks FRAGMENT_STORES");
    assert_has(&call.stdout, "0 passed, 0 failed, 1 skipped");
}

#[test]
fn run_draws_a_picture() {
    let Some(_) = device_profile() else { return };
    let sandbox = Sandbox::new();
    assert_eq!(finish(sandbox.command("run --png pictures").arg(scene("mandelbrot.json"))).status, 0);
    let file = std::io::Cursor::new(sandbox.read("pictures/mandelbrot.png"));
    let mut pixels = vec![0; 64 * 64 * 3];
    let frame = png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!((frame.width, frame.height), (64, 64));

    let expectation = Case::read(&scene("mandelbrot.json")).unwrap().draw.unwrap().targets.remove(0).expect.remove(0);
    for (pixel, want) in pixels.chunks(3).zip(&expectation.words).filter_map(|(pixel, want)| Some((pixel, (*want)?))) {
        assert!(
            pixel.iter().zip(want.to_le_bytes()).all(|(got, want)| f64::from(got.abs_diff(want)) <= expectation.abs)
        );
    }
}

#[test]
fn run_fails_plainly_without_its_tools() {
    let sandbox = Sandbox::new();
    let nowhere: &Path = &sandbox.0.path().join("nowhere");
    let run = |line, variable| finish(sandbox.command(line).arg(scene("prefix_sum.json")).env(variable, nowhere));
    let call = run("run", "VK_DRIVER_FILES");
    assert!(call.status == 1 && call.stdout.is_empty() && call.stderr.contains("Vulkan"), "{}", call.stderr);
    if device_profile().is_some() {
        let call = run("run --validate", "VK_LAYER_PATH");
        assert!(call.status == 1 && call.stderr.contains("validation layers"), "{}", call.stderr);
    }
}

#[test]
fn asm_undoes_disasm() {
    let sandbox = Sandbox::new();
    for name in ["a.frag", "deep/b.comp"] {
        sandbox.write(&format!("text/{name}.sass"), sandbox.call(&format!("disasm in/{name}.dksh"), 0).stdout);
    }
    sandbox.call("asm text -o out", 0);
    for name in ["a.frag.dksh", "deep/b.comp.dksh"] {
        let [before, after] =
            ["in", "out"].map(|folder| dksh::read(&sandbox.read(&format!("{folder}/{name}"))).unwrap());
        assert!(before == after, "{name}");
    }
    assert_has(&sandbox.call("disasm in", 0).stdout, "// in/deep/b.comp.dksh\n.stage compute\n");

    sandbox.write("bad.sass", "NOP;\n  FADD R0, R1, Q;");
    assert_has(&sandbox.call("asm bad.sass -o in/a.frag.dksh", 1).stderr, "bad.sass: line 2, column 16: ");
    assert_eq!(sandbox.read("in/a.frag.dksh"), fs::read(scene("mandelbrot.frag.dksh")).unwrap());
    sandbox.call("asm bad.sass", 2);
}

#[test]
fn single_words_go_to_text_and_back() {
    let sandbox = Sandbox::new();
    sandbox.write("words", "\u{feff}0XE2400FFFFF87000F\r\n\r\n\tffff000000000000\r\n");
    let text = sandbox.call("disasm --words words", 0).stdout;
    assert_eq!(text, "BRA 0x8;\n.word 0xffff000000000000\n");
    sandbox.write("text", format!("FROB\n{text}"));
    let call = sandbox.call("asm --words text", 1);
    assert_eq!(call.stdout, "e2400fffff87000f\nffff000000000000\n");
    assert_has(&call.stderr, "text: line 1, column 1: expected a mnemonic");
}

#[test]
fn the_interpreter_runs_compute_cases_and_skips_draws() {
    let sandbox = Sandbox::new();
    let call = finish(sandbox.command("run --on interpreter").args(["prefix_sum.json", "mandelbrot.json"].map(scene)));
    assert_eq!(call.status, 0);
    assert_has(&call.stdout, "the interpreter does not draw\n1 passed, 0 failed, 1 skipped\n");
}

#[test]
fn a_request_file_is_merged_into_what_a_program_says() {
    let sandbox = Sandbox::new();
    let request = r#"{"version": 1, "request": {"state": {"alpha_test": "greater"},
        "parameters": {"alpha_reference": {"value": 0.5, "supply": "pushed"}}}, "guest": {"layout": "deko3d"}}"#;
    sandbox.write("request.json", format!("\u{feff}{}", request.replace('\n', "\r\n")));
    let emit = |what: &str| {
        sandbox.call(&format!("translate in/a.frag.dksh -o - --request request.json --emit {what}"), 0).stdout
    };
    let again = Translator::new().replay(&Record::from_json(emit("record").as_bytes()).unwrap()).unwrap();
    assert_eq!(again.reflection, Reflection::from_json(emit("reflection").as_bytes()).unwrap());
    assert_eq!(again.reflection.parameters[0].parameter, Parameter::AlphaReference);

    for (invalid, cause) in
        [("alpha_tset", "unknown field `alpha_tset`"), ("early_tests", "expected a boolean at line 1")]
    {
        sandbox.write("request.json", request.replace("alpha_test", invalid));
        let message = sandbox.call("info in --request request.json", 2).stderr;
        assert!(message.contains("request.json") && message.contains(cause), "{message}");
    }
}

#[test]
fn each_program_gets_the_lists_of_a_request_file_and_keeps_its_others() {
    let sandbox = Sandbox::new();
    let program = dksh::read(&fs::read(scene("pbr_shadows.frag.dksh")).unwrap()).unwrap().remove(0);
    let plain = Translator::new().translate(&program.request, &program.guest, &Profile::desktop()).unwrap();
    let mut integers = maxrec::TextureInfo::default();
    integers.number = maxrec::NumberType::Unsigned;
    let mut guest = program.guest.clone();
    guest.textures.push((plain.reflection.textures[0].handle, integers));
    let lists = serde_json::json!({"textures": serde_json::to_value(&guest).unwrap()["textures"]});
    sandbox.write("request.json", serde_json::json!({"version": 1, "guest": lists}).to_string());
    for name in ["many/a.dksh", "many/b.dksh"] {
        sandbox.write(name, fs::read(scene("pbr_shadows.frag.dksh")).unwrap());
    }
    sandbox.call("translate many -o out --request request.json --emit record", 0);

    let expected = Translator::new().translate(&program.request, &guest, &Profile::desktop()).unwrap().record;
    assert!(expected != plain.record);
    for name in sandbox.list("out") {
        assert!(Record::from_json(&sandbox.read(&format!("out/{name}"))).unwrap() == expected, "{name}");
    }
}

#[test]
fn a_record_is_an_input() {
    let sandbox = Sandbox::new();
    sandbox.write("request.json", r#"{"version": 1, "request": {"state": {"alpha_test": "less"}}}"#);
    sandbox.call("translate in/a.frag.dksh --request request.json -o a.spv", 0);
    sandbox.call("translate in/a.frag.dksh --request request.json -o a.record.json --emit record", 0);
    sandbox.call("translate a.record.json -o again.spv", 0);
    assert!(sandbox.read("again.spv") == sandbox.read("a.spv"));
    sandbox.write("b.record.json", r#"{"version": 1}"#);
    assert_has(&sandbox.call("info b.record.json", 1).stderr, "b.record.json: missing field `output_version`");
}

#[test]
fn without_tracing_a_module_takes_a_page_table() {
    let sandbox = Sandbox::new();
    let has_table = |flag: &str| sandbox.call(&format!("info in/deep {flag}"), 0).stdout.contains("page table");
    assert_eq!(["", "--no-tracing"].map(has_table), [false, true]);
}

#[test]
fn bench_times_the_checks_of_records() {
    let table = Sandbox::new().call("bench in --records --repeats 1", 0).stdout;
    assert!(table.lines().next().unwrap().ends_with("\tcheck_ns\tsame_code_ns"));
    assert_eq!(Vec::from_iter(table.lines().map(|line| line.split('\t').count())), [6; 3]);
}
