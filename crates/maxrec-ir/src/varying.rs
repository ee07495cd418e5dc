//! Where a module puts a slot, which both back ends must agree on.

use maxrec_interface::{Capture, Interface, Reflection, Stage, attribute};

use crate::{IoSlot, Location};

/// The highest location that Vulkan's least limit on per-patch components allows.
const LAST_PATCH_LOCATION: u32 = 29;

#[doc(hidden)]
impl IoSlot {
    /// Whether each component of its vector needs a variable of its own, for its interpolation or its capture.
    #[inline]
    pub fn is_split(self, reflection: &Reflection, is_output: bool) -> bool {
        let interface = &reflection.interface;
        let Some((address, _)) = self.address().filter(|_| self.location().is_varying()) else { return false };
        if is_output {
            return interface
                .captures
                .iter()
                .any(|it| it.words == 1 && it.output.is_some_and(|at| at / 16 == address / 16));
        }
        let read = interface.inputs.vector(address);
        let is_mixed = |mode: &maxrec_interface::Attributes| ![0, read].contains(&(mode.vector(address) & read));
        reflection.stage == Stage::Fragment && [interface.flat, interface.screen_linear].iter().any(is_mixed)
    }

    /// What transform feedback does with it, as an output.
    #[inline]
    pub fn capture(self, interface: &Interface) -> Option<Capture> {
        let mut captures = interface.captures.iter().copied();
        let holds = |capture: &Capture| {
            let pair = capture.output.zip(self.address());
            pair.is_some_and(|(first, (address, _))| (first..first + 4 * capture.words).contains(&address))
        };
        match self.location() {
            Location::Capture(index) => captures.filter(|capture| capture.output.is_none()).nth(index as usize),
            _ => captures.find(holds),
        }
    }

    /// Its location, unless it is a built-in.
    #[inline]
    pub fn host_location(self, interface: &Interface, is_output: bool) -> u32 {
        let moved = if is_output { &interface.moved_outputs } else { &interface.moved_inputs };
        match self.location() {
            Location::Target(_) if interface.dual_source => 0,
            Location::Generic(location) | Location::Target(location) => location,
            // They share their numbers with the per-vertex variables, which count up from 0.
            Location::Patch(vector) => LAST_PATCH_LOCATION.wrapping_sub(vector) % attribute::LOCATIONS,
            Location::Moved(index) => moved[index as usize].unwrap_or_default().into(),
            Location::Capture(_) | Location::Builtin(_) => {
                self.capture(interface).and_then(|it| it.location).unwrap_or_default().into()
            }
        }
    }
}
