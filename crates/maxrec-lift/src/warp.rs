//! Instructions in which the lanes of a warp see each other.

use maxrec_interface::ApproximationKind;
use maxrec_ir::{Build, ShuffleMode};
use maxrec_isa::modifiers::{self, VoteMode};
use maxrec_isa::ops;

use crate::state::Lift;

impl Lift<'_> {
    pub(crate) fn lift_shfl(&mut self, op: ops::Shfl) {
        let (value, lane, control) = (self.reg(op.a()), self.source(op.b()), self.source(op.c()));
        let mode = match op.mode() {
            modifiers::Shuffle::Index => ShuffleMode::Index,
            modifiers::Shuffle::Up => ShuffleMode::Up,
            modifiers::Shuffle::Down => ShuffleMode::Down,
            modifiers::Shuffle::Butterfly => ShuffleMode::Butterfly,
        };
        let result = self.shuffle(value, lane, control, mode);
        self.set_reg(op.dest(), result);
        if !op.dest_pred().is_true() {
            let in_range = self.shuffle_in_range(lane, control, mode);
            self.set_pred(op.dest_pred(), in_range);
        }
    }

    pub(crate) fn lift_vote(&mut self, op: ops::Vote) {
        let holds = self.condition(op.condition());
        let fails = self.logical_not(holds);
        let (ayes, noes) = (self.ballot(holds), self.ballot(fails));
        let verdict = match op.mode() {
            VoteMode::All => self.ieq(noes, 0),
            VoteMode::Any => self.ine(ayes, 0),
            VoteMode::Equal => {
                let fewer = self.umin(ayes, noes);
                self.ieq(fewer, 0)
            }
            VoteMode::Reserved => self.reserved(),
        };
        self.set_reg(op.dest(), ayes);
        self.set_pred(op.dest_pred(), verdict);
    }

    /// The host runs a quad's helper lanes wherever control has not parted within it, and nowhere else.
    pub(crate) fn lift_sam(&mut self, _: ops::Sam) {
        self.f.program.samples_by_quads = true;
        if self.may_have_diverged {
            self.f.approximate(ApproximationKind::QuadLanes);
        }
    }
}
