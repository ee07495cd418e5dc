//! Render passes.

use ash::vk;
use maxrec::{Features, TextureKind};
use maxrec_cases::{Draw, DrawRange, Format, Texture};

use crate::Error;
use crate::error::host_has;
use crate::image::{Image, attachment_usage};
use crate::job::{Buffer, Job};

/// The layers of some images that a draw goes to.
#[derive(Clone, Copy)]
pub(crate) struct Pass<'a> {
    pub(crate) targets: &'a [Image],
    pub(crate) first_layer: u32,
    pub(crate) layers: u32,
    /// Otherwise they keep what they hold.
    pub(crate) clears: bool,
}

/// The buffers of the host's transform feedback, and one with a counter for each.
pub(crate) type Feedback<'a> = (&'a [vk::DescriptorBufferInfo], Buffer);

impl Job<'_> {
    /// The images of a draw's colour targets, then that of its depth target.
    pub(crate) fn targets(&self, draw: &Draw) -> Result<Vec<Image>, Error> {
        let formats =
            draw.targets.iter().map(|target| target.format).chain(draw.depth.iter().map(|_| Format::D32Float));
        let images = formats.map(|format| {
            let shape = Texture::new(0, TextureKind::D2Array, format, [draw.size[0], draw.size[1], draw.layers], []);
            self.image(&shape, attachment_usage(format) | vk::ImageUsageFlags::TRANSFER_SRC)
        });
        images.collect()
    }

    pub(crate) fn draw(
        &self,
        pipeline: vk::Pipeline,
        draw: &Draw,
        range: DrawRange,
        pass: Pass,
        feedback: Option<Feedback>,
    ) -> Result<(), Error> {
        let load = if pass.clears { vk::AttachmentLoadOp::CLEAR } else { vk::AttachmentLoadOp::LOAD };
        let ([width, height], limits) = (draw.size, &self.device.limits);
        let fits = width <= limits.max_framebuffer_width
            && height <= limits.max_framebuffer_height
            && draw.layers <= limits.max_framebuffer_layers
            && draw.targets.len() <= limits.max_color_attachments as usize;
        host_has(fits, "so many or such large targets")?;

        let (mut colours, mut depth) = (Vec::new(), vk::RenderingAttachmentInfo::default());
        for image in pass.targets {
            let layers = image.whole().base_array_layer(pass.first_layer).layer_count(pass.layers);
            let attachment = vk::RenderingAttachmentInfo::default()
                .image_view(self.view(image, TextureKind::D2Array, image.format, layers)?)
                .image_layout(vk::ImageLayout::GENERAL)
                .load_op(load);
            if image.format == Format::D32Float {
                let depth_stencil = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
                depth = attachment.clear_value(vk::ClearValue { depth_stencil });
            } else {
                let uint32 =
                    draw.targets.get(colours.len()).and_then(|it| it.clear.first_chunk()).copied().unwrap_or_default();
                colours.push(attachment.clear_value(vk::ClearValue { color: vk::ClearColorValue { uint32 } }));
            }
        }
        let rendering = vk::RenderingInfo::default()
            .render_area(vk::Extent2D { width, height }.into())
            .layer_count(pass.layers)
            .color_attachments(&colours)
            .depth_attachment(&depth);

        for (binding, attribute) in (0..).zip(&draw.attributes) {
            let buffer = self.buffer(&attribute.words)?;
            // SAFETY: the pipeline has a vertex buffer for each attribute.
            unsafe { self.raw.cmd_bind_vertex_buffers(self.commands, binding, &[buffer.raw], &[0]) };
        }
        if let Some(indices) = &draw.indices {
            let (buffer, kind) = (
                self.buffer(&indices.words)?,
                if indices.bytes == 2 { vk::IndexType::UINT16 } else { vk::IndexType::UINT32 },
            );
            // SAFETY: the buffer holds indices of that type.
            unsafe { self.raw.cmd_bind_index_buffer(self.commands, buffer.raw, 0, kind) };
        }
        let (feedback, counters) =
            feedback.map_or((&[][..], [vk::Buffer::null(); 4]), |(buffers, counters)| (buffers, [counters.raw; 4]));
        let (count, counters, offsets) = (feedback.len() as u32, counters.as_ptr(), [0, 4, 8, 12]);
        let (buffers, starts, sizes): (Vec<_>, Vec<_>, Vec<_>) =
            feedback.iter().map(|it| (it.buffer, it.offset, it.range)).collect();
        let DrawRange { vertices, instances, first_vertex, first_instance, first_index, .. } = range;
        host_has(feedback.is_empty() || self.has(Features::TRANSFORM_FEEDBACK), Features::TRANSFORM_FEEDBACK)?;
        let extension = ash::ext::transform_feedback::Device::new(&self.device.instance.raw, self.raw);
        let extension = extension.fp();
        // SAFETY: the pipeline was made for this draw, whose descriptors are bound. With feedback, the extension is enabled.
        unsafe {
            self.raw.cmd_begin_rendering(self.commands, &rendering);
            self.raw.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            if !feedback.is_empty() {
                (extension.cmd_bind_transform_feedback_buffers_ext)(
                    self.commands,
                    0,
                    count,
                    buffers.as_ptr(),
                    starts.as_ptr(),
                    sizes.as_ptr(),
                );
                (extension.cmd_begin_transform_feedback_ext)(self.commands, 0, count, counters, offsets.as_ptr());
            }
            match draw.indices {
                Some(_) => self.raw.cmd_draw_indexed(
                    self.commands,
                    vertices,
                    instances,
                    first_index,
                    first_vertex.cast_signed(),
                    first_instance,
                ),
                None => self.raw.cmd_draw(self.commands, vertices, instances, first_vertex, first_instance),
            }
            if !feedback.is_empty() {
                (extension.cmd_end_transform_feedback_ext)(self.commands, 0, count, counters, offsets.as_ptr());
            }
            self.raw.cmd_end_rendering(self.commands);
        }
        Ok(())
    }
}
