//! A device's limits, as a pipeline is checked against them.

use ash::vk;
use maxrec_pipeline::DeviceLimits;

pub(crate) fn device_limits(of: &vk::PhysicalDeviceLimits) -> DeviceLimits {
    let mut limits = DeviceLimits::default();
    limits.bound_descriptor_sets = of.max_bound_descriptor_sets;
    limits.push_constant_bytes = of.max_push_constants_size;
    limits.uniform_buffer_bytes = of.max_uniform_buffer_range;
    limits.stage_resources = of.max_per_stage_resources;
    limits.patch_components = of.max_tessellation_control_per_patch_output_components;
    limits.patch_vertices = of.max_tessellation_patch_size;
    limits.geometry_invocations = of.max_geometry_shader_invocations;
    limits.geometry_vertices = of.max_geometry_output_vertices;
    limits.geometry_components = of.max_geometry_total_output_components;
    limits.workgroup_size = of.max_compute_work_group_size;
    limits.workgroup_invocations = of.max_compute_work_group_invocations;
    limits.shared_bytes = of.max_compute_shared_memory_size;
    limits.stage_descriptors = [
        of.max_per_stage_descriptor_samplers,
        of.max_per_stage_descriptor_uniform_buffers,
        of.max_per_stage_descriptor_storage_buffers,
        of.max_per_stage_descriptor_sampled_images,
        of.max_per_stage_descriptor_storage_images,
    ];
    limits.pipeline_descriptors = [
        of.max_descriptor_set_samplers,
        of.max_descriptor_set_uniform_buffers,
        of.max_descriptor_set_storage_buffers,
        of.max_descriptor_set_sampled_images,
        of.max_descriptor_set_storage_images,
    ];
    limits.input_components = [
        of.max_vertex_input_attributes.saturating_mul(4),
        of.max_tessellation_control_per_vertex_input_components,
        of.max_tessellation_evaluation_input_components,
        of.max_geometry_input_components,
        of.max_fragment_input_components,
    ];
    limits.output_components = [
        of.max_vertex_output_components,
        of.max_tessellation_control_per_vertex_output_components,
        of.max_tessellation_evaluation_output_components,
        of.max_geometry_output_components,
        of.max_fragment_output_attachments.saturating_mul(4),
    ];
    limits
}
