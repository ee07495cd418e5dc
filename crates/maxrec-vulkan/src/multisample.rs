//! Fills a multisample image. Vulkan cannot copy to one, so each sample is drawn, with a point for each texel.

use maxrec::{NumberType, Reflection, Stage};
use maxrec_cases::{Attribute, Depth, Draw, DrawRange, Format, Target, Texture, Topology};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Operand};
use rspirv::spirv::{self, BuiltIn, Decoration, StorageClass};

use crate::draw::Pass;
use crate::image::Image;
use crate::job::Job;
use crate::pipeline::FixedState;
use crate::{Error, Module};

const POSITION: u32 = 0;
const VALUE: u32 = 1;

impl Job<'_> {
    pub(crate) fn fill_samples(&self, image: &Image, texture: &Texture) -> Result<(), Error> {
        let Texture { format, samples, size: [width, height, layers], .. } = *texture;
        let depth = format == Format::D32Float;
        let mut parts = Vec::new();
        for stage in [Stage::Vertex, Stage::Fragment] {
            let mut reflection = Reflection::default();
            reflection.stage = stage;
            reflection.interface.targets = 15;
            parts.push((
                passthrough(stage, format.number()).map_err(|error| Error::Binding(error.to_string()))?,
                reflection,
            ));
        }
        let modules: Vec<Module> = parts.iter().map(|(words, reflection)| Module { words, reflection }).collect();
        let (layout, _) = self.pipeline_layout(&Default::default())?;

        let mut draw = Draw::new(Topology::Points, width * height, [width, height]);
        if depth {
            draw.depth = Some(Depth::new([]));
        } else {
            draw.targets.push(Target::new(format, []));
        }
        let bytes: &[u8] = bytemuck::cast_slice(&texture.levels[0]);
        let planes = bytes.chunks_exact(draw.vertices as usize * format.bytes());
        for (plane, texels) in (0..samples * layers).zip(planes) {
            let values: Vec<u32> = bytemuck::pod_collect_to_vec(texels);
            let centre = |texel: u32, side: u32| ((2 * texel + 1) as f32 / side as f32 - 1.0).to_bits();
            let positions = (0..draw.vertices).flat_map(|texel| {
                let z = if depth { values[texel as usize] } else { 0 };
                [centre(texel % width, width), centre(texel / width, height), z, 1_f32.to_bits()]
            });
            draw.attributes = vec![
                Attribute::new(POSITION, Format::Rgba32Float, positions.collect::<Vec<_>>()),
                Attribute::new(VALUE, if depth { Format::R32Float } else { format }, values),
            ];
            let state = FixedState { samples, sample_mask: 1 << (plane / layers), ..FixedState::USUAL };
            let pipeline = self.graphics_pipeline(&modules, &[], layout, &draw, state)?;
            let pass = Pass { targets: &[*image], first_layer: plane % layers, layers: 1, clears: false };
            self.draw(pipeline, &draw, DrawRange::new(draw.vertices), pass, None)?;
            self.barrier(&[]);
        }
        Ok(())
    }
}

/// A vertex or fragment module that copies its inputs to its outputs.
fn passthrough(stage: Stage, number: NumberType) -> Result<Vec<u32>, dr::Error> {
    let mut builder = Builder::new();
    builder.set_version(1, 0);
    builder.capability(spirv::Capability::Shader);
    builder.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
    let (void, float) = (builder.type_void(), builder.type_float(32, None));
    let component = match number {
        NumberType::Float => float,
        _ => builder.type_int(32, (number == NumberType::Signed).into()),
    };
    let (position, value) = (builder.type_vector(float, 4), builder.type_vector(component, 4));

    let mut interface = Vec::new();
    let mut declare = |class, kind, slot: Operand| {
        let pointer = builder.type_pointer(None, class, kind);
        let variable = builder.variable(pointer, None, class, None);
        let decoration = if matches!(slot, Operand::BuiltIn(_)) { Decoration::BuiltIn } else { Decoration::Location };
        builder.decorate(variable, decoration, [slot]);
        interface.push(variable);
        variable
    };
    let vertex = stage == Stage::Vertex;
    let input = declare(StorageClass::Input, value, if vertex { VALUE } else { 0 }.into());
    let mut copies = vec![(value, input, declare(StorageClass::Output, value, 0_u32.into()))];
    let point_size = vertex.then(|| {
        let input = declare(StorageClass::Input, position, POSITION.into());
        copies.push((position, input, declare(StorageClass::Output, position, BuiltIn::Position.into())));
        declare(StorageClass::Output, float, BuiltIn::PointSize.into())
    });

    let (one, signature) = (builder.constant_bit32(float, 1_f32.to_bits()), builder.type_function(void, []));
    let main = builder.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
    builder.begin_block(None)?;
    for (kind, from, to) in copies {
        let loaded = builder.load(kind, None, from, None, [])?;
        builder.store(to, loaded, None, [])?;
    }
    if let Some(point_size) = point_size {
        builder.store(point_size, one, None, [])?;
    }
    builder.ret()?;
    builder.end_function()?;

    let model = if vertex { spirv::ExecutionModel::Vertex } else { spirv::ExecutionModel::Fragment };
    builder.entry_point(model, main, "main", interface);
    if !vertex {
        builder.decorate(input, Decoration::Flat, []);
        builder.execution_mode(main, spirv::ExecutionMode::OriginUpperLeft, []);
    }
    Ok(builder.module().assemble())
}
