//! The one way by which a translation reads its inputs.

use std::cell::{Cell, RefCell};
use std::fmt;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::emulation::Emulation;
use crate::profile_reads::{ProfileLimit, ProfileReads, with_profile_limits};
use crate::questions::{Answer, with_questions};
use crate::reads::{Reads, StateField, shaping};
use crate::record::{Code, Record};
use crate::state::with_state_fields;
use crate::{
    AttributeType, Attributes, Bindings, Comparison, ConservativeDepth, ConstantWord, Dialect, DrawParameter, Error,
    Extras, Features, Feedback, Guest, Handle, InputTopology, Launch, Limits, NumberType, OUTPUT_VERSION, Options,
    Parameter, PoolSizes, PrimitiveTopology, Profile, Refusal, Request, Setting, SpirvVersion, Stage, Stages,
    Tessellation, TextureFacts, TextureInfo, VertexAttribute, Workarounds,
};

/// The request, the guest and the profile of one translation. It records each read of them, so whatever the lifter, the
/// passes and the emitter make of it, its [`record`](Self::record) is a complete cache key.
///
/// ```
/// use maxrec_interface::{Context, Profile, Request, Snapshot, Stage};
///
/// let (mut request, guest, profile) = (Request::new(Stage::Fragment), Snapshot::default(), Profile::desktop());
/// let context = Context::new(&request, &guest, &profile);
/// assert!(!context.early_tests());
/// let record = context.record();
///
/// request.state.dual_source = true;
/// assert!(record.holds(&request, &guest, &profile), "nothing has read it");
/// request.state.early_tests = true;
/// assert!(!record.holds(&request, &guest, &profile));
/// ```
pub struct Context<'a> {
    request: &'a Request,
    guest: &'a dyn Guest,
    profile: &'a Profile,
    features: Features,
    reads: RefCell<Reads>,
    profile_reads: Cell<ProfileReads>,
    log: RefCell<Log>,
}

/// What the guest has said to a [`Context`]. A translator keeps one for its memory.
#[derive(Debug, Default)]
pub struct Log {
    answers: IndexSet<Answer, FxBuildHasher>,
    code: [Vec<u8>; 2],
    /// The last read of each part has met the end of the code region.
    is_cut_short: [bool; 2],
    passes: Vec<String>,
}

/// Which of a request's programs is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    /// The only program, or the second half of a vertex program.
    #[default]
    Main,
    /// The first half of a vertex program.
    VertexA,
}

impl<'a> Context<'a> {
    /// A context that nothing has read yet.
    #[inline]
    pub fn new(request: &'a Request, guest: &'a dyn Guest, profile: &'a Profile) -> Self {
        Self::reusing(Log::default(), request, guest, profile)
    }

    /// The same, in the memory of an earlier one.
    #[doc(hidden)]
    #[inline]
    pub fn reusing(mut log: Log, request: &'a Request, guest: &'a dyn Guest, profile: &'a Profile) -> Self {
        log.answers.clear();
        log.passes.clear();
        log.is_cut_short = [false; 2];
        log.code.iter_mut().for_each(Vec::clear);
        Self {
            request,
            guest,
            profile,
            features: profile.usable(),
            reads: RefCell::default(),
            profile_reads: Cell::new(ProfileReads::NONE),
            log: log.into(),
        }
    }

    /// Gives up its memory.
    #[doc(hidden)]
    #[inline]
    pub fn into_log(self) -> Log {
        self.log.into_inner()
    }

    /// All that has been read so far.
    pub fn record(&self) -> Record {
        let (reads, log) = (*self.reads.borrow(), self.log.borrow());
        let code = |part: usize| {
            let read = &log.code[part];
            Code(read.get(..reads.code_bytes[part] as usize).unwrap_or(read).to_vec())
        };
        Record {
            output_version: OUTPUT_VERSION,
            request: reads.filter(self.request),
            profile: self.profile.clone(),
            reads,
            answers: log.answers.iter().copied().collect(),
            code: [code(0), code(1)],
            passes: log.passes.clone(),
            profile_reads: self.profile_reads.get(),
        }
    }

    /// An error of the translation, with all that has led to it.
    #[doc(hidden)]
    #[cold]
    pub fn refusal(&self, error: Error) -> Refusal {
        // It may have failed before it knew where the program ends.
        self.reads.borrow_mut().code_bytes = self.log.borrow().code.each_ref().map(|code| code.len() as u32);
        self.profile_reads.set(ProfileReads::all());
        Refusal { error, record: self.record(), is_cut_short: self.log.borrow().is_cut_short }
    }

