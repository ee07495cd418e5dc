//! Turns a fuzzer's bytes into choices. Zeros, and the end of the bytes, give the ordinary ones.

pub(crate) struct Choices<'a>(std::slice::Iter<'a, u8>);

impl<'a> Choices<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.iter())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub(crate) fn byte(&mut self) -> u8 {
        self.0.next().copied().unwrap_or(0)
    }

    pub(crate) fn below(&mut self, end: u32) -> u32 {
        u32::from(self.byte()) % end
    }

    pub(crate) fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    /// Holds once in so many times.
    pub(crate) fn one_in(&mut self, times: u32) -> bool {
        self.below(times) == times - 1
    }

    pub(crate) fn of<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize].clone()
    }

    /// What `make` gives, once in so many times.
    pub(crate) fn sometimes<T>(&mut self, times: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(times).then(|| make(self))
    }

    pub(crate) fn bits(&mut self) -> u32 {
        u32::from_le_bytes([0; 4].map(|_| self.byte()))
    }

    /// Mostly a small number, else one near a power of two, or any.
    pub(crate) fn word(&mut self) -> u32 {
        match self.byte() {
            small @ ..0xc0 => u32::from(small) % 48,
            near @ ..0xf0 => 1u32.unbounded_shl(self.below(33)).wrapping_sub(u32::from(near) % 2),
            _ => self.bits(),
        }
    }
}
