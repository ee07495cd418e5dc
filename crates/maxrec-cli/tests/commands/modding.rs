//! From a file to GLSL, and to a changed copy.

use crate::*;

#[test]
fn decompile_prints_or_names_its_files_by_their_stage() {
    let sandbox = Sandbox::new();
    let text = sandbox.call("decompile in/a.frag.dksh", 0).stdout;
    assert!(text.starts_with("#version 450\n") && !text.contains("// 0x"));
    assert_has(&sandbox.call("decompile in/a.frag.dksh --addresses --for vulkan", 0).stdout, "; // 0x");
    sandbox.write("in/plain.dksh", sandbox.read("in/a.frag.dksh"));
    sandbox.call("decompile in -o out", 0);
    assert_eq!(sandbox.list("out"), ["a.frag", "deep/b.comp", "plain.frag"]);
    assert_eq!(sandbox.read("out/a.frag"), text.as_bytes());
}

#[test]
fn an_edited_disassembly_goes_back_into_a_copy() {
    let sandbox = Sandbox::new();
    let text = sandbox.call("disasm in/a.frag.dksh", 0).stdout;
    sandbox.write("a.sass", &text);
    sandbox.call("asm a.sass --into in/a.frag.dksh -o copy.dksh", 0);
    assert_eq!(sandbox.read("copy.dksh"), sandbox.read("in/a.frag.dksh"));

    sandbox.write("a.sass", text.replace("2.8", "0.7"));
    assert_has(&sandbox.call("asm a.sass --into in/a.frag.dksh -o in/a.frag.dksh", 1).stderr, "one of the inputs");
    sandbox.call("asm a.sass --into in/a.frag.dksh -o copy.dksh", 0);
    let edited = sandbox.call("decompile a.sass", 0).stdout;
    assert_has(&edited, "in0.xy * 0.7");
    assert_eq!(sandbox.call("decompile copy.dksh", 0).stdout, edited);
}

#[test]
fn an_nvn_program_takes_its_control_blob_along() {
    let sandbox = Sandbox::new();
    let [control, blob] = writers::nvn(&dksh::read(&sandbox.read("in/a.frag.dksh")).unwrap()[0]);
    sandbox.write("game/x.control", control);
    sandbox.write("game/x.bin", blob);
    sandbox.write(
        "x.sass",
        format!(".stage fragment; .targets 1; .registers 2; {} EXIT", "FADD R0, R0, c[3][0];".repeat(200)),
    );
    // The second time, it replaces its own copy.
    (0..2).for_each(|_| drop(sandbox.call("asm x.sass --into game/x.bin -o mod/x.bin", 0)));
    assert_eq!(sandbox.list("mod"), ["x.bin", "x.bin.control"]);
    assert_has(&sandbox.call("info mod/x.bin", 0).stdout, "registers=2");

    sandbox.call("asm x.sass --into game/x.bin -o new/", 0);
    assert_eq!(sandbox.list("new"), sandbox.list("mod"));
    assert_has(&sandbox.call("asm x.sass --into game/x.bin -o game/x", 1).stderr, "another program's control blob");

    // If one of the two cannot be written, the other stays too.
    let (path, before) = (sandbox.0.path().join("mod/x.bin.control"), sandbox.read("mod/x.bin"));
    fs::remove_file(&path).and_then(|()| fs::create_dir(&path)).unwrap();
    sandbox.write("x.sass", ".stage fragment; EXIT");
    sandbox.call("asm x.sass --into game/x.bin -o mod/x.bin", 1);
    assert_eq!((sandbox.list("mod"), sandbox.read("mod/x.bin")), (vec!["x.bin".into()], before));
}

#[test]
fn one_chosen_program_goes_to_the_file_that_is_named() {
    let sandbox = Sandbox::new();
    let programs = dksh::read(&sandbox.read("in/a.frag.dksh")).unwrap();
    sandbox.write("vulkan.bin", writers::yuzu(18, &[programs.clone(), programs]));
    sandbox.call("decompile vulkan.bin --program 1.fragment -o out/water.frag", 0);
    sandbox.call("translate vulkan.bin --program 1.fragment -o out/", 0);
    assert_eq!(sandbox.list("out"), ["vulkan.1.fragment.spv", "water.frag"]);
}

#[test]
fn the_scenes_pass_as_glsl() {
    if device_profile().is_some() {
        let call = finish(Sandbox::new().command("run --on glsl --validate").arg(scene("skinning.json")));
        assert_eq!(call.stdout, "1 passed, 0 failed, 0 skipped\n");
    }
}
