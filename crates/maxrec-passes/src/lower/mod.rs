//! Lowering: what SPIR-V or the host lacks is replaced with what they have.
//!
//! One walk does most of it. A few fallbacks that reshape control flow come before it, each in a walk of its own, and
//! a dialect or a faulty driver gets one after it.

mod atomic;
mod descriptor;
mod dialect;
mod discard;
mod double;
mod exact;
mod exchange;
mod flushing;
mod half;
mod integer;
mod io;
mod lockstep;
mod memory;
mod patch;
mod portable;
mod soft_float;
mod texels;
mod texture;
mod vertices;
mod warp;
mod wide;
mod workgroup;

use maxrec_interface::{
    ApproximationKind, Error, ErrorKind, Features, Profile, Request, Stage, Workarounds, attribute,
};
use maxrec_ir::{Build, Builtin, Inst, IoSlot, Op, Traits, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::integer::expand_xmad;
pub(crate) use self::io::VIEWPORT_MASKS;
pub(crate) use self::warp::QUAD_CONTROL;
pub(crate) use self::wide::Wide;
use crate::Folding;
use crate::rewrite::{Outcome, Rewriter};
use crate::spread::Spreading;

const CLIP_DISTANCES: u32 = Builtin::ClipDistance.shape().components();
/// The features whose fallbacks concern operations that are not otherwise visited.
const OF_PLAIN_OPERATIONS: Features = Features::VERTEX_LAYER
    .union(Features::MULTI_VIEWPORT)
    .union(Features::CLIP_DISTANCE)
    .union(Features::DRAW_PARAMETERS)
    .union(Features::IMAGE_READ_WITHOUT_FORMAT)
    .union(Features::IMAGE_WRITE_WITHOUT_FORMAT)
    .union(Features::MIN_LOD)
    .union(texture::FAR_GATHERS)
    .union(Features::SPARSE_RESIDENCY);

#[derive(Debug, Default)]
pub(crate) struct Memory {
    /// The floats that are known not to be denormals.
    flushed: FxHashSet<Value>,
    /// For doubles that were computed as floats, those floats.
    singles: FxHashMap<Value, Value>,
    /// The 64-bit atomics whose results are used, if they must be split.
    read_atomics: FxHashSet<Value>,
    spreading: Spreading,
}

struct Lowering<'a> {
    request: &'a Request,
    profile: &'a Profile,
    features: Features,
    exact: bool,
    /// The bytes of shared memory that the guest's addresses may reach.
    shared_bytes: u32,
    /// How the lanes of a warp see each other, if it spans several subgroups.
    exchange: Option<exchange::Exchange>,
    /// Lanes may become helpers as the program runs.
    demotes: bool,
    /// The program sets a viewport by its number, which rules out a mask of them.
    numbers_viewport: bool,
    patch: Option<patch::Patch>,
    memory: &'a mut Memory,
    last_row: memory::LastRow,
    leaves_dead_code: bool,
    /// Vectors of words have replaced results, so their components are known.
    leaves_folds: bool,
}

pub(crate) fn run(mut rw: Rewriter, memory: &mut Memory, request: &Request, profile: &Profile) -> Result<bool, Error> {
    profile.validate()?;
    if !matches!(request.options.warp_size, 4 | 8 | 16 | 32) {
        return Err(ErrorKind::BadRequest("a warp has 4, 8, 16 or 32 lanes").into());
    }
    memory.flushed.clear();
    memory.singles.clear();
    memory.read_atomics.clear();
    let mut lowering = Lowering {
        request,
        profile,
        features: profile.usable(),
        exact: request.options.exact,
        shared_bytes: rw.f.program.execution.shared_bytes,
        exchange: None,
        demotes: false,
        numbers_viewport: false,
        patch: None,
        memory,
        last_row: Default::default(),
        leaves_dead_code: false,
        leaves_folds: false,
    };
    match rw.f.program.stage {
        Stage::Compute => lowering.prepare_workgroup(&mut rw)?,
        Stage::Fragment => lowering.prepare_discards(&mut rw)?,
        Stage::Geometry => vertices::bound(&mut rw)?,
        Stage::TessControl => lowering.patch = Some(patch::Patch::new(rw.f)),
        _ => {}
    }
    lowering.unroll_descriptor_arrays(&mut rw)?;
    lowering.walk(&mut rw)?;
    rw.folding = Folding::Constants;
    if lowering.leaves_folds {
        rw.fold();
    }
    if profile.portable || profile.faults.intersects(dialect::FAULTS) {
        dialect::keep_to(&mut rw, profile)?;
        return Ok(true);
    }
    Ok(lowering.leaves_dead_code)
}

