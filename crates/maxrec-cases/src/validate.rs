//! The rules that a case obeys, so that whatever runs it can trust its sizes.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use maxrec_interface::attribute::LOCATIONS;
use maxrec_interface::{CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, Handle, NumberType, PipelineState, Stage, TextureKind};

use crate::{Case, Comparison, Draw, Error, Expectation, Format, Indices, Texture, Topology};

const MAX_LIST: usize = 1024;
const MAX_SIDE: u32 = 16_384;
const MAX_LAYERS: u32 = 2048;
const MAX_TARGETS: usize = 8;
const MAX_PATCH_SIZE: u32 = 32;
const MAX_TARGET_WORDS: usize = 16 << 20;
/// The most workgroups in a dispatch, and the most vertices in all instances of a draw.
const MAX_WORK: u64 = 1 << 24;

/// Fails at a path, with a reason, unless a condition holds.
macro_rules! require {
    ($condition:expr, $path:literal, $($reason:tt)*) => {
        if !$condition {
            return Err(Error::invalid(format_args!($path), format_args!($($reason)*)));
        }
    };
}

impl Case {
    /// Checks that the case is whole, agrees with itself and is within the format's limits.
    ///
    /// # Errors
    /// [`Error::Invalid`], for the first error.
    pub fn validate(&self) -> Result<(), Error> {
        let lists = [
            ("constants", self.constants.len()),
            ("memory", self.memory.len()),
            ("textures", self.textures.len()),
            ("samplers", self.samplers.len()),
        ];
        for (name, length) in lists {
            require!(length <= MAX_LIST, "{name}", "past the limit of {MAX_LIST} entries");
        }
        within("handle_buffer", self.handle_buffer.into(), 0..=u32::from(CONSTANT_SLOTS) - 1)?;
        let PipelineState {
            attribute_types,
            target_types,
            previous_outputs,
            next_inputs,
            input_topology,
            tessellation,
            ..
        } = self.state;
        let derived = (attribute_types, target_types, previous_outputs, next_inputs, input_topology, tessellation);
        require!(
            derived == Default::default()
                && self.state.primitive_topology.is_none()
                && self.state.vertex_attributes.is_empty(),
            "state",
            "types, links, topology and tessellation come from the draw and the programs"
        );
        self.validate_work()?;
        self.validate_constants()?;
        self.validate_memory()?;
        for (index, texture) in self.textures.iter().enumerate() {
            validate_texture(&format!("textures[{index}]"), texture)?;
        }
        numbered("textures", "index", self.textures.iter().map(|it| it.index), 1 << Handle::TEXTURE_BITS)?;
        numbered("samplers", "index", self.samplers.iter().map(|it| it.index), 1 << (32 - Handle::TEXTURE_BITS))
    }

    fn validate_work(&self) -> Result<(), Error> {
        let stages: Vec<Stage> = self.programs.iter().map(|program| program.request.stage).collect();
        match (self.dispatch, &self.draw) {
            (Some(groups), None) => {
                require!(stages == [Stage::Compute], "programs", "a dispatch takes one compute program");
                let work = groups.iter().fold(1_u64, |work, &side| work.saturating_mul(side.into()));
                require!(work <= MAX_WORK, "dispatch", "past the limit of {MAX_WORK} workgroups");
                Ok(())
            }
            (None, Some(draw)) => {
                let ordered = stages.is_sorted_by(|a, b| a < b) && !stages.contains(&Stage::Compute);
                require!(ordered, "programs", "a draw takes graphics stages, each once and in pipeline order");
                require!(stages.contains(&Stage::Vertex), "programs", "a draw takes a vertex program");
                let patches = draw.topology == Topology::Patches;
                let agree = [Stage::TessControl, Stage::TessEval].iter().all(|it| stages.contains(it) == patches);
                require!(agree, "draw.topology", "patches and both tessellation stages go together");
                let buffers = self.state.feedback.len();
                require!(
                    draw.feedback.len() == buffers,
                    "draw.feedback",
                    "must have an address for each of the state's {buffers} buffers"
                );
                let is_mapped_word = |&address: &u64| address.is_multiple_of(4) && self.locate(address).is_some();
                require!(
                    draw.feedback.iter().all(is_mapped_word),
                    "draw.feedback",
                    "an address is not that of a word of memory"
                );
                require!(!self.state.dual_source || draw.targets.len() == 1, "state.dual_source", "takes one target");
                validate_draw(draw, self.state.primitive_restart)
            }
            _ => Err(Error::invalid("dispatch", "a case has either `dispatch` or `draw`")),
        }
    }

