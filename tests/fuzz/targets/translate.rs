//! See [`maxrec_fuzz::translate`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::translate(bytes)));
