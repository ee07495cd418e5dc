//! Recompiles NVIDIA Maxwell (SM 5.x) shader binaries to SPIR-V.
//!
//! Keep one [`Translator`] for each thread. It reuses its memory, and remembers nothing else.
//!
//! ```
//! use maxrec::{Profile, Request, Snapshot, Stage, Translator};
//!
//! // A scheduling word, then EXIT.
//! let code = [0u64, 0xe300_0000_0007_000f].map(u64::to_le_bytes);
//! let mut request = Request::new(Stage::Compute);
//! request.launch.workgroup_size = [8, 8, 1];
//!
//! let translation = Translator::new().translate(&request, &Snapshot::new(code.as_flattened()), &Profile::desktop())?;
//! assert_eq!(translation.words[0], 0x0723_0203);
//! assert_eq!(translation.reflection.execution.workgroup_size, [8, 8, 1]);
//! # Ok::<(), maxrec::Error>(())
//! ```
//!
//! The `serde` feature makes requests, profiles and reflection serializable, and adds the text of the IR. The
//! `naga` feature adds the module of that name, which checks portable modules and writes other shading languages.

mod deprecated;

#[doc(hidden)]
pub use deprecated::*;
pub use maxrec_interface::{
    Access, Approximation, ApproximationKind, AttributeType, Attributes, Binding, Bindings, CONSTANT_BUFFER_BYTES,
    CONSTANT_SLOTS, Capture, Comparison, ConservativeDepth, ConstantBuffer, ConstantWord, Decorated, DirectoryEntry,
    DrawParameter, Error, ErrorKind, Execution, Extras, Features, Feedback, Float, Guest, Handle, HandleArray,
    HandlePart, Image, ImageFormat, Info, InputTopology, Interface, Launch, Layout, Limit, Limits, NumberType,
    OUTPUT_VERSION, Options, OutputTopology, PageTable, Parameter, Parameters, PipelineState, PoolSizes, Profile,
    Record, Reflection, Request, Setting, Snapshot, SpirvVersion, Stage, Stages, StorageBuffer, Supplied, Supply,
    Tessellation, TessellationDomain, TessellationOutput, TessellationSpacing, Texture, TextureInfo, TextureKind, Uses,
    Views, Workarounds, attribute,
};
use maxrec_interface::{Answers, Recorder};
#[cfg(feature = "serde")]
pub use maxrec_interface::{JsonError, Setup, Stored};
use maxrec_ir::Function;
use maxrec_lift::Lifter;
#[cfg(feature = "naga")]
pub use maxrec_naga as naga;
use maxrec_passes::Passes;
use maxrec_spirv::Emitter;
pub use maxrec_spirv::{Missing, TargetEnvironment, disassemble, missing};

/// A module and what a renderer must know to run it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Translation {
    /// The SPIR-V module.
    pub words: Vec<u32>,
    /// How to bind and run it.
    pub reflection: Reflection,
    /// All that has shaped it: the key under which to cache it.
    pub record: Record,
}

/// The reused memory of one thread's translations.
#[derive(Debug, Default)]
pub struct Translator {
    function: Function,
    lifter: Lifter,
    passes: Passes,
    emitter: Emitter,
    answers: Answers,
    verifies: Option<bool>,
}

impl Translator {
    /// A translator that has no memory to reuse yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the IR is checked after each pass, so that a fault gives [`ErrorKind::Bug`]. That takes several
    /// times as long, and allocates. By default it is checked only with debug assertions.
    #[must_use]
    pub fn verifying(self, verifies: bool) -> Self {
        Self { verifies: Some(verifies), ..self }
    }

    /// Translates one program. The result depends only on the request, the guest's answers and the profile.
    ///
    /// # Errors
    ///
    /// The program is malformed, unsupported or past a limit, or it needs a feature that the profile lacks. The
    /// translator can be used again.
    pub fn translate(&mut self, request: &Request, guest: &dyn Guest, profile: &Profile) -> Result<Translation, Error> {
        let mut answers = std::mem::take(&mut self.answers);
        let recorder = Recorder::new(request, guest, &mut answers);
        let translation = self.prepare(request, &recorder, profile).and_then(|()| {
            let reflection = self.passes.collect_info(&self.function, request, profile)?;
            let words = self.emitter.emit(&self.function, &reflection, request, profile)?;
            Ok(Translation { words, reflection, record: recorder.finish(profile, self.function.program.reads) })
        });
        self.answers = answers;
        translation
    }

    /// Translates again from a record alone. Under the same [`OUTPUT_VERSION`], the result is the same.
    ///
    /// # Errors
    ///
    /// As [`translate`](Self::translate), if the record was changed or is of another version.
    pub fn replay(&mut self, record: &Record) -> Result<Translation, Error> {
        self.translate(record.request(), &record.guest(), record.profile())
    }

    /// The text of the IR from which [`translate`](Self::translate) would write its module.
    ///
    /// # Errors
    ///
    /// The program is malformed, unsupported or past a limit.
    #[cfg(feature = "serde")]
    pub fn ir(&mut self, request: &Request, guest: &dyn Guest, profile: &Profile) -> Result<String, Error> {
        self.prepare(request, guest, profile)?;
        Ok(self.function.to_string())
    }

    fn prepare(&mut self, request: &Request, guest: &dyn Guest, profile: &Profile) -> Result<(), Error> {
        let Self { function, lifter, passes, verifies, .. } = self;
        let verifies = verifies.unwrap_or(cfg!(debug_assertions));
        let verify = |function: &Function, stage| if verifies { verify(function, stage) } else { Ok(()) };

        if request.sets_layer {
            return maxrec_passes::write_layer_stage(function, request);
        }
        lifter.lift(request, guest, function)?;
        verify(function, "lift")?;

        passes.structure(function)?;
        verify(function, "structure")?;
        if let Some(rounds) = request.options.loop_budget {
            passes.bound_loops(function, rounds)?;
            verify(function, "bound_loops")?;
        }
        passes.rewrite_ssa(function, request.options.into())?;
        verify(function, "rewrite_ssa")?;
        passes.remove_dead_code(function);
        verify(function, "remove_dead_code")?;
        if passes.apply_state(function, request, guest)? {
            verify(function, "apply_state")?;
            passes.fold(function, request.options.into());
            passes.remove_dead_code(function);
            verify(function, "fold")?;
        }
        let mut has_dead_code = passes.trace_resources(function, request, guest, profile)?;
        verify(function, "trace_resources")?;
        has_dead_code |= passes.lower(function, request, profile)?;
        verify(function, "lower")?;
        if has_dead_code {
            passes.remove_dead_code(function);
            verify(function, "remove_dead_code")?;
        }
        Ok(())
    }
}

/// Checks what a stage has left.
#[cold]
fn verify(function: &Function, stage: &'static str) -> Result<(), Error> {
    maxrec_ir::verify(function)
        .map_err(|error| Error::at(error.address, ErrorKind::Bug { stage, reason: error.reason }))
}
