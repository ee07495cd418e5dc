//! Storage buffers, and local and shared memory.

use std::fmt::Arguments;

use maxrec_interface::{Access, Binding, Decorated, Error, ErrorKind, Features};
use maxrec_ir::{Array, Op, Space, Table, Value, View, Width};
use rspirv::spirv::{Decoration, Op as Spv, StorageClass};

use crate::module::Id;
use crate::state::variables::Views;
use crate::ty::Ty;
use crate::writer::Writer;

impl Writer<'_> {
    pub(crate) fn declare_resources(&mut self) -> Result<(), Error> {
        let (reflection, program) = (self.reflection, &self.f.program);
        let counts = (reflection.storage_buffers.len(), reflection.textures.len(), reflection.images.len());
        if counts != (program.storage_buffers.len(), program.textures.len(), program.images.len()) {
            return Err(ErrorKind::BadRequest("the reflection is that of another function").into());
        }
        let resources = &mut self.resources;
        (resources.local, resources.shared, resources.tables) = Default::default();
        resources.private.clear();
        resources.subroutines.clear();
        resources.io.clear();
        resources.buffers.clear();
        resources.buffers.resize(reflection.storage_buffers.len(), Views::default());
        self.declare_constant_buffers();
        self.declare_descriptors();
        Ok(())
    }

    #[inline]
    pub(crate) fn bind(&mut self, variable: Id, binding: Binding, name: Arguments) {
        self.m.decorate_with(variable, Decoration::DescriptorSet, binding.set);
        self.m.decorate_with(variable, Decoration::Binding, binding.binding);
        self.annotate(variable, Some(Decorated::Resource(binding)), name);
    }

    /// Tells the driver what is not done to a resource, and whether a guest could have bound its memory twice.
    pub(crate) fn decorate_access(&mut self, variable: Id, access: Access, may_alias: bool) {
        let decorations = [
            (!access.contains(Access::WRITE), Decoration::NonWritable),
            (access.contains(Access::COHERENT) && !self.has_vulkan_model(), Decoration::Coherent),
            (may_alias && self.reflection.info.writes_memory, Decoration::Aliased),
        ];
        decorations
            .into_iter()
            .filter(|&(applies, _)| applies)
            .for_each(|(_, decoration)| self.m.decorate(variable, decoration));
    }

    /// The type of a block of one array, which has no length if it ends with its buffer.
    fn block_type(&mut self, element: Ty, stride: u32, length: Option<u32>) -> Id {
        let (element, length) = (self.m.ty(element), length.map(|length| self.m.uint(length)));
        self.m.once(Spv::TypeRuntimeArray, [element, length.unwrap_or(0)], |m, block| {
            let array = m.id();
            match length {
                Some(length) => m.globals.op(Spv::TypeArray, [array, element, length]),
                None => m.globals.op(Spv::TypeRuntimeArray, [array, element]),
            }
            m.globals.op(Spv::TypeStruct, [block, array]);
            m.decorate_with(array, Decoration::ArrayStride, stride);
            m.decorate(block, Decoration::Block);
            m.decorations.op(Spv::MemberDecorate, [block, 0, Decoration::Offset as u32, 0]);
        })
    }

    /// Declares a variable that is such a block.
    pub(crate) fn block(&mut self, class: StorageClass, element: Ty, stride: u32, length: Option<u32>) -> Id {
        let block = self.block_type(element, stride, length);
        let pointer = self.m.pointer(class, block);
        self.m.variable(class, pointer)
    }

    /// The storage class of a space, and whether its variables are blocks.
    fn class(&self, space: Space) -> (StorageClass, bool) {
        match space {
            Space::Local => (StorageClass::Private, false),
            Space::Shared => {
                (StorageClass::Workgroup, self.reflection.info.features.contains(Features::WORKGROUP_LAYOUT))
            }
            _ => (StorageClass::StorageBuffer, true),
        }
    }

    fn views(&mut self, space: Space) -> &mut Views {
        match space {
            Space::Local => &mut self.resources.local,
            Space::Buffer(index) => &mut self.resources.buffers[index as usize],
            // Device addresses need no variable, and never get here.
            _ => &mut self.resources.shared,
        }
    }

    #[inline(always)]
    fn view(&mut self, Array(space, view): Array) -> (Id, Id) {
        match self.views(space)[view as usize] {
            (0, _) => {
                let declared = (self.declare_view(space, view), self.m.pointer_to(self.class(space).0, view.into()));
                self.views(space)[view as usize] = declared;
                declared
            }
            known => known,
        }
    }

    #[cold]
    fn declare_view(&mut self, space: Space, view: View) -> Id {
        let (reflection, (class, is_block), stride) = (self.reflection, self.class(space), view.bytes());
        let (bytes, name) = match space {
            Space::Local => (reflection.execution.local_bytes, "local"),
            Space::Buffer(index) => {
                let (buffers, variable) = (&reflection.storage_buffers, self.block(class, view.into(), stride, None));
                let buffer = buffers[index as usize];
                self.bind(variable, buffer.binding, format_args!("buffer{index}_{view:?}"));
                self.decorate_access(
                    variable,
                    buffer.access,
                    buffers.len() > 1 || reflection.page_table.is_some() || buffer.views != view.flag(),
                );
                return variable;
            }
            _ => (reflection.execution.shared_bytes, "shared"),
        };
        let (element, length) = (self.m.ty(view.into()), bytes.div_ceil(stride).max(1));
        let ty =
            if is_block { self.block_type(view.into(), stride, Some(length)) } else { self.m.array(element, length) };
        let is_cleared = space == Space::Shared && reflection.info.features.contains(Features::ZERO_WORKGROUP_MEMORY);
        let zeros = is_cleared
            .then(|| self.m.once(Spv::ConstantNull, [ty, 0], |m, id| m.globals.op(Spv::ConstantNull, [ty, id])));
        let pointer = self.m.pointer(class, ty);
        let variable = self.m.initialized(class, pointer, zeros);
        if is_block {
            self.m.decorate(variable, Decoration::Aliased);
        }
        self.annotate(variable, None, format_args!("{name}_{view:?}"));
        variable
    }

    fn private_variable(&mut self, number: u32) -> Id {
        if let Some(&(_, variable)) = self.resources.private.iter().find(|&&(known, _)| known == number) {
            return variable;
        }
        let variable = self.m.private_word(0);
        self.resources.private.push((number, variable));
        variable
    }

    fn table(&mut self, table: Table) -> Id {
        if self.resources.tables[table as usize] == 0 {
            let binding = if table == Table::Pages { self.reflection.page_table } else { self.reflection.directory };
            let variable = self.block(StorageClass::StorageBuffer, Ty::U32, 4, None);
            self.bind(variable, binding.unwrap_or_default(), format_args!("{table:?}"));
            self.m.decorate(variable, Decoration::NonWritable);
            self.resources.tables[table as usize] = variable;
        }
        self.resources.tables[table as usize]
    }

    fn device_pointer(&mut self, view: View, index: Value, high: Value) -> Id {
        let operands = [self.uint(index), self.m.uint(view.bytes().ilog2())];
        let words = [
            self.m.compute(Spv::ShiftLeftLogical, Ty::U32, operands),
            self.uint(high.present().unwrap_or(Value::ZERO)),
        ];
        let address = self.m.compute(Spv::CompositeConstruct, Ty::U32.times(2), words);
        let ty = self.m.pointer_to(StorageClass::PhysicalStorageBuffer, view.into());
        self.m.compute_as(Spv::Bitcast, ty, [address])
    }

    pub(crate) fn memory(&mut self, value: Value) {
        let inst = &self.f[value];
        let [a, b, _] = inst.args;
        let (ty, id) = match inst.op {
            Op::Element if inst.immediate::<Space>() == Space::Device => {
                (Ty::VOID, self.device_pointer(inst.immediate::<Array>().1, a, b))
            }
            Op::Entry => {
                let (ty, operands) = (
                    self.m.pointer_to(StorageClass::StorageBuffer, Ty::U32),
                    [self.table(inst.immediate()), self.m.uint(0), self.uint(a)],
                );
                let pointer = self.m.compute_as(Spv::AccessChain, ty, operands);
                (Ty::U32, self.m.compute(Spv::Load, Ty::U32, [pointer]))
            }
            Op::Element => {
                let Array(space, view) = inst.immediate();
                let ((variable, ty), (_, is_block), index) =
                    (self.view(Array(space, view)), self.class(space), self.uint(a));
                let pointer = match is_block.then(|| self.m.uint(0)) {
                    Some(member) => self.m.compute_as(Spv::AccessChain, ty, [variable, member, index]),
                    None => self.m.compute_as(Spv::AccessChain, ty, [variable, index]),
                };
                (Ty::VOID, pointer)
            }
            Op::ElementWord => {
                let operands = [self.view(inst.immediate()).0, self.uint(a), self.uint(b)];
                let ty = self.m.pointer_to(StorageClass::Private, Ty::U32);
                (Ty::VOID, self.m.compute_as(Spv::AccessChain, ty, operands))
            }
            Op::BufferWords => {
                let (variable, _) = self.view(Array(inst.immediate(), View::U32));
                (Ty::U32, self.m.compute(Spv::ArrayLength, Ty::U32, [variable, 0]))
            }
            Op::Recall => {
                let variable = self.private_variable(inst.imm);
                (Ty::U32, self.m.compute(Spv::Load, Ty::U32, [variable]))
            }
            Op::Remember => {
                let operands = [self.private_variable(inst.imm), self.uint(a)];
                return self.m.body.op(Spv::Store, operands);
            }
            _ => return self.load_or_store(value, a, b.present(), inst.immediate()),
        };
        self.define(value, ty, id);
    }

    fn load_or_store(&mut self, access: Value, pointer: Value, stored: Option<Value>, width: Width) {
        let (space, pointer) = (self.f[pointer].immediate::<Space>(), self.slot(pointer).id);
        let (operands, element) = (self.memory_operands(space, width, stored.is_some()), width.view().into());
        let is_narrow = width.bytes() < 4;
        if let Some(stored) = stored {
            let words = self.words(stored, Ty::U32);
            let stored = if is_narrow { self.m.compute(Spv::UConvert, element, [words]) } else { words };
            return self.m.body.list(Spv::Store, [pointer, stored], operands.words());
        }
        let (ty, id) = (self.m.ty(element), self.m.id());
        self.m.body.list(Spv::Load, [ty, id, pointer], operands.words());
        let (ty, id) = if is_narrow { (Ty::U32, self.m.compute(Spv::UConvert, Ty::U32, [id])) } else { (element, id) };
        self.define(access, ty, id);
    }
}
