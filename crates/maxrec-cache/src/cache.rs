//! The cache: the pipelines of one host, and the records that wait for the store.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use maxrec::{ErrorKind, Guest, Profile, Request, Translator};
use maxrec_pipeline::{Linked, Linking, Module, Pipeline, PipelineRecord, Program, link};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Error;
use crate::entry::{Entry, encode};
use crate::index::{Index, Outcome};
use crate::store::Store;

/// The addresses of a pipeline's modules, which the index keeps alive, and how they were linked.
type Key = (SmallVec<[usize; 4]>, Linking);

fn key(linked: &Linked, linking: Linking) -> Key {
    (linked.all().map(|module| Arc::as_ptr(module).addr()).collect(), linking)
}

#[derive(Default)]
struct Memory {
    programs: Index,
    pipelines: FxHashMap<Key, Arc<Pipeline>>,
}

/// Whether what a translation adds must go to the store.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Stored,
    New,
}

/// The pipelines of one host. Threads may share it, each with its own translator. All translators must have the same
/// passes.
pub struct Cache {
    profile: Profile,
    memory: RwLock<Memory>,
    uncommitted: Mutex<Vec<Entry>>,
    pub(crate) store: Option<Mutex<Store>>,
}

/// No lock is held while the guest or a pass runs with anything half changed, so a panic there spoils nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Cache {
    /// An empty cache that has no store.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let cache = Cache::new(Profile::mobile());
    /// assert!(cache.pipelines().is_empty() && *cache.profile() == Profile::mobile());
    /// ```
    pub fn new(profile: Profile) -> Self {
        Self { profile, memory: RwLock::default(), uncommitted: Mutex::default(), store: None }
    }

    /// A cache with a store, which is made if there is no file. It is empty until [`warm_up`](Self::warm_up).
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let cache = Cache::open(&path, Profile::desktop())?;
    /// assert!(matches!(Cache::open(&path, Profile::desktop()), Err(maxrec_cache::Error::InUse { .. })));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The file cannot be opened, is in use, or is no sound store. It is left as it is.
    pub fn open(path: impl AsRef<Path>, profile: Profile) -> Result<Self, Error> {
        let (store, mut cache) = (Store::create(path.as_ref())?, Self::new(profile));
        cache.store = Some(store.into());
        Ok(cache)
    }

    /// The host for which it translates.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    fn read(&self) -> RwLockReadGuard<'_, Memory> {
        self.memory.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, Memory> {
        self.memory.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The pipeline that holds for some programs, if it is in memory. Nothing is translated.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let cache = Cache::new(Profile::desktop());
    /// if cache.find(&programs, Linking::Forward).is_none() {
    ///     // Skip this draw, and let another thread translate.
    ///     std::thread::scope(|scope| {
    ///         scope.spawn(|| cache.pipeline(&mut Translator::new(), &programs, Linking::Forward));
    ///     });
    /// }
    /// assert!(cache.find(&programs, Linking::Forward).is_some());
    /// ```
    pub fn find(&self, programs: &[impl Program], linking: Linking) -> Option<Arc<Pipeline>> {
        let memory = self.read();
        let linked = link(programs, linking, &self.profile, |request: &Request, guest: &dyn Guest| {
            let outcome = memory.programs.find(request, guest, &self.profile);
            outcome.map_or_else(|| Err(ErrorKind::BadRequest("it is not in the cache").into()), Outcome::result)
        });
        memory.pipelines.get(&key(linked.as_ref().ok()?, linking)).cloned()
    }

    /// As [`Pipeline::translate`], but translates only the stages that it has not met in this state.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let cache = Cache::new(Profile::desktop());
    /// let first = cache.pipeline(&mut translator, &programs, Linking::Forward)?;
    /// let second = cache.pipeline(&mut translator, &programs, Linking::Forward)?;
    /// assert!(std::sync::Arc::ptr_eq(&first, &second));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The same. A program that was refused before is refused again without work.
    pub fn pipeline(
        &self,
        translator: &mut Translator,
        programs: &[impl Program],
        linking: Linking,
    ) -> Result<Arc<Pipeline>, maxrec_pipeline::Error> {
        self.add(translator, programs, linking, Origin::New)
    }

    pub(crate) fn add(
        &self,
        translator: &mut Translator,
        programs: &[impl Program],
        linking: Linking,
        origin: Origin,
    ) -> Result<Arc<Pipeline>, maxrec_pipeline::Error> {
        let linked = link(programs, linking, &self.profile, |request: &Request, guest: &dyn Guest| {
            self.module(translator, request, guest, origin)
        })?;
        let key = key(&linked, linking);
        if let Some(known) = self.read().pipelines.get(&key) {
            return Ok(known.clone());
        }
        let new = Arc::new(Pipeline::new(linked)?);
        let kept = self.write().pipelines.entry(key).or_insert_with(|| new.clone()).clone();
        if Arc::ptr_eq(&kept, &new) {
            self.remember(origin, || new.record());
        }
        Ok(kept)
    }

    fn module(
        &self,
        translator: &mut Translator,
        request: &Request,
        guest: &dyn Guest,
        origin: Origin,
    ) -> Result<Arc<Module>, maxrec::Error> {
        if let Some(known) = self.read().programs.find(request, guest, &self.profile) {
            return known.result();
        }
        let outcome = match translator.translate_or_refuse(request, guest, &self.profile) {
            Ok(translation) => Outcome::Translated(Arc::new(translation.into())),
            Err(refusal) => Outcome::Refused(refusal.into()),
        };
        let mut memory = self.write();
        // Another thread may have been quicker.
        if let Some(known) = memory.programs.find(request, guest, &self.profile) {
            return known.result();
        }
        memory.programs.insert(outcome.clone());
        drop(memory);
        if let Outcome::Refused(refusal) = &outcome {
            self.remember(origin, || refusal.record().clone().into());
        }
        outcome.result()
    }

    fn remember(&self, origin: Origin, record: impl FnOnce() -> PipelineRecord) {
        if origin == Origin::New && self.store.is_some() {
            let entry = encode(&record());
            lock(&self.uncommitted).push(entry);
        }
    }

    /// Every pipeline in memory, in no order, as for compiling them after [`warm_up`](Self::warm_up).
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let cache = Cache::open(&path, Profile::desktop())?;
    /// cache.warm_up(Translator::new)?;
    /// for pipeline in cache.pipelines() {
    ///     println!("compile {:?} behind the loading screen", pipeline.digest());
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn pipelines(&self) -> Vec<Arc<Pipeline>> {
        self.read().pipelines.values().cloned().collect()
    }

    /// Writes what is new to the store, and waits for the disk. Other threads may draw meanwhile.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// let cache = Cache::open(&path, Profile::desktop())?;
    /// cache.pipeline(&mut translator, &programs, Linking::Forward)?;
    /// cache.commit()?; // From here on, a crash does not lose that pipeline.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The store cannot be written. It keeps all that was committed before, and the next call tries again.
    pub fn commit(&self) -> Result<(), Error> {
        let Some(mut store) = self.store.as_ref().map(lock) else { return Ok(()) };
        let mut entries = std::mem::take(&mut *lock(&self.uncommitted));
        if entries.is_empty() {
            return Ok(());
        }
        store.write(&entries).inspect_err(|_| lock(&self.uncommitted).append(&mut entries))
    }
}

/// It commits, but only [`commit`](Self::commit) can report a failure.
impl Drop for Cache {
    fn drop(&mut self) {
        let _ = self.commit();
    }
}

impl fmt::Debug for Cache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cache").field("pipelines", &self.read().pipelines.len()).finish_non_exhaustive()
    }
}
