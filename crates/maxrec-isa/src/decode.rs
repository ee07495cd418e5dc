//! From a word to its family and form, by one look-up.

use crate::table::FAMILIES;
use crate::{Form, Instruction, Opcode};

/// The number of top bits that tell all forms apart.
pub const KEY_BITS: u32 = 13;

static FORMS: [Option<(Opcode, Form)>; 1 << KEY_BITS] = {
    let mut table = [None; 1 << KEY_BITS];
    let mut family = 0;
    while family < FAMILIES.len() {
        let mut index = 0;
        while index < FAMILIES[family].forms.len() {
            let row = &FAMILIES[family].forms[index];
            let free = (!row.mask >> (16 - KEY_BITS)) as usize;
            let mut subset = free;
            loop {
                let key = (row.pattern >> (16 - KEY_BITS)) as usize | subset;
                assert!(table[key].is_none(), "two forms share an encoding");
                table[key] = Some((Opcode::ALL[family], row.form));
                if subset == 0 {
                    break;
                }
                subset = (subset - 1) & free;
            }
            index += 1;
        }
        family += 1;
    }
    table
};

/// Finds a word's family. Its other fields are not checked, so they may hold reserved values.
#[inline]
pub const fn decode(word: u64) -> Option<Instruction> {
    let Some((opcode, form)) = FORMS[(word >> (64 - KEY_BITS)) as usize] else { return None };
    Some(Instruction::new(word, opcode, form))
}
