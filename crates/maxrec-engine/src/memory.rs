//! The guest GPU's address space.

/// The guest GPU's virtual address space.
///
/// ```
/// struct Ram(Vec<u8>);
///
/// impl maxrec_engine::GpuMemory for Ram {
///     fn read(&self, address: u64, buffer: &mut [u8]) -> usize {
///         std::io::Read::read(&mut self.0.get(address as usize..).unwrap_or_default(), buffer).unwrap_or(0)
///     }
/// }
/// ```
pub trait GpuMemory {
    /// Copies from `address` on into `buffer`, and returns how many bytes there were before one that is not mapped.
    ///
    /// Nothing states a program's length, so a read of code may reach past its end.
    fn read(&self, address: u64, buffer: &mut [u8]) -> usize;
}

impl<T: GpuMemory + ?Sized> GpuMemory for &T {
    fn read(&self, address: u64, buffer: &mut [u8]) -> usize {
        T::read(self, address, buffer)
    }
}

/// Some words, if all are mapped.
pub(crate) fn words<const N: usize>(memory: &impl GpuMemory, address: u64) -> Option<[u32; N]> {
    let mut words = [[0; 4]; N];
    (memory.read(address, words.as_flattened_mut()) >= 4 * N).then(|| words.map(u32::from_le_bytes))
}
