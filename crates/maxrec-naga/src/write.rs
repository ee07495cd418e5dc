//! naga's back ends, set so that they change nothing of what a module does.

use std::collections::{HashMap, HashSet};

use naga::back::{glsl, hlsl, msl, spv};
use naga::valid::ModuleInfo;
use naga::{
    AddressSpace, Block, Expression, Function, ImageClass, ImageDimension, Module, ResourceBinding, Statement,
    TypeInner,
};
use rspirv::spirv;

use crate::Language;
use crate::validate::{causes, validate};

pub(crate) fn spirv(module: &Module, info: &ModuleInfo) -> Result<Vec<u32>, String> {
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        ..Default::default()
    };
    spv::write_vec(module, info, &options, None).map(without_workgroup_strides).map_err(|error| causes(&error))
}

/// naga gives every array a stride, which Vulkan forbids in workgroup memory.
fn without_workgroup_strides(words: Vec<u32>) -> Vec<u32> {
    const HEADER_WORDS: usize = 5;
    const POINTER: u32 = 4 << 16 | spirv::Op::TypePointer as u32;
    const DECORATE: u32 = 4 << 16 | spirv::Op::Decorate as u32;
    const WORKGROUP: u32 = spirv::StorageClass::Workgroup as u32;
    const STRIDE: u32 = spirv::Decoration::ArrayStride as u32;
    let (header, mut rest) = words.split_at(words.len().min(HEADER_WORDS));
    let instructions: Vec<&[u32]> =
        std::iter::from_fn(|| rest.split_off(..(*rest.first()? as usize >> 16).max(1))).collect();
    let pointee = |instruction: &&[u32]| if let [POINTER, _, WORKGROUP, ty] = **instruction { Some(ty) } else { None };
    let shared: HashSet<u32> = instructions.iter().filter_map(pointee).collect();
    let kept = instructions.iter().filter(|it| !matches!(***it, [DECORATE, ty, STRIDE, _] if shared.contains(&ty)));
    header.iter().chain(kept.copied().flatten()).copied().collect()
}

/// Without names, naga joins the operations that are used once into a tree too deep for a compiler to read.
fn name_operations(function: &mut Function) {
    let is_operation = |expression: &Expression| {
        use Expression::*;
        matches!(expression, Unary { .. } | Binary { .. } | Select { .. } | Math { .. } | As { .. })
    };
    for (handle, _) in function.expressions.iter().filter(|(_, expression)| is_operation(expression)) {
        function.named_expressions.entry(handle).or_insert_with(|| format!("v{}x", handle.index()));
    }
}

/// No arm of a switch falls into the next, but naga takes one to unless its last statement is itself a jump.
fn end_arms(block: &mut Block) {
    for statement in block.iter_mut() {
        match statement {
            Statement::Block(body) | Statement::Loop { body, .. } => end_arms(body),
            Statement::If { accept, reject, .. } => [accept, reject].into_iter().for_each(end_arms),
            Statement::Switch { cases, .. } => {
                for case in cases {
                    case.fall_through &= case.body.is_empty();
                    end_arms(&mut case.body);
                }
            }
            _ => {}
        }
    }
}

/// Each resource with its binding as a slot, for the languages that have no sets.
fn slots(module: &Module) -> Result<Vec<(ResourceBinding, u8, &naga::GlobalVariable)>, String> {
    let bound = module.global_variables.iter().filter_map(|(_, variable)| Some((variable.binding?, variable)));
    let slot = |(resource, variable): (ResourceBinding, _)| match u8::try_from(resource.binding) {
        Ok(slot) if resource.group == 0 => Ok((resource, slot, variable)),
        _ => Err("it has only set 0, with 256 bindings".to_owned()),
    };
    bound.map(slot).collect()
}

pub(crate) fn text(mut module: Module, language: Language) -> Result<String, String> {
    for (_, function) in module.functions.iter_mut() {
        name_operations(function);
        end_arms(&mut function.body);
    }
    let is_depth_line = |ty: &TypeInner| {
        matches!(ty, TypeInner::Image { dim: ImageDimension::D1, class: ImageClass::Depth { .. }, .. })
    };
    if language != Language::Hlsl && module.types.iter().any(|(_, ty)| is_depth_line(&ty.inner)) {
        return Err("naga cannot write depth textures of one dimension in it".into());
    }
    type Writer = fn(&Module, &ModuleInfo) -> Result<String, String>;
    let (capabilities, write): (_, Writer) = match language {
        Language::Wgsl => return crate::wgsl::write(module),
        _ if !module.overrides.is_empty() => return Err("it has no specialization constants".into()),
        Language::Msl => (msl::supported_capabilities(), metal),
        Language::Hlsl => (hlsl::supported_capabilities(), direct3d),
        Language::Glsl => {
            (glsl::supported_capabilities(), |module, info| Ok(with_own_names(&opengl(module, info)?, module)))
        }
    };
    write(&module, &validate(&module, capabilities)?)
}

