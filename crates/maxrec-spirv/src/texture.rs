//! Reads, writes and queries of textures and storage images.

use maxrec_interface::TextureKind;
use maxrec_ir::{Op, TextureOperands, Value};
use rspirv::spirv::{Capability, ImageOperands, Op as Spv, StorageClass};

use crate::module::Id;
use crate::ty::Ty;
use crate::value::AS_UINT;
use crate::writer::Writer;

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
    pub(crate) fn texture(&mut self, value: Value) {
        let inst = &self.f[value];
        let [a, b, c] = inst.args;
        let (ty, id) = match inst.op {
            Op::Texture | Op::Image => (Ty::VOID, self.descriptor_pointer(value)),
            Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather => return self.read(value),
            Op::Resident => {
                (Ty::BOOL, self.m.compute(Spv::ImageSparseTexelsResident, Ty::BOOL, [self.slot(a).views[AS_UINT]]))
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
                let ty = Ty::U32.times(kind.size_components() as u32);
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
            self.values.slots[value.index()].views[AS_UINT] = code;
        } else {
            self.define(value, ty, result);
        }
    }
}
