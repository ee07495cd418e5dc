//! Callbacks give what a Rust guest with the same answers gives.

use std::ffi::c_void;

use maxrec::*;

use crate::*;

fn snapshot<'a>(context: *mut c_void) -> &'a Snapshot {
    unsafe { &*context.cast() }
}

fn place(word: MaxrecConstantWord) -> ConstantWord {
    ConstantWord { slot: word.slot as u8, offset: word.offset }
}

macro_rules! answer {
    (|$guest:ident $(, $argument:ident: $ty:ty)*| -> $answer:ty $body:block) => {{
        extern "C" fn callback(context: *mut c_void, $($argument: $ty,)* answer: *mut $answer) -> bool {
            let $guest = snapshot(context);
            $body.map(|value| unsafe { answer.write(value) }).is_some()
        }
        Some(callback)
    }};
}

fn callbacks(guest: &Snapshot) -> MaxrecGuest {
    extern "C" fn read_code(context: *mut c_void, address: u32, buffer: *mut u8, length: usize) -> usize {
        snapshot(context).read_code(address, unsafe { std::slice::from_raw_parts_mut(buffer, length) })
    }
    extern "C" fn texture(context: *mut c_void, handle: *const MaxrecHandle, answer: *mut MaxrecTextureInfo) -> bool {
        let info = snapshot(context).texture(&Handle::word(place(unsafe { *handle }.parts[0].word)));
        info.map(|info| unsafe { (*answer).number = info.number as u32 }).is_some()
    }
    extern "C" fn is_misaligned(context: *mut c_void, pointer: MaxrecConstantWord, alignment: u32) -> bool {
        snapshot(context).is_misaligned(place(pointer), alignment)
    }
    MaxrecGuest {
        size: size_of::<MaxrecGuest>() as u32,
        context: std::ptr::from_ref(guest).cast_mut().cast(),
        read_code: Some(read_code),
        texture: Some(texture),
        is_misaligned: Some(is_misaligned),
        constant: answer!(|it, word: MaxrecConstantWord| -> u32 { it.constant(place(word)) }),
        handle_slot: answer!(|it| -> u32 { it.handle_slot().map(u32::from) }),
        bound_slots: answer!(|it| -> u32 { it.bound_slots() }),
        handle_count: answer!(|it, first: MaxrecConstantWord, stride: u32| -> u32 {
            it.handle_count(place(first), stride)
        }),
        draw_parameter: answer!(|it, word: MaxrecConstantWord| -> u32 {
            it.draw_parameter(place(word)).map(|found| found as u32)
        }),
        passed_through: answer!(|it| -> MaxrecAttributes {
            it.passed_through().map(|set| MaxrecAttributes { words: set.words() })
        }),
        buffer_pointer: answer!(|it, stage: u32, index: u32| -> MaxrecConstantWord {
            let word = it.buffer_pointer(Stage::ALL[stage as usize], index);
            word.map(|word| MaxrecConstantWord { slot: word.slot.into(), offset: word.offset })
        }),
        pool_sizes: answer!(|it| -> MaxrecPoolSizes {
            it.pool_sizes().map(|PoolSizes { textures, samplers }| MaxrecPoolSizes { textures, samplers })
        }),
    }
}

const STORE: &str = "MOV R8, c[0][0x310]; MOV R9, c[0][0x314]; STG.E [R8], R0; EXIT";
/// Each question, with a program that leads to it.
const PROGRAMS: [(&str, &str); 10] = [
    ("constant", ".constants 7; MOV R0, c[1][0]"),
    ("handle_slot", "TEX.LZ R0, R4, RZ, 8, 2D, 1"),
    ("texture", "TEX.LZ R0, R4, RZ, 8, 2D, 1"),
    ("bound_slots", "S2R R1, SR_TID.X; LDC.IS R0, c[0][R1]"),
    ("handle_count", "S2R R1, SR_TID.X; SHL R1, R1, 3; LDC R8, c[2][R1+0x20]; TEX.B.LZ R0, R4, R8, 2D, 1"),
    ("draw_parameter", ".stage vertex; MOV R0, c[0][0x644]"),
    ("misaligned", "NOP"),
    ("passed_through", ".stage geometry; .passthrough; .output_topology points; .inputs 0x70..0x8c"),
    ("buffer_pointer", "MOV R2, c[0][0x320]; MOV R3, c[0][0x324]; LDG.E.64 R2, [R2]; LDG.E R0, [R2]"),
    ("pool_sizes", "S2R R8, SR_TID.X; TEX.B.LZ R0, R4, R8, 2D, 1"),
];

