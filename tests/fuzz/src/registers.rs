//! Any register file, launch descriptor and memory.

use std::io::Read;

use maxrec::Layout;
use maxrec_engine::{ConstantBindings, Engine, GpuMemory, SamplerDescriptor, TextureHeader};

use crate::choices::{sized, split};
use crate::made::Made;
use crate::{host, pipelines};

const REGISTERS: usize = 0xe00;

/// Its bytes repeat every 64 KiB, with a gap after them, so that many addresses are mapped.
struct Memory<'a>(&'a [u8]);

impl GpuMemory for Memory<'_> {
    fn read(&self, address: u64, buffer: &mut [u8]) -> usize {
        self.0.get(usize::from(address as u16)..).unwrap_or_default().read(buffer).unwrap_or(0)
    }
}

/// A method and its argument, as the input holds them.
pub(crate) fn method_call(method: u32, argument: u32) -> impl Iterator<Item = u8> {
    ((method / 4) as u16).to_le_bytes().into_iter().chain(argument.to_le_bytes())
}

/// Method calls, and then memory. The first 64 registers serve as a launch descriptor too.
pub fn registers(bytes: &[u8]) -> Made {
    let (mut choices, mut rest) = split(bytes);
    let (mut registers, mut constants) = ([0; REGISTERS], ConstantBindings::default());
    for &[low, high, argument @ ..] in sized(&mut rest).as_chunks::<6>().0 {
        let register = usize::from(u16::from_le_bytes([low, high])) % REGISTERS;
        registers[register] = u32::from_le_bytes(argument);
        constants.follow(4 * register as u32, &registers);
    }
    let (is_dispatch, memory) = (choices.one_in(4), Memory(rest));
    let known = choices.sometimes(16, |it| it.word() as usize % REGISTERS).unwrap_or(REGISTERS);
    let engine = Engine::new(&registers[..known], &memory).indirect(choices.flag());
    let layout = choices.sometimes(2, |it| it.of(&[Layout::Nvn, Layout::Deko3d]));
    let engine = layout.into_iter().fold(engine, Engine::with_layout);

    let mut programs =
        if is_dispatch { vec![engine.dispatch(registers.first_chunk()?)] } else { engine.draw(&constants).ok()? };
    let (options, handle) = (host::options(&mut choices), choices.word());
    for (request, guest) in &mut programs {
        (request.options, request.limits.work) = (options, host::WORK);
        request.options.emulate_stages ^= true;
        let _ = (guest.texture_header(handle), guest.sampler(handle));
    }
    let descriptor = [0; 8].map(|_| choices.bits());
    let _ = (TextureHeader::new(descriptor), SamplerDescriptor::new(descriptor));

    let draw = engine.draw_call(choices.word(), choices.word(), choices.word(), choices.flag());
    let (linking, profile) = (pipelines::linking(&mut choices), pipelines::profile(&mut choices));
    pipelines::translate(&programs, linking, profile, &draw, &mut choices)
}
