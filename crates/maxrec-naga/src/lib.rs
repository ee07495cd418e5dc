//! A second opinion on maxrec's modules, and a way to other shading languages, both through naga.
//!
//! The modules must be made for a portable profile, such as `Profile::portable()`, or `Profile::webgpu()` for WGSL.
//! naga misreads others without a word.
//!
//! ```no_run
//! use maxrec_interface::Reflection;
//! use maxrec_naga::{Error, Language};
//!
//! fn for_the_web(words: &[u32], reflection: &Reflection) -> Result<String, Error> {
//!     maxrec_naga::write(words, reflection, Language::Wgsl)
//! }
//! ```
//!
//! naga recurses and may panic, so each call runs on a thread of its own with a large stack, and takes no more than
//! [`MOST_WORDS`]. The thread is named [`THREAD`], by which a panic hook can keep quiet about it.

mod compare;
mod language;
mod validate;
mod wgsl;
mod write;

use std::thread;

use maxrec_interface::Reflection;
use naga::valid::{Capabilities, ModuleInfo};
use naga::{Module, front};

pub use language::Language;
use validate::{causes, validate};

/// Only the part that naga touches is ever backed by memory.
const LEAST_STACK_BYTES: usize = 256 << 20;
/// Enough for a module that is one chain of expressions.
const STACK_BYTES_PER_WORD: usize = 512;
/// The longest module that naga is given.
pub const MOST_WORDS: usize = 1 << 21;
/// The longest text that naga is given.
const MOST_TEXT_BYTES: usize = 16 << 20;
/// The name of the threads on which naga runs.
pub const THREAD: &str = "maxrec-naga";

/// Why naga gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// naga cannot read the module, or finds it invalid.
    #[error("naga refuses the module: {0}")]
    Refused(String),
    /// naga sees another interface or other bindings than the reflection states.
    #[error("naga and the reflection differ in {0}")]
    Differs(String),
    /// The language lacks something that the module needs.
    #[error("{0} cannot express the module: {1}")]
    Inexpressible(Language, String),
    /// The input is past a limit: so many words, or bytes of text.
    #[error("the module is past the limit of {0} {1} for naga")]
    TooLong(usize, &'static str),
    /// naga panicked, or its thread did not start.
    #[error("naga failed: {0}")]
    Failed(String),
}

/// Parses and validates a module, and compares naga's view of its interface and bindings with the reflection.
///
/// # Errors
///
/// naga refuses the module, or sees it otherwise.
pub fn check(words: &[u32], reflection: &Reflection) -> Result<(), Error> {
    with_module(words, reflection, |_, _| Ok(()))
}

/// Checks a module, and writes it in a language. Its bindings keep their numbers.
///
/// # Errors
///
/// As [`check`], or the language lacks something that the module needs.
pub fn write(words: &[u32], reflection: &Reflection, language: Language) -> Result<String, Error> {
    with_module(words, reflection, |module, _| {
        write::text(module, language).map_err(|reason| Error::Inexpressible(language, reason))
    })
}

/// Checks a module, and gives the SPIR-V that naga writes for what it has read. The reflection holds for that too.
///
/// # Errors
///
/// As [`check`].
pub fn round_trip(words: &[u32], reflection: &Reflection) -> Result<Vec<u32>, Error> {
    with_module(words, reflection, |module, info| write::spirv(&module, &info).map_err(Error::Refused))
}

/// Parses and validates WGSL.
///
/// # Errors
///
/// naga refuses the text.
pub fn check_wgsl(text: &str) -> Result<(), Error> {
    if text.len() > MOST_TEXT_BYTES {
        return Err(Error::TooLong(MOST_TEXT_BYTES, "bytes"));
    }
    guarded(LEAST_STACK_BYTES, || {
        let module = front::wgsl::parse_str(text).map_err(|error| Error::Refused(error.emit_to_string(text)))?;
        validate(&module, Capabilities::all()).map(drop).map_err(Error::Refused)
    })
}

fn with_module<T: Send>(
    words: &[u32],
    reflection: &Reflection,
    work: impl FnOnce(Module, ModuleInfo) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    if words.len() > MOST_WORDS {
        return Err(Error::TooLong(MOST_WORDS, "words"));
    }
    guarded(LEAST_STACK_BYTES.max(words.len() * STACK_BYTES_PER_WORD), || {
        read(words, reflection).and_then(|(module, info)| work(module, info))
    })
}

fn read(words: &[u32], reflection: &Reflection) -> Result<(Module, ModuleInfo), Error> {
    let options =
        front::spv::Options { adjust_coordinate_space: false, strict_capabilities: true, block_ctx_dump_prefix: None };
    let module = front::spv::Frontend::new(words.iter().copied(), &options).parse();
    let module = module.map_err(|error| Error::Refused(causes(&error)))?;
    let info = validate(&module, Capabilities::all()).map_err(Error::Refused)?;
    compare::with_reflection(&module, reflection).map_err(Error::Differs)?;
    Ok((module, info))
}

fn guarded<T: Send>(stack_bytes: usize, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().name(THREAD.into()).stack_size(stack_bytes).spawn_scoped(scope, work);
        let ended = thread.map_err(|error| Error::Failed(error.to_string()))?.join();
        ended.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Error::Failed(format!("it panicked: {}", text.unwrap_or("no reason given"))))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        assert_eq!(
            guarded::<()>(LEAST_STACK_BYTES, || panic!("on purpose")),
            Err(Error::Failed("it panicked: on purpose".into()))
        );
    }

    #[test]
    fn a_long_module_is_refused_unread() {
        assert_eq!(check(&vec![0; MOST_WORDS + 1], &Reflection::default()), Err(Error::TooLong(MOST_WORDS, "words")));
    }
}