    /// Notes that a pass of the caller's own has run, so that the record differs from one made without it. Give the pass
    /// another name when it changes.
    pub fn note_pass(&self, name: &str) {
        self.log.borrow_mut().passes.push(name.into());
    }
}

/// What every record holds whole.
impl<'a> Context<'a> {
    /// The guest's stage.
    #[inline]
    pub fn stage(&self) -> Stage {
        self.request.stage
    }

    /// [`Request::sets_layer`].
    #[inline]
    pub fn sets_layer(&self) -> bool {
        self.request.sets_layer
    }

    /// The module's part in an emulated pipeline.
    #[doc(hidden)]
    #[inline]
    pub fn emulation(&self) -> Option<&'a Emulation> {
        self.request.emulation.as_deref()
    }

    /// The launch of a compute program, or the default for another stage.
    #[inline]
    pub fn launch(&self) -> Launch {
        if self.stage() == Stage::Compute { self.request.launch } else { Launch::default() }
    }

    /// [`Request::options`].
    #[inline]
    pub fn options(&self) -> &'a Options {
        &self.request.options
    }

    /// [`Request::bindings`].
    #[inline]
    pub fn bindings(&self) -> &'a Bindings {
        &self.request.bindings
    }

    /// [`Request::extras`].
    #[inline]
    pub fn extras(&self) -> &'a Extras {
        &self.request.extras
    }

    /// [`Request::limits`]. A record does not compare them, so they may refuse a program but never change it.
    #[inline]
    pub fn limits(&self) -> &'a Limits {
        &self.request.limits
    }

    /// [`Profile::spirv`].
    #[inline]
    pub fn spirv(&self) -> SpirvVersion {
        self.profile.spirv
    }

    /// Whether modules must keep to a rule of a dialect.
    #[doc(hidden)]
    #[inline]
    pub fn keeps_to(&self, rule: Dialect) -> bool {
        self.profile.dialect().contains(rule)
    }

    /// [`Profile::validate`]. No record holds for a profile that fails it.
    #[doc(hidden)]
    #[inline]
    pub fn validate_profile(&self) -> Result<(), Error> {
        self.profile.validate()
    }
}

/// The host's profile, which counts in a record as far as it was read.
impl<'a> Context<'a> {
    #[inline(always)]
    fn note(&self, change: impl FnOnce(&mut ProfileReads)) {
        let mut reads = self.profile_reads.get();
        change(&mut reads);
        self.profile_reads.set(reads);
    }

    /// The whole profile. The other methods give a record that holds for more hosts.
    pub fn profile(&self) -> &'a Profile {
        self.profile_reads.set(ProfileReads::all());
        self.profile
    }

    /// Those of some features that modules may not use.
    #[inline]
    pub fn lacking(&self, features: Features) -> Features {
        self.note(|reads| reads.features |= features);
        features - self.features
    }

    /// Those of some features that modules may use.
    #[inline]
    pub fn available(&self, features: Features) -> Features {
        features - self.lacking(features)
    }

    /// Whether modules may use all of some features.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.lacking(features).is_empty()
    }

    /// Whether the host's driver needs a workaround.
    #[inline]
    pub fn needs(&self, workaround: Workarounds) -> bool {
        self.note(|reads| reads.workarounds |= workaround);
        self.profile.faults.contains(workaround)
    }
}

macro_rules! profile_methods {
    ($($field:ident: $ty:ty;)*) => {
        impl HostLimits<'_> {$(
            #[doc = concat!("[`Profile::", stringify!($field), "`].")]
            #[inline]
            pub fn $field(self) -> $ty {
                self.0.note(|reads| reads.limits |= ProfileLimit::$field.bit());
                self.0.profile.$field
            }
        )*}
    };
}
with_profile_limits!(profile_methods);

/// The limits of a [`Context`]'s profile, each of which counts in the record once it is read.
#[derive(Clone, Copy, Debug)]
pub struct HostLimits<'a>(&'a Context<'a>);

impl Context<'_> {
    /// The limits of the profile.
    #[inline]
    pub fn host(&self) -> HostLimits<'_> {
        HostLimits(self)
    }
}

