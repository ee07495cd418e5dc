//! Reads, writes and queries of textures and images.

use maxrec_interface::{ErrorKind, Features, Texture, TextureKind};
use maxrec_ir::{Op, TextureOperands, Value};

use super::builder::Builder;
use crate::Target;
use crate::declare::sampler_type;
use crate::graph::{Class, Id, Ids, Kind};
use crate::ty::Scalar;

fn inexpressible(reason: &'static str) -> ErrorKind {
    ErrorKind::Unsupported { instruction: "texture instruction", reason }
}

impl Builder<'_, '_> {
    /// A sampler or an image, or one element of an array of them.
    pub(super) fn descriptor(&mut self, value: Value, needs_sampler: bool) -> Result<Id, ErrorKind> {
        let (inst, reflection) = (self.f[value], self.globals.reflection);
        if inst.args[1] != Value::NONE && self.globals.target() != Target::Vulkan {
            return Err(inexpressible("its handle cannot be traced, and only Vulkan's GLSL can index a bindless heap"));
        }
        let (name, is_array) = self.globals.descriptor(inst.op, inst.imm as usize);
        let descriptor = self.array_element(name, inst.args[0].present().or(Some(Value::ZERO)).filter(|_| is_array));
        let Some(texture) =
            reflection.textures.get(inst.imm as usize).filter(|it| inst.op == Op::Texture && it.separate)
        else {
            return Ok(descriptor);
        };
        if !needs_sampler || texture.sampler.is_none() {
            self.globals.require("GL_EXT_samplerless_texture_functions");
            return Ok(descriptor);
        }
        let name = self.globals.separate_sampler(inst.imm as usize);
        let sampler = self.array_element(name, inst.args[2].present());
        let joined =
            self.g.call(sampler_type(texture, "sampler"), Scalar::Opaque, &[descriptor, sampler], Class::Cheap);
        Ok(self.non_uniform(joined))
    }

    fn array_element(&mut self, name: String, index: Option<Value>) -> Id {
        let array = self.g.name(name, Scalar::Opaque);
        let Some(index) = index.map(|index| self.index(index)) else { return array };
        let index = if self.g[index].is_literal() { index } else { self.non_uniform(index) };
        self.g.add(Kind::Index, Scalar::Opaque, &[array, index], Class::Cheap)
    }

    fn non_uniform(&mut self, node: Id) -> Id {
        let features = self.globals.reflection.info.features;
        if self.globals.target() != Target::Vulkan || !features.contains(Features::NON_UNIFORM_INDEXING) {
            return node;
        }
        self.globals.require("GL_EXT_nonuniform_qualifier");
        self.g.call("nonuniformEXT", self.g[node].ty, &[node], Class::Cheap)
    }

    pub(super) fn texture(&mut self, value: Value) -> Result<Option<Id>, ErrorKind> {
        let (inst, reflection, operands) = (self.f[value], self.globals.reflection, self.f.operands(value));
        let number = self.f[operands[0]].imm as usize;
        let needs_sampler = matches!(inst.op, Op::Sample | Op::SampleLevel | Op::Gather | Op::QueryLevel);
        let descriptor = self.descriptor(operands[0], needs_sampler)?;
        if matches!(inst.op, Op::ImageLoad | Op::ImageStore) {
            let (texel, place) = (Scalar::from(reflection.images[number].number), self.words(operands[1], Scalar::Int));
            if inst.op == Op::ImageLoad {
                return Ok(Some(self.g.call("imageLoad", texel.times(4), &[descriptor, place], Class::Pinned)));
            }
            let texel = self.words(operands[2], texel);
            let store = self.g.call("imageStore", Scalar::Opaque, &[descriptor, place, texel], Class::Pinned);
            return Ok(Some(self.evaluate(store)));
        }

        let texture = &reflection.textures[number];
        Ok(Some(match inst.op {
            Op::QueryLevel => {
                let place = self.words(operands[1], Scalar::Float);
                self.g.call("textureQueryLod", Scalar::Float.times(2), &[descriptor, place], Class::Pinned)
            }
            Op::QueryLevels => self.g.call("textureQueryLevels", Scalar::Int, &[descriptor], Class::Pure),
            Op::QuerySamples => self.g.call("textureSamples", Scalar::Int, &[descriptor], Class::Pure),
            Op::QuerySize => {
                let (kind, level) = (texture.kind, operands[1].present().map(|level| self.word(level, Scalar::Int)));
                let ty = Scalar::Int.times(kind.size_components());
                let size = self.g.call(
                    "textureSize",
                    ty,
                    &[descriptor].into_iter().chain(level).collect::<Ids>(),
                    Class::Pure,
                );
                self.g.swizzle(size, &[inst.imm as u8])
            }
            _ => self.read(value, descriptor, texture)?,
        }))
    }

