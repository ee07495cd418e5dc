//! Texture instructions. Each takes its operands in one order from two runs of registers, and absent ones take none.

use maxrec_interface::{ApproximationKind, Stage, TextureKind};
use maxrec_ir::{Bits, Build, Field, FloatMode, Lookup, Op, TextureOperands, Value};
use maxrec_isa::modifiers::{Dimension, GatherOffsets, Lod, Query};
use maxrec_isa::{Pred, Reg, ops};

use crate::state::Lift;

/// Levels of detail are fixed-point numbers with this many steps to a level.
const LEVEL_STEPS: f32 = 256.0;

/// The registers that hold an instruction's operands: so many from `first` up, and the rest from `second` up.
struct Operands {
    first: Reg,
    in_first: u8,
    second: Reg,
    taken: u8,
}

impl Operands {
    fn run(first: Reg) -> Self {
        Self { first, in_first: u8::MAX, second: Reg::ZERO, taken: 0 }
    }

    /// A short form spreads its operands over two pairs.
    fn spread(first: Reg, second: Reg, count: usize) -> Self {
        Self { first, in_first: if count > 2 { 2 } else { 1 }, second, taken: 0 }
    }

    fn next(&mut self) -> Reg {
        self.taken += 1;
        match self.taken.checked_sub(self.in_first) {
            Some(place @ 1..) => self.second.plus(place - 1),
            _ => self.first.plus(self.taken - 1),
        }
    }
}

/// What a read asks for, apart from its operands.
#[derive(Clone, Copy)]
struct Read {
    kind: TextureKind,
    index: u32,
    bindless: bool,
    compare: bool,
    multisample: bool,
    /// The predicate that is set where a texel is not resident.
    fault: Pred,
}

impl Read {
    fn bound(kind: TextureKind, index: u32, compare: bool) -> Self {
        Self { kind, index, bindless: false, compare, multisample: false, fault: Pred::TRUE }
    }

    fn flags(self) -> u32 {
        if self.fault.is_true() { 0 } else { Op::SPARSE }
    }

    fn coordinate_count(self) -> usize {
        self.kind.dimensions() + usize::from(self.kind.is_array())
    }
}

/// The result of a read, and whether it is the one value of a comparison.
type Texel = (Value, bool);