    fn validate_constants(&self) -> Result<(), Error> {
        let mut spans = Vec::new();
        for (index, run) in self.constants.iter().enumerate() {
            within(&format!("constants[{index}].slot"), run.slot.into(), 0..=u32::from(CONSTANT_SLOTS) - 1)?;
            require!(run.offset.is_multiple_of(4), "constants[{index}].offset", "not a multiple of 4");
            let end = u64::from(run.offset) + 4 * run.words.len() as u64;
            require!(end <= CONSTANT_BUFFER_BYTES.into(), "constants[{index}]", "ends past 64 KiB");
            let buffer = (run.stage as u64) << 40 | u64::from(run.slot) << 32;
            spans.push(buffer + u64::from(run.offset)..buffer + end);
        }
        disjoint("constants", &spans)
    }

    fn validate_memory(&self) -> Result<(), Error> {
        let mut spans = Vec::new();
        for (index, range) in self.memory.iter().enumerate() {
            let end = range.address.checked_add(4 * range.words.len() as u64);
            require!(end.is_some(), "memory[{index}]", "ends past the last address");
            spans.extend(end.map(|end| range.address..end));
            validate_expectations(&format!("memory[{index}]"), &range.expect, range.words.len())?;
        }
        disjoint("memory", &spans)
    }
}

/// The vertices and the instances that an attribute must have.
fn validate_ranges(draw: &Draw, restarts: bool) -> Result<[u32; 2], Error> {
    require!(draw.then.len() <= MAX_LIST, "draw.then", "past the limit of {MAX_LIST} entries");
    let work =
        draw.ranges().map(|it| u64::from(it.vertices) * u64::from(it.instances.max(1))).fold(0, u64::saturating_add);
    require!(work <= MAX_WORK, "draw.vertices", "past the limit of {MAX_WORK} in all instances");
    require!(draw.indices.iter().all(|it| matches!(it.bytes, 2 | 4)), "draw.indices.bytes", "not 2 or 4");
    let (indices, mut needed) = (draw.indices.as_ref().map(Indices::values), [0; 2]);
    for range in draw.ranges() {
        let mut vertices = range.vertices;
        if let Some(indices) = &indices {
            let own = indices.get(range.first_index as usize..).and_then(|rest| rest.get(..vertices as usize));
            require!(own.is_some(), "draw.indices", "has {} indices, and a draw reads past them", indices.len());
            let used = own.into_iter().flatten().filter(|&&index| !restarts || index != u32::MAX);
            vertices = used.max().map_or(0, |last| last.saturating_add(1));
        }
        needed[0] = range.first_vertex.saturating_add(vertices).max(needed[0]);
        needed[1] = range.first_instance.saturating_add(range.instances).max(needed[1]);
    }
    Ok(needed)
}

fn validate_draw(draw: &Draw, restarts: bool) -> Result<(), Error> {
    let elements = validate_ranges(draw, restarts)?;
    if draw.topology == Topology::Patches {
        within("draw.patch_size", draw.patch_size, 1..=MAX_PATCH_SIZE)?;
    }
    draw.size.iter().try_for_each(|&side| within("draw.size", side, 1..=MAX_SIDE))?;
    within("draw.layers", draw.layers, 1..=MAX_LAYERS)?;

    numbered("draw.attributes", "location", draw.attributes.iter().map(|attribute| attribute.location), LOCATIONS)?;
    for (index, attribute) in draw.attributes.iter().enumerate() {
        require!(attribute.format != Format::D32Float, "draw.attributes[{index}].format", "is for depth");
        require!(
            !attribute.scaled || attribute.format.number() != NumberType::Float,
            "draw.attributes[{index}].scaled",
            "takes a format of integers"
        );
        let (given, needed) =
            (attribute.words.len(), attribute.format.words([elements[usize::from(attribute.per_instance)], 1, 1]));
        require!(given >= needed, "draw.attributes[{index}].words", "has {given} words, but needs {needed}");
    }

    require!(draw.targets.len() <= MAX_TARGETS, "draw.targets", "past the limit of {MAX_TARGETS} entries");
    let target = |path: &str, format, expect| {
        let words = draw.target_words(format);
        require!(words <= MAX_TARGET_WORDS, "{path}", "past the limit of {} MiB", MAX_TARGET_WORDS >> 18);
        validate_expectations(path, expect, words)
    };
    for (index, colour) in draw.targets.iter().enumerate() {
        require!(colour.format != Format::D32Float, "draw.targets[{index}].format", "is for depth");
        require!(matches!(colour.clear.len(), 0 | 4), "draw.targets[{index}].clear", "must have four words");
        target(&format!("draw.targets[{index}]"), colour.format, &colour.expect)?;
    }
    draw.depth.as_ref().map_or(Ok(()), |depth| target("draw.depth", Format::D32Float, &depth.expect))
}

