//! One case from start to end: descriptors, the dispatch or the draw, and the results.

use std::time::Instant;

use ash::vk;
use maxrec::{Options, Request};
use maxrec_cases::{Case, Outcome, Shader};
use maxrec_pipeline::Resources;

use crate::bind::{Binder, Stored};
use crate::device::Device;
use crate::error::host_has;
use crate::job::Job;
use crate::pipeline::Samples;
use crate::{Error, Module};

/// A case's programs, with their bindings in set 0.
pub(crate) fn programs(case: &Case, options: Options) -> Vec<(Request, Shader<'_>)> {
    let programs = case.shaders().map(|shader| {
        let mut request = shader.request(None);
        (request.options, request.state.scales_elements) = (options, request.state.scales_resolution);
        request.bindings = Default::default();
        (request, shader)
    });
    programs.collect()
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
    let (layout, programs) = (job.checked_layout(modules)?, programs(case, Options::default()));
    let is_scaled = |handle| case.find_texture(handle).is_some_and(|at| case.textures[at].scaled);
    let Resources { writes, push_constants, specialization, .. } = layout.resources(&programs, is_scaled)?;
    let mut binder = Binder::new(&job, case, &writes)?;
    let descriptors =
        writes.iter().map(|write| binder.fill(write, programs[write.program].1)).collect::<Result<Vec<_>, _>>()?;
    job.barrier(&[]);

    let mut targets = Vec::new();
    if let Some(draw) = &case.draw {
        let layout = job.bind(&layout, &descriptors, &push_constants, vk::PipelineBindPoint::GRAPHICS)?;
        let pipeline = timed(device, || {
            job.graphics_pipeline(modules, &specialization, layout, draw, Samples { count: 1, mask: 1 })
        })?;
        targets = job.targets(draw)?;
        let feedback: Vec<_> =
            draw.feedback.iter().filter_map(|&address| binder.memory.range_from(address, address)).collect();
        let captures = modules.iter().any(|module| !module.reflection.interface.captures.is_empty());
        job.draw(pipeline, draw, &targets, 0, vk::AttachmentLoadOp::CLEAR, if captures { &feedback } else { &[] })?;
    } else if let (Some(groups), [module]) = (case.dispatch, modules) {
        let layout = job.bind(&layout, &descriptors, &push_constants, vk::PipelineBindPoint::COMPUTE)?;
        job.dispatch(timed(device, || job.compute_pipeline(module, &specialization, layout))?, groups)?;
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
