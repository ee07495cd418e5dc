//! A disassembly as a person edits it, and text from NVIDIA's disassembler.

#![cfg(test)]

use maxrec_isa::{assemble, assemble_for_gpu, assemble_word, disassemble};

const TABLE: &str = ".registers 4; .constants even - table, odd - table, 1.5f
    .sched 1; IMNMX.U32 R1, R0, 1, PT; SHL R1, R1, 2; LDC R1, c[1][R1]
    .sched 2; table: BRX R1, table; even: MOV32I R0, 0.25f; odd: EXIT
    .sched 3; end: BRA end; .padding 5, 9";

fn disassembly() -> String {
    disassemble(&assemble(TABLE).unwrap()).unwrap()
}

fn word(code: &[u8], index: usize) -> u64 {
    u64::from_le_bytes(code.as_chunks().0[index])
}

#[test]
fn a_disassembly_has_floats_labels_and_one_line_of_padding() {
    let text = disassembly();
    for part in ["L_0030 - L_0028, L_0038 - L_0028, 0x3fc00000  // _, _, 1.5", "0x3e800000;  // 0.25", ".padding 5, 9"]
    {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
    assert_eq!(assemble_for_gpu(&text), assemble(TABLE));
}

#[test]
fn edited_code_gets_safe_scheduling_words_and_keeps_its_jump_table() {
    let listing = assemble_for_gpu(&disassembly().replace("MOV32I R0", "NOP; MOV32I R0")).unwrap();
    // The longest stall, no barrier and a wait for two; LDC sets those two.
    let (fixed, load) = (0x1fef, 0x190f);
    assert_eq!(word(&listing.code, 0), fixed | fixed << 21 | load << 42);
    assert_eq!(listing.constants[..2], [8, 0x20]);
    assert_eq!(word(&assemble_for_gpu(TABLE).unwrap().code, 0), 1, "words that a person has given stay");
    assert_eq!(word(&assemble_for_gpu("EXIT").unwrap().code, 0) & 0x1f_ffff, fixed);
}

#[test]
fn code_that_contradicts_its_header_is_refused() {
    for (text, message) in [
        (".registers 4; LDG.E.64 R3, [R0]", "R4 is past the 4 registers"),
        (".registers 4; TEX R2, R0, RZ, 8, 2D, 0xf", "raise .registers to 6"),
        (".stage fragment; KIL", ".kills"),
        ("KIL", "only a fragment program"),
        (".stage vertex; .checksum 0; .outputs 0x80; AST.64 a[0x80], R0", "a[0x84]: add it to .outputs"),
        (".stage fragment; .checksum 0; IPA.PASS R0, a[0x90]", "a[0x90]"),
        (".stage vertex; .checksum 0; STG [R0], R1", ".global_store"),
        ("FMUL R0, R1, 0.1", "FMUL32I would fit"),
        ("FMNMX R0, R1, 0.1, PT", "with MOV32I"),
    ] {
        let error = assemble_for_gpu(text).unwrap_err();
        assert!(error.message.contains(message), "{text}: {error}");
    }
}

#[test]
fn the_marks_of_nvdisasm_are_read() {
    let pasted = ".section .text.main,\"ax\",@progbits
        .align 32
        .text.main:
        /*0008*/ { FMUL R0, R1.reuse, -R2.reuse ;   /* 0x0 */
        /*0010*/   S2R R3, SR_TID.X        }
        .L_x_1:
        /*0018*/   @!P0 BRA `(.L_x_1) ;
        /*0028*/   DEPBAR.LE SB1, 0x2, {3,0} ;";
    let plain = "FMUL R0, R1, -R2; S2R R3, SR_TID.X; top: @!P0 BRA top; DEPBAR.LE 1, 2, 9";
    assert_eq!(Ok(assemble(pasted).unwrap()), assemble(plain));
    assert_eq!(assemble_word("FADD R0, |R1|.reuse, -QNAN", 8), assemble_word("FADD R0, |R1|, 0xffc00000", 8));
}
