//! A cache of pipelines, in memory and on disk.
//!
//! ```
//! use maxrec::{Profile, Request, Snapshot, Stage, Translator};
//! use maxrec_cache::Cache;
//! use maxrec_pipeline::Linking;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("shaders.maxrec");
//! // A scheduling word, then EXIT.
//! let code = [0u64, 0xe300_0000_0007_000f].map(u64::to_le_bytes);
//! let programs = [(Request::new(Stage::Compute), Snapshot::new(code.as_flattened()))];
//!
//! let cache = Cache::open(&path, Profile::desktop())?;
//! let first = cache.pipeline(&mut Translator::new(), &programs, Linking::default())?;
//! cache.commit()?;
//! drop(cache);
//!
//! // The next run, on any host.
//! let cache = Cache::open(&path, Profile::desktop())?;
//! assert_eq!(cache.warm_up(Translator::new)?.translated, 1);
//! assert_eq!(cache.find(&programs, Linking::default()).map(|it| it.digest()), Some(first.digest()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod entry;
mod error;
mod index;
mod load;
mod store;

pub use cache::Cache;
pub use error::Error;
pub use load::Loaded;
