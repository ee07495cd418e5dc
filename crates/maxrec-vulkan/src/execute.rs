//! One case from start to end: descriptors, the dispatch or the draw, and the results.

use std::time::Instant;

use ash::vk;
use maxrec::{Parameter, Reflection, Stage};
use maxrec_cases::{Case, Outcome};

use crate::bind::{Binder, Descriptors, Stored};
use crate::device::Device;
use crate::error::{driver, host_has};
use crate::job::Job;
use crate::pipeline::{Samples, stage_flag};
use crate::{Error, Module};

/// The words of the parameters, which all stages share.
fn parameters(case: &Case, reflections: &[&Reflection]) -> Result<Vec<u32>, Error> {
    let parameters = case.shaders().last().map(|shader| shader.request(None).parameters).unwrap_or_default();
    let (mut words, mut filled) = (Vec::from_iter(parameters.words()), Vec::new());
    for (shader, reflection) in case.shaders().zip(reflections) {
        for parameter in reflection.parameters.iter().map(|supplied| supplied.parameter) {
            let handles: Vec<_> = match parameter {
                Parameter::ScaledTextures => reflection.textures.iter().map(|it| it.handle).collect(),
                Parameter::ScaledImages => reflection.images.iter().map(|it| it.handle).collect(),
                _ => continue,
            };
            let is_scaled =
                |handle| case.find_texture(shader.handle(handle)).is_some_and(|at| case.textures[at].scaled);
            let bits = handles.iter().rfold(0, |bits, handle| bits << 1 | u32::from(is_scaled(handle)));
            if std::mem::replace(&mut words[parameter as usize], bits) != bits && filled.contains(&parameter) {
                return Err(Error::Binding(format!("two stages need different values of {parameter:?}")));
            }
            filled.push(parameter);
        }
    }
    Ok(words)
}

fn timed<T>(device: &Device, create_pipeline: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let pipeline = create_pipeline();
    device.pipeline_time.set(start.elapsed());
    pipeline
}

/// Runs a valid case, with a module for each of its programs.
pub(crate) fn execute(device: &Device, case: &Case, modules: &[Module]) -> Result<Outcome, Error> {
    let job = Job::new(device)?;
    let is_own = |stage| case.programs.iter().any(|program| program.request.stage == stage);
    let reflections: Vec<_> = modules.iter().map(|module| module.reflection).filter(|it| is_own(it.stage)).collect();
    let parameters = parameters(case, &reflections)?;
    let mut binder = Binder::new(&job, case, &reflections)?;
    let mut descriptors = Vec::new();
    for (shader, reflection) in case.shaders().zip(reflections) {
        descriptors.append(&mut binder.bind(shader, reflection, &parameters)?);
    }
    job.barrier(&[]);

    let mut targets = Vec::new();
    if let Some(draw) = &case.draw {
        let layout = job.bind_descriptors(&descriptors, vk::PipelineBindPoint::GRAPHICS)?;
        job.push(layout, &parameters);
        let pipeline =
            timed(device, || job.graphics_pipeline(modules, &parameters, layout, draw, Samples { count: 1, mask: 1 }))?;
        targets = job.targets(draw)?;
        let feedback: Vec<_> = draw.feedback.iter().filter_map(|&address| binder.memory.from(address, 1)).collect();
        let captures = modules.iter().any(|module| !module.reflection.interface.captures.is_empty());
        job.draw(pipeline, draw, &targets, 0, vk::AttachmentLoadOp::CLEAR, if captures { &feedback } else { &[] })?;
    } else if let (Some(groups), [module]) = (case.dispatch, modules) {
        let layout = job.bind_descriptors(&descriptors, vk::PipelineBindPoint::COMPUTE)?;
        job.push(layout, &parameters);
        job.dispatch(timed(device, || job.compute_pipeline(module, &parameters, layout))?, groups)?;
    }
    job.barrier(&[]);

    let targets = targets.iter().map(|image| job.download(image)).collect::<Result<Vec<_>, _>>()?;
    let Binder { memory, textures, written, .. } = binder;
    let mut changed = Vec::new();
    for (position, stored) in textures.into_iter().enumerate().filter(|&(position, _)| written[position]) {
        match stored {
            Some(Stored::Image(image)) => changed.push((position, job.download(&image)?)),
            Some(Stored::Buffer(buffer)) => changed.push((position, buffer)),
            None => {}
        }
    }
    job.finish(|read| {
        let mut outcome = Outcome::initial(case);
        outcome.memory = memory.ranges(&read(&memory.buffer));
        changed.iter().for_each(|(position, buffer)| outcome.textures[*position] = read(buffer));
        outcome.targets = targets.iter().map(read).collect();
        if case.draw.as_ref().is_some_and(|draw| draw.depth.is_some()) {
            outcome.depth = outcome.targets.pop().unwrap_or_default();
        }
        outcome
    })
}

