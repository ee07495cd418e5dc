//! The programs of a draw or a dispatch.

use maxrec_interface::{DrawCall, Guest, Layout, PoolSizes, Request, Stage};
use maxrec_isa::Header;

use crate::constants::Slots;
use crate::guest::{Hints, Pool};
use crate::method::*;
use crate::registers::Registers;
use crate::{ConstantBindings, Error, GpuMemory, LaunchDescriptor, StageGuest};

/// The bytes of registers that each program of the pipeline has.
const PROGRAM_STRIDE: u32 = 64;

/// The 3D or the compute engine, as it stands at a draw or a dispatch.
///
/// ```
#[doc = include_str!("example_setup.txt")]
/// let engine = Engine::new(&registers, &memory)
///     .with_layout(maxrec::Layout::Nvn)
///     .with_pool_sizes(maxrec::PoolSizes::USUAL)
///     .indirect(false);
/// let programs = engine.draw(&constants)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Engine<'a, M> {
    registers: Registers<'a>,
    memory: M,
    hints: Hints,
}

impl<'a, M: GpuMemory + Clone> Engine<'a, M> {
    /// An engine whose register `n` holds the last argument of the method at offset `4 * n`. `memory` is mostly a
    /// reference, as each stage gets a copy.
    pub fn new(registers: &'a [u32], memory: M) -> Self {
        Self { registers: Registers(registers), memory, hints: Hints::default() }
    }

    /// Names the guest's driver. Without it, a host that lacks device addresses searches only the traced buffers, and
    /// [`indirect`](Self::indirect) has no effect.
    #[must_use]
    pub fn with_layout(self, layout: Layout) -> Self {
        Self { hints: Hints { layout: Some(layout), ..self.hints }, ..self }
    }

    /// Sets whether the draw is indirect, so that its parameters come from the host and not from constant memory.
    #[must_use]
    pub fn indirect(self, is_indirect: bool) -> Self {
        Self { hints: Hints { is_indirect, ..self.hints }, ..self }
    }

    /// Gives the sizes of the renderer's bindless heap, if they are not [`PoolSizes::USUAL`].
    #[must_use]
    pub fn with_pool_sizes(self, sizes: PoolSizes) -> Self {
        Self { hints: Hints { pool_sizes: Some(sizes), ..self.hints }, ..self }
    }

    /// The programs that the 3D class's registers enable, in the order of their stages. They are not linked yet.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// // Program 5 is the fragment program, and each program has 16 registers.
    /// registers[method::PIPELINE_SHADER as usize / 4 + 5 * 16] = 0x51;
    /// registers[method::PIPELINE_PROGRAM as usize / 4 + 5 * 16] = 0x800;
    ///
    /// let programs = Engine::new(&registers, &memory).draw(&constants)?;
    /// let starts = Vec::from_iter(programs.iter().map(|(request, _)| (request.stage, request.address)));
    /// assert_eq!(starts, [(maxrec::Stage::Vertex, 0), (maxrec::Stage::Fragment, 0x800)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A register that matters has a reserved value.
    pub fn draw(&self, constants: &ConstantBindings) -> Result<Vec<(Request, StageGuest<M>)>, Error> {
        let registers = self.registers;
        let start = |program: u32| registers.word(PIPELINE_PROGRAM + PROGRAM_STRIDE * program);
        let is_enabled = |program: u32| registers.flag(PIPELINE_SHADER + PROGRAM_STRIDE * program);
        // Program 0 is VertexA. VertexB runs whatever its register says.
        let stages = (1..=5).zip(Stage::ALL).filter(|&(program, stage)| stage == Stage::Vertex || is_enabled(program));
        let stages = stages.map(|(program, stage)| {
            let mut request = Request::new(stage);
            request.address = start(program);
            request.vertex_a = (stage == Stage::Vertex && is_enabled(0)).then(|| start(0));
            request.parameters.base_vertex.value = registers.word(BASE_VERTEX);
            request.parameters.base_instance.value = registers.word(BASE_INSTANCE);
            let group = registers.bits(PIPELINE_BINDING + PROGRAM_STRIDE * program, 2, 0);
            (request, self.guest(constants.group(group), registers.flag(SAMPLER_BINDING)))
        });
        let mut programs: Vec<_> = stages.collect();

        let with_headers = programs.iter_mut().map(|(request, guest)| {
            let mut bytes = [0; Header::BYTES];
            let length = guest.read_code(request.address, &mut bytes).min(Header::BYTES);
            (request, Header::parse(&bytes[..length]).ok())
        });
        registers.draw_state().apply(&mut with_headers.collect::<Vec<_>>())?;
        Ok(programs)
    }

    /// The values of a draw, which an emulated pipeline needs. The methods that start a draw give the arguments: `first`
    /// is its first index if it is indexed, and otherwise its first vertex.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// // 36 vertices from the 100th on, without indices.
    /// let draw = Engine::new(&registers, &memory).draw_call(100, 36, 1, false);
    /// assert_eq!(draw.base_vertex, 100);
    /// ```
    pub fn draw_call(&self, first: u32, count: u32, instances: u32, is_indexed: bool) -> DrawCall {
        let mut draw = DrawCall::new(count, instances);
        draw.base_vertex = first;
        self.registers.draw_call(draw, is_indexed.then_some(first))
    }

    /// The program that a launch descriptor starts, under the compute class's registers.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let mut descriptor = [0; 64]; // As the guest has written it to memory.
    /// descriptor[8] = 0x100;
    /// let (request, guest) = Engine::new(&registers, &memory).dispatch(&descriptor);
    /// assert_eq!((request.stage, request.address), (maxrec::Stage::Compute, 0x100));
    /// ```
    pub fn dispatch(&self, descriptor: &[u32; 64]) -> (Request, StageGuest<M>) {
        let (descriptor, mut request) = (LaunchDescriptor::new(descriptor), Request::new(Stage::Compute));
        (request.address, request.launch) = (descriptor.program, descriptor.launch);
        let slots = std::array::from_fn(|slot| descriptor.constant_buffers.get(slot).copied().unwrap_or_default());
        (request, self.guest(slots, descriptor.linked_samplers))
    }

    fn guest(&self, slots: Slots, linked_samplers: bool) -> StageGuest<M> {
        let registers = self.registers;
        let pool = |method| Pool { address: registers.address(method), last: registers.bits(method + 8, 21, 0) };
        StageGuest {
            memory: self.memory.clone(),
            program_region: registers.address(PROGRAM_REGION),
            slots,
            handle_slot: registers.bits(HANDLE_SLOT, 4, 0) as u8,
            headers: pool(HEADER_POOL),
            samplers: pool(SAMPLER_POOL),
            linked_samplers,
            passed_through: registers.passed_through(),
            hints: self.hints,
        }
    }
}
