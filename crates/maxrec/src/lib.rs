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
//! `naga` feature adds the module of that name, which checks portable modules and writes other shading languages. The
//! `glsl` feature adds the decompiler, `Translator::decompile`.

mod deprecated;
mod translator;

#[doc(hidden)]
pub use deprecated::*;
#[cfg(feature = "glsl")]
pub use maxrec_glsl as glsl;
#[doc(hidden)]
pub use maxrec_interface::emulation;
pub use maxrec_interface::{
    Access, Approximation, ApproximationKind, AttributeType, Attributes, Binding, Bindings, CONSTANT_BUFFER_BYTES,
    CONSTANT_SLOTS, Capture, Comparison, ConservativeDepth, ConstantBuffer, ConstantWord, Context, Decorated,
    DirectoryEntry, DrawBuffer, DrawCall, DrawParameter, Error, ErrorKind, Execution, Extras, Features, Feedback,
    Float, Guest, Handle, HandleArray, HandlePart, HostLimits, Image, ImageFormat, Info, InputTopology, Interface,
    Launch, Layout, Limit, Limits, Names, NumberType, OUTPUT_VERSION, Options, OutputTopology, PageTable, Parameter,
    Parameters, PipelineState, PoolSizes, PrimitiveTopology, Profile, Record, Reflection, Refusal, Request, Scaling,
    Setting, Snapshot, SpirvVersion, Stage, Stages, StorageBuffer, Supplied, Supply, Tessellation, TessellationDomain,
    TessellationOutput, TessellationSpacing, Texture, TextureClasses, TextureInfo, TextureKind, Uses, VertexAttribute,
    VertexNumber, Views, Workarounds, attribute,
};
#[cfg(feature = "serde")]
pub use maxrec_interface::{JsonError, Setup, Stored};
pub use maxrec_ir as ir;
#[cfg(feature = "naga")]
pub use maxrec_naga as naga;
pub use maxrec_passes::Pass;
pub use maxrec_spirv::{Missing, TargetEnvironment, disassemble, missing};

#[cfg(feature = "glsl")]
pub use crate::translator::Decompilation;
pub use crate::translator::{Translation, Translator};
