//! Fills a cache from files, on all cores.

use std::path::Path;
use std::sync::Mutex;
use std::{iter, thread};

use maxrec::{Request, Snapshot, Translator};
use maxrec_formats::{Hints, Programs};
use maxrec_pipeline::Linking;

use crate::cache::{Origin, lock};
use crate::entry::{Entry, decode};
use crate::store::Store;
use crate::{Cache, Error};

/// The entries that are read from a store at a time.
const BATCH: usize = 256;

/// What has become of a file's pipelines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loaded {
    /// Those that are in the cache now.
    pub translated: u64,
    /// Those that cannot be translated for this host.
    pub refused: u64,
    /// Those that are damaged, or that a later release has written.
    pub unreadable: u64,
}

impl Cache {
    /// Translates all that the store holds for this host, on all cores. Other threads may draw meanwhile.
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// # let earlier = Cache::open(&path, Profile::desktop())?;
    /// # earlier.pipeline(&mut translator, &programs, Linking::Forward)?;
    /// # earlier.commit()?;
    /// # drop(earlier);
    /// let cache = Cache::open(&path, Profile::desktop())?;
    /// let loaded = cache.warm_up(Translator::new)?;
    /// assert_eq!((loaded.translated, loaded.refused, loaded.unreadable), (1, 0, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The store cannot be read. What was translated until then stays.
    pub fn warm_up(&self, translator: impl Fn() -> Translator + Sync) -> Result<Loaded, Error> {
        self.store.as_ref().map_or(Ok(Loaded::default()), |store| self.replay(store, Origin::Stored, translator))
    }

    /// Takes in another store, which may come from any host. What is new waits for [`commit`](Self::commit).
    ///
    /// ```
    #[doc = include_str!("example_setup.txt")]
    /// # let earlier = Cache::open(&path, Profile::desktop())?;
    /// # earlier.pipeline(&mut translator, &programs, Linking::Forward)?;
    /// # earlier.commit()?;
    /// # drop(earlier);
    /// // The store at `path` was written on a desktop.
    /// let cache = Cache::new(Profile::mobile());
    /// assert_eq!(cache.merge(&path, Translator::new)?.translated, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The other store cannot be opened or read.
    pub fn merge(&self, path: impl AsRef<Path>, translator: impl Fn() -> Translator + Sync) -> Result<Loaded, Error> {
        self.replay(&Store::open_copy(path.as_ref())?.into(), Origin::New, translator)
    }

    /// Takes in a cache of yuzu or Ryujinx, or any other file that [`maxrec_formats::open`] reads. A pipeline is found
    /// only by requests like its own, so `adapt` must set the options, bindings and supplies that the renderer uses.
    ///
    /// ```no_run
    #[doc = include_str!("example_setup.txt")]
    /// let cache = Cache::open(&path, Profile::desktop())?;
    /// let adapt = |request: &mut maxrec::Request| request.options.invariant_position = true;
    /// cache.import("shader/0100000000010000/vulkan.bin", Linking::Forward, adapt, Translator::new)?;
    /// cache.commit()?;
    /// # Ok::<(), maxrec_cache::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The file cannot be opened. Its damaged records are only counted.
    pub fn import(
        &self,
        path: impl AsRef<Path>,
        linking: Linking,
        adapt: impl Fn(&mut Request) + Sync,
        translator: impl Fn() -> Translator + Sync,
    ) -> Result<Loaded, Error> {
        let programs = maxrec_formats::open(path.as_ref(), Hints::default());
        let programs = programs.map_err(|error| Error::Import(path.as_ref().into(), error))?;
        on_all_cores(pipelines(programs).map(Ok), translator, |translator, programs| {
            let mut programs = programs?;
            programs.iter_mut().for_each(|(request, _)| adapt(request));
            Some(self.add(translator, &programs, linking, Origin::New).is_ok())
        })
    }

    fn replay(
        &self,
        store: &Mutex<Store>,
        origin: Origin,
        translator: impl Fn() -> Translator + Sync,
    ) -> Result<Loaded, Error> {
        on_all_cores(entries(store), translator, |translator, entry| {
            let record = decode(&entry)?;
            let is_known = record.check_passes(translator).is_ok();
            Some(is_known && self.add(translator, &record.programs(), record.linking(), origin).is_ok())
        })
    }
}

/// All entries of a store. They end after an error.
fn entries(store: &Mutex<Store>) -> impl Iterator<Item = Result<Entry, Error>> + Send {
    let read = |last| lock(store).read_after(last, BATCH);
    let after = move |batch: &Result<Vec<Entry>, Error>| Some(read(Some(batch.as_ref().ok()?.last()?.0)));
    iter::successors(Some(read(None)), after).flat_map(|batch| match batch {
        Ok(entries) => entries.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}

/// The programs of each of a file's pipelines, or `None` for a damaged one.
fn pipelines(mut programs: Programs) -> impl Iterator<Item = Option<Vec<(Request, Snapshot)>>> + Send {
    let all = iter::from_fn(move || programs.next_pipeline());
    all.map(|pipeline| Some(pipeline.ok()?.into_iter().map(|program| (program.request, program.guest)).collect()))
}

/// `work` says whether an item has translated, if it could be read.
fn on_all_cores<T>(
    items: impl Iterator<Item = Result<T, Error>> + Send,
    translator: impl Fn() -> Translator + Sync,
    work: impl Fn(&mut Translator, T) -> Option<bool> + Sync,
) -> Result<Loaded, Error> {
    let (items, result) = (Mutex::new(items.fuse()), Mutex::new(Ok(Loaded::default())));
    let worker = || {
        let mut translator = translator();
        for item in iter::from_fn(|| lock(&items).next()) {
            match (item.map(|item| work(&mut translator, item)), &mut *lock(&result)) {
                (Ok(Some(true)), Ok(loaded)) => loaded.translated += 1,
                (Ok(Some(false)), Ok(loaded)) => loaded.refused += 1,
                (Ok(None), Ok(loaded)) => loaded.unreadable += 1,
                (Err(error), result) => *result = Err(error),
                (_, Err(_)) => return,
            }
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from) {
            // Without further threads, this one does all.
            let _ = thread::Builder::new().spawn_scoped(scope, worker);
        }
        worker();
    });
    std::mem::replace(&mut *lock(&result), Ok(Loaded::default()))
}
