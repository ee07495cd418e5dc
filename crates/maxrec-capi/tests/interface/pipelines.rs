//! From registers to what is bound, and through a cache.

use std::ffi::{CString, c_void};
use std::ptr::null_mut;

use maxrec::{Guest, Snapshot};

use crate::*;

unsafe extern "C" fn read(context: *mut c_void, address: u64, buffer: *mut u8, length: usize) -> usize {
    unsafe { (*context.cast::<Snapshot>()).read_code(address as u32, std::slice::from_raw_parts_mut(buffer, length)) }
}

#[test]
fn a_program_is_decompiled_with_its_reflection() {
    unsafe extern "C" fn read_code(context: *mut c_void, address: u32, buffer: *mut u8, length: usize) -> usize {
        unsafe { read(context, address.into(), buffer, length) }
    }
    let mut code = maxrec_isa::assemble(".stage fragment; .targets 1; MOV R0, c[4][0]; EXIT").unwrap().snapshot();
    let size = size_of::<MaxrecGuest>() as u32;
    let guest = MaxrecGuest {
        size,
        context: (&raw mut code).cast(),
        read_code: Some(read_code),
        ..unsafe { std::mem::zeroed() }
    };
    let (mut translator, request) = (result(|out| maxrec_translator_new(out)), new_request(maxrec::Stage::Fragment));
    let mut reflection = MaybeUninit::uninit();
    let glsl = text(|out| unsafe {
        let (translator, reflection) = (translator.as_deref_mut(), Some(&mut reflection));
        maxrec_decompile(
            translator,
            Some(&request),
            &guest,
            &desktop(),
            MAXREC_GLSL_UAM_NVN,
            false,
            reflection,
            None,
            out,
        )
    });
    assert!(glsl.contains("binding = 1) uniform Slot4"), "{glsl}");
    let reflection = unsafe { reflection.assume_init() };
    assert_eq!(filled(|out| unsafe { maxrec_reflection_summary(reflection.as_deref(), out) }).constant_buffer_count, 1);
}

#[test]
fn a_dispatch_goes_from_its_descriptor_to_its_writes() {
    let code = "MOV R0, c[0][0x10]; MOV R1, c[0][0x14]; TEXS RZ, R4, R0, R1, 0x8, 2D, R; STG.E [R0], R4; EXIT";
    let mut memory = Snapshot::new(maxrec_isa::assemble(code).unwrap().code);
    memory.code.resize(0x110, 0);
    memory.code.extend([0x4000u32, 1, 0x80, 0, 5].map(u32::to_le_bytes).as_flattened());
    let (registers, mut launch) = ([0; 0xe00], [0; 64]);
    (launch[18], launch[19], launch[20], launch[29], launch[30]) = (256 << 16, 1 << 16 | 1, 1, 0x100, 0x100 << 15);
    let engine = MaxrecEngine {
        size: size_of::<MaxrecEngine>() as u32,
        layout: MAXREC_NONE,
        registers: registers.as_ptr(),
        register_count: registers.len() as u32,
        context: (&raw mut memory).cast(),
        read: Some(read),
        ..Default::default()
    };
    let folder = tempfile::tempdir().unwrap();
    let path = CString::new(folder.path().join("störe").to_str().unwrap()).unwrap();

    unsafe {
        let programs = result(|out| maxrec_programs_of_dispatch(&engine, launch.as_ptr(), out));
        let (programs, mut translator) = (programs.as_deref(), result(|out| maxrec_translator_new(out)));
        let cache = result(|out| maxrec_cache_open(path.as_ptr(), &desktop(), out));
        let pipeline =
            result(|out| maxrec_cache_pipeline(cache.as_deref(), translator.as_deref_mut(), programs, 0, out));
        let pipeline = pipeline.as_deref();
        let step = filled(|out| maxrec_pipeline_step(pipeline, 0, out));
        assert_eq!([step.kind, step.module_count, step.set_count, step.push_size], [MAXREC_STEP_DISPATCH, 1, 1, 0]);

        let resources = result(|out| maxrec_pipeline_resources(pipeline, 0, programs, None, null_mut(), out));
        let count = filled(|out| maxrec_resources_summary(resources.as_deref(), out)).write_count;
        let writes: Vec<_> =
            (0..count).map(|index| filled(|out| maxrec_resources_write(resources.as_deref(), index, out))).collect();
        let [.., buffer, texture] = writes[..] else { panic!() };
        assert_eq!(
            [buffer.contents, buffer.address.low, buffer.address.high, buffer.bytes],
            [MAXREC_CONTENTS_MEMORY, 0x4000, 1, 0x80]
        );
        assert_eq!([texture.contents, texture.kind, texture.handle], [MAXREC_CONTENTS_HANDLE, 1, 5]);

        let only_size = [4u32];
        let (kind, message) = failure(maxrec_pipeline_check(pipeline, only_size.as_ptr().cast()));
        assert_eq!(
            (kind, &*message),
            (MAXREC_ERROR_HOST, "256 invocations along an axis are past the device's limit of 128")
        );
        assert_eq!(
            failure(maxrec_cache_open(path.as_ptr(), &desktop(), Some(&mut MaybeUninit::uninit()))).0,
            MAXREC_ERROR_FILE
        );

        let json = text(|out| maxrec_pipeline_record_to_json(pipeline, out));
        let replayed = result(|out| {
            maxrec_pipeline_replay(translator.as_deref_mut(), json.as_ptr().cast(), json.len(), &desktop(), out)
        });
        assert!(result(|out| maxrec_pipeline_holds(replayed.as_deref(), programs, &desktop(), out)));

        maxrec_cache_free(cache);
        let cache = result(|out| maxrec_cache_open(path.as_ptr(), &desktop(), out));
        assert_eq!(filled(|out| maxrec_cache_warm_up(cache.as_deref(), out)).translated, 1);
        assert!(result(|out| maxrec_cache_find(cache.as_deref(), programs, MAXREC_LINKING_FORWARD, out)).is_some());
    }
}