/// The pipeline state and the parameters, which a record holds as far as they were read.
impl Context<'_> {
    /// A parameter. Unless it is baked in, its value must not shape the module, and reads as 0.
    #[inline]
    pub fn parameter(&self, parameter: Parameter) -> Setting<u32> {
        self.reads.borrow_mut().parameters |= 1 << parameter as u32;
        shaping(&self.request.parameters, parameter)
    }

    /// The type of the vertex attribute at a location, modulo their number.
    #[inline]
    pub fn attribute_type(&self, location: u32) -> AttributeType {
        self.reads.borrow_mut().attributes |= 1 << (location % u32::BITS);
        self.request.state.attribute_types[(location % u32::BITS) as usize]
    }

    /// The type of a colour target, modulo their number.
    #[inline]
    pub fn target_type(&self, target: u32) -> NumberType {
        self.reads.borrow_mut().targets |= 1 << (target % u8::BITS);
        self.request.state.target_types[(target % u8::BITS) as usize]
    }

    /// All outputs of the stage before, if they are known. [`unwritten_inputs`](Self::unwritten_inputs) gives a record
    /// that holds more often.
    pub fn previous_outputs(&self) -> Option<Attributes> {
        self.reads.borrow_mut().all_previous_outputs = true;
        self.request.state.previous_outputs
    }

    /// Those of some inputs that the stage before is known not to write.
    #[inline]
    pub fn unwritten_inputs(&self, inputs: Attributes) -> Attributes {
        let mut reads = self.reads.borrow_mut();
        reads.previous_outputs = reads.previous_outputs | inputs;
        self.request.state.previous_outputs.map_or_else(Attributes::default, |written| inputs - written)
    }

    /// The varyings that the stage after reads, and those of some built-ins that it does, if its inputs are known.
    #[inline]
    pub fn next_inputs(&self, built_ins: Attributes) -> Option<Attributes> {
        let mut reads = self.reads.borrow_mut();
        (reads.next_inputs, reads.next_built_ins) = (true, reads.next_built_ins | built_ins);
        self.request.state.next_inputs.map(|inputs| inputs & (Attributes::VARYINGS | built_ins))
    }

    /// The texture that a handle names, as [`Guest::texture`].
    pub fn texture(&self, handle: &Handle) -> Option<TextureInfo> {
        self.texture_facts(handle, TextureFacts::all())
    }
}

macro_rules! state_methods {
    ($($field:ident: $ty:ty;)*) => {
        impl<'a> Context<'a> {$(
            #[doc = concat!("[`PipelineState::", stringify!($field), "`](crate::PipelineState::", stringify!($field), ").")]
            #[inline]
            pub fn $field(&self) -> &'a $ty {
                self.reads.borrow_mut().fields |= StateField::$field.bit();
                &self.request.state.$field
            }
        )*}
    };
}

with_state_fields!(state_methods);

macro_rules! guest_methods {
    ($($(#[$meta:meta])* $variant:ident $method:ident($($([$by:tt])? $argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        impl Context<'_> {$(
            #[doc = concat!("Asks [`Guest::", stringify!($method), "`].")]
            $(#[$meta])*
            pub fn $method(&self, $($argument: $($by)? $ty),*) -> $answer {
                let answer = self.guest.$method($($argument),*);
                self.log.borrow_mut().answers.insert(Answer::$variant { $($argument: $argument.to_owned(),)* answer });
                answer
            }
        )*}
    };
}

with_questions!(guest_methods);

/// The code, which only the lifter reads.
#[doc(hidden)]
impl Context<'_> {
    /// Whether the request has a [`Part::VertexA`].
    #[inline]
    pub fn has_vertex_a(&self) -> bool {
        self.request.first_half().is_some()
    }

    #[inline]
    fn start(&self, part: Part) -> u32 {
        self.request.first_half().filter(|_| part == Part::VertexA).unwrap_or(self.request.address)
    }

    /// Where a program starts in the guest's code region. A record that has read this holds only there.
    pub fn address(&self, part: Part) -> u32 {
        self.reads.borrow_mut().address = true;
        self.start(part)
    }

    /// Reads a program from an offset on, which must leave no gap after what was read before. The bytes are kept now,
    /// since the guest may write to them before the translation ends.
    #[inline]
    pub fn read_code(&self, part: Part, offset: u32, buffer: &mut [u8]) -> usize {
        let address = self.start(part).checked_add(offset);
        let length = address.map_or(0, |address| self.guest.read_code(address, buffer)).min(buffer.len());
        let mut log = self.log.borrow_mut();
        log.is_cut_short[part as usize] = length < buffer.len();
        let code = &mut log.code[part as usize];
        code.truncate(offset as usize);
        code.extend_from_slice(&buffer[..length]);
        length
    }

    /// Says how many of the bytes that were read of a program matter. The rest lie past its end.
    #[inline]
    pub fn set_code_bytes(&self, part: Part, bytes: u32) {
        self.reads.borrow_mut().code_bytes[part as usize] = bytes;
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("reads", &self.reads).finish_non_exhaustive()
    }
}
