//! Scopes, memory semantics and barriers, in GLSL's memory model and in Vulkan's.

use maxrec_interface::{Features, Stage};
use maxrec_ir::{Op, Space, Width};
use rspirv::spirv::{ImageOperands, MemoryAccess, MemorySemantics, Op as Spv, Scope};

use crate::module::Id;
use crate::writer::Writer;

/// The last operands of an access: a mask, an alignment and a scope, as far as they are there.
pub(crate) struct Operands([u32; 3]);

impl Operands {
    pub(crate) fn words(&self) -> &[u32] {
        &self.0[..self.0.iter().take_while(|&&word| word != 0).count()]
    }
}

impl Writer<'_> {
    pub(crate) fn has_vulkan_model(&self) -> bool {
        self.reflection.info.features.contains(Features::VULKAN_MEMORY_MODEL)
    }

    /// The scope of the workgroup, or of all invocations that share buffers.
    pub(crate) fn scope(&mut self, is_workgroup: bool) -> Id {
        let widest = if self.has_vulkan_model() { Scope::QueueFamily } else { Scope::Device };
        self.m.uint(if is_workgroup { Scope::Workgroup } else { widest } as u32)
    }

    /// Every access to memory that others can reach is ordered by barriers, as on Maxwell.
    pub(crate) fn memory_operands(&mut self, space: Space, width: Width, is_store: bool) -> Operands {
        let (mut mask, is_ordered) = (MemoryAccess::empty(), space != Space::Local && self.has_vulkan_model());
        let shown = if is_store { MemoryAccess::MAKE_POINTER_AVAILABLE } else { MemoryAccess::MAKE_POINTER_VISIBLE };
        mask.set(MemoryAccess::VOLATILE, width.is_coherent());
        mask.set(MemoryAccess::ALIGNED, space == Space::Device);
        mask.set(MemoryAccess::NON_PRIVATE_POINTER, is_ordered);
        mask.set(shown, is_ordered && width.is_coherent());
        let scope = if mask.contains(shown) { self.scope(false) } else { 0 };
        Operands(if space == Space::Device { [mask.bits(), width.bytes(), scope] } else { [mask.bits(), scope, 0] })
    }

    pub(crate) fn texel_operands(&mut self, is_coherent: bool, is_store: bool) -> Operands {
        let shown = if is_store { ImageOperands::MAKE_TEXEL_AVAILABLE } else { ImageOperands::MAKE_TEXEL_VISIBLE };
        let coherent = ImageOperands::NON_PRIVATE_TEXEL | ImageOperands::VOLATILE_TEXEL | shown;
        Operands(match (self.has_vulkan_model(), is_coherent) {
            (false, _) => [0; 3],
            (true, false) => [ImageOperands::NON_PRIVATE_TEXEL.bits(), 0, 0],
            (true, true) => [coherent.bits(), self.scope(false), 0],
        })
    }

    pub(crate) fn barrier(&mut self, op: Op, scope: maxrec_ir::Scope) {
        let (is_compute, has_model) = (self.reflection.stage == Stage::Compute, self.has_vulkan_model());
        let orders_patch = op == Op::Barrier && !is_compute;
        let mut semantics = MemorySemantics::ACQUIRE_RELEASE;
        semantics.set(MemorySemantics::WORKGROUP_MEMORY, is_compute);
        semantics.set(MemorySemantics::OUTPUT_MEMORY, orders_patch);
        semantics.set(MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE, has_model);
        let global = MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY;
        semantics.set(global, op == Op::Fence || self.reflection.info.writes_memory);
        let (scope, semantics) = match orders_patch && !has_model {
            // In GLSL's model, the barrier alone orders a patch's outputs.
            true => (self.m.uint(Scope::Invocation as u32), self.m.uint(0)),
            false => (
                self.scope(orders_patch || is_compute && scope == maxrec_ir::Scope::Workgroup),
                self.m.uint(semantics.bits()),
            ),
        };
        if op == Op::Barrier {
            let workgroup = self.scope(true);
            self.m.body.op(Spv::ControlBarrier, [workgroup, scope, semantics]);
        } else {
            self.m.body.op(Spv::MemoryBarrier, [scope, semantics]);
        }
    }
}
