//! The descriptors and push constants of some modules.

use maxrec::{
    Binding, ConstantBuffer, HandleArray, Image, Reflection, Stage, Stages, StorageBuffer, Supplied, Supply, Texture,
    TextureKind,
};

use crate::Error;

/// The type of a descriptor. Each has the number of its `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are Vulkan's")]
pub enum DescriptorType {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
}

/// The entry of a reflection that a descriptor is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resource {
    /// A slot of constant memory.
    ConstantBuffer(ConstantBuffer),
    /// Global memory.
    StorageBuffer(StorageBuffer),
    /// A texture, with its sampler unless that is separate.
    Texture(Texture),
    /// The separate sampler of a texture.
    Sampler(Texture),
    /// A storage image.
    Image(Image),
    /// The parameters that are supplied in a buffer.
    Parameters,
    /// The [`PageTable`](maxrec::PageTable).
    PageTable,
    /// The table of [`DirectoryEntry`](maxrec::DirectoryEntry) words.
    DescriptorTable,
}

/// One binding of a descriptor set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Descriptor {
    /// Its place.
    pub binding: Binding,
    /// Its type.
    pub kind: DescriptorType,
    /// The length of its array, or 1.
    pub count: u32,
    /// The stages that use it. The bits are those of `VkShaderStageFlags`.
    pub stages: Stages,
    /// The guest's stage whose state it takes.
    pub stage: Stage,
    /// What it is for.
    pub resource: Resource,
}

/// A `VkPushConstantRange`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PushConstantRange {
    /// The stages that read it.
    pub stages: Stages,
    /// Its first byte.
    pub offset: u32,
    /// Its length in bytes.
    pub size: u32,
}

/// What a `VkPipelineLayout` must have for some modules.
///
/// ```
#[doc = include_str!("example_setup.txt")]
/// use maxrec_pipeline::DescriptorType;
///
/// let layout = &pipeline.steps()[0].layout;
/// assert_eq!((layout.set_count(), layout.push_constants()), (1, None));
/// let kinds = Vec::from_iter(layout.set(0).map(|descriptor| descriptor.kind));
/// assert_eq!(kinds, [DescriptorType::UniformBuffer, DescriptorType::CombinedImageSampler]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PipelineLayout {
    descriptors: Vec<Descriptor>,
    push_constants: Option<PushConstantRange>,
    pub(crate) readers: Vec<ParameterReader>,
}

/// A module that has parameters, with what their values depend on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ParameterReader {
    pub(crate) host_stage: Stage,
    pub(crate) stage: Stage,
    pub(crate) parameters: Vec<Supplied>,
    pub(crate) buffer: Option<Binding>,
    pub(crate) textures: Vec<Texture>,
    pub(crate) images: Vec<Image>,
}

