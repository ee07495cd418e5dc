//! Images, their views, and copies to and from them. Every image stays in the general layout.

use ash::vk;
use maxrec::{Features, TextureKind};
use maxrec_cases::{Format, Texture};

use crate::Error;
use crate::error::{driver, host_has};
use crate::job::{Buffer, Job};

#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub(crate) raw: vk::Image,
    pub(crate) format: Format,
    /// Of level 0.
    pub(crate) extent: vk::Extent3D,
    pub(crate) layers: u32,
    pub(crate) levels: u32,
}

pub(crate) fn vulkan_format(format: Format) -> Result<vk::Format, Error> {
    Ok(match format {
        Format::R8Uint => vk::Format::R8_UINT,
        Format::R16Uint => vk::Format::R16_UINT,
        Format::Rgba8Unorm => vk::Format::R8G8B8A8_UNORM,
        Format::Rgba8Snorm => vk::Format::R8G8B8A8_SNORM,
        Format::Rgba8Sint => vk::Format::R8G8B8A8_SINT,
        Format::Rgba8Uint => vk::Format::R8G8B8A8_UINT,
        Format::Rgba16Float => vk::Format::R16G16B16A16_SFLOAT,
        Format::R32Float => vk::Format::R32_SFLOAT,
        Format::R32Uint => vk::Format::R32_UINT,
        Format::R32Sint => vk::Format::R32_SINT,
        Format::Rg32Float => vk::Format::R32G32_SFLOAT,
        Format::Rg32Uint => vk::Format::R32G32_UINT,
        Format::R64Uint => vk::Format::R64_UINT,
        Format::Rgba32Float => vk::Format::R32G32B32A32_SFLOAT,
        Format::Rgba32Uint => vk::Format::R32G32B32A32_UINT,
        Format::Rgba32Sint => vk::Format::R32G32B32A32_SINT,
        Format::D32Float => vk::Format::D32_SFLOAT,
        other => return Err(Error::Binding(format!("the format {other:?} is not supported"))),
    })
}

/// The usage of an image that is drawn to.
pub(crate) fn attachment_usage(format: Format) -> vk::ImageUsageFlags {
    match format {
        Format::D32Float => vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
        _ => vk::ImageUsageFlags::COLOR_ATTACHMENT,
    }
}

impl Image {
    pub(crate) fn aspect(&self) -> vk::ImageAspectFlags {
        if self.format == Format::D32Float { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    pub(crate) fn whole(&self) -> vk::ImageSubresourceRange {
        let range = vk::ImageSubresourceRange::default().aspect_mask(self.aspect());
        range.level_count(self.levels).layer_count(self.layers)
    }

    pub(crate) fn level_extent(&self, level: u32) -> vk::Extent3D {
        let vk::Extent3D { width, height, depth } = self.extent;
        let [width, height, depth] = [width, height, depth].map(|side| (side >> level).max(1));
        vk::Extent3D { width, height, depth }
    }

    fn copy_region(&self, level: u32) -> vk::BufferImageCopy {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(self.aspect()).layer_count(self.layers);
        vk::BufferImageCopy::default().image_subresource(layers.mip_level(level)).image_extent(self.level_extent(level))
    }
}

impl Job<'_> {
    /// An image of a texture's shape, with undefined contents.
    pub(crate) fn image(&self, texture: &Texture, usage: vk::ImageUsageFlags) -> Result<Image, Error> {
        let Texture { kind, format, samples, size: [width, height, third], .. } = *texture;
        let (image_type, depth, layers) = match kind {
            TextureKind::D3 => (vk::ImageType::TYPE_3D, third, 1),
            _ if kind.dimensions() == 1 => (vk::ImageType::TYPE_1D, 1, third),
            _ => (vk::ImageType::TYPE_2D, 1, third),
        };
        let (extent, levels) = (vk::Extent3D { width, height, depth }, texture.levels.len() as u32);
        let sparse = !texture.holes.is_empty();
        let mut flags = vk::ImageCreateFlags::empty();
        if usage.contains(vk::ImageUsageFlags::STORAGE) {
            flags |= vk::ImageCreateFlags::MUTABLE_FORMAT;
        }
        if image_type == vk::ImageType::TYPE_2D && width == height && layers >= 6 && samples == 1 {
            flags |= vk::ImageCreateFlags::CUBE_COMPATIBLE;
        }
        if sparse {
            flags |= self.sparse_flags(image_type)?;
        }
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(vulkan_format(format)?)
            .extent(extent)
            .mip_levels(levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::from_raw(samples))
            .usage(usage);
        let what = format_args!("{kind:?} images of {format:?}, of size {:?} with {samples} samples", texture.size);
        host_has(self.supports(&info), what)?;

        // SAFETY: the device supports such an image.
        let raw = unsafe { self.own(self.raw.create_image(&info, None), ash::Device::destroy_image)? };
        let image = Image { raw, format, extent, layers, levels };
        // SAFETY: the image is the device's.
        let requirements = unsafe { self.raw.get_image_memory_requirements(raw) };
        if sparse {
            self.bind_tiles(&image, texture, requirements)?;
        } else {
            let memory = self.allocate(requirements, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            // SAFETY: the memory meets the image's requirements.
            unsafe { self.raw.bind_image_memory(raw, memory, 0) }.map_err(driver)?;
        }
        self.barrier(&[vk::ImageMemoryBarrier::default()
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE)
            .new_layout(vk::ImageLayout::GENERAL)
            .image(raw)
            .subresource_range(image.whole())]);
        Ok(image)
    }

    fn supports(&self, info: &vk::ImageCreateInfo) -> bool {
        let (instance, physical) = (&self.device.instance.raw, self.device.physical);
        let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, extent, .. } = *info;
        // SAFETY: this is a query.
        let most = unsafe {
            instance.get_physical_device_image_format_properties(physical, format, image_type, tiling, usage, flags)
        };
        most.is_ok_and(|most| {
            let vk::Extent3D { width, height, depth } = most.max_extent;
            let fits = extent.width <= width && extent.height <= height && extent.depth <= depth;
            fits && info.array_layers <= most.max_array_layers && most.sample_counts.contains(info.samples)
        })
    }

