//! Reading, validating and writing cases.

#![cfg(test)]

use maxrec_cases::{Case, Comparison, Depth, Draw, Error, Expectation, Format, Program, Target, Topology};
use maxrec_interface::Stage;
use serde_json::{Value, json};

fn compute() -> Value {
    json!({
        "programs": [{"stage": "compute", "code": "0 e30000000007000f", "workgroup_size": [2, 1, 1], "local_bytes": 16}],
        "constants": [{"stage": "compute", "slot": 0, "offset": 8, "words": "0000000a 0000000b"}],
        "memory": [{"address": "0xab00", "words": "1 2", "expect": [{"words": "xxxxxxxx 0000000c"}]}],
        "textures": [{"index": 3, "kind": "2d", "format": "r8_uint", "size": [3, 2, 1], "levels": ["0 0", "0"]}],
        "samplers": [{"index": 1, "filter": "linear", "compare": "less_equal"}],
        "dispatch": [1, 1, 1],
    })
}

fn graphics() -> Case {
    let mut draw = Draw::new(Topology::Points, 1, [2, 2]);
    let expectation = Expectation::exact(4, [1]).within(Comparison::F32, 1e-11, 0.1 + 0.2);
    draw.targets.push(Target::new(Format::R32Float, [expectation]));
    draw.depth = Some(Depth::new([]));
    let programs = [Stage::Vertex, Stage::Fragment].map(|stage| {
        let mut program = Program::new(stage, [1; 208]);
        program.guest.handle_slot = Some(0);
        program
    });
    Case::graphics(programs, draw)
}

fn parse(text: impl ToString) -> Result<Case, Error> {
    Case::from_json(text.to_string().as_bytes(), env!("CARGO_MANIFEST_DIR").as_ref())
}

/// Changes one path of a case for each row, and looks for the row's text in the error.
fn assert_errors(case: &Value, rows: &[(&str, Value, &str)]) {
    for (path, value, message) in rows {
        let mut case = case.clone();
        let (parent, key) = path.rsplit_once('/').unwrap();
        match case.pointer_mut(parent).unwrap() {
            Value::Array(list) => list.push(value.clone()),
            object => object[key] = value.clone(),
        }
        let error = parse(case).expect_err(path).to_string();
        assert!(error.contains(message), "{path}: {error}");
    }
}

#[test]
fn a_case_reads_back_as_it_was_written() {
    let case = parse(compute()).unwrap();
    assert_eq!(case.programs[0].guest.code[8..], 0xe300_0000_0007_000f_u64.to_le_bytes());
    assert_eq!((case.memory[0].address, &case.memory[0].expect[0].words), (0xab00, &vec![None, Some(12)]));
    for case in [case, graphics()] {
        assert_eq!(parse(case.to_json().unwrap()).unwrap(), case);
    }
}

#[test]
fn text_as_people_save_it_gives_the_same_case() {
    let saved = format!("\u{feff}\n{:#}\n\n", compute()).replace('\n', "\r\n\t").replace("0xab00", "0XAB00");
    let saved = saved.replace("xxxxxxxx 0000000c", r" XXXXXXXX\t\n0000000C ");
    assert_eq!(parse(saved).unwrap(), parse(compute()).unwrap());
}

#[test]
fn another_letter_case_or_an_unknown_encoding_is_named() {
    let text = compute().to_string();
    let capitals = text.replace("programs", "Programs").replace("dispatch", "Dispatch");
    assert!(parse(capitals).unwrap_err().to_string().starts_with("unknown field `"));
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Case::from_json(&utf16, ".".as_ref()).unwrap(), parse(text).unwrap());
    let error = Case::from_json(b"{\n\"caf\xe9\": 1}", ".".as_ref()).unwrap_err();
    assert_eq!(error.to_string(), "line 2: not UTF-8 text, nor UTF-16 with a byte-order mark");
}

