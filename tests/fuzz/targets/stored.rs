//! See [`maxrec_fuzz::stored`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::stored(bytes)));
