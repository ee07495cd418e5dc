//! See [`maxrec_fuzz::cache`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::cache(bytes)));
