//! The cache: its lookup, the records in its store, and the store's file.

use std::fs;

use fastrand::Rng;
use maxrec::{Profile, Translator};
use maxrec_cache::Cache;
use maxrec_pipeline::{Linking, Pipeline, PipelineRecord, Program};

use crate::choices::{Choices, split};
use crate::made::Made;
use crate::pipelines::{self, judged, output};
use crate::{host, oracle};

/// How many states of the same programs go through one cache.
const VARIANTS: usize = 4;

/// Either a stored record, or programs whose state changes from draw to draw. The first byte says which.
pub fn cache(bytes: &[u8]) -> Made {
    match bytes.split_first()? {
        (kind, rest) if kind % 2 == 0 => lookups(rest),
        (_, rest) => stored_record(rest),
    }
}

/// The cache must give what a new translation would, whatever it has met before.
fn lookups(bytes: &[u8]) -> Made {
    let (mut choices, rest) = split(bytes);
    let changes = [0; VARIANTS].map(|_| (choices.byte(), choices.byte()));
    let (cache, mut translator) = (Cache::new(pipelines::profile(&mut choices)), Translator::new());
    let (mut settings, mut last) = (choices.rest().to_vec(), None);
    for (place, change) in changes {
        settings.get_mut(usize::from(place)).into_iter().for_each(|byte| *byte ^= change);
        let choices = &mut Choices::new(&settings);
        let (linking, programs) = (pipelines::linking(choices), pipelines::programs(rest, choices));
        let fresh = Pipeline::translate(&mut translator, &programs, linking, cache.profile());
        let cached = cache.pipeline(&mut translator, &programs, linking);
        assert_eq!(cached.as_ref().map(|it| it.digest()), fresh.as_ref().map(Pipeline::digest));
        let found = cache.find(&programs, linking);
        assert_eq!(found.map(|it| it.digest()), judged(cached).map(|it| it.digest()), "it is not found again");
        last = fresh.ok().or(last);
    }
    Some(output(&last?, cache.profile().clone()))
}

/// A checksum keeps out damage, but a shared store may come from anyone.
fn stored_record(bytes: &[u8]) -> Made {
    let (&preset, bytes) = bytes.split_first()?;
    let record: PipelineRecord = rmp_serde::from_slice(bytes).ok()?;
    let mut programs = record.programs();
    programs.iter_mut().for_each(|(request, _)| oracle::make_affordable(request));
    let cache = Cache::new(host::profile(&mut Choices::new(&[preset])));
    let _ = record.holds(&programs, cache.profile());
    let pipeline = judged(cache.pipeline(&mut Translator::new(), &programs, record.linking()))?;
    Some(output(&pipeline, cache.profile().clone()))
}

/// Damages the file of a store, which must then open or be refused. The fuzzer cannot do this: it takes for a crash the
/// panics of redb that the cache catches.
pub(crate) fn damaged_store(programs: &[impl Program], random: &mut Rng) -> Made {
    let folder = tempfile::tempdir().expect("a folder can be made");
    let (path, profile) = (folder.path().join("store"), Profile::desktop());
    let cache = Cache::open(&path, profile.clone()).expect("a new store opens");
    let _ = cache.pipeline(&mut Translator::new(), programs, Linking::default());
    drop(cache);

    let mut file = fs::read(&path).expect("the store is there");
    let used: Vec<_> = (0..file.len()).filter(|&at| file[at] != 0).collect();
    // The header and the roots come first.
    let reach = used.len() >> random.u32(..8);
    for _ in 0..1 << random.u32(..4) {
        file[used[random.usize(..=reach.min(used.len() - 1))]] ^= 1 << random.u32(..8);
    }
    file.truncate(if random.u8(..8) == 0 { random.usize(..file.len()) } else { usize::MAX });
    fs::write(&path, file).expect("the store can be written");

    let cache = Cache::open(&path, profile.clone()).ok()?;
    cache.warm_up(Translator::new).ok()?;
    Some(output(cache.pipelines().first()?, profile))
}
