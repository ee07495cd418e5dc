//! What any command is expected to have: standard input, completions, examples and useful errors.

use crate::*;

fn assembled(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("x.sass", text);
    sandbox.call("asm x.sass -o x.dksh", 0);
    sandbox
}

#[test]
fn a_dash_is_standard_input() {
    let sandbox = Sandbox::new();
    let piped = |line: &str, name: &str| {
        finish(sandbox.command(line).stdin(fs::File::open(sandbox.0.path().join(name)).unwrap()))
    };
    assert_eq!(piped("translate - -o a.spv", "in/a.frag.dksh").status, 0);
    assert_eq!(sandbox.read("a.spv").len(), 4 * sandbox.translation("in/a.frag.dksh").words.len());
    sandbox.write("line", "EXIT");
    assert_eq!(piped("asm --words -", "line").stdout, "e30000000007000f\n");
    assert_has(&piped("info -", "line").stderr, "standard input: ");
}

#[test]
fn an_error_shows_the_instructions_around_it_without_colour() {
    let stderr = assembled("MOV R1, R2; RTT; EXIT").call("translate x.dksh -o x.spv", 1).stderr;
    let lines: Vec<_> = stderr.lines().collect();
    assert!(lines[0].starts_with("maxrec: x.dksh: at address 0x10: unsupported RTT"), "{stderr}");
    assert_eq!(lines[1..4], ["    0x0008  MOV R1, R2;", "  > 0x0010  RTT;", "    0x0018  EXIT;"]);
    assert!(!stderr.contains(".word"), "{stderr}");
}

#[test]
fn dot_draws_each_run_and_edge() {
    let text =
        assembled("SSY end; @P0 SYNC; MOV R1, R2; SYNC; end: EXIT").call("translate x.dksh -o - --emit dot", 0).stdout;
    for part in [
        "digraph compute {",
        "0x0018  MOV R1, R2;\\l",
        "0 -> 2 [style=dotted]",
        "1 -> 2 [label=yes]",
        "1 -> 3 [label=no]",
        "2 -> end;",
    ] {
        assert_has(&text, part);
    }
}

#[test]
fn each_command_has_an_example_and_a_completion() {
    let sandbox = Sandbox::new();
    let script = sandbox.call("completions bash", 0).stdout;
    for name in ["translate", "check", "run", "disasm", "asm", "info", "bench", "completions"] {
        assert_has(&sandbox.call(&format!("{name} --help"), 0).stdout, "Example");
        assert_has(&script, &format!("maxrec,{name})"));
    }
}

#[test]
fn glsl_names_the_guests_resources() {
    let text = Sandbox::new().call("translate in/a.frag.dksh -o - --emit glsl", 0).stdout;
    assert_has(&text, "= c2.member[8u][1u];");
}

#[test]
fn a_new_users_slips_are_explained() {
    let sandbox = Sandbox::new();
    sandbox.write("case.json", fs::read(scene("mandelbrot.json")).unwrap());
    sandbox.write("patch.dksh", fs::read(scene("terrain.tesc.dksh")).unwrap());
    sandbox.write("request.json", r#"{"version": 1}"#);
    sandbox.write("vulkan.bin", writers::yuzu(18, &[]));
    for (line, status, message) in [
        ("info case.json", 1, "case.json: as a request file: "),
        ("info request.json", 1, "give it to --request"),
        ("info in --profile mobil", 2, "(desktop, mobile, minimal, portable, moltenvk, webgpu)"),
        ("translate vulkan.bin -o out", 1, "the inputs hold no program"),
        ("translate patch.dksh -o - --emit glsl", 1, "the portable profile: patch.dksh: the host lacks TESSELLATION"),
    ] {
        assert_has(&sandbox.call(line, status).stderr, message);
    }
}
