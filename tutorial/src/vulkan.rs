//! The least Vulkan that draws one frame. It knows nothing of maxrec, and leaves its objects to the end of the process.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each call gets live objects of one device, and pointers to locals"
)]

use std::slice::from_ref;

use anyhow::{Context, Result};
use ash::vk;

pub(crate) const API_VERSION: u32 = vk::API_VERSION_1_1;
/// The width and the height of the frame.
pub(crate) const SIDE: u32 = 64;
const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
const AREA: vk::Extent2D = vk::Extent2D { width: SIDE, height: SIDE };

pub(crate) struct Vulkan {
    device: ash::Device,
    family: u32,
    memory: vk::PhysicalDeviceMemoryProperties,
}

/// A pipeline with its descriptor sets, and the commands that are being recorded for it.
pub(crate) struct Frame<'a> {
    vulkan: &'a Vulkan,
    commands: vk::CommandBuffer,
    pass: vk::RenderPass,
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    pushed: Option<vk::PushConstantRange>,
    sets: Vec<vk::DescriptorSet>,
}

impl Vulkan {
    pub(crate) fn new<T>(
        create: impl FnOnce(&ash::Instance, vk::PhysicalDevice, vk::DeviceCreateInfo) -> Result<(ash::Device, T)>,
    ) -> Result<(Self, T)> {
        unsafe {
            let entry = std::mem::ManuallyDrop::new(ash::Entry::load()?);
            let application = vk::ApplicationInfo::default().api_version(API_VERSION);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("there is no device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::GRAPHICS));
            let family = family.context("the device cannot draw")? as u32;
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0]);
            let (device, other) =
                create(&instance, physical, vk::DeviceCreateInfo::default().queue_create_infos(from_ref(&queue)))?;
            Ok((Self { device, family, memory: instance.get_physical_device_memory_properties(physical) }, other))
        }
    }

    /// Each stage comes with its module, and with the subgroup size that it requires.
    pub(crate) fn begin<'a>(
        &self,
        stages: impl Iterator<Item = (vk::ShaderStageFlags, &'a [u32], Option<u32>)>,
        sets: impl Iterator<Item = Vec<vk::DescriptorSetLayoutBinding<'static>>>,
        pushed: Option<vk::PushConstantRange>,
    ) -> Result<Frame<'_>> {
        let (device, sets) = (&self.device, sets.collect::<Vec<_>>());
        unsafe {
            let layouts = sets.iter().map(|set| {
                device.create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(set), None)
            });
            let layouts = layouts.collect::<Result<Vec<_>, _>>()?;
            let info =
                vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(pushed.as_slice());
            let (layout, pass) = (device.create_pipeline_layout(&info, None)?, self.render_pass()?);

            let sizes = sets
                .iter()
                .flatten()
                .map(|it| vk::DescriptorPoolSize { ty: it.descriptor_type, descriptor_count: it.descriptor_count });
            let sizes: Vec<_> = sizes.collect();
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(sets.len() as u32).pool_sizes(&sizes),
                None,
            )?;
            let sets = device.allocate_descriptor_sets(
                &vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts),
            )?;

            let pool = device
                .create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(self.family), None)?;
            let commands = device.allocate_command_buffers(
                &vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1),
            )?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            Ok(Frame {
                vulkan: self,
                commands,
                pass,
                pipeline: self.pipeline(stages, layout, pass)?,
                layout,
                pushed,
                sets,
            })
        }
    }

    fn render_pass(&self) -> Result<vk::RenderPass> {
        let (general, one) = (vk::ImageLayout::GENERAL, vk::SampleCountFlags::TYPE_1);
        let target = vk::AttachmentDescription::default()
            .format(FORMAT)
            .samples(one)
            .initial_layout(general)
            .final_layout(general);
        let reference = vk::AttachmentReference { attachment: 0, layout: general };
        let subpass = vk::SubpassDescription::default().color_attachments(from_ref(&reference));
        let info = vk::RenderPassCreateInfo::default().attachments(from_ref(&target)).subpasses(from_ref(&subpass));
        Ok(unsafe { self.device.create_render_pass(&info, None) }?)
    }

    fn pipeline<'a>(
        &self,
        modules: impl Iterator<Item = (vk::ShaderStageFlags, &'a [u32], Option<u32>)>,
        layout: vk::PipelineLayout,
        pass: vk::RenderPass,
    ) -> Result<vk::Pipeline> {
        let required =
            |size| vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default().required_subgroup_size(size);
        let (mut modules, mut stages): (Vec<_>, _) =
            (modules.map(|(flag, words, size)| (flag, words, size.map(required))).collect(), Vec::new());
        for (flag, words, size) in &mut modules {
            let module =
                unsafe { self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None) }?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(*flag).module(module).name(c"main");
            stages.push(size.iter_mut().fold(stage, |stage, size| stage.push_next(size)));
        }
        let (viewport, scissor) =
            (vk::Viewport::default().width(SIDE as f32).height(SIDE as f32).max_depth(1.0), AREA.into());
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(from_ref(&viewport)).scissors(from_ref(&scissor));
        let (input, rasterization) =
            (Default::default(), vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0));
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let target = vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA);
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(from_ref(&target));
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(pass);
        Ok(unsafe { self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }
            .map_err(|(_, error)| error)?[0])
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let mut types = (0..).zip(self.memory.memory_types_as_slice());
        let found =
            types.find(|(index, it)| needs.memory_type_bits >> index & 1 != 0 && it.property_flags.contains(flags));
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(found.context("no memory suits")?.0);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }

    /// A buffer that holds some bytes, and where it is mapped.
    fn buffer(&self, bytes: &[u8]) -> Result<(vk::Buffer, *mut u8)> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let (device, usage) = (&self.device, Usage::UNIFORM_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        unsafe {
            let buffer =
                device.create_buffer(&vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage), None)?;
            let memory = self.allocate(
                device.get_buffer_memory_requirements(buffer),
                Memory::HOST_VISIBLE | Memory::HOST_COHERENT,
            )?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped: *mut u8 = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast();
            mapped.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            Ok((buffer, mapped))
        }
    }
}

