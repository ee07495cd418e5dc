//! Chains of Vulkan's structures of features, whose types are known only by their numbers.

use std::iter;
use std::ptr::NonNull;

use ash::vk;

use crate::table::Field;

type Link = NonNull<vk::BaseOutStructure<'static>>;

/// Structures of features that link to each other, and after the last to whatever the chain was made with.
#[derive(Debug)]
pub(crate) struct Chain {
    first: *mut vk::BaseOutStructure<'static>,
    /// Their memory, which stays where it is.
    own: Vec<Vec<u64>>,
}

impl Chain {
    /// # Safety
    ///
    /// `rest` is null or a valid chain, which may be written for as long as this one lives.
    pub(crate) unsafe fn new(rest: *mut vk::BaseOutStructure<'static>) -> Self {
        Self { first: rest, own: Vec::new() }
    }

    pub(crate) fn first(&self) -> *mut vk::BaseOutStructure<'static> {
        self.first
    }

    pub(crate) fn find(&self, structure: vk::StructureType) -> Option<Link> {
        // SAFETY: each structure of a chain starts with its type and its link.
        unsafe {
            let mut all = iter::successors(NonNull::new(self.first), |link| NonNull::new(link.as_ref().p_next));
            all.find(|link| link.as_ref().s_type == structure)
        }
    }

    /// A field's structure. If the chain lacks it, one in which all is false comes first.
    pub(crate) fn add(&mut self, field: Field) -> Link {
        self.find(field.structure).unwrap_or_else(|| {
            let mut memory = vec![0u64; field.structure_bytes.div_ceil(8)];
            let link: Link = NonNull::from(&mut memory[..]).cast();
            // SAFETY: the memory is aligned, and holds the whole structure.
            unsafe {
                link.write(vk::BaseOutStructure { s_type: field.structure, p_next: self.first, ..Default::default() })
            };
            self.own.push(memory);
            self.first = link.as_ptr();
            link
        })
    }

    pub(crate) fn get(&self, field: Field) -> bool {
        // SAFETY: a structure of this type has the field.
        self.find(field.structure)
            .is_some_and(|link| unsafe { link.byte_add(field.offset).cast::<vk::Bool32>().read() } != 0)
    }

    pub(crate) fn set(&mut self, field: Field) {
        // SAFETY: a structure of this type has the field.
        unsafe { self.add(field).byte_add(field.offset).cast().write(vk::TRUE) };
    }
}
