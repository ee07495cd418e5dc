//! Compiles a case's GLSL for Vulkan, and finds the descriptors that it needs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use maxrec::{
    Binding, ConstantBuffer, HandleArray, Image, Reflection, StorageBuffer, Texture, TextureKind, Translation,
};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, Dim, Op, StorageClass};

/// Our translations with the originals' words and descriptors, unless a stage has no GLSL that suits.
pub(crate) fn modules(glslang: &str, sources: &[PathBuf], ours: &[Translation]) -> Result<Option<Vec<Translation>>> {
    let (mut modules, mut next, output) = (ours.to_vec(), 0, tempfile::NamedTempFile::new()?);
    if sources.len() != ours.len() {
        return Ok(None);
    }
    for (module, source) in modules.iter_mut().zip(sources) {
        let mut command = Command::new(glslang);
        command.args(["-V", "-R", "--amb", "--aml", "--target-env", "vulkan1.3", "-o"]).arg(output.path()).arg(source);
        if !command.output().context("cannot start glslang")?.status.success() {
            return Ok(None);
        }
        let mut parsed =
            dr::load_bytes(fs::read(output.path())?).map_err(|error| anyhow!("{}: {error}", source.display()))?;
        let mut reflection = Reflection::default();
        let Reflection { stage, interface, execution, .. } = module.reflection.clone();
        (reflection.stage, reflection.interface, reflection.execution) = (stage, interface, execution);
        if rebind(&mut parsed, &mut reflection, &mut next).is_none() {
            return Ok(None);
        }
        (module.words, module.reflection) = (parsed.assemble(), reflection);
    }
    Ok(Some(modules))
}

/// OpenGL counts each class of resource from 0, so each gets a binding of its own here.
fn rebind(module: &mut dr::Module, reflection: &mut Reflection, next: &mut u32) -> Option<()> {
    let globals = &module.types_global_values;
    let defined = |id: u32| globals.iter().find(|it| it.result_id == Some(id));
    let operand = |of: &Instruction, index: usize| defined(of.operands.get(index)?.id_ref_any()?);
    for annotation in &mut module.annotations {
        let [Operand::IdRef(id), Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(number)] =
            &mut annotation.operands[..]
        else {
            continue;
        };
        let (variable, binding) = (defined(*id)?, Binding { set: 0, binding: *next });
        (*number, *next) = (*next, *next + 1);

        let (mut ty, mut array) = (operand(defined(variable.result_type?)?, 1)?, None);
        if ty.class.opcode == Op::TypeArray {
            array = Some(HandleArray { count: operand(ty, 1)?.operands[0].unwrap_literal_bit32(), stride: 0 });
            ty = operand(ty, 0)?;
        }
        let class = variable.operands[0].unwrap_storage_class();
        let image = if ty.class.opcode == Op::TypeSampledImage { operand(ty, 0)? } else { ty };
        let is_buffer = image.operands.get(1) == Some(&Operand::Dim(Dim::DimBuffer));
        let kind = if is_buffer { TextureKind::Buffer } else { TextureKind::D2 };
        match class {
            // A reflection has no arrays of buffers.
            StorageClass::Uniform | StorageClass::StorageBuffer if array.is_some() => return None,
            StorageClass::Uniform => reflection.constant_buffers.push_mut(ConstantBuffer::default()).binding = binding,
            StorageClass::StorageBuffer => {
                reflection.storage_buffers.push_mut(StorageBuffer::default()).binding = binding
            }
            _ if image.operands.get(5) == Some(&Operand::LiteralBit32(2)) => {
                let image = reflection.images.push_mut(Image::default());
                (image.binding, image.array, image.kind) = (binding, array, kind);
            }
            _ => {
                let texture = reflection.textures.push_mut(Texture::default());
                (texture.binding, texture.array, texture.kind) = (binding, array, kind);
            }
        }
    }
    Some(())
}
