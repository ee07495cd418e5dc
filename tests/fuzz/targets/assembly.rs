//! See [`maxrec_fuzz::assembly`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::assembly(bytes)));
