//! Finds, in a case's state, what each entry of a reflection names.

use std::collections::HashMap;

use ash::vk;
use maxrec::{
    Binding, DirectoryEntry, Features, Handle, HandleArray, NumberType, Reflection, StorageBuffer, TextureKind,
};
use maxrec_cases::{Case, Compare, Filter, Sampler, Shader, Texture};

use crate::Error;
use crate::descriptors::{Allowance, Descriptors};
use crate::error::host_has;
use crate::image::{Image, vulkan_format};
use crate::job::{Buffer, Job};
use crate::memory::Pages;
use crate::view::View;

/// A texture on the device.
#[derive(Clone, Copy)]
pub(crate) enum Stored {
    Image(Image),
    Buffer(Buffer),
}

/// A case's resources on the device. A texture is made when it is first bound.
pub(crate) struct Binder<'a, 'j> {
    job: &'j Job<'j>,
    case: &'a Case,
    pub(crate) memory: Pages<'a>,
    pub(crate) textures: Vec<Option<Stored>>,
    /// The textures that some stage binds as storage images.
    pub(crate) written: Vec<bool>,
    dummies: HashMap<View, Stored>,
    samplers: Vec<(Sampler, vk::Sampler)>,
}

/// For each element of a binding, the position of its texture in the case, and its sampler.
/// Slot 0 of the bindless heap is a dummy.
fn elements(
    case: &Case,
    shader: Shader,
    first: Handle,
    array: Option<HandleArray>,
    is_bindless: bool,
) -> Vec<(Option<usize>, Option<Sampler>)> {
    let HandleArray { count, stride } = array.unwrap_or(HandleArray { count: 1, stride: 0 });
    let element = |index: u32| match shader.handle(&first.element(index, stride)) {
        _ if is_bindless => ((index as usize).checked_sub(1).filter(|&position| position < case.textures.len()), None),
        handle => (case.find_texture(handle), case.find_sampler(handle).copied()),
    };
    (0..count).map(element).collect()
}

/// The words that lead from each of the guest's texture indices to a slot of the bindless heap.
fn descriptor_table(case: &Case) -> Vec<u32> {
    let mut words = vec![0; case.textures.iter().map(|texture| texture.index as usize + 1).max().unwrap_or(0)];
    for (slot, texture) in (1..).zip(&case.textures) {
        words[texture.index as usize] = DirectoryEntry::new(slot, texture.info()).scaled(texture.scaled).0;
    }
    words
}

impl<'a, 'j> Binder<'a, 'j> {
    pub(crate) fn new(job: &'j Job, case: &'a Case, reflections: &[&Reflection]) -> Result<Self, Error> {
        let mut written = vec![false; case.textures.len()];
        for (shader, reflection) in case.shaders().zip(reflections) {
            for image in &reflection.images {
                let view = View::of_image(image)?;
                for position in
                    elements(case, shader, image.handle, image.array, image.pooled).into_iter().filter_map(|it| it.0)
                {
                    written[position] |= view.suits(&case.textures[position]);
                }
            }
        }
        let memory = Pages::new(job, case)?;
        let (dummies, samplers) = Default::default();
        Ok(Self { job, case, memory, textures: vec![None; case.textures.len()], written, dummies, samplers })
    }

    /// The descriptors of one stage.
    pub(crate) fn bind(
        &mut self,
        shader: Shader,
        reflection: &Reflection,
        parameters: &[u32],
    ) -> Result<Vec<Descriptors>, Error> {
        let (mut allowance, case) = (Allowance::new(reflection.stage, &self.job.device.limits), self.case);
        let mut all = Vec::new();
        for (location, kind, buffer) in self.buffers(shader, reflection, parameters)? {
            all.push(Descriptors { buffers: vec![buffer], ..allowance.binding(location, kind, 1)? });
        }
        for (texture, location) in reflection.textures.iter().filter_map(|it| Some((it, it.sampler?))) {
            let count = if texture.pooled { reflection.pool_samplers } else { 1 };
            let mut binding = allowance.binding(location, vk::DescriptorType::SAMPLER, count)?;
            for index in 0..count {
                let named = match texture.pooled {
                    true => case.samplers.iter().find(|sampler| sampler.index == index),
                    false => case.find_sampler(shader.handle(&texture.handle)),
                };
                let sampler = self.sampler(named.copied(), View::of_texture(texture))?;
                binding.images.push(vk::DescriptorImageInfo::default().sampler(sampler));
            }
            all.push(binding);
        }
        let textures =
            reflection.textures.iter().map(|it| (it.binding, it.handle, it.array, it.pooled, Ok(View::of_texture(it))));
        let images =
            reflection.images.iter().map(|it| (it.binding, it.handle, it.array, it.pooled, View::of_image(it)));
        for (location, first, array, is_bindless, view) in textures.chain(images) {
            let view = view?;
            let mut binding =
                allowance.binding(location, view.descriptor_type(), array.map_or(1, |array| array.count))?;
            for element in elements(case, shader, first, array, is_bindless) {
                self.add_view(&mut binding, view, element, array.is_some())?;
            }
            all.push(binding);
        }
        Ok(all)
    }

