//! Samplers.

use ash::vk;
use maxrec_cases::{Compare, Filter, Sampler, Wrap};

use crate::Error;
use crate::job::Job;

impl Job<'_> {
    pub(crate) fn sampler(&self, sampler: Sampler) -> Result<vk::Sampler, Error> {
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
            .compare_enable(sampler.compare.is_some())
            .compare_op(compare)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: the sampler uses no optional feature.
        unsafe { self.own(self.raw.create_sampler(&info, None), ash::Device::destroy_sampler) }
    }
}
