//! Lists a module's interface and bindings twice, as naga sees them and as the reflection states them.

use std::collections::BTreeSet;

use maxrec_interface::{Access, Attributes, Binding, NumberType, Reflection, Stage, Supply, TextureKind, attribute};
use naga::{
    AddressSpace, BuiltIn, Handle, ImageClass, ImageDimension, Interpolation, Module, ScalarKind, ShaderStage,
    StorageAccess, Type, TypeInner,
};

/// What a binding holds.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Resource {
    Uniform { bytes: u32 },
    Parameters,
    Storage { is_written: bool },
    Texture { dimensions: usize, is_cube: bool, is_array: bool, compare: bool, multisample: bool, kind: ScalarKind },
    Image { dimensions: usize, is_array: bool, is_written: bool },
    Sampler { compare: bool },
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Stage(Stage),
    Workgroup([u32; 3]),
    EarlyTests,
    PushConstants,
    Bound { set: u32, binding: u32, resource: Resource },
    Input { location: u32, kind: ScalarKind, is_flat: bool, is_linear: bool },
    Output { location: u32, kind: ScalarKind },
    Depth,
}

fn kind_of(number: NumberType) -> ScalarKind {
    match number {
        NumberType::Float => ScalarKind::Float,
        NumberType::Signed => ScalarKind::Sint,
        NumberType::Unsigned => ScalarKind::Uint,
    }
}

fn bound(Binding { set, binding }: Binding, resource: Resource) -> Fact {
    Fact::Bound { set, binding, resource }
}

fn stated(reflection: &Reflection) -> BTreeSet<Fact> {
    let (interface, execution) = (&reflection.interface, &reflection.execution);
    let mut facts = BTreeSet::from([Fact::Stage(reflection.stage), Fact::Workgroup(execution.workgroup_size)]);
    facts.extend(execution.early_tests.then_some(Fact::EarlyTests));
    facts.extend(interface.depth.then_some(Fact::Depth));
    facts.extend(reflection.parameters.iter().any(|it| it.supply == Supply::Pushed).then_some(Fact::PushConstants));
    facts.extend(reflection.parameter_buffer.map(|binding| bound(binding, Resource::Parameters)));
    facts.extend(reflection.constant_buffers.iter().map(|it| bound(it.binding, Resource::Uniform { bytes: it.bytes })));
    // A module does not declare a buffer that only dead code has named.
    for buffer in reflection.storage_buffers.iter().filter(|buffer| !buffer.views.is_empty()) {
        facts.insert(bound(buffer.binding, Resource::Storage { is_written: buffer.access.contains(Access::WRITE) }));
    }
    for texture in &reflection.textures {
        let (dimensions, is_cube, is_array) = shape(texture.kind);
        let (compare, multisample, kind) = (texture.compare, texture.multisample, kind_of(texture.number));
        facts.insert(bound(
            texture.binding,
            Resource::Texture { dimensions, is_cube, is_array, compare, multisample, kind },
        ));
        facts.extend(texture.sampler.map(|binding| bound(binding, Resource::Sampler { compare })));
    }
    for image in &reflection.images {
        let ((dimensions, _, is_array), is_written) = (shape(image.kind), image.access.contains(Access::WRITE));
        facts.insert(bound(image.binding, Resource::Image { dimensions, is_array, is_written }));
    }
    facts.extend(stated_varyings(reflection));
    facts
}

fn stated_varyings(Reflection { interface, .. }: &Reflection) -> BTreeSet<Fact> {
    let mut facts = BTreeSet::new();
    for location in 0..attribute::LOCATIONS {
        let of = |set: &Attributes| set.vector(attribute::GENERIC + 16 * location);
        let read = of(&interface.inputs);
        let [is_flat, is_linear] = [interface.flat, interface.screen_linear].map(|mode| of(&mode) & read != 0);
        let kind = kind_of(interface.input_types[location as usize]);
        facts.extend((read != 0).then_some(Fact::Input { location, kind, is_flat, is_linear }));
        facts.extend((of(&interface.outputs) != 0).then_some(Fact::Output { location, kind: ScalarKind::Float }));
    }
    for ((input, output), address) in
        interface.moved_inputs.into_iter().zip(interface.moved_outputs).zip(attribute::MOVED)
    {
        let (read, kind) = ((interface.inputs & Attributes::LEGACY).vector(address), ScalarKind::Float);
        let [is_flat, is_linear] =
            [interface.flat, interface.screen_linear].map(|mode| mode.vector(address) & read != 0);
        facts.extend(input.filter(|_| read != 0).map(|at| Fact::Input {
            location: at.into(),
            kind,
            is_flat,
            is_linear,
        }));
        facts.extend(output.map(|at| Fact::Output { location: at.into(), kind }));
    }
    for (location, number) in
        (0..).zip(interface.target_types).filter(|(at, _)| interface.targets >> (4 * at) & 15 != 0)
    {
        facts.insert(Fact::Output { location, kind: kind_of(number) });
    }
    facts
}

