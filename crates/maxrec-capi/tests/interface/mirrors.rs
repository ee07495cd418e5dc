//! The C forms hold all that the Rust values do.

use maxrec::*;
use serde_json::{Value, json};

use crate::*;

const HEADER: &str = include_str!("../../include/maxrec.h");

fn keys(value: impl serde::Serialize) -> Vec<String> {
    serde_json::to_value(value).unwrap().as_object().unwrap().keys().cloned().collect()
}

#[test]
fn every_field_has_a_place_in_the_header() {
    let mut request = keys(Request::default());
    request.retain(|key| {
        !["launch", "state", "parameters", "bindings", "options", "extras", "limits", "emulation"].contains(&&**key)
    });
    let mut reflection = keys(Reflection::default());
    reflection.retain(|key| !["interface", "execution", "info", "emulation"].contains(&&**key));
    for (name, fields) in [
        ("Program", [request, keys(Launch::default())].concat()),
        ("Summary", [reflection, keys(Info::default())].concat()),
        ("PipelineState", keys(PipelineState::default())),
        ("Options", keys(Options::default())),
        ("Bindings", keys(Bindings::default())),
        ("Profile", keys(Profile::default())),
        ("TextureInfo", keys(TextureInfo::default())),
        ("Handle", keys(Handle::default())),
        ("ConstantBuffer", keys(ConstantBuffer::default())),
        ("StorageBuffer", keys(StorageBuffer::default())),
        ("Texture", keys(Texture::default())),
        ("Image", keys(Image::default())),
        ("Interface", keys(Interface::default())),
        ("Execution", keys(Execution::default())),
        ("Capture", keys(Capture::default())),
    ] {
        let body =
            HEADER.split_once(&format!("typedef struct Maxrec{name} {{")).unwrap().1.split_once("\n}").unwrap().0;
        for field in fields {
            let forms =
                [format!(" {field};"), format!(" {field}["), format!(" {}_count;", field.trim_end_matches('s'))];
            assert!(forms.iter().any(|form| body.contains(form)), "Maxrec{name} lacks {field}");
        }
    }
}

/// Copies a request through the structs alone.
fn copied(request: &Request) -> Request {
    let (from, mut to) = (import(request), new_request(Stage::Compute));
    let from = Some(&*from);
    unsafe {
        succeed(maxrec_request_set_program(Some(&mut to), &filled(|out| maxrec_request_get_program(from, out))));
        succeed(maxrec_request_set_state(Some(&mut to), &filled(|out| maxrec_request_get_state(from, out))));
        succeed(maxrec_request_set_options(Some(&mut to), &filled(|out| maxrec_request_get_options(from, out))));
        succeed(maxrec_request_set_bindings(Some(&mut to), &filled(|out| maxrec_request_get_bindings(from, out))));
    }
    let to = result(|out| maxrec_request_clone(Some(&to), out));
    Setup::from_json(text(|out| maxrec_request_to_json(to.as_deref(), out)).as_bytes()).unwrap().request
}

#[test]
fn each_field_of_a_request_crosses_alone() {
    let others = [
        json!(5),
        json!([4, 8, 12]),
        json!(["signed", "unsigned"]),
        json!("geometry"),
        json!("lines"),
        json!("less"),
        json!({ "set": 2, "binding": 3 }),
        json!({ "domain": "quads", "spacing": "fractional_odd", "output": "points" }),
        json!([{ "stream": 1, "stride": 8, "words": [32, 255] }, { "stride": 4, "words": [33] }]),
        json!("SIGNED | RECTANGLE"),
        json!([{ "location": 3, "buffer": 2, "offset": 8, "bits": [10, 10, 10, 2], "number": "snorm", "swaps_red_and_blue": true }]),
        json!(true),
        json!(false),
    ];
    let default = serde_json::to_value(Request::default()).unwrap();
    let parts = ["launch", "state", "options", "bindings"];
    let nested =
        parts.iter().flat_map(|part| keys(&default[part]).into_iter().map(move |key| format!("/{part}/{key}")));
    for path in nested.chain(["/stage", "/address", "/vertex_a", "/sets_layer"].map(String::from)) {
        let changed = |other: &Value| {
            let mut request = default.clone();
            request.pointer_mut(&path)?.clone_from(other);
            serde_json::from_value(request).ok().filter(|request| *request != Request::default())
        };
        let request: Request = others.iter().find_map(changed).expect(&path);
        assert_eq!(copied(&request), request, "{path}");
    }
}

