//! Finds, in a case's state, what each entry of a reflection names.

use std::collections::HashMap;

use ash::vk;
use maxrec::{Binding, Handle, HandleArray, NumberType, Reflection, StorageBuffer, TextureKind};
use maxrec_cases::{Case, Compare, Filter, Format, Sampler, Shader, Texture, Wrap};

use crate::Error;
use crate::error::host_has;
use crate::image::{Image, vulkan_format};
use crate::job::{Buffer, Job};
use crate::pipeline::stage_flag;

/// The descriptors of one binding. Only the list that its type uses is filled.
#[derive(Default)]
pub(crate) struct Descriptors {
    pub(crate) place: Binding,
    pub(crate) layout: vk::DescriptorSetLayoutBinding<'static>,
    pub(crate) buffers: Vec<vk::DescriptorBufferInfo>,
    pub(crate) images: Vec<vk::DescriptorImageInfo>,
    pub(crate) texels: Vec<vk::BufferView>,
}

/// A texture on the device.
#[derive(Clone, Copy)]
pub(crate) enum Stored {
    Image(Image),
    Buffer(Buffer),
}

/// What a module declares of a texture or a storage image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct View {
    kind: TextureKind,
    number: NumberType,
    /// The format that the texture is reinterpreted as.
    format: Option<Format>,
    storage: bool,
    /// Its sampler has a binding of its own, or none.
    separate: bool,
    compare: bool,
    multisample: bool,
}

/// A case's resources on the device. A texture is made when it is first bound.
pub(crate) struct Binder<'a> {
    job: &'a Job<'a>,
    case: &'a Case,
    pub(crate) memory: Vec<Buffer>,
    pub(crate) textures: Vec<Option<Stored>>,
    /// The textures that some stage binds as storage images.
    pub(crate) written: Vec<bool>,
    dummies: HashMap<View, Stored>,
    samplers: Vec<(Sampler, vk::Sampler)>,
}

impl View {
    fn of_texture(texture: &maxrec::Texture) -> Self {
        let maxrec::Texture { kind, number, compare, multisample, separate, .. } = *texture;
        Self { kind, separate, number, format: None, storage: false, compare, multisample }
    }

    fn of_image(image: &maxrec::Image) -> Result<Self, Error> {
        let known = |format| Format::ALL.iter().copied().find(|known| known.image_format() == Some(format));
        let unknown = |format| Error::Binding(format!("the image format {format:?} is not supported"));
        let format = image.format.map(|format| known(format).ok_or_else(|| unknown(format))).transpose()?;
        Ok(Self {
            kind: image.kind,
            number: image.number,
            format,
            storage: true,
            separate: true,
            compare: false,
            multisample: false,
        })
    }

    /// Whether Vulkan allows this view of a texture.
    fn suits(&self, texture: &Texture) -> bool {
        // Kinds that share an image type have the same class.
        let class = |kind: TextureKind| match kind {
            TextureKind::Buffer => 0,
            _ if kind.is_cube() => 2,
            _ => kind.dimensions(),
        };
        let [width, height, layers] = texture.size;
        let shape = class(self.kind) == class(texture.kind) && (!self.kind.is_cube() || width == height && layers >= 6);
        let texels = match self.format {
            Some(format) if self.kind == TextureKind::Buffer => {
                format.bytes() <= width as usize * texture.format.bytes()
            }
            Some(format) => format.bytes() == texture.format.bytes(),
            None => self.number == texture.format.number(),
        };
        let depth = if texture.format == Format::D32Float { !self.storage } else { !self.compare };
        shape && texels && depth && self.multisample == (texture.samples > 1)
    }

    /// One texel of zeros that suits this view.
    fn dummy(&self) -> Texture {
        let format = self.format.unwrap_or(match self.number {
            _ if self.compare => Format::D32Float,
            NumberType::Float => Format::R32Float,
            NumberType::Signed => Format::R32Sint,
            NumberType::Unsigned => Format::R32Uint,
        });
        let (layers, samples) = (if self.kind.is_cube() { 6 } else { 1 }, if self.multisample { 4 } else { 1 });
        let mut texture =
            Texture::new(0, self.kind, format, [1, 1, layers], vec![0; format.words([1, layers, samples])]);
        texture.samples = samples;
        texture
    }

