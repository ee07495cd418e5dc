//! Finds, in a case's state, what each descriptor must hold.

use std::collections::HashMap;

use ash::vk;
use maxrec::{DirectoryEntry, Features, NumberType, TextureKind};
use maxrec_cases::{Case, Compare, Filter, Sampler, Shader, Texture};
use maxrec_pipeline::{Contents, Resource, Write};

use crate::Error;
use crate::descriptors::Descriptors;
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
    /// Those of transform feedback.
    pub(crate) counters: Buffer,
    scratch: Buffer,
    dummies: HashMap<View, Stored>,
    samplers: Vec<(Sampler, vk::Sampler)>,
}

/// For each element of a write, the position of its texture in the case, and its sampler.
/// Slot 0 of the bindless heap is a dummy.
fn elements(case: &Case, write: &Write) -> Vec<(Option<usize>, Option<Sampler>)> {
    if let Contents::Handle(handle) = write.contents {
        return vec![(case.find_texture(handle), case.find_sampler(handle).copied())];
    }
    let element = |index: u32| match write.descriptor.resource {
        Resource::Sampler(_) => (None, case.samplers.iter().find(|sampler| sampler.index == index).copied()),
        _ => ((index as usize).checked_sub(1).filter(|&position| position < case.textures.len()), None),
    };
    (0..write.descriptor.count).map(element).collect()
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
    pub(crate) fn new<'w>(
        job: &'j Job,
        case: &'a Case,
        writes: impl Iterator<Item = &'w Write<'w>>,
    ) -> Result<Self, Error> {
        let (mut written, mut scratch_bytes) = (vec![false; case.textures.len()], 0);
        for write in writes {
            if let Contents::Scratch { bytes, .. } = write.contents {
                scratch_bytes = bytes.max(scratch_bytes);
            }
            if let Resource::Image(image) = &write.descriptor.resource {
                let view = View::of_image(image)?;
                for position in elements(case, write).into_iter().filter_map(|it| it.0) {
                    written[position] |= view.suits(&case.textures[position]);
                }
            }
        }
        let memory = Pages::new(job, case)?;
        let (dummies, samplers) = Default::default();
        // Nothing may rely on what scratch memory holds.
        let (counters, scratch) = (job.buffer(&[0; 4])?, job.buffer(&vec![0xdead_beef; scratch_bytes as usize / 4])?);
        Ok(Self {
            job,
            case,
            memory,
            textures: vec![None; case.textures.len()],
            written,
            counters,
            scratch,
            dummies,
            samplers,
        })
    }

    pub(crate) fn fill<'w>(&mut self, write: &Write<'w>, shader: Shader) -> Result<Descriptors<'w>, Error> {
        let (buffers, images, texels) = Default::default();
        let mut filled =
            Descriptors { descriptor: write.descriptor, first_element: write.element, buffers, images, texels };
        let (view, in_array) = match &write.descriptor.resource {
            Resource::Texture(texture) => (View::of_texture(texture), texture.array.is_some()),
            Resource::Image(image) => (View::of_image(image)?, image.array.is_some()),
            Resource::Sampler(texture) => {
                for (_, named) in elements(self.case, write) {
                    filled.images.push(
                        vk::DescriptorImageInfo::default().sampler(self.sampler(named, View::of_texture(texture))?),
                    );
                }
                return Ok(filled);
            }
            _ => return Ok(Descriptors { buffers: vec![self.buffer(write, shader)?], ..filled }),
        };
        elements(self.case, write)
            .into_iter()
            .try_for_each(|element| self.add_view(&mut filled, view, element, in_array))?;
        Ok(filled)
    }

    fn buffer(&self, write: &Write, shader: Shader) -> Result<vk::DescriptorBufferInfo, Error> {
        let job = self.job;
        Ok(whole(match (&write.contents, &write.descriptor.resource) {
            (&Contents::Constants { slot, bytes, .. }, _) => job.buffer(&shader.constant_buffer(slot, bytes))?,
            (Contents::Scratch { .. }, _) => self.scratch,
            (Contents::FeedbackCounters, _) => self.counters,
            (&Contents::Memory { address, bytes: Some(bytes), .. }, Resource::StorageBuffer(buffer))
                if buffer.own.is_some() =>
            {
                return self.storage_buffer(address, address + u64::from(bytes) - 1);
            }
            (&Contents::Memory { address, .. }, Resource::StorageBuffer(buffer)) => {
                return self.storage_buffer(address, shader.pointer(buffer.pointer));
            }
            (Contents::Words(words), _) => job.buffer(words)?,
            (_, Resource::PageTable) => {
                host_has(job.has(Features::DEVICE_ADDRESSES), Features::DEVICE_ADDRESSES)?;
                job.buffer(self.memory.table(job).words())?
            }
            (_, Resource::DescriptorTable) => job.buffer(&descriptor_table(self.case))?,
            (_, other) => return Err(Error::Binding(format!("a case has nothing for {other:?}"))),
        }))
    }

    /// A case has no sizes after its pointers, so a buffer reaches to the end of the range that its pointer is in.
    fn storage_buffer(&self, start: u64, pointer: u64) -> Result<vk::DescriptorBufferInfo, Error> {
        let Some(range) = self.memory.range_from(start, pointer) else {
            return Ok(whole(self.job.buffer(&[0; 4])?));
        };
        match self.job.device.limits.min_storage_buffer_offset_alignment {
            alignment if range.offset.is_multiple_of(alignment) => Ok(range),
            alignment => Err(Error::Binding(format!(
                "the pointer {pointer:#x} is not a multiple of {alignment}, as the host needs"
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