#[test]
fn profiles_cross_unchanged() {
    for (name, preset) in Profile::PRESETS.iter().cloned() {
        let name = std::ffi::CString::new(name).unwrap();
        let profile = filled(|out| unsafe { maxrec_profile_preset(name.as_ptr(), out) });
        let json = text(|out| unsafe { maxrec_profile_to_json(&profile, out) });
        assert_eq!(json, preset.to_json());

        let read = filled(|out| unsafe { maxrec_profile_from_json(json.as_ptr().cast(), json.len(), out) });
        for feature in Features::all() {
            let (number, has) = (feature.bits().ilog2(), preset.features.contains(feature));
            assert_eq!(maxrec_features_has(read.features, number), has);
            assert_eq!(maxrec_features_has(maxrec_features_with(read.features, number, !has), number), !has);
        }
    }
}

#[test]
fn the_tables_are_those_of_the_library() {
    let (mut table, mut expected) = (result(|out| maxrec_page_table_new(out)).unwrap(), PageTable::new());
    succeed(maxrec_page_table_map(Some(&mut table), 0x12_3456_7000, 0xab_0000_0010));
    expected.map(0x12_3456_7000, 0xab_0000_0010);
    let mut count = MaybeUninit::uninit();
    let words = result(|out| maxrec_page_table_words(Some(&table), out, Some(&mut count)));
    assert!(unsafe { std::slice::from_raw_parts(words, count.assume_init()) } == expected.words());

    let (kind, number, size) = (TextureKind::Cube, NumberType::Signed, size_of::<MaxrecTextureInfo>() as u32);
    let info = MaxrecTextureInfo {
        size,
        kind: kind as u32,
        number: number as u32,
        multisample: 0,
        format: MAXREC_NONE,
        rectangle: 0,
    };
    let entry = result(|out| unsafe { maxrec_directory_entry(9, &info, true, out) });
    assert_eq!(entry, DirectoryEntry::new(9, TextureInfo::new(kind, number)).scaled(true).0);
}

#[test]
fn the_rarer_parts_of_a_reflection_arrive() {
    extern "C" fn offset(_: *mut std::ffi::c_void, word: MaxrecConstantWord) -> u32 {
        word.offset
    }
    let part = |offset, shift| json!({ "word": { "slot": 2, "offset": offset }, "mask": 0xff, "shift": shift });
    let handle = json!({ "parts": [part(0x20, 0), part(0x44, 20)], "literal": 0x100 });
    let mut moved = [None; 16];
    moved[15] = Some(7);
    let json = json!({
        "version": 1,
        "directory": { "set": 1, "binding": 2 },
        "images": [{ "handle": handle, "array": { "count": 4, "stride": 8 }, "format": "r32_uint" }],
        "interface": { "outputs": [0x84], "moved_outputs": moved, "captures": [{ "buffer": 3, "output": 0x80 }] },
        "execution": { "output_topology": "line_strip" },
        "approximations": [{ "kind": "single_precision", "address": 8, "lacking": "FLOAT64" }],
    })
    .to_string();
    unsafe {
        let reflection = result(|out| maxrec_reflection_from_json(json.as_ptr().cast(), json.len(), out));
        let reflection = reflection.as_deref();
        let summary = filled(|out| maxrec_reflection_summary(reflection, out));
        assert_eq!((summary.image_count, summary.directory.binding, summary.page_table.set), (1, 2, MAXREC_NONE));

        let image = filled(|out| maxrec_reflection_image(reflection, 0, out));
        assert_eq!((image.array.count, image.format), (4, ImageFormat::R32Uint as u32));
        let (second, context) = (image.array.stride, std::ptr::null_mut());
        assert_eq!(
            result(|out| maxrec_handle_evaluate(Some(&image.handle), second, Some(offset), context, out)),
            0x440_0128
        );

        let interface = filled(|out| maxrec_reflection_interface(reflection, out));
        assert_eq!((interface.outputs.words[1], interface.layer_location, interface.capture_count), (2, 7, 1));
        let capture = filled(|out| maxrec_reflection_capture(reflection, 0, out));
        assert_eq!((capture.buffer, capture.output, capture.location), (3, 0x80, MAXREC_NONE));

        let execution = filled(|out| maxrec_reflection_execution(reflection, out));
        assert_eq!(
            (execution.output_topology, execution.tessellation.domain),
            (OutputTopology::LineStrip as u32, MAXREC_NONE)
        );
        let approximation = filled(|out| maxrec_reflection_approximation(reflection, 0, out));
        assert_eq!((approximation.kind, approximation.address), (ApproximationKind::SinglePrecision as u32, 8));
        assert!(maxrec_features_has(approximation.lacking, Features::FLOAT64.bits().ilog2()));
    }
}
