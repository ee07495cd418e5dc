//! Calls the stages in order.

use maxrec_interface::{Context, Error, ErrorKind, Guest, Log, Profile, Record, Reflection, Refusal, Request};
use maxrec_ir::Function;
use maxrec_lift::Lifter;
use maxrec_passes::{Pass, Passes};
use maxrec_spirv::Emitter;

/// The name of the stage before the first pass.
const LIFT: &str = "lift";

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

/// A program as GLSL, and what a renderer must know to run it.
#[cfg(feature = "glsl")]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decompilation {
    /// The text.
    pub text: String,
    /// How to bind and run it. The text for uam has the guest's own bindings instead.
    pub reflection: Reflection,
    /// All that has shaped it besides the settings, with the request and the profile as the target has narrowed them.
    pub record: Record,
}

/// One thread's pipeline, with the memory that its translations reuse.
#[derive(Debug)]
pub struct Translator {
    function: Function,
    lifter: Lifter,
    passes: Passes,
    emitter: Emitter,
    log: Log,
    verifies: bool,
}

impl Default for Translator {
    fn default() -> Self {
        let (function, lifter, passes, emitter, log) = Default::default();
        Self { function, lifter, passes, emitter, log, verifies: false }.verifying(cfg!(debug_assertions))
    }
}

