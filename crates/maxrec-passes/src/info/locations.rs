//! Gives free locations to what Vulkan has no place for: legacy varyings, a layer that a later stage must set, and the
//! copies for transform feedback. Each takes the lowest in turn, so two stages that see the same attributes agree.

use maxrec_interface::attribute::LOCATIONS;
use maxrec_interface::{Attributes, Context, Error, ErrorKind, Interface, Limit, attribute};

/// Takes the lowest of the locations whose bit is clear.
fn take(used: &mut u32) -> Result<Option<u8>, Error> {
    let location = used.trailing_ones();
    *used |= 1u32.checked_shl(location).ok_or(ErrorKind::Limit(Limit::Locations, LOCATIONS))?;
    Ok(Some(location as u8))
}

/// The locations of the legacy varyings among some attributes, and all the locations that are then in use.
fn legacy(attributes: Attributes) -> Result<([Option<u8>; attribute::MOVED.len()], u32), Error> {
    let (mut locations, mut used, legacy) = ([None; _], attributes.locations(), attributes & Attributes::LEGACY);
    for (location, _) in locations.iter_mut().zip(attribute::MOVED).filter(|&(_, address)| legacy.vector(address) != 0)
    {
        *location = take(&mut used)?;
    }
    Ok((locations, used))
}

/// `moved` has a bit for each moved vector that is read, and one for each that is written.
#[cold]
pub(super) fn assign_locations(
    interface: &mut Interface,
    cx: &Context,
    [read, written]: [u32; 2],
) -> Result<(), Error> {
    let layer = attribute::MOVED.len() - 1;
    if read != 0 {
        // The stage before decides where they are.
        let (locations, mut used) = legacy(cx.previous_outputs().unwrap_or(interface.inputs))?;
        interface.moved_inputs = locations;
        if read >> layer != 0 {
            interface.moved_inputs[layer] = take(&mut used)?;
        }
    }
    let (locations, mut used) = legacy(interface.outputs)?;
    interface.moved_outputs = locations;
    if written >> layer != 0 {
        interface.moved_outputs[layer] = take(&mut used)?;
    }
    for capture in interface.captures.iter_mut().filter(|capture| capture.output.is_none()) {
        capture.location = take(&mut used)?;
    }
    Ok(())
}