    /// An image that holds a texture, and that shaders may write if `storage` is set.
    pub(crate) fn upload(&self, texture: &Texture, storage: bool) -> Result<Image, Error> {
        use vk::ImageUsageFlags as Usage;
        if texture.samples > 1 {
            let image = self.image(texture, Usage::SAMPLED | attachment_usage(texture.format))?;
            self.fill_samples(&image, texture)?;
            return Ok(image);
        }
        let written = if storage { Usage::STORAGE | Usage::TRANSFER_SRC } else { Usage::empty() };
        let image = self.image(texture, Usage::SAMPLED | Usage::TRANSFER_DST | written)?;
        for (level, words) in (0..).zip(&texture.levels) {
            let (source, regions) = (self.buffer(words)?.raw, [image.copy_region(level)]);
            // SAFETY: a valid case gives all of the level's words.
            unsafe {
                self.raw.cmd_copy_buffer_to_image(self.commands, source, image.raw, vk::ImageLayout::GENERAL, &regions)
            };
        }
        Ok(image)
    }

    /// A buffer that will hold level 0 of an image.
    pub(crate) fn download(&self, image: &Image) -> Result<Buffer, Error> {
        let vk::Extent3D { width, height, depth } = image.extent;
        let buffer = self.buffer(&vec![0; image.format.words([width, height, depth * image.layers])])?;
        let regions = [image.copy_region(0)];
        // SAFETY: the buffer has the level's size.
        unsafe {
            self.raw.cmd_copy_image_to_buffer(self.commands, image.raw, vk::ImageLayout::GENERAL, buffer.raw, &regions)
        };
        Ok(buffer)
    }

    /// A view of part of an image, whose shape must allow the kind and whose texels must have the format's size.
    pub(crate) fn view(
        &self,
        image: &Image,
        kind: TextureKind,
        format: Format,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageView, Error> {
        let (view_type, layers) = match kind {
            TextureKind::D1 => (vk::ImageViewType::TYPE_1D, 1),
            TextureKind::D1Array => (vk::ImageViewType::TYPE_1D_ARRAY, range.layer_count),
            TextureKind::D2 => (vk::ImageViewType::TYPE_2D, 1),
            TextureKind::D2Array => (vk::ImageViewType::TYPE_2D_ARRAY, range.layer_count),
            TextureKind::D3 => (vk::ImageViewType::TYPE_3D, 1),
            TextureKind::Cube => (vk::ImageViewType::CUBE, 6),
            TextureKind::CubeArray => {
                host_has(self.has(Features::CUBE_ARRAY), Features::CUBE_ARRAY)?;
                (vk::ImageViewType::CUBE_ARRAY, range.layer_count / 6 * 6)
            }
            other => return Err(Error::Binding(format!("an image has no view of the kind {other:?}"))),
        };
        let info = vk::ImageViewCreateInfo::default().image(image.raw).view_type(view_type);
        let info = info.format(vulkan_format(format)?).subresource_range(range.layer_count(layers));
        // A format that reinterprets is only for storage, and may not allow the image's other uses.
        let mut usage = vk::ImageViewUsageCreateInfo::default().usage(vk::ImageUsageFlags::STORAGE);
        let info = if format == image.format { info } else { info.push_next(&mut usage) };
        // SAFETY: callers ask only for views that the image allows.
        unsafe { self.own(self.raw.create_image_view(&info, None), ash::Device::destroy_image_view) }
    }
}
