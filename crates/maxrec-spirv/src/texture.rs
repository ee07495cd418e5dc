//! Textures and storage images.

use maxrec_interface::{Access, Features, HandleArray, ImageFormat, NumberType, TextureKind};
use maxrec_ir::{Op, TextureOperands, Value};
use rspirv::spirv::{self, Capability, Decoration, Dim, ImageOperands, Op as Spv, StorageClass};

use crate::Writer;
use crate::module::Id;
use crate::types::Ty;

/// A declared texture or image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Descriptor {
    variable: Id,
    image_type: Id,
    /// What the variable holds, or holds an array of: the image, or the image with its sampler.
    element_type: Id,
    /// The variable of its sampler, if that is apart.
    sampler: Option<Id>,
    is_array: bool,
    component: Ty,
    kind: TextureKind,
    multisample: bool,
    is_storage: bool,
}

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

/// The opcode of a read: plain, with a depth comparison, sparse, and sparse with a comparison.
fn read_opcodes(op: Op) -> [Spv; 4] {
    use Spv::*;
    match op {
        Op::Sample => [
            ImageSampleImplicitLod,
            ImageSampleDrefImplicitLod,
            ImageSparseSampleImplicitLod,
            ImageSparseSampleDrefImplicitLod,
        ],
        Op::SampleLevel => [
            ImageSampleExplicitLod,
            ImageSampleDrefExplicitLod,
            ImageSparseSampleExplicitLod,
            ImageSparseSampleDrefExplicitLod,
        ],
        Op::Gather => [ImageGather, ImageDrefGather, ImageSparseGather, ImageSparseDrefGather],
        _ => [ImageFetch, ImageFetch, ImageSparseFetch, ImageSparseFetch],
    }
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
        if self.profile.portable && kind == TextureKind::D2Array {
            // naga takes the layer off integer coordinates, and panics unless the type of the rest is declared.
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

    fn descriptor(&self, value: Value) -> Descriptor {
        let inst = &self.f[value];
        (if inst.op == Op::Image { &self.resources.images } else { &self.resources.textures })[inst.imm as usize]
    }

    /// Marks an id that was derived from a descriptor whose index may differ between lanes.
    fn mark_non_uniform(&mut self, descriptor: Value, id: Id) -> Id {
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

    fn load_descriptor(&mut self, descriptor: Value, with_sampler: bool) -> Id {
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

    pub(crate) fn texture(&mut self, value: Value) {
        let inst = &self.f[value];
        let [a, b, c] = inst.args;
        let (ty, id) = match inst.op {
            Op::Texture | Op::Image => (Ty::VOID, self.descriptor_pointer(value)),
            Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather => return self.read(value),
            Op::Resident => {
                (Ty::BOOL, self.m.compute(Spv::ImageSparseTexelsResident, Ty::BOOL, [self.slot(a).views[0]]))
            }
            Op::TexelPointer => {
                let operands = [self.slot(a).id, self.words(b, Ty::U32), self.m.uint(0)];
                let ty = self.m.pointer_to(StorageClass::Image, self.descriptor(a).component);
                let pointer = self.m.compute_as(Spv::ImageTexelPointer, ty, operands);
                (Ty::VOID, self.mark_non_uniform(a, pointer))
            }
            Op::ImageLoad => {
                let (ty, more) =
                    (self.descriptor(a).component.times(4), self.texel_operands(inst.imm & Op::COHERENT != 0, false));
                let (image, coordinates, type_id, id) =
                    (self.load_descriptor(a, false), self.words(b, Ty::U32), self.m.ty(ty), self.m.id());
                self.m.body.list(Spv::ImageRead, [type_id, id, image, coordinates], more.words());
                (ty, id)
            }
            Op::ImageStore => {
                let (ty, more) =
                    (self.descriptor(a).component, self.texel_operands(inst.imm & Op::COHERENT != 0, true));
                let operands = [self.load_descriptor(a, false), self.words(b, Ty::U32), self.words(c, ty)];
                return self.m.body.list(Spv::ImageWrite, operands, more.words());
            }
            _ => self.query(inst.op, a, b, inst.imm),
        };
        self.define(value, ty, id);
    }

    fn descriptor_pointer(&mut self, value: Value) -> Id {
        let Descriptor { variable, element_type, kind, is_storage, is_array, .. } = self.descriptor(value);
        let Some(element) = self.f[value].args[0].present().filter(|_| is_array) else { return variable };
        if !self.is_literal(element) && kind != TextureKind::Buffer {
            let capabilities =
                [Capability::SampledImageArrayDynamicIndexing, Capability::StorageImageArrayDynamicIndexing];
            self.m.need(capabilities[usize::from(is_storage)]);
        }
        let (ty, index) = (self.m.pointer(StorageClass::UniformConstant, element_type), self.uint(element));
        let pointer = self.m.compute_as(Spv::AccessChain, ty, [variable, index]);
        self.mark_non_uniform(value, pointer)
    }

    fn query(&mut self, op: Op, texture: Value, operand: Value, axis: u32) -> (Ty, Id) {
        self.m.need(Capability::ImageQuery);
        let (kind, image) = (self.descriptor(texture).kind, self.load_descriptor(texture, op == Op::QueryLevel));
        match op {
            Op::QueryLevel => {
                let (ty, coordinates) = (Ty::F32.times(2), self.words(operand, Ty::F32));
                (ty, self.m.compute(Spv::ImageQueryLod, ty, [image, coordinates]))
            }
            Op::QueryLevels => (Ty::U32, self.m.compute(Spv::ImageQueryLevels, Ty::U32, [image])),
            Op::QuerySamples => (Ty::U32, self.m.compute(Spv::ImageQuerySamples, Ty::U32, [image])),
            _ => {
                let ty =
                    Ty::U32.times(kind.dimensions() as u32 - u32::from(kind.is_cube()) + u32::from(kind.is_array()));
                let size = match operand.present().map(|level| self.uint(level)) {
                    Some(level) => self.m.compute(Spv::ImageQuerySizeLod, ty, [image, level]),
                    None => self.m.compute(Spv::ImageQuerySize, ty, [image]),
                };
                (
                    Ty::U32,
                    if ty == Ty::U32 { size } else { self.m.compute(Spv::CompositeExtract, Ty::U32, [size, axis]) },
                )
            }
        }
    }

    fn read(&mut self, value: Value) {
        let inst = &self.f[value];
        let given = TextureOperands::from_list(self.f.operands(value));
        let (descriptor, is_fetch) = (self.descriptor(given.texture), inst.op == Op::Fetch);
        let number = if is_fetch { Ty::U32 } else { Ty::F32 };
        let (mut words, mut length) = ([0; 10], 2);
        words[0] = self.load_descriptor(given.texture, !is_fetch);
        words[1] = self.words(given.coordinates, number);
        let compares = given.reference != Value::NONE;
        if compares || inst.op == Op::Gather {
            words[2] = if compares { self.float(given.reference) } else { self.m.uint(inst.imm & 3) };
            length += 1;
        }

        let level = match inst.op {
            Op::Sample => ImageOperands::BIAS,
            _ if descriptor.multisample => ImageOperands::SAMPLE,
            _ => ImageOperands::LOD,
        };
        let offset = if self.is_literal(given.offset) { ImageOperands::CONST_OFFSET } else { ImageOperands::OFFSET };
        let optional = [
            (level, if descriptor.kind == TextureKind::Buffer { Value::NONE } else { given.level }, number),
            (ImageOperands::GRAD, given.ddx, Ty::F32),
            (ImageOperands::GRAD, given.ddy, Ty::F32),
            (offset, given.offset, Ty::I32),
            (ImageOperands::MIN_LOD, given.min_level, Ty::F32),
        ];
        let mask = length;
        for (flag, operand, ty) in optional.into_iter().filter(|&(_, operand, _)| operand != Value::NONE) {
            length = length.max(mask + 1) + 1;
            words[mask] |= flag.bits();
            words[length - 1] = self.words(operand, ty);
        }

        let is_sparse = inst.imm & Op::SPARSE != 0;
        let op = read_opcodes(inst.op)[usize::from(compares) + 2 * usize::from(is_sparse)];
        let ty = if compares && inst.op != Op::Gather { Ty::F32 } else { descriptor.component.times(4) };
        let result_type = if is_sparse { self.m.pair(Ty::U32, ty) } else { self.m.ty(ty) };
        let result = self.m.compute_list(op, result_type, &words[..length]);
        if is_sparse {
            let code = self.m.compute(Spv::CompositeExtract, Ty::U32, [result, 0]);
            let texel = self.m.compute(Spv::CompositeExtract, ty, [result, 1]);
            self.define(value, ty, texel);
            self.values.slots[value.index()].views[0] = code;
        } else {
            self.define(value, ty, result);
        }
    }
}
