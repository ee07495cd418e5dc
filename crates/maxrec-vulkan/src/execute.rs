//! One case from start to end: descriptors, the dispatch or the draw, and the results.

use std::time::Instant;

use ash::vk;
use maxrec::{Handle, HandleArray, Parameter, Reflection};
use maxrec_cases::{Case, Outcome};

use crate::bind::{Binder, Stored};
use crate::device::Device;
use crate::error::host_has;
use crate::job::Job;
use crate::pipeline::Samples;
use crate::{Error, Module};

/// The handles of a descriptor that have a bit for their scale.
fn elements((first, array, is_bindless): (Handle, Option<HandleArray>, bool)) -> impl Iterator<Item = Handle> {
    let HandleArray { count, stride } = array.unwrap_or(HandleArray { count: 1, stride: 0 });
    (0..if is_bindless { 0 } else { count }).map(move |index| first.element(index, stride))
}

/// The words of the parameters, which all stages share.
fn parameters(case: &Case, reflections: &[&Reflection]) -> Result<Vec<u32>, Error> {
    let parameters = case.shaders().last().map(|shader| shader.request(None).parameters).unwrap_or_default();
    let (mut words, mut filled) = (Vec::from_iter(parameters.words()), Vec::new());
    for (shader, reflection) in case.shaders().zip(reflections) {
        for parameter in reflection.parameters.iter().map(|supplied| supplied.parameter) {
            let textures = reflection.textures.iter().map(|it| (it.handle, it.array, it.pooled));
            let images = reflection.images.iter().map(|it| (it.handle, it.array, it.pooled));
            let word = Parameter::SCALED_TEXTURE_ELEMENTS.iter().position(|&word| word == parameter);
            let handles: Vec<_> = match (parameter, word) {
                (Parameter::ScaledTextures, _) => textures.map(|(handle, ..)| handle).collect(),
                (Parameter::ScaledImages, _) => images.map(|(handle, ..)| handle).collect(),
                (Parameter::ScaledImageElements, _) => images.flat_map(elements).collect(),
                (_, Some(word)) => textures.flat_map(elements).skip(32 * word).collect(),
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
        let feedback: Vec<_> =
            draw.feedback.iter().filter_map(|&address| binder.memory.range_from(address, 1)).collect();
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
