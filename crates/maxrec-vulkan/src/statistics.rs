//! What a driver says of the code that it has made.

use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use maxrec_cases::Case;

use crate::device::Device;
use crate::error::driver;
use crate::job::Job;
use crate::{Error, Module};

/// One count of one of a pipeline's executables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statistic {
    /// The driver's name for it.
    pub name: String,
    /// The count.
    pub value: u64,
}

pub(crate) fn compile(device: &Device, case: &Case, modules: &[Module]) -> Result<Vec<Statistic>, Error> {
    let job = Job::new(device)?;
    let mut counts = Vec::new();
    for (modules, step) in job.checked_steps(modules)? {
        let (layout, _) = job.pipeline_layout(&step.layout)?;
        counts.extend(of_pipeline(device, job.step_pipeline(case, modules, &step, &[], layout)?)?);
    }
    Ok(counts)
}

fn of_pipeline(device: &Device, pipeline: vk::Pipeline) -> Result<Vec<Statistic>, Error> {
    let (extension, mut counts) = (executables::Device::new(&device.instance.raw, &device.raw), Vec::new());
    // SAFETY: the extension is enabled, the pipeline keeps its statistics, and each value is read as its format says.
    unsafe {
        let all = extension.get_pipeline_executable_properties(&vk::PipelineInfoKHR::default().pipeline(pipeline));
        for executable_index in 0..all.map_err(driver)?.len() as u32 {
            let info = vk::PipelineExecutableInfoKHR { pipeline, executable_index, ..Default::default() };
            let all = extension.get_pipeline_executable_statistics(&info).map_err(driver)?;
            counts.extend(all.iter().filter(|it| it.format == vk::PipelineExecutableStatisticFormatKHR::UINT64).map(
                |it| Statistic {
                    name: it.name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
                    value: it.value.u64,
                },
            ));
        }
    }
    Ok(counts)
}
