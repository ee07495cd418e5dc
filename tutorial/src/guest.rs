//! A stand-in for an emulator: a register file and GPU memory, filled as a guest's driver would for one draw.

use anyhow::{Context, Result};
use maxrec_engine::{ConstantBindings, GpuMemory, method};

/// A triangle that covers the target, with coordinates from 0 to 1 over it.
const VERTEX: &str = "
    .stage vertex
    .inputs 0x2fc
    .outputs 0x70..0x84
    ALD R0, a[0x2fc]; SHR R1, R0, 0x1; LOP.AND R0, R0, 0x1
    I2F.F32.S32 R0, R0; I2F.F32.S32 R1, R1; FADD R0, R0, R0; FADD R1, R1, R1
    MOV32I R2, -1.0f; FFMA R4, R0, 2.0, R2; FFMA R5, R1, 2.0, R2; MOV32I R6, 0.5f; MOV32I R7, 1.0f
    AST.128 a[0x70], R4; AST.64 a[0x80], R0; EXIT";

/// The texture whose handle is word 8 of slot 2, with its red times a constant.
const FRAGMENT: &str = "
    .stage fragment
    .mrt_enable
    .targets 0xf
    .inputs 0x7c
    .perspective 0x80..0x84
    IPA.PASS R2, a[0x7c]; MUFU.RCP R2, R2; IPA R0, a[0x80], R2; IPA R1, a[0x84], R2
    TEXS R2, R0, R0, R1, 0x8, 2D, RGBA
    FMUL R0, R0, c[0x3][0x0]; EXIT";

const PROGRAMS: u32 = 0x1000;
const HANDLES: u32 = 0x2000;
const UNIFORMS: u32 = 0x2100;
const HEADERS: u32 = 0x3000;
const SAMPLERS: u32 = 0x3100;
const TEXELS: u32 = 0x4000;

pub(crate) struct Gpu {
    pub(crate) registers: Vec<u32>,
    pub(crate) constants: ConstantBindings,
    pub(crate) vertices: u32,
    memory: Vec<u8>,
}

impl GpuMemory for Gpu {
    fn read(&self, address: u64, buffer: &mut [u8]) -> usize {
        std::io::Read::read(&mut self.memory.get(address as usize..).unwrap_or_default(), buffer).unwrap_or(0)
    }
}

impl Gpu {
    pub(crate) fn bytes(&self, address: u64, length: u32) -> Result<&[u8]> {
        let rest = self.memory.get(address as usize..);
        rest.and_then(|rest| rest.get(..length as usize)).context("the memory is not mapped")
    }

    /// Calls some methods that follow each other.
    fn call(&mut self, first: u32, arguments: &[u32]) {
        for (method, &argument) in (first..).step_by(4).zip(arguments) {
            self.registers[method as usize / 4] = argument;
            self.constants.follow(method, &self.registers);
        }
    }

    fn store(&mut self, address: u32, values: &[impl bytemuck::Pod]) {
        self.memory[address as usize..][..size_of_val(values)].copy_from_slice(bytemuck::cast_slice(values));
    }

    pub(crate) fn with_scene() -> Result<Self> {
        let mut gpu =
            Self { registers: vec![0; 0xe00], constants: Default::default(), vertices: 3, memory: vec![0; 0x5000] };
        gpu.call(method::PROGRAM_REGION, &[0, PROGRAMS]);
        for (program, group, start, text) in [(1, 0, 0, VERTEX), (5, 4, 0x800, FRAGMENT)] {
            gpu.store(PROGRAMS + start, &maxrec_isa::assemble(text)?.code);
            gpu.call(method::PIPELINE_SHADER + 64 * program, &[program << 4 | 1, start, 0, 8, group]);
        }
        for (slot, address) in [(2, HANDLES), (3, UNIFORMS)] {
            gpu.call(method::CONSTANT_BUFFER_SELECTOR, &[0x100, 0, address]);
            gpu.call(method::BIND_CONSTANT_BUFFER + 32 * 4, &[slot << 4 | 1]);
        }
        gpu.call(method::HANDLE_SLOT, &[2]);
        gpu.store(HANDLES + 4 * 8, &[2u32 << 20 | 1]);
        gpu.store(UNIFORMS, &[0.2f32]);

        // Header 1 has 2 by 2 texels of RGBA8 in rows of 32 bytes. Sampler 2 takes the nearest.
        gpu.call(method::HEADER_POOL, &[0, HEADERS, 7]);
        gpu.call(method::SAMPLER_POOL, &[0, SAMPLERS, 7]);
        gpu.store(HEADERS + 32, &[0x58d2_4908, TEXELS, 2 << 21, 1, 7 << 23 | 1, 1 << 31 | 1]);
        gpu.store(SAMPLERS + 64, &[0x92u32, 0x51]);
        gpu.store(TEXELS, &[[255u8, 0, 0, 255], [0, 255, 0, 255]]);
        gpu.store(TEXELS + 32, &[[0u8, 0, 255, 255], [255; 4]]);

        // One target of RGBA8, depth from 0, the viewport transform, and triangles.
        let state = [
            (method::TARGET_SELECT, 1),
            (method::TARGET_FORMAT, 0xd5),
            (method::Z_CLIP_RANGE, 1),
            (method::VIEWPORT_TRANSFORM, 1),
            (method::BEGIN, 4),
        ];
        state.into_iter().for_each(|(method, argument)| gpu.call(method, &[argument]));
        Ok(gpu)
    }
}
