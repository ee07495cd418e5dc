//! One case from start to end: descriptors, the dispatches and the draws, and the results.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use ash::vk;
use maxrec::{Options, Request};
use maxrec_cases::{Case, DrawRange, Outcome, Shader};
use maxrec_pipeline::{Action, Command, Specialization, Step, Work};

use crate::bind::{Binder, Stored};
use crate::calls::{draw_calls, list_of};
use crate::device::Device;
use crate::draw::Pass;
use crate::error::host_has;
use crate::job::Job;
use crate::pipeline::FixedState;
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

/// Runs a valid case, with the modules of all its steps.
pub(crate) fn execute(device: &Device, case: &Case, modules: &[Module]) -> Result<Outcome, Error> {
    let job = Job::new(device)?;
    let (steps, mut programs) = (job.checked_steps(modules)?, programs(case, Options::default()));
    let (whole, calls) =
        case.draw.as_ref().map_or((Cow::Borrowed(case), Vec::new()), |draw| draw_calls(case, draw, steps.len() > 1));
    let is_scaled = |handle| case.find_texture(handle).is_some_and(|at| case.textures[at].scaled);
    let ranges = case.draw.iter().flat_map(|draw| draw.ranges()).map(Some);
    let mut commands = Vec::new();
    for (work, range) in
        calls.iter().map(Work::Draw).zip(ranges).chain(case.dispatch.map(|groups| (Work::Dispatch(groups), None)))
    {
        for (parameters, range) in
            programs.iter_mut().filter_map(|(request, _)| Some((&mut request.parameters, range?)))
        {
            (parameters.base_vertex.value, parameters.base_instance.value) = (range.first_vertex, range.first_instance);
        }
        for (modules, step) in &steps {
            commands.push((*modules, step, range, step.command(&programs, work, is_scaled)?));
        }
    }

    let mut binder = Binder::new(&job, &whole, commands.iter().flat_map(|(.., command)| &command.resources.writes))?;
    let targets = case.draw.as_ref().map_or(Ok(Vec::new()), |draw| job.targets(draw))?;
    let mut pass = Pass {
        targets: &targets,
        first_layer: 0,
        layers: case.draw.as_ref().map_or(1, |draw| draw.layers),
        clears: true,
    };
    let mut pipelines = Vec::new();
    device.pipeline_time.set(Duration::ZERO);
    for (modules, step, range, Command { resources, action, .. }) in &commands {
        let descriptors = resources.writes.iter().map(|write| binder.fill(write, programs[write.program].1));
        let descriptors = descriptors.collect::<Result<Vec<_>, _>>()?;
        job.barrier(&[]);
        let is_compute = matches!(action, Action::Dispatch(_)) || range.is_none();
        let point = if is_compute { vk::PipelineBindPoint::COMPUTE } else { vk::PipelineBindPoint::GRAPHICS };
        let layout = job.bind(&step.layout, &descriptors, &resources.push_constants, point)?;
        let key = (modules.as_ptr(), &resources.specialization);
        let pipeline = match pipelines.iter().find(|(known, _)| *known == key) {
            Some(&(_, pipeline)) => pipeline,
            None => job.step_pipeline(case, modules, step, &resources.specialization, layout)?,
        };
        pipelines.push((key, pipeline));

        match (*action, case.draw.as_ref().zip(*range), step.primitives) {
            (Action::Dispatch(groups), ..) => job.dispatch(pipeline, groups)?,
            (_, None, _) => job.dispatch(pipeline, case.dispatch.unwrap_or_default())?,
            (Action::Draw(vertices), Some((draw, _)), Some(primitives)) => {
                job.draw(pipeline, &list_of(primitives, draw), DrawRange::new(vertices), pass, None)?;
            }
            (Action::DrawEachLayer(vertices), Some((draw, _)), Some(primitives)) => {
                for first_layer in 0..draw.layers {
                    let mut range = DrawRange::new(vertices);
                    range.first_instance = first_layer;
                    job.draw(
                        pipeline,
                        &list_of(primitives, draw),
                        range,
                        Pass { first_layer, layers: 1, ..pass },
                        None,
                    )?;
                }
            }
            (_, Some((draw, range)), _) => {
                let buffers: Vec<_> = draw.feedback.iter().filter_map(|&at| binder.memory.range_from(at, at)).collect();
                let captures = modules.iter().any(|module| !module.reflection.interface.captures.is_empty());
                job.draw(pipeline, draw, range, pass, captures.then_some((&buffers, binder.counters)))?;
            }
        }
        pass.clears &= is_compute;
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
        outcome.memory.truncate(case.memory.len());
        changed.iter().for_each(|(position, buffer)| outcome.textures[*position] = read(buffer));
        outcome.targets = targets.iter().map(read).collect();
        if case.draw.as_ref().is_some_and(|draw| draw.depth.is_some()) {
            outcome.depth = outcome.targets.pop().unwrap_or_default();
        }
        outcome
    })
}

impl Job<'_> {
    pub(crate) fn step_pipeline(
        &self,
        case: &Case,
        modules: &[Module],
        step: &Step,
        constants: &[Specialization],
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline, Error> {
        let start = Instant::now();
        let pipeline = match (modules, &case.draw) {
            ([module], _) if module.reflection.stage == maxrec::Stage::Compute => {
                self.compute_pipeline(module, constants, layout)
            }
            (_, Some(draw)) => {
                let draw =
                    step.primitives.map_or(Cow::Borrowed(draw), |primitives| Cow::Owned(list_of(primitives, draw)));
                self.graphics_pipeline(modules, constants, layout, &draw, FixedState::of(case, &draw))
            }
            (_, None) => Err(Error::Binding("a dispatch has one module".into())),
        };
        self.device.pipeline_time.update(|before| before + start.elapsed());
        pipeline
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
