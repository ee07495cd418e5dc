//! Writes maxrec's IR as SPIR-V, word by word.
//!
//! The function must be structured, in SSA form, traced and lowered, and the reflection must be the one that info
//! collection gave for it. The module's capabilities follow from that reflection.
//!
//! ```
//! use maxrec_interface::{Profile, Reflection, Request, Stage};
//! use maxrec_ir::{Build, Function, IoSlot};
//!
//! let mut function = Function::new(Stage::Fragment);
//! function.store_output(1.0, IoSlot::target(0, 0));
//! function.ret();
//! let mut reflection = Reflection::default();
//! reflection.stage = Stage::Fragment;
//!
//! let request = Request::new(Stage::Fragment);
//! let words = maxrec_spirv::Emitter::new().emit(&function, &reflection, &request, &Profile::desktop())?;
//! assert!(maxrec_spirv::disassemble(&words).unwrap().contains("OpStore"));
//! # Ok::<(), maxrec_interface::Error>(())
//! ```

mod annotate;
mod arithmetic;
mod atomic;
mod capability;
mod constants;
mod conversion;
mod descriptor;
mod flow;
mod head;
mod io;
mod lanes;
mod memory;
mod missing;
mod module;
mod order;
mod portable;
mod section;
mod texture;
mod types;
mod value;

use maxrec_interface::{Error, ErrorKind, Limit, Profile, Reflection, Request};
use maxrec_ir::{Function, Inst, Op, Value};
use rspirv::binary::Disassemble;
use rspirv::spirv::Op as Spv;

pub use crate::missing::{Missing, TargetEnvironment, missing};
use crate::module::Module;
use crate::types::Ty;

/// The bound on ids that every SPIR-V consumer accepts.
const ID_LIMIT: u32 = 0x3f_ffff;
/// The same of the cases of a switch.
const CASE_LIMIT: usize = 16_383;

/// The emitter, with the memory that it reuses.
#[derive(Debug, Default)]
pub struct Emitter {
    module: Module,
    values: value::Values,
    flow: flow::Flow,
    resources: memory::Resources,
}

/// One module being written.
struct Writer<'a> {
    f: &'a Function,
    reflection: &'a Reflection,
    request: &'a Request,
    profile: &'a Profile,
    constants: constants::Variables,
    m: Module,
    values: value::Values,
    flow: flow::Flow,
    resources: memory::Resources,
    io: io::Slots,
}

impl Emitter {
    /// An emitter that has no memory to reuse yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes a module. With enough memory to reuse, it allocates only the result.
    ///
    /// # Errors
    ///
    /// The function holds an operation that a pass should have removed, or the module is past a limit of SPIR-V.
    #[inline(never)]
    pub fn emit(
        &mut self,
        function: &Function,
        reflection: &Reflection,
        request: &Request,
        profile: &Profile,
    ) -> Result<Vec<u32>, Error> {
        let Self { module, values, flow, resources } = std::mem::take(self);
        let mut writer = Writer {
            f: function,
            reflection,
            m: module,
            values,
            flow,
            resources,
            request,
            profile,
            constants: Default::default(),
            io: Default::default(),
        };
        let words = writer.write();
        *self = Self { module: writer.m, values: writer.values, flow: writer.flow, resources: writer.resources };
        words
    }
}

impl Writer<'_> {
    fn write(&mut self) -> Result<Vec<u32>, Error> {
        annotate::check(&self.request.extras)?;
        self.m.reset(self.profile.spirv);
        self.values.reset(self.f);
        let source = self.declare_source();
        self.declare_resources()?;
        let main = self.begin_function();
        self.annotate(main, None, format_args!("main"));
        if self.profile.portable {
            self.begin_portable();
        }
        match source {
            Some(source) => self.body_with_lines(source)?,
            None => self.body()?,
        }
        if self.flow.most_cases > CASE_LIMIT {
            return Err(ErrorKind::Limit(Limit::Cases, CASE_LIMIT as u32).into());
        }
        if self.m.next_id > ID_LIMIT {
            return Err(ErrorKind::Limit(Limit::Ids, ID_LIMIT).into());
        }
        self.m.finish(self.reflection, &self.request.extras, main)
    }

    #[inline(never)]
    fn body(&mut self) -> Result<(), Error> {
        let insts = self.f.insts();
        for place in self.f.body() {
            self.instruction(place, &insts[place.index()])?;
        }
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, place: &Value, inst: &Inst) -> Result<(), Error> {
        use Op::*;
        let value = *place;
        match inst.op {
            FAdd => self.uncontracted(value, inst, Spv::FAdd),
            FSub => self.uncontracted(value, inst, Spv::FSub),
            FMul => self.uncontracted(value, inst, Spv::FMul),
            FFma => self.uncontracted(value, inst, Spv::ExtInst),
            FSaturate => self.saturate(value, inst.args[0]),
            FRcp => self.reciprocal(value, inst.args[0], Ty::F32),
            Extract | ExtractAt => self.extract(value, inst),
            If | Else | Loop | Scope | Switch | Case | End | Break | BreakIf | Continue | ContinueIf | Return
            | Unreachable | Kill | Demote | Phi | PhiFlag => self.control(place),
            Input | InputFlag | Interpolate | Output | StoreOutput => self.slot_access(value),
            EmitVertex | EndPrimitive => self.write_to_stream(inst.op, inst.imm),
            Constant | ConstantRow => self.constant(value, inst),
            Parameter => self.parameter(value, inst.immediate()),
            Element | Entry | BufferWords | Load | Store | LoadWords | StoreWords | Recall | Remember => {
                self.memory(value)
            }
            Atomic | LongAtomic if self.atomic(value) => {}
            Barrier | Fence => self.barrier(inst.op, inst.immediate()),
            UByte | SByte | UShort | SShort | LongToF | LongToD | FToLong | DToLong | Double | Halves
            | UnpackHalves | PackHalves | HalfPairs => self.conversion(value),
            Texture | Image | Sample | SampleLevel | Fetch | Gather | Resident | QueryLevel | QuerySize
            | QueryLevels | QuerySamples | ImageLoad | ImageStore | TexelPointer => self.texture(value),
            Ddx | Ddy | HostBallot | HostShuffle | QuadBroadcast | QuadSwap => self.across_lanes(value),
            Vector => {}
            Select => self.select(value),
            _ if self.arithmetic(value, inst) => {}
            op => {
                return Err(Error::at(inst.address, ErrorKind::PassOrder { operation: op.name(), pass: "the passes" }));
            }
        }
        Ok(())
    }
}

/// The text of a SPIR-V module, or `None` if the words are no module.
pub fn disassemble(words: &[u32]) -> Option<String> {
    rspirv::dr::load_words(words).ok().map(|module| module.disassemble() + "\n")
}
