//! See [`maxrec_fuzz::pipelines`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::pipelines(bytes)));