    fn descriptor_type(&self) -> vk::DescriptorType {
        match (self.kind == TextureKind::Buffer, self.storage) {
            (false, false) if self.separate => vk::DescriptorType::SAMPLED_IMAGE,
            (false, false) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            (false, true) => vk::DescriptorType::STORAGE_IMAGE,
            (true, false) => vk::DescriptorType::UNIFORM_TEXEL_BUFFER,
            (true, true) => vk::DescriptorType::STORAGE_TEXEL_BUFFER,
        }
    }
}

/// The value of each handle of a binding.
fn handles(shader: Shader, first: Handle, array: Option<HandleArray>) -> impl Iterator<Item = u32> {
    let HandleArray { count, stride } = array.unwrap_or(HandleArray { count: 1, stride: 0 });
    (0..count).map(move |index| shader.handle(&first.element(index, stride)))
}

/// Skips a case with more descriptors in a stage than the device allows.
fn fits_limits(reflection: &Reflection, limits: &vk::PhysicalDeviceLimits) -> Result<(), Error> {
    let length = |array: Option<HandleArray>| array.map_or(1, |array| u64::from(array.count));
    let sampled = limits.max_per_stage_descriptor_sampled_images.min(limits.max_per_stage_descriptor_samplers);
    let counts = [
        ("uniform buffers", reflection.constant_buffers.len() as u64, limits.max_per_stage_descriptor_uniform_buffers),
        ("storage buffers", reflection.storage_buffers.len() as u64, limits.max_per_stage_descriptor_storage_buffers),
        ("textures", reflection.textures.iter().map(|it| length(it.array)).sum(), sampled),
        (
            "images",
            reflection.images.iter().map(|it| length(it.array)).sum(),
            limits.max_per_stage_descriptor_storage_images,
        ),
    ];
    counts
        .into_iter()
        .try_for_each(|(name, count, most)| host_has(count <= most.into(), format_args!("{count} {name} in a stage")))
}

impl<'a> Binder<'a> {
    pub(crate) fn new(job: &'a Job, case: &'a Case, reflections: &[&Reflection]) -> Result<Self, Error> {
        let mut written = vec![false; case.textures.len()];
        for (shader, reflection) in case.shaders().zip(reflections) {
            for image in &reflection.images {
                let view = View::of_image(image)?;
                for position in handles(shader, image.handle, image.array).filter_map(|it| case.find_texture(it)) {
                    written[position] |= view.suits(&case.textures[position]);
                }
            }
        }
        let memory = case.memory.iter().map(|range| job.buffer(&range.words)).collect::<Result<_, _>>()?;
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
        fits_limits(reflection, &self.job.device.limits)?;
        let descriptors = |place: Binding, kind, count| {
            let layout = vk::DescriptorSetLayoutBinding::default().binding(place.binding).descriptor_type(kind);
            let layout = layout.descriptor_count(count).stage_flags(stage_flag(reflection.stage));
            Descriptors { place, layout, ..Default::default() }
        };
        let mut all = Vec::new();
        for buffer in &reflection.constant_buffers {
            let (bytes, limit) = (buffer.bytes, self.job.device.limits.max_uniform_buffer_range);
            host_has(bytes <= limit, format_args!("uniform buffers of {bytes} bytes"))?;
            let buffers = vec![from(self.job.buffer(&shader.constant_buffer(buffer.slot, bytes))?, 0)];
            all.push(Descriptors { buffers, ..descriptors(buffer.binding, vk::DescriptorType::UNIFORM_BUFFER, 1) });
        }
        if let Some(place) = reflection.parameter_buffer {
            let buffers = vec![from(self.job.buffer(parameters)?, 0)];
            all.push(Descriptors { buffers, ..descriptors(place, vk::DescriptorType::UNIFORM_BUFFER, 1) });
        }
        for (texture, place) in reflection.textures.iter().filter_map(|it| Some((it, it.sampler?))) {
            let sampler = self.sampler(shader.handle(&texture.handle), View::of_texture(texture))?;
            let images = vec![vk::DescriptorImageInfo::default().sampler(sampler)];
            all.push(Descriptors { images, ..descriptors(place, vk::DescriptorType::SAMPLER, 1) });
        }
        for buffer in &reflection.storage_buffers {
            let buffers = vec![self.storage_buffer(shader, buffer)?];
            all.push(Descriptors { buffers, ..descriptors(buffer.binding, vk::DescriptorType::STORAGE_BUFFER, 1) });
        }
        let textures = reflection.textures.iter().map(|it| (it.binding, it.handle, it.array, Ok(View::of_texture(it))));
        let images = reflection.images.iter().map(|it| (it.binding, it.handle, it.array, View::of_image(it)));
        for (place, first, array, view) in textures.chain(images) {
            let view = view?;
            let mut binding = descriptors(place, view.descriptor_type(), array.map_or(1, |array| array.count));
            for handle in handles(shader, first, array) {
                self.add_view(&mut binding, view, handle, array.is_some())?;
            }
            all.push(binding);
        }
        Ok(all)
    }

