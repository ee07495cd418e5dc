//! The variables that have been declared.

use maxrec_interface::{CONSTANT_SLOTS, TextureKind};
use maxrec_ir::{IoSlot, View};

use crate::module::Id;
use crate::ty::Ty;

#[derive(Debug, Default)]
pub(crate) struct ConstantVariables {
    pub(crate) buffers: [Id; CONSTANT_SLOTS as usize],
    pub(crate) word_pointer: Id,
    /// The blocks of the pushed and the buffered parameters.
    pub(crate) blocks: [Id; 2],
}

/// A declared texture or image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Descriptor {
    pub(crate) variable: Id,
    pub(crate) image_type: Id,
    /// What the variable holds, or holds an array of: the image, or the image with its sampler.
    pub(crate) element_type: Id,
    /// The variable of its sampler, if that is apart.
    pub(crate) sampler: Option<Id>,
    pub(crate) is_array: bool,
    pub(crate) component: Ty,
    pub(crate) kind: TextureKind,
    pub(crate) multisample: bool,
    pub(crate) is_storage: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variable {
    pub(crate) id: Id,
    /// The type of a pointer to one component.
    pub(crate) component_pointer: Id,
    pub(crate) component: Ty,
    pub(crate) is_scalar: bool,
    pub(crate) is_per_vertex: bool,
    pub(crate) is_in_block: bool,
}

pub(crate) struct Slots {
    /// For inputs and outputs, the number in `IoVariables::whole` of each location's variable, counted from 1.
    pub(crate) numbers: [[u8; IoSlot::LOCATIONS]; 2],
}

impl Default for Slots {
    fn default() -> Self {
        Self { numbers: [[0; IoSlot::LOCATIONS]; 2] }
    }
}

/// The variables of one module, kept with the resources for their memory.
#[derive(Debug, Default)]
pub(crate) struct IoVariables {
    pub(crate) whole: Vec<Variable>,
    /// The components that need a variable each, with 1 for an output.
    pub(crate) split: Vec<((IoSlot, usize), Variable)>,
}

impl IoVariables {
    pub(crate) fn clear(&mut self) {
        self.whole.clear();
        self.split.clear();
    }
}

/// The variable of each view of a space with the type of a pointer to its elements, or zeros before its first use.
pub(crate) type Views = [(Id, Id); View::ALL.len()];

/// The variables of one module.
#[derive(Debug, Default)]
pub(crate) struct Resources {
    pub(crate) local: Views,
    pub(crate) shared: Views,
    pub(crate) buffers: Vec<Views>,
    pub(crate) textures: Vec<Descriptor>,
    pub(crate) images: Vec<Descriptor>,
    pub(crate) io: IoVariables,
    /// The variable of each private word.
    pub(crate) private: Vec<(u32, Id)>,
    /// Those of the page table and the descriptor table.
    pub(crate) tables: [Id; 2],
    /// The subroutines that have been called: the number, the id and the number of arguments.
    pub(crate) subroutines: Vec<(usize, Id, usize)>,
}
