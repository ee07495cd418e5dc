//! Emulators' caches, taken into maxrec's own.

use maxrec::{Profile, Request, Translator};
use maxrec_cache::Cache;
use maxrec_formats::Hints;
use maxrec_pipeline::Linking;

use crate::{samples, writers};

#[test]
fn each_pipeline_of_an_imported_cache_is_found() {
    let (folder, pipelines) = (tempfile::tempdir().unwrap(), samples::pipelines());
    let yuzu = folder.path().join("vulkan.bin");
    std::fs::write(&yuzu, writers::yuzu(18, &pipelines)).unwrap();
    let (cache, adapt) = (Cache::new(Profile::desktop()), |request: &mut Request| request.bindings.set = 1);
    let loaded = cache.import(&yuzu, Linking::Backward, adapt, Translator::new).unwrap();
    assert_eq!([loaded.translated, loaded.refused, loaded.unreadable], [pipelines.len() as u64, 0, 0]);

    let mut read = maxrec_formats::open(&yuzu, Hints::default()).unwrap();
    for written in pipelines {
        let mut programs: Vec<_> =
            read.next_pipeline().unwrap().unwrap().into_iter().map(|it| (it.request, it.guest)).collect();
        assert!(programs.len() == written.len() && cache.find(&programs, Linking::Backward).is_none());
        programs.iter_mut().for_each(|(request, _)| adapt(request));
        assert!(cache.find(&programs, Linking::Backward).is_some());
    }
}
