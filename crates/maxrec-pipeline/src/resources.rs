//! What to bind for one draw or dispatch.

use maxrec::{ConstantWord, Guest, Handle, HandleArray, Parameter, Stage, StorageBuffer, Supply};

use crate::layout::ParameterReader;
use crate::{Descriptor, Error, PipelineLayout, Program, Resource};

/// What one element of a descriptor must hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// The guest's constant buffer in a slot. The range must have at least `bytes`.
    #[non_exhaustive]
    Constants {
        /// The slot.
        slot: u8,
        /// The size that the module declares.
        bytes: u32,
    },
    /// The guest's memory from an address on.
    #[non_exhaustive]
    Memory {
        /// The first byte to bind, which is rounded down as the module expects.
        address: u64,
        /// The length, if it is a buffer of the driver's. Otherwise bind up to the end of the mapping.
        bytes: Option<u32>,
    },
    /// The texture, the sampler or both that this value of a handle names. If they do not suit the descriptor's
    /// [`Resource`], as some elements of an array may not, bind a dummy that does.
    Handle(u32),
    /// All elements at once: the bindless heap's textures or images that suit, by their slots, or the guest's samplers.
    Heap,
    /// A buffer with these words.
    Words(Vec<u32>),
    /// The renderer's page table or descriptor table, or a buffer that a pass of its own has asked for.
    Own,
    /// A buffer of at least so many bytes, with any contents. All steps of one draw must get the same.
    #[non_exhaustive]
    Scratch {
        /// Its size.
        bytes: u32,
    },
    /// A buffer of four words: the bytes that each buffer of transform feedback holds. Set them when the guest does, and
    /// keep them from draw to draw.
    FeedbackCounters,
}

/// One `VkWriteDescriptorSet`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Write<'a> {
    /// Where it goes, and what it is for.
    pub descriptor: &'a Descriptor,
    /// The element of the descriptor's array, or 0.
    pub element: u32,
    /// The position of the program whose guest it comes from.
    pub program: usize,
    /// What it must hold.
    pub contents: Contents,
}

/// The value of a specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Specialization {
    /// The module's stage.
    pub stage: Stage,
    /// Its `SpecId`.
    pub id: u32,
    /// Its 32 bits.
    pub value: u32,
}

/// What to bind for one draw or dispatch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources<'a> {
    /// The descriptors, in the layout's order.
    pub writes: Vec<Write<'a>>,
    /// The words of the layout's range of push constants.
    pub push_constants: Vec<u32>,
    /// The constants with which the Vulkan pipeline must have been created.
    pub specialization: Vec<Specialization>,
}

/// The largest range that is filled. Devices have 128 to 256 bytes.
const MOST_PUSHED_BYTES: u32 = 1 << 16;

impl PipelineLayout {
    /// What to bind for the programs as they stand now. [`Step::command`](crate::Step::command) adds what emulation needs.
    ///
    /// Handles and pointers come from [`Guest::constant`], and one that
    /// is unknown is 0. `is_scaled` says whether the texture that the value of a handle names has a raised resolution.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// use maxrec_pipeline::Contents;
    ///
    /// for write in pipeline.steps()[0].layout.resources(&programs, |_| false)?.writes {
    ///     let place = write.descriptor.binding;
    ///     match write.contents {
    ///         Contents::Constants { slot, bytes, .. } => println!("{place:?}: {bytes} bytes of slot {slot}"),
    ///         Contents::Handle(handle) => println!("{place:?}: the texture and the sampler of {handle:#x}"),
    ///         other => panic!("these programs need no {other:?}"),
    ///     }
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A module's program is missing, or two stages need different values at one place.
    pub fn resources(
        &self,
        programs: &[impl Program],
        is_scaled: impl Fn(u32) -> bool,
    ) -> Result<Resources<'_>, Error> {
        let position =
            |stage| programs.iter().position(|it| it.request().stage == stage).ok_or(Error::MissingProgram(stage));
        let (mut resources, mut values) = (Resources::default(), Vec::new());
        for reader in &self.readers {
            let program = &programs[position(reader.stage)?];
            values.extend(
                reader.parameters.iter().map(|it| (reader, it, reader.value(it.parameter, program, &is_scaled))),
            );
        }
        let supplied = |supply| values.iter().filter(move |(_, it, _)| it.supply == supply);

