//! See [`maxrec_fuzz::instructions`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::instructions(bytes)));
