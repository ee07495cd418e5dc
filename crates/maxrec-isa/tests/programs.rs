//! Whole programs and their headers, to text and back.

use maxrec_interface::{Attributes, ErrorKind, OutputTopology, Stage};
use maxrec_isa::schedule::NEUTRAL;
use maxrec_isa::{Header, Listing, assemble, disassemble, disassemble_word};

fn lines(listing: &Listing) -> Vec<String> {
    let (words, _) = listing.code.as_chunks();
    let line = |(word, address)| match u64::from_le_bytes(word) {
        NEUTRAL => "-".to_owned(),
        word => disassemble_word(word, address),
    };
    words.iter().copied().zip((0..).step_by(8)).map(line).collect()
}

fn set(addresses: &[u32]) -> Attributes {
    addresses.iter().copied().collect()
}

#[test]
fn labels_pass_over_inserted_scheduling_words() {
    let listing = assemble(
        "base: LDC R0, c[1][R0]; BRX R0, base
               BRA two
         one:  NOP
         two:  EXIT
         .constants one - base, two - base, -1, 1.5f",
    )
    .unwrap();
    let expected = ["-", "LDC R0, c[0x1][R0];", "BRX R0, -0x10;", "BRA 0x30;", "-", "NOP;", "EXIT;"];
    assert_eq!(lines(&listing), expected);
    assert_eq!(listing.constants, [0x20, 0x28, u32::MAX, 0x3fc0_0000]);
}

#[test]
fn a_disassembly_can_be_edited() {
    let listing = assemble("NOP; NOP; BRA 0x20; EXIT").unwrap();
    let edited = disassemble(&listing).unwrap().replacen("NOP;", "NOP; MOV R0, R1;", 1);
    let expected = ["-", "NOP;", "MOV R0, R1;", "NOP;", "-", "BRA 0x40;", "NOP;", "NOP;", "-", "EXIT;"];
    assert_eq!(lines(&assemble(&edited).unwrap()), expected);
}

#[test]
fn text_as_people_save_it_gives_the_same_program() {
    let clean = assemble(".stage vertex\n.inputs 0x80\ntop:\nFADD.FTZ R0, R1, c[0x3][0x10];\nBRA top;\n");
    let saved = "\u{feff}.STAGE Vertex\r\n\r\n\t.Inputs\t0X80 # é\r\nTop :\r\n fadd.ftz\tr0 ,r1,C[3] [16] // x\r\n/* a\r\nb */bra TOP";
    assert!(clean.is_ok());
    assert_eq!(assemble(saved), clean);
}

#[test]
fn header_directives_set_the_documented_bits() {
    let text = ".stage geometry\n.output_topology line_strip\n.max_output_vertices 6\n.threads_per_primitive 2
                .local_low_bytes 16\n.inputs 0x70..0x7c\n.outputs 0x80, 0x3a0";
    let header = Header::parse(&assemble(text).unwrap().code).unwrap();
    assert_eq!(header.words()[..6], [0x1061, 16, 2 << 24, 6 << 24, 6, 0xf000_0000]);
    assert_eq!((header.words()[13], header.words()[19]), (1 << 16, 1 << 24));
    assert_eq!(header.output_topology(), Some(OutputTopology::LineStrip));
    assert_eq!((header.inputs(), header.outputs()), (set(&[0x70, 0x74, 0x78, 0x7c]), set(&[0x80, 0x3a0])));

    let text = ".stage fragment\n.kills\n.targets 0xf1\n.writes_depth\n.inputs 0x7c, 0x2e0
                .flat 0x80\n.perspective 0x84, 0x27c\n.screen_linear 0x88, 0x39c";
    let header = Header::parse(&assemble(text).unwrap().code).unwrap();
    let words = header.words();
    assert_eq!([words[0], words[6], words[13], words[14], words[17]], [0x9462, 0x39, 2 << 30, 1 << 24, 3 << 14]);
    assert_eq!(words[18..], [0xf1, 2]);
    let inputs = header.fragment_inputs();
    assert_eq!((inputs.flat, inputs.perspective), (set(&[0x80]), set(&[0x84, 0x27c])));
    assert_eq!((inputs.screen_linear, inputs.system), (set(&[0x88, 0x39c]), set(&[0x7c, 0x2e0])));
    assert_eq!(header.inputs(), set(&[0x7c, 0x80, 0x84, 0x88, 0x27c, 0x2e0, 0x39c]));
}

#[test]
fn any_header_and_code_round_trip() {
    let mut state = 3_u64;
    let mut byte = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 56) as u8
    };
    for stage in Stage::ALL.into_iter().cycle().take(60) {
        let mut code: Vec<u8> = (0..Header::BYTES + 96).map(|_| byte()).collect();
        code[1] = code[1] & 0xc3 | (stage as u8 + 1) << 2;
        let listing = Listing::new(stage, code);
        assert_eq!(assemble(&disassemble(&listing).unwrap()), Ok(listing));
    }
}

#[test]
fn bad_headers_are_refused() {
    assert!(matches!(Header::parse(&[0; 0x4f]), Err(ErrorKind::BadHeader(_))));
    assert!(matches!(Header::parse(&[0; 0x50]), Err(ErrorKind::BadHeader(_))));
    let vertex = assemble(".stage vertex").unwrap().code;
    assert!(matches!(disassemble(&Listing::new(Stage::Fragment, vertex)), Err(ErrorKind::WrongStage { .. })));
}

#[test]
fn errors_give_line_and_column() {
    for (text, expected) in [
        ("NOP\n  a: NOP\n A: NOP", "line 3, column 2: the label `A` is defined twice"),
        ("\u{feff}R1: NOP", "line 1, column 1: expected a label's name, found `R1`"),
        ("NOP\r\n\t.kills", "line 2, column 2: a compute program has no directive `.kills`"),
        (".stage vertex\n.stream_mask 16", "line 2, column 14: expected at most 15, found `16`"),
        (".stage vertex\n.flat 0x80", "line 2, column 7: a vertex header cannot list `0x80` in .flat"),
        (".workgroup_size 1, 2", "line 1, column 17: expected 3 values with commas between them, found `1, 2`"),
        ("NOP /* é", "line 1, column 5: the comment has no end"),
        ("/* é */ MOV R0, \x1b[1m", "line 1, column 17: expected `c[slot][offset]`, found `\\u{1b}[1m`"),
    ] {
        assert_eq!(assemble(text).unwrap_err().to_string(), expected);
    }
}