impl Translator {
    /// A translator that has no memory to reuse yet.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let mut translator = maxrec::Translator::new(); // Keep it: from the second program on, it reuses its memory.
    /// let module = translator.translate(&request, &guest, &profile)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the IR is checked after each pass, so that a bug gives [`ErrorKind::Bug`]. That takes several
    /// times as long, and allocates. By default it is checked only with debug assertions.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let mut translator = maxrec::Translator::new().verifying(true);
    /// let module = translator.translate(&request, &guest, &profile)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn verifying(self, verifies: bool) -> Self {
        Self { passes: self.passes.verifying(verifies), verifies, ..self }
    }

    /// Adds a pass of the caller's own, directly after one of the [`pass_names`](Self::pass_names) other than `lift`.
    /// Records hold what it reads through its context, and its name: give it another when it changes.
    ///
    /// ```
    /// use maxrec::ir::{Build, Function, Op};
    /// use maxrec::{Context, Translator};
    ///
    /// fn sines_to_cosines(function: &mut Function, _: &Context) -> Result<(), maxrec::Error> {
    ///     function.edit(|at, value| {
    ///         let inst = at[value];
    ///         if inst.op == Op::FSin {
    ///             let cosine = at.fcos(inst.args[0]);
    ///             at.replace_uses(cosine);
    ///         }
    ///     });
    ///     Ok(())
    /// }
    ///
    /// let translator = Translator::new().with_pass("rewrite_ssa", "sines_to_cosines", sines_to_cosines)?;
    /// assert!(translator.pass_names().any(|name| name == "sines_to_cosines"));
    /// # Ok::<(), maxrec::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// No pass is named `after`, or one is named `name` already.
    pub fn with_pass(self, after: &str, name: &'static str, pass: impl Pass + 'static) -> Result<Self, Error> {
        Ok(Self { passes: self.passes.with_pass(after, name, pass)?, ..self })
    }

    /// `lift`, then the names of all passes in order.
    ///
    /// ```
    /// assert_eq!(maxrec::Translator::new().pass_names().next(), Some("lift"));
    /// ```
    pub fn pass_names(&self) -> impl Iterator<Item = &'static str> {
        [LIFT].into_iter().chain(self.passes.names())
    }

    /// Translates one program. The result depends only on the request, the guest's answers and the profile.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// // The program samples a texture and reads constant buffer 3.
    /// let translation = translator.translate(&request, &guest, &profile)?;
    /// let spirv: &[u32] = &translation.words;
    /// assert_eq!(translation.reflection.constant_buffers[0].slot, 3);
    /// assert_eq!(translation.reflection.textures.len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The program is malformed, unsupported or past a limit, or it needs a feature that the profile lacks. The
    /// translator can be used again.
    pub fn translate(&mut self, request: &Request, guest: &dyn Guest, profile: &Profile) -> Result<Translation, Error> {
        self.translate_or(request, guest, profile, |error, _| error)
    }

    /// As [`translate`](Self::translate), for a cache that remembers failures too.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// request.limits.work = 1;
    /// let refusal = translator.translate_or_refuse(&request, &guest, &profile).unwrap_err();
    /// assert!(matches!(refusal.error().kind(), maxrec::ErrorKind::Limit(..)));
    /// // At the next draw, this says that trying again is useless.
    /// assert!(refusal.holds(&request, &guest, &profile));
    /// ```
    ///
    /// # Errors
    ///
    /// The same, with all that has led to the error.
    pub fn translate_or_refuse(
        &mut self,
        request: &Request,
        guest: &dyn Guest,
        profile: &Profile,
    ) -> Result<Translation, Box<Refusal>> {
        self.translate_or(request, guest, profile, |error, context| Box::new(context.refusal(error)))
    }

    #[inline(always)]
    fn translate_or<E>(
        &mut self,
        request: &Request,
        guest: &dyn Guest,
        profile: &Profile,
        fail: impl FnOnce(Error, &Context) -> E,
    ) -> Result<Translation, E> {
        let context = Context::reusing(std::mem::take(&mut self.log), request, guest, profile);
        let translation = self.prepare(&context, None).and_then(|()| {
            let reflection = self.passes.reflect(&self.function, &context)?;
            let words = self.emitter.run(&self.function, &reflection, &context)?;
            Ok(Translation { words, reflection, record: context.record() })
        });
        let translation = translation.map_err(|error| fail(error, &context));
        self.log = context.into_log();
        translation
    }

    /// Translates again from a record alone. Under the same [`OUTPUT_VERSION`](maxrec_interface::OUTPUT_VERSION) and with the same passes, the result is
    /// the same.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let first = translator.translate(&request, &guest, &profile)?;
    /// assert_eq!(translator.replay(&first.record)?.words, first.words);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The record names a pass that this translator lacks. Otherwise as [`translate`](Self::translate), if the record was
    /// changed or is of another version.
    pub fn replay(&mut self, record: &Record) -> Result<Translation, Error> {
        self.replay_for(record, record.profile())
    }

    /// Translates a record's program for any host. What only this host makes it ask of the guest is unknown, and the
    /// new record then does not hold for a guest that knows.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let record = translator.translate(&request, &guest, &profile)?.record;
    /// let for_phone = translator.replay_for(&record, &maxrec::Profile::mobile())?;
    /// assert!(for_phone.record.holds(&request, &guest, &maxrec::Profile::mobile()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`replay`](Self::replay).
    pub fn replay_for(&mut self, record: &Record, profile: &Profile) -> Result<Translation, Error> {
        self.check_passes(record)?;
        self.translate(record.request(), &record.guest(), profile)
    }

    /// Fails if a record names a pass that this translator lacks.
    #[doc(hidden)]
    pub fn check_passes(&self, record: &Record) -> Result<(), Error> {
        if record.passes().iter().any(|name| self.passes.names().all(|known| known != name)) {
            return Err(ErrorKind::BadRequest("the record was made with a pass that this translator lacks").into());
        }
        Ok(())
    }

    /// Writes one program as GLSL, for a host with as much of a profile as the settings' target can use.
    ///
    /// ```
    /// use maxrec::glsl::{Settings, Target};
    /// use maxrec::{Profile, Translator};
    ///
    /// let listing = maxrec_isa::assemble(".stage fragment; .targets 0x1; FADD R0, RZ, c[3][4]; EXIT")?;
    /// let (settings, profile) = (Settings::new(Target::Uam), Profile::desktop());
    /// let shader = Translator::new().decompile(&listing.request, &listing.snapshot(), &profile, &settings)?;
    /// assert!(shader.text.contains("target0.x = c3_4;"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`translate`](Self::translate), or the target's GLSL cannot express an instruction.
    #[cfg(feature = "glsl")]
    pub fn decompile(
        &mut self,
        request: &Request,
        guest: &dyn Guest,
        profile: &Profile,
        settings: &maxrec_glsl::Settings,
    ) -> Result<Decompilation, Error> {
        let (request, profile) = (settings.target.request(request), settings.target.profile(profile));
        let context = Context::new(&request, guest, &profile);
        self.prepare(&context, None)?;
        let reflection = self.passes.reflect(&self.function, &context)?;
        let text = maxrec_glsl::write(&self.function, &reflection, &context, settings)?;
        Ok(Decompilation { text, reflection, record: context.record() })
    }

    /// The text of the IR from which [`translate`](Self::translate) would write its module.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// assert!(translator.ir(&request, &guest, &profile)?.contains("fmul"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The program is malformed, unsupported or past a limit.
    #[cfg(feature = "serde")]
    pub fn ir(&mut self, request: &Request, guest: &dyn Guest, profile: &Profile) -> Result<String, Error> {
        self.prepare(&Context::new(request, guest, profile), None)?;
        Ok(self.function.to_string())
    }

    /// The text of the IR after one of the [`pass_names`](Self::pass_names).
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// assert!(translator.ir_after("lift", &request, &guest, &profile)?.contains("fmul"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// No pass has that name, or the program is malformed, unsupported or past a limit.
    #[cfg(feature = "serde")]
    pub fn ir_after(
        &mut self,
        pass: &str,
        request: &Request,
        guest: &dyn Guest,
        profile: &Profile,
    ) -> Result<String, Error> {
        self.prepare(&Context::new(request, guest, profile), Some(pass))?;
        Ok(self.function.to_string())
    }

    /// Lifts the program, and runs all passes or those up to the `last`.
    fn prepare(&mut self, context: &Context, last: Option<&str>) -> Result<(), Error> {
        let Self { function, lifter, passes, .. } = self;
        if context.sets_layer() {
            return maxrec_passes::build_layer_stage(function, context);
        }
        if context.emulation().is_some_and(|it| !it.role.has_program()) {
            maxrec_passes::build_emulation_helper(function, context)?;
            return passes.run_from("apply_state", function, context);
        }
        lifter.run(function, context)?;
        if self.verifies {
            maxrec_passes::verify(function, LIFT)?;
        }
        match last {
            None => passes.run(function, context),
            Some(LIFT) => Ok(()),
            Some(last) => passes.run_range("structure", last, function, context),
        }
    }
}
