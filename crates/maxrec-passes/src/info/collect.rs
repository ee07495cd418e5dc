//! The walk, and what follows from all that it has found.

use maxrec_interface::{
    Access, Approximation, ApproximationKind, Binding, ConstantWord, Context, Dialect, Error, ErrorKind, Features,
    Parameter, Reflection, Stage, Supplied, Tessellation, TextureKind, Uses, Views, Workarounds,
};
use maxrec_ir::{
    Array, AtomicOp, Builtin, Function, Inst, IoSlot, Op, Table, TextureOperands, Traits, Value, View, Width,
};
use smallvec::SmallVec;

use super::bindings::assign_bindings;
use super::collector::{Collector, FloatUses};
use super::floats::KnownArithmetic;
use super::locations::assign_locations;
use crate::io_access::slot_words;

#[inline]
pub(crate) fn run(function: &Function, cx: &Context) -> Result<Reflection, Error> {
    let mut collector = Collector {
        function,
        cx,
        approximations: SmallVec::new(),
        parameters: 0,
        moved: [0; 2],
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
    if function.program.execution.tessellation.is_some_and(Tessellation::is_not_triangles)
        && cx.needs(Workarounds::TESSELLATED_TRIANGLES)
    {
        return Err(ErrorKind::MissingFeature(Features::TESSELLATION).into());
    }
    let (insts, mut known) = (function.insts(), KnownArithmetic::default());
    for &value in function.body() {
        let inst = &insts[value.index()];
        if known.covers(inst) || !inst.traits.intersects(Traits::REFLECTED | Traits::FLOAT | Traits::OPTIONAL) {
            continue;
        }
        if inst.op == Op::Constant {
            let ConstantWord { slot, offset } = inst.immediate();
            let end = &mut collector.constant_ends[usize::from(slot)];
            *end = (offset + 4).max(*end);
        } else if inst.traits.contains(Traits::FLOAT) && !inst.traits.contains(Traits::OPTIONAL) {
            known.note(inst);
            collector.float(inst);
        } else {
            collector.instruction(value, inst);
            collector.check_features(Some(inst.address))?;
        }
    }
    collector.declare_descriptors();
    collector.choose_float_controls();
    collector.list_constant_buffers();
    collector.apply_options();
    collector.check_features(None)?;
    collector.finish()
}

/// The reflection of a program that uses none of its inputs, outputs and constants.
fn declared(function: &Function) -> Reflection {
    let program = &function.program;
    let mut reflection = Reflection::default();
    (reflection.stage, reflection.code_bytes) = (program.stage, program.code_bytes);
    (reflection.instructions, reflection.guest_stage) = (program.instructions, program.guest_stage);
    reflection.execution = program.execution.clone();
    reflection.emulation.clone_from(&program.emulation);
    reflection.storage_buffers = program.storage_buffers.clone();
    reflection.textures = program.textures.clone();
    reflection.images = program.images.clone();
    reflection.info.uses = program.uses;
    let (used, declared) = (&mut reflection.interface, &program.interface);
    (used.flat, used.screen_linear) = (declared.flat, declared.screen_linear);
    (used.input_types, used.target_types) = (declared.input_types, declared.target_types);
    used.dual_source = declared.dual_source;
    used.captures.clone_from(&declared.captures);
    reflection.pool_samplers = program.pool_samplers;
    reflection
}

impl Collector<'_> {
    #[inline(never)]
    fn instruction(&mut self, value: Value, inst: &Inst) {
        self.need(inst.op.features());
        self.reflection.info.uses |= inst.op.uses();
        let function = self.function;
        match inst.op {
            _ if inst.traits.contains(Traits::FLOAT) => self.float(inst),
            Op::Parameter => {
                let parameter = inst.immediate::<Parameter>();
                self.parameters |= 1 << parameter as u32;
                if matches!(parameter, Parameter::BaseVertex | Parameter::BaseInstance | Parameter::DrawIndex) {
                    self.reflection.info.uses |= Uses::DRAW_PARAMETERS;
                }
            }
            Op::QuerySize | Op::TexelPointer => self.counts_texels(inst.args[0]),
            Op::Entry if inst.immediate::<Table>() == Table::Pages => {
                self.reflection.page_table = Some(Binding::default())
            }
            Op::Entry => self.reflection.directory = Some(Binding::default()),
            Op::ConstantRow | Op::ConstantVector => self.indexed_slots |= 1 << inst.imm,
            Op::Input | Op::InputFlag | Op::Interpolate => self.slot(inst.immediate(), false, 1),
            Op::Output => self.slot(inst.immediate(), true, 1),
            Op::StoreOutput => {
                self.slot(inst.immediate(), true, slot_words(function, inst));
            }
            Op::Load | Op::Store | Op::LoadWords | Op::StoreWords => {
                let mut access = if matches!(inst.op, Op::Load | Op::LoadWords) { Access::READ } else { Access::WRITE };
                access.set(Access::COHERENT, inst.immediate::<Width>().is_coherent());
                self.access(inst.args[0], access);
            }
            Op::Atomic | Op::LongAtomic => {
                self.need(match inst.immediate() {
                    AtomicOp::HalfAdd => Features::FLOAT16_ATOMIC_ADD,
                    AtomicOp::HalfMin | AtomicOp::HalfMax => Features::FLOAT16_ATOMIC_MIN_MAX,
                    _ => Features::empty(),
                });
                self.access(inst.args[0], Access::READ | Access::WRITE | Access::ATOMIC);
            }
            Op::ImageLoad | Op::ImageStore => {
                let mut access = if inst.op == Op::ImageLoad { Access::READ } else { Access::WRITE };
                access.set(Access::COHERENT, inst.imm & Op::COHERENT != 0);
                self.counts_texels(inst.args[0]);
                self.access(inst.args[0], access);
            }
            Op::Element => self.view(inst.immediate()),
            Op::BufferWords => self.view(Array(inst.immediate(), View::U32)),
            Op::QueryLevel => self.reflection.textures[function[inst.args[0]].imm as usize].sampled = true,
            Op::Texture => {
                let texture = &function.program.textures[inst.imm as usize];
                self.need_if(texture.kind == TextureKind::CubeArray, Features::CUBE_ARRAY);
                self.descriptor(inst, texture.kind, texture.array);
            }
            Op::Image => {
                let image = &function.program.images[inst.imm as usize];
                self.descriptor(inst, image.kind, image.array);
            }
            Op::Sample | Op::SampleLevel | Op::Fetch | Op::Gather => {
                let TextureOperands { texture, offset, min_level, .. } =
                    TextureOperands::from_list(function.operands(value));
                self.reflection.textures[function[texture].imm as usize].sampled |= inst.op != Op::Fetch;
                if inst.op == Op::Fetch || offset != Value::NONE {
                    self.counts_texels(texture);
                }
                let is_fixed = |value: &Value| matches!(function[*value].op, Op::Literal | Op::None);
                let is_fixed = is_fixed(&offset)
                    || function[offset].op == Op::Vector && function.operands(offset).iter().all(is_fixed);
                self.need_if(!is_fixed, Features::GATHER_EXTENDED);
                if min_level != Value::NONE {
                    self.need(Features::MIN_LOD);
                    self.reflection.info.uses |= Uses::LOD_CLAMP;
                }
                self.need_if(inst.imm & Op::SPARSE != 0, Features::SPARSE_RESIDENCY);
            }
            Op::Demote | Op::Kill => self.reflection.info.discards = true,
            _ => {}
        }
    }

    fn apply_options(&mut self) {
        let (options, reflection) = (self.cx.options(), &self.reflection);
        let has_subgroups = || self.cx.host().subgroup_stages().contains(reflection.stage.into());
        let clears = options.zero_shared_memory && !reflection.info.shared_views.is_empty();
        let (interface, execution) = (&reflection.interface, &reflection.execution);
        let wishes = [
            (interface.dual_source, Features::DUAL_SOURCE),
            (!interface.captures.is_empty(), Features::TRANSFORM_FEEDBACK),
            (interface.captures.iter().any(|capture| capture.stream > 0), Features::GEOMETRY_STREAMS),
            (
                execution.post_depth_coverage && self.cx.has(Features::POST_DEPTH_COVERAGE),
                Features::POST_DEPTH_COVERAGE,
            ),
            (options.vulkan_memory_model, Features::VULKAN_MEMORY_MODEL),
            (options.uniform_control_flow && has_subgroups(), Features::UNIFORM_CONTROL_FLOW),
            (options.maximal_reconvergence, Features::MAXIMAL_RECONVERGENCE),
            (options.scalar_layout && !reflection.constant_buffers.is_empty(), Features::SCALAR_LAYOUT),
            (clears && self.cx.has(Features::ZERO_WORKGROUP_MEMORY), Features::ZERO_WORKGROUP_MEMORY),
        ];
        wishes.into_iter().for_each(|(is_wanted, features)| self.need_if(is_wanted, features));
        if self.reflection.execution.post_depth_coverage && !self.cx.has(Features::POST_DEPTH_COVERAGE) {
            self.reflection.execution.post_depth_coverage = false;
            let (f, mask) = (self.function, IoSlot::builtin(Builtin::SampleMask, 0));
            for read in f
                .body()
                .iter()
                .map(|&value| f[value])
                .filter(|inst| inst.op == Op::Input && inst.immediate::<IoSlot>() == mask)
            {
                self.approximate_without(Features::POST_DEPTH_COVERAGE, ApproximationKind::FixedValue, read.address);
            }
        }
    }

    fn finish(self) -> Result<Reflection, Error> {
        let (mut reflection, earlier) = (self.reflection, &self.function.program.approximations);
        let own = self.approximations;
        reflection.approximations.reserve_exact(earlier.len() + own.len());
        reflection.approximations.extend_from_slice(earlier);
        own.into_iter().for_each(|(kind, address, lacking)| {
            Approximation::note(&mut reflection.approximations, kind, address, lacking)
        });
        reflection.approximations.sort_unstable_by_key(|it| (it.address, it.kind as u32, it.lacking.bits()));
        reflection.approximations.dedup();
        if self.parameters != 0 {
            let used = Parameter::ALL.iter().filter(|&&parameter| self.parameters >> parameter as u32 & 1 != 0);
            reflection.parameters = used.map(|&it| Supplied::new(it, self.cx.parameter(it).supply, 0)).collect();
        }
        if reflection.info.shared_views.intersects(!Views::U32) {
            reflection.execution.shared_bytes = reflection.execution.shared_bytes.max(1).next_multiple_of(16);
        }
        if self.moved != [0; 2] || !reflection.interface.captures.is_empty() {
            assign_locations(&mut reflection.interface, self.cx, self.moved)?;
        }
        for texture in &mut reflection.textures {
            texture.separate =
                (self.cx.keeps_to(Dialect::SEPARATE_SAMPLERS) || texture.pooled) && texture.kind != TextureKind::Buffer;
        }
        assign_bindings(&mut reflection, self.cx.bindings())?;
        Ok(reflection)
    }
}