impl PipelineLayout {
    /// The layout for the modules of one pipeline.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let (request, guest) = &programs[1];
    /// let translation = translator.translate(request, guest, &profile)?;
    /// assert_eq!(maxrec_pipeline::PipelineLayout::new([&translation.reflection])?.descriptors().len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Two resources have one binding. Stages may share only the library's own buffers.
    pub fn new<'a>(reflections: impl IntoIterator<Item = &'a Reflection>) -> Result<Self, Error> {
        let (mut layout, mut all) = (Self::default(), Vec::new());
        for reflection in reflections {
            all.extend(descriptors(reflection));
            layout.add_parameters(reflection);
        }
        all.sort_by_key(|it| (it.binding.set, it.binding.binding));
        for descriptor in all {
            let is_own =
                matches!(descriptor.resource, Resource::Parameters | Resource::PageTable | Resource::DescriptorTable);
            match layout.descriptors.last_mut().filter(|last| last.binding == descriptor.binding) {
                None => layout.descriptors.push(descriptor),
                Some(last) if is_own && last.resource == descriptor.resource => last.stages |= descriptor.stages,
                Some(last) => {
                    return Err(Error::Collision {
                        binding: last.binding,
                        first: last.stage,
                        second: descriptor.stage,
                    });
                }
            }
        }
        Ok(layout)
    }

    fn add_parameters(&mut self, reflection: &Reflection) {
        for pushed in reflection.parameters.iter().filter(|it| it.supply == Supply::Pushed) {
            // A portable module's block starts at parameter 0.
            let offset = pushed.place.saturating_sub(4 * pushed.parameter as u32);
            let range = self.push_constants.unwrap_or(PushConstantRange { stages: Stages::empty(), offset, size: 0 });
            let (offset, end) =
                (offset.min(range.offset), pushed.place.saturating_add(4).max(range.offset + range.size));
            self.push_constants =
                Some(PushConstantRange { stages: range.stages | reflection.stage.into(), offset, size: end - offset });
        }
        if !reflection.parameters.is_empty() {
            self.readers.push(ParameterReader {
                host_stage: reflection.stage,
                stage: guest_stage(reflection),
                parameters: reflection.parameters.clone(),
                buffer: reflection.parameter_buffer,
                textures: reflection.textures.clone(),
                images: reflection.images.clone(),
            });
        }
    }

    /// All descriptors, by rising set and binding.
    pub fn descriptors(&self) -> &[Descriptor] {
        &self.descriptors
    }

    /// The number of sets, with the empty ones before the last.
    pub fn set_count(&self) -> u32 {
        self.descriptors.last().map_or(0, |last| last.binding.set.saturating_add(1))
    }

    /// The descriptors of one set.
    pub fn set(&self, set: u32) -> impl Iterator<Item = &Descriptor> {
        self.descriptors.iter().filter(move |descriptor| descriptor.binding.set == set)
    }

    /// The one range of push constants, if a module has any.
    pub fn push_constants(&self) -> Option<PushConstantRange> {
        self.push_constants
    }
}

fn guest_stage(reflection: &Reflection) -> Stage {
    reflection.guest_stage.unwrap_or(reflection.stage)
}

fn descriptors(reflection: &Reflection) -> impl Iterator<Item = Descriptor> {
    use DescriptorType as Type;
    let length = |array: Option<HandleArray>| array.map_or(1, |array| array.count);
    let constants = reflection
        .constant_buffers
        .iter()
        .map(|&it| (it.binding, Type::UniformBuffer, 1, Resource::ConstantBuffer(it)));
    let buffers =
        reflection.storage_buffers.iter().map(|&it| (it.binding, Type::StorageBuffer, 1, Resource::StorageBuffer(it)));
    let textures = reflection.textures.iter().map(move |&it| {
        let kind = match it.kind {
            TextureKind::Buffer => Type::UniformTexelBuffer,
            _ if it.separate => Type::SampledImage,
            _ => Type::CombinedImageSampler,
        };
        (it.binding, kind, length(it.array), Resource::Texture(it))
    });
    let samplers = reflection.textures.iter().filter_map(|&it| {
        Some((it.sampler?, Type::Sampler, if it.pooled { reflection.pool_samplers } else { 1 }, Resource::Sampler(it)))
    });
    let images = reflection.images.iter().map(move |&it| {
        let kind = if it.kind == TextureKind::Buffer { Type::StorageTexelBuffer } else { Type::StorageImage };
        (it.binding, kind, length(it.array), Resource::Image(it))
    });
    let own = [
        (reflection.parameter_buffer, Type::UniformBuffer, Resource::Parameters),
        (reflection.page_table, Type::StorageBuffer, Resource::PageTable),
        (reflection.directory, Type::StorageBuffer, Resource::DescriptorTable),
    ];
    let own = own.into_iter().filter_map(|(binding, kind, resource)| Some((binding?, kind, 1, resource)));
    let (stages, stage) = (reflection.stage.into(), guest_stage(reflection));
    let all = constants.chain(buffers).chain(textures).chain(samplers).chain(images).chain(own);
    all.map(move |(binding, kind, count, resource)| Descriptor { binding, kind, count, stages, stage, resource })
}
