//! Global, shared and local memory, and images.

pub(crate) mod access;
pub(crate) mod atomic;
pub(crate) mod surface;
pub(crate) mod texel;
pub(crate) mod texture;

use std::collections::BTreeMap;

use maxrec_cases::{Case, Outcome};
use maxrec_interface::Launch;
use maxrec_isa::Reg;
use maxrec_isa::modifiers::Size;

use crate::arithmetic::extend;
use crate::doubts::Marked;
use crate::error::{ErrorKind, Step};
use crate::lane::Lane;
use crate::{Doubts, Run};

/// The spaces that end with a workgroup sort last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Space {
    Global,
    /// A level of one of the case's textures.
    Texture(usize, usize),
    Shared,
    /// The memory of one thread.
    Local(u32),
}

/// A byte of memory.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Address(pub(crate) Space, pub(crate) u64);

impl Address {
    fn plus(self, bytes: u32) -> Self {
        Self(self.0, self.1.wrapping_add(bytes.into()))
    }

    fn word(self) -> Self {
        Self(self.0, self.1 & !3)
    }

    fn error(self, problem: &'static str) -> ErrorKind {
        let space = match self.0 {
            Space::Global => "global",
            Space::Texture(..) => "image",
            Space::Shared => "shared",
            Space::Local(_) => "local",
        };
        ErrorKind::Access { space, address: self.1, problem }
    }

    fn aligned(self, bytes: u32) -> Step<Self> {
        if self.1.is_multiple_of(bytes.into()) { Ok(self) } else { Err(self.error("misaligned")) }
    }
}

pub(crate) struct Memory<'a> {
    pub(crate) case: &'a Case,
    launch: Launch,
    /// The words that differ from how the case gives them.
    written: BTreeMap<Address, Marked<u32>>,
    /// The doubts on the whole run.
    pub(crate) control_doubts: Doubts,
}

impl<'a> Memory<'a> {
    pub(crate) fn new(case: &'a Case, launch: Launch) -> Self {
        Self { case, launch, written: BTreeMap::new(), control_doubts: Doubts::empty() }
    }

    /// Forgets shared and local memory.
    pub(crate) fn end_workgroup(&mut self) {
        self.written.split_off(&Address(Space::Shared, 0));
    }

    /// The word that holds a byte.
    fn word(&self, address: Address) -> Step<Marked<u32>> {
        let Address(space, start) = address.word();
        let initial = || match space {
            Space::Global => {
                self.case.locate(start).map(|(range, offset)| Marked::sure(self.case.memory[range].words[offset / 4]))
            }
            Space::Texture(texture, level) => {
                let index = usize::try_from(start / 4).ok()?;
                self.case.textures[texture].levels.get(level)?.get(index).copied().map(Marked::sure)
            }
            Space::Shared => (start < self.launch.shared_bytes.into()).then(Marked::default),
            Space::Local(_) => (start < self.launch.local_bytes.into()).then(Marked::default),
        };
        self.written.get(&address.word()).copied().or_else(initial).ok_or_else(|| address.error("out of range"))
    }

    /// Up to four bytes within one word, not extended.
    fn read(&self, address: Address, bytes: u32) -> Step<Marked<u32>> {
        let word = self.word(address.aligned(bytes)?)?;
        let value = extend(word.value >> (address.1 % 4 * 8), 8 * bytes, false) as u32;
        Ok(Marked { value, doubts: if bytes == 4 { word.doubts } else { word.doubts.settled() } })
    }

    fn write(&mut self, address: Address, bytes: u32, new: Marked<u32>) -> Step {
        let old = self.word(address.aligned(bytes)?)?;
        let (mask, shift) = (u32::MAX >> (32 - 8 * bytes), address.1 % 4 * 8);
        let value = old.value & !(mask << shift) | (new.value & mask) << shift;
        let doubts = if bytes == 4 { new.doubts } else { (old.doubts | new.doubts).settled() };
        self.written.insert(address.word(), Marked { value, doubts });
        Ok(())
    }

    fn load(&self, lane: &mut Lane<'_>, dest: Reg, address: Address, size: Size) -> Step {
        let address = address.aligned(size.bytes())?;
        // Compilers load from arrays ahead of the test of the index.
        let is_lenient = matches!(address.0, Space::Shared | Space::Local(_));
        load_with(lane, dest, size, |offset, bytes| {
            self.read(address.plus(offset), bytes)
                .or_else(|error| if is_lenient { Ok(Marked::default()) } else { Err(error) })
        })
    }

    /// The lane must have read nothing but the address.
    fn store(&mut self, lane: &Lane<'_>, data: Reg, address: Address, size: Size) -> Step {
        self.control_doubts |= lane.doubts();
        let address = address.aligned(size.bytes())?;
        (0..size.bytes().div_ceil(4)).try_for_each(|index| {
            self.write(address.plus(4 * index), size.bytes().min(4), lane.peek(data.plus(index as u8)))
        })
    }

    pub(crate) fn finish(self, steps: u64) -> Run {
        let mut outcome = Outcome::initial(self.case);
        let none =
            |lists: &[Vec<u32>]| lists.iter().map(|words| vec![Doubts::empty(); words.len()]).collect::<Vec<_>>();
        let (mut memory_doubts, mut texture_doubts) = (none(&outcome.memory), none(&outcome.textures));
        for (Address(space, address), word) in self.written {
            let (values, doubts, list, offset) = match (space, self.case.locate(address)) {
                (Space::Global, Some((range, offset))) => (&mut outcome.memory, &mut memory_doubts, range, offset),
                (Space::Texture(texture, 0), _) => {
                    (&mut outcome.textures, &mut texture_doubts, texture, address as usize)
                }
                _ => continue,
            };
            (values[list][offset / 4], doubts[list][offset / 4]) = (word.value, word.doubts.settled());
        }
        Run { outcome, memory_doubts, texture_doubts, control_doubts: self.control_doubts, steps }
    }
}

/// Fills the registers of a load. `read` takes an offset and a number of bytes.
fn load_with(lane: &mut Lane<'_>, dest: Reg, size: Size, read: impl Fn(u32, u32) -> Step<Marked<u32>>) -> Step {
    let bytes = size.bytes().min(4);
    for index in 0..size.bytes().div_ceil(4) {
        let word = read(4 * index, bytes)?;
        lane.put(
            dest.plus(index as u8),
            Marked { value: extend(word.value, 8 * bytes, size.is_signed()) as u32, ..word },
        );
    }
    Ok(())
}
