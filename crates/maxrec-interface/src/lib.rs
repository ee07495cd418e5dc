//! What a renderer gives to maxrec and gets from it.
//!
//! A translation is a pure function of a [`Request`], the answers of a [`Guest`] and a host [`Profile`]. It yields
//! SPIR-V with a [`Reflection`] and a [`Record`] of what shaped them, or an [`Error`]. Every stage reads its
//! inputs through a [`Context`], which makes that record.
//!
//! Structs that will grow are `#[non_exhaustive]`: start from `new` or `default` and set the fields that matter.
//!
//! ```
//! use maxrec_interface::{AttributeType, Features, Profile, Request, Stage};
//!
//! let mut request = Request::new(Stage::Vertex);
//! request.state.attribute_types[1] = AttributeType::Unsigned;
//! request.bindings.set = 1;
//!
//! let mut profile = Profile::desktop();
//! profile.features.remove(Features::FLOAT64);
//! ```
//!
//! The `serde` feature makes the data types serializable, and adds `Stored`, their versioned JSON.

/// Declares a plain data type, serializable under the `serde` feature.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
        $item
    )*};
}

mod approximation;
pub mod attribute;
mod bindings;
#[cfg(feature = "serde")]
mod bytes;
mod context;
mod deprecated;
mod dialect;
mod draw_call;
#[doc(hidden)]
pub mod emulation;
mod error;
mod execution;
mod features;
mod format;
mod guest;
mod info;
#[cfg(feature = "serde")]
mod json;
mod layout;
mod names;
mod options;
#[cfg(feature = "serde")]
mod padded;
mod parameter;
mod profile;
mod profile_reads;
mod questions;
mod reads;
mod record;
mod record_snapshot;
mod reflection;
mod refusal;
mod request;
mod resource;
mod snapshot;
mod state;
mod tables;
#[cfg(feature = "serde")]
#[doc(hidden)]
pub mod text;
mod texture_classes;
mod vertex_input;
mod workarounds;

pub use approximation::{Approximation, ApproximationKind};
pub use attribute::Attributes;
pub use bindings::Bindings;
pub use context::{Context, HostLimits};
#[doc(hidden)]
pub use deprecated::*;
pub use draw_call::{DrawBuffer, DrawCall};
pub use error::{Error, ErrorKind, Limit};
pub use execution::{Capture, Execution, Interface, OutputTopology, STREAMS, Stage, Stages};
pub use features::Features;
pub use format::{ImageFormat, NumberType};
pub use guest::{DrawParameter, Guest, PoolSizes, TextureInfo};
pub use info::{Info, Uses, Views};
#[cfg(feature = "serde")]
pub use json::{JsonError, Setup, Stored};
pub use layout::Layout;
pub use names::Names;
pub use options::{Decorated, Extras, Options};
pub use parameter::{Float, Parameter, Parameters, Setting, Supplied, Supply};
pub use profile::{Profile, SpirvVersion};
pub use record::{OUTPUT_VERSION, Record};
pub use reflection::Reflection;
pub use refusal::Refusal;
pub use request::{Launch, Limits, Request};
pub use resource::{
    Access, Binding, CONSTANT_BUFFER_BYTES, CONSTANT_SLOTS, ConstantBuffer, ConstantWord, Handle, HandleArray,
    HandlePart, Image, Scaling, StorageBuffer, Texture, TextureKind,
};
pub use snapshot::Snapshot;
pub use state::{
    AttributeType, Comparison, ConservativeDepth, Feedback, PipelineState, Tessellation, TessellationDomain,
    TessellationOutput, TessellationSpacing,
};
pub use tables::{DirectoryEntry, PageTable};
pub use texture_classes::TextureClasses;
pub use vertex_input::{InputTopology, PrimitiveTopology, VertexAttribute, VertexNumber};
pub use workarounds::Workarounds;
// What only maxrec's own stages need.
#[doc(hidden)]
pub use {
    context::{Log, Part},
    dialect::Dialect,
    guest::TextureFacts,
};