    fn storage_buffer(&self, shader: Shader, buffer: &StorageBuffer) -> Result<vk::DescriptorBufferInfo, Error> {
        let address = shader.pointer(buffer.pointer);
        let Some((range, offset)) = self.case.locate(address) else {
            return Ok(from(self.job.buffer(&[0; 4])?, 0));
        };
        let alignment = self.job.device.limits.min_storage_buffer_offset_alignment;
        if !(offset as u64).is_multiple_of(alignment) {
            return Err(Error::Binding(format!(
                "the pointer {address:#x} lies {offset} bytes into memory[{range}], and the host binds only at multiples of {alignment}"
            )));
        }
        Ok(from(self.memory[range], offset as u64))
    }

    fn add_view(&mut self, binding: &mut Descriptors, view: View, handle: u32, in_array: bool) -> Result<(), Error> {
        let (job, case) = (self.job, self.case);
        let dummy = view.dummy();
        let (texture, stored) = match case.find_texture(handle).map(|position| (position, &case.textures[position])) {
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
                    sampler: if view.separate { vk::Sampler::null() } else { self.sampler(handle, view)? },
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

    /// The sampler that a handle names, or a dummy, made to agree with the view as Vulkan demands.
    fn sampler(&mut self, handle: u32, view: View) -> Result<vk::Sampler, Error> {
        let mut sampler = self.case.find_sampler(handle).copied().unwrap_or_default();
        sampler.compare = view.compare.then(|| sampler.compare.unwrap_or(Compare::LessEqual));
        if view.number != NumberType::Float {
            (sampler.filter, sampler.mip_filter) = (Filter::Nearest, Filter::Nearest);
        }
        if let Some(&(_, raw)) = self.samplers.iter().find(|(known, _)| *known == sampler) {
            return Ok(raw);
        }

        let unsupported = || Error::Binding(format!("{sampler:?} is not supported"));
        let filter = |filter| match filter {
            Filter::Nearest => Ok((vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST)),
            Filter::Linear => Ok((vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR)),
            _ => Err(unsupported()),
        };
        let wrap = match sampler.wrap {
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            _ => return Err(unsupported()),
        };
        let compare = match sampler.compare {
            None => vk::CompareOp::NEVER,
            Some(Compare::Less) => vk::CompareOp::LESS,
            Some(Compare::LessEqual) => vk::CompareOp::LESS_OR_EQUAL,
            Some(Compare::Greater) => vk::CompareOp::GREATER,
            Some(Compare::GreaterEqual) => vk::CompareOp::GREATER_OR_EQUAL,
            Some(_) => return Err(unsupported()),
        };
        let ((texel, _), (_, mip)) = (filter(sampler.filter)?, filter(sampler.mip_filter)?);
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(texel)
            .min_filter(texel)
            .mipmap_mode(mip)
            .address_mode_u(wrap)
            .address_mode_v(wrap)
            .address_mode_w(wrap)
            .compare_enable(view.compare)
            .compare_op(compare)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: the sampler uses no optional feature.
        let raw = unsafe { self.job.own(self.job.raw.create_sampler(&info, None), ash::Device::destroy_sampler)? };
        self.samplers.push((sampler, raw));
        Ok(raw)
    }
}

/// A buffer from `offset` to its end.
fn from(buffer: Buffer, offset: u64) -> vk::DescriptorBufferInfo {
    vk::DescriptorBufferInfo { buffer: buffer.raw, offset, range: vk::WHOLE_SIZE }
}
