//! Pipeline layouts, and the sets that hold descriptors.

use ash::vk;
use maxrec_device::{descriptor_type, push_constant_range, set_layout_bindings};
use maxrec_pipeline::{Descriptor, PipelineLayout, Step};

use crate::error::driver;
use crate::job::Job;
use crate::{Error, Module};

/// What some elements of one binding hold. Only the list that its type uses is filled.
pub(crate) struct Descriptors<'a> {
    pub(crate) descriptor: &'a Descriptor,
    pub(crate) first_element: u32,
    pub(crate) buffers: Vec<vk::DescriptorBufferInfo>,
    pub(crate) images: Vec<vk::DescriptorImageInfo>,
    pub(crate) texels: Vec<vk::BufferView>,
}

impl Job<'_> {
    /// The steps that some modules make, each with its own. Past a limit of the device, the case is skipped.
    pub(crate) fn checked_steps<'m>(&self, modules: &'m [Module<'m>]) -> Result<Vec<(&'m [Module<'m>], Step)>, Error> {
        let reflections: Vec<_> = modules.iter().map(|module| module.reflection).collect();
        let steps = maxrec_pipeline::steps(&reflections)?.into_iter().map(|(range, step)| {
            self.device.host.limits().check(&step.layout, reflections[range.clone()].iter().copied())?;
            Ok((&modules[range], step))
        });
        steps.collect()
    }

    pub(crate) fn pipeline_layout(
        &self,
        layout: &PipelineLayout,
    ) -> Result<(vk::PipelineLayout, Vec<vk::DescriptorSetLayout>), Error> {
        // SAFETY: a layout gives each resource its own binding.
        unsafe {
            let sets = set_layout_bindings(layout).map(|bindings| {
                let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
                self.own(self.raw.create_descriptor_set_layout(&info, None), ash::Device::destroy_descriptor_set_layout)
            });
            let (sets, pushed) = (sets.collect::<Result<Vec<_>, _>>()?, push_constant_range(layout));
            let info =
                vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(pushed.as_slice());
            Ok((self.own(self.raw.create_pipeline_layout(&info, None), ash::Device::destroy_pipeline_layout)?, sets))
        }
    }

    /// Fills and binds the descriptor sets and the push constants, and gives their pipeline layout.
    pub(crate) fn bind(
        &self,
        layout: &PipelineLayout,
        all: &[Descriptors],
        pushed: &[u32],
        point: vk::PipelineBindPoint,
    ) -> Result<vk::PipelineLayout, Error> {
        let (raw, set_layouts) = self.pipeline_layout(layout)?;
        if let Some(range) = push_constant_range(layout) {
            // SAFETY: the layout has this range.
            unsafe {
                self.raw.cmd_push_constants(
                    self.commands,
                    raw,
                    range.stage_flags,
                    range.offset,
                    bytemuck::cast_slice(pushed),
                )
            };
        }
        if set_layouts.is_empty() {
            return Ok(raw);
        }

        let size =
            |it: &Descriptor| vk::DescriptorPoolSize { ty: descriptor_type(it.kind), descriptor_count: it.count };
        let sizes: Vec<_> = layout.descriptors().iter().map(size).collect();
        // SAFETY: the pool has room for every set, and each write fills elements of one binding with objects of its type.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(layout.set_count()).pool_sizes(&sizes);
            let pool = self.own(self.raw.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let sets = self.raw.allocate_descriptor_sets(&info).map_err(driver)?;
            let writes = all.iter().map(|it| {
                vk::WriteDescriptorSet::default()
                    .dst_set(sets[it.descriptor.binding.set as usize])
                    .dst_binding(it.descriptor.binding.binding)
                    .dst_array_element(it.first_element)
                    .descriptor_type(descriptor_type(it.descriptor.kind))
                    .buffer_info(&it.buffers)
                    .image_info(&it.images)
                    .texel_buffer_view(&it.texels)
                    .descriptor_count((it.buffers.len() + it.images.len() + it.texels.len()) as u32)
            });
            self.raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
            self.raw.cmd_bind_descriptor_sets(self.commands, point, raw, 0, &sets, &[]);
        }
        Ok(raw)
    }
}