        for descriptor in self.descriptors() {
            let program = position(descriptor.stage)?;
            let guest = programs[program].guest();
            let mut write = |element, contents| resources.writes.push(Write { descriptor, element, program, contents });
            let (first, array, is_bindless) = match descriptor.resource {
                Resource::Texture(it) => (it.handle, it.array, it.pooled),
                Resource::Sampler(it) => (it.handle, None, it.pooled),
                Resource::Image(it) => (it.handle, it.array, it.pooled),
                Resource::ConstantBuffer(it) => {
                    write(0, Contents::Constants { slot: it.slot, bytes: it.bytes });
                    continue;
                }
                Resource::StorageBuffer(it) if it.own.is_none() => {
                    write(0, memory(guest, &it));
                    continue;
                }
                Resource::Parameters => {
                    let own =
                        supplied(Supply::Buffered).filter(|(reader, ..)| reader.buffer == Some(descriptor.binding));
                    let placed = own.map(|&(_, it, value)| (it.place, it.parameter, value));
                    write(0, Contents::Words(fill(4 * Parameter::ALL.len() as u32, placed)?));
                    continue;
                }
                Resource::StorageBuffer(_) | Resource::PageTable | Resource::DescriptorTable => {
                    write(0, Contents::Own);
                    continue;
                }
            };
            if is_bindless {
                write(0, Contents::Heap);
            }
            (0..)
                .zip(elements(first, array, is_bindless))
                .for_each(|(at, it)| write(at, Contents::Handle(evaluate(guest, it))));
        }

        if let Some(range) = self.push_constants() {
            if range.size > MOST_PUSHED_BYTES {
                return Err(Error::Limit {
                    what: "bytes of push constants",
                    needed: range.size.into(),
                    most: MOST_PUSHED_BYTES,
                });
            }
            let placed = supplied(Supply::Pushed).map(|&(_, it, value)| (it.place - range.offset, it.parameter, value));
            resources.push_constants = fill(range.size, placed)?;
        }
        let constants = supplied(Supply::Specialized);
        resources.specialization = constants
            .map(|&(reader, it, value)| Specialization { stage: reader.host_stage, id: it.place, value })
            .collect();
        Ok(resources)
    }
}

/// A block with each value at its offset.
fn fill(bytes: u32, values: impl Iterator<Item = (u32, Parameter, u32)>) -> Result<Vec<u32>, Error> {
    let mut words = vec![None; bytes as usize / 4];
    for (offset, parameter, value) in values {
        if words.get_mut(offset as usize / 4).is_some_and(|word| *word.get_or_insert(value) != value) {
            return Err(Error::SharedParameter(parameter));
        }
    }
    Ok(words.into_iter().map(Option::unwrap_or_default).collect())
}

fn memory(guest: &dyn Guest, buffer: &StorageBuffer) -> Contents {
    let word = |index: u32| {
        guest.constant(ConstantWord { offset: buffer.pointer.offset.saturating_add(4 * index), ..buffer.pointer })
    };
    let address = u64::from(word(1).unwrap_or(0)) << 32 | u64::from(word(0).unwrap_or(0));
    let before = address % u64::from(buffer.alignment.max(1));
    let bytes = word(2).filter(|&bytes| buffer.pointer.slot == 0 && bytes > 0);
    Contents::Memory { address: address - before, bytes: bytes.map(|bytes| bytes.saturating_add(before as u32)) }
}

fn evaluate(guest: &dyn Guest, handle: Handle) -> u32 {
    handle.evaluate(|word| guest.constant(word).unwrap_or(0))
}

fn elements(first: Handle, array: Option<HandleArray>, is_bindless: bool) -> impl Iterator<Item = Handle> {
    let HandleArray { count, stride } = array.unwrap_or(HandleArray { count: 1, stride: 0 });
    (0..if is_bindless { 0 } else { count }).map(move |index| first.element(index, stride))
}

impl ParameterReader {
    fn value(&self, parameter: Parameter, program: &impl Program, is_scaled: impl Fn(u32) -> bool) -> u32 {
        let bits = |handles: &mut dyn Iterator<Item = Handle>| {
            (0..u32::BITS)
                .zip(handles)
                .map(|(bit, it)| u32::from(is_scaled(evaluate(program.guest(), it))) << bit)
                .sum()
        };
        let (textures, images) = (self.textures.iter(), self.images.iter());
        match (parameter, Parameter::SCALED_TEXTURE_ELEMENTS.iter().position(|&word| word == parameter)) {
            (Parameter::ScaledTextures, _) => bits(&mut textures.map(|it| it.handle)),
            (Parameter::ScaledImages, _) => bits(&mut images.map(|it| it.handle)),
            (Parameter::ScaledImageElements, _) => {
                bits(&mut images.flat_map(|it| elements(it.handle, it.array, it.pooled)))
            }
            (_, Some(word)) => {
                bits(&mut textures.flat_map(|it| elements(it.handle, it.array, it.pooled)).skip(32 * word))
            }
            (_, None) => program.request().parameters.word(parameter).value,
        }
    }
}