#[test]
fn other_json_and_other_versions_are_told_from_invalid_cases() {
    assert!(matches!(parse(json!({"version": 1, "features": ""})), Err(Error::Foreign)));
    assert!(matches!(parse(json!([1, 2])), Err(Error::Foreign)));
    assert!(parse("{\n\"programs\": [").unwrap_err().to_string().contains("line 2"));
    let future = json!({"version": 2, "programs": 7, "novelty": true});
    assert_eq!(parse(future).unwrap_err().to_string(), "version: 2 is not known; 1 is");
}

#[test]
fn errors_of_a_dispatch_name_their_path() {
    let texture = compute()["textures"][0].clone();
    assert_errors(
        &compute(),
        &[
            ("/version", json!(2), "version: 2 is not known"),
            ("/memory/0/expcet", json!([]), "unknown field `expcet`"),
            ("/memory/0/words", json!("1 12g"), "word 1, \"12g\", is not up to 8 hexadecimal digits at line 1"),
            ("/memory/0/words", json!("1 123456789"), "word 1, \"123456789\""),
            ("/memory/0/address", json!("fffffffffffffffc"), "memory[0]: ends past the last address"),
            ("/memory/-", json!({"address": "0xab04", "words": "0"}), "memory[1]: overlaps memory[0]"),
            ("/memory/0/expect/0/offset", json!(4), "memory[0].expect[0]: ends at word 3, but there are 2"),
            ("/memory/0/expect/0/abs", json!(1), "memory[0].expect[0]: a tolerance needs another `as`"),
            ("/constants/0/slot", json!(18), "constants[0].slot: 18 is not from 0 to 17"),
            ("/constants/0/offset", json!(65532), "constants[0]: ends past 64 KiB"),
            (
                "/constants/-",
                json!({"stage": "compute", "slot": 0, "offset": 12, "words": "0"}),
                "constants[1]: overlaps",
            ),
            ("/textures/-", texture, "textures[1].index: 3 is given twice"),
            ("/textures/0/size", json!([16384, 16384, 1]), "textures[0].levels[0]: has 2 words, but needs 67108864"),
            ("/textures/0/kind", json!("cube"), "textures[0].size: does not fit the kind"),
            ("/textures/0/levels/-", json!("0"), "textures[0].levels: must have from 1 to 2 entries"),
            ("/textures/0/samples", json!(4), "textures[0].levels: must have from 1 to 1 entries"),
            (
                "/textures/0/holes",
                json!([{"tile": [0, 0, 0]}]),
                "textures[0].holes[0]: its level is smaller than a tile",
            ),
            ("/dispatch", json!([u32::MAX, u32::MAX, u32::MAX]), "dispatch: past the limit"),
            ("/dispatch", json!(null), "either `dispatch` or `draw`"),
            ("/programs", json!([{"file": "Cargo.toml"}]), "programs[0]: Cargo.toml: not a DKSH file"),
            ("/programs", json!([{"file": "absent.dksh"}]), "programs[0]: absent.dksh: "),
            ("/programs/0/file", json!("x.dksh"), "programs[0]: give `file` alone"),
        ],
    );
}

#[test]
fn errors_of_a_draw_name_their_path() {
    let case: Value = serde_json::from_str(&graphics().to_json().unwrap()).unwrap();
    let short = json!([{"location": 0, "format": "rg32_float", "words": "0"}]);
    assert_errors(
        &case,
        &[
            ("/programs/-", case["programs"][0].clone(), "programs: a draw takes graphics stages, each once"),
            ("/draw/topology", json!("patches"), "draw.topology: patches and both tessellation stages"),
            ("/draw/size", json!([0, 2]), "draw.size: 0 is not from 1"),
            ("/draw/size", json!([16384, 16384]), "draw.targets[0]: past the limit of 64 MiB"),
            ("/draw/instances", json!(u32::MAX), "draw.vertices: past the limit"),
            ("/draw/attributes", short, "draw.attributes[0].words: has 1 words, but needs 2"),
            ("/draw/targets/0/expect/0/as", json!("f64"), "draw.targets[0].expect[0].words: ends in half a double"),
        ],
    );
}
