//! What a renderer must know to bind and run a module.

use crate::emulation::Emulation;
use crate::{
    Approximation, Binding, ConstantBuffer, Execution, Image, Info, Interface, Stage, StorageBuffer, Supplied, Texture,
};

data! {
    /// What a renderer must know to bind and run a module. The entry point is always `main`.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// // The program samples a texture and reads constant buffer 3.
    /// let reflection = translator.translate(&request, &guest, &profile)?.reflection;
    /// let (buffer, texture) = (&reflection.constant_buffers[0], &reflection.textures[0]);
    /// assert_eq!(buffer.slot, 3);
    /// assert_eq!(Vec::from_iter(reflection.bindings()), [buffer.binding, texture.binding]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[derive(Default)]
    #[cfg_attr(feature = "serde", serde(default))]
    #[non_exhaustive]
    pub struct Reflection {
        /// The stage that the module runs as.
        pub stage: Stage,
        /// Bytes from the program's start, header included, to the end of the last instruction that can be reached.
        pub code_bytes: u32,
        /// The Maxwell instructions that can be reached.
        pub instructions: u32,
        /// The uniform buffers to bind, by rising slot.
        pub constant_buffers: Vec<ConstantBuffer>,
        /// The storage buffers to bind.
        pub storage_buffers: Vec<StorageBuffer>,
        /// The textures to bind.
        pub textures: Vec<Texture>,
        /// The storage images to bind.
        pub images: Vec<Image>,
        /// The values that the caller must supply.
        pub parameters: Vec<Supplied>,
        /// The uniform buffer for the parameters that are supplied that way.
        pub parameter_buffer: Option<Binding>,
        /// The storage buffer for a [`PageTable`](crate::PageTable), if a pointer could not be traced.
        #[doc(alias = "buffer device address")]
        pub page_table: Option<Binding>,
        /// The descriptor table of the bindless fallback, if a handle could not be traced: a storage buffer of
        /// [`DirectoryEntry`](crate::DirectoryEntry) words.
        #[doc(alias = "descriptor table", alias = "bindless")]
        pub directory: Option<Binding>,
        /// The length of the bindless heap's arrays of samplers.
        #[doc(alias = "bindless heap")]
        pub pool_samplers: u32,
        /// What the module reads from and writes for its neighbours.
        pub interface: Interface,
        /// How the module is run.
        pub execution: Execution,
        /// What the module uses.
        pub info: Info,
        /// Where the module may differ from the hardware, by rising address: each instruction with each of its causes.
        /// What the host's floats may do concerns all arithmetic, so each such cause names only its first instruction.
        pub approximations: Vec<Approximation>,
        /// The stage of the guest's program, if a pass has made it run as another, as the emulation of stages does.
        pub guest_stage: Option<Stage>,
        /// Its part in an emulated pipeline.
        #[doc(hidden)]
        pub emulation: Option<Box<Emulation>>,
    }
}

impl Reflection {
    /// The place of every descriptor.
    pub fn bindings(&self) -> impl Iterator<Item = Binding> {
        let constants = self.constant_buffers.iter().map(|buffer| buffer.binding);
        let buffers = self.storage_buffers.iter().map(|buffer| buffer.binding);
        let textures = self.textures.iter().map(|texture| texture.binding);
        let images = self.images.iter().map(|image| image.binding);
        let samplers = self.textures.iter().filter_map(|texture| texture.sampler);
        let own = [self.parameter_buffer, self.page_table, self.directory].into_iter().flatten();
        constants.chain(buffers).chain(textures).chain(images).chain(samplers).chain(own)
    }
}