    /// The coordinates, and the reference if that is an argument of its own.
    fn coordinates(&mut self, op: Op, given: &TextureOperands) -> Ids {
        let scalar = if op == Op::Fetch { Scalar::Int } else { Scalar::Float };
        let mut parts = self.parts(given.coordinates, scalar);
        let mut reference = given.reference.present().map(|reference| self.word(reference, Scalar::Float));
        if let Some(reference) = reference.take_if(|_| op != Op::Gather && parts.len() < 4) {
            parts.resize(parts.len().max(2), self.g.literal(Scalar::Float, 0u32));
            parts.push(reference);
        }
        [self.g.construct(&parts)].into_iter().chain(reference).collect()
    }

    fn read(&mut self, value: Value, sampler: Id, texture: &Texture) -> Result<Id, ErrorKind> {
        let (inst, given) = (self.f[value], TextureOperands::from_list(self.f.operands(value)));
        let mut arguments = Ids::from_slice(&[sampler]);
        arguments.extend(self.coordinates(inst.op, &given));
        let (kind, compares) = (texture.kind, given.reference != Value::NONE);
        // Core GLSL has no bias and no level for these.
        let is_wide_shadow =
            compares && matches!(kind, TextureKind::D2Array | TextureKind::Cube | TextureKind::CubeArray);
        let (mut last, mut needs_extension) = (None, false);
        let name = match inst.op {
            Op::Fetch => {
                arguments.extend((kind != TextureKind::Buffer).then(|| self.word(given.level, Scalar::Int)));
                "texelFetch"
            }
            Op::Gather => {
                last = (!compares && inst.imm & 3 != 0).then(|| self.g.literal(Scalar::Int, inst.imm & 3));
                "textureGather"
            }
            Op::Sample => {
                last = given.level.present().map(|bias| self.word(bias, Scalar::Float));
                needs_extension = is_wide_shadow && kind != TextureKind::Cube && last.is_some();
                "texture"
            }
            _ if given.ddx != Value::NONE && compares && kind == TextureKind::CubeArray => {
                return Err(inexpressible("GLSL has no gradients for a comparison with an array of cubes"));
            }
            _ if given.ddx != Value::NONE => {
                arguments.extend([given.ddx, given.ddy].map(|gradient| self.words(gradient, Scalar::Float)));
                "textureGrad"
            }
            _ if is_wide_shadow && given.level == Value::ZERO && kind != TextureKind::CubeArray => {
                let zeros = vec![self.g.literal(Scalar::Float, 0u32); kind.dimensions()];
                arguments.extend([0; 2].map(|_| self.g.construct(&zeros)));
                "textureGrad"
            }
            _ => {
                arguments.push(self.word(given.level, Scalar::Float));
                needs_extension = is_wide_shadow;
                "textureLod"
            }
        };
        if needs_extension {
            self.globals.require("GL_EXT_texture_shadow_lod");
        }
        let offset = given.offset.present().map(|offset| self.words(offset, Scalar::Int));
        arguments.extend(offset.into_iter().chain(last));
        let ty = if compares && inst.op != Op::Gather {
            Scalar::Float.into()
        } else {
            Scalar::from(texture.number).times(4)
        };
        Ok(self.g.call(
            format!("{name}{}", if offset.is_some() { "Offset" } else { "" }),
            ty,
            &arguments,
            Class::Pinned,
        ))
    }
}
