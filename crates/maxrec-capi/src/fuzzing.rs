//! The calls that the fuzz target for the C interface makes. They are here because they are unsafe.

#![allow(clippy::expect_used, clippy::missing_panics_doc, reason = "a fuzz target fails by panicking")]
#![allow(clippy::undocumented_unsafe_blocks, reason = "every pointer comes from a live value")]

use std::ffi::{CStr, c_void};
use std::hash::{BuildHasher, Hash};
use std::mem::MaybeUninit;

use maxrec::{Guest, Record, Snapshot, Stored};
use rustc_hash::FxBuildHasher;

use crate::*;

type Outcome = Option<Box<MaxrecError>>;
type Words<'a> = &'a mut dyn FnMut() -> u32;

struct Context {
    code: Snapshot,
    seed: u32,
}

/// Any error will do but a caught panic.
fn checked(outcome: Outcome) -> Option<()> {
    let Some(error) = outcome else { return Some(()) };
    assert_ne!(error.kind, MAXREC_ERROR_BUG, "{:?}", unsafe { CStr::from_ptr(error.message) });
    unsafe { maxrec_error_free(Some(error)) };
    None
}

fn result<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> Outcome) -> Option<T> {
    let mut result = MaybeUninit::uninit();
    checked(call(Some(&mut result))).map(|()| unsafe { result.assume_init() })
}

/// A struct of integers as a getter fills it, with some of its words changed. Its size may shrink, but not grow.
fn changed<T>(words: Words, get: impl FnOnce(*mut T) -> Outcome) -> Option<T> {
    let (mut value, length) = (MaybeUninit::<T>::zeroed(), size_of::<T>() as u32 / 4);
    let fields = value.as_mut_ptr().cast::<u32>();
    unsafe { fields.write(4 * length) };
    checked(get(fields.cast()))?;
    for _ in 0..words() % 6 {
        let (place, word) = (words() % length, words());
        unsafe { fields.add(place as usize).write(if place == 0 { word.min(4 * length) } else { word }) };
    }
    Some(unsafe { value.assume_init() })
}

/// Fills an answer with numbers that are mostly small, and so mostly valid.
fn answer<T>(context: *mut c_void, question: impl Hash, answer: *mut T) -> bool {
    let seed = unsafe { (*context.cast::<Context>()).seed };
    let mut random = fastrand::Rng::with_seed(FxBuildHasher.hash_one((seed, question)));
    for place in 0..size_of::<T>() / 4 {
        let word = random.u32(..) >> if random.u8(..8) == 0 { random.u32(..32) } else { 31 };
        unsafe { answer.cast::<u32>().add(place).write(word) };
    }
    seed != 0 && random.bool()
}

fn guest(context: &Context) -> MaxrecGuest {
    macro_rules! callback {
        (($($argument:ident: $ty:ty),*) -> $answer:ty, $question:expr) => {{
            extern "C" fn callback(context: *mut c_void, $($argument: $ty,)* out: *mut $answer) -> bool {
                answer(context, $question, out)
            }
            Some(callback)
        }};
    }
    extern "C" fn read_code(context: *mut c_void, address: u32, buffer: *mut u8, length: usize) -> usize {
        unsafe { (*context.cast::<Context>()).code.read_code(address, std::slice::from_raw_parts_mut(buffer, length)) }
    }
    extern "C" fn is_misaligned(context: *mut c_void, pointer: MaxrecConstantWord, _: u32) -> bool {
        answer(context, pointer.offset, &mut ())
    }
    MaxrecGuest {
        size: size_of::<MaxrecGuest>() as u32,
        context: std::ptr::from_ref(context).cast_mut().cast(),
        read_code: Some(read_code),
        is_misaligned: Some(is_misaligned),
        constant: callback!((word: MaxrecConstantWord) -> u32, word.offset),
        handle_slot: callback!(() -> u32, 'h'),
        bound_slots: callback!(() -> u32, 'b'),
        texture: callback!((handle: *const MaxrecHandle) -> MaxrecTextureInfo, unsafe { *handle }.parts[0].word.offset),
        handle_count: callback!((first: MaxrecConstantWord, stride: u32) -> u32, (first.offset, stride)),
        draw_parameter: callback!((word: MaxrecConstantWord) -> u32, word.offset),
        passed_through: callback!(() -> MaxrecAttributes, 'p'),
        buffer_pointer: callback!((stage: u32, index: u32) -> MaxrecConstantWord, (stage, index)),
        pool_sizes: callback!(() -> MaxrecPoolSizes, 's'),
    }
}

fn request(words: Words) -> Option<Box<MaxrecRequest>> {
    let stage = ["vertex", "tess_control", "tess_eval", "geometry", "fragment", "compute"][words() as usize % 6];
    let json = format!(r#"{{"version": 1, "request": {{"stage": "{stage}", "limits": {{"work": 60000}}}}}}"#);
    let mut request = result(|out| unsafe { maxrec_request_from_json(json.as_ptr().cast(), json.len(), out) })??;
    macro_rules! change {
        ($($get:ident $set:ident,)*) => {$(
            let value = changed(words, |out| unsafe { $get(Some(&request), out) })?;
            checked(unsafe { $set(Some(&mut request), &value) });
        )*};
    }
    change! {
        maxrec_request_get_program maxrec_request_set_program,
        maxrec_request_get_state maxrec_request_set_state,
        maxrec_request_get_options maxrec_request_set_options,
        maxrec_request_get_bindings maxrec_request_set_bindings,
    }
    checked(maxrec_request_set_parameter(Some(&mut request), words(), words(), words()));
    Some(request)
}

/// Translates code with settings and answers that `words` chooses, and gives the record.
pub fn translate(code: &[u8], words: Words) -> Option<Record> {
    let request = request(words)?;
    let preset = [c"desktop", c"mobile", c"minimal", c"portable"][words() as usize % 4];
    let profile = changed(words, |out| unsafe { maxrec_profile_preset(preset.as_ptr(), out) })?;
    let context = Context { code: Snapshot::new(code), seed: words() };
    let (guest, mut translator) = (guest(&context), result(|out| maxrec_translator_new(out))?);
    unsafe {
        let made = result(|out| maxrec_translate(translator.as_deref_mut(), Some(&request), &guest, &profile, out))??;
        let holds = result(|out| maxrec_record_holds(made.record.as_ref(), Some(&request), &guest, &profile, out));
        assert_eq!(holds, Some(true));
        let text = result(|out| maxrec_record_to_json(made.record.as_ref(), out))??;
        let record = Record::from_json(CStr::from_ptr(text.bytes).to_bytes()).expect("the record is read");
        maxrec_text_free(Some(text));
        maxrec_translation_free(Some(made));
        Some(record)
    }
}
