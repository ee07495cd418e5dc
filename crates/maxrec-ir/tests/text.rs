//! The text form, as people write it.

#![cfg(test)]

use maxrec_ir::Function;

const PRINTED: &str = r#".stage "fragment"
%0 = input [frag_coord.0] ; 0x8
loop
  %1 = phi %0, %2
  %2 = fmul %1, 0x3f000000 [flush] ; 0x10
  %3 = fcompare %2, 0x3f800000 [less]
  break_if %3
end
store_output %2 [target0.0]
ret
"#;

#[test]
fn printed_text_parses_back_to_itself() {
    assert_eq!(PRINTED.parse::<Function>().unwrap().to_string(), PRINTED);
}

#[test]
fn the_names_of_the_first_release_are_read() {
    let old = PRINTED.replace("loop", "repeat").replace("break_if", "leave_if");
    assert_eq!(old.parse::<Function>().unwrap().to_string(), PRINTED);
}

#[test]
fn names_spacing_comments_and_line_ends_do_not_matter() {
    let typed =
        PRINTED.replace("%2", "%half").replace("  ", "\t").replace("fmul", "FMUL").replace("end", "\nend ; done");
    let typed = format!("\u{feff}; Halves x.\n{typed}").replace('\n', "\r\n");
    assert_eq!(typed.parse::<Function>().unwrap().to_string(), PRINTED);
}

#[test]
fn an_error_gives_the_line_and_the_word() {
    for (line, expected) in [
        ("frobnicate", r#"unknown operation "frobnicate""#),
        ("%b = not %c", r#""%c" is no literal and no result"#),
        ("%a = not 1", r#""%a" cannot name this result"#),
        ("%b = not 1, 2", "not takes at most 1 operands"),
        ("%b = input [nowhere.0]", "[nowhere.0] is no immediate of input"),
        (".colour 3", r#"no field ".colour""#),
    ] {
        let error = format!("%a = lane\n{line}\nret").parse::<Function>().map(drop).unwrap_err();
        assert_eq!(error.to_string(), format!("line 2: {expected}"));
    }
}
