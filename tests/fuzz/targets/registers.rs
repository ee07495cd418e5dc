//! See [`maxrec_fuzz::registers`].

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(maxrec_fuzz::registers(bytes)));
