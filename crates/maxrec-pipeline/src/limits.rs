//! The limits of a device that no translation can adapt to.

use maxrec::{Attributes, Reflection, Stage};

use crate::{Descriptor, DescriptorType, Error, PipelineLayout, Resource};

/// The limits of a device that bear on a pipeline. The default has the least that Vulkan allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceLimits {
    /// `maxBoundDescriptorSets`.
    pub bound_descriptor_sets: u32,
    /// `maxPushConstantsSize`.
    pub push_constant_bytes: u32,
    /// `maxUniformBufferRange`.
    pub uniform_buffer_bytes: u32,
    /// `maxPerStageDescriptorSamplers`, `-UniformBuffers`, `-StorageBuffers`, `-SampledImages` and `-StorageImages`.
    pub stage_descriptors: [u32; 5],
    /// The same five of `maxDescriptorSet`.
    pub pipeline_descriptors: [u32; 5],
    /// `maxPerStageResources`.
    pub stage_resources: u32,
    /// For each graphics stage, `maxVertexInputAttributes` times 4, or its limit on input components for a vertex.
    pub input_components: [u32; 5],
    /// For each graphics stage, its limit on output components for a vertex, or `maxFragmentOutputAttachments` times 4.
    pub output_components: [u32; 5],
    /// `maxTessellationControlPerPatchOutputComponents`.
    pub patch_components: u32,
    /// `maxTessellationPatchSize`.
    pub patch_vertices: u32,
    /// `maxGeometryShaderInvocations`.
    pub geometry_invocations: u32,
    /// `maxGeometryOutputVertices`.
    pub geometry_vertices: u32,
    /// `maxGeometryTotalOutputComponents`.
    pub geometry_components: u32,
    /// `maxComputeWorkGroupSize`.
    pub workgroup_size: [u32; 3],
    /// `maxComputeWorkGroupInvocations`.
    pub workgroup_invocations: u32,
    /// `maxComputeSharedMemorySize`.
    pub shared_bytes: u32,
}

impl Default for DeviceLimits {
    fn default() -> Self {
        Self {
            bound_descriptor_sets: 4,
            push_constant_bytes: 128,
            uniform_buffer_bytes: 16384,
            stage_descriptors: [16, 12, 4, 16, 4],
            pipeline_descriptors: [96, 72, 24, 96, 24],
            stage_resources: 128,
            input_components: [64; 5],
            output_components: [64, 64, 64, 64, 16],
            patch_components: 120,
            patch_vertices: 32,
            geometry_invocations: 32,
            geometry_vertices: 256,
            geometry_components: 1024,
            workgroup_size: [128, 128, 64],
            workgroup_invocations: 128,
            shared_bytes: 16384,
        }
    }
}

/// For each of the five limits on descriptors: its names for a stage and for a pipeline, and the types that count.
const CLASSES: [([&str; 2], &[DescriptorType]); 5] = {
    use DescriptorType::*;
    [
        (["samplers in a stage", "samplers"], &[Sampler, CombinedImageSampler]),
        (["uniform buffers in a stage", "uniform buffers"], &[UniformBuffer]),
        (["storage buffers in a stage", "storage buffers"], &[StorageBuffer]),
        (["textures in a stage", "textures"], &[CombinedImageSampler, SampledImage, UniformTexelBuffer]),
        (["images in a stage", "images"], &[StorageImage, StorageTexelBuffer]),
    ]
};

fn fits(what: &'static str, needed: impl Into<u64>, most: u32) -> Result<(), Error> {
    let needed = needed.into();
    if needed <= most.into() { Ok(()) } else { Err(Error::Limit { what, needed, most }) }
}

fn count(layout: &PipelineLayout, counts: impl Fn(&Descriptor) -> bool) -> u64 {
    layout.descriptors().iter().filter(|it| counts(it)).map(|it| u64::from(it.count)).sum()
}

/// One bit for each location that a stage uses on one side.
fn locations<'a>(generic: Attributes, others: impl Iterator<Item = &'a Option<u8>>) -> u32 {
    others.flatten().fold(generic.locations(), |all, &location| all | 1u32.unbounded_shl(location.into()))
}

