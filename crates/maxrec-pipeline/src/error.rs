//! Why a pipeline could not be made or bound.

use maxrec::{Binding, Parameter, Stage};

/// Why a pipeline could not be made or bound.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The programs make no pipeline.
    #[error("a pipeline has one compute program, or graphics programs in the order of their stages")]
    Stages,
    /// An emulated pipeline has patches, but not both tessellation programs.
    #[error("patches and both tessellation programs go together")]
    Patches,
    /// A step was given a draw for a dispatch or the reverse, or a draw's values are impossible.
    #[error("{0}")]
    Work(&'static str),
    /// A program could not be translated.
    #[error("{stage} program: {error}")]
    #[non_exhaustive]
    Translation {
        /// The program's stage.
        stage: Stage,
        /// The translator's error.
        error: maxrec::Error,
    },
    /// Two resources have one place.
    #[error("set {}, binding {} has a resource of the {first} stage and one of the {second} stage", .binding.set, .binding.binding)]
    #[non_exhaustive]
    Collision {
        /// The place.
        binding: Binding,
        /// The stage of one.
        first: Stage,
        /// The stage of the other.
        second: Stage,
    },
    /// Two stages read a parameter from one place, and need different values.
    #[error("two stages need different values of {0:?}: give each its own push constants or parameter buffer")]
    SharedParameter(Parameter),
    /// The program of a stage that has a module was not given.
    #[error("the {0} program is missing")]
    MissingProgram(Stage),
    /// The pipeline is past a limit of the device.
    #[error("{needed} {what} are past the device's limit of {most}")]
    #[non_exhaustive]
    Limit {
        /// What is counted.
        what: &'static str,
        /// How many the pipeline needs.
        needed: u64,
        /// How many the device has.
        most: u32,
    },
}
