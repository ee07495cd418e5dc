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
mod dialect;
mod dispatch;
mod flow;
mod head;
mod io;
mod lanes;
mod memory;
mod missing;
mod module;
mod order;
mod relaxed;
mod section;
mod state;
mod subroutine;
mod texture;
mod ty;
mod types;
mod value;
mod writer;

use maxrec_interface::{Context, Error, Profile, Reflection, Request, Snapshot};
use maxrec_ir::Function;
use rspirv::binary::Disassemble;

pub use crate::missing::{Missing, TargetEnvironment, missing};
use crate::module::Module;
use crate::state::flow::Flow;
use crate::state::values::Values;
use crate::state::variables::Resources;
use crate::writer::Writer;

/// The emitter, with the memory that it reuses.
#[derive(Debug, Default)]
pub struct Emitter {
    module: Module,
    values: Values,
    flow: Flow,
    resources: Resources,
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
    pub fn run(&mut self, function: &Function, reflection: &Reflection, context: &Context) -> Result<Vec<u32>, Error> {
        let Self { module, values, flow, resources } = std::mem::take(self);
        let mut writer = Writer {
            f: function,
            reflection,
            m: module,
            values,
            flow,
            resources,
            cx: context,
            constants: Default::default(),
            io: Default::default(),
        };
        let words = writer.write();
        *self = Self { module: writer.m, values: writer.values, flow: writer.flow, resources: writer.resources };
        words
    }

    /// As [`run`](Self::run), for a caller who wants no record.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run).
    pub fn emit(
        &mut self,
        function: &Function,
        reflection: &Reflection,
        request: &Request,
        profile: &Profile,
    ) -> Result<Vec<u32>, Error> {
        self.run(function, reflection, &Context::new(request, &Snapshot::default(), profile))
    }
}

/// The text of a SPIR-V module, or `None` if the words are no module.
pub fn disassemble(words: &[u32]) -> Option<String> {
    rspirv::dr::load_words(words).ok().map(|module| module.disassemble() + "\n")
}
