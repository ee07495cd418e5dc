//! Render passes.

use std::ptr::null;

use ash::vk;
use maxrec::{Features, TextureKind};
use maxrec_cases::{Draw, Format, Texture};

use crate::Error;
use crate::error::host_has;
use crate::image::{Image, attachment_usage};
use crate::job::Job;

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

    /// Draws to the layers of `targets` from `first_layer` on, which `load` clears or keeps.
    pub(crate) fn draw(
        &self,
        pipeline: vk::Pipeline,
        draw: &Draw,
        targets: &[Image],
        first_layer: u32,
        load: vk::AttachmentLoadOp,
        feedback: &[vk::DescriptorBufferInfo],
    ) -> Result<(), Error> {
        let ([width, height], limits) = (draw.size, &self.device.limits);
        let fits = width <= limits.max_framebuffer_width
            && height <= limits.max_framebuffer_height
            && draw.layers <= limits.max_framebuffer_layers
            && draw.targets.len() <= limits.max_color_attachments as usize;
        host_has(fits, "so many or such large targets")?;

        let (mut colours, mut depth) = (Vec::new(), vk::RenderingAttachmentInfo::default());
        for image in targets {
            let range = image.whole().base_array_layer(first_layer).layer_count(draw.layers);
            let attachment = vk::RenderingAttachmentInfo::default()
                .image_view(self.view(image, TextureKind::D2Array, image.format, range)?)
                .image_layout(vk::ImageLayout::GENERAL)
                .load_op(load);
            if image.format == Format::D32Float {
                let depth_stencil = vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 };
                depth = attachment.clear_value(vk::ClearValue { depth_stencil });
            } else {
                colours.push(attachment);
            }
        }
        let rendering = vk::RenderingInfo::default()
            .render_area(vk::Extent2D { width, height }.into())
            .layer_count(draw.layers)
            .color_attachments(&colours)
            .depth_attachment(&depth);

        for (binding, attribute) in (0..).zip(&draw.attributes) {
            let buffer = self.buffer(&attribute.words)?;
            // SAFETY: the pipeline has a vertex buffer for each attribute.
            unsafe { self.raw.cmd_bind_vertex_buffers(self.commands, binding, &[buffer.raw], &[0]) };
        }
        host_has(feedback.is_empty() || self.has(Features::TRANSFORM_FEEDBACK), Features::TRANSFORM_FEEDBACK)?;
        let extension = ash::ext::transform_feedback::Device::new(&self.device.instance.raw, self.raw);
        let extension = extension.fp();
        // SAFETY: the pipeline was made for this draw, whose descriptors are bound. With feedback, the extension is enabled.
        unsafe {
            self.raw.cmd_begin_rendering(self.commands, &rendering);
            self.raw.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            for (binding, it) in (0..).zip(feedback) {
                (extension.cmd_bind_transform_feedback_buffers_ext)(
                    self.commands,
                    binding,
                    1,
                    &it.buffer,
                    &it.offset,
                    &it.range,
                );
            }
            if !feedback.is_empty() {
                (extension.cmd_begin_transform_feedback_ext)(self.commands, 0, 0, null(), null());
            }
            self.raw.cmd_draw(self.commands, draw.vertices, draw.instances, draw.first_vertex, draw.first_instance);
            if !feedback.is_empty() {
                (extension.cmd_end_transform_feedback_ext)(self.commands, 0, 0, null(), null());
            }
            self.raw.cmd_end_rendering(self.commands);
        }
        Ok(())
    }
}
