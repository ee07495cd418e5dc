//! The binding that each target gives a resource.

use maxrec_interface::{Binding, ConstantWord, Handle, HandleArray};

use super::globals::{Globals, Section};
use crate::Target;

impl Globals<'_> {
    /// The binding that a constant buffer had in the program's source.
    pub(super) fn guest_block(&self, slot: u8) -> Option<u32> {
        slot.checked_sub(self.layout().first_uniform_slot()).map(u32::from)
    }

    pub(super) fn guest_buffer(&self, pointer: ConstantWord) -> Option<u32> {
        (0..)
            .map_while(|index| self.layout().buffer_pointer(self.reflection.stage, index))
            .position(|it| it == pointer)
            .map(|it| it as u32)
    }

    pub(super) fn guest_descriptor(&self, section: Section, handle: Handle, array: Option<HandleArray>) -> Option<u32> {
        let place = |index| match section {
            Section::Images => self.layout().image_handle(self.reflection.stage, index),
            _ => self.layout().texture_handle(self.reflection.stage, index),
        };
        let stride = place(1)?.offset - place(0)?.offset;
        let index = (0..).map_while(place).position(|word| Handle::word(word) == handle)?;
        array.is_none_or(|array| array.count == 1 || array.stride == stride).then_some(index as u32)
    }

    /// The bindings of a section that the guest's layout gives this program's resources.
    fn guest_bindings(&self, section: Section) -> Vec<u32> {
        let reflection = self.reflection;
        let descriptor = |handle, array: Option<HandleArray>| {
            let first = self.guest_descriptor(section, handle, array);
            first.into_iter().flat_map(move |first| first..first + array.map_or(1, |array| array.count))
        };
        match section {
            Section::Constants => {
                reflection.constant_buffers.iter().filter_map(|it| self.guest_block(it.slot)).collect()
            }
            Section::Textures => reflection.textures.iter().flat_map(|it| descriptor(it.handle, it.array)).collect(),
            Section::Images => reflection.images.iter().flat_map(|it| descriptor(it.handle, it.array)).collect(),
            _ => reflection.storage_buffers.iter().filter_map(|it| self.guest_buffer(it.pointer)).collect(),
        }
    }

    /// The part of a layout qualifier that says where a resource is bound. `guest` is its binding in the source.
    pub(super) fn binding(&mut self, section: Section, name: &str, host: Binding, guest: Option<u32>) -> String {
        let binding = match (self.target(), guest) {
            (Target::Vulkan, _) => return format!("set = {}, binding = {}", host.set, host.binding),
            (Target::OpenGl, _) => host.binding,
            (Target::Uam, Some(guest)) => guest,
            (Target::Uam, None) => {
                let given = self.spare_bindings.range((section, 0)..=(section, u32::MAX)).next_back();
                let (taken, mut spare) = (self.guest_bindings(section), given.map_or(0, |last| last.1 + 1));
                while taken.contains(&spare) {
                    spare += 1;
                }
                self.spare_bindings.insert((section, spare));
                self.notes.push(format!(
                    "The guest has no binding for {name}, so the compiled text cannot stand in for the program."
                ));
                spare
            }
        };
        format!("binding = {binding}")
    }
}