fn whole_image(extent: vk::Extent2D, row_texels: u32) -> vk::BufferImageCopy {
    let level = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    vk::BufferImageCopy::default().buffer_row_length(row_texels).image_subresource(level).image_extent(extent.into())
}

impl Frame<'_> {
    /// Orders all commands so far before all that follow.
    fn barrier(&self, images: &[vk::ImageMemoryBarrier]) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stages};
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        let (before, after) = (Stages::ALL_COMMANDS, Stages::ALL_COMMANDS | Stages::HOST);
        unsafe {
            self.vulkan.device.cmd_pipeline_barrier(
                self.commands,
                before,
                after,
                Default::default(),
                &[memory],
                &[],
                images,
            )
        };
    }

    fn image(&self, extent: vk::Extent2D) -> Result<(vk::Image, vk::ImageView)> {
        use vk::ImageUsageFlags as Usage;
        let (device, usage) =
            (&self.vulkan.device, Usage::SAMPLED | Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(extent.into())
            .usage(usage);
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
        unsafe {
            let image =
                device.create_image(&info.mip_levels(1).array_layers(1).samples(vk::SampleCountFlags::TYPE_1), None)?;
            device.bind_image_memory(
                image,
                self.vulkan.allocate(device.get_image_memory_requirements(image), Default::default())?,
                0,
            )?;
            let barrier = vk::ImageMemoryBarrier::default()
                .image(image)
                .subresource_range(range)
                .new_layout(vk::ImageLayout::GENERAL);
            self.barrier(&[barrier.dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)]);
            let info =
                vk::ImageViewCreateInfo::default().image(image).view_type(vk::ImageViewType::TYPE_2D).format(FORMAT);
            Ok((image, device.create_image_view(&info.subresource_range(range), None)?))
        }
    }

    pub(crate) fn place(
        &self,
        set: u32,
        binding: u32,
        element: u32,
        kind: vk::DescriptorType,
    ) -> vk::WriteDescriptorSet<'static> {
        let write = vk::WriteDescriptorSet::default().dst_set(self.sets[set as usize]);
        write.dst_binding(binding).dst_array_element(element).descriptor_type(kind)
    }

    pub(crate) fn bind_buffer(&self, place: vk::WriteDescriptorSet, bytes: &[u8]) -> Result<()> {
        let info = vk::DescriptorBufferInfo { buffer: self.vulkan.buffer(bytes)?.0, offset: 0, range: vk::WHOLE_SIZE };
        unsafe { self.vulkan.device.update_descriptor_sets(&[place.buffer_info(&[info])], &[]) };
        Ok(())
    }

    /// The texels are RGBA8, in rows of `pitch` bytes.
    pub(crate) fn bind_texture(
        &self,
        place: vk::WriteDescriptorSet,
        texels: &[u8],
        [width, height]: [u32; 2],
        pitch: u32,
        is_linear: bool,
    ) -> Result<()> {
        let (device, extent, image_layout) =
            (&self.vulkan.device, vk::Extent2D { width, height }, vk::ImageLayout::GENERAL);
        let ((image, image_view), (source, _)) = (self.image(extent)?, self.vulkan.buffer(texels)?);
        let filter = if is_linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        unsafe {
            device.cmd_copy_buffer_to_image(
                self.commands,
                source,
                image,
                image_layout,
                &[whole_image(extent, pitch / 4)],
            );
            let sampler = device.create_sampler(&vk::SamplerCreateInfo::default().mag_filter(filter), None)?;
            device.update_descriptor_sets(
                &[place.image_info(&[vk::DescriptorImageInfo { sampler, image_view, image_layout }])],
                &[],
            );
        }
        Ok(())
    }

    /// Draws, waits, and gives the frame's pixels.
    pub(crate) fn draw(self, vertices: u32, push_constants: &[u32]) -> Result<Vec<u8>> {
        let (device, commands, point) = (&self.vulkan.device, self.commands, vk::PipelineBindPoint::GRAPHICS);
        let mut pixels = vec![0; (4 * SIDE * SIDE) as usize];
        let ((target, view), (copy, mapped)) = (self.image(AREA)?, self.vulkan.buffer(&pixels)?);
        unsafe {
            let info = vk::FramebufferCreateInfo::default().render_pass(self.pass).attachments(from_ref(&view));
            let framebuffer = device.create_framebuffer(&info.width(SIDE).height(SIDE).layers(1), None)?;
            let info = vk::RenderPassBeginInfo::default()
                .render_pass(self.pass)
                .framebuffer(framebuffer)
                .render_area(AREA.into());
            device.cmd_begin_render_pass(commands, &info, vk::SubpassContents::INLINE);
            device.cmd_bind_pipeline(commands, point, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &self.sets, &[]);
            if let Some(range) = self.pushed {
                device.cmd_push_constants(
                    commands,
                    self.layout,
                    range.stage_flags,
                    range.offset,
                    bytemuck::cast_slice(push_constants),
                );
            }
            device.cmd_draw(commands, vertices, 1, 0, 0);
            device.cmd_end_render_pass(commands);
            self.barrier(&[]);
            device.cmd_copy_image_to_buffer(
                commands,
                target,
                vk::ImageLayout::GENERAL,
                copy,
                &[whole_image(AREA, SIDE)],
            );
            self.barrier(&[]);
            device.end_command_buffer(commands)?;

            let queue = device.get_device_queue(self.vulkan.family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            mapped.copy_to_nonoverlapping(pixels.as_mut_ptr(), pixels.len());
        }
        Ok(pixels)
    }
}