fn validate_texture(path: &str, texture: &Texture) -> Result<(), Error> {
    let Texture { kind, samples, size: [width, height, depth], .. } = *texture;
    let buffer = kind == TextureKind::Buffer;
    let limits = [if buffer { u32::MAX } else { MAX_SIDE }, MAX_SIDE, MAX_LAYERS];
    for (side, limit) in texture.size.into_iter().zip(limits) {
        within(&format!("{path}.size"), side, 1..=limit)?;
    }
    let shaped = match kind {
        TextureKind::Cube => width == height && depth == 6,
        TextureKind::CubeArray => width == height && depth.is_multiple_of(6),
        _ => (height == 1 || kind.dimensions() > 1) && (depth == 1 || kind.is_array() || kind == TextureKind::D3),
    };
    require!(shaped, "{path}.size", "does not fit the kind");
    require!(!buffer || texture.format != Format::D32Float, "{path}.format", "a buffer holds no depth");

    require!([1, 2, 4, 8, 16].contains(&samples), "{path}.samples", "not 1, 2, 4, 8 or 16");
    require!(samples == 1 || kind.dimensions() == 2, "{path}.samples", "only 2d and 2d_array have several");
    require!(samples == 1 || texture.expect.is_empty(), "{path}.expect", "several samples cannot be read back");

    let longest = width.max(height).max(if kind == TextureKind::D3 { depth } else { 1 });
    let most = if buffer || samples > 1 { 1 } else { longest.ilog2() as usize + 1 };
    require!((1..=most).contains(&texture.levels.len()), "{path}.levels", "must have from 1 to {most} entries");
    for (level, words) in (0..).zip(&texture.levels) {
        let [width, height, depth] = texture.level_size(level);
        let (given, needed) = (words.len(), texture.format.words([width, height, depth * samples]));
        require!(given == needed, "{path}.levels[{level}]", "has {given} words, but needs {needed}");
    }

    for (index, hole) in texture.holes.iter().enumerate() {
        require!(kind.dimensions() > 1 && samples == 1, "{path}.holes", "take 2 or 3 dimensions and one sample");
        require!((hole.level as usize) < texture.levels.len(), "{path}.holes[{index}]", "names no level");
        let (size, tile) = (texture.level_size(hole.level), texture.tile_size());
        let whole = (0..3).all(|axis| size[axis] >= tile[axis]);
        require!(whole, "{path}.holes[{index}]", "its level is smaller than a tile of {tile:?} texels");
        let inside = (0..3).all(|axis| hole.tile[axis] < size[axis].div_ceil(tile[axis]));
        require!(inside, "{path}.holes[{index}]", "lies outside its level, in tiles of {tile:?} texels");
    }
    validate_expectations(path, &texture.expect, texture.levels[0].len())
}

fn validate_expectations(path: &str, expect: &[Expectation], words: usize) -> Result<(), Error> {
    for (index, expectation) in expect.iter().enumerate() {
        let Expectation { offset, comparison, abs, rel, .. } = *expectation;
        require!(offset.is_multiple_of(4), "{path}.expect[{index}].offset", "not a multiple of 4");
        let end = offset as usize / 4 + expectation.words.len();
        require!(end <= words, "{path}.expect[{index}]", "ends at word {end}, but there are {words}");
        let whole = expectation.words.len().is_multiple_of(comparison.words());
        require!(whole, "{path}.expect[{index}].words", "ends in half a double");
        let sound = [abs, rel].iter().all(|tolerance| (0.0..f64::INFINITY).contains(tolerance));
        require!(sound, "{path}.expect[{index}]", "a tolerance is negative or not finite");
        let meant = comparison != Comparison::U32 || abs + rel == 0.0;
        require!(meant, "{path}.expect[{index}]", "a tolerance needs another `as` than u32");
    }
    Ok(())
}

fn within(path: &str, value: u32, range: RangeInclusive<u32>) -> Result<(), Error> {
    require!(range.contains(&value), "{path}", "{value} is not from {} to {}", range.start(), range.end());
    Ok(())
}

/// Requires that the entries of a list have distinct numbers below `end`.
fn numbered(list: &str, key: &str, numbers: impl Iterator<Item = u32>, end: u32) -> Result<(), Error> {
    let mut seen = HashSet::new();
    for (index, number) in numbers.enumerate() {
        within(&format!("{list}[{index}].{key}"), number, 0..=end - 1)?;
        require!(seen.insert(number), "{list}[{index}].{key}", "{number} is given twice");
    }
    Ok(())
}

fn disjoint(list: &str, spans: &[Range<u64>]) -> Result<(), Error> {
    for (index, span) in spans.iter().enumerate() {
        for (earlier, other) in spans[..index].iter().enumerate() {
            require!(
                span.start.max(other.start) >= span.end.min(other.end),
                "{list}[{index}]",
                "overlaps {list}[{earlier}]"
            );
        }
    }
    Ok(())
}
