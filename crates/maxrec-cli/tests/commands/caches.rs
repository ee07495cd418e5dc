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
    let json: Value = serde_json::from_str(&sandbox.call("check in absent --json", 1).stdout).unwrap();
    assert_eq!([&json["programs"], &json["failed"], &json["unread"]], [2, 0, 1]);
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

#[test]
fn no_output_replaces_a_cache_a_blob_or_a_dump() {
    let (sandbox, cached) = (Sandbox::new(), [compute("EXIT")]);
    let program = dksh::read(&sandbox.read("in/a.frag.dksh")).unwrap().remove(0);
    let [control, blob] = writers::nvn(&program);
    let [guest_toc, guest_data, shared_toc, shared_data] = writers::ryujinx(&cached, 0);
    // Each file, with an input that is read with it or has nothing to do with it.
    let files = [
        ("cache/guest.toc", guest_toc, "cache/shared.toc"),
        ("cache/guest.data", guest_data, "cache/shared.toc"),
        ("cache/shared.toc", shared_toc, "cache/guest.toc"),
        ("cache/shared.data", shared_data, "cache/guest.toc"),
        ("cache/vulkan_nvidia.data", b"host code".into(), "cache/shared.toc"),
        ("a.ctrl", control, "a.gpu"),
        ("a.gpu", blob, "a.ctrl"),
        ("Code/Shader0001.bin", program.guest.code[maxrec_isa::Header::BYTES..].into(), "Full/Shader0001.bin"),
        ("Full/Shader0001.bin", program.guest.code, "Code/Shader0001.bin"),
        ("vulkan.bin", writers::yuzu(18, &cached), "in/a.frag.dksh"),
    ];
    files.iter().for_each(|(name, bytes, _)| sandbox.write(name, bytes));
    for (name, bytes, input) in files {
        assert_has(&sandbox.call(&format!("translate {input} -o {name}"), 1).stderr, "would replace a cache");
        assert!(sandbox.read(name) == bytes, "{name}");
    }
    for name in ["a.spv", "cache/a.spv", "a.data"] {
        sandbox.write(name, "old");
        sandbox.call(&format!("translate a.gpu -o {name}"), 0);
    }
}

#[test]
fn no_output_replaces_a_flags_file() {
    let (sandbox, text) = (Sandbox::new(), r#"{"version": 1}"#);
    sandbox.write("vulkan.bin", writers::yuzu(18, &pipelines()));
    sandbox.write("report/1.json", text);
    for command in ["translate in/a.frag.dksh -o report/1.json", "check vulkan.bin --save report"] {
        for flag in ["--profile", "--request"] {
            assert_has(&sandbox.call(&format!("{command} {flag} ./report/1.json"), 1).stderr, "one of the inputs");
            assert_eq!(sandbox.read("report/1.json"), text.as_bytes());
        }
    }
}

#[test]
fn a_search_meets_a_dump_of_ryujinx_once() {
    let sandbox = Sandbox::new();
    let code = dksh::read(&sandbox.read("in/a.frag.dksh")).unwrap().remove(0).guest.code;
    sandbox.write("dumps/Full/Shader0001.bin", &code);
    sandbox.write("dumps/Code/Shader0001.bin", &code[maxrec_isa::Header::BYTES..]);
    let met = |arguments: &str| {
        let table = sandbox.call(&format!("bench {arguments} --repeats 1"), 0).stdout;
        table.lines().skip(1).map(|row| &row["dumps/".len()..][..4]).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(["dumps", "dumps/Code dumps/Full", "dumps/Code"].map(met), ["Full", "Full", "Code"]);
    assert_eq!(met("dumps/Code/Shader0001.bin dumps/Full"), "Code Full");

    sandbox.write("dumps/Code/Shader0001.bin", &compute("EXIT")[0].guest.code);
    assert_eq!(met("dumps --stage compute"), "Code Full");
}