/// Vulkan's limits on components bound the highest location.
fn components(locations: u32) -> u32 {
    4 * (u32::BITS - locations.leading_zeros())
}

impl DeviceLimits {
    /// Checks that the device can create a pipeline of some modules.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let (step, mut limits) = (&pipeline.steps()[0], maxrec_pipeline::DeviceLimits::default());
    /// let reflections = || step.modules.iter().map(|module| &module.reflection);
    /// limits.check(&step.layout, reflections())?;
    /// limits.stage_resources = 1;
    /// assert!(limits.check(&step.layout, reflections()).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Limit`], which names the first that is passed.
    pub fn check<'a>(
        &self,
        layout: &PipelineLayout,
        reflections: impl IntoIterator<Item = &'a Reflection>,
    ) -> Result<(), Error> {
        fits("descriptor sets", layout.set_count(), self.bound_descriptor_sets)?;
        let pushed = layout.push_constants().map_or(0, |range| range.offset + range.size);
        fits("bytes of push constants", pushed, self.push_constant_bytes)?;
        for (([_, what], types), most) in CLASSES.into_iter().zip(self.pipeline_descriptors) {
            fits(what, count(layout, |it| types.contains(&it.kind)), most)?;
        }
        for descriptor in layout.descriptors() {
            if let Resource::ConstantBuffer(buffer) = descriptor.resource {
                fits("bytes of a uniform buffer", buffer.bytes, self.uniform_buffer_bytes)?;
            }
        }
        reflections.into_iter().try_for_each(|reflection| {
            self.check_descriptors(layout, reflection)?;
            self.check_execution(reflection)
        })
    }

    fn check_descriptors(&self, layout: &PipelineLayout, reflection: &Reflection) -> Result<(), Error> {
        let is_own = |it: &Descriptor| it.stages.contains(reflection.stage.into());
        for (([what, _], types), most) in CLASSES.into_iter().zip(self.stage_descriptors) {
            fits(what, count(layout, |it| is_own(it) && types.contains(&it.kind)), most)?;
        }
        let targets = reflection.interface.targets.checked_ilog2().map_or(0, |last| last / 4 + 1);
        let resources = count(layout, |it| is_own(it) && it.kind != DescriptorType::Sampler) + u64::from(targets);
        fits("resources in a stage", resources, self.stage_resources)
    }

    fn check_execution(&self, Reflection { stage, interface, execution, .. }: &Reflection) -> Result<(), Error> {
        let copies = interface.captures.iter().map(|capture| &capture.location);
        let outputs = locations(interface.outputs, interface.moved_outputs.iter().chain(copies));
        if let Some((&most_in, &most_out)) =
            self.input_components.get(*stage as usize).zip(self.output_components.get(*stage as usize))
        {
            fits("input components", components(locations(interface.inputs, interface.moved_inputs.iter())), most_in)?;
            let targets = (u32::BITS - interface.targets.leading_zeros()).next_multiple_of(4);
            fits("output components", components(outputs).max(targets), most_out)?;
        }
        match stage {
            Stage::TessControl => {
                fits("vertices in a patch", execution.output_vertices, self.patch_vertices)?;
                // The levels have no location.
                let last = interface.patch_outputs.iter().last().map_or(0, |address| address / 16);
                fits("components of a patch", 4 * last, self.patch_components)
            }
            Stage::Geometry => {
                fits("geometry invocations", execution.invocations, self.geometry_invocations)?;
                fits("vertices from a geometry invocation", execution.output_vertices, self.geometry_vertices)?;
                let all = u64::from(execution.output_vertices) * u64::from(4 * (1 + outputs.count_ones()));
                fits("components from a geometry invocation", all, self.geometry_components)
            }
            Stage::Compute => {
                let size = execution.workgroup_size;
                (0..3).try_for_each(|axis| fits("invocations along an axis", size[axis], self.workgroup_size[axis]))?;
                let invocations = size.into_iter().map(u64::from).fold(1, u64::saturating_mul);
                fits("invocations in a workgroup", invocations, self.workgroup_invocations)?;
                fits("bytes of shared memory", execution.shared_bytes, self.shared_bytes)
            }
            Stage::Vertex | Stage::TessEval | Stage::Fragment => Ok(()),
        }
    }
}
