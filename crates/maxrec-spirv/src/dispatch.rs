//! Writes the parts of a module in order, and gives each instruction to the method for it.

use maxrec_interface::{Error, ErrorKind, Limit};
use maxrec_ir::{Inst, Op, Value};
use rspirv::spirv::Op as Spv;

use crate::annotate;
use crate::ty::Ty;
use crate::writer::Writer;

/// The bound on ids that every SPIR-V consumer accepts.
const ID_LIMIT: u32 = 0x3f_ffff;
/// The same of the cases of a switch.
const CASE_LIMIT: usize = 16_383;

impl Writer<'_> {
    pub(crate) fn write(&mut self) -> Result<Vec<u32>, Error> {
        annotate::check(self.cx.extras())?;
        self.m.reset(self.cx.spirv());
        self.values.reset(self.f);
        let source = self.declare_source();
        self.declare_resources()?;
        let main = self.begin_function();
        self.annotate(main, None, format_args!("main"));
        self.begin_dialect();
        if self.cx.options().relaxed {
            self.find_precise();
        }
        match source {
            Some(source) => self.body_with_lines(source)?,
            None => self.body()?,
        }
        if self.cx.options().relaxed {
            self.keep_only_precise();
        }
        if !self.resources.subroutines.is_empty() {
            self.write_subroutines()?;
        }
        if self.flow.most_cases > CASE_LIMIT {
            return Err(ErrorKind::Limit(Limit::Cases, CASE_LIMIT as u32).into());
        }
        if self.m.next_id > ID_LIMIT {
            return Err(ErrorKind::Limit(Limit::Ids, ID_LIMIT).into());
        }
        self.m.finish(self.reflection, self.cx.extras(), main)
    }

    #[inline(never)]
    fn body(&mut self) -> Result<(), Error> {
        let insts = self.f.insts();
        for entry in self.f.body() {
            self.instruction(entry, &insts[entry.index()])?;
        }
        Ok(())
    }

    /// One copy of [`instruction`](Self::instruction) for all rare callers.
    #[inline(never)]
    pub(crate) fn cold_instruction(&mut self, entry: &Value) -> Result<(), Error> {
        self.instruction(entry, &self.f[*entry])
    }

    #[inline(always)]
    fn instruction(&mut self, entry: &Value, inst: &Inst) -> Result<(), Error> {
        use Op::*;
        let value = *entry;
        match inst.op {
            FAdd => self.uncontracted(value, inst, Spv::FAdd),
            FSub => self.uncontracted(value, inst, Spv::FSub),
            FMul => self.uncontracted(value, inst, Spv::FMul),
            FFma => self.uncontracted(value, inst, Spv::ExtInst),
            FSaturate => self.saturate(value, inst.args[0]),
            FRcp => self.reciprocal(value, inst.args[0], Ty::F32),
            Extract | ExtractAt => self.extract(value, inst),
            If | Else | Loop | Scope | Switch | Case | End | Break | BreakIf | Continue | ContinueIf | Return
            | Unreachable | Kill | Demote | Phi | PhiFlag => self.control(entry),
            Input | InputFlag | Interpolate | Output | StoreOutput => self.slot_access(value),
            EmitVertex | EndPrimitive => self.write_to_stream(inst.op, inst.imm),
            Constant | ConstantRow => self.constant(value, inst),
            ConstantVector => self.constant_vector(value, inst),
            Call => self.call(value),
            Parameter => self.parameter(value, inst.immediate()),
            Element | ElementWord | Entry | BufferWords | Load | Store | LoadWords | StoreWords | Recall | Remember => {
                self.memory(value)
            }
            Atomic | LongAtomic if self.atomic(value) => {}
            BeginInterlock => self.m.body.op(Spv::BeginInvocationInterlockEXT, []),
            EndInterlock => self.m.body.op(Spv::EndInvocationInterlockEXT, []),
            Barrier | Fence => self.barrier(inst.op, inst.immediate()),
            UByte | SByte | UShort | SShort | LongToF | LongToD | FToLong | DToLong | Double | Halves
            | UnpackHalves | PackHalves | HalfPairs
                if self.conversion(value).is_some() => {}
            Texture | Image | Sample | SampleLevel | Fetch | Gather | Resident | QueryLevel | QuerySize
            | QueryLevels | QuerySamples | ImageLoad | ImageStore | TexelPointer => self.texture(value),
            Ddx | Ddy | HostBallot | HostShuffle | QuadBroadcast | QuadSwap if self.across_lanes(value) => {}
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
