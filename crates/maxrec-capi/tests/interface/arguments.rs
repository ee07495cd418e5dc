//! Null and impossible arguments, and structs of other versions.

use std::mem::offset_of;
use std::ptr::{null, null_mut};

use maxrec::Stage;

use crate::*;

#[track_caller]
fn refuse(outcome: Outcome, message: &str) {
    assert_eq!(failure(outcome), (MAXREC_ERROR_ARGUMENT, message.into()));
}

#[test]
fn null_arguments_are_named() {
    let (mut request, mut out) = (new_request(Stage::Compute), MaybeUninit::uninit());
    let mut translator = result(|out| maxrec_translator_new(out)).unwrap();
    let guest = MaxrecGuest { size: size_of::<MaxrecGuest>() as u32, ..Default::default() };
    unsafe {
        refuse(maxrec_translator_new(None), "result is null");
        refuse(maxrec_translate(None, None, null(), null(), Some(&mut out)), "translator is null");
        let mut translate =
            |request, guest| maxrec_translate(Some(&mut translator), request, guest, null(), Some(&mut out));
        refuse(translate(None, null()), "request is null");
        refuse(translate(Some(&request), null()), "guest is null");
        refuse(translate(Some(&request), &guest), "guest->read_code is null");
        assert!(out.assume_init().is_none());
        refuse(maxrec_request_set_state(Some(&mut request), null()), "state is null");
        refuse(maxrec_request_get_state(Some(&request), null_mut()), "result is null");
        refuse(maxrec_profile_preset(null(), &mut desktop()), "name is null");
        refuse(maxrec_record_from_json(null(), 0, Some(&mut MaybeUninit::uninit())), "json is null");
        refuse(maxrec_reflection_texture(None, 0, null_mut()), "reflection is null");
        refuse(maxrec_page_table_map(None, 0, 0), "table is null");
    }
}

#[test]
fn impossible_values_are_named_and_change_nothing() {
    let mut request = new_request(Stage::Vertex);
    let before = text(|out| maxrec_request_to_json(Some(&request), out));
    let state = filled(|out| unsafe { maxrec_request_get_state(Some(&request), out) });
    for (state, message) in [
        (MaxrecPipelineState { quads: 1, alpha_test: 8, ..state }, "state: alpha_test: 8 is not a valid Comparison"),
        (MaxrecPipelineState { feedback_count: 5, ..state }, "state: feedback_count: 5 is past 4"),
        (MaxrecPipelineState { single_color: 256, ..state }, "state: single_color: 256 is not a valid u8"),
        (MaxrecPipelineState { size: 0, ..state }, "state->size is 0, and not the size of the struct"),
    ] {
        refuse(unsafe { maxrec_request_set_state(Some(&mut request), &state) }, message);
    }
    assert_eq!(text(|out| maxrec_request_to_json(Some(&request), out)), before);
    refuse(maxrec_request_new(6, Some(&mut MaybeUninit::uninit())), "6 is not a valid Stage");
    refuse(unsafe { maxrec_profile_preset(c"phone".as_ptr(), &mut desktop()) }, "phone is not a valid preset");
    assert_eq!(failure(unsafe { maxrec_profile_from_json(c"{".as_ptr(), 1, &mut desktop()) }).0, MAXREC_ERROR_JSON);

    let json = cr#"{"version": 1}"#;
    let empty = result(|out| unsafe { maxrec_reflection_from_json(json.as_ptr(), json.count_bytes(), out) });
    refuse(
        unsafe { maxrec_reflection_image(empty.as_deref(), 0, null_mut()) },
        "index 0 is past the end of a list of 0",
    );
}

#[test]
fn a_number_that_does_not_fit_is_refused() {
    let mut table = result(|out| maxrec_page_table_new(out)).unwrap();
    refuse(maxrec_page_table_map(Some(&mut table), 0, 0x1004), "device_address: 0x1004 is not a multiple of 16");
    let mut count = MaybeUninit::new(7);
    refuse(maxrec_page_table_words(Some(&table), None, Some(&mut count)), "words is null");
    let info = MaxrecTextureInfo { size: 4, kind: 0, number: 0, multisample: 0, format: 0, rectangle: 0 };
    unsafe {
        assert_eq!(count.assume_init(), 0);
        assert_eq!(result(|out| maxrec_directory_entry(0xf_ffff, &info, false, out)) & 0xf_ffff, 0xf_ffff);
        let past = maxrec_directory_entry(1 << 20, &info, false, Some(&mut MaybeUninit::uninit()));
        refuse(past, "slot: 1048576 is past 1048575");
        let unmeasured = maxrec_profile_from_json(c"{}".as_ptr(), usize::MAX, &mut desktop());
        refuse(unmeasured, "length is -1, and not the length of the text");
    }
}

#[test]
fn an_older_struct_is_neither_read_nor_written_past_its_size() {
    let mut request = new_request(Stage::Vertex);
    let defaults = filled(|out| unsafe { maxrec_request_get_options(Some(&request), out) });
    let size = offset_of!(MaxrecOptions, warp_size) as u32;
    let mut older = MaxrecOptions { size, exact: 1, warp_size: 7, ..defaults };
    succeed(unsafe { maxrec_request_set_options(Some(&mut request), &older) });
    let now = filled(|out| unsafe { maxrec_request_get_options(Some(&request), out) });
    assert_eq!((now.exact, now.warp_size), (1, 32));

    older.exact = 0;
    succeed(unsafe { maxrec_request_get_options(Some(&request), &mut older) });
    assert_eq!((older.size, older.exact, older.warp_size), (size, 1, 7));
}

#[test]
fn a_newer_struct_gets_zeros_and_may_not_set_what_is_unknown() {
    #[repr(C)]
    struct Newer(MaxrecOptions, u32);

    let mut request = new_request(Stage::Vertex);
    let mut newer = Newer(filled(|out| unsafe { maxrec_request_get_options(Some(&request), out) }), 1);
    newer.0.size = size_of::<Newer>() as u32;
    let pointer = (&raw mut newer).cast();
    unsafe {
        let message = "options sets a field that this version of maxrec lacks";
        refuse(maxrec_request_set_options(Some(&mut request), pointer), message);
        succeed(maxrec_request_get_options(Some(&request), pointer));
        succeed(maxrec_request_set_options(Some(&mut request), pointer));
    }
    assert_eq!(newer.1, 0);
}
