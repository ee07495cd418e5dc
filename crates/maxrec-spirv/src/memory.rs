//! Constant buffers, storage buffers, local and shared memory, atomics and barriers.

use maxrec_interface::{Access, Binding, CONSTANT_SLOTS, ConstantWord, Error, ErrorKind, Features, Stage};
use maxrec_ir::{AtomicOp, Op, Space, Value, Width};
use rspirv::spirv::{Decoration, MemoryAccess, MemorySemantics, Op as Spv, Scope, StorageClass};

use crate::module::Id;
use crate::texture::Descriptor;
use crate::types::Ty;
use crate::{Writer, port};

/// The variables of one module. Each memory has a view of words and one of 64-bit integers, declared at first use.
#[derive(Debug, Default)]
pub(crate) struct Resources {
    constant_buffers: [Id; CONSTANT_SLOTS as usize],
    constant_pointer: Id,
    local: [Id; 2],
    shared: [Id; 2],
    buffers: Vec<[Id; 2]>,
    pub(crate) textures: Vec<Descriptor>,
    pub(crate) images: Vec<Descriptor>,
    pub(crate) ports: port::Variables,
}

const VIEWS: [(Ty, u32); 2] = [(Ty::U32, 4), (Ty::U64, 8)];

fn atomic_opcode(op: AtomicOp) -> Spv {
    match op {
        AtomicOp::Add => Spv::AtomicIAdd,
        AtomicOp::UMin => Spv::AtomicUMin,
        AtomicOp::UMax => Spv::AtomicUMax,
        AtomicOp::SMin => Spv::AtomicSMin,
        AtomicOp::SMax => Spv::AtomicSMax,
        AtomicOp::And => Spv::AtomicAnd,
        AtomicOp::Or => Spv::AtomicOr,
        AtomicOp::Xor => Spv::AtomicXor,
        AtomicOp::Exchange => Spv::AtomicExchange,
        _ => Spv::AtomicCompareExchange,
    }
}

