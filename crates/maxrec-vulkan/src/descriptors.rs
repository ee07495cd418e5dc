//! Descriptors, within the device's limits, and the sets that hold them.

use ash::vk;
use ash::vk::DescriptorType as Type;
use maxrec::{Binding, Stage};

use crate::Error;
use crate::error::{driver, host_has};
use crate::job::Job;
use crate::stage::stage_flag;

/// The descriptors of one binding. Only the list that its type uses is filled.
#[derive(Default)]
pub(crate) struct Descriptors {
    pub(crate) location: Binding,
    pub(crate) layout: vk::DescriptorSetLayoutBinding<'static>,
    pub(crate) buffers: Vec<vk::DescriptorBufferInfo>,
    pub(crate) images: Vec<vk::DescriptorImageInfo>,
    pub(crate) texels: Vec<vk::BufferView>,
}

/// Gives out the bindings of one stage, for as long as the device's limits allow.
pub(crate) struct Allowance {
    stage: Stage,
    /// For each limit: its name, the types that count against it, its value, and how much of it is used.
    limits: [(&'static str, &'static [Type], u32, u64); 5],
}

impl Allowance {
    pub(crate) fn new(stage: Stage, limits: &vk::PhysicalDeviceLimits) -> Self {
        const SAMPLERS: &[Type] = &[Type::SAMPLER, Type::COMBINED_IMAGE_SAMPLER];
        const TEXTURES: &[Type] = &[Type::SAMPLED_IMAGE, Type::COMBINED_IMAGE_SAMPLER, Type::UNIFORM_TEXEL_BUFFER];
        const IMAGES: &[Type] = &[Type::STORAGE_IMAGE, Type::STORAGE_TEXEL_BUFFER];
        Self {
            stage,
            limits: [
                ("uniform buffers", &[Type::UNIFORM_BUFFER], limits.max_per_stage_descriptor_uniform_buffers, 0),
                ("storage buffers", &[Type::STORAGE_BUFFER], limits.max_per_stage_descriptor_storage_buffers, 0),
                ("samplers", SAMPLERS, limits.max_per_stage_descriptor_samplers, 0),
                ("textures", TEXTURES, limits.max_per_stage_descriptor_sampled_images, 0),
                ("images", IMAGES, limits.max_per_stage_descriptor_storage_images, 0),
            ],
        }
    }

    /// A binding that is yet to be filled. Past a limit, the case is skipped.
    pub(crate) fn binding(&mut self, location: Binding, kind: Type, count: u32) -> Result<Descriptors, Error> {
        for (name, _, most, used) in self.limits.iter_mut().filter(|(_, types, ..)| types.contains(&kind)) {
            *used += u64::from(count);
            host_has(*used <= u64::from(*most), format_args!("room for more than {most} {name} in a stage"))?;
        }
        let layout = vk::DescriptorSetLayoutBinding::default().binding(location.binding).descriptor_type(kind);
        let layout = layout.descriptor_count(count).stage_flags(stage_flag(self.stage));
        Ok(Descriptors { location, layout, ..Default::default() })
    }
}

impl Job<'_> {
    /// Fills and binds the descriptor sets, and gives their pipeline layout.
    pub(crate) fn bind_descriptors(
        &self,
        all: &[Descriptors],
        point: vk::PipelineBindPoint,
    ) -> Result<vk::PipelineLayout, Error> {
        let Some(last) = all.iter().map(|descriptors| descriptors.location.set).max() else {
            return self.pipeline_layout(&[]);
        };
        host_has(last < self.device.limits.max_bound_descriptor_sets, format_args!("descriptor set {last}"))?;
        let set_layouts = (0..=last).map(|set| {
            let bindings: Vec<_> = all.iter().filter(|it| it.location.set == set).map(|it| it.layout).collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: reflections give each resource its own binding.
            unsafe {
                self.own(self.raw.create_descriptor_set_layout(&info, None), ash::Device::destroy_descriptor_set_layout)
            }
        });
        let set_layouts = set_layouts.collect::<Result<Vec<_>, _>>()?;
        let layout = self.pipeline_layout(&set_layouts)?;

        let size = |it: &Descriptors| vk::DescriptorPoolSize {
            ty: it.layout.descriptor_type,
            descriptor_count: it.layout.descriptor_count,
        };
        let sizes: Vec<_> = all.iter().map(size).collect();
        // SAFETY: the pool has room for every set, and each write fills one binding with objects of its type.
        unsafe {
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(last + 1).pool_sizes(&sizes);
            let pool = self.own(self.raw.create_descriptor_pool(&info, None), ash::Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let sets = self.raw.allocate_descriptor_sets(&info).map_err(driver)?;
            let writes = all.iter().map(|it| {
                vk::WriteDescriptorSet::default()
                    .dst_set(sets[it.location.set as usize])
                    .dst_binding(it.location.binding)
                    .descriptor_type(it.layout.descriptor_type)
                    .buffer_info(&it.buffers)
                    .image_info(&it.images)
                    .texel_buffer_view(&it.texels)
                    .descriptor_count(it.layout.descriptor_count)
            });
            self.raw.update_descriptor_sets(&writes.collect::<Vec<_>>(), &[]);
            self.raw.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &sets, &[]);
        }
        Ok(layout)
    }
}
