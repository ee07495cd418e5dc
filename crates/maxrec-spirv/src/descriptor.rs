//! The variables of textures, samplers and storage images, and how an instruction gets at one.

use maxrec_interface::{Access, Dialect, Features, HandleArray, ImageFormat, NumberType, TextureKind};
use maxrec_ir::{Op, Value};
use rspirv::spirv::{self, Capability, Decoration, Dim, Op as Spv, StorageClass};

use crate::module::Id;
use crate::state::variables::Descriptor;
use crate::ty::Ty;
use crate::writer::Writer;

/// What sets one image type apart from another.
#[derive(Clone, Copy)]
struct Shape {
    kind: TextureKind,
    number: NumberType,
    compare: bool,
    multisample: bool,
    /// The format of a storage image.
    storage: Option<spirv::ImageFormat>,
    has_sampler: bool,
}

fn spirv_format(format: Option<ImageFormat>) -> spirv::ImageFormat {
    format.and_then(|format| spirv::ImageFormat::from_u32(format as u32)).unwrap_or(spirv::ImageFormat::Unknown)
}

impl Writer<'_> {
    pub(crate) fn declare_descriptors(&mut self) {
        let reflection = self.reflection;
        self.resources.textures.clear();
        self.resources.images.clear();
        for (number_in_list, texture) in reflection.textures.iter().enumerate() {
            let (kind, number, compare, multisample) =
                (texture.kind, texture.number, texture.compare, texture.multisample);
            let shape = Shape {
                kind,
                number,
                compare,
                multisample,
                storage: None,
                has_sampler: !texture.separate && kind != TextureKind::Buffer,
            };
            let mut descriptor = self.declare_descriptor(shape, texture.array);
            self.bind(descriptor.variable, texture.binding, format_args!("texture{number_in_list}"));
            descriptor.sampler = texture.sampler.map(|binding| {
                let ty = self.sampler_type();
                let ty = if texture.pooled { self.m.array(ty, reflection.pool_samplers) } else { ty };
                let pointer = self.m.pointer(StorageClass::UniformConstant, ty);
                let variable = self.m.variable(StorageClass::UniformConstant, pointer);
                self.bind(variable, binding, format_args!("sampler{number_in_list}"));
                variable
            });
            self.resources.textures.push(descriptor);
        }
        for (number, image) in reflection.images.iter().enumerate() {
            let storage = Some(spirv_format(image.format));
            let shape = Shape {
                kind: image.kind,
                number: image.number,
                compare: false,
                multisample: false,
                storage,
                has_sampler: false,
            };
            let descriptor = self.declare_descriptor(shape, image.array);
            self.bind(descriptor.variable, image.binding, format_args!("image{number}"));
            self.decorate_access(descriptor.variable, image.access, reflection.images.len() > 1);
            if !image.access.contains(Access::READ) {
                self.m.decorate(descriptor.variable, Decoration::NonReadable);
            }
            self.resources.images.push(descriptor);
        }
    }

    fn sampler_type(&mut self) -> Id {
        self.m.once(Spv::TypeSampler, [0; 2], |m, id| m.globals.op(Spv::TypeSampler, [id]))
    }

    fn sampled_type(&mut self, image: Id) -> Id {
        self.m.once(Spv::TypeSampledImage, [image, 0], |m, id| m.globals.op(Spv::TypeSampledImage, [id, image]))
    }

    fn declare_descriptor(&mut self, shape: Shape, array: Option<HandleArray>) -> Descriptor {
        let Shape { kind, number, compare, multisample, storage, has_sampler } = shape;
        let is_storage = storage.is_some();
        let (dim, capabilities) = match kind {
            TextureKind::Buffer => (Dim::DimBuffer, Some([Capability::SampledBuffer, Capability::ImageBuffer])),
            TextureKind::D1 | TextureKind::D1Array => (Dim::Dim1D, Some([Capability::Sampled1D, Capability::Image1D])),
            TextureKind::D3 => (Dim::Dim3D, None),
            _ => (if kind.is_cube() { Dim::DimCube } else { Dim::Dim2D }, None),
        };
        capabilities.into_iter().for_each(|capabilities| self.m.need(capabilities[usize::from(is_storage)]));
        if self.cx.keeps_to(Dialect::PLANE_COORDINATE_TYPE) && kind == TextureKind::D2Array {
            self.m.ty(Ty::U32.times(2));
        }
        let scalar = if storage == Some(spirv::ImageFormat::R64ui) { Ty::U64 } else { number.into() };
        let (component, format) = (self.m.ty(scalar), storage.unwrap_or(spirv::ImageFormat::Unknown) as u32);
        let operands =
            [dim as u32, compare.into(), kind.is_array().into(), multisample.into(), 1 + u32::from(is_storage), format];
        let key = operands.iter().rfold(0, |key, operand| key << 4 | operand);
        let image_type = self
            .m
            .once(Spv::TypeImage, [component, key], |m, id| m.globals.list(Spv::TypeImage, [id, component], &operands));
        let element_type = if has_sampler { self.sampled_type(image_type) } else { image_type };
        let array = array.filter(|array| array.count > 1);
        let ty = array.map_or(element_type, |array| self.m.array(element_type, array.count));
        let pointer = self.m.pointer(StorageClass::UniformConstant, ty);
        let variable = self.m.variable(StorageClass::UniformConstant, pointer);
        Descriptor {
            variable,
            sampler: None,
            is_array: array.is_some(),
            image_type,
            element_type,
            component: scalar,
            kind,
            multisample,
            is_storage,
        }
    }

    pub(crate) fn descriptor(&self, value: Value) -> Descriptor {
        let inst = &self.f[value];
        (if inst.op == Op::Image { &self.resources.images } else { &self.resources.textures })[inst.imm as usize]
    }

    /// Marks an id that was derived from a descriptor whose index may differ between lanes.
    pub(crate) fn mark_non_uniform(&mut self, descriptor: Value, id: Id) -> Id {
        let is_computed =
            self.f[descriptor].args[..2].iter().any(|&index| !matches!(self.f[index].op, Op::None | Op::Literal))
                && self.descriptor(descriptor).is_array;
        if is_computed && self.reflection.info.features.contains(Features::NON_UNIFORM_INDEXING) {
            let Descriptor { kind, is_storage, .. } = self.descriptor(descriptor);
            self.m.need(match (kind == TextureKind::Buffer, is_storage) {
                (false, false) => Capability::SampledImageArrayNonUniformIndexing,
                (false, true) => Capability::StorageImageArrayNonUniformIndexing,
                (true, false) => Capability::UniformTexelBufferArrayNonUniformIndexing,
                (true, true) => Capability::StorageTexelBufferArrayNonUniformIndexing,
            });
            self.m.decorate(id, Decoration::NonUniform);
        }
        id
    }

    pub(crate) fn load_descriptor(&mut self, descriptor: Value, with_sampler: bool) -> Id {
        let Descriptor { image_type, element_type, sampler, .. } = self.descriptor(descriptor);
        let element = self.m.compute_as(Spv::Load, element_type, [self.slot(descriptor).id]);
        self.mark_non_uniform(descriptor, element);
        if let Some(sampler) = sampler.filter(|_| with_sampler) {
            let (sampler_type, sampled_type) = (self.sampler_type(), self.sampled_type(image_type));
            let pointer = self.f[descriptor].args[2].present().map_or(sampler, |index| {
                let (ty, index) = (self.m.pointer(StorageClass::UniformConstant, sampler_type), self.uint(index));
                let pointer = self.m.compute_as(Spv::AccessChain, ty, [sampler, index]);
                self.mark_non_uniform(descriptor, pointer)
            });
            let sampler = self.m.compute_as(Spv::Load, sampler_type, [pointer]);
            self.mark_non_uniform(descriptor, sampler);
            let joined = self.m.compute_as(Spv::SampledImage, sampled_type, [element, sampler]);
            return self.mark_non_uniform(descriptor, joined);
        }
        if with_sampler || element_type == image_type {
            return element;
        }
        let image = self.m.compute_as(Spv::Image, image_type, [element]);
        self.mark_non_uniform(descriptor, image)
    }

    pub(crate) fn descriptor_pointer(&mut self, value: Value) -> Id {
        let Descriptor { variable, element_type, kind, is_storage, is_array, .. } = self.descriptor(value);
        let Some(element) = self.f[value].args[0].present().filter(|_| is_array) else { return variable };
        if !self.is_literal(element) {
            self.m.need(match (kind == TextureKind::Buffer, is_storage) {
                (false, false) => Capability::SampledImageArrayDynamicIndexing,
                (false, true) => Capability::StorageImageArrayDynamicIndexing,
                (true, false) => Capability::UniformTexelBufferArrayDynamicIndexing,
                (true, true) => Capability::StorageTexelBufferArrayDynamicIndexing,
            });
        }
        let (ty, index) = (self.m.pointer(StorageClass::UniformConstant, element_type), self.uint(element));
        let pointer = self.m.compute_as(Spv::AccessChain, ty, [variable, index]);
        self.mark_non_uniform(value, pointer)
    }
}
