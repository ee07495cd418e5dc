//! A few whole translations, to read. `cargo xtask snapshots` writes them anew.

use maxrec::{Profile, Translator};
use maxrec_tests::spirv_val;

use crate::support::program;

fn assert_snapshots(name: &str, text: &str) {
    let (program, profile) = (program(text), Profile::desktop());
    let ir = Translator::new().ir(&program.request, &program.guest, &profile).unwrap();
    let words = Translator::new().translate(&program.request, &program.guest, &profile).unwrap().words;
    spirv_val(&words).unwrap();
    let portable = Translator::new().translate(&program.request, &program.guest, &Profile::portable()).unwrap();
    maxrec::naga::check(&portable.words, &portable.reflection).unwrap();
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(format!("{name}.ir"), ir);
        insta::assert_snapshot!(format!("{name}.spirv"), maxrec::disassemble(&words).unwrap());
    });
}

#[test]
fn a_vertex_program() {
    assert_snapshots(
        "scaled_position",
        ".stage vertex; .inputs 0x80..0x8c; .outputs 0x70..0x7c
        ALD.128 R0, a[0x80]
        FMUL.FTZ R0, R0, c[3][0x10]
        AST.128 a[0x70], R0
        EXIT",
    );
}

#[test]
fn a_fragment_program() {
    assert_snapshots(
        "alpha_test",
        ".stage fragment; .targets 0xf; .kills; .inputs 0x7c; .perspective 0x80..0x84
        IPA.PASS R2, a[0x7c]; MUFU.RCP R2, R2
        IPA R0, a[0x80], R2; IPA R1, a[0x84], R2
        TEXS R2, R0, R0, R1, 8, 2D, RGBA
        FSETP.LT.FTZ.AND P0, PT, R3, 0.5, PT
        @P0 KIL
        EXIT",
    );
}

#[test]
fn a_compute_program() {
    assert_snapshots(
        "sum_in_a_loop",
        ".workgroup_size 32, 1, 1
        S2R R0, SR_TID.X; MOV R1, RZ
        PBK done
        top: ISETP.EQ.AND P0, PT, R0, RZ, PT
        @P0 BRK
        IADD R1, R1, R0; IADD R0, R0, -1
        BRA top
        done: MOV R2, c[0][0x310]; MOV R3, c[0][0x314]
        RED.E.ADD [R2], R1
        EXIT",
    );
}