/// In GLSL, naga names a resource after its binding. One that has a name of its own gets that back.
fn with_own_names(text: &str, module: &Module) -> String {
    const START: &str = "_group_";
    let named = module.global_variables.iter().filter_map(|(_, it)| it.name.as_ref().zip(it.binding.as_ref()));
    let names: HashMap<_, _> =
        named.map(|(name, resource)| (format!("{}_binding_{}", resource.group, resource.binding), name)).collect();
    // A name goes on with the set, the word `binding`, the binding and the stage.
    let renamed = |piece: &str| {
        let (end, _) = piece.match_indices('_').nth(2)?;
        let rest = ["_vs", "_fs", "_cs"].iter().find_map(|stage| piece[end..].strip_prefix(stage))?;
        Some(format!("{}{rest}", names.get(&piece[..end])?))
    };
    let mut pieces = text.split(START);
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    whole.extend(pieces.map(|piece| renamed(piece).unwrap_or_else(|| format!("{START}{piece}"))));
    whole
}

/// The push constants take the buffer slot after the last binding, and the buffers' sizes the one after that.
fn metal(module: &Module, info: &ModuleInfo) -> Result<String, String> {
    let slots = slots(module)?;
    let free = slots.iter().map(|&(_, slot, _)| slot.saturating_add(1)).max().unwrap_or(0);
    let targets = slots.into_iter().map(|(resource, slot, variable)| {
        let mut target = msl::BindTarget { mutable: true, ..Default::default() };
        match module.types[variable.ty].inner {
            TypeInner::Sampler { .. } => target.sampler = Some(msl::BindSamplerTarget::Resource(slot)),
            _ if variable.space == AddressSpace::Handle => target.texture = Some(slot),
            _ => target.buffer = Some(slot),
        }
        (resource, target)
    });
    let resources = msl::EntryPointResources {
        resources: targets.collect(),
        immediates_buffer: Some(free),
        sizes_buffer: Some(free.saturating_add(1)),
    };
    let options = msl::Options {
        lang_version: (2, 4),
        per_entry_point_map: module.entry_points.iter().map(|entry| (entry.name.clone(), resources.clone())).collect(),
        fake_missing_bindings: false,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let pipeline = msl::PipelineOptions { allow_and_force_point_size: true, ..Default::default() };
    let (text, written) = msl::write_string(module, info, &options, &pipeline).map_err(|error| causes(&error))?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop)).map_err(|error| causes(&error))?;
    Ok(text)
}

/// The push constants are register 0 of the space after the last set.
fn direct3d(module: &Module, info: &ModuleInfo) -> Result<String, String> {
    let sets = module.global_variables.iter().filter_map(|(_, variable)| Some(variable.binding?.group));
    let space = sets.max().map_or(0, |last| u8::try_from(last).unwrap_or(u8::MAX).saturating_add(1));
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_0,
        immediates_target: Some(hlsl::BindTarget { space, ..Default::default() }),
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None);
    let names = written.map_err(|error| causes(&error))?.entry_point_names;
    names.into_iter().try_for_each(|name| name.map(drop)).map_err(|error| causes(&error))?;
    Ok(text)
}

fn opengl(module: &Module, info: &ModuleInfo) -> Result<String, String> {
    let entry = module.entry_points.first().ok_or("it has no entry point")?;
    let options = glsl::Options {
        version: glsl::Version::Desktop(450),
        writer_flags: glsl::WriterFlags::TEXTURE_SHADOW_LOD,
        binding_map: slots(module)?.into_iter().map(|(resource, slot, _)| (resource, slot)).collect(),
        zero_initialize_workgroup_memory: false,
    };
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let mut text = String::new();
    glsl::Writer::new(&mut text, module, info, &options, &pipeline, Default::default())
        .and_then(|mut writer| writer.write())
        .map_err(|error| causes(&error))?;
    Ok(text)
}
