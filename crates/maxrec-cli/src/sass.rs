//! Assembly text as a program.

use maxrec_formats::Program;
use maxrec_isa::Listing;

pub(crate) const EXTENSION: &str = "sass";

pub(crate) fn program(listing: Listing) -> Program {
    let mut program = Program::new(listing.request.stage, []);
    (program.guest, program.request) = (listing.snapshot(), listing.request);
    program.registers = listing.registers.unwrap_or(program.registers);
    program.barriers = listing.barriers.unwrap_or(program.barriers);
    program
}
