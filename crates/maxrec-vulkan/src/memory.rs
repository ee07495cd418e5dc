//! A case's global memory. It lies in one buffer, page by page, so that each address keeps its alignment.

use std::collections::BTreeMap;

use ash::vk;
use maxrec::PageTable;
use maxrec_cases::{Case, Memory};

use crate::Error;
use crate::job::{Buffer, Job};

const PAGE_BYTES: u64 = 1 << PageTable::PAGE_BITS;

pub(crate) struct Pages<'a> {
    case: &'a Case,
    pub(crate) buffer: Buffer,
    /// The offset in the buffer of each page, by its number.
    offsets: BTreeMap<u64, u64>,
}

fn end(range: &Memory) -> u64 {
    range.address + 4 * range.words.len() as u64
}

fn offset(offsets: &BTreeMap<u64, u64>, address: u64) -> u64 {
    offsets.get(&(address / PAGE_BYTES)).map_or(0, |page| page + address % PAGE_BYTES)
}

impl<'a> Pages<'a> {
    pub(crate) fn new(job: &Job, case: &'a Case) -> Result<Self, Error> {
        let pages = case.memory.iter().flat_map(|range| range.address / PAGE_BYTES..end(range).div_ceil(PAGE_BYTES));
        let mut offsets: BTreeMap<_, _> = pages.map(|page| (page, 0)).collect();
        offsets.values_mut().zip(0..).for_each(|(offset, index)| *offset = index * PAGE_BYTES);
        let mut words = vec![0_u32; offsets.len() * PAGE_BYTES as usize / 4];
        for range in &case.memory {
            let (bytes, start) =
                (bytemuck::cast_slice::<_, u8>(&range.words), offset(&offsets, range.address) as usize);
            bytemuck::cast_slice_mut(&mut words)[start..start + bytes.len()].copy_from_slice(bytes);
        }
        Ok(Self { case, buffer: job.buffer(&words)?, offsets })
    }

    /// From `start` to the end of the range that holds an address.
    pub(crate) fn range_from(&self, start: u64, address: u64) -> Option<vk::DescriptorBufferInfo> {
        let range = &self.case.memory[self.case.locate(address)?.0];
        Some(vk::DescriptorBufferInfo {
            buffer: self.buffer.raw,
            offset: offset(&self.offsets, start),
            range: end(range) - start,
        })
    }

    /// The device must have device addresses.
    pub(crate) fn table(&self, job: &Job) -> PageTable {
        // SAFETY: on such a device, every buffer is made to have an address.
        let start = unsafe {
            job.raw.get_buffer_device_address(&vk::BufferDeviceAddressInfo::default().buffer(self.buffer.raw))
        };
        let mut table = PageTable::new();
        self.offsets.iter().for_each(|(page, offset)| table.map(page * PAGE_BYTES, start + offset));
        table
    }

    /// Each range, from the buffer's words.
    pub(crate) fn ranges(&self, words: &[u32]) -> Vec<Vec<u32>> {
        let bytes = |range: &Memory| {
            &bytemuck::cast_slice::<_, u8>(words)[offset(&self.offsets, range.address) as usize..]
                [..4 * range.words.len()]
        };
        self.case.memory.iter().map(|range| bytemuck::pod_collect_to_vec(bytes(range))).collect()
    }
}
