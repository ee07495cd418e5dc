//! What only Windows does with paths.

#![cfg(windows)]

use std::os::windows::fs::OpenOptionsExt;

use crate::*;

#[test]
fn wildcards_backslashes_drives_and_any_letters_are_taken() {
    let sandbox = Sandbox::new();
    sandbox.write("in/é 影.dksh", sandbox.read("in/a.frag.dksh"));
    assert_eq!(finish(sandbox.command(r"translate in\*.dksh -o").arg(sandbox.0.path().join(r"new folder\"))).status, 0);
    assert_eq!(sandbox.list("new folder"), ["a.frag.spv", "é 影.spv"]);
    let verbatim = sandbox.0.path().canonicalize().unwrap();
    assert_eq!(finish(sandbox.command("translate -o long").arg(verbatim.join("in"))).status, 0);
    assert_eq!(sandbox.list("long"), ["a.frag.spv", "deep/b.comp.spv", "é 影.spv"]);
}

#[test]
fn a_name_in_another_letter_case_is_the_same_file() {
    let sandbox = Sandbox::new();
    sandbox.call(r"translate in/a.frag.dksh -o IN\A.FRAG.DKSH", 1);
    assert_eq!(sandbox.read("in/a.frag.dksh"), fs::read(scene("mandelbrot.frag.dksh")).unwrap());
}

#[test]
fn a_file_that_another_program_holds_is_kept_and_nothing_is_left() {
    let sandbox = Sandbox::new();
    sandbox.write("out/a.spv", "old");
    let held = fs::File::options().read(true).share_mode(0).open(sandbox.0.path().join("out/a.spv")).unwrap();
    assert_has(&sandbox.call("translate in/a.frag.dksh -o out/a.spv", 1).stderr, "cannot write out/a.spv");
    drop(held);
    assert_eq!((sandbox.list("out"), sandbox.read("out/a.spv")), (vec!["a.spv".into()], b"old".into()));
}
