//! See [`maxrec_fuzz::containers`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::containers(bytes)));
