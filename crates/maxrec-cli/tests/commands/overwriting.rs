//! A slip in `-o` costs no file.

use crate::*;

#[test]
fn no_output_replaces_a_file_that_a_command_could_read() {
    let sandbox = Sandbox::new();
    let program = dksh::read(&sandbox.read("in/a.frag.dksh")).unwrap().remove(0);
    let [control, blob] = writers::nvn(&program);
    let files = [
        ("b.dksh", sandbox.read("in/deep/b.comp.dksh"), "a shader"),
        ("renamed.spv", sandbox.read("in/deep/b.comp.dksh"), "a shader"),
        ("x.control", control, "an NVN blob"),
        ("y.bin", blob, "an NVN blob"),
        ("vulkan.bin", writers::yuzu(18, &[vec![program]]), "a cache"),
        ("x.sass", b"EXIT;".into(), "assembly text"),
        ("case.json", fs::read(scene("mandelbrot.json")).unwrap(), "a case"),
        ("request.json", br#"{"version": 1, "request": {}}"#.into(), "a request file"),
        ("host.json", Profile::mobile().to_json().into(), "a profile"),
    ];
    for (name, bytes, kind) in files {
        sandbox.write(name, &bytes);
        for command in ["translate", "translate --emit record", "decompile"] {
            assert_has(&sandbox.call(&format!("{command} -o {name} in/a.frag.dksh"), 1).stderr, kind);
            assert!(sandbox.read(name) == bytes, "{command} {name}");
        }
    }
}

#[test]
fn every_output_replaces_an_earlier_one() {
    let sandbox = Sandbox::new();
    sandbox.write("x.sass", "EXIT;");
    let forms = ["spirv", "spirv-asm", "ir", "dot", "reflection", "record", "wgsl", "glsl"];
    let translations = forms.map(|form| format!("translate in --emit {form}"));
    for command in translations.iter().map(String::as_str).chain(["decompile in", "asm x.sass"]) {
        sandbox.call(&format!("{command} -o out/"), 0);
        sandbox.call(&format!("{command} -o out/"), 0);
    }
}

#[test]
fn a_read_only_file_stays() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spv", "old");
    let path = sandbox.0.path().join("a.spv");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    assert_has(&sandbox.call("translate in/a.frag.dksh -o a.spv", 1).stderr, "cannot write a.spv: it is read-only");
    assert_eq!(sandbox.read("a.spv"), b"old");
}

#[test]
fn decompile_keeps_the_source_beside_a_shader() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.frag", "void main() {}");
    assert_has(&sandbox.call("decompile in -o in", 1).stderr, "would replace its source");
    assert_eq!(sandbox.read("in/a.frag"), b"void main() {}");
    sandbox.call("decompile in/a.frag.dksh -o in/a.frag", 0);
    assert!(sandbox.read("in/a.frag").starts_with(b"#version"));
}

#[test]
fn a_file_that_the_shell_has_opened_is_added_to() {
    let sandbox = Sandbox::new();
    let module = sandbox.call("translate in/a.frag.dksh --emit ir -o -", 0).stdout;
    for output in ["log"].into_iter().chain(cfg!(unix).then_some(["/dev/stdout", "/dev/fd/1"]).into_iter().flatten()) {
        sandbox.write("log", "earlier\n");
        let log = fs::File::options().read(true).append(true).open(sandbox.0.path().join("log")).unwrap();
        let call = finish(sandbox.command(&format!("translate in/a.frag.dksh --emit ir -o {output}")).stdout(log));
        assert_eq!((call.status, sandbox.read("log")), (0, format!("earlier\n{module}").into()), "{output}");
    }
}

#[test]
fn the_null_device_takes_an_output() {
    let sandbox = Sandbox::new();
    let before = sandbox.list("");
    sandbox.call(&format!("translate in/a.frag.dksh -o {}", if cfg!(windows) { "nul" } else { "/dev/null" }), 0);
    assert_eq!(sandbox.list(""), before);
}
