//! Storage buffers, local and shared memory, and private variables.

use maxrec_interface::Access;
use maxrec_ir::{Array, PrivateVariable, Space, Table};

use super::globals::{Declaration, Globals, Section};
use crate::ty::Scalar;

/// The numbers within a section that follow those of the program's own.
const LAST: u32 = u32::MAX - 32;

pub(super) fn memory_qualifiers(access: Access) -> String {
    let is_coherent = access.contains(Access::COHERENT);
    let qualifiers = [(is_coherent, "coherent volatile "), (!access.contains(Access::WRITE), "readonly ")];
    qualifiers.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}

impl Globals<'_> {
    /// Declares a global of words. `text` gets its name.
    fn words(
        &mut self,
        key: (Section, u32),
        real: Option<&String>,
        usual: String,
        text: impl FnOnce(&mut Self, &str) -> String,
    ) -> String {
        let make = |this: &mut Self| {
            let name = this.identifiers.add(real, usual);
            Declaration { text: text(this, &name), name, scalar: Scalar::Uint }
        };
        self.declare(key, make).name.clone()
    }

    /// The array through which a space is reached, or for device addresses the type of a reference.
    pub(crate) fn array(&mut self, Array(space, view): Array) -> String {
        let (execution, ty) = (&self.reflection.execution, Scalar::Uint.times(view.bytes() as usize / 4));
        let length = |bytes: u32| bytes.div_ceil(view.bytes()).max(1);
        match space {
            Space::Buffer(index) => self.storage_buffer(index),
            Space::Local => {
                self.words((Section::Variables, LAST + view as u32), None, "local_memory".into(), |_, name| {
                    format!("{ty} {name}[{}];", length(execution.local_bytes))
                })
            }
            Space::Device => {
                ["GL_EXT_buffer_reference", "GL_EXT_buffer_reference_uvec2"]
                    .into_iter()
                    .for_each(|it| self.require(it));
                self.words((Section::Buffers, LAST + view as u32), None, format!("Global_{ty}"), |_, name| {
                    format!("layout(buffer_reference, buffer_reference_align = {}) coherent buffer {name} {{ {ty} value; }};", view.bytes())
                })
            }
            _ => self.words((Section::Variables, LAST - 1), None, "shared_memory".into(), |_, name| {
                format!("shared uint {name}[{}];", length(execution.shared_bytes))
            }),
        }
    }

    fn storage_buffer(&mut self, index: u32) -> String {
        let buffer = self.reflection.storage_buffers[index as usize];
        let guest = self.guest_buffer(buffer.pointer).filter(|_| buffer.own.is_none());
        let usual = match (guest, buffer.own) {
            (Some(binding), _) => format!("buffer{binding}"),
            (_, Some(own)) => format!("own_buffer_{own:x}"),
            _ => format!("buffer_c{}_{:x}", buffer.pointer.slot, buffer.pointer.offset),
        };
        let real = guest.and_then(|it| self.settings.names.buffers.get(&it));
        self.words((Section::Buffers, index), real, usual, |this, name| {
            let (binding, block) = (
                this.binding(Section::Buffers, name, buffer.binding, guest),
                this.identifiers.add(None, format!("Buffer{index}")),
            );
            format!(
                "layout(std430, {binding}) {}buffer {block} {{ uint {name}[]; }};",
                memory_qualifiers(buffer.access)
            )
        })
    }

    pub(crate) fn table(&mut self, table: Table) -> String {
        let (binding, usual) = match table {
            Table::Pages => (self.reflection.page_table, "page_table"),
            _ => (self.reflection.directory, "descriptor_table"),
        };
        self.words((Section::Buffers, u32::MAX - table as u32), None, usual.into(), |this, name| {
            let binding = this.binding(Section::Buffers, name, binding.unwrap_or_default(), None);
            format!("layout(std430, {binding}) readonly buffer table{table:?} {{ uint {name}[]; }};")
        })
    }

    pub(crate) fn private_variable(&mut self, variable: PrivateVariable) -> String {
        let number = maxrec_ir::Immediate::encode(variable);
        let usual = match variable {
            PrivateVariable::DISCARDED => "discarded".into(),
            PrivateVariable::EMITTED => "emitted".into(),
            PrivateVariable::ALPHA => "alpha".into(),
            _ => format!("saved_{:x}", 4 * number),
        };
        self.words((Section::Variables, number), None, usual, |_, name| format!("uint {name} = 0u;"))
    }
}