fn shape(kind: TextureKind) -> (usize, bool, bool) {
    (kind.dimensions(), kind.is_cube(), kind.is_array())
}

fn resource(module: &Module, variable: &naga::GlobalVariable) -> Resource {
    let (dim, is_array, class) = match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Storage { access }, _) => {
            return Resource::Storage { is_written: access.contains(StorageAccess::STORE) };
        }
        (_, &TypeInner::Sampler { comparison }) => return Resource::Sampler { compare: comparison },
        (_, &TypeInner::Image { dim, arrayed, class }) => (dim, arrayed, class),
        (_, TypeInner::Struct { members, .. })
            if members.iter().all(|it| module.types[it.ty].inner.scalar().is_some()) =>
        {
            return Resource::Parameters;
        }
        (_, other) => return Resource::Uniform { bytes: other.size(module.to_ctx()) },
    };
    let (dimensions, is_cube) = match dim {
        ImageDimension::D1 => (1, false),
        ImageDimension::D2 => (2, false),
        ImageDimension::D3 | ImageDimension::Cube => (3, dim == ImageDimension::Cube),
    };
    let (compare, multisample, kind) = match class {
        ImageClass::Storage { access, .. } => {
            return Resource::Image { dimensions, is_array, is_written: access.contains(StorageAccess::STORE) };
        }
        ImageClass::Sampled { kind, multi } => (false, multi, kind),
        ImageClass::Depth { multi } => (true, multi, ScalarKind::Float),
        ImageClass::External => (false, false, ScalarKind::Bool),
    };
    Resource::Texture { dimensions, is_cube, is_array, compare, multisample, kind }
}

/// The variables of an argument or a result, which is one or a structure of several.
fn varyings<'a>(
    module: &'a Module,
    ty: Handle<Type>,
    binding: Option<&'a naga::Binding>,
) -> Vec<(ScalarKind, &'a naga::Binding)> {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().flat_map(|it| varyings(module, it.ty, it.binding.as_ref())).collect()
        }
        other => Vec::from_iter(other.scalar_kind().zip(binding)),
    }
}

fn seen(module: &Module) -> BTreeSet<Fact> {
    let mut facts = BTreeSet::new();
    for (_, variable) in module.global_variables.iter() {
        facts.extend((variable.space == AddressSpace::Immediate).then_some(Fact::PushConstants));
        facts.extend(variable.binding.map(|at| Fact::Bound {
            set: at.group,
            binding: at.binding,
            resource: resource(module, variable),
        }));
    }
    for entry in &module.entry_points {
        let stage = match entry.stage {
            ShaderStage::Vertex => Stage::Vertex,
            ShaderStage::Fragment => Stage::Fragment,
            _ => Stage::Compute,
        };
        facts.extend([Fact::Stage(stage), Fact::Workgroup(entry.workgroup_size)]);
        facts.extend(matches!(entry.early_depth_test, Some(naga::EarlyDepthTest::Force)).then_some(Fact::EarlyTests));
        for (kind, binding) in
            entry.function.arguments.iter().flat_map(|it| varyings(module, it.ty, it.binding.as_ref()))
        {
            if let naga::Binding::Location { location, interpolation, .. } = *binding {
                let is = |mode| stage == Stage::Fragment && interpolation == Some(mode);
                facts.insert(Fact::Input {
                    location,
                    kind,
                    is_flat: is(Interpolation::Flat),
                    is_linear: is(Interpolation::Linear),
                });
            }
        }
        for (kind, binding) in entry.function.result.iter().flat_map(|it| varyings(module, it.ty, it.binding.as_ref()))
        {
            facts.extend(match *binding {
                naga::Binding::Location { location, blend_src, .. } => {
                    Some(Fact::Output { location: location + blend_src.unwrap_or(0), kind })
                }
                naga::Binding::BuiltIn(builtin) => (builtin == BuiltIn::FragDepth).then_some(Fact::Depth),
            });
        }
    }
    facts
}

/// Names the first fact that only one side has.
pub(crate) fn with_reflection(module: &Module, reflection: &Reflection) -> Result<(), String> {
    let (seen, stated) = (seen(module), stated(reflection));
    let side = |fact| if seen.contains(fact) { "naga" } else { "the reflection" };
    seen.symmetric_difference(&stated)
        .next()
        .map_or(Ok(()), |fact| Err(format!("{fact:?}, which only {} has", side(fact))))
}
