//! Caches and dumps, and `check`.

use maxrec_formats::Program;

use crate::*;

fn compute(text: &str) -> Vec<Program> {
    vec![Program::new(maxrec::Stage::Compute, maxrec_isa::assemble(text).unwrap().code)]
}

fn pipelines() -> Vec<Vec<Program>> {
    let floats = "MOV R2, c[0][0]; MOV R3, c[0][4]; LDG.E R0, [R2]; FADD R0, R0, R0; STG.E [R2], R0; EXIT";
    let clock = "MOV R2, c[0][0]; MOV R3, c[0][4]; CS2R R0, SR_CLOCKLO; STG.E [R2], R0; EXIT";
    [floats, "NOP; RTT; EXIT", floats, clock, "RTT; EXIT", "EXIT"].map(compute).into()
}

#[test]
fn check_sums_up_by_cause_with_the_worst_first() {
    let sandbox = Sandbox::new();
    sandbox.write("cache/vulkan.bin", writers::yuzu(18, &pipelines()));
    let text = sandbox.call("check cache", 1).stdout;
    let rows: Vec<_> = text.lines().map(|line| line.split_whitespace().take(3).collect::<Vec<_>>().join(" ")).collect();
    assert_eq!([&rows[0], &rows[2], &rows[4]], ["2 failure unsupported", "1 harmful a", "2 slight the"], "{text}");
    assert!(text.ends_with("6 checked: 4 translated, 2 failed\n"), "{text}");

    let json: Value = serde_json::from_str(&sandbox.call("check cache --json", 1).stdout).unwrap();
    assert_eq!([&json["version"], &json["programs"], &json["failed"], &json["causes"][0]["count"]], [1, 6, 2, 2]);
    assert_has(&sandbox.call("check in", 0).stdout, "2 checked: 2 translated, 0 failed");
}

#[test]
fn a_saved_failure_fails_alike_on_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("vulkan.bin", writers::yuzu(11, &pipelines()));
    sandbox.call("check vulkan.bin --save report --profile mobile", 1);
    assert_eq!(sandbox.list("report"), ["1.json", "1.profile.json", "1.sass"]);
    let again = sandbox.call("translate report/1.json --profile report/1.profile.json -o 1.spv", 1);
    assert_has(&again.stderr, "at address 0x10: unsupported RTT");
}

#[test]
fn a_cache_with_a_damaged_tail_gives_all_before_it_and_is_not_written() {
    let (sandbox, mut cache) =
        (Sandbox::new(), writers::yuzu(17, &[compute("EXIT"), compute("NOP; EXIT"), compute("EXIT")]));
    cache.truncate(cache.len() - 30);
    sandbox.write("vulkan.bin", &cache);
    assert_has(&sandbox.call("check vulkan.bin", 1).stdout, "2 checked: 2 translated, 0 failed; 1 files or parts");
    sandbox.call("translate vulkan.bin -o out", 1);
    assert_eq!((sandbox.list("out").len(), sandbox.read("vulkan.bin")), (2, cache));
}

#[test]
fn a_dump_without_a_header_names_the_flag_that_it_needs_and_says_what_is_inferred() {
    let sandbox = Sandbox::new();
    let program = dksh::read(&sandbox.read("in/a.frag.dksh")).unwrap().remove(0);
    sandbox.write("dump.bin", &program.guest.code[maxrec_isa::Header::BYTES..]);
    assert_has(&sandbox.call("translate dump.bin -o a.spv", 1).stderr, "--stage");
    assert_has(&sandbox.call("translate dump.bin --stage FS -o a.spv", 0).stderr, "inferred");
}
