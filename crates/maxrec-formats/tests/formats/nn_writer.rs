//! Writes BNSH and BFSHA files from their layouts alone.

use std::collections::HashMap;

use maxrec_formats::Program;

use crate::writers;

struct File {
    bytes: Vec<u8>,
    pointers: Vec<usize>,
}

impl File {
    fn new(magic: &[u8], version: u16, bytes: usize) -> Self {
        let mut file = Self { bytes: vec![0; bytes], pointers: Vec::new() };
        file.bytes[..4].copy_from_slice(magic);
        file.put(8, u32::from(version) << 16);
        file.put(12, 0xfeff);
        file
    }

    fn put(&mut self, at: usize, word: u32) {
        self.bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }

    fn point(&mut self, from: usize, to: usize) -> usize {
        self.put(from, to as u32);
        self.pointers.push(from);
        to
    }

    /// Adds bytes, and a pointer to them.
    fn add(&mut self, from: usize, bytes: &[u8], alignment: usize) -> usize {
        let start = self.bytes.len().next_multiple_of(alignment);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        self.point(from, start)
    }

    fn record(&mut self, from: usize, bytes: usize) -> usize {
        self.add(from, &vec![0; bytes], 8)
    }

    /// Adds a dictionary of one name. Returns where the pointer to that name belongs.
    fn dictionary(&mut self, from: usize) -> usize {
        let start = self.record(from, 40);
        self.put(start + 4, 1);
        start + 32
    }

    /// The strings come last, as they do in a real file.
    fn finish(mut self, strings: Vec<(usize, &str)>) -> Vec<u8> {
        for (from, text) in strings {
            self.add(from, &[&(text.len() as u16).to_le_bytes(), text.as_bytes(), &[0]].concat(), 2);
        }
        let pointers = self.pointers.clone();
        let table = self.add(0x18, &[b"_RLT", &[0; 36][..]].concat(), 8);
        [(4, table), (8, 1), (28, table), (36, pointers.len())]
            .into_iter()
            .for_each(|(at, word)| self.put(table + at, word as u32));
        self.bytes.extend(pointers.iter().flat_map(|&at| (at as u64 | 1 << 32 | 1 << 48).to_le_bytes()));
        self.put(0x1c, self.bytes.len() as u32);
        self.bytes
    }
}

/// Each program has the sampler `albedo_map` at binding 3. Equal code is stored once.
pub(crate) fn bnsh(variations: &[Vec<Program>]) -> Vec<u8> {
    let (mut file, mut strings, mut blobs) = (File::new(b"BNSH", 2, 0xc0), Vec::new(), Vec::new());
    file.put(0x7c, variations.len() as u32);
    let first = file.record(0x80, 64 * variations.len());
    for (variation, programs) in (first..).step_by(64).zip(variations) {
        let stages = file.record(variation + 16, 160);
        let reflections = file.record(stages + 120, 64);
        for program in programs {
            let ([control, blob], stage) = (writers::nvn(program), 8 * program.request.stage as usize);
            let code = file.record(stages + 8 + stage, 64);
            file.add(code + 8, &control, 8);
            file.put(code + 24, blob.len() as u32);
            file.put(code + 28, control.len() as u32);
            blobs.push((code + 16, blob));
            let reflection = file.record(reflections + stage, 96);
            strings.push((file.dictionary(reflection + 16), "albedo_map"));
            file.add(reflection + 56, &3u32.to_le_bytes(), 4);
        }
    }
    let pool = file.record(0x88, 32);
    let (start, mut stored) = (file.add(pool + 8, &[], 4096), HashMap::new());
    for (from, blob) in blobs {
        let place = stored.get(&blob).copied().unwrap_or_else(|| file.add(from, &blob, 256));
        stored.insert(blob, file.point(from, place));
    }
    file.bytes.resize(file.bytes.len().next_multiple_of(4096), 0);
    file.put(pool + 4, (file.bytes.len() - start) as u32);
    file.finish(strings)
}

/// One model of version 9. Its first program has the block `material`, with `tint_color` at offset 16, at binding 2 of the
/// fragment stage, and the attribute `_p0` at location 1.
pub(crate) fn bfsha(variations: &[Vec<Program>]) -> Vec<u8> {
    let mut file = File::new(b"FSHA", 9, 0x90);
    let model = file.record(0x48, 0x100);
    let (block, program) = (file.record(model + 0x58, 32), file.record(model + 0x88, 0x40));
    let uniform = file.record(block, 16);
    file.put(uniform + 12, 17);
    file.put(model + 0xe8, 1);
    file.add(model + 0x28, &[0, 1], 8);
    file.add(program + 16, [u32::MAX, 2].map(u32::to_le_bytes).as_flattened(), 4);
    let names = [(0x50, "model"), (model + 0x60, "material"), (block + 8, "tint_color"), (model + 0x30, "_p0")];
    let strings = names.map(|(from, name)| (file.dictionary(from), name)).into();
    let shaders = file.add(model + 0xa8, &bnsh(variations), 4096);
    file.point(program + 32, shaders + 0xc0);
    file.finish(strings)
}
