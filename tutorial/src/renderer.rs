//! All of the renderer that concerns maxrec.

use std::path::Path;

use anyhow::{Context, Result, bail};
use maxrec::Translator;
use maxrec_cache::Cache;
use maxrec_device::{Host, descriptor_type, push_constant_range, set_layout_bindings, stage_flags};
use maxrec_engine::Engine;
use maxrec_pipeline::{Contents, Linking};

use crate::guest::Gpu;
use crate::vulkan::{API_VERSION, Vulkan};

pub(crate) struct Renderer {
    vulkan: Vulkan,
    host: Host,
    cache: Cache,
    translator: Translator,
}

impl Renderer {
    pub(crate) fn new(store: &Path) -> Result<Self> {
        // SAFETY: the device is the instance's, and `info` is valid.
        let (vulkan, host) = Vulkan::new(|instance, physical, info| unsafe {
            let host = Host::query(instance, API_VERSION, physical)?;
            Ok((host.enable(info, |info| instance.create_device(physical, info, None))?, host))
        })?;
        let cache = Cache::open(store, host.profile().clone())?;
        cache.warm_up(Translator::new)?;
        Ok(Self { vulkan, host, cache, translator: Translator::new() })
    }

    pub(crate) fn draw(&mut self, gpu: &Gpu) -> Result<Vec<u8>> {
        let programs = Engine::new(&gpu.registers, gpu).draw(&gpu.constants)?;
        let pipeline = self.cache.pipeline(&mut self.translator, &programs, Linking::Forward)?;
        let [step] = pipeline.steps() else { bail!("this renderer asks for no emulated stage") };
        self.host.check(step)?;

        let stages = step.modules.iter().map(|it| (it.reflection.stage, &it.words[..]));
        let stages = stages.map(|(stage, words)| (stage_flags(stage), words, self.host.required_subgroup_size(stage)));
        let frame = self.vulkan.begin(stages, set_layout_bindings(&step.layout), push_constant_range(&step.layout))?;

        let resources = step.layout.resources(&programs, |_| false)?;
        for write in &resources.writes {
            let (guest, at) = (&programs[write.program].1, write.descriptor.binding);
            let place = frame.place(at.set, at.binding, write.element, descriptor_type(write.descriptor.kind));
            match write.contents {
                Contents::Constants { slot, bytes, .. } => {
                    let range = guest.constant_buffer(slot).context("a constant buffer is not bound")?;
                    frame.bind_buffer(place, gpu.bytes(range.address, bytes)?)?;
                }
                Contents::Handle(handle) => {
                    let (header, sampler) =
                        guest.texture_header(handle).zip(guest.sampler(handle)).context("bad handle")?;
                    let ([width, height, _], pitch) = (header.size, header.pitch.context("a block-linear texture")?);
                    let texels = gpu.bytes(header.address, pitch * height)?;
                    frame.bind_texture(place, texels, [width, height], pitch, sampler.mag_linear)?;
                }
                ref other => bail!("this renderer cannot bind {other:?}"),
            }
        }
        self.cache.commit()?;
        frame.draw(gpu.vertices, &resources.push_constants)
    }
}
