//! What a program does with its buffers, textures and images, and the features that this needs.

use maxrec_interface::{
    Access, ApproximationKind, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantBuffer, Features, HandleArray,
    ImageFormat, Scaling, Stage, TextureKind,
};
use maxrec_ir::{Array, Inst, Op, Space, Value};
use smallvec::SmallVec;

use super::collector::Collector;

fn features_of(format: ImageFormat) -> Features {
    match format {
        ImageFormat::R64Uint => Features::INT64 | Features::IMAGE_INT64_ATOMICS,
        _ if format.is_extended() => Features::IMAGE_EXTENDED_FORMATS,
        _ => Features::empty(),
    }
}

impl Collector<'_> {
    pub(super) fn view(&mut self, Array(space, view): Array) {
        self.need(view.features(space));
        match space {
            Space::Device => self.need(Features::DEVICE_ADDRESSES),
            Space::Shared => self.reflection.info.shared_views |= view.flag(),
            Space::Buffer(index) => {
                let views = &mut self.reflection.storage_buffers[index as usize].views;
                *views |= view.flag();
                let has_several = *views != view.flag();
                self.need_if(has_several, Features::BUFFER_ALIASING);
            }
            _ => {}
        }
    }

    /// Notes a use of a texture or an image whose meaning depends on its size.
    pub(super) fn counts_texels(&mut self, descriptor: Value) {
        let (Inst { op, imm: number, .. }, reflection) = (self.function[descriptor], &mut self.reflection);
        let (kind, scaling) = match op {
            Op::Image => reflection.images.get_mut(number as usize).map(|it| (it.kind, &mut it.scaling)),
            _ => reflection.textures.get_mut(number as usize).map(|it| (it.kind, &mut it.scaling)),
        }
        .unzip();
        if let Some(scaling) = scaling {
            let needed =
                if kind.is_some_and(TextureKind::is_scalable) { Scaling::NeedsScale } else { Scaling::Unscalable };
            *scaling = needed.max(*scaling);
        }
    }

    pub(super) fn descriptor(&mut self, inst: &Inst, kind: TextureKind, array: Option<HandleArray>) {
        let is_fixed = |operand: &Value| matches!(self.function[*operand].op, Op::None | Op::Literal);
        if array.is_none_or(|array| array.count == 1) || inst.args[..2].iter().all(is_fixed) {
            return;
        }
        self.need(Features::DYNAMIC_INDEXING | self.cx.available(Features::NON_UNIFORM_INDEXING));
        // `DYNAMIC_INDEXING` does not cover texel buffers.
        self.need_if(kind == TextureKind::Buffer, Features::NON_UNIFORM_INDEXING);
        if !self.cx.has(Features::NON_UNIFORM_INDEXING) {
            self.approximate_without(Features::NON_UNIFORM_INDEXING, ApproximationKind::UniformIndex, inst.address);
        }
    }

    /// Notes an access through a pointer, or to an image.
    pub(super) fn access(&mut self, target: Value, access: Access) {
        let target = &self.function[target];
        let target = if target.op == Op::TexelPointer { &self.function[target.args[0]] } else { target };
        if target.op == Op::Image {
            let image = &mut self.reflection.images[target.imm as usize];
            image.access |= access;
            match image.format {
                None if access.contains(Access::WRITE) => self.need(Features::IMAGE_WRITE_WITHOUT_FORMAT),
                None => self.need(Features::IMAGE_READ_WITHOUT_FORMAT),
                Some(format) => self.need(features_of(format)),
            }
        } else if let Space::Buffer(index) = target.immediate() {
            self.reflection.storage_buffers[index as usize].access |= access;
        } else if target.immediate::<Space>() != Space::Device {
            return;
        }
        if access.contains(Access::WRITE) {
            self.reflection.info.writes_memory = true;
            match self.reflection.stage {
                Stage::Compute => {}
                Stage::Fragment => self.need(Features::FRAGMENT_STORES),
                _ => self.need(Features::VERTEX_STORES),
            }
        }
    }

    /// A module declares a texture or an image even if all its uses have been removed since it was traced.
    pub(super) fn declare_descriptors(&mut self) {
        let program = &self.function.program;
        program.images.iter().filter_map(|image| image.format).for_each(|format| self.need(features_of(format)));
        self.need_if(program.textures.iter().any(|it| it.kind == TextureKind::CubeArray), Features::CUBE_ARRAY);
    }

    pub(super) fn list_constant_buffers(&mut self) {
        let mut buffers = SmallVec::<[_; CONSTANT_SLOTS as usize]>::new();
        for (slot, end) in (0..).zip(self.constant_ends) {
            let indexed = self.indexed_slots >> slot & 1 != 0;
            if indexed || end > 0 {
                let mut buffer = ConstantBuffer::default();
                (buffer.slot, buffer.indexed) = (slot, indexed);
                buffer.bytes = if indexed { CONSTANT_BUFFER_BYTES } else { end.next_multiple_of(16) };
                buffers.push(buffer);
            }
        }
        self.reflection.constant_buffers = buffers.to_vec();
    }
}