impl Lowering<'_> {
    #[inline]
    fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    fn has_fault(&self, fault: Workarounds) -> bool {
        self.profile.faults.contains(fault)
    }

    #[inline(always)]
    fn walk(&mut self, rw: &mut Rewriter) -> Result<(), Error> {
        let program = &rw.f.program;
        let masks_viewports = program.interface.outputs.contains(attribute::VIEWPORT_MASK);
        self.numbers_viewport = masks_viewports && io::numbers_viewport(rw.f);
        let changes_plain_operations = !self.has(OF_PLAIN_OPERATIONS)
            || self.profile.clip_distances < CLIP_DISTANCES
            || self.request.state.scales_resolution
            || program.textures.iter().any(|texture| texture.rectangle || texture.snorm.is_some())
            || self.has_fault(Workarounds::GATHER_ROUNDING)
            || masks_viewports;
        let mut wanted = Traits::COMPOUND | Traits::ACCESS | Traits::OPTIONAL;
        wanted.set(Traits::FLOAT, self.exact);
        wanted.set(Traits::FLOW, program.stage == Stage::TessControl);
        wanted.set(Traits::REFLECTED, program.stage == Stage::TessControl || changes_plain_operations);
        if !rw.f.traits().intersects(wanted) {
            return Ok(());
        }
        wanted.set(Traits::LIST, !program.textures.is_empty());
        self.find_read_atomics(rw);
        rw.visit(wanted, Traits::COMPOUND, |rw, value, inst| {
            let outcome = self.instruction(rw, value, inst)?;
            let uses_all_operands = matches!(inst.op, Op::ConstantAt | Op::Address);
            self.leaves_dead_code |= !matches!(outcome, Outcome::Keep) && !uses_all_operands;
            Ok(outcome)
        })
    }

    fn instruction(&mut self, rw: &mut Rewriter, value: Value, inst: Inst) -> Result<Outcome, Error> {
        rw.f.program.uses |= inst.op.uses();
        if let Some(patch) = &mut self.patch {
            patch.synchronize(rw, inst);
        }
        let replacement = match inst.op {
            Op::Xmad => Some(expand_xmad(rw, inst)),
            Op::Overflow => Some(integer::overflow(rw, inst.args)),
            Op::UByte | Op::SByte | Op::UShort | Op::SShort => self.narrow_integer(rw, inst),
            Op::LongToFRounded | Op::LongToDRounded | Op::LongToF | Op::LongToD | Op::FToLong | Op::DToLong => {
                self.long_conversion(rw, inst)
            }
            Op::ConstantAt => self.constant(rw, value, inst),
            Op::ComputedOffset => Some(inst.args[0]),
            Op::Address => return Ok(Outcome::Drop),
            Op::Load | Op::Store | Op::LoadWords | Op::StoreWords => return Ok(self.access(rw, value, inst)),
            Op::Atomic | Op::LongAtomic => return self.atomic(rw, value, inst),
            Op::Sample | Op::SampleLevel | Op::Gather | Op::Fetch => self.texture_read(rw, value),
            Op::Resident => self.residency(rw, inst.args[0]),
            Op::ImageLoad | Op::ImageStore | Op::TexelPointer => return Ok(self.image_access(rw, value, inst)),
            Op::QueryLevel => {
                rw.f.operands_mut(value)[1] = self.normalized(rw, inst.args[0], inst.args[1]);
                None
            }
            Op::Dimension | Op::SampleCount => Some(self.query(rw, inst)),
            Op::Input | Op::Interpolate | Op::Output => self.input(rw, inst),
            Op::StoreOutput => return Ok(self.output(rw, inst)),
            Op::Lane => Some(self.lane(rw)),
            Op::QuadLane => Some(self.quad_lane(rw)),
            Op::Ballot => Some(self.ballot(rw, inst.args[0])),
            Op::Shuffle => Some(self.shuffle(rw, inst)),
            Op::ShuffleInRange => Some(self.shuffle_source(rw, inst.immediate(), inst.args[0], inst.args[1]).1),
            Op::SwizzleAdd => Some(self.swizzle_add(rw, inst)),
            Op::Discard => {
                rw.f.replace(value, if self.demotes { Op::Demote } else { Op::Kill }, inst.args, 0);
                None
            }
            Op::IsHelper => Some(self.is_helper(rw)),
            Op::ShiftedW => {
                rw.f.approximate(ApproximationKind::PixelCentre);
                Some(rw.input(None, IoSlot::builtin(Builtin::FragCoord, 3)))
            }
            Op::FFmaRounded | Op::DFmaRounded | Op::DToFRounded | Op::FToHalfRounded | Op::HFma => {
                Some(self.in_software(rw, inst))
            }
            Op::PackHalves if !self.exact => self.native_halves(rw, inst.args[0]),
            op if op.features().contains(Features::FLOAT64) => self.double(rw, inst),
            op if op.traits().contains(Traits::FLOAT) => self.exact_float(rw, inst),
            _ => None,
        };
        Ok(replacement.map_or(Outcome::Keep, Outcome::Replace))
    }
}