    /// Each buffer of one stage, with its binding.
    fn buffers(
        &self,
        shader: Shader,
        reflection: &Reflection,
        parameters: &[u32],
    ) -> Result<Vec<(Binding, vk::DescriptorType, vk::DescriptorBufferInfo)>, Error> {
        let (uniform, storage) = (vk::DescriptorType::UNIFORM_BUFFER, vk::DescriptorType::STORAGE_BUFFER);
        let (job, mut all) = (self.job, Vec::new());
        for buffer in &reflection.constant_buffers {
            let bytes = buffer.bytes;
            host_has(
                bytes <= job.device.limits.max_uniform_buffer_range,
                format_args!("uniform buffers of {bytes} bytes"),
            )?;
            all.push((buffer.binding, uniform, whole(job.buffer(&shader.constant_buffer(buffer.slot, bytes))?)));
        }
        if let Some(location) = reflection.parameter_buffer {
            all.push((location, uniform, whole(job.buffer(parameters)?)));
        }
        if let Some(location) = reflection.page_table {
            host_has(job.has(Features::DEVICE_ADDRESSES), Features::DEVICE_ADDRESSES)?;
            all.push((location, storage, whole(job.buffer(self.memory.table(job).words())?)));
        }
        if let Some(location) = reflection.directory {
            all.push((location, storage, whole(job.buffer(&descriptor_table(self.case))?)));
        }
        for buffer in &reflection.storage_buffers {
            all.push((buffer.binding, storage, self.storage_buffer(shader, buffer)?));
        }
        Ok(all)
    }

    fn storage_buffer(&self, shader: Shader, buffer: &StorageBuffer) -> Result<vk::DescriptorBufferInfo, Error> {
        let address = shader.pointer(buffer.pointer);
        let Some(range) = self.memory.range_from(address, buffer.alignment) else {
            return Ok(whole(self.job.buffer(&[0; 4])?));
        };
        match self.job.device.limits.min_storage_buffer_offset_alignment {
            alignment if range.offset.is_multiple_of(alignment) => Ok(range),
            alignment => Err(Error::Binding(format!(
                "the pointer {address:#x} is not a multiple of {alignment}, as the host needs"
            ))),
        }
    }

    fn add_view(
        &mut self,
        binding: &mut Descriptors,
        view: View,
        (position, sampler): (Option<usize>, Option<Sampler>),
        in_array: bool,
    ) -> Result<(), Error> {
        let (job, case) = (self.job, self.case);
        let dummy = view.dummy();
        let (texture, stored) = match position.map(|position| (position, &case.textures[position])) {
            Some((position, texture)) if view.suits(texture) => {
                let stored = self.textures[position].map_or_else(|| self.store(texture, self.written[position]), Ok)?;
                (texture, *self.textures[position].insert(stored))
            }
            // An array's length is a guess, so it may take in the handles of other things.
            Some((position, Texture { kind, format, .. })) if !in_array => {
                return Err(Error::Binding(format!(
                    "textures[{position}], {kind:?} of {format:?}, cannot be bound as {view:?}"
                )));
            }
            _ => {
                let stored = self.dummies.get(&view).copied().map_or_else(|| self.store(&dummy, view.storage), Ok)?;
                (&dummy, *self.dummies.entry(view).or_insert(stored))
            }
        };

        let format = view.format.unwrap_or(texture.format);
        match stored {
            Stored::Buffer(buffer) => {
                let texels = texture.size[0] as usize * texture.format.bytes() / format.bytes();
                let most = job.device.limits.max_texel_buffer_elements as usize;
                host_has(texels <= most, format_args!("buffer textures of {texels} texels"))?;
                let info = vk::BufferViewCreateInfo::default().buffer(buffer.raw).format(vulkan_format(format)?);
                let info = info.range((texels * format.bytes()) as u64);
                // SAFETY: the range is whole texels within the buffer.
                let view =
                    unsafe { job.own(job.raw.create_buffer_view(&info, None), ash::Device::destroy_buffer_view)? };
                binding.texels.push(view);
            }
            Stored::Image(image) => {
                let range = if view.storage { image.whole().level_count(1) } else { image.whole() };
                binding.images.push(vk::DescriptorImageInfo {
                    sampler: if view.separate { vk::Sampler::null() } else { self.sampler(sampler, view)? },
                    image_view: job.view(&image, view.kind, format, range)?,
                    image_layout: vk::ImageLayout::GENERAL,
                });
            }
        }
        Ok(())
    }

    fn store(&self, texture: &Texture, storage: bool) -> Result<Stored, Error> {
        match texture.kind {
            TextureKind::Buffer => self.job.buffer(&texture.levels[0]).map(Stored::Buffer),
            _ => self.job.upload(texture, storage).map(Stored::Image),
        }
    }

    /// A sampler, or a dummy, made to agree with the view as Vulkan demands.
    fn sampler(&mut self, named: Option<Sampler>, view: View) -> Result<vk::Sampler, Error> {
        let mut sampler = named.unwrap_or_default();
        sampler.compare = view.compare.then(|| sampler.compare.unwrap_or(Compare::LessEqual));
        if view.number != NumberType::Float {
            (sampler.filter, sampler.mip_filter) = (Filter::Nearest, Filter::Nearest);
        }
        if let Some(&(_, raw)) = self.samplers.iter().find(|(known, _)| *known == sampler) {
            return Ok(raw);
        }

        let raw = self.job.sampler(sampler)?;
        self.samplers.push((sampler, raw));
        Ok(raw)
    }
}

fn whole(buffer: Buffer) -> vk::DescriptorBufferInfo {
    vk::DescriptorBufferInfo { buffer: buffer.raw, offset: 0, range: vk::WHOLE_SIZE }
}
