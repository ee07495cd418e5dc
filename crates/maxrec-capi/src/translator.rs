//! Translating.

use std::mem::MaybeUninit;
use std::ptr;

use maxrec::{Translation, Translator};

use crate::error::{Result, catch, produce, required};
use crate::guest::Callbacks;
use crate::profile::read_profile;
use crate::*;

/// The reused memory of one thread's translations.
pub struct MaxrecTranslator(Translator);

/// A module and what goes with it. Only the library makes one. `maxrec_translation_free` frees all its parts.
#[repr(C)]
pub struct MaxrecTranslation {
    /// The SPIR-V module. Its entry point is `main`.
    pub words: *const u32,
    /// The number of words.
    pub word_count: usize,
    /// How to bind and run it.
    pub reflection: *const MaxrecReflection,
    /// All that has shaped it: the key under which to cache it.
    pub record: *const MaxrecRecord,
}

impl MaxrecTranslator {
    pub(crate) fn run<T>(&mut self, work: impl FnOnce(&mut Translator) -> Result<T>) -> Result<T> {
        catch(|| work(&mut self.0)).inspect_err(|failure| {
            // A panic may have left its memory half changed.
            if failure.kind == MAXREC_ERROR_BUG {
                self.0 = Translator::new();
            }
        })
    }
}

pub(crate) fn hand_over(Translation { words, reflection, record, .. }: Translation) -> Option<Box<MaxrecTranslation>> {
    Some(Box::new(MaxrecTranslation {
        word_count: words.len(),
        words: Box::into_raw(words.into_boxed_slice()).cast(),
        reflection: Box::into_raw(Box::new(MaxrecReflection(reflection))),
        record: Box::into_raw(Box::new(MaxrecRecord(record))),
    }))
}

/// A number that rises whenever the same record could give another module or another reflection.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_output_version() -> u32 {
    maxrec::OUTPUT_VERSION
}

/// Makes a translator. Keep one for each thread.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_translator_new(
    result: Option<&mut MaybeUninit<Option<Box<MaxrecTranslator>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || Ok(Some(Box::new(MaxrecTranslator(Translator::new())))))
}

/// Frees a translator. Its translations stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_translator_free(translator: Option<Box<MaxrecTranslator>>) {
    drop(translator);
}

/// Translates one program. After an error, the translator can be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_translate(
    translator: Option<&mut MaxrecTranslator>,
    request: Option<&MaxrecRequest>,
    guest: *const MaxrecGuest,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecTranslation>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        let (translator, request) = (required(translator, "translator")?, &required(request, "request")?.0);
        // SAFETY: the pointer rule.
        let (guest, profile) = unsafe { (Callbacks::read(guest)?, read_profile(profile)?) };
        translator
            .run(|translator| Ok(guest.ask(|guest| translator.translate(request, guest, &profile))??))
            .map(hand_over)
    })
}

/// Translates again from a record alone. Under the same output version, the result is the same.
#[unsafe(no_mangle)]
pub extern "C" fn maxrec_replay(
    translator: Option<&mut MaxrecTranslator>,
    record: Option<&MaxrecRecord>,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecTranslation>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        required(translator, "translator")?
            .run(|translator| Ok(translator.replay(&required(record, "record")?.0)?))
            .map(hand_over)
    })
}

/// As `maxrec_replay`, for any host.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_replay_for(
    translator: Option<&mut MaxrecTranslator>,
    record: Option<&MaxrecRecord>,
    profile: *const MaxrecProfile,
    result: Option<&mut MaybeUninit<Option<Box<MaxrecTranslation>>>>,
) -> Option<Box<MaxrecError>> {
    produce(result, || {
        // SAFETY: the pointer rule.
        let (record, profile) = (required(record, "record")?, unsafe { read_profile(profile) }?);
        required(translator, "translator")?
            .run(|translator| Ok(translator.replay_for(&record.0, &profile)?))
            .map(hand_over)
    })
}

/// Frees a translation, with its words, its reflection and its record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxrec_translation_free(translation: Option<Box<MaxrecTranslation>>) {
    if let Some(it) = translation {
        // SAFETY: `hand_over` made each part with `into_raw`.
        unsafe {
            drop(Box::from_raw(ptr::slice_from_raw_parts_mut(it.words.cast_mut(), it.word_count)));
            drop(Box::from_raw(it.reflection.cast_mut()));
            drop(Box::from_raw(it.record.cast_mut()));
        }
    }
}
