//! A cache of pipelines.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use maxrec::{Parameter, Request, Setting, Translator};
use maxrec_cache::{Cache, Loaded};

use crate::convert::{ToC, field, mirror};
use crate::error::{Failure, Result, guard, produce, required};
use crate::growable::write;
use crate::profile::read_profile;
use crate::*;

/// The pipelines of one host. Threads may share it, each with its own translator.
pub struct MaxrecCache(Cache);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct MaxrecLoaded {
    pub size: u32,
    pub translated: u32,
    pub refused: u32,
    pub unreadable: u32,
}

mirror!(Loaded -> MaxrecLoaded {
    ; |it| translated: it.translated as u32, refused: it.refused as u32, unreadable: it.unreadable as u32
});

/// `path` must follow the pointer rule.
unsafe fn read_path<'a>(path: *const c_char) -> Result<&'a str> {
    // SAFETY: the pointer rule.
    let path = required((!path.is_null()).then(|| unsafe { CStr::from_ptr(path) }), "path")?;
    path.to_str().map_err(|error| Failure::argument(format!("path: {error}")))
}

fn adapt(request: &mut Request, model: &Request) {
    (request.options, request.bindings, request.limits) = (model.options, model.bindings, model.limits);
    request.extras.clone_from(&model.extras);
    (request.state.scales_resolution, request.state.scales_elements) =
        (model.state.scales_resolution, model.state.scales_elements);
    for &parameter in Parameter::ALL {
        let is_renderers = matches!(parameter, Parameter::TargetScale | Parameter::TextureScale);
        let (wanted, stored) = (model.parameters.word(parameter), request.parameters.word(parameter));
        request
            .parameters
            .set_word(parameter, if is_renderers { wanted } else { Setting { value: stored.value, ..wanted } });
    }
}

/// Makes an empty cache that has no store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_cache_new(
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecCache>>>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || Ok(Some(Box::new(MaxrecCache(Cache::new(unsafe { read_profile(profile) }?))))))
}

/// Makes a cache with a store, which is made if there is no file. Paths are UTF-8. It is empty until it is warmed up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_cache_open(
    path: *const c_char,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecCache>>>>,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    produce(result, || unsafe {
        Ok(Some(Box::new(MaxrecCache(Cache::open(read_path(path)?, read_profile(profile)?)?))))
    })
}

/// Translates all that the store holds for this host, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_cache_warm_up(
    cache: Option<&MaxrecCache>,
    result: *mut MaxrecLoaded,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(cache, "cache")?.0.warm_up(Translator::new)?.to_c()) })
}

/// Takes in another store, which may come from any host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_cache_merge(
    cache: Option<&MaxrecCache>,
    path: *const c_char,
    result: *mut MaxrecLoaded,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe { write(result, required(cache, "cache")?.0.merge(read_path(path)?, Translator::new)?.to_c()) })
}

/// Takes in a cache of yuzu or Ryujinx. Its requests get the options, bindings, extras, limits, resolution scale and
/// supplies of `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_cache_import(
    cache: Option<&MaxrecCache>,
    path: *const c_char,
    linking: MaxrecLinking,
    model: Option<&MaxrecRequest>,
    result: *mut MaxrecLoaded,
) -> Option<Box<MaxrecError>> {
    // SAFETY: the pointer rule.
    guard(|| unsafe {
        let (cache, model) = (&required(cache, "cache")?.0, &required(model, "model")?.0);
        let loaded = cache.import(
            read_path(path)?,
            field(linking, "linking")?,
            |request| adapt(request, model),
            Translator::new,
        )?;
        write(result, loaded.to_c())
    })
}

/// As `maxrec_pipeline_translate`, but translates only the stages that the cache has not met in this state.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_cache_pipeline(
    cache: Option<&MaxrecCache>,
    translator: Option<&mut MaxrecTranslator>,
    programs: Option<&MaxrecPrograms>,
    linking: MaxrecLinking,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPipeline>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let (cache, programs, linking) =
            (&required(cache, "cache")?.0, required(programs, "programs")?, field(linking, "linking")?);
        required(translator, "translator")?
            .run(|translator| Ok(programs.ask(|all| cache.pipeline(translator, all, linking))??))
            .map(MaxrecPipeline::boxed)
    })
}

/// Gives the pipeline that holds for some programs if it is in memory, and else NULL. Nothing is translated.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_cache_find(
    cache: Option<&MaxrecCache>,
    programs: Option<&MaxrecPrograms>,
    linking: MaxrecLinking,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecPipeline>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let (cache, linking) = (&required(cache, "cache")?.0, field(linking, "linking")?);
        Ok(required(programs, "programs")?
            .ask(|programs| cache.find(programs, linking))?
            .and_then(MaxrecPipeline::boxed))
    })
}

/// Shows `visit` every pipeline in memory. `maxrec_pipeline_clone` keeps one beyond the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_cache_for_each(
    cache: Option<&MaxrecCache>,
    visit: Option<unsafe extern "C" fn(context: *mut c_void, pipeline: *const MaxrecPipeline)>,
    context: *mut c_void,
) -> Option<Box<MaxrecError>> {
    guard(|| {
        let (cache, visit) = (&required(cache, "cache")?.0, required(visit, "visit")?);
        // SAFETY: the caller's function takes the caller's context, and the pipeline outlives the call.
        cache.pipelines().into_iter().for_each(|pipeline| unsafe { visit(context, &MaxrecPipeline(pipeline)) });
        Ok(())
    })
}

/// Writes what is new to the store, and waits for the disk. After a failure, the next call tries again.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_cache_commit(cache: Option<&MaxrecCache>) -> Option<Box<MaxrecError>> {
    guard(|| Ok(required(cache, "cache")?.0.commit()?))
}

/// Frees a cache, after it has tried to commit. Its pipelines stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_cache_free(cache: Option<Box<MaxrecCache>>) {
    drop(cache);
}
