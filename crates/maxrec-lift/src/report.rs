//! How a meaning refuses an instruction, or reports that it is a guess.

use maxrec_interface::{ApproximationKind, Error, ErrorKind, Stage};
use maxrec_ir::Value;

use crate::state::Lift;

const WRONG_STAGE: &str = "programs of this stage cannot use it";

impl Lift<'_> {
    #[cold]
    fn fail(&mut self, kind: ErrorKind) {
        self.error.get_or_insert_with(|| Error::at(self.f.address, kind));
    }

    pub(crate) fn invalid(&mut self, reason: &'static str) {
        self.fail(ErrorKind::Invalid { instruction: self.opcode.name(), reason });
    }

    pub(crate) fn unsupported(&mut self, reason: &'static str) {
        self.fail(ErrorKind::Unsupported { instruction: self.opcode.name(), reason });
    }

    /// Records a reserved modifier, and gives a value to go on with.
    pub(crate) fn reserved(&mut self) -> Value {
        self.invalid("a modifier has a reserved value");
        Value::ZERO
    }

    /// Reports that the instruction is given a meaning which no public source confirms.
    #[cold]
    pub(crate) fn unconfirmed(&mut self) {
        self.f.approximate(ApproximationKind::UnconfirmedMeaning);
    }

    /// Records an error unless the program is of this stage.
    pub(crate) fn expect_stage(&mut self, stage: Stage) {
        if self.stage() != stage {
            self.invalid(WRONG_STAGE);
        }
    }

    /// Records an error unless the program is of a stage before the rasterizer.
    pub(crate) fn expect_vertex_stage(&mut self) {
        if matches!(self.stage(), Stage::Fragment | Stage::Compute) {
            self.invalid(WRONG_STAGE);
        }
    }
}
