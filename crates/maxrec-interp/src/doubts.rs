//! What a value depends on that no source settles.

bitflags::bitflags! {
    /// Reasons why hardware, or a correct translation, may give another value. Each names the reading taken.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Doubts: u32 {
        /// MUFU is approximate; here it is rounded from double precision. RRO passes its operand on.
        const MUFU = 1 << 0;
        /// The bits of a computed float or double NaN: all ones but the sign. A float operation that reads it is not in doubt.
        const NAN_BITS = 1 << 1;
        /// A register, predicate, flag, or word of shared or local memory was read before being written, or such
        /// memory was read out of range: zero.
        const UNINITIALIZED = 1 << 2;
        /// Condition codes that no source gives. Z and S describe the result, a NaN sets both, and C and O are clear,
        /// except that additions give their carries. IADD3 negates both of its first terms, or a shifted one, beforehand.
        const CONDITION_CODES = 1 << 3;
        /// The condition codes of `IMNMX.XHI`, `.XMED` and `.XLO`, when read by anything but the next word of that operation:
        /// Z for equal so far, S for less.
        const MIN_MAX_CODES = 1 << 4;
        /// `.X` on shifts and logic, which only chains Z; on IADD3 with a shift, which adds O before it.
        const EXTENDED = 1 << 5;
        /// Negation in `LEA.HI` and `IMAD.HI`, which is of all 64 bits; of the most negative integer in I2I, which is exact.
        const NEGATION = 1 << 6;
        /// A byte selector that does not fit its type shifts the word.
        const NARROW_INTEGER = 1 << 7;
        /// F2F that rounds to an integral value and changes size does both, in the same direction. It saturates doubles
        /// too. A half immediate is its 16 bits as a word.
        const CONVERSION = 1 << 8;
        /// `HSETP2.H_AND` combines with its predicate last.
        const HALF_AND = 1 << 10;
        /// Video instructions compute exactly, as PTX describes them.
        const VIDEO = 1 << 11;
        /// `XMAD.CSFU` makes no correction when a factor is zero.
        const XMAD_SFU = 1 << 12;
        /// A misaligned double constant takes that word as its high half, over zero.
        const MISALIGNED_CONSTANT = 1 << 14;
        /// The first lane of a quad has the highest bits of FSWZADD's mask.
        const QUAD_ORDER = 1 << 15;
        /// SHFL reads the register of a lane that is not active. SAM activates none in a quad that has diverged.
        const INACTIVE_LANE = 1 << 16;
        /// LEA's predicate is true, and LD and ST reach shared memory when theirs is false.
        const GENERIC_ADDRESS = 1 << 17;
        /// A special register that depends on the machine is zero, and clocks count steps. The code starts at address
        /// 0 for LEPC and absolute branches.
        const MACHINE = 1 << 18;
        /// A warp arrives at a barrier as a whole, even if it has diverged. `BAR.SCAN` counts in order of arrival.
        const BARRIER = 1 << 19;
        /// RET with nothing to return to exits. `BRA.U` on which the lanes disagree does not branch. A constant target is relative
        /// where an immediate one is. The `CSM` tests are false.
        const FLOW = 1 << 20;
        /// An image is accessed out of range, with another size than its texels', or with a value that does not fit:
        /// coordinates and values clamp, and absent components are zero.
        const IMAGE = 1 << 21;
        /// An operation that no source runs is taken by its name: FCHK, IMADSP, `ATOMS.CAST`, `SAFEADD`,
        /// `LDC.ISL`, the short operands of CAS, and saturation with a carry or of a product's low word. FCHK asks
        /// for the slow path unless both exponents are within 47 of zero. A surface atomic that global memory
        /// lacks changes nothing, as there.
        const BY_NAME = 1 << 22;
        /// A denormal, the single rounding of a multiply-add, a negative zero in a minimum or maximum or the bits of
        /// a half NaN mattered, which a translation promises only when it is exact. It is marked only on request: see
        /// [`Interpreter::doubt_host_floats`](crate::Interpreter::doubt_host_floats).
        const HOST_FLOAT = 1 << 23;
    }
}

impl Doubts {
    /// Marks on a NaN as it was computed, which become [`NAN_BITS`](Self::NAN_BITS) when its bits are looked at.
    pub(crate) const FRESH_NAN32: Self = Self::from_bits_retain(1 << 30);
    pub(crate) const FRESH_NAN64: Self = Self::from_bits_retain(1 << 31);

    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::empty() }
    }

    /// The doubts of a value that is read as bits.
    pub(crate) fn settled(self) -> Self {
        let known = self & Self::all();
        known | Self::NAN_BITS.when(known != self)
    }
}

/// A value with its doubts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marked<T> {
    pub(crate) value: T,
    pub(crate) doubts: Doubts,
}

impl<T> Marked<T> {
    pub(crate) const fn sure(value: T) -> Self {
        Self { value, doubts: Doubts::empty() }
    }
}

impl<T: Default> Default for Marked<T> {
    fn default() -> Self {
        Self { value: T::default(), doubts: Doubts::UNINITIALIZED }
    }
}
