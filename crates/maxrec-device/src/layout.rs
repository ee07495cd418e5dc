//! A pipeline's layout as Vulkan's structures.

use ash::vk;
use maxrec::Stages;
use maxrec_pipeline::{DescriptorType, PipelineLayout};

/// Vulkan's flags for one stage or several.
///
/// ```
/// assert_eq!(maxrec_device::stage_flags(maxrec::Stage::Fragment), ash::vk::ShaderStageFlags::FRAGMENT);
/// ```
pub fn stage_flags(stages: impl Into<Stages>) -> vk::ShaderStageFlags {
    vk::ShaderStageFlags::from_raw(stages.into().bits().into())
}

/// Vulkan's name for a type of descriptor.
///
/// ```
/// let kind = maxrec_device::descriptor_type(maxrec_pipeline::DescriptorType::UniformBuffer);
/// assert_eq!(kind, ash::vk::DescriptorType::UNIFORM_BUFFER);
/// ```
pub fn descriptor_type(kind: DescriptorType) -> vk::DescriptorType {
    vk::DescriptorType::from_raw(kind as i32)
}

/// The bindings of each set, for a `VkDescriptorSetLayoutCreateInfo`.
///
/// ```no_run
#[doc = include_str!("example_setup.txt")]
/// for bindings in set_layout_bindings(&step.layout) {
///     let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
///     let set_layout = unsafe { device.create_descriptor_set_layout(&info, None)? };
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn set_layout_bindings(
    layout: &PipelineLayout,
) -> impl Iterator<Item = Vec<vk::DescriptorSetLayoutBinding<'static>>> {
    (0..layout.set_count()).map(|set| {
        let bindings = layout.set(set).map(|it| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(it.binding.binding);
            binding
                .descriptor_type(descriptor_type(it.kind))
                .descriptor_count(it.count)
                .stage_flags(stage_flags(it.stages))
        });
        bindings.collect()
    })
}

/// The range of push constants, if there is one.
///
/// ```no_run
#[doc = include_str!("example_setup.txt")]
/// let range = push_constant_range(&step.layout);
/// let info = vk::PipelineLayoutCreateInfo::default().push_constant_ranges(range.as_slice());
/// ```
pub fn push_constant_range(layout: &PipelineLayout) -> Option<vk::PushConstantRange> {
    let range = layout.push_constants()?;
    Some(vk::PushConstantRange { stage_flags: stage_flags(range.stages), offset: range.offset, size: range.size })
}

#[cfg(test)]
mod tests {
    use maxrec::Stage;

    use super::*;

    #[test]
    fn the_numbers_are_vulkans() {
        use {DescriptorType::*, vk::DescriptorType as Type, vk::ShaderStageFlags as Flags};
        let stages = [
            Flags::VERTEX,
            Flags::TESSELLATION_CONTROL,
            Flags::TESSELLATION_EVALUATION,
            Flags::GEOMETRY,
            Flags::FRAGMENT,
            Flags::COMPUTE,
        ];
        assert_eq!(Stage::ALL.map(stage_flags), stages);
        let types = [
            (Sampler, Type::SAMPLER),
            (CombinedImageSampler, Type::COMBINED_IMAGE_SAMPLER),
            (SampledImage, Type::SAMPLED_IMAGE),
            (StorageImage, Type::STORAGE_IMAGE),
            (UniformTexelBuffer, Type::UNIFORM_TEXEL_BUFFER),
            (StorageTexelBuffer, Type::STORAGE_TEXEL_BUFFER),
            (UniformBuffer, Type::UNIFORM_BUFFER),
            (StorageBuffer, Type::STORAGE_BUFFER),
        ];
        assert_eq!(types.map(|(own, _)| descriptor_type(own)), types.map(|(_, theirs)| theirs));
    }
}
