//! A full disk, an interrupt and hostile names.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::*;

#[test]
fn a_write_that_fails_halfway_leaves_the_old_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("out/a.spv", "old");
    let script = format!("ulimit -f 1; exec {} translate in/a.frag.dksh -o out/a.spv", env!("CARGO_BIN_EXE_maxrec"));
    let call = finish(Command::new("sh").args(["-c", &script]).current_dir(sandbox.0.path()));
    assert_eq!(call.status, 1);
    assert_has(&call.stderr, "cannot write out/a.spv");
    assert_eq!((sandbox.list("out"), sandbox.read("out/a.spv")), (vec!["a.spv".into()], b"old".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_leaves_only_whole_files() {
    use std::os::unix::process::ExitStatusExt;

    let sandbox = Sandbox::new();
    let expected: Vec<_> =
        sandbox.translation("in/a.frag.dksh").words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let line = |iteration| format!("translate {} -o out{iteration}/", "in/a.frag.dksh ".repeat(5000));
    for (iteration, signal) in [1, 15].repeat(4).into_iter().enumerate() {
        // Under `nohup`, the command would inherit an ignored signal.
        let mut command = Command::new("env");
        command.args(["--default-signal", env!("CARGO_BIN_EXE_maxrec")]).args(line(iteration).split_whitespace());
        let mut child = command.current_dir(sandbox.0.path()).spawn().unwrap();
        while !sandbox.0.path().join(format!("out{iteration}/a.frag.spv")).exists() {
            std::thread::yield_now();
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(sandbox.list(&format!("out{iteration}")), ["a.frag.spv"]);
        assert_eq!(sandbox.read(&format!("out{iteration}/a.frag.spv")), expected);
    }
}

#[test]
fn another_descriptor_of_the_shell_is_added_to() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "earlier\n");
    let script = format!("{} translate in/a.frag.dksh --emit dot -o /dev/fd/3 3>>log", env!("CARGO_BIN_EXE_maxrec"));
    assert_eq!(finish(Command::new("sh").args(["-c", &script]).current_dir(sandbox.0.path())).status, 0);
    assert!(sandbox.read("log").starts_with(b"earlier\ndigraph"));
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spv", "old");
    let path = sandbox.0.path().join("a.spv");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    sandbox.call("translate in/a.frag.dksh -o a.spv", 0);
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn no_name_leads_out_of_the_chosen_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("in/deep/...dksh", sandbox.read("in/a.frag.dksh"));
    let before = sandbox.list("");
    sandbox.call("translate in/deep/../a.frag.dksh in/deep/../../in/deep -o in/deep/out", 0);
    let made: Vec<_> = sandbox.list("").into_iter().filter(|name| !before.contains(name)).collect();
    assert!(made.len() == 3 && made.iter().all(|name| name.starts_with("in/deep/out/")), "{made:?}");
}

#[test]
fn control_characters_of_a_flags_file_are_escaped() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.json", r#"{"version": 1, "a\u001bb\nc": 0}"#);
    for flag in ["--profile", "--request"] {
        assert_has(&sandbox.call(&format!("info in {flag} odd.json"), 2).stderr, r"`a\u{1b}b\nc`");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn no_output_replaces_the_file_behind_standard_input() {
    let sandbox = Sandbox::new();
    let file = fs::File::open(sandbox.0.path().join("in/a.frag.dksh")).unwrap();
    assert_has(&finish(sandbox.command("translate - -o in/a.frag.dksh").stdin(file)).stderr, "one of the inputs");
    assert_eq!(sandbox.read("in/a.frag.dksh"), fs::read(scene("mandelbrot.frag.dksh")).unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_named() {
    let call = finish(Sandbox::new().command("info in").stdout(fs::File::create("/dev/full").unwrap()));
    assert_eq!(call.status, 1);
    assert_has(&call.stderr, "cannot write standard output: ");
}

#[test]
fn a_case_that_never_ends_is_named_and_the_next_one_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("b.json", fs::read(scene("prefix_sum.json")).unwrap());
    sandbox.write("prefix_sum.comp.dksh", fs::read(scene("prefix_sum.comp.dksh")).unwrap());
    // Nothing ever writes to it.
    assert!(Command::new("mkfifo").arg(sandbox.0.path().join("a.json")).status().unwrap().success());
    let stdout = sandbox.call("run a.json b.json --on interpreter --timeout 2 -j 1", 1).stdout;
    assert_has(&stdout, "a.json: it did not end within 2s");
    assert_has(&stdout, "1 passed, 1 failed");
}
