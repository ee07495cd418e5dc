//! Writes maxrec's IR as SPIR-V, word by word.
//!
//! The function must be structured, in SSA form, traced and lowered, and the reflection must be the one that info
//! collection gave for it. The module's capabilities follow from that reflection.
//!
//! ```
//! use maxrec_interface::{Profile, Reflection, Stage};
//! use maxrec_ir::{Build, Function, Port};
//!
//! let mut function = Function::new(Stage::Fragment);
//! function.store_output(1.0, Port::target(0, 0));
//! function.ret();
//! let mut reflection = Reflection::default();
//! reflection.stage = Stage::Fragment;
//!
//! let words = maxrec_spirv::Emitter::new().emit(&function, &reflection, &Profile::desktop())?;
//! assert!(maxrec_spirv::disassemble(&words).unwrap().contains("OpStore"));
//! # Ok::<(), maxrec_interface::Error>(())
//! ```

mod arithmetic;
mod flow;
mod head;
mod memory;
mod module;
mod port;
mod texture;
mod types;
mod value;

use maxrec_interface::{Error, ErrorKind, Limit, Profile, Reflection};
use maxrec_ir::{Function, Op, Value};
use rspirv::binary::Disassemble;

use crate::module::Module;

/// The bound on ids that every SPIR-V consumer accepts.
const ID_LIMIT: u32 = 0x3f_ffff;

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
    m: Module,
    values: value::Values,
    flow: flow::Flow,
    resources: memory::Resources,
    ports: port::Ports,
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
    pub fn emit(&mut self, function: &Function, reflection: &Reflection, profile: &Profile) -> Result<Vec<u32>, Error> {
        let Self { module, values, flow, resources } = std::mem::take(self);
        let mut writer =
            Writer { f: function, reflection, m: module, values, flow, resources, ports: Default::default() };
        let words = writer.write(profile);
        *self = Self { module: writer.m, values: writer.values, flow: writer.flow, resources: writer.resources };
        words
    }
}

impl Writer<'_> {
    fn write(&mut self, profile: &Profile) -> Result<Vec<u32>, Error> {
        self.m.reset(profile.spirv);
        self.values.reset(self.f);
        self.declare_resources()?;
        let main = self.begin_function();
        let body = self.f.body();
        for (position, &value) in body.iter().enumerate() {
            if !self.arithmetic(value) {
                self.instruction(value, &body[position + 1..])?;
            }
        }
        if self.m.next_id > ID_LIMIT {
            return Err(ErrorKind::Limit(Limit::Ids, ID_LIMIT).into());
        }
        self.m.finish(self.reflection, main)
    }

    #[inline(never)]
    fn instruction(&mut self, value: Value, rest: &[Value]) -> Result<(), Error> {
        use Op::*;
        let inst = &self.f[value];
        match inst.op {
            If | Else | Loop | Scope | Switch | Case | End | Break | BreakIf | Continue | ContinueIf | Return
            | Unreachable | Kill | Phi | PhiFlag => self.control(value, rest),
            Input | InputFlag | Interpolate | Output | StoreOutput => self.port_access(value),
            Constant | ConstantRow | WordPointer | LongPointer | BufferWords | Load | Store | Atomic | LongAtomic
            | Barrier | Fence => self.memory(value),
            Texture | Image | Sample | SampleLevel | Fetch | Gather | Resident | QueryLevel | QuerySize
            | QueryLevels | QuerySamples | ImageLoad | ImageStore | TexelPointer => self.texture(value),
            _ if self.irregular(value) => {}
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
