//! Runs the [pipeline](crate::pipeline), or a part of it, with the caller's own passes in their places.

use std::fmt;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use maxrec_interface::{Context, Error, ErrorKind, Reflection};
use maxrec_ir::{Function, Traits};

use crate::changes::Changes;
use crate::info;
use crate::lower::fallback::Members;
use crate::lower::lowering::Lowering;
use crate::pipeline::{FORMS, LOWERED, Memory, PIPELINE, Step, TRACED, folding, for_each_step};
use crate::rewrite::Rewriter;

/// A pass of the caller's own. Closures are such passes.
///
/// What it does must depend only on the function and the context, or the record is no complete key.
pub trait Pass: Fn(&mut Function, &Context) -> Result<(), Error> + Send + Sync + UnwindSafe + RefUnwindSafe {}

impl<T: Fn(&mut Function, &Context) -> Result<(), Error> + Send + Sync + UnwindSafe + RefUnwindSafe> Pass for T {}

struct OwnPass {
    name: &'static str,
    /// The number of built-in passes before it.
    position: usize,
    run: Box<dyn Pass>,
}

impl fmt::Debug for OwnPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The pipeline of passes, with the memory that they reuse.
#[derive(Debug, Default)]
pub struct Passes {
    pub(crate) memory: Memory,
    own: Vec<OwnPass>,
    verifies: bool,
}

/// A place between two passes: the built-in ones before it, and the caller's own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point(usize, usize);

fn built_in_names() -> impl Iterator<Item = &'static str> {
    PIPELINE.iter().flat_map(|step| (0..step.len()).map(|index| step.name(index)))
}

impl Passes {
    /// The built-in pipeline, with no memory to reuse yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the IR is checked after each pass, so that a bug gives [`ErrorKind::Bug`]. After a pass of the
    /// caller's own it always is.
    #[must_use]
    pub fn verifying(self, verifies: bool) -> Self {
        Self { verifies, ..self }
    }

    /// Adds a pass directly after the one that has a name. Records name it too.
    ///
    /// # Errors
    ///
    /// No pass is named `after`, or one is named `name` already.
    pub fn with_pass(mut self, after: &str, name: &'static str, pass: impl Pass + 'static) -> Result<Self, Error> {
        let Point(position, index) = self.find(after)?.end;
        if self.find(name).is_ok() {
            return Err(ErrorKind::BadRequest("a pass of that name exists already").into());
        }
        self.own.insert(index, OwnPass { name, position, run: Box::new(pass) });
        Ok(self)
    }

    /// The names of all passes, in order.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        built_in_names().enumerate().flat_map(|(before, name)| {
            [name].into_iter().chain(self.own.iter().filter(move |own| own.position == before + 1).map(|own| own.name))
        })
    }

    /// Runs all passes on a function from the lifter, which leaves it ready for [`reflect`](Self::reflect).
    ///
    /// # Errors
    ///
    /// The request or the profile is impossible, the program is past a limit, or the host can neither do something
    /// that it needs nor fall back.
    pub fn run(&mut self, function: &mut Function, context: &Context) -> Result<(), Error> {
        self.run_between(Point(0, 0)..Point(usize::MAX, self.own.len()), Changes::all(), function, context).map(drop)
    }

    /// Runs the passes from `first` to `last`, both included.
    ///
    /// # Errors
    ///
    /// As [`run`](Self::run). Also if no pass has one of the names, `first` comes after `last`, or an earlier pass should
    /// have run first.
    pub fn run_range(
        &mut self,
        first: &str,
        last: &str,
        function: &mut Function,
        context: &Context,
    ) -> Result<(), Error> {
        self.run_named(first, last, Changes::all(), function, context).map(drop)
    }

    /// Runs the passes from `first` to the end.
    #[doc(hidden)]
    pub fn run_from(&mut self, first: &str, function: &mut Function, context: &Context) -> Result<(), Error> {
        self.run_between(self.find(first)?.start..Point(usize::MAX, self.own.len()), Changes::all(), function, context)
            .map(drop)
    }

    /// Collects what a function uses after the last pass, and gives its resources their bindings.
    ///
    /// # Errors
    ///
    /// The function is not lowered, or needs a feature that the profile lacks.
    #[inline(never)]
    pub fn reflect(&self, function: &Function, context: &Context) -> Result<Reflection, Error> {
        expect_form(function, LOWERED)?;
        info::collect::run(function, context)
    }

    /// Takes and returns the clean-ups that are left to do.
    pub(crate) fn run_named(
        &mut self,
        first: &str,
        last: &str,
        pending: Changes,
        f: &mut Function,
        cx: &Context,
    ) -> Result<Changes, Error> {
        let points = self.find(first)?.start..self.find(last)?.end;
        if points.is_empty() {
            return Err(ErrorKind::BadRequest("the first pass comes after the last").into());
        }
        self.run_between(points, pending, f, cx)
    }

    fn find(&self, name: &str) -> Result<Range<Point>, Error> {
        if let Some((index, own)) = self.own.iter().enumerate().find(|(_, own)| own.name == name) {
            return Ok(Point(own.position, index)..Point(own.position, index + 1));
        }
        let position = built_in_names().position(|known| known == name);
        let position = position.ok_or(ErrorKind::BadRequest("no pass has that name"))?;
        let own = self.own.partition_point(|own| own.position <= position);
        Ok(Point(position, own)..Point(position + 1, own))
    }

    #[inline(never)]
    fn run_between(
        &mut self,
        points: Range<Point>,
        mut pending: Changes,
        f: &mut Function,
        cx: &Context,
    ) -> Result<Changes, Error> {
        cx.validate_profile()?;
        if !matches!(cx.options().warp_size, 4 | 8 | 16 | 32) {
            return Err(ErrorKind::BadRequest("a warp has 4, 8, 16 or 32 lanes").into());
        }
        if cx.options().exact && cx.options().relaxed {
            return Err(ErrorKind::BadRequest("floats cannot be both exact and relaxed").into());
        }
        let (mut start, own) = (points.start.0, self.own.get(points.start.1..points.end.1).unwrap_or_default());
        for OwnPass { name, position, run } in own {
            run_built_in(&mut self.memory, start..*position, pending, self.verifies, f, cx)?;
            cx.note_pass(name);
            run(f, cx)?;
            verify(f, name)?;
            (start, pending) = (*position, Changes::all());
        }
        run_built_in(&mut self.memory, start..points.end.0, pending, self.verifies, f, cx)
    }
}

