//! Compute and graphics pipelines.

use std::slice;

use ash::vk;
use maxrec::{Features, PrimitiveTopology, Stage};
use maxrec_cases::{Case, Draw, Format, Topology};
use maxrec_device::stage_flags;
use maxrec_pipeline::Specialization;

use crate::error::host_has;
use crate::image::vulkan_format;
use crate::job::Job;
use crate::{Error, Module};

/// The fixed-function state that a draw does not hold.
#[derive(Clone, Copy)]
pub(crate) struct FixedState {
    /// The samples of the targets, and those of them that are written.
    pub(crate) samples: u32,
    pub(crate) sample_mask: u32,
    pub(crate) restarts: bool,
    pub(crate) last_provokes: bool,
}

impl FixedState {
    pub(crate) const USUAL: Self = Self { samples: 1, sample_mask: 1, restarts: false, last_provokes: false };

    pub(crate) fn of(case: &Case, draw: &Draw) -> Self {
        let restarts = case.state.primitive_restart && draw.indices.is_some();
        Self { restarts, last_provokes: case.state.last_provoking_vertex, ..Self::USUAL }
    }
}

/// What the description of a stage points to.
#[derive(Clone, Default)]
struct StageData<'a> {
    subgroup: vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo<'static>,
    entries: Vec<vk::SpecializationMapEntry>,
    values: Vec<u32>,
    specialization: vk::SpecializationInfo<'a>,
}

