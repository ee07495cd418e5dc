//! Whole pipelines: translates and links all stages, and says how to lay out and fill their descriptors.
//!
//! ```
//! use maxrec::{Profile, Request, Snapshot, Stage, Translator};
//! use maxrec_pipeline::{Linking, Pipeline, StepKind};
//!
//! // A scheduling word, then EXIT.
//! let code = [0u64, 0xe300_0000_0007_000f].map(u64::to_le_bytes);
//! let programs = [(Request::new(Stage::Compute), Snapshot::new(code.as_flattened()))];
//!
//! let pipeline = Pipeline::translate(&mut Translator::new(), &programs, Linking::default(), &Profile::desktop())?;
//! for step in pipeline.steps() {
//!     assert_eq!((step.kind, step.modules.len()), (StepKind::Dispatch, 1));
//!     assert!(step.layout.resources(&programs, |_| false)?.writes.is_empty());
//! }
//! assert!(pipeline.record().holds(&programs, &Profile::desktop()));
//! # Ok::<(), maxrec_pipeline::Error>(())
//! ```
//!
//! The `serde` feature makes records serializable.

mod emulate;
mod error;
mod layout;
mod limits;
mod link;
mod linker;
mod module;
mod pipeline;
mod program;
mod record;
mod resources;
mod scratch;
mod step;

pub use error::Error;
pub use layout::{Descriptor, DescriptorType, PipelineLayout, PushConstantRange, Resource};
pub use limits::DeviceLimits;
pub use link::Linking;
pub use module::{Digest, Module};
pub use pipeline::Pipeline;
pub use program::Program;
pub use record::PipelineRecord;
pub use resources::{Contents, Resources, Specialization, Write};
pub use scratch::Action;
pub use step::{Command, Step, StepKind, Work};
#[doc(hidden)]
pub use {emulate::link, link::Linked, linker::Source, step::steps};