fn knowing(mut guest: Snapshot) -> Snapshot {
    let handle = ConstantWord { slot: 2, offset: 0x20 };
    (guest.layout, guest.indirect, guest.bound_slots) = (Some(Layout::Nvn), true, Some(0b1001));
    guest.textures.push((Handle::word(handle), TextureInfo::new(TextureKind::D2, NumberType::Signed)));
    guest.handle_counts.push((handle, 3));
    guest.misaligned.push(ConstantWord { slot: 0, offset: 0x310 });
    guest.passed_through = Some(Attributes::from_iter([0x70, 0x84]));
    guest.pool_sizes = Some(PoolSizes { textures: 24, samplers: 6 });
    guest
}

#[test]
fn every_question_reaches_its_callback_and_is_unknown_without() {
    let (mut profile, mut c_profile) = (Profile::desktop(), desktop());
    profile.features.remove(Features::DEVICE_ADDRESSES);
    c_profile.features = maxrec_features_with(c_profile.features, Features::DEVICE_ADDRESSES.bits().ilog2(), false);
    let mut translator = result(|out| maxrec_translator_new(out)).unwrap();

    for (question, program) in PROGRAMS {
        let mut listing = maxrec_isa::assemble(&format!("{program}; {STORE}")).unwrap();
        listing.request.options.bake_constants = true;
        let (request, knows_all) = (import(&listing.request), knowing(listing.snapshot()));
        let all = callbacks(&knows_all);
        let only_code =
            MaxrecGuest { size: all.size, context: all.context, read_code: all.read_code, ..Default::default() };

        for (guest, table) in [(&knows_all, all), (&Snapshot::new(listing.code.clone()), only_code)] {
            let expected = Translator::new().translate(&listing.request, guest, &profile).unwrap();
            let record = expected.record.to_json();
            assert!(record.contains(&format!("\"{question}\": {{")), "{question} is not asked");

            let made = result(|out| unsafe {
                maxrec_translate(Some(&mut translator), Some(&request), &table, &c_profile, out)
            });
            let made = made.unwrap();
            unsafe {
                assert_eq!(std::slice::from_raw_parts(made.words, made.word_count), expected.words);
                let kept = (
                    result(|out| maxrec_record_clone(made.record.as_ref(), out)),
                    result(|out| maxrec_reflection_clone(made.reflection.as_ref(), out)),
                );
                maxrec_translation_free(Some(made));
                assert_eq!(text(|out| maxrec_record_to_json(kept.0.as_deref(), out)), record);
                assert_eq!(
                    text(|out| maxrec_reflection_to_json(kept.1.as_deref(), out)),
                    expected.reflection.to_json()
                );
            }
        }
    }
}

#[test]
fn an_impossible_answer_is_an_error() {
    let listing = maxrec_isa::assemble(&format!("TEX.LZ R0, R4, RZ, 8, 2D, 1; {STORE}")).unwrap();
    let (request, snapshot) = (import(&listing.request), listing.snapshot());
    let guest = MaxrecGuest { handle_slot: answer!(|_it| -> u32 { Some(300) }), ..callbacks(&snapshot) };
    let (mut translator, mut out) = (result(|out| maxrec_translator_new(out)), MaybeUninit::uninit());
    let outcome =
        unsafe { maxrec_translate(translator.as_deref_mut(), Some(&request), &guest, &desktop(), Some(&mut out)) };
    assert_eq!(failure(outcome), (MAXREC_ERROR_ARGUMENT, "guest->handle_slot: 300 is not a valid u8".into()));
}