impl Job<'_> {
    fn stage<'a>(
        &self,
        module: &Module,
        constants: &[Specialization],
        StageData { subgroup, entries, values, specialization }: &'a mut StageData<'a>,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'a>, Error> {
        let needed = match module.reflection.stage {
            Stage::TessControl | Stage::TessEval => Features::TESSELLATION,
            Stage::Geometry => Features::GEOMETRY,
            Stage::Fragment if module.reflection.execution.per_sample => Features::SAMPLE_SHADING,
            _ => Features::empty(),
        };
        host_has(self.has(needed), needed)?;
        let info = vk::ShaderModuleCreateInfo::default().code(module.words);
        // SAFETY: the module is trusted, as `Runner::execute` says.
        let raw = unsafe { self.own(self.raw.create_shader_module(&info, None), ash::Device::destroy_shader_module)? };
        let own = module.reflection.stage;
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage_flags(own)).module(raw).name(c"main");
        for constant in constants.iter().filter(|constant| constant.stage == own) {
            entries.push(vk::SpecializationMapEntry {
                constant_id: constant.id,
                offset: 4 * values.len() as u32,
                size: 4,
            });
            values.push(constant.value);
        }
        *specialization = vk::SpecializationInfo::default().map_entries(entries).data(bytemuck::cast_slice(values));
        let stage = stage.specialization_info(specialization);
        let Some(size) = self.device.host.required_subgroup_size(own) else { return Ok(stage) };
        subgroup.required_subgroup_size = size;
        Ok(stage.push_next(subgroup))
    }

    pub(crate) fn compute_pipeline(
        &self,
        module: &Module,
        constants: &[Specialization],
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline, Error> {
        let mut data = StageData::default();
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(self.stage(module, constants, &mut data)?)
            .layout(layout)
            .flags(self.device.pipeline_flags);
        // SAFETY: the layout holds what the module's reflection names.
        unsafe {
            let created = self.raw.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            self.own(created.map(|all| all[0]).map_err(|(_, result)| result), ash::Device::destroy_pipeline)
        }
    }

    /// A pipeline in which attribute `n` of the draw comes from vertex buffer `n`.
    pub(crate) fn graphics_pipeline(
        &self,
        modules: &[Module],
        constants: &[Specialization],
        layout: vk::PipelineLayout,
        draw: &Draw,
        state: FixedState,
    ) -> Result<vk::Pipeline, Error> {
        let mut data = vec![StageData::default(); modules.len()];
        let stages = modules.iter().zip(&mut data).map(|(module, data)| self.stage(module, constants, data));
        let stages = stages.collect::<Result<Vec<_>, _>>()?;
        let fragment = modules.iter().map(|module| module.reflection).find(|it| it.stage == Stage::Fragment);

        let (mut buffers, mut attributes) = (Vec::new(), Vec::new());
        for (binding, attribute) in (0..).zip(&draw.attributes) {
            let (location, format) = (attribute.location, vulkan_format(attribute.format)?);
            let limits = &self.device.limits;
            let fits = location < limits.max_vertex_input_attributes && binding < limits.max_vertex_input_bindings;
            host_has(fits, format_args!("vertex attribute {location}"))?;
            buffers.push(
                vk::VertexInputBindingDescription::default()
                    .binding(binding)
                    .stride(attribute.format.bytes() as u32)
                    .input_rate(vk::VertexInputRate::from_raw(attribute.per_instance.into())),
            );
            attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset: 0 });
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(self.topology(draw.topology)?)
            .primitive_restart_enable(state.restarts);
        let [first, step, _] = PrimitiveTopology::from(draw.topology).steps();
        let can_restart = first != step || self.device.restarts_lists[usize::from(draw.topology == Topology::Patches)];
        host_has(can_restart || !state.restarts, "restarts in a list of primitives")?;
        host_has(self.device.has_last_provoking || !state.last_provokes, "the last provoking vertex")?;
        let tessellation = vk::PipelineTessellationStateCreateInfo::default().patch_control_points(draw.patch_size);

        let [width, height] = draw.size;
        let viewports = [vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0)];
        let scissors = [vk::Extent2D { width, height }.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&scissors);
        let rasterization =
            vk::PipelineRasterizationStateCreateInfo::default().front_face(vk::FrontFace::CLOCKWISE).line_width(1.0);
        let mut provoking = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
            .provoking_vertex_mode(vk::ProvokingVertexModeEXT::LAST_VERTEX);
        let rasterization = if state.last_provokes { rasterization.push_next(&mut provoking) } else { rasterization };
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(state.samples))
            .sample_mask(slice::from_ref(&state.sample_mask))
            .sample_shading_enable(fragment.is_some_and(|it| it.execution.per_sample))
            .min_sample_shading(1.0);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(draw.depth.is_some())
            .depth_write_enable(draw.depth.is_some())
            .depth_compare_op(vk::CompareOp::ALWAYS);

        // Vulkan leaves a component undefined unless it is written or masked.
        let written = fragment.map_or(0, |it| it.interface.targets);
        let masks =
            (0..draw.targets.len()).map(|target| vk::ColorComponentFlags::from_raw(written >> (4 * target) & 15));
        let product = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(true)
            .src_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
            .src_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA);
        let blend = if fragment.is_some_and(|it| it.interface.dual_source) { product } else { Default::default() };
        let blends: Vec<_> = masks.map(|mask| blend.color_write_mask(mask)).collect();
        let alike = blends.iter().all(|blend| blend.color_write_mask == blends[0].color_write_mask);
        host_has(alike || self.device.enabled.independent_blend == vk::TRUE, "a write mask for each target")?;
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let formats = draw.targets.iter().map(|target| vulkan_format(target.format)).collect::<Result<Vec<_>, _>>()?;
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&formats);
        if draw.depth.is_some() {
            rendering = rendering.depth_attachment_format(vulkan_format(Format::D32Float)?);
        }

        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .flags(self.device.pipeline_flags)
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .push_next(&mut rendering);
        if draw.topology == Topology::Patches {
            info = info.tessellation_state(&tessellation);
        }
        // SAFETY: the layout holds what the modules' reflections name, and the state is within the device's limits.
        unsafe {
            let created = self.raw.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            self.own(created.map(|all| all[0]).map_err(|(_, result)| result), ash::Device::destroy_pipeline)
        }
    }

    fn topology(&self, topology: Topology) -> Result<vk::PrimitiveTopology, Error> {
        let input = PrimitiveTopology::from(topology).input_topology();
        if input != input.without_adjacency() {
            host_has(self.has(Features::GEOMETRY), Features::GEOMETRY)?;
        }
        Ok(match topology {
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
            Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
            Topology::LineStrip => vk::PrimitiveTopology::LINE_STRIP,
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::TriangleStrip => vk::PrimitiveTopology::TRIANGLE_STRIP,
            Topology::LinesAdjacency => vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
            Topology::TrianglesAdjacency => vk::PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
            Topology::Patches => vk::PrimitiveTopology::PATCH_LIST,
            Topology::TriangleFan => vk::PrimitiveTopology::TRIANGLE_FAN,
            Topology::LineStripAdjacency => vk::PrimitiveTopology::LINE_STRIP_WITH_ADJACENCY,
            Topology::TriangleStripAdjacency => vk::PrimitiveTopology::TRIANGLE_STRIP_WITH_ADJACENCY,
            other => return Err(Error::Lacks(format!("the topology {other:?}"))),
        })
    }
}
