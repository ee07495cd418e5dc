//! Text as people save it.

use crate::*;

/// As Notepad and PowerShell write a text.
fn savings(text: &str) -> [Vec<u8>; 3] {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.clone().into()]
}

#[test]
fn each_kind_of_text_is_read_in_each_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write("prefix_sum.comp.dksh", sandbox.read("in/deep/b.comp.dksh"));
    let request = "{\n\"version\": 1,\n\"request\": {\"state\": {\"alpha_test\": \"less\"}}\n}\n";
    for (name, text, line) in [
        ("x.sass", sandbox.call("disasm in/a.frag.dksh", 0).stdout, "info x.sass"),
        ("words", "e30000000007000f\n".into(), "disasm --words words"),
        ("host.json", Profile::mobile().to_json(), "translate in/a.frag.dksh --emit record -o - --profile host.json"),
        ("request.json", request.into(), "translate in/a.frag.dksh --emit record -o - --request request.json"),
        ("case.json", fs::read_to_string(scene("prefix_sum.json")).unwrap(), "run case.json --on interpreter"),
    ] {
        sandbox.write(name, &text);
        let plain = sandbox.call(line, 0).stdout;
        for saved in savings(&text) {
            sandbox.write(name, saved);
            assert_eq!(sandbox.call(line, 0).stdout, plain, "{name}");
        }
    }
}

#[test]
fn another_encoding_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("x.sass", b"NOP;\n// caf\xe9\nEXIT;");
    assert_has(&sandbox.call("asm x.sass -o x.dksh", 1).stderr, "x.sass: line 2: not UTF-8 text");
}

#[test]
fn a_comment_or_a_trailing_comma_in_json_is_named() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("// mine\n{\"version\": 1}", "a comment at line 1 column 1"),
        ("{\r\n  \"version\": 1 /* one */\r\n}", "a comment at line 2 column 16"),
        ("{\"version\": 1}\n# end", "a comment at line 2 column 1"),
        ("{\n  \"version\": 1,\n}", "a trailing comma at line 3 column 1"),
        ("{\"version\": 1, \"programs\": [1, ]}", "a trailing comma at line 1 column 32"),
    ] {
        sandbox.write("x.json", text);
        for (line, status) in [("info in --profile", 2), ("info in --request", 2), ("run --on interpreter", 1)] {
            let call = sandbox.call(&format!("{line} x.json"), status);
            assert_has(&(call.stdout + &call.stderr), &format!("JSON does not allow {message}"));
        }
    }
}
