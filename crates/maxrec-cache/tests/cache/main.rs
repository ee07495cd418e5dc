//! The cache, as a renderer uses it.

#![cfg(test)]

mod lookup;
mod store;

use maxrec::{Comparison, Request, Snapshot};

type Programs = [(Request, Snapshot); 1];

fn assembled(text: &str) -> Programs {
    let listing = maxrec_isa::assemble(text).unwrap();
    [(listing.request.clone(), listing.snapshot())]
}

/// Each number gives another variant, and every ten of them share a program.
fn variant(number: u32) -> Programs {
    let mut programs =
        assembled(&format!(".stage fragment; .targets 0xf; MOV32I R0, {}; MOV R3, c[3][0]; EXIT", number / 10));
    let request = &mut programs[0].0;
    (request.state.alpha_test, request.parameters.alpha_reference.value) = (Comparison::Less, (number as f32).into());
    programs
}
