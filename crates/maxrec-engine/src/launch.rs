//! The descriptors that launch compute programs.

use std::array;

use maxrec_interface::Launch;

use crate::BufferRange;
use crate::bits::{address, bits};

/// What launches a compute program: version 1.7 in open-gpu-doc's `clb1c0qmd.h`.
#[doc(alias = "QMD")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchDescriptor {
    /// Where the program starts in the program region.
    pub program: u32,
    /// The workgroups along x, y and z.
    pub groups: [u32; 3],
    /// The size of a workgroup, and its memory.
    pub launch: Launch,
    /// The constant buffers.
    pub constant_buffers: [BufferRange; 8],
    /// A texture takes the sampler of its own index, and not the one that its handle names.
    pub linked_samplers: bool,
}

impl LaunchDescriptor {
    /// Decodes the 256 bytes of a descriptor.
    ///
    /// ```
    /// let mut words = [0; 64];
    /// (words[12], words[13]) = (30, 1 << 16 | 17);
    /// assert_eq!(maxrec_engine::LaunchDescriptor::new(&words).groups, [30, 17, 1]);
    /// ```
    pub fn new(words: &[u32; 64]) -> Self {
        let field = |high, low| bits(words, high, low);
        let mut launch = Launch::default();
        launch.workgroup_size = [592, 608, 624].map(|low| field(low + 15, low));
        (launch.shared_bytes, launch.local_bytes) = (field(561, 544), field(1463, 1440) + field(1495, 1472));
        let buffer = |slot: usize| {
            let own = |high: usize, low: usize| field(high + 64 * slot, low + 64 * slot);
            let bytes = field(640 + slot, 640 + slot) * own(991, 975);
            BufferRange { address: address(own(967, 960), own(959, 928)), bytes }
        };
        Self {
            program: field(287, 256),
            groups: [field(415, 384), field(431, 416), field(447, 432)],
            launch,
            constant_buffers: array::from_fn(buffer),
            linked_samplers: field(382, 382) != 0,
        }
    }
}
