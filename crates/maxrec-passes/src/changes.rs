//! What a pass has left to clean up.

use maxrec_ir::Op;

bitflags::bitflags! {
    /// The clean-ups that may have work. Each runs only while its flag is set.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Changes: u8 {
        /// Instructions have new operands, with which they may fold.
        const FOLDS = 1 << 0;
        /// Instructions may have lost their last use.
        const DEAD_CODE = 1 << 1;
        /// Conditions may have become literals, and constructs empty.
        const CONTROL_FLOW = 1 << 2;
    }
}

/// Whether two neighbouring instructions show that the last arm of a construct is empty. No other arm can go alone.
#[inline]
pub(crate) fn leaves_arm_empty(first: Op, second: Op) -> bool {
    second == Op::End && matches!(first, Op::If | Op::Else | Op::Scope | Op::Case)
}
