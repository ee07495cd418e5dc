//! Registers and descriptors, written out as numbers from open-gpu-doc and not through the crate's own names.

#![cfg(test)]

use maxrec_engine::{Error, *};
use maxrec_interface::*;

const BASE: u64 = 0x12_0000_0000;

#[derive(Default)]
struct Gpu {
    registers: Vec<u32>,
    constants: ConstantBindings,
    memory: Vec<u8>,
}

impl GpuMemory for Gpu {
    fn read(&self, address: u64, buffer: &mut [u8]) -> usize {
        let rest = address.checked_sub(BASE).and_then(|offset| self.memory.get(offset as usize..));
        std::io::Read::read(&mut rest.unwrap_or_default(), buffer).unwrap()
    }
}

impl Gpu {
    /// A vertex and a fragment program, with the state that changes nothing.
    fn new() -> Self {
        let mut gpu = Self { registers: vec![0; 0xe00], memory: vec![0; 0x4000], ..Self::default() };
        let texts = [".stage vertex; .outputs 0x70..0x7c; EXIT", ".stage fragment; .mrt_enable; .targets 0xf; EXIT"];
        for (start, text) in [0x100, 0x200].into_iter().zip(texts) {
            let code = maxrec_isa::assemble(text).unwrap().code;
            gpu.memory[start..][..code.len()].copy_from_slice(&code);
        }
        gpu.call(&[(0x1608, 0x12), (0x2044, 0x100), (0x2140, 0x51), (0x2144, 0x200), (0x2150, 4)]);
        gpu.call(&[(0xd7c, 1), (0x192c, 1), (0x1618, 4), (0xfac, 1)]);
        gpu
    }

    fn call(&mut self, methods: &[(u32, u32)]) {
        for &(method, argument) in methods {
            self.registers[method as usize / 4] = argument;
            self.constants.follow(method, &self.registers);
        }
    }

    fn store(&mut self, offset: usize, words: &[u32]) {
        self.memory.splice(offset..offset + 4 * words.len(), words.iter().flat_map(|word| word.to_le_bytes()));
    }

    fn programs(&self) -> Vec<(Request, StageGuest<&Self>)> {
        Engine::new(&self.registers, self).draw(&self.constants).unwrap()
    }
}

