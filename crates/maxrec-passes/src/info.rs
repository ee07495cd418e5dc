//! Info collection: one walk over a lowered function finds all that it uses, which becomes the reflection.

use maxrec_interface::{
    Access, Approximation, ApproximationKind, Attributes, Binding, Bindings, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS,
    ConstantBuffer, ConstantWord, Error, ErrorKind, Features, HandleArray, ImageFormat, Profile, Reflection, Stage,
    TextureKind,
};
use maxrec_ir::{
    Builtin, FloatMode, Function, Inst, Op, Place, Port, Space, TextureOperands, Traits, Type, Value, Width,
};

/// The first instruction with each demand on the host's floats.
#[derive(Default)]
struct FloatUses {
    single: Option<u32>,
    flushing: Option<u32>,
    keeping: Option<u32>,
    double: Option<u32>,
    half: Option<u32>,
    fused: Option<u32>,
}

struct Collector<'a> {
    function: &'a Function,
    profile: &'a Profile,
    reflection: Reflection,
    /// The end of the last word read from each slot, and the slots that are indexed.
    constant_ends: [u32; CONSTANT_SLOTS as usize],
    indexed_slots: u32,
    floats: FloatUses,
}

#[inline(never)]
pub(crate) fn collect(function: &Function, profile: &Profile, bindings: Bindings) -> Result<Reflection, Error> {
    let mut collector = Collector {
        function,
        profile,
        reflection: declared(function),
        constant_ends: Default::default(),
        indexed_slots: 0,
        floats: FloatUses::default(),
    };
    collector.need(match function.program.stage {
        Stage::Geometry => Features::GEOMETRY,
        Stage::TessControl | Stage::TessEval => Features::TESSELLATION,
        Stage::Fragment if function.program.execution.per_sample => Features::SAMPLE_SHADING,
        _ => Features::empty(),
    });
    collector.check_features(None)?;
    // Most instructions are arithmetic in the mode of the one before, and tell nothing new.
    let (mut last_mode, mut has_fused) = (u32::MAX, false);
    let insts = function.insts();
    for &value in function.body() {
        let inst = &insts[value.index()];
        if matches!(inst.op, Op::FAdd | Op::FSub | Op::FMul | Op::FFma) {
            if inst.imm != last_mode || inst.op == Op::FFma && !has_fused {
                (last_mode, has_fused) = (inst.imm, has_fused || inst.op == Op::FFma);
                collector.float(inst);
            }
        } else if inst.op == Op::Constant {
            let ConstantWord { slot, offset } = inst.immediate();
            let end = &mut collector.constant_ends[usize::from(slot)];
            *end = (offset + 4).max(*end);
        } else if inst.traits.intersects(Traits::REFLECTED | Traits::FLOAT | Traits::OPTIONAL) {
            collector.instruction(value, inst);
            collector.check_features(Some(inst.address))?;
        }
    }
    collector.choose_float_controls();
    Ok(collector.finish(bindings))
}

/// The reflection of a program that uses none of its inputs, outputs and constants.
fn declared(function: &Function) -> Reflection {
    let program = &function.program;
    let mut reflection = Reflection::default();
    (reflection.stage, reflection.code_bytes) = (program.stage, program.code_bytes);
    reflection.instructions = program.instructions;
    reflection.execution = program.execution.clone();
    reflection.storage_buffers = program.storage_buffers.clone();
    reflection.textures = program.textures.clone();
    reflection.images = program.images.clone();
    reflection.approximations = program.approximations.clone();
    let (used, declared) = (&mut reflection.interface, &program.interface);
    (used.flat, used.screen_linear) = (declared.flat, declared.screen_linear);
    (used.input_types, used.target_types) = (declared.input_types, declared.target_types);
    reflection
}

