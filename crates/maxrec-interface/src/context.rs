//! The one way by which a translation reads its inputs.

use std::cell::RefCell;
use std::fmt;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::questions::{Answer, with_questions};
use crate::reads::{Reads, StateField, shaping};
use crate::record::{Code, Record};
use crate::state::with_state_fields;
use crate::{
    AttributeType, Attributes, Bindings, Comparison, ConservativeDepth, ConstantWord, Dialect, DrawParameter, Extras,
    Features, Feedback, Guest, Handle, InputTopology, Launch, Limits, NumberType, OUTPUT_VERSION, Options, Parameter,
    PoolSizes, Profile, Request, Setting, Stage, Tessellation, TextureFacts, TextureInfo, Workarounds,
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
    log: RefCell<Log>,
}

/// What the guest has said to a [`Context`]. A translator keeps one for its memory.
#[derive(Debug, Default)]
pub struct Log {
    answers: IndexSet<Answer, FxBuildHasher>,
    code: [Vec<u8>; 2],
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
        log.code.iter_mut().for_each(Vec::clear);
        Self { request, guest, profile, features: profile.usable(), reads: RefCell::default(), log: log.into() }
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
        }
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

    /// The host's profile. Ask [`has`](Self::has) for its features.
    #[inline]
    pub fn profile(&self) -> &'a Profile {
        self.profile
    }

    /// Whether modules may use all of some features.
    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// Those of some features that modules may not use.
    #[inline]
    pub fn lacking(&self, features: Features) -> Features {
        features - self.features
    }

    /// Whether modules must keep to a rule of a dialect.
    #[doc(hidden)]
    #[inline]
    pub fn keeps_to(&self, rule: Dialect) -> bool {
        self.profile.dialect().contains(rule)
    }

    /// Whether the host's driver needs a workaround.
    #[inline]
    pub fn needs(&self, workaround: Workarounds) -> bool {
        self.profile.faults.contains(workaround)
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
        let code = &mut self.log.borrow_mut().code[part as usize];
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
