//! Turns a fuzzer's bytes into choices. Zeros, and the end of the bytes, give the ordinary ones.

/// The bytes at the start of an input that choose all but the code.
pub(crate) const SETTINGS_BYTES: usize = 256;

pub(crate) fn split(bytes: &[u8]) -> (Choices<'_>, &[u8]) {
    let (settings, rest) = bytes.split_at(SETTINGS_BYTES.min(bytes.len()));
    (Choices::new(settings), rest)
}

/// Takes a part that follows its length.
pub(crate) fn sized<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let (&length, rest) = bytes.split_first_chunk().unwrap_or((&[0; 2], &[]));
    let part;
    (part, *bytes) = rest.split_at(rest.len().min(u16::from_le_bytes(length).into()));
    part
}

/// What [`sized`] reads.
pub(crate) fn with_size(part: &[u8]) -> Vec<u8> {
    [&(part.len() as u16).to_le_bytes(), part].concat()
}

pub(crate) struct Choices<'a>(std::slice::Iter<'a, u8>);

impl<'a> Choices<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes.iter())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.len() == 0
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.0.as_slice()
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
