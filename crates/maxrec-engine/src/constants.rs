//! The constant buffers that are bound, which no register holds.

use maxrec_interface::CONSTANT_SLOTS;

use crate::method::{BIND_CONSTANT_BUFFER, CONSTANT_BUFFER_SELECTOR};
use crate::registers::Registers;

/// A range of the guest GPU's memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BufferRange {
    /// Its first byte.
    pub address: u64,
    /// Its length. A slot that has none is not bound.
    pub bytes: u32,
}

pub(crate) type Slots = [BufferRange; CONSTANT_SLOTS as usize];

/// The constant buffers of each bind group. The hardware latches them when a method is called, so a register file does
/// not hold them. Drivers give each stage the group of its own number, from vertex 0 to fragment 4.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ConstantBindings([Slots; Self::GROUPS]);

impl ConstantBindings {
    /// The number of bind groups.
    pub const GROUPS: usize = 5;

    /// Follows a method of the 3D class, which is given by its offset and whose argument is in its register already.
    /// All methods but those that bind a constant buffer are passed over.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// // The guest selects 0x100 bytes at 0x2000, and binds them to slot 3 of the vertex stage.
    /// let select = method::CONSTANT_BUFFER_SELECTOR;
    /// for (offset, argument) in [(select, 0x100), (select + 8, 0x2000), (method::BIND_CONSTANT_BUFFER, 3 << 4 | 1)] {
    ///     registers[offset as usize / 4] = argument;
    ///     constants.follow(offset, &registers);
    /// }
    /// let programs = Engine::new(&registers, &memory).draw(&constants)?;
    /// assert_eq!(programs[0].1.constant_buffer(3), Some(BufferRange { address: 0x2000, bytes: 0x100 }));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn follow(&mut self, method: u32, registers: &[u32]) {
        let registers = Registers(registers);
        if let Some(offset) = method.checked_sub(BIND_CONSTANT_BUFFER).filter(|offset| offset.is_multiple_of(32)) {
            let bytes = if registers.flag(method) { registers.bits(CONSTANT_BUFFER_SELECTOR, 16, 0) } else { 0 };
            let range = BufferRange { address: registers.address(CONSTANT_BUFFER_SELECTOR + 4), bytes };
            self.set(offset as usize / 32, registers.bits(method, 8, 4) as u8, range);
        }
    }

    /// Binds a buffer, for an emulator that follows those methods itself. A group or a slot that does not exist is
    /// passed over.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// constants.set(4, 3, BufferRange { address: 0x2000, bytes: 0x100 }); // Slot 3 of the fragment stage.
    /// ```
    pub fn set(&mut self, group: usize, slot: u8, range: BufferRange) {
        if let Some(place) = self.0.get_mut(group).and_then(|slots| slots.get_mut(usize::from(slot))) {
            *place = range;
        }
    }

    pub(crate) fn group(&self, group: u32) -> Slots {
        self.0.get(group as usize).copied().unwrap_or_default()
    }
}
