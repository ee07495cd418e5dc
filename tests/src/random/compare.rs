//! Runs a program both ways, and compares.

use std::fmt;

use maxrec::{ApproximationKind, Options, Translation, Translator};
use maxrec_cases::{Case, Comparison, Expectation};
use maxrec_interp::{Doubts, Interpreter, Run};
use maxrec_vulkan::Runner;

use super::{Coverage, Program};

/// Several times what the longest program takes.
const STEP_LIMIT: u64 = 400_000;
/// The doubts that leave a value open. Every other is a reading, which both sides must take alike.
const OPEN: Doubts = Doubts::MUFU
    .union(Doubts::NAN_BITS)
    .union(Doubts::UNINITIALIZED)
    .union(Doubts::HOST_FLOAT)
    .union(Doubts::INACTIVE_LANE);

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The assembler or the interpreter refused the program.
    Interpreter,
    /// The translator refused it.
    Translator,
    /// `spirv-val` or Vulkan refused a module.
    Module,
    /// A word differs that carries no doubt.
    Sure,
    /// A result of MUFU is outside its tolerance.
    Function,
    /// A word differs that rests on a reading.
    Reading,
    /// A word rests on a reading that the translation does not report.
    Unreported,
}

/// A program that failed.
#[derive(Debug)]
pub struct Failure {
    /// The kind of failure.
    pub cause: Cause,
    /// The details.
    pub message: String,
    /// The program as a case that expects the interpreter's results, if it got that far.
    pub case: Option<Box<Case>>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.cause, self.message)
    }
}

/// What the programs so far have compared. Words count once, and only if the program changed them.
#[derive(Debug, Default)]
pub struct Tally {
    /// The programs that passed.
    pub programs: u64,
    /// Those whose every word is open, as a guard or a branch was.
    pub open_programs: u64,
    /// The words that carry no doubt.
    pub sure: u64,
    /// The words that rest on a reading.
    pub readings: u64,
    /// The results of MUFU.
    pub functions: u64,
    /// The words that were not compared.
    pub open: u64,
    /// The forms in the programs that were compared.
    pub coverage: Coverage,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { programs, open_programs, sure, readings, functions, open, .. } = self;
        writeln!(f, "{programs} programs agree, of which {open_programs} left nothing to compare")?;
        writeln!(f, "changed words: {sure} sure, {readings} on a reading, {functions} of MUFU, {open} not compared")
    }
}

/// The class in which a word is compared, if it is.
fn class(program: &Program, doubts: Doubts, word: u32) -> Option<Cause> {
    if doubts == Doubts::MUFU && program.tolerance.is_some() {
        // Vulkan leaves functions undefined outside their domains.
        return Some(Cause::Function).filter(|_| f32::from_bits(word).is_finite());
    }
    (!doubts.intersects(OPEN)).then_some(if doubts.is_empty() { Cause::Sure } else { Cause::Reading })
}

/// The case that expects the words of one class.
fn expecting(program: &Program, case: &Case, run: &Run, wanted: Cause) -> Case {
    let mut case = case.clone();
    for ((range, words), doubts) in case.memory.iter_mut().zip(&run.outcome.memory).zip(&run.memory_doubts) {
        let mut expectation = Expectation::default();
        let is_wanted = |word, doubts| class(program, doubts | run.control_doubts, word) == Some(wanted);
        expectation.words =
            words.iter().zip(doubts).map(|(&word, &doubts)| is_wanted(word, doubts).then_some(word)).collect();
        range.expect = vec![match program.tolerance.filter(|_| wanted == Cause::Function) {
            Some([absolute, relative]) => expectation.within(Comparison::F32, absolute, relative),
            None => expectation,
        }];
    }
    case
}

/// Runs a program on the interpreter, and on the device with folds on and off. One in NVIDIA's style first runs without
/// tracing. With `validate`, each module also goes to `spirv-val`.
///
/// # Errors
/// The first refusal or difference.
pub fn check(program: &Program, runner: &mut Runner, validate: bool, tally: &mut Tally) -> Result<(), Failure> {
    let refusal = |message| Failure { cause: Cause::Interpreter, message, case: None };
    let case = program.case().map_err(refusal)?;
    let interpreter = Interpreter::new().step_limit(STEP_LIMIT).doubt_host_floats(!program.exact);
    let run = interpreter.run(&case).map_err(|error| refusal(error.to_string()))?;
    let expected =
        [Cause::Sure, Cause::Function, Cause::Reading].map(|class| (class, expecting(program, &case, &run, class)));

    let mut previous: Option<Translation> = None;
    let slow = program.checks_slow_paths.then_some(("without tracing", true, false));
    for (mode, folds, tracing) in
        slow.into_iter().chain([("with folds on", true, true), ("with folds off", false, true)])
    {
        let fail = |cause, case: &Case, message: &dyn fmt::Display| Failure {
            cause,
            message: format!("{mode}: {message}"),
            case: Some(case.clone().into()),
        };
        let sure = &expected[0].1;
        let mut options = Options::default();
        (options.exact, options.folds, options.tracing) = (program.exact, folds, tracing);
        let translation = maxrec_vulkan::translate(&mut Translator::new(), &case, runner.profile(), options);
        let translation = translation.map_err(|error| fail(Cause::Translator, sure, &error))?.remove(0);
        if previous.as_ref() == Some(&translation) {
            continue;
        }
        if validate {
            crate::spirv_val(&translation.words).map_err(|error| fail(Cause::Module, sure, &error))?;
        }
        let outcome =
            runner.execute(&case, &[(&translation).into()]).map_err(|error| fail(Cause::Module, sure, &error))?;
        for (class, case) in &expected {
            case.check(&outcome).map_err(|mismatch| fail(*class, case, &mismatch))?;
        }
        // Where the code lies is no reading, and special registers are reported as fixed values.
        let readings = run.doubts() - OPEN - Doubts::MACHINE;
        let approximations = &translation.reflection.approximations;
        if !readings.is_empty() && !approximations.iter().any(|it| it.kind == ApproximationKind::UnconfirmedMeaning) {
            return Err(fail(Cause::Unreported, &expected[2].1, &format_args!("{readings:?}")));
        }
        previous = Some(translation);
    }
    tally.add(program, &case, &run);
    Ok(())
}

impl Tally {
    fn add(&mut self, program: &Program, case: &Case, run: &Run) {
        self.programs += 1;
        if run.control_doubts.intersects(OPEN) {
            self.open_programs += 1;
        } else {
            self.coverage.add(&case.programs[0].guest.code);
        }
        let initial = case.memory.iter().flat_map(|range| &range.words);
        let results = run.outcome.memory.iter().flatten().zip(run.memory_doubts.iter().flatten());
        for (_, (&word, &doubts)) in initial.zip(results).filter(|(initial, (word, _))| initial != word) {
            *match class(program, doubts | run.control_doubts, word) {
                Some(Cause::Sure) => &mut self.sure,
                Some(Cause::Function) => &mut self.functions,
                Some(_) => &mut self.readings,
                None => &mut self.open,
            } += 1;
        }
    }
}