#[test]
fn each_register_changes_its_own_state() {
    type Row = (&'static [(u32, u32)], usize, fn(&mut Request));
    let rows: [Row; 16] = [
        (&[(0x1164, 3 << 27)], 0, |it| it.state.attribute_types[1] = AttributeType::Signed),
        (&[(0x11dc, 5 << 27), (0x1160, 7 << 27 | 1 << 6)], 0, |it| {
            it.state.attribute_types[31] = AttributeType::UnsignedScaled
        }),
        (&[(0xd7c, 0)], 0, |it| it.state.symmetric_depth = true),
        (&[(0x1510, 5)], 0, |it| it.state.clip_distances = Some(5)),
        (&[(0x2000, 1), (0x2004, 0x300)], 0, |it| it.vertex_a = Some(0x300)),
        (&[(0x744, 1), (0x714, 2), (0x718, 8), (0x2880, 0x1d1c)], 0, |it| {
            it.state.feedback = vec![Feedback::default(), Feedback::new(0, 8, [0x1c, 0x1d])];
        }),
        (&[(0x1948, 1), (0x1970, 1), (0x1518, 0x4040_0000)], 0, |it| {
            (it.state.input_topology, it.state.fixed_point_size) = (InputTopology::Points, true);
            (it.parameters.point_size.value, it.state.primitive_topology) =
                (3.0.into(), Some(PrimitiveTopology::Points));
        }),
        (&[(0x1684, 1)], 0, |it| it.state.last_provoking_vertex = true),
        (&[(0x1688, 1)], 1, |it| it.state.two_sided_color = true),
        (&[(0x210, 1), (0xf1c, 1), (0x754, 4)], 1, |it| {
            (it.state.early_tests, it.state.post_depth_coverage, it.state.per_sample) = (true, true, true);
        }),
        (&[(0x12ec, 1), (0x1314, 0x204), (0x1310, 0x3f00_0000)], 1, |it| {
            (it.state.alpha_test, it.parameters.alpha_reference.value) = (Comparison::Greater, 0.5.into());
        }),
        (&[(0x153c, 1), (0x12e0, 1)], 1, |it| it.state.dithered_coverage = true),
        (&[(0x13ac, 1)], 1, |it| (it.state.mirrored_y, it.parameters.y_direction.value) = (true, (-1.0).into())),
        (&[(0x1360, 1), (0x12e4, 1), (0x1e00, 1), (0x1e18, 0xc903)], 1, |it| it.state.dual_source = true),
        // Output 1 goes to target 2, and output 0 has none.
        (&[(0x121c, 2 << 7 | 2), (0x890, 0xc2)], 1, |it| it.state.target_types[1] = NumberType::Unsigned),
        (&[(0xfac, 0), (0x121c, 1 << 7 | 2), (0x810, 0xd5), (0x850, 0xd5)], 1, |it| it.state.single_color = 3),
    ];
    let requests = |gpu: &Gpu| gpu.programs().into_iter().map(|(request, _)| request).collect::<Vec<_>>();
    for (methods, program, change) in rows {
        let mut gpu = Gpu::new();
        let mut expected = requests(&gpu);
        change(&mut expected[program]);
        gpu.call(methods);

        assert_eq!(requests(&gpu), expected, "{methods:x?}");
    }
    let mut gpu = Gpu::new();
    gpu.call(&[(0x1618, 7)]);
    let [vertex, fragment] = [0, 1].map(|program| requests(&gpu).remove(program).state);
    assert_eq!((vertex.primitive_topology, fragment.quads), (Some(PrimitiveTopology::Quads), true));
}

#[test]
fn a_reserved_mode_is_an_error_and_a_short_file_reads_as_zeros() {
    let mut gpu = Gpu::new();
    gpu.call(&[(0x20c0, 0x31), (0x320, 3)]);
    assert_eq!(Engine::new(&gpu.registers, &gpu).draw(&gpu.constants).err(), Some(Error::TessellationMode(3)));
    assert_eq!(Engine::new(&[], &gpu).draw(&gpu.constants).unwrap().len(), 1);
}

#[test]
fn a_guest_reads_its_own_groups_buffers_and_the_pools() {
    let mut gpu = Gpu::new();
    gpu.call(&[
        (0x2380, 0x100),
        (0x2384, 0x12),
        (0x2388, 0x1000),
        (0x2490, 0x21),
        (0x2490, 0x31),
        (0x2490, 0x30),
        (0x2608, 2),
    ]);
    gpu.call(&[(0x1574, 0x12), (0x1578, 0x2000), (0x157c, 3), (0x155c, 0x12), (0x1560, 0x3000), (0x1564, 1)]);
    gpu.store(0x1020, &[1 << 20 | 3, 4]);
    // RGBA8 of unsigned integers, in layers, then a sampler that compares.
    gpu.store(
        0x2060,
        &[0x58d4_9208, 0x4200, 3 << 21 | 0x34, 4 << 28 | 4 << 3, 5 << 23 | 63, 1 << 31 | 2 << 16 | 31, 0, 0x41],
    );
    gpu.store(0x3020, &[3 << 20 | 1 << 10 | 1 << 9 | 0x0d0, 0x1f80 << 12 | 0xe2, 0x400 << 12 | 0x80]);

    let [(_, vertex), (request, fragment)] = &gpu.programs()[..] else { panic!() };
    assert_eq!(
        [vertex.bound_slots(), fragment.bound_slots(), fragment.handle_slot().map(u32::from)],
        [0, 4, 2].map(Some)
    );
    let word = |offset| ConstantWord { slot: 2, offset };
    assert_eq!([0x24, 0x100].map(|offset| fragment.constant(word(offset))), [Some(4), None]);
    assert_eq!((fragment.handle_count(word(0x20), 8), fragment.texture(&Handle::word(word(0x24)))), (Some(28), None));
    assert!(maxrec::Translator::new().translate(request, fragment, &Profile::desktop()).is_ok());

    let (header, sampler) = (fragment.texture_header(1 << 20 | 3).unwrap(), fragment.sampler(1 << 20 | 3).unwrap());
    assert_eq!(fragment.texture(&Handle::word(word(0x20))), Some(header.info));
    assert_eq!((header.info.kind, header.info.format), (TextureKind::D2Array, Some(ImageFormat::Rgba8Uint)));
    assert_eq!(
        (header.address, header.size, header.levels, header.view_levels),
        (0x34_0000_4200, [64, 32, 3], 5, [1, 4])
    );
    assert_eq!((header.swizzle, header.block, header.pitch), ([2, 3, 4, 5], [0, 4, 0], None));
    assert_eq!(
        (sampler.address_modes, sampler.compare, sampler.max_anisotropy),
        ([0, 2, 3], Some(Comparison::Less), 6)
    );
    assert_eq!(
        (sampler.mag_linear, sampler.mip_linear, sampler.lod_bias, sampler.lod_range),
        (true, Some(true), -0.5, [0.5, 4.0])
    );
}

#[test]
fn the_swizzle_chooses_between_depth_and_stencil() {
    // Z24S8, with the stencil in R and the depth in G.
    let number = |source: u32| {
        TextureHeader::new([source << 19 | 2 << 10 | 4 << 7 | 0x29, 0, 3 << 21, 0, 0, 0, 0, 0]).info.number
    };
    assert_eq!([2, 3].map(number), [NumberType::Unsigned, NumberType::Float]);
}

#[test]
fn a_launch_has_its_sizes_and_only_its_valid_buffers() {
    let mut words = [0; 64];
    for (index, word) in
        [(8, 0x300), (11, 1 << 30), (12, 7), (13, 3 << 16 | 5), (17, 0x800), (18, 32 << 16), (19, 2 << 16 | 4), (20, 2)]
    {
        words[index] = word;
    }
    (words[30], words[31], words[32], words[45], words[46]) = (0x100 << 15, 0x1000, 0x200 << 15 | 0x12, 0x40, 0x10);
    let decoded = LaunchDescriptor::new(&words);
    assert_eq!((decoded.program, decoded.groups, decoded.linked_samplers), (0x300, [7, 5, 3], true));
    assert_eq!(
        (decoded.launch.workgroup_size, decoded.launch.shared_bytes, decoded.launch.local_bytes),
        ([32, 4, 2], 0x800, 0x50)
    );

    let gpu = Gpu::new();
    let (_, guest) = Engine::new(&gpu.registers, &gpu).dispatch(&words);
    assert_eq!(
        [0, 1].map(|slot| guest.constant_buffer(slot)),
        [None, Some(BufferRange { address: BASE + 0x1000, bytes: 0x200 })]
    );
}