impl Writer<'_> {
    /// Graphics programs mostly read floats from constant memory, and compute programs addresses and counts.
    fn constant_type(&self) -> Ty {
        if self.reflection.stage == Stage::Compute { Ty::U32 } else { Ty::F32 }
    }

    pub(crate) fn declare_resources(&mut self) -> Result<(), Error> {
        let (reflection, program) = (self.reflection, &self.f.program);
        let counts = (reflection.storage_buffers.len(), reflection.textures.len(), reflection.images.len());
        if counts != (program.storage_buffers.len(), program.textures.len(), program.images.len()) {
            return Err(ErrorKind::BadRequest("the reflection is that of another function").into());
        }
        let resources = &mut self.resources;
        (resources.local, resources.shared) = Default::default();
        resources.ports.clear();
        resources.buffers.clear();
        resources.buffers.resize(reflection.storage_buffers.len(), [0; 2]);
        let component = self.constant_type();
        for buffer in reflection.constant_buffers.iter().filter(|buffer| buffer.slot < CONSTANT_SLOTS) {
            let variable = self.block(StorageClass::Uniform, component.times(4), 16, Some(buffer.bytes / 16));
            self.bind(variable, buffer.binding);
            self.resources.constant_buffers[usize::from(buffer.slot)] = variable;
            self.resources.constant_pointer = self.m.pointer_to(StorageClass::Uniform, component);
        }
        self.declare_descriptors();
        Ok(())
    }

    pub(crate) fn bind(&mut self, variable: Id, binding: Binding) {
        self.m.decorate_with(variable, Decoration::DescriptorSet, binding.set);
        self.m.decorate_with(variable, Decoration::Binding, binding.binding);
    }

    /// Tells the driver what is not done to a resource, and whether a guest could have bound its memory twice.
    pub(crate) fn decorate_access(&mut self, variable: Id, access: Access, may_alias: bool) {
        let decorations = [
            (!access.contains(Access::WRITE), Decoration::NonWritable),
            (access.contains(Access::COHERENT), Decoration::Coherent),
            (may_alias && self.reflection.info.writes_memory, Decoration::Aliased),
        ];
        decorations
            .into_iter()
            .filter(|&(applies, _)| applies)
            .for_each(|(_, decoration)| self.m.decorate(variable, decoration));
    }

    /// Declares a variable that is a block of one array, which has no length if it ends with its buffer.
    fn block(&mut self, class: StorageClass, element: Ty, stride: u32, length: Option<u32>) -> Id {
        let (element, length) = (self.m.ty(element), length.map(|length| self.m.uint(length)));
        let block = self.m.once(Spv::TypeRuntimeArray, [element, length.unwrap_or(0)], |m, block| {
            let array = m.id();
            match length {
                Some(length) => m.globals.op(Spv::TypeArray, [array, element, length]),
                None => m.globals.op(Spv::TypeRuntimeArray, [array, element]),
            }
            m.globals.op(Spv::TypeStruct, [block, array]);
            m.decorate_with(array, Decoration::ArrayStride, stride);
            m.decorate(block, Decoration::Block);
            m.decorations.op(Spv::MemberDecorate, [block, 0, Decoration::Offset as u32, 0]);
        });
        let pointer = self.m.pointer(class, block);
        self.m.variable(class, pointer)
    }

    /// A view of a space: its variable, its storage class, and whether it is a block.
    fn view(&mut self, space: Space, view: usize) -> (Id, StorageClass, bool) {
        let has_layout = self.reflection.info.features.contains(Features::WORKGROUP_LAYOUT);
        let execution = &self.reflection.execution;
        let (class, is_block, bytes) = match space {
            Space::Local => (StorageClass::Private, false, Some(execution.local_bytes)),
            Space::Shared => (StorageClass::Workgroup, has_layout, Some(execution.shared_bytes)),
            Space::Buffer(_) => (StorageClass::StorageBuffer, true, None),
        };
        if self.views(space)[view] == 0 {
            let (element, stride) = VIEWS[view];
            let length = bytes.map(|bytes| bytes.div_ceil(stride).max(1));
            self.views(space)[view] = self.declare_view(space, class, is_block, (element, stride, length));
        }
        (self.views(space)[view], class, is_block)
    }

    fn views(&mut self, space: Space) -> &mut [Id; 2] {
        match space {
            Space::Local => &mut self.resources.local,
            Space::Shared => &mut self.resources.shared,
            Space::Buffer(index) => &mut self.resources.buffers[index as usize],
        }
    }

    #[cold]
    fn declare_view(&mut self, space: Space, class: StorageClass, is_block: bool, array: (Ty, u32, Option<u32>)) -> Id {
        let (element, stride, length) = array;
        if !is_block {
            let element = self.m.ty(element);
            let array = self.m.array(element, length.unwrap_or(1));
            let pointer = self.m.pointer(class, array);
            return self.m.variable(class, pointer);
        }
        let variable = self.block(class, element, stride, length);
        if let Space::Buffer(index) = space {
            let buffers = &self.reflection.storage_buffers;
            let has_two_views = self.reflection.info.features.contains(Features::BUFFER_INT64_ATOMICS);
            self.bind(variable, buffers[index as usize].binding);
            self.decorate_access(variable, buffers[index as usize].access, buffers.len() > 1 || has_two_views);
        } else {
            self.m.decorate(variable, Decoration::Aliased);
        }
        variable
    }

    pub(crate) fn memory(&mut self, value: Value) {
        let inst = &self.f[value];
        let [a, b, _] = inst.args;
        let volatile = inst.immediate::<Width>().is_coherent().then_some(MemoryAccess::VOLATILE.bits());
        let (ty, id) = match inst.op {
            Op::Constant => {
                let ConstantWord { slot, offset } = inst.immediate();
                let indices = [self.m.uint(offset / 16), self.m.uint(offset / 4 % 4)];
                self.constant(slot.into(), indices)
            }
            Op::ConstantRow => {
                let indices = [self.uint(a), self.uint(b)];
                self.constant(inst.imm as usize, indices)
            }
            Op::WordPointer | Op::LongPointer => {
                let view = usize::from(inst.op == Op::LongPointer);
                let (variable, class, is_block) = self.view(inst.immediate(), view);
                let (ty, index) = (self.m.pointer_to(class, VIEWS[view].0), self.uint(a));
                let pointer = match is_block.then(|| self.m.uint(0)) {
                    Some(member) => self.m.compute_as(Spv::AccessChain, ty, [variable, member, index]),
                    None => self.m.compute_as(Spv::AccessChain, ty, [variable, index]),
                };
                (Ty::VOID, pointer)
            }
            Op::BufferWords => {
                let (variable, ..) = self.view(inst.immediate(), 0);
                (Ty::U32, self.m.compute(Spv::ArrayLength, Ty::U32, [variable, 0]))
            }
            Op::Load => match volatile {
                Some(volatile) => (Ty::U32, self.m.compute(Spv::Load, Ty::U32, [self.slot(a).id, volatile])),
                None => (Ty::U32, self.m.compute(Spv::Load, Ty::U32, [self.slot(a).id])),
            },
            Op::Store => {
                let operands = [self.slot(a).id, self.uint(b)];
                return self.m.body.list(Spv::Store, operands, volatile.as_slice());
            }
            Op::Atomic | Op::LongAtomic => self.atomic(value),
            _ => return self.barrier(inst.op, inst.immediate()),
        };
        self.define(value, ty, id);
    }

    fn constant(&mut self, slot: usize, [row, column]: [Id; 2]) -> (Ty, Id) {
        let (ty, member) = (self.constant_type(), self.m.uint(0));
        let operands = [self.resources.constant_buffers[slot], member, row, column];
        let pointer = self.m.compute_as(Spv::AccessChain, self.resources.constant_pointer, operands);
        (ty, self.m.compute(Spv::Load, ty, [pointer]))
    }

    fn atomic(&mut self, value: Value) -> (Ty, Id) {
        let inst = &self.f[value];
        let ([pointer, stored, expected], op) = (inst.args, atomic_opcode(inst.immediate()));
        let is_shared = self.f[pointer].op != Op::TexelPointer && self.f[pointer].immediate::<Space>() == Space::Shared;
        let scope = self.m.uint(if is_shared { Scope::Workgroup } else { Scope::Device } as u32);
        let (pointer, relaxed) = (self.slot(pointer).id, self.m.uint(0));
        let ty = if inst.op == Op::Atomic { Ty::U32 } else { Ty::U64 };
        let mut operand = |value: Value| {
            let words = self.words(value, Ty::U32);
            if ty == Ty::U32 { words } else { self.m.compute(Spv::Bitcast, ty, [words]) }
        };
        let stored = operand(stored);
        let old = match expected.present().map(operand) {
            Some(expected) => self.m.compute(op, ty, [pointer, scope, relaxed, relaxed, stored, expected]),
            None => self.m.compute(op, ty, [pointer, scope, relaxed, stored]),
        };
        if ty == Ty::U32 {
            (ty, old)
        } else {
            (Ty::U32.times(2), self.m.compute(Spv::Bitcast, Ty::U32.times(2), [old]))
        }
    }

    fn barrier(&mut self, op: Op, scope: maxrec_ir::Scope) {
        let is_compute = self.reflection.stage == Stage::Compute;
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, is_compute);
        let global = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        semantics.set(global, op == Op::Fence || self.reflection.info.writes_memory);
        let (scope, semantics) = match (op, is_compute) {
            // This is how Vulkan orders a patch's outputs.
            (Op::Barrier, false) => (Scope::Invocation, 0),
            (_, true) if scope == maxrec_ir::Scope::Workgroup => (Scope::Workgroup, semantics.bits()),
            _ => (Scope::Device, semantics.bits()),
        };
        let [scope, semantics] = [scope as u32, semantics].map(|value| self.m.uint(value));
        if op == Op::Barrier {
            let workgroup = self.m.uint(Scope::Workgroup as u32);
            self.m.body.op(Spv::ControlBarrier, [workgroup, scope, semantics]);
        } else {
            self.m.body.op(Spv::MemoryBarrier, [scope, semantics]);
        }
    }
}
