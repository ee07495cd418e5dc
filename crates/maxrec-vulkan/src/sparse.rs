//! Memory for a partly resident image.

use std::array;
use std::collections::HashSet;

use ash::vk;
use maxrec_cases::{Texture, Tile};

use crate::Error;
use crate::error::host_has;
use crate::image::Image;
use crate::job::Job;

impl Job<'_> {
    /// The flags of a partly resident image.
    pub(crate) fn sparse_flags(&self, image_type: vk::ImageType) -> Result<vk::ImageCreateFlags, Error> {
        let enabled = &self.device.enabled;
        let volume = image_type == vk::ImageType::TYPE_3D;
        let residency = if volume { enabled.sparse_residency_image3_d } else { enabled.sparse_residency_image2_d };
        host_has(self.device.sparse_queue && residency == vk::TRUE, "partly resident images")?;
        Ok(vk::ImageCreateFlags::SPARSE_BINDING | vk::ImageCreateFlags::SPARSE_RESIDENCY)
    }

    /// Gives memory to every tile but the texture's holes, and to the mip tails.
    pub(crate) fn bind_tiles(
        &self,
        image: &Image,
        texture: &Texture,
        whole: vk::MemoryRequirements,
    ) -> Result<(), Error> {
        // Blocks are handed out in order, and their memory is allocated once their number is known.
        let mut used = 0;
        let mut take = |bytes: u64| {
            used += bytes;
            used - bytes
        };
        let (mut tiles, mut tails) = (Vec::new(), Vec::new());
        let shape = texture.tile_size();
        let holes: HashSet<&Tile> = texture.holes.iter().collect();

        // SAFETY: the image is sparse, and the device's.
        for aspect in unsafe { self.raw.get_image_sparse_memory_requirements(image.raw) } {
            let vk::SparseImageFormatProperties { aspect_mask, image_granularity, flags } = aspect.format_properties;
            let metadata = aspect_mask.contains(vk::ImageAspectFlags::METADATA);
            let tiled_levels = if metadata { 0 } else { aspect.image_mip_tail_first_lod.min(image.levels) };
            let standard = sides(image_granularity) == shape && holes.iter().all(|hole| hole.level < tiled_levels);
            host_has(metadata || standard, format_args!("sparse tiles of {shape:?} texels in the levels with holes"))?;

            for level in 0..tiled_levels {
                let size = sides(image.level_extent(level));
                let [columns, rows, slices] = array::from_fn(|axis| size[axis].div_ceil(shape[axis]));
                for number in 0..columns * rows * slices * image.layers {
                    let position = [number % columns, number / columns % rows, number / columns / rows];
                    if holes.contains(&Tile::new(level, position)) {
                        continue;
                    }
                    let start = [position[0] * shape[0], position[1] * shape[1], position[2] % slices * shape[2]];
                    let [x, y, z] = start.map(u32::cast_signed);
                    let [width, height, depth] = array::from_fn(|axis| shape[axis].min(size[axis] - start[axis]));
                    tiles.push(vk::SparseImageMemoryBind {
                        subresource: vk::ImageSubresource {
                            // lavapipe reports a depth image's aspect as colour.
                            aspect_mask: image.aspect(),
                            mip_level: level,
                            array_layer: position[2] / slices,
                        },
                        offset: vk::Offset3D { x, y, z },
                        extent: vk::Extent3D { width, height, depth },
                        memory_offset: take(whole.alignment),
                        ..Default::default()
                    });
                }
            }
            if tiled_levels < image.levels {
                let single = flags.contains(vk::SparseImageFormatFlags::SINGLE_MIPTAIL);
                tails.extend((0..if single { 1 } else { image.layers.into() }).map(|layer| vk::SparseMemoryBind {
                    resource_offset: aspect.image_mip_tail_offset + layer * aspect.image_mip_tail_stride,
                    size: aspect.image_mip_tail_size,
                    memory_offset: take(aspect.image_mip_tail_size),
                    flags: if metadata { vk::SparseMemoryBindFlags::METADATA } else { Default::default() },
                    ..Default::default()
                }));
            }
        }
        if used == 0 {
            return Ok(());
        }

        let memory = self.allocate(whole.size(used), vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        tiles.iter_mut().for_each(|tile| tile.memory = memory);
        tails.iter_mut().for_each(|tail| tail.memory = memory);
        let tile_binds = [vk::SparseImageMemoryBindInfo::default().image(image.raw).binds(&tiles)];
        let tail_binds = [vk::SparseImageOpaqueMemoryBindInfo::default().image(image.raw).binds(&tails)];
        let info = vk::BindSparseInfo::default()
            .image_binds(if tiles.is_empty() { &[] } else { &tile_binds })
            .image_opaque_binds(if tails.is_empty() { &[] } else { &tail_binds });
        // SAFETY: the binds follow the image's sparse requirements, and lie within the memory.
        self.wait_for(|fence| unsafe { self.raw.queue_bind_sparse(self.device.queue, &[info], fence) })
    }
}

fn sides(extent: vk::Extent3D) -> [u32; 3] {
    [extent.width, extent.height, extent.depth]
}
