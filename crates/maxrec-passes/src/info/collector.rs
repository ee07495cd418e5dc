//! What the walk has found so far.

use maxrec_interface::{ApproximationKind, CONSTANT_SLOTS, Context, Error, ErrorKind, Features, Reflection};
use maxrec_ir::Function;
use smallvec::SmallVec;

/// The first instruction with each demand on the host's floats.
#[derive(Default)]
pub(super) struct FloatUses {
    pub(super) single: Option<u32>,
    pub(super) flushing: Option<u32>,
    pub(super) keeping: Option<u32>,
    pub(super) double: Option<u32>,
    pub(super) half: Option<u32>,
    pub(super) fused: Option<u32>,
    /// An instruction that may lose special values whatever the float controls say.
    pub(super) extreme: Option<u32>,
    pub(super) packing: Option<u32>,
}

pub(super) struct Collector<'a> {
    pub(super) function: &'a Function,
    pub(super) cx: &'a Context<'a>,
    pub(super) reflection: Reflection,
    /// The end of the last word read from each slot, and the slots that are indexed.
    pub(super) constant_ends: [u32; CONSTANT_SLOTS as usize],
    pub(super) indexed_slots: u32,
    /// One bit for each parameter that is read.
    pub(super) parameters: u32,
    /// One bit for each moved vector that is read, and for each that is written.
    pub(super) moved: [u32; 2],
    pub(super) floats: FloatUses,
    /// They wait here, so that the list of the reflection is allocated once.
    pub(super) approximations: SmallVec<[(ApproximationKind, u32, Features); 8]>,
}

impl Collector<'_> {
    #[inline]
    pub(super) fn need(&mut self, features: Features) {
        self.reflection.info.features |= features;
    }

    pub(super) fn need_if(&mut self, condition: bool, features: Features) {
        self.need(if condition { features } else { Features::empty() });
    }

    pub(super) fn check_features(&self, address: Option<u32>) -> Result<(), Error> {
        let missing = self.cx.lacking(self.reflection.info.features);
        match address {
            _ if missing.is_empty() => Ok(()),
            Some(address) => Err(Error::at(address, ErrorKind::MissingFeature(missing))),
            None => Err(ErrorKind::MissingFeature(missing).into()),
        }
    }

    pub(super) fn approximate(&mut self, kind: ApproximationKind, address: u32) {
        self.approximate_without(Features::empty(), kind, address);
    }

    pub(super) fn approximate_without(&mut self, lacking: Features, kind: ApproximationKind, address: u32) {
        self.approximations.push((kind, address, lacking));
    }
}