impl Lift<'_> {
    fn kind(&mut self, dimension: Dimension) -> TextureKind {
        match dimension {
            Dimension::D1 => TextureKind::D1,
            Dimension::D1Array => TextureKind::D1Array,
            Dimension::D2 => TextureKind::D2,
            Dimension::D2Array => TextureKind::D2Array,
            Dimension::D3 => TextureKind::D3,
            Dimension::Cube => TextureKind::Cube,
            Dimension::CubeArray => TextureKind::CubeArray,
            Dimension::Reserved => {
                self.reserved();
                TextureKind::D2
            }
        }
    }

    fn take(&mut self, operands: &mut Operands) -> Value {
        self.reg(operands.next())
    }

    fn take_if(&mut self, present: bool, operands: &mut Operands) -> Value {
        if present { self.take(operands) } else { Value::NONE }
    }

    fn find(&mut self, read: Read, operands: &mut Operands, is_fetch: bool) -> Value {
        let handle = read.bindless.then(|| self.guarded_reg(operands.next()));
        let mut lookup = Lookup::default();
        (lookup.word, lookup.kind) = (read.index as u16, Some(read.kind));
        (lookup.compare, lookup.multisample) = (read.compare, read.multisample);
        lookup.filters = !is_fetch;
        lookup.may_be_buffer = is_fetch && read.kind == TextureKind::D1;
        self.find_texture(handle, lookup)
    }

    fn take_coordinates(&mut self, kind: TextureKind, operands: &mut Operands) -> [Value; 4] {
        std::array::from_fn(|axis| self.take_if(axis < kind.dimensions(), operands))
    }

    /// Joins coordinates with the layer in the low bits of a word, as a float unless it is for a fetch.
    fn with_layer(
        &mut self,
        read: Read,
        mut coordinates: [Value; 4],
        layer: Value,
        layer_bits: u32,
        as_float: bool,
    ) -> Value {
        if read.kind.is_array() {
            let layer = self.ufield(layer, Field::new(0, layer_bits));
            coordinates[read.kind.dimensions()] = if as_float { self.u_to_f(layer) } else { layer };
        }
        self.words(&coordinates[..read.coordinate_count()])
    }

    /// The coordinates of a sample or a gather, and its lowest level of detail if it has one.
    fn sample_coordinates(&mut self, read: Read, operands: &mut Operands, has_clamp: bool) -> (Value, Value) {
        let layer = self.take_if(read.kind.is_array() || has_clamp, operands);
        let coordinates = self.take_coordinates(read.kind, operands);
        let clamp = if has_clamp { self.level_clamp(layer, 16) } else { Value::NONE };
        (self.with_layer(read, coordinates, layer, 16, true), clamp)
    }

    fn level_clamp(&mut self, word: Value, low: u32) -> Value {
        self.unconfirmed();
        let steps = self.ushr(word, low);
        let steps = self.u_to_f(steps);
        self.fmul(steps, 1.0 / LEVEL_STEPS, FloatMode::LOOSE)
    }

    /// Signed offsets of `bits` bits each, the first at bit `low` and each next one `step` higher.
    fn offsets(&mut self, kind: TextureKind, word: Value, [low, step, bits]: [u32; 3]) -> Value {
        if kind.is_cube() {
            self.invalid("a cube has no offsets");
        }
        let count = kind.dimensions();
        let offsets: [Value; 3] = std::array::from_fn(|axis| {
            if axis < count { self.sfield(word, Field::new(low + step * axis as u32, bits)) } else { word }
        });
        let offsets = self.words(&offsets[..count]);
        self.computed_offset(offsets)
    }

    fn note_residency(&mut self, read: Read, results: &[Value]) {
        if !read.fault.is_true() {
            let resident = results.iter().fold(Value::TRUE, |all, &result| {
                let resident = self.resident(result);
                self.both(all, resident)
            });
            let faults = self.negate(resident);
            self.set_pred(read.fault, faults);
        }
    }

    /// The components in a mask, packed. A comparison gives its value in red, green and blue, and 1 in alpha.
    fn components(&mut self, (texel, is_comparison): Texel, mask: u32) -> ([Value; 4], usize) {
        let mut values = [Value::ZERO; 4];
        for (value, component) in values.iter_mut().zip((0..4).filter(|component| mask >> component & 1 != 0)) {
            *value = match (is_comparison, component) {
                (true, 3) => self.literal(1f32.to_bits()),
                _ => self.extract(texel, if is_comparison { 0 } else { component }),
            };
        }
        (values, (mask & 15).count_ones() as usize)
    }

    fn set_components(&mut self, dest: Reg, texel: Texel, mask: u32) {
        let (values, count) = self.components(texel, mask);
        self.set_regs(dest, &values[..count]);
    }

    /// A short form writes two components to each destination, packed into one register if they are halves.
    fn set_short_components(&mut self, dests: [Reg; 2], texel: Texel, mask: u32, half: bool) {
        if mask == 0 {
            self.reserved();
        }
        let (values, count) = self.components(texel, mask);
        for (dest, pair) in dests.into_iter().zip(values[..count].chunks(2)) {
            if half {
                let packed = self.pack_pair([pair[0], pair.get(1).copied().unwrap_or(Value::ZERO)]);
                self.set_reg(dest, packed);
            } else {
                self.set_regs(dest, pair);
            }
        }
    }

    /// Samples with the operands that follow the coordinates and the handle.
    fn sample_with(
        &mut self,
        read: Read,
        mut given: TextureOperands,
        lod: Lod,
        has_offsets: bool,
        rest: &mut Operands,
    ) -> Texel {
        let has_bias = matches!(lod, Lod::Bias | Lod::BiasAverage);
        given.level = self.take_if(has_bias || matches!(lod, Lod::Level | Lod::LevelAverage), rest);
        if has_offsets {
            let word = self.take(rest);
            given.offset = self.offsets(read.kind, word, [0, 4, 4]);
        }
        given.reference = self.take_if(read.compare, rest);
        match lod {
            Lod::Reserved => _ = self.reserved(),
            Lod::BiasAverage | Lod::LevelAverage => self.unconfirmed(),
            _ => {}
        }
        if read.compare && read.kind == TextureKind::D3 {
            self.invalid("a 3D texture has no depths to compare");
        }
        let result = if (has_bias || lod == Lod::Implicit) && self.stage() == Stage::Fragment {
            self.sample(&given.to_list(), Bits(read.flags()))
        } else {
            // Other stages have no derivatives, so their implicit level is 0.
            given.level = given.level.present().unwrap_or(Value::ZERO);
            if let Some(clamp) = std::mem::take(&mut given.min_level).present() {
                given.level = self.fmax(given.level, clamp, FloatMode::LOOSE);
            }
            self.sample_level(&given.to_list(), Bits(read.flags()))
        };
        self.note_residency(read, &[result]);
        (result, read.compare)
    }

    pub(crate) fn texture_sample(&mut self, op: ops::Tex) {
        let read = Read {
            bindless: op.bindless(),
            fault: op.dest_pred(),
            ..Read::bound(self.kind(op.dimension()), op.index(), op.compare())
        };
        if op.ndv() && self.stage() != Stage::Fragment {
            self.f.approximate(ApproximationKind::TextureOperand);
        }
        let (coordinates, min_level) = self.sample_coordinates(read, &mut Operands::run(op.a()), op.lod_clamp());
        let rest = &mut Operands::run(op.b());
        let given =
            TextureOperands { texture: self.find(read, rest, false), coordinates, min_level, ..Default::default() };
        let texel = self.sample_with(read, given, op.lod(), op.offsets(), rest);
        self.set_components(op.dest(), texel, op.components());
    }

    pub(crate) fn short_sample(&mut self, op: ops::Texs) {
        let read = Read::bound(self.kind(op.dimension()), op.index(), op.compare());
        let count = read.coordinate_count() + usize::from(op.lod() == Lod::Level) + usize::from(op.compare());
        let operands = &mut Operands::spread(op.a(), op.b(), count);
        let (coordinates, _) = self.sample_coordinates(read, operands, false);
        let given = TextureOperands { texture: self.find(read, operands, false), coordinates, ..Default::default() };
        let texel = self.sample_with(read, given, op.lod(), false, operands);
        self.set_short_components([op.dest(), op.dest2()], texel, op.components(), op.half());
    }

    pub(crate) fn texture_gradients(&mut self, op: ops::Txd) {
        let read = Read {
            bindless: op.bindless(),
            fault: op.dest_pred(),
            ..Read::bound(self.kind(op.dimension()), op.index(), false)
        };
        let operands = &mut Operands::run(op.a());
        let mut given = TextureOperands { texture: self.find(read, operands, false), ..Default::default() };
        let coordinates = self.take_coordinates(read.kind, operands);
        let packed = self.take_if(read.kind.is_array() || op.offsets() || op.lod_clamp(), operands);
        let layer_bits = if op.lod_clamp() { 12 } else { 16 };
        given.coordinates = self.with_layer(read, coordinates, packed, layer_bits, true);
        if op.offsets() {
            given.offset = self.offsets(read.kind, packed, [layer_bits, 4, 4]);
        }
        if op.lod_clamp() {
            given.min_level = self.level_clamp(packed, 20);
        }
        let count = read.kind.dimensions();
        [given.ddx, given.ddy] = [0, 1].map(|direction| {
            let gradient: [Value; 3] =
                std::array::from_fn(|axis| self.reg(op.b().plus((2 * axis.min(count - 1) + direction) as u8)));
            self.words(&gradient[..count])
        });
        let result = self.sample_level(&given.to_list(), Bits(read.flags()));
        self.note_residency(read, &[result]);
        self.set_components(op.dest(), (result, false), op.components());
    }

    /// Fetches with the coordinates from `first`, and the other operands from `rest` or else after them.
    fn fetch_with(
        &mut self,
        read: Read,
        lod: Lod,
        [has_offsets, clamps]: [bool; 2],
        first: &mut Operands,
        rest: Option<&mut Operands>,
    ) -> Texel {
        if read.kind.is_cube() || read.multisample && !matches!(read.kind, TextureKind::D2 | TextureKind::D2Array) {
            self.invalid("it cannot fetch from this kind of texture");
        }
        let layer = self.take_if(read.kind.is_array(), first);
        let mut coordinates = self.take_coordinates(read.kind, first);
        let rest = rest.unwrap_or(first);
        let texture = self.find(read, rest, true);
        let (sample, level) = (self.take_if(read.multisample, rest), self.take_if(lod == Lod::Level, rest));
        let (level, offsets) = (level.present().unwrap_or(Value::ZERO), self.take_if(has_offsets, rest));
        for (axis, coordinate) in (0..).zip(&mut coordinates[..read.kind.dimensions()]) {
            if has_offsets {
                let offset = self.sfield(offsets, Field::new(4 * axis, 4));
                *coordinate = self.iadd(*coordinate, offset);
            }
            if clamps {
                let size = self.dimension(texture, level, axis);
                let (last, raised) = (self.isub(size, 1), self.smax(*coordinate, 0));
                *coordinate = self.smin(raised, last);
            }
        }
        let coordinates = self.with_layer(read, coordinates, layer, 16, false);
        let given =
            TextureOperands { texture, coordinates, level: sample.present().unwrap_or(level), ..Default::default() };
        let result = self.fetch(&given.to_list(), Bits(read.flags()));
        self.note_residency(read, &[result]);
        (result, false)
    }

    pub(crate) fn texture_fetch(&mut self, op: ops::Tld) {
        let read = Read::bound(self.kind(op.dimension()), op.index(), false);
        let read = Read { bindless: op.bindless(), multisample: op.multisample(), fault: op.dest_pred(), ..read };
        let rest = Some(&mut Operands::run(op.b()));
        let texel = self.fetch_with(read, op.lod(), [op.offsets(), op.clamp()], &mut Operands::run(op.a()), rest);
        self.set_components(op.dest(), texel, op.components());
    }

    pub(crate) fn short_fetch(&mut self, op: ops::Tlds) {
        let read = Read { multisample: op.multisample(), ..Read::bound(self.kind(op.dimension()), op.index(), false) };
        let others =
            [op.multisample(), op.lod() == Lod::Level, op.offsets()].into_iter().filter(|&present| present).count();
        // With a layer, that alone is in the first pair.
        let count = if read.kind.is_array() { 2 } else { read.coordinate_count() + others };
        let texel =
            self.fetch_with(read, op.lod(), [op.offsets(), false], &mut Operands::spread(op.a(), op.b(), count), None);
        self.set_short_components([op.dest(), op.dest2()], texel, op.components(), op.half());
    }

    fn gather_with(
        &mut self,
        read: Read,
        coordinates: Value,
        channel: u32,
        offsets: GatherOffsets,
        rest: &mut Operands,
    ) -> Texel {
        if read.kind.dimensions() != 2 && !read.kind.is_cube() {
            self.invalid("it cannot gather from this kind of texture");
        }
        let texture = self.find(read, rest, false);
        let words =
            [self.take_if(offsets != GatherOffsets::None, rest), self.take_if(offsets == GatherOffsets::Four, rest)];
        let reference = self.take_if(read.compare, rest);
        let mut gather = |corner: usize| {
            let offset =
                words[corner / 2].present().map(|word| self.offsets(read.kind, word, [16 * (corner as u32 % 2), 8, 6]));
            let given = TextureOperands {
                texture,
                coordinates,
                reference,
                offset: offset.unwrap_or(Value::NONE),
                ..Default::default()
            };
            self.gather(&given.to_list(), Bits(read.flags() | channel))
        };
        if offsets != GatherOffsets::Four {
            let result = gather(0);
            if offsets == GatherOffsets::Reserved {
                self.reserved();
            }
            self.note_residency(read, &[result]);
            return (result, false);
        }
        // Each offset names one texel, which is the last of a gather there.
        let results = [0, 1, 2, 3].map(gather);
        self.note_residency(read, &results);
        let texels = results.map(|result| self.extract(result, 3));
        (self.vector(&texels), false)
    }

    pub(crate) fn texture_gather(&mut self, op: ops::Tld4) {
        let read = Read {
            bindless: op.bindless(),
            fault: op.dest_pred(),
            ..Read::bound(self.kind(op.dimension()), op.index(), op.compare())
        };
        let (coordinates, clamp) = self.sample_coordinates(read, &mut Operands::run(op.a()), op.lod_clamp());
        if clamp != Value::NONE {
            self.f.approximate(ApproximationKind::TextureOperand);
        }
        let texel = self.gather_with(read, coordinates, op.channel(), op.offsets(), &mut Operands::run(op.b()));
        self.set_components(op.dest(), texel, op.components());
    }

    pub(crate) fn short_gather(&mut self, op: ops::Tld4s) {
        let read = Read::bound(TextureKind::D2, op.index(), op.compare());
        let operands = &mut Operands::spread(op.a(), op.b(), 2 + usize::from(op.offsets()) + usize::from(op.compare()));
        let (coordinates, _) = self.sample_coordinates(read, operands, false);
        let offsets = if op.offsets() { GatherOffsets::One } else { GatherOffsets::None };
        let texel = self.gather_with(read, coordinates, op.channel(), offsets, operands);
        self.set_short_components([op.dest(), op.dest2()], texel, 15, op.half());
    }

    pub(crate) fn texture_level(&mut self, op: ops::Tmml) {
        let read = Read { bindless: op.bindless(), ..Read::bound(self.kind(op.dimension()), op.index(), false) };
        let operands = &mut Operands::run(op.a());
        self.take_if(read.kind.is_array(), operands);
        let coordinates = self.take_coordinates(read.kind, operands);
        let mut values = [Value::ZERO; 4];
        if op.components() > 3 || self.stage() != Stage::Fragment {
            self.f.approximate(ApproximationKind::FixedValue);
        }
        if self.stage() == Stage::Fragment {
            let (coordinates, texture) = (
                self.words(&coordinates[..read.kind.dimensions()]),
                self.find(read, &mut Operands::run(op.b()), false),
            );
            let levels = self.query_level(texture, coordinates);
            // The computed level of detail comes first, then the level that is used.
            for (value, component) in values.iter_mut().zip([1, 0]) {
                let level = self.extract(levels, component);
                let steps = self.fmul(level, LEVEL_STEPS, FloatMode::LOOSE);
                let steps = self.fmax(steps, f32::from(i16::MIN), FloatMode::LOOSE);
                let steps = self.fmin(steps, f32::from(i16::MAX), FloatMode::LOOSE);
                let steps = self.f_to_s(steps);
                *value = self.and(steps, 0xffff);
            }
        }
        let values = self.vector(&values);
        self.set_components(op.dest(), (values, false), op.components());
    }

    pub(crate) fn texture_query(&mut self, op: ops::Txq) {
        let operands = &mut Operands::run(op.a());
        let handle = op.bindless().then(|| self.guarded_reg(operands.next()));
        let mut lookup = Lookup::default();
        lookup.word = if op.bindless() { 0 } else { op.index() as u16 };
        let (texture, level) = (self.find_texture(handle, lookup), self.take(operands));
        let values = [0, 1, 2, 3].map(|component| match op.query() {
            _ if op.components() >> component & 1 == 0 => Value::ZERO,
            Query::Dimension => self.dimension(texture, level, component),
            Query::TextureType if component == 2 => self.sample_count(texture),
            Query::Reserved => self.reserved(),
            _ => self.fixed_value(0),
        });
        let values = self.vector(&values);
        self.set_components(op.dest(), (values, false), op.components());
    }
}