#[inline(never)]
fn run_built_in(
    memory: &mut Memory,
    range: Range<usize>,
    pending: Changes,
    verifies: bool,
    f: &mut Function,
    cx: &Context,
) -> Result<Changes, Error> {
    let mut run = Run { memory, range, pending, verifies, f, cx, end: 0 };
    for_each_step(
        #[inline(always)]
        |step| run.step(step),
    )?;
    Ok(run.pending)
}

/// One run of the built-in passes that have their positions in a range.
struct Run<'a> {
    memory: &'a mut Memory,
    range: Range<usize>,
    pending: Changes,
    verifies: bool,
    f: &'a mut Function,
    cx: &'a Context<'a>,
    /// The position after the last step.
    end: usize,
}

impl Run<'_> {
    #[inline(always)]
    fn step(&mut self, step: &Step) -> Result<(), Error> {
        let start = self.end;
        self.end += step.len();
        let has_work = match step {
            Step::Pass(pass) => {
                (!pass.only_cleans_up || self.pending.intersects(pass.does)) && (pass.applies)(self.f, self.cx)
            }
            Step::Whole(fallback) => fallback.matches.may_be_in(self.f) && (fallback.applies)(&self.f.program, self.cx),
            Step::Walk { .. } => true,
        };
        if has_work && self.end > self.range.start && start < self.range.end { self.run(step, start) } else { Ok(()) }
    }

    #[inline(never)]
    fn run(&mut self, step: &Step, start: usize) -> Result<(), Error> {
        let Self { memory, range, pending, f, cx, .. } = self;
        match *step {
            Step::Pass(ref pass) => {
                expect_form(f, pass.form)?;
                *pending = (*pending - pass.does) | (pass.run)(memory, f, cx)?;
            }
            Step::Whole(fallback) if !fallback.matches.is_in(f) => return Ok(()),
            Step::Whole(fallback) => {
                expect_form(f, TRACED)?;
                let mut rw = Rewriter::new(f, &mut memory.rewrite, folding(cx));
                (fallback.run)(&mut Lowering::new(cx, &mut memory.lower), &mut rw)?;
                *pending |= rw.changes;
            }
            Step::Walk { group, folding: most, removes } => {
                expect_form(f, TRACED)?;
                let up_to = |position: usize| !u64::MAX.unbounded_shl(position.saturating_sub(start).min(64) as u32);
                let (members, folding) = (
                    up_to(range.end) & !up_to(range.start),
                    if most.includes(folding(cx)) { folding(cx) } else { most },
                );
                let walk = |memory: &mut Memory, f: &mut Function| {
                    let needed = (group.needed)(f, cx);
                    if needed & members == 0 {
                        return Ok(Changes::empty());
                    }
                    let mut rw = Rewriter::new(f, &mut memory.rewrite, folding);
                    let removed = if needed & !members == 0 { removes } else { Traits::empty() };
                    group
                        .run(
                            &mut Lowering::new(cx, &mut memory.lower),
                            &mut rw,
                            Members { chosen: needed & members, allowed: members },
                            removed,
                        )
                        .map(|()| rw.changes)
                };
                *pending |= walk(memory, f)?;
                for subroutine in &mut f.subroutines {
                    walk(memory, subroutine)?;
                    memory.dead_code.run(subroutine);
                }
            }
        }
        if self.verifies { verify(f, step.name(self.end.min(range.end) - start - 1)) } else { Ok(()) }
    }
}

/// Checks what a stage has left.
#[cold]
pub fn verify(function: &Function, stage: &'static str) -> Result<(), Error> {
    maxrec_ir::verify(function)
        .map_err(|error| Error::at(error.address, ErrorKind::Bug { stage, reason: error.reason }))
}

/// Fails if the function holds an operation with one of the traits, each of which an earlier pass removes.
#[inline]
pub(crate) fn expect_form(function: &Function, form: Traits) -> Result<(), Error> {
    if function.traits().intersects(form) { find_leftover(function, form) } else { Ok(()) }
}

#[cold]
fn find_leftover(function: &Function, form: Traits) -> Result<(), Error> {
    for (left, pass) in FORMS.into_iter().filter(|&(left, _)| form.contains(left)) {
        if let Some(inst) = function.body().iter().map(|&value| function[value]).find(|inst| inst.traits.contains(left))
        {
            return Err(Error::at(inst.address, ErrorKind::PassOrder { operation: inst.op.name(), pass }));
        }
    }
    Ok(())
}