impl Job<'_> {
    /// Fills and binds the descriptor sets, and gives their pipeline layout.
    fn bind_descriptors(&self, all: &[Descriptors], point: vk::PipelineBindPoint) -> Result<vk::PipelineLayout, Error> {
        let Some(last) = all.iter().map(|descriptors| descriptors.place.set).max() else {
            return self.pipeline_layout(&[]);
        };
        host_has(last < self.device.limits.max_bound_descriptor_sets, format_args!("descriptor set {last}"))?;
        self.admit_descriptors(all)?;
        let set_layouts = (0..=last).map(|set| {
            let bindings: Vec<_> = all.iter().filter(|it| it.place.set == set).map(|it| it.layout).collect();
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
                    .dst_set(sets[it.place.set as usize])
                    .dst_binding(it.place.binding)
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

    /// Skips a case in which a stage has more descriptors of a type than the device allows.
    fn admit_descriptors(&self, all: &[Descriptors]) -> Result<(), Error> {
        use vk::DescriptorType as Type;
        let limits = &self.device.limits;
        let classes: [(_, &[_], _); 5] = [
            ("uniform buffers", &[Type::UNIFORM_BUFFER], limits.max_per_stage_descriptor_uniform_buffers),
            ("storage buffers", &[Type::STORAGE_BUFFER], limits.max_per_stage_descriptor_storage_buffers),
            ("samplers", &[Type::SAMPLER, Type::COMBINED_IMAGE_SAMPLER], limits.max_per_stage_descriptor_samplers),
            (
                "textures",
                &[Type::SAMPLED_IMAGE, Type::COMBINED_IMAGE_SAMPLER, Type::UNIFORM_TEXEL_BUFFER],
                limits.max_per_stage_descriptor_sampled_images,
            ),
            (
                "images",
                &[Type::STORAGE_IMAGE, Type::STORAGE_TEXEL_BUFFER],
                limits.max_per_stage_descriptor_storage_images,
            ),
        ];
        for (stage, (name, types, most)) in Stage::ALL.into_iter().flat_map(|stage| classes.map(|class| (stage, class)))
        {
            let own = all.iter().map(|it| it.layout).filter(|it| it.stage_flags.contains(stage_flag(stage)));
            let count: u64 =
                own.filter(|it| types.contains(&it.descriptor_type)).map(|it| u64::from(it.descriptor_count)).sum();
            host_has(count <= most.into(), format_args!("{count} {name} in one stage"))?;
        }
        Ok(())
    }

    fn push(&self, layout: vk::PipelineLayout, parameters: &[u32]) {
        let bytes = bytemuck::cast_slice(parameters);
        // SAFETY: every layout has room for all parameters, in all stages.
        unsafe { self.raw.cmd_push_constants(self.commands, layout, vk::ShaderStageFlags::ALL, 0, bytes) };
    }

    fn dispatch(&self, pipeline: vk::Pipeline, groups: [u32; 3]) -> Result<(), Error> {
        let fits = (0..3).all(|axis| groups[axis] <= self.device.limits.max_compute_work_group_count[axis]);
        host_has(fits, format_args!("dispatches of {groups:?} workgroups"))?;
        // SAFETY: the pipeline's descriptors are bound.
        unsafe {
            self.raw.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            self.raw.cmd_dispatch(self.commands, groups[0], groups[1], groups[2]);
        }
        Ok(())
    }
}