impl Collector<'_> {
    #[inline]
    fn need(&mut self, features: Features) {
        self.reflection.info.features |= features;
    }

    fn need_if(&mut self, condition: bool, features: Features) {
        self.need(if condition { features } else { Features::empty() });
    }

    fn check_features(&self, address: Option<u32>) -> Result<(), Error> {
        let missing = self.reflection.info.features - self.profile.features;
        match address {
            _ if missing.is_empty() => Ok(()),
            Some(address) => Err(Error::at(address, ErrorKind::MissingFeature(missing))),
            None => Err(ErrorKind::MissingFeature(missing).into()),
        }
    }

    fn approximate(&mut self, kind: ApproximationKind, address: u32) {
        Approximation::note(&mut self.reflection.approximations, kind, address);
    }

    #[inline(never)]
    fn instruction(&mut self, value: Value, inst: &Inst) {
        self.need(inst.op.features());
        let function = self.function;
        match inst.op {
            _ if inst.traits.contains(Traits::FLOAT) => self.float(inst),
            Op::ConstantRow => self.indexed_slots |= 1 << inst.imm,
            Op::Input | Op::InputFlag | Op::Interpolate => self.port(inst.immediate(), false, 1),
            Op::Output => self.port(inst.immediate(), true, 1),
            Op::StoreOutput => {
                let count = if function[inst.args[0]].op.result() == Type::Vector { 4 } else { 1 };
                self.port(inst.immediate(), true, count);
            }
            Op::Load | Op::Store => {
                let mut access = if inst.op == Op::Load { Access::READ } else { Access::WRITE };
                access.set(Access::COHERENT, inst.immediate::<Width>().is_coherent());
                self.access(inst.args[0], access);
            }
            Op::Atomic | Op::LongAtomic => self.access(inst.args[0], Access::READ | Access::WRITE | Access::ATOMIC),
            Op::ImageLoad | Op::ImageStore => {
                let mut access = if inst.op == Op::ImageLoad { Access::READ } else { Access::WRITE };
                access.set(Access::COHERENT, inst.imm & Op::COHERENT != 0);
                self.access(inst.args[0], access);
            }
            Op::LongPointer if inst.immediate::<Space>() == Space::Shared => {
                self.need(Features::SHARED_INT64_ATOMICS | Features::WORKGROUP_LAYOUT);
            }
            Op::LongPointer => self.need(Features::BUFFER_INT64_ATOMICS),
            Op::Texture => {
                let texture = &function.program.textures[inst.imm as usize];
                self.need_if(texture.kind == TextureKind::CubeArray, Features::CUBE_ARRAY);
                self.descriptor(inst, texture.array);
            }
            Op::Image => self.descriptor(inst, function.program.images[inst.imm as usize].array),
            Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather => {
                let TextureOperands { offset, min_level, .. } = TextureOperands::from_list(function.operands(value));
                let is_fixed = |value: &Value| matches!(function[*value].op, Op::Literal | Op::None);
                let is_fixed = is_fixed(&offset)
                    || function[offset].op == Op::Vector && function.operands(offset).iter().all(is_fixed);
                self.need_if(!is_fixed, Features::GATHER_EXTENDED);
                self.need_if(min_level != Value::NONE, Features::MIN_LOD);
                self.need_if(inst.imm & Op::SPARSE != 0, Features::SPARSE_RESIDENCY);
            }
            Op::Demote | Op::Kill => self.reflection.info.discards = true,
            _ => {}
        }
    }

    fn descriptor(&mut self, inst: &Inst, array: Option<HandleArray>) {
        if array.is_none() || self.function[inst.args[0]].op == Op::Literal {
            return;
        }
        self.need(Features::DYNAMIC_INDEXING | self.profile.features & Features::NON_UNIFORM_INDEXING);
        if !self.profile.features.contains(Features::NON_UNIFORM_INDEXING) {
            self.approximate(ApproximationKind::UniformIndex, inst.address);
        }
    }

    /// Notes an access through a pointer, or to an image.
    fn access(&mut self, target: Value, access: Access) {
        let target = &self.function[target];
        let target = if target.op == Op::TexelPointer { &self.function[target.args[0]] } else { target };
        let index = target.imm as usize;
        if target.op == Op::Image {
            let image = &mut self.reflection.images[index];
            image.access |= access;
            match image.format {
                None if access.contains(Access::WRITE) => self.need(Features::IMAGE_WRITE_WITHOUT_FORMAT),
                None => self.need(Features::IMAGE_READ_WITHOUT_FORMAT),
                Some(ImageFormat::R32Uint | ImageFormat::Rgba32Uint) => {}
                Some(ImageFormat::R64Uint) => self.need(Features::IMAGE_INT64_ATOMICS),
                Some(_) => self.need(Features::IMAGE_EXTENDED_FORMATS),
            }
        } else if let Space::Buffer(_) = target.immediate() {
            self.reflection.storage_buffers[index].access |= access;
        } else {
            return;
        }
        if access.contains(Access::WRITE) {
            self.reflection.info.writes_memory = true;
            match self.reflection.stage {
                Stage::Compute => {}
                Stage::Fragment => self.need(Features::FRAGMENT_STORES),
                _ => self.need(Features::VERTEX_STORES),
            }
        }
    }

    fn port(&mut self, port: Port, is_output: bool, count: u32) {
        let (interface, stage) = (&mut self.reflection.interface, self.reflection.stage);
        if let Some((address, per_patch)) = port.address() {
            let set: &mut Attributes = match (per_patch, is_output) {
                (false, false) => &mut interface.inputs,
                (false, true) => &mut interface.outputs,
                (true, false) => &mut interface.patch_inputs,
                (true, true) => &mut interface.patch_outputs,
            };
            (0..count).for_each(|component| set.insert(address + 4 * component));
        }
        let builtin = match port.place() {
            Place::Builtin(builtin) => builtin,
            Place::Target(target) => return interface.targets |= ((1 << count) - 1) << (4 * target + port.component()),
            _ => return,
        };
        let before_geometry =
            if matches!(stage, Stage::Geometry | Stage::Fragment) { Features::empty() } else { Features::VERTEX_LAYER };
        let features = match builtin {
            Builtin::FragDepth => return interface.depth = true,
            Builtin::SampleMask => return interface.sample_mask |= is_output,
            Builtin::SampleId | Builtin::SamplePosition => {
                self.reflection.execution.per_sample = true;
                Features::SAMPLE_SHADING
            }
            Builtin::ClipDistance => Features::CLIP_DISTANCE,
            Builtin::BaseInstance => Features::DRAW_PARAMETERS,
            Builtin::PointSize if stage != Stage::Vertex => Features::LATE_POINT_SIZE,
            Builtin::PrimitiveId | Builtin::Layer if stage == Stage::Fragment => Features::GEOMETRY,
            Builtin::Layer => before_geometry,
            Builtin::ViewportIndex => before_geometry | Features::MULTI_VIEWPORT,
            _ => return,
        };
        self.need(features);
    }

    #[inline(never)]
    fn float(&mut self, inst: &Inst) {
        // Drivers differ on whether -0 is less than +0, whatever the float controls say.
        let is_loose = inst.immediate::<FloatMode>().denormals() == FloatMode::LOOSE;
        if matches!(inst.op, Op::FMin | Op::FMax | Op::DMin | Op::DMax) && !is_loose {
            self.approximate(ApproximationKind::FloatSpecials, inst.address);
        }
        let floats = &mut self.floats;
        let note = |first: &mut Option<u32>| *first = first.or(Some(inst.address));
        if inst.op == Op::PackHalves {
            note(&mut floats.single);
        }
        if matches!(inst.op, Op::PackHalves | Op::HalfPairs) {
            return note(&mut floats.half);
        }
        if matches!(inst.op, Op::FFma | Op::DFma) {
            note(&mut floats.fused);
        }
        let denormals = inst.immediate::<FloatMode>().denormals();
        let is_double = inst.op.features().contains(Features::FLOAT64);
        if is_double && denormals != FloatMode::LOOSE {
            note(&mut floats.double);
        }
        if !is_double || matches!(inst.op, Op::FToD | Op::DToF) {
            note(&mut floats.single);
            match denormals {
                FloatMode::FLUSH => note(&mut floats.flushing),
                FloatMode::KEEP => note(&mut floats.keeping),
                _ => {}
            }
        }
    }

    /// Uses the host's float controls where they give what the program asks for, and reports the rest.
    fn choose_float_controls(&mut self) {
        use ApproximationKind::{Denormals, FloatSpecials, UnfusedMultiplyAdd};
        let FloatUses { single, flushing, keeping, double, half, fused } = self.floats;
        let has_doubles = self.reflection.info.features.contains(Features::FLOAT64);
        // A module has one mode for each size, so a program that mixes them gets the mode of flushing.
        let keeps = flushing.is_none().then_some(Features::FLOAT32_DENORMALS);
        let demands = [
            (single, Some(Features::FLOAT32_SPECIALS), FloatSpecials),
            (double.or(single).filter(|_| has_doubles), Some(Features::FLOAT64_SPECIALS), FloatSpecials),
            (flushing, Some(Features::FLOAT32_FLUSH), Denormals),
            (keeping, keeps, Denormals),
            (double, Some(Features::FLOAT64_DENORMALS), Denormals),
            (half, None, Denormals),
            (fused, Some(Features::FUSED_MULTIPLY_ADD), UnfusedMultiplyAdd),
        ];
        for (first, feature, otherwise) in demands {
            match (first, feature.filter(|&feature| self.profile.features.contains(feature))) {
                (Some(_), Some(feature)) => self.need(feature),
                (Some(address), None) => self.approximate(otherwise, address),
                (None, _) => {}
            }
        }
    }

    fn finish(self, bindings: Bindings) -> Reflection {
        let Self { mut reflection, constant_ends, indexed_slots, .. } = self;
        for (slot, end) in (0..).zip(constant_ends) {
            let indexed = indexed_slots >> slot & 1 != 0;
            if indexed || end > 0 {
                let mut buffer = ConstantBuffer::default();
                (buffer.slot, buffer.indexed) = (slot, indexed);
                buffer.bytes = if indexed { CONSTANT_BUFFER_BYTES } else { end.next_multiple_of(16) };
                reflection.constant_buffers.push(buffer);
            }
        }
        let mut next = bindings.first;
        let mut bind = |binding: &mut Binding| {
            *binding = Binding { set: bindings.set, binding: next };
            next = next.wrapping_add(1);
        };
        reflection.constant_buffers.iter_mut().for_each(|buffer| bind(&mut buffer.binding));
        reflection.storage_buffers.iter_mut().for_each(|buffer| bind(&mut buffer.binding));
        reflection.textures.iter_mut().for_each(|texture| bind(&mut texture.binding));
        reflection.images.iter_mut().for_each(|image| bind(&mut image.binding));
        reflection
    }
}
